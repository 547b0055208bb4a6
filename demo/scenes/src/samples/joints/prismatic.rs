//! A slider with a motor that reverses at its limits, and one with a spring.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "prismatic_joint",
    summary: "A lift with a motor, and a sprung buffer",
    view: [[-8.0, -1.0], [8.0, 8.0]],
    parameters: &[SPEED],
    build: Build::Fixed(build),
};

const SPEED: Parameter = Parameter::new("Lift's speed, m/s", 1.5, [0.5, 5.0], 0.5);

fn build(world: &mut World) -> Result<Script, Error> {
    let floor = add_floor(world, 7.0)?;
    let mut add_slider = |name, kind: PrismaticJoint, place: [f32; 2], drop: f32| {
        let deck = add(world, dynamic(place).name(name), rectangle(3.0, 0.5)?)?;
        add(world, dynamic([place[0], place[1] + 0.75 + drop]), rectangle(1.0, 1.0)?)?;
        world
            .create_joint(&JointDef::new(floor, deck, kind).world_anchor(place).world_axis(Vec2::Y))
    };
    let slider = PrismaticJoint::default().limits(-2.5, 2.5);
    let lift = add_slider("lift", slider.motor(SPEED.default, 50.0), [-3.0, 3.2], 0.0)?;
    add_slider("buffer", slider.spring(1.0, 0.1), [3.0, 3.2], 3.0)?;

    let mut heading = 1.0;
    Ok(Box::new(move |world, context| {
        let mut lift = world.joint_mut(lift)?.prismatic()?;
        lift.set_motor_speed(
            context.value(SPEED) * patrol_heading(&mut heading, lift.translation(), 2.49),
        )
    }))
}
