//! All the actors of one kind, run as a batch.

use std::any::Any;
use std::mem;

use hecs::Entity;
use physics::{BodyId, Error};

use super::post::Mailbox;
use super::{Activity, Actor, Context, Me, Post, Touch};

/// Actors share a turn in runs of this many ids, because they and their bodies lie in memory in
/// about that order.
const RUN: u32 = 16;

/// The component by which the stage schedules an actor.
pub(super) struct Role {
    pub body: BodyId,
    /// The index of its troupe.
    pub troupe: u16,
    /// Whether it is in one of that troupe's shifts.
    pub is_busy: bool,
}

/// The busy actors that update in the same tick.
#[derive(Clone, Default)]
struct Shift {
    actors: Vec<Entity>,
    /// How many have joined since its last turn, and since the whole list was last sorted.
    newcomers: usize,
    unsorted: usize,
}

/// The part of a troupe that is the same for every kind.
pub(super) struct Roster {
    shifts: Vec<Shift>,
    pub touches: Vec<(Entity, Touch)>,
}

impl Roster {
    pub fn wake(&mut self, entity: Entity, role: &mut Role) {
        if !mem::replace(&mut role.is_busy, true) {
            let turn = (entity.id() / RUN) as usize % self.shifts.len();
            self.shifts[turn].actors.push(entity);
            self.shifts[turn].newcomers += 1;
        }
    }

    pub fn busy_actors(&self) -> usize {
        self.shifts.iter().map(|shift| shift.actors.len()).sum()
    }

    /// The actors whose turn it is, mostly in the order of memory. The order in which they were
    /// woken decides nothing, so mail may go to a query's results however the engine lists them.
    fn on_duty(&mut self, tick: u64) -> &mut Vec<Entity> {
        let turn = tick % self.shifts.len() as u64;
        let Shift { actors, newcomers, unsorted } = &mut self.shifts[turn as usize];
        *unsorted += *newcomers;
        let mut first = actors.len() - mem::take(newcomers);
        if 8 * *unsorted > actors.len() {
            (first, *unsorted) = (0, 0);
        }
        actors[first..].sort_unstable_by_key(|entity| (entity.id(), entity.to_bits()));
        actors
    }
}

pub(super) struct Troupe<A: Actor> {
    roster: Roster,
    inbox: Mailbox<A>,
}

impl<A: Actor> Troupe<A> {
    pub fn new() -> Self {
        let shifts = vec![Shift::default(); A::PERIOD as usize];
        Self { roster: Roster { shifts, touches: Vec::new() }, inbox: Vec::new() }
    }
}

/// A troupe of any kind.
pub(super) trait AnyTroupe<S>: Any + Send + Sync {
    fn roster(&self) -> &Roster;

    fn roster_mut(&mut self) -> &mut Roster;

    /// Takes the mail that was sent so far.
    fn collect(&mut self, post: &mut Post);

    /// Hands out the touches and the collected mail, then updates the busy actors whose turn it is.
    fn perform(&mut self, tick: u64, cx: &mut Context<S>) -> Result<(), Error>;
}

impl<A: Actor> AnyTroupe<A::Shared> for Troupe<A> {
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

    fn perform(&mut self, tick: u64, cx: &mut Context<A::Shared>) -> Result<(), Error> {
        let mut actors = cx.entities.view::<(&mut A, &mut Role)>();

        let mut touches = mem::take(&mut self.roster.touches);
        for (entity, touch) in touches.drain(..) {
            if let Some((actor, role)) = actors.get_mut(entity) {
                self.roster.wake(entity, role);
                actor.feel(touch, Me { entity, body: role.body }, cx);
            }
        }
        self.roster.touches = touches;

        for (address, message) in self.inbox.drain(..) {
            let entity = address.entity();
            if let Some((actor, role)) = actors.get_mut(entity) {
                self.roster.wake(entity, role);
                actor.receive(message, Me { entity, body: role.body }, cx)?;
            }
        }

        let mut outcome = Ok(());
        self.roster.on_duty(tick).retain(|&entity| {
            let Some((actor, role)) = actors.get_mut(entity) else { return false };
            match actor.update(Me { entity, body: role.body }, cx) {
                Ok(Activity::Busy) => {}
                Ok(Activity::Idle) => role.is_busy = false,
                Ok(Activity::Dead) => {
                    role.is_busy = false;
                    cx.exits.push(entity);
                }
                Err(error) => outcome = Err(error),
            }
            role.is_busy
        });
        outcome
    }
}
