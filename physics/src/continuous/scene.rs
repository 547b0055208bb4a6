//! The solved step as sweeps see it, and the choice of the bodies to sweep.

use std::ops::Range;

use glam::Vec2;

use super::fast::Pace;
use super::impact::SweepResult;
use super::paths::{Leg, Paths};
use super::{Resting, Solved};
use crate::broad_phase::BroadPhase;
use crate::id::{BodyId, ShapeId};
use crate::math::Aabb;
use crate::model::{BodyFlags, Model, Motion};
use crate::solver::StepParams;
use crate::spatial::AabbTree;

/// What sweeps read.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub model: &'a Model,
    pub broad_phase: &'a BroadPhase,
    pub params: &'a StepParams,
    pub paths: Paths<'a>,
    pub kinematic_travel: f32,
    /// The direction of gravity, or zero.
    pub down: Vec2,
    pub resting: &'a Resting,
    /// While bullets are swept, the paths of the fast shapes that they can hit. A slow one is found
    /// where it ended.
    pub bullet_targets: Option<&'a AabbTree<ShapeId>>,
}

impl<'a> Scene<'a> {
    pub fn new(
        Solved { params, solver, resting, .. }: Solved<'a>,
        (model, broad_phase): (&'a Model, &'a BroadPhase),
        changed: &'a [(BodyId, Leg)],
        kinematic_travel: f32,
    ) -> Self {
        let paths = Paths { solver, bodies: &model.bodies, changed };
        let down = model.settings.gravity.normalize_or_zero();
        Self {
            model,
            broad_phase,
            params,
            paths,
            kinematic_travel,
            down,
            resting,
            bullet_targets: None,
        }
    }

    pub fn has_walls(&self) -> bool {
        !(self.broad_phase.trees.fixed.is_empty() && self.broad_phase.trees.kinematic.is_empty())
    }

    /// The static and kinematic shapes that may have been near `region` at some time in the step.
    #[inline]
    pub fn walls_near(&self, region: Aabb) -> impl Iterator<Item = ShapeId> + 'a {
        let trees = &self.broad_phase.trees;
        trees
            .near(&trees.fixed, region)
            .chain(trees.kinematic.query(region.expanded(self.kinematic_travel)))
    }

    #[inline]
    pub fn is_near_wall(&self, region: Aabb) -> bool {
        self.walls_near(region).next().is_some()
    }

    /// Sweeps those in a range of the awake bodies, discs apart, that need it. Returns whether any has
    /// a moderate pace: [`Self::list_landing`] finds which of those are near static shapes.
    pub fn sweep_awake_bodies(
        &self,
        indices: Range<usize>,
        results: &mut Vec<(BodyId, SweepResult)>,
    ) -> bool {
        let (bodies, kinematic) = (&self.model.bodies, &self.broad_phase.trees.kinematic);
        let (has_only_floors, mut has_moderate) =
            (!self.has_walls() && self.bullet_targets.is_none(), false);
        for (index, &body) in indices.clone().zip(&bodies.awake[indices]) {
            let path = || {
                let (end, (translation, _)) =
                    (bodies.motion[body].center, self.paths.solver.awake_travel(index));
                Aabb::new(end - translation, end).expanded(bodies.poses[body].max_extent)
            };
            let may_land = || {
                let translation = self.paths.solver.awake_travel(index).0;
                self.is_fall(translation) && self.is_near_floor(body, translation, path())
            };
            let needs_sweep = if has_only_floors {
                may_land()
            } else {
                match self.pace(body, index) {
                    Pace::Slow => false,
                    _ if self.bullet_targets.is_some() => true,
                    Pace::Moderate => {
                        has_moderate = true;
                        !kinematic.is_empty() && kinematic.query(path()).next().is_some()
                            || may_land()
                    }
                    Pace::Fast => self.is_near_wall(path()) || may_land(),
                }
            };
            if needs_sweep {
                self.sweep_body(body, results);
            }
        }
        has_moderate
    }

    /// The leg that the solver gave a body.
    pub fn solved_leg(&self, body: BodyId) -> Leg {
        Leg::whole_step(self.paths.solver.sweep(body, &self.model.bodies))
    }

    /// Sweeps a body if it is of the group in turn, and adds it to `results` if that found anything.
    #[inline]
    pub fn sweep_body(&self, body: BodyId, results: &mut Vec<(BodyId, SweepResult)>) {
        let motion = &self.model.bodies.motion[body];
        // A body without mass is not swept, as no contact could then stop it.
        if motion.inverse_mass == 0.0
            || motion.is(BodyFlags::INVALID)
            || is_bullet(motion) != self.bullet_targets.is_some()
        {
            return;
        }
        let result = self.sweep_leg(body, &self.solved_leg(body));
        if result.hit.is_some() || result.started_overlapped || result.has_sunk {
            results.push((body, result));
        }
    }
}

pub(super) fn is_bullet(motion: &Motion) -> bool {
    motion.flags.contains(BodyFlags::BULLET | BodyFlags::DYNAMIC)
}
