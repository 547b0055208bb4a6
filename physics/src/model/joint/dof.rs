//! Every kind of joint, restated as what it does to three degrees of freedom.
//!
//! The solver and the getters for a joint's separation read this form, so they need not know the
//! settings of each kind.

use std::f32::consts::TAU;

use super::{JointKind, JointType, winding};

/// The index of the first linear degree of freedom: the length or translation, or else the world's
/// x axis.
pub(crate) const X: usize = 0;
/// The index of the linear degree of freedom perpendicular to the first.
pub(crate) const Y: usize = 1;
/// The index of the angle of the second frame relative to the first.
pub(crate) const ANGLE: usize = 2;

/// A spring with a lower frequency than this is treated as absent.
const MIN_HERTZ: f32 = 1e-6;

bitflags::bitflags! {
    /// The constraint rows that act on one degree of freedom. A lock is an equality row that holds
    /// it at its target.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub(crate) struct RowFlags: u8 {
        const LOCK = 1 << 0;
        const SPRING = 1 << 1;
        const MOTOR = 1 << 2;
        const LIMIT = 1 << 3;
    }
}

/// A joint's type and which constraint rows it has. Joints of one layout run the same code, so they
/// can share a SIMD batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct JointLayout {
    pub joint_type: JointType,
    pub rows: [RowFlags; 3],
    /// Whether the joint has a threshold for events.
    pub has_threshold: bool,
}

impl JointLayout {
    /// Whether the solver needs per-joint *drive* data: the settings of a spring, motor or limit,
    /// or the target length of a distance joint. Other locks hold at zero, and need none.
    #[inline(always)]
    pub fn has_drives(&self) -> bool {
        let [x, y, angle] = self.rows;
        !RowFlags::LOCK.contains(x | y | angle) || self.joint_type == JointType::Distance
    }

    #[inline(always)]
    pub fn has_angle_limit(&self) -> bool {
        self.rows[ANGLE].contains(RowFlags::LIMIT)
    }

    /// A revolute joint with no spring, motor or limit.
    #[inline(always)]
    pub fn is_plain_hinge(&self) -> bool {
        self.joint_type == JointType::Revolute && self.rows[ANGLE].is_empty()
    }
}

/// The constraint rows on one degree of freedom, with their settings. For the angle, the forces are
/// torques.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dof {
    pub rows: RowFlags,
    /// The position that the lock holds, or at which the spring is at rest.
    pub target: f32,
    pub hertz: f32,
    pub damping_ratio: f32,
    /// The spring's least and greatest force.
    pub spring_forces: [f32; 2],
    /// The motor's target speed.
    pub speed: f32,
    pub max_motor_force: f32,
    pub limits: [f32; 2],
}

impl Dof {
    /// How far `value` is from what the lock or the limit allows.
    pub fn violation(&self, value: f32) -> f32 {
        if self.rows.contains(RowFlags::LOCK) {
            value - self.target
        } else if self.rows.contains(RowFlags::LIMIT) {
            value - crate::math::clamp(value, self.limits[0], self.limits[1])
        } else {
            0.0
        }
    }

    fn at(target: f32) -> Self {
        Self { target, spring_forces: [f32::NEG_INFINITY, f32::INFINITY], ..Self::default() }
    }

    fn with(mut self, row: RowFlags, is_on: bool) -> Self {
        self.rows.set(row, is_on);
        self
    }

    fn spring(self, is_on: bool, hertz: f32, damping_ratio: f32) -> Self {
        Self { hertz, damping_ratio, ..self }.with(RowFlags::SPRING, is_on && hertz >= MIN_HERTZ)
    }

    fn spring_forces(self, lower: f32, upper: f32) -> Self {
        Self { spring_forces: [lower, upper], ..self }
    }

    fn motor(self, is_on: bool, speed: f32, max_motor_force: f32) -> Self {
        Self { speed, max_motor_force, ..self }.with(RowFlags::MOTOR, is_on)
    }

