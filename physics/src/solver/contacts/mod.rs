//! Solves the contacts in which a body may turn: up to two points, with friction and rolling.

mod batch;
mod group;
mod kernels;
mod rules;

use super::bodies::SolverBodies;
use super::immovable::ImmovableContact;
use super::masses::Masses;
use super::{Pass, StepParams};
use crate::contact::Contacts;
use crate::math::both;
use crate::model::{HitEvent, Model, ShapeFlags};
use crate::tasks::Workers;
use group::{Group, Inputs, Members};

#[derive(Debug, Default)]
pub(super) struct ContactSolver {
    /// What each worker has sorted into the groups.
    parts: Vec<[Members; 2]>,
    /// Contacts between two dynamic bodies, then those with a static or kinematic one.
    groups: [Group; 2],
}

impl ContactSolver {
    pub fn is_empty(&self) -> bool {
        self.groups.iter().all(|group| group.members.contacts.is_empty())
    }

    /// The contacts whose bodies block each other go to `blocks`, and do nothing here.
    pub fn prepare(
        &mut self,
        workers: &Workers,
        params: &StepParams,
        (model, contacts): (&Model, &Contacts),
        bodies: &SolverBodies,
        blocks: &mut Vec<ImmovableContact>,
    ) {
        let masses = bodies.masses();
        self.parts.resize_with(contacts.to_solve().len().max(self.parts.len()), Default::default);
        let parts = &mut self.parts[..contacts.to_solve().len()];
        workers.each(contacts.to_solve().zip(&mut *parts), |(touching, members)| {
            for &(contact, pair) in touching {
                let [a, b] = both(pair, |body| bodies.row(body, &model.bodies));
                members[usize::from(masses.is_fixed(a) | masses.is_fixed(b))].push(contact, [a, b]);
            }
        });
        for (index, group) in self.groups.iter_mut().enumerate() {
            group.members.clear();
            parts.iter_mut().for_each(|part| group.members.append(&mut part[index]));
        }
        let [free, anchored] = &mut self.groups;
        free.schedule.build(&free.members.rows, bodies.linear.len(), Masses::default());
        anchored.schedule.build(&anchored.members.rows, bodies.linear.len(), masses);

        for (group, is_ruled) in [(free, !model.push_rules.is_empty()), (anchored, false)] {
            group.fill(workers, &Inputs { params, model, contacts, bodies, is_ruled }, blocks);
        }
    }

    /// Passes over the contacts between two dynamic bodies.
    pub fn solve(
        &mut self,
        workers: &Workers,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        self.groups[0].solve(workers, pass, (params, params.springs[0]), bodies);
    }

    /// Passes over the contacts with a body that cannot yield.
    pub fn solve_walls(
        &mut self,
        workers: &Workers,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        self.groups[1].solve(workers, pass, (params, params.springs[1]), bodies);
    }

    pub fn store(&mut self, workers: &Workers, contacts: &mut Contacts) {
        self.groups.iter_mut().for_each(|group| group.store(workers, contacts));
    }

    pub fn report_hits(
        &self,
        workers: &Workers,
        model: &Model,
        contacts: &Contacts,
        hits: &mut Vec<HitEvent>,
    ) {
        if model.shapes.flags_in_use.contains(ShapeFlags::HIT_EVENTS) {
            self.groups.iter().for_each(|group| group.report_hits(workers, model, contacts, hits));
        }
    }
}
