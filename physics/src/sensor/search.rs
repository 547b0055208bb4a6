//! Finds the shapes that overlap a sensor.

use glam::Vec2;

use crate::broad_phase::{BroadPhase, Candidate, ShapeSet};
use crate::collide;
use crate::geometry::Geometry;
use crate::id::ShapeId;
use crate::math::Transform;
use crate::model::{BodyFlags, Model, ShapeFlags};

/// Whether a sensor reports a solid shape when they overlap.
#[inline]
pub(super) fn sees(sensor: ShapeId, visitor: ShapeId, model: &Model) -> bool {
    let (a, b) = (&model.shapes.info[sensor], &model.shapes.info[visitor]);
    (a.flags & b.flags).contains(ShapeFlags::SENSOR_EVENTS)
        && a.may_meet(b)
        && model.passes_custom_filter(sensor, visitor)
}

/// Passes a sensor's visitors to `found`, in any order.
pub(super) fn find_visitors(
    sensor: ShapeId,
    model: &Model,
    broad_phase: &BroadPhase,
    mut found: impl FnMut(ShapeId),
) {
    let Model { bodies, shapes, .. } = model;
    let (info, geometry) = (&shapes.info[sensor], &shapes.geometry[sensor]);
    if !info.flags.contains(ShapeFlags::SENSOR_EVENTS)
        || !bodies.motion[info.body].is(BodyFlags::ENABLED)
    {
        return;
    }
    let at = bodies.transform(info.body);
    let overlaps = |shape| {
        let other_at = bodies.transform(shapes.info[shape].body);
        match &shapes.geometry[shape] {
            Geometry::Circle(circle) => {
                let center = other_at.world_point(circle.center());
                overlaps_circle(geometry, at, center, circle.radius())
            }
            other => collide::overlap(geometry, at, other, other_at),
        }
    };
    broad_phase.query(ShapeSet::SOLID, model.shape_bounds(sensor)).for_each(
        |Candidate { shape, circle }| {
            // The cheaper test comes first. The shape of a disc that misses is then never read.
            let is_visitor = match circle {
                Some((center, radius)) => {
                    overlaps_circle(geometry, at, center, radius) && sees(sensor, shape, model)
                }
                None => sees(sensor, shape, model) && overlaps(shape),
            };
            if is_visitor {
                found(shape);
            }
        },
    );
}

#[inline]
fn overlaps_circle(geometry: &Geometry, at: Transform, center: Vec2, radius: f32) -> bool {
    let center = at.local_point(center);
    let (nearest, reach) = match geometry {
        Geometry::Circle(circle) => (circle.center(), radius + circle.radius()),
        _ => (geometry.closest_point(center), radius),
    };
    nearest.distance_squared(center) <= reach * reach
}
