use crate::error::{Result, check};

/// The small distances that collision detection works to. They scale with the unit of length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    slop: f32,
}

impl Tolerance {
    /// For worlds measured in metres: a slop of 5 mm.
    pub const DEFAULT: Self = Self::scaled(1.0);

    /// For worlds in which a metre is `length_scale` long, such as 32 for a game in pixels.
    ///
    /// # Errors
    /// Unless `length_scale` is from 10⁻⁶ to 10⁶.
    pub fn new(length_scale: f32) -> Result<Self> {
        check::range("length_scale", length_scale, 1e-6, 1e6).map(Self::scaled)
    }

    pub(crate) const fn scaled(length_scale: f32) -> Self {
        Self { slop: 0.005 * length_scale }
    }

    /// A distance too small to see, yet well above rounding.
    #[inline]
    #[doc(alias = "B2_LINEAR_SLOP")]
    pub const fn slop(self) -> f32 {
        self.slop
    }

    /// The widest gap at which shapes have contact points: four slops.
    #[inline]
    #[doc(alias = "B2_SPECULATIVE_DISTANCE")]
    pub const fn speculative_distance(self) -> f32 {
        4.0 * self.slop
    }

    /// Distances that differ by less than this count as equal, so that rounding cannot flip a
    /// choice between features from one step to the next.
    #[inline]
    pub(super) const fn tie_margin(self) -> f32 {
        0.1 * self.slop
    }
}

impl Default for Tolerance {
    fn default() -> Self {
        Self::DEFAULT
    }
}
