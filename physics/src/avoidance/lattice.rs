//! The square lattice on which traffic is measured.

use glam::{IVec2, Vec2};

use crate::math::Aabb;

/// The side of a cell, in mean radii of the movers. A cell then holds up to about sixteen.
const CELL_RADII: f32 = 8.0;

/// The offsets of a cell's corners.
pub(super) const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    /// The side of a cell.
    pub spacing: f32,
}

impl Default for Lattice {
    fn default() -> Self {
        Self::for_radius(0.5)
    }
}

impl Lattice {
    /// No cell's number is beyond this, which leaves room for a neighbour's.
    pub const MAX_CELL: i32 = 1 << 30;

    /// The spacing is rounded to three significant bits, so that it seldom changes.
    pub fn for_radius(radius: f32) -> Self {
        const DROPPED: u32 = (1 << 21) - 1;
        let bits = crate::math::clamp(CELL_RADII * radius, 1e-9, 1e12).to_bits();
        Self { spacing: f32::from_bits((bits + DROPPED / 2) & !DROPPED) }
    }

    /// The cell that holds `point`, and the weight there of each of its [`CORNERS`].
    #[inline]
    pub fn locate(self, point: Vec2) -> (IVec2, [f32; 4]) {
        let limit = Vec2::splat(Self::MAX_CELL as f32);
        let scaled = (point / self.spacing).clamp(-limit, limit);
        let truncated = scaled.as_ivec2();
        let cell = truncated - IVec2::from(scaled.cmplt(truncated.as_vec2()));
        let Vec2 { x, y } = scaled - cell.as_vec2();
        (cell, [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y])
    }

    #[inline]
    pub fn cell_of(self, point: Vec2) -> IVec2 {
        self.locate(point).0
    }

    pub fn bounds(self, cell: IVec2) -> Aabb {
        let [min, max] = [cell, cell + 1].map(|it| it.as_vec2() * self.spacing);
        Aabb { min, max }
    }
}

/// The offsets of a cell and of the eight around it.
#[inline]
pub(super) fn neighborhood() -> impl Iterator<Item = IVec2> {
    (0..9).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1))
}

/// Numbers the axis that is nearest to `heading`, anticlockwise from +x.
#[inline]
pub(super) fn quadrant(heading: Vec2) -> usize {
    let is_vertical = heading.y.abs() > heading.x.abs();
    let along = if is_vertical { heading.y } else { heading.x };
    usize::from(is_vertical) + 2 * usize::from(along < 0.0)
}
