//! Picks the new contacts from among the discs that are in shapes' boxes.
//!
//! Each test reads memory that is seldom in the cache. So candidates are tested many at a time, and
//! their loads overlap.

use super::{Contact, Manifolds as Contacts};
use crate::broad_phase::Disc;
use crate::contact::{ShapePair, ordered};
use crate::id::ShapeId;
use crate::model::Model;
use crate::simd::set_lanes;
use crate::spatial::Grid;

const CAPACITY: usize = 64;

pub(super) struct Sieve<'a> {
    grid: &'a Grid<Disc>,
    contacts: &'a Contacts,
    model: &'a Model,
    /// A disc's place in the grid, and a shape.
    candidates: [(usize, ShapeId); CAPACITY],
    len: usize,
    found: &'a mut Vec<ShapePair>,
}

impl<'a> Sieve<'a> {
    pub fn new(
        grid: &'a Grid<Disc>,
        contacts: &'a Contacts,
        model: &'a Model,
        found: &'a mut Vec<ShapePair>,
    ) -> Self {
        Self { grid, contacts, model, candidates: [Default::default(); CAPACITY], len: 0, found }
    }

    #[inline(always)]
    pub fn add(&mut self, place: usize, shape: ShapeId) {
        self.candidates[self.len] = (place, shape);
        self.len += 1;
        if self.len == CAPACITY {
            self.drain();
        }
    }

    /// Passes on the candidates that touch and have no contact yet.
    pub fn drain(&mut self) {
        let Self { grid, contacts, model, .. } = *self;
        let Model { bodies, shapes, .. } = model;
        let pair = |place: usize, shape| ordered(grid.items()[place].shape, shape);
        self.retain(|place, shape| !contacts.contains(&pair(place, shape)));
        for &(_, shape) in &self.candidates[..self.len] {
            let body = Some(shapes.info[shape].body);
            shapes.geometry.prefetch(Some(shape));
            bodies.motion.prefetch(body);
            bodies.frame.prefetch(body);
        }
        self.retain(|place, shape| may_reach(grid, place, shape, model));
        self.retain(|place, shape| would_touch(pair(place, shape), model));
        let found = self.candidates[..std::mem::take(&mut self.len)].iter();
        self.found.extend(found.map(|&(place, shape)| pair(place, shape)));
    }

    #[inline(always)]
    fn retain(&mut self, keep: impl Fn(usize, ShapeId) -> bool) {
        let mut kept = 0_u64;
        for (index, &(place, shape)) in self.candidates[..self.len].iter().enumerate() {
            kept |= u64::from(keep(place, shape)) << index;
        }
        self.len = 0;
        for index in set_lanes(kept) {
            self.candidates[self.len] = self.candidates[index];
            self.len += 1;
        }
    }
}

/// Whether a contact between two shapes would be allowed, and have a point.
pub(super) fn would_touch(pair: ShapePair, model: &Model) -> bool {
    let bodies = pair.map(|shape| model.shapes.info[shape].body);
    Contact::is_allowed(pair, model) && !Contact::manifold(pair, bodies, model).is_empty()
}

/// Turns away a disc that is only in a shape's box, with no look at its body.
#[inline(always)]
fn may_reach(grid: &Grid<Disc>, place: usize, shape: ShapeId, model: &Model) -> bool {
    let at = model.bodies.transform(model.shapes.info[shape].body);
    let center = at.local_point(grid.center(place));
    let margin = 2.0 * model.settings.speculative_distance();
    let reach = grid.radius(place) + margin + 8.0 * f32::EPSILON * center.abs().element_sum();
    model.shapes.geometry[shape].closest_point(center).distance_squared(center) <= reach * reach
}
