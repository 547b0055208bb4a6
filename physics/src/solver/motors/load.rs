//! Fills the motor batches of a range of solver bodies from their drives and ground friction.

use glam::Vec2;

use super::batches::{LinearMotors, MotorBatches};
use super::heading::{Headings, TurnsPerStep, target_spin};
use crate::id::BodyId;
use crate::math::Rot;
use crate::model::{BodyFlags, BodyState, Drives, Motion, Motor, PoseData, StateLanes};
use crate::simd::*;
use crate::solver::StepParams;
use crate::solver::bodies::DriveStates;
use crate::storage::Column;
use crate::tasks::DisjointMut;

/// How many chunks ahead of their use the bodies' records are prefetched.
const PREFETCH_CHUNKS: usize = 3;

/// One worker's range of solver bodies, which it loads in chunks of eight.
pub(super) struct RangeLoader<'a> {
    pub params: &'a StepParams,
    pub drives: &'a Drives,
    /// The states of the range's discs, which come first.
    pub discs: &'a [[BodyState; LANES]],
    pub motions: &'a Column<BodyId, Motion>,
    pub poses: DisjointMut<'a, BodyId, PoseData>,
    /// One per chunk.
    pub drive_states: &'a mut [DriveStates],
    /// For each chunk of discs, the target velocities of those with a drive. It may be empty.
    pub targets: &'a mut [Vec2Lanes],
}

/// Eight consecutive bodies of a range.
#[derive(Clone, Copy)]
struct Chunk<S: Simd> {
    number: usize,
    ids: [BodyId; LANES],
    states: StateLanes<S>,
}

/// What heading control has decided for a chunk.
struct Aim<S: Simd> {
    may_move: mask32x8<S>,
    states: DriveStates,
    spins: [f32; LANES],
}

