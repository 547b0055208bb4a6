//! A rule for each pair of push classes decides who moves whom.

use std::f32::consts::PI;

use physics::*;

use super::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "push_rules",
    summary: "Blue meets red head-on, under each of the five push rules",
    view: [[-10.0, -7.0], [10.0, 7.0]],
    parameters: &[STRENGTH, SLIP],
    build: Build::Fixed(build),
};

const STRENGTH: Parameter = Parameter::new("Blue's strength, N", 14.0, [2.0, 30.0], 1.0);
const SLIP: Parameter = Parameter::new("Slip", 0.0, [0.0, 1.0], 0.05);
const LANES: [(Push, &str); 5] = [
    (Push::ByMass, "ByMass: the stronger gains ground"),
    (Push::Yield, "Yield: red feels nothing"),
    (Push::Shove, "Shove: blue feels nothing"),
    (Push::Block, "Block: neither moves the other"),
    (Push::PassThrough, "PassThrough: they do not touch"),
];

fn build(world: &mut World) -> Result<Script, Error> {
    world.set_gravity(Vec2::ZERO)?;
    add_room(world, Vec2::new(9.5, 6.5))?;
    // Each unit has a team of its own, and so a class of its own.
    let class = |team| PushClass::of_team(team, Stance::Moving);
    let mut blues = Vec::new();
    for (lane, (_, text)) in (0..).zip(LANES) {
        let y = 4.5 - 2.5 * f32::from(lane);
        add_label(world, [0.0, y + 1.1], text)?;
        let blue = add_unit(world, [-3.0, y], 2 * lane + BLUE, Stance::Moving)?;
        let red = add_unit(world, [3.0, y], 2 * lane + RED, Stance::Moving)?;
        world.body_mut(red)?.set_transform([3.0, y], PI)?;
        for (unit, speed) in [(blue, 2.0), (red, -2.0)] {
            let mut unit = world.body_mut(unit)?;
            unit.set_drive(Drive::new(10.0).turn_rate(PI))?;
            unit.set_target_velocity([speed, 0.0])?;
            // With damping, a pair moves at a speed in proportion to its net force.
            unit.set_linear_damping(4.0)?;
        }
        blues.push(blue);
    }

    let start = Start::of(world);
    Ok(Box::new(move |world, context| {
        if context.every(5.0) {
            start.restore(world)?;
        }
        let mut rules = PushRules::default();
        for ((lane, (push, _)), &blue) in (0..).zip(LANES).zip(&blues) {
            let rule = PushRule::from(push).slip(context.value(SLIP));
            rules.set(class(2 * lane + BLUE), class(2 * lane + RED), rule)?;
            let mut blue = world.body_mut(blue)?;
            blue.set_drive(blue.drive().map(|it| it.max_force(context.value(STRENGTH))))?;
        }
        if rules != *world.push_rules() {
            world.set_push_rules(rules);
        }
        Ok(())
    }))
}
