//! A drive gives the player a finite strength, and ground friction gives each box a threshold.

use std::f32::consts::TAU;

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "player",
    summary: "Arrows push boxes with 100 N, seen from above",
    view: [[-9.0, -5.5], [9.0, 5.5]],
    parameters: &[STRENGTH],
    build: Build::Fixed(build),
};

const SPEED: f32 = 4.0;
const STRENGTH: Parameter = Parameter::new("Strength, N", 100.0, [10.0, 300.0], 5.0);

fn build(world: &mut World) -> Result<Script, Error> {
    world.set_gravity(Vec2::ZERO)?;
    add_room(world, Vec2::new(8.0, 4.5))?;
    for (position, side, force) in
        [([-3.0, 0.0], 1.5, 60.0), ([3.0, 0.0], 2.5, 150.0), ([-1.0, 3.0], 1.0, 20.0)]
    {
        let friction = GroundFriction::new(force, 0.38 * side * force);
        let cargo = dynamic(position).ground_friction(friction).name(format!("{force} N"));
        add_with(world, cargo, &ShapeDef::default().density(4.0), rectangle(side, side)?)?;
    }

    let drive = Drive::new(STRENGTH.default).turn_rate(2.0 * TAU);
    let player = dynamic([-6.5, 0.0]).fixed_rotation(true).drive(drive).name("player");
    let player = add_with(world, player, &ShapeDef::default().density(6.0), circle(0.6)?)?;

    Ok(Box::new(move |world, context| {
        context.marks.push(Mark::Dot(world.body(player)?.world_point([0.6, 0.0])));
        let heading = context.input.steer.unwrap_or(Vec2::X).normalize_or_zero();
        let mut player = world.body_mut(player)?;
        player.set_drive(player.drive().map(|it| it.max_force(context.value(STRENGTH))))?;
        player.set_target_velocity(SPEED * heading)
    }))
}
