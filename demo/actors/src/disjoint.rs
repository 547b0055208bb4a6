//! Lets several workers change the actors of one kind, each within its own range of entity ids.
//!
//! `hecs` can split a whole column among threads, but not the few rows that have a turn. Visiting
//! every row would make idle actors cost as much as busy ones.

#![expect(unsafe_code)]

use std::ops::Range;

use hecs::{Component, Entity, ViewBorrow};

/// Mutable access to the actors whose ids are in a range, which no other `Rows` overlaps.
pub(crate) struct Rows<'a, 'w, A: Component> {
    view: &'a ViewBorrow<'w, &'static mut A>,
    ids: Range<u64>,
}

impl<'a, 'w, A: Component> Rows<'a, 'w, A> {
    pub fn all(view: &'a mut ViewBorrow<'w, &'static mut A>) -> Self {
        Self { view, ids: 0..u64::MAX }
    }

    /// Gives away the ids up to and including `last`.
    pub fn split_through(&mut self, last: u32) -> Self {
        // SOUNDNESS: the two ranges do not overlap, and neither reaches beyond the old one.
        let middle = (u64::from(last) + 1).clamp(self.ids.start, self.ids.end);
        let start = std::mem::replace(&mut self.ids.start, middle);
        Self { view: self.view, ids: start..middle }
    }

    /// # Panics
    /// The id is outside the range.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Option<&mut A> {
        assert!(self.ids.contains(&u64::from(entity.id())));
        // SAFETY: `all` borrowed the view exclusively, only this `Rows` has the id, and it lends one
        // actor at a time.
        unsafe { self.view.get_unchecked(entity) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "contains"]
    fn rows_that_were_given_away_cannot_be_reached() {
        let mut world = hecs::World::new();
        let [first, second] = [1u8, 2].map(|value| world.spawn((value,)));
        let mut view = world.view::<&mut u8>();
        let mut rest = Rows::all(&mut view);
        assert_eq!(rest.split_through(first.id()).get_mut(first), Some(&mut 1));
        assert_eq!(rest.get_mut(second), Some(&mut 2));
        rest.get_mut(first);
    }
}
