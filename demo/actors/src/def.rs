//! How to make an actor.

use std::any::{TypeId, type_name};

use hecs::Entity;
use physics::{BodyDef, Geometry, ShapeDef};

use crate::components::{Component, ComponentTypes, Role};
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
        ActorDef { actor: self.actor, body: self.body, parts: WithShapes(self.parts, Some(shapes)) }
    }

    /// Adds an ordinary component to its entity. Actors can read it only if it is a
    /// [`Public`](crate::Public), and it is hashed unless it is a [`Local`](crate::Local).
    pub fn with<C: Component>(self, component: C) -> ActorDef<A, impl Parts + use<A, P, C>> {
        ActorDef { actor: self.actor, body: self.body, parts: WithComponent(self.parts, component) }
    }
}

/// The shapes and components of an [`ActorDef`].
pub trait Parts: sealed::Attach + Send + Sync + 'static {}

impl<T: sealed::Attach + Send + Sync + 'static> Parts for T {}

pub(crate) mod sealed {
    use super::{ComponentTypes, Entity, Geometry, Result, ShapeDef, TypeId};

    /// An actor that has yet to be accepted.
    pub struct Draft<'a> {
        pub(crate) kind: TypeId,
        pub(crate) types: &'a ComponentTypes,
        pub(crate) shapes: &'a mut Vec<(ShapeDef, Geometry)>,
    }

    /// An actor that is being spawned.
    pub struct NewActor<'a> {
        pub(crate) entity: Entity,
        pub(crate) entities: &'a mut hecs::World,
        pub(crate) types: &'a mut ComponentTypes,
    }

    /// It has two steps, so that a refusal comes before any change.
    pub trait Attach {
        /// Checks the components, and hands over the shapes.
        fn prepare(&mut self, draft: &mut Draft<'_>) -> Result;

        /// Adds the components.
        fn attach(self, to: &mut NewActor<'_>);
    }
}

use sealed::{Attach, Draft, NewActor};

impl Attach for () {
    fn prepare(&mut self, _: &mut Draft<'_>) -> Result {
        Ok(())
    }

    fn attach(self, _: &mut NewActor<'_>) {}
}

struct WithShapes<P, I>(P, Option<I>);

impl<P: Attach, I: IntoIterator<Item = (ShapeDef, G)>, G: Into<Geometry>> Attach
    for WithShapes<P, I>
{
    fn prepare(&mut self, draft: &mut Draft<'_>) -> Result {
        self.0.prepare(draft)?;
        let shapes = self.1.take().into_iter().flatten();
        draft.shapes.extend(shapes.map(|(shape, geometry)| (shape, geometry.into())));
        Ok(())
    }

    fn attach(self, to: &mut NewActor<'_>) {
        self.0.attach(to);
    }
}

struct WithComponent<P, C>(P, C);

impl<P: Attach, C: Component> Attach for WithComponent<P, C> {
    fn prepare(&mut self, draft: &mut Draft<'_>) -> Result {
        self.0.prepare(draft)?;
        if TypeId::of::<C>() == draft.kind {
            return Err(Error::MixedRoles(type_name::<C>()));
        }
        draft.types.check::<C>(Role::Ordinary)
    }

    fn attach(self, to: &mut NewActor<'_>) {
        self.0.attach(to);
        to.types.register::<C>(Role::Ordinary);
        to.entities.insert_one(to.entity, self.1).expect("it has just been spawned");
    }
}
