//! The equations that every kind of joint is built from.
//!
//! A row is a direction in which the two bodies can move against each other, and a [`Law`] for
//! its impulse. Each is written once for every [`Pass`].

use super::angle::{angle_of, unwound};
use super::batch::{Drive, Geometry, Given, SoftLanes};
use crate::model::Rows;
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

/// The symmetric matrix that turns the impulses of two rows into their changes of speed.
struct Response<S: Simd> {
    first: f32x8<S>,
    cross: f32x8<S>,
    second: f32x8<S>,
    /// Callers expand it into a sum of squares, as `first · second − cross²` would cancel badly.
    determinant: f32x8<S>,
}

impl<S: Simd> Response<S> {
    /// The impulses that give `speeds`. Where motion locks leave the matrix `K` one dimension, its
    /// pseudo-inverse `K / trace²` gives what they allow.
    #[inline(always)]
    fn solve(&self, speeds: Vec2x8<S>) -> Vec2x8<S> {
        let Self { first, cross, second, determinant } = *self;
        let regular = determinant.simd_gt(f32::MIN_POSITIVE);
        let trace = first + second;
        let divisor = regular.select(determinant, trace * trace);
        let zero = f32x8::splat(trace.simd, 0.0);
        let scale = divisor.simd_gt(f32::MIN_POSITIVE).select(1.0 / divisor, zero);
        let cross = regular.select(-cross, cross) * scale;
        Vec2x8 {
            x: regular.select(second, first) * scale * speeds.x + cross * speeds.y,
            y: regular.select(first, second) * scale * speeds.y + cross * speeds.x,
        }
    }
}

/// Eight joints with their bodies, as they lie in the current sub-step.
pub(super) struct Link<'a, S: Simd> {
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
impl<'a, S: Simd> Link<'a, S> {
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
            stiffness: if pass == Pass::Push {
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

/// Rows of one dimension.
impl<S: Simd> Link<'_, S> {
    /// Holds a freedom where its `error` is zero.
    #[inline(always)]
    pub fn lock(&mut self, axis: Axis<S>, error: f32x8<S>, impulse: &mut Lanes) {
        outlined!(self.simd, {
            let new = self.wanted(axis, self.stiffness, self.stiffness.rate * error, impulse);
            self.settle(axis, impulse, new);
        })
    }

    /// The spring, motor and limit of a linear freedom, as far as it has them.
    #[inline(always)]
    pub fn drive(&mut self, axis: Axis<S>, value: f32x8<S>, rows: Rows, drive: &mut Drive) {
        self.drive_rows(axis, value, value - drive.target.load(self.simd), rows, drive);
    }

    /// The same for the angle, whose spring pulls the short way round.
    #[inline(always)]
    pub fn drive_angle(&mut self, rows: Rows, drive: &mut Drive) {
        let angle = self.angle();
        let stretch = unwound(angle - drive.target.load(self.simd));
        self.drive_rows(self.turning(), angle, stretch, rows, drive);
    }

    /// Aims for the motor's speed, within its strength.
    #[inline(always)]
    pub fn motor(&mut self, axis: Axis<S>, drive: &mut Drive) {
        outlined!(self.simd, {
            let (speed, bound) = (drive.speed.load(self.simd), drive.motor_bound.load(self.simd));
            let new = self.wanted(axis, Law::rigid(self.simd), -speed, &drive.motor);
            self.settle(axis, &mut drive.motor, min(max(new, -bound), bound));
        })
    }

    /// The limits come last, so that they win. A spring is a real force, and pulls in both passes.
    #[inline(always)]
    fn drive_rows(
        &mut self,
        axis: Axis<S>,
        value: f32x8<S>,
        stretch: f32x8<S>,
        rows: Rows,
        drive: &mut Drive,
    ) {
        outlined!(self.simd, {
            let simd = self.simd;
            if rows.contains(Rows::SPRING) {
                let (law, [least, most]) = (Law::soft(simd, &drive.softness), &drive.spring_bounds);
                let new = self.wanted(axis, law, law.rate * stretch, &drive.spring);
                self.settle(
                    axis,
                    &mut drive.spring,
                    min(max(new, least.load(simd)), most.load(simd)),
                );
            }
            if rows.contains(Rows::MOTOR) {
                self.motor(axis, drive);
            }
            if rows.contains(Rows::LIMIT) {
                let room = value - drive.limits[0].load(simd);
                let law = self.limit_law(room);
                let new = self.wanted(axis, law, law.rate * room, &drive.lower);
                self.settle(axis, &mut drive.lower, max(new, 0.0));

                let room = drive.limits[1].load(simd) - value;
                let law = self.limit_law(room);
                let new = self.wanted(axis, law, -(law.rate * room), &drive.upper);
                self.settle(axis, &mut drive.upper, min(new, 0.0));
            }
        })
    }

    /// Like a contact, a limit lets its room close in one sub-step, and is soft once passed.
    #[inline(always)]
    fn limit_law(&self, room: f32x8<S>) -> Law<S> {
        let (is_clear, rigid) = (room.simd_gt(0.0), Law::rigid(self.simd));
        Law {
            rate: is_clear.select(f32x8::splat(self.simd, self.inverse_h), self.stiffness.rate),
            mass_scale: is_clear.select(rigid.mass_scale, self.stiffness.mass_scale),
            impulse_scale: is_clear.select(rigid.impulse_scale, self.stiffness.impulse_scale),
        }
    }

    /// The accumulated impulse that a row would have if nothing bounded it.
    #[inline(always)]
    fn wanted(&self, axis: Axis<S>, law: Law<S>, bias: f32x8<S>, impulse: &Lanes) -> f32x8<S> {
        law.advance(impulse.load(self.simd), self.pair.mass(axis) * (self.pair.speed(axis) + bias))
    }

    #[inline(always)]
    fn settle(&mut self, axis: Axis<S>, impulse: &mut Lanes, new: f32x8<S>) {
        let change = self.replace(impulse, new);
        self.give(axis.direction * change, axis.lever_a * change, axis.lever_b * change);
    }
}

/// Pairs of rows that are solved together, as each would undo the other.
impl<S: Simd> Link<'_, S> {
    /// Holds the anchors together.
    #[inline(always)]
    pub fn lock_point(&mut self, [x, y, _]: &mut [Lanes; 3]) {
        let new = self.wanted_at_point(self.stiffness, self.gap * self.stiffness.rate, x, y);
        self.settle_point(x, y, new);
    }

