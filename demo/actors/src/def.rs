//! How to make an actor.

use hecs::Entity;
use physics::{BodyDef, BodyId, Geometry, ShapeDef, World};

use crate::actor::State;
use crate::components::{ComponentTypes, Role};
use crate::error::{Error, Result};

/// An actor's first state, with its body, shapes and components if it has any.
///
/// `P` lists the shapes and components in its type, so a definition allocates nothing. A function
/// that makes one returns `ActorDef<A, impl Parts>`.
#[derive(Clone, Debug)]
#[must_use]
pub struct ActorDef<A, P = ()> {
    pub(crate) actor: A,
    pub(crate) body: Option<BodyDef>,
    pub(crate) parts: P,
}

impl<A> ActorDef<A> {
    /// An actor with no body.
    pub fn new(actor: A) -> Self {
        Self { actor, body: None, parts: () }
    }
}

impl<A, P: Parts> ActorDef<A, P> {
    /// Gives it a body, and a [`Pose`](crate::Pose). The user data is yours.
    pub fn body(self, body: BodyDef) -> Self {
        Self { body: Some(body), ..self }
    }

    /// Adds a shape to its body.
    pub fn shape<G: Into<Geometry> + Send + Sync + 'static>(
        self,
        shape: ShapeDef,
        geometry: G,
    ) -> ActorDef<A, impl Parts + use<A, P, G>> {
        self.shapes([(shape, geometry)])
    }

    /// Adds any number of shapes to its body.
    pub fn shapes<I, G>(self, shapes: I) -> ActorDef<A, impl Parts + use<A, P, I, G>>
    where
        I: IntoIterator<Item = (ShapeDef, G)> + Send + Sync + 'static,
        G: Into<Geometry>,
    {
        ActorDef { actor: self.actor, body: self.body, parts: WithShapes(self.parts, shapes) }
    }

    /// Adds an ordinary component to its entity.
    pub fn with<C: State>(self, component: C) -> ActorDef<A, impl Parts + use<A, P, C>> {
        ActorDef { actor: self.actor, body: self.body, parts: WithComponent(self.parts, component) }
    }
}

/// The shapes and components of an [`ActorDef`].
pub trait Parts: sealed::Attach + Send + Sync + 'static {}

impl<T: sealed::Attach + Send + Sync + 'static> Parts for T {}

pub(crate) mod sealed {
    use super::{BodyId, ComponentTypes, Entity, Result, World};

    /// An actor that is being spawned.
    pub struct NewActor<'a> {
        pub(crate) entity: Entity,
        pub(crate) body: Option<BodyId>,
        pub(crate) physics: &'a mut World,
        pub(crate) entities: &'a mut hecs::World,
        pub(crate) types: &'a mut ComponentTypes,
    }

    pub trait Attach {
        fn attach(self, to: &mut NewActor<'_>) -> Result;
    }
}

use sealed::{Attach, NewActor};

impl Attach for () {
    fn attach(self, _: &mut NewActor<'_>) -> Result {
        Ok(())
    }
}

struct WithShapes<P, I>(P, I);

impl<P: Attach, I: IntoIterator<Item = (ShapeDef, G)>, G: Into<Geometry>> Attach
    for WithShapes<P, I>
{
    fn attach(self, to: &mut NewActor<'_>) -> Result {
        self.0.attach(to)?;
        for (shape, geometry) in self.1 {
            to.physics.create_shape(to.body.ok_or(Error::NoBody)?, &shape, geometry)?;
        }
        Ok(())
    }
}

struct WithComponent<P, C>(P, C);

impl<P: Attach, C: State> Attach for WithComponent<P, C> {
    fn attach(self, to: &mut NewActor<'_>) -> Result {
        self.0.attach(to)?;
        to.types.register::<C>(Role::Ordinary)?;
        to.entities.insert_one(to.entity, self.1).map_err(|_| Error::NoSuchActor)
    }
}
