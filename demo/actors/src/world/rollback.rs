//! Cloning and hashing a whole game.

use physics::ShapeId;

use super::ActorWorld;
use crate::actor::State;
use crate::digest::{Digest, Section};
use crate::error::Result;
use crate::scene::Scene;

/// Comparing.
impl<S: State> ActorWorld<S> {
    /// A hash of all that decides the future: the actors and their components, timers, messages and
    /// events, the shared data, the physics world and the navigator.
    ///
    /// It is the same on every platform and with any number of workers. Your values are hashed as
    /// they serialize, so a field with `#[serde(skip)]` is left out, as is a
    /// [`Local`](crate::Local) component. Types are told apart by the names that `serde` gives them.
    ///
    /// # Errors
    /// One of your values could not be serialized.
    pub fn state_hash(&self) -> Result<u64> {
        let Scene { entities, directory, navigator, shared, clock } = &self.scene;
        let mut digest = Digest::default();
        let navigator = navigator.as_ref().map(|it| it.state_hash());
        digest.add(Section::World, (clock, self.physics.state_hash(), navigator), shared)?;
        self.searches.hash(&mut digest)?;
        self.joints.hash(&self.physics, &mut digest)?;
        // The physics world no longer knows whose these were, which decides who gets their end events.
        for (shape, body) in self.shape_bodies.iter() {
            if ShapeId::from_bits(shape).is_none_or(|id| self.physics.shape(id).is_err()) {
                digest.add(Section::DestroyedShape, shape, &body)?;
            }
        }
        directory.hash(&mut digest)?;
        self.pools.iter().try_for_each(|pool| pool.hash(&mut digest))?;
        self.types.hash_entities(entities, &mut digest)?;
        Ok(digest.finish())
    }

    fn copy_actors_from(&mut self, source: &Self) {
        self.scene.entities =
            source.types.clone_entities(&source.scene.entities, &source.scene.directory);
        self.scene.directory.copy_from(&source.scene.directory);
        self.pools.clone_from(&source.pools);
        self.types.clone_from(&source.types);
        self.searches.copy_from(&source.searches);
        self.joints.copy_from(&source.joints);
        self.shape_bodies.copy_from(&source.shape_bodies);
        self.poses_are_stale = source.poses_are_stale;
    }
}

impl<S: State> Clone for ActorWorld<S> {
    fn clone(&self) -> Self {
        let Scene { navigator, shared, clock, .. } = &self.scene;
        let (entities, directory) = Default::default();
        let (navigator, shared, clock) = (navigator.clone(), shared.clone(), *clock);
        let scene = Scene { entities, directory, navigator, shared, clock };
        let mut clone = Self::of(self.physics.clone(), scene);
        clone.copy_actors_from(self);
        clone
    }

    /// Rolls this world back to `source`. Of the physics world, it copies only what differs.
    fn clone_from(&mut self, source: &Self) {
        self.physics.clone_from(&source.physics);
        self.scene.navigator.clone_from(&source.scene.navigator);
        self.scene.shared.clone_from(&source.scene.shared);
        self.scene.clock = source.scene.clock;
        self.copy_actors_from(source);
    }
}
