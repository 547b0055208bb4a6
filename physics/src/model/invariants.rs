//! What the checks of [`World::validate`](crate::World::validate) are written with.

use glam::Vec2;

use super::Model;
use crate::error::{Error, Result};
use crate::id::BodyId;

/// Beyond any point of a body or a joint: ten times the largest world's bounds.
pub(crate) const FAR: f32 = 1e11;

pub(crate) fn ensure(holds: bool, rule: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Inconsistent(rule)) }
}

pub(crate) fn are_finite(numbers: impl IntoIterator<Item = f32>) -> bool {
    numbers.into_iter().all(f32::is_finite)
}

/// Whether no coordinate is beyond `limit`, or NaN.
pub(crate) fn are_within(limit: f32, vectors: impl IntoIterator<Item = Vec2>) -> bool {
    vectors.into_iter().all(|it| it.x.abs() <= limit && it.y.abs() <= limit)
}

impl Model {
    /// Whether a body exists, and sleeps in that island.
    pub fn is_in_island(&self, body: BodyId, island: u32) -> bool {
        self.bodies.ids.contains_key(body) && self.bodies.motion[body].island == island
    }
}
