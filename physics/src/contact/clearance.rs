//! Tells a near miss from a hit, for two shapes that are about to pass each other.
//!
//! A speculative point lets two shapes close their gap along its normal, and no more. So it acts as
//! an endless wall, which also stops a shape that would have passed the other's corner.

use glam::Vec2;

use super::{Context, PlacedPair};
use crate::geometry::{CollisionForm, Convex};
use crate::math::{Aabb, Transform, both};

/// A normal that is nearer to an edge's than this cosine is the edge's own.
const SAME_DIRECTION: f32 = 0.9999;

/// A speculative point whose gap closes within the step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Approach {
    /// In the world.
    pub point: Vec2,
    /// From the first shape to the second.
    pub normal: Vec2,
    pub separation: f32,
    /// Of the second shape relative to the first, at the point.
    pub velocity: Vec2,
}

impl PlacedPair {
    /// By how much the shapes miss each other if they keep their velocity, or `None` if they do not.
    ///
    /// Two convex shapes in straight motion miss if they are apart across that motion.
    pub fn clearance(self, approach: Approach, context: Context<'_>) -> Option<f32> {
        let [CollisionForm::Bounded(a), CollisionForm::Bounded(b)] =
            both(self.shapes, |shape| context.model.shapes.geometry[shape].form())
        else {
            return None;
        };
        let across = approach.velocity.perp().try_normalize()?;
        let across = if across.dot(approach.normal) < 0.0 { -across } else { across };
        let reach = |convex: Convex, at: Transform, direction: Vec2| {
            let core = convex.support_distance(at.rotation.inverse() * direction);
            at.position.dot(direction) + core + convex.radius
        };
        let [at_a, at_b] = self.poses(context.model);
        let clearance = -(reach(a, at_a, across) + reach(b, at_b, -across));
        let lands = || {
            self.lands_on_neighbor(0, a, approach, context)
                || self.lands_on_neighbor(1, b, approach, context)
        };
        (clearance > 0.0 && !lands()).then_some(clearance)
    }

    /// Whether the point is on a face of a static shape, the one on `side`, and another static shape
    /// continues that face to where the gap closes. A floor of tiles then stays one floor.
    fn lands_on_neighbor(
        self,
        side: usize,
        convex: Convex,
        Approach { point, normal, separation, velocity }: Approach,
        Context { model, broad_phase }: Context<'_>,
    ) -> bool {
        let (bodies, shapes, slop) =
            (&model.bodies, &model.shapes, model.settings.tolerance.slop());
        let sign = if side == 0 { 1.0 } else { -1.0 };
        let outward = bodies.rotation(self.bodies[side]).inverse() * (sign * normal);
        let is_face = convex.normals.iter().any(|it| it.dot(outward) > SAME_DIRECTION);
        if !is_face || bodies.motion[self.bodies[side]].can_move() {
            return false;
        }
        let landing = point + sign * separation * (0.5 * normal - velocity / velocity.dot(normal));
        broad_phase.trees.fixed.query(Aabb::around(landing, slop)).any(|id| {
            let geometry = &shapes.geometry[id];
            let local = bodies.transform(shapes.info[id].body).local_point(landing);
            id != self.shapes[side]
                && geometry.closest_point(local).distance_squared(local) < slop * slop
                && model.may_touch(id, self.shapes[1 - side])
        })
    }
}