    fn limit(self, is_on: bool, lower: f32, upper: f32) -> Self {
        Self { limits: [lower, upper], ..self }.with(RowFlags::LIMIT, is_on)
    }
}

impl JointKind {
    /// What the joint does to [`X`], [`Y`] and [`ANGLE`].
    pub(crate) fn freedoms(&self) -> [Dof; 3] {
        let free = Dof::at(0.0);
        let locked = free.with(RowFlags::LOCK, true);
        match *self {
            Self::Distance(it) => {
                let is_soft = it.enable_spring;
                let length = Dof::at(it.length)
                    .with(RowFlags::LOCK, !is_soft)
                    .spring(is_soft, it.hertz, it.damping_ratio)
                    .spring_forces(it.lower_spring_force, it.upper_spring_force)
                    .motor(is_soft && it.enable_motor, it.motor_speed, it.max_motor_force)
                    .limit(is_soft && it.enable_limit, it.min_length, it.max_length);
                [length, free, free]
            }
            Self::Motor(it) => {
                let driven = |hertz, damping_ratio, max_spring: f32, speed, max_motor: f32| {
                    free.spring(max_spring > 0.0, hertz, damping_ratio)
                        .spring_forces(-max_spring, max_spring)
                        .motor(max_motor > 0.0, speed, max_motor)
                };
                let [x, y] = it.linear_velocity.to_array().map(|speed| {
                    let (hertz, ratio) = (it.linear_hertz, it.linear_damping_ratio);
                    driven(hertz, ratio, it.max_spring_force, speed, it.max_velocity_force)
                });
                let (hertz, ratio) = (it.angular_hertz, it.angular_damping_ratio);
                let (spin, torque) = (it.angular_velocity, it.max_velocity_torque);
                [x, y, driven(hertz, ratio, it.max_spring_torque, spin, torque)]
            }
            Self::Mover(it) => {
                let (velocity, force) = (it.linear_velocity, it.max_velocity_force);
                [free.motor(true, velocity.x, force.x), free.motor(true, velocity.y, force.y), free]
            }
            Self::Pogo(it) => {
                let length = Dof::at(it.rest_length)
                    .spring(true, it.hertz, it.damping_ratio)
                    .spring_forces(-it.max_tension_force, it.max_compression_force);
                [length, free, free]
            }
            Self::Prismatic(it) => {
                let slide = Dof::at(it.target_translation)
                    .spring(it.enable_spring, it.hertz, it.damping_ratio)
                    .motor(it.enable_motor, it.motor_speed, it.max_motor_force)
                    .limit(it.enable_limit, it.lower_translation, it.upper_translation);
                [slide, locked, locked]
            }
            Self::Revolute(it) => {
                let target = if it.enable_limit {
                    winding::within(it.target_angle, [it.lower_angle, it.upper_angle])
                } else {
                    libm::remainderf(it.target_angle, TAU)
                };
                let turn = Dof::at(target)
                    .spring(it.enable_spring, it.hertz, it.damping_ratio)
                    .motor(it.enable_motor, it.motor_speed, it.max_motor_torque)
                    .limit(it.enable_limit, it.lower_angle, it.upper_angle);
                [locked, locked, turn]
            }
            Self::Weld(it) => {
                let lock_or_spring = |hertz, damping_ratio| {
                    free.spring(true, hertz, damping_ratio).with(RowFlags::LOCK, hertz < MIN_HERTZ)
                };
                let linear = lock_or_spring(it.linear_hertz, it.linear_damping_ratio);
                [linear, linear, lock_or_spring(it.angular_hertz, it.angular_damping_ratio)]
            }
            Self::Wheel(it) => {
                let slide = free.spring(it.enable_spring, it.hertz, it.damping_ratio).limit(
                    it.enable_limit,
                    it.lower_translation,
                    it.upper_translation,
                );
                [slide, locked, free.motor(it.enable_motor, it.motor_speed, it.max_motor_torque)]
            }
            Self::Filter => [free; 3],
        }
    }
}
