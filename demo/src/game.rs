use physics::{Vec2, World, WorldDef};

use crate::actor::{Address, DT, Pose, Stage};
use crate::actors::unit::{Load, Message, Task};
use crate::actors::{Cargo, Gate, Home, Ramp, Unit, UnitKind, Weight};
use crate::deployment::deploy;
use crate::error::Error;
use crate::grid::cell_at;
use crate::layout::{Layout, Setup};
use crate::map::Map;
use crate::nav::{FlowField, Ground, Navigator, Party, Place};
use crate::order::{CargoId, Dispatch, Order, UnitId};
use crate::outcome::Outcome;
use crate::team::Team;
use crate::{rules, walls};

const SUB_STEPS: u32 = 4;

/// The room that a load keeps from walls, in metres. A weak crew takes its bends wide.
const LEEWAY: f32 = 1.0;

/// A battle. A tick is [`update`](Self::update) and then [`step_physics`](Self::step_physics).
pub struct Game {
    map: Map,
    layout: Layout,
    stage: Stage,
    navigator: Navigator,
    /// By id, the dead included.
    units: Vec<Address<Unit>>,
    cargo: Vec<Address<Cargo>>,
    homes: Vec<Address<Home>>,
    /// The orders that wait for the next update, and those that the last one passed on.
    new_orders: Vec<Dispatch>,
    last_orders: Vec<Dispatch>,
    outcome: Option<Outcome>,
}

/// Starting.
impl Game {
    /// Places two idle armies, their homes, the boxes and the gate.
    ///
    /// # Errors
    /// The number of units is out of range, or the map has no room for them.
    pub fn new(setup: &Setup) -> Result<Self, Error> {
        let &Setup { units, seed, ref map } = setup;
        if !(1..=Setup::MAX_UNITS).contains(&units) {
            return Err(Error::UnitCount { units, limit: Setup::MAX_UNITS });
        }
        let ground = Ground::new(map);
        let layout = deploy(&ground, map.bridges(), units, seed)?;
        Self::build(map.clone(), ground, layout)
    }

    /// Starts from a layout of your own.
    ///
    /// # Errors
    /// Something is not on the map's connected open ground, or a length is out of range.
    pub fn with_layout(map: Map, layout: Layout) -> Result<Self, Error> {
        layout.check_lengths()?;
        let ground = Ground::new(&map);
        let is_on_ground = |cell| ground.is_open(cell) && !ground.is_deck(cell);
        let stray = layout.positions().find(|&at| !at.is_finite() || !is_on_ground(cell_at(at)));
        stray.map_or_else(|| Self::build(map, ground, layout), |at| Err(Error::OffTheGround(at)))
    }

    fn build(map: Map, ground: Ground, layout: Layout) -> Result<Self, Error> {
        let mut physics = World::new(&WorldDef::default().gravity(Vec2::ZERO))?;
        physics.set_push_rules(rules::push_rules()?);
        walls::build(&mut physics, &ground, map.bridges())?;
        let (mut stage, mut navigator) = (Stage::new(physics), Navigator::new(ground));

        // Boxes of a size share their ways home, which last for the whole game.
        let ways_home = Weight::ALL.map(|weight| {
            layout.homes.map(|home| {
                let route = navigator
                    .plan(Place::low(home), Party::load(weight.outer_radius() + LEEWAY))?;
                navigator.route_mut(route)?.join();
                Some(route)
            })
        });
        let (mut units, mut cargo, mut homes) = (Vec::new(), Vec::new(), Vec::new());
        for (id, &unit) in (0..).zip(&layout.units) {
            units.push(Unit::spawn(&mut stage, UnitId(id), unit)?);
        }
        for (id, &item) in (0..).zip(&layout.cargo) {
            cargo.push(Cargo::spawn(&mut stage, CargoId(id), item, ways_home[item.0 as usize])?);
        }
        for (team, position) in Team::ALL.into_iter().zip(layout.homes) {
            homes.push(Home::spawn(&mut stage, team, position, layout.home_radius)?);
        }
        if let Some((pivot, reach)) = layout.gate {
            Gate::spawn(&mut stage, pivot, reach)?;
        }
        map.bridges().iter().try_for_each(|&bridge| Ramp::spawn_pair(&mut stage, bridge))?;

        let (new_orders, last_orders, outcome) = Default::default();
        Ok(Self {
            map,
            layout,
            stage,
            navigator,
            units,
            cargo,
            homes,
            new_orders,
            last_orders,
            outcome,
        })
    }

