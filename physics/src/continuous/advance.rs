//! Takes a body that has hit something through the rest of the step.
//!
//! It gets its impulse at the moment of impact, and is swept on with
//! its new velocity, so the hit costs no time. Every other body keeps the path that it has.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Vec2;

use super::Scene;
use super::impact::{Hit, Response, SweepResult};
use super::paths::Leg;
use super::response::{InverseMass, Target, Velocity, WallContacts};
use crate::collide::Sweep;
use crate::id::{BodyId, ShapeId};
use crate::math::{Rot, Transform, clamp, max, min};
use crate::model::{BodyDef, BodyFlags, Model, Push, PushRule, SweptContact};

/// A body that needs more legs than this in one step stops where it is.
const MAX_LEGS: usize = 24;

/// The impulses assume that each point moves in a straight line. So a body that turns has its points
/// found again after this many radians.
const MAX_TURN_PER_LEG: f32 = 0.125;

/// The outcome for one body, and working memory.
#[derive(Debug, Default)]
pub(super) struct Advance {
    /// The body's new path.
    pub legs: Vec<Leg>,
    /// The impacts on it.
    pub impacts: Vec<SweptContact>,
    /// The dynamic bodies that it hit, with their new velocities.
    pub targets: Vec<Target>,
    /// Its velocity at the end.
    pub velocity: Velocity,
    /// Whether the last leg may end in a static shape.
    pub needs_guard: bool,
    contacts: WallContacts,
}

/// A body between its impacts.
struct Flight {
    body: BodyId,
    mass: InverseMass,
    acceleration: Vec2,
    is_round: bool,
    /// The last dynamic shape that it hit.
    target: Option<ShapeId>,
    /// The true velocity at the start of the current leg.
    velocity: Velocity,
    /// What the forces would have added to it while it waited at a surface.
    withheld: Vec2,
}

impl Advance {
    /// `result` is that of the sweep along `leg`, which is the solver's path.
    pub fn run(&mut self, scene: &Scene<'_>, body: BodyId, mut leg: Leg, mut result: SweepResult) {
        let (mut flight, dt) = (Flight::new(body, scene), scene.params.dt);
        self.legs.clear();
        self.impacts.clear();
        self.targets.clear();
        self.contacts.points.clear();
        let mut has_slid = false;
        loop {
            // After a slide the velocity still points into the target, so no leg may be made from it.
            let is_last = result.started_overlapped || self.legs.len() == MAX_LEGS || has_slid;
            self.needs_guard = result.started_overlapped;
            if let Some(Hit { time, response: Response::Wait { normal, slide }, .. }) = result.hit
                && !has_slid
            {
                flight.withhold(scene, normal, (1.0 - time) * dt);
                if let Some(depth) = slide.filter(|_| !is_last) {
                    flight.accelerate((time - leg.times[0]) * dt);
                    let shift = scene.model.bodies.motion[body].unlocked(depth * normal);
                    (leg, has_slid) = (self.slide(&leg, time, shift), true);
                    result = scene.sweep_leg(body, &leg);
                    continue;
                }
            }
            let time = match result.hit {
                Some(hit) if is_last || hit.response != Response::Impulse => {
                    leg = self.stopped(scene, body, &leg, hit);
                    break;
                }
                Some(hit) => hit.time,
                None if is_last || leg.times[1] == 1.0 => break,
                None => leg.times[1],
            };
            let (fraction, now) = (leg.fraction(time), min(time, 1.0));
            flight.accelerate((now - leg.times[0]) * dt);
            let pose = leg.sweep.transform(fraction);
            let wall = result.hit.map(|hit| hit.shapes[1]);
            self.collide(scene, &mut flight, (pose, time), wall);
            // The solver's bounces come at the end of the step. To fly on with one would gain height.
            let threshold = scene.model.settings.restitution_threshold;
            let has_bounced = self.impacts.is_empty() && self.contacts.is_leaving(threshold);
            if let Some(hit) = result.hit.filter(|_| has_bounced && time < 1.0) {
                leg = self.stopped(scene, body, &leg, hit);
                break;
            }
            if time >= 1.0 {
                flight.accelerate(-leg.duration() * dt);
                self.contacts.points.clear();
                break;
            }
            let done = Leg { sweep: leg.sweep.part([0.0, fraction]), times: [leg.times[0], time] };
            self.legs.push(done);
            leg = self.next_leg(scene, &flight, &done);
            result = scene.sweep_leg(body, &leg);
        }
        flight.accelerate((1.0 - leg.times[0]) * dt);
        self.legs.push(leg);
        self.velocity = self.final_velocity(scene, &flight);
        if result.has_sunk {
            self.lift(scene, &flight);
        }
    }

