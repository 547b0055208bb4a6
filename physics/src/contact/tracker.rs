//! Begin and end events, as the difference between two steps' sorted lists of pairs.
//!
//! Contacts and sensors both use it. Every begin gets one end, whatever edits came between.

use super::sort_key;
use crate::id::ShapeId;
use crate::model::Shapes;
use crate::storage::{RadixSorter, Scratch, fieldwise_clone, slot};

#[derive(Debug, Default)]
pub(crate) struct PairTracker {
    /// The pairs that have had a begin event and no end.
    pub reported: Vec<[ShapeId; 2]>,
    current: Scratch<Vec<[ShapeId; 2]>>,
    sorter: Scratch<RadixSorter<[ShapeId; 2]>>,
}

fieldwise_clone!(PairTracker: reported, current, sorter);

impl PairTracker {
    /// An empty list, for this step's pairs.
    pub fn start_listing(&mut self) -> &mut Vec<[ShapeId; 2]> {
        self.current.clear();
        &mut self.current
    }

    /// For a caller whose pairs do not come in order, or come twice.
    pub fn sort(&mut self) {
        for pairs in [&mut *self.current, &mut self.reported] {
            if !pairs.is_sorted_by_key(sort_key) {
                self.sorter.sort_by(pairs, |pair| slot(pair[1]));
                self.sorter.sort_by(pairs, |pair| slot(pair[0]));
            }
        }
        self.current.dedup();
    }

    /// Ends the pairs that are no longer listed, and begins the new ones. Both lists must be sorted.
    pub fn report_changes<E>(
        &mut self,
        begins: &mut Vec<E>,
        ends: &mut Vec<E>,
        event: impl Fn([ShapeId; 2]) -> E,
    ) {
        let (mut old, mut new) = (&self.reported[..], &self.current[..]);
        while let ([was, older @ ..], [is, newer @ ..]) = (old, new) {
            if was == is {
                (old, new) = (older, newer);
            } else if sort_key(was) > sort_key(is) {
                begins.push(event(*is));
                new = newer;
            } else {
                // The keys are equal if a new shape has taken a destroyed one's slot.
                ends.push(event(*was));
                old = older;
            }
        }
        ends.extend(old.iter().copied().map(&event));
        begins.extend(new.iter().copied().map(&event));
        std::mem::swap(&mut self.reported, &mut self.current);
    }
}

/// The shapes destroyed since the last step, with the user data that their end events will carry.
#[derive(Debug, Default)]
pub(crate) struct DestroyedShapes {
    pub entries: Vec<(ShapeId, u64)>,
}

fieldwise_clone!(DestroyedShapes: entries);

impl DestroyedShapes {
    /// Gives the user data of a shape that is live or listed here.
    pub fn user_data<'a>(&'a mut self, shapes: &'a Shapes) -> impl Fn(ShapeId) -> u64 {
        self.entries.sort_unstable();
        |shape| match self.entries.binary_search_by_key(&shape, |entry| entry.0) {
            Ok(found) => self.entries[found].1,
            Err(_) => shapes.info[shape].user_data,
        }
    }
}
