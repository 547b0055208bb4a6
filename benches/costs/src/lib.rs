//! A crowd that converges on a point, bare or with one of the features that a game would give it.

use std::f32::consts::PI;
use std::hint::black_box;

use physics::*;

/// The length of a tick, in seconds.
pub const DT: f32 = 1.0 / 60.0;
/// The speed that a unit wants, in m/s.
const SPEED: f32 = 4.0;
/// A unit's greatest acceleration, in m/s².
const ACCELERATION: f32 = 10.0;
/// The radius of a unit's sensor, in metres.
const SIGHT: f32 = 4.0;
/// How far a unit looks for its nearest enemy, in metres.
const RANGE: f32 = 10.0;

/// What is added to the bare crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Feature {
    /// Nothing. The game reads and sets each unit's velocity.
    Bare,
    /// Drives with a turn rate, set by `steer`; the push rules of two teams; and three sizes.
    Army,
    /// The army, with avoidance.
    Avoidance,
    /// Contact events on every unit.
    Events,
    /// Contact events on one unit.
    OneListener,
    /// A sensor on every unit, which sees only the other team.
    Sight,
    /// Every unit calls `nearest` for an enemy.
    Nearest,
    /// A call of `state_hash`.
    Hash,
    /// A call of `set_awake(false)` on one unit.
    PutToSleep,
}

impl Feature {
    fn is_army(self) -> bool {
        matches!(self, Self::Army | Self::Avoidance)
    }
}

/// A unit, and its team: 0 or 1.
#[derive(Clone, Copy)]
struct Unit {
    body: BodyId,
    team: u8,
}

fn category(team: u8) -> u64 {
    2 << team
}

/// A square of units that are made in shuffled order. Each half is a team.
#[derive(Clone)]
pub struct Crowd {
    /// The world that holds it.
    pub world: World,
    units: Vec<Unit>,
    feature: Feature,
}

impl Crowd {
    /// Places `count` units, 1.2 m apart.
    pub fn new(feature: Feature, count: u32, workers: usize) -> Result<Self, Error> {
        let mut world = World::new(&WorldDef::default().gravity(Vec2::ZERO).workers(workers))?;
        if feature.is_army() {
            world.set_push_rules(PushRules::for_teams(2));
        }
        let mut crowd = Self { world, units: Vec::new(), feature };
        let (side, mut rng) = (count.isqrt().max(1), fastrand::Rng::with_seed(1));
        let mut cells: Vec<_> = (0..count).collect();
        rng.shuffle(&mut cells);
        for cell in cells {
            let place = Vec2::new((cell % side) as f32, (cell / side) as f32);
            let jitter = 0.1 * Vec2::new(rng.f32(), rng.f32()) - 0.05;
            crowd.add_unit(1.2 * (place - 0.5 * (side - 1) as f32) + jitter)?;
        }
        Ok(crowd)
    }

    fn add_unit(&mut self, position: Vec2) -> Result<(), Error> {
        let Self { world, units, feature } = self;
        let team = u8::from(position.x > 0.0);
        let radius = match units.len() % 100 {
            0 if feature.is_army() => 0.95,
            1..=25 if feature.is_army() => 0.38,
            _ => 0.5,
        };
        let mut body = BodyDef::new(BodyType::Dynamic).position(position).fixed_rotation(true);
        if feature.is_army() {
            let mut drive = Drive::new(ACCELERATION * PI * radius * radius).turn_rate(6.0);
            drive.avoidance = (*feature == Feature::Avoidance).then(Avoidance::default);
            body = body.drive(drive).push_class(PushClass::of_team(team, Stance::Moving));
        }
        let body = world.create_body(&body)?;

        let listens =
            *feature == Feature::Events || (*feature == Feature::OneListener && units.is_empty());
        let shape = ShapeDef::default()
            .friction(0.0)
            .filter(Filter::default().category(category(team)))
            .contact_events(listens)
            .sensor_events(*feature == Feature::Sight);
        world.create_shape(body, &shape, Circle::new(Vec2::ZERO, radius)?)?;
        if *feature == Feature::Sight {
            let eyes = shape.sensor(true).filter(Filter::default().mask(category(1 - team)));
            world.create_shape(body, &eyes, Circle::new(Vec2::ZERO, SIGHT)?)?;
        }
        units.push(Unit { body, team });
        Ok(())
    }

    /// Steers every unit, steps, and uses the feature.
    pub fn tick(&mut self) -> Result<(), Error> {
        self.steer()?;
        if self.feature == Feature::PutToSleep {
            self.world.body_mut(self.units[0].body)?.set_awake(false);
        }
        self.world.step(DT, 4)?;
        self.observe()
    }

    fn steer(&mut self) -> Result<(), Error> {
        let wanted = |position: Vec2| -SPEED * position.normalize_or_zero();
        if self.feature.is_army() {
            return self.world.steer(|unit| Some(wanted(unit.position())));
        }
        for unit in &self.units {
            let mut body = self.world.body_mut(unit.body)?;
            let velocity = body.linear_velocity();
            let change = (wanted(body.position()) - velocity).clamp_length_max(ACCELERATION * DT);
            body.set_linear_velocity(velocity + change)?;
        }
        Ok(())
    }

    /// Reads what the feature gives the game.
    fn observe(&self) -> Result<(), Error> {
        let world = &self.world;
        match self.feature {
            Feature::Bare | Feature::Army | Feature::Avoidance | Feature::PutToSleep => {}
            Feature::Events | Feature::OneListener => {
                read_all(world.contact_events().begin());
                read_all(world.contact_events().end());
            }
            Feature::Sight => {
                read_all(world.sensor_events().begin());
                read_all(world.sensor_events().end());
            }
            Feature::Nearest => {
                for unit in &self.units {
                    let enemies = QueryFilter::default().mask(category(1 - unit.team));
                    let position = world.body(unit.body)?.position();
                    black_box(world.nearest(position, RANGE, &enemies, |_| true)?);
                }
            }
            Feature::Hash => _ = black_box(world.state_hash()),
        }
        Ok(())
    }
}

fn read_all<T: Copy>(events: &[T]) {
    events.iter().for_each(|&event| _ = black_box(event));
}
