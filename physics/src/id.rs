//! The handles that a world issues.

use slotmap::{Key, KeyData};

slotmap::new_key_type! {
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

macro_rules! as_bits {
    ($($id:ident),*) => {$(
        impl $id {
            /// The id as a number, to keep in user data, send to a peer or save beside a snapshot.
            pub fn to_bits(self) -> u64 {
                self.data().as_ffi()
            }

            /// The id that [`Self::to_bits`] gave a number for. `None` if no id has that number,
            /// as none has 0.
            pub fn from_bits(bits: u64) -> Option<Self> {
                Some(Self::from(KeyData::from_ffi(bits))).filter(|id| id.to_bits() == bits)
            }
        }
    )*};
}

as_bits!(BodyId, ShapeId, ChainId, JointId);
