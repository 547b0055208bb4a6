//! Joints, described without reference to any world.

use physics::{JointKind, Transform};

/// A joint between two of a scene's bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Their indices among the scene's bodies.
    pub bodies: [usize; 2],
    /// The joint's frame on each, measured from the body's origin.
    pub frames: [Transform; 2],
    /// How the second frame may move against the first.
    pub kind: JointKind,
    /// Whether the two bodies collide with each other.
    pub collide_connected: bool,
}
