//! Solves the joints, eight of one [`Layout`] at a time.
//!
//! A contact's anchors stay put through a step, but a joint's must turn with its bodies, or a
//! pendulum would leave its circle. So the bodies, which repeat in each sub-step what they were
//! given in the last, repeat a slightly wrong impulse. Each joint keeps count of what it gave, and
//! its warm start applies only the difference from what it would give at its new anchors.

mod angle;
mod batch;
mod kinds;
mod rows;

use super::StepParams;
use super::batching::Batcher;
use super::bodies::{Handle, SolverBodies};
use super::contacts::changed_rows;
use crate::id::JointId;
use crate::model::{JointEvent, JointType, Joints, Layout, Model};
use crate::simd::*;
use batch::{Drives, JointBatch};
use rows::Link;
pub(super) use rows::Pass;

/// An awake joint on its way into a batch.
#[derive(Clone, Copy, Debug)]
struct Entry {
    joint: JointId,
    bodies: [Handle; 2],
}

#[derive(Debug, Default)]
pub(super) struct JointSolver {
    /// In the order of their layouts, so that the empty ones left by earlier steps decide nothing.
    groups: Vec<Group>,
    h: f32,
}

#[derive(Debug)]
struct Group {
    layout: Layout,
    entries: Vec<Entry>,
    /// The entry in each lane.
    lanes: Vec<Indices>,
    batches: Vec<JointBatch>,
    /// One per batch, if the layout is driven. A plain hinge never loads them.
    drives: Vec<Drives>,
}

impl JointSolver {
    pub fn is_empty(&self) -> bool {
        self.groups.iter().all(|group| group.batches.is_empty())
    }

    pub fn prepare(
        &mut self,
        params: &StepParams,
        model: &Model,
        bodies: &SolverBodies,
        batcher: &mut Batcher,
    ) {
        self.h = params.h;
        self.groups.iter_mut().for_each(|group| group.entries.clear());
        for &id in model.joints.awake() {
            let joint = &model.joints.records[id];
            if joint.layout.joint_type != JointType::Filter {
                let handles = joint.bodies.map(|body| bodies.handle(body, &model.bodies));
                self.group(joint.layout).entries.push(Entry { joint: id, bodies: handles });
            }
        }
        self.groups.iter_mut().for_each(|group| group.prepare(params, model, bodies, batcher));
    }

    /// Runs one pass over every joint.
    pub fn sweep(&mut self, pass: Pass, level: SimdLevel, bodies: &mut SolverBodies) {
        for group in self.groups.iter_mut().filter(|group| !group.batches.is_empty()) {
            if group.layout.is_plain_hinge() {
                dispatch!(level, simd => group.sweep_hinges(simd, pass, bodies));
            } else {
                dispatch!(level, simd => group.sweep(simd, pass, bodies, 1.0 / self.h));
            }
            if group.layout.is_watched && pass == Pass::Relax {
                dispatch!(level, simd => group.note_peaks(simd));
            }
        }
    }

    /// Keeps the impulses for the next step, and reports the joints that passed a threshold.
    pub fn store(&self, joints: &mut Joints, events: &mut Vec<JointEvent>) {
        let inverse_h = 1.0 / self.h;
        for Group { layout, entries, lanes, batches, drives } in &self.groups {
            for (index, (batch, lanes)) in batches.iter().zip(lanes).enumerate() {
                let entries = lanes.iter().map_while(|&at| entries.get(at as usize));
                for (lane, &Entry { joint: id, .. }) in entries.enumerate() {
                    let joint = &mut joints.records[id];
                    joint.inverse_h = inverse_h;
                    batch.store(lane, joint);
                    if let Some(drives) = drives.get(index) {
                        joint.drive_impulses = drives.each_ref().map(|it| it.impulses(lane));
                    }
                    if layout.is_watched {
                        let [force, torque] = batch.peaks(lane).map(|peak| peak * inverse_h);
                        if force > joint.thresholds[0] || torque > joint.thresholds[1] {
                            let user_data = joint.user_data;
                            events.push(JointEvent { joint: id, user_data, force, torque });
                        }
                    }
                }
            }
        }
        events.sort_unstable_by_key(|event| event.joint);
    }

    #[inline]
    fn group(&mut self, layout: Layout) -> &mut Group {
        let found = self.groups.iter().position(|group| group.layout == layout);
        let index = found.unwrap_or_else(|| {
            let index = self.groups.partition_point(|group| group.layout < layout);
            let (entries, lanes, batches, drives) = Default::default();
            self.groups.insert(index, Group { layout, entries, lanes, batches, drives });
            index
        });
        &mut self.groups[index]
    }
}

impl Group {
    fn prepare(
        &mut self,
        params: &StepParams,
        model: &Model,
        bodies: &SolverBodies,
        batcher: &mut Batcher,
    ) {
        let Self { layout, entries, lanes, batches, drives } = self;
        lanes.clear();
        let rows = |at: usize| changed_rows(entries[at].bodies);
        batcher.batch(entries.len(), bodies.linear.len(), rows, lanes);
        batches.resize(lanes.len(), JointBatch::default());
        drives.clear();
        drives.resize(if layout.is_driven() { lanes.len() } else { 0 }, Drives::default());

        for (index, (batch, lanes)) in batches.iter_mut().zip(&*lanes).enumerate() {
            batch.reset(lanes[LANES - 1] as usize == entries.len(), bodies.ground);
            for (lane, entry) in lanes.iter().map_while(|&at| entries.get(at as usize)).enumerate()
            {
                let joint = &model.joints.records[entry.joint];
                batch.set(lane, joint, &entry.bodies, &model.bodies, params);
                if let Some(drives) = drives.get_mut(index) {
                    let freedoms = joint.kind.freedoms().into_iter().zip(joint.drive_impulses);
                    for (drive, (freedom, impulses)) in drives.iter_mut().zip(freedoms) {
                        drive.set(lane, &freedom, impulses, params);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, pass: Pass, bodies: &mut SolverBodies, inverse_h: f32) {
        for (index, batch) in self.batches.iter_mut().enumerate() {
            let mut link = Link::load(simd, &batch.geometry, bodies, pass, inverse_h);
            link.solve(&self.layout, &mut batch.locks, self.drives.get_mut(index));
            link.store(&mut batch.given, bodies);
        }
    }

    /// Chains and cloth have plain hinges by the thousand, so theirs stays in registers.
    #[inline(always)]
    fn sweep_hinges<S: Simd>(&mut self, simd: S, pass: Pass, bodies: &mut SolverBodies) {
        for batch in &mut self.batches {
            let mut link = Link::load(simd, &batch.geometry, bodies, pass, 0.0);
            link.lock_point(&mut batch.locks);
            link.store(&mut batch.given, bodies);
        }
    }

    #[inline(always)]
    fn note_peaks<S: Simd>(&mut self, simd: S) {
        for (index, batch) in self.batches.iter_mut().enumerate() {
            batch.peaks.note(simd, &batch.given, &batch.locks, self.drives.get(index));
        }
    }
}
