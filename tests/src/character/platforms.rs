//! Platforms that move or are one-way, and walls that come to the character.

use super::*;

#[test]
fn it_rides_platforms_that_move_turn_or_run_as_belts() -> Outcome {
    let velocities = [[3.0, 0.0], [0.0, 8.0], [-2.0, -30.0]];
    for (velocity, category) in velocities.into_iter().flat_map(|it| [(it, 1), (it, ONE_WAY)]) {
        let mut game = Game::new([1.0, 0.0]);
        let lift = game.add_platform(&kinematic([0.0, 0.0]), category);
        game.tick();
        for direction in [1.0, -1.0] {
            game.world.body_mut(lift)?.set_linear_velocity(direction * Vec2::from(velocity))?;
            assert!(game.run(0.0, 1.0));
            assert_near(game.hero.position - game.world.at(lift), [1.0, 0.0], 0.002);
        }
        assert!(game.run(-2.0, 1.0));
        assert_near(game.hero.position - game.world.at(lift), [-1.0, 0.0], 0.002);

        // It keeps the platform's velocity through a jump, and so lands where it left.
        game.hero.velocity.y = 5.0;
        game.run(0.0, 1.5);
        assert_near(game.hero.position - game.world.at(lift), [-1.0, 0.0], 0.06);
        assert_eq!(game.hero.ground().map(|it| it.body), Some(lift));
        assert_near(game.hero.velocity, [0.0, 0.0], 1e-4);
    }

    let mut game = Game::new([2.0, 0.0]);
    let seesaw = game.add_platform(&kinematic([0.0, 0.0]).angular_velocity(0.25), 1);
    assert!(game.run(0.0, 2.0));
    assert_near(
        game.world.body(seesaw)?.local_point(game.hero.ground().unwrap().point).x,
        2.0,
        0.16,
    );

    let mut game = Game::new([0.0, 0.0]);
    let mut belt = smooth();
    belt.material.tangent_speed = 2.0;
    game.world.add_ground(&belt);
    game.run(0.0, 1.0 + DT);
    assert_near(game.hero.position, [2.0, 0.0], 0.002);
    Ok(())
}

#[test]
fn a_wall_holds_it_back_on_a_platform_and_a_moving_wall_pushes_it() {
    let mut game = Game::new([0.0, 0.0]);
    game.add_platform(&kinematic([0.0, 0.0]).linear_velocity([2.0, 0.0]), 1);
    game.world.add(&fixed([1.5, 2.0]), &smooth(), block(1.0, 3.0));
    assert!(game.run(0.0, 1.0));
    assert_near(game.hero.position, [0.7, 0.0], 0.005);

    let mut game = Game::on(&ramp(20.0), true, [-5.0, 0.0]);
    game.world.add(
        &kinematic([-4.0, 1.0]).linear_velocity([-3.0, 0.0]),
        &smooth(),
        block(1.0, 2.0),
    );
    assert!(game.run(1.0, 2.0));
    assert_near(game.hero.position, [-10.8, 0.0], 0.005);
}

#[test]
fn it_jumps_up_through_a_one_way_platform_lands_on_it_and_drops_through() {
    for jump in (0..40).map(|it| 3.0 + 0.25 * it as f32) {
        let mut game = Game::on(&ramp(0.0), true, [-9.0, 0.0]);
        game.add_platform(&fixed([0.0, 1.5]), ONE_WAY);
        assert!(game.run(9.0, 1.0));
        game.hero.velocity.y = jump;
        game.run(0.0, 3.0);
        let clears = jump * jump / 20.0 - 0.5 * jump * DT > 1.49;
        assert_near(game.hero.position, [0.0, if clears { 1.5 } else { 0.0 }], 0.005);

        game.def.filter.mask = !ONE_WAY;
        game.run(0.0, 0.1);
        game.def.filter.mask = u64::MAX;
        game.run(0.0, 1.0);
        assert_near(game.hero.position, [0.0, 0.0], 0.005);
    }
    for height in (0..50).map(|it| 0.3 * it as f32) {
        let mut game = Game::new([0.0, 0.1 + height]);
        let lift = game.add_platform(&kinematic([0.0, 0.0]).linear_velocity([0.0, 4.0]), ONE_WAY);
        game.run(0.0, 2.0);
        assert_near(game.hero.position, game.world.at(lift), 0.005);
    }
}

