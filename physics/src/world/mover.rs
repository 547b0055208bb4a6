//! The character controller, and the mover that it is built on.

use glam::Vec2;

use super::World;
use crate::character::{self, Character, CharacterDef, Thrust};
use crate::error::{Error, Result, check};
use crate::geometry::Capsule;
use crate::model::BodyType;
use crate::query::{MoverContact, QueryFilter};

/// A character counts as teleported if its body is this many metres, and a step's travel, away from it.
const TELEPORT_DISTANCE: f32 = 0.1;

impl World {
    /// Moves a character at its velocity for `dt` seconds: along the ground, up and down steps, and with
    /// what it stands on. It pushes the dynamic body in its way. Call this once after each step.
    ///
    /// ```
    /// # use physics::*;
    /// # let mut world = World::new(&WorldDef::default())?;
    /// let ground = world.create_body(&BodyDef::default())?;
    /// world.create_shape(ground, &ShapeDef::default(), HalfPlane::below(0.0)?)?;
    ///
    /// let (mut hero, dt) = (Character::new([0.0, 1.0]), 1.0 / 60.0);
    /// for _ in 0..60 {
    ///     hero.velocity.x = 4.0;
    ///     hero.velocity += dt * world.gravity();
    ///     world.move_character(&mut hero, &CharacterDef::default(), dt)?;
    /// }
    /// assert!(hero.is_on_ground() && hero.position.distance(Vec2::new(4.0, 0.0)) < 0.01);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// A number is out of range, the move would leave the world's bounds, or the definition's body is
    /// stale or not kinematic. `dt` may be 0, or from 10⁻⁹ to 10.
    pub fn move_character(
        &mut self,
        character: &mut Character,
        def: &CharacterDef,
        dt: f32,
    ) -> Result<()> {
        if dt != 0.0 {
            check::range("dt", dt, 1e-9, 10.0)?;
        }
        if let Some(body) = def.body
            && self.body(body)?.body_type() != BodyType::Kinematic
        {
            return Err(Error::invalid("body", format_args!("{body:?}"), "a kinematic body"));
        }
        let solids = def.filter.sensors(false);
        let (moved, thrust) = character::advance(self.query(&solids), def, character, dt)?;
        if let Some(Thrust { body, point, impulse, force }) = thrust {
            let mut body = self.body_mut(body)?;
            body.apply_force(force, point)?;
            body.apply_linear_impulse(impulse, point)?;
        }
        if let Some(body) = def.body.filter(|_| dt > 0.0) {
            let teleport_distance = TELEPORT_DISTANCE * self.model.settings.length_scale;
            let mut body = self.body_mut(body)?;
            // A body that flew after a teleported character would strike everything on its way.
            let lag = body.position().distance(character.position);
            if lag > teleport_distance + dt * body.linear_velocity().length() {
                body.set_transform(character.position, body.angle())?;
            }
            body.set_target_transform(moved.position, body.angle(), dt)?;
        }
        *character = moved;
        Ok(())
    }
}

/// The character mover: the parts from which to make a controller of your own, in place of
/// [`Self::move_character`].
///
/// To move a capsule, gather its planes with [`Self::collide_mover`], let
/// [`solve_planes`](crate::solve_planes) bend the move along them, and go as far as
/// [`Self::cast_mover`] allows. Repeat a few times, to slide along what the cast met.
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
