//! Straight walls that seekers have found in their way, kept for the seekers that follow.
//!
//! An army behind a wall would otherwise have each of its units find every tile of that wall with a ray.
//! An *occluder* is a run of blockers' faces that lie end to end on one line. Like any shadow, it hides
//! only what a ray would find blocked, so no target depends on which occluders are known.

use arrayvec::ArrayVec;
use glam::Vec2;

use crate::geometry::{CollisionForm, Geometry};
use crate::id::ShapeId;
use crate::math::{Aabb, max};
use crate::query::{Query, QueryFilter};
use crate::spatial::Shadows;

/// How far from an occluder's line the ends of its faces may be, and how wide a gap between two faces,
/// in slops. A ray through such a gap passes within a slop of a corner, which blocks it.
const MAX_OFFSET: f32 = 0.125;
const MAX_GAP: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
struct Occluder {
    /// As seen from the front, the right end first.
    ends: [Vec2; 2],
    /// A unit vector to the front.
    normal: Vec2,
    /// The greatest radius of its shapes, by which they stand out from the line.
    radius: f32,
}

/// The occluders that were found last, the newest at the end.
#[derive(Debug, Default)]
pub(super) struct Occluders {
    known: ArrayVec<Occluder, { Shadows::MAX_WEDGES }>,
    /// The filter that their shapes pass.
    filter: QueryFilter,
}

impl Occluders {
    pub fn clear(&mut self) {
        self.known.clear();
    }

    /// The shadows that they cast for an eye which is blocked by `blockers`, within `range`.
    pub fn shadows(&self, blockers: Query<'_>, eye: Vec2, range: f32) -> Shadows {
        let (mut shadows, slop) = (Shadows::new(eye), blockers.model.settings.tolerance.slop());
        let known = if blockers.filter == self.filter { &self.known[..] } else { &[] };
        for &Occluder { ends, normal, radius } in known {
            let (ends, error) = (ends.map(|end| end - eye), rounding(ends, eye));
            let distance = -normal.dot(ends[0]);
            if error < 0.25 * slop && radius + slop < distance && distance < range {
                shadows.add_wedge(ends, normal, 3.0 * slop);
            }
        }
        shadows
    }

    /// Adds the occluder of a shape that has blocked a line from `eye`, unless it is known or has no face
    /// toward the eye. It is followed for about `range` to either side.
    pub fn add(&mut self, blockers: Query<'_>, shape: ShapeId, eye: Vec2, range: f32) {
        if std::mem::replace(&mut self.filter, blockers.filter) != blockers.filter {
            self.known.clear();
        }
        let Some(mut occluder) = Occluder::facing(blockers, shape, eye) else { return };
        let slop = blockers.model.settings.tolerance.slop();
        if self.known.iter().any(|it| it.contains(&occluder, slop)) {
            return;
        }
        let origin = occluder.ends[0];
        for side in 0..2 {
            while occluder.ends[side].distance(eye) < 2.0 * range
                && occluder.extend(side, origin, blockers)
            {}
        }
        if self.known.is_full() {
            self.known.remove(0);
        }
        self.known.push(occluder);
    }
}

impl Occluder {
    /// The face of a shape that is turned most squarely to `eye`.
    fn facing(blockers: Query<'_>, shape: ShapeId, eye: Vec2) -> Option<Self> {
        let clearance = |face: &Self| face.normal.dot(eye - face.ends[0]);
        Self::faces(blockers, shape).max_by(|a, b| clearance(a).total_cmp(&clearance(b)))
    }

    /// The faces of a shape's core that block a ray from their front.
    fn faces(blockers: Query<'_>, shape: ShapeId) -> impl Iterator<Item = Self> {
        let (geometry, at) = blockers.placed(shape);
        let (vertices, radius) = match geometry.form() {
            CollisionForm::Bounded(convex) => (convex.vertices, convex.radius),
            CollisionForm::Unbounded(_) => (&[][..], 0.0),
        };
        let count = if matches!(geometry, Geometry::ChainSegment(_)) { 1 } else { vertices.len() };
        (0..count).filter_map(move |index| {
            // The vertices go counterclockwise, so from outside the second is on the right.
            let [left, right] = [vertices[index], vertices[(index + 1) % vertices.len()]];
            let normal = at.rotation * (left - right).try_normalize()?.perp();
            Some(Self { ends: [at.world_point(right), at.world_point(left)], normal, radius })
        })
    }

    /// Whether the other lies on this one.
    fn contains(&self, other: &Self, slop: f32) -> bool {
        let [right, left] = self.ends;
        let is_on = |end: Vec2| {
            self.normal.dot(end - right).abs() < slop && (end - right).dot(end - left) <= 0.0
        };
        self.normal.dot(other.normal) > 0.0 && other.ends.into_iter().all(is_on)
    }

    /// Moves one end to the far end of a face that continues the line through `origin`, if any does.
    fn extend(&mut self, side: usize, origin: Vec2, blockers: Query<'_>) -> bool {
        let (end, slop) = (self.ends[side], blockers.model.settings.tolerance.slop());
        let outward = if side == 0 { self.normal.perp() } else { -self.normal.perp() };
        let is_on_line = |point: Vec2| self.normal.dot(point - origin).abs() <= MAX_OFFSET * slop;
        let continues = |face: &Self| {
            face.normal.dot(self.normal) > 0.0
                && face.ends.into_iter().all(is_on_line)
                && outward.dot(face.ends[1 - side] - end) <= MAX_GAP * slop
                && outward.dot(face.ends[side] - end) > slop
        };
        let near = blockers.near(Aabb::around(end, slop).into());
        let next = near.flat_map(|shape| Self::faces(blockers, shape)).find(continues);
        next.inspect(|next| {
            (self.ends[side], self.radius) = (next.ends[side], max(self.radius, next.radius));
        })
        .is_some()
    }
}

/// A bound on the rounding error of an occluder's ends, as seen from `eye`.
fn rounding([right, left]: [Vec2; 2], eye: Vec2) -> f32 {
    4.0 * f32::EPSILON * right.abs().max(left.abs()).max(eye.abs()).max_element()
}
