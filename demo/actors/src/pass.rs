//! A *pass* gives the actors of one kind their turns for one inbox: events, messages or updates.
//!
//! The inbox is sorted by entity id and cut into parts, which the workers take in any order. Each
//! part writes to its own outbox, and the outboxes are read in the order of the parts. So what comes
//! out is in the order of the ids, however the inbox was cut.

use hecs::Entity;
use physics::World;

use crate::actor::{Actor, State};
use crate::commands::Commands;
use crate::context::Context;
use crate::directory::Directory;
use crate::disjoint::Rows;
use crate::error::{Failures, Result};
use crate::inbox::{Envelope, Inbox};
use crate::scene::Scene;
use crate::timers::Timers;
use crate::world::ActorWorld;

/// The fewest turns that are worth passing to another thread.
const MIN_TURNS_PER_PART: usize = 256;

/// More parts than workers, so that the others can take over the work of one that is delayed.
const PARTS_PER_WORKER: usize = 4;

/// What the turns of one part have asked for. It is aligned to avoid false sharing.
#[repr(align(128))]
pub(crate) struct Outbox<S> {
    pub commands: Commands<ActorWorld<S>>,
    /// Actors, and the updates in which they want to wake.
    pub wakes: Vec<(Entity, u64)>,
    pub despawns: Vec<Entity>,
    errors: Failures,
    /// How many of `commands` are from earlier passes.
    earlier: usize,
}

/// What all the passes of an update have asked for. It is empty between updates.
pub(crate) struct Requests<S> {
    outboxes: Vec<Outbox<S>>,
    /// The order of all commands, in runs: an outbox, and how many to take from it.
    runs: Vec<(usize, usize)>,
    /// What events and messages have asked for beyond this update. These wakes count only once the
    /// update's own are taken, as an actor has one wake time and the earlier would displace them.
    pub later_wakes: Vec<(Entity, u64)>,
    pub despawns: Vec<Entity>,
    pub errors: Failures,
}

impl<S> Default for Requests<S> {
    fn default() -> Self {
        let (outboxes, runs, later_wakes, despawns, errors) = Default::default();
        Self { outboxes, runs, later_wakes, despawns, errors }
    }
}

impl<S: State> Requests<S> {
    fn reserve_outboxes(&mut self, count: usize) {
        self.outboxes.resize_with(self.outboxes.len().max(count), || {
            let (commands, wakes, despawns, errors, earlier) = Default::default();
            Outbox { commands, wakes, despawns, errors, earlier }
        });
    }

    /// Takes in the results of a pass. Deaths count at once, as the next pass needs them.
    fn collect(
        &mut self,
        directory: &mut Directory,
        timers: &mut Timers,
        now: u64,
        earliest_wake: u64,
    ) {
        for (index, outbox) in self.outboxes.iter_mut().enumerate() {
            for (entity, due) in outbox.wakes.drain(..) {
                if earliest_wake == now && due > now {
                    self.later_wakes.push((entity, due));
                } else {
                    timers.request(directory, entity, due, now);
                }
            }
            outbox.despawns.iter().for_each(|&entity| directory.set_dying(entity));
            self.despawns.append(&mut outbox.despawns);
            self.errors.note(outbox.errors.take());
            let added = outbox.commands.len() - outbox.earlier;
            self.runs.extend((added > 0).then_some((index, added)));
            outbox.earlier += added;
        }
    }

    pub fn apply_commands(&mut self, world: &mut ActorWorld<S>) {
        for (index, count) in self.runs.drain(..) {
            let outbox = &mut self.outboxes[index];
            outbox.earlier -= count;
            for _ in 0..count {
                if let Some((actor, Err(error))) = outbox.commands.apply_next(world) {
                    self.errors.note(Err(world.scene.directory.blame(actor, error)));
                }
            }
        }
    }
}

/// What a pass works on.
pub(crate) struct Pass<'a, S> {
    pub physics: &'a mut World,
    pub scene: &'a mut Scene<S>,
    pub requests: &'a mut Requests<S>,
    pub timers: &'a mut Timers,
    /// The first update in which an actor that has a turn now can still wake.
    pub earliest_wake: u64,
}

impl<S: State> Pass<'_, S> {
    /// Empties `inbox`, with a call of `turn` for each content whose recipient is alive.
    pub fn run<A: Actor<S>, T: Send>(
        &mut self,
        inbox: &mut Inbox<T>,
        turn: impl Fn(&mut A, T, &mut Context<'_, A, S>) -> Result + Sync,
    ) {
        let mut rest = inbox.sorted();
        if rest.is_empty() {
            return;
        }
        let part_count = match self.physics.workers() {
            1 => 1,
            workers => workers.saturating_mul(PARTS_PER_WORKER),
        };
        let part_count = part_count.min(rest.len() / MIN_TURNS_PER_PART).max(1);
        let part_len = rest.len().div_ceil(part_count);
        self.requests.reserve_outboxes(part_count);

        let (scene, earliest_wake) = (&*self.scene, self.earliest_wake);
        let mut actors = scene.entities.view::<&mut A>();
        let mut rows = Rows::all(&mut actors);
        let parts = self.requests.outboxes.iter_mut().map_while(|outbox| {
            // All the envelopes of one actor go in one part.
            let last = rest.get(part_len - 1).or(rest.last())?.to.id();
            let envelopes = rest.split_off_mut(..rest.partition_point(|it| it.to.id() <= last))?;
            Some((envelopes, rows.split_through(last), outbox))
        });
        self.physics.run_on_workers(parts, |physics, (envelopes, mut rows, outbox)| {
            for Envelope { to, content, .. } in envelopes {
                let Some(record) = scene.directory.get(*to) else { continue };
                if record.is_dying || outbox.despawns.last() == Some(to) {
                    continue;
                }
                let (Some(actor), Some(content)) = (rows.get_mut(*to), content.take()) else {
                    continue;
                };
                let mut cx = Context::new(physics, scene, outbox, record, earliest_wake);
                if let Err(error) = turn(actor, content, &mut cx) {
                    outbox.errors.note(Err(scene.directory.blame(*to, error)));
                }
            }
        });
        drop(actors);
        inbox.clear();
        let now = self.scene.clock.update;
        self.requests.collect(&mut self.scene.directory, self.timers, now, earliest_wake);
    }
}
