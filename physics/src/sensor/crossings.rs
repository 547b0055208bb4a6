//! Finds the overlaps that a fast sensor or visitor began within a step, and left again by its end.

use glam::Vec2;

use super::Scene;
use super::search::sees;
use crate::broad_phase::{BroadPhase, Discs};
use crate::collide::{self, Impact};
use crate::continuous::{Leg, Paths, Travel, list_fast};
use crate::id::{BodyId, ShapeId};
use crate::math::{Aabb, max, min};
use crate::model::{BodyFlags, Model, ShapeFlags};
use crate::spatial::{AabbTree, Tags};
use crate::tasks::Workers;

/// The farthest that every sensor looks around itself for visitors that have left it, in metres.
const MAX_MARGIN: f32 = 1.0;

/// With fewer fast visitors than one to this many sensors, indexing their paths costs less than
/// widening every sensor's search.
const SENSORS_PER_INDEXED_PATH: usize = 16;

/// Where sensors find the fast visitors. Each is in `paths`, or ended within `margin` of all its path.
#[derive(Debug, Default)]
pub(super) struct FastVisitors {
    margin: f32,
    paths: AabbTree<(ShapeId, Aabb)>,
    bodies: Vec<(BodyId, f32)>,
}

impl FastVisitors {
    pub fn update(
        &mut self,
        workers: &Workers,
        paths: Paths<'_>,
        model: &Model,
        broad_phase: &BroadPhase,
    ) {
        let Model { settings, bodies, shapes, .. } = model;
        self.bodies.clear();
        if settings.enable_continuous {
            list_fast(workers, paths, &broad_phase.discs, &mut self.bodies);
        }
        let are_many = SENSORS_PER_INDEXED_PATH * self.bodies.len() > broad_phase.sensors.len();
        let max_margin = if are_many { MAX_MARGIN * settings.length_scale } else { 0.0 };
        self.margin = 0.0;
        self.paths.clone_from(&AabbTree::default());
        for &(body, distance) in &self.bodies {
            let is_seen = |&it: &ShapeId| shapes.info[it].flags.contains(ShapeFlags::SENSOR_EVENTS);
            for shape in shapes.solids(bodies.poses[body].first_shape).filter(is_seen) {
                if distance <= max_margin {
                    self.margin = max(distance, self.margin);
                } else {
                    let path = paths.bounds(body, &shapes.geometry[shape]);
                    self.paths.insert_tagged(
                        path,
                        (shape, path),
                        broad_phase.tags_of(&shapes.info[shape]),
                    );
                }
            }
        }
    }

    /// The indexed shapes whose paths may overlap `aabb`, with the boxes of those paths.
    pub fn indexed_near(&self, aabb: Aabb, wanted: Tags) -> impl Iterator<Item = (ShapeId, Aabb)> {
        self.paths.query_tagged(aabb.into(), wanted)
    }
}

/// How a sensor moved in the step. The default stands for any move in which nothing can have crossed it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SensorMotion {
    /// The farthest that a point of it moved.
    pub length: f32,
    is_fast: bool,
    /// The move of all its points, or NaN if they did not share one straight move.
    pub translation: Vec2,
}

impl SensorMotion {
    pub fn of(sensor: ShapeId, paths: Paths<'_>, model: &Model) -> Self {
        let (body, geometry) = (model.shapes.info[sensor].body, &model.shapes.geometry[sensor]);
        if !(model.settings.enable_continuous && model.bodies.motion[body].is(BodyFlags::AWAKE)) {
            return Self::default();
        }
        let extent = geometry.extent(model.bodies.poses[body].local_center);
        Self::measure(body, extent.min, extent.max - geometry.form().radius(), paths)
    }

    /// [`Self::of`], for a circle about its body's origin. In a walking crowd it reads only the body's
    /// first cache line.
    #[inline]
    pub fn of_round(
        body: BodyId,
        radius: f32,
        paths: Paths<'_>,
        (model, discs): (&Model, &Discs),
        visitors: &FastVisitors,
    ) -> Self {
        let motion = &model.bodies.motion[body];
        // A sensor that is no thinner than its disc is fast only if the disc is.
        let is_calm = visitors.bodies.is_empty()
            && motion.is(BodyFlags::IN_GRID)
            && radius >= discs.grid.radius(motion.index as usize);
        if is_calm || !(model.settings.enable_continuous && motion.is(BodyFlags::AWAKE)) {
            return Self::default();
        }
        Self::measure(body, radius, model.bodies.poses[body].local_center.length(), paths)
    }

