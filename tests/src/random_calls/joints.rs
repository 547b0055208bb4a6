//! The setters that only one kind of joint has.

use physics::*;

use super::generator::Generator;

/// Calls one of the setters, or flips one of the switches, of a joint's kind.
pub fn tune(joint: JointMut, g: &mut Generator) -> Result<(), Error> {
    macro_rules! one_of {
        ($kind:ident: $($setter:ident($($argument:expr),*)),* $(; $($switch:ident),*)?) => {{
            let mut joint = joint.$kind()?;
            let names = [$(stringify!($setter),)* $($(stringify!($switch)),*)?];
            let chosen = g.rng.usize(..names.len());
            $(if names[chosen] == stringify!($setter) {
                joint.$setter($($argument),*)?;
            })*
            $($(if names[chosen] == stringify!($switch) {
                joint.$switch(g.flip());
            })*)?
            Ok(())
        }};
    }
    macro_rules! driven {
        ($kind:ident: $($setter:ident($($argument:expr),*)),*) => {
            one_of!($kind: set_spring_hertz(g.amount(9.0)), set_spring_damping_ratio(g.amount(2.0)),
                set_motor_speed(g.signed(3.0)), $($setter($($argument),*)),*;
                enable_spring, enable_limit, enable_motor)
        };
    }
    match joint.joint_type() {
        JointType::Distance => driven!(distance: set_length(g.amount(3.0)),
            set_max_motor_force(g.amount(50.0)), set_length_range(g.amount(2.0), g.amount(4.0)),
            set_spring_force_range(g.signed(9.0), g.signed(9.0))),
        JointType::Prismatic => driven!(prismatic: set_target_translation(g.signed(2.0)),
            set_max_motor_force(g.amount(50.0)), set_limits(g.signed(2.0), g.signed(2.0))),
        JointType::Revolute => driven!(revolute: set_target_angle(g.signed(4.0)),
            set_max_motor_torque(g.amount(50.0)), set_limits(g.signed(2.0), g.signed(2.0))),
        JointType::Wheel => driven!(wheel: set_max_motor_torque(g.amount(50.0)),
            set_limits(g.signed(2.0), g.signed(2.0))),
        JointType::Weld => one_of!(weld: set_linear_hertz(g.amount(9.0)),
            set_linear_damping_ratio(g.amount(2.0)), set_angular_hertz(g.amount(9.0)),
            set_angular_damping_ratio(g.amount(2.0))),
        JointType::Motor => one_of!(motor: set_linear_velocity(g.vector(3.0)),
            set_angular_velocity(g.signed(3.0)), set_max_velocity_force(g.amount(50.0)),
            set_max_velocity_torque(g.amount(50.0)), set_linear_hertz(g.amount(9.0)),
            set_linear_damping_ratio(g.amount(2.0)), set_angular_hertz(g.amount(9.0)),
            set_angular_damping_ratio(g.amount(2.0)), set_max_spring_force(g.amount(50.0)),
            set_max_spring_torque(g.amount(50.0))),
        JointType::Mover => one_of!(mover: set_linear_velocity(g.vector(3.0)),
            set_max_velocity_force(g.vector(50.0))),
        JointType::Pogo => one_of!(pogo: set_rest_length(g.amount(2.0)),
            set_spring_hertz(g.amount(9.0)), set_spring_damping_ratio(g.amount(2.0))),
        _ => joint.weld().map(drop),
    }
}
