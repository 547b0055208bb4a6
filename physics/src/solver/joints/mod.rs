//! Solves the joints, eight of one [`JointLayout`] at a time.
//!
//! After the first sub-step, the solver warm starts per body: each body repeats the change of
//! velocity that constraints gave it in the previous sub-step. That is exact for contacts, whose
//! anchors are fixed through a step. A joint's anchors must rotate with its bodies, or a pendulum
//! would leave its circle, so the repeated impulse is slightly wrong. Each joint therefore records
//! the impulse that it applied, and its own warm start applies only the difference between that and
//! the impulse at its new anchors.

mod angle;
mod batch;
mod group;
mod kinds;
mod rows;
mod taut;

use glam::Vec2;

use super::bodies::SolverBodies;
use super::{Pass, Stage, StepParams};
use crate::id::JointId;
use crate::model::{JointEvent, JointLayout, JointType, Joints, Model};
use crate::simd::prefetch;
use crate::tasks::Workers;
use group::Group;
use taut::{TautChains, TautJoint};

/// Solves all awake joints, in one [`Group`] per layout.
#[derive(Debug, Default)]
pub(super) struct JointSolver {
    /// For each awake joint, its layout (`None` for a filter joint, which has no rows), the indices of
    /// its bodies in [`SolverBodies`], and whether it is taut.
    entries: Vec<(Option<JointLayout>, [u32; 2], bool)>,
    /// Sorted by layout, so that the solve order does not depend on which groups, now perhaps
    /// empty, earlier steps created.
    groups: Vec<Group>,
    chains: TautChains,
    inverse_h: f32,
}

impl JointSolver {
    pub fn is_empty(&self) -> bool {
        self.groups.iter().all(Group::is_empty)
    }

    pub fn prepare(
        &mut self,
        workers: &Workers,
        params: &StepParams,
        model: &Model,
        bodies: &mut SolverBodies,
    ) {
        self.inverse_h = params.inverse_h;
        let awake = model.joints.awake();
        workers.fill(&mut self.entries, awake.len(), |index| {
            if let Some(&upcoming) = awake.get(index + 16) {
                prefetch(&raw const model.joints.records[upcoming].bodies);
            }
            let joint = &model.joints.records[awake[index]];
            let layout = Some(joint.layout).filter(|it| it.joint_type != JointType::Filter);
            (layout, joint.bodies.map(|body| bodies.index_of(body, &model.bodies)), false)
        });
        for index in taut::overloaded(params, model).filter_map(|id| model.joints.awake_index(id)) {
            self.entries[index].2 = true;
        }
        self.groups.iter_mut().for_each(Group::clear);
        self.chains.found.clear();
        for (&joint, &(layout, body_indices, is_taut)) in awake.iter().zip(&self.entries) {
            if let Some(layout) = layout {
                let index = group_for(layout, &mut self.groups).add(joint, body_indices);
                if is_taut {
                    self.chains.found.extend(TautJoint::new((joint, index), params, model, bodies));
                }
            }
        }
        self.chains.build(params, model, bodies);
        self.groups.iter_mut().for_each(|group| group.prepare(workers, params, model, bodies));
        self.chains.locate(&self.groups);
    }

    /// The inverse masses and inertias with which a joint's bodies are solved, if it is awake. A taut
    /// chain raises the inertia of its links.
    pub fn inverse_masses(&self, id: JointId, joints: &Joints) -> Option<([Vec2; 2], [f32; 2])> {
        let (group, batch, lane) = self.place_of(id, joints)?;
        let sides = self.groups[group].batches[batch].geometry.sides.each_ref();
        Some((
            sides.map(|it| it.inverse_mass.get(lane)),
            sides.map(|it| it.inverse_inertia.0[lane]),
        ))
    }

    /// Gives a joint's locks and limits back the impulses that they began the step with.
    pub fn restore_impulses(&mut self, id: JointId, joints: &Joints, params: &StepParams) {
        let Some((group, batch, lane)) = self.place_of(id, joints) else { return };
        let (Group { batches, drives, .. }, joint) = (&mut self.groups[group], &joints.records[id]);
        for (lock, impulse) in batches[batch].locks.iter_mut().zip(joint.lock_impulses) {
            lock.0[lane] = impulse * params.warm_start_scale;
        }
        for (drive, [.., lower, upper]) in
            drives.get_mut(batch).into_iter().flatten().zip(joint.drive_impulses)
        {
            drive.lower.0[lane] = lower * params.warm_start_scale;
            drive.upper.0[lane] = upper * params.warm_start_scale;
        }
    }

    /// The group, the batch and the lane of a joint, if it is awake.
    fn place_of(&self, id: JointId, joints: &Joints) -> Option<(usize, usize, usize)> {
        let group = self.groups.iter().position(|it| it.layout == joints.records[id].layout)?;
        let (batch, lane) = self.groups[group].place_of(id, joints)?;
        Some((group, batch, lane))
    }

    /// Keeps the impulses for the next step, and reports the joints that passed a threshold.
    pub fn store(&mut self, workers: &Workers, joints: &mut Joints, events: &mut Vec<JointEvent>) {
        self.groups
            .iter_mut()
            .for_each(|group| group.store(workers, self.inverse_h, joints, events));
        events.sort_unstable_by_key(|event| event.joint);
    }
}

impl Stage for JointSolver {
    fn solve(
        &mut self,
        workers: &Workers,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        self.groups.iter_mut().for_each(|group| group.solve(workers, pass, params, bodies));
        if pass != Pass::WarmStart {
            self.chains.solve(pass, &mut self.groups, bodies);
        }
    }
}

#[inline]
fn group_for(layout: JointLayout, groups: &mut Vec<Group>) -> &mut Group {
    let found = groups.iter().position(|group| group.layout == layout);
    let index = found.unwrap_or_else(|| {
        let index = groups.partition_point(|group| group.layout < layout);
        groups.insert(index, Group::new(layout));
        index
    });
    &mut groups[index]
}
