//! Joints as rows, for the impulse of a collision to pass through.
//!
//! Locks resist it, and so do the limits that have been reached. A motor resists with what its force gives
//! in a step. Springs are left to the next step.

use arrayvec::ArrayVec;
use glam::Vec2;

use super::{ANGLE, Joint, JointType, Joints, RowFlags};
use crate::id::{BodyId, JointId};
use crate::math::{Rot, clamp};
use crate::model::{Bodies, BodyFlags, Model};

/// The most joints that share a blow on one body. It bounds the cost of a hit on a net, and along a
/// chain each link takes only about a quarter of the sideways blow that the one before it took.
const MAX_JOINTS_PER_BLOW: usize = 16;

/// The most iterations over contacts and these rows together. They converge slowly where a contact is near
/// a hinge, as it then differs little from the hinge's own row.
pub(crate) const MAX_ITERATIONS_WITH_JOINTS: usize = 128;

/// A hinge that is within this many radians of a limit has reached it.
const ANGULAR_SLOP: f32 = 0.01;

/// A relative speed of a joint's bodies, whose change the joint resists:
/// `direction · (v₁ − v₀) + levers[1] ω₁ − levers[0] ω₀`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JointRow {
    /// Zero for the row of the angle.
    pub direction: Vec2,
    pub levers: [f32; 2],
    /// The least and the greatest impulse that it can give.
    pub bounds: [f32; 2],
    motor_speed: f32,
    max_motor_impulse: f32,
}

impl JointRow {
    /// The speed that it should have after a bounce, given the `speed` that the sub-steps have left and its
    /// effective `mass`. A collision throws a motor off its speed, which it regains if it has the force.
    pub fn target(&self, speed: f32, mass: f32) -> f32 {
        let is_regained = mass * (self.motor_speed - speed).abs() < self.max_motor_impulse;
        let speed = if is_regained { self.motor_speed } else { speed };
        let [opening, closing] =
            self.bounds.map(|it| if it.is_infinite() { 0.0 } else { f32::MAX });
        clamp(speed, -closing, opening)
    }
}

impl Joint {
    /// Its rows in a step of `dt`, once each body has made its move from where `model` has it: a
    /// displacement of the centre of mass, and a turn.
    pub fn rows(&self, model: &Model, moves: [(Vec2, Rot); 2], dt: f32) -> ArrayVec<JointRow, 3> {
        let bodies = &model.bodies;
        let rotations = [0, 1].map(|side| moves[side].1 * bodies.rotation(self.bodies[side]));
        let anchors = [0, 1].map(|side| {
            let center = bodies.poses[self.bodies[side]].local_center;
            rotations[side] * (self.frames[side].position - center)
        });
        let [a, b] = self.bodies.map(|body| bodies.motion[body].center);
        let gap = (b - a) + (moves[1].0 - moves[0].0) + (anchors[1] - anchors[0]);
        let [frame_a, frame_b] = [0, 1].map(|side| rotations[side] * self.frames[side].rotation);

        // The direction of the first degree of freedom, and where the linear impulses act.
        let (axis, arms) = match self.layout.joint_type {
            JointType::Prismatic | JointType::Wheel => {
                (self.axis(frame_a), [anchors[0] + gap, anchors[1]])
            }
            JointType::Distance => (gap.normalize_or_zero(), anchors),
            // Along and across the longer arm, the two rows disturb each other least.
            JointType::Revolute | JointType::Weld | JointType::Motor => {
                let is_second = anchors[1].length_squared() > anchors[0].length_squared();
                (anchors[usize::from(is_second)].normalize_or(Vec2::X), anchors)
            }
            JointType::Mover | JointType::Pogo | JointType::Filter => return ArrayVec::new(),
        };
        let rows = self.kind.freedoms().into_iter().zip([axis, axis.perp(), Vec2::ZERO]);
        let rows = rows.enumerate().map(|(index, (freedom, direction))| {
            let has = |row| freedom.rows.contains(row);
            let [mut can_pull, mut can_push] = [has(RowFlags::LOCK); 2];
            if has(RowFlags::LIMIT) {
                let (position, slop) = match index {
                    ANGLE => (self.with_turns((frame_a.inverse() * frame_b).angle()), ANGULAR_SLOP),
                    _ => (gap.dot(direction), model.settings.tolerance.slop()),
                };
                can_push |= position < freedom.limits[0] + slop;
                can_pull |= position > freedom.limits[1] - slop;
            }
            let motor = if has(RowFlags::MOTOR) { freedom.max_motor_force * dt } else { 0.0 };
            let [pull, push] =
                [can_pull, can_push].map(|it| if it { f32::INFINITY } else { motor });
            let levers = arms.map(|arm| if index == ANGLE { 1.0 } else { arm.perp_dot(direction) });
            JointRow {
                direction,
                levers,
                bounds: [-pull, push],
                motor_speed: freedom.speed,
                max_motor_impulse: motor,
            }
        });
        rows.filter(|row| row.bounds[0] < row.bounds[1]).collect()
    }

    pub fn has_lock(&self) -> bool {
        self.layout.rows.iter().any(|it| it.contains(RowFlags::LOCK))
    }

    /// Whether it can give its bodies energy, by a spring or a motor that runs.
    pub fn can_do_work(&self) -> bool {
        self.kind.freedoms().iter().any(|it| {
            it.rows.contains(RowFlags::SPRING)
                || it.rows.contains(RowFlags::MOTOR) && it.speed != 0.0
        })
    }
}

impl Joints {
    /// The joints that share a blow on a dynamic body, nearest first.
    pub fn sharing_blow(
        &self,
        body: BodyId,
        bodies: &Bodies,
    ) -> ArrayVec<JointId, MAX_JOINTS_PER_BLOW> {
        let (mut found, mut reached) =
            (ArrayVec::new(), ArrayVec::<BodyId, { MAX_JOINTS_PER_BLOW + 1 }>::new());
        reached.push(body);
        let mut done = 0;
        while let Some(&body) = reached.get(done) {
            for &id in self.of_body(body).iter().take(MAX_JOINTS_PER_BLOW) {
                let joint = &self.records[id];
                let can_resist = joint.layout.rows.iter().any(|&it| !RowFlags::SPRING.contains(it));
                if !can_resist || !joint.is_active(bodies) || found.contains(&id) {
                    continue;
                }
                if found.try_push(id).is_err() {
                    return found;
                }
                let other = joint.bodies[usize::from(joint.bodies[0] == body)];
                if bodies.motion[other].is(BodyFlags::DYNAMIC) && !reached.contains(&other) {
                    reached.push(other);
                }
            }
            done += 1;
        }
        found
    }
}
