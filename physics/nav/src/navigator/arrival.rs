//! Decides when a unit has arrived, and when it gives up.

use physics::{BodyRef, QueryFilter, World};

use super::Navigator;
use crate::error::Result;
use crate::math::{max, min};
use crate::order::{Course, Outcome, State, Unit, levels_of};
use crate::terrain::SIDE;

/// A unit is at the goal within this share of its radius.
const GOAL_TOLERANCE: f32 = 0.2;

/// A unit that is held up within this many of its radii of the group's circle begins to gather. It
/// ceases to if it is pushed as far beyond all the others.
const GATHERING_MARGIN: f32 = 4.0;

/// Once this many units have stopped for each that has not, the rest stop as they come to the group.
/// To press on would only stir it up.
const STRAGGLER_RATIO: u32 = 4;

/// A unit out of patience waits on if another within this many of its radii is making progress.
const QUEUE_RADIUS: f32 = 10.0;

/// A unit waits this many times its patience while the rest of its group makes progress elsewhere.
const GROUP_PATIENCE: f32 = 6.0;

/// A unit as an update finds it.
#[derive(Clone, Copy)]
pub(super) struct Observation<'a> {
    pub body: BodyRef<'a>,
    pub course: Course,
    /// The rank of its region.
    pub rank: f32,
    /// Seconds since it was last steered.
    pub elapsed: f32,
    /// False if no passable node is near it, and its course is a straight line.
    pub is_on_route: bool,
}

impl Navigator {
    /// Notes a unit's progress, and returns how its order ends if it does now. `order` is an index.
    #[inline]
    pub(super) fn judge(
        &mut self,
        unit: &mut Unit,
        order: usize,
        seen: Observation<'_>,
        world: &World,
    ) -> Result<Option<Outcome>> {
        let gain = unit.progress.last_distance - seen.course.distance;
        let group = &mut self.orders[order].group;
        let is_progress =
            unit.progress.advance(&unit.mover, seen.course.distance, seen.rank, seen.elapsed);
        group.advance(&unit.mover, gain, is_progress);
        if unit.state == State::Gathering {
            group.approach(gain / unit.mover.speed, seen.elapsed);
        }
        Ok(if seen.is_on_route && self.has_arrived(unit, order, seen, world)? {
            Some(if seen.course.reaches_goal { Outcome::Arrived } else { Outcome::Unreachable })
        } else {
            self.gives_up(unit, order, seen, world)?.then_some(Outcome::GaveUp)
        })
    }

    /// Applies the rules of [`Group`](crate::order::Group), or the order's range.
    #[inline]
    fn has_arrived(
        &mut self,
        unit: &mut Unit,
        order: usize,
        seen: Observation<'_>,
        world: &World,
    ) -> Result<bool> {
        let (distance, mover, group) =
            (seen.course.distance, unit.mover, &self.orders[order].group);
        let (tolerance, margin) = (GOAL_TOLERANCE * mover.radius, GATHERING_MARGIN * mover.radius);
        if let Some(range) = self.orders[order].def.range {
            return Ok(distance <= max(range, tolerance));
        }
        if unit.state != State::Gathering {
            let reach = group.radius() + if unit.is_held_up() { margin } else { 0.0 };
            // Distances in neighbouring regions can disagree by part of a sector.
            let slack = margin + 0.5 * SIDE as f32 * self.terrain().tile_size();
            let is_near = group.extent.is_some_and(|extent| distance <= extent + slack)
                && group.room.is_none_or(|room| distance <= room);
            if distance <= reach || is_near && self.touches_group(unit, seen.body, world)? {
                let is_first_time = !std::mem::replace(&mut unit.progress.has_gathered, true);
                self.orders[order].group.gather(distance, is_first_time);
                unit.state = State::Gathering;
            } else if is_near && !unit.is_held_up() && !unit.progress.has_gathered {
                self.orders[order].group.has_grown = true;
            }
            return Ok(false);
        }
        let extent = min(group.extent.unwrap_or(0.0), group.room.unwrap_or(f32::MAX));
        if distance > max(extent, group.radius()) + margin {
            unit.state = State::Walking;
            return Ok(false);
        }

        let can_stop_here =
            seen.body.linear_velocity().length_squared() <= 4.0 * mover.braking * tolerance;
        if group.moving == 1 && distance <= tolerance && can_stop_here {
            return Ok(true);
        }
        // A slow group is not enough for one that is just setting off, or alone and braking for its
        // goal. One that has strayed from the others walks on until it comes to them.
        let is_ready =
            unit.is_held_up() || group.has_company() && unit.progress.age > mover.start_time;
        let reach = group.radius() + if unit.is_held_up() { margin } else { 0.0 };
        if !group.is_stopping && group.stopped < STRAGGLER_RATIO * group.moving || !is_ready {
            return Ok(false);
        }
        Ok(distance <= reach || self.touches_group(unit, seen.body, world)?)
    }

