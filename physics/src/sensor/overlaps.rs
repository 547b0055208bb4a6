//! Each sensor's visitors, and how they differ from one step to the next.
//!
//! The lists stay where the worker that found them wrote them, in whatever order it took the sensors.
//! Only the changes are sorted.

use crate::id::ShapeId;
use crate::storage::{clone_over, fieldwise_clone, slot};

/// A sensor and a visitor.
pub(crate) type Overlap = [ShapeId; 2];

/// The visitors of some sensors, list after list. Each list is in order, and none is empty.
#[derive(Debug, Default)]
pub(super) struct Lists {
    /// Each sensor, and where its list starts.
    sensors: Vec<(ShapeId, u32)>,
    visitors: Vec<ShapeId>,
}

fieldwise_clone!(Lists: sensors, visitors);

impl Lists {
    #[inline]
    fn get(&self, index: usize) -> Option<(ShapeId, &[ShapeId])> {
        let &(sensor, start) = self.sensors.get(index)?;
        let end = self.sensors.get(index + 1).map_or(self.visitors.len(), |it| it.1 as usize);
        Some((sensor, &self.visitors[start as usize..end]))
    }

    fn iter(&self) -> impl Iterator<Item = (ShapeId, &[ShapeId])> {
        (0..).map_while(|index| self.get(index))
    }
}

/// What one worker has found in a step.
#[derive(Debug, Default)]
pub(super) struct Findings {
    lists: Lists,
    pub begins: Vec<Overlap>,
    pub ends: Vec<Overlap>,
}

impl Findings {
    /// Notes a sensor's visitors, which must be in order, and how they differ from those in `last`.
    #[inline]
    pub fn add(&mut self, sensor: ShapeId, visitors: &[ShapeId], last: &Overlaps) {
        if visitors.is_empty() {
            return;
        }
        self.lists.sensors.push((sensor, self.lists.visitors.len() as u32));
        self.lists.visitors.extend_from_slice(visitors);
        let (mut old, mut new) = (last.visitors(sensor), visitors);
        // Most lists have not changed. With no early exit, this compares several ids at a time.
        let differences = old.iter().zip(new).map(|(was, is)| was.to_bits() ^ is.to_bits());
        if old.len() == new.len() && differences.fold(0, |any, bits| any | bits) == 0 {
            return;
        }
        while let ([was, older @ ..], [is, newer @ ..]) = (old, new) {
            if was == is {
                (old, new) = (older, newer);
            } else if was > is {
                self.begins.push([sensor, *is]);
                new = newer;
            } else {
                self.ends.push([sensor, *was]);
                old = older;
            }
        }
        self.ends.extend(old.iter().map(|&visitor| [sensor, visitor]));
        self.begins.extend(new.iter().map(|&visitor| [sensor, visitor]));
    }
}

/// The overlaps that have had a begin event and no end.
#[derive(Debug, Default)]
pub(crate) struct Overlaps {
    parts: Vec<Lists>,
    /// By a sensor's slot, its part and its index there. An entry is stale unless that list is the
    /// sensor's, so none is ever cleared.
    places: Vec<[u32; 2]>,
}

impl Clone for Overlaps {
    fn clone(&self) -> Self {
        Self { parts: self.parts.clone(), places: self.places.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        clone_over(&mut self.parts, &source.parts);
        self.places.clone_from(&source.places);
    }
}

impl Overlaps {
    /// `None` unless the pairs are in order, and their sensors have different slots below `slot_count`.
    pub fn from_pairs(pairs: &[Overlap], slot_count: usize) -> Option<Self> {
        let follows = |a: &Overlap, b: &Overlap| a < b && (a[0] == b[0] || slot(a[0]) < slot(b[0]));
        let has_slots = pairs.last().is_none_or(|last| (slot(last[0]) as usize) < slot_count);
        (has_slots && pairs.is_sorted_by(follows)).then(|| {
            let mut lists = Lists::default();
            for own in pairs.chunk_by(|a, b| a[0] == b[0]) {
                lists.sensors.push((own[0][0], lists.visitors.len() as u32));
                lists.visitors.extend(own.iter().map(|pair| pair[1]));
            }
            let mut overlaps = Self { parts: vec![lists], places: Vec::new() };
            overlaps.find_places();
            overlaps
        })
    }

    pub fn is_empty(&self) -> bool {
        self.parts.iter().all(|part| part.sensors.is_empty())
    }

    /// A sensor's visitors, in order.
    #[inline]
    pub fn visitors(&self, sensor: ShapeId) -> &[ShapeId] {
        self.list_at(slot(sensor) as usize).filter(|list| list.0 == sensor).map_or(&[], |it| it.1)
    }

    /// Every overlap, in order.
    pub fn pairs(&self) -> impl Iterator<Item = Overlap> {
        let lists = (0..self.places.len()).filter_map(|slot| self.list_at(slot));
        lists.flat_map(|(sensor, visitors)| visitors.iter().map(move |&visitor| [sensor, visitor]))
    }

    /// Takes the new lists. It ends the overlaps of the sensors that have none, such as destroyed ones.
    pub(super) fn replace(&mut self, findings: &mut [Findings]) {
        self.parts.resize_with(findings.len(), Lists::default);
        for (part, found) in self.parts.iter_mut().zip(&mut *findings) {
            std::mem::swap(part, &mut found.lists);
        }
        self.find_places();
        for Findings { lists: old, ends, .. } in findings {
            for (sensor, visitors) in old.iter().filter(|it| self.visitors(it.0).is_empty()) {
                ends.extend(visitors.iter().map(|&visitor| [sensor, visitor]));
            }
            old.clone_from(&Lists::default());
        }
    }

    /// The fewest [`Findings`] that [`Self::replace`] takes.
    pub(super) fn part_count(&self) -> usize {
        self.parts.len()
    }

    #[inline]
    fn list_at(&self, at: usize) -> Option<(ShapeId, &[ShapeId])> {
        let &[part, index] = self.places.get(at)?;
        self.parts.get(part as usize)?.get(index as usize).filter(|it| slot(it.0) as usize == at)
    }

    fn find_places(&mut self) {
        for (part, lists) in (0..).zip(&self.parts) {
            for (index, &(sensor, _)) in (0..).zip(&lists.sensors) {
                let at = slot(sensor) as usize;
                if at >= self.places.len() {
                    self.places.resize(at + 1, [u32::MAX; 2]);
                }
                self.places[at] = [part, index];
            }
        }
    }
}
