//! Vectors, rotations and boxes, and the unit of length.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use physics::{Aabb, Rot, Tolerance, Transform, Vec2};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

structs!(
    /// A point or a vector.
    #[derive(Serialize, Deserialize)]
    struct b2Vec2 {
        x: f32,
        y: f32,
    }

    /// The cosine and sine of an angle.
    struct b2CosSin {
        cosine: f32,
        sine: f32,
    }

    /// A rotation, as its cosine and sine.
    struct b2Rot {
        c: f32,
        s: f32,
    }

    /// A rotation `q` followed by a translation `p`.
    struct b2Transform {
        p: b2Vec2,
        q: b2Rot,
    }

    /// A matrix, by columns.
    struct b2Mat22 {
        cx: b2Vec2,
        cy: b2Vec2,
    }

    /// An axis-aligned box.
    struct b2AABB {
        lowerBound: b2Vec2,
        upperBound: b2Vec2,
    }

    /// The points whose dot product with the unit `normal` is `offset`.
    struct b2Plane {
        normal: b2Vec2,
        offset: f32,
    }
);

static LENGTH_SCALE: AtomicU32 = AtomicU32::new(1f32.to_bits());

/// How many of the caller's units of length make a metre.
pub(crate) fn length_scale() -> f32 {
    f32::from_bits(LENGTH_SCALE.load(Relaxed))
}

pub(crate) fn set_length_scale(scale: f32) -> Result {
    if !(1e-3..=1e4).contains(&scale) {
        return Err(Error::invalid("lengthUnits", scale, "from 0.001 to 10000"));
    }
    LENGTH_SCALE.store(scale.to_bits(), Relaxed);
    Ok(())
}

/// The small distances of the functions that have no world.
pub(crate) fn tolerance() -> Tolerance {
    Tolerance::new(length_scale()).unwrap_or_default()
}

/// Raises a value to `least`. NaN stays, to be refused.
pub(crate) fn at_least(value: f32, least: f32) -> f32 {
    if value < least { least } else { value }
}

/// Lowers a value to `most`. NaN stays, to be refused.
pub(crate) fn at_most(value: f32, most: f32) -> f32 {
    if value > most { most } else { value }
}

impl b2Vec2 {
    pub fn checked(self, name: &str) -> Result<Vec2> {
        let vector = Vec2::from(self);
        if vector.is_finite() { Ok(vector) } else { Err(Error::invalid(name, vector, "finite")) }
    }
}

impl b2Rot {
    pub const IDENTITY: Self = Self { c: 1.0, s: 0.0 };

    pub fn checked(self, name: &str) -> Result<Rot> {
        let axis = Vec2::new(self.c, self.s);
        Rot::from_x_axis(axis).ok_or_else(|| Error::invalid(name, axis, "a cosine and a sine"))
    }
}

impl b2Transform {
    pub fn checked(self, name: &str) -> Result<Transform> {
        Ok(Transform { position: self.p.checked(name)?, rotation: self.q.checked(name)? })
    }
}

impl b2AABB {
    pub fn checked(self, name: &str) -> Result<Aabb> {
        let (min, max) = (self.lowerBound.checked(name)?, self.upperBound.checked(name)?);
        if min.cmpgt(max).any() {
            return Err(Error::invalid(name, format_args!("{min} to {max}"), "lower to upper"));
        }
        Ok(Aabb { min, max })
    }

    /// As a region to search. Callers ask for everything with `FLT_MAX`, which is beyond the engine's range.
    pub fn clamped(self, name: &str) -> Result<Aabb> {
        let (Aabb { min, max }, far) = (self.checked(name)?, Vec2::splat(1e17));
        Ok(Aabb { min: min.clamp(-far, far), max: max.clamp(-far, far) })
    }
}

impl From<b2Vec2> for Vec2 {
    #[inline]
    fn from(b2Vec2 { x, y }: b2Vec2) -> Self {
        Self { x, y }
    }
}

impl From<Vec2> for b2Vec2 {
    #[inline]
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x, y }
    }
}

impl From<Rot> for b2Rot {
    #[inline]
    fn from(rotation: Rot) -> Self {
        let Vec2 { x: c, y: s } = rotation.x_axis();
        Self { c, s }
    }
}

impl From<Transform> for b2Transform {
    #[inline]
    fn from(transform: Transform) -> Self {
        Self { p: transform.position.into(), q: transform.rotation.into() }
    }
}

impl From<Aabb> for b2AABB {
    fn from(aabb: Aabb) -> Self {
        Self { lowerBound: aabb.min.into(), upperBound: aabb.max.into() }
    }
}
