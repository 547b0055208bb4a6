//! The solver's data for a batch of eight joints, one to a SIMD lane, with the code that fills it
//! from the joint records and stores the impulses back.

use crate::model::{ANGLE, Bodies, Dof, DriveImpulses, Joint, RowFlags};
use crate::simd::*;
use crate::solver::StepParams;
use crate::solver::sides::Side;
use crate::solver::softness::Softness;

/// One [`Softness`] per lane, as stored in a batch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SoftnessLanes {
    pub rate: Lanes,
    pub mass_scale: Lanes,
    pub impulse_scale: Lanes,
}

impl SoftnessLanes {
    /// Computes [`Softness::new`] for all lanes at once.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, hertz: f32x8<S>, damping_ratio: f32x8<S>, h: f32) {
        let (omega, zero) = (hertz * std::f32::consts::TAU, f32x8::splat(hertz.simd, 0.0));
        let d = damping_ratio * 2.0 + omega * h;
        let g = omega * h * d;
        let is_rigid = g.simd_eq(0.0);
        self.rate.store(is_rigid.select(zero, omega / d));
        self.mass_scale.store(is_rigid.select(zero + 1.0, g / (g + 1.0)));
        self.impulse_scale.store(is_rigid.select(zero, 1.0 / (g + 1.0)));
    }

    #[inline]
    fn set(&mut self, lane: usize, softness: Softness) {
        self.rate.0[lane] = softness.rate;
        self.mass_scale.0[lane] = softness.mass_scale;
        self.impulse_scale.0[lane] = softness.impulse_scale;
    }
}

/// What is constant through a step: the joints' masses, and their anchors and axes at the start of
/// the step. Vectors are in world orientation.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct JointGeometry {
    /// The inverse mass and inertia of each body.
    pub sides: [Side; 2],
    /// Each anchor, relative to its body's centre of mass.
    pub anchors: [Vec2Lanes; 2],
    /// From the first centre of mass to the second.
    pub offset: Vec2Lanes,
    /// The softness of the lock and limit rows.
    pub softness: SoftnessLanes,
    /// The joint's [axis](Joint::axis). Not filled for a plain hinge.
    pub axis: Vec2Lanes,
    /// The cosine and sine of the second frame's angle relative to the first. Not filled for a
    /// plain hinge.
    pub relative_rotation: Vec2Lanes,
}

/// The total impulse that each joint has applied to its bodies since the sub-step began.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct AppliedImpulses {
    /// The impulse on the second body. The first got the opposite.
    pub linear: Vec2Lanes,
    /// The angular impulse about each body's centre of mass. The first body's is stored negated.
    pub angular: [Lanes; 2],
}

/// The greatest impulses of any sub-step so far, to compare with the joints' event thresholds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PeakImpulses {
    linear_squared: Lanes,
    angular: Lanes,
}

impl PeakImpulses {
    /// Takes the current sub-step's impulses into the maxima.
    #[inline(always)]
    pub fn update<S: Simd>(
        &mut self,
        simd: S,
        applied: &AppliedImpulses,
        locks: &[Lanes; 3],
        drives: Option<&JointDrives>,
    ) {
        let (linear, mut angular) = (applied.linear.load(simd), locks[ANGLE].load(simd));
        if let Some([.., drive]) = drives {
            for impulse in [&drive.spring, &drive.motor, &drive.lower, &drive.upper] {
                angular += impulse.load(simd);
            }
        }
        self.linear_squared.store(max(linear.dot(linear), self.linear_squared.load(simd)));
        self.angular.store(max(angular.abs(), self.angular.load(simd)));
    }
}

/// The data that every kind of joint needs, for eight joints of one layout.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct JointBatch {
    pub applied: AppliedImpulses,
    /// The accumulated impulse of the lock row on each degree of freedom.
    pub locks: [Lanes; 3],
    pub geometry: JointGeometry,
    pub peaks: PeakImpulses,
}

