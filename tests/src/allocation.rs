//! A step on one worker reuses its memory.

use physics::*;
use throng_scenes::{Recipe, Simulation, Stage};

use crate::melee::Melee;
use crate::support::*;

/// Plays the same ticks from the same state again and again, so that the buffers have seen all that
/// they will need: no scene that is worth testing is otherwise ever steady.
fn assert_no_allocation(
    name: &str,
    world: &mut World,
    mut play: impl FnMut(&mut World, u32) -> u64,
) {
    let start = world.clone();
    let mut replay = || {
        world.clone_from(&start);
        (0..31).map(|tick| play(world, tick)).sum::<u64>()
    };
    // Some buffers are kept in pairs that swap at each step, and an odd count warms both ways round.
    (0..3).for_each(|_| _ = replay());
    assert_eq!(replay(), 0, "{name}");
}

fn counted_step(world: &mut World) -> u64 {
    allocation_counter::measure(|| world.run(1)).count_total
}

#[test]
fn no_benchmark_scene_allocates_in_a_step() -> Outcome {
    for recipe in Recipe::ALL {
        let scene = recipe.scene(recipe.units.min(600), 0);
        let mut stage = Stage::new(&scene, WorldDef::default())?;
        (0..40).try_for_each(|tick| stage.tick(&scene, tick))?;
        assert_no_allocation(recipe.name, &mut stage.world, |world, _| counted_step(world));
    }
    Ok(())
}

#[test]
fn a_scene_with_every_feature_does_not_allocate_in_a_step() -> Outcome {
    let melee = Melee::new(300);
    let mut world = melee.build(WorldDef::default())?;
    world.set_hooks(Melee::hooks());
    melee.play(&mut world, 0..60)?;
    assert_no_allocation("melee", &mut world, |world, tick| {
        melee.edit(world, 60 + tick).unwrap();
        counted_step(world)
    });
    Ok(())
}
