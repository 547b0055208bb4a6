use hecs::Entity;
use physics::{Vec2, World, WorldDef};

use crate::actor::{Address, DT, Pose, Stage};
use crate::actors::{Cargo, Command, Unit};
use crate::deployment::deploy;
use crate::error::Error;
use crate::map::{self, Map};
use crate::nav::{Ground, Navigator, Party};
use crate::order::Order;
use crate::team::Team;
use crate::walls;

const SUB_STEPS: u32 = 4;

/// Everything that decides how a game starts.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The units of both teams together, from 1 to [`Setup::MAX_UNITS`].
    pub units: u32,
    /// Decides the mix of units, and the boxes.
    pub seed: u64,
    /// The terrain, or `None` for the built-in map.
    pub map: Option<Map>,
}

impl Setup {
    /// The most units that a game may have.
    pub const MAX_UNITS: u32 = 1_000_000;
}

impl Default for Setup {
    fn default() -> Self {
        Self { units: 10_000, seed: 1, map: None }
    }
}

/// A battle. A tick is [`update`](Self::update) and then [`step_physics`](Self::step_physics).
pub struct Game {
    map: Map,
    center: Vec2,
    stage: Stage,
    navigator: Navigator,
}

impl Game {
    /// Places two idle armies, the boxes and the gate.
    pub fn new(setup: &Setup) -> Result<Self, Error> {
        let &Setup { units, seed, .. } = setup;
        if !(1..=Setup::MAX_UNITS).contains(&units) {
            return Err(Error::UnitCount { units, limit: Setup::MAX_UNITS });
        }
        let map = setup.map.clone().unwrap_or_else(|| map::builtin(units));
        let ground = Ground::new(&map);
        let mut physics = World::new(&WorldDef::default().gravity(Vec2::ZERO))?;
        walls::build(&mut physics, &ground)?;
        let mut stage = Stage::new(physics);
        let center = deploy(&mut stage, &ground, units, seed)?;
        Ok(Self { map, center, stage, navigator: Navigator::new(ground) })
    }

    /// Gives `units` an order, which they receive in the next update. It makes one route for all.
    pub fn order(&mut self, units: &[Address<Unit>], order: Order) {
        let mut plan = |goal| {
            let living = self.stage.entities().view::<&Unit>();
            let members = units.iter().filter_map(|unit| living.get(unit.entity()));
            self.navigator.plan(goal, Party::of(members.map(|unit| unit.kind().radius())))
        };
        let command = match order {
            Order::Move(goal) => plan(goal).map(Command::Follow),
            Order::QueueMove(goal) => plan(goal).map(Command::FollowNext),
            Order::Stop => Some(Command::Stop),
        };
        if let Some(command) = command {
            self.stage.post().broadcast(units, command);
        }
    }

    /// The game's tick: delivers the mail, lets the actors act, and grows the flow fields.
    pub fn update(&mut self) -> Result<(), Error> {
        self.stage.update(&mut self.navigator)?;
        self.navigator.update();
        Ok(())
    }

    /// The physics tick: moves every body on by [`DT`].
    pub fn step_physics(&mut self) -> Result<(), Error> {
        Ok(self.stage.step_physics(DT, SUB_STEPS)?)
    }

    /// The actors and the physics world.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The routes, and the ground that they cross.
    pub fn navigator(&self) -> &Navigator {
        &self.navigator
    }

    /// The terrain.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The point between the armies at the start.
    pub fn center(&self) -> Vec2 {
        self.center
    }

    /// The units of `team`, and where they are.
    pub fn army(&self, team: Team) -> Vec<(Address<Unit>, Vec2)> {
        let mut units = self.stage.entities().query::<(Entity, &Team, &Pose)>().with::<&Unit>();
        let members = units.iter().filter(|&(_, &of, _)| of == team);
        members.map(|(unit, _, pose)| (Address::new(unit), pose.current().position)).collect()
    }

    /// How far each box is from where it started, in metres.
    pub fn cargo_displacements(&self) -> Vec<f32> {
        let mut boxes = self.stage.entities().query::<(&Cargo, &Pose)>();
        boxes.iter().map(|(cargo, pose)| pose.current().position.distance(cargo.origin())).collect()
    }
}
