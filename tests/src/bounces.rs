//! Bounces between several bodies at once, against momentum and energy.

use physics::*;

use crate::support::*;

fn space(path: bool) -> World {
    World::new(&weightless().enable_sleep(false).enable_disc_path(path)).unwrap()
}

/// Runs the world, and returns the share of its energy that is left. No step may add to it.
#[track_caller]
fn run_without_gain(world: &mut World, steps: u32, dt: f32) -> f32 {
    let start = kinetic_energy(world);
    for step in 0..steps {
        world.step(dt, 4).unwrap();
        let share = kinetic_energy(world) / start;
        assert!(share < 1.005, "step {step} has {share} of the energy");
    }
    kinetic_energy(world) / start
}

/// Elastic bodies 1 m wide. The first `strikers` come at `speed` from `distance` away.
fn add_row(
    world: &mut World,
    geometry: Geometry,
    [strikers, count]: [usize; 2],
    [gap, distance, speed]: [f32; 3],
) -> Vec<BodyId> {
    let add = |index: usize| {
        let (behind, speed) = if index < strikers { (distance, speed) } else { (0.0, 0.0) };
        let def = dynamic([index as f32 * (1.0 + gap) - behind, 0.0]).linear_velocity([speed, 0.0]);
        world.add(&def, &elastic(), geometry)
    };
    (0..count).map(add).collect()
}

#[test]
fn a_blow_passes_through_a_row_to_as_many_as_struck_it() {
    let shapes: [(bool, Geometry); 3] =
        [(true, circle(0.5).into()), (false, circle(0.5).into()), (true, block(1.0, 1.0).into())];
    for ((path, geometry), gap) in
        shapes.into_iter().flat_map(|it| [0.0, 0.001, 0.01, 0.03].map(|gap| (it, gap)))
    {
        for (strikers, count, speed, dt) in
            [(1, 5, 3.0, DT), (2, 5, 3.0, DT), (1, 20, 4.0, DT), (1, 5, 3.0, 1.0 / 30.0)]
        {
            // A long row of boxes does not stay straight enough to meet face to face.
            let count = if geometry.shape_type() == ShapeType::Circle { count } else { 5 };
            for phase in 0..7 {
                let (mut world, distance) = (space(path), 0.3 + speed * dt * phase as f32 / 7.0);
                let row = add_row(&mut world, geometry, [strikers, count], [gap, distance, speed]);
                let left = run_without_gain(&mut world, 60, dt);
                let speeds: Vec<_> = row.iter().map(|&it| world.velocity(it).x / speed).collect();
                let is_right = |(index, share): (usize, &f32)| {
                    (share - f32::from(index >= count - strikers)).abs() < 0.05
                };
                assert!(
                    left > 0.95 && speeds.iter().enumerate().all(is_right),
                    "{geometry:?}, gap {gap}, phase {phase}, dt {dt}: {speeds:?}"
                );
            }
        }
    }
}

#[test]
fn a_sleeping_row_passes_a_blow_on() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let row = add_row(&mut world, circle(0.5).into(), [1, 5], [0.0, 4.01, 3.0]);
        world.run(60);
        assert!(!world.awake(row[4]));
        world.run(40);
        assert_near(world.velocity(row[4]), [3.0, 0.0], 0.15);
    }
    Ok(())
}

#[test]
fn the_last_ball_of_a_hanging_cradle_swings_as_high_as_the_first() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    let frame = world.create_body(&fixed([0.0, 0.0]))?;
    let mut last = frame;
    for index in 0..5 {
        let pivot = Vec2::new(index as f32, 5.0);
        let at = pivot + if index == 0 { Vec2::new(-3.0, -4.0) } else { Vec2::new(0.0, -5.0) };
        last = world.add(&dynamic(at), &elastic(), circle(0.5));
        world.create_joint(
            &JointDef::new(frame, last, DistanceJoint::rod(5.0)).world_anchors(pivot, at),
        )?;
    }
    let heights = (0..180).map(|_| {
        world.run(1);
        world.at(last).y
    });
    assert_near(heights.max_by(f32::total_cmp).unwrap(), 1.0, 0.05);
    Ok(())
}

