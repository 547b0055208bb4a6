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
/// The category of walls.
const WALL: u64 = 8;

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
    /// One call of `find_targets` finds every unit's nearest enemy.
    Targets,
    /// The same, of the enemies that no wall hides.
    VisibleTargets,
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

/// How the battle differs from two armies that meet on open ground. The bare crowd has these too.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Battle {
    /// Put the teams in alternate stripes of this width in metres, or with 0 mix them at random
    #[arg(long)]
    pub stripes: Option<f32>,
    /// Add walls and three sizes of unit, and leave the outer third of the units asleep
    #[arg(long)]
    pub rough: bool,
    /// Ticks in a second [default: 60]
    #[arg(long)]
    pub hertz: Option<f32>,
}

/// A unit, and its team: 0 or 1.
#[derive(Clone, Copy)]
struct Unit {
    body: BodyId,
    team: u8,
    is_idle: bool,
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
    battle: Battle,
    seekers: Vec<Seeker>,
    targets: Vec<Option<Neighbor>>,
}

impl Crowd {
    /// Places `count` units, 1.2 m apart.
    pub fn new(feature: Feature, count: u32, workers: usize) -> Result<Self, Error> {
        Self::in_battle(Battle::default(), feature, count, workers)
    }

    /// Like [`Self::new`], for another battle.
    pub fn in_battle(
        battle: Battle,
        feature: Feature,
        count: u32,
        workers: usize,
    ) -> Result<Self, Error> {
        let mut world = World::new(&WorldDef::default().gravity(Vec2::ZERO).workers(workers))?;
        if feature.is_army() {
            world.set_push_rules(PushRules::for_teams(2));
        }
        let mut crowd = Self {
            world,
            units: Vec::new(),
            feature,
            battle,
            seekers: Vec::new(),
            targets: Vec::new(),
        };
        let (side, mut rng) = (count.isqrt().max(1), fastrand::Rng::with_seed(1));
        let mut cells: Vec<_> = (0..count).collect();
        rng.shuffle(&mut cells);
        for cell in cells {
            let place = Vec2::new((cell % side) as f32, (cell / side) as f32);
            let jitter = 0.1 * Vec2::new(rng.f32(), rng.f32()) - 0.05;
            let position = 1.2 * (place - 0.5 * (side - 1) as f32) + jitter;
            let team = match battle.stripes {
                None => position.x > 0.0,
                Some(0.0) => rng.bool(),
                Some(width) => position.x.rem_euclid(2.0 * width) < width,
            };
            let is_idle = battle.rough && position.abs().max_element() > 0.49 * side as f32;
            crowd.add_unit(position, team.into(), is_idle)?;
        }
        if battle.rough {
            crowd.add_walls(side as i32 / 20)?;
        }
        Ok(crowd)
    }

    /// Adds a wall of 4 m every 12 m, `count` times each way from the middle.
    fn add_walls(&mut self, count: i32) -> Result<(), Error> {
        let shape = ShapeDef::default().friction(0.0).filter(Filter::default().category(WALL));
        for (x, y) in (-count..=count).flat_map(|x| (-count..=count).map(move |y| (x, y))) {
            let position = 12.0 * Vec2::new(x as f32, y as f32);
            let body = self.world.create_body(&BodyDef::default().position(position))?;
            self.world.create_shape(body, &shape, Polygon::make_box(0.05, 2.0)?)?;
        }
        Ok(())
    }

    fn add_unit(&mut self, position: Vec2, team: u8, is_idle: bool) -> Result<(), Error> {
        let Self { world, units, feature, battle, seekers, .. } = self;
        let has_sizes = feature.is_army() || battle.rough && !is_idle;
        let radius = match units.len() % 100 {
            0 if has_sizes => 0.95,
            1..=25 if has_sizes => 0.38,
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
        if matches!(feature, Feature::Targets | Feature::VisibleTargets) {
            let seeker = Seeker::new(body, RANGE, QueryFilter::default().mask(category(1 - team)));
            seekers.push(seeker.blockers(if *feature == Feature::Targets { 0 } else { WALL }));
        }
        units.push(Unit { body, team, is_idle });
        Ok(())
    }

    /// Steers every unit, steps, and uses the feature.
    pub fn tick(&mut self) -> Result<(), Error> {
        self.steer()?;
        if self.feature == Feature::PutToSleep {
            self.world.body_mut(self.units[0].body)?.set_awake(false);
        }
        self.world.step(self.dt(), 4)?;
        self.observe()
    }

    fn dt(&self) -> f32 {
        self.battle.hertz.map_or(DT, f32::recip)
    }

    fn steer(&mut self) -> Result<(), Error> {
        let wanted = |position: Vec2| -SPEED * position.normalize_or_zero();
        if self.feature.is_army() {
            return self.world.steer(|unit| Some(wanted(unit.position())));
        }
        let max_change = ACCELERATION * self.dt();
        for unit in self.units.iter().filter(|unit| !unit.is_idle) {
            let mut body = self.world.body_mut(unit.body)?;
            let velocity = body.linear_velocity();
            let change = (wanted(body.position()) - velocity).clamp_length_max(max_change);
            body.set_linear_velocity(velocity + change)?;
        }
        Ok(())
    }

    /// Reads what the feature gives the game.
    fn observe(&mut self) -> Result<(), Error> {
        let world = &mut self.world;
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
            Feature::Targets | Feature::VisibleTargets => {
                world.find_targets(&self.seekers, &mut self.targets)?;
            }
            Feature::Hash => _ = black_box(world.state_hash()),
        }
        Ok(())
    }
}

fn read_all<T: Copy>(events: &[T]) {
    events.iter().for_each(|&event| _ = black_box(event));
}
