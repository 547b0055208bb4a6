//! The messages for all actors of one kind.

use std::any::Any;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

use hecs::Entity;

use crate::actor::{Receive, State};
use crate::digest::{Digest, Section};
use crate::error::Result;
use crate::inbox::Inbox;
use crate::pass::Pass;

#[derive(Clone)]
struct Delayed<M> {
    /// The update in which it is due, and its place among all delayed messages.
    key: (u64, u64),
    to: Entity,
    message: M,
}

/// The earliest is the greatest, and so the top of a heap.
impl<M> Ord for Delayed<M> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.key.cmp(&self.key)
    }
}

impl<M> PartialOrd for Delayed<M> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<M> Eq for Delayed<M> {}

impl<M> PartialEq for Delayed<M> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

#[derive(Clone)]
pub(crate) struct Mailbox<A: Receive<S>, S: State> {
    /// For the next update.
    pub inbox: Inbox<A::Message>,
    delayed: BinaryHeap<Delayed<A::Message>>,
    delayed_so_far: u64,
}

impl<A: Receive<S>, S: State> Mailbox<A, S> {
    pub fn new() -> Self {
        Self { inbox: Inbox::default(), delayed: BinaryHeap::new(), delayed_so_far: 0 }
    }

    /// `due` must be later than the next update.
    pub fn post_for(&mut self, due: u64, to: Entity, message: A::Message) {
        self.delayed.push(Delayed { key: (due, self.delayed_so_far), to, message });
        self.delayed_so_far += 1;
    }
}

/// A [`Mailbox`] with its kind erased.
pub(crate) trait AnyMailbox<S>: Any + Send + Sync {
    fn deliver(&mut self, pass: &mut Pass<'_, S>);

    fn hash(&self, digest: &mut Digest) -> Result;

    fn clone_box(&self) -> Box<dyn AnyMailbox<S>>;
}

impl<A: Receive<S>, S: State> AnyMailbox<S> for Mailbox<A, S> {
    fn deliver(&mut self, pass: &mut Pass<'_, S>) {
        pass.run(&mut self.inbox, A::receive);
        // Those for the next update were sent before any that this update will post.
        while self.delayed.peek().is_some_and(|next| next.key.0 <= pass.scene.clock.update + 1) {
            if let Some(Delayed { to, message, .. }) = self.delayed.pop() {
                self.inbox.post(to, message);
            }
        }
    }

    fn hash(&self, digest: &mut Digest) -> Result {
        self.inbox.contents().try_for_each(|(key, it)| digest.add(Section::Message, key, it))?;
        self.delayed.iter().try_for_each(|it| {
            digest.add(Section::DelayedMessage, (it.key, it.to.to_bits()), &it.message)
        })
    }

    fn clone_box(&self) -> Box<dyn AnyMailbox<S>> {
        Box::new(self.clone())
    }
}
