//! The part of a move that is across `up`: over slopes, and up and down steps.

use glam::Vec2;

use super::Ground;
use super::def::Abilities;
use super::movement::Movement;
use crate::id::BodyId;
use crate::math::{max, min};
use crate::query::ShapeHit;

/// How many slopes and steps a character may meet in one stride.
const MAX_HITS: usize = 32;

/// The most strides in a move. Beyond that they get longer.
const MAX_STRIDES: u8 = 16;

/// The progress of a walk.
pub(super) struct Walk {
    /// A unit vector across `up`.
    forward: Vec2,
    /// How far the stride has yet to go. A step may take it a little too far, and below zero.
    left: f32,
    /// The point that bears the character, if it is on the ground.
    support: Option<Vec2>,
    /// The body that it last walked up in this stride.
    pub climbed: Option<BodyId>,
    is_blocked: bool,
}

impl Movement<'_> {
    fn start_walk(&self) -> Walk {
        let across = self.probe.abilities.across();
        let speed = self.velocity.dot(across);
        let (forward, left) = (speed.signum() * across, speed.abs() * self.dt);
        Walk { forward, left, support: None, climbed: None, is_blocked: false }
    }

    pub(super) fn walk_in_air(&mut self) -> Walk {
        let mut walk = self.start_walk();
        self.stride(&mut walk);
        walk
    }

    /// Walks from `start`, and returns the ground that it ends on. It finds the ground again after
    /// every half radius, so that a flight of steps is not taken for one deep drop.
    pub(super) fn walk_on(&mut self, start: Ground) -> Option<Ground> {
        let (mut walk, mut ground) = (self.start_walk(), Some(start));
        let count = (walk.left / (0.5 * self.probe.abilities.capsule.radius())).ceil() as u8;
        let count = count.clamp(1, MAX_STRIDES);
        let length = std::mem::take(&mut walk.left) / f32::from(count);
        for _ in 0..count {
            let from = self.position;
            (walk.left, walk.support, walk.climbed) =
                (walk.left + length, ground.map(|it| it.point), None);
            self.stride(&mut walk);
            ground = ground.and_then(|it| self.follow_ground(&it, self.position - from, &walk));
            if walk.is_blocked {
                return ground;
            }
        }
        self.keep_pushing(walk.forward);
        ground
    }

    /// Goes forward over slopes, and up steps if it has support.
    fn stride(&mut self, walk: &mut Walk) {
        let (abilities @ Abilities { up, .. }, forward) = (self.probe.abilities, walk.forward);
        let (mut surface, mut tries_one_way) = (up, true);
        for _ in 0..MAX_HITS {
            if walk.left <= 0.0 {
                return;
            }
            // Along the surface, as far across as is left.
            let way = walk.left * (forward - surface.dot(forward) / surface.dot(up) * up);
            let step_support = walk.support.filter(|_| tries_one_way);
            let Some(hit) = self.probe.advance_to_step(&mut self.position, way, step_support)
            else {
                walk.left = 0.0;
                return;
            };
            walk.left *= 1.0 - hit.fraction;
            let is_ceiling = abilities.can_stand_on(-hit.normal) && surface == up;
            if abilities.can_stand_on(hit.normal) {
                (surface, walk.support) = (hit.normal, walk.support.and(Some(hit.point)));
                walk.climbed = Some(hit.body);
            } else if is_ceiling && walk.support.is_none() {
                surface = hit.normal;
            } else if self.step_up(walk).is_some() {
                surface = up;
            } else if self.probe.is_one_way(hit.shape) {
                tries_one_way = false;
            } else {
                walk.is_blocked = true;
                return self.stop_at(&hit, forward);
            }
        }
    }

    /// Steps onto what is ahead, if that is low enough and can be stood on.
    fn step_up(&mut self, walk: &mut Walk) -> Option<()> {
        let (abilities, slop, support) = (self.probe.abilities, self.probe.slop(), walk.support?);
        let (up, radius) = (abilities.up, abilities.capsule.radius());
        let highest = abilities.step_height + slop;
        let lift = highest + (support - self.position).dot(up) - abilities.foot_height();
        let mut raised = self.position;
        self.probe.advance(&mut raised, max(lift, 0.0) * up);
        let drop = self.position - raised - slop * up;

        // A short advance may end on the slanted face of a step, and a longer one on its top. The
        // lengths double, so that none is much more than is needed, from about a slop up to the radius,
        // which takes the foot's lowest point to where its side was.
        let shortest = min(walk.left, 0.25 * radius);
        let longer = (0..=5).rev().map(|halvings| radius / f32::from(1_u8 << halvings));
        for length in std::iter::once(shortest).chain(longer.filter(|&it| it > shortest)) {
            let mut position = raised;
            let blocked = self.probe.advance(&mut position, length * walk.forward);
            let length = length * blocked.map_or(1.0, |hit| hit.fraction);
            if blocked.is_some() && length < slop {
                return None;
            }
            if let Some(hit) = self.probe.advance(&mut position, drop) {
                if (hit.point - support).dot(up) > highest {
                    return None;
                }
                let Some(tread) = self.probe.ground_at(&hit, abilities.step_height) else {
                    continue;
                };
                (walk.support, walk.climbed) = (Some(tread.point), Some(tread.body));
            }
            (self.position, walk.left) = (position, walk.left - length);
            return Some(());
        }
        None
    }

    /// Goes down onto the ground after a stride from `old` along `way`, unless it is too far below.
    fn follow_ground(&mut self, old: &Ground, way: Vec2, walk: &Walk) -> Option<Ground> {
        let (probe, slop) = (self.probe, self.probe.slop());
        let Abilities { up, snap_distance, max_gradient, .. } = probe.abilities;
        let (across, frame_velocity) = (probe.abilities.across(), self.frame_velocity);
        let slope = max_gradient * way.dot(across).abs() + max(way.dot(up), 0.0);
        let reach = snap_distance + slope + slop;

        // A round foot sinks as it leaves an edge, so a drop is measured between the points of contact.
        // What the slope on either side explains does not count.
        let gradient = |it: &Ground| {
            let normal = probe.top_beyond(it.point, it.normal).unwrap_or(it.normal);
            normal.dot(across).abs() / normal.dot(up)
        };
        let is_near = |new: &Ground| {
            let between = old.point - new.point;
            let excess = between.dot(up) - snap_distance - slop;
            excess <= 0.0 || excess <= max(gradient(old), gradient(new)) * between.dot(across).abs()
        };
        // A dynamic body that has come in from the side is ground only if there is no other.
        let is_intruder = |hit: &ShapeHit| {
            probe.is_dynamic(hit.body)
                && ![Some(old.body), walk.climbed].contains(&Some(hit.body))
                && (hit.initial_overlap
                    || hit.fraction * reach < slop
                        && probe.moves_sideways(hit.body, hit.normal, frame_velocity))
        };
        self.snap(reach, walk.support, is_intruder, is_near)
            .or_else(|| self.snap(reach, walk.support, |_| false, is_near))
    }
}
