//! The character among dynamic bodies.

use super::*;

#[test]
fn it_pushes_what_its_strength_can_move() -> Outcome {
    let forms: [Geometry; 2] = [block(1.0, 1.0).into(), circle(0.5).into()];
    for (path, form) in PATHS.into_iter().flat_map(|path| forms.map(|form| (path, form))) {
        // Friction takes 6 N for each kilogram, of its 500 N.
        for (density, moves) in [(1.0, true), (40.0, true), (200.0, false)] {
            let mut game = Game::new([0.0, 0.0]);
            game.world = World::new(&WorldDef::default().enable_disc_path(path))?;
            game.world.add_ground(&ShapeDef::default());
            let def = dynamic([1.0, 0.5]).fixed_rotation(form.shape_type() == ShapeType::Circle);
            let load = game.world.add(&def, &ShapeDef::default().density(density), form);
            assert!(game.run(2.0, 4.0));
            let at = game.world.at(load);
            assert!(if moves { at.x > 7.5 } else { at.x < 1.2 }, "{at} with density {density}");
            assert_near(game.hero.position, [at.x - 0.8, 0.0], 0.04);
            assert_near(game.world.body(load)?.angle(), 0.0, 0.01);
        }
    }
    Ok(())
}

#[test]
fn its_body_follows_it_into_sensors_and_bears_what_falls_on_it() -> Outcome {
    let mut game = Game::on(&ramp(0.0), true, [0.0, 0.0]);
    let seen = smooth().sensor_events(true);
    game.add_body(&seen)?;
    let gate = game.world.add(&fixed([5.0, 1.0]), &seen.sensor(true), circle(0.5));
    assert!(game.run(5.0, 1.0) && game.run(0.0, 0.1));
    assert_eq!(game.world.shape(game.world.shape_of(gate))?.sensor_overlaps().count(), 1);
    let hat = game.world.add(&unit([5.0, 4.0]), &smooth(), block(1.0, 0.2));
    assert!(game.run(0.0, 2.0));
    assert_near(game.world.at(hat), [5.0, 1.9], 0.01);
    assert_near(game.hero.position, [5.0, 0.0], 0.002);
    Ok(())
}

#[test]
fn its_strength_is_the_same_at_any_length_scale() -> Outcome {
    for scale in [0.1, 1.0, 64.0] {
        let mut game = Game::new([0.0, 0.0]);
        game.world = World::new(&weightless().length_scale(scale))?;
        let ton = smooth().density(1000.0 / (scale * scale));
        let load = game.world.add(&unit(scale * Vec2::new(0.8, 0.9)), &ton, block(scale, scale));
        game.run(3.0 * scale, 2.0);
        assert_near(game.world.velocity(load).x / scale, 2.0 * 500.0 / 1000.0, 0.02);
    }
    Ok(())
}

#[test]
fn its_body_drags_nothing_underfoot_and_strikes_nothing_in_a_teleport() -> Outcome {
    let (mut game, rough) = (Game::new([0.0, 0.2]), ShapeDef::default());
    game.world.add_ground(&smooth());
    let raft = game.world.add(&dynamic([0.0, 0.1]), &rough, block(20.0, 0.2));
    let brick = game.world.add(&dynamic([2.0, 0.3]), &rough, block(0.5, 0.2));
    let cargo = game.world.add(&dynamic([-4.0, 0.7]), &rough, block(1.0, 1.0));
    let body = game.add_body(&rough)?;
    game.run(2.0, 3.0);
    assert_near(game.hero.position, [6.0, 0.2], 0.01);
    game.hero.position.x = -8.0;
    game.run(0.0, 1.0);
    for (it, x) in [(raft, 0.0), (brick, 2.0), (cargo, -4.0), (body, -8.0)] {
        assert_near(game.world.at(it).x, x, 0.01);
    }
    Ok(())
}