impl RangeLoader<'_> {
    #[inline(always)]
    pub fn load<S: Simd>(mut self, simd: S, [driven, grounded]: &mut [MotorBatches; 2]) {
        driven.clear();
        grounded.clear();
        let mut turns = TurnsPerStep::new(self.params.dt);
        for (number, &ids) in self.poses.keys().as_chunks::<LANES>().0.iter().enumerate() {
            self.prefetch(number + PREFETCH_CHUNKS);
            let chunk = Chunk { number, ids, states: self.states(simd, number) };
            let has_drive = chunk.states.are(BodyFlags::DRIVEN | BodyFlags::DYNAMIC);
            if has_drive.any_true() {
                self.load_drives(&chunk, has_drive, &mut turns, driven);
            }
            let has_friction =
                chunk.states.are(BodyFlags::HAS_GROUND_FRICTION | BodyFlags::DYNAMIC);
            if has_friction.any_true() {
                self.load_frictions(&chunk, has_friction, grounded);
            }
        }
    }

    #[inline(always)]
    fn states<S: Simd>(&self, simd: S, chunk: usize) -> StateLanes<S> {
        if let Some(states) = self.discs.get(chunk) {
            return StateLanes::load(simd, states);
        }
        // The null id is past the end of every column.
        let state = |body| self.motions.get(body).map(BodyState::of).unwrap_or_default();
        let states = map_lanes(window(self.poses.keys(), chunk * LANES), state);
        StateLanes::load(simd, &states)
    }

    #[inline(always)]
    fn prefetch(&self, chunk: usize) {
        let Some(states) = self.discs.get(chunk) else { return };
        let flags = states.iter().fold(BodyFlags::empty(), |all, it| all | it.flags);
        let first = chunk * LANES;
        if flags.contains(BodyFlags::DRIVEN) {
            map_lanes(window(self.poses.keys(), first), |body| {
                self.drives.motors.prefetch(Some(body));
                self.drives.impulses.prefetch(Some(body));
            });
        }
        if flags.contains(BodyFlags::NEEDS_HEADING_UPDATE) {
            self.poses.prefetch_eight(first);
        }
    }

    #[inline(always)]
    fn load_drives<S: Simd>(
        &mut self,
        chunk: &Chunk<S>,
        has_drive: mask32x8<S>,
        turns: &mut TurnsPerStep,
        batches: &mut MotorBatches,
    ) {
        let (Chunk { number, ids, states }, drives) = (*chunk, self.drives);
        let simd = states.inverse_mass.simd;
        let ids = readable(ids, has_drive.to_bitmask());
        let motors = map_lanes(ids, |body| &drives.motors[body]);
        let [x, y, max_force, speed_limit] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let Motor { target, max_force, speed_limit, .. } = *motors[lane];
                Quad([target.x, target.y, max_force, speed_limit])
            },
        );
        let target = Vec2x8 { x, y };
        if let Some(targets) = self.targets.get_mut(number) {
            targets.store(target);
        }

        let mut aim =
            Aim { may_move: has_drive, states: DriveStates::default(), spins: [0.0; LANES] };
        let aims = has_drive
            & states.are(BodyFlags::NEEDS_HEADING_UPDATE)
            & !states.are(BodyFlags::SLEEP_CANDIDATE);
        if aims.any_true() {
            aim = self.aim(chunk, aims, (&motors, target), turns);
        }
        aim.states.is_active |= (has_drive & target.is_nonzero()).to_bitmask() as u8;
        self.drive_states[number] = aim.states;

        let impulses = map_lanes(ids, |body| &drives.impulses[body]);
        let target = Vec2x8::select(aim.may_move, target, Vec2x8::splat(simd, Vec2::ZERO));
        let motors = LinearMotors { is_used: has_drive, target, max_force, impulses };
        batches.add_linear(number, &motors, &states, self.params);
        if drives.avoider_count > 0 {
            let stands = states.are(BodyFlags::AVOIDS) & speed_limit.simd_eq(0.0);
            let push_speed = f32x8::splat(simd, self.params.spring.push_speed);
            let speed_limit = stands.select(push_speed, speed_limit);
            batches.add_speed_limits(has_drive.select(speed_limit, f32x8::splat(simd, 0.0)));
        }

        let spins = states.are(BodyFlags::HAS_HEADING_CONTROL) & !states.are(BodyFlags::LOCK_ANGLE);
        for lane in set_lanes((has_drive & spins).to_bitmask()) {
            let index = number * LANES + lane;
            let acceleration = self.spin_acceleration(index);
            batches.add_angular(index, aim.spins[lane], acceleration, impulses[lane], self.params);
        }
    }

    /// Runs heading control for the lanes of `aims`. It rotates the bodies of fixed rotation directly.
    #[inline(always)]
    fn aim<S: Simd>(
        &mut self,
        chunk: &Chunk<S>,
        aims: mask32x8<S>,
        (motors, target): (&[&Motor; LANES], Vec2x8<S>),
        turns: &mut TurnsPerStep,
    ) -> Aim<S> {
        let (simd, first) = (target.x.simd, chunk.number * LANES);
        let [x, y, turn_rate, min_alignment] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let Motor { facing, turn_rate, min_alignment, .. } = *motors[lane];
                Quad([facing.x, facing.y, turn_rate, min_alignment])
            },
        );
        let headings = Headings::new(target, Vec2x8 { x, y }, turn_rate);
        let transforms = map_lanes(readable(LANE_INDICES, aims.to_bitmask()), |lane| {
            &self.poses[first + lane].transform
        });
        let [_, _, x, y] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let (position, Rot { cos, sin }) =
                    (transforms[lane].position, transforms[lane].rotation);
                Quad([position.x, position.y, cos, sin])
            },
        );
        let (old, is_fixed) = (Vec2x8 { x, y }, chunk.states.are(BodyFlags::LOCK_ANGLE));

        let (turned, is_far) = headings.turn(old, turns.get(turn_rate));
        let is_rotated = aims & is_fixed & headings.turns;
        let mut rotations = Vec2Lanes::default();
        rotations.store(turned);
        for lane in set_lanes(is_rotated.to_bitmask()) {
            let Vec2 { x: cos, y: sin } = rotations.get(lane);
            self.poses[first + lane].transform.rotation = Rot { cos, sin };
        }
        let may_move =
            !aims | headings.may_move(Vec2x8::select(is_rotated, turned, old), min_alignment);

        // Only heading control rotates a body of fixed rotation, so it can be skipped until an edit
        // sets the flag again.
        let is_aimed = (aims & is_fixed & may_move & !is_far).to_bitmask() as u8;
        let states =
            DriveStates { is_active: (aims & is_fixed & is_far).to_bitmask() as u8, is_aimed };
        let mut aim = Aim { may_move, states, spins: [0.0; LANES] };
        for lane in set_lanes((aims & !is_fixed & headings.turns).to_bitmask()) {
            let (error, acceleration) = (headings.error(old), self.spin_acceleration(first + lane));
            let error = Vec2::new(error.x[lane], error.y[lane]);
            let (spin, is_far) = target_spin(error, turn_rate[lane], acceleration, self.params.dt);
            aim.spins[lane] = spin;
            aim.states.is_active |= u8::from(is_far) << lane;
        }
        aim
    }

    /// The angular acceleration that the drive of the body at `index` can give it.
    #[inline]
    fn spin_acceleration(&self, index: usize) -> f32 {
        let drive = &self.drives.info[self.poses.keys()[index]].drive;
        drive.usable_torque() * self.poses[index].inverse_inertia
    }

    #[inline(always)]
    fn load_frictions<S: Simd>(
        &self,
        &Chunk { number, ids, states }: &Chunk<S>,
        has_friction: mask32x8<S>,
        batches: &mut MotorBatches,
    ) {
        let (simd, ids) = (states.inverse_mass.simd, readable(ids, has_friction.to_bitmask()));
        let frictions = map_lanes(ids, |body| &self.drives.frictions[body]);
        let impulses = map_lanes(ids, |body| &self.drives.friction_impulses[body]);
        let motors = LinearMotors {
            is_used: has_friction,
            target: Vec2x8::splat(simd, Vec2::ZERO),
            max_force: map_lanes(frictions, |it| it.force).simd_into(simd),
            impulses,
        };
        batches.add_linear(number, &motors, &states, self.params);
        for lane in set_lanes((has_friction & !states.are(BodyFlags::LOCK_ANGLE)).to_bitmask()) {
            let index = number * LANES + lane;
            let acceleration = frictions[lane].torque * self.poses[index].inverse_inertia;
            batches.add_angular(index, 0.0, acceleration, impulses[lane], self.params);
        }
    }
}

/// Replaces the lanes that have no bit in `used` with the first that has, so that all can be read.
#[inline(always)]
fn readable<T: Copy>(lanes: [T; LANES], used: u64) -> [T; LANES] {
    if used == (1 << LANES) - 1 {
        return lanes;
    }
    let first = used.trailing_zeros() as usize % LANES;
    map_lanes(LANE_INDICES, |lane| lanes[if used >> lane & 1 == 1 { lane } else { first }])
}
