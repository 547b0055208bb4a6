//! A tick of navigation: steering the units, and planning.

use physics::{BodyId, BodyMut, PushClass, Stance, Vec2, World};

use super::arrival::Observation;
use super::due::{DueUnit, walker_of};
use super::{Navigator, goal_key};
use crate::budget::Budget;
use crate::error::{Result, check};
use crate::math::{max, min};
use crate::order::{Course, Group, Lifetime, Mover, OrderId, Outcome, State, StopEvent, Unit};
use crate::terrain::Terrain;

/// The length of a step that is assumed until the world has taken one, in seconds.
const FIRST_TIME_STEP: f32 = 1.0 / 60.0;

/// The longest that a unit goes without being steered, in seconds.
const MAX_INTERVAL: f32 = 0.1;

/// In a group of at least this many, a unit that keeps its course is steered less often, by this factor.
/// Its neighbours hold it to the stream. It keeps its course if the tangent of the change is under this.
const LARGE_GROUP: u32 = 256;
const CRUISING_FACTOR: f32 = 4.0;
const CRUISING_TURN: f32 = 0.25;

/// This many of the units that find no field are steered again after planning, and in the next update.
const MAX_RETRIES: usize = 256;

/// Once a group has begun to gather, its units slow down so as to be this many seconds from the goal,
/// but keep this share of their speed. At full speed they would slip past each other and overshoot,
/// and a small group would swirl round its goal.
const CLOSING_TIME: f32 = 2.0;
const CLOSING_SPEED: f32 = 0.2;

/// The share of their speed that gathering units keep while their group [settles](Group::is_settling).
const SETTLING_SPEED: f32 = 0.01;

/// A group that [loosens](Group::is_loosening) widens by this share each second, times the root of its
/// number of units. The pressure in it grows with its depth in ranks, which grows as that root.
const LOOSENING_RATE: f32 = 0.002;

/// Two units can wedge each other in a gap. So one that has been held up for this many seconds backs
/// off for one second in every cycle, at this share of its speed. Its id decides which second.
const BACK_OFF_AFTER: f32 = 5.0;
const BACK_OFF_CYCLE: u64 = 5;
const BACK_OFF_SPEED: f32 = 0.25;

/// Whether a unit is still one of its order's, once it has been steered.
#[derive(Clone, Copy, PartialEq)]
enum Membership {
    Stays,
    Leaves,
}

/// The working memory of an update. The lists are empty between updates.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    due: Vec<Vec<DueUnit>>,
    /// The indexes of some units that found no field, and of those that are to be removed.
    waiting: Vec<usize>,
    leaving: Vec<usize>,
}

impl Navigator {
    /// Sets the target velocities of the units that have orders, and does a bounded amount of
    /// planning. Call it once before each step of the world. It shares part of its work among the
    /// world's workers.
    ///
    /// A unit with a [team's class](PushClass::of_team) takes the moving stance as it sets off, and
    /// the idle one as it stops. Any unit loses its [target body](physics::BodyRef::target_body) as it
    /// sets off. A body that has been destroyed is dropped with no event.
    ///
    /// # Errors
    /// The engine refused a call, which is a fault in this library.
    pub fn update(&mut self, world: &mut World) -> Result<()> {
        let dt = if world.time_step() > 0.0 { world.time_step() } else { FIRST_TIME_STEP };
        let work = (self.work_rate as f32 * dt).ceil() as u32;
        // Some planning is always done, however many orders are given in every tick.
        let budget = &mut Budget::new(
            work - std::mem::take(&mut self.work_done).min(work - work.div_ceil(8)),
        );
        self.events.clear();
        self.scratch.waiting.clear();
        self.scratch.leaving.clear();
        for order in &mut self.orders {
            order.tick(dt, &mut self.pathfinder);
        }

        // Steering may have to build sectors, but must leave some work for the fields.
        let locating = &mut budget.split_off_half();
        let mut lists = std::mem::take(&mut self.scratch.due);
        self.list_due_units(world, dt, &mut lists);
        for due in lists.iter_mut().flat_map(|list| list.drain(..)) {
            if self.steer(due, world, dt, locating)? == Membership::Leaves {
                self.scratch.leaving.push(due.index);
            }
        }
        self.scratch.due = lists;
        budget.merge(locating);

        self.pathfinder.serve(&mut self.orders, budget);
        while let Some(index) = self.scratch.waiting.pop() {
            let count = self.scratch.waiting.len();
            if self.steer(DueUnit { index, course: None }, world, dt, budget)? == Membership::Leaves
            {
                self.scratch.leaving.push(index);
            }
            self.scratch.waiting.truncate(count);
        }
        // From the last, as a removal moves the last unit.
        self.scratch.leaving.sort_unstable();
        while let Some(index) = self.scratch.leaving.pop() {
            self.remove_unit(index);
        }

        self.orders.retain(|order| {
            if order.has_ended() && order.lifetime == Lifetime::Shared {
                self.shared_orders.remove(&goal_key(order.def.goals[0]));
            }
            !order.has_ended()
        });
        Ok(())
    }

