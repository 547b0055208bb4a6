//! Which dynamic bodies a falling body lands on, as it does on a wall, without sinking in.

use glam::Vec2;

use super::Scene;
use super::paths::Travel;
use crate::broad_phase::ShapeSet;
use crate::id::{BodyId, ShapeId};
use crate::math::{Aabb, Rot};
use crate::model::BodyFlags;
use crate::simd::*;
use crate::tasks::Workers;

/// A floor that does not lie on something has at least this share of the falling body's mass. A lighter
/// body would give way, so that a stop at its surface would cost time for nothing.
const MIN_FLOOR_MASS: f32 = 0.5;

impl Scene<'_> {
    /// False if no body can land on a floor.
    pub fn may_have_floors(&self) -> bool {
        self.down != Vec2::ZERO
    }

    /// Whether a body that moves by `translation` in a step falls too far for a contact to be in time.
    #[inline]
    pub fn is_fall(&self, translation: Vec2) -> bool {
        translation.dot(self.down) > 2.0 * self.model.settings.speculative_distance()
    }

    /// Whether a shape is a *floor* to a body that moves by `translation` in a step.
    ///
    /// The body must fall, both in the world and as seen from the shape, and the shape must not give way.
    /// Unless it is large, it must also be at rest, and the body in free fall: to sweep every body of a
    /// tumbling pile against its neighbours would make the step a third longer.
    #[inline]
    pub fn is_floor(&self, shape: ShapeId, body: BodyId, translation: Vec2) -> bool {
        let (bodies, floor) = (&self.model.bodies, self.model.shapes.info[shape].body);
        let (motion, solver) = (&bodies.motion[floor], self.paths.solver);
        let travel = match motion.is(BodyFlags::AWAKE) {
            true => self.paths.solved_travel(floor),
            false => Travel::new(Vec2::ZERO, Rot::IDENTITY),
        };
        if !(self.is_fall(translation - travel.translation) && self.is_fall(translation))
            || motion.flags & (BodyFlags::DYNAMIC | BodyFlags::BULLET) != BodyFlags::DYNAMIC
            || floor == body
        {
            return false;
        }
        let is_heavy = MIN_FLOOR_MASS * motion.inverse_mass <= bodies.motion[body].inverse_mass;
        is_heavy && self.broad_phase.trees.is_large(shape)
            || self.is_still(travel.distance(bodies.poses[floor].max_extent))
                && (is_heavy || self.lies_on_something(floor))
                && solver.is_unconstrained(body, bodies)
    }

    /// Visits the [floors](Self::is_floor) of a body near its `path`.
    #[inline]
    pub fn for_each_floor(
        &self,
        body: BodyId,
        translation: Vec2,
        path: Aabb,
        visit: impl FnMut(ShapeId),
    ) {
        if !self.is_fall(translation) {
            return;
        }
        let is_floor = |&shape: &ShapeId| self.is_floor(shape, body, translation);
        let set = if !self.paths.solver.is_unconstrained(body, &self.model.bodies) {
            None
        } else if self.still_bounds().overlaps(path) {
            Some(ShapeSet::MOVING)
        } else {
            self.resting.has_sleepers.then_some(ShapeSet::MOVING - ShapeSet::GRID)
        };
        if let Some(set) = set {
            // Which discs the index adds to those that overlap depends on its history, which no result may.
            let near = self.broad_phase.query(set, path.into()).filter(|it| {
                it.circle.is_none_or(|(center, radius)| Aabb::around(center, radius).overlaps(path))
            });
            near.map(|it| it.shape).filter(is_floor).for_each(visit);
        } else {
            let trees = &self.broad_phase.trees;
            trees.near(&trees.large, path).filter(is_floor).for_each(visit);
        }
    }

    #[inline]
    pub fn is_near_floor(&self, body: BodyId, translation: Vec2, path: Aabb) -> bool {
        let mut is_near = false;
        self.for_each_floor(body, translation, path, |_| is_near = true);
        is_near
    }

    /// Lists the discs that fall near a floor.
    pub fn list_falling_discs(&self, workers: &Workers, found: &mut Vec<BodyId>) {
        let (grid, solver) = (&self.broad_phase.discs.grid, self.paths.solver);
        let least = 2.0 * self.model.settings.speculative_distance();
        if !self.may_have_floors() || grid.drift() <= least {
            return;
        }
        let region = match self.resting.has_sleepers {
            true => Aabb { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY },
            false => self.still_bounds().union(self.broad_phase.trees.large.bounds()),
        };
        workers.collect(workers.ranges(grid.len().div_ceil(LANES), 128), found, |chunks, found| {
            dispatch!(self.model.settings.simd_level, simd => for start in chunks.map(|it| it * LANES) {
                let ([x, y, radius], moves) =
                    (grid.eight_circles(simd, start), solver.disc_translations(simd, start));
                let (reach_x, reach_y) = (radius + moves.x.abs(), radius + moves.y.abs());
                let may_land = moves.dot(Vec2x8::splat(simd, self.down)).simd_gt(least)
                    & (x + reach_x).simd_ge(region.min.x)
                    & (x - reach_x).simd_le(region.max.x)
                    & (y + reach_y).simd_ge(region.min.y)
                    & (y - reach_y).simd_le(region.max.y);
                for index in set_lanes(may_land.to_bitmask()).map(|lane| start + lane) {
                    let (body, end) = (grid.items()[index].body, grid.center(index));
                    let translation = solver.disc_translation(index);
                    let path = Aabb::new(end - translation, end).expanded(grid.radius(index));
                    found.extend(self.is_near_floor(body, translation, path).then_some(body));
                }
            });
        });
    }
}
