//! The character mover.

use glam::Vec2;

use super::World;
use crate::error::{Result, check};
use crate::geometry::Capsule;
use crate::query::{MoverContact, QueryFilter};

/// The character mover: a capsule that is no body, and goes exactly where the game sends it.
///
/// To move it, gather its planes with [`Self::collide_mover`], let
/// [`solve_planes`](crate::solve_planes) bend the move along them, and go as far as
/// [`Self::cast_mover`] allows. Repeat a few times, to slide along what the cast met. The
/// `platformer` example does this.
///
/// # Errors
/// Each refuses a number that is not finite or is beyond 10¹⁸.
impl World {
    /// The shapes that `mover`, with its origin at `position`, overlaps or is within the
    /// speculative distance of.
    #[doc(alias = "b2World_CollideMover")]
    pub fn collide_mover<P: Into<Vec2>>(
        &self,
        mover: Capsule,
        position: P,
        filter: &QueryFilter,
    ) -> Result<impl Iterator<Item = MoverContact> + use<'_, P>> {
        Ok(self.query(filter).collide_mover(mover, check::vector("position", position)?))
    }

    /// The fraction of `translation`, from 0 to 1, that `mover` can go from `position`.
    ///
    /// It stops a slop deep, so that it never catches on a surface that it slides along. It ignores
    /// shapes that it starts more than two slops deep in, whose planes push it out.
    #[doc(alias = "b2World_CastMover")]
    pub fn cast_mover(
        &self,
        mover: Capsule,
        position: impl Into<Vec2>,
        translation: impl Into<Vec2>,
        filter: &QueryFilter,
    ) -> Result<f32> {
        let position = check::vector("position", position)?;
        let translation = check::vector("translation", translation)?;
        Ok(self.query(filter).cast_mover(mover, position, translation))
    }
}
