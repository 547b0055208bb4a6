//! Changing a body.

use glam::Vec2;

use super::{BodyView, World};
use crate::error::{Result, check};
use crate::geometry::MassData;
use crate::math::{Rot, Transform, clamp};
use crate::model::{
    BodyDef, BodyFlags, BodyType, Model, Motion, MotionLocks, PoseData, ShapeFlags, check_mount,
};

/// Velocities, forces and impulses.
///
/// Each wakes the body, unless it is zero. Velocities do nothing to a static body, and forces and
/// impulses nothing to one that is not dynamic and enabled. Speeds are held to the world's limit.
///
/// # Errors
/// Each refuses a number that is not finite or is beyond 10¹⁸, and a spin beyond 10⁶.
impl BodyView<&mut World> {
    /// Sets the velocity of the centre of mass, in m/s.
    #[inline]
    #[doc(alias = "b2Body_SetLinearVelocity")]
    pub fn set_linear_velocity(&mut self, velocity: impl Into<Vec2>) -> Result<()> {
        let velocity = velocity.into();
        let Model { settings, bodies, .. } = &mut self.world.model;
        if bodies.motion[self.id].try_set_velocity(velocity, settings.maximum_linear_speed) {
            return Ok(());
        }
        let velocity = check::vector("velocity", velocity)?;
        if self.motion().is(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC) {
            self.store_velocity(velocity);
            self.wake_if(velocity != Vec2::ZERO);
        }
        Ok(())
    }

    /// Sets the spin, in rad/s.
    #[doc(alias = "b2Body_SetAngularVelocity")]
    pub fn set_angular_velocity(&mut self, spin: f32) -> Result<()> {
        self.pose_data_mut().angular_velocity = BodyDef::check_spin(spin)?;
        self.world.model.bodies.drop_forbidden_motion(self.id);
        self.wake_if(self.angular_velocity() != 0.0);
        Ok(())
    }

    /// Sets the velocities that bring the body to a pose in `dt` seconds, turning the short way.
    /// This is how to animate a kinematic body. They stay until they are set again.
    #[doc(alias = "b2Body_SetTargetTransform")]
    pub fn set_target_transform(
        &mut self,
        position: impl Into<Vec2>,
        angle: f32,
        dt: f32,
    ) -> Result<()> {
        let target = self.checked_transform(position.into(), angle)?;
        let dt = check::range("dt", dt, 1e-9, check::HUGE)?;
        let velocity = (target.world_point(self.local_center()) - self.world_center()) / dt;
        let turn = self.rotation().inverse() * target.rotation;
        // Treat a tiny turn as none, so that rounding does not keep a body awake at its target.
        let spin = if turn.sin.abs() < 1e-6 && turn.cos > 0.0 { 0.0 } else { turn.angle() / dt };
        self.set_linear_velocity(self.world.model.settings.limit_speed(velocity))?;
        self.set_angular_velocity(clamp(spin, -BodyDef::MAX_SPIN, BodyDef::MAX_SPIN))
    }

    /// Applies a force in newtons at the centre of mass, throughout the next step.
    #[inline]
    #[doc(alias = "b2Body_ApplyForceToCenter")]
    pub fn apply_force_to_center(&mut self, force: impl Into<Vec2>) -> Result<()> {
        let force = check::vector("force", force)?;
        if self.wake_for_force(force != Vec2::ZERO) {
            self.motion_mut().force += force;
        }
        Ok(())
    }

    /// Applies a force in newtons at a point in the world, throughout the next step.
    #[doc(alias = "b2Body_ApplyForce")]
    pub fn apply_force(&mut self, force: impl Into<Vec2>, point: impl Into<Vec2>) -> Result<()> {
        let force = check::vector("force", force)?;
        let torque = self.lever(point.into())?.perp_dot(force);
        self.apply_torque(clamp(torque, -check::HUGE, check::HUGE))?;
        self.apply_force_to_center(force)
    }

    /// Applies a torque in N·m, throughout the next step.
    #[doc(alias = "b2Body_ApplyTorque")]
    pub fn apply_torque(&mut self, torque: f32) -> Result<()> {
        let torque = check::finite("torque", torque)?;
        if !self.motion().is(BodyFlags::LOCK_ANGLE) && self.wake_for_force(torque != 0.0) {
            self.pose_data_mut().torque += torque;
        }
        Ok(())
    }

