//! Which shapes a search of the index wants, and the [`Tags`] that let it skip the others by region.
//!
//! A shape's three sets of tags summarise its category, its mask and its levels. Several bits may share
//! a tag, so tags only rule shapes out: the caller must still apply its exact filter. The flag is on the
//! shapes that sensors can see, and on every search but a sensor's.

use super::BroadPhase;
use super::bit_tags::BitTags;
use crate::model::{Filter, Levels, Shape, ShapeFlags};
use crate::spatial::Tags;

bitflags::bitflags! {
    /// Which shapes a query searches.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct ShapeSet: u8 {
        /// The solid shapes of static bodies.
        const STATIC = 1 << 0;
        /// The discs in the grid. Only [`BroadPhase::query`] can leave these out of `MOVING`.
        const GRID = 1 << 3;
        /// The solid shapes of dynamic and kinematic bodies, awake or not, discs included.
        const MOVING = 1 << 1 | Self::GRID.bits();
        const SENSORS = 1 << 2;
        const SOLID = Self::STATIC.bits() | Self::MOVING.bits();
    }
}

/// The shapes of `set` whose tags match `wanted`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Selection {
    pub set: ShapeSet,
    pub wanted: Tags,
}

impl From<ShapeSet> for Selection {
    #[inline]
    fn from(set: ShapeSet) -> Self {
        Self { set, wanted: Tags::ALL }
    }
}

/// Which bits the tags stand for. That depends on the world's history, so it must change no result.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TagTable {
    categories: BitTags<{ Tags::WIDTHS[0] }>,
    masks: BitTags<{ Tags::WIDTHS[1] }>,
    levels: BitTags<{ Tags::WIDTHS[2] }>,
}

impl BroadPhase {
    /// The shapes of `set` that a filter with no group may collide with on `levels`, or that its
    /// own mask allows if it `ignores_masks`.
    #[inline]
    pub fn select(
        &self,
        set: ShapeSet,
        filter: Filter,
        levels: Levels,
        ignores_masks: bool,
    ) -> Selection {
        let [categories, masks, levels] = self.wanted_by(filter, levels);
        let masks = if ignores_masks { u32::MAX } else { masks };
        Selection { set, wanted: Tags::new([categories, masks, levels], true) }
    }

    /// The shapes that a sensor may see.
    #[inline]
    pub fn select_visitors(&self, filter: Filter, levels: Levels) -> Selection {
        let mut wanted = self.wanted_by(filter, levels);
        // A shared positive group overrides the masks.
        if filter.group > 0 {
            wanted[..2].fill(u32::MAX);
        }
        Selection { set: ShapeSet::SOLID, wanted: Tags::new(wanted, false) }
    }

    #[inline]
    fn wanted_by(&self, filter: Filter, levels: Levels) -> [u32; 3] {
        [
            self.tag_table.categories.wanted_by(filter.mask),
            self.tag_table.masks.wanted_by(filter.category),
            self.tag_table.levels.wanted_by(levels.bits().into()),
        ]
    }

    /// The tags of a shape that is in the index.
    pub fn tags_of(&self, shape: &Shape) -> Tags {
        let sets = [
            self.tag_table.categories.of_shape(shape.filter.category),
            self.tag_table.masks.of_shape(shape.filter.mask),
            self.tag_table.levels.of_shape(shape.levels.bits().into()),
        ];
        Tags::new(sets, shape.flags.contains(ShapeFlags::SENSOR_EVENTS))
    }

    /// The tags of a shape that is entering the index.
    pub(super) fn assign_tags(&mut self, shape: &Shape) -> Tags {
        let TagTable { categories, masks, levels } = &mut self.tag_table;
        categories.register(shape.filter.category, u64::MAX);
        masks.register(shape.filter.mask, u64::MAX);
        levels.register(shape.levels.bits().into(), Levels::ALL.bits().into());
        self.tags_of(shape)
    }
}
