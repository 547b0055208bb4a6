//! Falling asleep, and waking.

use physics::*;

use crate::support::*;

#[test]
fn a_sleeper_falls_when_its_support_goes() -> Outcome {
    let edits: [fn(&mut World, BodyId) -> Outcome; 4] = [
        |world, slab| {
            let aside = Polygon::make_offset_box(1.0, 0.5, [20.0, 0.0], 0.0)?;
            world.shape_mut(world.shape_of(slab))?.set_geometry(aside)
        },
        |world, slab| world.destroy_body(slab),
        |world, slab| world.body_mut(slab).map(|mut slab| slab.set_enabled(false)),
        |world, slab| world.body_mut(slab)?.set_transform([20.0, -0.5], 0.0),
    ];
    let loads: [(BodyDef, Geometry); 2] =
        [(dynamic([0.0, 0.5]), block(1.0, 1.0).into()), (unit([0.0, 0.5]), circle(0.5).into())];
    for (edit, (def, geometry)) in
        edits.iter().flat_map(|edit| loads.iter().map(move |load| (edit, load)))
    {
        let mut world = World::new(&WorldDef::default())?;
        let slab = world.add(&fixed([0.0, -0.5]), &smooth(), block(4.0, 1.0));
        let load = world.add(def, &smooth(), geometry);
        world.run(60);
        assert!(!world.awake(load));
        edit(&mut world, slab)?;
        world.run(1);
        assert!(world.awake(load));
        world.run(29);
        assert_near(0.5 - world.at(load).y, 1.25, 0.1);
    }
    Ok(())
}

#[test]
fn a_body_at_rest_does_not_fall_asleep_as_its_support_slides_away() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    let tray = BodyDef::new(BodyType::Kinematic).position([0.0, -0.5]).linear_velocity([30.0, 0.0]);
    world.add(&tray, &smooth(), block(60.0, 1.0));
    let load = world.add(&unit([0.0, 0.5]), &smooth(), circle(0.5));
    world.run(150);
    assert!(world.at(load).y < -5.0);
    Ok(())
}

#[test]
fn a_struck_row_of_sleepers_wakes_whole_and_keeps_the_momentum() -> Outcome {
    for (path, made_asleep) in PATHS.into_iter().flat_map(|path| [(path, false), (path, true)]) {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let row: Vec<_> = (0..5)
            .map(|i| world.add(&unit([i as f32, 0.0]).awake(!made_asleep), &smooth(), circle(0.5)))
            .collect();
        let bystander = world.add(&unit([0.0, 1.5]).awake(!made_asleep), &smooth(), circle(0.5));
        world.run(if made_asleep { 0 } else { 40 });
        assert!(row.iter().all(|&body| !world.awake(body)));

        let striker =
            world.add(&unit([-3.0, 0.0]).linear_velocity([6.0, 0.0]), &smooth(), circle(0.5));
        while !world.awake(row[0]) {
            world.run(1);
        }
        assert!(row.iter().all(|&body| world.awake(body)) && !world.awake(bystander));
        let total: f32 = row.iter().chain([&striker]).map(|&body| world.velocity(body).x).sum();
        assert_near(total, 6.0, 1e-4);
    }
    Ok(())
}

#[test]
fn boxes_and_discs_wake_each_other() -> Outcome {
    let kinds: [(bool, Geometry); 2] =
        [(true, circle(0.5).into()), (false, block(1.0, 1.0).into())];
    for (sleeper, mover) in kinds.iter().flat_map(|a| kinds.iter().map(move |b| (a, b))) {
        let mut world = World::new(&weightless())?;
        let target =
            world.add(&dynamic([8.0, 0.0]).fixed_rotation(sleeper.0), &smooth(), sleeper.1);
        let def = dynamic([0.0, 0.0]).fixed_rotation(mover.0).linear_velocity([4.0, 0.0]);
        let striker = world.add(&def, &smooth(), mover.1);
        world.run(90);
        assert!(!world.awake(target));
        world.run(30);
        let masses = [world.body(striker)?.mass(), world.body(target)?.mass()];
        assert_near(world.velocity(target).x, 4.0 * masses[0] / (masses[0] + masses[1]), 0.02);
    }
    Ok(())
}

#[test]
fn a_stack_wakes_with_its_impulses_and_does_not_sag() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&WorldDef::default().enable_disc_path(path))?;
        world.add_ground(&smooth());
        let stack: Vec<_> = (0..12)
            .map(|i| world.add(&unit([0.0, 0.5 + i as f32]), &smooth(), circle(0.5)))
            .collect();
        world.run(300);
        assert_eq!(world.counters().sleeping_bodies, 12);
        world.body_mut(stack[0])?.set_awake(true);
        world.run(1);
        assert_eq!(world.counters().awake_bodies, 12);
        // Without the stored impulses, the top would gain most of g·dt = 0.17.
        assert_near(world.velocity(stack[11]), [0.0, 0.0], 0.01);
    }
    Ok(())
}