    /// Sets the most threads that a physics step may use. The game does not depend on it.
    ///
    /// # Errors
    /// The engine refuses the number.
    pub fn set_workers(&mut self, workers: usize) -> Result<(), Error> {
        Ok(self.stage.set_workers(workers)?)
    }
}

/// Playing.
impl Game {
    /// Gives `units` an order in place of all that they have, in the next update.
    ///
    /// Units that are dead are passed over. An order to carry a box that is gone is void.
    ///
    /// # Errors
    /// A unit or the box was never in the game, or a coordinate of the goal is not finite or is
    /// beyond [`Order::MAX_COORDINATE`]. No unit then gets the order.
    pub fn order(&mut self, units: &[UnitId], order: Order) -> Result<(), Error> {
        self.submit(vec![Dispatch::new(units.iter().copied(), order, false)])
    }

    /// Gives `units` an order to follow after those that they have.
    ///
    /// # Errors
    /// As for [`order`](Self::order).
    pub fn queue(&mut self, units: &[UnitId], order: Order) -> Result<(), Error> {
        self.submit(vec![Dispatch::new(units.iter().copied(), order, true)])
    }

    /// Takes all of `orders`, or none.
    pub(crate) fn submit(&mut self, orders: Vec<Dispatch>) -> Result<(), Error> {
        orders.iter().try_for_each(|dispatch| self.check(dispatch))?;
        self.new_orders.extend(orders.into_iter().filter(|dispatch| !dispatch.units.is_empty()));
        Ok(())
    }

    fn check(&self, Dispatch { units, order, .. }: &Dispatch) -> Result<(), Error> {
        if let Some(&unit) = units.last().filter(|unit| unit.0 as usize >= self.units.len()) {
            return Err(Error::UnknownUnit { unit, count: self.units.len() });
        }
        match *order {
            Order::Move(goal) | Order::AttackMove(goal)
                if !(Order::allows(goal.x) && Order::allows(goal.y)) =>
            {
                Err(Error::GoalOutOfRange(goal))
            }
            Order::Carry(cargo) if cargo.0 as usize >= self.cargo.len() => {
                Err(Error::UnknownCargo { cargo, count: self.cargo.len() })
            }
            _ => Ok(()),
        }
    }

    /// The game's tick: passes on the orders, lets the actors act, and grows the flow fields.
    ///
    /// # Errors
    /// The engine refused a call, which is a bug in the game.
    pub fn update(&mut self) -> Result<(), Error> {
        let orders = std::mem::take(&mut self.new_orders);
        orders.iter().for_each(|dispatch| self.pass_on(dispatch));
        self.last_orders = orders;

        self.stage.update(&mut self.navigator)?;
        self.navigator.update();
        if self.outcome.is_none() {
            self.outcome = Outcome::judge(self.scores(), self.total_cargo(), self.ticks());
        }
        Ok(())
    }

    /// The physics tick: moves every body on by [`DT`].
    ///
    /// # Errors
    /// The engine refused the step, which is a bug in the game.
    pub fn step_physics(&mut self) -> Result<(), Error> {
        Ok(self.stage.step_physics(DT, SUB_STEPS)?)
    }

    fn pass_on(&mut self, Dispatch { units, order, is_queued }: &Dispatch) {
        let task = self.task_for(units, *order);
        let addresses = || units.iter().map(|id| self.units[id.0 as usize]);
        if !is_queued && (task.is_some() || *order == Order::Stop) {
            self.stage.post().broadcast(addresses(), Message::Stop);
        }
        if let Some(task) = task {
            self.stage.post().broadcast(addresses(), Message::Assign(task));
        }
    }

