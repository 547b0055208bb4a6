//! Prints what 2,000 projectiles add to the tick of a battle, for each way to make them.
//!
//! Two armies of 5,000 converge among walls. Shots start within 20 m of the front, fly over their own
//! side at 60 m/s, and last until they hit an enemy or a wall, or for half a second. Each is then
//! replaced, as a game would: a body is destroyed, and another created.

use std::time::{Duration, Instant};

use physics::*;
use throng_costs::{Battle, Crowd, DT, Feature};

const COUNT: usize = 2_000;
const SPEED: f32 = 60.0;
const RADIUS: f32 = 0.1;
const LIFE_IN_TICKS: u32 = 30;
/// The categories of the teams, of walls and of shots.
const TEAMS: [u64; 2] = [2, 4];
const WALL: u64 = 8;
const SHOT: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    /// No projectiles.
    None,
    /// The game moves a point, and casts a ray along each tick's move.
    Ray,
    /// The same, with a cast circle.
    ShapeCast,
    /// A kinematic body with a sensor.
    Sensor,
    /// A dynamic circle with contact events. It can pass through a unit.
    Disc,
    /// The same, as a bullet.
    Bullet,
}

#[derive(Clone, Copy, Default)]
struct Shot {
    body: Option<BodyId>,
    position: Vec2,
    velocity: Vec2,
    mask: u64,
    ticks_left: u32,
}

struct Trial {
    way: Way,
    crowd: Crowd,
    shots: Vec<Shot>,
    rng: fastrand::Rng,
    hit_count: u32,
}

impl Trial {
    fn new(way: Way) -> Result<Self, Error> {
        let battle = Battle { rough: true, ..Battle::default() };
        let mut crowd = Crowd::in_battle(battle, Feature::Bare, 10_000, 1)?;
        let shapes: Vec<_> = crowd.world.shapes().map(|shape| shape.id()).collect();
        for shape in shapes {
            crowd.world.shape_mut(shape)?.enable_sensor_events(true);
        }
        let shots = vec![Shot::default(); if way == Way::None { 0 } else { COUNT }];
        Ok(Self { way, crowd, shots, rng: fastrand::Rng::with_seed(2), hit_count: 0 })
    }

    fn tick(&mut self) -> Result<(), Error> {
        for index in 0..self.shots.len() {
            if self.shots[index].ticks_left == 0 {
                self.shots[index] = self.replace(index)?;
            }
            self.shots[index].ticks_left -= 1;
        }
        self.crowd.tick()?;

        let (world, circle) = (&self.crowd.world, Circle::new(Vec2::ZERO, RADIUS)?);
        let mut end = |shot: &mut Shot| (shot.ticks_left, self.hit_count) = (0, self.hit_count + 1);
        for shot in self.shots.iter_mut().filter(|shot| shot.body.is_none()) {
            let (way, filter) = (DT * shot.velocity, QueryFilter::default().mask(shot.mask));
            let start = Transform::from_position(shot.position);
            shot.position += way;
            if match self.way {
                Way::Ray => world.cast_ray_closest(start.position, way, &filter)?.is_some(),
                _ => world.cast_shape_closest(circle, start, way, &filter)?.is_some(),
            } {
                end(shot);
            }
        }
        // A shot's user data is its index plus one.
        let sensed = world.sensor_events().begin().iter().map(|it| it.sensor_user_data);
        let touched =
            world.contact_events().begin().iter().map(|it| it.user_data_a + it.user_data_b);
        sensed.chain(touched).for_each(|number| end(&mut self.shots[number as usize - 1]));
        Ok(())
    }

    fn replace(&mut self, index: usize) -> Result<Shot, Error> {
        let Self { way, crowd: Crowd { world, .. }, shots, rng, .. } = self;
        if let Some(body) = shots[index].body {
            world.destroy_body(body)?;
        }
        let (side, enemies) = if rng.bool() { (-1.0, TEAMS[1]) } else { (1.0, TEAMS[0]) };
        let position = Vec2::new(side * (2.0 + 18.0 * rng.f32()), 100.0 * rng.f32() - 50.0);
        let velocity = -side * SPEED * Rot::from_angle(rng.f32() - 0.5).x_axis();
        let mask = enemies | WALL;
        let mut shot = Shot { body: None, position, velocity, mask, ticks_left: LIFE_IN_TICKS };
        if matches!(way, Way::Sensor | Way::Disc | Way::Bullet) {
            let is_sensor = *way == Way::Sensor;
            let body =
                BodyDef::new(if is_sensor { BodyType::Kinematic } else { BodyType::Dynamic });
            let body = body.position(position).linear_velocity(velocity).fixed_rotation(true);
            let body = world.create_body(&body.bullet(*way == Way::Bullet))?;
            let shape = ShapeDef::default()
                .friction(0.0)
                .filter(Filter::default().category(SHOT).mask(mask))
                .sensor(is_sensor)
                .sensor_events(is_sensor)
                .contact_events(!is_sensor)
                .user_data(index as u64 + 1);
            world.create_shape(body, &shape, Circle::new(Vec2::ZERO, RADIUS)?)?;
            shot.body = Some(body);
        }
        Ok(shot)
    }
}

fn main() -> Result<(), Error> {
    const WAYS: [Way; 6] =
        [Way::None, Way::Ray, Way::ShapeCast, Way::Sensor, Way::Disc, Way::Bullet];
    const TICKS: usize = 60;
    // The ways take turns, and each tick's least time counts.
    let (mut least, mut hit_counts) = ([[Duration::MAX; TICKS]; WAYS.len()], [0; WAYS.len()]);
    for (index, way) in (0..3).flat_map(|_| WAYS.into_iter().enumerate()) {
        let mut trial = Trial::new(way)?;
        (0..TICKS).try_for_each(|_| trial.tick())?;
        trial.hit_count = 0;
        for least in &mut least[index] {
            let start = Instant::now();
            trial.tick()?;
            *least = start.elapsed().min(*least);
        }
        hit_counts[index] = trial.hit_count;
    }

    let ticks = least.map(|times| times.iter().sum::<Duration>() / TICKS as u32);
    println!("| Projectiles | Tick | Added | Hits in a tick |\n|---|--:|--:|--:|");
    for ((way, tick), hits) in WAYS.iter().zip(ticks).zip(hit_counts) {
        let (added, hits) = (tick.saturating_sub(ticks[0]), hits / TICKS as u32);
        println!("| {way:?} | {tick:.2?} | {added:.2?} | {hits} |");
    }
    Ok(())
}
