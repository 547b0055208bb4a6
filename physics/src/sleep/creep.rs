//! Keeps awake the bodies that are slow, but not at rest: those that are driven, and those that
//! still accelerate.
//!
//! The slow bodies that gravity, a spring or a motor acts on are sampled ten times a second. No other
//! body can creep, as a force or a drive's target restarts its rest timer, and a plain joint only passes
//! motion from one body to another. So a crowd costs nothing here.

use glam::{Vec2, Vec3};

use super::TIME_TO_SLEEP;
use crate::contact::ContactGraph;
use crate::id::BodyId;
use crate::math::min;
use crate::model::{ANGLE, Bodies, BodyFlags, Joint, JointType, Model, RowFlags, X, Y};
use crate::storage::{Column, NONE, Scratch, fieldwise_clone};

/// Seconds between two samples.
const SAMPLE_INTERVAL: f32 = 0.1;

/// An acceleration counts if it would bring a body to its sleep threshold in this many seconds.
const LONGEST_RUN_UP: f32 = 100.0;

/// An acceleration is steady if it keeps this share of itself from one sample to the next. That of a
/// settling contact fades faster.
const STEADY_SHARE: f32 = 0.75;

/// Nor may it turn by more than the angle with this cosine, as that of a rattling body does.
const STEADY_COSINE: f32 = 0.95;

/// A motor or conveyor is stalled if what it drives has less than this share of its speed.
const STALLED_SHARE: f32 = 0.1;

/// The motion of a slow body. Each vector is along x, along y, and of the turn at the body's farthest
/// point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub body: BodyId,
    pub velocity: Vec3,
    /// The mean since the sample before, if there is one, without the part that damping explains.
    pub acceleration: Option<Vec3>,
}

#[derive(Debug, Default)]
pub(crate) struct CreepWatch {
    /// Seconds since the samples were taken.
    pub elapsed: f32,
    pub samples: Vec<Sample>,
    earlier: Scratch<Vec<Sample>>,
    /// Each body's index in `earlier`. An entry is valid only if that sample is the body's.
    indices: Scratch<Column<BodyId, u32>>,
    creeping: Scratch<Vec<BodyId>>,
}

fieldwise_clone!(CreepWatch: elapsed, samples, earlier, indices, creeping);

impl CreepWatch {
    /// Sets back the rest timer of each creeping body, so that it cannot sleep before it has been
    /// sampled again. `longest_rest` is the greatest rest time of an awake body.
    pub fn update(&mut self, dt: f32, longest_rest: f32, model: &mut Model, graph: &ContactGraph) {
        let has_forces = model.settings.gravity != Vec2::ZERO || !model.joints.awake().is_empty();
        if !(model.settings.enable_sleep && has_forces && longest_rest > 0.0) {
            self.elapsed = 0.0;
            return self.samples.clear();
        }
        self.elapsed += dt;
        if self.elapsed < SAMPLE_INTERVAL {
            return;
        }
        if self.take_samples(model, graph) {
            list_conveyed(model, graph, &mut self.creeping);
        }
        let joints = model.joints.awake().iter().map(|&joint| &model.joints.records[joint]);
        self.creeping
            .extend(joints.filter(|it| is_driving(it, &model.bodies)).flat_map(|it| it.bodies));
        for body in self.creeping.drain(..) {
            let rest_time = &mut model.bodies.motion[body].rest_time;
            *rest_time = min(*rest_time, TIME_TO_SLEEP - 2.0 * SAMPLE_INTERVAL);
        }
        self.elapsed = 0.0;
    }

