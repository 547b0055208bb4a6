//! The ways that the fast bodies went in a step.

use crate::collide::Sweep;
use crate::id::BodyId;

/// Continuous collision lists them, and sensors read them.
#[derive(Debug, Default)]
pub(crate) struct SweptPaths(
    /// In the order of the bodies' ids.
    pub Vec<(BodyId, Sweep)>,
);

impl SweptPaths {
    pub fn iter(&self) -> impl Iterator<Item = (BodyId, Sweep)> {
        self.0.iter().copied()
    }

    /// The way that a body went, if it was fast.
    pub fn get(&self, body: BodyId) -> Option<Sweep> {
        Some(self.0[self.place(body)?].1)
    }

    /// Replaces the way that a body went, if it was fast.
    pub fn amend(&mut self, body: BodyId, sweep: Sweep) {
        if let Some(place) = self.place(body) {
            self.0[place].1 = sweep;
        }
    }

    fn place(&self, body: BodyId) -> Option<usize> {
        self.0.binary_search_by_key(&body, |entry| entry.0).ok()
    }
}
