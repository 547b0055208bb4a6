//! What a program turns on to see contacts and casts as Box2D shows them: solved points, edited
//! manifolds, and queries that take each shape alone.

use physics::*;

use crate::support::*;

fn shape_of(world: &World, body: BodyId) -> ShapeRef<'_> {
    world.body(body).unwrap().shapes().next().unwrap()
}

fn points_of(world: &World, body: BodyId) -> Vec<SolvedPoint> {
    shape_of(world, body).solved_points().collect()
}

#[test]
fn solved_points_hold_a_load_twice_over_and_persist() -> Outcome {
    for (geometry, count) in [(Geometry::from(circle(0.5)), 1), (block(1.0, 1.0).into(), 2)] {
        let mut world = World::new(&WorldDef::default().enable_sleep(false))?;
        world.add_ground(&ShapeDef::default());
        let lower = world.add(&dynamic([0.0, 0.5]), &ShapeDef::default(), geometry);
        let upper = world.add(&dynamic([0.0, 1.5]), &ShapeDef::default(), geometry);
        let mut unlisted = world.clone();
        world.enable_solved_points(true);
        world.run(1);
        assert!(points_of(&world, lower).iter().all(|it| !it.persisted));
        world.run(59);
        unlisted.run(60);
        assert_eq!(world.state_hash(), unlisted.state_hash());
        assert!(points_of(&unlisted, lower).is_empty());

        let (points, weight) = (points_of(&world, lower), 10.0 * world.body(upper)?.mass());
        assert_eq!(points.len(), 2 * count);
        for (up, load) in [(1.0, weight), (-1.0, 2.0 * weight)] {
            let side = points.iter().filter(|it| it.normal.y * up > 0.99);
            assert!(
                side.clone().all(|it| it.persisted && (it.anchors[0].y - 0.5 * up).abs() < 0.01)
            );
            assert_near(side.map(|it| it.total_normal_impulse).sum::<f32>(), 2.0 * load * DT, 0.01);
        }
        world.enable_solved_points(false);
        world.run(1);
        assert!(points_of(&world, lower).is_empty());
    }
    Ok(())
}

#[test]
fn solved_points_outlast_a_bounce_and_a_pause() -> Outcome {
    // The greater gap is closed by continuous collision.
    for (path, (gap, speed)) in
        PATHS.into_iter().flat_map(|it| [(it, (0.0, 3.0)), (it, (0.3, 60.0))])
    {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        world.enable_solved_points(true);
        world.add_ground(&smooth().restitution(1.0));
        let ball = unit([0.0, 0.5 + gap]).linear_velocity([0.0, -speed]);
        let ball = world.add(&ball, &smooth().density(UNIT_DENSITY), circle(0.5));
        world.run(1);
        world.step(0.0, 4)?;
        let [point] = points_of(&world, ball)[..] else { panic!("a ball has one point") };
        assert_near(point.normal, [0.0, -1.0], 1e-5);
        assert_near(point.point, [0.0, 0.0], 0.02);
        assert_near(point.approach_speed, speed, 1e-3);
        assert!((0.99 * speed..=2.01 * speed).contains(&point.total_normal_impulse), "{point:?}");

        world.destroy_body(ball)?;
        let heir = world.add(&unit([0.0, 9.0]), &smooth(), circle(0.5));
        assert!(points_of(&world, heir).is_empty());
    }
    Ok(())
}

#[test]
fn a_pair_awaits_its_end_until_the_step_that_gives_it() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    world.add_ground(&smooth().contact_events(true));
    let ball = world.add(&unit([0.0, 0.5]), &smooth(), circle(0.5));
    world.run(1);
    let begin = world.contact_events().begin()[0];
    world.destroy_body(ball)?;
    assert!(world.pairs_awaiting_end().eq([[begin.shape_a, begin.shape_b]]));
    world.run(1);
    assert_eq!(world.pairs_awaiting_end().count(), 0);
    Ok(())
}

