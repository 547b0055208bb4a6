//! The character controller.

mod bodies;
mod platforms;
mod terrain;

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

/// Ten steps from x = 0, between level ground.
fn stairs(tread: f32, rise: f32) -> Vec<[f32; 2]> {
    let steps =
        (0..10).flat_map(|it| [0, 1].map(|up| [tread * it as f32, rise * (it + up) as f32]));
    [[-90.0, 0.0]].into_iter().chain(steps).chain([[90.0, 10.0 * rise]]).collect()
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
