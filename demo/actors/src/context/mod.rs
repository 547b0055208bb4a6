//! What an actor can do in its turn.

mod body;
mod joints;
mod navigation;

use std::marker::PhantomData;

use hecs::{Entity, Ref};
use physics::{BodyId, World};

use crate::actor::{Actor, Receive, State};
use crate::address::{ActorKey, Address};
use crate::components::Public;
use crate::def::{ActorDef, Parts};
use crate::directory::Record;
use crate::error::Result;
use crate::pass::Outbox;
use crate::scene::Scene;
use crate::world::ActorWorld;

/// [`Context::wake_within`] gives this many consecutive entity ids the same ticks. Actors and their
/// bodies lie in memory roughly in the order of their ids, so such a block is read in one sweep.
const IDS_PER_BLOCK: u32 = 16;

/// An actor's view of the world during a turn, and its way to change it.
///
/// All that it reads is as of the start of the tick. All that it changes is a *command*, which is
/// applied after the last actor has run. A command that fails then is reported by
/// [`ActorWorld::update`]. The commands of a turn are applied even if it goes on to return an error.
pub struct Context<'a, A, S = ()> {
    physics: &'a World,
    scene: &'a Scene<S>,
    outbox: &'a mut Outbox<S>,
    entity: Entity,
    body: Option<BodyId>,
    earliest_wake: u64,
    kind: PhantomData<fn() -> A>,
}

/// Reading.
impl<'a, A: Actor<S>, S: State> Context<'a, A, S> {
    #[inline]
    pub(crate) fn new(
        physics: &'a World,
        scene: &'a Scene<S>,
        outbox: &'a mut Outbox<S>,
        &Record { entity, body, .. }: &Record,
        earliest_wake: u64,
    ) -> Self {
        Self { physics, scene, outbox, entity, body, earliest_wake, kind: PhantomData }
    }

    /// The actor's own address.
    pub fn me(&self) -> Address<A> {
        Address::new(self.entity)
    }

    /// The physics world, for queries.
    pub fn physics(&self) -> &'a World {
        self.physics
    }

    /// The data that all actors share.
    pub fn shared(&self) -> &'a S {
        &self.scene.shared
    }

    /// The number of ticks before this one.
    pub fn ticks(&self) -> u64 {
        self.scene.clock.steps
    }

    /// The length of a tick, in seconds.
    pub fn time_step(&self) -> f32 {
        self.scene.clock.time_step()
    }

    /// The address of an actor, if it is alive and of kind `B`. The key is usually a body that a
    /// query or an event has named.
    pub fn address_of<B: Actor<S>>(&self, actor: impl ActorKey) -> Option<Address<B>> {
        self.scene.directory.address(actor)
    }

    /// The body of an actor, if it is alive and has one.
    pub fn body_of(&self, actor: impl ActorKey) -> Option<BodyId> {
        self.scene.directory.get(actor)?.body
    }

    /// The `T` that an actor has [published](Self::publish), if it is alive and has. Only a
    /// [`Public<T>`] can be read: a plain `T` component gives `None`.
    pub fn read<T: State>(&self, actor: impl ActorKey) -> Option<Ref<'a, T>> {
        let entity = self.scene.directory.get(actor)?.entity;
        Some(Ref::map(self.scene.entities.get::<&Public<T>>(entity).ok()?, |public| &public.0))
    }
}

/// Timers. Times are rounded to the nearest tick.
///
/// # Errors
/// Each refuses a time that is negative, NaN or over 10⁹ s.
impl<A: Actor<S>, S: State> Context<'_, A, S> {
    /// Asks for an [update](Actor::update) after `seconds`, unless an earlier one has been asked for.
    /// An update in the current tick does not count as earlier: the actor gets both.
    ///
    /// With 0 it comes as soon as it can: in this tick when asked from an event or a message, and in
    /// the next when asked from an update.
    #[inline]
    pub fn wake_after(&mut self, seconds: f32) -> Result {
        let due = self.scene.clock.update + self.scene.clock.ticks_in(seconds)?;
        self.outbox.wakes.push((self.entity, due.max(self.earliest_wake)));
        Ok(())
    }

    /// Like [`Self::wake_after`], but picks a tick within that time so as to spread actors evenly
    /// over the ticks. An actor that calls this in each update is updated once in every such period.
    #[inline]
    pub fn wake_within(&mut self, seconds: f32) -> Result {
        let period = self.scene.clock.ticks_in(seconds)?.max(1);
        let phase = self.earliest_wake + u64::from(self.entity.id() / IDS_PER_BLOCK);
        self.outbox.wakes.push((self.entity, self.earliest_wake + (period - 1 - phase % period)));
        Ok(())
    }

    /// Asks for an update in the next tick, unless the update that is running has asked for one.
    #[cold]
    pub(crate) fn ensure_wake(&mut self) {
        if self.outbox.wakes.last().is_none_or(|wake| wake.0 != self.entity) {
            self.outbox.wakes.push((self.entity, self.earliest_wake));
        }
    }

    /// Sends a message that arrives after `seconds`, and at the earliest in the next tick. It does so
    /// even if the sender has died by then.
    pub fn send_after<B: Receive<S>>(
        &mut self,
        seconds: f32,
        to: Address<B>,
        message: B::Message,
    ) -> Result {
        let due = self.scene.clock.update + self.scene.clock.ticks_in(seconds)?;
        self.defer(move |world, _| {
            if due <= world.scene.clock.update {
                world.send(to, message);
            } else if let Some(mailbox) = world.mailbox(to) {
                mailbox.post_for(due, to.entity(), message);
            }
            Ok(())
        });
        Ok(())
    }
}

/// Messages and commands.
impl<A: Actor<S>, S: State> Context<'_, A, S> {
    /// Sends a message, which arrives in the next tick. It is dropped if the recipient is dead by
    /// then.
    #[inline]
    pub fn send<B: Receive<S>>(&mut self, to: Address<B>, message: B::Message) {
        self.defer(move |world, _| {
            world.send(to, message);
            Ok(())
        });
    }

    /// Sets this actor's [`Public<T>`] component, which others can [read](Self::read) from the next
    /// tick on.
    pub fn publish<T: State>(&mut self, value: T) {
        self.defer(move |world, me| world.insert(me, Public(value)));
    }

    /// Changes the shared data, after the edits of the actors that ran earlier.
    pub fn edit_shared(&mut self, edit: impl FnOnce(&mut S) + Send + Sync + 'static) {
        self.defer(move |world, _| {
            edit(world.shared_mut());
            Ok(())
        });
    }

    /// Adds an actor. Its body takes part in this tick's step, and its first update is in the next
    /// tick. To learn its address, give it [yours](Self::me) and have it write.
    pub fn spawn<B: Actor<S>>(&mut self, def: ActorDef<B, impl Parts>) {
        self.defer(move |world, _| world.spawn(def).map(drop));
    }

    /// Removes this actor, with its body and joints, after all other commands of the tick. It gets no
    /// further turn.
    pub fn despawn(&mut self) {
        if self.outbox.despawns.last() != Some(&self.entity) {
            self.outbox.despawns.push(self.entity);
        }
    }

    #[inline]
    fn defer(
        &mut self,
        command: impl FnOnce(&mut ActorWorld<S>, Entity) -> Result + Send + Sync + 'static,
    ) {
        self.outbox.commands.push(self.entity, command);
    }
}
