use std::any::Any;

use hecs::Entity;
use physics::{BodyDef, BodyId, Error, Geometry, ShapeDef, World};

use super::bus::entity_of;
use super::pool::{ActorMeta, ActorPool, AnyPool};
use super::{Actor, Address, Context, MessageBus, Pose, Touch};

/// All actors, the physics world that holds their bodies, and the messages between them.
///
/// `S` is what the actors [share](Actor::Shared).
pub(crate) struct ActorWorld<S> {
    entities: hecs::World,
    physics: World,
    bus: MessageBus,
    /// One pool per kind of actor. They run in the order in which each kind was first spawned.
    pools: Vec<Box<dyn AnyPool<S>>>,
    /// The actors that have died in the current update.
    despawns: Vec<Entity>,
    steps: u64,
}

impl<S: 'static> ActorWorld<S> {
    /// A world with no actors. Bodies and shapes already in `physics` must have a user data of 0.
    pub fn new(physics: World) -> Self {
        let (entities, bus, pools, despawns) = Default::default();
        Self { entities, physics, bus, pools, despawns, steps: 0 }
    }

    pub fn entities(&self) -> &hecs::World {
        &self.entities
    }

    pub fn physics(&self) -> &World {
        &self.physics
    }

    pub fn physics_mut(&mut self) -> &mut World {
        &mut self.physics
    }

    pub fn set_workers(&mut self, workers: usize) -> Result<(), Error> {
        self.physics.set_workers(workers)
    }

    /// The message bus, for senders that are not actors.
    pub fn bus(&mut self) -> &mut MessageBus {
        &mut self.bus
    }

    /// The number of physics steps so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn busy_actors(&self) -> usize {
        self.pools.iter().map(|pool| pool.scheduler().busy_actors()).sum()
    }

    /// The body of an actor that is alive.
    pub fn body_of(&self, entity: Entity) -> Option<BodyId> {
        self.entities.get::<&ActorMeta>(entity).ok().map(|meta| meta.body)
    }

    /// Adds a busy actor with a body of one shape.
    ///
    /// The body and the shape carry the entity as their user data, which routes their events.
    pub fn spawn<A: Actor<Shared = S>>(
        &mut self,
        actor: A,
        body: BodyDef,
        shape: ShapeDef,
        geometry: impl Into<Geometry>,
    ) -> Result<Address<A>, Error> {
        let entity = self.entities.reserve_entity();
        let user_data = entity.to_bits().get();
        let body = self.physics.create_body(&body.user_data(user_data))?;
        self.physics.create_shape(body, &shape.user_data(user_data), geometry)?;
        let pose = Pose::new(self.physics.body(body)?.transform());

        let pool = self.pool_index::<A>();
        let mut meta = ActorMeta { body, pool: pool as u16, is_busy: false };
        self.pools[pool].scheduler_mut().wake(entity, &mut meta);
        self.entities.insert(entity, (actor, pose, meta)).expect("the entity was just reserved");
        Ok(Address::new(entity))
    }

    /// Delivers the messages sent before this call, updates the actors that are due, removes those
    /// that died, and adds those that were spawned.
    pub fn update(&mut self, shared: &mut S) -> Result<(), Error> {
        let Self { entities, physics, bus, pools, despawns, steps } = self;
        for pool in pools.iter_mut() {
            pool.take_messages(bus);
        }
        let mut cx = Context { physics, shared, bus, entities, spawns: Vec::new(), despawns };
        pools.iter_mut().try_for_each(|pool| pool.run(*steps, &mut cx))?;

        let spawns = cx.spawns;
        for entity in despawns.drain(..) {
            physics.destroy_body(entities.get::<&ActorMeta>(entity).expect("it just ran").body)?;
            entities.despawn(entity).expect("it just ran");
        }
        spawns.into_iter().try_for_each(|spawn| spawn(self))
    }

    /// Steps the physics world, updates the actors' poses, and queues their touch events.
    pub fn step_physics(&mut self, dt: f32, sub_steps: u32) -> Result<(), Error> {
        self.physics.step(dt, sub_steps)?;
        self.steps += 1;
        self.record_poses();
        self.route_events();
        Ok(())
    }

    fn record_poses(&mut self) {
        let mut poses = self.entities.view_mut::<&mut Pose>();
        for moved in self.physics.moved_bodies() {
            if let Some(pose) = poses.get_mut(entity_of(moved.user_data)) {
                pose.advance(moved.transform, self.steps);
            }
        }
    }

    /// Queues each contact event for both actors, and each sensor event for the sensor's owner.
    fn route_events(&mut self) {
        let metas = self.entities.view_mut::<&ActorMeta>();
        let mut route = |to, other, touch: fn(Entity) -> Touch| {
            if let Some(meta) = metas.get(entity_of(to)) {
                let scheduler = self.pools[usize::from(meta.pool)].scheduler_mut();
                scheduler.touches.push((entity_of(to), touch(entity_of(other))));
            }
        };
        // End events go first: an edit can end a contact that begins again in the same step.
        let (contacts, overlaps) = (self.physics.contact_events(), self.physics.sensor_events());
        let ends = (contacts.end(), overlaps.end(), Touch::Ended as fn(_) -> _);
        for (contacts, overlaps, touch) in
            [ends, (contacts.begin(), overlaps.begin(), Touch::Began)]
        {
            for contact in contacts {
                route(contact.user_data_a, contact.user_data_b, touch);
                route(contact.user_data_b, contact.user_data_a, touch);
            }
            for overlap in overlaps {
                route(overlap.sensor_user_data, overlap.visitor_user_data, touch);
            }
        }
    }

    /// The index of the pool for kind `A`, which is created on first use.
    fn pool_index<A: Actor<Shared = S>>(&mut self) -> usize {
        let is_of_kind = |pool: &dyn Any| pool.is::<ActorPool<A>>();
        self.pools.iter().position(|pool| is_of_kind(&**pool)).unwrap_or_else(|| {
            self.pools.push(Box::new(ActorPool::<A>::new()));
            self.pools.len() - 1
        })
    }
}
