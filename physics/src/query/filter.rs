use crate::model::{Levels, Shape, definition};

definition! {
    /// Decides which shapes a query sees: those that it would collide with, were it a shape with
    /// this category, mask and levels. Groups play no part.
    #[derive(Copy, Eq, Hash)]
    #[doc(alias = "b2QueryFilter", alias = "b2DefaultQueryFilter")]
    pub struct QueryFilter {
        /// The kinds that the query belongs to. A shape's mask must have one. By default 1.
        category: u64 = 1,
        /// The kinds of shape that the query sees. By default all.
        mask: u64 = u64::MAX,
        /// The height levels that the query looks on, by default the ground.
        levels: Levels = Levels::GROUND,
        /// Whether the query sees sensors as well as solid shapes. Off by default.
        sensors: bool = false,
        /// Whether the query also sees shapes whose masks lack its category. Off by default.
        ignore_masks: bool = false,
        /// Whether casts and movers meet the surface that shapes form together, as bodies do: static
        /// polygons that abut are one wall, and a chain is smooth and has no back. On by default.
        /// When off, each shape stands alone, and only a ray passes the back of a chain.
        /// A [seeker](crate::Seeker)'s sight is always seamless.
        seamless: bool = true,
    }
}

impl QueryFilter {
    #[inline]
    pub(super) fn accepts(&self, shape: &Shape) -> bool {
        (self.mask & shape.filter.category != 0)
            & (self.ignore_masks | (self.category & shape.filter.mask != 0))
            & self.levels.intersects(shape.levels)
    }
}