#[test]
fn a_fast_thin_wall_or_paddle_does_not_pass_through_it() {
    for (dt, phase) in [DT, 0.05].into_iter().flat_map(|dt| (0..20).map(move |it| (dt, it))) {
        let lead = 2.0 + 0.06 * phase as f32;
        let mut game = Game { dt, ..Game::on(&ramp(0.0), true, [-30.0, 0.0]) };
        let wall = kinematic([-30.0 - lead, 2.0]).linear_velocity([25.0, 0.0]);
        let wall = game.world.add(&wall, &smooth(), block(0.2, 4.0));
        assert!(game.run(0.0, 1.0));
        assert_near(game.hero.position, [game.world.at(wall).x + 0.4, 0.0], 0.005);

        // A long paddle swings from the left, about a pivot that is far overhead.
        let mut game = Game { dt, ..Game::on(&ramp(0.0), true, [0.0, 0.0]) };
        let paddle = kinematic([0.0, 20.0]).angle(-lead / 20.0).angular_velocity(1.25);
        let paddle = game.world.add(&paddle, &smooth(), block(0.2, 40.0));
        game.run(0.0, 0.2);
        let middle = game.hero.position + 0.9 * Vec2::Y;
        assert!(game.world.body(paddle).unwrap().local_point(middle).x > 0.39);
    }
}

#[test]
fn a_teleport_leaves_the_platform_and_its_speed_behind() {
    let mut game = Game::on(&ramp(0.0), true, [0.0, 0.0]);
    game.add_platform(&kinematic([0.0, 5.0]).linear_velocity([8.0, 0.0]), 1);
    game.hero.position.y = 5.0;
    assert!(game.run(0.0, 0.2));
    game.hero.position = Vec2::new(-20.0, 3.0);
    game.run(0.0, 1.5);
    assert_near(game.hero.position, [-20.0, 0.0], 0.001);
}

#[test]
fn a_jump_against_the_wall_of_its_carriage_lands_where_it_began() -> Outcome {
    for (speed, side) in [1.0, 5.0].into_iter().flat_map(|it| [(it, 1.0), (it, -1.0)]) {
        let mut game = Game::new([0.0, 0.0]);
        let train = game.add_platform(&kinematic([0.0, 0.0]).linear_velocity([speed, 0.0]), 1);
        let wall = Polygon::make_offset_box(0.1, 2.0, [side, 2.0], 0.0)?;
        game.world.create_shape(train, &smooth(), wall)?;
        game.run(3.0 * side, 1.0);
        game.hero.velocity.y = 5.0;
        game.run(3.0 * side, 0.2);
        game.run(0.0, 1.0);
        assert_near(game.hero.position - game.world.at(train), [0.6 * side, 0.0], 0.1);
    }
    Ok(())
}

#[test]
fn it_steps_onto_a_low_one_way_ledge_and_passes_a_higher_one() {
    for (height, speed) in
        (1..=12).flat_map(|it| [0.5, 3.0, 12.0].map(|speed| (0.05 * it as f32, speed)))
    {
        let mut game = Game::on(&ramp(0.0), true, [-4.0, 0.0]);
        game.add_platform(&fixed([0.0, height]), ONE_WAY);
        assert!(game.run(speed, 3.0 / speed), "{height} at {speed}");
        let end = [-1.0, if height < 0.31 { height } else { 0.0 }];
        assert!(
            game.hero.position.distance(end.into()) < 0.04,
            "{height} at {speed}: {:?}",
            game.hero
        );
    }
}

#[test]
fn the_game_is_told_when_a_lift_crushes_it() -> Outcome {
    let mut game = Game::new([0.0, 0.0]);
    let lift = game.add_platform(&kinematic([0.0, 0.0]).linear_velocity([0.0, 1.0]), 1);
    game.add_platform(&fixed([0.0, 3.0]), 1);
    for _ in 0..80 {
        game.tick();
        let room = 2.8 - game.world.at(lift).y;
        assert!(game.hero.is_crushed() == (room < 1.78) || (1.75..1.79).contains(&room), "{room}");
    }
    assert!(Character::from_bytes(&game.hero.to_bytes())?.is_crushed());
    Ok(())
}
