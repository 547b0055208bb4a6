//! The character controller.

use physics::*;

use crate::support::*;

const ONE_WAY: u64 = 2;

/// A world with a character in it, which is 1.8 tall and has a radius of 0.3.
#[derive(Clone)]
struct Game {
    world: World,
    def: CharacterDef,
    hero: Character,
    dt: f32,
}

impl Game {
    fn new(position: impl Into<Vec2>) -> Self {
        let (world, def) = (World::new(&WorldDef::default()).unwrap(), CharacterDef::default());
        Self { world, def: def.one_way(ONE_WAY), hero: Character::new(position), dt: DT }
    }

    /// With a profile of ground, from left to right: as a chain, or as a polygon under each edge.
    fn on(profile: &[[f32; 2]], is_chain: bool, position: impl Into<Vec2>) -> Self {
        let mut game = Self::new(position);
        let ground = game.world.create_body(&BodyDef::default()).unwrap();
        if is_chain {
            game.world
                .create_chain(ground, &ChainDef::open(profile.iter().rev().copied()))
                .unwrap();
        }
        for edge in profile.windows(2).filter(|edge| !is_chain && edge[0][0] < edge[1][0]) {
            let corners = [edge[0], edge[1], [edge[1][0], -99.0], [edge[0][0], -99.0]];
            let polygon = Polygon::from_points(&corners.map(Vec2::from)).unwrap();
            game.world.create_shape(ground, &smooth(), polygon).unwrap();
        }
        game.run(0.0, 1.0);
        game
    }

    fn tick(&mut self) {
        self.world.step(self.dt, 4).unwrap();
        self.hero.velocity += self.dt * self.world.gravity();
        self.world.move_character(&mut self.hero, &self.def, self.dt).unwrap();
    }

    /// Returns whether the character was on the ground after every tick.
    fn run(&mut self, speed: f32, seconds: f32) -> bool {
        (0..(seconds / self.dt).round() as u32).fold(true, |stayed, _| {
            self.hero.velocity.x = speed;
            self.tick();
            stayed & self.hero.is_on_ground()
        })
    }

    /// Gives the character a body that begins a step's height above its feet.
    fn add_body(&mut self, shape: &ShapeDef) -> Result<BodyId, Error> {
        let capsule = Capsule::new([0.0, 0.6], [0.0, 1.5], 0.3)?;
        let body = self.world.add(&kinematic(self.hero.position), shape, capsule);
        self.def.body = Some(body);
        Ok(body)
    }

    fn add_platform(&mut self, body: &BodyDef, category: u64) -> BodyId {
        let slab = Polygon::make_offset_box(3.0, 0.1, [0.0, -0.1], 0.0).unwrap();
        self.world.add(body, &smooth().filter(Filter::default().category(category)), slab)
    }
}

/// Level ground up to x = 0, and then a slope that rises for 40 m.
fn ramp(degrees: f32) -> [[f32; 2]; 3] {
    [[-40.0, 0.0], [0.0, 0.0], (40.0 * Rot::from_angle(degrees.to_radians()).x_axis()).into()]
}

fn gradient(degrees: f32) -> f32 {
    let direction = Rot::from_angle(degrees.to_radians()).x_axis();
    direction.y / direction.x
}

fn kinematic(position: impl Into<Vec2>) -> BodyDef {
    BodyDef::new(BodyType::Kinematic).position(position)
}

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

/// Ten steps from x = 0, between level ground.
fn stairs(tread: f32, rise: f32) -> Vec<[f32; 2]> {
    let steps =
        (0..10).flat_map(|it| [0, 1].map(|up| [tread * it as f32, rise * (it + up) as f32]));
    [[-90.0, 0.0]].into_iter().chain(steps).chain([[90.0, 10.0 * rise]]).collect()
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
fn it_works_in_pixels_with_y_down() -> Outcome {
    let mut world = World::new(&WorldDef::default().length_scale(32.0))?;
    world.add(&fixed([0.0, 16.0]), &smooth(), block(6400.0, 32.0));
    world.add(&fixed([200.0, -4.0]), &smooth(), block(200.0, 8.0));
    // A beam at 1.7 m above the step.
    world.add(&fixed([300.0, -8.0 - 2.2 * 32.0]), &smooth(), block(100.0, 32.0));
    let (mut hero, def) = (Character::new([0.0, -20.0]), CharacterDef::default().up([0.0, -1.0]));
    // The head, of radius 0.3 m, meets the beam's corner 0.2 m above its centre.
    for x in [160.0, 250.0 - 32.0 * 0.05_f32.sqrt()] {
        for _ in 0..60 {
            hero.velocity = Vec2::new(160.0, hero.velocity.y + 320.0 * DT);
            world.move_character(&mut hero, &def, DT)?;
        }
        assert_near(hero.position, [x, -8.0], 0.1);
    }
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
fn a_saved_character_has_the_same_future_and_a_move_does_not_allocate() -> Outcome {
    let mut game = Game::on(&stairs(0.3, 0.18), false, [-4.0, 0.0]);
    let lift = game.add_platform(&kinematic([-6.0, 0.1]).linear_velocity([1.0, 0.0]), 1);
    game.hero.position.y = 0.2;
    game.run(0.0, 0.5);
    assert_eq!(game.hero.ground().map(|it| it.body), Some(lift));
    let hero = Character::from_bytes(&game.hero.to_bytes())?;
    let mut twin =
        Game { world: World::from_snapshot(&game.world.snapshot())?, hero, ..game.clone() };
    for _ in 0..200 {
        game.run(3.0, DT);
        twin.run(3.0, DT);
        assert_eq!(game.hero.to_bytes(), twin.hero.to_bytes());
    }
    let Game { mut world, mut hero, def, .. } = game;
    let count = allocation_counter::measure(|| world.move_character(&mut hero, &def, DT).unwrap());
    assert_eq!(count.count_total, 0);
    Ok(())
}

#[test]
fn bad_input_changes_nothing_and_destroyed_ground_drops_it() -> Outcome {
    let mut game = Game::new([0.0, 0.0]);
    let ledge = game.add_platform(&fixed([0.0, 0.0]), 1);
    game.tick();
    let (good, before) = (game.def, game.hero);
    for (def, dt, name) in [
        (good.up([0.0, 0.0]), DT, "up"),
        (good.max_slope(1.6), DT, "max_slope"),
        (good.step_height(-1.0), DT, "step_height"),
        (good.snap_distance(f32::NAN), DT, "snap_distance"),
        (good.push_force(-1.0), DT, "push_force"),
        (good.body(ledge), DT, "body"),
        (good, f32::NAN, "dt"),
    ] {
        let message = game.world.move_character(&mut game.hero, &def, dt).unwrap_err().to_string();
        assert!(message.starts_with(&format!("`{name}`")), "{message}");
        assert_eq!(game.hero, before);
    }
    assert!(game.world.move_character(&mut Character::new(Vec2::NAN), &good, DT).is_err());
    let bytes = before.to_bytes();
    assert!(
        Character::from_bytes(&bytes[1..]).is_err() && Character::from_bytes(&bytes[..40]).is_err()
    );

    game.world.destroy_body(ledge)?;
    game.run(0.0, 1.0);
    assert_near(game.hero.position, [0.0, -5.0 - 5.0 * DT], 0.01);
    Ok(())
}
