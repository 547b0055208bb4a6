//! Which shapes a search of the index wants, and the [`Tags`] that let it skip the others by region.
//!
//! A shape's three sets of tags summarise its category, its mask and its levels. Several bits may share
//! a tag, so tags only rule shapes out: the caller must still apply its exact filter.

use super::BroadPhase;
use crate::model::{Filter, Levels, Shape, ShapeFlags};
use crate::spatial::Tags;

/// The third set has the levels twice: those of any shape, and then those of one that sensors can see.
const LEVEL_WIDTH: u32 = Tags::WIDTHS[2] / 2;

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

impl BroadPhase {
    /// The shapes of `set` that a filter with no group may collide with on `levels`.
    #[inline]
    pub fn select(&self, set: ShapeSet, filter: Filter, levels: Levels) -> Selection {
        let [categories, masks] = self.wanted_by(filter);
        Selection { set, wanted: Tags::new([categories, masks, level_tags(levels)]) }
    }

    /// The shapes that a sensor may see.
    #[inline]
    pub fn select_visitors(&self, filter: Filter, levels: Levels) -> Selection {
        // A shared positive group overrides the masks.
        let [categories, masks] = if filter.group > 0 { [!0; 2] } else { self.wanted_by(filter) };
        let wanted = Tags::new([categories, masks, level_tags(levels) << LEVEL_WIDTH]);
        Selection { set: ShapeSet::SOLID, wanted }
    }

    #[inline]
    fn wanted_by(&self, filter: Filter) -> [u32; 2] {
        // A mask such as `!UNITS` has unused bits that would otherwise fold onto those that it lacks.
        [folded(filter.mask & self.categories_in_use), saturated(filter.category, Tags::WIDTHS[1])]
    }
}

pub(crate) fn tags_of(shape: &Shape) -> Tags {
    // An empty set takes its highest tag, so that `Tags::ALL` finds every shape.
    let or_highest = |tags: u32, width: u32| if tags == 0 { 1 << (width - 1) } else { tags };
    let [category_width, mask_width, _] = Tags::WIDTHS;
    let levels = or_highest(level_tags(shape.levels), LEVEL_WIDTH);
    let is_sensed = shape.flags.contains(ShapeFlags::SENSOR_EVENTS);
    Tags::new([
        or_highest(folded(shape.filter.category), category_width),
        or_highest(saturated(shape.filter.mask, mask_width), mask_width),
        if is_sensed { levels | levels << LEVEL_WIDTH } else { levels },
    ])
}

/// Bit `n` becomes the tag `n % 17`, so that any 17 categories in a row have different tags.
#[inline]
fn folded(bits: u64) -> u32 {
    let width = Tags::WIDTHS[0];
    let halves = bits | bits >> (2 * width);
    (halves | halves >> width) as u32 & ((1 << width) - 1)
}

/// The lowest bits have a tag each, and all the others share the highest. A mask has most of its bits
/// set, so folding it would set every tag.
#[inline]
fn saturated(bits: u64, width: u32) -> u32 {
    let highest = 1 << (width - 1);
    bits as u32 & (highest - 1) | if bits >= highest.into() { highest } else { 0 }
}

#[inline]
fn level_tags(levels: Levels) -> u32 {
    saturated(levels.bits().into(), LEVEL_WIDTH)
}
