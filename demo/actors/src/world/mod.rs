//! The world of actors, as the game's main loop sees it.

mod rollback;
mod spawn;
mod tick;

use hecs::Ref;
use physics::{BodyId, Geometry, ShapeDef, ShapeId, World};
use throng_nav::Navigator;

use crate::actor::{Actor, Receive, State};
use crate::address::{ActorKey, Address};
use crate::clock::Clock;
use crate::components::ComponentTypes;
use crate::error::Result;
use crate::joints::Joints;
use crate::mailbox::Mailbox;
use crate::pass::Requests;
use crate::pool::Pool;
use crate::scene::Scene;
use crate::search::Searches;
use crate::slots::SlotTable;

/// A whole game: actors and their messages, the physics world, a navigator if it needs one, and the
/// data `S` that the actors share.
///
/// A clone has the same addresses and, given the same calls, the same future, bit for bit. Actors run
/// on as many threads as the physics world has [workers](World::set_workers).
pub struct ActorWorld<S = ()> {
    pub(crate) physics: World,
    pub(crate) scene: Scene<S>,
    /// By the index of their kind.
    pools: Vec<Pool<S>>,
    types: ComponentTypes,
    pub(crate) searches: Searches,
    pub(crate) joints: Joints,
    /// The body of each shape that has had a begin event. The end may come after the shape is gone.
    shape_bodies: SlotTable<BodyId>,
    /// Whether the main loop may have moved a body since the last step.
    poses_are_stale: bool,

    // Working memory, which nothing outlives a call in.
    requests: Requests<S>,
    /// Those of the actor that is being spawned.
    new_shapes: Vec<(ShapeDef, Geometry)>,
    pub(crate) shapes: Vec<ShapeId>,
}

/// Setting up.
impl<S: State> ActorWorld<S> {
    /// A world with no actors, that ticks `tick_rate` times a second. `physics` may already hold
    /// walls and other bodies that belong to no actor.
    ///
    /// # Errors
    /// The rate is not from 1 to 10,000 Hz.
    pub fn new(physics: World, shared: S, tick_rate: f32) -> Result<Self> {
        let (entities, directory, navigator) = Default::default();
        let clock = Clock::new(tick_rate)?;
        Ok(Self::of(physics, Scene { entities, directory, navigator, shared, clock }))
    }

    fn of(physics: World, scene: Scene<S>) -> Self {
        let (pools, searches, joints, shape_bodies, requests, new_shapes, shapes) =
            Default::default();
        let (types, poses_are_stale) = (ComponentTypes::new(), false);
        Self {
            physics,
            scene,
            pools,
            types,
            searches,
            joints,
            shape_bodies,
            poses_are_stale,
            requests,
            new_shapes,
            shapes,
        }
    }

    /// Gives the world a navigator, which it updates in each tick. The units that an earlier one was
    /// steering [stop](Navigator::stop), unless this one has an order for them.
    pub fn set_navigator(&mut self, navigator: Navigator) {
        if let Some(old) = &mut self.scene.navigator {
            let bodies = self.physics.bodies().map(|body| body.id());
            let abandoned: Vec<_> = bodies.filter(|&body| !navigator.is_moving(body)).collect();
            old.stop(&mut self.physics, &abandoned).expect("the ids are live");
        }
        self.scene.navigator = Some(navigator);
    }

    /// Sets the sub-steps of each physics step. The default makes at least 240 a second.
    ///
    /// # Errors
    /// The number is not from 1 to 1,024.
    pub fn set_sub_steps(&mut self, sub_steps: u32) -> Result {
        self.scene.clock.set_sub_steps(sub_steps)
    }

    /// Answers the actors' [searches](crate::Context::find_target) together, once in this many seconds.
    /// By default that is in every tick. A bulk search first indexes every unit, which in a large army costs
    /// more than one tick's searches do.
    ///
    /// # Errors
    /// The time is negative, NaN or over 10⁹ s.
    pub fn set_search_period(&mut self, seconds: f32) -> Result {
        self.scene.clock.search_period = self.scene.clock.ticks_in(seconds)?.max(1);
        Ok(())
    }
}

