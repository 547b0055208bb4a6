//! Adding and removing actors and components.

use hecs::Entity;
use physics::BodyId;

use super::ActorWorld;
use crate::actor::{Actor, State};
use crate::address::{ActorKey, Address};
use crate::components::Role;
use crate::def::sealed::NewActor;
use crate::def::{ActorDef, Parts};
use crate::error::{Error, Result};
use crate::pool::Pool;
use crate::pose::Pose;

/// Adding and removing.
impl<S: State> ActorWorld<S> {
    /// Adds an actor, which gets an update in the next tick.
    ///
    /// # Errors
    /// The engine refuses its body or a shape, it has a shape but no body, or a type is used both as
    /// an actor and as a component. Nothing is then added.
    pub fn spawn<A: Actor<S>>(&mut self, def: ActorDef<A, impl Parts>) -> Result<Address<A>> {
        let Self { physics, scene, pools, types, .. } = self;
        types.register::<A>(Role::Actor)?;
        let body = def.body.map(|body| physics.create_body(&body)).transpose()?;
        let entities = &mut scene.entities;
        let entity = match body {
            Some(id) => entities.spawn((def.actor, Pose::new(id, physics.body(id)?.transform()))),
            None => entities.spawn((def.actor,)),
        };
        if let Err(error) =
            def.parts.attach(&mut NewActor { entity, body, physics, entities, types })
        {
            self.destroy(entity, body);
            return Err(error);
        }

        let kind = scene.directory.kind_of::<A>().unwrap_or_else(|| {
            pools.push(Pool::new::<A>());
            scene.directory.add_kind::<A>()
        });
        let next = scene.clock.update;
        scene.directory.insert(entity, kind, body);
        scene.directory.set_due(entity, next);
        pools[usize::from(kind)].timers.add(entity, next, next);
        Ok(Address::new(entity))
    }

    /// Removes an actor with its components, body and joints. Returns whether it was alive.
    pub fn despawn(&mut self, actor: impl ActorKey) -> bool {
        let Some(&record) = self.scene.directory.get(actor) else { return false };
        self.scene.directory.remove(record.entity);
        self.destroy(record.entity, record.body);
        true
    }

    fn destroy(&mut self, entity: Entity, body: Option<BodyId>) {
        self.scene.entities.despawn(entity).expect("only this world despawns its entities");
        // This fails only if the game has destroyed the body already.
        _ = body.map(|body| self.physics.destroy_body(body));
    }

    /// Gives an actor an ordinary component, in place of any of that type.
    ///
    /// # Errors
    /// The actor is dead, or `C` is a kind of actor.
    pub fn insert<C: State>(&mut self, actor: impl ActorKey, component: C) -> Result {
        let entity = self.scene.directory.get(actor).ok_or(Error::NoSuchActor)?.entity;
        self.types.register::<C>(Role::Ordinary)?;
        self.scene.entities.insert_one(entity, component).map_err(|_| Error::NoSuchActor)
    }

    /// Takes an ordinary component from an actor, if it is alive and has one.
    pub fn remove<C: State>(&mut self, actor: impl ActorKey) -> Option<C> {
        let entity = self.scene.directory.get(actor)?.entity;
        self.scene.directory.kind_of::<C>().is_none().then_some(())?;
        self.scene.entities.remove_one(entity).ok()
    }
}
