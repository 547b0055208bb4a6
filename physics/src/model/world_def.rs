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
        /// Whether fast bodies are swept, so that they cannot pass through static or kinematic
        /// ones, sink into them or miss a sensor; crushed ones are kept from being pushed through a
        /// wall; and buried ones are freed. On by default.
        enable_continuous: bool = true,
        /// Whether dynamic bodies of one centred circle take the fast path for discs. On by
        /// default; turn it off only to compare.
        enable_disc_path: bool = true,
        /// How many of your units of length make a metre: 1 by default, perhaps 64 for pixels.
        /// It scales the engine's tolerances and default speeds, but not gravity or density.
        length_scale: f32 = 1.0,
        /// The approach speed below which nothing bounces, by default 1 m/s.
        restitution_threshold: Option<f32> as f32 = None,
        /// The approach speed below which no hit is reported, by default 1 m/s.
        hit_event_threshold: Option<f32> as f32 = None,
        /// The speed that no body exceeds, by default 400 m/s.
        maximum_linear_speed: Option<f32> as f32 = None,
        /// The [frequency](ContactTuning::hertz) of the contacts' springs, by default 30 Hz.
        contact_hertz: f32 = 30.0,
        /// Their damping ratio, by default 10.
        contact_damping_ratio: f32 = 10.0,
        /// The greatest speed at which one contact removes overlap, by default 3 m/s.
        contact_push_speed: Option<f32> as f32 = None,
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

/// Contacts are stiff, heavily damped springs. This is their tuning.
///
/// It has no default, as its speed depends on the world's length scale. Change a world's own:
///
/// ```
/// # use physics::{World, WorldDef};
/// let mut world = World::new(&WorldDef::default().length_scale(64.0))?;
/// world.set_contact_tuning(world.contact_tuning().hertz(20.0))?;
/// assert_eq!(world.contact_tuning().push_speed, 3.0 * 64.0);
/// # Ok::<(), physics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactTuning {
    /// The spring's frequency, in hertz. A step limits it to an eighth of its sub-step rate, and
    /// doubles it against static and kinematic bodies. When that rate changes, the limit takes
    /// about a second to follow.
    pub hertz: f32,
    /// The spring's damping ratio.
    pub damping_ratio: f32,
    /// The greatest speed at which overlap is removed, in m/s.
    pub push_speed: f32,
}

impl ContactTuning {
    /// Sets the spring's frequency, in hertz.
    #[must_use]
    pub fn hertz(self, hertz: f32) -> Self {
        Self { hertz, ..self }
    }

    /// Sets the spring's damping ratio.
    #[must_use]
    pub fn damping_ratio(self, damping_ratio: f32) -> Self {
        Self { damping_ratio, ..self }
    }

    /// Sets the greatest speed at which overlap is removed, in m/s.
    #[must_use]
    pub fn push_speed(self, push_speed: f32) -> Self {
        Self { push_speed, ..self }
    }

    /// Checks the ranges. `names` are the three fields' names for error messages.
    pub(crate) fn validate(self, names: [&'static str; 3]) -> Result<Self> {
        check::range(names[0], self.hertz, 0.0, 1e6)?;
        check::range(names[1], self.damping_ratio, 0.0, 1e6)?;
        check::range(names[2], self.push_speed, 0.0, Settings::MAX_SPEED)?;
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
    pub enable_solved_points: bool,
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
        let tuning = ContactTuning {
            hertz: def.contact_hertz,
            damping_ratio: def.contact_damping_ratio,
            push_speed: def.contact_push_speed.unwrap_or(3.0 * scale),
        };
        let tuning_names = ["contact_hertz", "contact_damping_ratio", "contact_push_speed"];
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
            enable_solved_points: false,
            length_scale: scale,
            tolerance: Tolerance::scaled(scale),
            restitution_threshold: threshold("restitution_threshold", def.restitution_threshold)?,
            hit_event_threshold: threshold("hit_event_threshold", def.hit_event_threshold)?,
            maximum_linear_speed: Self::check_speed_limit(
                def.maximum_linear_speed.unwrap_or(400.0 * scale),
            )?,
            contact_tuning: tuning.validate(tuning_names)?,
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
