//! Which shapes touch: finding contacts, and remembering them from step to step.
//!
//! There is a store for each [kind](kind) of contact:
//!
//! - [`disc_pairs`]: two discs, as a few numbers in flat arrays.
//! - [`disc_shapes`]: a disc and any other shape, as one point in a flat list.
//! - [`manifolds`]: any other two shapes, as a record with up to two points.

mod clearance;
mod disc_pairs;
mod disc_shapes;
mod graph;
mod kind;
mod manifolds;
mod placed_pair;
mod seams;
mod tracker;

use std::hint::select_unpredictable;

use glam::Vec2;

pub(crate) use clearance::Approach;
pub(crate) use disc_pairs::{DiscPairs, PairId, PairImpulse, PairStrip, SavedPair};
pub(crate) use disc_shapes::{DiscContact, DiscContactFlags, DiscImpulses, DiscShapes};
pub(crate) use graph::{ContactGraph, SavedContacts, island_of};
pub(crate) use kind::{
    ContactKind, Context, Impulses, PerKind, PointImpulse, Touching, awake_index, for_each_kind,
};
pub(crate) use manifolds::{Contact, ManifoldCache, Manifolds};
pub(crate) use placed_pair::PlacedPair;
pub(crate) use seams::{MovingShape, moving_shape, static_sharp_polygon};
pub(crate) use tracker::{DestroyedShapes, PairTracker};

use crate::id::{BodyId, ShapeId};
use crate::storage::slot;

/// Two shapes, the lesser id first.
pub(crate) type ShapePair = [ShapeId; 2];

/// A body is *pressed* into a static one if they overlap by this share of its inner radius. Its
/// centre could then cross the surface at a speed too low for continuous collision to sweep it.
const PRESSED_DEPTH: f32 = 0.25;

/// Puts two ids in order.
#[inline]
pub(crate) fn ordered<K: slotmap::Key>(a: K, b: K) -> [K; 2] {
    let is_ordered = slot(a) < slot(b);
    [select_unpredictable(is_ordered, a, b), select_unpredictable(is_ordered, b, a)]
}

/// A key that orders pairs of live shapes as their ids do, and is faster to compare.
#[inline]
pub(crate) fn sort_key(&[a, b]: &[ShapeId; 2]) -> u64 {
    u64::from(slot(a)) << 32 | u64::from(slot(b))
}

/// The normal for two circles with the same centre: the one that they would have if each body had a
/// tiny offset, chosen by its id. The normals of many coincident circles are then consistent with
/// each other, and the circles spread out in all directions.
pub(crate) fn coincident_normal(a: BodyId, b: BodyId) -> Vec2 {
    // Martin Roberts's R2 sequence, which covers a square evenly however many points are taken.
    let offset = |body| {
        let [x, y] = [0xc13f_a9a9_u32, 0x91e1_0da5].map(|step| slot(body).wrapping_mul(step));
        glam::UVec2::new(x, y).as_dvec2()
    };
    (offset(b) - offset(a)).as_vec2().normalize_or(Vec2::X)
}
