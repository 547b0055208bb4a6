//! Finds the shapes that overlap one sensor, of any form.

use glam::Vec2;

use super::crossings::{SensorMotion, SensorPath};
use super::{Scene, sort_and_dedup};
use crate::broad_phase::{Candidate, ShapeSet};
use crate::collide;
use crate::geometry::Geometry;
use crate::id::ShapeId;
use crate::math::Transform;
use crate::model::{Model, ShapeFlags};

/// Whether a sensor reports a shape when they overlap.
#[inline]
pub(super) fn sees(sensor: ShapeId, visitor: ShapeId, model: &Model) -> bool {
    let (a, b) = (&model.shapes.info[sensor], &model.shapes.info[visitor]);
    (a.flags & b.flags).contains(ShapeFlags::SENSOR_EVENTS)
        && a.may_meet(b)
        && model.passes_custom_filter(sensor, visitor)
}

/// Whether two shapes share a point.
pub(super) fn overlaps(sensor: ShapeId, visitor: ShapeId, model: &Model) -> bool {
    let [(geometry, at), (other, other_at)] = [sensor, visitor].map(|shape| {
        (&model.shapes.geometry[shape], model.bodies.transform(model.shapes.info[shape].body))
    });
    let Geometry::Circle(circle) = other else {
        return collide::overlap(geometry, at, other, other_at);
    };
    CircleGap::new(geometry, at, other_at.world_point(circle.center()), circle.radius())
        .is_within(0.0)
}

/// Sets `found` to a sensor's visitors, in order. They include those that crossed it within the step.
pub(super) fn find_visitors(sensor: ShapeId, scene: Scene<'_>, found: &mut Vec<ShapeId>) {
    let Scene { model, broad_phase, paths, fast_visitors, .. } = scene;
    let (info, geometry) = (&model.shapes.info[sensor], &model.shapes.geometry[sensor]);
    found.clear();
    if !info.flags.contains(ShapeFlags::SENSOR_EVENTS) {
        return;
    }
    let (at, motion) = (model.bodies.transform(info.body), SensorMotion::of(sensor, paths, model));
    let (path, reach) = (SensorPath::new(sensor, motion, scene), motion.reach(fast_visitors));
    let bounds = if reach > 0.0 { path.search_bounds().into() } else { model.shape_bounds(sensor) };
    let selection = broad_phase.select_visitors(info.filter, info.levels);
    broad_phase.query(selection, bounds).for_each(|Candidate { shape, circle }| {
        // The cheaper test comes first. The shape of a disc that misses is then never read.
        let is_visitor = match circle.map(|it| CircleGap::new(geometry, at, it.0, it.1)) {
            Some(gap) if gap.is_within(0.0) => sees(sensor, shape, model),
            Some(gap) => gap.is_within(reach) && path.has_met(shape, gap.width()),
            None => {
                sees(sensor, shape, model)
                    && (overlaps(sensor, shape, model) || reach > 0.0 && path.has_met(shape, 0.0))
            }
        };
        if is_visitor {
            found.push(shape);
        }
    });
    found.extend(path.indexed_visitors(selection.wanted));
    add_sensors(sensor, scene, found);
    sort_and_dedup(found);
}

/// Adds the sensors that overlap a sensor, if it asks for them.
pub(super) fn add_sensors(sensor: ShapeId, scene: Scene<'_>, found: &mut Vec<ShapeId>) {
    let Scene { model, broad_phase, .. } = scene;
    if model.shapes.info[sensor].flags.contains(ShapeFlags::SEES_SENSORS) {
        let near = broad_phase.shapes_near(ShapeSet::SENSORS, model.shape_bounds(sensor));
        found.extend(near.filter(|&it| sees(sensor, it, model) && overlaps(sensor, it, model)));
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