    /// Takes back the forces and torques applied since the last step.
    #[doc(alias = "b2Body_ClearForces")]
    pub fn clear_forces(&mut self) {
        self.world.model.bodies.clear_forces(self.id);
    }

    /// Changes the momentum at once, by an impulse in N·s at the centre of mass.
    #[doc(alias = "b2Body_ApplyLinearImpulseToCenter")]
    pub fn apply_linear_impulse_to_center(&mut self, impulse: impl Into<Vec2>) -> Result<()> {
        let impulse = check::vector("impulse", impulse)?;
        if self.wake_for_force(impulse != Vec2::ZERO) {
            self.store_velocity(self.linear_velocity() + impulse * self.motion().inverse_mass);
        }
        Ok(())
    }

    /// Changes the momentum at once, by an impulse in N·s at a point in the world.
    #[doc(alias = "b2Body_ApplyLinearImpulse")]
    pub fn apply_linear_impulse(
        &mut self,
        impulse: impl Into<Vec2>,
        point: impl Into<Vec2>,
    ) -> Result<()> {
        let impulse = check::vector("impulse", impulse)?;
        let moment = self.lever(point.into())?.perp_dot(impulse);
        self.apply_angular_impulse(clamp(moment, -check::HUGE, check::HUGE))?;
        self.apply_linear_impulse_to_center(impulse)
    }

    /// Changes the angular momentum at once, by an impulse in N·m·s.
    #[doc(alias = "b2Body_ApplyAngularImpulse")]
    pub fn apply_angular_impulse(&mut self, impulse: f32) -> Result<()> {
        let impulse = check::finite("impulse", impulse)?;
        if self.wake_for_force(impulse != 0.0) {
            let spin = self.angular_velocity() + impulse * self.pose_data().inverse_inertia;
            self.pose_data_mut().angular_velocity =
                clamp(spin, -BodyDef::MAX_SPIN, BodyDef::MAX_SPIN);
        }
        Ok(())
    }

    #[inline]
    fn store_velocity(&mut self, velocity: Vec2) {
        let Model { settings, bodies, .. } = &mut self.world.model;
        let motion = &mut bodies.motion[self.id];
        motion.velocity = settings.limit_speed(motion.unlocked(velocity));
    }

    /// Whether a force or impulse acts: it is not zero, and the body is dynamic and enabled. If so,
    /// this wakes the body.
    #[inline]
    fn wake_for_force(&mut self, is_nonzero: bool) -> bool {
        let acts =
            is_nonzero && self.motion().flags.contains(BodyFlags::DYNAMIC | BodyFlags::ENABLED);
        self.wake_if(acts);
        acts
    }

    fn lever(&self, point: Vec2) -> Result<Vec2> {
        Ok(self.world.model.settings.check_position("point", point)? - self.world_center())
    }
}

/// Pose, type, mass and settings. Each change wakes the sleepers that it could affect.
impl BodyView<&mut World> {
    /// Moves the body at once, through whatever is in the way. Its velocity stays.
    ///
    /// # Errors
    /// The angle is not finite, or the position is outside the world's bounds.
    #[doc(alias = "b2Body_SetTransform")]
    pub fn set_transform(&mut self, position: impl Into<Vec2>, angle: f32) -> Result<()> {
        self.set_pose(self.checked_transform(position.into(), angle)?)
    }

    /// Like [`Self::set_transform`], but with no angle to round: the rotation reads back bit for bit.
    ///
    /// # Errors
    /// The rotation is not finite, or the position is outside the world's bounds.
    pub fn set_pose(&mut self, pose: Transform) -> Result<()> {
        let (id, position) = (self.id, pose.position);
        let axis = check::vector("rotation", pose.rotation.x_axis())?;
        // Products of rotations drift in length.
        let rotation = Rot::from_x_axis(axis).unwrap_or_default();
        self.world.model.settings.check_position("position", position)?;
        let pose = Transform { position, rotation };
        self.world.edit_body(id, |model| model.bodies.set_transform(id, pose));
        Ok(())
    }

