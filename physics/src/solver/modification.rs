//! Contact modification: what a push rule does to a contact, in lanes. Every kind of contact uses it.

use super::StepParams;
use super::schedule::used_lanes;
use crate::id::BodyId;
use crate::math;
use crate::model::{BodyFlags, Model, StateLanes};
use crate::simd::*;

/// A body that feels less than its share of a contact makes energy, and one that feels nothing
/// pushes with infinite strength, through walls too. So the acceleration that it can give is
/// limited, in m/s². While it moves, the limit is what nudges a queue of some thirty units along, and
/// is too little to shoot one out of a pinch.
const NUDGE_ACCELERATION: f32 = 300.0;

/// While it stands, it only resists, and holds back a crowd some three hundred deep.
pub(super) const STAND_ACCELERATION: f32 = 3000.0;

/// The speed in m/s above which a body counts as moving.
pub(super) const MOVING_SPEED: f32 = 0.25;

/// A slanted normal lets bodies slide into each other with no work done. Immovable bodies do not give
/// way, so a deep overlap between them would shoot one out of a pinch. Their slip fades out over this
/// depth, in metres.
const IMMOVABLE_SLIP_DEPTH: f32 = 0.04;

/// A favoured mover that presses on a body which cannot give way starts to feel it at the first of these
/// overlaps, in metres, and feels it as an equal at the second.
const SINK_DEPTHS: [f32; 2] = [0.02, 0.06];

/// The slip between two movers that have avoidance. It is steep enough that no arch of them stands.
/// The second part falls with the square of a step that is longer than 1/60 s, in which they would
/// slide too far into each other.
const AVOIDANCE_SLIP: [f32; 2] = [2.0, 1.2];

/// That slip fades out between these overlaps, in radii of the smaller mover.
const AVOIDANCE_SLIP_DEPTHS: [f32; 2] = [0.14, 0.48];

/// It also fades out as the square of the speed at which they want to close falls to this share of the
/// mean square of their wanted speeds. Otherwise a crowd that is all going one way would shake.
const AVOIDANCE_SLOW: f32 = 0.05;

/// The limit of a contact that both bodies feel alike.
pub(super) const NO_LIMIT: f32 = f32::MAX;

/// Eight bodies as the rules see them: the velocity that each wants, its size, and its class's index.
/// `target` is read only for the bodies that have a drive.
///
/// The size is its `radius` if it has the flag `SLIPS`, and otherwise the least positive number. It is
/// negated unless the body is moving.
#[inline(always)]
pub(super) fn modification_input<S: Simd>(
    bodies: [BodyId; LANES],
    states: StateLanes<S>,
    (target, radius): (Vec2x8<S>, f32x8<S>),
    model: &Model,
) -> [f32x8<S>; 4] {
    let (simd, velocity) = (radius.simd, states.velocity);
    let Vec2x8 { x, y } = Vec2x8::select(states.are(BodyFlags::DRIVEN), target, velocity);
    let size = states.are(BodyFlags::SLIPS).select(radius, f32x8::splat(simd, f32::MIN_POSITIVE));
    let moving = MOVING_SPEED * model.settings.length_scale;
    let size = velocity.dot(velocity).simd_gt(moving * moving).select(size, -size);
    let classes =
        map_lanes(bodies, |body| model.push_rules.class_index(model.bodies.classes[body]));
    [x, y, size, u32x8::simd_from(simd, classes).cast_signed().to_float()]
}

