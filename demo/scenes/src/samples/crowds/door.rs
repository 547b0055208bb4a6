//! Units that press on each other slip past, so a crowd drains through a door and does not arch.

use physics::*;

use super::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "door",
    summary: "A crowd drains through a narrow door",
    view: [[-25.0, -14.0], [25.0, 14.0]],
    parameters: &[WIDTH, SPEED],
    build: Build::Crowd { build, units: 150, max_units: 360 },
};

const WIDTH: Parameter = Parameter::new("Door's width, m", 3.0, [1.2, 10.0], 0.1);

fn build(world: &mut World, count: usize) -> Result<Script, Error> {
    world.set_push_rules(PushRules::for_teams(2));
    add_room(world, Vec2::new(24.0, 13.0))?;
    let units = add_ranks(world, BLUE, count, 20, [-3.0, 0.0], Vec2::X)?;
    let label = add_label(world, [12.0, 11.5], "")?;

    let (start, mut width) = (Start::of(world), WIDTH.default);
    let mut wall = add_wall_with_door(world, width)?;
    let (mut seconds, mut seconds_done) = (0.0, 0.0);
    Ok(Box::new(move |world, context| {
        if width != context.value(WIDTH) {
            width = context.value(WIDTH);
            world.destroy_body(wall)?;
            wall = add_wall_with_door(world, width)?;
        }
        for unit in all_units(world) {
            let mut unit = world.body_mut(unit)?;
            let at = unit.position();
            let way = if at.x < 0.0 { 0.5 * Vec2::X - at } else { (24.0 - at.x) * Vec2::X };
            unit.set_target_velocity(context.value(SPEED) * way.normalize_or_zero())?;
            // Otherwise it would take the far side of its own crowd for oncoming traffic.
            unit.set_remaining_distance(way.length())?;
        }

        let through = count_where(world, &units, |at| at.x > 0.0);
        *(if through < count { &mut seconds } else { &mut seconds_done }) += context.dt;
        world.body_mut(label)?.set_name(&format!("{through} of {count} in {seconds:.1} s"));
        if seconds_done > 3.0 {
            (seconds, seconds_done) = (0.0, 0.0);
            start.restore(world)?;
        }
        Ok(())
    }))
}

fn add_wall_with_door(world: &mut World, width: f32) -> Result<BodyId, Error> {
    let wall = world.create_body(&BodyDef::default())?;
    for up in [Vec2::Y, Vec2::NEG_Y] {
        let half = Capsule::new((0.5 * width + 0.25) * up, 13.0 * up, 0.25)?;
        world.create_shape(wall, &ShapeDef::default(), half)?;
    }
    Ok(wall)
}
