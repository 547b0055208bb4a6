use std::ops::BitOr;

/// A set of the 32 height levels of a top-down world.
///
/// Shapes touch only if they share a level, whatever their filters say. Units under a bridge are on
/// [`Levels::GROUND`], those on it on [`Levels::UPPER`], and those on its ramps on both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Levels(u32);

impl Levels {
    /// No level: a shape here touches nothing.
    pub const NONE: Self = Self(0);
    /// Level 0, where everything is by default.
    pub const GROUND: Self = Self(1);
    /// Level 1.
    pub const UPPER: Self = Self(2);
    /// Every level.
    pub const ALL: Self = Self(u32::MAX);

    /// The set that has level `n` if `bits` has bit `n`.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The set, a bit per level.
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// Whether the sets share a level.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Default for Levels {
    fn default() -> Self {
        Self::GROUND
    }
}

impl BitOr for Levels {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
