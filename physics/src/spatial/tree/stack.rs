//! The work list of a walk, on the call stack.

/// A stack of at most `N` values. The tree's bounded height is what makes `N` enough.
pub(super) struct Stack<T, const N: usize> {
    values: [T; N],
    len: usize,
}

impl<T: Copy + Default, const N: usize> Stack<T, N> {
    #[inline]
    pub fn new() -> Self {
        Self { values: [T::default(); N], len: 0 }
    }

    /// Pushes without branching on `wanted`, which in a walk is as good as random.
    #[inline]
    pub fn push_if(&mut self, wanted: bool, value: T) {
        self.values[self.len] = value;
        self.len += usize::from(wanted);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.values[self.len])
    }
}
