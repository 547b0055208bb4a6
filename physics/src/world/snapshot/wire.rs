//! The encoding: a stream of unsigned words, each in LEB128.
//!
//! A float is the word of its bits reversed, so that round numbers take a byte or two; the idea is
//! from Go's `gob`. A list or a text is its length, then its items.

use bitflags::Flags;
use glam::Vec2;
use slotmap::Key;

use crate::error::{Error, Result, SnapshotError};
use crate::storage::{Ids, slot};

/// Where the walk over a world goes: into bytes, or into a hash.
pub(super) trait Sink: Sized {
    fn word(&mut self, word: u64);
    fn float(&mut self, value: f32);
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, write: impl FnMut(&mut Self, T));
    /// A word that does not affect the simulation, such as user data. It is saved but not hashed.
    fn label(&mut self, word: u64);
    /// A text, which is saved but not hashed.
    fn text(&mut self, text: &str);

    fn two_words(&mut self, words: [u32; 2]) {
        self.put(words);
    }

    fn optional_float(&mut self, value: Option<f32>) {
        self.put(value);
    }

    fn vector(&mut self, Vec2 { x, y }: Vec2) {
        self.float(x);
        self.float(y);
    }

    #[inline(always)]
    fn put(&mut self, value: impl Wire) {
        value.write(self);
    }

    /// A live id, as its slot.
    #[inline(always)]
    fn id(&mut self, id: impl Key) {
        self.put(slot(id));
    }

    /// A word with a bit for each flag of `order`, from the lowest up.
    #[inline(always)]
    fn flags<F: Flags + Copy, const N: usize>(&mut self, flags: F, order: [F; N]) {
        self.word((0..N).fold(0, |word, bit| word | u64::from(flags.contains(order[bit])) << bit));
    }
}

impl Sink for Vec<u8> {
    #[inline]
    fn word(&mut self, mut word: u64) {
        while word >= 0x80 {
            self.push(word as u8 | 0x80);
            word >>= 7;
        }
        self.push(word as u8);
    }

    fn float(&mut self, value: f32) {
        self.word(value.to_bits().reverse_bits().into());
    }

    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        let start = self.len();
        let count = items.into_iter().map(|item| write(self, item)).fold(0, |count, ()| count + 1);
        let end = self.len();
        self.word(count);
        let count_length = self.len() - end;
        self[start..].rotate_right(count_length);
    }

    fn label(&mut self, word: u64) {
        self.word(word);
    }

    fn text(&mut self, text: &str) {
        self.word(text.len() as u64);
        self.extend(text.as_bytes());
    }
}

#[cold]
pub(super) fn invalid(reason: &str) -> Error {
    Error::Snapshot(SnapshotError::Invalid(reason.into()))
}

/// The bytes that are left to read.
pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    /// The format in which they were written.
    format: u32,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], format: u32) -> Self {
        Self { bytes, format }
    }

    pub fn word(&mut self) -> Result<u64> {
        let mut word = 0;
        for (shift, &byte) in (0..u64::BITS).step_by(7).zip(self.bytes) {
            word |= u64::from(byte & 0x7f) << shift;
            self.bytes = &self.bytes[1..];
            if byte < 0x80 {
                return Ok(word);
            }
        }
        Err(invalid("a number has no end"))
    }

    pub fn get<T: Wire>(&mut self) -> Result<T> {
        T::read(self)
    }

    /// A value that formats before `format` lack.
    pub fn since<T: Wire + Default>(&mut self, format: u32) -> Result<T> {
        if self.format >= format { self.get() } else { Ok(T::default()) }
    }

    /// Every item takes a byte at least, so memory grows only with the bytes that have been read.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.length()?).map(|_| read(self)).collect()
    }

    pub fn text(&mut self) -> Result<&'a str> {
        let length = self.length()?;
        let (text, rest) = self.bytes.split_at(length);
        self.bytes = rest;
        str::from_utf8(text).map_err(|_| invalid("a text is not UTF-8"))
    }

    pub fn id<K: Key>(&mut self, ids: &Ids<K>) -> Result<K> {
        ids.at(self.get()?).ok_or_else(|| invalid("an id names nothing"))
    }

    pub fn flags<F: Flags, const N: usize>(&mut self, order: [F; N]) -> Result<F> {
        let word = self.word()?;
        if word >> N != 0 {
            return Err(invalid("a flag is unknown"));
        }
        let set = order.into_iter().enumerate().filter(|(bit, _)| word >> bit & 1 == 1);
        Ok(set.fold(F::empty(), |flags, (_, flag)| flags.union(flag)))
    }

    pub fn finish(&self) -> Result<()> {
        if self.bytes.is_empty() { Ok(()) } else { Err(invalid("bytes are left over")) }
    }

    fn length(&mut self) -> Result<usize> {
        let length = self.word()?;
        let fits = length <= self.bytes.len() as u64;
        if fits { Ok(length as usize) } else { Err(invalid("a list is longer than the bytes")) }
    }
}

