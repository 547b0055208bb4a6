//! Fills the motor batches of a range of solver bodies from their drives and ground friction.

use slotmap::Key;

use super::batches::MotorBatches;
use super::heading::{HeadingSolver, MotorTarget};
use crate::id::BodyId;
use crate::model::{BodyFlags, Drives, Motion, PoseData};
use crate::simd::*;
use crate::solver::StepParams;
use crate::tasks::DisjointMut;

/// Returns whether any body of the range has a motor.
#[inline(always)]
pub(super) fn load<S: Simd>(
    simd: S,
    [driven, grounded]: &mut [MotorBatches; 2],
    (mut motions, mut poses): (DisjointMut<'_, BodyId, Motion>, DisjointMut<'_, BodyId, PoseData>),
    drives: &Drives,
    params: &StepParams,
) -> bool {
    driven.clear();
    grounded.clear();
    let (keys, mut heading_solver) = (motions.keys(), HeadingSolver::new(params.dt));
    for (first, bodies) in (0..).step_by(LANES).zip(keys.chunks(LANES)) {
        motions.prefetch_eight(first + 2 * LANES);
        if let Some(&upcoming) = keys.get(first + 2 * LANES..).and_then(<[_]>::first_chunk) {
            map_lanes(upcoming, |body| drives.motors.prefetch(Some(body)));
        }
        if try_load_chunk(simd, driven, (&mut motions, first), drives, params) {
            continue;
        }
        for (index, &body) in (first..).zip(bodies).filter(|(_, body)| !body.is_null()) {
            if let Some(&upcoming) = keys.get(index + LANES).filter(|it| !it.is_null())
                && motions[index + LANES].is(BodyFlags::NEEDS_HEADING_UPDATE)
            {
                poses.prefetch(index + LANES);
                drives.heading_controls.prefetch(Some(upcoming));
            }
            let (motion, pose) = (&mut motions[index], &mut poses[index]);
            if motion.flags.contains(BodyFlags::DRIVEN | BodyFlags::DYNAMIC) {
                let motor = &drives.motors[body];
                let target =
                    heading_solver.steer(motor, &drives.heading_controls[body], motion, pose);
                driven.load(index, (motion, pose), motor, target, params);
            }
            if motion.flags.contains(BodyFlags::HAS_GROUND_FRICTION | BodyFlags::DYNAMIC) {
                grounded.load(
                    index,
                    (motion, pose),
                    &drives.frictions[body],
                    MotorTarget::REST,
                    params,
                );
            }
        }
    }
    !(driven.is_empty() && grounded.is_empty())
}

/// The fast path for the eight bodies from index `first` on. All must be dynamic and driven, with
/// fixed rotation and no ground friction, linear lock or pending turn. Otherwise it does nothing,
/// and returns false.
#[inline(always)]
fn try_load_chunk<S: Simd>(
    simd: S,
    driven: &mut MotorBatches,
    (motions, first): (&mut DisjointMut<'_, BodyId, Motion>, usize),
    drives: &Drives,
    params: &StepParams,
) -> bool {
    let Some(&bodies) = motions.keys()[first..].first_chunk::<LANES>() else { return false };
    if bodies.iter().any(Key::is_null) {
        return false;
    }
    let required = BodyFlags::DRIVEN | BodyFlags::DYNAMIC | BodyFlags::LOCK_ANGLE;
    let forbidden = BodyFlags::NEEDS_HEADING_UPDATE
        | BodyFlags::HAS_GROUND_FRICTION
        | BodyFlags::LOCK_X
        | BodyFlags::LOCK_Y;
    let chunk = motions.eight(first);
    if !chunk.iter().fold(true, |all, it| all & (it.flags & (required | forbidden) == required)) {
        return false;
    }
    let inverse_mass = map_lanes(chunk, |it| it.inverse_mass).simd_into(simd);
    let motors = map_lanes(bodies, |body| &drives.motors[body]);
    let has_target = driven.load_chunk(first / LANES, motors, inverse_mass, params);
    motions.change_eight(first, |lane, motion| {
        if has_target >> lane & 1 == 1 {
            HeadingSolver::keep_awake(motion, params.dt);
        }
    });
    true
}