    /// Lists the bodies that accelerate. Returns whether any other moves at a steady velocity.
    fn take_samples(
        &mut self,
        Model { bodies, joints, settings, .. }: &Model,
        graph: &ContactGraph,
    ) -> bool {
        std::mem::swap(&mut self.samples, &mut self.earlier);
        self.samples.clear();
        for (index, sample) in (0..).zip(&*self.earlier) {
            self.indices.grow_to(sample.body, NONE);
            self.indices[sample.body] = index;
        }
        let has_gravity = settings.gravity != Vec2::ZERO;
        let discs = if has_gravity { graph.broad_phase.discs.grid.items() } else { &[] };
        let mut any_cruises = false;
        for body in discs.iter().map(|disc| disc.body).chain(bodies.awake.iter().copied()) {
            let (motion, pose) = (&bodies.motion[body], &bodies.poses[body]);
            let is_forced = || {
                has_gravity && motion.gravity_scale != 0.0
                    || motion.is(BodyFlags::JOINTED)
                        && joints.of_body(body).iter().any(|&it| does_work(&joints.records[it]))
            };
            if motion.rest_time == 0.0 || !is_forced() {
                continue;
            }
            let velocity = motion.velocity.extend(pose.angular_velocity * pose.max_extent);
            let earlier = self.indices.get(body).and_then(|&at| self.earlier.get(at as usize));
            let Some(earlier) = earlier.filter(|it| it.body == body) else {
                self.samples.push(Sample { body, velocity, acceleration: None });
                self.creeping.extend((velocity != Vec3::ZERO).then_some(body));
                continue;
            };
            let change = velocity - earlier.velocity;
            let damping = Vec2::splat(motion.linear_damping).extend(pose.angular_damping);
            let acceleration =
                change / self.elapsed + damping * 0.5 * (velocity + earlier.velocity);
            let acceleration = if acceleration.is_finite() { acceleration } else { Vec3::ZERO };
            self.samples.push(Sample { body, velocity, acceleration: Some(acceleration) });
            if acceleration.length() * LONGEST_RUN_UP > motion.sleep_threshold
                && earlier.acceleration.is_none_or(|earlier| is_steady(earlier, acceleration))
            {
                self.creeping.push(body);
            }
            any_cruises |= change.length() < (1.0 - STEADY_SHARE) * velocity.length();
        }
        any_cruises
    }
}

/// Whether a joint has a spring or a motor.
fn does_work(joint: &Joint) -> bool {
    joint.layout.rows.iter().any(|rows| rows.intersects(RowFlags::SPRING | RowFlags::MOTOR))
}

fn is_steady(earlier: Vec3, later: Vec3) -> bool {
    let along = later.dot(earlier);
    along > STEADY_SHARE * earlier.length_squared()
        && along > STEADY_COSINE * earlier.length() * later.length()
}

/// Lists the bodies that a conveyor keeps moving.
fn list_conveyed(model: &Model, graph: &ContactGraph, conveyed: &mut Vec<BodyId>) {
    let Model { bodies, shapes, .. } = model;
    graph.for_each_touching(model, |touching| {
        let [a, b] = touching.shapes.map(|shape| &shapes.info[shape]);
        let belt_speed = (a.material.tangent_speed + b.material.tangent_speed).abs();
        if belt_speed > 0.0 {
            conveyed.extend([a.body, b.body].into_iter().filter(|&body| {
                let pose = &bodies.poses[body];
                let rim_speed = pose.angular_velocity.abs() * pose.max_extent;
                bodies.motion[body].velocity.length() + rim_speed > STALLED_SHARE * belt_speed
            }));
        }
    });
}

/// Whether a joint has a motor that is set to move, and is not stalled.
fn is_driving(joint: &Joint, bodies: &Bodies) -> bool {
    if !joint.layout.rows.iter().any(|rows| rows.contains(RowFlags::MOTOR)) {
        return false;
    }
    let speeds = joint
        .kind
        .freedoms()
        .map(|it| if it.rows.contains(RowFlags::MOTOR) { it.speed } else { 0.0 });
    let runs =
        |target: f32, speed: f32| target != 0.0 && speed.abs() > STALLED_SHARE * target.abs();
    let spins = joint.bodies.map(|body| bodies.poses[body].angular_velocity);
    let linear_speed = || {
        let [a, b] = [0, 1].map(|side| {
            let (body, anchor) = (joint.bodies[side], joint.world_frames(bodies)[side].position);
            // A mover ignores its anchors.
            let is_anchored = joint.layout.joint_type != JointType::Mover;
            let arm = if is_anchored { anchor - bodies.motion[body].center } else { Vec2::ZERO };
            bodies.motion[body].velocity + spins[side] * arm.perp()
        });
        a.distance(b)
    };
    let linear_target = Vec2::new(speeds[X], speeds[Y]).length();
    runs(speeds[ANGLE], spins[1] - spins[0])
        || linear_target > 0.0 && runs(linear_target, linear_speed())
}
