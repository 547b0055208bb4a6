//! A wheel joint is a sprung slider that is free to turn.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "wheel_joint",
    summary: "Driven wheels on a soft and a stiff suspension",
    view: [[-6.0, -1.0], [6.0, 6.0]],
    parameters: &[SPEED],
    build: Build::Fixed(build),
};

const SPEED: Parameter = Parameter::new("Motors, rad/s", 3.0, [-20.0, 20.0], 1.0);

fn build(world: &mut World) -> Result<Script, Error> {
    let mut axles = Vec::new();
    for (x, hertz) in [(-2.5, 0.5), (2.5, 1.0)] {
        let mount = add(world, fixed([x, 2.5]), rectangle(0.2, 5.4)?)?;
        let wheel = add(world, dynamic([x, 3.0]).name(format!("{hertz} Hz")), circle(0.9)?)?;
        let axle =
            WheelJoint::default().spring(hertz, 0.1).limits(-2.0, 1.0).motor(SPEED.default, 5.0);
        let axle = JointDef::new(mount, wheel, axle).world_anchor([x, 3.0]).world_axis(Vec2::Y);
        axles.push(world.create_joint(&axle)?);
    }
    Ok(Box::new(move |world, context| {
        let speed = context.value(SPEED);
        axles.iter().try_for_each(|&axle| world.joint_mut(axle)?.wheel()?.set_motor_speed(speed))
    }))
}