    /// Whether a unit is up against one of its order that has stopped or, if either is held up, one
    /// that is gathering.
    fn touches_group(&self, unit: &Unit, body: BodyRef<'_>, world: &World) -> Result<bool> {
        self.any_unit_near(body, 1.5 * unit.mover.radius, world, |other| {
            other.order == unit.order
                && (other.state == State::Stopped
                    || (unit.is_held_up() || other.is_held_up()) && other.state == State::Gathering)
        })
    }

    #[inline]
    fn gives_up(
        &mut self,
        unit: &mut Unit,
        order: usize,
        seen: Observation<'_>,
        world: &World,
    ) -> Result<bool> {
        let (patience, start_time) = (self.orders[order].def.patience, unit.mover.start_time);
        // A blocked group gives up together, but not a unit that has only just joined it.
        let is_gathering = unit.state == State::Gathering;
        let own_time = if is_gathering { unit.progress.waited } else { unit.progress.age };
        let may_give_up = own_time > patience + start_time;
        if may_give_up && self.orders[order].group.is_giving_up() {
            return Ok(true);
        }
        if !unit.is_held_up() {
            return Ok(false);
        }
        let (waited, range) = (unit.progress.waited - start_time, QUEUE_RADIUS * unit.mover.radius);
        let is_advancing =
            |other: &Unit| other.state != State::Stopped && other.progress.waited < 0.5 * patience;

        // In the second half of its group's wait, a unit looks now and then for a queue that moves.
        let group = &self.orders[order].group;
        if min(group.waited, group.since_queueing) > 0.5 * patience
            && waited % (0.25 * patience) < seen.elapsed
            && self.any_unit_near(seen.body, range, world, |other| {
                let order = self.find_order(other.order).map(|it| &self.orders[it]);
                is_advancing(other) && order.is_some_and(|it| it.group.waited < 0.5 * patience)
            })?
        {
            self.orders[order].group.since_queueing = 0.0;
        }

        let group = &mut self.orders[order].group;
        if may_give_up && min(group.waited, group.since_queueing) > patience + start_time {
            group.give_up();
            return Ok(true);
        }

        if waited <= GROUP_PATIENCE * patience {
            return Ok(false);
        }
        let is_queueing = self.any_unit_near(seen.body, range, world, is_advancing)?;
        if is_queueing {
            // It waits anew, but does not count as making progress for the others.
            unit.progress.waited = start_time + 0.75 * patience;
        }
        Ok(!is_queueing)
    }

    /// Whether another unit on the same level, whose surface is within `range` of a body's centre,
    /// passes a test.
    fn any_unit_near(
        &self,
        body: BodyRef<'_>,
        range: f32,
        world: &World,
        test: impl Fn(&Unit) -> bool,
    ) -> Result<bool> {
        let filter = QueryFilter::default().category(u64::MAX).levels(levels_of(body));
        let mut others = world
            .within_radius(body.world_center(), range, &filter)?
            .filter(|it| it.body != body.id());
        Ok(others.any(|other| self.units.get(other.body).is_some_and(&test)))
    }
}
