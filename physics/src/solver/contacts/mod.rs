//! Solves the contacts in which a body may turn: up to two points, with friction and rolling.

mod batch;
mod group;
mod kernels;
mod rules;

use super::blocks::Block;
use super::bodies::SolverBodies;
use super::masses::Masses;
use super::{Pass, StepParams};
use crate::contact::Contacts;
use crate::model::{HitEvent, Model, ShapeFlags};
use crate::tasks::Team;
use group::{Group, Inputs};

#[derive(Debug, Default)]
pub(super) struct ContactSolver {
    /// The rows of each touching contact's bodies.
    rows: Vec<[u32; 2]>,
    /// Contacts between two dynamic bodies, then those with a static or kinematic one.
    groups: [Group; 2],
}

impl ContactSolver {
    pub fn is_empty(&self) -> bool {
        self.groups.iter().all(|group| group.contacts.is_empty())
    }

    /// The contacts whose bodies block each other go to `blocks`, and do nothing here.
    pub fn prepare(
        &mut self,
        team: &Team,
        params: &StepParams,
        (model, contacts): (&Model, &Contacts),
        bodies: &SolverBodies,
        blocks: &mut Vec<Block>,
    ) {
        let (touching, masses) = (&contacts.to_solve[..], bodies.masses());
        team.fill(&mut self.rows, touching.len(), |at| {
            touching[at].1.map(|body| bodies.row(body, &model.bodies))
        });
        for group in &mut self.groups {
            group.contacts.clear();
            group.rows.clear();
        }
        for (&(contact, _), &[a, b]) in touching.iter().zip(&self.rows) {
            let group = &mut self.groups[usize::from(masses.is_fixed(a) | masses.is_fixed(b))];
            group.contacts.push(contact);
            group.rows.push([a, b]);
        }
        let [free, anchored] = &mut self.groups;
        free.schedule.build(&free.rows, bodies.linear.len(), Masses::default());
        anchored.schedule.build(&anchored.rows, bodies.linear.len(), masses);

        for (group, is_ruled) in [(free, !model.push_rules.is_empty()), (anchored, false)] {
            group.fill(team, &Inputs { params, model, contacts, bodies, is_ruled }, blocks);
        }
    }

    /// Passes over the contacts between two dynamic bodies.
    pub fn sweep(
        &mut self,
        team: &Team,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        self.groups[0].sweep(team, pass, (params, params.springs[0]), bodies);
    }

    /// Passes over the contacts with a body that cannot yield.
    pub fn sweep_walls(
        &mut self,
        team: &Team,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        self.groups[1].sweep(team, pass, (params, params.springs[1]), bodies);
    }

    pub fn store(&mut self, team: &Team, contacts: &mut Contacts) {
        self.groups.iter_mut().for_each(|group| group.store(team, contacts));
    }

    pub fn report_hits(
        &self,
        team: &Team,
        model: &Model,
        contacts: &Contacts,
        hits: &mut Vec<HitEvent>,
    ) {
        if model.shapes.flags_in_use.contains(ShapeFlags::HIT_EVENTS) {
            self.groups.iter().for_each(|group| group.report_hits(team, model, contacts, hits));
        }
    }
}
