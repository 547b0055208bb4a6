//! A step reuses its memory.

use physics::*;
use throng_scenes::{Recipe, Simulation, Stage};

use crate::melee::Melee;
use crate::support::*;

/// Replays the same ticks from the same state, so that every buffer has reached its peak size before
/// allocations are counted. A scene that simply plays on keeps reaching new peaks.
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
    // Double buffers swap at each step. With an odd number of ticks, each half grows in both roles.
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

/// Only the calling thread's allocations are counted. It takes its share of every stage.
#[test]
fn a_step_on_several_workers_does_not_allocate() -> Outcome {
    let melee = Melee::new(2_500);
    let mut world = melee.build(WorldDef::default().workers(4))?;
    melee.play(&mut world, 0..10)?;
    assert!(next_step_uses_threads(&world));
    assert_no_allocation("melee", &mut world, |world, tick| {
        melee.edit(world, 10 + tick).unwrap();
        counted_step(world)
    });
    Ok(())
}