    /// Steers one unit.
    fn steer(
        &mut self,
        DueUnit { index, course: known_course }: DueUnit,
        world: &mut World,
        dt: f32,
        budget: &mut Budget,
    ) -> Result<Membership> {
        let mut unit = self.units.list[index];
        let (Ok(body), mover) = (world.body(unit.body), unit.mover) else {
            return Ok(Membership::Leaves);
        };
        let Some(order) = self.find_order(unit.order) else { return Ok(Membership::Leaves) };
        if body.drive().is_none() {
            if unit.state != State::Stopped {
                let order = OrderId(self.orders[order].id);
                self.events.push(StopEvent { body: unit.body, order, outcome: Outcome::LostDrive });
            }
            return Ok(Membership::Leaves);
        }
        let elapsed = std::mem::take(&mut unit.progress.elapsed);
        if matches!(unit.state, State::Paused | State::Stopped) {
            if unit.state == State::Paused {
                if unit.progress.interval == 0.0 {
                    // It has just been paused, and the game will send it elsewhere.
                    world.body_mut(unit.body)?.set_remaining_distance(None)?;
                }
                self.orders[order].group.restart_wait();
            }
            unit.progress.interval = MAX_INTERVAL;
            self.units.list[index] = unit;
            return Ok(Membership::Stays);
        }
        let is_starting = unit.state == State::Starting;
        let share = if is_starting && unit.progress.interval == 0.0 { phase(index) } else { 1.0 };
        let usual_interval = interval(&mover, self.terrain());
        let was_cruising =
            std::mem::replace(&mut unit.progress.interval, share * usual_interval) > usual_interval;

        let point = body.world_center();
        let found = known_course.map(|it| Ok(Some(it))).unwrap_or_else(|| {
            let walker = walker_of(body, &mover, self.terrain());
            self.pathfinder.course(&mut self.orders[order], walker, budget)
        });
        if unit.state != State::Gathering {
            unit.state = if found.is_ok() { State::Walking } else { State::Planning };
        }
        let (course, outcome) = if let Ok(found) = found {
            let (course, rank) =
                found.unwrap_or_else(|| (self.orders[order].beeline(point), f32::MAX));
            let seen = Observation { body, course, rank, elapsed, is_on_route: found.is_some() };
            (Some(course), self.judge(&mut unit, order, seen, world)?)
        } else {
            if self.scratch.waiting.len() < MAX_RETRIES {
                self.scratch.waiting.push(index);
                unit.progress.interval = 0.0;
            }
            self.orders[order].group.restart_wait();
            (is_starting.then(|| self.orders[order].beeline(point)), None)
        };

        let order = &mut self.orders[order];
        if let Some(outcome) = outcome {
            self.events.push(StopEvent { body: unit.body, order: OrderId(order.id), outcome });
            unit.state = State::Stopped;
            order.group.moving -= 1;
            order.group.stopped += 1;
            halt(world, unit.body)?;
        } else {
            let mut body = world.body_mut(unit.body)?;
            if is_starting {
                set_stance(&mut body, Stance::Moving);
                // A target that is left from a fight would keep it from making way for its allies.
                body.set_target_body(None)?;
            }
            if let Some(course) = course {
                let velocity = target_velocity(&mut unit, course, &order.group, dt);
                if is_cruising(&unit, &order.group, body.target_velocity(), velocity) {
                    // Uneven first intervals spread a group over all the updates of the longer one.
                    let first = (2 + index / 64 % CRUISING_FACTOR as usize) as f32;
                    unit.progress.interval *= if was_cruising { CRUISING_FACTOR } else { first };
                }
                body.set_target_velocity(velocity)?;
                // Walls can make a group wider than its circle. A unit that has come to it must not
                // look for a way round it.
                let remaining = match unit.state {
                    State::Gathering if order.group.has_company() => 0.0,
                    _ => order.remaining_distance(&mover, course.distance),
                };
                body.set_remaining_distance(min(remaining, check::HUGE))?;
            }
        }
        self.units.list[index] = unit;
        // A unit that has gathered stays, so that those that come later stop beside it.
        let leaves = outcome.is_some_and(|it| it == Outcome::GaveUp || order.def.range.is_some());
        Ok(if leaves { Membership::Leaves } else { Membership::Stays })
    }
}

