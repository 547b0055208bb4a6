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
    pub(super) fn are_any_set(&self) -> bool {
        !self.has_hooks_of(&Self::default())
    }

    /// Whether the same hooks serve for both. They look the filter and the pre-solve callback up at
    /// each call. A new mixer needs new hooks, as contacts keep what the old one said.
    pub fn has_hooks_of(&self, other: &Self) -> bool {
        let key = |it: &Self| {
            let mixers = [it.friction, it.restitution].map(|it| it.map(|it| it as usize));
            (it.filter.0.is_some(), it.pre_solve.0.is_some(), mixers)
        };
        key(self) == key(other)
    }

    fn to_hooks(self, index: u16) -> Hooks {
        let mut hooks = Hooks::default();
        if self.filter.0.is_some() {
            hooks = hooks.custom_filter(move |a, b| {
                // Box2D does not ask about sensors.
                [a, b].iter().any(|it| it.user_data == Form::SENSOR_RANK)
                    || ask(index, |world| {
                        let (allows, context) = world.callbacks.filter;
                        let [a, b] = [a, b].map(|it| world.shape_id(it.id));
                        Ok(allows.is_none_or(|allows| allows(a, b, context)))
                    })
            });
        }
        if self.pre_solve.0.is_some() {
            hooks = hooks.pre_solve_manifold(move |contact, manifold| {
                ask(index, |world| world.pre_solve(contact, manifold))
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
        let old = std::mem::replace(&mut self.callbacks, callbacks);
        if old.has_hooks_of(&callbacks) { Ok(()) } else { self.install_hooks() }
    }

    /// Gives the engine the hooks for the world's callbacks.
    pub fn install_hooks(&mut self) -> Result {
        let hooks = self.callbacks.to_hooks(self.index());
        self.engine.keep_asleep(|engine| engine.set_hooks(hooks));
        self.flag_for_filter(self.engine.shapes().map(|it| it.id()).collect())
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
