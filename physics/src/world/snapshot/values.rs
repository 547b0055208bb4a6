//! The encoding of the plain values: poses, geometry, materials, drives, rules and joints' settings.

use super::wire::{Reader, Sink, Wire, invalid, records};
use crate::error::Result;
use crate::geometry::{
    Capsule, ChainSegment, Circle, Geometry, HalfPlane, Polygon, Segment, limits,
};
use crate::math::{Rot, Transform};
use crate::model::*;

records! {
    Transform: position, rotation;
    SurfaceMaterial: friction, restitution, rolling_resistance, tangent_speed, user_material;
    Avoidance: look_ahead, step_aside;
    Standing: home, traffic_speed, patience;
    PushRule: push, weight, slip;

    DistanceJoint: length, enable_spring, hertz, damping_ratio, lower_spring_force,
        upper_spring_force, enable_limit, min_length, max_length, enable_motor, motor_speed,
        max_motor_force;
    MotorJoint: linear_velocity, max_velocity_force, angular_velocity, max_velocity_torque,
        linear_hertz, linear_damping_ratio, max_spring_force, angular_hertz, angular_damping_ratio,
        max_spring_torque;
    MoverJoint: linear_velocity, max_velocity_force;
    PogoJoint: normal, rest_length, hertz, damping_ratio, max_tension_force, max_compression_force;
    PrismaticJoint: enable_spring, hertz, damping_ratio, target_translation, enable_limit,
        lower_translation, upper_translation, enable_motor, motor_speed, max_motor_force;
    RevoluteJoint: enable_spring, hertz, damping_ratio, target_angle, enable_limit, lower_angle,
        upper_angle, enable_motor, motor_speed, max_motor_torque;
    WeldJoint: linear_hertz, linear_damping_ratio, angular_hertz, angular_damping_ratio;
    WheelJoint: enable_spring, hertz, damping_ratio, enable_limit, lower_translation,
        upper_translation, enable_motor, motor_speed, max_motor_torque;
}

/// Encodes enums as a variant's number, then its value if it has one.
macro_rules! variants {
    ($($name:ident: $($number:literal $variant:ident $(($value:ident))?),*;)*) => {$(
        impl Wire for $name {
            #[inline]
            fn write(self, out: &mut impl Sink) {
                match self {
                    $(Self::$variant $(($value))? => {
                        out.word($number);
                        $(out.put($value);)?
                    })*
                }
            }

            fn read(input: &mut Reader) -> Result<Self> {
                match input.word()? {
                    $($number => {
                        $(let $value = input.get()?;)?
                        Ok(Self::$variant $(($value))?)
                    })*
                    _ => Err(invalid(concat!("a `", stringify!($name), "` is unknown"))),
                }
            }
        }
    )*};
}

variants! {
    Side: 0 Left, 1 Right;
    BodyType: 0 Static, 1 Kinematic, 2 Dynamic;
    Push: 0 ByMass, 1 Yield, 2 Shove, 3 Block, 4 PassThrough;
    Geometry: 0 Circle(it), 1 Capsule(it), 2 Segment(it), 3 Polygon(it), 4 HalfPlane(it),
        5 ChainSegment(it);
    JointKind: 0 Filter, 1 Distance(it), 2 Motor(it), 3 Mover(it), 4 Pogo(it), 5 Prismatic(it),
        6 Revolute(it), 7 Weld(it), 8 Wheel(it);
}

/// Encodes types as plainer values, from which their checked constructors make them again.
macro_rules! conversions {
    ($($name:ident: |$value:ident| $plain:expr, |$parts:pat_param| $checked:expr;)*) => {$(
        impl Wire for $name {
            #[inline]
            fn write(self, out: &mut impl Sink) {
                let $value = self;
                out.put($plain);
            }

            fn read(input: &mut Reader) -> Result<Self> {
                /// Reads a `T`. The closure is never called: it only lets the compiler infer `T`.
                fn read_as<T: Wire>(input: &mut Reader, _: impl Fn($name) -> T) -> Result<T> {
                    input.get()
                }
                let $parts = read_as(input, |$value| $plain)?;
                $checked
            }
        }
    )*};
}

conversions! {
    Rot: |it| it.x_axis(),
        |axis| limits::direction("rotation", axis).map(|it| Self { cos: it.x, sin: it.y });
    Levels: |it| it.bits(), |bits| Ok(Self::from_bits(bits));
    // The mask is stored inverted, so that the usual one, of all ones, takes one byte.
    Filter: |it| ([it.category, !it.mask], it.group as u32),
        |([category, unmasked], group)| Ok(Self { category, mask: !unmasked, group: group as i32 });
    PushClass: |it| it.code(),
        |code| Self::from_code(code).ok_or_else(|| invalid("a class is unknown"));
    ClassSpan: |it| it.code(),
        |code| Self::from_code(code).ok_or_else(|| invalid("the push rules have too many classes"));
    Circle: |it| (it.center(), it.radius()), |(center, radius)| Self::new(center, radius);
    Capsule: |it| (it.centers(), it.radius()), |([a, b], radius)| Self::new(a, b, radius);
    Segment: |it| it.points(), |[a, b]| Self::new(a, b);
    HalfPlane: |it| (it.normal(), it.offset()), |(normal, offset)| Self::from_parts(normal, offset);
    ChainSegment: |it| (it.segment().points(), it.ghosts()),
        |([a, b], [before, after])| Self::new(before, a, b, after);
}

impl Wire for Drive {
    #[inline(always)]
    fn write(self, out: &mut impl Sink) {
        let Self { max_force, turn_rate, max_torque, move_angle, avoidance } = self;
        out.put(max_force);
        out.optional_float(turn_rate);
        out.optional_float(max_torque);
        out.optional_float(move_angle);
        out.put(avoidance);
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let (max_force, [turn_rate, max_torque, move_angle]) = input.get()?;
        Ok(Self { max_force, turn_rate, max_torque, move_angle, avoidance: input.since(2)? })
    }
}

/// The normals and the centroid are kept, as those of a transformed polygon round differently.
impl Wire for Polygon {
    fn write(self, out: &mut impl Sink) {
        out.list(self.vertices().iter().zip(self.normals()), |out, (&at, &normal)| {
            out.put([at, normal]);
        });
        out.put((self.centroid(), self.radius()));
        out.put(self.as_box().map(|frame| (frame.half_extents, frame.is_offset)));
    }

    fn read(input: &mut Reader) -> Result<Self> {
        Self::from_parts(&input.list(Reader::get)?, input.get()?, input.get()?, input.get()?)
    }
}
