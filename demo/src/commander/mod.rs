//! The computer player. It reads only the game's public state, and acts only by giving orders.

mod opening;

use physics::{Levels, QueryFilter, Vec2};

use crate::actors::{Cargo, Duty, Pose, Unit};
use crate::error::Error;
use crate::game::Game;
use crate::order::{CargoId, Order, UnitId};
use crate::rules::category;
use crate::team::Team;

/// The ticks between decisions, and between orders to the idle units.
const DECISION_TICKS: u64 = 30;
const IDLE_ORDER_TICKS: u64 = 8 * DECISION_TICKS;

/// The most crews sent out in one decision. Each costs a flow field and a search through the army.
const MAX_CREWS_PER_DECISION: usize = 2;

/// A crew is given this many times the strength that its box needs, for speed and to absorb losses.
const CREW_STRENGTH_FACTOR: f32 = 1.4;

/// A box with an enemy within this many metres is contested: it gets attackers, and no crew.
const CONTESTED_RADIUS: f32 = 5.0;

/// A crew whose box has not moved by a metre in this many ticks is called off.
const STALLED_TICKS: u64 = 1200;

/// The computer player of one team. It opens with a charge, carries home the boxes that have no
/// enemy near, and fights for the rest.
#[derive(Clone, Debug)]
pub struct Commander {
    team: Team,
    has_opened: bool,
    /// Indexed by box id: its position and the tick, when it last moved a metre or had no crew.
    last_progress: Vec<(Vec2, u64)>,
    /// Indexed by box id: how many of its crews have been called off.
    failures: Vec<u32>,
}

/// A unit that has no carry order, and so can be picked for a crew.
struct FreeUnit {
    id: UnitId,
    position: Vec2,
    strength: f32,
    is_idle: bool,
}

/// The units that are sent for one box.
#[derive(Clone, Default)]
struct Crew {
    units: Vec<UnitId>,
    strength: f32,
}

/// A box that has not been delivered yet.
struct CargoInfo {
    id: CargoId,
    position: Vec2,
    /// The strength needed to move it, in soldiers.
    weight: f32,
    is_contested: bool,
}

impl Commander {
    /// A commander for one team of one game.
    pub fn new(team: Team) -> Self {
        Self { team, has_opened: false, last_progress: Vec::new(), failures: Vec::new() }
    }

    /// The team that it plays.
    pub fn team(&self) -> Team {
        self.team
    }

    /// Gives this tick's orders, if any. Call it before each [`Game::update`].
    ///
    /// # Errors
    /// The game refused an order, which is a bug in the commander.
    pub fn play(&mut self, game: &mut Game) -> Result<(), Error> {
        if !std::mem::replace(&mut self.has_opened, true) {
            return opening::charge(game, self.team);
        }
        // The teams decide in different ticks, which spreads the work. They are next to each other, so
        // that neither has a head start.
        let clock = game.ticks() + self.team as u64;
        if !clock.is_multiple_of(DECISION_TICKS) {
            return Ok(());
        }
        let (mut free_units, crews) = self.split_army(game);
        let boxes = self.list_cargo(game);
        self.send_crews(game, &boxes, &crews, &mut free_units)?;
        if clock.is_multiple_of(IDLE_ORDER_TICKS) {
            self.send_idle_units(game, &boxes, &free_units)?;
        }
        Ok(())
    }

    /// Splits the army into the units that are free, and each box's crew.
    fn split_army(&self, game: &Game) -> (Vec<FreeUnit>, Vec<Crew>) {
        let mut crews = vec![Crew::default(); game.layout().cargo.len()];
        let mut free_units = Vec::new();
        let mut units = game.entities().query::<(&Unit, &Pose)>();
        for (unit, pose) in units.iter().filter(|(unit, _)| unit.team() == self.team) {
            let (id, strength) = (unit.id(), unit.kind().strength());
            if let Duty::Carry(CargoId(index)) = unit.duty() {
                crews[index as usize].units.push(id);
                crews[index as usize].strength += strength;
            } else {
                let (position, is_idle) = (pose.current().position, unit.duty() == Duty::Idle);
                free_units.push(FreeUnit { id, position, strength, is_idle });
            }
        }
        (free_units, crews)
    }

