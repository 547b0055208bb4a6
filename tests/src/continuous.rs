//! Fast and crushed bodies against thin walls.

use physics::*;

use crate::support::*;

/// Walls of each kind whose near face is at x = 10, from y = −20 to 20.
fn add_wall(world: &mut World, kind: usize) -> Outcome {
    let ground = world.create_body(&fixed([10.0, 0.0]))?;
    let geometry: Geometry = match kind {
        0 => Polygon::make_offset_box(0.05, 20.0, [0.05, 0.0], 0.0)?.into(),
        1 => Segment::new([0.0, -20.0], [0.0, 20.0])?.into(),
        2 => HalfPlane::right_of(0.0)?.into(),
        _ => {
            let chain = ChainDef::open((-20..=20).map(|y| [0.0, -y as f32]));
            return world.create_chain(ground, &chain.material(smooth().material)).map(drop);
        }
    };
    world.create_shape(ground, &smooth(), geometry).map(drop)
}

#[test]
fn a_fast_circle_stops_at_a_thin_wall() -> Outcome {
    for (kind, is_locked) in (0..4).flat_map(|kind| [(kind, true), (kind, false)]) {
        let mut world = World::new(&weightless())?;
        add_wall(&mut world, kind)?;
        let body = dynamic([0.0, 0.0]).linear_velocity([240.0, 0.0]).fixed_rotation(is_locked);
        let body = world.add(&body, &smooth(), circle(0.1));
        for _ in 0..10 {
            world.run(1);
            assert!(world.at(body).x <= 9.93);
        }
        assert_near(world.at(body), [9.9, 0.0], 0.02);
        assert_near(world.velocity(body), [0.0, 0.0], 0.01);
    }
    Ok(())
}

#[test]
fn without_continuous_collision_it_passes() -> Outcome {
    let mut world = World::new(&weightless().enable_continuous(false))?;
    add_wall(&mut world, 0)?;
    let body = world.add(&unit([0.0, 0.0]).linear_velocity([240.0, 0.0]), &smooth(), circle(0.1));
    world.run(10);
    assert_near(world.at(body).x, 40.0, 1e-3);
    Ok(())
}

