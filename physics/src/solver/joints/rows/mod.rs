//! The equations that every kind of joint is built from.
//!
//! A constraint row is a direction of relative motion (its Jacobian, an [`Axis`]) with a softness
//! and an accumulated impulse. The same code serves every [`Pass`].

mod coupled;
mod single;

use super::angle::angle_of;
use super::batch::{AppliedImpulses, JointGeometry, SoftnessLanes};
use crate::simd::*;
use crate::solver::Pass;
use crate::solver::schedule::Access;
use crate::solver::sides::{Axis, Pair};

/// Compiles `$body` as one function per instruction set, instead of inlining it into each caller.
/// With every row inlined into one pass, compiling takes minutes and gigabytes.
macro_rules! outlined {
    ($simd:expr, $body:expr) => {
        $crate::simd::outlined(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use outlined;

/// The soft constraint coefficients of eight rows, in registers.
///
/// The accumulated impulse `λ` of a row with speed `u` changes by `−mass · mass_scale · (u + bias)
/// − impulse_scale · λ`, where `bias` is `rate` times the position error.
#[derive(Clone, Copy)]
pub(super) struct SoftnessX8<S: Simd> {
    rate: f32x8<S>,
    mass_scale: f32x8<S>,
    impulse_scale: f32x8<S>,
}

impl<S: Simd> SoftnessX8<S> {
    #[inline(always)]
    fn rigid(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        Self { rate: zero, mass_scale: zero + 1.0, impulse_scale: zero }
    }

    #[inline(always)]
    fn soft(simd: S, lanes: &SoftnessLanes) -> Self {
        Self {
            rate: lanes.rate.load(simd),
            mass_scale: lanes.mass_scale.load(simd),
            impulse_scale: lanes.impulse_scale.load(simd),
        }
    }

    /// The new accumulated impulse, given the `old` one and `rigid_impulse = mass · (u + bias)`,
    /// which a rigid row would subtract.
    #[inline(always)]
    fn next_impulse(&self, old: f32x8<S>, rigid_impulse: f32x8<S>) -> f32x8<S> {
        old - (self.mass_scale * rigid_impulse + self.impulse_scale * old)
    }
}

/// A batch of eight joints and their bodies, loaded for one pass. The anchors are rotated to the
/// bodies' current orientations.
pub(super) struct JointConstraints<'a, S: Simd> {
    pub simd: S,
    pass: Pass,
    geometry: &'a JointGeometry,
    pair: Pair<'a, S>,
    anchor_a: Vec2x8<S>,
    anchor_b: Vec2x8<S>,
    /// From the first anchor to the second.
    pub separation: Vec2x8<S>,
    /// The softness of the locks and limits: soft in the biased solve, and otherwise rigid.
    lock_softness: SoftnessX8<S>,
    inverse_h: f32,
    // The impulses of this pass, with the signs of `AppliedImpulses`.
    linear: Vec2x8<S>,
    angular_a: f32x8<S>,
    angular_b: f32x8<S>,
}

/// Loading, storing and measuring.
impl<'a, S: Simd> JointConstraints<'a, S> {
    #[inline(always)]
    pub fn load(
        simd: S,
        geometry: &'a JointGeometry,
        access: Access<'_>,
        pass: Pass,
        inverse_h: f32,
    ) -> Self {
        let pair = Pair::load(simd, &geometry.sides, access);
        let anchor_a = geometry.anchors[0].load(simd).rotated(pair.a.turn);
        let anchor_b = geometry.anchors[1].load(simd).rotated(pair.b.turn);
        let offset = geometry.offset.load(simd);
        let zero = f32x8::splat(simd, 0.0);
        Self {
            simd,
            pass,
            geometry,
            anchor_a,
            anchor_b,
            separation: (offset + (anchor_b - anchor_a))
                + (pair.b.translation - pair.a.translation),
            pair,
            lock_softness: if pass == Pass::Biased {
                SoftnessX8::soft(simd, &geometry.softness)
            } else {
                SoftnessX8::rigid(simd)
            },
            inverse_h,
            linear: Vec2x8 { x: zero, y: zero },
            angular_a: zero,
            angular_b: zero,
        }
    }

    /// Writes the velocities back, and brings `applied` up to date.
    #[inline(always)]
    pub fn store(mut self, applied: &mut AppliedImpulses, access: Access<'_>) {
        let linear = applied.linear.load(self.simd);
        let (a, b) = (applied.angular[0].load(self.simd), applied.angular[1].load(self.simd));
        if self.pass == Pass::WarmStart {
            // The bodies have already repeated the last sub-step's impulses, so apply only the
            // difference.
            self.change_velocities(self.linear - linear, self.angular_a - a, self.angular_b - b);
        } else {
            self.add_to_total(linear, a, b);
        }
        applied.linear.store(self.linear);
        applied.angular[0].store(self.angular_a);
        applied.angular[1].store(self.angular_b);
        self.pair.store(access);
    }

    /// The joint's axis as it was at the start of the step.
    #[inline(always)]
    pub fn initial_axis(&self) -> Vec2x8<S> {
        self.geometry.axis.load(self.simd)
    }

    /// The joint's axis, rotated with the first body.
    #[inline(always)]
    pub fn axis(&self) -> Vec2x8<S> {
        self.initial_axis().rotated(self.pair.a.turn)
    }

    /// The second frame's angle relative to the first.
    #[inline(always)]
    pub fn angle(&self) -> f32x8<S> {
        outlined!(self.simd, {
            let (a, b) = (self.pair.a.turn, self.pair.b.turn);
            let since_start = Vec2x8 { x: a.dot(b), y: a.cross(b) };
            angle_of(self.geometry.relative_rotation.load(self.simd).rotated(since_start))
        })
    }

    /// The Jacobian of the anchors' separation along a fixed `direction`.
    #[inline(always)]
    pub fn anchor_jacobian(&self, direction: Vec2x8<S>) -> Axis<S> {
        let (lever_a, lever_b) = (self.anchor_a.cross(direction), self.anchor_b.cross(direction));
        Axis { direction, lever_a, lever_b }
    }

    /// The Jacobian of the anchors' separation along a `direction` that rotates with the first
    /// body. Its impulse acts on both bodies at the second anchor.
    #[inline(always)]
    pub fn sliding_jacobian(&self, direction: Vec2x8<S>) -> Axis<S> {
        let lever_a = (self.anchor_a + self.separation).cross(direction);
        Axis { lever_a, ..self.anchor_jacobian(direction) }
    }

    /// A Jacobian with the same direction and lever arms in every lane.
    #[inline(always)]
    pub fn uniform_jacobian(&self, [x, y]: [f32; 2], lever: f32) -> Axis<S> {
        let direction = Vec2x8 { x: f32x8::splat(self.simd, x), y: f32x8::splat(self.simd, y) };
        let lever = f32x8::splat(self.simd, lever);
        Axis { direction, lever_a: lever, lever_b: lever }
    }

    /// The Jacobian of the relative angle.
    #[inline(always)]
    pub fn angular_jacobian(&self) -> Axis<S> {
        self.uniform_jacobian([0.0, 0.0], 1.0)
    }
}

/// Applying impulses.
impl<S: Simd> JointConstraints<'_, S> {
    /// Stores a new accumulated impulse and returns the change. The warm start instead keeps the
    /// old impulse and returns all of it.
    #[inline(always)]
    fn update_impulse(&self, impulse: &mut Lanes, new: f32x8<S>) -> f32x8<S> {
        let old = impulse.load(new.simd);
        if self.pass == Pass::WarmStart {
            return old;
        }
        impulse.store(new);
        new - old
    }

    /// Adds an impulse to this pass's total and applies it to the bodies. The warm start leaves
    /// applying it to [`Self::store`].
    #[inline(always)]
    fn apply_impulse(&mut self, linear: Vec2x8<S>, angular_a: f32x8<S>, angular_b: f32x8<S>) {
        self.add_to_total(linear, angular_a, angular_b);
        if self.pass != Pass::WarmStart {
            self.change_velocities(linear, angular_a, angular_b);
        }
    }

    #[inline(always)]
    fn add_to_total(&mut self, linear: Vec2x8<S>, angular_a: f32x8<S>, angular_b: f32x8<S>) {
        self.linear = self.linear + linear;
        self.angular_a += angular_a;
        self.angular_b += angular_b;
    }

    #[inline(always)]
    fn change_velocities(&mut self, linear: Vec2x8<S>, angular_a: f32x8<S>, angular_b: f32x8<S>) {
        let Pair { a, b, .. } = &mut self.pair;
        a.velocity = a.velocity - linear * a.inverse_mass();
        b.velocity = b.velocity + linear * b.inverse_mass();
        a.spin -= angular_a * a.inverse_inertia();
        b.spin += angular_b * b.inverse_inertia();
    }
}
