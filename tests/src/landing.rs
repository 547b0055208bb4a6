//! Nothing visibly sinks into what it lands on.

use physics::*;

use crate::support::*;

const PLATFORM: u64 = 1;

/// The deepest that a landing may go, in metres.
const MAX_DEPTH: f32 = 0.03;

/// The lowest that a body's shapes get in `steps` steps of `dt`, relative to the origin of `ground`.
fn lowest(world: &mut World, [body, ground]: [BodyId; 2], dt: f32, steps: u32) -> f32 {
    let heights = (0..steps).map(|_| {
        world.step(dt, 4).unwrap();
        let bottoms = world.body(body).unwrap().shapes().map(|shape| shape.aabb().min.y);
        bottoms.min_by(f32::total_cmp).unwrap() - world.at(ground).y
    });
    heights.min_by(f32::total_cmp).unwrap()
}

/// The hook of the manual.
fn one_way(scale: f32) -> Hooks {
    Hooks::default().pre_solve(move |contact| {
        let on_platform = contact.seen_from(|user_data| user_data == PLATFORM);
        on_platform.is_none_or(|it| it.normal.y > 0.9 && it.separation > -0.1 * scale)
    })
}

/// Drops a ball and a box from 100 heights onto a ledge whose top is at its origin.
fn check_one_way(hooks: &Hooks, ledge: &BodyDef, scale: f32, dt: f32) -> Outcome {
    let forms: [Geometry; 2] = [circle(0.5 * scale).into(), block(scale, scale).into()];
    for (path, form) in PATHS.into_iter().flat_map(|path| forms.map(|form| (path, form))) {
        for height in (1..=100).map(|tenths| 0.1 * tenths as f32) {
            let def = WorldDef::default().length_scale(scale).gravity([0.0, -10.0 * scale]);
            let mut world = World::new(&def.enable_disc_path(path))?;
            world.set_hooks(hooks.clone());
            let slab =
                Polygon::make_offset_box(2.0 * scale, 0.1 * scale, [0.0, -0.1 * scale], 0.0)?;
            let ledge = world.add(ledge, &smooth().pre_solve(true).user_data(PLATFORM), slab);
            let body = world.add(&dynamic([0.0, (0.5 + height) * scale]), &smooth(), form);
            let depth = -lowest(&mut world, [body, ledge], dt, (2.0 / dt) as u32) / scale;
            assert!((-0.001..MAX_DEPTH).contains(&depth), "{depth} deep from {height}: {form:?}");
        }
    }
    Ok(())
}

#[test]
fn everything_lands_on_a_one_way_platform_at_any_scale_and_tick_rate() -> Outcome {
    for (scale, dt) in [(1.0, DT), (1.0, 1.0 / 20.0), (64.0, DT), (0.05, 1.0 / 30.0)] {
        check_one_way(&one_way(scale), &fixed([0.0, 0.0]), scale, dt)?;
    }
    Ok(())
}

#[test]
fn everything_lands_on_a_kinematic_one_way_platform() -> Outcome {
    for speed in [0.0, 3.0, -1.0] {
        let lift = BodyDef::new(BodyType::Kinematic).linear_velocity([0.0, speed]);
        check_one_way(&one_way(1.0), &lift, 1.0, DT)?;
    }
    Ok(())
}

#[test]
fn the_hook_is_shown_a_landing_body_where_it_meets_the_platform() -> Outcome {
    let feet_are_above = Hooks::default().pre_solve(|contact| {
        let on_platform = contact.seen_from(|user_data| user_data == PLATFORM);
        on_platform.is_none_or(|it| it.shape_b.transform.position.y > 0.5 - MAX_DEPTH)
    });
    check_one_way(&feet_are_above, &fixed([0.0, 0.0]), 1.0, DT)
}

