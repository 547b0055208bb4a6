//! Adding and removing actors and components.

use std::any::TypeId;

use super::ActorWorld;
use crate::actor::{Actor, State};
use crate::address::{ActorKey, Address};
use crate::components::{Component, Role};
use crate::def::sealed::{Draft, NewActor};
use crate::def::{ActorDef, Parts};
use crate::encode::name_of;
use crate::error::{Error, Result};
use crate::pool::Pool;
use crate::pose::Pose;

/// Adding and removing.
impl<S: State> ActorWorld<S> {
    /// Adds an actor, which gets an update in the next tick.
    ///
    /// # Errors
    /// The engine refuses its body or a shape, it has a shape but no body, or a type is used both as
    /// an actor and as a component. Nothing is then changed.
    pub fn spawn<A: Actor<S>>(&mut self, def: ActorDef<A, impl Parts>) -> Result<Address<A>> {
        let Self { physics, scene, pools, types, new_shapes, .. } = self;
        let ActorDef { actor, body, mut parts } = def;
        types.check::<A>(Role::Actor)?;
        new_shapes.clear();
        parts.prepare(&mut Draft { kind: TypeId::of::<A>(), types, shapes: new_shapes })?;
        // A body that was made and destroyed again would change the ids that follow.
        for (shape, geometry) in &*new_shapes {
            shape.validate(geometry, body.as_ref().ok_or(Error::NoBody)?.body_type)?;
        }

        let body = body.map(|body| physics.create_body(&body)).transpose()?;
        let (entities, directory) = (&mut scene.entities, &mut scene.directory);
        let kind = directory.kind_of::<A>().unwrap_or_else(|| {
            types.register::<A>(Role::Actor);
            pools.push(Pool::new::<A>());
            directory.add_kind::<A>(name_of(&actor))
        });
        // `hecs` lets the game reserve entities through a shared borrow. Those must not take ids.
        entities.flush();
        if entities.len() != directory.len() {
            *entities = types.clone_entities(entities, directory);
        }
        let entity = match body {
            Some(id) => {
                for (shape, geometry) in new_shapes.drain(..) {
                    physics.create_shape(id, &shape, geometry)?;
                }
                entities.spawn((actor, Pose::new(id, physics.body(id)?.transform())))
            }
            None => entities.spawn((actor,)),
        };
        parts.attach(&mut NewActor { entity, entities, types });

        let next = scene.clock.update;
        directory.insert(entity, kind, body);
        pools[usize::from(kind)].timers.request(directory, entity, next, next);
        Ok(Address::new(entity))
    }

    /// Removes an actor with its components, body and joints. Returns whether it was alive.
    pub fn despawn(&mut self, actor: impl ActorKey) -> bool {
        let Some(&record) = self.scene.directory.get(actor) else { return false };
        self.scene.directory.remove(record.entity);
        self.scene.entities.despawn(record.entity).expect("only this world despawns its entities");
        // This fails only if the game has destroyed the body already.
        _ = record.body.map(|body| self.physics.destroy_body(body));
        true
    }

    /// Gives an actor an ordinary component, in place of any of that type. It is rolled back with the
    /// rest, and hashed unless it is a [`Local`](crate::Local).
    ///
    /// # Errors
    /// The actor is dead, or `C` is a kind of actor.
    pub fn insert<C: Component>(&mut self, actor: impl ActorKey, component: C) -> Result {
        let entity = self.scene.directory.get(actor).ok_or(Error::NoSuchActor)?.entity;
        self.types.check::<C>(Role::Ordinary)?;
        self.types.register::<C>(Role::Ordinary);
        self.scene.entities.insert_one(entity, component).map_err(|_| Error::NoSuchActor)
    }

    /// Takes an ordinary component from an actor, if it is alive and has one.
    pub fn remove<C: Component>(&mut self, actor: impl ActorKey) -> Option<C> {
        let entity = self.scene.directory.get(actor)?.entity;
        self.scene.directory.kind_of::<C>().is_none().then_some(())?;
        self.scene.entities.remove_one(entity).ok()
    }
}