#[test]
fn resting_units_leave_the_step_while_others_move() -> Outcome {
    let mut world = World::new(&weightless())?;
    for i in 0..900 {
        world.add(&unit([(i % 30) as f32, (i / 30) as f32]), &smooth(), circle(0.5));
    }
    let walker = world.add(&unit([-1.2, 0.0]).linear_velocity([0.0, 1.0]), &smooth(), circle(0.5));
    world.run(60);
    let counters = world.counters();
    assert_eq!((counters.awake_bodies, counters.sleeping_bodies, counters.disc_pairs), (1, 900, 0));
    let moved: Vec<_> =
        world.moved_bodies().map(|moved| (moved.body, moved.transform.position)).collect();
    assert_eq!(moved, [(walker, world.at(walker))]);
    Ok(())
}

#[test]
fn a_body_is_reported_once_as_it_falls_asleep() -> Outcome {
    let mut world = World::new(&weightless())?;
    let bodies =
        [unit([0.0, 0.0]), dynamic([5.0, 0.0])].map(|def| world.add(&def, &smooth(), circle(0.5)));
    let mut asleep = Vec::new();
    for _ in 0..60 {
        world.run(1);
        asleep
            .extend(world.moved_bodies().filter(|moved| moved.fell_asleep).map(|moved| moved.body));
    }
    assert_eq!(asleep, bodies);
    Ok(())
}

#[test]
fn sleep_obeys_its_switches() -> Outcome {
    let mut world = World::new(&weightless())?;
    let restless = world.add(&unit([0.0, 0.0]).enable_sleep(false), &smooth(), circle(0.5));
    let neighbour = world.add(&unit([1.0, 0.0]), &smooth(), circle(0.5));
    let drifter = unit([9.0, 0.0]).linear_velocity([0.3, 0.0]).sleep_threshold(0.5);
    let drifter = world.add(&drifter, &smooth(), circle(0.5));
    let crawler =
        BodyDef::new(BodyType::Kinematic).position([0.0, 9.0]).linear_velocity([0.001, 0.0]);
    let crawler = world.add(&crawler, &smooth(), circle(0.5));
    let nudged = world.add(&unit([0.0, 20.0]), &smooth().density(UNIT_DENSITY), circle(0.5));
    for _ in 0..120 {
        world.body_mut(nudged)?.apply_force_to_center([0.01, 0.0])?;
        world.run(1);
    }
    assert_eq!(
        [restless, neighbour, drifter, crawler].map(|body| world.awake(body)),
        [true, true, false, true]
    );
    assert_eq!(world.velocity(drifter), Vec2::ZERO);
    assert_near(world.velocity(nudged).x, 0.02, 1e-5);

    world.body_mut(drifter)?.set_linear_velocity([0.0, 0.0])?;
    assert!(!world.awake(drifter));
    world.enable_sleep(false);
    world.run(60);
    assert!(world.awake(drifter));
    Ok(())
}

#[test]
fn a_body_put_to_sleep_hangs_until_it_is_woken() -> Outcome {
    for def in [unit([0.0, 5.0]), dynamic([0.0, 5.0])] {
        let mut world = World::new(&WorldDef::default())?;
        let body = world.add(&def, &smooth(), circle(0.5));
        world.run(10);
        world.body_mut(body)?.set_awake(false);
        let height = world.at(body).y;
        assert!(!world.awake(body));
        world.run(10);
        assert_eq!(
            (world.at(body).y, world.velocity(body), world.awake(body)),
            (height, Vec2::ZERO, false)
        );
        world.set_gravity([0.0, 10.0])?;
        world.run(6);
        assert_near(world.velocity(body), [0.0, 1.0], 1e-4);
    }
    Ok(())
}

#[test]
fn a_body_that_falls_asleep_as_it_leaves_a_shape_gets_its_end_event() -> Outcome {
    let (mut world, watched) = (World::new(&weightless())?, smooth().contact_events(true));
    let ledge = world.add(&BodyDef::new(BodyType::Static), &watched, block(1.0, 1.0));
    let def = dynamic([0.0, 1.0]).linear_velocity([0.0, 2.0]).sleep_threshold(5.0);
    let jumper = world.add(&def, &watched, block(1.0, 1.0));
    // The box touches at the start of this step, and is asleep over a metre away at its end.
    world.step(0.6, 4)?;
    assert_eq!(world.contact_events().begin().len(), 1);
    assert!(!world.body(jumper)?.is_awake() && world.at(jumper).y > 2.0);

    world.destroy_body(ledge)?;
    let mut world = World::from_snapshot(&world.snapshot())?;
    world.run(1);
    assert_eq!(world.contact_events().end().len(), 1);
    Ok(())
}

