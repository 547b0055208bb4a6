//! A clone or a restored snapshot goes on exactly as the original does.

use physics::*;

use super::describe;
use crate::melee::{Melee, events};
use crate::support::*;

#[test]
fn a_restored_crowd_has_the_same_hashes_events_and_ids() -> Outcome {
    let mut world = World::new(&weightless())?;
    let pen = world.create_body(&BodyDef::default())?;
    let corners = [[-20.0, -50.0], [-20.0, 50.0], [20.0, 50.0], [20.0, -50.0]];
    world.create_chain(pen, &ChainDef::closed(corners))?;
    let shape = ShapeDef::default().friction(0.5).contact_events(true);
    for i in 0..20 {
        world.add(
            &dynamic([5.0 + 3.0 * (i / 10) as f32, 3.0 * (i % 10) as f32 - 14.0]),
            &shape,
            block(2.0, 2.0),
        );
    }
    // Enough units for a step to use its workers.
    for i in 0..2_000 {
        let at = [0.9 * (i % 25) as f32 - 19.0, 1.1 * (i / 25) as f32 - 44.0];
        world.add(&unit(at), &shape, circle(0.45));
    }
    let tick = |world: &mut World, tick: usize| {
        let units = world.bodies().filter(|it| it.motion_locks().angular).map(|it| it.id());
        let units: Vec<_> = units.collect();
        units.iter().try_for_each(|&it| world.body_mut(it)?.apply_force_to_center([5.0, 0.0]))?;
        let mut spawned = None;
        if tick.is_multiple_of(10) {
            world.destroy_body(units[tick * 7 % units.len()])?;
            spawned = Some(world.add(&unit([-19.0, 48.0]), &shape, circle(0.5)));
        }
        world.run(1);
        let events = world.contact_events();
        Ok::<_, Error>((
            world.state_hash(),
            spawned,
            events.begin().to_vec(),
            events.end().to_vec(),
        ))
    };
    (0..150).try_for_each(|number| tick(&mut world, number).map(drop))?;

    let mut twins = Vec::new();
    for workers in [1, 8] {
        for mut twin in [world.clone(), World::from_snapshot(&world.snapshot())?] {
            twin.set_workers(workers)?;
            assert_eq!(next_step_uses_threads(&twin), workers > 1);
            twins.push(twin);
        }
    }
    for number in 150..900 {
        let expected = tick(&mut world, number)?;
        for twin in &mut twins {
            assert_eq!(tick(twin, number)?, expected, "at step {number}");
        }
    }
    assert!(twins.last().is_some_and(next_step_uses_threads));
    Ok(())
}

#[test]
fn a_world_restored_at_every_tick_keeps_up_with_the_original() -> Outcome {
    let melee = Melee::new(150);
    let mut world = melee.build(WorldDef::default())?;
    world.set_hooks(Melee::hooks());
    let mut twin = world.clone();
    for tick in 0..240 {
        for is_step in [false, true] {
            // Both between the edits and the step, and after the step.
            twin.restore(&twin.snapshot())?;
            for world in [&mut world, &mut twin] {
                if is_step { world.step(DT, 4)? } else { melee.edit(world, tick)? }
            }
            assert_eq!(world.state_hash(), twin.state_hash(), "at tick {tick}");
        }
        assert_eq!(events(&world), events(&twin));
    }
    assert_eq!(describe(&world), describe(&twin));
    Ok(())
}

#[test]
fn ids_are_issued_in_the_same_order_after_a_restore() -> Outcome {
    let mut world = World::new(&weightless())?;
    let bodies = [0.0; 6].map(|x| world.add(&unit([x, 0.0]), &smooth(), circle(0.5)));
    [4, 1, 5, 2].into_iter().try_for_each(|index| world.destroy_body(bodies[index]))?;
    let mut twin = World::from_snapshot(&world.snapshot())?;
    assert_eq!(twin.body(bodies[4]).err(), Some(Error::StaleBody(bodies[4])));
    for _ in 0..6 {
        let [a, b] = [&mut world, &mut twin].map(|world| {
            let body = world.add(&unit([0.0, 0.0]), &smooth(), circle(0.5));
            (body, world.shape_of(body))
        });
        assert_eq!(a, b);
    }
    Ok(())
}

