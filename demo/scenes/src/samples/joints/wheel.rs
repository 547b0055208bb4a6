//! A wheel joint is a sprung slider that is free to turn.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "wheel_joint",
    summary: "Driven wheels on a soft and a stiff suspension",
    view: [[-6.0, -1.0], [6.0, 6.0]],
    parameters: &[],
    build: Build::Fixed(build),
};

fn build(world: &mut World) -> Result<Script, Error> {
    for (x, hertz) in [(-2.5, 0.5), (2.5, 1.0)] {
        let mount = add(world, fixed([x, 2.5]), rectangle(0.2, 5.4)?)?;
        let wheel = add(world, dynamic([x, 3.0]).name(format!("{hertz} Hz")), circle(0.9)?)?;
        let axle = WheelJoint::default().spring(hertz, 0.1).limits(-2.0, 1.0).motor(3.0, 5.0);
        let axle = JointDef::new(mount, wheel, axle).world_anchor([x, 3.0]).world_axis(Vec2::Y);
        world.create_joint(&axle)?;
    }
    no_script()
}
