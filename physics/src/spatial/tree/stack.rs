//! A fixed-size stack for tree traversals, which needs no allocation.

/// A stack of fewer than `N` values. The tree's bounded height is what makes `N` enough.
pub(super) struct Stack<T, const N: usize> {
    values: [T; N],
    len: usize,
}

impl<T: Copy + Default, const N: usize> Stack<T, N> {
    #[inline]
    pub fn new() -> Self {
        Self { values: [T::default(); N], len: 0 }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Pushes `value` if `wanted`, without a branch: in a traversal it would often be mispredicted.
    #[inline]
    pub fn push_if(&mut self, wanted: bool, value: T) {
        self.values[self.len] = value;
        self.len += usize::from(wanted);
    }

    /// Like [`push_if`](Self::push_if) for each candidate, with one bounds check.
    #[inline(always)]
    pub fn push_some<const M: usize>(&mut self, candidates: [(bool, T); M]) {
        let room = &mut self.values[self.len..][..M];
        let mut pushed = 0;
        for (wanted, value) in candidates {
            room[pushed] = value;
            pushed += usize::from(wanted);
        }
        self.len += pushed;
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.values[self.len])
    }

    /// Pops up to `count` values, and returns them in the order in which they were pushed.
    #[inline]
    pub fn pop_many(&mut self, count: usize) -> &[T] {
        let end = self.len;
        self.len = end.saturating_sub(count);
        &self.values[self.len..end]
    }
}
