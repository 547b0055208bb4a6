//! Drives and ground friction. Both are motors: a target velocity, and a maximum force to reach it
//! with.

use glam::Vec2;

use super::definition::definition;
use super::{Avoidance, BodyFlags, Model, Steering};
use crate::error::{Result, check};
use crate::id::BodyId;
use crate::math::Rot;
use crate::storage::{Column, fieldwise_clone};

definition! {
    /// A motor that moves a body: the most force that it uses to reach its target velocity, and how
    /// it turns the body.
    ///
    /// The drive is solved with the contacts, so strength is finite and adds up through a crowd.
    /// It acts while the body is dynamic.
    #[derive(Copy)]
    pub struct Drive {
        /// The greatest force for speeding up, braking and pushing, in newtons.
        max_force: f32 = 0.0,
        /// How fast the body turns its x axis toward its target velocity or its given facing, in
        /// rad/s. By default the drive does not turn it.
        turn_rate: Option<f32> as f32 = None,
        /// The greatest torque for turning, in N·m; by default no limit. A body of fixed rotation
        /// needs none: it turns at its rate, whatever touches it.
        max_torque: Option<f32> as f32 = None,
        /// The body moves only while it faces within this many radians of its target velocity.
        /// Otherwise it brakes, and stays stopped until a `turn_rate` or the game turns it. By
        /// default it moves whichever way it faces.
        move_angle: Option<f32> as f32 = None,
        /// Has the engine bend the target velocity, to get the body past others. By default it does
        /// not.
        avoidance: Option<Avoidance> as Avoidance = None,
    }
}

impl Drive {
    /// A drive of the given strength in newtons, which does not turn the body.
    pub fn new(max_force: f32) -> Self {
        Self::default().max_force(max_force)
    }

    /// The greatest torque with which it turns a body that is free to rotate.
    #[inline]
    pub(crate) fn usable_torque(&self) -> f32 {
        self.turn_rate.map_or(0.0, |_| self.max_torque.unwrap_or(check::HUGE))
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check::non_negative("max_force", self.max_force)?;
        check::range("turn_rate", self.turn_rate.unwrap_or(0.0), 0.0, 1e6)?;
        check::non_negative("max_torque", self.max_torque.unwrap_or(0.0))?;
        check::range("move_angle", self.move_angle.unwrap_or(0.0), 0.0, std::f32::consts::PI)?;
        self.avoidance.as_ref().map_or(Ok(()), Avoidance::validate)
    }
}

definition! {
    /// What a body in a top-down world resists before it slides, and is braked by while it does.
    #[derive(Copy)]
    pub struct GroundFriction {
        /// The force, in newtons.
        force: f32 = 0.0,
        /// The torque, in N·m.
        torque: f32 = 0.0,
    }
}

impl GroundFriction {
    /// A force in newtons and a torque in N·m. For a square that rests evenly on the ground, the
    /// torque is the force times 0.38 of the side.
    pub fn new(force: f32, torque: f32) -> Self {
        Self { force, torque }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check::non_negative("force", self.force)?;
        check::non_negative("torque", self.torque)?;
        Ok(())
    }
}

/// What a step reads of a body's drive. Two share a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(crate) struct Motor {
    /// The target velocity.
    pub target: Vec2,
    pub max_force: f32,
    /// With avoidance, the speed up to which contacts may carry the body without a closer look.
    /// It is zero for one that stands, whose limit is the speed at which contacts undo an overlap.
    pub speed_limit: f32,
    /// The direction to face instead of that of the target velocity, as a unit vector. Zero for none.
    pub facing: Vec2,
    /// Zero if the drive does not turn the body.
    pub turn_rate: f32,
    /// The cosine of the drive's `move_angle`.
    pub min_alignment: f32,
}

impl Motor {
    pub fn facing(&self) -> Option<Vec2> {
        (self.facing != Vec2::ZERO).then_some(self.facing)
    }
}

/// The impulses of a drive or ground friction in the last sub-step, divided by mass and by inertia:
/// changes of velocity and of spin.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MotorImpulse {
    pub linear: Vec2,
    pub spin: f32,
}

