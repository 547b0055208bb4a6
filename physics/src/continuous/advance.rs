//! Takes a body that has hit something through the rest of the step.
//!
//! It gets its impulse at the moment of impact, and is swept on with
//! its new velocity, so the hit costs no time. Every other body keeps the path that it has.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;

use super::Scene;
use super::flight::Flight;
use super::impact::{Hit, Response, SweepResult};
use super::motion::{InverseMass, Velocity, max_spin};
use super::paths::Leg;
use super::response::WallContacts;
use super::targets::Targets;
use crate::collide::Sweep;
use crate::id::{BodyId, ShapeId};
use crate::math::{Rot, Transform, clamp, max, min};
use crate::model::{BodyFlags, Model, Push, PushRule, SweptContact};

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
    /// The other dynamic bodies that its impacts have moved, with their new velocities.
    pub targets: Targets,
    /// Its velocity at the end.
    pub velocity: Velocity,
    /// Whether the last leg may end in a static shape.
    pub needs_guard: bool,
    contacts: WallContacts,
}

impl Advance {
    /// `result` is that of the sweep along `leg`, which is the solver's path.
    pub fn run(&mut self, scene: &Scene<'_>, body: BodyId, mut leg: Leg, mut result: SweepResult) {
        let (mut flight, dt) = (Flight::new(body, scene), scene.params.dt);
        self.legs.clear();
        self.impacts.clear();
        self.targets.all.clear();
        self.contacts.points.clear();
        let mut has_slid = false;
        loop {
            // After a slide the velocity still points into the target, so no leg may be made from it.
            let is_last = result.started_overlapped || self.legs.len() == MAX_LEGS || has_slid;
            self.needs_guard = result.started_overlapped;
            if let Some(Hit { time, response: Response::Wait { normal, slide }, .. }) = result.hit
                && let Some(depth) = slide.filter(|_| !is_last)
            {
                flight.accelerate((time - leg.times[0]) * dt);
                let shift = scene.model.bodies.motion[body].unlocked(depth * normal);
                (leg, has_slid) = (self.slide(&leg, time, shift), true);
                result = scene.sweep_leg(body, &leg);
                continue;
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
        self.velocity = self.final_velocity(scene, &flight, leg.sweep.end_center);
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
        self.targets.strike(flight.body, other, other_scale, scene);
        self.contacts.find(scene, flight.body, (pose, time), flight.target);
        if let Some(target) = self.targets.struck().filter(|_| rule.push == Push::Block) {
            self.contacts.block(target.velocity.linear);
        }
        let own = (flight.velocity, flight.mass.scaled(own_scale));
        let (threshold, spin_limit) =
            (settings.restitution_threshold, max_spin(flight.body, scene));
        flight.velocity = self.contacts.collide(own, &mut self.targets, threshold, spin_limit);
        self.targets.limit_speeds(scene);
        self.targets.check_thresholds(scene);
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
    fn final_velocity(&mut self, scene: &Scene<'_>, flight: &Flight, end: Vec2) -> Velocity {
        let (Flight { body, mass, .. }, model) = (*flight, scene.model);
        let mut velocity = flight.end_velocity(end - model.bodies.motion[body].center, scene);
        if self.impacts.is_empty() {
            return velocity;
        }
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
        self.velocity = flight.after_work(self.velocity, flight.acceleration.dot(lift), scene);
        self.needs_guard |= lift != Vec2::ZERO;
    }
}