#[test]
fn hooks_and_workers_are_not_part_of_a_snapshot() -> Outcome {
    let mut world = World::new(&WorldDef::default().workers(3))?;
    world.set_hooks(Hooks::default().friction(|_, _| 0.0));
    world.add_ground(&smooth());
    let body = world.add(&unit([0.0, 0.5]), &smooth(), circle(0.5));
    world.run(60);
    let (bytes, hash) = (world.snapshot(), world.state_hash());

    let bare = World::from_snapshot(&bytes)?;
    assert_eq!((bare.workers(), bare.counters().discs, bare.awake(body)), (1, 1, true));
    assert_ne!(bare.state_hash(), hash);

    world.destroy_body(body)?;
    world.restore(&bytes)?;
    assert_eq!((world.workers(), world.state_hash(), world.awake(body)), (3, hash, false));
    assert!(world.restore(&bytes[..50]).is_err());
    assert_eq!(world.state_hash(), hash);
    Ok(())
}

/// Units that press on each other, with all that makes one's record long.
fn packed_crowd(side: u32) -> Result<World, Error> {
    let mut world = World::new(&weightless())?;
    for number in 0..side * side {
        let (column, row) = ((number % side) as f32, (number / side) as f32);
        let at = 0.98 * Vec2::new(column + 0.5 * (row % 2.0), 0.866 * row);
        let body = unit(at).drive(Drive::new(9.7).turn_rate(3.3)).linear_damping(0.1);
        let entity = 1 << 32 | u64::from(number);
        let shape =
            ShapeDef::default().density(UNIT_DENSITY).contact_events(true).user_data(entity);
        world.add(&body.user_data(entity), &shape, circle(0.5));
    }
    world.steer(|unit| Some(0.1 * (0.45 * side as f32 - unit.position())))?;
    world.run(10);
    Ok(world)
}

#[test]
fn a_packed_crowd_takes_at_most_250_bytes_a_unit() -> Outcome {
    let world = packed_crowd(150)?;
    let Counters { bodies, disc_pairs, .. } = world.counters();
    assert!(disc_pairs as f32 > 2.9 * bodies as f32, "{disc_pairs} pairs");
    let size = world.snapshot().len() / bodies;
    println!("{size} bytes a unit");
    assert!(size <= 250);
    Ok(())
}

#[test]
fn a_rollback_does_not_allocate_once_warm() -> Outcome {
    let melee = Melee::new(150);
    let mut world = melee.build(WorldDef::default())?;
    let mut states = Vec::new();
    for start in (0..200).step_by(20) {
        melee.play(&mut world, start..start + 20)?;
        states.push(world.clone());
    }
    states.iter().for_each(|state| world.clone_from(state));
    for state in states.iter().rev().chain(&states) {
        let allocations = allocation_counter::measure(|| world.clone_from(state));
        assert_eq!(allocations.count_total, 0);
        assert!(world.snapshot() == state.snapshot());
    }
    Ok(())
}

#[test]
fn a_rollback_undoes_edits_to_what_seldom_changes() -> Outcome {
    let make = |radius| {
        let mut world = World::new(&weightless()).unwrap();
        let body = world.add(&unit([0.0, 0.0]), &smooth(), circle(radius));
        (world, body)
    };
    let ((mut saved, body), (mut other, _)) = (make(0.5), make(0.7));
    let (mut world, shape) = (saved.clone(), saved.shape_of(body));
    // An unrelated world, which has had as many edits and clones, and so has equal revisions.
    drop(other.clone());
    for (round, radius) in [0.2, 0.3, 0.4].into_iter().enumerate() {
        // The target is edited, then the source, then both.
        for (edited, skips) in [(&mut world, 1), (&mut saved, 0)] {
            if round != skips {
                edited.shape_mut(shape)?.set_geometry(circle(radius + skips as f32))?;
            }
        }
        other.clone_from(&world);
        assert!(other.snapshot() == world.snapshot());
        world.clone_from(&saved);
        assert!(world.snapshot() == saved.snapshot());
    }
    Ok(())
}
