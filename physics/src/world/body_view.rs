//! Reading a body.

use std::ops::Deref;

use glam::Vec2;

use super::{ShapeRef, ShapeView, World};
use crate::geometry::MassData;
use crate::id::BodyId;
use crate::math::{Aabb, Rot, Transform};
use crate::model::{BodyFlags, BodyInfo, BodyType, Motion, MotionLocks, PoseData};

/// A body of a borrowed world: a [`BodyRef`] or a [`BodyMut`]. Both have the getters.
#[derive(Clone, Copy)]
pub struct BodyView<W> {
    pub(super) world: W,
    pub(super) id: BodyId,
}

/// A view for reading a body, from [`World::body`].
pub type BodyRef<'w> = BodyView<&'w World>;

/// A view for reading and changing a body, from [`World::body_mut`].
pub type BodyMut<'w> = BodyView<&'w mut World>;

impl<W: Deref<Target = World>> BodyView<W> {
    #[inline]
    pub(super) fn motion(&self) -> &Motion {
        &self.world.model.bodies.motion[self.id]
    }

    #[inline]
    pub(super) fn pose_data(&self) -> &PoseData {
        &self.world.model.bodies.poses[self.id]
    }

    #[inline]
    fn info(&self) -> &BodyInfo {
        &self.world.model.bodies.info[self.id]
    }

    /// The body's id.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// What moves the body.
    #[doc(alias = "b2Body_GetType")]
    pub fn body_type(&self) -> BodyType {
        self.motion().body_type()
    }

    /// The user data: any number of yours.
    #[doc(alias = "b2Body_GetUserData")]
    pub fn user_data(&self) -> u64 {
        self.info().user_data
    }

    /// Where the body's origin is, in metres.
    #[inline]
    #[doc(alias = "b2Body_GetPosition")]
    pub fn position(&self) -> Vec2 {
        self.world.model.bodies.position(self.id)
    }

    /// The angle in radians, from −π to π. [`Self::rotation`] is cheaper.
    pub fn angle(&self) -> f32 {
        self.rotation().angle()
    }

    /// How the body is turned.
    #[doc(alias = "b2Body_GetRotation")]
    pub fn rotation(&self) -> Rot {
        self.world.model.bodies.rotation(self.id)
    }

    /// The origin and rotation together.
    #[doc(alias = "b2Body_GetTransform")]
    pub fn transform(&self) -> Transform {
        self.world.model.bodies.transform(self.id)
    }

    /// Takes a point from the world to the body's frame.
    #[doc(alias = "b2Body_GetLocalPoint")]
    pub fn local_point(&self, world_point: impl Into<Vec2>) -> Vec2 {
        self.transform().local_point(world_point)
    }

    /// Takes a point from the body's frame to the world.
    #[doc(alias = "b2Body_GetWorldPoint")]
    pub fn world_point(&self, local_point: impl Into<Vec2>) -> Vec2 {
        self.transform().world_point(local_point)
    }

    /// Takes a direction from the world to the body's frame.
    #[doc(alias = "b2Body_GetLocalVector")]
    pub fn local_vector(&self, world_vector: impl Into<Vec2>) -> Vec2 {
        self.rotation().inverse() * world_vector.into()
    }

    /// Takes a direction from the body's frame to the world.
    #[doc(alias = "b2Body_GetWorldVector")]
    pub fn world_vector(&self, local_vector: impl Into<Vec2>) -> Vec2 {
        self.rotation() * local_vector.into()
    }

    /// The velocity of the centre of mass, in m/s.
    #[inline]
    #[doc(alias = "b2Body_GetLinearVelocity")]
    pub fn linear_velocity(&self) -> Vec2 {
        self.motion().velocity
    }

    /// The spin in rad/s, anticlockwise.
    #[doc(alias = "b2Body_GetAngularVelocity")]
    pub fn angular_velocity(&self) -> f32 {
        self.pose_data().angular_velocity
    }

    /// The velocity, in the world, of a point given in the body's frame.
    #[doc(alias = "b2Body_GetLocalPointVelocity")]
    pub fn local_point_velocity(&self, local_point: impl Into<Vec2>) -> Vec2 {
        let lever = self.world_vector(local_point.into() - self.local_center());
        self.linear_velocity() + self.angular_velocity() * lever.perp()
    }

    /// The velocity of the body's point that is at `world_point`.
    #[doc(alias = "b2Body_GetWorldPointVelocity")]
    pub fn world_point_velocity(&self, world_point: impl Into<Vec2>) -> Vec2 {
        let lever = world_point.into() - self.world_center();
        self.linear_velocity() + self.angular_velocity() * lever.perp()
    }

