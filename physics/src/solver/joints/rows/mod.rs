//! The equations that every kind of joint is built from.
//!
//! A row is a direction in which the two bodies can move against each other, and a [`Law`] for
//! its impulse. Each is written once for every [`Pass`].

mod coupled;
mod single;

use super::angle::angle_of;
use super::batch::{Geometry, Given, SoftLanes};
use crate::simd::*;
use crate::solver::Pass;
use crate::solver::schedule::Access;
use crate::solver::sides::{Axis, Pair};

/// Compiles `$body` once per instruction set, and not into each caller. With every row inlined
/// into one sweep, the optimiser needs minutes and gigabytes.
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

/// The accumulated impulse `λ` of a row with speed `u` changes by
/// `−mass · mass_scale · (u + bias) − impulse_scale · λ`, where `bias` is `rate` times the error.
#[derive(Clone, Copy)]
pub(super) struct Law<S: Simd> {
    rate: f32x8<S>,
    mass_scale: f32x8<S>,
    impulse_scale: f32x8<S>,
}

impl<S: Simd> Law<S> {
    #[inline(always)]
    fn rigid(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        Self { rate: zero, mass_scale: zero + 1.0, impulse_scale: zero }
    }

    #[inline(always)]
    fn soft(simd: S, lanes: &SoftLanes) -> Self {
        Self {
            rate: lanes.rate.load(simd),
            mass_scale: lanes.mass_scale.load(simd),
            impulse_scale: lanes.impulse_scale.load(simd),
        }
    }

    /// The new accumulated impulse, given the change that would cancel `u + bias` outright.
    #[inline(always)]
    fn advance(&self, old: f32x8<S>, excess: f32x8<S>) -> f32x8<S> {
        old - (self.mass_scale * excess + self.impulse_scale * old)
    }
}

/// Eight joints with their bodies, as they lie in the current sub-step.
pub(super) struct Linkage<'a, S: Simd> {
    pub simd: S,
    pass: Pass,
    geometry: &'a Geometry,
    pair: Pair<'a, S>,
    anchor_a: Vec2x8<S>,
    anchor_b: Vec2x8<S>,
    /// From the first anchor to the second.
    pub gap: Vec2x8<S>,
    /// Of the locks and limits, in this pass.
    stiffness: Law<S>,
    inverse_h: f32,
    // What this pass has given, as in `Given`.
    linear: Vec2x8<S>,
    angular_a: f32x8<S>,
    angular_b: f32x8<S>,
}

/// Loading, storing and measuring.
impl<'a, S: Simd> Linkage<'a, S> {
    #[inline(always)]
    pub fn load(
        simd: S,
        geometry: &'a Geometry,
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
            gap: (offset + (anchor_b - anchor_a)) + (pair.b.shift - pair.a.shift),
            pair,
            stiffness: if pass == Pass::Biased {
                Law::soft(simd, &geometry.softness)
            } else {
                Law::rigid(simd)
            },
            inverse_h,
            linear: Vec2x8 { x: zero, y: zero },
            angular_a: zero,
            angular_b: zero,
        }
    }

    #[inline(always)]
    pub fn store(mut self, given: &mut Given, access: Access<'_>) {
        let linear = given.linear.load(self.simd);
        let (a, b) = (given.angular[0].load(self.simd), given.angular[1].load(self.simd));
        if self.pass == Pass::WarmStart {
            // The bodies have repeated what they were given, so only the difference is owed.
            self.change_velocities(self.linear - linear, self.angular_a - a, self.angular_b - b);
        } else {
            self.count(linear, a, b);
        }
        given.linear.store(self.linear);
        given.angular[0].store(self.angular_a);
        given.angular[1].store(self.angular_b);
        self.pair.store(access);
    }

    /// The joint's axis as it was at the start of the step.
    #[inline(always)]
    pub fn fixed_axis(&self) -> Vec2x8<S> {
        self.geometry.axis.load(self.simd)
    }

    /// The joint's axis, turned with the first body.
    #[inline(always)]
    pub fn axis(&self) -> Vec2x8<S> {
        self.fixed_axis().rotated(self.pair.a.turn)
    }

    /// The second frame's angle against the first.
    #[inline(always)]
    pub fn angle(&self) -> f32x8<S> {
        outlined!(self.simd, {
            let (a, b) = (self.pair.a.turn, self.pair.b.turn);
            let since_start = Vec2x8 { x: a.dot(b), y: a.cross(b) };
            angle_of(self.geometry.turn.load(self.simd).rotated(since_start))
        })
    }

    /// The row that parts the anchors along `direction`.
    #[inline(always)]
    pub fn between_anchors(&self, direction: Vec2x8<S>) -> Axis<S> {
        let (lever_a, lever_b) = (self.anchor_a.cross(direction), self.anchor_b.cross(direction));
        Axis { direction, lever_a, lever_b }
    }

    /// The row for a `direction` that turns with the first body. It acts on both bodies where the
    /// second anchor is.
    #[inline(always)]
    pub fn on_rail(&self, direction: Vec2x8<S>) -> Axis<S> {
        let lever_a = (self.anchor_a + self.gap).cross(direction);
        Axis { lever_a, ..self.between_anchors(direction) }
    }

    /// A row with the same direction and levers in every lane.
    #[inline(always)]
    pub fn uniform(&self, [x, y]: [f32; 2], lever: f32) -> Axis<S> {
        let direction = Vec2x8 { x: f32x8::splat(self.simd, x), y: f32x8::splat(self.simd, y) };
        let lever = f32x8::splat(self.simd, lever);
        Axis { direction, lever_a: lever, lever_b: lever }
    }

    /// The row that turns the bodies against each other.
    #[inline(always)]
    pub fn turning(&self) -> Axis<S> {
        self.uniform([0.0, 0.0], 1.0)
    }
}

/// Applying impulses.
impl<S: Simd> Linkage<'_, S> {
    /// Stores a new accumulated impulse and returns the change. When warm starting it returns all
    /// of the old one instead.
    #[inline(always)]
    fn replace(&self, impulse: &mut Lanes, new: f32x8<S>) -> f32x8<S> {
        let old = impulse.load(new.simd);
        if self.pass == Pass::WarmStart {
            return old;
        }
        impulse.store(new);
        new - old
    }

    #[inline(always)]
    fn give(&mut self, linear: Vec2x8<S>, angular_a: f32x8<S>, angular_b: f32x8<S>) {
        self.count(linear, angular_a, angular_b);
        if self.pass != Pass::WarmStart {
            self.change_velocities(linear, angular_a, angular_b);
        }
    }

    #[inline(always)]
    fn count(&mut self, linear: Vec2x8<S>, angular_a: f32x8<S>, angular_b: f32x8<S>) {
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
