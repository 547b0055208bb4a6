//! Slopes, steps, ledges and ceilings.

use super::*;

#[test]
fn it_stands_still_on_a_slope_and_walks_up_and_down_without_leaving_it() {
    for (degrees, is_chain) in
        [5.0, 20.0, 45.0].into_iter().flat_map(|it| [(it, true), (it, false)])
    {
        let mut game = Game::on(&ramp(degrees), is_chain, [4.0, 4.0 * gradient(degrees) + 0.5]);
        let start = game.hero.position;
        assert!(game.run(0.0, 3.0));
        assert_near(game.hero.position, start, 1e-4);
        assert_near(start.x, 4.0, 1e-4);
        let normal = Rot::from_angle(degrees.to_radians()).y_axis();
        assert_near(game.hero.ground().unwrap().normal, normal, 1e-3);

        assert!(game.run(5.0, 2.0));
        assert_near(game.hero.position, start + 10.0 * Vec2::new(1.0, gradient(degrees)), 0.01);
        assert!(game.run(-12.0, 2.0));
        assert_near(game.hero.position, [-10.0, 0.0], 0.01);
    }
}

#[test]
fn it_neither_runs_nor_jumps_its_way_up_a_steep_slope() {
    for (degrees, is_chain) in
        [47.0, 70.0, 88.0].into_iter().flat_map(|it| [(it, true), (it, false)])
    {
        for speed in [0.5, 5.0, 40.0] {
            let mut game = Game::on(&ramp(degrees), is_chain, [-1.0, 0.0]);
            assert!(game.run(speed, 3.0));
            // The round foot touches both faces of the corner.
            assert_near(game.hero.position, [-0.3 * gradient(0.5 * degrees), 0.0], 0.01);
            for _ in 0..300 {
                if game.hero.is_on_ground() {
                    game.hero.velocity.y = 5.0;
                }
                game.run(speed, DT);
                assert!(game.hero.position.y < 5.0 * 5.0 / 20.0);
            }
        }
    }
}

#[test]
fn it_slides_down_a_steep_slope_and_stands_in_a_narrow_ditch() {
    for is_chain in [true, false] {
        let game = Game::on(&ramp(60.0), is_chain, [10.0, 10.0 * gradient(60.0) + 0.3]);
        // After a second without friction, it has gone g·sin θ / 2 along the slope.
        assert_near(game.hero.position.x, 10.0 - 0.5 * 5.0 * 0.866, 0.05);
        assert!(!game.hero.is_on_ground());

        let mut game = Game::on(&[[-2.0, 6.0], [0.0, 0.0], [2.0, 6.0]], is_chain, [0.3, 3.0]);
        assert!(game.run(0.0, 1.0));
        assert_near(game.hero.position, [0.0, 0.3 * 10.0_f32.sqrt() - 0.3], 0.01);
    }
}

#[test]
fn it_walks_up_and_down_stairs_at_its_own_pace() {
    for (tread, rise) in [(0.3, 0.18), (0.25, 0.3), (1.0, 0.05), (0.6, 0.5)] {
        for (speed, dt) in [(0.5, DT), (5.0, DT), (15.0, DT), (5.0, 0.05)] {
            for is_chain in [true, false] {
                let mut game = Game::on(&stairs(tread, rise), is_chain, [-1.0, 0.0]);
                game.dt = dt;
                if rise > 0.3 {
                    game.def = game.def.step_height(rise).snap_distance(rise);
                }
                let case = format!("{tread} by {rise} at {speed}, {dt}, {is_chain}");
                assert!(game.run(speed, 15.0 / speed), "{case}");
                assert!(
                    game.hero.position.distance([14.0, 10.0 * rise].into()) < 0.3,
                    "{case}: {:?}",
                    game.hero
                );
                assert!(game.run(-speed, 15.0 / speed), "{case}");
                assert_near(game.hero.position.y, 0.0, 0.005);
            }
        }
    }
}

