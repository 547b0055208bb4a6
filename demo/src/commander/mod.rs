//! The computer player. It sees what anyone can, and acts only by orders.

mod opening;

use physics::{Levels, QueryFilter, Vec2};

use crate::actors::{Cargo, Duty, Pose, Unit};
use crate::error::Error;
use crate::game::Game;
use crate::order::{CargoId, Order, UnitId};
use crate::rules::category;
use crate::team::Team;

/// The ticks between decisions, and between musters of the idle units.
const THINKING_TICKS: u64 = 30;
const MUSTER_TICKS: u64 = 8 * THINKING_TICKS;

/// The most crews sent out in one decision. Each needs a field, and a search through the army.
const CREWS_AT_ONCE: usize = 2;

/// A crew is this many times as strong as it must be, for speed and against losses.
const CREW_SURPLUS: f32 = 1.4;

/// A box with an enemy this near is fought over and not fetched, in metres.
const DANGER: f32 = 5.0;

/// A crew whose box has not moved by a metre in this many ticks is called off.
const STALLED_TICKS: u64 = 1200;

/// Plays one team: it opens with a charge, fetches the boxes that are safe, and fights for the rest.
#[derive(Clone, Debug)]
pub struct Commander {
    team: Team,
    has_opened: bool,
    /// By box: where it was, and in which tick, when it last moved or had no crew.
    last_progress: Vec<(Vec2, u64)>,
    /// By box: how many of its crews have been called off.
    failures: Vec<u32>,
}

/// A unit that is not carrying.
struct Recruit {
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

/// A box that is still out.
struct Prize {
    id: CargoId,
    position: Vec2,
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
        // The teams think in different ticks, which spreads the work.
        let clock = game.ticks() + self.team as u64 * THINKING_TICKS / 2;
        if !clock.is_multiple_of(THINKING_TICKS) {
            return Ok(());
        }
        let (mut recruits, crews) = self.review_army(game);
        let prizes = self.survey_cargo(game);
        self.send_crews(game, &prizes, &crews, &mut recruits)?;
        if clock.is_multiple_of(MUSTER_TICKS) {
            self.muster(game, &prizes, &recruits)?;
        }
        Ok(())
    }

    /// Splits the army into the units that are free, and each box's crew.
    fn review_army(&self, game: &Game) -> (Vec<Recruit>, Vec<Crew>) {
        let mut crews = vec![Crew::default(); game.layout().cargo.len()];
        let mut recruits = Vec::new();
        let mut units = game.entities().query::<(&Unit, &Pose)>();
        for (unit, pose) in units.iter().filter(|(unit, _)| unit.team() == self.team) {
            let (id, strength) = (unit.id(), unit.kind().strength());
            if let Duty::Carry(CargoId(index)) = unit.duty() {
                crews[index as usize].units.push(id);
                crews[index as usize].strength += strength;
            } else {
                let (position, is_idle) = (pose.current().position, unit.duty() == Duty::Idle);
                recruits.push(Recruit { id, position, strength, is_idle });
            }
        }
        (recruits, crews)
    }

    /// The boxes, nearest to home first. One that is stuck waits for the others, or it would take
    /// every crew for ever.
    fn survey_cargo(&self, game: &Game) -> Vec<Prize> {
        let enemies = QueryFilter::default().mask(category::of(self.team.enemy()));
        let enemies = enemies.levels(Levels::GROUND);
        let mut prizes = Vec::new();
        for (cargo, pose) in &mut game.entities().query::<(&Cargo, &Pose)>() {
            let (id, position, weight) = (cargo.id(), pose.current().position, cargo.weight());
            let threat = game.physics().closest_point(position, DANGER, &enemies);
            let is_contested = matches!(threat, Ok(Some(_)));
            prizes.push(Prize { id, position, weight: weight.soldiers() as f32, is_contested });
        }
        let home = game.layout().homes[self.team as usize];
        prizes.sort_by_key(|prize| {
            let failures = self.failures.get(prize.id.0 as usize).copied().unwrap_or(0);
            (failures, prize.position.distance_squared(home).to_bits())
        });
        prizes
    }

