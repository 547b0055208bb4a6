//! Contact modification: what a push rule does to a contact, in lanes. Every kind of contact uses it.

use glam::Vec2;

use super::StepParams;
use super::schedule::used_lanes;
use crate::id::BodyId;
use crate::model::{BodyFlags, Model};
use crate::simd::*;

/// A body that feels less than its share of a contact makes energy, and one that feels nothing
/// pushes with infinite strength, through walls too. So the acceleration that it can give is
/// limited, in m/s². While it moves, the limit is what nudges a queue of some thirty units along, and
/// is too little to shoot one out of a pinch.
const NUDGE_ACCELERATION: f32 = 300.0;

/// While it stands, it only resists, and holds back a crowd some three hundred deep.
pub(super) const STAND_ACCELERATION: f32 = 3000.0;

/// The speed in m/s above which a body counts as moving.
const MOVING_SPEED: f32 = 0.25;

/// A slanted normal lets bodies slide into each other with no work done. Immovable bodies do not give
/// way, so a deep overlap between them would shoot one out of a pinch. Their slip fades out over this
/// depth, in metres.
const IMMOVABLE_SLIP_DEPTH: f32 = 0.04;

/// The limit of a contact that both bodies feel alike.
pub(super) const NO_LIMIT: f32 = f32::MAX;

/// A body as the rules see it: the velocity that it wants, its speed squared, and its class's index.
#[inline(always)]
pub(super) fn modification_input(
    body: BodyId,
    (velocity, flags): (Vec2, BodyFlags),
    model: &Model,
) -> Quad {
    let Model { bodies, drives, push_rules, .. } = model;
    let Vec2 { x, y } =
        if flags.contains(BodyFlags::DRIVEN) { drives.motors[body].target } else { velocity };
    Quad([x, y, velocity.length_squared(), push_rules.class_index(bodies.classes[body]) as f32])
}

/// The rules of eight contacts.
pub(super) struct Modification<S: Simd> {
    /// The factor on each body's inverse mass.
    pub scales: [f32x8<S>; 2],
    pub normal: Vec2x8<S>,
    /// The greatest change of relative velocity in a sub-step. Zero if neither body may move the
    /// other, as such a contact has its own solver.
    pub limit: f32x8<S>,
}

impl<S: Simd> Modification<S> {
    /// `a` and `b` hold the columns of [`modification_input`].
    #[inline(always)]
    pub fn new(
        a: [f32x8<S>; 4],
        b: [f32x8<S>; 4],
        (normal, separation): (Vec2x8<S>, f32x8<S>),
        params: &StepParams,
        model: &Model,
    ) -> Self {
        let (simd, rules, scale) = (normal.x.simd, &model.push_rules, model.settings.length_scale);
        let index = (a[3] * rules.stride() as f32 + b[3]).to_int::<i32x8<S>>().cast_unsigned();
        let [scale_a, scale_b, slip, _] = gather(simd, rules.quads(), &index.into());

        let moving = MOVING_SPEED * scale;
        let winner_moves = scale_a.simd_lt(scale_b).select(a[2], b[2]).simd_gt(moving * moving);
        let nudge = f32x8::splat(simd, NUDGE_ACCELERATION * scale * params.h);
        let one_sided =
            winner_moves.select(nudge, f32x8::splat(simd, STAND_ACCELERATION * scale * params.h));
        let limit = scale_a.simd_eq(scale_b).select(f32x8::splat(simd, NO_LIMIT), one_sided);
        let is_immovable = (scale_a + scale_b).simd_eq(0.0);
        let limit = is_immovable.select(f32x8::splat(simd, 0.0), limit);

        let fade = max(min(separation * (1.0 / (IMMOVABLE_SLIP_DEPTH * scale)), 0.0) + 1.0, 0.0);
        let slip = is_immovable.select(slip * fade, slip);
        let closing = Vec2x8 { x: a[0] - b[0], y: a[1] - b[1] };
        Self { scales: [scale_a, scale_b], normal: slanted(normal, closing, slip, moving), limit }
    }

    /// The lanes in which neither body may move the other. `lanes` holds each lane's contact, so that
    /// those which only pad a short batch are left out.
    #[inline(always)]
    pub fn immovable_lanes<'a>(
        &self,
        lanes: &'a Indices,
    ) -> impl Iterator<Item = usize> + use<'a, S> {
        set_lanes(self.limit.simd_eq(0.0).to_bitmask()).take_while(|&lane| lane < used_lanes(lanes))
    }
}

/// Tilts the normal of bodies that want to go through each other, toward the side that they already
/// lean to. Their own push then slides them apart, as on a wedge. Exactly head-on, both keep right.
#[inline(always)]
fn slanted<S: Simd>(normal: Vec2x8<S>, closing: Vec2x8<S>, slip: f32x8<S>, slow: f32) -> Vec2x8<S> {
    let along = max(closing.dot(normal), 0.0);
    // The squared cosine of the angle between them, fading out at low speed.
    let head_on = along * along / (closing.dot(closing) + slow * slow);
    let tilt = slip * head_on;
    if !tilt.simd_gt(0.0).any_true() {
        return normal;
    }
    let tilt = closing.cross(normal).simd_lt(0.0).select(tilt, -tilt);
    (normal + normal.right() * tilt) * (1.0 / (tilt * tilt + 1.0).sqrt())
}
