//! A body's data, split into three records by how often a step reads them.

use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;

use glam::{BVec2, Vec2};

use super::BodyFlags;
use crate::id::ShapeId;
use crate::math::{Transform, min};
use crate::model::{BodyDef, BodyType, MotionLocks};

/// The linear state and flags of any body, in one cache line. It is all that a step needs of a disc
/// that does not spin.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Motion {
    /// The centre of mass, in the world.
    pub center: Vec2,
    /// The rounding error of `center`, carried to the next move. Far from the origin, moves too
    /// small to change `center` add up here.
    pub remainder: Vec2,
    pub velocity: Vec2,
    pub force: Vec2,
    pub inverse_mass: f32,
    pub linear_damping: f32,
    pub gravity_scale: f32,
    pub sleep_threshold: f32,
    /// Seconds for which the body has been slower than `sleep_threshold`.
    pub rest_time: f32,
    pub flags: BodyFlags,
    /// For a disc, its index in the grid, or its handle among the parked (sleeping) discs. For
    /// another body, its index in `Bodies::awake`.
    pub index: u32,
    /// A sleeper's island, or `NONE` if it touches nothing.
    pub island: u32,
}

impl Motion {
    /// Whether any of `flags` is set.
    #[inline]
    pub fn is(&self, flags: BodyFlags) -> bool {
        self.flags.intersects(flags)
    }

    /// Enabled, and not static.
    #[inline]
    pub fn can_move(&self) -> bool {
        self.is(BodyFlags::ENABLED) && self.is(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC)
    }

    /// Whether a force or damping acts on the centre.
    #[inline]
    pub fn is_forced(&self) -> bool {
        self.force.x.to_bits() | self.force.y.to_bits() | self.linear_damping.to_bits() != 0
    }

    #[inline]
    pub fn is_asleep(&self) -> bool {
        !self.is(BodyFlags::AWAKE) && self.can_move()
    }

    #[inline]
    pub fn is_awake_to_user(&self) -> bool {
        self.flags & (BodyFlags::AWAKE | BodyFlags::SLEEP_CANDIDATE) == BodyFlags::AWAKE
    }

    #[inline]
    pub fn body_type(&self) -> BodyType {
        match (self.is(BodyFlags::DYNAMIC), self.is(BodyFlags::KINEMATIC)) {
            (true, _) => BodyType::Dynamic,
            (_, true) => BodyType::Kinematic,
            _ => BodyType::Static,
        }
    }

    pub fn set_body_type(&mut self, body_type: BodyType) {
        self.flags.set(BodyFlags::DYNAMIC, body_type == BodyType::Dynamic);
        self.flags.set(BodyFlags::KINEMATIC, body_type == BodyType::Kinematic);
    }

    pub fn locks(&self) -> MotionLocks {
        MotionLocks {
            linear_x: self.is(BodyFlags::LOCK_X),
            linear_y: self.is(BodyFlags::LOCK_Y),
            angular: self.is(BodyFlags::LOCK_ANGLE),
        }
    }

    pub fn set_locks(&mut self, locks: MotionLocks) {
        self.flags.set(BodyFlags::LOCK_X, locks.linear_x);
        self.flags.set(BodyFlags::LOCK_Y, locks.linear_y);
        self.flags.set(BodyFlags::LOCK_ANGLE, locks.angular);
    }

    /// `vector` without its locked components.
    #[inline]
    pub fn unlocked(&self, vector: Vec2) -> Vec2 {
        if !self.is(BodyFlags::LOCK_X | BodyFlags::LOCK_Y) {
            return vector;
        }
        let locked = BVec2::new(self.is(BodyFlags::LOCK_X), self.is(BodyFlags::LOCK_Y));
        Vec2::select(locked, Vec2::ZERO, vector)
    }

