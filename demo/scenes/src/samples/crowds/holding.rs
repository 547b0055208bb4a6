//! A stance is a push class: idle allies make way, and holding ones are never pushed.

use physics::*;

use super::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "holding",
    summary: "A column walks through idle allies, which step aside, and round those that hold",
    view: [[-23.0, -10.0], [23.0, 10.0]],
    parameters: &[SPEED],
    build: Build::Crowd { build, units: 24, max_units: 48 },
};

fn build(world: &mut World, count: usize) -> Result<Script, Error> {
    world.set_push_rules(PushRules::for_teams(2));
    add_room(world, Vec2::new(22.0, 9.0))?;
    let mut standing = Vec::new();
    for (x, stance) in [(-6.0, Stance::Idle), (7.0, Stance::Holding)] {
        add_label(world, [x, 7.8], &format!("{stance:?}"))?;
        for place in -3..=3 {
            standing.push(add_unit(world, [x, 1.05 * place as f32], BLUE, stance)?);
        }
    }
    add_ranks(world, BLUE, count, 6, [-12.5, 0.0], Vec2::X)?;

    let start = Start::of(world);
    Ok(Box::new(move |world, context| {
        if context.every(16.0) {
            start.restore(world)?;
        }
        // The script only points them east. Avoidance and the push rules do the rest.
        let forward = context.value(SPEED) * Vec2::X;
        world.steer(|unit| (!standing.contains(&unit.id())).then_some(forward))
    }))
}
