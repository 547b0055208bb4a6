//! How an exported function gets from an id to what it names.
//!
//! | Method | For |
//! |---|---|
//! | `get`, `try_get` | A getter of the engine's |
//! | `read` | A getter that needs the records too |
//! | `write` | A change that cannot alter the last step's events |
//! | `edit` | Any other change. It may wake sleepers |
//! | `set` | A setter of the engine's. As in Box2D, sleepers stay asleep |

use physics::{
    BodyId, BodyMut, BodyRef, ChainId, ChainRef, JointId, JointMut, JointRef, ShapeId, ShapeMut,
    ShapeRef,
};

use super::{World, registry};
use crate::error::{Error, Outcome, Result};
use crate::types::{b2BodyId, b2ChainId, b2JointId, b2ShapeId, b2WorldId};

impl b2WorldId {
    #[inline(always)]
    fn check(self, world: &World) -> Result {
        if world.id == self { Ok(()) } else { Err(Error::new("the id's world was destroyed")) }
    }

    #[inline(always)]
    pub fn read<T>(self, body: impl FnOnce(&World) -> Result<T>) -> Result<T> {
        registry::read(self.index1.wrapping_sub(1), |it| self.check(it).and_then(|()| body(it)))
    }

    pub fn write<T>(self, body: impl FnOnce(&mut World) -> Result<T>) -> Result<T> {
        registry::write(self.index1.wrapping_sub(1), |it| self.check(it).and_then(|()| body(it)))
    }

    pub fn edit<T>(self, body: impl FnOnce(&mut World) -> Result<T>) -> Result<T> {
        self.write(|world| {
            world.capture_events();
            body(world)
        })
    }

    pub fn try_get<T: Into<U>, U>(
        self,
        get: impl FnOnce(&physics::World) -> Result<T>,
    ) -> Result<U> {
        self.read(|world| get(&world.engine).map(Into::into))
    }

    pub fn set<O: Outcome>(self, set: impl FnOnce(&mut physics::World) -> O) -> Result {
        self.edit(|world| world.engine.keep_asleep(set).into_result())
    }
}

macro_rules! access {
    ($($id:ident, $key:ident: $to_key:ident, $view:ident -> $ref:ident;)*) => {$(
        impl $id {
            #[inline(always)]
            pub fn read<T>(self, body: impl FnOnce(&World, $ref) -> Result<T>) -> Result<T> {
                registry::read(self.world0, |it| body(it, it.engine.$view(it.$to_key(self)?)?))
            }

            #[inline(always)]
            pub fn write<T>(self, body: impl FnOnce(&mut World, $key) -> Result<T>) -> Result<T> {
                registry::write(self.world0, |world| {
                    let key = world.$to_key(self)?;
                    body(world, key)
                })
            }

            pub fn edit<T>(self, body: impl FnOnce(&mut World, $key) -> Result<T>) -> Result<T> {
                self.write(|world, key| {
                    world.capture_events();
                    body(world, key)
                })
            }

            pub fn is_valid(self) -> bool {
                self.index1 != 0 && self.read(|_, _| Ok(())).is_ok()
            }

            pub fn world(self) -> Result<b2WorldId> {
                self.read(|world, _| Ok(world.id))
            }
        }
    )*};
}

access! {
    b2BodyId, BodyId: body_key, body -> BodyRef;
    b2ShapeId, ShapeId: shape_key, shape -> ShapeRef;
    b2ChainId, ChainId: chain_key, chain -> ChainRef;
    b2JointId, JointId: joint_key, joint -> JointRef;
}

macro_rules! getters_and_setters {
    ($($id:ident: $ref:ident, $view_mut:ident -> $mut:ident;)*) => {$(
        impl $id {
            #[allow(dead_code, reason = "a joint's getters can all fail")]
            #[inline(always)]
            pub fn get<T: Into<U>, U>(self, get: impl FnOnce($ref) -> T) -> Result<U> {
                self.try_get(|view| Ok(get(view)))
            }

            #[inline(always)]
            pub fn try_get<T: Into<U>, U>(self, get: impl FnOnce($ref) -> Result<T>) -> Result<U> {
                self.read(|_, view| get(view).map(Into::into))
            }

            pub fn set<O: Outcome>(self, set: impl FnOnce($mut) -> O) -> Result {
                self.edit(|world, key| {
                    world.engine.keep_asleep(|engine| set(engine.$view_mut(key)?).into_result())
                })
            }
        }
    )*};
}

getters_and_setters! {
    b2BodyId: BodyRef, body_mut -> BodyMut;
    b2ShapeId: ShapeRef, shape_mut -> ShapeMut;
    b2JointId: JointRef, joint_mut -> JointMut;
}