#[test]
fn a_hook_may_edit_the_manifold() -> Outcome {
    type Edit = fn(&mut Manifold);
    // A frictionless body under a normal (x, y) accelerates sideways at g·x·y.
    let edits: [(Edit, [f32; 2]); 5] = [
        (|it| it.points_mut().iter_mut().for_each(|it| it.separation += 0.1), [0.0, 0.4]),
        (|it| it.normal = it.normal.y * Vec2::new(0.02, 2.0), [0.5 * 0.1 * 0.25, 0.5]),
        (|it| it.truncate(0), [0.0, 0.5 - 5.0 * 0.25]),
        (|it| it.normal = Vec2::NAN, [0.0, 0.5]),
        (|it| it.points_mut()[0].separation = f32::INFINITY, [0.0, 0.5]),
    ];
    for (edit, end) in edits {
        for (geometry, is_ground_first) in [
            (Geometry::from(circle(0.5)), true),
            (circle(0.5).into(), false),
            (block(1.0, 1.0).into(), false),
        ] {
            let mut world = World::new(&WorldDef::default().enable_sleep(false))?;
            world.set_hooks(Hooks::default().pre_solve_manifold(move |contact, manifold| {
                // One that has fallen halfway through the ground is pushed out below.
                assert!((manifold.normal.y > 0.0) == is_ground_first || contact.separation < -0.5);
                assert!(manifold.points().iter().any(|it| it.point == contact.point));
                edit(manifold);
                true
            }));
            let add_ground = |world: &mut World| _ = world.add_ground(&smooth().pre_solve(true));
            is_ground_first.then(|| add_ground(&mut world));
            let body = world.add(&unit([0.0, 0.5]), &smooth(), geometry);
            (!is_ground_first).then(|| add_ground(&mut world));
            world.run(30);
            assert_near(world.at(body).x, end[0], 2e-3);
            assert_near(world.at(body).y, end[1], 0.02);
        }
    }
    Ok(())
}

#[test]
fn a_query_may_take_each_shape_alone() -> Outcome {
    let mut world = World::new(&weightless())?;
    for x in [0.0, 1.0] {
        world.add(&fixed([x, 0.0]), &smooth(), block(1.0, 1.0));
    }
    let rail = world.create_body(&fixed([0.0, 10.0]))?;
    world.create_chain(rail, &ChainDef::open([[5.0, 0.0], [-5.0, 0.0]]))?;
    let mover = Capsule::new([0.0, -0.1], [0.0, 0.1], 0.4)?;
    for seamless in [true, false] {
        let filter = QueryFilter::default().seamless(seamless);
        let hit = world.cast_ray_closest([0.0, 0.0], [2.0, 0.0], &filter)?;
        assert_eq!(hit.map(|it| it.fraction), (!seamless).then_some(0.25));
        let fraction = world.cast_mover(mover, [0.0, 8.5], [0.0, 2.0], &filter)?;
        assert_near(fraction, if seamless { 1.0 } else { 0.5 }, 0.01);
        assert_eq!(
            world.collide_mover(mover, [0.0, 9.6], &filter)?.count(),
            usize::from(!seamless)
        );
    }
    Ok(())
}

#[test]
fn a_query_may_ignore_masks() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        for (x, category, mask) in [(0.0, 1, 0), (2.0, 1, 2), (4.0, 2, 0)] {
            let filter = Filter::default().category(category).mask(mask);
            world.add(&unit([x, 0.0]), &smooth().filter(filter), circle(0.5));
        }
        world.run(1);
        for (ignore_masks, count) in [(false, 0), (true, 2)] {
            let filter = QueryFilter::default().mask(1).ignore_masks(ignore_masks);
            assert_eq!(world.overlap_aabb(Aabb::around(Vec2::ZERO, 9.0), &filter)?.count(), count);
        }
    }
    Ok(())
}

#[test]
fn a_copy_that_follows_every_step_keeps_up_with_sleepers_and_new_contacts() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    world.add(&fixed([0.0, -1.0]), &ShapeDef::default(), block(1000.0, 2.0));
    for index in 0..400 {
        // Every fortieth lands later, on a box that has fallen asleep.
        let x = 2.0 * index as f32 - 400.0;
        world.add(&dynamic([x, 0.5]), &ShapeDef::default(), block(1.0, 1.0));
        if index % 40 == 0 {
            world.add(
                &dynamic([x, 4.0 + 0.02 * index as f32]),
                &ShapeDef::default(),
                block(1.0, 1.0),
            );
        }
    }
    let mut copy = world.clone();
    for _ in 0..120 {
        world.run(1);
        copy.clone_from(&world);
        assert!(copy.snapshot() == world.snapshot());
    }
    Ok(())
}