    /// The undelivered boxes, by fewest failed crews and then by distance from home. Failures come
    /// first, or a box that is stuck would take every new crew.
    fn list_cargo(&self, game: &Game) -> Vec<CargoInfo> {
        let enemies = QueryFilter::default().mask(category::of(self.team.enemy()));
        let enemies = enemies.levels(Levels::GROUND);
        let mut boxes = Vec::new();
        for (cargo, pose) in &mut game.entities().query::<(&Cargo, &Pose)>() {
            let (id, position, weight) = (cargo.id(), pose.current().position, cargo.weight());
            let threat = game.physics().closest_point(position, CONTESTED_RADIUS, &enemies);
            let is_contested = matches!(threat, Ok(Some(_)));
            boxes.push(CargoInfo { id, position, weight: weight.soldiers() as f32, is_contested });
        }
        let home = game.layout().homes[self.team as usize];
        boxes.sort_by_key(|item| {
            let failures = self.failures.get(item.id.0 as usize).copied().unwrap_or(0);
            (failures, item.position.distance_squared(home).to_bits(), item.id)
        });
        boxes
    }

    fn send_crews(
        &mut self,
        game: &mut Game,
        boxes: &[CargoInfo],
        crews: &[Crew],
        free_units: &mut Vec<FreeUnit>,
    ) -> Result<(), Error> {
        self.last_progress.resize(crews.len(), (Vec2::ZERO, 0));
        self.failures.resize(crews.len(), 0);
        let carriers: usize = crews.iter().map(|crew| crew.units.len()).sum();
        // At least half of the army is kept for fighting.
        let mut crews_left = if carriers <= free_units.len() { MAX_CREWS_PER_DECISION } else { 0 };
        for item in boxes {
            let crew = &crews[item.id.0 as usize];
            let (place, since) = &mut self.last_progress[item.id.0 as usize];
            if crew.units.is_empty() || place.distance(item.position) > 1.0 {
                (*place, *since) = (item.position, game.ticks());
            }
            if game.ticks().saturating_sub(*since) > STALLED_TICKS {
                game.order(&crew.units, Order::Stop)?;
                self.failures[item.id.0 as usize] += 1;
            } else if crew.strength < item.weight && !item.is_contested && crews_left > 0 {
                let (least, wanted) = (item.weight, CREW_STRENGTH_FACTOR * item.weight);
                let deficit = [least, wanted].map(|strength| strength - crew.strength);
                if let Some(units) = take_nearest_units(free_units, item.position, deficit) {
                    game.order(&units, Order::Carry(item.id))?;
                    crews_left -= 1;
                }
            }
        }
        Ok(())
    }

    /// Sends the idle units to the nearest box that is contested, or after the nearest enemy once
    /// no box is left that either army could carry.
    fn send_idle_units(
        &self,
        game: &mut Game,
        boxes: &[CargoInfo],
        free_units: &[FreeUnit],
    ) -> Result<(), Error> {
        let idle = || free_units.iter().filter(|unit| unit.is_idle);
        let units: Vec<_> = idle().map(|unit| unit.id).collect();
        let Some(leader) = idle().min_by_key(|unit| unit.id) else { return Ok(()) };
        let nearest = |points: &mut dyn Iterator<Item = Vec2>| {
            points.min_by_key(|point| point.distance_squared(leader.position).to_bits())
        };
        let contested = boxes.iter().filter(|item| item.is_contested);
        let mut strengths = [0.0; 2];
        for unit in &mut game.entities().query::<&Unit>() {
            strengths[unit.team() as usize] += unit.kind().strength();
        }
        let is_too_heavy = |item: &CargoInfo| strengths.iter().all(|&it| it < item.weight);
        let goal = match boxes.iter().all(is_too_heavy) {
            true => nearest(&mut game.army(self.team.enemy()).into_iter().map(|(_, at)| at)),
            false => nearest(&mut contested.map(|item| item.position)),
        };
        goal.map_or(Ok(()), |goal| game.order(&units, Order::AttackMove(goal)))
    }
}

/// Removes and returns the free units nearest to `place`, until their strength reaches `wanted`.
/// Takes none if all of them together have less than `least`.
fn take_nearest_units(
    free_units: &mut Vec<FreeUnit>,
    place: Vec2,
    [least, wanted]: [f32; 2],
) -> Option<Vec<UnitId>> {
    // The weakest unit has strength 0.5, so only the nearest 2 × `wanted` + 1 need sorting.
    let first = free_units.len().checked_sub(1)?.saturating_sub((2.0 * wanted) as usize);
    let farthest_first = |unit: &FreeUnit| {
        std::cmp::Reverse((unit.position.distance_squared(place).to_bits(), unit.id))
    };
    free_units.select_nth_unstable_by_key(first, farthest_first);
    free_units[first..].sort_unstable_by_key(farthest_first);

    let (mut count, mut strength) = (0, 0.0);
    for unit in free_units[first..].iter().rev() {
        if strength < wanted {
            (count, strength) = (count + 1, strength + unit.strength);
        }
    }
    let first = free_units.len() - count;
    (strength >= least).then(|| free_units.drain(first..).map(|unit| unit.id).collect())
}
