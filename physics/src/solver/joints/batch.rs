//! Eight joints laid out in lanes, and how they get there and back.

use crate::model::{ANGLE, Bodies, DriveImpulses, Freedom, Joint, Rows};
use crate::simd::*;
use crate::solver::StepParams;
use crate::solver::sides::Side;
use crate::solver::softness::Softness;

/// Eight of [`Softness`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SoftLanes {
    pub rate: Lanes,
    pub mass_scale: Lanes,
    pub impulse_scale: Lanes,
}

impl SoftLanes {
    /// [`Softness::new`], in lanes.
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
    /// Fills all but the sides. The joints have one layout.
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
                    let frame = &bodies.frame[joints[lane].bodies[side]];
                    let anchor = joints[lane].frames[side].position - frame.local_center;
                    Quad([
                        anchor.x,
                        anchor.y,
                        frame.transform.rotation.cos,
                        frame.transform.rotation.sin,
                    ])
                },
            );
            geometry.anchors[side].store(Vec2x8 { x, y }.rotated(Vec2x8 { x: cos, y: sin }));
            let [x, y, rest_x, rest_y] = columns(
                simd,
                #[inline(always)]
                |lane| {
                    let it = &bodies.motion[joints[lane].bodies[side]];
                    Quad([it.center.x, it.center.y, it.remainder.x, it.remainder.y])
                },
            );
            (centers[side], remainders[side]) = (Vec2x8 { x, y }, Vec2x8 { x: rest_x, y: rest_y });
        }
        geometry.offset.store((centers[1] - centers[0]) + (remainders[1] - remainders[0]));

        let [hertz, damping_ratio, ..] = columns(
            simd,
            #[inline(always)]
            |lane| Quad([joints[lane].tuning[0], joints[lane].tuning[1], 0.0, 0.0]),
        );
        // A spring with fewer than four sub-steps to its period would ring.
        geometry.softness.fill(min(hertz, 0.25 / params.h), damping_ratio, params.h);
        let held = columns(
            simd,
            #[inline(always)]
            |lane| {
                let [x, y, angle] = joints[lane].lock_impulses;
                Quad([x, y, angle, 0.0])
            },
        );
        for (lock, held) in self.locks.iter_mut().zip(held) {
            lock.store(held * params.warm_share);
        }
        self.given = Given::default();
        if layout.is_watched {
            self.peaks = Peaks::default();
        }
        // A plain hinge does not care how its frames are turned.
        if !layout.is_plain_hinge() {
            self.fill_turns(joints, bodies);
        }
    }

    fn fill_turns(&mut self, joints: &[&Joint; LANES], bodies: &Bodies) {
        for (lane, joint) in joints.iter().enumerate() {
            let [a, b] = [0, 1]
                .map(|side| bodies.rotation(joint.bodies[side]) * joint.frames[side].rotation);
            self.geometry.axis.set(lane, joint.axis(a));
            self.geometry.turn.set(lane, (a.inverse() * b).x_axis());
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
