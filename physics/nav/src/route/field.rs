//! The flow field of one region: which way to walk from each of its nodes, and how far it is.

use physics::Vec2;
use serde::{Deserialize, Serialize};

use super::targets::Target;
use crate::graph::Node;
use crate::math::max;
use crate::terrain::{SECTOR_TILES, index_in_sector};
use crate::wire;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Field {
    /// The region's rank in the search.
    #[serde(with = "wire::amount")]
    pub rank: f32,
    pub reaches_goal: bool,
    pub flow: Flow,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Flow {
    /// On open ground, the way leads straight to a point, and then `length` further.
    Straight {
        #[serde(with = "wire::point")]
        point: Vec2,
        #[serde(with = "wire::amount")]
        length: f32,
    },
    /// An arrow for each node of the sector, and the targets that some of them aim at.
    Arrows { arrows: Vec<Arrow>, targets: Vec<Target> },
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Arrow {
    /// A unit vector times 127, or zero to aim at the nearest target.
    direction: [i8; 2],
    /// The length of the way from the middle of the node.
    #[serde(with = "wire::amount")]
    length: f32,
}

impl Arrow {
    pub fn new(direction: Vec2, length: f32) -> Self {
        Self { direction: (direction.normalize_or_zero() * 127.0).as_i8vec2().to_array(), length }
    }
}

/// The way on from one point. Lengths are in nodes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    /// A unit vector, or zero at the very end.
    pub direction: Vec2,
    pub length: f32,
    /// Falls whenever the way enters another region.
    pub rank: f32,
    pub reaches_goal: bool,
}

impl Field {
    pub fn is_valid(&self) -> bool {
        !matches!(&self.flow, Flow::Arrows { arrows, .. } if arrows.len() != SECTOR_TILES)
    }

    /// The way on for a unit at `point`, which follows `node`. It has `play` on each side within its
    /// footprint, and is `radius` wide.
    #[inline]
    pub fn sample(&self, node: Node, point: Vec2, play: f32, radius: f32) -> Sample {
        let sample = |direction, length| Sample {
            direction,
            length,
            rank: self.rank,
            reaches_goal: self.reaches_goal,
        };
        let straight = |aim: Vec2, beyond| {
            let distance = aim.distance(point);
            sample((aim - point).normalize_or_zero(), distance + beyond)
        };
        let (arrow, targets) = match &self.flow {
            &Flow::Straight { point, length } => return straight(point, length),
            Flow::Arrows { arrows, targets } => (arrows[index_in_sector(node.at)], targets),
        };
        let offset = point - (node.at.as_vec2() + 0.5);
        let [x, y] = arrow.direction;
        if [x, y] == [0; 2] {
            let distance = |target: &&Target| target.point.distance_squared(point).to_bits();
            let Some(target) = targets.iter().min_by_key(distance) else {
                return sample(Vec2::ZERO, 0.0);
            };
            let middle = target.node().as_vec2() + 0.5;
            let aim = if target.is_goal && !target.is_at_edge {
                target.point
            } else {
                target.point.clamp(middle - play, middle + play)
            };
            return Sample { reaches_goal: target.is_goal, ..straight(aim, 0.0) };
        }

        let direction = Vec2::new(x.into(), y.into()).normalize();
        let length = max(arrow.length - direction.dot(offset), 0.5);
        let correction = if offset.abs().max_element() > 0.5 {
            // The unit is off the passable nodes, and makes for this one.
            offset
        } else if node.clearance == 1 && (x == 0 || y == 0) {
            // Along a wall, and into a gap, the unit lines up with the node so as to miss corners.
            let excess = offset - offset.clamp(Vec2::splat(-play), Vec2::splat(play));
            excess.reject_from_normalized(direction) / max(radius, 0.25)
        } else {
            return sample(direction, length);
        };
        sample((direction - correction).normalize_or(direction), length)
    }
}