    fn send_crews(
        &mut self,
        game: &mut Game,
        prizes: &[Prize],
        crews: &[Crew],
        recruits: &mut Vec<Recruit>,
    ) -> Result<(), Error> {
        self.last_progress.resize(crews.len(), (Vec2::ZERO, 0));
        self.failures.resize(crews.len(), 0);
        let carriers: usize = crews.iter().map(|crew| crew.units.len()).sum();
        // At least half of the army is kept for fighting.
        let mut crews_left = if carriers <= recruits.len() { CREWS_AT_ONCE } else { 0 };
        for prize in prizes {
            let crew = &crews[prize.id.0 as usize];
            let (place, since) = &mut self.last_progress[prize.id.0 as usize];
            if crew.units.is_empty() || place.distance(prize.position) > 1.0 {
                (*place, *since) = (prize.position, game.ticks());
            }
            if game.ticks().saturating_sub(*since) > STALLED_TICKS {
                game.order(&crew.units, Order::Stop)?;
                self.failures[prize.id.0 as usize] += 1;
            } else if crew.strength < prize.weight && !prize.is_contested && crews_left > 0 {
                let (least, wanted) = (prize.weight, CREW_SURPLUS * prize.weight);
                let lack = [least, wanted].map(|strength| strength - crew.strength);
                if let Some(units) = enlist(recruits, prize.position, lack) {
                    game.order(&units, Order::Carry(prize.id))?;
                    crews_left -= 1;
                }
            }
        }
        Ok(())
    }

    /// Sends the idle units to the nearest box that is fought over, or after the nearest enemy once no
    /// box is left.
    fn muster(&self, game: &mut Game, prizes: &[Prize], recruits: &[Recruit]) -> Result<(), Error> {
        let idle = || recruits.iter().filter(|recruit| recruit.is_idle);
        let units: Vec<_> = idle().map(|recruit| recruit.id).collect();
        let Some(leader) = idle().min_by_key(|recruit| recruit.id) else { return Ok(()) };
        let nearest = |points: &mut dyn Iterator<Item = Vec2>| {
            points.min_by_key(|point| point.distance_squared(leader.position).to_bits())
        };
        let contested = prizes.iter().filter(|prize| prize.is_contested);
        let goal = match prizes {
            [] => nearest(&mut game.army(self.team.enemy()).into_iter().map(|(_, at)| at)),
            _ => nearest(&mut contested.map(|prize| prize.position)),
        };
        goal.map_or(Ok(()), |goal| game.order(&units, Order::AttackMove(goal)))
    }
}

/// Takes the recruits nearest to `place` until they have the `wanted` strength. Takes none if all of
/// them have less than the `least`.
fn enlist(
    recruits: &mut Vec<Recruit>,
    place: Vec2,
    [least, wanted]: [f32; 2],
) -> Option<Vec<UnitId>> {
    // Even a crew of scouts alone is no larger than this.
    let first = recruits.len().checked_sub(1)?.saturating_sub((2.0 * wanted) as usize);
    let farthest_first = |recruit: &Recruit| {
        std::cmp::Reverse((recruit.position.distance_squared(place).to_bits(), recruit.id))
    };
    recruits.select_nth_unstable_by_key(first, farthest_first);
    recruits[first..].sort_unstable_by_key(farthest_first);

    let (mut count, mut strength) = (0, 0.0);
    for recruit in recruits[first..].iter().rev() {
        if strength < wanted {
            (count, strength) = (count + 1, strength + recruit.strength);
        }
    }
    let first = recruits.len() - count;
    (strength >= least).then(|| recruits.drain(first..).map(|recruit| recruit.id).collect())
}
