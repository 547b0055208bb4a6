//! Reading and changing what only one kind of joint has.

use std::ops::Deref;

use glam::Vec2;

use super::JointView;
use crate::error::{Error, Result};
use crate::model::{
    ANGLE, DistanceJoint, JointKind, MotorJoint, MoverJoint, PogoJoint, PrismaticJoint,
    RevoluteJoint, WeldJoint, WheelJoint, X, definition,
};
use crate::world::{BodyView, World};

/// Declares the view of one kind: the method that converts to it, then a getter and a setter for
/// each setting.
///
/// Each line names a field, then its methods with their names in Box2D. A switch is a `bool`; its
/// setter has the name of its field and cannot fail. A range is two fields that are set together.
macro_rules! typed_view {
    (
        $cast:ident: $variant:ident($kind:ident)
        switches { $($switch:ident: $is_on:ident $is_on_c:literal, $enable_c:literal;)* }
        values { $($field:ident as $type:ty $(| $argument:ty)?:
            $get:ident $get_c:literal, $set:ident $set_c:literal;)* }
        ranges { $($lower:ident..$upper:ident:
            $get_lower:ident $lower_c:literal, $get_upper:ident $upper_c:literal,
            $set_range:ident $range_c:literal;)* }
    ) => {
        impl<W: Deref<Target = World>> JointView<W> {
            #[doc = concat!("This view, with the methods of a [`", stringify!($kind), "`].")]
            ///
            /// # Errors
            /// The joint is of another kind.
            pub fn $cast(self) -> Result<JointView<W, $kind>> {
                let JointKind::$variant(settings) = self.kind() else {
                    let found = format!("{:?}", self.joint_type());
                    return Err(Error::invalid("joint_type", found, stringify!($variant)));
                };
                Ok(JointView { world: self.world, id: self.id, settings })
            }
        }

        impl<W: Deref<Target = World>> JointView<W, $kind> {
            $(typed_view!(@getter $kind, $switch, $is_on, bool, $is_on_c);)*
            $(typed_view!(@getter $kind, $field, $get, $type, $get_c);)*
            $(
                typed_view!(@getter $kind, $lower, $get_lower, f32, $lower_c);
                typed_view!(@getter $kind, $upper, $get_upper, f32, $upper_c);
            )*
        }

        impl JointView<&mut World, $kind> {
            $(
                #[doc = concat!("Sets ", typed_view!(@link $kind, $switch), ".")]
                #[doc(alias = $enable_c)]
                pub fn $switch(&mut self, enable: bool) {
                    self.store(self.settings.$switch(enable));
                }
            )*
            $(
                #[doc = concat!("Sets ", typed_view!(@link $kind, $field), ".")]
                ///
                /// # Errors
                /// It is out of [range](JointKind#ranges).
                #[doc(alias = $set_c)]
                pub fn $set(
                    &mut self,
                    $field: definition!(@argument $type $(, $argument)?),
                ) -> Result<()> {
                    self.check_and_store(self.settings.$field($field))
                }
            )*
            $(
                #[doc = concat!("Sets ", typed_view!(@link $kind, $lower), " and")]
                #[doc = concat!(typed_view!(@link $kind, $upper), ".")]
                ///
                /// # Errors
                /// Either is out of [range](JointKind#ranges), or the first is above the second.
                #[doc(alias = $range_c)]
                pub fn $set_range(&mut self, $lower: f32, $upper: f32) -> Result<()> {
                    self.check_and_store(self.settings.$lower($lower).$upper($upper))
                }
            )*
        }
    };
    (@getter $kind:ident, $field:ident, $get:ident, $type:ty, $alias:literal) => {
        #[doc = concat!("The current ", typed_view!(@link $kind, $field), ".")]
        #[doc(alias = $alias)]
        pub fn $get(&self) -> $type {
            self.settings.$field
        }
    };
    (@link $kind:ident, $field:ident) => {
        concat!("[`", stringify!($kind), "::", stringify!($field), "`]")
    };
}

impl<K: Copy + Into<JointKind>> JointView<&mut World, K> {
    fn check_and_store(&mut self, settings: K) -> Result<()> {
        settings.into().validate()?;
        self.store(settings);
        Ok(())
    }

    fn store(&mut self, settings: K) {
        self.settings = settings;
        self.replace(|joint| &mut joint.kind, settings.into());
    }
}

