//! Cloning into existing allocations, so that a rollback does not allocate.

use std::hash::Hash;
use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;

/// Implements `Clone` field by field. A derived `clone_from` would drop every buffer.
macro_rules! fieldwise_clone {
    ($name:ident $(<$($parameter:ident $(: $bound:ident)?),*>)?: $($field:ident),*) => {
        impl $(<$($parameter: Copy $(+ $bound)?),*>)? Clone for $name $(<$($parameter),*>)? {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
pub(crate) use fieldwise_clone;

/// Clones `source` over the start of `values`. Any further values are reset to the default, and keep
/// their buffers.
pub(crate) fn clone_over<T: Clone + Default>(values: &mut Vec<T>, source: &[T]) {
    values.resize_with(values.len().max(source.len()), T::default);
    let (copies, spares) = values.split_at_mut(source.len());
    copies.clone_from_slice(source);
    spares.iter_mut().for_each(|spare| spare.clone_from(&T::default()));
}

/// A hash map whose iteration order must not affect results, because a clone or a restored world may
/// iterate in another order.
#[derive(Debug)]
pub(crate) struct Lookup<K, V>(FxHashMap<K, V>);

impl<K, V> Default for Lookup<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Copy + Eq + Hash, V: Copy> Clone for Lookup<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        // The map's own `clone_from` is a fast copy, but reallocates unless the tables are of one
        // size. So entries are inserted one by one if this table is larger than the source's.
        self.clear();
        if 2 * source.capacity() > self.capacity() {
            self.0.clone_from(source);
        } else {
            self.extend(source.iter());
        }
    }
}

impl<K, V> Deref for Lookup<K, V> {
    type Target = FxHashMap<K, V>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<K, V> DerefMut for Lookup<K, V> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
