//! Paths run at any angle. As in Theta*, a region's cost is measured straight from an *anchor*: a
//! goal, or the last bend on the way to one. A region inherits its neighbour's anchor if the line to
//! that passes through the link between them.

use physics::Vec2;
use serde::{Deserialize, Serialize};

use crate::graph::{Link, Region};
use crate::math::{max, min};
use crate::wire;

/// A bend is ignored if it adds less than this share of the distance from the link to the region's
/// centre. Otherwise a diagonal across open ground would bend at the corners of sectors.
const BEND_TOLERANCE: f32 = 0.06;

/// A point that the way leads straight to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Anchor {
    #[serde(with = "wire::point")]
    pub point: Vec2,
    /// The cost of the way on from the point.
    #[serde(with = "wire::amount")]
    pub cost: f32,
    /// The length of the way on, in nodes.
    #[serde(with = "wire::amount")]
    pub length: f32,
    /// The cost of each node on the way to the point.
    #[serde(with = "wire::amount")]
    pub rate: f32,
    /// Whether the way ends at a goal, and not just near one.
    pub reaches_goal: bool,
}

impl Anchor {
    /// The cost and the length of the whole way from a point.
    #[inline]
    pub fn measure(&self, from: Vec2) -> (f32, f32) {
        let distance = from.distance(self.point);
        (self.cost + self.rate * distance, self.length + distance)
    }

    /// The anchor for the region beyond `link`.
    #[inline]
    pub fn through(self, link: &Link) -> Self {
        let Link { ends: [start, end], region: Region { center, cost: rate, .. }, .. } = *link;
        // The shortest way that touches a line meets it where it divides the distance along the
        // line as the distances from the line are divided.
        let (along, [a, b]) = (end - start, [self.point - start, center - start]);
        let (off_a, off_b) = (along.perp_dot(a).abs(), along.perp_dot(b).abs());
        let meeting = a.lerp(b, off_a / max(off_a + off_b, 1e-6));
        let crossing = start
            + along * min(max(along.dot(meeting) / max(along.length_squared(), 1e-6), 0.0), 1.0);

        let (before, after) = (self.point.distance(crossing), crossing.distance(center));
        if rate == self.rate
            && before + after - self.point.distance(center) <= BEND_TOLERANCE * after
        {
            return self;
        }
        let (cost, length) = (self.cost + self.rate * before, self.length + before);
        Self { point: crossing, cost, length, rate, ..self }
    }
}