typed_view! {
    distance: Distance(DistanceJoint)
    switches {
        enable_spring: is_spring_enabled "b2DistanceJoint_IsSpringEnabled",
            "b2DistanceJoint_EnableSpring";
        enable_limit: is_limit_enabled "b2DistanceJoint_IsLimitEnabled",
            "b2DistanceJoint_EnableLimit";
        enable_motor: is_motor_enabled "b2DistanceJoint_IsMotorEnabled",
            "b2DistanceJoint_EnableMotor";
    }
    values {
        length as f32: length "b2DistanceJoint_GetLength", set_length "b2DistanceJoint_SetLength";
        hertz as f32: spring_hertz "b2DistanceJoint_GetSpringHertz",
            set_spring_hertz "b2DistanceJoint_SetSpringHertz";
        damping_ratio as f32: spring_damping_ratio "b2DistanceJoint_GetSpringDampingRatio",
            set_spring_damping_ratio "b2DistanceJoint_SetSpringDampingRatio";
        motor_speed as f32: motor_speed "b2DistanceJoint_GetMotorSpeed",
            set_motor_speed "b2DistanceJoint_SetMotorSpeed";
        max_motor_force as f32: max_motor_force "b2DistanceJoint_GetMaxMotorForce",
            set_max_motor_force "b2DistanceJoint_SetMaxMotorForce";
    }
    ranges {
        min_length..max_length: min_length "b2DistanceJoint_GetMinLength",
            max_length "b2DistanceJoint_GetMaxLength",
            set_length_range "b2DistanceJoint_SetLengthRange";
        lower_spring_force..upper_spring_force: lower_spring_force "b2DistanceJoint_GetSpringForceRange",
            upper_spring_force "b2DistanceJoint_GetSpringForceRange",
            set_spring_force_range "b2DistanceJoint_SetSpringForceRange";
    }
}

impl<W: Deref<Target = World>> JointView<W, DistanceJoint> {
    /// How far apart the anchors are, in metres.
    #[doc(alias = "b2DistanceJoint_GetCurrentLength")]
    pub fn current_length(&self) -> f32 {
        self.coordinate(X)
    }

    /// The motor's force in the last sub-step, in newtons.
    #[doc(alias = "b2DistanceJoint_GetMotorForce")]
    pub fn motor_force(&self) -> f32 {
        self.record().motor_force(X)
    }
}

typed_view! {
    motor: Motor(MotorJoint)
    switches {}
    values {
        linear_velocity as Vec2 | impl Into<Vec2>: linear_velocity "b2MotorJoint_GetLinearVelocity",
            set_linear_velocity "b2MotorJoint_SetLinearVelocity";
        angular_velocity as f32: angular_velocity "b2MotorJoint_GetAngularVelocity",
            set_angular_velocity "b2MotorJoint_SetAngularVelocity";
        max_velocity_force as f32: max_velocity_force "b2MotorJoint_GetMaxVelocityForce",
            set_max_velocity_force "b2MotorJoint_SetMaxVelocityForce";
        max_velocity_torque as f32: max_velocity_torque "b2MotorJoint_GetMaxVelocityTorque",
            set_max_velocity_torque "b2MotorJoint_SetMaxVelocityTorque";
        linear_hertz as f32: linear_hertz "b2MotorJoint_GetLinearHertz",
            set_linear_hertz "b2MotorJoint_SetLinearHertz";
        linear_damping_ratio as f32: linear_damping_ratio "b2MotorJoint_GetLinearDampingRatio",
            set_linear_damping_ratio "b2MotorJoint_SetLinearDampingRatio";
        angular_hertz as f32: angular_hertz "b2MotorJoint_GetAngularHertz",
            set_angular_hertz "b2MotorJoint_SetAngularHertz";
        angular_damping_ratio as f32: angular_damping_ratio "b2MotorJoint_GetAngularDampingRatio",
            set_angular_damping_ratio "b2MotorJoint_SetAngularDampingRatio";
        max_spring_force as f32: max_spring_force "b2MotorJoint_GetMaxSpringForce",
            set_max_spring_force "b2MotorJoint_SetMaxSpringForce";
        max_spring_torque as f32: max_spring_torque "b2MotorJoint_GetMaxSpringTorque",
            set_max_spring_torque "b2MotorJoint_SetMaxSpringTorque";
    }
    ranges {}
}

typed_view! {
    mover: Mover(MoverJoint)
    switches {}
    values {
        linear_velocity as Vec2 | impl Into<Vec2>: linear_velocity "b2MoverJoint_GetLinearVelocity",
            set_linear_velocity "b2MoverJoint_SetLinearVelocity";
        max_velocity_force as Vec2 | impl Into<Vec2>: max_velocity_force "b2MoverJoint_GetMaxVelocityForce",
            set_max_velocity_force "b2MoverJoint_SetMaxVelocityForce";
    }
    ranges {}
}

