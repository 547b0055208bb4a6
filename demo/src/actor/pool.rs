//! All the actors of one kind, run as a batch.

use std::any::Any;
use std::mem;

use hecs::Entity;
use physics::{BodyId, Error};

use super::bus::Mailbox;
use super::{Activity, Actor, ActorIds, Context, MessageBus, Touch};

/// Entity ids are assigned to update buckets in blocks of this many. Actors and their bodies lie in
/// memory in roughly id order, so a block has good cache locality.
const IDS_PER_BLOCK: u32 = 16;

/// The component that links an actor to its body and its pool.
pub(super) struct ActorMeta {
    pub body: BodyId,
    /// The index of its kind's pool.
    pub pool: u16,
    /// Whether it is in one of that pool's update buckets.
    pub is_busy: bool,
}

/// The busy actors that update in the same tick.
#[derive(Clone, Default)]
struct UpdateBucket {
    actors: Vec<Entity>,
    /// How many at the end of `actors` were added since the bucket last ran.
    newly_added: usize,
    /// How many were added before those, but since the whole list was last sorted.
    unsorted: usize,
}

/// The part of a pool that does not depend on the actor type: which actors update in which tick,
/// and their pending touch events.
pub(super) struct Scheduler {
    /// One for each tick of [`Actor::PERIOD`].
    buckets: Vec<UpdateBucket>,
    pub touches: Vec<(Entity, Touch)>,
}

impl Scheduler {
    /// Marks an actor busy and adds it to its bucket, unless it is busy already.
    pub fn wake(&mut self, entity: Entity, meta: &mut ActorMeta) {
        if !mem::replace(&mut meta.is_busy, true) {
            let bucket = (entity.id() / IDS_PER_BLOCK) as usize % self.buckets.len();
            self.buckets[bucket].actors.push(entity);
            self.buckets[bucket].newly_added += 1;
        }
    }

    pub fn busy_actors(&self) -> usize {
        self.buckets.iter().map(|bucket| bucket.actors.len()).sum()
    }

    /// The actors that update in `tick`, mostly in id order, which is about their order in memory.
    ///
    /// Newly added actors are sorted among themselves, and the whole bucket is sorted again once
    /// over an eighth of it was added since the last full sort. So the order in which they were
    /// woken has no effect, and messages may be sent to a query's results in any order.
    fn due_actors(&mut self, tick: u64) -> &mut Vec<Entity> {
        let bucket = tick % self.buckets.len() as u64;
        let UpdateBucket { actors, newly_added, unsorted } = &mut self.buckets[bucket as usize];
        *unsorted += *newly_added;
        let mut first = actors.len() - mem::take(newly_added);
        if 8 * *unsorted > actors.len() {
            (first, *unsorted) = (0, 0);
        }
        actors[first..].sort_unstable_by_key(|entity| (entity.id(), entity.to_bits()));
        actors
    }
}

/// The schedule and the incoming messages of all actors of kind `A`.
pub(super) struct ActorPool<A: Actor> {
    scheduler: Scheduler,
    inbox: Mailbox<A>,
}

impl<A: Actor> ActorPool<A> {
    pub fn new() -> Self {
        let buckets = vec![UpdateBucket::default(); A::PERIOD as usize];
        Self { scheduler: Scheduler { buckets, touches: Vec::new() }, inbox: Vec::new() }
    }
}

/// An [`ActorPool`] with its actor type erased.
pub(super) trait AnyPool<S>: Any + Send + Sync {
    fn scheduler(&self) -> &Scheduler;

    fn scheduler_mut(&mut self) -> &mut Scheduler;

    /// Moves the messages sent so far from the bus to this pool's inbox.
    fn take_messages(&mut self, bus: &mut MessageBus);

    /// Delivers the touch events and the inbox, then updates the busy actors that are due.
    fn run(&mut self, tick: u64, cx: &mut Context<S>) -> Result<(), Error>;
}

impl<A: Actor> AnyPool<A::Shared> for ActorPool<A> {
    fn scheduler(&self) -> &Scheduler {
        &self.scheduler
    }

    fn scheduler_mut(&mut self) -> &mut Scheduler {
        &mut self.scheduler
    }

    fn take_messages(&mut self, bus: &mut MessageBus) {
        // Swapping the two buffers reuses both allocations.
        mem::swap(&mut self.inbox, bus.mailbox());
    }

    fn run(&mut self, tick: u64, cx: &mut Context<A::Shared>) -> Result<(), Error> {
        let mut actors = cx.entities.view::<(&mut A, &mut ActorMeta)>();

        let mut touches = mem::take(&mut self.scheduler.touches);
        for (entity, touch) in touches.drain(..) {
            if let Some((actor, meta)) = actors.get_mut(entity) {
                self.scheduler.wake(entity, meta);
                actor.on_touch(touch, ActorIds { entity, body: meta.body }, cx);
            }
        }
        self.scheduler.touches = touches;

        for (address, message) in self.inbox.drain(..) {
            let entity = address.entity();
            if let Some((actor, meta)) = actors.get_mut(entity) {
                self.scheduler.wake(entity, meta);
                actor.receive(message, ActorIds { entity, body: meta.body }, cx)?;
            }
        }

        let mut result = Ok(());
        self.scheduler.due_actors(tick).retain(|&entity| {
            let Some((actor, meta)) = actors.get_mut(entity) else { return false };
            match actor.update(ActorIds { entity, body: meta.body }, cx) {
                Ok(Activity::Busy) => {}
                Ok(Activity::Idle) => meta.is_busy = false,
                Ok(Activity::Dead) => {
                    meta.is_busy = false;
                    cx.despawns.push(entity);
                }
                Err(error) => result = Err(error),
            }
            meta.is_busy
        });
        result
    }
}