    /// Applies the impulses of an impact, and records it. `wall` is the shape that was hit, if any.
    fn collide(
        &mut self,
        scene: &Scene<'_>,
        flight: &mut Flight,
        (pose, time): (Transform, f32),
        wall: Option<ShapeId>,
    ) {
        let Model { settings, bodies, shapes, .. } = scene.model;
        let is_dynamic = |&it: &ShapeId| bodies.motion[shapes.info[it].body].is(BodyFlags::DYNAMIC);
        flight.target = wall.filter(is_dynamic).or(flight.target);
        let other = flight.target.map(|shape| shapes.info[shape].body);
        let rule = other.map_or(PushRule::default(), |it| scene.model.push_rule([flight.body, it]));
        // What a bullet has shoved or yielded to has no say in its later impacts.
        let is_past = wall != flight.target && rule != PushRule::default();
        let [own_scale, other_scale] =
            if is_past || rule.push == Push::Block { [1.0, 0.0] } else { rule.scales() };
        let mut target = other.map(|body| {
            let earlier = self.targets.iter().position(|it| it.body == body);
            let velocity = earlier.map_or(Velocity::of(body, bodies), |index| {
                self.targets.swap_remove(index).velocity
            });
            Target { body, mass: InverseMass::of(body, bodies).scaled(other_scale), velocity }
        });
        self.contacts.find(scene, flight.body, (pose, time), flight.target);
        if let Some(target) = target.filter(|_| rule.push == Push::Block) {
            self.contacts.block(target.velocity.linear);
        }
        let own = (flight.velocity, flight.mass.scaled(own_scale));
        let (threshold, spin_limit) =
            (settings.restitution_threshold, max_spin(flight.body, scene));
        flight.velocity = self.contacts.collide(own, target.as_mut(), threshold, spin_limit);
        self.targets.extend(target.map(|it| {
            let (Velocity { linear, angular }, limit) = (it.velocity, max_spin(it.body, scene));
            let (linear, angular) = (settings.limit_speed(linear), clamp(angular, -limit, limit));
            Target { velocity: Velocity { linear, angular }, ..it }
        }));
        flight.velocity.linear = settings.limit_speed(flight.velocity.linear);
        let pushed = self.contacts.points.iter().filter(|point| point.normal_impulse > 0.0);
        self.impacts.extend(pushed.map(|point| {
            let contact = SweptContact {
                shapes: point.shapes,
                point: point.point,
                normal: point.normal,
                approach_speed: point.approach_speed,
                normal_impulse: point.normal_impulse,
                tangent_impulse: point.tangent_impulse,
            };
            contact.ordered()
        }));
    }

    /// Ends `leg` at `time`, and returns the rest of it, whose end is moved by `shift`.
    fn slide(&mut self, leg: &Leg, time: f32, shift: Vec2) -> Leg {
        let fraction = leg.fraction(time);
        self.legs.push(Leg { sweep: leg.sweep.part([0.0, fraction]), times: [leg.times[0], time] });
        let mut sweep = leg.sweep.part([fraction, 1.0]);
        sweep.end_center += shift;
        Leg { sweep, times: [time, leg.times[1]] }
    }

    /// The leg that follows `done`, on which none of the current points goes into its wall.
    fn next_leg(&mut self, scene: &Scene<'_>, flight: &Flight, done: &Leg) -> Leg {
        let (Sweep { end_center, end_rotation, .. }, start) = (done.sweep, done.times[1]);
        let (Velocity { linear, angular }, dt) = (flight.velocity, scene.params.dt);
        let turn = if flight.is_round { 0.0 } else { angular.abs() * dt };
        let end = min(start + max(MAX_TURN_PER_LEG / turn, 2.0 / MAX_LEGS as f32), 1.0);
        let duration = (end - start) * dt;
        let mean = Velocity { linear: linear + 0.5 * duration * flight.acceleration, angular };
        let mean = self.contacts.limit(mean, flight.mass, duration);
        // A sweep turns the short way.
        let limit = if flight.is_round { f32::MAX } else { FRAC_PI_2 };
        let turn = Rot::from_angle(clamp(mean.angular * duration, -limit, limit));
        let sweep = Sweep {
            start_center: end_center,
            start_rotation: end_rotation,
            end_center: end_center + duration * scene.model.settings.limit_speed(mean.linear),
            end_rotation: if turn.sin == 0.0 {
                end_rotation
            } else {
                (turn * end_rotation).normalized()
            },
            ..done.sweep
        };
        Leg { sweep, times: [start, end] }
    }

