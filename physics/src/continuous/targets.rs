//! The dynamic bodies whose velocities a bullet changes: those that it hits, and those joined to them.
//! Their paths in this step stay as they are.

use glam::Vec2;

use super::Scene;
use super::motion::{InverseMass, Velocity, max_spin};
use crate::id::{BodyId, JointId};
use crate::math::{Rot, clamp, max};
use crate::model::{BodyFlags, JointEvent, JointRow, Model};

#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub body: BodyId,
    pub mass: InverseMass,
    pub velocity: Velocity,
}

/// A joint's row between two targets, or between one and a body that no impulse moves.
#[derive(Clone, Copy, Debug)]
struct Link {
    joint: JointId,
    row: JointRow,
    /// Indices in [`Targets::all`].
    sides: [Option<usize>; 2],
    /// Its speed before the hit.
    speed: f32,
    impulse: f32,
}

#[derive(Debug, Default)]
pub(super) struct Targets {
    pub all: Vec<Target>,
    /// The index of the one that the current impact is on.
    struck: Option<usize>,
    /// The rows that share that impact.
    links: Vec<Link>,
    /// For the joints whose share of an impact in this step has passed a threshold.
    pub events: Vec<JointEvent>,
}

impl Targets {
    /// Starts an impact of `bullet` on a body, or on none. `scale` is a push rule's factor on the body's
    /// inverse mass.
    pub fn strike(&mut self, bullet: BodyId, body: Option<BodyId>, scale: f32, scene: &Scene<'_>) {
        let model = scene.model;
        self.struck = body.map(|body| self.index_of(body, scale, model));
        self.links.clear();
        let Some(body) = body.filter(|_| scale > 0.0) else { return };
        let is_left_out = |&it: &BodyId| {
            it == bullet
                || model.bodies.motion[it].is(BodyFlags::SLEEP_CANDIDATE | BodyFlags::INVALID)
        };
        for id in model.joints.sharing_blow(body, &model.bodies) {
            let joint = &model.joints.records[id];
            if joint.bodies.iter().any(is_left_out) {
                continue;
            }
            let sides = joint.bodies.map(|it| {
                let is_dynamic = model.bodies.motion[it].is(BodyFlags::DYNAMIC);
                is_dynamic.then(|| self.index_of(it, scale, model))
            });
            for row in joint.rows(model, [(Vec2::ZERO, Rot::IDENTITY); 2], scene.params.dt) {
                let link = Link { joint: id, row, sides, speed: 0.0, impulse: 0.0 };
                self.links.push(Link { speed: link.current_speed(&self.all), ..link });
            }
        }
    }

    pub fn has_joints(&self) -> bool {
        !self.links.is_empty()
    }

    /// Adds a body unless an earlier impact has, and sets its mass.
    fn index_of(&mut self, body: BodyId, scale: f32, Model { bodies, .. }: &Model) -> usize {
        let mass = InverseMass::of(body, bodies).scaled(scale);
        let index = self.all.iter().position(|it| it.body == body).unwrap_or_else(|| {
            self.all.push(Target { body, mass, velocity: Velocity::of(body, bodies) });
            self.all.len() - 1
        });
        self.all[index].mass = mass;
        index
    }

    pub fn struck(&mut self) -> Option<&mut Target> {
        self.struck.map(|index| &mut self.all[index])
    }

    /// One iteration over the joints' rows. Returns the greatest change of a row's speed.
    pub fn solve_joints(&mut self) -> f32 {
        let mut greatest = 0.0;
        for link in &mut self.links {
            let JointRow { direction, levers, bounds: [low, high], .. } = link.row;
            let (mut responses, mut gain) = ([Velocity::default(); 2], 0.0);
            for (side, index) in link.moving_sides() {
                let InverseMass { linear, angular } = self.all[index].mass;
                responses[side] =
                    Velocity { linear: linear * direction, angular: angular * levers[side] };
                gain += link.speed_of(side, responses[side]);
            }
            if gain > 0.0 {
                let error = link.speed - link.current_speed(&self.all);
                let new = clamp(link.impulse + error / gain, low, high);
                let change = new - std::mem::replace(&mut link.impulse, new);
                for (side, index) in link.moving_sides() {
                    self.all[index].velocity.add_scaled(responses[side], SIGNS[side] * change);
                }
                greatest = max(change.abs() * gain, greatest);
            }
        }
        greatest
    }

    /// Notes the events of the current impact. Its impulses count as those of one sub-step.
    pub fn check_thresholds(&mut self, Scene { model, params, .. }: &Scene<'_>) {
        for links in self.links.chunk_by(|a, b| a.joint == b.joint) {
            let linear: Vec2 = links.iter().map(|it| it.impulse * it.row.direction).sum();
            let turning = links.iter().find(|it| it.row.direction == Vec2::ZERO);
            let impulses = [linear.length(), turning.map_or(0.0, |it| it.impulse.abs())];
            let id = links[0].joint;
            self.events
                .extend(model.joints.records[id].event(id, impulses.map(|it| it / params.h)));
        }
    }

    /// Holds every target to the limits on speed and spin.
    pub fn limit_speeds(&mut self, scene: &Scene<'_>) {
        for Target { body, velocity, .. } in &mut self.all {
            let limit = max_spin(*body, scene);
            velocity.linear = scene.model.settings.limit_speed(velocity.linear);
            velocity.angular = clamp(velocity.angular, -limit, limit);
        }
    }
}

/// A row's speed is that of its second side less that of its first.
const SIGNS: [f32; 2] = [-1.0, 1.0];

impl Link {
    /// Each side that is a target, with its index among those.
    fn moving_sides(&self) -> impl Iterator<Item = (usize, usize)> {
        self.sides.into_iter().enumerate().filter_map(|(side, index)| Some((side, index?)))
    }

    fn speed_of(&self, side: usize, velocity: Velocity) -> f32 {
        self.row.direction.dot(velocity.linear) + self.row.levers[side] * velocity.angular
    }

    fn current_speed(&self, targets: &[Target]) -> f32 {
        let speeds = self.moving_sides();
        speeds.map(|(side, index)| SIGNS[side] * self.speed_of(side, targets[index].velocity)).sum()
    }
}
