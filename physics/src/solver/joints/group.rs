//! The awake joints of one layout.

use super::angle::angle_of;
use super::batch::{JointBatch, JointDrives};
use super::rows::JointConstraints;
use crate::id::JointId;
use crate::model::{ANGLE, Joint, JointEvent, JointLayout, Joints, Model};
use crate::simd::*;
use crate::solver::bodies::SolverBodies;
use crate::solver::schedule::{Run, Schedule};
use crate::solver::sides::Side;
use crate::solver::{Pass, StepParams};
use crate::tasks::{DisjointMut, Workers};

/// The fewest batches per task when storing impulses. A smaller task takes less time than passing
/// it to another worker.
const MIN_BATCHES_PER_TASK: usize = 32;

/// The awake joints that share a [`JointLayout`], coloured and packed into batches.
#[derive(Debug)]
pub(super) struct Group {
    pub layout: JointLayout,
    joints: Vec<JointId>,
    /// For each joint, the indices of its two bodies in [`SolverBodies`].
    body_indices: Vec<[u32; 2]>,
    pub schedule: Schedule,
    pub batches: Vec<JointBatch>,
    /// One per batch if the layout [has drives](JointLayout::has_drives), and otherwise empty. They are
    /// kept apart from the batches so that a plain hinge never loads them.
    pub drives: Vec<JointDrives>,
}

/// Some of a group's batches, for one worker.
struct GroupPart<'a> {
    batches: &'a mut [JointBatch],
    drives: &'a mut [JointDrives],
}

impl GroupPart<'_> {
    fn take(&mut self, len: usize) -> Self {
        Self {
            batches: self.batches.split_off_mut(..len).unwrap_or_default(),
            drives: self.drives.split_off_mut(..len).unwrap_or_default(),
        }
    }

    #[inline(always)]
    fn solve<S: Simd>(
        self,
        simd: S,
        run: Run<'_>,
        layout: &JointLayout,
        pass: Pass,
        inverse_h: f32,
    ) {
        for (index, (batch, access)) in self.batches.iter_mut().zip(run).enumerate() {
            let mut constraints =
                JointConstraints::load(simd, &batch.geometry, access, pass, inverse_h);
            constraints.solve(layout, &mut batch.locks, self.drives.get_mut(index));
            constraints.store(&mut batch.applied, access);
            if layout.has_threshold && pass == Pass::Relax {
                batch.peaks.update(simd, &batch.applied, &batch.locks, self.drives.get(index));
            }
        }
    }

    /// The fast path for plain hinges, which chains and cloth have by the thousand. Their one
    /// constraint is inlined here, so that its data stays in registers.
    #[inline(always)]
    fn solve_hinges<S: Simd>(self, simd: S, run: Run<'_>, pass: Pass) {
        for (batch, access) in self.batches.iter_mut().zip(run) {
            let mut constraints = JointConstraints::load(simd, &batch.geometry, access, pass, 0.0);
            constraints.lock_point(&mut batch.locks);
            constraints.store(&mut batch.applied, access);
        }
    }
}

impl Group {
    pub fn new(layout: JointLayout) -> Self {
        let (joints, body_indices, schedule, batches, drives) = Default::default();
        Self { layout, joints, body_indices, schedule, batches, drives }
    }

    pub fn is_empty(&self) -> bool {
        self.joints.is_empty()
    }

    pub fn clear(&mut self) {
        self.joints.clear();
        self.body_indices.clear();
    }

    /// Returns the joint's index in the group.
    #[inline]
    pub fn add(&mut self, joint: JointId, body_indices: [u32; 2]) -> usize {
        self.joints.push(joint);
        self.body_indices.push(body_indices);
        self.joints.len() - 1
    }

    /// The batch and the lane of a joint, if it is in this group.
    pub fn place_of(&self, id: JointId, joints: &Joints) -> Option<(usize, usize)> {
        let order = |&it: &JointId| joints.awake_index(it);
        let index = self.joints.binary_search_by_key(&order(&id), order).ok()?;
        let place = self.schedule.constraint_lanes()[index] as usize;
        Some((place / LANES, place % LANES))
    }

