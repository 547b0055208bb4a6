//! Crowds under pressure, heaped up, and far from the origin.

use physics::*;

use crate::support::*;

#[test]
fn two_circles_on_one_point_part_evenly() -> Outcome {
    for def in [unit([3.0, 4.0]), dynamic([3.0, 4.0])] {
        let mut world = World::new(&weightless())?;
        let [a, b] = [(); 2].map(|()| world.add(&def, &smooth(), circle(0.5)));
        world.run(120);
        assert!(world.at(a).distance(world.at(b)) >= 0.99);
        assert_near(world.at(a).midpoint(world.at(b)), [3.0, 4.0], 0.001);
    }
    Ok(())
}

#[test]
fn a_hundred_circles_on_one_point_spread_into_a_blob() -> Outcome {
    for def in [unit([3.0, 4.0]), dynamic([3.0, 4.0])] {
        let (mut world, def) = (World::new(&weightless())?, def.linear_damping(5.0));
        let heap: Vec<_> = (0..100).map(|_| world.add(&def, &smooth(), circle(0.5))).collect();
        world.run(1200);
        assert!(overlaps(&world, &heap, 0.5).1 <= 0.05);
        heap.iter().for_each(|&body| assert_near(world.at(body), [3.0, 4.0], 12.0));
    }
    Ok(())
}

#[test]
fn thousands_of_units_on_one_point_spread_with_pairs_in_proportion() -> Outcome {
    let mut world = World::new(&weightless())?;
    let def = unit([0.0, 0.0]).linear_damping(5.0);
    let heap: Vec<_> = (0..2000).map(|_| world.add(&def, &smooth(), circle(0.5))).collect();
    for _ in 0..900 {
        world.run(1);
        assert!(world.counters().disc_pairs <= 48 * heap.len());
    }
    assert!(overlaps(&world, &heap, 0.5).1 <= 0.05);
    // Packed tightly they fill a radius of 23.5.
    heap.iter().for_each(|&body| assert_near(world.at(body), [0.0, 0.0], 40.0));
    Ok(())
}

#[test]
fn a_heavy_box_does_not_squeeze_a_unit_through_a_wall() -> Outcome {
    for def in [unit([-0.5, 0.0]), dynamic([-0.5, 0.0])] {
        let mut world = World::new(&weightless())?;
        world.add(&fixed([0.1, 0.0]), &smooth(), block(0.2, 20.0));
        let victim = world.add(&def, &smooth().density(UNIT_DENSITY), circle(0.5));
        let press = world.add(&unit([-2.0, 0.0]), &smooth().density(250.0), block(2.0, 2.0));
        for _ in 0..600 {
            world.body_mut(press)?.apply_force_to_center([2000.0, 0.0])?;
            world.run(1);
            assert!(world.at(victim).x < 0.0);
        }
        assert_near(world.at(victim).x, -0.5, 0.05);
    }
    Ok(())
}

#[test]
fn two_thousand_units_press_on_a_wall_and_stay_apart() -> Outcome {
    let (mut world, mut rng) = (World::new(&weightless())?, fastrand::Rng::with_seed(1));
    world.add(&fixed([0.1, 0.0]), &smooth(), block(0.2, 22.0));
    for side in [-10.5, 10.5] {
        world.add(&fixed([-100.0, side]), &smooth(), block(200.0, 1.0));
    }
    let crowd: Vec<_> = (0..2000)
        .map(|i| [-0.6 - 1.1 * (i / 18) as f32, 1.1 * (i % 18) as f32 - 9.4 + 0.08 * rng.f32()])
        .map(|at| world.add(&unit(at), &smooth().density(UNIT_DENSITY), circle(0.5)))
        .collect();
    for _ in 0..1800 {
        for &body in &crowd {
            world.body_mut(body)?.apply_force_to_center([10.0, 0.0])?;
        }
        world.run(1);
        assert!(crowd.iter().all(|&body| world.at(body).x < 0.0 && world.at(body).y.abs() < 10.0));
    }
    let (mean, greatest) = overlaps(&world, &crowd, 0.5);
    assert!(mean <= 0.03 && greatest <= 0.2, "overlap: mean {mean}, greatest {greatest}");
    Ok(())
}

#[test]
fn hundreds_of_pushers_move_one_box_by_their_total_force() -> Outcome {
    let mut world = World::new(&weightless())?;
    let wall = world.add(&dynamic([1.0, 0.0]), &smooth(), block(2.0, 350.0));
    let pushers: Vec<_> = (0..300)
        .map(|i| unit([-0.5, 1.1 * (i as f32 - 149.5)]))
        .map(|def| world.add(&def, &smooth().density(UNIT_DENSITY), circle(0.5)))
        .collect();
    for _ in 0..60 {
        for &body in &pushers {
            world.body_mut(body)?.apply_force_to_center([10.0, 0.0])?;
        }
        world.run(1);
    }
    // 3,000 N on 1,000 kg.
    assert_near(world.velocity(wall), [3.0, 0.0], 0.01);
    pushers.iter().for_each(|&body| assert_near(world.at(wall).x - world.at(body).x, 1.5, 0.01));
    Ok(())
}