#[test]
fn a_ball_that_strikes_two_at_once_sends_them_off_alike() {
    for path in PATHS {
        let mut world = space(path);
        let cue =
            world.add(&dynamic([-1.18, 0.0]).linear_velocity([5.0, 0.0]), &elastic(), circle(0.5));
        let pair = [0.5, -0.5].map(|y| world.add(&dynamic([0.0, y]), &elastic(), circle(0.5)));
        run_without_gain(&mut world, 30, DT);
        // Each leaves at 30° with 2√3/5 of the speed, which keeps momentum and energy.
        assert_near(world.velocity(cue), [-1.0, 0.0], 0.15);
        assert_near(world.velocity(pair[0]), [3.0, 3.0_f32.sqrt()], 0.15);
        assert_near(world.velocity(pair[1]), world.velocity(pair[0]) * Vec2::new(1.0, -1.0), 0.01);
    }
}

#[test]
fn a_break_keeps_its_energy() {
    for path in PATHS {
        let mut world = space(path);
        world.add(&dynamic([-2.1, 0.02]).linear_velocity([10.0, 0.0]), &elastic(), circle(0.5));
        for (row, place) in
            (0..5).flat_map(|row| (0..=row).map(move |place| (row as f32, place as f32)))
        {
            world.add(
                &dynamic([0.867 * row, 1.001 * (place - 0.5 * row)]),
                &elastic(),
                circle(0.5),
            );
        }
        // What meets at under 1 m/s does not bounce.
        let left = run_without_gain(&mut world, 60, DT);
        assert!(left > 0.9, "{left}");
    }
}

#[test]
fn a_light_ball_on_a_heavy_one_leaves_the_floor_at_three_times_its_speed() {
    for path in PATHS {
        let mut world = space(path);
        world.add_ground(&smooth());
        let falling = |y| dynamic([0.0, y]).linear_velocity([0.0, -2.0]);
        world.add(&falling(0.81), &elastic().density(100.0), circle(0.5));
        let light = world.add(&falling(1.81), &elastic(), circle(0.5));
        run_without_gain(&mut world, 30, DT);
        assert_near(world.velocity(light).y, 2.0 * (3.0 * 100.0 - 1.0) / 101.0, 0.1);
    }
}

/// Sixteen bodies that fly about in a pen of 10 m.
fn pen(mut world: World, shape: &ShapeDef, geometry: Geometry, seed: u64) -> World {
    for (at, size) in [(Vec2::X, [1.0, 12.0]), (Vec2::Y, [12.0, 1.0])] {
        for side in [-5.5, 5.5] {
            world.add(&fixed(side * at), shape, block(size[0], size[1]));
        }
    }
    let mut rng = fastrand::Rng::with_seed(seed);
    for index in 0..16 {
        let at = 2.2 * Vec2::new((index % 4) as f32 - 1.5, (index / 4) as f32 - 1.5);
        let velocity = 5.0 * Rot::from_angle(6.3 * rng.f32()).x_axis();
        let def = dynamic(at).angle(rng.f32()).linear_velocity(velocity);
        world.add(&def, &shape.clone().density(1.0 + 3.0 * rng.f32()), geometry);
    }
    world
}

#[test]
fn elastic_bodies_in_a_pen_keep_their_energy() -> Outcome {
    let capsule = Capsule::new([-0.4, 0.0], [0.4, 0.0], 0.3)?;
    let shapes =
        [block(1.0, 1.0).into(), block(1.6, 0.4).into(), capsule.into(), circle(0.7).into()];
    for (geometry, seed) in shapes.into_iter().flat_map(|it| (0..4).map(move |seed| (it, seed))) {
        let def = weightless().restitution_threshold(0.0).enable_disc_path(seed % 2 == 0);
        let left =
            run_without_gain(&mut pen(World::new(&def)?, &elastic(), geometry, seed), 1200, DT);
        assert!(left > 0.95, "{geometry:?}: {left}");
    }
    Ok(())
}

