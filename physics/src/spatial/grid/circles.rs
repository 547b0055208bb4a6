//! The grid's circles, as parallel arrays.

use glam::Vec2;

use super::key::Key;
use crate::simd::LANES;
use crate::storage::fieldwise_clone;
use crate::tasks::Keys;

/// Extra entries at the end of each array, so that SIMD loads may run past the last circle.
const PADDING: usize = 2 * LANES;

/// The circles as a structure of arrays. Every array but `items` has [`PADDING`] extra entries: NaN
/// in the floats, and [`Key::LAST`] in the keys.
#[derive(Debug, Default)]
pub(super) struct Circles<T> {
    /// NaN for a removed circle, which then fails every test.
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub radius: Vec<f32>,
    /// The two halves of each circle's [`Key`] at the last sort. The keys are always in order.
    pub class_rows: Vec<i32>,
    pub columns: Vec<i32>,
    pub items: Keys<T>,
}

fieldwise_clone!(Circles<T>: x, y, radius, class_rows, columns, items);

impl<T: Copy + Default> Circles<T> {
    #[inline(always)]
    pub fn key(&self, index: usize) -> Key {
        Key { class_row: self.class_rows[index], column: self.columns[index] }
    }

    /// Appends circles (centre, radius, item), which have [`Key::LAST`] until they are sorted.
    pub fn extend(&mut self, circles: impl Iterator<Item = (Vec2, f32, T)>) {
        for array in [&mut self.x, &mut self.y, &mut self.radius] {
            array.truncate(self.items.len());
        }
        for (center, radius, item) in circles {
            self.x.push(center.x);
            self.y.push(center.y);
            self.radius.push(radius);
            self.items.push(item);
        }
        self.resize(self.items.len());
    }

    /// Resizes every array to `len` circles, and rewrites the padding.
    pub fn resize(&mut self, len: usize) {
        for array in [&mut self.x, &mut self.y, &mut self.radius] {
            array.truncate(len);
            array.resize(len + PADDING, f32::NAN);
        }
        let Key { class_row, column } = Key::LAST;
        for (half, last) in [(&mut self.class_rows, class_row), (&mut self.columns, column)] {
            half.truncate(len);
            half.resize(len + PADDING, last);
        }
        self.items.resize(len, T::default());
    }
}