typed_view! {
    pogo: Pogo(PogoJoint)
    switches {}
    values {
        rest_length as f32: rest_length "b2PogoJoint_GetRestLength",
            set_rest_length "b2PogoJoint_SetRestLength";
        hertz as f32: spring_hertz "b2PogoJoint_GetSpringHertz",
            set_spring_hertz "b2PogoJoint_SetSpringHertz";
        damping_ratio as f32: spring_damping_ratio "b2PogoJoint_GetSpringDampingRatio",
            set_spring_damping_ratio "b2PogoJoint_SetSpringDampingRatio";
    }
    ranges {}
}

impl<W: Deref<Target = World>> JointView<W, PogoJoint> {
    /// How far the second anchor is from the first along the normal, in metres.
    #[doc(alias = "b2PogoJoint_GetLength")]
    pub fn length(&self) -> f32 {
        self.coordinate(X)
    }

    /// How fast the length grows, in m/s.
    #[doc(alias = "b2PogoJoint_GetVelocity")]
    pub fn velocity(&self) -> f32 {
        let [a, b] = self.world_frames();
        self.speed_along_axis([a.position, b.position])
    }

    /// The spring's impulse in the last sub-step, in N·s. A push is positive.
    #[doc(alias = "b2PogoJoint_GetImpulse")]
    pub fn impulse(&self) -> f32 {
        self.record().spring_impulse(X)
    }
}

typed_view! {
    prismatic: Prismatic(PrismaticJoint)
    switches {
        enable_spring: is_spring_enabled "b2PrismaticJoint_IsSpringEnabled",
            "b2PrismaticJoint_EnableSpring";
        enable_limit: is_limit_enabled "b2PrismaticJoint_IsLimitEnabled",
            "b2PrismaticJoint_EnableLimit";
        enable_motor: is_motor_enabled "b2PrismaticJoint_IsMotorEnabled",
            "b2PrismaticJoint_EnableMotor";
    }
    values {
        hertz as f32: spring_hertz "b2PrismaticJoint_GetSpringHertz",
            set_spring_hertz "b2PrismaticJoint_SetSpringHertz";
        damping_ratio as f32: spring_damping_ratio "b2PrismaticJoint_GetSpringDampingRatio",
            set_spring_damping_ratio "b2PrismaticJoint_SetSpringDampingRatio";
        target_translation as f32: target_translation "b2PrismaticJoint_GetTargetTranslation",
            set_target_translation "b2PrismaticJoint_SetTargetTranslation";
        motor_speed as f32: motor_speed "b2PrismaticJoint_GetMotorSpeed",
            set_motor_speed "b2PrismaticJoint_SetMotorSpeed";
        max_motor_force as f32: max_motor_force "b2PrismaticJoint_GetMaxMotorForce",
            set_max_motor_force "b2PrismaticJoint_SetMaxMotorForce";
    }
    ranges {
        lower_translation..upper_translation: lower_limit "b2PrismaticJoint_GetLowerLimit",
            upper_limit "b2PrismaticJoint_GetUpperLimit",
            set_limits "b2PrismaticJoint_SetLimits";
    }
}

impl<W: Deref<Target = World>> JointView<W, PrismaticJoint> {
    /// How far the second anchor is along the first frame's x axis, in metres.
    #[doc(alias = "b2PrismaticJoint_GetTranslation")]
    pub fn translation(&self) -> f32 {
        self.coordinate(X)
    }

    /// How fast the translation grows, in m/s.
    #[doc(alias = "b2PrismaticJoint_GetSpeed")]
    pub fn speed(&self) -> f32 {
        self.speed_along_axis([self.world_frames()[1].position; 2])
    }

    /// The motor's force in the last sub-step, in newtons.
    #[doc(alias = "b2PrismaticJoint_GetMotorForce")]
    pub fn motor_force(&self) -> f32 {
        self.record().motor_force(X)
    }
}

typed_view! {
    revolute: Revolute(RevoluteJoint)
    switches {
        enable_spring: is_spring_enabled "b2RevoluteJoint_IsSpringEnabled",
            "b2RevoluteJoint_EnableSpring";
        enable_limit: is_limit_enabled "b2RevoluteJoint_IsLimitEnabled",
            "b2RevoluteJoint_EnableLimit";
        enable_motor: is_motor_enabled "b2RevoluteJoint_IsMotorEnabled",
            "b2RevoluteJoint_EnableMotor";
    }
    values {
        hertz as f32: spring_hertz "b2RevoluteJoint_GetSpringHertz",
            set_spring_hertz "b2RevoluteJoint_SetSpringHertz";
        damping_ratio as f32: spring_damping_ratio "b2RevoluteJoint_GetSpringDampingRatio",
            set_spring_damping_ratio "b2RevoluteJoint_SetSpringDampingRatio";
        target_angle as f32: target_angle "b2RevoluteJoint_GetTargetAngle",
            set_target_angle "b2RevoluteJoint_SetTargetAngle";
        motor_speed as f32: motor_speed "b2RevoluteJoint_GetMotorSpeed",
            set_motor_speed "b2RevoluteJoint_SetMotorSpeed";
        max_motor_torque as f32: max_motor_torque "b2RevoluteJoint_GetMaxMotorTorque",
            set_max_motor_torque "b2RevoluteJoint_SetMaxMotorTorque";
    }
    ranges {
        lower_angle..upper_angle: lower_limit "b2RevoluteJoint_GetLowerLimit",
            upper_limit "b2RevoluteJoint_GetUpperLimit",
            set_limits "b2RevoluteJoint_SetLimits";
    }
}

