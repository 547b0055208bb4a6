//! A valley whose two halves meet in three passes.

use physics::Vec2;

use super::Terrain::{self, Ground, Rock, Swamp, Trees, Water};
use super::{MAX_SIDE, Map};
use crate::grid::center_of;

/// The size for 10,000 units, in metres. The features are laid out at this size.
const SIZE: Vec2 = Vec2::new(272.0, 152.0);

/// Ellipses, as centre and semi-axes from the middle of the map; the first to cover a cell wins.
/// Each appears again half a turn away, so that neither side is favoured.
const FEATURES: [(Terrain, [f32; 2], [f32; 2]); 12] = [
    (Rock, [0.0, -24.0], [5.0, 7.0]),
    (Rock, [-100.0, -16.0], [4.0, 3.5]),
    (Rock, [-38.0, 30.0], [3.5, 3.0]),
    (Water, [6.0, -72.0], [26.0, 11.0]),
    (Water, [-104.0, 47.0], [17.0, 10.0]),
    (Trees, [-120.0, -60.0], [28.0, 19.0]),
    (Trees, [-66.0, -70.0], [26.0, 10.0]),
    (Trees, [-58.0, 68.0], [20.0, 10.0]),
    (Trees, [-130.0, 22.0], [11.0, 20.0]),
    (Trees, [-44.0, -34.0], [6.0, 4.5]),
    (Swamp, [6.0, -70.0], [34.0, 15.0]),
    (Swamp, [-100.0, 45.0], [26.0, 16.0]),
];

/// The built-in map, at a size that suits `units`.
pub fn builtin(units: u32) -> Map {
    let scale = (units as f32 / 10_000.0).sqrt().clamp(0.4, MAX_SIDE as f32 / SIZE.x);
    let size = (SIZE * scale).as_ivec2();
    Map::from_fn(size, |cell| terrain_at((center_of(cell) - 0.5 * size.as_vec2()) / scale))
}

fn terrain_at(point: Vec2) -> Terrain {
    let point = roughen(point);
    let toward_rim = (point / (0.5 * SIZE - 4.0)).map(|x| (x * x) * (x * x));
    if toward_rim.length_squared() > 1.0 {
        return Rock;
    }
    let covers = |center: [f32; 2], semi_axes: [f32; 2]| {
        let offsets = [point, -point].map(|p| (p - Vec2::from(center)) / Vec2::from(semi_axes));
        offsets.iter().any(|offset| offset.length_squared() < 1.0)
    };
    let feature = FEATURES.iter().find(|&&(_, center, semi_axes)| covers(center, semi_axes));
    feature.map_or(Ground, |&(terrain, ..)| terrain)
}

/// Bends the plane so that ellipses look natural. Sines are odd, which keeps the symmetry.
fn roughen(point: Vec2) -> Vec2 {
    let waves = |along: f32, across: f32| {
        1.8 * libm::sinf(0.13 * along + 0.05 * across)
            + 0.8 * libm::sinf(0.37 * along - 0.2 * across)
    };
    point + Vec2::new(waves(point.y, point.x), waves(point.x, point.y))
}
