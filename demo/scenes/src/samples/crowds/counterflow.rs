//! The same two groups swap the ends of a corridor twice. The only difference is one field of their
//! drives.

use physics::*;

use super::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "counterflow",
    summary: "Two groups swap ends: with avoidance they form lanes, and without it they jam",
    view: [[-33.0, -15.0], [33.0, 15.0]],
    parameters: &[SPEED],
    build: Build::Crowd { build, units: 320, max_units: 560 },
};

fn build(world: &mut World, count: usize) -> Result<Script, Error> {
    world.set_push_rules(PushRules::for_teams(2));
    let mut corridors = Vec::new();
    for (index, y) in [6.0, -8.0].into_iter().enumerate() {
        let room = add_room(world, Vec2::new(32.0, 5.0))?;
        world.body_mut(room)?.set_transform([0.0, y], 0.0)?;
        let share = |group: usize| (count + 3 - group) / 4;
        let blue = add_ranks(world, BLUE, share(2 * index), 8, [-11.0, y], Vec2::X)?;
        let red = add_ranks(world, RED, share(2 * index + 1), 8, [11.0, y], Vec2::NEG_X)?;
        for &unit in blue.iter().chain(&red) {
            let mut drive = unit_drive();
            drive.avoidance = (index == 0).then(Avoidance::default);
            world.body_mut(unit)?.set_drive(drive)?;
        }
        corridors.push((blue, red, add_label(world, [0.0, y + 6.6], "")?));
    }

    let start = Start::of(world);
    Ok(Box::new(move |world, context| {
        if context.every(25.0) {
            start.restore(world)?;
        }
        let heading = |team| if team == Some(BLUE) { Vec2::X } else { Vec2::NEG_X };
        world.steer(|unit| Some(context.value(SPEED) * heading(team_of(unit))))?;

        for (blue, red, label) in corridors.iter().filter(|(blue, ..)| !blue.is_empty()) {
            let across = count_where(world, blue, |at| at.x > 11.0)
                + count_where(world, red, |at| at.x < -11.0);
            let avoids = world.body(blue[0])?.drive().is_some_and(|it| it.avoidance.is_some());
            let (state, total) = (if avoids { "on" } else { "off" }, blue.len() + red.len());
            let text = format!("Avoidance {state}: {across} of {total} across");
            world.body_mut(*label)?.set_name(&text);
        }
        Ok(())
    }))
}
