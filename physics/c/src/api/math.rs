//! The arithmetic that the headers do not have inline.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use physics::Vec2;

use crate::types::*;

/// Bhaskara I's approximations, scaled to a unit vector. They are off by up to 0.002, but Box2D's
/// agree with them, and a scene that is built with exact ones would have other angles.
fn cos_sin(radians: f32) -> Vec2 {
    let angle = libm::remainderf(radians, TAU);
    let (size, pi_squared) = (angle.abs(), PI * PI);
    let (acute, sign) = if size > FRAC_PI_2 { (PI - size, -1.0) } else { (size, 1.0) };
    let cos = sign * (pi_squared - 4.0 * acute * acute) / (pi_squared + acute * acute);
    let product = size * (PI - size);
    let sin = (16.0 * product / (5.0 * pi_squared - 4.0 * product)).copysign(angle);
    Vec2::new(cos, sin).normalize()
}

functions!(
    /// Returns whether a number is finite.
    fn b2IsValidFloat(a: f32) -> bool {
        Ok(a.is_finite())
    }

    /// Returns whether a vector is finite.
    fn b2IsValidVec2(v: b2Vec2) -> bool {
        Ok(Vec2::from(v).is_finite())
    }

    /// Returns whether a rotation has a length of 1.
    fn b2IsValidRotation(q: b2Rot) -> bool {
        Ok((q.c * q.c + q.s * q.s - 1.0).abs() < 0.0006)
    }

    /// Returns whether a box is finite, and has its bounds in order.
    fn b2IsValidAABB(aabb: b2AABB) -> bool {
        Ok(aabb.checked("aabb").is_ok())
    }

    /// Returns whether a plane is finite, and has a unit normal.
    fn b2IsValidPlane(a: b2Plane) -> bool {
        let error = Vec2::from(a.normal).length_squared() - 1.0;
        Ok(error.abs() < 100.0 * f32::EPSILON && a.offset.is_finite())
    }

    /// Returns the angle of (x, y), from -pi to pi, with the same bits on every platform.
    fn b2Atan2(y: f32, x: f32) -> f32 {
        Ok(if x == 0.0 && y == 0.0 { 0.0 } else { libm::atan2f(y, x) })
    }

    /// Returns the cosine and sine to within 0.002, with the same bits on every platform.
    fn b2ComputeCosSin(radians: f32) -> b2CosSin {
        let Vec2 { x: cosine, y: sine } = cos_sin(radians);
        Ok(b2CosSin { cosine, sine })
    }

    /// Returns the rotation that turns `v1` to `v2`.
    fn b2ComputeRotationBetweenUnitVectors(v1: b2Vec2, v2: b2Vec2) -> b2Rot {
        let (from, to) = (Vec2::from(v1), Vec2::from(v2));
        Ok(b2Rot { c: from.dot(to), s: from.perp_dot(to) }.checked("v1 and v2")?.into())
    }

    /// Says how many of your units of length make a metre, from 0.001 to 10,000. It scales the
    /// tolerances and default speeds of the worlds that are made later, but not their gravity.
    fn b2SetLengthUnitsPerMeter(lengthUnits: f32) {
        set_length_scale(lengthUnits)
    }

    /// Returns how many of your units of length make a metre.
    fn b2GetLengthUnitsPerMeter() -> f32 {
        Ok(length_scale())
    }
);
