//! One move of a character.

use glam::Vec2;

use super::def::Abilities;
use super::obstacle::Thrust;
use super::probe::Probe;
use super::state::Pushed;
use super::{Character, CharacterDef, Ground};
use crate::error::{Result, check};
use crate::geometry::Geometry;
use crate::id::BodyId;
use crate::math::max;
use crate::query::{Query, ShapeHit};

/// How many surfaces a character may slide along in one part of a move.
pub(super) const MAX_SLIDES: usize = 4;

/// The character after a move of `dt` seconds, and how it pushed.
pub(crate) fn advance(
    query: Query<'_>,
    def: &CharacterDef,
    character: &Character,
    dt: f32,
) -> Result<(Character, Option<Thrust>)> {
    let settings = &query.model.settings;
    let probe = Probe { query, abilities: Abilities::new(def, settings)? };
    let position = settings.check_position("position", character.position)?;
    let velocity = check::vector("velocity", character.velocity)?;
    let inherited = check::vector("inherited_velocity", character.inherited_velocity)?;
    if dt == 0.0 {
        return Ok((*character, None));
    }
    let mut movement = Movement {
        probe,
        dt,
        position,
        velocity: settings.limit_speed(velocity + inherited),
        inherited: settings.limit_speed(inherited),
        frame_velocity: Vec2::ZERO,
        was_pushing: character.pushing,
        pushing: None,
        thrust: None,
        is_crushed: false,
    };
    let ground = movement.run(character.ground);
    let Movement { position, velocity, inherited, pushing, thrust, is_crushed, .. } = movement;
    let position = settings.check_position("position after the move", position)?;
    let (velocity, inherited_velocity) = (velocity - inherited, inherited);
    Ok((Character { position, velocity, inherited_velocity, ground, pushing, is_crushed }, thrust))
}

pub(super) struct Movement<'w> {
    pub probe: Probe<'w>,
    pub dt: f32,
    pub position: Vec2,
    /// On top of `frame_velocity`.
    pub velocity: Vec2,
    /// The part of `velocity` that is [inherited](Character::inherited_velocity).
    pub inherited: Vec2,
    /// That of the ground that it began on, or zero.
    pub frame_velocity: Vec2,
    /// In the last move, and in this one.
    pub was_pushing: Option<Pushed>,
    pub pushing: Option<Pushed>,
    pub thrust: Option<Thrust>,
    is_crushed: bool,
}

impl Movement<'_> {
    /// Returns the ground that it ends on.
    fn run(&mut self, old_ground: Option<Ground>) -> Option<Ground> {
        let (up, slop) = (self.probe.abilities.up, self.probe.slop());
        let ridden = old_ground.filter(|it| self.is_beside(it)).and_then(|it| self.ride(it));
        self.frame_velocity = ridden.map_or(Vec2::ZERO, |ground| ground.velocity);
        let (before, ridden_body) = (self.position, ridden.map(|it| it.body));
        self.give_way(ridden_body);
        self.leave_overlaps(ridden);

        let rise = self.dt * self.velocity.dot(up);
        let ground = if rise > 0.0 {
            // A lift has made its move already. What it pushed the character by is part of the rise.
            let pushed = max((self.position - before).dot(up), 0.0);
            self.rise(max(rise - pushed, 0.0));
            let has_climbed = self.walk_in_air().climbed.is_some();
            // A lift or a slope that rises faster than the character catches it.
            let (probe, velocity) = (self.probe, self.velocity + self.frame_velocity);
            let catches = |ground: &Ground| {
                let top = || probe.top_beyond(ground.point, ground.normal);
                ridden.is_none() && ground.velocity.dot(up) >= velocity.dot(up)
                    || has_climbed
                        && top().is_some_and(|it| it.dot(velocity - ground.velocity) < 0.0)
            };
            self.snap(slop, None, |_| false, catches)
        } else {
            let start = self.position;
            let kept = match ridden {
                Some(ground) => self.walk_on(ground),
                None => {
                    self.walk_in_air();
                    None
                }
            };
            kept.or_else(|| self.fall(self.position - start))
                .or_else(|| self.snap(slop, None, |_| false, |_| true))
        };

        match ground {
            Some(ground) => {
                let landing = if ridden.is_none() { ground.velocity } else { Vec2::ZERO };
                self.velocity = (self.velocity - landing).reject_from_normalized(up);
                self.inherited = Vec2::ZERO;
            }
            None => {
                self.velocity += self.frame_velocity;
                self.inherited += self.frame_velocity.reject_from_normalized(up);
            }
        }
        ground
    }

    /// False if a teleport, or a change of form, has put the capsule over a radius from its ground.
    fn is_beside(&self, ground: &Ground) -> bool {
        let (capsule, point) = (self.probe.abilities.capsule, ground.point - self.position);
        Geometry::from(capsule).closest_point(point).distance(point) <= capsule.radius()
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
    fn give_way(&mut self, ridden: Option<BodyId>) {
        let velocity = self.velocity + self.frame_velocity;
        if let Some((body, way)) = self.probe.swept_by(self.position, velocity, ridden, self.dt) {
            self.probe.advance_past(&mut self.position, way, |hit| hit.body == body);
        }
    }

    fn leave_overlaps(&mut self, ridden: Option<Ground>) {
        let (probe, velocity) = (self.probe, self.velocity + self.frame_velocity);
        self.position = probe.way_out_of_burial(self.position).unwrap_or(self.position);
        let overlap_at = |position| probe.intrusion(position, velocity, ridden, self.dt);
        for _ in 0..MAX_SLIDES {
            let Some(overlap) = overlap_at(self.position) else { return };
            probe.advance_past(&mut self.position, overlap.way_out, |hit| hit.initial_overlap);
        }
        let allowed = probe.query.model.settings.speculative_distance();
        self.is_crushed = overlap_at(self.position).is_some_and(|it| it.depth > allowed);
    }
}

/// What is left of `way` after a hit, turned along the surface.
pub(super) fn slide(way: Vec2, hit: &ShapeHit) -> Vec2 {
    ((1.0 - hit.fraction) * way).reject_from_normalized(hit.normal)
}
