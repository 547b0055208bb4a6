//! The error type, and the checks that every value passes on its way in.

use std::fmt::Display;

use glam::Vec2;

use crate::id::{BodyId, ChainId, JointId, ShapeId};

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
    /// The body was destroyed, or this world never issued the id.
    #[error("{0:?} is not in this world: it was destroyed, or came from another")]
    StaleBody(BodyId),
    /// The chain was destroyed, or this world never issued the id.
    #[error("{0:?} is not in this world: it was destroyed, or came from another")]
    StaleChain(ChainId),
    /// The shape was destroyed, or this world never issued the id.
    #[error("{0:?} is not in this world: it was destroyed, or came from another")]
    StaleShape(ShapeId),
    /// The joint was destroyed, alone or with a body, or this world never issued the id.
    #[error("{0:?} is not in this world: it was destroyed, or came from another")]
    StaleJoint(JointId),
    /// The body was given a target, but has no drive to reach it with.
    #[error("{0:?} has no drive: give it one with `BodyDef::drive` or `set_drive`")]
    NoDrive(BodyId),
    /// A hook panicked in an earlier step, which is left half done.
    #[error(
        "a hook panicked in an earlier step: roll the world back with `clone_from` or `restore`"
    )]
    Interrupted,
    /// The bytes are not a snapshot that this release can open.
    #[error(transparent)]
    Snapshot(SnapshotError),
    /// [`World::validate`](crate::World::validate) found a rule broken. This is a fault in the
    /// engine.
    #[error("the world breaks the rule that {0}")]
    Inconsistent(&'static str),
}

/// What is wrong with the bytes of a snapshot.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// They do not start as a snapshot does.
    #[error("the bytes are not a snapshot of a world")]
    Foreign,
    /// A later release wrote them, in the format of this number.
    #[error("the snapshot is in format {0}, which needs a later release")]
    Newer(u32),
    /// They end too soon.
    #[error("the snapshot is cut short")]
    Truncated,
    /// They fail the checksum, or go on after it.
    #[error("the snapshot is damaged: its checksum or length is wrong")]
    Damaged,
    /// The checksum is right, but no world could be as they say, for the reason given.
    #[error("the snapshot is invalid: {0}")]
    Invalid(String),
}

impl Error {
    #[cold]
    pub(crate) fn invalid(name: &'static str, value: impl Display, allowed: impl Display) -> Self {
        Self::InvalidValue { name, value: value.to_string(), allowed: allowed.to_string() }
    }

    /// Appends `location`, such as "in item 3", to the value in an error from a call on many items.
    #[cold]
    pub(crate) fn located(mut self, location: impl Display) -> Self {
        if let Self::InvalidValue { value, .. } = &mut self {
            *value = format!("{value} {location}");
        }
        self
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Range checks. Each returns the value that it accepts, and each refuses NaN.
pub(crate) mod check {
    use super::{Error, Result, Vec2};

    /// The largest magnitude of any input. A product of two such values is still finite.
    pub const HUGE: f32 = 1e18;

    /// Accepts `low..=high`.
    #[inline]
    pub fn range(name: &'static str, value: f32, low: f32, high: f32) -> Result<f32> {
        if (low..=high).contains(&value) { Ok(value) } else { Err(outside(name, value, low, high)) }
    }

    /// Accepts any sign, up to [`HUGE`].
    #[inline]
    pub fn finite(name: &'static str, value: f32) -> Result<f32> {
        range(name, value, -HUGE, HUGE)
    }

    /// Accepts zero to [`HUGE`].
    #[inline]
    pub fn non_negative(name: &'static str, value: f32) -> Result<f32> {
        range(name, value, 0.0, HUGE)
    }

    /// Accepts values that are safe to divide by, up to [`HUGE`].
    #[inline]
    pub fn positive(name: &'static str, value: f32) -> Result<f32> {
        range(name, value, 1.0 / HUGE, HUGE)
    }

    /// Accepts components up to [`HUGE`].
    #[inline]
    pub fn vector(name: &'static str, value: impl Into<Vec2>) -> Result<Vec2> {
        vector_within(name, value, HUGE)
    }

    /// Accepts components up to `limit` in magnitude.
    #[inline]
    pub fn vector_within(name: &'static str, value: impl Into<Vec2>, limit: f32) -> Result<Vec2> {
        let value = value.into();
        if value.x.abs() <= limit && value.y.abs() <= limit {
            Ok(value)
        } else {
            Err(too_far(name, value, limit))
        }
    }

    #[cold]
    fn outside(name: &'static str, value: f32, low: f32, high: f32) -> Error {
        Error::invalid(name, format_args!("{value:?}"), format_args!("from {low:?} to {high:?}"))
    }

    #[cold]
    fn too_far(name: &'static str, Vec2 { x, y }: Vec2, limit: f32) -> Error {
        let allowed = format_args!("finite and within ±{limit:?} on each axis");
        Error::invalid(name, format_args!("({x:?}, {y:?})"), allowed)
    }
}
