//! Shapes touch only if they share a level. A unit takes the upper one as it crosses a ramp.

use physics::*;

use super::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "bridge",
    summary: "Blue crosses a bridge on the upper level, while red passes under it",
    view: [[-24.0, -15.0], [24.0, 15.0]],
    parameters: &[SPEED],
    build: Build::Crowd { build, units: 100, max_units: 100 },
};

fn build(world: &mut World, count: usize) -> Result<Script, Error> {
    world.set_push_rules(PushRules::for_teams(2));
    add_room(world, Vec2::new(23.0, 14.0))?;
    let on = |levels| ShapeDef::default().levels(levels);
    let both = Levels::GROUND | Levels::UPPER;
    add_with(world, fixed([0.0, 0.0]), &on(Levels::UPPER).sensor(true), rectangle(12.0, 7.0)?)?;
    for side in [-1.0, 1.0] {
        let ramp = fixed([7.5 * side, 0.0]).name("ramp");
        add_with(world, ramp, &on(both).sensor(true), rectangle(3.0, 7.0)?)?;
        add_wall(world, [4.0 * side, -14.0], [4.0 * side, 14.0], &on(Levels::GROUND))?;
        add_wall(world, [-6.0, 3.5 * side], [6.0, 3.5 * side], &on(Levels::UPPER))?;
        for y in [-3.5, 3.5] {
            add_wall(world, [6.0 * side, y], [23.0 * side, y], &on(both))?;
        }
    }
    add_ranks(world, BLUE, count.div_ceil(2), 5, [-10.0, 0.0], Vec2::X)?;
    add_ranks(world, RED, count / 2, 6, [0.0, 4.0], Vec2::NEG_Y)?;

    let start = Start::of(world);
    Ok(Box::new(move |world, context| {
        if context.every(11.0) {
            start.restore(world)?;
        }
        for unit in all_units(world) {
            let Some(shape) = world.body(unit)?.shapes().next().map(|it| it.id()) else { continue };
            let mut shape = world.shape_mut(shape)?;
            let Vec2 { x, y } = shape.transform().position.abs();
            shape.set_levels(match x {
                ..6.0 if y < 3.5 && shape.levels().intersects(Levels::UPPER) => Levels::UPPER,
                6.0..9.0 if y < 3.5 => both,
                _ => Levels::GROUND,
            });
        }
        // Red is slower, so that it is still under the bridge while blue crosses.
        let heading = |team| if team == Some(BLUE) { Vec2::X } else { 0.5 * Vec2::NEG_Y };
        world.steer(|unit| Some(context.value(SPEED) * heading(team_of(unit))))
    }))
}
