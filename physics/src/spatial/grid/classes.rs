//! Groups circles by size, so that one giant does not set the cell size for all.

use std::ops::Range;

use super::StartTable;
use crate::math::max;

/// Circles that share a cell size. Their radii differ by a factor of four at most.
#[derive(Clone, Debug)]
pub(super) struct SizeClass {
    pub count: usize,
    pub max_radius: f32,
    /// The inverse of the cell size.
    pub cells_per_length: f32,
    /// The class's range in the grid's list of occupied rows.
    pub rows: Range<usize>,
    /// Finds its rows by number.
    pub table: Option<StartTable>,
}

impl SizeClass {
    pub fn new(count: usize, max_radius: f32) -> Self {
        Self { count, max_radius, cells_per_length: 0.0, rows: 0..0, table: None }
    }
}

/// An index for the range (2ⁿ⁻¹, 2ⁿ] that holds a positive `radius`, read from its float exponent.
#[inline]
pub(crate) fn octave(radius: f32) -> u8 {
    (radius.to_bits().wrapping_sub(1) >> 23) as u8
}

/// Fills `classes` for the radii that are not NaN, from the smallest circles to the largest.
pub(super) fn classify(radii: &[f32], classes: &mut Vec<SizeClass>) {
    let mut octaves = [(0, 0.0); 256];
    for &radius in radii.iter().filter(|radius| !radius.is_nan()) {
        let (count, largest) = &mut octaves[octave(radius) as usize];
        *count += 1;
        *largest = max(*largest, radius);
    }

    let mut mergeable_octave = None;
    for (octave, &(count, largest)) in octaves.iter().enumerate().filter(|(_, bin)| bin.0 > 0) {
        // A pair across classes costs several times one within a class. So two neighbouring
        // octaves share their cells, unless the larger circles are few.
        match classes.last_mut() {
            Some(class) if mergeable_octave == Some(octave) && 8 * count >= class.count => {
                *class = SizeClass::new(class.count + count, largest);
            }
            _ => {
                classes.push(SizeClass::new(count, largest));
                mergeable_octave = Some(octave + 1);
            }
        }
    }
}