/// A level floor at y = 0: a slab, tiles, a chain, a segment or a half-plane.
fn add_floor(world: &mut World, kind: usize) -> Result<BodyId, Error> {
    let (ground, plain) = (world.create_body(&BodyDef::default())?, ShapeDef::default());
    let tile = |x: i32| Polygon::make_offset_box(0.5, 0.5, [x as f32 + 0.5, -0.5], 0.0).unwrap();
    let shapes: Vec<Geometry> = match kind {
        0 => vec![Polygon::make_offset_box(90.0, 0.5, [0.0, -0.5], 0.0)?.into()],
        1 => (-90..90).map(|x| tile(x).into()).collect(),
        2 => vec![Segment::new([-90.0, 0.0], [90.0, 0.0])?.into()],
        3 => vec![HalfPlane::below(0.0)?.into()],
        _ => {
            let chain = ChainDef::open((-90..=90).rev().map(|x| [x as f32, 0.0]));
            return world.create_chain(ground, &chain).map(|_| ground);
        }
    };
    shapes.into_iter().try_for_each(|it| world.create_shape(ground, &plain, it).map(drop))?;
    Ok(ground)
}

#[test]
fn no_shape_sinks_into_any_floor_at_any_speed_size_or_angle() -> Outcome {
    let (mut random, mut failures) = (fastrand::Rng::with_seed(5), Vec::new());
    for (kind, path) in (0..5).flat_map(|kind| PATHS.map(|path| (kind, path))) {
        let mut floor = World::new(&WorldDef::default().enable_disc_path(path))?;
        let ground = add_floor(&mut floor, kind)?;
        for index in 0..240 {
            let size = [0.2, 1.0, 6.0][index % 3];
            let form: Geometry = match index / 3 % 4 {
                0 => circle(0.5 * size).into(),
                1 => block(size, size).into(),
                2 => block(size, 0.25 * size).into(),
                _ => Capsule::new([-0.3 * size, 0.0], [0.3 * size, 0.0], 0.2 * size)?.into(),
            };
            let speed = [1.0, 5.0, 12.0, 40.0, 150.0][index / 12 % 5];
            let angle = if index < 60 { 0.0 } else { 3.0 * random.f32() };
            let start = [random.f32(), size + (0.1 + 0.02 * speed) * random.f32()];
            let velocity = [0.3 * speed * (random.f32() - 0.5), -speed];
            let (mut world, def) = (floor.clone(), dynamic(start).angle(angle));
            let body = world.add(&def.linear_velocity(velocity), &ShapeDef::default(), form);
            let depth = -lowest(&mut world, [body, ground], DT, 70);
            if depth > MAX_DEPTH {
                failures.push((kind, size, index / 3 % 4, speed, depth));
            }
        }
    }
    assert!(failures.is_empty(), "{} sink: {failures:.3?}", failures.len());
    Ok(())
}

#[test]
fn a_box_that_lands_flat_across_tiles_stops_without_turning() -> Outcome {
    for (kind, k) in [1, 4].into_iter().flat_map(|kind| (0..40).map(move |k| (kind, k as f32))) {
        let mut world = World::new(&WorldDef::default())?;
        add_floor(&mut world, kind)?;
        let def = dynamic([0.025 * k, 2.05 + 0.01 * k]).linear_velocity([0.0, -30.0]);
        let body = world.add(&def, &ShapeDef::default(), block(1.0, 1.0));
        world.run(10);
        assert_near(world.at(body), [0.025 * k, 0.5], 0.005);
        assert_near(world.body(body)?.angle(), 0.0, 0.005);
    }
    Ok(())
}

#[test]
fn a_post_or_a_slab_that_lands_flat_does_not_tilt_wherever_a_step_ends() -> Outcome {
    for [width, height] in [[0.5, 2.0], [2.0, 0.3], [2.0, 1.0]] {
        for (speed, phase) in
            [5.0, 13.0, 30.0].into_iter().flat_map(|it| (0..100).map(move |k| (it, k)))
        {
            let mut world = World::new(&WorldDef::default())?;
            world.add_ground(&ShapeDef::default());
            let def = dynamic([0.0, 0.5 * height + 0.5 + speed * DT * 0.01 * phase as f32]);
            let def = def.linear_velocity([0.0, -speed]);
            let body = world.add(&def, &ShapeDef::default(), block(width, height));
            for _ in 0..40 {
                world.run(1);
                let tilt = world.body(body)?.angle().to_degrees();
                assert!(tilt.abs() < 0.5, "{width} by {height} at {speed}, {phase}: {tilt}");
            }
        }
    }
    Ok(())
}

