//! Range checks for the settings of each kind of joint.

use glam::Vec2;

use super::kinds::*;
use crate::error::{Error, Result, check};
use crate::math::{Rot, min};
use crate::model::{BodyDef, Settings};

/// The greatest length or translation. It is more than the width of the largest world.
const MAX_LENGTH: f32 = 1e11;
/// The greatest angular limit. An `f32` of this size has steps of 0.008 radians.
const MAX_ANGLE: f32 = 1e5;
const MAX_SPEED: f32 = Settings::MAX_SPEED;
const MAX_SPIN: f32 = BodyDef::MAX_SPIN;

/// Declares the check of a kind's spring, limit and motor.
macro_rules! drives {
    ($kind:ident: $lower:ident..$upper:ident within $range:expr, $max_motor:ident, $speed:expr) => {
        impl $kind {
            fn validate_drives(&self) -> Result<()> {
                let [least, greatest] = $range;
                check_tuning("hertz", self.hertz)?;
                check_tuning("damping_ratio", self.damping_ratio)?;
                check::range(stringify!($upper), self.$upper, least, greatest)?;
                check::range(stringify!($lower), self.$lower, least, self.$upper)?;
                check::range("motor_speed", self.motor_speed, -$speed, $speed)?;
                check_bound(stringify!($max_motor), self.$max_motor).map(drop)
            }
        }
    };
}

drives!(DistanceJoint: min_length..max_length within [0.0, MAX_LENGTH], max_motor_force, MAX_SPEED);
drives!(PrismaticJoint: lower_translation..upper_translation
    within [-MAX_LENGTH, MAX_LENGTH], max_motor_force, MAX_SPEED);
drives!(RevoluteJoint: lower_angle..upper_angle
    within [-MAX_ANGLE, MAX_ANGLE], max_motor_torque, MAX_SPIN);
drives!(WheelJoint: lower_translation..upper_translation
    within [-MAX_LENGTH, MAX_LENGTH], max_motor_torque, MAX_SPIN);

impl DistanceJoint {
    pub(super) fn validate(&self) -> Result<()> {
        check::range("length", self.length, 0.0, MAX_LENGTH)?;
        let (lower, upper) = (self.lower_spring_force, self.upper_spring_force);
        check::range("upper_spring_force", upper, -check::HUGE, f32::INFINITY)?;
        check::range("lower_spring_force", lower, f32::NEG_INFINITY, min(upper, check::HUGE))?;
        self.validate_drives()
    }
}

impl MotorJoint {
    pub(super) fn validate(&self) -> Result<()> {
        check::vector_within("linear_velocity", self.linear_velocity, MAX_SPEED)?;
        check::range("angular_velocity", self.angular_velocity, -MAX_SPIN, MAX_SPIN)?;
        check_bound("max_velocity_force", self.max_velocity_force)?;
        check_bound("max_velocity_torque", self.max_velocity_torque)?;
        check_bound("max_spring_force", self.max_spring_force)?;
        check_bound("max_spring_torque", self.max_spring_torque)?;
        let Self {
            linear_hertz, linear_damping_ratio, angular_hertz, angular_damping_ratio, ..
        } = *self;
        WeldJoint { linear_hertz, linear_damping_ratio, angular_hertz, angular_damping_ratio }
            .validate()
    }
}

impl MoverJoint {
    pub(super) fn validate(&self) -> Result<()> {
        check::vector_within("linear_velocity", self.linear_velocity, MAX_SPEED)?;
        check_bound("max_velocity_force", self.max_velocity_force.x)?;
        check_bound("max_velocity_force", self.max_velocity_force.y).map(drop)
    }
}

impl PogoJoint {
    pub(super) fn validate(&self) -> Result<()> {
        check_direction("normal", self.normal)?;
        check::range("rest_length", self.rest_length, 0.0, MAX_LENGTH)?;
        check_tuning("hertz", self.hertz)?;
        check_tuning("damping_ratio", self.damping_ratio)?;
        check_bound("max_tension_force", self.max_tension_force)?;
        check_bound("max_compression_force", self.max_compression_force).map(drop)
    }
}

impl PrismaticJoint {
    pub(super) fn validate(&self) -> Result<()> {
        check::range("target_translation", self.target_translation, -MAX_LENGTH, MAX_LENGTH)?;
        self.validate_drives()
    }
}

impl RevoluteJoint {
    pub(super) fn validate(&self) -> Result<()> {
        check::finite("target_angle", self.target_angle)?;
        self.validate_drives()
    }
}

impl WeldJoint {
    pub(super) fn validate(&self) -> Result<()> {
        check_tuning("linear_hertz", self.linear_hertz)?;
        check_tuning("linear_damping_ratio", self.linear_damping_ratio)?;
        check_tuning("angular_hertz", self.angular_hertz)?;
        check_tuning("angular_damping_ratio", self.angular_damping_ratio).map(drop)
    }
}

impl WheelJoint {
    pub(super) fn validate(&self) -> Result<()> {
        self.validate_drives()
    }
}

/// Accepts a frequency or a damping ratio.
pub(super) fn check_tuning(name: &'static str, value: f32) -> Result<f32> {
    check::range(name, value, 0.0, 1e6)
}

/// Accepts a bound on a force or torque. Infinity means no bound.
pub(crate) fn check_bound(name: &'static str, value: f32) -> Result<f32> {
    check::range(name, value, 0.0, f32::INFINITY)
}

pub(super) fn check_direction(name: &'static str, direction: Vec2) -> Result<Rot> {
    Rot::from_direction(direction)
        .ok_or_else(|| Error::invalid(name, direction, "a direction: finite, and not zero"))
}
