//! Finds the units that an update steers, and reads their courses. This part of an update changes nothing
//! that units share, so it runs on the world's workers.

use physics::{BodyRef, Levels, World};

use super::Navigator;
use crate::order::{Course, Mover, Order, Pathfinder, State, Unit, Walker, levels_of};
use crate::terrain::Terrain;

/// The units that one worker takes at a time.
const UNITS_PER_PART: usize = 2048;

/// A unit that is to be steered, or whose body is gone.
#[derive(Clone, Copy)]
pub(super) struct DueUnit {
    pub index: usize,
    /// Its course and the rank of its region, if those needed no planning.
    pub course: Option<(Course, f32)>,
}

impl Navigator {
    /// Lets `dt` seconds pass for each unit, and fills `lists` with those that are due, in order.
    pub(super) fn list_due_units(
        &mut self,
        world: &mut World,
        dt: f32,
        lists: &mut Vec<Vec<DueUnit>>,
    ) {
        let (orders, pathfinder) = (&self.orders, &self.pathfinder);
        let is_any_stopping = orders.iter().any(|order| order.group.is_stopping);
        let order_of =
            |unit: &Unit| Some(&orders[orders.binary_search_by_key(&unit.order, |it| it.id).ok()?]);

        let parts = self.units.list.chunks_mut(UNITS_PER_PART);
        lists.resize_with(parts.len().max(lists.len()), Vec::new);
        let parts = parts.zip((0..).step_by(UNITS_PER_PART)).zip(lists);
        world.run_on_workers(parts, |world, ((units, first), list)| {
            for (index, unit) in (first..).zip(units.iter_mut()) {
                unit.progress.elapsed += dt;
                let is_due = unit.progress.elapsed + 0.5 * dt >= unit.progress.interval
                    || is_any_stopping
                        && unit.state == State::Gathering
                        && order_of(unit).is_some_and(|it| it.group.is_stopping);
                if is_due || world.body(unit.body).is_err() {
                    list.push(DueUnit { index, course: None });
                }
            }
            for due in list {
                let unit = &units[due.index - first];
                due.course =
                    order_of(unit).and_then(|order| course_of(unit, order, pathfinder, world));
            }
        });
    }
}

#[inline]
fn course_of(
    unit: &Unit,
    order: &Order,
    pathfinder: &Pathfinder,
    world: &World,
) -> Option<(Course, f32)> {
    let body = world
        .body(unit.body)
        .ok()
        .filter(|_| !matches!(unit.state, State::Paused | State::Stopped))?;
    pathfinder.course_at_once(order, walker_of(body, &unit.mover, &pathfinder.terrain))
}

#[inline]
pub(super) fn walker_of(body: BodyRef<'_>, mover: &Mover, terrain: &Terrain) -> Walker {
    let levels = if terrain.layers().len() > 1 { levels_of(body) } else { Levels::GROUND };
    Walker {
        point: body.world_center(),
        levels,
        half_width: mover.half_width,
        footprint: mover.footprint,
    }
}
