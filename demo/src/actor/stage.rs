use std::any::Any;

use hecs::Entity;
use physics::{BodyDef, BodyId, Error, Geometry, ShapeDef, World};

use super::post::entity_of;
use super::troupe::{AnyTroupe, Role, Troupe};
use super::{Actor, Address, Context, Pose, Post, Touch};

/// All actors, the physics world that holds their bodies, and the mail between them.
///
/// `S` is what the actors [share](Actor::Shared).
pub(crate) struct Stage<S> {
    entities: hecs::World,
    physics: World,
    post: Post,
    /// In the order in which each kind was first spawned, which is the order they act in.
    troupes: Vec<Box<dyn AnyTroupe<S>>>,
    exits: Vec<Entity>,
    steps: u64,
}

impl<S: 'static> Stage<S> {
    /// An empty stage. Bodies and shapes already in `physics` must have a user data of 0.
    pub fn new(physics: World) -> Self {
        let (entities, post, troupes, exits) = Default::default();
        Self { entities, physics, post, troupes, exits, steps: 0 }
    }

    pub fn entities(&self) -> &hecs::World {
        &self.entities
    }

    pub fn physics(&self) -> &World {
        &self.physics
    }

    pub fn set_workers(&mut self, workers: usize) -> Result<(), Error> {
        self.physics.set_workers(workers)
    }

    /// The way to send messages from outside.
    pub fn post(&mut self) -> &mut Post {
        &mut self.post
    }

    /// The number of physics steps so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn busy_actors(&self) -> usize {
        self.troupes.iter().map(|troupe| troupe.roster().busy_actors()).sum()
    }

    /// The body of an actor that is alive.
    pub fn body_of(&self, entity: Entity) -> Option<BodyId> {
        self.entities.get::<&Role>(entity).ok().map(|role| role.body)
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

        let troupe = self.troupe_of::<A>();
        let mut role = Role { body, troupe: troupe as u16, is_busy: false };
        self.troupes[troupe].roster_mut().wake(entity, &mut role);
        self.entities.insert(entity, (actor, pose, role)).expect("the entity was just reserved");
        Ok(Address::new(entity))
    }

    /// Delivers everything that was sent before this call, updates the actors whose turn it is,
    /// removes the dead, and adds the new.
    pub fn update(&mut self, shared: &mut S) -> Result<(), Error> {
        let Self { entities, physics, post, troupes, exits, steps } = self;
        for troupe in troupes.iter_mut() {
            troupe.collect(post);
        }
        let mut cx = Context { physics, shared, post, entities, entrances: Vec::new(), exits };
        troupes.iter_mut().try_for_each(|troupe| troupe.perform(*steps, &mut cx))?;

        let entrances = cx.entrances;
        for entity in exits.drain(..) {
            physics.destroy_body(entities.get::<&Role>(entity).expect("it just acted").body)?;
            entities.despawn(entity).expect("it just acted");
        }
        entrances.into_iter().try_for_each(|spawn| spawn(self))
    }

    /// Steps the physics world, and passes what happened on to the actors.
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

    /// A contact is felt by both actors, and a visit by the owner of the sensor.
    fn route_events(&mut self) {
        let roles = self.entities.view_mut::<&Role>();
        let mut route = |to, other, touch: fn(Entity) -> Touch| {
            if let Some(role) = roles.get(entity_of(to)) {
                let roster = self.troupes[usize::from(role.troupe)].roster_mut();
                roster.touches.push((entity_of(to), touch(entity_of(other))));
            }
        };
        // Ends go first: an edit can end a contact that the same step begins again.
        let (contacts, visits) = (self.physics.contact_events(), self.physics.sensor_events());
        let ends = (contacts.end(), visits.end(), Touch::Ended as fn(_) -> _);
        for (contacts, visits, touch) in [ends, (contacts.begin(), visits.begin(), Touch::Began)] {
            for contact in contacts {
                route(contact.user_data_a, contact.user_data_b, touch);
                route(contact.user_data_b, contact.user_data_a, touch);
            }
            for visit in visits {
                route(visit.sensor_user_data, visit.visitor_user_data, touch);
            }
        }
    }

    fn troupe_of<A: Actor<Shared = S>>(&mut self) -> usize {
        let is_of_kind = |troupe: &dyn Any| troupe.is::<Troupe<A>>();
        self.troupes.iter().position(|troupe| is_of_kind(&**troupe)).unwrap_or_else(|| {
            self.troupes.push(Box::new(Troupe::<A>::new()));
            self.troupes.len() - 1
        })
    }
}
