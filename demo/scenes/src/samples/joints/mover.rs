//! A mover joint drives a dynamic character along x, and leaves y to gravity.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "mover_joint",
    summary: "Arrows walk a body that shoves with 30 N",
    view: [[-9.0, -1.0], [9.0, 6.0]],
    parameters: &[SPEED],
    build: Build::Fixed(build),
};

const SPEED: Parameter = Parameter::new("Speed, m/s", 3.0, [0.5, 8.0], 0.5);

fn build(world: &mut World) -> Result<Script, Error> {
    let floor = add_floor(world, 8.0)?;
    // The friction of the floor on these boxes is 6 N and 54 N.
    add(world, dynamic([-2.0, 0.5]).name("light"), rectangle(1.0, 1.0)?)?;
    add(world, dynamic([4.0, 1.5]).name("heavy"), rectangle(3.0, 3.0)?)?;

    let walker = dynamic([-7.0, 0.8]).fixed_rotation(true).name("walker");
    let capsule = Capsule::new([0.0, -0.4], [0.0, 0.4], 0.4)?;
    let walker = add_with(world, walker, &ShapeDef::default().friction(0.0), capsule)?;
    let legs = MoverJoint::default().max_velocity_force([30.0, 0.0]);
    let legs = world.create_joint(&JointDef::new(floor, walker, legs))?;

    Ok(Box::new(move |world, context| {
        let heading = context.input.steer.map_or(1.0, |steer| steer.x);
        world.joint_mut(legs)?.mover()?.set_linear_velocity([context.value(SPEED) * heading, 0.0])
    }))
}
