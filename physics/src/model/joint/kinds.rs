//! The kinds of joint, and the settings of each.

use glam::Vec2;

use crate::error::Result;
use crate::model::definition;

macro_rules! kinds {
    ($($(#[$doc:meta])* $variant:ident($settings:ident),)*) => {
        /// A kind of joint with its settings. Each struct of settings converts into it.
        ///
        /// # Ranges
        /// | Setting | Range |
        /// |---|---|
        /// | A frequency, in hertz; a damping ratio | 0 to 10⁶ |
        /// | A length; a translation | 0 to 10¹¹ m; ±10¹¹ m |
        /// | A limit on an angle; a target angle | ±10⁵; ±10¹⁸ |
        /// | A speed; a spin | ±10⁹ m/s; ±10⁶ rad/s |
        /// | The most force or torque | 0 or more. Infinity sets no bound |
        /// | A direction | Finite, and not zero |
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum JointKind {
            $($(#[$doc])* $variant($settings),)*
            /// Only keeps two bodies from colliding, and makes them sleep and wake together.
            #[doc(alias = "b2FilterJointDef", alias = "b2CreateFilterJoint")]
            Filter,
        }

        /// A [`JointKind`] without its settings.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        #[doc(alias = "b2JointType")]
        pub enum JointType {
            $($(#[$doc])* $variant,)*
            /// Only keeps two bodies from colliding.
            Filter,
        }

        impl JointKind {
            /// Which kind this is.
            pub fn joint_type(&self) -> JointType {
                match self {
                    $(Self::$variant(_) => JointType::$variant,)*
                    Self::Filter => JointType::Filter,
                }
            }

            pub(crate) fn validate(&self) -> Result<()> {
                match self {
                    $(Self::$variant(settings) => settings.validate(),)*
                    Self::Filter => Ok(()),
                }
            }
        }

        $(impl From<$settings> for JointKind {
            fn from(settings: $settings) -> Self {
                Self::$variant(settings)
            }
        })*
    };
}

kinds! {
    /// A rod, a spring or a rope.
    Distance(DistanceJoint),
    /// Drives one body's pose or velocity against another's.
    Motor(MotorJoint),
    /// Drives a character's velocity.
    Mover(MoverJoint),
    /// Holds a character above the ground.
    Pogo(PogoJoint),
    /// A slider.
    Prismatic(PrismaticJoint),
    /// A hinge.
    Revolute(RevoluteJoint),
    /// Glue.
    Weld(WeldJoint),
    /// An axle on a suspension.
    Wheel(WheelJoint),
}

definition! {
    /// Keeps the anchors a distance apart.
    ///
    /// It is a rigid rod unless its spring is enabled, and only then do the limit and the motor
    /// act. Start from [`Self::rod`] or [`Self::rope`]: the length is never taken from the anchors.
    #[derive(Copy)]
    #[doc(alias = "b2DistanceJointDef", alias = "b2CreateDistanceJoint")]
    pub struct DistanceJoint {
        /// The length of the rod, or of the spring at rest. By default 1 m.
        length: f32 = 1.0,
        /// Whether the length may change.
        enable_spring: bool = false,
        /// The spring's frequency. At zero it does nothing.
        hertz: f32 = 0.0,
        /// The spring's damping ratio. At 1 it just fails to overshoot.
        damping_ratio: f32 = 0.0,
        /// The spring's least force, in newtons. A pull is negative. Unbounded by default.
        lower_spring_force: f32 = f32::NEG_INFINITY,
        /// The spring's greatest force, in newtons. A push is positive. Unbounded by default.
        upper_spring_force: f32 = f32::INFINITY,
        /// Whether the length is held within its limits.
        enable_limit: bool = false,
        /// The least length, in metres.
        min_length: f32 = 0.0,
        /// The greatest length, by default 10⁵ m.
        max_length: f32 = 1e5,
        /// Whether a motor drives the length.
        enable_motor: bool = false,
        /// The speed that the motor aims for, in m/s. At zero it acts as friction.
        motor_speed: f32 = 0.0,
        /// The most force that the motor gives, in newtons.
        max_motor_force: f32 = 0.0,
    }
}

impl DistanceJoint {
    /// A rigid rod of `length` metres. Add [`Self::spring`] to make it a spring of that length.
    pub fn rod(length: f32) -> Self {
        Self { length, ..Self::default() }
    }

    /// A rope of `length` metres, which pulls when it is taut and never pushes. It is a spring of
    /// zero hertz with a limit, so change its length with `set_length_range`.
    pub fn rope(length: f32) -> Self {
        Self::rod(length).spring(0.0, 0.0).limits(0.0, length)
    }
}

definition! {
    /// Drives the second frame's velocity against the first's, and pulls the frames together with
    /// springs, each with bounded strength. It serves for dragging, animation and top-down
    /// friction.
    #[derive(Copy)]
    #[doc(alias = "b2MotorJointDef", alias = "b2CreateMotorJoint")]
    pub struct MotorJoint {
        /// The velocity of the second anchor against the first, along the world's axes, in m/s.
        linear_velocity: Vec2 as impl Into<Vec2> = Vec2::ZERO,
        /// The most force spent on that velocity, in newtons.
        max_velocity_force: f32 = 0.0,
        /// The spin of the second body against the first, in rad/s.
        angular_velocity: f32 = 0.0,
        /// The most torque spent on that spin, in N·m.
        max_velocity_torque: f32 = 0.0,
        /// The frequency of the spring between the anchors. At zero it does nothing.
        linear_hertz: f32 = 0.0,
        /// That spring's damping ratio.
        linear_damping_ratio: f32 = 0.0,
        /// That spring's greatest force, in newtons.
        max_spring_force: f32 = 0.0,
        /// The frequency of the spring that aligns the frames. At zero it does nothing.
        angular_hertz: f32 = 0.0,
        /// That spring's damping ratio.
        angular_damping_ratio: f32 = 0.0,
        /// That spring's greatest torque, in N·m.
        max_spring_torque: f32 = 0.0,
    }
}

definition! {
    /// Drives the second body's velocity against the first's, with a bounded force on each of the
    /// world's axes. It acts on the centres of mass, so it ignores the anchors and turns nothing.
    #[derive(Copy)]
    #[doc(alias = "b2MoverJointDef", alias = "b2CreateMoverJoint")]
    pub struct MoverJoint {
        /// The velocity to reach, in m/s.
        linear_velocity: Vec2 as impl Into<Vec2> = Vec2::ZERO,
        /// The most force on each axis, in newtons. A zero leaves that axis to gravity.
        max_velocity_force: Vec2 as impl Into<Vec2> = Vec2::ZERO,
    }
}

definition! {
    /// A spring that holds the second anchor above the first, and lets it slide sideways.
    ///
    /// It floats a dynamic character over steps and slopes. At each step, cast a ray down and move
    /// the first anchor to the hit; make a new joint when the ray hits another body.
    #[derive(Copy)]
    #[doc(alias = "b2PogoJointDef", alias = "b2CreatePogoJoint")]
    pub struct PogoJoint {
        /// The direction in the world along which it measures and pushes. By default up.
        normal: Vec2 as impl Into<Vec2> = Vec2::Y,
        /// The length at which the spring gives no force, in metres.
        rest_length: f32 = 0.0,
        /// The spring's frequency. At zero it does nothing.
        hertz: f32 = 0.0,
        /// The spring's damping ratio.
        damping_ratio: f32 = 0.0,
        /// The most that it pulls, in newtons. By default zero, so that the character can jump.
        max_tension_force: f32 = 0.0,
        /// The most that it pushes, in newtons. Unbounded by default.
        max_compression_force: f32 = f32::INFINITY,
    }
}

definition! {
    /// Lets the second frame slide along the first's x axis, without turning.
    #[derive(Copy)]
    #[doc(alias = "b2PrismaticJointDef", alias = "b2CreatePrismaticJoint")]
    pub struct PrismaticJoint {
        /// Whether a spring pulls toward the target translation.
        enable_spring: bool = false,
        /// The spring's frequency. At zero it does nothing.
        hertz: f32 = 0.0,
        /// The spring's damping ratio. At 1 it just fails to overshoot.
        damping_ratio: f32 = 0.0,
        /// Where the spring is at rest, in metres.
        target_translation: f32 = 0.0,
        /// Whether the translation is held within its limits.
        enable_limit: bool = false,
        /// The least translation, in metres.
        lower_translation: f32 = 0.0,
        /// The greatest translation, in metres.
        upper_translation: f32 = 0.0,
        /// Whether a motor drives the sliding.
        enable_motor: bool = false,
        /// The speed that the motor aims for, in m/s. At zero it acts as friction.
        motor_speed: f32 = 0.0,
        /// The most force that the motor gives, in newtons.
        max_motor_force: f32 = 0.0,
    }
}

definition! {
    /// Keeps the anchors together, and lets the bodies turn about them.
    #[derive(Copy)]
    #[doc(alias = "b2RevoluteJointDef", alias = "b2CreateRevoluteJoint")]
    pub struct RevoluteJoint {
        /// Whether a spring pulls toward the target angle.
        enable_spring: bool = false,
        /// The spring's frequency. At zero it does nothing.
        hertz: f32 = 0.0,
        /// The spring's damping ratio. At 1 it just fails to overshoot.
        damping_ratio: f32 = 0.0,
        /// Where the spring is at rest, in radians. It pulls the short way round, or with limits
        /// the way that they leave open.
        target_angle: f32 = 0.0,
        /// Whether the angle is held within its limits.
        enable_limit: bool = false,
        /// The least angle, in radians. The limits may be any number of turns apart.
        lower_angle: f32 = 0.0,
        /// The greatest angle, in radians.
        upper_angle: f32 = 0.0,
        /// Whether a motor drives the turning.
        enable_motor: bool = false,
        /// The speed that the motor aims for, in rad/s. At zero it acts as friction.
        motor_speed: f32 = 0.0,
        /// The most torque that the motor gives, in N·m.
        max_motor_torque: f32 = 0.0,
    }
}

definition! {
    /// Keeps the two frames together, rigidly or with springs.
    #[derive(Copy)]
    #[doc(alias = "b2WeldJointDef", alias = "b2CreateWeldJoint")]
    pub struct WeldJoint {
        /// The frequency of the spring between the anchors. Zero, the default, is rigid.
        linear_hertz: f32 = 0.0,
        /// That spring's damping ratio.
        linear_damping_ratio: f32 = 0.0,
        /// The frequency of the spring that aligns the frames. Zero, the default, is rigid.
        angular_hertz: f32 = 0.0,
        /// That spring's damping ratio.
        angular_damping_ratio: f32 = 0.0,
    }
}

definition! {
    /// Lets the second body, the wheel, turn freely and slide along the first frame's x axis.
    #[derive(Copy)]
    #[doc(alias = "b2WheelJointDef", alias = "b2CreateWheelJoint")]
    pub struct WheelJoint {
        /// Whether the suspension has a spring. On by default.
        enable_spring: bool = true,
        /// The spring's frequency, by default 1 Hz. At zero it does nothing.
        hertz: f32 = 1.0,
        /// The spring's damping ratio, by default 0.7. At 1 it just fails to overshoot.
        damping_ratio: f32 = 0.7,
        /// Whether the translation is held within its limits.
        enable_limit: bool = false,
        /// The least translation, in metres.
        lower_translation: f32 = 0.0,
        /// The greatest translation, in metres.
        upper_translation: f32 = 0.0,
        /// Whether a motor drives the wheel round.
        enable_motor: bool = false,
        /// The speed that the motor aims for, in rad/s. At zero it acts as friction.
        motor_speed: f32 = 0.0,
        /// The most torque that the motor gives, in N·m.
        max_motor_torque: f32 = 0.0,
    }
}

/// The setters that enable a spring, a limit or a motor and set it up.
macro_rules! drives {
    ($kind:ident: $lower:ident..$upper:ident, $max_motor:ident) => {
        impl $kind {
            /// Enables the spring, with this frequency and damping ratio.
            #[must_use]
            pub fn spring(self, hertz: f32, damping_ratio: f32) -> Self {
                Self { enable_spring: true, hertz, damping_ratio, ..self }
            }

            /// Enables the limit, with these bounds.
            #[must_use]
            pub fn limits(self, $lower: f32, $upper: f32) -> Self {
                Self { enable_limit: true, $lower, $upper, ..self }
            }

            /// Enables the motor, with this speed and strength.
            #[must_use]
            pub fn motor(self, motor_speed: f32, $max_motor: f32) -> Self {
                Self { enable_motor: true, motor_speed, $max_motor, ..self }
            }
        }
    };
}

drives!(DistanceJoint: min_length..max_length, max_motor_force);
drives!(PrismaticJoint: lower_translation..upper_translation, max_motor_force);
drives!(RevoluteJoint: lower_angle..upper_angle, max_motor_torque);
drives!(WheelJoint: lower_translation..upper_translation, max_motor_torque);
