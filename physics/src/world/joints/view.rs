//! Reading and changing what every kind of joint has.

use std::ops::Deref;

use glam::Vec2;

use crate::error::Result;
use crate::id::{BodyId, JointId};
use crate::math::Transform;
use crate::model::{ANGLE, Joint, JointDef, JointKind, JointType, X, Y, check_bound};
use crate::world::World;

/// A joint of a borrowed world: a [`JointRef`] or a [`JointMut`]. Both have the getters.
///
/// [`Self::revolute`] and its siblings give a view that also has the methods of one kind, `K`.
/// A setter wakes the joint's bodies if it changes how the joint acts. One that returns a `Result`
/// refuses what [`World::create_joint`] would.
#[derive(Clone, Copy)]
pub struct JointView<W, K = ()> {
    pub(super) world: W,
    pub(super) id: JointId,
    /// A copy of the joint's settings. It cannot go stale, as the view borrows the world.
    pub(super) settings: K,
}

/// A view for reading a joint, from [`World::joint`].
pub type JointRef<'w, K = ()> = JointView<&'w World, K>;

/// A view for reading and changing a joint, from [`World::joint_mut`].
pub type JointMut<'w, K = ()> = JointView<&'w mut World, K>;

impl<W> JointView<W> {
    pub(super) fn new(world: W, id: JointId) -> Self {
        Self { world, id, settings: () }
    }
}

impl<W: Deref<Target = World>, K> JointView<W, K> {
    pub(super) fn record(&self) -> &Joint {
        &self.world.model.joints.records[self.id]
    }

    pub(super) fn coordinate(&self, freedom: usize) -> f32 {
        self.record().coordinates(&self.world.model.bodies)[freedom]
    }

    /// The joint's id.
    pub fn id(&self) -> JointId {
        self.id
    }

    /// Which kind of joint it is.
    #[doc(alias = "b2Joint_GetType")]
    pub fn joint_type(&self) -> JointType {
        self.record().layout.joint_type
    }

    /// The kind, with its current settings.
    pub fn kind(&self) -> JointKind {
        self.record().kind
    }

    /// The first body.
    #[doc(alias = "b2Joint_GetBodyA")]
    pub fn body_a(&self) -> BodyId {
        self.record().bodies[0]
    }

    /// The second body.
    #[doc(alias = "b2Joint_GetBodyB")]
    pub fn body_b(&self) -> BodyId {
        self.record().bodies[1]
    }

    /// The first frame, measured from the first body's origin.
    #[doc(alias = "b2Joint_GetLocalFrameA")]
    pub fn local_frame_a(&self) -> Transform {
        self.record().frames[0]
    }

    /// The second frame, measured from the second body's origin.
    #[doc(alias = "b2Joint_GetLocalFrameB")]
    pub fn local_frame_b(&self) -> Transform {
        self.record().frames[1]
    }

    /// Both frames, in the world. Their positions are the anchors.
    pub fn world_frames(&self) -> [Transform; 2] {
        self.record().world_frames(&self.world.model.bodies)
    }

    /// Whether this joint lets its bodies collide with each other.
    #[doc(alias = "b2Joint_GetCollideConnected")]
    pub fn collide_connected(&self) -> bool {
        self.record().collide_connected
    }

    /// The user data: any number of yours.
    #[doc(alias = "b2Joint_GetUserData")]
    pub fn user_data(&self) -> u64 {
        self.record().user_data
    }

    /// The force on the second body in the last sub-step, in newtons. The first got the opposite.
    #[doc(alias = "b2Joint_GetConstraintForce")]
    pub fn constraint_force(&self) -> Vec2 {
        self.record().linear_impulse * self.record().inverse_h
    }

    /// The torque on the second body in the last sub-step, about its anchor, in N·m.
    #[doc(alias = "b2Joint_GetConstraintTorque")]
    pub fn constraint_torque(&self) -> f32 {
        self.record().torque()
    }

    /// How far the anchors are from where the joint allows them, in metres. Stretching a spring
    /// does not count.
    #[doc(alias = "b2Joint_GetLinearSeparation")]
    pub fn linear_separation(&self) -> f32 {
        Vec2::new(self.violation(X), self.violation(Y)).length()
    }

    /// How far the second frame is turned past what the joint allows, in radians, anticlockwise.
    #[doc(alias = "b2Joint_GetAngularSeparation")]
    pub fn angular_separation(&self) -> f32 {
        self.violation(ANGLE)
    }

    /// The [frequency](JointDef::constraint_hertz) of the rigid parts, in hertz.
    #[doc(alias = "b2Joint_GetConstraintTuning")]
    pub fn constraint_hertz(&self) -> f32 {
        self.record().tuning[0]
    }

