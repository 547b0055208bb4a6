//! Surfaces, and how two of them combine in a contact.

use super::definition::definition;
use crate::error::{Result, check};
use crate::math::max;

definition! {
    /// A shape's friction, restitution and other properties of its surface.
    #[derive(Copy)]
    #[doc(alias = "b2SurfaceMaterial")]
    pub struct SurfaceMaterial {
        /// Coulomb's coefficient, by default 0.6. A contact has the geometric mean of two.
        friction: f32 = 0.6,
        /// The share of the approach speed that a bounce returns, from 0 (the default) to 10.
        /// Above 1 it adds energy. A contact has the greater of two.
        restitution: f32 = 0.0,
        /// The torque that resists rolling, per unit of normal force and of radius; by default 0.
        /// A contact has the greater of two.
        rolling_resistance: f32 = 0.0,
        /// The speed in m/s at which the surface runs clockwise round the shape, as a conveyor
        /// belt does; by default 0. A contact has the sum of two.
        tangent_speed: f32 = 0.0,
        /// Any number of yours, such as the kind of ground.
        user_material: u64 = 0,
    }
}

impl SurfaceMaterial {
    /// The greatest coefficient of friction or rolling resistance.
    pub(crate) const MAX_COEFFICIENT: f32 = 1e6;
    pub(crate) const MAX_RESTITUTION: f32 = 10.0;

    pub(crate) fn validate(&self) -> Result<()> {
        check::range("friction", self.friction, 0.0, Self::MAX_COEFFICIENT)?;
        check::range("restitution", self.restitution, 0.0, Self::MAX_RESTITUTION)?;
        check::range("rolling_resistance", self.rolling_resistance, 0.0, Self::MAX_COEFFICIENT)?;
        check::range("tangent_speed", self.tangent_speed, -1e9, 1e9)?;
        Ok(())
    }
}

/// The materials of two shapes, combined for their contact.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Mix {
    pub friction: f32,
    pub restitution: f32,
    /// The greatest torque per unit of normal force, in metres.
    pub rolling_arm: f32,
    pub tangent_speed: f32,
}

impl Mix {
    /// `radius` is the greater of the shapes' radii.
    pub fn new(a: &SurfaceMaterial, b: &SurfaceMaterial, radius: f32) -> Self {
        Self {
            friction: mix_friction(a.friction, b.friction),
            restitution: max(a.restitution, b.restitution),
            rolling_arm: max(a.rolling_resistance, b.rolling_resistance) * radius,
            tangent_speed: a.tangent_speed + b.tangent_speed,
        }
    }
}

#[inline]
fn mix_friction(a: f32, b: f32) -> f32 {
    (a * b).sqrt()
}
