//! Which shapes touch: finding pairs, and remembering them from step to step.
//!
//! Two discs form a [pair](disc_pairs), which is a few numbers in flat arrays. Any other two shapes
//! form a [`Contact`], which is a record with a manifold.

mod broad_phase;
mod disc_pairs;
mod discs;
mod narrow_phase;
mod pair_strip;
mod placement;
mod record;
mod seams;
mod search;
mod sensor_index;
mod sieve;
mod store;
mod touches;

use glam::Vec2;

pub(crate) use broad_phase::BroadPhase;
pub(crate) use disc_pairs::DiscPairs;
pub(crate) use discs::{Disc, DiscState, Discs};
pub(crate) use pair_strip::{PairId, PairImpulse, PairStrip};
pub(crate) use record::{Contact, ContactPoint, ManifoldCache};
pub(crate) use seams::Touch;
pub(crate) use sensor_index::SensorIndex;
pub(crate) use store::Contacts;
pub(crate) use touches::Touches;

use crate::id::{BodyId, ShapeId};
use crate::math::Aabb;
use crate::storage::{Scratch, fieldwise_clone, slot};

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

/// The normal for two circles on one point: the one that they would have if each body lay at its
/// own tiny offset. The normals of a heap then agree with each other, and it spreads as a blob.
pub(crate) fn parting_direction(a: BodyId, b: BodyId) -> Vec2 {
    // Martin Roberts's R2 sequence, which covers a square evenly however many points are taken.
    let offset = |body| {
        let [x, y] = [0xc13f_a9a9_u32, 0x91e1_0da5].map(|step| slot(body).wrapping_mul(step));
        glam::UVec2::new(x, y).as_dvec2()
    };
    (offset(b) - offset(a)).as_vec2().normalize_or(Vec2::X)
}

/// Where every shape is indexed, and what it touches.
#[derive(Debug, Default)]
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

fieldwise_clone!(
    ContactGraph: broad_phase, contacts, discs, disc_pairs, touches, sensors, to_wake, candidates
);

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
