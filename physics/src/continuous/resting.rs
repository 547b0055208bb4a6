//! The dynamic bodies that are at rest in a step, and so may be [floors](super::floors).

use std::sync::OnceLock;

use glam::Vec2;

use super::Scene;
use super::paths::Travel;
use crate::id::BodyId;
use crate::math::Aabb;
use crate::model::BodyFlags;
use crate::storage::NONE;

/// Where the bodies at rest may be in one step. It spares the bodies of a falling cloud a search among
/// each other.
#[derive(Debug)]
pub(crate) struct Resting {
    pub(super) has_sleepers: bool,
    /// Found when the first body needs it.
    awake_bounds: OnceLock<Aabb>,
}

impl Resting {
    pub fn new(has_sleepers: bool) -> Self {
        Self { has_sleepers, awake_bounds: OnceLock::new() }
    }
}

impl Scene<'_> {
    /// Whether no point of a body moves by a slop in the step, given the farthest that one does.
    #[inline]
    pub fn is_still(&self, distance: f32) -> bool {
        distance < self.model.settings.tolerance.slop()
    }

    /// Whether contacts alone hold a body that is at rest against its weight.
    pub fn lies_on_something(&self, body: BodyId) -> bool {
        let motion = &self.model.bodies.motion[body];
        let touches = match motion.is(BodyFlags::AWAKE) {
            true => !self.paths.solver.is_unconstrained(body, &self.model.bodies),
            false => motion.island != NONE,
        };
        touches && motion.gravity_scale > 0.0 && !motion.is(BodyFlags::JOINTED)
    }

    /// A box that holds the awake dynamic bodies that are at rest.
    #[inline]
    pub fn still_bounds(&self) -> Aabb {
        *self.resting.awake_bounds.get_or_init(|| {
            let (bodies, grid, solver) =
                (&self.model.bodies, &self.broad_phase.discs.grid, self.paths.solver);
            let slop = self.model.settings.tolerance.slop();
            let is_still = |translation: Vec2| translation.length_squared() < slop * slop;
            let discs = (0..grid.len())
                .filter(|&index| is_still(solver.disc_translation(index)))
                .map(|index| Aabb::around(grid.center(index), grid.radius(index)));
            let others = bodies.awake.iter().enumerate().filter_map(|(index, &body)| {
                let (translation, turn) = solver.awake_travel(index);
                // The body is read only if its centre is still.
                let (motion, pose) = (&bodies.motion[body], &bodies.poses[body]);
                (is_still(translation)
                    && self.is_still(Travel::new(translation, turn).distance(pose.max_extent))
                    && motion.is(BodyFlags::DYNAMIC))
                .then(|| Aabb::around(motion.center, pose.max_extent))
            });
            discs.chain(others).fold(Aabb::EMPTY, Aabb::union)
        })
    }
}