#[test]
fn no_shape_escapes_a_thin_pen_at_any_speed_or_spin() -> Outcome {
    let corners = [[-5.0, -4.0], [0.0, 5.0], [6.0, -3.0]].map(Vec2::from);
    let sides = [0, 1, 2].map(|index| [corners[index], corners[(index + 1) % 3]]);
    let forms: [Geometry; 4] = [
        circle(0.05).into(),
        block(0.1, 0.1).into(),
        block(1.0, 0.05).into(),
        Capsule::new([-0.2, 0.0], [0.2, 0.0], 0.05)?.into(),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for is_chain in [true, false] {
        let mut world = World::new(&WorldDef::default())?;
        let ground = world.create_body(&BodyDef::default())?;
        if is_chain {
            world.create_chain(ground, &ChainDef::closed(corners))?;
        }
        for [a, b] in sides.into_iter().filter(|_| !is_chain) {
            world.create_shape(ground, &smooth(), Segment::new(a, b)?)?;
        }
        let bodies: Vec<_> = (0..120)
            .map(|index| {
                let mut signed = || 2.0 * random.f32() - 1.0;
                let def = dynamic([signed(), signed()])
                    .fixed_rotation(index % 3 == 0)
                    .bullet(index % 5 == 0);
                let def = def
                    .linear_velocity([300.0 * signed(), 300.0 * signed()])
                    .angular_velocity(40.0 * signed());
                world.add(&def, &ShapeDef::default().restitution(0.9), forms[index % 4])
            })
            .collect();
        for step in 0..300 {
            world.run(1);
            for (index, at) in bodies.iter().map(|&body| world.at(body)).enumerate() {
                let is_inside = sides.iter().all(|&[a, b]| (b - a).perp_dot(at - a) < 0.0);
                assert!(is_inside, "body {index} is at {at} after step {step}");
            }
        }
    }
    Ok(())
}

#[test]
fn only_a_bullet_hits_a_dynamic_body() -> Outcome {
    let targets: [(_, Geometry); 2] = [(true, circle(0.2).into()), (false, block(0.1, 2.0).into())];
    for ((is_locked, geometry), is_bullet) in
        targets.into_iter().flat_map(|it| [(it, true), (it, false)])
    {
        let mut world = World::new(&weightless())?;
        let target = world.add(&dynamic([9.0, 0.0]).fixed_rotation(is_locked), &smooth(), geometry);
        world.run(60);
        let shot = dynamic([0.0, 0.0]).linear_velocity([120.0, 0.0]).bullet(is_bullet);
        let shot = world.add(&shot, &smooth(), circle(0.05));
        world.run(10);
        let (light, heavy) = (world.body(shot)?.mass(), world.body(target)?.mass());
        let shared = 120.0 * light / (light + heavy);
        assert_near(world.velocity(target).x, if is_bullet { shared } else { 0.0 }, 0.05);
    }
    Ok(())
}

#[test]
fn a_bullet_meets_a_plate_that_comes_at_it() -> Outcome {
    for (speed, k) in [1.0, 10.0, 200.0].into_iter().flat_map(|it| (0..50).map(move |k| (it, k))) {
        let mut world = World::new(&weightless())?;
        let plate = BodyDef::new(BodyType::Kinematic).position([10.0 + 0.11 * k as f32, 0.0]);
        let plate = world.add(&plate.linear_velocity([-speed, 0.0]), &smooth(), block(0.1, 4.0));
        let shot = dynamic([0.0, 0.0]).linear_velocity([120.0, 0.0]).bullet(true);
        let shot = world.add(&shot, &smooth(), circle(0.05));
        world.run(15);
        assert!(world.at(shot).x < world.at(plate).x);
        assert_near(world.velocity(shot).x, -speed, 0.05);
    }
    Ok(())
}

#[test]
fn a_low_safety_factor_makes_the_first_overlap_shallow() -> Outcome {
    for (path, factor, depth) in
        PATHS.into_iter().flat_map(|it| [(it, 0.5, 0.014), (it, 0.05, 0.0)])
    {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        add_wall(&mut world, 0)?;
        let body =
            world.add(&unit([9.479, 0.0]).linear_velocity([2.1, 0.0]), &smooth(), circle(0.5));
        world.body_mut(body)?.set_safety_factor(factor)?;
        assert!(world.body_mut(body)?.set_safety_factor(f32::NAN).is_err());
        world.run(1);
        assert_near(world.at(body).x, 9.5 + depth, 0.002);
    }
    Ok(())
}

#[test]
fn a_crowd_cannot_shove_a_small_unit_through_a_wall() -> Outcome {
    let escapes = |kind, def: WorldDef| {
        let mut world = World::new(&def)?;
        add_wall(&mut world, kind)?;
        for side in [HalfPlane::below(-2.0)?, HalfPlane::above(2.0)?] {
            world.add(&BodyDef::default(), &smooth(), side);
        }
        let place =
            |index: u16| [9.5 - 0.45 * f32::from(index / 8), 0.45 * f32::from(index % 8) - 1.6];
        let units: Vec<_> = (0..320)
            .map(|index| {
                world.add(
                    &unit(place(index)),
                    &smooth(),
                    circle(if index % 3 == 0 { 0.05 } else { 0.2 }),
                )
            })
            .collect();
        (0..100).try_for_each(|_| world.step(1.0 / 20.0, 4))?;
        Ok::<_, Error>(units.iter().filter(|&&body| world.at(body).x >= 10.0).count())
    };
    for (kind, path) in [0, 1, 3].into_iter().flat_map(|kind| PATHS.map(|path| (kind, path))) {
        let def = WorldDef::default().gravity([100.0, 0.0]).enable_disc_path(path);
        assert!(escapes(kind, def.clone().enable_continuous(false))? > 0, "the load is too light");
        assert_eq!(escapes(kind, def)?, 0);
    }
    Ok(())
}

#[test]
fn a_crushed_unit_still_slides_along_the_wall() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        add_wall(&mut world, 3)?;
        let body = unit([9.9, 0.0]).linear_velocity([0.0, 2.0]);
        let body = world.add(&body, &smooth(), circle(0.1));
        // The press's face goes from the unit's back to 0.2 beyond the wall.
        let press = BodyDef::new(BodyType::Kinematic).position([7.8, 0.0]);
        world.add(&press.linear_velocity([0.2, 0.0]), &smooth(), block(4.0, 30.0));
        for _ in 0..120 {
            world.run(1);
            assert!(world.at(body).x < 10.0);
        }
        assert!(world.at(body).x > 9.97, "the load is too light");
        assert_near(world.at(body).y, 4.0, 0.05);
    }
    Ok(())
}

