//! A chassis on two wheel joints, on a chain of hills.

use std::f32::consts::TAU;

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "car",
    summary: "Arrows drive a car over hills",
    view: [[-17.0, -3.0], [17.0, 8.0]],
    parameters: &[SPEED],
    build: Build::Fixed(build),
};

const SPEED: Parameter = Parameter::new("Speed, m/s", 5.0, [1.0, 12.0], 0.5);
const WHEEL_RADIUS: f32 = 0.45;

fn build(world: &mut World) -> Result<Script, Error> {
    // A chain is solid on its left, so a road runs from right to left.
    let hills = (0..=32)
        .rev()
        .map(|at| [0.5 * at as f32 - 4.0, 0.6 - 0.6 * libm::cosf(at as f32 * TAU / 16.0)]);
    let road =
        [[16.0, 4.0], [16.0, 0.0]].into_iter().chain(hills).chain([[-16.0, 0.0], [-16.0, 4.0]]);
    let ground = world.create_body(&BodyDef::default())?;
    world.create_chain(ground, &ChainDef::open(road))?;

    let start = Vec2::new(-13.5, 1.0);
    let outline = [[-1.5, -0.3], [1.5, -0.3], [1.5, 0.1], [0.4, 0.7], [-1.0, 0.7], [-1.5, 0.2]];
    let chassis =
        add(world, dynamic(start).name("car"), Polygon::from_points(&outline.map(Vec2::from))?)?;
    let mut axles = Vec::new();
    for x in [-1.0, 1.0] {
        let hub = Vec2::new(start.x + x, WHEEL_RADIUS);
        let (wheel, tyre) =
            (dynamic(hub).allow_fast_rotation(true), ShapeDef::default().friction(2.0));
        let wheel = add_with(world, wheel, &tyre, circle(WHEEL_RADIUS)?)?;
        let axle = WheelJoint::default().spring(4.0, 0.7).limits(-0.2, 0.2).motor(0.0, 6.0);
        let axle = JointDef::new(chassis, wheel, axle).world_anchor(hub).world_axis(Vec2::Y);
        axles.push(world.create_joint(&axle)?);
    }

    let mut heading = 1.0;
    Ok(Box::new(move |world, context| {
        let autopilot = patrol_heading(&mut heading, world.body(chassis)?.position().x, 11.0);
        // A wheel that rolls to the right turns clockwise.
        let throttle = context.input.steer.map_or(autopilot, |steer| steer.x);
        let spin = -throttle * context.value(SPEED) / WHEEL_RADIUS;
        axles.iter().try_for_each(|&axle| world.joint_mut(axle)?.wheel()?.set_motor_speed(spin))
    }))
}
