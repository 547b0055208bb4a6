//! All that waits for the actors of one kind.

use std::any::Any;

use physics::World;

use crate::actor::{Actor, Receive, State};
use crate::digest::Digest;
use crate::directory::NEVER;
use crate::error::Result;
use crate::event::Event;
use crate::inbox::Inbox;
use crate::mailbox::{AnyMailbox, Mailbox};
use crate::pass::{Pass, Requests};
use crate::scene::Scene;
use crate::timers::Timers;

/// A pass for one kind of actor. There is one dynamic call for each pass, and none for each turn.
type RunPass<S, T> = fn(&mut Pass<'_, S>, &mut Inbox<T>);

pub(crate) struct Pool<S> {
    pub events: Inbox<Event>,
    pub timers: Timers,
    /// Made for the first message.
    mailbox: Option<Box<dyn AnyMailbox<S>>>,
    /// Empty between updates.
    updates: Inbox<()>,
    run_events: RunPass<S, Event>,
    run_updates: RunPass<S, ()>,
}

impl<S: State> Pool<S> {
    pub fn new<A: Actor<S>>() -> Self {
        Self {
            events: Inbox::default(),
            timers: Timers::default(),
            mailbox: None,
            updates: Inbox::default(),
            run_events: |pass, events| pass.run(events, A::on_event),
            run_updates: |pass, updates| {
                pass.run(updates, |actor: &mut A, (), cx| {
                    actor.update(cx).inspect_err(|_| cx.ensure_wake())
                })
            },
        }
    }

    /// `A` must be this pool's kind.
    #[inline]
    pub fn mailbox<A: Receive<S>>(&mut self) -> &mut Mailbox<A, S> {
        let mailbox = self.mailbox.get_or_insert_with(|| Box::new(Mailbox::<A, S>::new()));
        (&mut **mailbox as &mut dyn Any).downcast_mut().expect("the pool is of this kind")
    }

    /// Delivers the events and the messages, and then updates the actors that are due.
    pub fn run(&mut self, physics: &mut World, scene: &mut Scene<S>, requests: &mut Requests<S>) {
        let now = scene.clock.update;
        let timers = &mut self.timers;
        let mut pass = Pass { physics, scene, requests, timers, earliest_wake: now };
        (self.run_events)(&mut pass, &mut self.events);
        if let Some(mailbox) = &mut self.mailbox {
            mailbox.deliver(&mut pass);
        }

        let directory = &mut pass.scene.directory;
        for entity in pass.timers.take_due(now) {
            if directory.get(entity).is_some_and(|record| record.due == now) {
                directory.set_due(entity, NEVER);
                self.updates.post(entity, ());
            }
        }
        for (entity, due) in pass.requests.later_wakes.drain(..) {
            pass.timers.request(directory, entity, due, now);
        }
        pass.timers.prune(directory);
        pass.earliest_wake = now + 1;
        (self.run_updates)(&mut pass, &mut self.updates);
    }

    /// The timers are left out, as the directory has each actor's time.
    pub fn hash(&self, digest: &mut Digest) -> Result {
        self.events.contents().try_for_each(|(key, event)| event.hash(key, digest))?;
        self.mailbox.as_ref().map_or(Ok(()), |mailbox| mailbox.hash(digest))
    }
}

impl<S: State> Clone for Pool<S> {
    fn clone(&self) -> Self {
        Self {
            events: self.events.clone(),
            timers: self.timers.clone(),
            mailbox: self.mailbox.as_ref().map(|mailbox| mailbox.clone_box()),
            updates: Inbox::default(),
            run_events: self.run_events,
            run_updates: self.run_updates,
        }
    }
}
