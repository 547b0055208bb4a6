//! Remembers each leaf's box as the last search for pairs saw it.
//!
//! Nearly every pair that a search finds was found by the last one too, and so has its contact or was
//! refused one. Two old boxes that overlap tell that in a few instructions, where a look-up among the
//! contacts would miss the cache. This only saves work, and changes no result.

use crate::id::ShapeId;
use crate::math::Aabb;
use crate::spatial::BandedAabb;
use crate::storage::{Column, fieldwise_clone};

#[derive(Debug, Default)]
pub(super) struct SearchedBoxes {
    /// Empty for a shape whose pairs must all be looked at.
    boxes: Column<ShapeId, Aabb>,
    /// The boxes that the next search will see, oldest first.
    pending: Vec<(ShapeId, Aabb)>,
}

fieldwise_clone!(SearchedBoxes: boxes, pending);

impl SearchedBoxes {
    /// Has the next search look at all of a shape's pairs. `bounds` are those of its leaf.
    pub fn forget(&mut self, shape: ShapeId, bounds: BandedAabb) {
        self.boxes.grow_to(shape, Aabb::EMPTY);
        self.boxes[shape] = Aabb::EMPTY;
        self.note_move(shape, bounds);
    }

    #[inline]
    pub fn note_move(&mut self, shape: ShapeId, BandedAabb { aabb, band }: BandedAabb) {
        // A shape with a band is not paired with all that overlaps its box.
        self.pending.push((shape, if band.is_some() { Aabb::EMPTY } else { aabb }));
    }

    #[inline(always)]
    pub fn overlapped(&self, a: ShapeId, b: ShapeId) -> bool {
        self.boxes[a].overlaps(self.boxes[b])
    }

    pub fn finish_search(&mut self) {
        self.pending.drain(..).for_each(|(shape, aabb)| self.boxes[shape] = aabb);
    }
}