#[test]
fn sleeping_on_any_type_of_body_ends_no_touch() -> Outcome {
    for floor in [BodyType::Static, BodyType::Kinematic] {
        let (mut world, watched) =
            (World::new(&WorldDef::default())?, smooth().contact_events(true));
        world.add(&BodyDef::new(floor), &watched, block(10.0, 1.0));
        // A kinematic floor is asleep before the bodies are added.
        world.run(60);
        world.add(&dynamic([-2.0, 1.1]), &watched, block(1.0, 1.0));
        world.add(&unit([2.0, 1.1]), &watched, circle(0.5));
        let mut begun = 0;
        for _ in 0..120 {
            world.run(1);
            begun += world.contact_events().begin().len();
            assert!(world.contact_events().end().is_empty());
        }
        assert_eq!((begun, world.counters().awake_bodies), (2, 0));
    }
    Ok(())
}

#[test]
fn edits_wake_the_sleepers_that_they_touch_however_many_came_before() -> Outcome {
    for path in [true, false] {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let sleeper =
            |world: &mut World, x| world.add(&unit([x, 0.0]).awake(false), &smooth(), circle(0.5));
        let [early, apart] = [10.0, 20.0].map(|x| sleeper(&mut world, x));
        world.run(1);
        (0..300).for_each(|_| _ = world.add(&unit([0.0, 0.0]), &smooth(), circle(0.5)));
        let (late, told) =
            (sleeper(&mut world, 30.0), world.add(&unit([40.0, 0.0]), &smooth(), circle(0.5)));
        world.body_mut(told)?.set_awake(false);
        let saved = world.clone();
        for _ in 0..2 {
            for body in [early, late, told] {
                assert!(!world.awake(body));
                world.add(&fixed(world.at(body) + Vec2::X), &smooth(), circle(0.5));
                assert!(world.awake(body));
            }
            world.add(&fixed([21.5, 0.0]), &smooth(), circle(0.5));
            assert!(!world.awake(apart));
            world.clone_from(&saved);
        }
    }
    Ok(())
}

#[test]
fn a_body_put_to_sleep_wakes_if_resting_bodies_link_it_to_a_restless_one() -> Outcome {
    for (path, has_restless) in [(true, true), (true, false), (false, true), (false, false)] {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let row = [0.0, 1.0, 2.0, 3.0].map(|x| world.add(&unit([x, 0.0]), &smooth(), circle(0.5)));
        world.body_mut(row[3])?.enable_sleep(false);
        world.run(40);
        if !has_restless {
            world.body_mut(row[3])?.enable_sleep(true);
            world.body_mut(row[3])?.set_awake(false);
        }
        world.body_mut(row[0])?.set_awake(false);
        world.run(1);
        assert_eq!(row.map(|body| world.awake(body)), [has_restless; 4]);
    }
    Ok(())
}

#[test]
fn sleepers_can_be_kept_asleep_through_edits() -> Outcome {
    let edits: [fn(&mut World, [BodyId; 3]) -> Outcome; 4] = [
        |world, _| world.set_gravity([5.0, 0.0]),
        |world, [slab, ..]| world.body_mut(slab)?.set_transform([20.0, -0.5], 0.0),
        |world, [_, low, _]| world.shape_mut(world.shape_of(low))?.set_friction(0.1),
        |world, [_, low, high]| {
            world.create_joint(&JointDef::new(low, high, JointKind::Filter)).map(drop)
        },
    ];
    for (edit, settling_steps) in edits.iter().flat_map(|edit| [(edit, 0), (edit, 60)]) {
        let mut world = World::new(&WorldDef::default())?;
        let slab = world.add(&fixed([0.0, -0.5]), &smooth(), block(4.0, 1.0));
        let low = world.add(&dynamic([0.0, 0.5]).awake(false), &smooth(), block(1.0, 1.0));
        let high = world.add(&unit([0.0, 1.5]).awake(false), &smooth(), circle(0.5));
        let falling = world.add(&dynamic([50.0, 0.0]), &smooth(), circle(0.5));
        world.run(settling_steps);

        world.keep_asleep(|world| edit(world, [slab, low, high]))?;
        world.validate()?;
        assert!(!world.awake(low) && !world.awake(high) && world.awake(falling));
        world.run(30);
        assert!(!world.awake(low) && !world.awake(high) && world.awake(falling));
        assert_near(world.at(high), [0.0, 1.5], 0.01);

        world.set_gravity([0.0, -1.0])?;
        assert!(world.awake(low) && world.awake(high), "later edits wake as usual");
    }
    Ok(())
}
