//! Eight joints laid out in lanes, and how they get there and back.

use crate::math;
use crate::model::{ANGLE, Bodies, DriveImpulses, Freedom, Joint, Rows};
use crate::simd::*;
use crate::solver::StepParams;
use crate::solver::bodies::Handle;
use crate::solver::contacts::Side;
use crate::solver::softness::Softness;

/// Eight of [`Softness`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SoftLanes {
    pub rate: Lanes,
    pub mass_scale: Lanes,
    pub impulse_scale: Lanes,
}

impl SoftLanes {
    #[inline]
    fn set(&mut self, lane: usize, softness: Softness) {
        self.rate.0[lane] = softness.rate;
        self.mass_scale.0[lane] = softness.mass_scale;
        self.impulse_scale.0[lane] = softness.impulse_scale;
    }
}

/// The joints as they lay at the start of the step, along the world's axes.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct Geometry {
    pub sides: [Side; 2],
    /// From each centre of mass.
    pub anchors: [Vec2Lanes; 2],
    /// From the first centre of mass to the second.
    pub offset: Vec2Lanes,
    /// Of the locks and limits.
    pub softness: SoftLanes,
    pub axis: Vec2Lanes,
    /// The cosine and sine of the second frame's angle against the first.
    pub turn: Vec2Lanes,
}

/// What the joints have given their bodies since the sub-step began.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Given {
    /// To the second body. The first got the opposite.
    pub linear: Vec2Lanes,
    /// About each centre of mass, the first negated.
    pub angular: [Lanes; 2],
}

/// The greatest impulses of any sub-step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Peaks {
    linear_squared: Lanes,
    angular: Lanes,
}

impl Peaks {
    #[inline(always)]
    pub fn note<S: Simd>(
        &mut self,
        simd: S,
        given: &Given,
        locks: &[Lanes; 3],
        drives: Option<&Drives>,
    ) {
        let (linear, mut angular) = (given.linear.load(simd), locks[ANGLE].load(simd));
        if let Some([.., drive]) = drives {
            for impulse in [&drive.spring, &drive.motor, &drive.lower, &drive.upper] {
                angular += impulse.load(simd);
            }
        }
        self.linear_squared.store(max(linear.dot(linear), self.linear_squared.load(simd)));
        self.angular.store(max(angular.abs(), self.angular.load(simd)));
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct JointBatch {
    pub given: Given,
    /// The accumulated impulse of each freedom's lock.
    pub locks: [Lanes; 3],
    pub geometry: Geometry,
    pub peaks: Peaks,
}

impl JointBatch {
    /// Readies the batch for [`Self::set`]. An empty lane joins the ground to itself.
    #[inline]
    pub fn reset(&mut self, has_empty_lanes: bool, ground: u32) {
        if has_empty_lanes {
            *self = Self::default();
            self.geometry.sides.iter_mut().for_each(|side| side.linear = [ground; LANES]);
        }
        (self.given, self.peaks) = Default::default();
    }

    #[inline]
    pub fn set(
        &mut self,
        lane: usize,
        joint: &Joint,
        handles: &[Handle; 2],
        bodies: &Bodies,
        params: &StepParams,
    ) {
        let geometry = &mut self.geometry;
        for (side, handle) in handles.iter().enumerate() {
            let frame = &bodies.frame[joint.bodies[side]];
            let anchor = joint.frames[side].position - frame.local_center;
            geometry.sides[side].set(lane, handle);
            geometry.anchors[side].set(lane, frame.transform.rotation * anchor);
        }
        let [a, b] = joint.bodies.map(|body| &bodies.motion[body]);
        geometry.offset.set(lane, (b.center - a.center) + (b.remainder - a.remainder));

        // A spring with fewer than four sub-steps to its period would ring.
        let [hertz, damping_ratio] = joint.tuning;
        let hertz = math::min(hertz, 0.25 / params.h);
        geometry.softness.set(lane, Softness::new(hertz, damping_ratio, params.h));
        for (lock, impulse) in self.locks.iter_mut().zip(joint.lock_impulses) {
            lock.0[lane] = impulse * params.warm_share;
        }

        // A plain hinge does not care how its frames are turned.
        if !joint.layout.is_plain_hinge() {
            let [a, b] = [0, 1]
                .map(|side| bodies.rotation(joint.bodies[side]) * joint.frames[side].rotation);
            geometry.axis.set(lane, joint.axis(a));
            geometry.turn.set(lane, (a.inverse() * b).x_axis());
        }
    }

    #[inline]
    pub fn store(&self, lane: usize, joint: &mut Joint) {
        joint.lock_impulses = self.locks.each_ref().map(|lock| lock.0[lane]);
        joint.linear_impulse = self.given.linear.get(lane);
    }

    /// The magnitudes of a lane's greatest linear and angular impulses.
    pub fn peaks(&self, lane: usize) -> [f32; 2] {
        [self.peaks.linear_squared.0[lane].sqrt(), self.peaks.angular.0[lane]]
    }
}

/// The spring, motor and limit of each freedom.
pub(super) type Drives = [Drive; 3];

/// Eight of [`Freedom`], with forces turned into impulses per sub-step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Drive {
    pub target: Lanes,
    pub softness: SoftLanes,
    pub spring_bounds: [Lanes; 2],
    pub speed: Lanes,
    pub motor_bound: Lanes,
    pub limits: [Lanes; 2],

    // The accumulated impulses. That of the upper limit is negative.
    pub spring: Lanes,
    pub motor: Lanes,
    pub lower: Lanes,
    pub upper: Lanes,
}

impl Drive {
    #[inline]
    pub fn set(&mut self, lane: usize, it: &Freedom, impulses: DriveImpulses, params: &StepParams) {
        let [spring, motor, lower, upper] = impulses.map(|impulse| impulse * params.warm_share);
        self.target.0[lane] = it.target;
        if it.rows.contains(Rows::SPRING) {
            self.softness.set(lane, Softness::new(it.hertz, it.damping_ratio, params.h));
            self.spring_bounds[0].0[lane] = it.spring_forces[0] * params.h;
            self.spring_bounds[1].0[lane] = it.spring_forces[1] * params.h;
            self.spring.0[lane] = spring;
        }
        if it.rows.contains(Rows::MOTOR) {
            self.speed.0[lane] = it.speed;
            self.motor_bound.0[lane] = it.max_motor_force * params.h;
            self.motor.0[lane] = motor;
        }
        if it.rows.contains(Rows::LIMIT) {
            [self.limits[0].0[lane], self.limits[1].0[lane]] = it.limits;
            (self.lower.0[lane], self.upper.0[lane]) = (lower, upper);
        }
    }

    #[inline]
    pub fn impulses(&self, lane: usize) -> DriveImpulses {
        [&self.spring, &self.motor, &self.lower, &self.upper].map(|impulse| impulse.0[lane])
    }
}
