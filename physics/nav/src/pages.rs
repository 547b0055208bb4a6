//! A list that is cheap to clone, and to change after a clone.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

const PAGE: usize = 32;

/// A clone shares its pages with the original. A write copies only the page that it falls in.
#[derive(Clone, Debug)]
pub(crate) struct Pages<T> {
    pages: Vec<Arc<[T]>>,
    len: usize,
}

impl<T> Pages<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.pages.iter().flat_map(|page| page.iter())
    }
}

impl<T> FromIterator<T> for Pages<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut items = items.into_iter().fuse();
        let next_page = || items.by_ref().take(PAGE).collect::<Arc<[T]>>();
        let pages: Vec<_> =
            std::iter::repeat_with(next_page).take_while(|it| !it.is_empty()).collect();
        Self { len: pages.iter().map(|page| page.len()).sum(), pages }
    }
}

impl<T> Index<usize> for Pages<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.pages[index / PAGE][index % PAGE]
    }
}

impl<T: Clone> IndexMut<usize> for Pages<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut Arc::make_mut(&mut self.pages[index / PAGE])[index % PAGE]
    }
}
