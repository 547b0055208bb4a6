//! Drives, avoidance and ground friction.

use std::f32::consts::PI;

use physics::{Avoidance, BodyMut, Drive, GroundFriction};

use super::check_reserved;
use crate::error::{Outcome, Result};
use crate::pointers::{COOKIE, Def};
use crate::types::*;

structs!(
    /// A body's own power to move and turn. It is solved with the contacts, so strength is finite
    /// and adds up through a crowd. Start from `thDefaultDrive`.
    struct thDrive {
        /// The greatest force for speeding up, braking and pushing.
        maxForce: f32,
        /// How fast the body turns its x axis toward its course, in radians per second. With 0, the
        /// default, the drive does not turn it.
        turnRate: f32,
        /// The greatest torque for turning, by default `FLT_MAX`. Fixed rotation needs none.
        maxTorque: f32,
        /// The body moves only while it faces within this angle of its course: by default pi.
        moveAngle: f32,
        /// Has the engine bend the target velocity, to get the body past others. It finds no paths.
        enableAvoidance: bool,
        /// With avoidance, whether a standing body makes way and then returns. By default it does.
        stepAside: bool,
        /// With avoidance, how many seconds ahead it looks for traffic: 0 to 10, by default 2.5.
        lookAhead: f32,
        reserved: [u32; 9],
        /// Marks the definition as initialised. Leave it alone.
        internalValue: i32,
    }

    /// What a body in a top-down world resists before it slides, and is braked by while it does.
    struct thGroundFriction {
        force: f32,
        torque: f32,
        reserved: [u32; 2],
    }
);

checked_definitions!(thDrive from thDefaultDrive);

impl From<Drive> for thDrive {
    fn from(drive: Drive) -> Self {
        let avoidance = drive.avoidance.unwrap_or_default();
        Self {
            maxForce: drive.max_force,
            turnRate: drive.turn_rate.unwrap_or(0.0),
            maxTorque: drive.max_torque.unwrap_or(f32::MAX),
            moveAngle: drive.move_angle.unwrap_or(PI),
            enableAvoidance: drive.avoidance.is_some(),
            stepAside: avoidance.step_aside,
            lookAhead: avoidance.look_ahead,
            reserved: [0; 9],
            internalValue: COOKIE,
        }
    }
}

impl From<&thDrive> for Drive {
    fn from(def: &thDrive) -> Self {
        let unless = |value: f32, none: f32| (value != none).then_some(value);
        let avoidance = Avoidance::default().look_ahead(def.lookAhead).step_aside(def.stepAside);
        let mut drive = Self::new(def.maxForce);
        drive.turn_rate = unless(def.turnRate, 0.0);
        drive.max_torque = unless(at_most(def.maxTorque, f32::MAX), f32::MAX);
        drive.move_angle = unless(def.moveAngle, PI);
        drive.avoidance = def.enableAvoidance.then_some(avoidance);
        drive
    }
}

/// Gives an order to a body. It may wake it, which alters the events if it was asleep.
#[inline(always)]
pub(super) fn order<O: Outcome>(id: b2BodyId, give: impl FnOnce(BodyMut) -> O) -> Result<bool> {
    id.write(|world, key| {
        if !world.engine.body(key)?.is_awake() {
            world.capture_events();
        }
        give(world.engine.body_mut(key)?).into_result().map(|()| true)
    })
}

functions!(
    /// Returns the defaults for a drive: no force, no turning and no avoidance.
    fn thDefaultDrive() -> thDrive {
        Ok(Drive::default().into())
    }

    /// Gives the body a drive, or changes it. A new drive's target is zero, and a changed one keeps
    /// its target. This and the other setters of a drive wake the body if they change anything.
    fn thBody_SetDrive(bodyId: b2BodyId, def: Def<thDrive>) -> bool {
        check_reserved("def", &def.get()?.reserved)?;
        let drive = Drive::from(def.get()?);
        order(bodyId, |mut body| body.set_drive(drive))
    }

    /// Takes the body's drive away.
    fn thBody_RemoveDrive(bodyId: b2BodyId) -> bool {
        order(bodyId, |mut body| body.set_drive(None))
    }

    /// Returns whether the body has a drive.
    fn thBody_HasDrive(bodyId: b2BodyId) -> bool {
        bodyId.get(|body| body.drive().is_some())
    }

    /// Returns the body's drive, or the defaults if it has none.
    fn thBody_GetDrive(bodyId: b2BodyId) -> thDrive {
        bodyId.get(|body| body.drive().unwrap_or_default())
    }

    /// Sets the velocity that the drive strives for, until it is set again. With zero the body
    /// brakes, resists pushes, and may fall asleep.
    fn thBody_SetTargetVelocity(bodyId: b2BodyId, velocity: b2Vec2) -> bool {
        order(bodyId, |mut body| body.set_target_velocity(velocity))
    }

    /// Returns the velocity that the drive strives for, before any avoidance.
    fn thBody_GetTargetVelocity(bodyId: b2BodyId) -> b2Vec2 {
        bodyId.get(|body| body.target_velocity())
    }

    /// Has the drive turn the body toward a direction, or with zero toward its course again.
    fn thBody_SetTargetFacing(bodyId: b2BodyId, direction: b2Vec2) -> bool {
        let is_zero = direction.x == 0.0 && direction.y == 0.0;
        order(bodyId, |mut it| {
            if is_zero { it.clear_target_facing() } else { it.set_target_facing(direction) }
        })
    }

    /// Returns the direction that the drive turns the body to, or zero if that is its course.
    fn thBody_GetTargetFacing(bodyId: b2BodyId) -> b2Vec2 {
        bodyId.get(|body| body.target_facing().unwrap_or_default())
    }

    /// Names a body that this one is making for, which avoidance then does not go round. The null
    /// id names none. The target velocity must still lead there.
    fn thBody_SetTargetBody(bodyId: b2BodyId, targetId: b2BodyId) -> bool {
        let target = bodyId.read(|world, _| {
            (targetId.index1 != 0).then(|| world.body_key(targetId)).transpose()
        })?;
        order(bodyId, |mut body| body.set_target_body(target))
    }

    /// Returns the body that this one is making for, or the null id.
    fn thBody_GetTargetBody(bodyId: b2BodyId) -> b2BodyId {
        bodyId.read(|world, body| {
            Ok(body.target_body().map(|it| world.body_id(it)).unwrap_or_default())
        })
    }

    /// Says how far the body has to go, so that avoidance ignores what lies beyond. `FLT_MAX` sets
    /// no end. The engine does not count it down.
    fn thBody_SetRemainingDistance(bodyId: b2BodyId, distance: f32) -> bool {
        let distance = Some(at_most(distance, f32::MAX)).filter(|&it| it != f32::MAX);
        order(bodyId, |mut body| body.set_remaining_distance(distance))
    }

    /// Sets what the body resists before it slides. The default is nothing.
    fn thBody_SetGroundFriction(bodyId: b2BodyId, friction: thGroundFriction) -> bool {
        check_reserved("friction", &friction.reserved)?;
        order(bodyId, |mut body| {
            body.set_ground_friction(GroundFriction::new(friction.force, friction.torque))
        })
    }

    /// Returns what the body resists before it slides.
    fn thBody_GetGroundFriction(bodyId: b2BodyId) -> thGroundFriction {
        let GroundFriction { force, torque, .. } = bodyId.get(|body| body.ground_friction())?;
        Ok(thGroundFriction { force, torque, ..Default::default() })
    }
);
