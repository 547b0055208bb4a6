//! Cloning and hashing a whole game.

use super::ActorWorld;
use crate::actor::State;
use crate::digest::Digest;
use crate::error::Result;
use crate::scene::Scene;

/// Comparing.
impl<S: State> ActorWorld<S> {
    /// A hash of all that decides the future: the actors and their components, timers, messages and
    /// events, the shared data, the physics world and the navigator.
    ///
    /// It is the same on every platform and with any number of workers. Your values are hashed as
    /// they serialize, so a field with `#[serde(skip)]` is left out.
    ///
    /// # Errors
    /// One of your values could not be serialized.
    pub fn state_hash(&self) -> Result<u64> {
        let Scene { entities, directory, navigator, shared, clock } = &self.scene;
        let mut digest = Digest::default();
        let navigator = navigator.as_ref().map(|it| it.state_hash());
        digest.add((clock, self.physics.state_hash(), navigator), shared)?;
        digest.next_section();
        for (place, seeker) in self.seekers.iter().enumerate() {
            let filter = seeker.filter;
            let filter = (filter.category, filter.mask, filter.levels.bits(), filter.sensors);
            digest.add(place, &(seeker.body, seeker.range, filter, seeker.blockers))?;
        }
        directory.hash(&mut digest)?;
        self.pools.iter().try_for_each(|pool| pool.hash(&mut digest))?;
        self.types.hash_entities(entities, &mut digest)?;
        Ok(digest.finish())
    }

    fn copy_actors_from(&mut self, source: &Self) {
        self.scene.entities = source.types.clone_entities(&source.scene.entities);
        self.scene.directory.copy_from(&source.scene.directory);
        self.pools.clone_from(&source.pools);
        self.types.clone_from(&source.types);
        self.seekers.clone_from(&source.seekers);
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
