//! Movers that meet other movers, doors and obstacles.

use super::*;

/// How far any of `units` strays across x in five seconds.
fn greatest_swerve(world: &mut World, units: &[BodyId]) -> f32 {
    let starts: Vec<_> = units.iter().map(|&it| world.at(it).y).collect();
    let swerves = (0..50).flat_map(|_| {
        world.run(6);
        units
            .iter()
            .zip(&starts)
            .map(|(&it, start)| (world.at(it).y - start).abs())
            .collect::<Vec<_>>()
    });
    swerves.max_by(f32::total_cmp).unwrap()
}

#[test]
fn columns_that_would_miss_each_other_do_not_cross_over() {
    // Each column is 5.6 m wide.
    for offset in [-10.0, -7.6, -6.6, 6.6, 7.6, 10.0] {
        let mut world = battlefield(true);
        let east = add_column(&mut world, [50, 5], [-15.0, 0.0], Vec2::X, 0);
        let west = add_column(&mut world, [50, 5], [15.0, offset], -Vec2::X, 0);
        let time = time_until(&mut world, &[&east[..], &west].concat(), is_past(10.0));
        assert!(time < 1.2 * (25.0 + 9.0 * 1.15) / SPEED, "{offset}: {time}");
        let keeps_side = |a, b| (world.at(b).y - world.at(a).y) * offset > 0.0;
        assert!(east.iter().all(|&a| west.iter().all(|&b| keeps_side(a, b))), "{offset}");
    }
}

#[test]
fn a_stream_ignores_one_that_it_cannot_touch() -> Outcome {
    type Part = fn(&mut World, BodyId) -> Outcome;
    let ways: [Part; 3] = [
        |world, it| world.shape_mut(world.shape_of(it)).map(|mut it| it.set_levels(Levels::UPPER)),
        |world, it| {
            world
                .shape_mut(world.shape_of(it))
                .map(|mut it| it.set_filter(Filter::default().category(2).mask(2)))
        },
        |world, it| {
            world
                .body_mut(it)
                .map(|mut it| it.set_push_class(PushClass::of_team(1, Stance::Moving)))
        },
    ];
    for part in ways {
        let mut world = battlefield(true);
        let mut rules = PushRules::for_teams(2);
        let [a, b] = [0, 1].map(|team| PushClass::of_team(team, Stance::Moving));
        rules.set(a, b, Push::PassThrough)?;
        world.set_push_rules(rules);
        let east = add_column(&mut world, [25, 5], [-8.0, 0.0], Vec2::X, 0);
        let west = add_column(&mut world, [25, 5], [8.0, 0.0], -Vec2::X, 0);
        west.iter().try_for_each(|&it| part(&mut world, it))?;
        assert_eq!(greatest_swerve(&mut world, &[east, west].concat()), 0.0);
    }
    Ok(())
}

#[test]
fn a_stream_ignores_one_behind_a_wall() {
    for side in [-1.0, 1.0] {
        let mut world = battlefield(true);
        world.add(&fixed([0.0, 0.0]), &smooth(), block(200.0, 0.2));
        let east = add_column(&mut world, [30, 3], [-8.0, 1.8 * side], Vec2::X, 0);
        let west = add_column(&mut world, [30, 3], [8.0, -1.8 * side], -Vec2::X, 0);
        assert_eq!(greatest_swerve(&mut world, &[east, west].concat()), 0.0);
    }
}

#[test]
fn enemy_columns_that_are_not_attacking_get_past_each_other() {
    for disc_path in PATHS {
        let mut world = battlefield(disc_path);
        add_corridor(&mut world, 14.0);
        let east = add_column(&mut world, [60, 6], [-8.0, 0.0], Vec2::X, 0);
        let west = add_column(&mut world, [60, 6], [8.0, 0.0], -Vec2::X, 1);
        let time = time_until(&mut world, &[east, west].concat(), is_past(20.0));
        assert!(time < 2.0 * 38.4 / SPEED, "{time}");
    }
}

