//! Keeps awake the bodies that are slow, but not at rest: those that are driven, and those that
//! still accelerate.
//!
//! The slow bodies that gravity, a spring or a motor acts on are sampled ten times a second. No other
//! body can creep, as a force or a drive's target restarts its rest timer, and a plain joint only passes
//! motion from one body to another. So a crowd costs nothing here.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::TIME_TO_SLEEP;
use crate::contact::ContactGraph;
use crate::id::BodyId;
use crate::math::{max, min};
use crate::model::{ANGLE, Bodies, BodyFlags, Dof, Joint, JointType, Model, RowFlags, X, Y};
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

/// A motor, spring or conveyor is stalled if what it drives has less than this share of its speed.
const STALLED_SHARE: f32 = 0.1;

/// A spring is at its target within this many slops.
const SPRING_TOLERANCE: f32 = 0.2;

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
        self.take_samples(model, graph);
        self.list_accelerating(&model.bodies);
        if self.any_cruises() {
            list_conveyed(model, graph, &mut self.creeping);
        }
        let joints = model.joints.awake().iter().map(|&joint| &model.joints.records[joint]);
        self.creeping.extend(joints.filter(|it| is_driving(it, model)).flat_map(|it| it.bodies));
        for body in self.creeping.drain(..) {
            let rest_time = &mut model.bodies.motion[body].rest_time;
            *rest_time = min(*rest_time, TIME_TO_SLEEP - 2.0 * SAMPLE_INTERVAL);
        }
        self.elapsed = 0.0;
    }

    /// Samples the slow bodies that a force may act on, and keeps the last samples as `earlier`.
    fn take_samples(
        &mut self,
        Model { bodies, joints, settings, .. }: &Model,
        graph: &ContactGraph,
    ) {
        std::mem::swap(&mut self.samples, &mut self.earlier);
        self.samples.clear();
        for (index, sample) in (0..).zip(&*self.earlier) {
            self.indices.grow_to(sample.body, NONE);
            self.indices[sample.body] = index;
        }
        let has_gravity = settings.gravity != Vec2::ZERO;
        let discs = if has_gravity { graph.broad_phase.discs.grid.items() } else { &[] };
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
            let acceleration = self.earlier_of(body).map(|earlier| {
                let damping = Vec2::splat(motion.linear_damping).extend(pose.angular_damping);
                let mean = (velocity - earlier.velocity) / self.elapsed
                    + damping * 0.5 * (velocity + earlier.velocity);
                if mean.is_finite() { mean } else { Vec3::ZERO }
            });
            self.samples.push(Sample { body, velocity, acceleration });
        }
    }

    fn earlier_of(&self, body: BodyId) -> Option<&Sample> {
        self.earlier.get(*self.indices.get(body)? as usize).filter(|it| it.body == body)
    }

    /// Lists the sampled bodies that accelerate steadily, or have too few samples to tell.
    fn list_accelerating(&mut self, bodies: &Bodies) {
        for &Sample { body, velocity, acceleration } in &self.samples {
            let accelerates = acceleration.map_or(velocity != Vec3::ZERO, |later| {
                let earlier = self.earlier_of(body).and_then(|it| it.acceleration);
                later.length() * LONGEST_RUN_UP > bodies.motion[body].sleep_threshold
                    && earlier.is_none_or(|earlier| is_steady(earlier, later))
            });
            self.creeping.extend(accelerates.then_some(body));
        }
    }

    /// Whether any sampled body moves at a steady velocity.
    fn any_cruises(&self) -> bool {
        self.samples.iter().any(|&Sample { body, velocity, .. }| {
            self.earlier_of(body).is_some_and(|earlier| {
                velocity.distance(earlier.velocity) < (1.0 - STEADY_SHARE) * velocity.length()
            })
        })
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

/// Whether a joint has a motor or a spring that is set to move a slow body, and is not stalled.
fn is_driving(joint: &Joint, model: &Model) -> bool {
    let bodies = &model.bodies;
    if !does_work(joint) || joint.bodies.iter().all(|&it| bodies.motion[it].rest_time == 0.0) {
        return false;
    }
    let freedoms = joint.kind.freedoms();
    let motors = freedoms.map(|it| if it.rows.contains(RowFlags::MOTOR) { it.speed } else { 0.0 });
    runs_at(joint, motors, bodies) || runs_at(joint, spring_speeds(joint, &freedoms, model), bodies)
}

/// For each degree of freedom, the speed at which its spring would move it if nothing else acted.
///
/// At a distance x from its target, a spring with much damping moves at ω·x / 2ζ, and one with little at
/// up to ω·x. One that bears a load is off its target too, but is far slower than that.
fn spring_speeds(joint: &Joint, freedoms: &[Dof; 3], model: &Model) -> [f32; 3] {
    let Model { bodies, settings, .. } = model;
    if !freedoms.iter().any(|it| it.rows.contains(RowFlags::SPRING)) {
        return [0.0; 3];
    }
    let coordinates = joint.coordinates(bodies);
    let mut errors = [X, Y, ANGLE].map(|it| coordinates[it] - freedoms[it].target);
    if !joint.layout.has_angle_limit() {
        errors[ANGLE] = libm::remainderf(errors[ANGLE], TAU);
    }
    let moving = joint.bodies.iter().filter(|&&it| bodies.motion[it].is(BodyFlags::DYNAMIC));
    let reach = moving.fold(0.0, |most, &it| max(bodies.poses[it].max_extent, most));
    [(X, 1.0), (Y, 1.0), (ANGLE, reach)].map(|(index, lever)| {
        let (Dof { rows, hertz, damping_ratio, .. }, error) =
            (freedoms[index], errors[index].abs());
        let pulls = rows.contains(RowFlags::SPRING)
            && error * lever > SPRING_TOLERANCE * settings.tolerance.slop();
        if pulls { TAU * hertz * error / max(2.0 * damping_ratio, 1.0) } else { 0.0 }
    })
}

/// Whether a joint turns or slides at a fair share of `speeds`, which are for each degree of freedom.
fn runs_at(joint: &Joint, speeds: [f32; 3], bodies: &Bodies) -> bool {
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
