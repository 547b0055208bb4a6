//! Hashes values by their serialized form, which is the same on every platform.

use std::any::type_name;
use std::mem;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::error::{Error, Result};

/// A sum of hashes, so the order in which values are added makes no difference. A value whose place
/// matters is added together with its id or index.
#[derive(Default)]
pub(crate) struct Digest {
    sum: u64,
    section: u64,
    bytes: Vec<u8>,
}

impl Digest {
    /// Keeps the values that follow apart from equal ones that came before.
    pub fn next_section(&mut self) {
        self.section += 1;
    }

    pub fn add<T: Serialize>(&mut self, key: impl Serialize, value: &T) -> Result {
        self.bytes.clear();
        self.bytes = postcard::to_extend(&(key, value), mem::take(&mut self.bytes))
            .map_err(|_| Error::Unhashable(type_name::<T>()))?;
        self.sum = self.sum.wrapping_add(xxh3_64_with_seed(&self.bytes, self.section));
        Ok(())
    }

    pub fn finish(self) -> u64 {
        self.sum
    }
}
