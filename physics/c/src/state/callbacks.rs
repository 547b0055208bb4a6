//! The caller's callbacks, as the engine's hooks.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use physics::{Hooks, ShapeId};

use super::{Form, World, registry};
use crate::error::Result;
use crate::pointers::Opaque;
use crate::types::*;

#[derive(Clone, Copy, Default)]
pub(crate) struct Callbacks {
    pub filter: (b2CustomFilterFcn, Opaque),
    pub pre_solve: (b2PreSolveFcn, Opaque),
    pub friction: b2FrictionCallback,
    pub restitution: b2RestitutionCallback,
}

/// Whether each world is stepping with a copy of its engine for callbacks to read.
static IS_STEPPING: [AtomicBool; registry::MAX_WORLDS] =
    [const { AtomicBool::new(false) }; registry::MAX_WORLDS];

thread_local! {
    /// The world whose filter or pre-solve callback this thread is in.
    static CALLING_BACK: Cell<Option<u16>> = const { Cell::new(None) };
}

/// Lets a world's filter and pre-solve callbacks be called, until it is dropped.
pub(super) struct Stepping(u16);

impl Stepping {
    pub fn new(index: u16) -> Self {
        IS_STEPPING[usize::from(index)].store(true, Relaxed);
        Self(index)
    }
}

impl Drop for Stepping {
    fn drop(&mut self) {
        IS_STEPPING[usize::from(self.0)].store(false, Relaxed);
    }
}

/// Asks a callback whether two shapes may touch.
///
/// The engine also asks its filter while it edits or lists contacts. Box2D does not, and the world
/// may then be borrowed, so the answer is yes. That is safe: only a step makes a contact.
#[inline]
fn ask(index: u16, call: impl FnOnce(&World) -> Result<bool>) -> bool {
    !IS_STEPPING[usize::from(index)].load(Relaxed)
        || CALLING_BACK.with(|current| {
            let outer = current.replace(Some(index));
            // The step has lent the world, so callbacks cannot change it.
            let answer = outer == Some(index) || registry::read(index, call).unwrap_or(true);
            current.set(outer);
            answer
        })
}

impl Callbacks {
    /// Whether a callback is set that gets ids, and so may read the world.
    pub(super) fn read_the_world(&self) -> bool {
        self.filter.0.is_some() || self.pre_solve.0.is_some()
    }

    fn addresses(&self) -> impl PartialEq {
        let Self { filter, pre_solve, friction, restitution } = *self;
        let mixers = [friction, restitution].map(|it| it.map(|it| it as usize));
        (
            filter.0.map(|it| it as usize),
            filter.1,
            pre_solve.0.map(|it| it as usize),
            pre_solve.1,
            mixers,
        )
    }

    fn to_hooks(self, index: u16) -> Hooks {
        let mut hooks = Hooks::default();
        if let (Some(allows), context) = self.filter {
            hooks = hooks.custom_filter(move |a, b| {
                // Box2D does not ask about sensors.
                [a, b].iter().any(|it| it.user_data == Form::SENSOR_RANK)
                    || ask(index, |world| {
                        Ok(allows(world.shape_id(a.id), world.shape_id(b.id), context))
                    })
            });
        }
        if let (Some(acts), context) = self.pre_solve {
            hooks = hooks.pre_solve(move |contact| {
                ask(index, |world| {
                    let mut data = world.pre_solve_manifold(contact)?;
                    let answer = acts(data.shapeIdA, data.shapeIdB, &mut data.manifold, context);
                    Ok(answer && data.manifold.pointCount > 0)
                })
            });
        }
        if let Some(mix) = self.friction {
            hooks = hooks.friction(move |a, b| {
                mix(a.friction, a.user_material as i32, b.friction, b.user_material as i32)
            });
        }
        if let Some(mix) = self.restitution {
            hooks = hooks.restitution(move |a, b| {
                mix(a.restitution, a.user_material as i32, b.restitution, b.user_material as i32)
            });
        }
        hooks
    }
}

impl World {
    pub fn set_callbacks(&mut self, callbacks: Callbacks) -> Result {
        if callbacks.addresses() != self.callbacks.addresses() {
            self.callbacks = callbacks;
            let hooks = callbacks.to_hooks(self.index());
            self.engine.keep_asleep(|engine| engine.set_hooks(hooks));
            self.flag_for_filter(self.engine.shapes().map(|it| it.id()).collect())?;
        }
        Ok(())
    }

    /// Box2D passes every pair to its filter, and the engine only those of flagged shapes.
    pub fn flag_for_filter(&mut self, shapes: Vec<ShapeId>) -> Result {
        let has_filter = self.callbacks.filter.0.is_some();
        self.engine.keep_asleep(|engine| {
            for shape in shapes {
                engine.shape_mut(shape)?.enable_custom_filter(has_filter);
            }
            Ok(())
        })
    }
}