#[test]
fn a_high_step_or_a_low_ceiling_stops_it_and_a_bevelled_kerb_does_not() {
    for (is_chain, speed) in [true, false].into_iter().flat_map(|it| [(it, 1.0), (it, 20.0)]) {
        let mut game = Game::on(&stairs(2.0, 0.32), is_chain, [-1.0, 0.0]);
        game.run(speed, 2.0);
        assert_near(game.hero.position, [-0.3, 0.0], 0.005);
        assert_eq!(game.hero.velocity, Vec2::ZERO);

        let mut game = Game::on(&stairs(2.0, 0.25), is_chain, [-1.0, 0.0]);
        game.add_platform(&fixed([0.0, 2.1]), 1);
        game.run(speed, 2.0);
        assert!(game.hero.position.x < -0.1);

        let kerb = [[-9.0, 0.0], [0.0, 0.0], [0.1, 0.28], [90.0, 0.28]];
        let mut game = Game::on(&kerb, is_chain, [-1.0, 0.0]);
        assert!(game.run(speed, 2.0));
        assert_near(game.hero.position, [2.0 * speed - 1.0, 0.28], 0.2);
    }
}

#[test]
fn it_falls_from_a_ledge_and_jumps_as_a_stone_flies_until_a_ceiling_stops_it() {
    let mut game =
        Game::on(&[[-9.0, 0.0], [0.0, 0.0], [0.0, -5.0], [9.0, -5.0]], true, [-1.0, 0.0]);
    assert!(game.run(5.0, 0.2) && !game.run(5.0, 0.2));
    game.run(0.0, 2.0);
    assert_near(game.hero.position, [1.0, -5.0], 0.01);

    let mut under_ceiling = game.clone();
    game.hero.velocity.y = 6.0;
    assert!(!game.run(0.0, 0.6));
    // Stepping the velocity first loses half a tick of the take-off speed.
    assert_near(game.hero.position.y, -5.0 + 6.0 * 6.0 / 20.0 - 3.0 * DT, 0.005);

    under_ceiling.add_platform(&fixed([1.0, -2.5]), 1);
    under_ceiling.hero.velocity.y = 6.0;
    under_ceiling.run(0.0, 6.0 * DT);
    assert_near(under_ceiling.hero.position.y, -4.5, 0.005);
    assert_eq!(under_ceiling.hero.velocity, Vec2::ZERO);
}

#[test]
fn it_runs_over_tiles_at_full_speed_far_from_the_origin() {
    for origin in [Vec2::ZERO, Vec2::new(3000.0, -700.0)] {
        let mut game = Game::new(origin + Vec2::new(1.0, 0.2));
        for index in 0..120 {
            let center = origin + Vec2::new(0.3 * index as f32, -0.15);
            game.world.add(&fixed(center), &smooth(), block(0.3, 0.3));
        }
        game.def.step_height = Some(0.0);
        game.run(0.0, 1.0);
        assert!(game.run(7.5, 4.0));
        assert_near(game.hero.position - origin, [31.0, 0.0], 0.01);
    }
}

#[test]
fn it_gets_out_of_tiles_that_are_built_over_it() {
    for x in (0..40).map(|it| 0.05 + 0.1 * it as f32) {
        let mut game = Game::new([x, 0.0]);
        game.world.add_ground(&smooth());
        game.tick();
        for (column, row) in (0..4).flat_map(|column| (0..5).map(move |row| (column, row))) {
            let center = [column as f32 + 0.5, row as f32 + 0.5];
            game.world.add(&fixed(center), &smooth(), block(1.0, 1.0));
        }
        game.run(0.0, 1.0);
        let Vec2 { x: end, y } = game.hero.position;
        let beyond = if x < 2.0 { -0.3 - end } else { end - 4.3 };
        assert!((-0.005..0.3).contains(&beyond) && y.abs() < 0.005, "from {x} to {end}, {y}");
    }
}

