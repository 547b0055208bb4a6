//! An actor's own body.

use physics::{BodyId, BodyMut, BodyRef, ExplosionDef, Seeker, ShapeMut, Vec2};

use super::Context;
use crate::actor::{Actor, State};
use crate::error::{Error, Result};
use crate::search::{Search, SearchDef};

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
            let before = body.transform();
            let result = edit(&mut body);
            if body.transform() != before {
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

    /// Sets off a blast, as [`World::explode`](physics::World::explode) does.
    ///
    /// This is the one command that changes other actors' bodies directly. Like any other it is
    /// deferred and applied in order, so no turn of this tick sees it.
    pub fn explode(&mut self, blast: ExplosionDef) {
        self.defer(move |world, _| Ok(world.physics.explode(&blast)?));
    }

    /// Looks for the nearest shape that is in range and in sight of the actor's body. The answer is an
    /// [`Event::Target`](crate::Event::Target) in the next tick, or after the world's
    /// [search period](crate::ActorWorld::set_search_period). It is as of the tick in which it comes.
    /// Searches that are still waiting from an earlier tick are replaced, and get no answer.
    ///
    /// All the searches of a tick are one call of
    /// [`World::find_targets`](physics::World::find_targets), which is faster than a query for each.
    ///
    /// # Errors
    /// The range is negative or NaN.
    #[inline]
    pub fn find_target(&mut self, search: SearchDef) -> Result {
        let SearchDef { range, filter, blockers, user_data } = search;
        if !(0.0..).contains(&range) {
            return Err(Error::invalid("range", range, "at least 0"));
        }
        let seeker = Seeker::new(self.body_id()?, range, filter).blockers(blockers);
        self.defer(move |world, _| {
            world.searches.push(Search { seeker, user_data, update: world.scene.clock.update });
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
