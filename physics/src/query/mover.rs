//! The queries of a character mover.

use glam::Vec2;

use super::Query;
use crate::collide;
use crate::geometry::{Capsule, CastControl, Geometry};
use crate::id::{BodyId, ShapeId};
use crate::math::Transform;
use crate::mover::CollisionPlane;

/// A shape that a character touches, or nearly does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "b2PlaneResult")]
pub struct MoverContact {
    /// The shape.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// The shape's user data.
    pub user_data: u64,
    /// The point of its surface that the character is closest to, or deepest behind.
    pub point: Vec2,
    /// That surface, as a rigid plane for [`solve_planes`](crate::solve_planes).
    pub plane: CollisionPlane,
}

impl Query<'_> {
    pub fn collide_mover(
        self,
        mover: Capsule,
        position: Vec2,
    ) -> impl Iterator<Item = MoverContact> {
        let (mover, tolerance) = (Geometry::from(mover), self.model.settings.tolerance);
        let aabb = mover.aabb(Transform::from_position(position));
        self.near(aabb.expanded(tolerance.speculative_distance()).into()).filter_map(move |shape| {
            let (geometry, mut at) = self.placed(shape);
            // Small coordinates keep their precision, however far out the character is.
            at.position -= position;
            let manifold = if self.filter.seamless {
                self.moving(&mover).manifold(shape, [at, Transform::IDENTITY])
            } else {
                let alone = self.unchained(geometry).unwrap_or(*geometry);
                collide::manifold(&alone, at, &mover, Transform::IDENTITY, tolerance)
            };
            let points = manifold.points().iter();
            let deepest = points.min_by(|a, b| a.separation.total_cmp(&b.separation))?;
            let info = &self.model.shapes.info[shape];
            Some(MoverContact {
                shape,
                body: info.body,
                user_data: info.user_data,
                point: position + (deepest.point - 0.5 * deepest.separation * manifold.normal),
                plane: CollisionPlane::new(manifold.normal, deepest.separation).ok()?,
            })
        })
    }

    pub fn cast_mover(&self, mover: Capsule, position: Vec2, translation: Vec2) -> f32 {
        // A slimmer capsule clears the surfaces that the character slides along, and their seams.
        let slim = mover.shrunk(self.model.settings.tolerance.slop());
        let mut fraction = 1.0;
        self.cast_shape(&slim.into(), Transform::from_position(position), translation, |hit| {
            if hit.initial_overlap {
                return CastControl::Continue;
            }
            fraction = hit.fraction;
            CastControl::Clip
        });
        fraction
    }
}