    /// Changes what moves the body, and takes its mass from its shapes again.
    ///
    /// # Errors
    /// The body has a half-plane, and the type is not static.
    #[doc(alias = "b2Body_SetType")]
    pub fn set_type(&mut self, body_type: BodyType) -> Result<()> {
        if body_type == self.body_type() {
            return Ok(());
        }
        self.shapes().try_for_each(|shape| check_mount(shape.stored_geometry(), body_type))?;
        let id = self.id;
        self.world.edit_body(id, |Model { bodies, shapes, .. }| {
            bodies.motion[id].set_body_type(body_type);
            bodies.clear_forces(id);
            bodies.take_mass_from_shapes(id, shapes);
            bodies.drop_forbidden_motion(id);
        });
        Ok(())
    }

    /// Takes the body out of the world or puts it back. A disabled body keeps its state, but does
    /// not move, touch or show in queries.
    #[doc(alias = "b2Body_Enable", alias = "b2Body_Disable")]
    pub fn set_enabled(&mut self, enabled: bool) {
        self.edit_flag(BodyFlags::ENABLED, enabled);
    }

    /// Makes the body a [bullet](BodyDef::bullet), or an ordinary body.
    #[doc(alias = "b2Body_SetBullet")]
    pub fn set_bullet(&mut self, bullet: bool) {
        self.edit_flag(BodyFlags::BULLET, bullet);
    }

    /// Lets contacts that have hardly moved skip their update, or not.
    #[doc(alias = "b2Body_EnableContactRecycling")]
    pub fn enable_contact_recycling(&mut self, enable: bool) {
        self.edit_flag(BodyFlags::RECYCLES_CONTACTS, enable);
    }

    /// Sets the ways in which the body cannot move, and stops it in those.
    #[doc(alias = "b2Body_SetMotionLocks")]
    pub fn set_motion_locks(&mut self, locks: MotionLocks) {
        let id = self.id;
        if locks != self.motion_locks() {
            self.world.edit_body(id, |Model { bodies, .. }| {
                bodies.motion[id].set_locks(locks);
                bodies.invert_mass(id);
                bodies.drop_forbidden_motion(id);
            });
        }
    }

    /// Overrides a dynamic body's mass, until its shapes or its type change.
    ///
    /// # Errors
    /// The body is not dynamic, the mass or inertia is negative, or a number is out of range.
    #[doc(alias = "b2Body_SetMassData")]
    pub fn set_mass_data(&mut self, data: MassData) -> Result<()> {
        if self.body_type() != BodyType::Dynamic {
            let body_type = format!("{:?}", self.body_type());
            return Err(crate::Error::invalid("body_type", body_type, "Dynamic, to have a mass"));
        }
        for (name, value) in [("mass", data.mass), ("rotational_inertia", data.rotational_inertia)]
        {
            if value != 0.0 {
                check::positive(name, value)?;
            }
        }
        self.world.model.settings.check_position("center", data.center)?;
        let id = self.id;
        self.world.edit_mass(id, |model| model.bodies.set_mass(id, data, &model.shapes));
        Ok(())
    }

    /// Takes the mass from the shapes again, after [`Self::set_mass_data`].
    #[doc(alias = "b2Body_ApplyMassFromShapes")]
    pub fn apply_mass_from_shapes(&mut self) {
        let id = self.id;
        self.world.edit_mass(id, |model| model.bodies.take_mass_from_shapes(id, &model.shapes));
    }

    /// Sets the rate at which velocity decays, per second.
    ///
    /// # Errors
    /// It is negative or not finite.
    #[doc(alias = "b2Body_SetLinearDamping")]
    pub fn set_linear_damping(&mut self, damping: f32) -> Result<()> {
        self.motion_mut().linear_damping = check::non_negative("linear_damping", damping)?;
        Ok(())
    }

    /// Sets the rate at which spin decays, per second.
    ///
    /// # Errors
    /// It is negative or not finite.
    #[doc(alias = "b2Body_SetAngularDamping")]
    pub fn set_angular_damping(&mut self, damping: f32) -> Result<()> {
        self.pose_data_mut().angular_damping = check::non_negative("angular_damping", damping)?;
        Ok(())
    }