/// Eight contacts before their rules are applied.
pub(super) struct Unmodified<S: Simd> {
    pub normal: Vec2x8<S>,
    pub separation: f32x8<S>,
    /// The bodies' inverse masses, or any multiple of both.
    pub inverse_masses: [f32x8<S>; 2],
    /// The lanes that have no slip, whatever their rule.
    pub stays_straight: mask32x8<S>,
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
        Unmodified { normal, separation, inverse_masses, stays_straight }: Unmodified<S>,
        params: &StepParams,
        model: &Model,
    ) -> Self {
        let (simd, rules, scale) = (normal.x.simd, &model.push_rules, model.settings.length_scale);
        let index = (a[3] * rules.stride() as f32 + b[3]).to_int::<i32x8<S>>().cast_unsigned();
        let [scale_a, scale_b, slip, _] = gather(simd, rules.quads(), &index.into());

        let wanted = [Vec2x8 { x: a[0], y: a[1] }, Vec2x8 { x: b[0], y: b[1] }];
        let squared_speeds = [wanted[0].dot(wanted[0]), wanted[1].dot(wanted[1])];
        let (depth, zero) = (-separation, f32x8::splat(simd, 0.0));
        let (mut scales, mut limit) = ([scale_a, scale_b], zero + NO_LIMIT);

        let is_even = scale_a.simd_eq(scale_b);
        if !is_even.all_true() {
            let favours_a = scale_a.simd_lt(scale_b);
            let moves = favours_a.select(a[2], b[2]).simd_gt(0.0);
            let acceleration = moves.select(zero + NUDGE_ACCELERATION, zero + STAND_ACCELERATION);

            let presses =
                favours_a.select(squared_speeds[0], squared_speeds[1]).simd_gt(0.0) & !is_even;
            let sinking = presses.select(ramp(depth, SINK_DEPTHS.map(|it| it * scale)), zero);
            // The square keeps the onset gentle, or the mover would bounce from step to step.
            let felt = sinking * sinking;
            for (own, is_favoured) in [(0, favours_a), (1, !favours_a)] {
                let as_equal = scales[1 - own]
                    * inverse_masses[1 - own]
                    * reciprocal_or_zero(inverse_masses[own]);
                scales[own] = is_favoured.select(max(felt * as_equal, scales[own]), scales[own]);
            }
            limit =
                is_even.select(limit, min(acceleration * scale * params.h / (1.0 - felt), limit));
        }
        let is_immovable = (scale_a + scale_b).simd_eq(0.0);
        limit = is_immovable.select(zero, limit);
        let fade = ramp(depth, [0.0, IMMOVABLE_SLIP_DEPTH * scale]);
        let mut slip = is_immovable.select(slip * (1.0 - fade), slip);

        let mut slow_squared = zero + (MOVING_SPEED * scale) * (MOVING_SPEED * scale);
        let radius = min(a[2].abs(), b[2].abs());
        let both_avoid = radius.simd_gt(f32::MIN_POSITIVE) & is_even & !is_immovable;
        if both_avoid.any_true() {
            let brevity = math::min(1.0 / (60.0 * params.dt), 1.0);
            let full = AVOIDANCE_SLIP[0] + AVOIDANCE_SLIP[1] * brevity * brevity;
            let fade = ramp(depth / both_avoid.select(radius, zero + 1.0), AVOIDANCE_SLIP_DEPTHS);
            slip = both_avoid.select(max(slip, full * (1.0 - fade)), slip);
            slow_squared += both_avoid
                .select(0.5 * AVOIDANCE_SLOW * (squared_speeds[0] + squared_speeds[1]), zero);
        }
        let slip = stays_straight.select(zero, slip);
        Self { scales, normal: slanted(normal, wanted[0] - wanted[1], slip, slow_squared), limit }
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
fn slanted<S: Simd>(
    normal: Vec2x8<S>,
    closing: Vec2x8<S>,
    slip: f32x8<S>,
    slow_squared: f32x8<S>,
) -> Vec2x8<S> {
    let along = max(closing.dot(normal), 0.0);
    // The squared cosine of the angle between them, fading out at low speed.
    let head_on = along * along / (closing.dot(closing) + slow_squared);
    let tilt = slip * head_on;
    if !tilt.simd_gt(0.0).any_true() {
        return normal;
    }
    let tilt = closing.cross(normal).simd_lt(0.0).select(tilt, -tilt);
    (normal + normal.right() * tilt) * (1.0 / (tilt * tilt + 1.0).sqrt())
}

/// Rises from 0 to 1 as `value` goes from `start` to `end`.
#[inline(always)]
fn ramp<S: Simd>(value: f32x8<S>, [start, end]: [f32; 2]) -> f32x8<S> {
    min(max((value - start) * (1.0 / (end - start)), 0.0), 1.0)
}
