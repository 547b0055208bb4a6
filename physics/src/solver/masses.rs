//! How the bodies that are not discs take an impulse.

use glam::Vec2;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mass {
    /// Per axis, as one may be locked.
    pub inverse: Vec2,
    pub is_dynamic: bool,
}

/// The masses of some rows. Every other row is dynamic, as is every row of the default.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Masses<'a> {
    pub first_row: u32,
    pub masses: &'a [Mass],
}

impl<'a> Masses<'a> {
    #[inline(always)]
    pub fn get(self, row: u32) -> Option<&'a Mass> {
        self.masses.get(row.wrapping_sub(self.first_row) as usize)
    }

    /// Whether that is known without a look at each.
    pub fn are_all_dynamic(self) -> bool {
        self.masses.is_empty()
    }

    /// Whether no constraint can move the body in `row`.
    #[inline(always)]
    pub fn is_fixed(self, row: u32) -> bool {
        self.get(row).is_some_and(|mass| !mass.is_dynamic)
    }
}