impl JointBatch {
    /// Fills everything but `geometry.sides`. The joints must share one layout.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        joints: &[&Joint; LANES],
        bodies: &Bodies,
        params: &StepParams,
    ) {
        let (geometry, layout) = (&mut self.geometry, &joints[0].layout);
        let zero = Vec2x8 { x: f32x8::splat(simd, 0.0), y: f32x8::splat(simd, 0.0) };
        let (mut centers, mut remainders) = ([zero; 2], [zero; 2]);
        for side in 0..2 {
            let [x, y, cos, sin] = columns(
                simd,
                #[inline(always)]
                |lane| {
                    let pose = &bodies.poses[joints[lane].bodies[side]];
                    let anchor = joints[lane].frames[side].position - pose.local_center;
                    Quad([
                        anchor.x,
                        anchor.y,
                        pose.transform.rotation.cos,
                        pose.transform.rotation.sin,
                    ])
                },
            );
            geometry.anchors[side].store(Vec2x8 { x, y }.rotated(Vec2x8 { x: cos, y: sin }));
            let [x, y, remainder_x, remainder_y] = columns(
                simd,
                #[inline(always)]
                |lane| {
                    let it = &bodies.motion[joints[lane].bodies[side]];
                    Quad([it.center.x, it.center.y, it.remainder.x, it.remainder.y])
                },
            );
            (centers[side], remainders[side]) =
                (Vec2x8 { x, y }, Vec2x8 { x: remainder_x, y: remainder_y });
        }
        geometry.offset.store((centers[1] - centers[0]) + (remainders[1] - remainders[0]));

        let [hertz, damping_ratio, ..] = columns(
            simd,
            #[inline(always)]
            |lane| Quad([joints[lane].tuning[0], joints[lane].tuning[1], 0.0, 0.0]),
        );
        // Limit the frequency: a spring with fewer than four sub-steps per period would ring.
        geometry.softness.fill(min(hertz, 0.25 / params.h), damping_ratio, params.h);
        let impulses = columns(
            simd,
            #[inline(always)]
            |lane| {
                let [x, y, angle] = joints[lane].lock_impulses;
                Quad([x, y, angle, 0.0])
            },
        );
        for (lock, impulse) in self.locks.iter_mut().zip(impulses) {
            lock.store(impulse * params.warm_start_scale);
        }
        self.applied = AppliedImpulses::default();
        if layout.has_threshold {
            self.peaks = PeakImpulses::default();
        }
        // A plain hinge has no row that uses the axis or the relative rotation.
        if !layout.is_plain_hinge() {
            self.fill_rotations(joints, bodies);
        }
    }

    fn fill_rotations(&mut self, joints: &[&Joint; LANES], bodies: &Bodies) {
        for (lane, joint) in joints.iter().enumerate() {
            let [a, b] = [0, 1]
                .map(|side| bodies.rotation(joint.bodies[side]) * joint.frames[side].rotation);
            self.geometry.axis.set(lane, joint.axis(a));
            self.geometry.relative_rotation.set(lane, (a.inverse() * b).x_axis());
        }
    }

    /// Starts to load what [`Self::store`] reads.
    #[inline(always)]
    pub fn prefetch_impulses(&self) {
        prefetch(&raw const self.applied.linear);
        prefetch(&raw const self.locks);
    }

    #[inline]
    pub fn store(&self, lane: usize, joint: &mut Joint) {
        joint.lock_impulses = self.locks.each_ref().map(|lock| lock.0[lane]);
        joint.linear_impulse = self.applied.linear.get(lane);
    }

    /// The magnitudes of a lane's greatest linear and angular impulses.
    pub fn peaks(&self, lane: usize) -> [f32; 2] {
        [self.peaks.linear_squared.0[lane].sqrt(), self.peaks.angular.0[lane]]
    }
}

/// One [`JointDrive`] for each degree of freedom: x, y and angle.
pub(super) type JointDrives = [JointDrive; 3];

/// The spring, motor and limit rows on one degree of freedom of eight joints. This is [`Dof`]
/// in lanes, with its force bounds converted to impulses per sub-step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct JointDrive {
    pub target: Lanes,
    pub softness: SoftnessLanes,
    pub spring_bounds: [Lanes; 2],
    pub speed: Lanes,
    pub motor_bound: Lanes,
    pub limits: [Lanes; 2],
    /// For an angle with limits, its value in the last pass, with its whole turns.
    pub last_angle: Lanes,

    // The accumulated impulses. That of the upper limit is negative.
    pub spring: Lanes,
    pub motor: Lanes,
    pub lower: Lanes,
    pub upper: Lanes,
}

impl JointDrive {
    #[inline]
    pub fn set(&mut self, lane: usize, it: &Dof, impulses: DriveImpulses, params: &StepParams) {
        let [spring, motor, lower, upper] =
            impulses.map(|impulse| impulse * params.warm_start_scale);
        self.target.0[lane] = it.target;
        if it.rows.contains(RowFlags::SPRING) {
            self.softness.set(lane, Softness::new(it.hertz, it.damping_ratio, params.h));
            self.spring_bounds[0].0[lane] = it.spring_forces[0] * params.h;
            self.spring_bounds[1].0[lane] = it.spring_forces[1] * params.h;
            self.spring.0[lane] = spring;
        }
        if it.rows.contains(RowFlags::MOTOR) {
            self.speed.0[lane] = it.speed;
            self.motor_bound.0[lane] = it.max_motor_force * params.h;
            self.motor.0[lane] = motor;
        }
        if it.rows.contains(RowFlags::LIMIT) {
            [self.limits[0].0[lane], self.limits[1].0[lane]] = it.limits;
            (self.lower.0[lane], self.upper.0[lane]) = (lower, upper);
        }
    }

    #[inline]
    pub fn impulses(&self, lane: usize) -> DriveImpulses {
        [&self.spring, &self.motor, &self.lower, &self.upper].map(|impulse| impulse.0[lane])
    }
}
