//! The part of a move that is along `up`: rising, falling and snapping to the ground.

use glam::Vec2;

use super::Ground;
use super::def::Abilities;
use super::movement::{MAX_SLIDES, Movement, slide};
use crate::math::{clamp, max, min};
use crate::query::ShapeHit;

impl Movement<'_> {
    /// Goes up, around the edge of what is overhead, until a ceiling stops it.
    pub(super) fn rise(&mut self, distance: f32) {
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

    /// Goes down at its velocity, sliding on what is too steep, until it stands. It has gone by `walked`
    /// in this move.
    pub(super) fn fall(&mut self, walked: Vec2) -> Option<Ground> {
        let Abilities { up, step_height, .. } = self.probe.abilities;
        let (mut way, mut last) = (self.dt * self.velocity.project_onto_normalized(up), None);
        for _ in 0..MAX_SLIDES {
            let hit = self.probe.advance(&mut self.position, way)?;
            let is_first = last.is_none();
            if let Some(ground) = self.landing(&hit, last.replace(hit), step_height) {
                return Some(ground);
            }
            way = slide(way, &hit);
            if is_first {
                // Walking into the slope does not hold it back from the slide that it has inherited.
                let away = hit.normal.reject_from_normalized(up).normalize_or_zero();
                self.velocity -= min((self.velocity - self.inherited).dot(away), 0.0) * away;
                let due = max(self.dt * self.velocity.dot(away), 0.0);
                let owed = clamp(due - walked.dot(away), 0.0, due);
                way += (owed * away).reject_from_normalized(hit.normal);
            }
            self.deflect(&hit);
        }
        None
    }

    /// Turns the velocity along a steep surface. What it gains across `up` is inherited, so that it
    /// lasts in a game that sets the speed of walking in every tick.
    fn deflect(&mut self, hit: &ShapeHit) {
        let surface = self.probe.point_velocity(hit.body, hit.point) - self.frame_velocity;
        let closing = min(surface.dot(hit.normal), 0.0) - self.velocity.dot(hit.normal);
        let change = max(closing, 0.0) * hit.normal;
        self.velocity += change;
        self.inherited += change.reject_from_normalized(self.probe.abilities.up);
    }

    /// Goes down onto the ground, if there is some within `distance` that `is_wanted` accepts. It
    /// passes through what `is_ignored` accepts. `support` is the point that bore it last.
    pub(super) fn snap(
        &mut self,
        distance: f32,
        support: Option<Vec2>,
        is_ignored: impl Fn(&ShapeHit) -> bool,
        is_wanted: impl FnOnce(&Ground) -> bool,
    ) -> Option<Ground> {
        let Abilities { up, step_height, snap_distance, .. } = self.probe.abilities;
        let (mut position, mut way, mut last) = (self.position, -distance * up, None);
        for _ in 0..MAX_SLIDES {
            let hit = self.probe.advance_past(&mut position, way, &is_ignored)?;
            let leads_down = support.is_some_and(|it| (hit.point - it).dot(up) < self.probe.slop());
            let max_sag = if leads_down { max(snap_distance, step_height) } else { step_height };
            if let Some(ground) = self.landing(&hit, last.replace(hit), max_sag) {
                return Some(ground).filter(is_wanted).inspect(|_| self.position = position);
            }
            way = slide(way, &hit);
        }
        None
    }

    /// The ground at a hit on the way down. Two steep faces that hold the character between them are
    /// ground too, or it could never jump out.
    fn landing(&self, hit: &ShapeHit, last: Option<ShapeHit>, max_sag: f32) -> Option<Ground> {
        let (up, across) = (self.probe.abilities.up, self.probe.abilities.across());
        let is_wedged = last.is_some_and(|it| it.normal.dot(across) * hit.normal.dot(across) < 0.0);
        self.probe.ground_at(hit, max_sag).or_else(|| is_wedged.then(|| self.probe.ground(hit, up)))
    }
}
