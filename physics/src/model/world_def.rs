//! A world's settings, as users give them and as the world keeps them.

use glam::Vec2;

use super::definition::definition;
use crate::collide::Tolerance;
use crate::error::{Error, Result, check};
use crate::simd::SimdLevel;

definition! {
    /// How to make a [`World`](crate::World). The defaults are Box2D's.
    ///
    /// Where a speed or length is `None`, its default is multiplied by the length scale.
    #[doc(alias = "b2WorldDef", alias = "b2DefaultWorldDef")]
    pub struct WorldDef {
        /// The acceleration of falling bodies, by default (0, −10) m/s².
        gravity: Vec2 as impl Into<Vec2> = Vec2::new(0.0, -10.0),
        /// Whether bodies at rest fall asleep and cost nothing. On by default.
        enable_sleep: bool = true,
        /// Whether fast bodies are swept, so that they cannot pass through static ones or miss a
        /// sensor, and crushed ones are kept from being pushed through a wall. On by default.
        enable_continuous: bool = true,
        /// Whether unit circles take the fast path for discs. On by default; turn it off only to
        /// compare.
        enable_disc_path: bool = true,
        /// How many of your units of length make a metre: 1 by default, perhaps 64 for pixels.
        /// It scales the engine's tolerances and default speeds, but not gravity.
        length_scale: f32 = 1.0,
        /// The approach speed below which nothing bounces, by default 1 m/s.
        restitution_threshold: Option<f32> as f32 = None,
        /// The approach speed below which no hit is reported, by default 1 m/s.
        hit_event_threshold: Option<f32> as f32 = None,
        /// The speed that no body exceeds, by default 400 m/s.
        maximum_linear_speed: Option<f32> as f32 = None,
        /// How overlap is removed.
        contact_tuning: Option<ContactTuning> as ContactTuning = None,
        /// The most threads that a step may use, by default 1. The calling thread is one of them.
        /// Results never depend on it. The world starts the others when a step is first big enough
        /// to gain by them, and no more than there are cores; they sleep between steps. With more
        /// than one, hooks are called from several threads at once.
        workers: usize = 1,
        /// The instruction set to use, by default the fastest. Results never depend on it.
        simd_level: Option<SimdLevel> as SimdLevel = None,
        /// Any number of yours.
        user_data: u64 = 0,
    }
}

definition! {
    /// Contacts are stiff, heavily damped springs. This is their tuning.
    #[derive(Copy)]
    pub struct ContactTuning {
        /// The spring's frequency, by default 30 Hz. A step holds it to an eighth of its sub-step
        /// rate, and doubles it against static and kinematic bodies.
        hertz: f32 = 30.0,
        /// The spring's damping ratio, by default 10.
        damping_ratio: f32 = 10.0,
        /// The greatest speed at which overlap is removed, by default 3 m/s.
        push_speed: f32 = 3.0,
    }
}

impl ContactTuning {
    pub(crate) fn validate(self) -> Result<Self> {
        check::range("hertz", self.hertz, 0.0, 1e6)?;
        check::range("damping_ratio", self.damping_ratio, 0.0, 1e6)?;
        check::range("push_speed", self.push_speed, 0.0, Settings::MAX_SPEED)?;
        Ok(self)
    }
}

/// A world's settings, checked and with the defaults filled in.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub gravity: Vec2,
    pub enable_sleep: bool,
    pub enable_continuous: bool,
    pub enable_disc_path: bool,
    pub enable_warm_starting: bool,
    pub length_scale: f32,
    pub tolerance: Tolerance,
    pub restitution_threshold: f32,
    pub hit_event_threshold: f32,
    pub maximum_linear_speed: f32,
    pub contact_tuning: ContactTuning,
    pub contact_recycle_distance: f32,
    pub workers: usize,
    pub simd_level: SimdLevel,
    pub user_data: u64,
}

impl Settings {
    /// The greatest speed limit or acceleration of gravity. Its square is far from overflow.
    pub const MAX_SPEED: f32 = 1e9;

    pub fn new(def: &WorldDef) -> Result<Self> {
        let scale = check::range("length_scale", def.length_scale, 1e-3, 1e4)?;
        let threshold =
            |name, speed: Option<f32>| check::non_negative(name, speed.unwrap_or(scale));
        let tuning = ContactTuning::default();
        let tuning = def.contact_tuning.unwrap_or(tuning.push_speed(tuning.push_speed * scale));
        let simd_level = def.simd_level.unwrap_or_else(SimdLevel::detect);
        if !simd_level.is_available() {
            return Err(Error::invalid("simd_level", simd_level, "one that this processor has"));
        }
        Ok(Self {
            gravity: Self::check_gravity(def.gravity)?,
            enable_sleep: def.enable_sleep,
            enable_continuous: def.enable_continuous,
            enable_disc_path: def.enable_disc_path,
            enable_warm_starting: true,
            length_scale: scale,
            tolerance: Tolerance::scaled(scale),
            restitution_threshold: threshold("restitution_threshold", def.restitution_threshold)?,
            hit_event_threshold: threshold("hit_event_threshold", def.hit_event_threshold)?,
            maximum_linear_speed: Self::check_speed_limit(
                def.maximum_linear_speed.unwrap_or(400.0 * scale),
            )?,
            contact_tuning: tuning.validate()?,
            contact_recycle_distance: 0.05 * scale,
            workers: Self::check_workers(def.workers)?,
            simd_level,
            user_data: def.user_data,
        })
    }

    pub fn check_gravity(gravity: Vec2) -> Result<Vec2> {
        check::vector_within("gravity", gravity, Self::MAX_SPEED)
    }

    pub fn check_workers(workers: usize) -> Result<usize> {
        if workers == 0 { Err(Error::invalid("workers", 0, "at least 1")) } else { Ok(workers) }
    }

    pub fn check_speed_limit(speed: f32) -> Result<f32> {
        check::range("maximum_linear_speed", speed, 1e-6, Self::MAX_SPEED)
    }

    pub fn check_recycle_distance(&self, distance: f32) -> Result<f32> {
        check::range("distance", distance, 0.0, self.length_scale)
    }

    /// How far from the origin a body may be, along either axis.
    #[inline]
    pub fn bound(&self) -> f32 {
        1e6 * self.length_scale
    }

    /// Accepts a point within the world's bounds.
    pub fn check_position(&self, name: &'static str, point: impl Into<Vec2>) -> Result<Vec2> {
        check::vector_within(name, point, self.bound())
    }

    /// The gap within which shapes count as touching.
    #[inline]
    pub fn speculative_distance(&self) -> f32 {
        self.tolerance.speculative_distance()
    }

    /// The most that a moving shape's box in the tree is padded by.
    #[inline]
    pub fn max_aabb_margin(&self) -> f32 {
        0.05 * self.length_scale
    }

    /// `velocity`, shortened to the speed limit.
    #[inline]
    pub fn limit_speed(&self, velocity: Vec2) -> Vec2 {
        let limit = self.maximum_linear_speed;
        if velocity.length_squared() <= limit * limit { velocity } else { shorten(velocity, limit) }
    }
}

#[cold]
fn shorten(velocity: Vec2, speed: f32) -> Vec2 {
    // Scaled down first, as the square of a long vector overflows.
    let velocity = velocity.max(Vec2::splat(-1e30)).min(Vec2::splat(1e30));
    let [x, y] = velocity.abs().into();
    (velocity / crate::math::max(x, y)).normalize_or_zero() * speed
}