    /// The sensor's inner radius is `thickness`, and its core lies within `arm` of the centre of mass.
    fn measure(body: BodyId, thickness: f32, arm: f32, paths: Paths<'_>) -> Self {
        let bodies = paths.bodies;
        let straight = (arm == 0.0).then(|| paths.straight_translation(body)).flatten();
        let length = straight.map_or_else(|| paths.length(body, arm), Vec2::length);
        // A small sensor on a large body is fast before its body is.
        let thickness = min(thickness, bodies.poses[body].min_extent);
        let is_fast = length > bodies.min_safety_factor() * thickness
            && length > bodies.info[body].safety_factor * thickness;
        Self { length, is_fast, translation: straight.unwrap_or(Vec2::NAN) }
    }

    /// How far from the sensor a shape that crossed it may have ended, unless that shape is indexed. It
    /// is zero if no other can have crossed.
    #[inline]
    pub fn reach(&self, visitors: &FastVisitors) -> f32 {
        if self.is_fast || visitors.margin > 0.0 { self.length + visitors.margin } else { 0.0 }
    }
}

/// One sensor's path through the step.
pub(super) struct SensorPath<'a> {
    sensor: ShapeId,
    is_fast: bool,
    paths: Paths<'a>,
    visitors: &'a FastVisitors,
    model: &'a Model,
}

impl<'a> SensorPath<'a> {
    #[inline]
    pub fn new(sensor: ShapeId, motion: SensorMotion, scene: Scene<'a>) -> Self {
        let Scene { model, paths, fast_visitors: visitors, .. } = scene;
        Self { sensor, is_fast: motion.is_fast, paths, visitors, model }
    }

    /// A box that holds the shapes within [reach](SensorMotion::reach) that may have crossed the sensor.
    pub fn search_bounds(&self) -> Aabb {
        self.bounds().expanded(self.visitors.margin)
    }

    /// The shapes that crossed the sensor and may have ended far from it.
    pub fn indexed_visitors(&self, wanted: Tags) -> impl Iterator<Item = ShapeId> {
        let bounds = if self.visitors.paths.is_empty() { Aabb::EMPTY } else { self.bounds() };
        let near = self.visitors.indexed_near(bounds, wanted).map(|it| it.0);
        near.filter(|&visitor| self.has_met(visitor, 0.0))
    }

    /// Whether the sensor sees a shape, and touched it in the step after they began it apart. `gap` is
    /// a lower bound on their distance at the end.
    pub fn has_met(&self, visitor: ShapeId, gap: f32) -> bool {
        let Model { bodies, shapes, .. } = self.model;
        let pair = [self.sensor, visitor];
        let [own, other] = pair.map(|shape| shapes.info[shape].body);
        let is_fast = || {
            self.paths.length(other, bodies.poses[other].max_extent) > bodies.fast_distance(other)
        };
        let visitor_legs = self.paths.legs(other);
        let mut spans = (self.paths.legs(own))
            .flat_map(|leg| visitor_legs.clone().filter_map(move |it| leg.overlap(&it)));
        spans.any(|legs| {
            self.moved_apart_by(pair, &legs, if legs[0].times[1] == 1.0 { gap } else { 0.0 })
                && (self.is_fast || is_fast())
                && sees(self.sensor, visitor, self.model)
                && self.touch(pair, &legs)
        })
    }

    fn bounds(&self) -> Aabb {
        let shapes = &self.model.shapes;
        self.paths.bounds(shapes.info[self.sensor].body, &shapes.geometry[self.sensor])
    }

    /// Whether two shapes moved far enough against each other to have opened `gap`. Units that march
    /// side by side did not.
    fn moved_apart_by(&self, pair: [ShapeId; 2], legs: &[Leg; 2], gap: f32) -> bool {
        let [a, b] = legs.map(|leg| Travel::of(&leg.sweep));
        let turn = |side: usize, chord: f32| {
            let geometry = &self.model.shapes.geometry[pair[side]];
            let reach =
                || geometry.extent(legs[side].sweep.local_center).max - geometry.form().radius();
            if chord > 0.0 { chord * reach() } else { 0.0 }
        };
        a.translation.distance(b.translation) + turn(0, a.chord) + turn(1, b.chord)
            > gap + self.model.settings.tolerance.slop()
    }

    /// Whether two shapes that began their legs apart touched on them.
    fn touch(&self, pair: [ShapeId; 2], legs: &[Leg; 2]) -> bool {
        let [a, b] = pair.map(|shape| &self.model.shapes.geometry[shape]);
        let ([sweep_a, sweep_b], tolerance) =
            (legs.map(|it| it.sweep), self.model.settings.tolerance);
        let impact = collide::time_of_impact(a, &sweep_a, b, &sweep_b, 1.0, tolerance);
        let Impact::Hit { fraction, point, normal } = impact else { return false };
        // Shapes that start less than a slop apart hit at once, even if they then slide or part.
        fraction > 0.0
            || normal.dot(sweep_a.velocity_at(0.0, point) - sweep_b.velocity_at(0.0, point))
                > tolerance.speculative_distance()
                && (legs[0].times[0] > 0.0
                    || !collide::overlap(a, sweep_a.transform(0.0), b, sweep_b.transform(0.0)))
    }
}