#[test]
fn what_rolls_or_slides_through_its_feet_does_not_carry_it_off() {
    let forms: [(Geometry, f32); 4] = [
        (circle(0.1).into(), 0.1),
        (circle(0.25).into(), 0.25),
        (block(0.2, 0.1).into(), 0.05),
        (block(0.4, 0.04).into(), 0.02),
    ];
    for ((form, y), speed) in
        forms.into_iter().flat_map(|it| [0.3, 3.0, 6.0].map(|speed| (it, speed)))
    {
        let mut game = Game::on(&ramp(0.0), true, [0.0, 0.0]);
        game.world.add(&dynamic([0.7, y]).linear_velocity([-speed, 0.0]), &smooth(), form);
        assert!(game.run(0.0, 5.0));
        assert_near(game.hero.position, [0.0, 0.0], 0.001);
    }
}

#[test]
fn it_walks_over_a_hanging_bridge_and_rides_a_dynamic_lift() -> Outcome {
    let mut game = Game::new([0.5, 0.1]);
    let bank = game.world.create_body(&BodyDef::default())?;
    let plank = |x| dynamic([x as f32 + 0.5, 0.0]).linear_velocity([0.0, (x % 3) as f32]);
    let planks: Vec<_> =
        (0..10).map(|x| game.world.add(&plank(x), &smooth(), block(1.0, 0.1))).collect();
    for (x, pair) in [&[bank], &planks[..], &[bank]].concat().windows(2).enumerate() {
        let hinge = JointDef::new(pair[0], pair[1], RevoluteJoint::default());
        game.world.create_joint(&hinge.world_anchor([x as f32, 0.0]))?;
    }
    game.run(0.0, 0.2);
    assert!(game.run(2.0, 4.0));
    assert_near(game.hero.position, [8.5, 0.0], 0.3);

    for height in (0..20).map(|it| 0.1 + 0.13 * it as f32) {
        let mut game = Game::new([0.0, height]);
        let lift = dynamic([0.0, 0.0]).gravity_scale(0.0).linear_velocity([0.0, 4.0]);
        let lift = game.add_platform(&lift, 1);
        game.run(0.0, 2.0);
        assert_near(game.hero.position, game.world.at(lift), 0.005);
    }
    Ok(())
}

#[test]
fn it_pushes_a_row_of_crates_at_its_own_pace_however_slow() -> Outcome {
    // Friction takes 6 N for each kilogram, of its 500 N.
    let rows: [&[f32]; 5] = [&[20.0], &[50.0], &[1.0, 30.0], &[10.0, 30.0], &[5.0, 5.0, 5.0]];
    for (masses, speed) in rows.into_iter().flat_map(|it| [0.05, 0.5, 2.0].map(|speed| (it, speed)))
    {
        let mut game = Game::new([0.0, 0.0]);
        game.world.add_ground(&ShapeDef::default());
        for (index, &mass) in masses.iter().enumerate() {
            let shape = ShapeDef::default().density(mass);
            game.world.add(&dynamic([0.8 + index as f32, 0.5]), &shape, block(1.0, 1.0));
        }
        game.run(speed, 4.0);
        let start = game.hero.position.x;
        assert_eq!(Character::from_bytes(&game.hero.to_bytes())?, game.hero);
        game.run(speed, 4.0);
        let pace = (game.hero.position.x - start) / 4.0;
        assert!((pace / speed - 1.0).abs() < 0.05, "{masses:?} at {speed}: {pace}");
    }
    Ok(())
}

#[test]
fn it_does_not_press_a_light_crate_into_a_wall() {
    for density in [0.01, 1.0, 50.0] {
        let mut game = Game::new([0.0, 0.0]);
        game.world.add_ground(&ShapeDef::default());
        game.world.add(&fixed([3.0, 2.0]), &smooth(), block(1.0, 4.0));
        let shape = ShapeDef::default().density(density);
        let load = game.world.add(&dynamic([1.0, 0.5]), &shape, block(1.0, 1.0));
        game.run(4.0, 5.0);
        assert_near(game.world.at(load), [2.0, 0.5], 0.02);
        assert_near(game.hero.position, [1.2, 0.0], 0.03);
    }
}

#[test]
fn a_sensor_is_no_wall_even_to_a_filter_that_sees_sensors() {
    let mut game = Game::on(&[[-9.0, 0.0], [9.0, 0.0]], false, [0.0, 0.0]);
    game.world.add(&fixed([2.0, 1.0]), &smooth().sensor(true), circle(0.5));
    game.def.filter = game.def.filter.sensors(true);
    game.run(3.0, 2.0);
    assert_near(game.hero.position.x, 6.0, 0.01);
}
