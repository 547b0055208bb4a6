//! The handles that a world issues.

slotmap::new_key_type! {
    /// Names a body in the world that created it, and in that world's clones.
    ///
    /// Once the body is destroyed the id is stale: it gives an error, never another body.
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