/// The part of a drive that a step seldom reads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DriveInfo {
    pub drive: Drive,
    /// It may have been destroyed.
    pub target_body: Option<BodyId>,
}

/// The store of drives and ground friction. Each column is only as long as the highest slot that
/// has used it.
#[derive(Debug, Default)]
pub(crate) struct Drives {
    /// For the bodies that have the flag `DRIVEN`. The impulses have a column to themselves, as a step
    /// writes them in scattered order, and that small column stays in the cache.
    pub motors: Column<BodyId, Motor>,
    pub impulses: Column<BodyId, MotorImpulse>,
    pub info: Column<BodyId, DriveInfo>,
    /// For the bodies that have the flag `AVOIDS`.
    pub steering: Column<BodyId, Steering>,
    /// How many bodies have that flag.
    pub avoider_count: usize,
    /// For the bodies that have the flag `HAS_GROUND_FRICTION`.
    pub frictions: Column<BodyId, GroundFriction>,
    pub friction_impulses: Column<BodyId, MotorImpulse>,
}

fieldwise_clone!(
    Drives: motors, impulses, info, steering, avoider_count, frictions, friction_impulses
);

impl Model {
    /// A new drive starts with no target velocity, facing or target body.
    pub fn set_drive(&mut self, body: BodyId, drive: Option<Drive>) {
        use BodyFlags as F;
        let wanted = self.bodies.motion[body].is(F::DRIVEN).then(|| self.wanted_velocity(body));
        let (Drives { motors, impulses, info, steering, avoider_count, .. }, motion) =
            (&mut self.drives, &mut self.bodies.motion[body]);
        let avoided = motion.is(F::AVOIDS);
        *avoider_count -= usize::from(avoided);
        if drive.is_none_or(|it| it.avoidance.is_none()) {
            motion.flags.remove(F::SLIPS);
        }
        motion
            .flags
            .remove(F::DRIVEN | F::HAS_HEADING_CONTROL | F::NEEDS_HEADING_UPDATE | F::AVOIDS);
        // A removal writes `info` too, as the state's hash learns of a change from that column alone.
        if wanted.is_some() != drive.is_some() {
            motors.set(body, Motor::default());
            impulses.set(body, MotorImpulse::default());
            info.set(body, DriveInfo::default());
        }
        let Some(drive) = drive else { return };
        motion.flags.insert(F::DRIVEN);
        motion
            .flags
            .set(BodyFlags::HAS_HEADING_CONTROL, drive.turn_rate.or(drive.move_angle).is_some());
        motion.request_heading_update();

        let (motor, info) = (&mut motors[body], &mut info[body]);
        info.drive = drive;
        (motor.max_force, motor.turn_rate) = (drive.max_force, drive.turn_rate.unwrap_or(0.0));
        // The margin allows for rounding, so that a body that faces exactly along its target
        // velocity passes a `move_angle` of zero.
        motor.min_alignment = drive.move_angle.map_or(-1.0, |it| Rot::from_angle(it).cos) - 1e-6;

        let wanted = wanted.unwrap_or_default();
        let Some(settings) = drive.avoidance else {
            (motor.target, motor.speed_limit) = (wanted, 0.0);
            return;
        };
        motion.flags.insert(F::AVOIDS);
        *avoider_count += 1;
        let old = if avoided { steering[body] } else { Steering::default() };
        let has_target_body = info.target_body.is_some();
        steering.set(
            body,
            Steering { settings, max_force: drive.max_force, wanted, has_target_body, ..old },
        );
        if !avoided {
            self.reset_steering(body);
        }
    }

    pub fn set_ground_friction(&mut self, body: BodyId, friction: GroundFriction) {
        let is_grounded = friction != GroundFriction::default();
        self.bodies.motion[body].flags.set(BodyFlags::HAS_GROUND_FRICTION, is_grounded);
        if is_grounded {
            self.drives.frictions.set(body, friction);
            self.drives.friction_impulses.set(body, MotorImpulse::default());
        }
    }
}
