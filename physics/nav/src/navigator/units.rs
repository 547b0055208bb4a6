//! The units of all orders.

use physics::BodyId;
use rustc_hash::FxHashMap;

use crate::order::Unit;

/// A list of units that can be searched by body. Only the list's order affects results.
#[derive(Clone, Debug, Default)]
pub(super) struct Units {
    pub list: Vec<Unit>,
    indexes: FxHashMap<BodyId, u32>,
}

impl Units {
    #[inline]
    pub fn get(&self, body: BodyId) -> Option<&Unit> {
        self.index_of(body).map(|index| &self.list[index])
    }

    #[inline]
    pub fn index_of(&self, body: BodyId) -> Option<usize> {
        self.indexes.get(&body).map(|&index| index as usize)
    }

    pub fn reserve(&mut self, total: usize) {
        let additional = total.saturating_sub(self.list.len());
        self.list.reserve(additional);
        self.indexes.reserve(additional);
    }

    /// Adds a unit, and returns its index and the unit that it replaces.
    #[inline]
    pub fn insert(&mut self, unit: Unit) -> (usize, Option<Unit>) {
        let index = *self.indexes.entry(unit.body).or_insert(self.list.len() as u32);
        let old = self.list.get_mut(index as usize).map(|old| std::mem::replace(old, unit));
        self.list.extend(old.is_none().then_some(unit));
        (index as usize, old)
    }

    /// Removes a unit, and moves the last into its place.
    pub fn remove(&mut self, index: usize) -> Unit {
        let unit = self.list.swap_remove(index);
        self.indexes.remove(&unit.body);
        self.indexes.extend(self.list.get(index).map(|moved| (moved.body, index as u32)));
        unit
    }
}
