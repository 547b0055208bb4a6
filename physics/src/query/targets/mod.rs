//! Finds the nearest enemy of each of many units.
//!
//! Seekers that are out of range of the box around all their enemies are dropped first. The others are
//! sorted by filter and place, and search in [groups](group) of neighbours.

mod group;
mod occluders;
mod seeker;
mod sight;

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec2;
pub use seeker::Seeker;

use super::{Neighbor, Query};
use crate::broad_phase::BroadPhase;
use crate::error::{Result, check};
use crate::math::Aabb;
use crate::model::Model;
use crate::spatial::{CurveSorter, Lattice, SearchRegion, Tags};
use crate::tasks::Workers;
use group::SeekerGroup;

/// Seekers are put in layers by the tags that they want, modulo this.
const LAYER_COUNT: u32 = 29;

/// The fewest seekers that are worth passing to another thread.
const MIN_SEEKERS_PER_TASK: usize = 128;

/// A seeker that may have a target in range.
#[derive(Clone, Copy, Debug)]
struct Active {
    position: Vec2,
    /// Its place among all the seekers.
    index: u32,
    layer: u32,
}

/// Working memory. Nothing in it outlives a call.
#[derive(Debug, Default)]
pub(crate) struct TargetSearch {
    active: Vec<Active>,
    coordinates: [Vec<f32>; 2],
    sorter: CurveSorter,
    /// Indices in `active`, sorted.
    order: Vec<u32>,
    /// One for each task.
    groups: Vec<SeekerGroup>,
}

impl TargetSearch {
    /// Leaves `targets` as it is, unless every seeker is valid.
    pub fn run(
        &mut self,
        workers: &Workers,
        (model, broad_phase): (&Model, &BroadPhase),
        seekers: &[Seeker],
        targets: &mut Vec<Option<Neighbor>>,
    ) -> Result<()> {
        broad_phase.expect_searches(seekers.len());
        self.active.clear();
        let (parts, first_invalid) =
            (workers.ranges(seekers.len(), 8 * MIN_SEEKERS_PER_TASK), AtomicUsize::new(usize::MAX));
        workers.collect(parts, &mut self.active, |indices, active| {
            let seekers = indices.clone().zip(&seekers[indices]);
            if let Err(index) = list_active(seekers, model, broad_phase, active) {
                first_invalid.fetch_min(index, Ordering::Relaxed);
            }
        });
        let index = first_invalid.into_inner();
        if let Some(seeker) = seekers.get(index) {
            check_seeker(index, seeker, model)?;
        }
        self.sort(model.settings.length_scale);

        let Self { active, order, groups, .. } = self;
        let parts = order.chunks(workers.part_len(order.len(), MIN_SEEKERS_PER_TASK));
        groups.resize_with(groups.len().max(parts.len()), SeekerGroup::default);
        workers.each(parts.zip(&mut *groups), |(part, group)| {
            group.run(part.iter().map(|&it| active[it as usize]), seekers, model, broad_phase);
        });

        targets.clear();
        targets.resize(seekers.len(), None);
        for (index, target) in groups.iter_mut().flat_map(|group| group.found.drain(..)) {
            targets[index as usize] = Some(target);
        }
        Ok(())
    }

    fn sort(&mut self, cell_size: f32) {
        let Self { active, coordinates, sorter, order, .. } = self;
        for (axis, values) in coordinates.iter_mut().enumerate() {
            values.clear();
            values.extend(active.iter().map(|it| it.position[axis]));
        }
        let points = active.iter().map(|it| Aabb::around(it.position, 0.0));
        let lattice = Lattice::new(points.fold(Aabb::EMPTY, Aabb::union), 2.0 * cell_size);
        let members = (0..).zip(active.iter().map(|it| it.layer));
        sorter.sort([&coordinates[0], &coordinates[1]], lattice, members, order);
    }
}

#[inline(always)]
fn check_seeker(index: usize, seeker: &Seeker, model: &Model) -> Result<()> {
    model.bodies.check(seeker.body)?;
    check::range("range", seeker.range, 0.0, f32::INFINITY)
        .map(drop)
        .map_err(|error| error.located(format_args!("in seeker {index}")))
}

/// Stops at the first seeker that is invalid, and returns its index.
fn list_active<'a>(
    seekers: impl Iterator<Item = (usize, &'a Seeker)>,
    model: &Model,
    broad_phase: &BroadPhase,
    active: &mut Vec<Active>,
) -> std::result::Result<(), usize> {
    // By layer, the last tags that were wanted, and a box around the solid shapes that match them.
    let mut known_bounds = [(Tags::NONE, Aabb::EMPTY); LAYER_COUNT as usize];
    for (index, seeker) in seekers {
        if check_seeker(index, seeker, model).is_err() {
            return Err(index);
        }
        let wanted = Query { model, broad_phase, filter: seeker.filter }.selection().wanted;
        let layer = wanted.layer(LAYER_COUNT);
        let known = &mut known_bounds[layer as usize];
        if known.0 != wanted {
            *known = (wanted, broad_phase.solid_bounds(wanted));
        }
        let position = model.bodies.position(seeker.body);
        if seeker.filter.sensors
            | SearchRegion::new(position, seeker.range).bounds().overlaps(known.1)
        {
            active.push(Active { position, index: index as u32, layer });
        }
    }
    Ok(())
}
