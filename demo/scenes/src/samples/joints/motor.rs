//! A motor joint animates a dynamic body with bounded strength, so obstacles still stop it.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "motor_joint",
    summary: "A tray follows a path with bounded force",
    view: [[-8.0, -1.0], [8.0, 8.0]],
    parameters: &[FORCE],
    build: Build::Fixed(build),
};

const FORCE: Parameter = Parameter::new("Greatest force, N", 200.0, [0.0, 300.0], 5.0);

fn build(world: &mut World) -> Result<Script, Error> {
    let floor = add_floor(world, 7.0)?;
    let path =
        |time: f32| Vec2::new(-4.0 * libm::cosf(0.6 * time), 4.0 - 1.5 * libm::cosf(1.2 * time));
    let tray = add(world, dynamic(path(0.0)).name("tray"), rectangle(3.0, 0.5)?)?;
    add(world, dynamic(path(0.0) + 0.65 * Vec2::Y), rectangle(0.8, 0.8)?)?;

    let pull = MotorJoint::default()
        .linear_hertz(5.0)
        .linear_damping_ratio(0.7)
        .max_spring_force(FORCE.default);
    let pull = pull.angular_hertz(5.0).angular_damping_ratio(0.7).max_spring_torque(200.0);
    let joint = world.create_joint(&JointDef::new(floor, tray, pull).collide_connected(true))?;

    Ok(Box::new(move |world, context| {
        world.joint_mut(joint)?.motor()?.set_max_spring_force(context.value(FORCE))?;
        let target = path(context.seconds());
        world.joint_mut(joint)?.set_local_frame_a(Transform::from_position(target))
    }))
}