#[test]
fn a_bounce_keeps_its_energy_where_the_spin_is_limited() -> Outcome {
    for (speed, dt, seed) in [(8.0, 2.0 * DT), (20.0, DT)]
        .into_iter()
        .flat_map(|(speed, dt)| (0..3).map(move |it| (speed, dt, it)))
    {
        let def = weightless().restitution_threshold(0.0);
        let mut world = pen(World::new(&def)?, &elastic(), block(0.6, 0.6).into(), seed);
        for body in world.bodies().map(|it| it.id()).collect::<Vec<_>>() {
            let velocity = speed / 5.0 * world.velocity(body);
            world.body_mut(body)?.set_linear_velocity(velocity)?;
        }
        let left = run_without_gain(&mut world, (10.0 / dt) as u32, dt);
        assert!(left > 0.9, "{speed} m/s: {left}");
    }
    Ok(())
}

#[test]
fn friction_adds_no_energy_to_a_bounce() {
    let shapes = [block(1.0, 1.0).into(), block(1.8, 0.2).into(), circle(0.7).into()];
    for (geometry, seed) in shapes.into_iter().flat_map(|it| (0..6).map(move |seed| (it, seed))) {
        let mut world = pen(space(seed % 2 == 0), &elastic().friction(1.0), geometry, seed);
        for _ in 0..300 {
            run_without_gain(&mut world, 1, DT);
        }
    }
}

#[test]
fn an_elastic_ball_keeps_its_height() -> Outcome {
    for (path, height) in
        PATHS.into_iter().flat_map(|path| [0.5, 2.0, 5.0, 20.0].map(|it| (path, it)))
    {
        let mut world = World::new(&WorldDef::default().enable_disc_path(path))?;
        world.add_ground(&smooth());
        let ball = world.add(&dynamic([0.0, 0.5 + height]), &elastic(), circle(0.5));
        let mut apex = height;
        for _ in 0..3600 {
            let was_rising = world.velocity(ball).y > 0.0;
            world.run(1);
            if was_rising && world.velocity(ball).y <= 0.0 {
                apex = world.at(ball).y - 0.5;
                assert!(apex < 1.01 * height, "{apex} from {height}");
            }
        }
        assert!(apex > 0.9 * height, "{apex} from {height}");
    }
    Ok(())
}

#[test]
fn each_bounce_keeps_the_square_of_the_restitution_of_the_height() -> Outcome {
    for (path, phase) in PATHS.into_iter().flat_map(|path| (0..10).map(move |it| (path, it))) {
        let (mut world, height) =
            (World::new(&WorldDef::default().enable_disc_path(path))?, 1.5 + 0.01 * phase as f32);
        world.add_ground(&smooth());
        let ball =
            world.add(&dynamic([0.0, 0.5 + height]), &smooth().restitution(0.9), circle(0.5));
        world.run(40);
        while world.velocity(ball).y > 0.0 {
            world.run(1);
        }
        // It bounces from up to a step's fall, 9 cm, below the ground.
        assert_near(world.at(ball).y - 0.5, 0.81 * height, (1.0 - 0.81) * 0.09);
    }
    Ok(())
}

#[test]
fn a_flat_box_of_low_restitution_bounces_without_spinning() -> Outcome {
    let mut world = space(true);
    world.add_ground(&smooth());
    let falling = dynamic([0.0, 0.61]).linear_velocity([0.0, -2.0]);
    let cargo = world.add(&falling, &smooth().restitution(0.3), block(1.0, 1.0));
    run_without_gain(&mut world, 10, DT);
    assert_near(world.velocity(cargo), [0.0, 0.6], 0.01);
    assert_near(world.body(cargo)?.angular_velocity(), 0.0, 0.01);
    Ok(())
}