#[test]
fn it_snaps_down_no_farther_than_it_may() {
    for (snap, speed, dt) in [(0.3, 5.0, DT), (0.3, 12.0, 0.05), (0.1, 5.0, DT), (0.0, 5.0, DT)] {
        // It falls a few centimetres within a tick, so only a drop well beyond the limit shows.
        for (drop, phase) in
            [snap, snap + 0.2].into_iter().flat_map(|it| (0..5).map(move |n| (it, n)))
        {
            let profile = [[-9.0, 0.0], [0.0, 0.0], [0.01, -drop], [50.0, -drop]];
            let mut game =
                Game { dt, ..Game::on(&profile, true, [-0.5 - 0.07 * phase as f32, 0.0]) };
            game.def = game.def.snap_distance(snap);
            assert_eq!(game.run(speed, 2.0), drop == snap, "{drop} at {speed}, {phase}");
            assert_near(game.hero.position.y, -drop, 0.005);
        }
    }
}

#[test]
fn a_jump_mounts_a_wall_that_is_at_most_a_step_higher() {
    // The jump is 1.21 m high. The foot stands on an edge up to 45° from its lowest point: 9 cm above it.
    for (step, wall, mounts) in
        [(0.0, 1.25, true), (0.0, 1.33, false), (0.2, 1.38, true), (0.2, 1.45, false)]
    {
        let mut game =
            Game::on(&[[-9.0, 0.0], [0.3, 0.0], [0.3, wall], [9.0, wall]], false, [0.0, 0.0]);
        game.def = game.def.step_height(step);
        game.hero.velocity.y = 5.0;
        game.run(2.0, 2.0);
        assert_near(game.hero.position.y, if mounts { wall } else { 0.0 }, 0.005);
    }
}

#[test]
fn narrow_ledges_in_a_wall_are_not_stairs() {
    for (tread, rise) in [(0.05, 0.25), (0.03, 0.15), (0.08, 0.28)] {
        for (speed, is_chain) in [1.0, 6.0].into_iter().flat_map(|it| [(it, true), (it, false)]) {
            let mut game = Game::on(&stairs(tread, rise), is_chain, [-1.0, 0.0]);
            game.run(speed, 4.0);
            assert!(game.hero.position.y < 0.1, "{tread} by {rise} at {speed}: {:?}", game.hero);
        }
    }
}

#[test]
fn it_leaves_a_steep_slope_with_the_speed_of_its_descent() {
    for (degrees, steers) in
        [50.0, 70.0].into_iter().flat_map(|it| [(it, None), (it, Some(0.0)), (it, Some(3.0))])
    {
        let slope = Rot::from_angle(f32::to_radians(degrees));
        let mut game = Game::new(10.0 * slope.x_axis() + 0.3 * (slope.y_axis() - Vec2::Y));
        let face = Segment::new([0.0, 0.0], 20.0 * slope.x_axis()).unwrap();
        game.world.add(&fixed([0.0, 0.0]), &smooth(), face);
        let top = game.hero.position.y;
        while game.hero.position.y > 0.5 {
            game.hero.velocity.x = steers.unwrap_or(game.hero.velocity.x);
            game.tick();
        }
        let speed = (20.0 * (top - game.hero.position.y)).sqrt();
        let velocity = game.hero.velocity + game.hero.inherited_velocity;
        assert_near(velocity, -speed * slope.x_axis(), 0.03 * speed);
    }
}

#[test]
fn a_slope_that_rises_faster_than_its_jump_keeps_it_on_the_ground() {
    // At 10 m/s across, a slope of 30° rises at 5.8 m/s.
    for (jump, stays) in [(5.0, true), (7.0, false)] {
        let mut game = Game::on(&ramp(30.0), true, [2.0, 2.0]);
        game.hero.velocity.y = jump;
        assert_eq!(game.run(10.0, 1.0), stays);
    }
}