#[test]
fn no_unit_of_a_crowd_sinks_into_the_wall_that_it_walks_into() -> Outcome {
    for (kind, path) in [1, 4].into_iter().flat_map(|kind| PATHS.map(|path| (kind, path))) {
        for dt in [DT, 1.0 / 20.0, 1.0 / 15.0] {
            let mut world = World::new(&weightless().enable_disc_path(path))?;
            add_floor(&mut world, kind)?;
            // Every tenth runs, and so is faster than the search for contacts expects.
            let units: Vec<_> = (0..100)
                .map(|index| {
                    let speed = if index % 10 == 1 { 7.0 } else { 3.0 };
                    let def = unit([1.51 * index as f32 - 80.0, 1.0 + 0.0043 * index as f32]);
                    world.add(&def.linear_velocity([1.0, -speed]), &smooth(), circle(0.5))
                })
                .collect();
            for _ in 0..30 {
                world.step(dt, 4)?;
                assert!(units.iter().all(|&it| world.at(it).y > 0.5 - MAX_DEPTH));
            }
            let end = |index: usize| [1.51 * index as f32 - 80.0 + 30.0 * dt, 0.5];
            (0..100).for_each(|index| assert_near(world.at(units[index]), end(index), 0.01));
        }
    }
    Ok(())
}

#[test]
fn nothing_sinks_into_a_dynamic_floor_or_loses_time_on_it() -> Outcome {
    let forms: [(bool, Geometry); 3] =
        [(true, circle(0.5).into()), (false, circle(0.5).into()), (true, block(1.0, 1.0).into())];
    for ((path, form), sleeps) in forms.into_iter().flat_map(|it| [(it, true), (it, false)]) {
        for height in (1..=60).map(|it| 0.013 * (it * it) as f32) {
            let def = WorldDef::default().enable_disc_path(path).enable_sleep(sleeps);
            let mut world = World::new(&def)?;
            world.add_ground(&ShapeDef::default());
            let slab = Polygon::make_offset_box(20.0, 0.1, [0.0, -0.1], 0.0)?;
            let raft = world.add(&dynamic([0.0, 0.2]), &ShapeDef::default(), slab);
            let def = dynamic([-8.0, 0.7 + height]).linear_velocity([4.0, 0.0]);
            let body = world.add(&def, &smooth(), form);
            let depth = -lowest(&mut world, [body, raft], DT, 240);
            assert!(depth < MAX_DEPTH, "{depth} deep from {height}: {form:?}");
            assert_near(world.at(body), [8.0, 0.7], 0.03);
        }
    }
    Ok(())
}

#[test]
fn a_ball_gains_no_height_on_a_dynamic_floor() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&WorldDef::default().enable_disc_path(path))?;
        world.add_ground(&ShapeDef::default());
        let elastic = smooth().restitution(1.0);
        world.add(&dynamic([0.0, 0.5]), &elastic.clone().density(1000.0), block(4.0, 1.0));
        let ball = world.add(&dynamic([0.0, 9.5]), &elastic, circle(0.5));
        let mut highest_late = 0.0;
        for step in 0..1200 {
            world.run(1);
            let height = world.at(ball).y;
            assert!(height < 9.55, "{height} at step {step}");
            highest_late = if step > 1000 && height > highest_late { height } else { highest_late };
        }
        assert!(highest_late > 9.0, "{highest_late}");
    }
    Ok(())
}