#[test]
fn a_heap_of_bouncy_balls_comes_to_rest() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&WorldDef::default().enable_disc_path(path))?;
        let rubber = ShapeDef::default().restitution(0.8);
        world.add_ground(&rubber);
        for x in [-3.7, 3.7] {
            world.add(&fixed([x, 20.0]), &rubber, block(1.0, 40.0));
        }
        for index in 0..60 {
            let at = [
                1.1 * (index % 5) as f32 - 2.3 + 0.005 * index as f32,
                1.0 + 1.2 * (index / 5) as f32,
            ];
            world.add(&dynamic(at).angular_damping(0.5), &rubber, circle(0.5));
        }
        world.run(1200);
        assert_eq!(world.counters().awake_bodies, 0);
    }
    Ok(())
}

/// The speeds of equal balls in a row, once no two close faster than the restitution threshold.
fn collide_in_turn<const N: usize>(mut speeds: [f32; N], restitution: f32) -> [f32; N] {
    while let Some(at) = (1..N).find(|&at| speeds[at - 1] - speeds[at] > 1.0) {
        let change = 0.5 * (1.0 + restitution) * (speeds[at - 1] - speeds[at]);
        (speeds[at - 1], speeds[at]) = (speeds[at - 1] - change, speeds[at] + change);
    }
    speeds
}

#[test]
fn a_blow_passes_through_a_row_as_if_its_balls_met_in_turn() {
    for (path, gap) in PATHS.into_iter().flat_map(|path| [0.0, 0.001, 0.01].map(|gap| (path, gap)))
    {
        for restitution in [0.5, 0.65, 0.8] {
            let (mut world, shape) = (space(path), smooth().restitution(restitution));
            let row = [(-1.01, 20.0), (1.0, 0.0), (2.0 + gap, 0.0)]
                .map(|(x, speed)| dynamic([x, 0.0]).linear_velocity([speed, 0.0]))
                .map(|def| world.add(&def, &shape, circle(0.5)));
            run_without_gain(&mut world, 30, DT);
            let expected = collide_in_turn([20.0, 0.0, 0.0], restitution);
            // What closes below the threshold then moves on together, which takes up to half of that.
            for (ball, speed) in row.into_iter().zip(expected) {
                assert_near(world.velocity(ball).x, speed, 0.5);
            }
        }
    }
}

#[test]
fn a_blow_of_low_restitution_reaches_the_end_of_a_row_and_adds_no_energy() {
    for (path, restitution) in PATHS.into_iter().flat_map(|it| [0.1, 0.3, 0.45].map(|e| (it, e))) {
        let (mut world, shape) = (space(path), smooth().restitution(restitution));
        let row = [(-1.01, 20.0), (1.0, 0.0), (2.0, 0.0)]
            .map(|(x, speed)| dynamic([x, 0.0]).linear_velocity([speed, 0.0]))
            .map(|def| world.add(&def, &shape, circle(0.5)));
        run_without_gain(&mut world, 30, DT);
        let speeds = row.map(|ball| world.velocity(ball).x);
        assert_near(speeds.iter().sum::<f32>(), 20.0, 1e-3);
        // The balls meet at once and not in turn, which may change a speed by a tenth of the blow.
        assert_near(speeds[2], collide_in_turn([20.0, 0.0, 0.0], restitution)[2], 2.0);
    }
}

#[test]
fn no_contact_carries_its_bounce_into_the_next_step() -> Outcome {
    // Contacts are solved in batches of eight, and any lane of a batch must do as the others.
    for (path, count) in PATHS.into_iter().flat_map(|path| [1, 3, 8, 11].map(|it| (path, it))) {
        let mut world = space(path);
        let balls = Vec::from_iter((0..count).map(|row| {
            world.add(&dynamic([1.01, 3.0 * row as f32]), &elastic(), circle(0.5));
            let def = dynamic([0.0, 3.0 * row as f32]).linear_velocity([1.2, 0.0]);
            world.add(&def, &elastic(), circle(0.5))
        }));
        world.step(0.01, 1)?;
        for ball in balls {
            assert_near(world.velocity(ball), [0.0, 0.0], 0.01);
            assert!(world.body(ball)?.contacts().all(|it| it.force == Vec2::ZERO));
        }
    }
    Ok(())
}
