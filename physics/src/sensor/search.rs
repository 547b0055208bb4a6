//! Finds the shapes that overlap a sensor.

use glam::Vec2;

use crate::collide;
use crate::contact::ContactGraph;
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
    graph: &ContactGraph,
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
    let aabb = geometry.aabb(at);

    // Discs are tested where they are indexed, so one that misses costs no look at its shape.
    let mut consider_disc = |shape, center, radius| {
        if overlaps_circle(geometry, at, center, radius) && sees(sensor, shape, model) {
            found(shape);
        }
    };
    let grid = &graph.discs.grid;
    grid.query(aabb).for_each(|index| {
        consider_disc(grid.items()[index].shape, grid.center(index), grid.radius(index));
    });
    let parked = graph.discs.parked.query(aabb);
    parked.for_each(|member| consider_disc(member.item.shape, member.center, member.radius));

    let seen = graph.broad_phase.query(aabb).filter(|&shape| sees(sensor, shape, model));
    let touching = seen.filter(|&shape| {
        let other_at = bodies.transform(shapes.info[shape].body);
        match &shapes.geometry[shape] {
            Geometry::Circle(circle) => {
                let center = other_at.world_point(circle.center());
                overlaps_circle(geometry, at, center, circle.radius())
            }
            other => collide::overlap(geometry, at, other, other_at),
        }
    });
    touching.for_each(found);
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
