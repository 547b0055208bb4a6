//! The two-body contact solver: up to two points, with friction, rolling resistance and rotation.
//!
//! It serves every store whose contacts implement [`ContactRecord`].

mod batch;
mod bounce;
mod disc_record;
mod group;
mod interleave;
mod kernels;
mod landing;
mod prepare;
mod record;
mod rules;
mod solved_points;

use super::StepParams;
use super::bodies::SolverBodies;
use super::immovable::ImmovableContact;
use super::masses::Masses;
use super::pinches::Pinches;
use crate::contact::Context;
use crate::model::{HitEvent, ShapeFlags};
use crate::tasks::Workers;
use group::{Group, Inputs, Members};
pub(super) use record::ContactRecord;
pub(super) use solved_points::points_of;

#[derive(Debug, Default)]
pub(super) struct ContactSolver {
    /// The contacts between two dynamic bodies.
    pub dynamic: Group,
    /// The contacts with a static or kinematic body.
    pub fixed: Group,
    /// What each task has sorted into those two groups.
    parts: Vec<[Members; 2]>,
}

impl ContactSolver {
    pub fn is_empty(&self) -> bool {
        self.dynamic.members.contacts.is_empty() && self.fixed.members.contacts.is_empty()
    }

    /// Chooses the contacts to solve. Each of `touching` is a task: the indices of some records, each
    /// with its bodies' indices in `bodies`.
    pub fn select<I: Iterator<Item = (u32, [u32; 2])> + Send>(
        &mut self,
        workers: &Workers,
        touching: impl ExactSizeIterator<Item = I>,
        bodies: &SolverBodies,
    ) {
        let masses = bodies.masses();
        self.parts.resize_with(touching.len().max(self.parts.len()), Default::default);
        let parts = &mut self.parts[..touching.len()];
        workers.each(touching.zip(&mut *parts), |(touching, [dynamic, fixed])| {
            for (contact, [a, b]) in touching {
                if masses.is_fixed(a) | masses.is_fixed(b) {
                    fixed.push(contact, [a, b]);
                } else {
                    dynamic.push(contact, [a, b]);
                }
            }
        });
        let groups = [(&mut self.dynamic, Masses::default()), (&mut self.fixed, masses)];
        for (index, (group, masses)) in groups.into_iter().enumerate() {
            group.members.clear();
            parts.iter_mut().for_each(|part| group.members.append(&mut part[index]));
            group.schedule.build(&group.members.body_indices, bodies.linear.len(), masses);
        }
    }

    /// Fills the batches of the selected contacts. Those in which neither body may move the other go
    /// to `immovable`, and do nothing here.
    pub fn prepare<R: ContactRecord>(
        &mut self,
        workers: &Workers,
        params: &StepParams,
        (context, records): (Context<'_>, &[R]),
        (bodies, pinches): (&SolverBodies, &Pinches),
        immovable: &mut Vec<ImmovableContact>,
    ) {
        let inputs = Inputs { params, context, records, bodies, pinches, has_fixed_bodies: false };
        self.dynamic.fill(workers, &inputs, immovable);
        self.fixed.fill(workers, &Inputs { has_fixed_bodies: true, ..inputs }, immovable);
    }

    /// Keeps the impulses for the next step, and reports the hits.
    pub fn store<R: ContactRecord>(
        &self,
        workers: &Workers,
        context: Context<'_>,
        records: &mut [R],
        hits: &mut Vec<HitEvent>,
    ) {
        for group in [&self.dynamic, &self.fixed] {
            group.store(workers, records);
            if context.model.shapes.flags_in_use.contains(ShapeFlags::HIT_EVENTS) {
                group.report_hits(workers, (context, records), hits);
            }
        }
    }
}