/// Infantry, scouts that are small and fast, giants that are slow, and vehicles that must turn to move.
fn add_mixed_army(
    world: &mut World,
    count: u16,
    files: u16,
    front: [f32; 2],
    heading: Vec2,
) -> Vec<BodyId> {
    let add = |(index, place): (usize, Vec2)| {
        let (radius, speed) =
            [(0.5, 4.0), (0.3, 6.0), (0.5, 4.0), (0.38, 4.0), (0.95, 3.0), (0.5, 5.0), (0.0, 4.0)]
                [index % 7];
        let mut body = walker(place, 0, Stance::Moving).angle(if heading.x > 0.0 {
            0.0
        } else {
            std::f32::consts::PI
        });
        let geometry: Geometry =
            if radius > 0.0 { circle(radius).into() } else { block(1.6, 1.0).into() };
        body.motion_locks.angular = radius > 0.0;
        let body = world.add(&body, &smooth(), geometry);
        let mut body = world.body_mut(body).unwrap();
        let drive = Drive::new(10.0 * body.mass()).turn_rate(4.0).avoidance(Avoidance::default());
        body.set_drive(if radius > 0.0 { drive } else { drive.max_torque(30.0).move_angle(1.0) })
            .unwrap();
        body.set_target_velocity(speed * heading).unwrap();
        body.id()
    };
    formation(count, files, front, heading, 1.95).into_iter().enumerate().map(add).collect()
}

#[test]
fn mixed_armies_get_past_each_other_in_a_corridor() {
    let mut world = battlefield(true);
    add_corridor(&mut world, 12.0);
    let armies = [-1.0, 1.0]
        .map(|side| add_mixed_army(&mut world, 120, 6, [5.0 * side, 0.0], -side * Vec2::X));
    let time = time_until(&mut world, &armies.concat(), is_past(40.0));
    // The last giant has 82 m to go, at 3 m/s.
    assert!(time < 1.5 * 82.0 / 3.0, "{time}");
}

/// Sends every unit through a door in a wall at x = 0. Returns the seconds until the last is through.
fn drain(world: &mut World, units: &[BodyId], width: f32) -> f32 {
    for side in [-1.0, 1.0] {
        world.add(&fixed([0.0, side * (50.0 + 0.5 * width)]), &smooth(), block(1.0, 100.0));
    }
    let ticks = (0..14_400_u16).find(|_| {
        let aim = |at: Vec2| if at.x < -0.5 { -at.normalize() } else { Vec2::X };
        world.steer(|it| Some(SPEED * aim(it.position()))).unwrap();
        world.run(1);
        units.iter().all(|&it| world.at(it).x > 0.5)
    });
    ticks.map_or(f32::INFINITY, |it| f32::from(it) * DT)
}

#[test]
fn a_mixed_army_drains_through_a_door() {
    let mut world = battlefield(true);
    let army = add_mixed_army(&mut world, 140, 14, [-5.0, 0.0], Vec2::X);
    let time = drain(&mut world, &army, 2.5);
    // In single file at full speed, they would take 39 s.
    assert!(time < 60.0, "{time}");
}

#[test]
fn a_door_drains_under_any_pressure_and_with_friction() -> Outcome {
    for (count, width, friction) in
        [(1000, 2.0, 0.0), (200, 1.1, 0.0), (150, 1.5, 0.0), (150, 2.0, 0.6)]
    {
        let mut world = battlefield(true);
        let army = add_column(&mut world, [count, 30], [-3.0, 0.0], Vec2::X, 0);
        army.iter()
            .try_for_each(|&it| world.shape_mut(world.shape_of(it))?.set_friction(friction))?;
        let rate = f32::from(count) / drain(&mut world, &army, width);
        // Each metre of the door could pass four units a second.
        assert!(rate > 0.35 * 4.0 * width, "{count} through {width} m: {rate}");
    }
    Ok(())
}

#[test]
fn overlaps_scale_with_the_units() -> Outcome {
    for radius in [0.1, 2.5] {
        let (mut world, scale) = (battlefield(true), radius / 0.5);
        add_corridor(&mut world, 6.0 * scale);
        let mut units = Vec::new();
        for heading in [Vec2::X, -Vec2::X] {
            for place in formation(50, 5, (-5.0 * heading).into(), heading, 1.15) {
                let unit =
                    world.add(&walker(scale * place, 0, Stance::Moving), &smooth(), circle(radius));
                let mut body = world.body_mut(unit)?;
                body.set_drive(
                    Drive::new(10.0 * scale * body.mass()).avoidance(Avoidance::default()),
                )?;
                body.set_target_velocity(scale * SPEED * heading)?;
                units.push(unit);
            }
        }
        for _ in 0..900 {
            world.run(1);
            let (_, deepest) = overlaps(&world, &units, radius);
            assert!(deepest < 0.6 * radius, "{deepest} of {radius}");
        }
        assert!(units.iter().all(|&it| is_past(10.0 * scale)(world.body(it).unwrap())), "{radius}");
    }
    Ok(())
}

