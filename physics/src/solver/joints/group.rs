//! The awake joints of one layout.

use super::batch::{Drives, JointBatch};
use super::rows::Linkage;
use crate::id::JointId;
use crate::model::{Joint, JointEvent, Joints, Layout, Model};
use crate::simd::*;
use crate::solver::bodies::SolverBodies;
use crate::solver::schedule::{Run, Schedule};
use crate::solver::sides::Side;
use crate::solver::{Pass, StepParams};
use crate::tasks::{Share, Team};

/// Fewer batches than this are emptied before another worker could start on them.
const LEAST_BATCHES: usize = 32;

#[derive(Debug)]
pub(super) struct Group {
    pub layout: Layout,
    joints: Vec<JointId>,
    rows: Vec<[u32; 2]>,
    schedule: Schedule,
    batches: Vec<JointBatch>,
    /// One per batch, if the layout is driven. A plain hinge never loads them.
    drives: Vec<Drives>,
}

/// Some of a group's batches, for one worker.
struct Portion<'a> {
    batches: &'a mut [JointBatch],
    drives: &'a mut [Drives],
}

impl Portion<'_> {
    fn take(&mut self, len: usize) -> Self {
        Self {
            batches: self.batches.split_off_mut(..len).unwrap_or_default(),
            drives: self.drives.split_off_mut(..len).unwrap_or_default(),
        }
    }

    #[inline(always)]
    fn sweep<S: Simd>(self, simd: S, run: Run<'_>, layout: &Layout, pass: Pass, inverse_h: f32) {
        for (index, (batch, access)) in self.batches.iter_mut().zip(run).enumerate() {
            let mut link = Linkage::load(simd, &batch.geometry, access, pass, inverse_h);
            link.solve(layout, &mut batch.locks, self.drives.get_mut(index));
            link.store(&mut batch.given, access);
            if layout.is_watched && pass == Pass::Relax {
                batch.peaks.note(simd, &batch.given, &batch.locks, self.drives.get(index));
            }
        }
    }

    /// Chains and cloth have plain hinges by the thousand, so theirs stays in registers.
    #[inline(always)]
    fn sweep_hinges<S: Simd>(self, simd: S, run: Run<'_>, pass: Pass) {
        for (batch, access) in self.batches.iter_mut().zip(run) {
            let mut link = Linkage::load(simd, &batch.geometry, access, pass, 0.0);
            link.lock_point(&mut batch.locks);
            link.store(&mut batch.given, access);
        }
    }
}

impl Group {
    pub fn new(layout: Layout) -> Self {
        let (joints, rows, schedule, batches, drives) = Default::default();
        Self { layout, joints, rows, schedule, batches, drives }
    }

    pub fn is_empty(&self) -> bool {
        self.joints.is_empty()
    }

    pub fn clear(&mut self) {
        self.joints.clear();
        self.rows.clear();
    }

    #[inline]
    pub fn add(&mut self, joint: JointId, rows: [u32; 2]) {
        self.joints.push(joint);
        self.rows.push(rows);
    }

    pub fn prepare(
        &mut self,
        team: &Team,
        params: &StepParams,
        model: &Model,
        bodies: &SolverBodies,
    ) {
        let Self { layout, joints, rows, schedule, batches, drives, .. } = self;
        schedule.build(rows, bodies.linear.len(), bodies.masses());
        batches.resize(schedule.len(), JointBatch::default());
        drives.resize(if layout.is_driven() { schedule.len() } else { 0 }, Drives::default());

        let mut left = Portion { batches, drives };
        for parts in schedule.stages(team) {
            team.each(parts.map(|part| (left.take(part.len()), part)), |(portion, part)| {
                let sources = schedule.links()[part.clone()].iter().zip(&schedule.lanes()[part]);
                let batches = portion.batches.iter_mut().zip(sources).enumerate();
                dispatch!(params.level, simd => for (index, (batch, (link, lanes))) in batches {
                    let records = map_lanes(*lanes, |at| &model.joints.records[joints[at as usize]]);
                    Side::fill_both(simd, &mut batch.geometry.sides, link, bodies);
                    batch.fill(simd, &records, &model.bodies, params);
                    if let Some(drives) = portion.drives.get_mut(index) {
                        fill_drives(drives, &records, params);
                    }
                });
            });
        }
    }

    pub fn sweep(
        &mut self,
        team: &Team,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        let Self { layout, schedule, batches, drives, .. } = self;
        let mut left = Portion { batches, drives };
        schedule.sweep(team, bodies.rows(), |len| left.take(len), |portion, run| {
            if layout.is_plain_hinge() && !layout.is_watched {
                dispatch!(params.level, simd => portion.sweep_hinges(simd, run, pass));
            } else {
                dispatch!(params.level, simd => portion.sweep(simd, run, layout, pass, params.inverse_h));
            }
        });
    }

    pub fn store(
        &mut self,
        team: &Team,
        inverse_h: f32,
        joints: &mut Joints,
        events: &mut Vec<JointEvent>,
    ) {
        let len = team.part_len(self.joints.len(), LEAST_BATCHES * LANES);
        let shares = Share::split(team, joints.records.as_mut_slice(), &self.joints, len);
        team.collect(
            shares.zip(self.schedule.seats().chunks(len)),
            events,
            |(mut records, seats), events| {
                for (place, (&id, &seat)) in records.keys().iter().zip(seats).enumerate() {
                    let (index, lane) = (seat as usize / LANES, seat as usize % LANES);
                    let (batch, joint) = (&self.batches[index], &mut records[place]);
                    joint.inverse_h = inverse_h;
                    batch.store(lane, joint);
                    if let Some(drives) = self.drives.get(index) {
                        joint.drive_impulses = drives.each_ref().map(|it| it.impulses(lane));
                    }
                    if self.layout.is_watched {
                        let [force, torque] = batch.peaks(lane).map(|peak| peak * inverse_h);
                        if force > joint.thresholds[0] || torque > joint.thresholds[1] {
                            events.push(JointEvent {
                                joint: id,
                                user_data: joint.user_data,
                                force,
                                torque,
                            });
                        }
                    }
                }
            },
        );
    }
}

fn fill_drives(drives: &mut Drives, joints: &[&Joint; LANES], params: &StepParams) {
    *drives = Drives::default();
    for (lane, joint) in joints.iter().enumerate() {
        let freedoms = joint.kind.freedoms().into_iter().zip(joint.drive_impulses);
        for (drive, (freedom, impulses)) in drives.iter_mut().zip(freedoms) {
            drive.set(lane, &freedom, impulses, params);
        }
    }
}
