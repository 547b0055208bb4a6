//! Computes the manifold of two shapes of a world, at their bodies' current poses.

use super::coincident_normal;
use crate::broad_phase::ShapeTrees;
use crate::collide::{self, Manifold};
use crate::geometry::Geometry;
use crate::id::{BodyId, ShapeId};
use crate::math::{Transform, both};
use crate::model::Model;

/// Two shapes with their bodies. A manifold's normal points from the first to the second, and its
/// points are relative to the first body's origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedPair {
    pub shapes: [ShapeId; 2],
    pub bodies: [BodyId; 2],
}

impl PlacedPair {
    #[inline]
    pub fn new(shapes: [ShapeId; 2], model: &Model) -> Self {
        Self { shapes, bodies: both(shapes, |shape| model.shapes.info[shape].body) }
    }

    /// The bodies' poses, relative to the first one's origin. Small coordinates keep their precision,
    /// however far out the bodies are.
    #[inline(always)]
    pub(super) fn poses(self, model: &Model) -> [Transform; 2] {
        let [mut at_a, mut at_b] = both(self.bodies, |body| model.bodies.transform(body));
        at_b.position -= std::mem::take(&mut at_a.position);
        [at_a, at_b]
    }

    /// Where the shapes meet, by their geometry alone.
    #[inline]
    pub fn manifold(self, model: &Model) -> Manifold {
        let [at_a, at_b] = self.poses(model);
        let [a, b] = both(self.shapes, |shape| &model.shapes.geometry[shape]);
        let mut manifold = collide::manifold(a, at_a, b, at_b, model.settings.tolerance);
        if let (Geometry::Circle(a), Geometry::Circle(b)) = (a, b)
            && at_a.world_point(a.center()) == at_b.world_point(b.center())
        {
            manifold.normal = coincident_normal(self.bodies[0], self.bodies[1]);
        }
        manifold
    }

    /// The manifold that the solver is to use: smoothed at a seam, and empty if the pre-solve hook
    /// declines it.
    pub(super) fn solver_manifold(self, model: &Model, trees: &ShapeTrees) -> Manifold {
        let geometric = self.manifold(model);
        self.after_pre_solve(
            self.smoothed(&geometric, model, trees, |_| false).unwrap_or(geometric),
            model,
        )
    }

    /// `manifold` as the pre-solve hook leaves it, or an empty one if the hook declines it.
    pub(super) fn after_pre_solve(self, manifold: Manifold, model: &Model) -> Manifold {
        let poses = || both(self.bodies, |body| model.bodies.transform(body));
        let origin = model.bodies.position(self.bodies[0]);
        model.after_pre_solve(self.shapes, poses, origin, manifold).unwrap_or(Manifold::EMPTY)
    }
}