    /// The mass in kg. It is zero unless the body is dynamic, and a body of no mass is unmoved by
    /// forces, gravity and contacts.
    #[doc(alias = "b2Body_GetMass")]
    pub fn mass(&self) -> f32 {
        self.info().mass
    }

    /// The rotational inertia about the centre of mass, in kg·m², whether or not turning is locked.
    #[doc(alias = "b2Body_GetRotationalInertia")]
    pub fn rotational_inertia(&self) -> f32 {
        self.info().rotational_inertia
    }

    /// The centre of mass, in the body's frame.
    #[doc(alias = "b2Body_GetLocalCenter")]
    pub fn local_center(&self) -> Vec2 {
        self.pose_data().local_center
    }

    /// The centre of mass, in the world.
    #[doc(alias = "b2Body_GetWorldCenter")]
    pub fn world_center(&self) -> Vec2 {
        self.motion().center
    }

    /// The mass, local centre and inertia together.
    #[doc(alias = "b2Body_GetMassData")]
    pub fn mass_data(&self) -> MassData {
        MassData {
            mass: self.mass(),
            center: self.local_center(),
            rotational_inertia: self.rotational_inertia(),
        }
    }

    /// The rate at which velocity decays, per second.
    #[doc(alias = "b2Body_GetLinearDamping")]
    pub fn linear_damping(&self) -> f32 {
        self.motion().linear_damping
    }

    /// The rate at which spin decays, per second.
    #[doc(alias = "b2Body_GetAngularDamping")]
    pub fn angular_damping(&self) -> f32 {
        self.pose_data().angular_damping
    }

    /// The factor on the world's gravity.
    #[doc(alias = "b2Body_GetGravityScale")]
    pub fn gravity_scale(&self) -> f32 {
        self.motion().gravity_scale
    }

    /// Whether the body is being simulated. Static and disabled bodies never are.
    #[inline]
    #[doc(alias = "b2Body_IsAwake")]
    pub fn is_awake(&self) -> bool {
        self.motion().is_awake_to_user()
    }

    /// Whether the body may fall asleep.
    #[doc(alias = "b2Body_IsSleepEnabled")]
    pub fn is_sleep_enabled(&self) -> bool {
        self.motion().is(BodyFlags::CAN_SLEEP)
    }

    /// The speed below which the body is at rest, in m/s.
    #[doc(alias = "b2Body_GetSleepThreshold")]
    pub fn sleep_threshold(&self) -> f32 {
        self.motion().sleep_threshold
    }

    /// Whether the body takes part in the world.
    #[doc(alias = "b2Body_IsEnabled")]
    pub fn is_enabled(&self) -> bool {
        self.motion().is(BodyFlags::ENABLED)
    }

    /// The ways in which the body cannot move.
    #[doc(alias = "b2Body_GetMotionLocks")]
    pub fn motion_locks(&self) -> MotionLocks {
        self.motion().locks()
    }

    /// Whether the body is a [bullet](crate::BodyDef::bullet).
    #[doc(alias = "b2Body_IsBullet")]
    pub fn is_bullet(&self) -> bool {
        self.motion().is(BodyFlags::BULLET)
    }

    /// Whether contacts that have hardly moved may skip their update.
    #[doc(alias = "b2Body_IsContactRecyclingEnabled")]
    pub fn is_contact_recycling_enabled(&self) -> bool {
        self.motion().is(BodyFlags::RECYCLES_CONTACTS)
    }

    /// The least box around the body's shapes; [`Aabb::EMPTY`] if it has none.
    #[doc(alias = "b2Body_ComputeAABB")]
    pub fn aabb(&self) -> Aabb {
        self.reborrow().shapes().map(|shape| shape.aabb()).fold(Aabb::EMPTY, Aabb::union)
    }
}

impl<'w> BodyView<&'w World> {
    /// The name for debugging.
    #[doc(alias = "b2Body_GetName")]
    pub fn name(&self) -> &'w str {
        self.world.model.bodies.info[self.id].name()
    }

    /// The body's shapes, oldest first.
    #[doc(alias = "b2Body_GetShapes", alias = "b2Body_GetShapeCount")]
    pub fn shapes(&self) -> impl Iterator<Item = ShapeRef<'w>> + use<'w> {
        let world = self.world;
        world.model.shapes.ring(self.pose_data().first_shape).map(move |id| ShapeView { world, id })
    }
}

impl<W: Deref<Target = World>> std::fmt::Debug for BodyView<W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Body")
            .field("id", &self.id)
            .field("body_type", &self.body_type())
            .field("position", &self.position())
            .field("linear_velocity", &self.linear_velocity())
            .finish_non_exhaustive()
    }
}
