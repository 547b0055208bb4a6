//! The return value of a cast's callback.

/// How a cast goes on after a hit. A cast can be shortened, but never lengthened.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "b2CastResultFcn")]
pub enum CastControl {
    /// As if nothing had been hit.
    Continue,
    /// Only as far as this hit. Hits that are exactly as far are still reported.
    Clip,
    /// Only as far as this fraction of the translation. A negative one stops it, and NaN is
    /// ignored.
    ClipTo(f32),
    /// Not at all.
    Stop,
}

impl CastControl {
    const STOPPED: f32 = -1.0;

    /// The cast's new maximum fraction after a hit at `fraction`, given the current maximum
    /// `limit`.
    #[inline]
    pub(crate) fn apply(self, fraction: f32, limit: f32) -> f32 {
        match self {
            Self::Clip => fraction,
            Self::ClipTo(end) if end < 0.0 => Self::STOPPED,
            Self::ClipTo(end) if end < limit => end,
            Self::Continue | Self::ClipTo(_) => limit,
            Self::Stop => Self::STOPPED,
        }
    }
}
