//! The grid's circles, as parallel arrays.

use glam::Vec2;

use super::key::Key;
use crate::simd::LANES;
use crate::storage::fieldwise_clone;

/// How far lanes may overrun.
const PADDING: usize = 2 * LANES;

/// Every array but `items` is padded: with NaN, or with [`Key::LAST`].
#[derive(Debug, Default)]
pub(super) struct Circles<T> {
    /// NaN for a removed circle, which then fails every test.
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub radius: Vec<f32>,
    /// The two halves of each circle's [`Key`] at the last sort. The keys are always in order.
    pub lines: Vec<i32>,
    pub columns: Vec<i32>,
    pub items: Vec<T>,
}

fieldwise_clone!(Circles<T>: x, y, radius, lines, columns, items);

impl<T: Copy + Default> Circles<T> {
    #[inline(always)]
    pub fn key(&self, place: usize) -> Key {
        Key { line: self.lines[place], column: self.columns[place] }
    }

    /// Appends circles (centre, radius, item), which have [`Key::LAST`] until they are sorted.
    pub fn extend(&mut self, circles: impl Iterator<Item = (Vec2, f32, T)>) {
        for numbers in [&mut self.x, &mut self.y, &mut self.radius] {
            numbers.truncate(self.items.len());
        }
        for (center, radius, item) in circles {
            self.x.push(center.x);
            self.y.push(center.y);
            self.radius.push(radius);
            self.items.push(item);
        }
        self.resize(self.items.len());
    }

    /// Makes `len` places, and pads them.
    pub fn resize(&mut self, len: usize) {
        for numbers in [&mut self.x, &mut self.y, &mut self.radius] {
            numbers.truncate(len);
            numbers.resize(len + PADDING, f32::NAN);
        }
        for half in [&mut self.lines, &mut self.columns] {
            half.truncate(len);
            half.resize(len + PADDING, i32::MAX);
        }
        self.items.resize(len, T::default());
    }
}
