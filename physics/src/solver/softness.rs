//! A spring and damper, as the three coefficients of an implicit step.

use std::f32::consts::TAU;

/// A constraint with error `C` and rate `u` gets the impulse
/// `−mass · mass_scale · (u + rate · C) − impulse_scale · accumulated`.
///
/// This is one implicit Euler step of `C'' + 2ζωC' + ω²C = 0`, so it is stable at any stiffness.
/// With `d = 2ζ + hω` and `g = hωd`: `rate = ω/d`, `mass_scale = g/(1+g)`, `impulse_scale = 1/(1+g)`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Softness {
    pub rate: f32,
    pub mass_scale: f32,
    pub impulse_scale: f32,
}

impl Softness {
    /// Stops the error from changing, and does not correct it.
    pub const RIGID: Self = Self { rate: 0.0, mass_scale: 1.0, impulse_scale: 0.0 };

    /// For sub-steps of `h` seconds. Zero hertz is [`Self::RIGID`].
    pub fn new(hertz: f32, damping_ratio: f32, h: f32) -> Self {
        let omega = TAU * hertz;
        let d = 2.0 * damping_ratio + h * omega;
        let g = h * omega * d;
        if g == 0.0 {
            return Self::RIGID;
        }
        Self { rate: omega / d, mass_scale: g / (1.0 + g), impulse_scale: 1.0 / (1.0 + g) }
    }
}