/// Reading and changing it between ticks.
impl<S: State> ActorWorld<S> {
    /// Sends a message, which arrives in the next update. It is dropped if the recipient is dead by
    /// then.
    #[inline]
    pub fn send<A: Receive<S>>(&mut self, to: Address<A>, message: A::Message) {
        if let Some(mailbox) = self.mailbox(to) {
            mailbox.inbox.post(to.entity(), message);
        }
    }

    /// The mailbox of a living actor's kind.
    #[inline]
    pub(crate) fn mailbox<A: Receive<S>>(&mut self, of: Address<A>) -> Option<&mut Mailbox<A, S>> {
        let kind = self.scene.directory.get(of)?.kind;
        Some(self.pools[usize::from(kind)].mailbox())
    }

    /// The entities, to query for drawing. Each has its actor as a component, a
    /// [`Pose`](crate::Pose) if it has a body, and whatever else it was given.
    ///
    /// A query may borrow components mutably, as `hecs` checks those borrows at run time. It panics
    /// if two overlap and one is mutable. An entity that you reserve there is no actor, and is
    /// discarded by the next spawn.
    pub fn entities(&self) -> &hecs::World {
        &self.scene.entities
    }

    /// The state of an actor, if it is alive.
    ///
    /// # Panics
    /// Actors of this kind are borrowed mutably through [`Self::entities`], as inside a loop over a
    /// query for `&mut A`.
    pub fn get<A: Actor<S>>(&self, actor: Address<A>) -> Option<Ref<'_, A>> {
        self.scene.entities.get::<&A>(actor.entity()).ok()
    }

    /// The state of an actor, to change, if it is alive. This does not wake it.
    pub fn get_mut<A: Actor<S>>(&mut self, actor: Address<A>) -> Option<&mut A> {
        self.scene.entities.query_one_mut::<&mut A>(actor.entity()).ok()
    }

    /// The address of an actor, if it is alive and of kind `A`.
    pub fn address_of<A: Actor<S>>(&self, actor: impl ActorKey) -> Option<Address<A>> {
        self.scene.directory.address(actor)
    }

    /// The body of an actor, if it is alive and has one.
    pub fn body_of(&self, actor: impl ActorKey) -> Option<BodyId> {
        self.scene.directory.get(actor)?.body
    }

    /// The physics world.
    pub fn physics(&self) -> &World {
        &self.physics
    }

    /// The physics world, to build walls or change settings. Leave it to [`Self::step_physics`] to
    /// step it, and to [`Self::despawn`] to destroy an actor's body.
    ///
    /// The next step then reads every actor's body, to find the [poses](crate::Pose) of those that you
    /// have moved. So in a large game, call this only when there is something to change.
    pub fn physics_mut(&mut self) -> &mut World {
        self.poses_are_stale = true;
        &mut self.physics
    }

    /// The navigator, if the world has one.
    pub fn navigator(&self) -> Option<&Navigator> {
        self.scene.navigator.as_ref()
    }

    /// The navigator, to make orders or edit the terrain.
    pub fn navigator_mut(&mut self) -> Option<&mut Navigator> {
        self.scene.navigator.as_mut()
    }

    /// The data that the actors share.
    pub fn shared(&self) -> &S {
        &self.scene.shared
    }

    /// The data that the actors share, to change.
    pub fn shared_mut(&mut self) -> &mut S {
        &mut self.scene.shared
    }

    /// The number of physics steps so far.
    pub fn ticks(&self) -> u64 {
        self.scene.clock.steps
    }

    /// How many actors have an update due within the next second. It reads every actor's timer.
    pub fn busy_count(&self) -> usize {
        let clock = &self.scene.clock;
        self.scene.directory.count_due_before(clock.update + clock.ticks_per_second())
    }
}

impl<S> std::fmt::Debug for ActorWorld<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ActorWorld")
            .field("actors", &self.scene.entities.len())
            .field("ticks", &self.scene.clock.steps)
            .finish_non_exhaustive()
    }
}
