//! Finds the shapes that overlap a sensor.

use glam::Vec2;

use super::crossings::SensorPath;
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

/// Passes a sensor's visitors to `found`, in any order and perhaps twice. With a `path`, they
/// include the shapes that crossed it within the step.
pub(super) fn find_visitors(
    sensor: ShapeId,
    path: Option<SensorPath<'_>>,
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
                CircleGap::new(geometry, at, center, circle.radius()).is_within(0.0)
            }
            other => collide::overlap(geometry, at, other, other_at),
        }
    };
    let searched = path.as_ref().filter(|path| path.widens_search());
    let bounds =
        searched.map_or_else(|| model.shape_bounds(sensor), |it| it.search_bounds().into());
    broad_phase.query(ShapeSet::SOLID, bounds).for_each(|Candidate { shape, circle }| {
        // The cheaper test comes first. The shape of a disc that misses is then never read.
        let is_visitor = match circle.map(|it| CircleGap::new(geometry, at, it.0, it.1)) {
            Some(gap) if gap.is_within(0.0) => sees(sensor, shape, model),
            Some(gap) => searched
                .is_some_and(|it| gap.is_within(it.reach()) && it.has_met(shape, gap.width())),
            None => {
                sees(sensor, shape, model)
                    && (overlaps(shape) || searched.is_some_and(|it| it.has_met(shape, 0.0)))
            }
        };
        if is_visitor {
            found(shape);
        }
    });
    if let Some(path) = &path {
        path.indexed_visitors().for_each(found);
    }
}

/// The gap between a sensor and a circle, in a form that compares without a square root.
#[derive(Clone, Copy)]
struct CircleGap {
    distance_squared: f32,
    /// The distance at which they touch.
    radii: f32,
}

impl CircleGap {
    #[inline]
    fn new(geometry: &Geometry, at: Transform, center: Vec2, radius: f32) -> Self {
        let center = at.local_point(center);
        let (nearest, radii) = match geometry {
            Geometry::Circle(circle) => (circle.center(), radius + circle.radius()),
            _ => (geometry.closest_point(center), radius),
        };
        Self { distance_squared: nearest.distance_squared(center), radii }
    }

    #[inline]
    fn is_within(self, width: f32) -> bool {
        self.distance_squared <= (self.radii + width) * (self.radii + width)
    }

    fn width(self) -> f32 {
        self.distance_squared.sqrt() - self.radii
    }
}
