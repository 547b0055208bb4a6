//! Cloning into existing allocations, so that a rollback does not allocate.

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
