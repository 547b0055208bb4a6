//! Reads the drives and the ground friction of a stretch of bodies.

use slotmap::Key;

use super::batches::Motors;
use super::heading::{Course, HeadingSolver};
use crate::id::BodyId;
use crate::model::{BodyFlags, Drives, Motion, PoseData};
use crate::simd::*;
use crate::solver::StepParams;
use crate::tasks::DisjointMut;

/// Returns whether the stretch has any motor.
#[inline(always)]
pub(super) fn load<S: Simd>(
    simd: S,
    [driven, grounded]: &mut [Motors; 2],
    (mut motions, mut frames): (DisjointMut<'_, BodyId, Motion>, DisjointMut<'_, BodyId, PoseData>),
    drives: &Drives,
    params: &StepParams,
) -> bool {
    driven.clear();
    grounded.clear();
    let (keys, mut helmsman) = (motions.keys(), HeadingSolver::new(params.dt));
    for (first, bodies) in (0..).step_by(LANES).zip(keys.chunks(LANES)) {
        motions.prefetch_eight(first + 2 * LANES);
        if let Some(&soon) = keys.get(first + 2 * LANES..).and_then(<[_]>::first_chunk) {
            map_lanes(soon, |body| drives.motors.prefetch(Some(body)));
        }
        if try_load_units(simd, driven, (&mut motions, first), drives, params) {
            continue;
        }
        for (place, &body) in (first..).zip(bodies).filter(|(_, body)| !body.is_null()) {
            if let Some(&soon) = keys.get(place + LANES).filter(|it| !it.is_null())
                && motions[place + LANES].is(BodyFlags::AIMING)
            {
                frames.prefetch(place + LANES);
                drives.heading_controls.prefetch(Some(soon));
            }
            let (motion, frame) = (&mut motions[place], &mut frames[place]);
            if motion.flags.contains(BodyFlags::DRIVEN | BodyFlags::DYNAMIC) {
                let motor = &drives.motors[body];
                let course = helmsman.steer(motor, &drives.heading_controls[body], motion, frame);
                driven.load(place, (motion, frame), motor, course, params);
            }
            if motion.flags.contains(BodyFlags::GROUNDED | BodyFlags::DYNAMIC) {
                grounded.load(
                    place,
                    (motion, frame),
                    &drives.frictions[body],
                    Course::REST,
                    params,
                );
            }
        }
    }
    !(driven.is_empty() && grounded.is_empty())
}

/// Loads the eight bodies from place `first` on, in the usual case: units that have only a drive, and
/// face the right way. Otherwise it does nothing, and returns false.
#[inline(always)]
fn try_load_units<S: Simd>(
    simd: S,
    driven: &mut Motors,
    (motions, first): (&mut DisjointMut<'_, BodyId, Motion>, usize),
    drives: &Drives,
    params: &StepParams,
) -> bool {
    let Some(&bodies) = motions.keys()[first..].first_chunk::<LANES>() else { return false };
    if bodies.iter().any(Key::is_null) {
        return false;
    }
    let wanted = BodyFlags::DRIVEN | BodyFlags::DYNAMIC | BodyFlags::LOCK_ANGLE;
    let unwanted = BodyFlags::AIMING | BodyFlags::GROUNDED | BodyFlags::LOCK_X | BodyFlags::LOCK_Y;
    let units = motions.eight(first);
    if !units.iter().fold(true, |all, it| all & (it.flags & (wanted | unwanted) == wanted)) {
        return false;
    }
    let inverse_mass = map_lanes(units, |it| it.inverse_mass).simd_into(simd);
    let motors = map_lanes(bodies, |body| &drives.motors[body]);
    let striving = driven.load_units(first / LANES, motors, inverse_mass, params);
    motions.change_eight(first, |lane, motion| {
        if striving >> lane & 1 == 1 {
            HeadingSolver::keep_awake(motion, params.dt);
        }
    });
    true
}
