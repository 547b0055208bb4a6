//! Carries manifolds along with their bodies, eight at a time. See [`ManifoldCache`].
//!
//! [`ManifoldCache`]: super::ManifoldCache

use glam::Vec2;

use super::Contact;
use crate::math::both;
use crate::model::{Bodies, BodyFlags};
use crate::simd::*;

/// The sine of the greatest relative turn for which a manifold is recycled: about four degrees.
const MAX_RECYCLED_TURN: f32 = 0.07;

/// A manifold with a gap is computed again as that closes, if its bodies have slid by more than this
/// share of their allowance.
const MAX_SLIDE_TO_TOUCH: f32 = 0.25;

/// The least and the greatest angle, in radians, by which [anchors may lag](anchors_may_lag) behind
/// their bodies.
const ANCHOR_LAG: [f32; 2] = [0.01, 0.2];

/// Between those bounds, anchors may lag by this many times the overlap.
const ANCHOR_LAG_PER_OVERLAP: f32 = 30.0;

/// What the flags of eight contacts and their bodies say.
pub(super) struct Status<S: Simd> {
    /// Whether each point exists.
    pub has_point: [mask32x8<S>; 2],
    /// Both bodies are awake.
    pub is_awake: mask32x8<S>,
    /// Both are dynamic.
    is_dynamic: mask32x8<S>,
    is_edited: mask32x8<S>,
}

impl<S: Simd> Status<S> {
    #[inline(always)]
    pub fn new(simd: S, contacts: [&Contact; LANES], bodies: &Bodies) -> Self {
        let flags =
            u32x8::simd_from(simd, map_lanes(contacts, |it| shared_flags(it, bodies).bits()));
        let counts = u32x8::simd_from(simd, map_lanes(contacts, |it| it.point_count.into()));
        Self {
            has_point: [counts.simd_gt(0), counts.simd_gt(1)],
            is_awake: (flags & BodyFlags::AWAKE.bits()).simd_gt(0),
            is_dynamic: (flags & BodyFlags::DYNAMIC.bits()).simd_gt(0),
            is_edited: (flags & BodyFlags::EDITED.bits()).simd_gt(0),
        }
    }
}

/// The poses of the bodies of eight contacts. A rotation is a cosine and a sine.
pub(super) struct Poses<S: Simd> {
    rotations: [Vec2x8<S>; 2],
    /// The second body's centre and rotation, as seen from the first's.
    position: Vec2x8<S>,
    rotation: Vec2x8<S>,
}

impl<S: Simd> Poses<S> {
    #[inline(always)]
    pub fn new(simd: S, contacts: [&Contact; LANES], bodies: &Bodies) -> Self {
        let pose = |body| [bodies.motion[body].center, bodies.rotation(body).x_axis()];
        let [center_a, rotation_a] = vectors(simd, contacts, |it| pose(it.bodies[0]));
        let [center_b, rotation_b] = vectors(simd, contacts, |it| pose(it.bodies[1]));
        Self {
            rotations: [rotation_a, rotation_b],
            position: unrotated(center_b - center_a, rotation_a),
            rotation: unrotated(rotation_b, rotation_a),
        }
    }
}

/// The manifolds of eight contacts at their bodies' present poses. Each mask has a bit for each lane.
pub(super) struct Recycled {
    /// The lanes that need no full update: nothing was edited, and the bodies have hardly moved
    /// against each other.
    pub valid: u64,
    /// The normal, and each point's separation.
    manifolds: [Quad; LANES],
    /// The lanes whose anchors must be turned with their bodies.
    turned: u64,
    /// Each body's cosine and sine.
    rotations: [Quad; LANES],
}

