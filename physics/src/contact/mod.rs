//! Which shapes touch: finding pairs, and remembering them from step to step.
//!
//! Two discs form a [pair](disc_pairs), which is a few numbers in flat arrays. Any other two shapes
//! form a [`Contact`], which is a record with a manifold.

mod broad_phase;
mod disc_pairs;
mod discs;
mod placement;
mod record;
mod search;
mod sensor_index;
mod store;
mod touches;

use glam::Vec2;

pub(crate) use broad_phase::BroadPhase;
pub(crate) use disc_pairs::{DiscPairs, PairImpulse};
pub(crate) use discs::{Disc, Discs};
pub(crate) use record::{Contact, ContactPoint};
pub(crate) use sensor_index::SensorIndex;
pub(crate) use store::Contacts;
pub(crate) use touches::Touches;

use crate::id::{BodyId, ShapeId};
use crate::math::{Aabb, Rot};
use crate::storage::{Scratch, slot};

/// Two shapes, the lesser id first.
pub(crate) type ShapePair = [ShapeId; 2];

/// Puts two ids in order.
#[inline]
pub(crate) fn ordered<K: slotmap::Key>(a: K, b: K) -> [K; 2] {
    if slot(a) < slot(b) { [a, b] } else { [b, a] }
}

/// Sorts pairs of live shapes as their ids would, but faster.
#[inline]
fn sort_key(&[a, b]: &ShapePair) -> u64 {
    u64::from(slot(a)) << 32 | u64::from(slot(b))
}

/// The normal for two circles on one point. It varies with the bodies, so that a heap spreads into
/// a blob and not a line, and it reverses when they are swapped.
pub(crate) fn parting_direction(a: BodyId, b: BodyId) -> Vec2 {
    let [low, high] = ordered(a, b).map(slot);
    // Fibonacci hashing: multiples of the golden ratio spread evenly round the circle.
    let turn = (low.wrapping_mul(0x85eb_ca6b) ^ high).wrapping_mul(0x9e37_79b9);
    let direction = Rot::from_angle(turn as f32 * (std::f32::consts::TAU / u32::MAX as f32));
    if slot(a) == low { direction.x_axis() } else { -direction.x_axis() }
}

/// Where every shape is indexed, and what it touches.
#[derive(Clone, Debug, Default)]
pub(crate) struct ContactGraph {
    pub broad_phase: BroadPhase,
    pub contacts: Contacts,
    pub discs: Discs,
    pub disc_pairs: DiscPairs,
    pub touches: Touches,
    pub sensors: SensorIndex,
    /// Sleepers that something awake was found to touch.
    pub to_wake: Scratch<Vec<BodyId>>,
    candidates: Scratch<Vec<ShapePair>>,
}

impl ContactGraph {
    /// The solid shapes of enabled bodies, on either path, that may overlap `aabb`.
    pub fn shapes_near(&self, aabb: Aabb) -> impl Iterator<Item = ShapeId> {
        self.broad_phase.query(aabb).chain(self.discs.query(aabb).map(|disc| disc.shape))
    }

    /// The sensors of enabled bodies that may overlap `aabb`.
    pub fn sensors_near(&self, aabb: Aabb) -> impl Iterator<Item = ShapeId> {
        self.sensors.tree.query(aabb)
    }
}
