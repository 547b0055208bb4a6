//! The handles that a world issues, and all that the engine assumes about `slotmap`'s keys.
//!
//! An id is a slot and a version, kept in a [`KeyData`] so that it works with `slotmap`'s maps.
//! `slotmap` specifies neither the order of its keys nor the bits of [`KeyData::as_ffi`], yet both
//! reach results and saved games. So the order is defined here, and the bits are checked when the
//! engine is compiled.

#![expect(unsafe_code)]

use std::cmp::Ordering;

use slotmap::{Key, KeyData};

/// The index of an id in its columns. A later id may reuse it.
#[inline(always)]
pub(crate) fn slot(id: impl Key) -> u32 {
    id.data().as_ffi() as u32
}

/// Distinguishes the ids that have used one slot. It is always odd.
#[inline(always)]
pub(crate) fn version(id: impl Key) -> u32 {
    (id.data().as_ffi() >> 32) as u32
}

#[inline(always)]
pub(crate) fn id_of<K: Key>(slot: u32, version: u32) -> K {
    key_data(slot, version).into()
}

#[inline(always)]
const fn key_data(slot: u32, version: u32) -> KeyData {
    KeyData::from_ffi((version as u64) << 32 | slot as u64)
}

// Fails the build unless `from_ffi` takes a key's index from the low 32 bits and its version from
// the high 32. `as_ffi` is documented as its inverse but is not `const`, so this reads the key's
// memory instead. The version is recognised as the field that `from_ffi` makes odd.
const _: () = {
    const fn has_fields(key: KeyData, slot: u32, version: u32) -> bool {
        // SAFETY: only the compiler runs this, and it rejects a key of another size or with padding.
        let [a, b] = unsafe { std::mem::transmute::<KeyData, [u32; 2]>(key) };
        (a == slot && b == version) || (a == version && b == slot)
    }
    assert!(
        has_fields(key_data(0x7654_3210, 0xfedc_ba99), 0x7654_3210, 0xfedc_ba99)
            && has_fields(key_data(0x89ab_cdef, 0x0123_4567), 0x89ab_cdef, 0x0123_4567)
            && has_fields(key_data(2, 6), 2, 7),
        "this version of slotmap has changed the bits of its keys: use slotmap 1.1.1"
    );
};

/// Like [`slotmap::new_key_type`], but with an order of our own, and with conversions to bits.
macro_rules! ids {
    ($($(#[$attribute:meta])* pub struct $id:ident;)*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $id(KeyData);

        impl $id {
            /// The id as a number, to keep in user data, send to a peer or save beside a snapshot.
            pub fn to_bits(self) -> u64 {
                self.0.as_ffi()
            }

            /// The id that [`Self::to_bits`] gave a number for. `None` if no id has that number,
            /// as none has 0.
            pub fn from_bits(bits: u64) -> Option<Self> {
                Some(Self(KeyData::from_ffi(bits))).filter(|id| id.to_bits() == bits)
            }
        }

        /// By slot, and then by version: the low and the high half of [`Self::to_bits`].
        impl Ord for $id {
            #[inline]
            fn cmp(&self, other: &Self) -> Ordering {
                (slot(*self), version(*self)).cmp(&(slot(*other), version(*other)))
            }
        }

        impl PartialOrd for $id {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl From<KeyData> for $id {
            #[inline]
            fn from(data: KeyData) -> Self {
                Self(data)
            }
        }

        // SAFETY: the id behaves as the `KeyData` that it wraps. Every trait forwards to that,
        // except for the order, which a test shows to be the same.
        unsafe impl Key for $id {
            #[inline]
            fn data(&self) -> KeyData {
                self.0
            }
        }

        // Implements serde's traits if the user has turned on `slotmap/serde`. Only a macro of
        // `slotmap` can see that feature, and this is the one that `new_key_type` calls.
        slotmap::__serialize_key!($id);
    )*};
}

ids! {
    /// Names a body in the world that created it, and in that world's clones.
    ///
    /// Once the body is destroyed the id is stale: it gives an error, never another body. So does
    /// the default id. An id from an unrelated world may name some body of this one.
    ///
    /// Ids are [`slotmap`] keys, so a [`SecondaryMap`](slotmap::SecondaryMap) can hold your data for each.
    #[doc(alias = "b2BodyId")]
    pub struct BodyId;

    /// Names a shape in the world that created it, and in that world's clones.
    #[doc(alias = "b2ShapeId")]
    pub struct ShapeId;

    /// Names a chain in the world that created it, and in that world's clones.
    #[doc(alias = "b2ChainId")]
    pub struct ChainId;

    /// Names a joint in the world that created it, and in that world's clones.
    #[doc(alias = "b2JointId")]
    pub struct JointId;
}

#[cfg(test)]
mod tests {
    use slotmap::{SecondaryMap, SlotMap};

    use super::*;

    #[test]
    fn ids_are_ordered_by_slot_and_then_by_version() {
        let ascending = [(0, 1), (0, 3), (0, u32::MAX), (1, 1), (256, 1), (u32::MAX, 1)];
        let ids = ascending.map(|(slot, version)| id_of::<BodyId>(slot, version));
        assert_eq!(ids.map(|id| (slot(id), version(id))), ascending);
        assert!(ids.is_sorted_by(|a, b| a < b && a.data() < b.data()));
        assert_eq!(ids.last(), Some(&BodyId::null()));
    }

    #[test]
    fn slotmap_agrees_on_which_half_is_the_slot() {
        let mut map = SlotMap::<BodyId, ()>::with_key();
        let old = map.insert(());
        map.remove(old);
        let new = map.insert(());
        assert_eq!((slot(new), version(new)), (slot(old), version(old) + 2));

        let mut values = SecondaryMap::from_iter([(old, "old")]);
        values.insert(new, "new");
        assert_eq!((values.get(old), values.get(new)), (None, Some(&"new")));
    }
}