#[test]
fn a_thin_floor_catches_what_comes_into_its_corner_or_drifts_with_it() -> Outcome {
    // The floor's speed and the ball's, whether a wall stands on the floor, and whether the ball is a bullet.
    let cases = [
        (0.0, [10.0, -20.0], true, false),
        (4.0, [4.0, -25.0], false, false),
        (0.0, [0.0, -1.2], false, true),
    ];
    for ((drift, velocity, has_wall, is_bullet), phase) in
        cases.into_iter().flat_map(|it| (0..40).map(move |at| (it, at)))
    {
        let mut world = World::new(&WorldDef::default().gravity([0.0, -0.1]))?;
        let slab = Polygon::make_offset_box(20.0, 0.1, [0.0, -0.1], 0.0)?;
        let raft = dynamic([0.0, 0.0]).gravity_scale(0.0).linear_velocity([drift, 0.0]);
        let raft = world.add(&raft, &smooth().density(1000.0), slab);
        if has_wall {
            world.add(&fixed([1.65, 3.1]), &smooth(), block(1.0, 6.0));
        }
        let ball = dynamic([0.0, 1.5 + 0.03 * phase as f32]).linear_velocity(velocity);
        let ball = world.add(&ball.bullet(is_bullet), &smooth(), circle(0.15));
        let depth = -lowest(&mut world, [ball, raft], 0.05, 60);
        assert!(
            (-0.001..MAX_DEPTH).contains(&depth),
            "{depth} deep at {velocity:?}, phase {phase}"
        );
    }
    Ok(())
}

#[test]
fn nothing_sinks_into_a_small_body_that_lies_on_the_ground() -> Outcome {
    let forms: [Geometry; 2] = [circle(0.4).into(), block(0.8, 0.8).into()];
    let floors: [(Geometry, f32); 3] =
        [(block(1.0, 1.0).into(), 0.5), (circle(0.5).into(), 0.5), (block(0.9, 0.4).into(), 0.2)];
    for (form, (floor, half_height)) in forms.into_iter().flat_map(|it| floors.map(|on| (it, on))) {
        // In long sub-steps a floor that is lighter than what lands on it is squeezed like a spring.
        let settings = [(true, true, DT, 1.0), (false, false, DT, 1.0), (true, false, 0.05, 3.0)];
        for (path, sleeps, dt, density) in settings {
            for height in (1..40).map(|it| 0.013 * (it * it) as f32) {
                let def = WorldDef::default().enable_disc_path(path).enable_sleep(sleeps);
                let (mut world, plain) = (World::new(&def)?, ShapeDef::default());
                world.add_ground(&plain);
                let floor =
                    world.add(&dynamic([0.0, half_height]), &plain.clone().density(density), floor);
                let apart = half_height + 0.4;
                let body = world.add(&dynamic([0.0, half_height + apart + height]), &plain, form);
                let mut depth = -height;
                for _ in 0..((0.2 * height).sqrt() / dt) as u32 + 8 {
                    world.step(dt, 4)?;
                    let now = apart - world.at(body).distance(world.at(floor));
                    depth = if now > depth { now } else { depth };
                }
                assert!(depth.abs() < MAX_DEPTH, "{depth} from {height}: {form:?}");
            }
        }
    }
    Ok(())
}

#[test]
fn a_boulder_loses_no_time_to_the_dust_that_floats_in_its_way() -> Outcome {
    for (path, weight) in PATHS.into_iter().flat_map(|path| [(path, 0.0), (path, 0.01)]) {
        let mut world = World::new(&WorldDef::default().enable_disc_path(path))?;
        for index in 0..20 {
            let at = [[-0.45, 0.45][index % 2], -2.0 - 0.9 * index as f32];
            world.add(&dynamic(at).gravity_scale(weight), &smooth().density(0.001), circle(0.05));
        }
        let boulder = world.add(&dynamic([0.0, 0.0]), &smooth(), circle(0.5));
        world.run(120);
        assert_near(world.at(boulder).y, -0.5 * 10.0 * 2.0 * 2.0, 0.06);
    }
    Ok(())
}