    /// Plans one route for the whole group, if the order needs one.
    fn task_for(&mut self, units: &[UnitId], order: Order) -> Option<Task> {
        let living = self.stage.entities().view::<&Unit>();
        let members = units.iter().filter_map(|id| living.get(self.units[id.0 as usize].entity()));
        let party = Party::of(members.map(|unit| unit.kind().radius()));
        let mut plan = |point, is_aloft| self.navigator.plan(Place { point, is_aloft }, party);
        match order {
            Order::Move(goal) => plan(goal, true).map(Task::Move),
            Order::AttackMove(goal) => plan(goal, true).map(Task::AttackMove),
            Order::Carry(id) => {
                let address = self.cargo[id.0 as usize];
                let body = self.stage.body_of(address.entity())?;
                let load = Load { address, body, id, weight: self.layout.cargo[id.0 as usize].0 };
                let position = self.stage.physics().body(body).ok()?.position();
                Some(Task::Carry(plan(position, false)?, load))
            }
            Order::Hold => Some(Task::Hold),
            Order::Stop => None,
        }
    }

    pub(crate) fn last_orders(&self) -> &[Dispatch] {
        &self.last_orders
    }
}

/// Looking.
impl Game {
    /// The [actors](crate::actors), to query. Each has a [`Pose`].
    pub fn entities(&self) -> &hecs::World {
        self.stage.entities()
    }

    /// The physics world.
    pub fn physics(&self) -> &World {
        self.stage.physics()
    }

    /// The terrain.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Where everything started.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The number of physics steps so far.
    pub fn ticks(&self) -> u64 {
        self.stage.steps()
    }

    /// How many actors are not idle.
    pub fn busy_actors(&self) -> usize {
        self.stage.busy_actors()
    }

    /// How many flow fields there are: one for each order in force, and eight for the ways home.
    pub fn flow_fields(&self) -> usize {
        self.navigator.route_count()
    }

    /// The living units of `team`, and where they are.
    pub fn army(&self, team: Team) -> Vec<(UnitId, Vec2)> {
        let mut units = self.entities().query::<(&Unit, &Pose)>();
        let members = units.iter().filter(|(unit, _)| unit.team() == team);
        members.map(|(unit, pose)| (unit.id(), pose.current().position)).collect()
    }

    /// The places that any of `units` is bound for, each once.
    pub fn goals(&self, units: &[UnitId]) -> Vec<Vec2> {
        let living = self.entities().view::<&Unit>();
        let members =
            units.iter().filter_map(|id| living.get(self.units.get(id.0 as usize)?.entity()));
        let mut routes = Vec::new();
        for route in members.flat_map(Unit::routes) {
            if !routes.contains(&route) {
                routes.push(route);
            }
        }
        routes.into_iter().filter_map(|id| Some(self.navigator.route(id)?.goal())).collect()
    }

    /// The metres that a lone unit walks between two points at ground level, or `None` if `from` is
    /// in a wall or a point is not finite. This computes a whole field.
    pub fn walking_distance(&self, kind: UnitKind, from: Vec2, to: Vec2) -> Option<f32> {
        if !from.is_finite() || !to.is_finite() {
            return None;
        }
        let ground = self.navigator.ground();
        let mut field = FlowField::new(ground, Place::low(to), Party::of([kind.radius()]))?;
        field.grow(ground, usize::MAX);
        let cell = Some(cell_at(from)).filter(|&cell| !ground.is_deck(cell))?;
        Some(field.signpost(cell)?.cost)
    }

    /// The weight that each team has brought home, in soldiers.
    pub fn scores(&self) -> [u32; 2] {
        let homes = self.entities().view::<&Home>();
        Team::ALL.map(|team| homes.get(self.homes[team as usize].entity()).map_or(0, Home::score))
    }

    /// The weight of all the boxes that the game began with, in soldiers.
    pub fn total_cargo(&self) -> u32 {
        self.layout.cargo.iter().map(|(weight, _)| weight.soldiers()).sum()
    }

    /// How the match ended, once it has. The game can be played on, but this no longer changes.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// A hash of the physics world, the units' health and the scores.
    pub fn state_hash(&self) -> u64 {
        let mut units = self.entities().query::<&Unit>();
        let numbers = units.iter().map(|unit| unit.health().to_bits()).chain(self.scores());
        // FNV-1a, a word at a time.
        let mix = |hash: u64, word| (hash ^ u64::from(word)).wrapping_mul(0x0100_0000_01b3);
        numbers.fold(self.physics().state_hash(), mix)
    }
}
