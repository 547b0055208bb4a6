//! Finds the time of impact of a fast shape with another shape.

use glam::Vec2;

use crate::broad_phase::BroadPhase;
use crate::collide::{self, Impact, Sweep};
use crate::contact::moving_shape;
use crate::geometry::{Circle, Geometry};
use crate::id::ShapeId;
use crate::model::{Model, Motion};

/// The radius of a [core circle](core), as a share of its shape's inner radius.
pub(super) const CORE_SHARE: f32 = 0.25;

/// The *core circle*: a small circle at a shape's centroid, which no wall may reach even if the
/// shape overlaps it. A segment is too thin to have one.
pub(super) fn core(geometry: &Geometry) -> Option<Circle> {
    let centroid = geometry.centroid();
    Circle::new(centroid, CORE_SHARE * geometry.extent(centroid).min).ok()
}

/// The first impact of a body's sweep.
#[derive(Clone, Copy, Debug)]
pub(super) struct EarliestHit {
    fraction: f32,
    /// The fast shape and the target. They break ties, so that the trees' layout has no effect.
    shapes: [ShapeId; 2],
    /// The translation of the target's point of impact in the rest of the step.
    target_translation: Vec2,
}

impl EarliestHit {
    /// The sweep up to this moment. The body then moves with its target for the rest of the step, or
    /// the target would pass through it.
    pub fn cut(&self, sweep: &Sweep, motion: &Motion) -> Sweep {
        Sweep {
            end_center: sweep.start_center
                + motion.unlocked(self.fraction * sweep.translation() + self.target_translation),
            end_rotation: sweep.transform(self.fraction).rotation,
            ..*sweep
        }
    }
}

/// What a body's sweeps have found so far.
#[derive(Debug, Default)]
pub(super) struct SweepResult {
    pub hit: Option<EarliestHit>,
    /// Some shape began so deep in another that no sweep could tell where to stop it.
    started_overlapped: bool,
}

impl SweepResult {
    pub fn needs_guard(&self) -> bool {
        self.started_overlapped || self.hit.is_some_and(|hit| hit.target_translation != Vec2::ZERO)
    }
}

/// A solid shape of a fast body.
pub(super) struct FastShape<'a> {
    pub shape: ShapeId,
    pub sweep: &'a Sweep,
    pub model: &'a Model,
    pub broad_phase: &'a BroadPhase,
}

impl FastShape<'_> {
    /// Sweeps against `target`, and keeps the earlier of its hit and the one in `result`.
    pub fn sweep_against(
        &self,
        target: ShapeId,
        target_sweep: impl FnOnce() -> Sweep,
        result: &mut SweepResult,
    ) {
        let Self { shape, sweep, model, .. } = *self;
        if !model.can_collide(shape, target) {
            return;
        }
        let (target_sweep, geometry) = (target_sweep(), &model.shapes.geometry);
        let sweep_of = |moving: &Geometry| {
            collide::time_of_impact(
                &geometry[target],
                &target_sweep,
                moving,
                sweep,
                1.0,
                model.settings.tolerance,
            )
        };

        let (fraction, point, normal) = match sweep_of(&geometry[shape]) {
            Impact::Separated => return,
            Impact::Hit { fraction, point, normal }
                if fraction > 0.0
                    && !self.is_grazing(target, &target_sweep, fraction, point, normal) =>
            {
                (fraction, point, normal)
            }
            // A shape that already touches must be free to slide and to leave.
            _ => match core(&geometry[shape]).map(|core| sweep_of(&core.into())) {
                None | Some(Impact::Separated) => return,
                Some(Impact::Hit { fraction, point, normal }) if fraction > 0.0 => {
                    (fraction, point, normal)
                }
                Some(_) => return result.started_overlapped = true,
            },
        };

        let shapes = [shape, target];
        if result.hit.is_none_or(|hit| (fraction, shapes) < (hit.fraction, hit.shapes))
            && model.passes_pre_solve([target, shape], point, normal, 0.0)
        {
            result.hit = Some(EarliestHit {
                fraction,
                shapes,
                target_translation: remaining_translation(&target_sweep, fraction, point),
            });
        }
    }

    /// Whether a hit is only that of a body sliding onto the next piece of the ground. Stopping at
    /// each such hit would make it stutter.
    fn is_grazing(
        &self,
        target: ShapeId,
        target_sweep: &Sweep,
        fraction: f32,
        point: Vec2,
        normal: Vec2,
    ) -> bool {
        let Model { settings, bodies, shapes, .. } = self.model;
        let approach = remaining_translation(target_sweep, fraction, point)
            - remaining_translation(self.sweep, fraction, point);
        // A fast body may still approach this surface slowly, and a contact can handle that.
        let body = shapes.info[self.shape].body;
        let slow = bodies.info[body].safety_factor * bodies.poses[body].min_extent;
        let is_tangential = |normal: Vec2| {
            let depth = normal.dot(approach).abs();
            depth < 2.0 * settings.tolerance.slop() || depth < (1.0 - fraction) * slow
        };
        if let Geometry::ChainSegment(link) = &shapes.geometry[target] {
            return is_tangential(target_sweep.end_rotation * link.segment().normal());
        }
        let at = bodies.transform(shapes.info[target].body);
        let moving = moving_shape(self.shape, self.model, &self.broad_phase.trees);
        is_tangential(normal) || moving.smoothed_normal((target, at), point, normal, 0.0).is_some()
    }
}

/// How far a point of a body moves in the rest of its sweep. `point` is where it is at `fraction`.
fn remaining_translation(sweep: &Sweep, fraction: f32, point: Vec2) -> Vec2 {
    let translation = (1.0 - fraction) * sweep.translation();
    if sweep.start_rotation == sweep.end_rotation {
        return translation;
    }
    let arm = point - (sweep.end_center - translation);
    let turn = sweep.end_rotation * sweep.transform(fraction).rotation.inverse();
    translation + (turn * arm - arm)
}
