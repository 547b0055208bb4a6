//! Values that are kept beside the engine's bodies, shapes or joints.

/// A map from the bits of the engine's ids. An entry outlives its object, until another id in the
/// same slot replaces it.
#[derive(Debug)]
pub(crate) struct SlotTable<T>(Vec<Option<(u64, T)>>);

#[inline]
fn slot_of(id: u64) -> usize {
    id as u32 as usize
}

impl<T> Default for SlotTable<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> SlotTable<T> {
    #[inline]
    pub fn insert(&mut self, id: u64, value: T) {
        if slot_of(id) >= self.0.len() {
            self.0.resize(slot_of(id) + 1, None);
        }
        self.0[slot_of(id)] = Some((id, value));
    }

    #[inline]
    pub fn get(&self, id: u64) -> Option<T> {
        self.0.get(slot_of(id))?.filter(|entry| entry.0 == id).map(|entry| entry.1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, T)> {
        self.0.iter().flatten().copied()
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}
