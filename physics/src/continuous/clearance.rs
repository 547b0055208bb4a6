//! A cheap bound on how deep a moving shape gets into another, which spares most pairs a time of
//! impact. It looks for a face of the target that the shape stays outside of.

use glam::Vec2;

use super::paths::Travel;
use crate::collide::Sweep;
use crate::geometry::{CollisionForm, Convex};
use crate::math::{Rot, Transform, both, max, min};

/// A body's motion as a target sees it, in the target's frame.
pub(super) struct RelativeMotion {
    centers: [Vec2; 2],
    rotations: [Rot; 2],
    local_center: Vec2,
    /// How far the centre may stray from the line between its ends, as the target turns.
    center_bulge: f32,
    /// The sum of the two bodies' [chords](Travel::chord).
    chord: f32,
}

/// How near a shape comes to one face of the target.
#[derive(Clone, Copy)]
pub(super) struct Clearance {
    /// A lower bound on their separation throughout the motion.
    pub separation: f32,
    /// How much nearer the shape ends than it starts.
    pub approach: f32,
}

/// A point at radius r that turns by θ leaves its chord by at most r·θ²/8. Up to half a turn, θ is at
/// most π/2 times the chord c of the unit circle, so that is less than this times r·c².
const BULGE: f32 = 0.31;

impl RelativeMotion {
    #[inline]
    pub fn new(sweep: &Sweep, target: &Sweep) -> Self {
        let inverses = both([target.start_rotation, target.end_rotation], Rot::inverse);
        let arms = [sweep.start_center - target.start_center, sweep.end_center - target.end_center];
        let turn = Travel::of(target).chord;
        let center_bulge = if turn == 0.0 {
            0.0
        } else {
            // The centre's acceleration in the turning frame is at most θ²·|arm| + 2·θ·|arm′|.
            let arm = max(arms[0].length_squared(), arms[1].length_squared()).sqrt();
            BULGE * turn * turn * arm + 0.4 * turn * arms[0].distance(arms[1])
        };
        Self {
            centers: both([0, 1], |end| inverses[end] * arms[end] + target.local_center),
            rotations: [inverses[0] * sweep.start_rotation, inverses[1] * sweep.end_rotation],
            local_center: sweep.local_center,
            center_bulge,
            chord: turn + Travel::of(sweep).chord,
        }
    }

    /// The farthest that a point within `reach` of the body's centre moves.
    #[inline]
    pub fn distance(&self, reach: f32) -> f32 {
        let turn = self.rotations[0].x_axis().distance(self.rotations[1].x_axis());
        self.centers[0].distance(self.centers[1]) + turn * reach
    }

    /// Whether the body's centre stays farther than `distance` from the target.
    #[inline]
    pub fn center_stays_beyond(&self, target: CollisionForm, distance: f32) -> bool {
        let mut is_beyond = false;
        for_each_face(target, self.centers[1], |normal, offset| {
            let height = min(normal.dot(self.centers[0]), normal.dot(self.centers[1])) - offset;
            is_beyond |= height - self.center_bulge > distance;
        });
        is_beyond
    }

    /// The clearance of a shape of the body from the face that it stays farthest outside of. `reach`
    /// bounds the distance from the body's centre to the shape's core.
    pub fn clearance(&self, shape: Convex, reach: f32, target: CollisionForm) -> Clearance {
        let bulge = self.center_bulge + BULGE * self.chord * self.chord * reach;
        let mut best = Clearance { separation: f32::NEG_INFINITY, approach: 0.0 };
        for_each_face(target, self.centers[1], |normal, offset| {
            let [start, end] = both([0, 1], |end| {
                let inward = self.rotations[end].inverse() * -normal;
                let depth = shape.support_distance(inward) - inward.dot(self.local_center);
                normal.dot(self.centers[end]) - offset - depth - shape.radius
            });
            let separation = min(start, end) - bulge;
            if separation > best.separation {
                best = Clearance { separation, approach: start - end };
            }
        });
        best
    }
}

/// A lower bound on the separation of a shape from a target, in whose frame it has `pose`.
pub(super) fn face_separation(shape: CollisionForm, pose: Transform, target: CollisionForm) -> f32 {
    let CollisionForm::Bounded(shape) = shape else { return f32::NEG_INFINITY };
    let mut best = f32::NEG_INFINITY;
    for_each_face(target, pose.position, |normal, offset| {
        let depth = shape.support_distance(pose.rotation.inverse() * -normal) + shape.radius;
        best = max(normal.dot(pose.position) - offset - depth, best);
    });
    best
}

/// Visits the normal and offset of some lines that have all of the target behind them. A circle has
/// one, which faces `toward`.
#[inline]
fn for_each_face(target: CollisionForm, toward: Vec2, mut visit: impl FnMut(Vec2, f32)) {
    match target {
        CollisionForm::Unbounded(plane) => visit(plane.normal(), plane.offset()),
        CollisionForm::Bounded(Convex { vertices: &[center], radius, .. }) => {
            let normal = (toward - center).normalize_or(Vec2::X);
            visit(normal, normal.dot(center) + radius);
        }
        CollisionForm::Bounded(Convex { vertices, normals, radius }) => {
            for (&normal, &vertex) in normals.iter().zip(vertices) {
                visit(normal, normal.dot(vertex) + radius);
            }
        }
    }
}
