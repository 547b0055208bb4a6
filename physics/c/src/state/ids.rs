//! Turns C's ids into the engine's and back, and keeps a record for each.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use physics::slotmap::{Key, KeyData};
use physics::{BodyId, ChainId, JointId, ShapeId};
use serde::{Deserialize, Serialize};

use super::World;
use crate::error::{Error, Result};
use crate::types::{b2BodyId, b2ChainId, b2JointId, b2ShapeId};

/// An id of the engine's, as its slot and its version. A slot's versions are 1, 3, 5 and so on.
#[inline(always)]
fn split(key: impl Key) -> (usize, u32) {
    let bits = key.data().as_ffi();
    (bits as u32 as usize, (bits >> 32) as u32)
}

/// The number of a slot's use, modulo 2¹⁶, counted from `first`.
#[inline(always)]
fn generation(version: u32, first: u16) -> u16 {
    ((version >> 1) as u16).wrapping_add(first)
}

/// The latest id and record of each of the engine's slots. The engine knows which are still live.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Table<K, R> {
    /// C's ids have room for only half of each.
    versions: Vec<u32>,
    /// Shared with checkpoints until it changes.
    records: Arc<Vec<R>>,
    #[serde(skip)]
    key: PhantomData<K>,
}

impl<K: Key, R: Clone + Default> Table<K, R> {
    pub fn insert(&mut self, key: K, record: R) {
        let (slot, version) = split(key);
        let len = self.versions.len().max(slot + 1);
        self.versions.resize(len, 0);
        self.versions[slot] = version;
        Arc::make_mut(&mut self.records).resize_with(len, R::default);
        self[key] = record;
    }

    /// Whether there is a record at an id's slot, which may be a later id's.
    pub fn has_slot(&self, key: K) -> bool {
        split(key).0 < self.records.len()
    }

    pub fn contains(&self, key: K) -> bool {
        let (slot, version) = split(key);
        self.versions.get(slot) == Some(&version) && self.has_slot(key)
    }

    #[inline(always)]
    fn key(&self, index1: i32, wanted: u16, first: u16) -> Option<K> {
        let slot = index1.cast_unsigned().wrapping_sub(1);
        let version = *self.versions.get(slot as usize)?;
        let key = KeyData::from_ffi(u64::from(version) << 32 | u64::from(slot));
        (generation(version, first) == wanted).then(|| key.into())
    }
}

impl<K: Key, R> Index<K> for Table<K, R> {
    type Output = R;

    fn index(&self, key: K) -> &R {
        &self.records[split(key).0]
    }
}

impl<K: Key, R: Clone> IndexMut<K> for Table<K, R> {
    fn index_mut(&mut self, key: K) -> &mut R {
        &mut Arc::make_mut(&mut self.records)[split(key).0]
    }
}

macro_rules! conversions {
    ($($id:ident, $key:ident in $table:ident: $to_id:ident, $to_key:ident, $view:ident;)*) => {
        impl World {$(
            /// C's id for one of the engine's, which may be stale.
            #[inline(always)]
            pub fn $to_id(&self, key: $key) -> $id {
                let (slot, version) = split(key);
                let generation = generation(version, self.records.first_generation);
                $id { index1: slot as i32 + 1, world0: self.index(), generation }
            }

            /// The engine's id for one of C's, which must be live in this world.
            #[inline(always)]
            pub fn $to_key(&self, id: $id) -> Result<$key> {
                let records = &self.records;
                let key = records.$table.key(id.index1, id.generation, records.first_generation);
                let Some(key) = key.filter(|_| id.world0 == self.index()) else {
                    return Err(stale(id, id.index1, None));
                };
                match self.engine.$view(key) {
                    Ok(_) => Ok(key),
                    Err(error) => Err(stale(id, id.index1, Some(error))),
                }
            }
        )*}
    };
}

conversions! {
    b2BodyId, BodyId in bodies: body_id, body_key, body;
    b2ShapeId, ShapeId in shapes: shape_id, shape_key, shape;
    b2ChainId, ChainId in chains: chain_id, chain_key, chain;
    b2JointId, JointId in joints: joint_id, joint_key, joint;
}

/// It takes the engine's error only to drop it, which keeps that code out of every getter.
#[cold]
#[inline(never)]
fn stale(id: impl Debug, index1: i32, _: Option<physics::Error>) -> Error {
    if index1 == 0 {
        return Error::new("the id is null");
    }
    Error::new(format_args!("{id:?} is stale: it was destroyed, or belongs to another world"))
}
