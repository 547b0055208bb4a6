//! The inverse masses of the solver's bodies that are not discs.

use glam::Vec2;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mass {
    /// Per axis, as one may be locked.
    pub inverse: Vec2,
    pub is_dynamic: bool,
}

/// The masses of the solver's bodies from `first_body` on. A body with no entry counts as dynamic,
/// so the default value describes bodies that are all dynamic.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Masses<'a> {
    pub first_body: u32,
    pub masses: &'a [Mass],
}

impl<'a> Masses<'a> {
    #[inline(always)]
    pub fn get(self, index: u32) -> Option<&'a Mass> {
        self.masses.get(index.wrapping_sub(self.first_body) as usize)
    }

    /// True if there are no masses to look at, as in the default.
    pub fn are_all_dynamic(self) -> bool {
        self.masses.is_empty()
    }

    /// Whether no constraint can move the body at `index`.
    #[inline(always)]
    pub fn is_fixed(self, index: u32) -> bool {
        self.get(index).is_some_and(|mass| !mass.is_dynamic)
    }
}
