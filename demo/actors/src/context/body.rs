//! An actor's own body.

use physics::{
    BodyId, BodyMut, BodyRef, BodyType, ExplosionDef, JointDef, QueryFilter, Seeker, ShapeMut, Vec2,
};

use super::Context;
use crate::actor::{Actor, State};
use crate::error::{Error, Result};

/// Its body.
///
/// # Errors
/// Each but [`explode`](Self::explode) fails if the actor has no body.
impl<'a, A: Actor<S>, S: State> Context<'a, A, S> {
    /// The actor's body, as it was at the start of the tick.
    #[inline]
    pub fn body(&self) -> Result<BodyRef<'a>> {
        Ok(self.physics.body(self.body_id()?)?)
    }

    /// Changes the actor's body, with any of the engine's setters.
    #[inline]
    pub fn edit_body(
        &mut self,
        edit: impl FnOnce(&mut BodyMut<'_>) -> Result<(), physics::Error> + Send + Sync + 'static,
    ) -> Result {
        let id = self.body_id()?;
        self.defer(move |world, me| {
            let mut body = world.physics.body_mut(id)?;
            let result = edit(&mut body);
            // No step reports the move of a body that is static or stays asleep.
            if body.body_type() == BodyType::Static || !body.is_awake() {
                world.reset_pose(me);
            }
            Ok(result?)
        });
        Ok(())
    }

    /// Sets the target velocity of its drive. This is short for a call of [`Self::edit_body`].
    #[inline]
    pub fn set_target_velocity(&mut self, velocity: impl Into<Vec2>) -> Result {
        let (id, velocity) = (self.body_id()?, velocity.into());
        self.defer(move |world, _| {
            Ok(world.physics.body_mut(id)?.set_target_velocity(velocity)?)
        });
        Ok(())
    }

    /// Calls `edit` on each shape of the actor's body.
    pub fn edit_shapes(
        &mut self,
        mut edit: impl FnMut(&mut ShapeMut<'_>) -> Result<(), physics::Error> + Send + Sync + 'static,
    ) -> Result {
        let id = self.body_id()?;
        self.defer(move |world, _| {
            let (physics, shapes) = (&mut world.physics, &mut world.shapes);
            shapes.clear();
            shapes.extend(physics.body(id)?.shapes().map(|shape| shape.id()));
            Ok(shapes.iter().try_for_each(|&shape| edit(&mut physics.shape_mut(shape)?))?)
        });
        Ok(())
    }

    /// Joins the actor's body to another. Nothing happens if the other has been destroyed.
    ///
    /// # Errors
    /// Neither of the joint's bodies is the actor's own.
    pub fn join(&mut self, joint: JointDef) -> Result {
        let other = match self.body_id()? {
            own if own == joint.body_a => joint.body_b,
            own if own == joint.body_b => joint.body_a,
            _ => return Err(Error::ForeignJoint),
        };
        if self.physics.body(other).is_ok() {
            self.defer(move |world, _| Ok(world.physics.create_joint(&joint).map(drop)?));
        }
        Ok(())
    }

    /// Destroys the joints between the actor's body and another, if there are any.
    pub fn unjoin(&mut self, other: BodyId) -> Result {
        let id = self.body_id()?;
        self.defer(move |world, _| {
            loop {
                let joint = world.physics.body(id)?.joints().find(|joint| {
                    [[id, other], [other, id]].contains(&[joint.body_a(), joint.body_b()])
                });
                let Some(joint) = joint.map(|it| it.id()) else { return Ok(()) };
                world.physics.destroy_joint(joint)?;
            }
        });
        Ok(())
    }

    /// Sets off a blast, as [`World::explode`](physics::World::explode) does.
    pub fn explode(&mut self, blast: ExplosionDef) {
        self.defer(move |world, _| Ok(world.physics.explode(&blast)?));
    }

    /// Looks for the nearest shape that passes `filter` within `range` of the actor's body, and is not
    /// hidden behind one of the categories `blockers`. The answer is an
    /// [`Event::Target`](crate::Event::Target) in the next tick, or after the world's
    /// [search period](crate::ActorWorld::set_search_period). It is as of the tick in which it comes.
    ///
    /// All the searches of a tick are one call of
    /// [`World::find_targets`](physics::World::find_targets), which is faster than a query for each.
    ///
    /// # Errors
    /// The range is negative or NaN.
    #[inline]
    pub fn find_target(&mut self, range: f32, filter: QueryFilter, blockers: u64) -> Result {
        if !(0.0..).contains(&range) {
            return Err(Error::OutOfRange { name: "range", value: range, allowed: "at least 0" });
        }
        let seeker = Seeker::new(self.body_id()?, range, filter).blockers(blockers);
        self.defer(move |world, _| {
            world.seekers.push(seeker);
            Ok(())
        });
        Ok(())
    }

    #[inline]
    pub(super) fn body_id(&self) -> Result<BodyId> {
        match self.body {
            Some(body) => Ok(body),
            None => Err(Error::NoBody),
        }
    }
}