    pub fn prepare(
        &mut self,
        workers: &Workers,
        params: &StepParams,
        model: &Model,
        bodies: &SolverBodies,
    ) {
        let Self { layout, joints, body_indices, schedule, batches, drives, .. } = self;
        schedule.build(body_indices, bodies.linear.len(), bodies.masses());
        batches.resize(schedule.len(), JointBatch::default());
        drives.resize(if layout.has_drives() { schedule.len() } else { 0 }, JointDrives::default());

        let mut remaining = GroupPart { batches, drives };
        for parts in schedule.stages(workers) {
            workers.each(parts.map(|range| (remaining.take(range.len()), range)), |(part, range)| {
                let all_lanes = &schedule.lanes()[range.clone()];
                let sources = schedule.indices()[range].iter().zip(all_lanes);
                let batches = part.batches.iter_mut().zip(sources).enumerate();
                dispatch!(params.level, simd => for (index, (batch, (indices, lanes))) in batches {
                    if let Some(&upcoming) = all_lanes.get(index + 2) {
                        map_lanes(upcoming, |at| model.joints.records[joints[at as usize]].prefetch());
                    }
                    let records = map_lanes(*lanes, |at| &model.joints.records[joints[at as usize]]);
                    Side::fill_both(simd, &mut batch.geometry.sides, indices, bodies);
                    batch.fill(simd, &records, &model.bodies, params);
                    if let Some(drives) = part.drives.get_mut(index) {
                        fill_drives(drives, &records, params);
                        if layout.has_angle_limit() {
                            let angles = angle_of(batch.geometry.relative_rotation.load(simd));
                            let followed = map_lanes(LANE_INDICES, |at| records[at].with_turns(angles[at]));
                            drives[ANGLE].last_angle = Lanes(followed);
                        }
                    }
                });
            });
        }
    }

    pub fn solve(
        &mut self,
        workers: &Workers,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        let Self { layout, schedule, batches, drives, .. } = self;
        let mut remaining = GroupPart { batches, drives };
        schedule.solve(workers, bodies.states(), |len| remaining.take(len), |part, run| {
            if layout.is_plain_hinge() && !layout.has_threshold {
                dispatch!(params.level, simd => part.solve_hinges(simd, run, pass));
            } else {
                dispatch!(params.level, simd => part.solve(simd, run, layout, pass, params.inverse_h));
            }
        });
    }

    pub fn store(
        &mut self,
        workers: &Workers,
        inverse_h: f32,
        joints: &mut Joints,
        events: &mut Vec<JointEvent>,
    ) {
        let len = workers.part_len(self.joints.len(), MIN_BATCHES_PER_TASK * LANES);
        let parts = DisjointMut::split_column(workers, &mut joints.records, &self.joints, len);
        workers.collect(
            parts.zip(self.schedule.constraint_lanes().chunks(len)),
            events,
            |(mut records, places), events| {
                for (at, (&id, &place)) in records.keys().iter().zip(places).enumerate() {
                    if let Some(&upcoming) = places.get(at + 2 * LANES) {
                        records[at + 2 * LANES].prefetch();
                        self.batches[upcoming as usize / LANES].prefetch_impulses();
                    }
                    let (index, lane) = (place as usize / LANES, place as usize % LANES);
                    let (batch, joint) = (&self.batches[index], &mut records[at]);
                    joint.inverse_h = inverse_h;
                    batch.store(lane, joint);
                    if let Some(drives) = self.drives.get(index) {
                        joint.drive_impulses = drives.each_ref().map(|it| it.impulses(lane));
                        if self.layout.has_angle_limit() {
                            joint.last_angle =
                                Some(drives[ANGLE].last_angle.0[lane]).filter(|it| it.is_finite());
                        }
                    }
                    if self.layout.has_threshold {
                        events.extend(
                            joint.event(id, batch.peaks(lane).map(|peak| peak * inverse_h)),
                        );
                    }
                }
            },
        );
    }
}

fn fill_drives(drives: &mut JointDrives, joints: &[&Joint; LANES], params: &StepParams) {
    *drives = JointDrives::default();
    for (lane, joint) in joints.iter().enumerate() {
        let freedoms = joint.kind.freedoms().into_iter().zip(joint.drive_impulses);
        for (drive, (freedom, impulses)) in drives.iter_mut().zip(freedoms) {
            drive.set(lane, &freedom, impulses, params);
        }
    }
}
