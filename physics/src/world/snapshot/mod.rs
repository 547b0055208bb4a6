//! A world as bytes, and as a hash. What a snapshot needs to give the same future is also what the
//! [`hash`] covers, and the two share the code that lists most of it.
//!
//! A snapshot has two parts. Every later release must read the *description* ([`model`], [`drives`],
//! [`groups`], [`contacts`]): never change a released one without a new format number and a reader for
//! the old. The [`cache`] holds what else this engine remembers, and may change freely.

mod avoidance;
mod cache;
mod contacts;
mod drives;
mod envelope;
mod groups;
mod hash;
mod hasher;
mod model;
mod values;
mod wire;

use super::World;
use crate::error::{Error, Result};
use crate::model::{Hooks, WorldDef};
pub(super) use hash::PageHashes;
use wire::{Reader, Sink, invalid};

impl World {
    /// The world as portable, checksummed bytes, which this and every later release can open.
    ///
    /// They hold everything but the hooks, the worker count, the instruction set and the last step's
    /// events. For rollback, `clone_from` is many times faster.
    ///
    /// A world whose step a hook's panic has interrupted has no state to save. Its bytes say so, and
    /// opening them gives [`Error::Interrupted`].
    #[doc(alias = "b2World_Snapshot")]
    #[must_use]
    pub fn snapshot(&self) -> Vec<u8> {
        envelope::seal(|out| {
            if !self.is_stepping {
                out.put(hooks_set(self.hooks()));
                model::write(&self.model, out);
                groups::write(self, out);
                out.text(cache::ENGINE);
                cache::write(self, out);
            }
        })
    }

    /// Opens a [snapshot](Self::snapshot), with one worker and no hooks. To have either, see
    /// [`Self::restore`].
    ///
    /// Ids stay valid. In the release that wrote the bytes, the world has the original's hash and its
    /// future, bit for bit, down to the ids that it issues. Only the order in which an overlap query
    /// lists its results may differ.
    ///
    /// # Errors
    /// [`Error::Snapshot`], if the bytes are foreign, newer, cut short, damaged or invalid.
    /// [`Error::Interrupted`], if the world that they were taken of was.
    #[doc(alias = "b2CreateWorldFromSnapshot")]
    pub fn from_snapshot(bytes: &[u8]) -> Result<Self> {
        Self::open(bytes, WorldDef::default(), Hooks::default())
    }

    /// Replaces this world with a [snapshot](Self::snapshot), but keeps its hooks, workers and
    /// instruction set.
    ///
    /// The future is the original's only if the hooks are too. Unless the same ones are set, every
    /// body wakes, as with [`Self::set_hooks`].
    ///
    /// # Errors
    /// As for [`Self::from_snapshot`]. The world is then unchanged.
    #[doc(alias = "b2World_Restore")]
    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let host = WorldDef::default().workers(self.workers()).simd_level(self.simd_level());
        let mut world = Self::open(bytes, host, self.hooks().clone())?;
        world.enable_solved_points(self.model.settings.enable_solved_points);
        *self = Self { pool: self.pool.clone(), ..world };
        Ok(())
    }

    fn open(bytes: &[u8], host: WorldDef, hooks: Hooks) -> Result<Self> {
        let (format, contents) = envelope::open(bytes).map_err(Error::Snapshot)?;
        if contents.is_empty() {
            return Err(Error::Interrupted);
        }
        Self::read(&mut Reader::new(contents, format), host, hooks).map_err(|error| match error {
            Error::Snapshot(_) => error,
            _ => invalid(&error.to_string()),
        })
    }

    fn read(input: &mut Reader, host: WorldDef, hooks: Hooks) -> Result<Self> {
        let has_same_hooks = input.get::<[bool; 4]>()? == hooks_set(&hooks);
        let mut world = Self::of(model::read(input, host, hooks)?);
        // Only sound numbers may enter the indexes.
        world.validate_numbers()?;
        let awake_contacts = groups::read(&mut world, input)?;
        if input.text()? == cache::ENGINE && has_same_hooks {
            cache::read(&mut world, &awake_contacts, input)?;
            input.finish()?;
        } else {
            cache::start_afresh(&mut world);
        }
        world.graph.restore(&awake_contacts, &world.model);
        world.validate()?;
        world.islands.release_loose_touches(&world.model, &mut world.graph);
        if !has_same_hooks {
            world.set_hooks(world.hooks().clone());
        }
        Ok(world)
    }
}

fn hooks_set(hooks: &Hooks) -> [bool; 4] {
    hooks.installed().map(|(_, is_set)| is_set)
}