    /// The leg up to a hit. The body then moves with its target for the rest of the step, or the target
    /// would pass through it.
    fn stopped(&mut self, scene: &Scene<'_>, body: BodyId, leg: &Leg, hit: Hit) -> Leg {
        let (bodies, other) = (&scene.model.bodies, scene.model.shapes.info[hit.shapes[1]].body);
        let time = min(hit.time, 1.0);
        let moves = scene.paths.legs(other).filter(|it| it.times[1] > time).map(|it| {
            let [from, to] = [max(it.fraction(time), 0.0), 1.0].map(|at| it.sweep.transform(at));
            to.world_point(hit.local_point) - from.world_point(hit.local_point)
        });
        let carried = bodies.motion[body].unlocked(moves.sum());
        self.needs_guard |= carried != Vec2::ZERO;
        let sweep = leg.sweep.part([0.0, leg.fraction(time)]);
        let sweep = Sweep { end_center: sweep.end_center + carried, ..sweep };
        Leg { sweep, times: [leg.times[0], 1.0] }
    }

    /// The velocity to store: that of the solver's last sub-step, within the limit on spin, and into
    /// none of the walls that the body last touched.
    fn final_velocity(&mut self, scene: &Scene<'_>, flight: &Flight) -> Velocity {
        let Flight { body, mass, mut velocity, acceleration, .. } = *flight;
        let Scene { model, params, .. } = scene;
        if self.impacts.is_empty() {
            let solved = Velocity::of(body, &model.bodies);
            return Velocity { linear: solved.linear - flight.withheld, ..solved };
        }
        velocity.linear -= 0.5 * params.h * acceleration;
        velocity = self.contacts.stop(velocity, mass);
        let max_spin = max_spin(body, scene);
        if velocity.angular.abs() > max_spin {
            velocity.angular = max_spin.copysign(velocity.angular);
            velocity = self.contacts.stop(velocity, InverseMass { angular: 0.0, ..mass });
        }
        Velocity { linear: model.settings.limit_speed(velocity.linear), ..velocity }
    }

    /// Moves the end of the path out of the walls that a tumbling body has sunk into. A contact follows
    /// only two corners, and those only through a small turn.
    fn lift(&mut self, scene: &Scene<'_>, flight: &Flight) {
        let Some(Leg { sweep, times }) = self.legs.last_mut() else { return };
        let (motion, slop) =
            (&scene.model.bodies.motion[flight.body], scene.model.settings.tolerance.slop());
        // Overlap that the body began with is the contact's to remove.
        self.contacts.find(scene, flight.body, (sweep.transform(0.0), times[0]), None);
        let allowed =
            self.contacts.points.iter().fold(-slop, |least, it| min(it.separation, least));
        self.contacts.find(scene, flight.body, (sweep.transform(1.0), 1.0), None);
        let mut lift = Vec2::ZERO;
        for point in &self.contacts.points {
            let excess = allowed - (point.separation + point.normal.dot(lift));
            lift += motion.unlocked(max(excess, 0.0) * point.normal);
        }
        sweep.end_center += lift;
        self.needs_guard |= lift != Vec2::ZERO;
    }
}

/// The limit that the solver holds a body's spin to.
fn max_spin(body: BodyId, Scene { model, params, .. }: &Scene<'_>) -> f32 {
    let is_free = model.bodies.poses[body].is_round()
        || model.bodies.motion[body].is(BodyFlags::FAST_ROTATION);
    min(if is_free { f32::MAX } else { FRAC_PI_4 / params.dt }, BodyDef::MAX_SPIN)
}

impl Flight {
    /// The body as it would have begun the step, had only steady forces acted on it.
    fn new(body: BodyId, Scene { model, params, paths, .. }: &Scene<'_>) -> Self {
        let (motion, pose) = (&model.bodies.motion[body], &model.bodies.poses[body]);
        let acceleration = paths.solver.velocity_change(body, &model.bodies) / params.h;
        // The solver's velocity is the mean over its last sub-step, half of one before the step's end.
        let linear = motion.velocity - (params.dt - 0.5 * params.h) * acceleration;
        Self {
            body,
            mass: InverseMass::of(body, &model.bodies),
            acceleration,
            target: None,
            is_round: pose.is_round(),
            velocity: Velocity { linear, angular: pose.angular_velocity },
            withheld: Vec2::ZERO,
        }
    }

    /// A body that waits at a surface for `duration` falls no farther, and so gets no faster. Its bounce
    /// would otherwise gain energy.
    fn withhold(&mut self, scene: &Scene<'_>, normal: Vec2, duration: f32) {
        let gain = min(self.acceleration.dot(normal), 0.0) * duration * normal;
        self.withheld = scene.model.bodies.motion[self.body].unlocked(gain);
        self.velocity.linear -= self.withheld;
    }

    fn accelerate(&mut self, duration: f32) {
        self.velocity.linear += duration * self.acceleration;
    }
}
