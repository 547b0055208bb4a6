//! The error type, and the checks that values pass on their way in.

use std::fmt::Display;

use physics::Vec2;

/// Why a call was refused. A refused call changes nothing.
///
/// Match on the variants. The texts are for people, and may change between releases.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument, or a field of a definition, is outside its range.
    #[error("`{name}` is {value}, but must be {allowed}")]
    #[non_exhaustive]
    InvalidValue {
        /// The argument or field.
        name: &'static str,
        /// What it was.
        value: String,
        /// What it may be.
        allowed: String,
    },
    /// The order with this [number](crate::OrderId::to_bits) has ended, or was never issued.
    #[error("order {0} is not in this navigator: it has ended, or came from another")]
    StaleOrder(u64),
    /// The engine refused a call: a body's id is stale, or the body has no drive.
    #[error(transparent)]
    Physics(#[from] physics::Error),
    /// The bytes are not a navigator's snapshot that this release can open.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
}

/// What is wrong with the bytes of a navigator's snapshot.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// They do not start as a snapshot does.
    #[error("the bytes are not a snapshot of a navigator")]
    Foreign,
    /// A later release wrote them, in the format of this number.
    #[error("the navigator's snapshot is in format {0}, which needs a later release")]
    Newer(u32),
    /// They fail the checksum.
    #[error("the navigator's snapshot is damaged or cut short: its checksum is wrong")]
    Damaged,
    /// The checksum is right, but no navigator could be as they say, for the reason given.
    #[error("the navigator's snapshot is invalid: {0}")]
    Invalid(String),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub(crate) fn invalid(name: &'static str, value: impl Display, allowed: impl Display) -> Self {
        Self::InvalidValue { name, value: value.to_string(), allowed: allowed.to_string() }
    }
}

/// Range checks. Each returns the value that it accepts, and each refuses NaN.
pub(crate) mod check {
    use std::fmt::Debug;
    use std::ops::RangeInclusive;

    use super::{Error, Result, Vec2};

    /// The largest magnitude of any input, as in the engine. Its square is still finite.
    pub const HUGE: f32 = 1e18;

    pub fn range<T: PartialOrd + Debug>(
        name: &'static str,
        value: T,
        allowed: RangeInclusive<T>,
    ) -> Result<T> {
        if allowed.contains(&value) {
            return Ok(value);
        }
        let allowed = format!("from {:?} to {:?}", allowed.start(), allowed.end());
        Err(Error::invalid(name, format_args!("{value:?}"), allowed))
    }

    pub fn non_negative(name: &'static str, value: f32) -> Result<f32> {
        range(name, value, 0.0..=HUGE)
    }

    pub fn positive(name: &'static str, value: f32) -> Result<f32> {
        range(name, value, 1.0 / HUGE..=HUGE)
    }

    pub fn point(name: &'static str, point: Vec2) -> Result<Vec2> {
        if point.x.abs() <= HUGE && point.y.abs() <= HUGE {
            return Ok(point);
        }
        let allowed = format!("finite and within ±{HUGE:?} on each axis");
        Err(Error::invalid(name, format_args!("({:?}, {:?})", point.x, point.y), allowed))
    }
}