    /// The fast path of setting a velocity, which a game may do for every unit in every tick. It
    /// applies if the body is dynamic, awake and has no linear lock, and the speed is above zero
    /// and within `limit`. Returns whether it applied.
    #[inline(always)]
    pub fn try_set_velocity(&mut self, velocity: Vec2, limit: f32) -> bool {
        let wanted = BodyFlags::DYNAMIC | BodyFlags::AWAKE;
        let unwanted = BodyFlags::LOCK_X | BodyFlags::LOCK_Y | BodyFlags::SLEEP_CANDIDATE;
        let speed_squared = velocity.length_squared();
        let is_usual = self.flags & (wanted | unwanted) == wanted
            && speed_squared <= limit * limit
            && speed_squared > 0.0;
        if is_usual {
            (self.velocity, self.rest_time) = (velocity, 0.0);
        }
        is_usual
    }

    /// Makes the body's heading control, if it has any, run again in the next step.
    #[inline]
    pub fn request_heading_update(&mut self) {
        self.flags.set(BodyFlags::NEEDS_HEADING_UPDATE, self.is(BodyFlags::HAS_HEADING_CONTROL));
    }

    /// Flags the body as [invalid](BodyFlags::INVALID) if moving by `translation` would take it beyond
    /// `bound`, or if the new position or `speeds`, the sum of its new velocities, is not finite.
    /// Returns whether it did.
    #[inline(always)]
    pub fn halt_if_invalid(&mut self, translation: Vec2, speeds: f32, bound: f32) -> bool {
        // `0.0 * speeds` is NaN if `speeds` is not finite, and NaN fails the comparison.
        let end = (self.center + translation).abs() + 0.0 * speeds;
        if (end.x <= bound) & (end.y <= bound) {
            return false;
        }
        let cause = if end.is_finite() { BodyFlags::OUT_OF_BOUNDS } else { BodyFlags::OVERFLOWED };
        (self.flags, self.rest_time) = ((self.flags - BodyFlags::SLEEP_CANDIDATE) | cause, 0.0);
        true
    }

    /// Moves the centre, and carries the rounding error to the next move (Kahan's summation).
    #[inline]
    pub fn translate(&mut self, by: Vec2) {
        let wanted = by + self.remainder;
        let center = self.center + wanted;
        self.remainder = wanted - (center - self.center);
        self.center = center;
    }
}

/// A body's transform, angular state and extents: what a step needs besides [`Motion`] for a body
/// that is not a disc, or that turns.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct PoseData {
    /// The body's origin and rotation. A disc's origin is its centre, and is not kept here.
    pub transform: Transform,
    pub local_center: Vec2,
    pub angular_velocity: f32,
    pub torque: f32,
    pub inverse_inertia: f32,
    pub angular_damping: f32,
    /// Half the thickness of the thinnest shape.
    pub min_extent: f32,
    /// How far the shapes reach from the centre of mass.
    pub max_extent: f32,
    pub first_shape: Option<ShapeId>,
}

impl PoseData {
    /// Whether the body is a circle about its centre of mass, so that turning does not move its
    /// surface. The margin is for the rounding of that centre.
    #[inline]
    pub fn is_round(&self) -> bool {
        (self.max_extent - self.min_extent).abs() <= 1e-3 * self.max_extent
    }

    /// The greatest spin that the body keeps at the end of a step of `dt`: an eighth of a turn in the step,
    /// unless it is round or allows fast rotation.
    #[inline]
    pub fn max_spin(&self, motion: &Motion, dt: f32) -> f32 {
        let is_free = motion.is(BodyFlags::FAST_ROTATION) | self.is_round();
        min(if is_free { f32::MAX } else { FRAC_PI_4 / dt }, BodyDef::MAX_SPIN)
    }
}

/// A body's cold data, which mostly edits and views read.
#[derive(Clone, Debug)]
pub(crate) struct BodyInfo {
    pub mass: f32,
    /// About the centre of mass.
    pub rotational_inertia: f32,
    pub safety_factor: f32,
    /// Shared, so that cloning does not allocate.
    pub(super) name: Option<Arc<str>>,
    pub user_data: u64,
}

impl BodyInfo {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    pub fn set_name(&mut self, name: &str) {
        self.name = (!name.is_empty()).then(|| name.into());
    }
}