    /// A spring and a motor between the anchors, each bounded in the length of its impulse.
    #[inline(always)]
    pub fn drive_point(&mut self, rows: Rows, x: &mut Drive, y: &mut Drive) {
        outlined!(self.simd, {
            let simd = self.simd;
            if rows.contains(Rows::SPRING) {
                let (law, bound) = (Law::soft(simd, &x.softness), x.spring_bounds[1].load(simd));
                let new = self.wanted_at_point(law, self.gap * law.rate, &x.spring, &y.spring);
                self.settle_point(&mut x.spring, &mut y.spring, shortened(new, bound));
            }
            if rows.contains(Rows::MOTOR) {
                let bias = Vec2x8 { x: -x.speed.load(simd), y: -y.speed.load(simd) };
                let new = self.wanted_at_point(Law::rigid(simd), bias, &x.motor, &y.motor);
                self.settle_point(
                    &mut x.motor,
                    &mut y.motor,
                    shortened(new, x.motor_bound.load(simd)),
                );
            }
        })
    }

    /// Holds the second anchor on the rail that `normal` is square to, and the frames aligned.
    #[inline(always)]
    pub fn lock_to_rail(&mut self, normal: Vec2x8<S>, [_, side, turn]: &mut [Lanes; 3]) {
        outlined!(self.simd, {
            let (across, turning, law) = (self.on_rail(normal), self.turning(), self.stiffness);
            let (Pair { a, b, .. }, Axis { lever_a, lever_b, .. }) = (&self.pair, across);
            let (inertia_a, inertia_b) = (a.inverse_inertia(), b.inverse_inertia());
            let linear = (normal * normal).dot(a.inverse_mass() + b.inverse_mass());
            let response = Response {
                first: linear + inertia_a * lever_a * lever_a + inertia_b * lever_b * lever_b,
                cross: inertia_a * lever_a + inertia_b * lever_b,
                second: inertia_a + inertia_b,
                determinant: linear * (inertia_a + inertia_b)
                    + inertia_a * inertia_b * ((lever_a - lever_b) * (lever_a - lever_b)),
            };
            let speeds = Vec2x8 { x: self.pair.speed(across), y: b.spin - a.spin };
            let errors = Vec2x8 { x: self.gap.dot(normal), y: self.angle() };
            let excess = response.solve(speeds + errors * law.rate);
            let (new_side, new_turn) = (
                law.advance(side.load(self.simd), excess.x),
                law.advance(turn.load(self.simd), excess.y),
            );
            self.settle(across, side, new_side);
            self.settle(turning, turn, new_turn);
        })
    }

    #[inline(always)]
    fn wanted_at_point(&self, law: Law<S>, bias: Vec2x8<S>, x: &Lanes, y: &Lanes) -> Vec2x8<S> {
        if self.pass == Pass::WarmStart {
            return Vec2x8 { x: x.load(self.simd), y: y.load(self.simd) };
        }
        let (Pair { a, b, .. }, ra, rb) = (&self.pair, self.anchor_a, self.anchor_b);
        let (inertia_a, inertia_b) = (a.inverse_inertia(), b.inverse_inertia());
        let linear = a.inverse_mass() + b.inverse_mass();
        let swing = ra * ra * inertia_a + rb * rb * inertia_b;
        let response = Response {
            first: linear.x + swing.y,
            cross: -(inertia_a * ra.x * ra.y + inertia_b * rb.x * rb.y),
            second: linear.y + swing.x,
            determinant: linear.x * linear.y
                + linear.dot(swing)
                + inertia_a * inertia_b * (ra.cross(rb) * ra.cross(rb)),
        };
        let velocity = (b.velocity - rb.right() * b.spin) - (a.velocity - ra.right() * a.spin);
        let excess = response.solve(velocity + bias);
        Vec2x8 {
            x: law.advance(x.load(self.simd), excess.x),
            y: law.advance(y.load(self.simd), excess.y),
        }
    }

    #[inline(always)]
    fn settle_point(&mut self, x: &mut Lanes, y: &mut Lanes, new: Vec2x8<S>) {
        let change = Vec2x8 { x: self.replace(x, new.x), y: self.replace(y, new.y) };
        self.give(change, self.anchor_a.cross(change), self.anchor_b.cross(change));
    }
}

/// Applying impulses.
impl<S: Simd> Link<'_, S> {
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

#[inline(always)]
fn shortened<S: Simd>(vector: Vec2x8<S>, bound: f32x8<S>) -> Vec2x8<S> {
    let length = vector.dot(vector).sqrt();
    vector * length.simd_gt(bound).select(bound / length, f32x8::splat(bound.simd, 1.0))
}
