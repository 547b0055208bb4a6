//! One move of a character.

use glam::Vec2;

use super::def::Abilities;
use super::probe::Probe;
use super::{Character, CharacterDef, Ground};
use crate::error::{Result, check};
use crate::id::BodyId;
use crate::math::{clamp, max, min};
use crate::query::{Query, ShapeHit};

/// How many surfaces a character may slide along in one part of a move.
const MAX_SLIDES: usize = 4;

/// How many slopes and steps it may walk over in one move.
const MAX_STRIDES: usize = 32;

/// An impulse that a character gives to the dynamic body in its way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Push {
    pub body: BodyId,
    pub impulse: Vec2,
    pub point: Vec2,
}

/// The character after a move of `dt` seconds, and what it pushed.
pub(crate) fn advance(
    query: Query<'_>,
    def: &CharacterDef,
    character: &Character,
    dt: f32,
) -> Result<(Character, Option<Push>)> {
    let settings = &query.model.settings;
    let probe = Probe { query, abilities: Abilities::new(def, settings)? };
    let position = settings.check_position("position", character.position)?;
    let velocity = check::vector("velocity", character.velocity)?;
    let inherited = check::vector("inherited_velocity", character.inherited_velocity)?;
    let (velocity, inherited) =
        (settings.limit_speed(velocity + inherited), settings.limit_speed(inherited));
    if dt == 0.0 {
        return Ok((*character, None));
    }
    let mut movement =
        Movement { probe, dt, position, velocity, inherited, ground: None, push: None };
    movement.run(character.ground);
    let Movement { position, velocity, inherited, ground, push, .. } = movement;
    let position = settings.check_position("position after the move", position)?;
    let velocity = velocity - inherited;
    Ok((Character { position, velocity, inherited_velocity: inherited, ground }, push))
}

struct Movement<'w> {
    probe: Probe<'w>,
    dt: f32,
    position: Vec2,
    /// Relative to the ground that it rides, or else to the world.
    velocity: Vec2,
    /// The part of `velocity` that is [inherited](Character::inherited_velocity).
    inherited: Vec2,
    ground: Option<Ground>,
    push: Option<Push>,
}