/// A unit's velocity along its course. While it brakes, it is steered in every update.
#[inline]
fn target_velocity(unit: &mut Unit, course: Course, group: &Group, dt: f32) -> Vec2 {
    let mut most = unit.mover.speed;
    if group.extent.is_some() && group.moving > 1 {
        most = min(max(course.distance / CLOSING_TIME, CLOSING_SPEED * most), most);
    }
    if group.is_settling() && unit.state == State::Gathering && group.moving > 1 {
        most = SETTLING_SPEED * unit.mover.speed;
        if group.is_loosening() {
            let rate = LOOSENING_RATE * (group.moving as f32).sqrt();
            return -min(max(rate * course.distance, most), unit.mover.speed) * course.direction;
        }
    }
    let speed = unit.mover.stopping_speed(course.distance, dt);
    if speed < most {
        unit.progress.interval = 0.0;
    }
    let stuck_time = unit.progress.waited - unit.mover.start_time - BACK_OFF_AFTER;
    let is_its_turn =
        (stuck_time as u64).wrapping_add(unit.body.to_bits()).is_multiple_of(BACK_OFF_CYCLE);
    let backs_off = unit.state == State::Walking && stuck_time > 0.0 && is_its_turn;
    min(speed, most) * if backs_off { -BACK_OFF_SPEED * course.direction } else { course.direction }
}

/// Whether a unit walks on with a large group, in much the same direction as before.
#[inline]
fn is_cruising(unit: &Unit, group: &Group, old: Vec2, new: Vec2) -> bool {
    group.moving >= LARGE_GROUP
        && unit.state == State::Walking
        && old.perp_dot(new).abs() < CRUISING_TURN * old.dot(new)
}

/// The seconds in which a unit may walk a quarter of its width or of a tile, and so needs steering again.
#[inline]
pub(super) fn interval(mover: &Mover, terrain: &Terrain) -> f32 {
    min(min(0.5 * mover.radius, 0.25 * terrain.tile_size()) / mover.speed, MAX_INTERVAL)
}

/// The share of an [`interval`] that a unit waits at first, which spreads a group over the updates.
#[inline]
pub(super) fn phase(index: usize) -> f32 {
    0.25 * (1 + index / 16 % 4) as f32
}

/// Gives a body the idle stance, and a target velocity of zero if it still has a drive.
pub(super) fn halt(world: &mut World, body: BodyId) -> Result<()> {
    let mut body = world.body_mut(body)?;
    set_stance(&mut body, Stance::Idle);
    match body.set_target_velocity(Vec2::ZERO) {
        Err(physics::Error::NoDrive(_)) => Ok(()),
        result => Ok(result?),
    }
}

/// Sets a body's stance if it has a team.
#[inline]
fn set_stance(body: &mut BodyMut<'_>, stance: Stance) {
    if let Some((team, _)) = body.push_class().team() {
        body.set_push_class(PushClass::of_team(team, stance));
    }
}
