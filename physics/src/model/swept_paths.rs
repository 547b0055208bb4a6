//! The paths that the fast bodies took in a step.

use crate::collide::Sweep;
use crate::id::BodyId;

/// The sweep of each fast body. Continuous collision records them, and sensors read them.
#[derive(Debug, Default)]
pub(crate) struct SweptPaths(
    /// In the order of the bodies' ids.
    pub Vec<(BodyId, Sweep)>,
);

impl SweptPaths {
    pub fn iter(&self) -> impl Iterator<Item = (BodyId, Sweep)> {
        self.0.iter().copied()
    }

    /// A body's sweep, if it was fast.
    pub fn get(&self, body: BodyId) -> Option<Sweep> {
        Some(self.0[self.index_of(body)?].1)
    }

    /// Replaces a body's sweep, if it was fast.
    pub fn amend(&mut self, body: BodyId, sweep: Sweep) {
        if let Some(index) = self.index_of(body) {
            self.0[index].1 = sweep;
        }
    }

    fn index_of(&self, body: BodyId) -> Option<usize> {
        self.0.binary_search_by_key(&body, |entry| entry.0).ok()
    }
}