impl Movement<'_> {
    fn run(&mut self, old_ground: Option<Ground>) {
        let (Abilities { up, .. }, slop) = (self.probe.abilities, self.probe.slop());
        let ridden = old_ground.and_then(|ground| self.ride(ground));
        let frame_velocity = ridden.map_or(Vec2::ZERO, |ground| ground.velocity);
        let before = self.position;
        self.give_way(ridden, frame_velocity);
        self.leave_overlaps(frame_velocity);

        let rise = self.dt * self.velocity.dot(up);
        if rise > 0.0 {
            // A lift has made its move already. What it pushed the character by is part of the rise.
            let pushed = max((self.position - before).dot(up), 0.0);
            self.rise(max(rise - pushed, 0.0));
            self.walk(None, frame_velocity);
            // A lift that rises faster than the character catches it.
            let speed = (self.velocity + frame_velocity).dot(up);
            self.snap(slop, |ground| ridden.is_none() && ground.velocity.dot(up) >= speed);
        } else {
            let start = self.position;
            self.walk(ridden, frame_velocity);
            if ridden.is_some() {
                let Abilities { snap_distance, max_gradient, .. } = self.probe.abilities;
                let (way, across) = (self.position - start, self.probe.abilities.across());
                let slope = max_gradient * way.dot(across).abs() + max(way.dot(up), 0.0);
                self.snap(snap_distance + slope + slop, |_| true);
            }
            if self.ground.is_none() {
                self.ground = self.descend(-rise);
            }
            if self.ground.is_none() {
                self.snap(slop, |_| true);
            }
        }

        match self.ground {
            Some(ground) => {
                let landing = if ridden.is_none() { ground.velocity } else { Vec2::ZERO };
                self.velocity = (self.velocity - landing).reject_from_normalized(up);
                self.inherited = Vec2::ZERO;
            }
            None => {
                self.velocity += frame_velocity;
                self.inherited += frame_velocity.reject_from_normalized(up);
            }
        }
    }

    /// Goes where the ground has gone since the last move. Returns that ground as it is now.
    fn ride(&mut self, ground: Ground) -> Option<Ground> {
        let (start, mut way) = (self.position, self.probe.carried_by(&ground, self.dt)?);
        for _ in 0..MAX_SLIDES {
            if way == Vec2::ZERO {
                break;
            }
            let is_ridden = |hit: &ShapeHit| hit.body == ground.body;
            way = self
                .probe
                .advance_past(&mut self.position, way, is_ridden)
                .map_or(Vec2::ZERO, |hit| slide(way, &hit));
        }
        Some(Ground { point: ground.point + (self.position - start), ..ground })
    }

    /// Goes ahead of a kinematic shape that has moved too far for its overlap to show the way out.
    fn give_way(&mut self, ridden: Option<Ground>, frame_velocity: Vec2) {
        let (velocity, ridden) = (self.velocity + frame_velocity, ridden.map(|it| it.body));
        if let Some((body, way)) = self.probe.swept_by(self.position, velocity, ridden, self.dt) {
            self.probe.advance_past(&mut self.position, way, |hit| hit.body == body);
        }
    }

    fn leave_overlaps(&mut self, frame_velocity: Vec2) {
        let velocity = self.velocity + frame_velocity;
        self.position = self.probe.way_out_of_burial(self.position).unwrap_or(self.position);
        for _ in 0..MAX_SLIDES {
            let Some(way) = self.probe.way_out(self.position, velocity, self.dt) else { break };
            self.probe.advance_past(&mut self.position, way, |hit| hit.initial_overlap);
        }
    }

    /// Goes up, around the edge of what is overhead, until a ceiling stops it.
    fn rise(&mut self, distance: f32) {
        let up = self.probe.abilities.up;
        let mut way = distance * up;
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.probe.advance(&mut self.position, way) else { return };
            if self.probe.abilities.can_stand_on(-hit.normal) {
                break;
            }
            way = slide(way, &hit);
        }
        self.velocity = self.velocity.reject_from_normalized(up);
    }

    /// Goes down, sliding on what is too steep, until it stands.
    fn descend(&mut self, distance: f32) -> Option<Ground> {
        let (up, across) = (self.probe.abilities.up, self.probe.abilities.across());
        let (mut way, mut last_lean) = (-distance * up, 0.0);
        for _ in 0..MAX_SLIDES {
            let hit = self.probe.advance(&mut self.position, way)?;
            let lean = hit.normal.dot(across);
            // Two steep faces that hold it between them are ground too, or it could never jump out.
            let wedged = || (lean * last_lean < 0.0).then(|| self.probe.ground(&hit, up));
            if let Some(ground) = self.probe.ground_at(&hit).or_else(wedged) {
                return Some(ground);
            }
            (way, last_lean) = (slide(way, &hit), lean);
        }
        None
    }

    /// Goes down onto the ground, if there is some within `distance` that `is_wanted` accepts.
    fn snap(&mut self, distance: f32, is_wanted: impl FnOnce(&Ground) -> bool) {
        let start = self.position;
        self.ground = self.descend(distance).filter(is_wanted);
        if self.ground.is_none() {
            self.position = start;
        }
    }

    /// Makes the move across `up`: over slopes, and up steps if it starts on `ground`.
    fn walk(&mut self, ground: Option<Ground>, frame_velocity: Vec2) {
        let (abilities, across) = (self.probe.abilities, self.probe.abilities.across());
        let speed = self.velocity.dot(across);
        let (forward, mut left) = (speed.signum() * across, speed.abs() * self.dt);
        let (mut surface, mut support) = (abilities.up, ground.map(|ground| ground.point));
        for _ in 0..MAX_STRIDES {
            if left <= 0.0 {
                return;
            }
            // Along the surface, as far across as is left.
            let gradient = -surface.dot(forward) / surface.dot(abilities.up);
            let way = left * (forward + gradient * abilities.up);
            let Some(hit) = self.probe.advance(&mut self.position, way) else { return };
            left *= 1.0 - hit.fraction;
            let is_ceiling = abilities.can_stand_on(-hit.normal) && surface == abilities.up;
            if abilities.can_stand_on(hit.normal) {
                (surface, support) = (hit.normal, support.and(Some(hit.point)));
            } else if is_ceiling && ground.is_none() {
                surface = hit.normal;
            } else if let Some((stride, tread)) =
                support.and_then(|it| self.step_up(it, forward, left))
            {
                (left, surface, support) = (left - stride, abilities.up, Some(tread));
            } else {
                return self.stop_at(&hit, forward, frame_velocity);
            }
        }
    }

    /// Steps from `support` onto what is ahead, if that is low enough and can be stood on. Returns how
    /// far forward it went, and the point that bears it then.
    fn step_up(&mut self, support: Vec2, forward: Vec2, left: f32) -> Option<(f32, Vec2)> {
        let (abilities, slop) = (self.probe.abilities, self.probe.slop());
        let (up, radius) = (abilities.up, abilities.capsule.radius());
        let highest = abilities.step_height + slop;
        let lift = highest + (support - self.position).dot(up) - abilities.foot_height();
        let mut raised = self.position;
        self.probe.advance(&mut raised, max(lift, 0.0) * up);
        let drop = self.position - raised - slop * up;

        // A short stride may end on the slanted face of a step, and a longer one on its top.
        let shortest = min(left, 0.25 * radius);
        let longer = [0.03, 0.12, 0.25, 0.5, 1.0].map(|share| share * radius);
        for stride in
            std::iter::once(shortest).chain(longer.into_iter().filter(|&it| it > shortest))
        {
            let mut position = raised;
            let blocked = self.probe.advance(&mut position, stride * forward);
            let stride = stride * blocked.map_or(1.0, |hit| hit.fraction);
            if blocked.is_some() && stride < slop {
                return None;
            }
            let tread = match self.probe.advance(&mut position, drop) {
                Some(hit) if (hit.point - support).dot(up) > highest => return None,
                Some(hit) => self.probe.ground_at(&hit).map(|ground| ground.point),
                None => Some(support),
            };
            if let Some(tread) = tread {
                self.position = position;
                return Some((stride, tread));
            }
        }
        None
    }

    /// Slows to the speed of what is in the way, having pushed it if it is dynamic.
    fn stop_at(&mut self, hit: &ShapeHit, forward: Vec2, frame_velocity: Vec2) {
        let (bodies, point) = (&self.probe.query.model.bodies, self.push_point(hit));
        let speed = self.velocity.dot(forward);
        let mut obstacle_speed =
            (self.probe.point_velocity(hit.body, point) - frame_velocity).dot(forward);
        if self.probe.is_dynamic(hit.body) && obstacle_speed < speed {
            let motion = &bodies.motion[hit.body];
            let lever = (point - motion.center).perp_dot(forward);
            let inverse_mass = motion.inverse_mass * motion.unlocked(forward).dot(forward)
                + bodies.poses[hit.body].inverse_inertia * lever * lever;
            let limit = self.probe.abilities.push_force * self.dt;
            let impulse = min((speed - obstacle_speed) / inverse_mass, limit);
            obstacle_speed += impulse * inverse_mass;
            self.push = Some(Push { body: hit.body, impulse: impulse * forward, point });
        }
        self.velocity += (clamp(obstacle_speed, 0.0, speed) - speed) * forward;
        self.inherited = Vec2::ZERO;
    }

    /// The capsule's straight side touches a crate's along a line, on which the hit is anywhere. The push
    /// is as near to the height of the crate's centre as it can be, so that the crate does not tip.
    fn push_point(&self, hit: &ShapeHit) -> Vec2 {
        let Abilities { up, capsule, .. } = self.probe.abilities;
        if hit.normal.dot(up).abs() > 0.1 {
            return hit.point;
        }
        let [a, b] = capsule.centers().map(|center| (self.position + center - hit.point).dot(up));
        let center = (self.probe.query.model.bodies.motion[hit.body].center - hit.point).dot(up);
        hit.point + clamp(center, min(a, b), max(a, b)) * up
    }
}

/// What is left of `way` after a hit, turned along the surface.
fn slide(way: Vec2, hit: &ShapeHit) -> Vec2 {
    ((1.0 - hit.fraction) * way).reject_from_normalized(hit.normal)
}