/// The highest that a box of mass 100 gets after it has landed on one of mass 1, and where it rests.
fn drop_heavy_on_light(sub_steps: u32) -> Result<[f32; 2], Error> {
    let mut world = World::new(&WorldDef::default())?;
    world.add_ground(&ShapeDef::default());
    world.add(&dynamic([0.0, 0.5]), &ShapeDef::default(), block(1.0, 1.0));
    let heavy =
        world.add(&dynamic([0.0, 2.5]), &ShapeDef::default().density(100.0), block(1.0, 1.0));
    let heights = (0..600).map(|_| world.step(DT, sub_steps).map(|()| world.at(heavy).y));
    let heights = heights.collect::<Result<Vec<_>, _>>()?;
    let landed = heights.iter().copied().skip_while(|&height| height > 1.505);
    Ok([landed.max_by(f32::total_cmp).unwrap(), world.at(heavy).y])
}

#[test]
fn a_heavy_box_settles_on_a_light_one() -> Outcome {
    let [four, eight] = [drop_heavy_on_light(4)?, drop_heavy_on_light(8)?];
    println!("rebound and rest: {four:?} with 4 sub-steps, {eight:?} with 8");
    assert_near(four[1], 1.5, 0.05);
    assert_near(eight[1], 1.5, 0.05);
    assert!(eight[0] <= 1.55);
    Ok(())
}

#[test]
fn queries_find_a_stopped_body_where_it_stopped() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        add_wall(&mut world, 0)?;
        let body = unit([8.0, 0.0]).linear_velocity([240.0, 0.0]);
        let body = world.add(&body, &smooth(), circle(0.1));
        world.run(1);
        let found = world.overlap_point([9.9, 0.0], &QueryFilter::default())?;
        assert!(found.map(|shape| shape.body()).eq([body]));
    }
    Ok(())
}

#[test]
fn the_layout_of_the_static_tree_changes_no_sweep() -> Outcome {
    let mut random = fastrand::Rng::with_seed(2);
    let mut point = |scale: f32| scale * (Vec2::new(random.f32(), random.f32()) - 0.5);
    let mut world = World::new(&weightless())?;
    let bouncy = smooth().restitution(1.0).sensor_events(true);
    for index in 0..200 {
        world.add(
            &fixed(point(30.0).round()),
            &bouncy.clone().sensor(index % 4 == 0),
            block(1.0, 1.0),
        );
        let shot = unit(point(30.0)).linear_velocity(point(200.0)).bullet(index % 2 == 0);
        world.add(&shot, &bouncy, circle(0.1));
    }
    let mut twin = world.clone();
    for _ in 0..60 {
        twin.rebuild_static_tree();
        twin.run(1);
        world.run(1);
        assert_eq!(world.state_hash(), twin.state_hash());
        assert_eq!(world.sensor_events().begin(), twin.sensor_events().begin());
    }
    Ok(())
}

#[test]
fn a_bullet_stops_at_whichever_sleeper_it_is_aimed_at() -> Outcome {
    for (path, lane) in PATHS.into_iter().flat_map(|path| [0, 9, 39].map(|lane| (path, lane))) {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        for sleeper in 0..40 {
            world.add(&unit([10.0, 2.0 * sleeper as f32]).awake(false), &smooth(), circle(0.5));
        }
        world.run(1);
        let start = Vec2::new(7.0, 2.0 * lane as f32);
        let shot = dynamic(start).linear_velocity([300.0, 0.0]).bullet(true);
        let shot = world.add(&shot, &smooth(), circle(0.1));
        world.run(1);
        assert_near(world.at(shot), [9.4, start.y], 0.01);
    }
    Ok(())
}
