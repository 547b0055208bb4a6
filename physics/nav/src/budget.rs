//! The work that an update may do. Counting work, and not time, keeps the results deterministic.

/// The work that is left. One unit is about what it takes to settle one node of a flow field.
#[derive(Debug)]
pub(crate) struct Budget(i64);

impl Budget {
    pub fn new(work: u32) -> Self {
        Self(work.into())
    }

    pub fn unlimited() -> Self {
        Self(i64::MAX)
    }

    pub fn split_off_half(&mut self) -> Self {
        let half = self.0 - self.0 / 2;
        self.0 -= half;
        Self(half)
    }

    /// Takes back what is left of a part. If that was overdrawn, the rest is not charged for it.
    pub fn merge(&mut self, part: &Self) {
        self.0 = (self.0 + part.0.max(0)).max(1);
    }

    /// Counts work that has been done. A task that has begun is finished, so this may overdraw.
    #[inline]
    pub fn spend(&mut self, work: usize) {
        self.0 -= work as i64;
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.0 <= 0
    }
}