#[test]
fn slow_motion_adds_up_far_from_the_origin() -> Outcome {
    for (x, fixed_rotation) in [0.0, 1e3, 4e3, 1e4].into_iter().flat_map(|x| PATHS.map(|f| (x, f)))
    {
        let mut world = World::new(&weightless().enable_sleep(false))?;
        let def = dynamic([x, x]).fixed_rotation(fixed_rotation).linear_velocity([0.05, 0.0]);
        let body = world.add(&def, &smooth(), circle(0.5));
        world.run(600);
        assert_near(world.at(body) - x, [0.5, 0.0], 0.02);
    }
    Ok(())
}

#[test]
fn armies_far_apart_and_of_any_size_collide_among_themselves() -> Outcome {
    let mut world = World::new(&weightless())?;
    let centers = [[0.0, 0.0], [9e3, 0.0], [-7e3, 8e3], [0.0, -9e3]].map(Vec2::from);
    let duels: Vec<_> = centers
        .into_iter()
        .zip([(0.1, 0.1), (0.5, 40.0), (0.5, 0.3), (3.0, 0.1)])
        .map(|(center, (small, large))| {
            let a = world.add(&unit(center).linear_velocity([1.0, 0.0]), &smooth(), circle(small));
            let b = world.add(
                &unit(center + (small + large + 0.5) * Vec2::X),
                &smooth(),
                circle(large),
            );
            (a, b, small * small / (small * small + large * large))
        })
        .collect();
    world.run(40);
    for (a, b, common_speed) in duels {
        assert_near(world.velocity(a).x, common_speed, 0.01);
        assert_near(world.velocity(b).x, common_speed, 0.01);
    }
    Ok(())
}

#[test]
fn half_planes_of_every_slant_pen_a_crowd() -> Outcome {
    let (mut world, mut rng) = (World::new(&weightless())?, fastrand::Rng::with_seed(2));
    let planes = [
        HalfPlane::below(-8.0)?,
        HalfPlane::left_of(-8.0)?,
        HalfPlane::from_points([-8.0, 16.0], [16.0, -8.0])?,
    ];
    for plane in planes {
        assert!(!plane.contains_point([0.0, 0.0]));
        world.add(&fixed([0.0, 0.0]), &smooth(), plane);
    }
    let crowd: Vec<_> = (0..49)
        .map(|i| unit([(i % 7) as f32 - 3.0, (i / 7) as f32 - 3.0]))
        .map(|def| def.linear_velocity(Vec2::new(rng.f32(), rng.f32()) * 10.0 - 5.0))
        .map(|def| world.add(&def, &smooth().restitution(0.9), circle(0.4)))
        .collect();
    for _ in 0..600 {
        world.run(1);
        assert!(
            crowd.iter().all(|&body| planes.iter().all(|it| !it.contains_point(world.at(body))))
        );
    }
    Ok(())
}

/// The solver warm starts by contact when there are few pairs per body, and otherwise by body. The
/// two must give the same result.
#[test]
fn a_pushed_file_moves_alike_alone_and_among_bystanders() -> Outcome {
    let overlaps_among = |bystanders: u16| -> Result<_, Error> {
        let mut world = World::new(&weightless().enable_sleep(false))?;
        for index in 0..bystanders {
            world.add(&unit([2.0 * f32::from(index), 10.0]), &smooth(), circle(0.5));
        }
        let file = [0.0, 1.0, 2.0].map(|x| world.add(&unit([x, 0.0]), &smooth(), circle(0.5)));
        let force = 3.0 * world.body(file[0])?.mass() * 10.0;
        for _ in 0..120 {
            world.body_mut(file[0])?.apply_force_to_center([force, 0.0])?;
            world.run(1);
        }
        // Two seconds at 10 m/s², in which the springs have settled.
        file.iter().for_each(|&body| assert_near(world.velocity(body), [20.0, 0.0], 0.01));
        Ok([0, 1].map(|at| 1.0 - world.at(file[at]).distance(world.at(file[at + 1]))))
    };
    let (alone, [rear, front]) = (overlaps_among(0)?, overlaps_among(500)?);
    assert_near(Vec2::new(rear, front), alone, 1e-5);
    // The rear spring pushes two units, and the front one only one.
    assert_near(rear / front, 2.0, 0.02);
    Ok(())
}
