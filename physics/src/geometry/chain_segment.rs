use glam::Vec2;

use super::{Segment, limits};
use crate::error::Result;

/// One segment of a chain. It is one-sided and knows its neighbours, so that shapes slide over the
/// shared vertices without catching. It has no mass.
///
/// It collides on the right of the way from its first point to its second. An anticlockwise loop
/// therefore keeps shapes out, and a clockwise loop keeps them in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "b2ChainSegment")]
pub struct ChainSegment {
    segment: Segment,
    ghosts: [Vec2; 2],
    neighbor_normals: [Vec2; 2],
}

impl ChainSegment {
    /// The segment from `a` to `b` of a chain that comes from `before` and goes on to `after`.
    ///
    /// Repeat `a` as `before`, or `b` as `after`, to make that end a free tip.
    ///
    /// # Errors
    /// If `a` and `b` coincide, or a point is outside the [limits](crate::Geometry#limits).
    pub fn new(
        before: impl Into<Vec2>,
        a: impl Into<Vec2>,
        b: impl Into<Vec2>,
        after: impl Into<Vec2>,
    ) -> Result<Self> {
        let segment = Segment::new(a, b)?;
        let [a, b] = segment.points();
        let (before, after) = (limits::point("before", before)?, limits::point("after", after)?);
        // A free tip is treated as a chain that doubles back, so its neighbour's normal is the
        // opposite of this segment's.
        let normal = |name, from: Vec2, to: Vec2| {
            if from == to { Ok(-segment.normal()) } else { limits::edge_normal(name, from, to) }
        };
        let neighbor_normals = [
            normal("distance from before to a", before, a)?,
            normal("distance from b to after", b, after)?,
        ];
        Ok(Self { segment, ghosts: [before, after], neighbor_normals })
    }

    /// The part that collides. Its [normal](Segment::normal) faces the open side.
    #[inline]
    pub fn segment(&self) -> &Segment {
        &self.segment
    }

    /// The chain's points before and after this segment: its ghost vertices.
    #[inline]
    pub fn ghosts(&self) -> [Vec2; 2] {
        self.ghosts
    }

    /// The normals of the segments before and after this one.
    #[inline]
    pub(crate) fn neighbor_normals(&self) -> [Vec2; 2] {
        self.neighbor_normals
    }

    /// The normal that the chain as a whole has in place of `normal`, which is one of the plain
    /// segment's. Only a convex vertex has other normals than the face's: those up to the neighbour's.
    pub(crate) fn smoothed_normal(&self, normal: Vec2) -> Vec2 {
        let face = self.segment.normal();
        // `turn` is positive for a rotation from the face's normal toward the end that `normal`
        // leans to.
        let end = usize::from(face.perp_dot(normal) > 0.0);
        let turn = |from: Vec2, to| if end == 1 { from.perp_dot(to) } else { -from.perp_dot(to) };
        let neighbor = self.neighbor_normals[end];
        if turn(face, neighbor) <= 0.0 && neighbor != -face {
            face
        } else if turn(normal, neighbor) < 0.0 {
            neighbor
        } else {
            normal
        }
    }

    /// Whether the chain bends toward its open side at either end.
    #[inline]
    pub(crate) fn has_concave_end(&self) -> bool {
        let (face, [before, after]) = (self.segment.normal(), self.neighbor_normals);
        (before.perp_dot(face) < 0.0) | (face.perp_dot(after) < 0.0)
    }

    /// Whether a local point is on the side that does not collide.
    #[inline]
    pub(crate) fn is_behind(&self, point: Vec2) -> bool {
        self.segment.normal().dot(point - self.segment.points()[0]) < 0.0
    }
}
