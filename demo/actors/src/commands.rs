//! A queue of closures that does not box them one by one.
//!
//! Each closure in the source is a type of its own, and gets a list of its own. A second list says
//! which of those the next command is in. So the queue allocates nothing once its lists have grown.

use std::any::{Any, TypeId};
use std::collections::VecDeque;

use hecs::Entity;

use crate::error::Result;

trait List<W>: Any + Send + Sync {
    /// Returns the actor that gave the command, and its result.
    fn apply_next(&mut self, world: &mut W) -> (Entity, Result);
}

impl<W, F: FnOnce(&mut W, Entity) -> Result + Send + Sync + 'static> List<W>
    for VecDeque<(Entity, F)>
{
    fn apply_next(&mut self, world: &mut W) -> (Entity, Result) {
        let (actor, command) = self.pop_front().expect("the order names this list");
        (actor, command(world, actor))
    }
}

/// Commands that change a `W`, first in, first out.
pub(crate) struct Commands<W> {
    lists: Vec<(TypeId, Box<dyn List<W>>)>,
    /// For each command, the index of its list.
    order: VecDeque<u16>,
}

impl<W> Default for Commands<W> {
    fn default() -> Self {
        Self { lists: Vec::new(), order: VecDeque::new() }
    }
}

impl<W: 'static> Commands<W> {
    pub fn len(&self) -> usize {
        self.order.len()
    }

    #[inline]
    pub fn push<F>(&mut self, actor: Entity, command: F)
    where
        F: FnOnce(&mut W, Entity) -> Result + Send + Sync + 'static,
    {
        let known = self.lists.iter().position(|list| list.0 == TypeId::of::<F>());
        let index = known.unwrap_or_else(|| {
            self.lists.push((TypeId::of::<F>(), Box::new(VecDeque::<(Entity, F)>::new())));
            self.lists.len() - 1
        });
        let list: &mut dyn Any = &mut *self.lists[index].1;
        let list = list.downcast_mut::<VecDeque<_>>().expect("the list was chosen by its type");
        list.push_back((actor, command));
        self.order.push_back(index as u16);
    }

    /// Applies the oldest command. Returns the actor that gave it, and its result.
    #[inline]
    pub fn apply_next(&mut self, world: &mut W) -> Option<(Entity, Result)> {
        let index = self.order.pop_front()?;
        Some(self.lists[usize::from(index)].1.apply_next(world))
    }
}
