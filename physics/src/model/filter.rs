use super::definition::definition;

definition! {
    /// Decides which shapes collide: each one's mask must have a bit of the other's category,
    /// unless they share a group.
    #[derive(Copy, Eq, Hash)]
    #[doc(alias = "b2Filter", alias = "b2DefaultFilter")]
    pub struct Filter {
        /// The kinds that this shape belongs to, a bit each. By default 1.
        category: u64 = 1,
        /// The kinds that this shape collides with. By default all.
        mask: u64 = u64::MAX,
        /// Shapes of one positive group always collide, and those of one negative group never do.
        /// The default, 0, is no group.
        group: i32 = 0,
    }
}

impl Filter {
    /// Whether shapes with these two filters collide.
    #[inline]
    pub fn allows(&self, other: &Self) -> bool {
        if self.group == other.group && self.group != 0 {
            return self.group > 0;
        }
        (self.mask & other.category != 0) & (other.mask & self.category != 0)
    }

    /// False if this filter allows every other of which the same holds.
    pub(crate) fn is_selective(&self) -> bool {
        self.mask != u64::MAX || self.category == 0 || self.group < 0
    }
}
