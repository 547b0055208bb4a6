//! All the actors of one kind, run as a batch.

use std::any::Any;
use std::mem;

use hecs::Entity;
use physics::Error;

use super::post::Mailbox;
use super::{Activity, Actor, Context, Post, Touch};

/// The component by which the stage schedules an actor.
pub(super) struct Role {
    /// The index of its troupe.
    pub troupe: usize,
    /// Whether it is in that troupe's list of busy actors.
    pub is_busy: bool,
}

/// The part of a troupe that is the same for every kind.
#[derive(Default)]
pub(super) struct Roster {
    pub busy: Vec<Entity>,
    pub touches: Vec<(Entity, Touch)>,
}

pub(super) struct Troupe<A: Actor> {
    roster: Roster,
    inbox: Mailbox<A>,
}

impl<A: Actor> Troupe<A> {
    pub fn new() -> Self {
        Self { roster: Roster::default(), inbox: Vec::new() }
    }
}

/// A troupe of any kind.
pub(super) trait AnyTroupe: Any + Send + Sync {
    fn roster(&self) -> &Roster;

    fn roster_mut(&mut self) -> &mut Roster;

    /// Takes the mail that was sent so far.
    fn collect(&mut self, post: &mut Post);

    /// Hands out the touches and the collected mail, then updates the busy actors.
    fn perform(&mut self, context: &mut Context) -> Result<(), Error>;
}

impl<A: Actor> AnyTroupe for Troupe<A> {
    fn roster(&self) -> &Roster {
        &self.roster
    }

    fn roster_mut(&mut self) -> &mut Roster {
        &mut self.roster
    }

    fn collect(&mut self, post: &mut Post) {
        // The two buffers take turns, and keep their capacity.
        mem::swap(&mut self.inbox, post.mailbox());
    }

    fn perform(&mut self, context: &mut Context) -> Result<(), Error> {
        let Roster { busy, touches } = &mut self.roster;
        let mut actors = context.entities.view::<(&mut A, &mut Role)>();

        let already_busy = busy.len();
        let mut wake = |entity, role: &mut Role| {
            if !mem::replace(&mut role.is_busy, true) {
                busy.push(entity);
            }
        };
        for (entity, touch) in touches.drain(..) {
            if let Some((actor, role)) = actors.get_mut(entity) {
                wake(entity, role);
                actor.feel(touch, context);
            }
        }
        for (address, message) in self.inbox.drain(..) {
            if let Some((actor, role)) = actors.get_mut(address.entity()) {
                wake(address.entity(), role);
                actor.receive(message, context)?;
            }
        }
        if busy.len() > already_busy {
            // Actors and their bodies lie in memory in about this order.
            busy.sort_unstable_by_key(|entity| entity.id());
        }

        let mut outcome = Ok(());
        busy.retain(|&entity| {
            let Some((actor, role)) = actors.get_mut(entity) else { return false };
            match actor.update(context) {
                Ok(activity) => role.is_busy = activity == Activity::Busy,
                Err(error) => outcome = Err(error),
            }
            role.is_busy
        });
        outcome
    }
}
