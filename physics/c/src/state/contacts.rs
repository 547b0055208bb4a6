//! Contacts as Box2D reports them: in its order of shapes, with its manifolds.

use physics::{ContactData, Manifold, PreSolve, ShapeId, ShapeRef, Vec2, collide};

use super::World;
use crate::error::Result;
use crate::types::{b2ContactData, b2Manifold, b2ManifoldPoint};

/// Puts two shapes, each with its [rank](super::Form::rank), in Box2D's order.
pub(crate) fn in_box2d_order(a: (ShapeId, u64), b: (ShapeId, u64)) -> [ShapeId; 2] {
    if (b.1, a.0) < (a.1, b.0) { [a.0, b.0] } else { [b.0, a.0] }
}

/// A manifold with no impulses, whose anchors start at `origins`.
pub(crate) fn to_manifold(manifold: &Manifold, origins: [Vec2; 2]) -> b2Manifold {
    let points = manifold.points().iter().map(|it| (it.point, it.separation, it.id));
    from_points(manifold.normal, points, origins)
}

/// Each point is given as its position, its separation and its id.
fn from_points(
    normal: Vec2,
    points: impl IntoIterator<Item = (Vec2, f32, u16)>,
    origins: [Vec2; 2],
) -> b2Manifold {
    let mut manifold = b2Manifold { normal: normal.into(), ..b2Manifold::default() };
    for (place, (point, separation, id)) in manifold.points.iter_mut().zip(points) {
        let [anchorA, anchorB] = origins.map(|origin| (point - origin).into());
        let point = point.into();
        *place = b2ManifoldPoint { point, anchorA, anchorB, separation, id, ..Default::default() };
        manifold.pointCount += 1;
    }
    manifold
}

impl World {
    /// Where two shapes meet now. If they have parted, that is the point between them.
    pub(super) fn manifold(&self, pair: [ShapeId; 2]) -> Result<b2Manifold> {
        let engine = &self.engine;
        let [a, b] = [engine.shape(pair[0])?, engine.shape(pair[1])?];
        let centers =
            [engine.body(a.body())?.world_center(), engine.body(b.body())?.world_center()];
        let ([form_a, form_b], [at_a, at_b]) =
            ([a, b].map(|it| it.geometry()), [a, b].map(|it| it.transform()));
        let manifold = collide::manifold(&form_a, at_a, &form_b, at_b, engine.tolerance());
        if !manifold.is_empty() {
            return Ok(to_manifold(&manifold, centers));
        }
        let gap = collide::distance(&form_a, at_a, &form_b, at_b);
        Ok(from_points(gap.normal, [(gap.point_a.midpoint(gap.point_b), gap.distance, 0)], centers))
    }

    /// The contacts of a shape.
    pub fn contacts<'w>(&'w self, shape: ShapeRef<'w>) -> impl Iterator<Item = b2ContactData> {
        shape.contacts().filter_map(move |seen| {
            let other = (seen.other_shape, seen.other_user_data);
            let [a, b] = in_box2d_order((seen.shape, shape.user_data()), other);
            let mut manifold = self.manifold([a, b]).ok()?;
            let data =
                if a == seen.shape { seen } else { self.engine.contact_between(a, b).ok()?? };
            self.add_impulses(&mut manifold, &data);
            Some(b2ContactData { shapeIdA: self.shape_id(a), shapeIdB: self.shape_id(b), manifold })
        })
    }

    /// The shapes and the manifold to show to the pre-solve callback.
    pub(super) fn pre_solve_manifold(&self, contact: &PreSolve) -> Result<b2ContactData> {
        let engine = &self.engine;
        let [first, second] = [contact.shape_a, contact.shape_b];
        let order = in_box2d_order((first.id, first.user_data), (second.id, second.user_data));
        let (a, b, normal) = if order[0] == first.id {
            (first, second, contact.normal)
        } else {
            (second, first, -contact.normal)
        };
        let origins = [a, b].map(|it| it.transform.position);
        let [form_a, form_b] = [engine.shape(a.id)?.geometry(), engine.shape(b.id)?.geometry()];
        let found =
            collide::manifold(&form_a, a.transform, &form_b, b.transform, engine.tolerance());
        let mut manifold = if found.is_empty() {
            from_points(normal, [(contact.point, contact.separation, 0)], origins)
        } else {
            to_manifold(&found, origins)
        };
        if let Some(last_step) = engine.contact_between(a.id, b.id)? {
            self.add_impulses(&mut manifold, &last_step);
        }
        Ok(b2ContactData { shapeIdA: self.shape_id(a.id), shapeIdB: self.shape_id(b.id), manifold })
    }

    /// Credits each of the engine's points to the nearest of the manifold's.
    fn add_impulses(&self, manifold: &mut b2Manifold, data: &ContactData) {
        manifold.rollingImpulse = data.rolling_impulse;
        for found in data.points() {
            let [first, second] = manifold.points.map(|it| found.point.distance(it.point.into()));
            let point =
                &mut manifold.points[usize::from(manifold.pointCount == 2 && second < first)];
            point.normalImpulse += found.normal_impulse;
            point.tangentImpulse += found.tangent_impulse;
            point.totalNormalImpulse += 2.0 * self.records.sub_steps as f32 * found.normal_impulse;
        }
    }
}
