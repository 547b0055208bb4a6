//! Which dynamic bodies a falling body lands on, as it does on a wall, without sinking in.

use glam::Vec2;

use super::Scene;
use super::fast::Pace;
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
        self.down != Vec2::ZERO && !self.broad_phase.trees.moving.is_empty()
    }

    /// Whether a body that moves by `translation` in a step falls too far for a contact to be in time.
    #[inline]
    pub fn is_fall(&self, translation: Vec2) -> bool {
        translation.dot(self.down) > 2.0 * self.model.settings.speculative_distance()
    }

    /// The *floors* of a body near its `path`: the shapes of the dynamic bodies that are slow or asleep,
    /// not round, and heavy enough.
    #[inline]
    pub fn floors_near(&self, body: BodyId, path: Aabb) -> impl Iterator<Item = ShapeId> {
        let (bodies, shapes) = (&self.model.bodies, &self.model.shapes);
        let inverse_mass = bodies.motion[body].inverse_mass;
        self.broad_phase.trees.moving.query(path).filter(move |&shape| {
            let floor = shapes.info[shape].body;
            let motion = &bodies.motion[floor];
            floor != body
                && motion.is(BodyFlags::DYNAMIC)
                && MIN_FLOOR_MASS * motion.inverse_mass <= inverse_mass
                && self.pace_of(floor).is_none_or(|pace| pace == Pace::Slow)
                && !bodies.poses[floor].is_round()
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
                if self.is_fall(translation) && self.floors_near(body, path).next().is_some() {
                    found.push(body);
                }
            });
        });
    }
}
