//! A coarse map of where the moving shapes of each category are.
//!
//! A unit deep in its own army would look at hundreds of friends to learn that no enemy is in
//! range. The map tells it in a few operations. It changes how long a search takes, never its result.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{UVec2, Vec2};

use crate::broad_phase::{BroadPhase, ShapeSet};
use crate::math::Aabb;
use crate::model::Model;
use crate::spatial::SearchRegion;

/// Tiles along each side of the map, so that a row of them is one word.
const SIDE: u32 = u64::BITS;

/// An [`Occupancy`] that is built only once the searches since the last change have wasted as much
/// time as building it costs. So a world that has no use for one pays nothing.
#[derive(Default)]
pub(crate) struct LazyOccupancy {
    map: Box<OnceLock<Occupancy>>,
    rejected: AtomicUsize,
}

impl Clone for LazyOccupancy {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {
        self.expire();
    }
}

impl LazyOccupancy {
    /// To be called whenever a shape appears, moves or changes its category.
    #[inline]
    pub fn expire(&mut self) {
        if std::mem::take(self.rejected.get_mut()) > 0 {
            self.map.take();
        }
    }

    /// The part of `region` in which a moving shape of a category in `mask` may be, if any.
    #[inline]
    pub(super) fn narrow(&self, region: &SearchRegion, mask: u64) -> Option<Aabb> {
        self.map.get().map_or(Some(region.bounds), |occupancy| occupancy.narrow(region, mask))
    }

    /// Counts the shapes that a search visited and its filter rejected.
    #[inline]
    pub(super) fn count_rejected(&self, count: usize, model: &Model, broad_phase: &BroadPhase) {
        if count > 0 && self.map.get().is_none() {
            let total = self.rejected.fetch_add(count, Ordering::Relaxed) + count;
            if total > 2 * model.shapes.ids.len() + 256 {
                self.map.get_or_init(|| Occupancy::build(model, broad_phase));
            }
        }
    }
}

/// Which categories have a moving shape in each tile of a coarse grid over them all.
struct Occupancy {
    origin: Vec2,
    tile_size: Vec2,
    /// Every [`folded`] category bit that some shape has.
    present: u32,
    /// By folded category and row of tiles, a bit for each tile that a shape overlaps.
    tiles: [[u64; SIDE as usize]; u32::BITS as usize],
}

impl Occupancy {
    #[cold]
    fn build(model: &Model, broad_phase: &BroadPhase) -> Self {
        let mut bounds = Aabb::EMPTY;
        broad_phase.for_each(ShapeSet::MOVING, |aabb, _| bounds = bounds.union(aabb));
        let mut occupancy = Self {
            origin: bounds.min,
            tile_size: (bounds.size() / SIDE as f32).max(Vec2::splat(f32::EPSILON)),
            present: 0,
            tiles: [[0; _]; _],
        };
        broad_phase.for_each(ShapeSet::MOVING, |aabb, shape| {
            let categories = folded(model.shapes.info[shape].filter.category);
            let (rows, columns) = occupancy.span(aabb);
            occupancy.present |= categories;
            for category in bits(categories) {
                occupancy.tiles[category][rows.clone()].iter_mut().for_each(|row| *row |= columns);
            }
        });
        occupancy
    }

    #[inline]
    fn narrow(&self, region: &SearchRegion, mask: u64) -> Option<Aabb> {
        let (rows, columns) = self.span(region.bounds);
        let (mut found_rows, mut found_columns) = (0_u64, 0_u64);
        for category in bits(folded(mask) & self.present) {
            for row in rows.clone() {
                let found = self.tiles[category][row] & columns;
                found_columns |= found;
                found_rows |= u64::from(found != 0) << row;
            }
        }
        if found_rows == 0 {
            return None;
        }
        let first = UVec2::new(found_columns.trailing_zeros(), found_rows.trailing_zeros());
        let end = SIDE - UVec2::new(found_columns.leading_zeros(), found_rows.leading_zeros());
        let [low, high] = [first, end].map(|tile| self.origin + tile.as_vec2() * self.tile_size);
        let rounding = 8.0 * f32::EPSILON * (self.origin.abs() + high.abs());
        let Aabb { min, max } = region.bounds;
        Some(Aabb { min: min.max(low - rounding), max: max.min(high + rounding) })
    }

    /// The rows of the tiles that `aabb` overlaps, and a bit for each of their columns.
    #[inline]
    fn span(&self, aabb: Aabb) -> (std::ops::Range<usize>, u64) {
        let [first, last] = [aabb.min, aabb.max].map(|corner| {
            ((corner - self.origin) / self.tile_size).as_uvec2().min(UVec2::splat(SIDE - 1))
        });
        let columns = (u64::MAX << first.x) & (u64::MAX >> (SIDE - 1 - last.x));
        (first.y as usize..last.y as usize + 1, columns)
    }
}

/// Folds 64 categories into 32, which halves the map. Two that share a bit only cost time.
#[inline]
fn folded(categories: u64) -> u32 {
    (categories | categories >> 32) as u32
}

/// The numbers of the bits that are set.
#[inline]
fn bits(mut word: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(lowest)
    })
}