    /// Sets the factor on the world's gravity.
    ///
    /// # Errors
    /// It is not within ±10⁶.
    #[doc(alias = "b2Body_SetGravityScale")]
    pub fn set_gravity_scale(&mut self, scale: f32) -> Result<()> {
        self.wake_if(BodyDef::check_gravity_scale(scale)? != self.gravity_scale());
        self.motion_mut().gravity_scale = scale;
        Ok(())
    }

    /// Wakes the body with all that it touches, or stops it and puts it to sleep.
    ///
    /// A body that is put to sleep wakes again at the next step if it touches an awake one that is
    /// not at rest. One whose sleep is disabled stays awake.
    #[doc(alias = "b2Body_SetAwake")]
    pub fn set_awake(&mut self, awake: bool) {
        if awake {
            self.world.wake(self.id);
        } else {
            self.world.islands.request_sleep(self.id, &mut self.world.model);
        }
    }

    /// Wakes the bodies that touch this one, which may be static.
    #[doc(alias = "b2Body_WakeTouching")]
    pub fn wake_touching(&mut self) {
        self.world.wake_around_body(self.id);
    }

    /// Lets the body fall asleep, or wakes it and keeps it awake.
    #[doc(alias = "b2Body_EnableSleep")]
    pub fn enable_sleep(&mut self, enable: bool) {
        self.motion_mut().flags.set(BodyFlags::CAN_SLEEP, enable);
        self.wake_if(!enable);
    }

    /// Sets the speed below which the body is at rest, in m/s.
    ///
    /// # Errors
    /// It is negative or not finite.
    #[doc(alias = "b2Body_SetSleepThreshold")]
    pub fn set_sleep_threshold(&mut self, speed: f32) -> Result<()> {
        self.motion_mut().sleep_threshold = check::non_negative("sleep_threshold", speed)?;
        Ok(())
    }

    /// Turns contact events on or off for all of the body's shapes.
    #[doc(alias = "b2Body_EnableContactEvents")]
    pub fn enable_contact_events(&mut self, enable: bool) {
        self.set_shape_flag(ShapeFlags::CONTACT_EVENTS, enable);
    }

    /// Turns hit events on or off for all of the body's shapes.
    #[doc(alias = "b2Body_EnableHitEvents")]
    pub fn enable_hit_events(&mut self, enable: bool) {
        self.set_shape_flag(ShapeFlags::HIT_EVENTS, enable);
    }

    /// Sets the name for debugging.
    #[doc(alias = "b2Body_SetName")]
    pub fn set_name(&mut self, name: &str) {
        self.world.model.bodies.info[self.id].set_name(name);
    }

    /// Sets the user data.
    #[doc(alias = "b2Body_SetUserData")]
    pub fn set_user_data(&mut self, user_data: u64) {
        self.world.model.bodies.info[self.id].user_data = user_data;
    }

    #[inline]
    pub(super) fn motion_mut(&mut self) -> &mut Motion {
        &mut self.world.model.bodies.motion[self.id]
    }

    fn pose_data_mut(&mut self) -> &mut PoseData {
        &mut self.world.model.bodies.poses[self.id]
    }

    #[inline]
    pub(super) fn wake_if(&mut self, condition: bool) {
        if condition {
            self.world.wake(self.id);
        }
    }

    fn checked_transform(&self, position: Vec2, angle: f32) -> Result<Transform> {
        Ok(Transform {
            position: self.world.model.settings.check_position("position", position)?,
            rotation: Rot::from_angle(check::finite("angle", angle)?),
        })
    }

    fn edit_flag(&mut self, flag: BodyFlags, on: bool) {
        let id = self.id;
        if self.motion().is(flag) != on {
            self.world.edit_body(id, |model| model.bodies.motion[id].flags.set(flag, on));
        }
    }

    fn set_shape_flag(&mut self, flag: ShapeFlags, on: bool) {
        let ids: Vec<_> = self.shapes().map(|shape| shape.id()).collect();
        for id in ids {
            super::ShapeView { world: &mut *self.world, id }.set_flag(flag, on);
        }
    }
}
