//! The same calls give the same bits.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use physics::*;

use crate::melee::{Events, Melee, events};
use crate::support::*;

/// The hash and the events after each step of a melee.
fn history(units: u32, ticks: u32, def: WorldDef) -> Result<Vec<(u64, Events)>, Error> {
    let melee = Melee::new(units);
    let mut world = melee.build(def)?;
    // A world starts no more threads than there are cores, so larger counts are given a pool.
    if world.workers() > 2 {
        world.set_thread_pool(Some(pool(world.workers() - 1)));
    }
    world.set_hooks(Melee::hooks());
    let play = |tick: u32| {
        melee.play(&mut world, tick..tick + 1)?;
        if world.workers() > 1 && (tick == 0 || tick == ticks - 1) {
            assert!(next_step_uses_threads(&world), "{units} units are too few for threads");
        }
        Ok((world.state_hash(), events(&world)))
    };
    (0..ticks).map(play).collect()
}

fn assert_same_history(units: u32, ticks: u32, defs: impl Iterator<Item = WorldDef>) -> Outcome {
    let expected = history(units, ticks, WorldDef::default())?;
    for def in defs {
        let actual = history(units, ticks, def.clone())?;
        let first_difference = actual.iter().zip(&expected).position(|(a, b)| a != b);
        assert_eq!(first_difference, None, "with {def:?}");
    }
    Ok(())
}

#[test]
fn every_instruction_set_gives_the_same_bits() -> Outcome {
    #[cfg(feature = "scalar")]
    assert!(SimdLevel::available().any(|level| level == SimdLevel::Scalar));
    for level in SimdLevel::available() {
        assert_eq!(World::new(&WorldDef::default().simd_level(level))?.simd_level(), level);
    }
    let defs = SimdLevel::available().map(|level| WorldDef::default().simd_level(level));
    assert_same_history(400, 300, defs)
}

#[test]
fn every_number_of_workers_gives_the_same_bits() -> Outcome {
    let defs = || [2, 3, 8].into_iter().map(|workers| WorldDef::default().workers(workers));
    // The first is about the smallest world that uses threads, where many stages have a single part.
    assert_same_history(1_200, 200, defs())?;
    assert_same_history(2_500, 120, defs())?;
    assert_same_history(10_000, 20, defs())
}

#[test]
fn a_small_world_steps_on_the_calling_thread() -> Outcome {
    let (melee, def) = (Melee::new(200), WorldDef::default().workers(8));
    let mut world = melee.build(def)?;
    melee.play(&mut world, 0..10)?;
    assert!(!next_step_uses_threads(&world));
    Ok(())
}

#[test]
fn a_step_never_waits_for_the_threads_of_a_busy_pool() -> Outcome {
    let (melee, pool) = (Melee::new(3_000), pool(1));
    let (mut alone, mut inside) =
        (melee.build(WorldDef::default())?, melee.build(WorldDef::default().workers(2))?);
    inside.set_thread_pool(Some(Arc::clone(&pool)));
    melee.play(&mut alone, 0..3)?;
    // The pool's only thread is the one that steps.
    pool.install(|| melee.play(&mut inside, 0..3))?;
    assert_eq!(inside.state_hash(), alone.state_hash());
    assert!(next_step_uses_threads(&inside));
    Ok(())
}

#[test]
fn a_panic_in_a_hook_reaches_the_caller_and_a_rollback_recovers() -> Outcome {
    let melee = Melee::new(10_000);
    let mut saved = melee.build(WorldDef::default().workers(4))?;
    for shape in saved.shapes().map(|it| it.id()).step_by(5).collect::<Vec<_>>() {
        saved.shape_mut(shape)?.enable_pre_solve(true);
    }
    static CALLS_UNTIL_PANIC: [AtomicI32; 3] = [const { AtomicI32::new(0) }; 3];
    let count_down = |hook: usize| {
        assert!(CALLS_UNTIL_PANIC[hook].fetch_sub(1, Relaxed) != 1, "a panic in a hook")
    };
    let hooks = Hooks::default()
        .custom_filter(move |_, _| (count_down(0), true).1)
        .pre_solve(move |_| (count_down(1), true).1)
        .friction(move |_, _| (count_down(2), 0.5).1);
    saved.set_hooks(hooks);
    assert!(next_step_uses_threads(&saved));
    let mut expected = saved.clone();
    expected.run(1);

    let mut world = saved.clone();
    for calls in &CALLS_UNTIL_PANIC {
        calls.store(500, Relaxed);
        let panic = catch_unwind(AssertUnwindSafe(|| world.run(1))).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"a panic in a hook"));
        assert_eq!(world.step(DT, 4), Err(Error::Interrupted));
        assert_eq!(world.restore(&world.snapshot()), Err(Error::Interrupted));
        world.clone_from(&saved);
    }
    world.run(1);
    assert_eq!(world.state_hash(), expected.state_hash());
    Ok(())
}

#[test]
fn steps_of_no_time_change_nothing() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    world.add_ground(&smooth());
    let stack = [0.5, 1.5, 2.5]
        .map(|y| world.add(&dynamic([0.0, y]), &smooth().contact_events(true), block(1.0, 1.0)));
    let mut twin = world.clone();
    for _ in 0..120 {
        for world in [&mut world, &mut twin] {
            world.body_mut(stack[2])?.apply_force_to_center([0.0, -1.0])?;
        }
        twin.step(0.0, 4)?;
        assert!(twin.contact_events().begin().is_empty());
        twin.run(1);
        world.run(1);
        assert_eq!(world.state_hash(), twin.state_hash());
    }
    Ok(())
}

#[test]
fn a_world_can_be_shared_between_threads() {
    fn assert_shareable<T: Clone + Send + Sync>() {}
    assert_shareable::<World>();
    assert_eq!([size_of::<BodyId>(), size_of::<ShapeId>(), size_of::<JointId>()], [8; 3]);
}