    /// The damping ratio of the rigid parts.
    #[doc(alias = "b2Joint_GetConstraintTuning")]
    pub fn constraint_damping_ratio(&self) -> f32 {
        self.record().tuning[1]
    }

    /// The force above which the joint reports an event, in newtons.
    #[doc(alias = "b2Joint_GetForceThreshold")]
    pub fn force_threshold(&self) -> f32 {
        self.record().thresholds[0]
    }

    /// The torque above which the joint reports an event, in N·m.
    #[doc(alias = "b2Joint_GetTorqueThreshold")]
    pub fn torque_threshold(&self) -> f32 {
        self.record().thresholds[1]
    }

    fn violation(&self, freedom: usize) -> f32 {
        self.record().kind.freedoms()[freedom].violation(self.coordinate(freedom))
    }
}

impl<K> JointView<&mut World, K> {
    /// Sets the first frame, measured from the first body's origin.
    ///
    /// # Errors
    /// It is not finite, or is farther out than the world's bounds.
    #[doc(alias = "b2Joint_SetLocalFrameA")]
    pub fn set_local_frame_a(&mut self, frame: Transform) -> Result<()> {
        let frame = JointDef::check_frame("local_frame_a", frame, &self.world.model.settings)?;
        self.replace(|joint| &mut joint.frames[0], frame);
        Ok(())
    }

    /// Sets the second frame, measured from the second body's origin.
    ///
    /// # Errors
    /// It is not finite, or is farther out than the world's bounds.
    #[doc(alias = "b2Joint_SetLocalFrameB")]
    pub fn set_local_frame_b(&mut self, frame: Transform) -> Result<()> {
        let frame = JointDef::check_frame("local_frame_b", frame, &self.world.model.settings)?;
        self.replace(|joint| &mut joint.frames[1], frame);
        Ok(())
    }

    /// Lets the two bodies collide with each other, unless another joint forbids it, or not.
    #[doc(alias = "b2Joint_SetCollideConnected")]
    pub fn set_collide_connected(&mut self, collide: bool) {
        if self.replace(|joint| &mut joint.collide_connected, collide) {
            let pair = self.record().bodies;
            self.world.review_joined(pair);
        }
    }

    /// Sets the user data.
    #[doc(alias = "b2Joint_SetUserData")]
    pub fn set_user_data(&mut self, user_data: u64) {
        self.world.model.joints.records[self.id].user_data = user_data;
    }

    /// Wakes both bodies.
    #[doc(alias = "b2Joint_WakeBodies")]
    pub fn wake_bodies(&mut self) {
        self.world.wake_joint(self.id);
    }

    /// Sets the [frequency](JointDef::constraint_hertz) and damping ratio of the rigid parts.
    ///
    /// # Errors
    /// Either is not from 0 to 10⁶.
    #[doc(alias = "b2Joint_SetConstraintTuning")]
    pub fn set_constraint_tuning(&mut self, hertz: f32, damping_ratio: f32) -> Result<()> {
        let tuning = JointDef::check_constraint_tuning(hertz, damping_ratio)?;
        self.replace(|joint| &mut joint.tuning, tuning);
        Ok(())
    }

    /// Sets the force above which the joint reports an event, in newtons.
    ///
    /// # Errors
    /// It is negative or NaN. Infinity turns the event off.
    #[doc(alias = "b2Joint_SetForceThreshold")]
    pub fn set_force_threshold(&mut self, force: f32) -> Result<()> {
        let force = check_bound("force_threshold", force)?;
        self.replace(|joint| &mut joint.thresholds[0], force);
        Ok(())
    }

    /// Sets the torque above which the joint reports an event, in N·m.
    ///
    /// # Errors
    /// It is negative or NaN. Infinity turns the event off.
    #[doc(alias = "b2Joint_SetTorqueThreshold")]
    pub fn set_torque_threshold(&mut self, torque: f32) -> Result<()> {
        let torque = check_bound("torque_threshold", torque)?;
        self.replace(|joint| &mut joint.thresholds[1], torque);
        Ok(())
    }

    /// Sets a field, and tells whether that changed it. Only a change wakes the bodies, so a game
    /// may repeat its commands at every step.
    pub(super) fn replace<T: PartialEq>(
        &mut self,
        field: impl FnOnce(&mut Joint) -> &mut T,
        value: T,
    ) -> bool {
        let joint = &mut self.world.model.joints.records[self.id];
        let current = field(joint);
        let changes = *current != value;
        if changes {
            *current = value;
            joint.update_layout();
            self.wake_bodies();
        }
        changes
    }
}

impl<W: Deref<Target = World>, K> std::fmt::Debug for JointView<W, K> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Joint")
            .field("id", &self.id)
            .field("bodies", &self.record().bodies)
            .field("kind", &self.kind())
            .finish_non_exhaustive()
    }
}