/// A value that needs no context to be read.
pub(super) trait Wire: Sized {
    fn write(self, out: &mut impl Sink);
    fn read(input: &mut Reader) -> Result<Self>;
}

macro_rules! unsigned {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            #[inline(always)]
            fn write(self, out: &mut impl Sink) {
                out.word(self.into());
            }

            fn read(input: &mut Reader) -> Result<Self> {
                Self::try_from(input.word()?).map_err(|_| invalid("a number is too great"))
            }
        }
    )*};
}

unsigned!(u16, u32, u64);

impl Wire for bool {
    #[inline(always)]
    fn write(self, out: &mut impl Sink) {
        out.word(self.into());
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let word = input.word()?;
        if word <= 1 { Ok(word == 1) } else { Err(invalid("a switch is neither on nor off")) }
    }
}

impl Wire for f32 {
    #[inline(always)]
    fn write(self, out: &mut impl Sink) {
        out.float(self);
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let value = Self::from_bits(input.get::<u32>()?.reverse_bits());
        if value.is_nan() { Err(invalid("a number is NaN")) } else { Ok(value) }
    }
}

impl Wire for Vec2 {
    #[inline(always)]
    fn write(self, out: &mut impl Sink) {
        out.vector(self);
    }

    fn read(input: &mut Reader) -> Result<Self> {
        input.get().map(Self::from_array)
    }
}

impl<T: Wire> Wire for Option<T> {
    #[inline(always)]
    fn write(self, out: &mut impl Sink) {
        out.put(self.is_some());
        self.into_iter().for_each(|value| out.put(value));
    }

    fn read(input: &mut Reader) -> Result<Self> {
        input.get::<bool>()?.then(|| input.get()).transpose()
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    #[inline(always)]
    fn write(self, out: &mut impl Sink) {
        out.put(self.0);
        out.put(self.1);
    }

    fn read(input: &mut Reader) -> Result<Self> {
        Ok((input.get()?, input.get()?))
    }
}

impl<T: Wire + Copy + Default, const N: usize> Wire for [T; N] {
    #[inline(always)]
    fn write(self, out: &mut impl Sink) {
        for value in self {
            out.put(value);
        }
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let mut values = [T::default(); N];
        for value in &mut values {
            *value = input.get()?;
        }
        Ok(values)
    }
}

/// Encodes structs as their fields, in the order given. A field that is left out does not compile.
macro_rules! records {
    ($($name:ident: $($field:ident),*;)*) => {$(
        impl Wire for $name {
            #[inline]
            fn write(self, out: &mut impl Sink) {
                $(out.put(self.$field);)*
            }

            fn read(input: &mut Reader) -> Result<Self> {
                Ok(Self { $($field: input.get()?),* })
            }
        }
    )*};
}
pub(super) use records;
