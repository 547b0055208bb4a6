//! Hashes values by their serialized form, which is the same on every platform.

use std::any::type_name;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::encode::Encoder;
use crate::error::{Error, Result};

/// Keeps equal values in different parts of the state apart.
#[derive(Clone, Copy)]
pub(crate) enum Section {
    World,
    Kind,
    Record,
    FreeId,
    Component,
    Event,
    Message,
    DelayedMessage,
    Search,
    Joint,
    DestroyedShape,
}

/// A sum of hashes, so the order in which values are added makes no difference. A value whose place
/// matters is added together with its id or index.
#[derive(Default)]
pub(crate) struct Digest {
    sum: u64,
    encoder: Encoder,
}

impl Digest {
    pub fn add<T: Serialize>(
        &mut self,
        section: Section,
        key: impl Serialize,
        value: &T,
    ) -> Result {
        self.encoder.bytes.clear();
        (section as u8, key, value)
            .serialize(&mut self.encoder)
            .map_err(|_| Error::Unhashable(type_name::<T>()))?;
        self.sum = self.sum.wrapping_add(xxh3_64(&self.encoder.bytes));
        Ok(())
    }

    pub fn finish(self) -> u64 {
        self.sum
    }
}
