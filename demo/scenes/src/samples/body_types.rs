//! A static body never moves, a kinematic one goes where it is sent, and a dynamic one is pushed.

use std::f32::consts::TAU;

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "body_types",
    summary: "Static, kinematic and dynamic bodies",
    view: [[-9.0, -1.0], [9.0, 8.0]],
    parameters: &[RATE],
    build: Build::Fixed(build),
};

const RATE: Parameter = Parameter::new("Lift's rate, rad/s", 1.0, [0.0, 3.0], 0.1);

fn build(world: &mut World) -> Result<Script, Error> {
    add_floor(world, 8.0)?;
    add(world, fixed([-5.5, 3.0]).name("static"), rectangle(3.0, 0.5)?)?;
    add(world, dynamic([-5.5, 6.0]).angle(0.3), rectangle(1.0, 1.0)?)?;

    let lift = BodyDef::new(BodyType::Kinematic).position([-1.0, 1.0]).name("kinematic");
    let lift = add(world, lift, rectangle(3.0, 0.5)?)?;
    add(world, dynamic([-1.0, 2.0]).name("dynamic"), rectangle(1.5, 1.5)?)?;

    let mut phase = 0.0;
    Ok(Box::new(move |world, context| {
        phase = (phase + context.value(RATE) * context.dt) % TAU;
        let share = 0.5 - 0.5 * libm::cosf(phase);
        let target = Vec2::new(-1.0, 1.0).lerp(Vec2::new(5.0, 5.0), share);
        world.body_mut(lift)?.set_target_transform(target, 0.0, context.dt)
    }))
}