impl Recycled {
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        contacts: [&Contact; LANES],
        status: &Status<S>,
        poses: Poses<S>,
    ) -> Self {
        let Poses { rotations: [rotation_a, rotation_b], position, rotation } = poses;
        let [Vec2x8 { x: allowance, y: reach }, normal] = vectors(simd, contacts, |it| {
            [Vec2::new(it.cached.allowance, it.cached.reach), it.cached.normal]
        });
        let [old_position, old_rotation] = vectors(simd, contacts, |it| {
            [it.cached.pose.position, it.cached.pose.rotation.x_axis()]
        });
        let (shift, turn) = (position - old_position, unrotated(rotation, old_rotation));
        let left = allowance - reach * turn.y.abs();
        let has_moved = turn.x.simd_lt(0.0)
            | turn.y.abs().simd_gt(MAX_RECYCLED_TURN)
            | left.simd_lt(0.0)
            | shift.dot(shift).simd_gt(left * left);

        let [old, _] = vectors(simd, contacts, |it| [it.cached.separations.into(), Vec2::ZERO]);
        let (old, normal_in_b) = ([old.x, old.y], unrotated(normal, rotation));
        let separations = both(
            [0, 1],
            #[inline(always)]
            |point| {
                let [on_a, on_b] = vectors(simd, contacts, |it| it.cached.anchors[point]);
                old[point] + ((position - on_a).dot(normal) + on_b.dot(normal_in_b))
            },
        );
        let least = deepest(separations, status.has_point);
        // A manifold's plane is endless. Shapes that have slid along it may have passed each other.
        let may_have_passed = deepest(old, status.has_point).simd_gt(0.0)
            & least.simd_le(0.0)
            & shift.cross(normal).abs().simd_gt(allowance * MAX_SLIDE_TO_TOUCH);
        let is_outdated = allowance.simd_eq(0.0) | status.is_edited | has_moved | may_have_passed;

        let anchors = vectors(simd, contacts, |it| it.points[0].anchors);
        let lags =
            status.is_dynamic & anchors_may_lag(old_position.rotated(rotation_a), anchors, -least);
        let normal = normal.rotated(rotation_a);
        let (mut manifolds, mut rotations) = Default::default();
        store_quads([normal.x, normal.y, separations[0], separations[1]], &mut manifolds);
        store_quads([rotation_a.x, rotation_a.y, rotation_b.x, rotation_b.y], &mut rotations);
        Self {
            valid: (!is_outdated).to_bitmask(),
            manifolds,
            turned: (!lags).to_bitmask(),
            rotations,
        }
    }

    /// Updates the contact of a valid lane.
    #[inline(always)]
    pub fn store(&self, lane: usize, contact: &mut Contact) {
        let Quad([x, y, first, second]) = self.manifolds[lane];
        contact.normal = Vec2::new(x, y);
        [contact.points[0].separation, contact.points[1].separation] = [first, second];
        if self.turned >> lane & 1 == 1 {
            let Quad([cos_a, sin_a, cos_b, sin_b]) = self.rotations[lane];
            let [a, b] = [Vec2::new(cos_a, sin_a), Vec2::new(cos_b, sin_b)];
            for (point, [on_a, on_b]) in contact.points.iter_mut().zip(contact.cached.anchors) {
                point.anchors = [a.rotate(on_a), b.rotate(on_b)];
            }
        }
    }
}

/// The flags that both bodies have, and `EDITED` if either has or the contact needs a check.
#[inline(always)]
fn shared_flags(contact: &Contact, bodies: &Bodies) -> BodyFlags {
    let [a, b] = both(contact.bodies, |body| bodies.motion[body].flags);
    let checked = if contact.needs_check { BodyFlags::EDITED } else { BodyFlags::empty() };
    a & b | (a | b) & BodyFlags::EDITED | checked
}

/// Two vectors of each contact.
#[inline(always)]
fn vectors<S: Simd>(
    simd: S,
    contacts: [&Contact; LANES],
    read: impl Fn(&Contact) -> [Vec2; 2],
) -> [Vec2x8<S>; 2] {
    let [ax, ay, bx, by] = columns(
        simd,
        #[inline(always)]
        |lane| {
            let [a, b] = read(contacts[lane]);
            Quad([a.x, a.y, b.x, b.y])
        },
    );
    [Vec2x8 { x: ax, y: ay }, Vec2x8 { x: bx, y: by }]
}

/// Undoes [`Vec2x8::rotated`].
#[inline(always)]
fn unrotated<S: Simd>(vector: Vec2x8<S>, by: Vec2x8<S>) -> Vec2x8<S> {
    Vec2x8 { x: by.dot(vector), y: by.cross(vector) }
}

/// The least of the separations of the points that exist. It is infinite if there is none.
#[inline(always)]
fn deepest<S: Simd>([first, second]: [f32x8<S>; 2], exists: [mask32x8<S>; 2]) -> f32x8<S> {
    let none = f32x8::splat(first.simd, f32::INFINITY);
    min(exists[0].select(first, none), exists[1].select(second, none))
}

/// Whether a recycled contact between two dynamic bodies keeps its anchors. `between` is the line from
/// one centre to the other, as it was cached, and turned with the first body.
///
/// Contacts are springs, so a tower of boxes is an elastic column. If the lever arms followed its
/// lean, it would buckle under its own weight from 15 boxes on, as a rigid tower does not. The
/// lean that the springs allow grows with their compression, and so does the lag that ignores it.
/// A contact with a light load, or with a body that has no such lean, keeps its true lever arms.
#[inline(always)]
fn anchors_may_lag<S: Simd>(
    between: Vec2x8<S>,
    [on_a, on_b]: [Vec2x8<S>; 2],
    overlap: f32x8<S>,
) -> mask32x8<S> {
    let (lag, by_load) = (between - (on_a - on_b), max(overlap, 0.0) * ANCHOR_LAG_PER_OVERLAP);
    let [least, most] = both(ANCHOR_LAG, |angle| angle * angle);
    let length_squared = between.dot(between);
    lag.dot(lag).simd_lt(min(max(by_load * by_load, length_squared * least), length_squared * most))
}
