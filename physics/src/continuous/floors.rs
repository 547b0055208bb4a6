//! Which dynamic bodies a falling body lands on, as it does on a wall, without sinking in.

use glam::Vec2;

use super::Scene;
use crate::id::{BodyId, ShapeId};
use crate::math::Aabb;
use crate::model::BodyFlags;
use crate::tasks::Workers;

/// A floor has at least this share of the falling body's mass. A lighter body would give way, so that
/// a stop at its surface would cost time for nothing.
const MIN_FLOOR_MASS: f32 = 0.5;

impl<'a> Scene<'a> {
    /// False if no body can land on a floor.
    pub fn may_have_floors(&self) -> bool {
        self.down != Vec2::ZERO && !self.broad_phase.trees.floors.is_empty()
    }

    /// Whether a body that moves by `translation` in a step falls too far for a contact to be in time.
    #[inline]
    fn is_fall(&self, translation: Vec2) -> bool {
        translation.dot(self.down) > 2.0 * self.model.settings.speculative_distance()
    }

    /// Whether a shape is a *floor* to a body that moves by `translation` in a step: it is large, its
    /// body is dynamic and heavy enough, and the other falls both in the world and as seen from it.
    #[inline]
    pub fn is_floor(&self, shape: ShapeId, body: BodyId, translation: Vec2) -> bool {
        let (bodies, floor) = (&self.model.bodies, self.model.shapes.info[shape].body);
        let own_move = || match bodies.motion[floor].is(BodyFlags::AWAKE) {
            true => self.paths.solved_travel(floor).translation,
            false => Vec2::ZERO,
        };
        floor != body
            && self.is_fall(translation)
            && self.broad_phase.trees.is_floor(shape)
            && MIN_FLOOR_MASS * bodies.motion[floor].inverse_mass
                <= bodies.motion[body].inverse_mass
            && self.is_fall(translation - own_move())
    }

    /// The [floors](Self::is_floor) of a body near its `path`.
    #[inline]
    pub fn floors_near(
        &self,
        body: BodyId,
        translation: Vec2,
        path: Aabb,
    ) -> impl Iterator<Item = ShapeId> {
        let region = if self.is_fall(translation) { path } else { Aabb::EMPTY };
        let trees = &self.broad_phase.trees;
        trees.floors.query(region).filter(move |&shape| {
            trees.band(shape).is_none_or(|band| band.overlaps(region))
                && self.is_floor(shape, body, translation)
        })
    }

    /// Lists the discs that fall near a floor.
    pub fn list_falling_discs(&self, workers: &Workers, found: &mut Vec<BodyId>) {
        let (grid, solver) = (&self.broad_phase.discs.grid, self.paths.solver);
        let least = 2.0 * self.model.settings.speculative_distance();
        if !self.may_have_floors() || grid.drift() <= least {
            return;
        }
        workers.collect(workers.ranges(grid.len(), 1024), found, |indices, found| {
            solver.for_each_disc_beyond(least, indices, self.params, |index, translation| {
                let (body, end) = (grid.items()[index].body, grid.center(index));
                let path = Aabb::new(end - translation, end).expanded(grid.radius(index));
                if self.floors_near(body, translation, path).next().is_some() {
                    found.push(body);
                }
            });
        });
    }
}