impl<W: Deref<Target = World>> JointView<W, RevoluteJoint> {
    /// The second frame's angle against the first, from −π to π. While the limit is enabled it is
    /// measured as the limits are, and counts whole turns.
    #[doc(alias = "b2RevoluteJoint_GetAngle")]
    pub fn angle(&self) -> f32 {
        self.coordinate(ANGLE)
    }

    /// The motor's torque in the last sub-step, in N·m.
    #[doc(alias = "b2RevoluteJoint_GetMotorTorque")]
    pub fn motor_torque(&self) -> f32 {
        self.record().motor_force(ANGLE)
    }
}

typed_view! {
    weld: Weld(WeldJoint)
    switches {}
    values {
        linear_hertz as f32: linear_hertz "b2WeldJoint_GetLinearHertz",
            set_linear_hertz "b2WeldJoint_SetLinearHertz";
        linear_damping_ratio as f32: linear_damping_ratio "b2WeldJoint_GetLinearDampingRatio",
            set_linear_damping_ratio "b2WeldJoint_SetLinearDampingRatio";
        angular_hertz as f32: angular_hertz "b2WeldJoint_GetAngularHertz",
            set_angular_hertz "b2WeldJoint_SetAngularHertz";
        angular_damping_ratio as f32: angular_damping_ratio "b2WeldJoint_GetAngularDampingRatio",
            set_angular_damping_ratio "b2WeldJoint_SetAngularDampingRatio";
    }
    ranges {}
}

typed_view! {
    wheel: Wheel(WheelJoint)
    switches {
        enable_spring: is_spring_enabled "b2WheelJoint_IsSpringEnabled",
            "b2WheelJoint_EnableSpring";
        enable_limit: is_limit_enabled "b2WheelJoint_IsLimitEnabled", "b2WheelJoint_EnableLimit";
        enable_motor: is_motor_enabled "b2WheelJoint_IsMotorEnabled", "b2WheelJoint_EnableMotor";
    }
    values {
        hertz as f32: spring_hertz "b2WheelJoint_GetSpringHertz",
            set_spring_hertz "b2WheelJoint_SetSpringHertz";
        damping_ratio as f32: spring_damping_ratio "b2WheelJoint_GetSpringDampingRatio",
            set_spring_damping_ratio "b2WheelJoint_SetSpringDampingRatio";
        motor_speed as f32: motor_speed "b2WheelJoint_GetMotorSpeed",
            set_motor_speed "b2WheelJoint_SetMotorSpeed";
        max_motor_torque as f32: max_motor_torque "b2WheelJoint_GetMaxMotorTorque",
            set_max_motor_torque "b2WheelJoint_SetMaxMotorTorque";
    }
    ranges {
        lower_translation..upper_translation: lower_limit "b2WheelJoint_GetLowerLimit",
            upper_limit "b2WheelJoint_GetUpperLimit",
            set_limits "b2WheelJoint_SetLimits";
    }
}

impl<W: Deref<Target = World>> JointView<W, WheelJoint> {
    /// How far the second anchor is along the first frame's x axis, in metres.
    pub fn translation(&self) -> f32 {
        self.coordinate(X)
    }

    /// The motor's torque in the last sub-step, in N·m.
    #[doc(alias = "b2WheelJoint_GetMotorTorque")]
    pub fn motor_torque(&self) -> f32 {
        self.record().motor_force(ANGLE)
    }
}

impl<W: Deref<Target = World>, K> JointView<W, K> {
    /// The speed of a point of the second body relative to one of the first, along the joint's
    /// axis.
    fn speed_along_axis(&self, points: [Vec2; 2]) -> f32 {
        let (world, joint) = (&*self.world, self.record());
        let [a, b] = [0, 1].map(|side| {
            BodyView { world, id: joint.bodies[side] }.world_point_velocity(points[side])
        });
        joint.axis(self.world_frames()[0].rotation).dot(b - a)
    }
}