#[test]
fn a_mover_goes_round_whatever_it_cannot_move() {
    let at = [0.0, 0.0];
    let obstacles: [(BodyDef, Geometry); 6] = [
        (fixed(at), block(2.0, 3.0).into()),
        (BodyDef::new(BodyType::Kinematic), block(2.0, 5.0).into()),
        (dynamic(at).ground_friction(GroundFriction::new(50.0, 50.0)), block(1.0, 4.0).into()),
        (walker(at, 1, Stance::Idle), circle(1.5).into()),
        (
            walker(at, 0, Stance::Holding),
            Capsule::new([0.0, -2.0], [0.0, 2.0], 0.5).unwrap().into(),
        ),
        (soldier(at), circle(0.5).into()),
    ];
    for (disc_path, (body, geometry)) in
        PATHS.into_iter().flat_map(|path| obstacles.iter().map(move |it| (path, it)))
    {
        let mut world = battlefield(disc_path);
        let obstacle = world.add(body, &smooth(), *geometry);
        let mover = add_column(&mut world, [1, 1], [-10.0, 0.0], Vec2::X, 0);
        let time = time_until(&mut world, &mover, is_past(10.0));
        assert!(time < 1.3 * 20.0 / SPEED, "{geometry:?}: {time}");
        assert_near(world.at(obstacle), at, 0.01);
    }
}

#[test]
fn a_mover_takes_any_gap_between_buildings_that_it_fits() {
    for (gap, track) in
        [1.02, 1.1, 1.3, 1.6, 2.0].into_iter().flat_map(|it| [(it, 0.0), (it, 0.01)])
    {
        let mut world = battlefield(true);
        for place in [-1.5, -0.5, 0.5, 1.5] {
            world.add(&fixed([0.0, place * (4.0 + gap)]), &smooth(), block(4.0, 4.0));
        }
        let mover = add_column(&mut world, [1, 1], [-10.0, track], Vec2::X, 0);
        let time = time_until(&mut world, &mover, is_past(10.0));
        assert!(time < 1.1 * 20.0 / SPEED, "{gap}: {time}");
    }
}

#[test]
fn a_mover_that_is_called_back_from_a_detour_obeys_at_once() -> Outcome {
    let mut world = battlefield(true);
    world.add(&fixed([0.0, 0.0]), &smooth(), block(1.0, 6.0));
    let mover = add_column(&mut world, [1, 1], [-4.0, 0.0], Vec2::X, 0)[0];
    world.run(40);
    let (before, retreat) = (world.velocity(mover), -SPEED * Vec2::X);
    assert!(before.y.abs() > 1.0);
    world.body_mut(mover)?.set_target_velocity(retreat)?;
    world.run(1);
    assert_near(world.velocity(mover), before.move_towards(retreat, 10.0 * DT), 0.01);
    Ok(())
}

#[test]
fn a_mover_pushes_a_light_box_aside() {
    let mut world = battlefield(true);
    let cargo = dynamic([0.0, 0.0]).ground_friction(GroundFriction::new(2.0, 1.0));
    let cargo = world.add(&cargo, &smooth(), block(1.0, 1.0));
    add_column(&mut world, [1, 1], [-5.0, 0.0], Vec2::X, 0);
    world.run(180);
    assert!(world.at(cargo).x > 1.0);
}

#[test]
fn blasts_and_blows_throw_a_unit_as_fast_as_without_avoidance() -> Outcome {
    let throws: [fn(&mut World, BodyId) -> Outcome; 4] = [
        |world, _| {
            world.explode(
                &ExplosionDef::default().position([0.0, -1.0]).radius(3.0).impulse_per_length(30.0),
            )
        },
        |world, it| world.body_mut(it)?.apply_linear_impulse_to_center([0.0, 25.0]),
        |world, it| world.body_mut(it)?.apply_force_to_center([0.0, 1500.0]),
        |world, _| {
            world.add(
                &dynamic([0.0, -1.5]).linear_velocity([0.0, 25.0]),
                &smooth().density(50.0),
                block(4.0, 1.0),
            );
            Ok(())
        },
    ];
    for (throw, target) in throws.into_iter().flat_map(|it| [(it, [0.0; 2]), (it, [SPEED, 0.0])]) {
        let speeds = [soldier([0.0, 0.0]), walker([0.0, 0.0], 0, Stance::Moving)].map(|body| {
            let mut world = battlefield(true);
            let unit = world.add_soldier(body, target);
            world.run(1);
            throw(&mut world, unit).unwrap();
            world.run(30);
            world.velocity(unit).length()
        });
        assert!(speeds[0] > 15.0, "{speeds:?}");
        assert_near(speeds[1], speeds[0], 0.1);
    }
    Ok(())
}
