use std::any::Any;

use hecs::{DynamicBundle, Entity, EntityBuilder};
use physics::{BodyDef, BodyId, Error, Geometry, ShapeDef, World};

use super::troupe::{AnyTroupe, Role, Troupe};
use super::{Actor, Address, Context, Pose, Post, Touch};
use crate::nav::Navigator;

/// All actors, the physics world that holds their bodies, and the mail between them.
pub struct Stage {
    entities: hecs::World,
    physics: World,
    post: Post,
    /// In the order in which each kind was first spawned, which is the order they act in.
    troupes: Vec<Box<dyn AnyTroupe>>,
    steps: u64,
}

impl Stage {
    /// An empty stage. Bodies and shapes already in `physics` must have a user data of 0.
    pub fn new(physics: World) -> Self {
        let entities = hecs::World::new();
        Self { entities, physics, post: Post::default(), troupes: Vec::new(), steps: 0 }
    }

    /// The entities, to query.
    pub fn entities(&self) -> &hecs::World {
        &self.entities
    }

    /// The physics world.
    pub fn physics(&self) -> &World {
        &self.physics
    }

    /// The way to send messages from outside.
    pub fn post(&mut self) -> &mut Post {
        &mut self.post
    }

    /// The number of physics steps so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// How many actors are not idle.
    pub fn busy_actors(&self) -> usize {
        self.troupes.iter().map(|troupe| troupe.roster().busy.len()).sum()
    }

    /// Adds an actor with a body of one shape, and further components that others may read.
    ///
    /// The body and the shape carry the entity as their user data, which routes their events.
    pub fn spawn<A: Actor>(
        &mut self,
        body: BodyDef,
        (shape, geometry): (ShapeDef, impl Into<Geometry>),
        actor: impl FnOnce(BodyId) -> A,
        components: impl DynamicBundle,
    ) -> Result<Address<A>, Error> {
        let entity = self.entities.reserve_entity();
        let user_data = entity.to_bits().get();
        let body = self.physics.create_body(&body.user_data(user_data))?;
        self.physics.create_shape(body, &shape.user_data(user_data), geometry)?;
        let pose = Pose::new(self.physics.body(body)?.transform());

        let troupe = self.troupe_of::<A>();
        self.troupes[troupe].roster_mut().busy.push(entity);
        let mut builder = EntityBuilder::new();
        builder.add_bundle((actor(body), body, pose, Role { troupe, is_busy: true }));
        let inserted = self.entities.insert(entity, builder.add_bundle(components).build());
        inserted.expect("the entity was just reserved");
        Ok(Address::new(entity))
    }

    /// Removes an actor and its body, unless it is dead already.
    pub fn despawn(&mut self, entity: Entity) -> Result<(), Error> {
        let Ok(&body) = self.entities.query_one_mut::<&BodyId>(entity) else { return Ok(()) };
        self.entities.despawn(entity).expect("the entity was just found");
        self.physics.destroy_body(body)
    }

    /// Delivers everything that was sent before this call, and updates the actors that are busy.
    pub fn update(&mut self, navigator: &mut Navigator) -> Result<(), Error> {
        let Self { entities, physics, post, troupes, .. } = self;
        for troupe in troupes.iter_mut() {
            troupe.collect(post);
        }
        let mut context = Context { physics, navigator, post, entities };
        troupes.iter_mut().try_for_each(|troupe| troupe.perform(&mut context))
    }

    /// Steps the physics world, and passes what happened on to the actors.
    pub fn step_physics(&mut self, dt: f32, sub_steps: u32) -> Result<(), Error> {
        self.physics.step(dt, sub_steps)?;
        self.steps += 1;
        self.record_poses();
        self.route_contacts();
        Ok(())
    }

    fn record_poses(&mut self) {
        let mut poses = self.entities.view_mut::<&mut Pose>();
        for moved in self.physics.moved_bodies() {
            if let Some(pose) = Entity::from_bits(moved.user_data).and_then(|e| poses.get_mut(e)) {
                pose.advance(moved.transform, self.steps);
            }
        }
    }

    fn route_contacts(&mut self) {
        let roles = self.entities.view_mut::<&Role>();
        let mut route = |a, b, touch: fn(Entity) -> Touch| {
            let (Some(a), Some(b)) = (Entity::from_bits(a), Entity::from_bits(b)) else { return };
            for (to, other) in [(a, b), (b, a)] {
                if let Some(role) = roles.get(to) {
                    self.troupes[role.troupe].roster_mut().touches.push((to, touch(other)));
                }
            }
        };
        // Ends go first: an edit can end a contact that the same step begins again.
        let events = self.physics.contact_events();
        events.end().iter().for_each(|e| route(e.user_data_a, e.user_data_b, Touch::Ended));
        events.begin().iter().for_each(|e| route(e.user_data_a, e.user_data_b, Touch::Began));
    }

    fn troupe_of<A: Actor>(&mut self) -> usize {
        let is_of_kind = |troupe: &dyn Any| troupe.is::<Troupe<A>>();
        self.troupes.iter().position(|troupe| is_of_kind(&**troupe)).unwrap_or_else(|| {
            self.troupes.push(Box::new(Troupe::<A>::new()));
            self.troupes.len() - 1
        })
    }
}
