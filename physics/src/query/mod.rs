//! Spatial queries: casts, overlaps and nearest neighbours.
//!
//! Each asks the spatial index for candidates, and tests them exactly.
//! Arguments are checked by the caller.

mod cast;
mod filter;
mod mover;
mod nearest;
mod open_place;
mod overlap;
mod seams;
mod targets;

pub use cast::{RayHit, ShapeHit};
pub use filter::QueryFilter;
pub use mover::MoverContact;
pub use nearest::Neighbor;
pub(crate) use open_place::{Occupant, OpenPlaceSearch, Overlap};
pub use targets::Seeker;
pub(crate) use targets::TargetSearch;

use crate::broad_phase::{BroadPhase, Selection, ShapeSet};
use crate::geometry::Geometry;
use crate::id::ShapeId;
use crate::math::Transform;
use crate::model::{Filter, Model};
use crate::spatial::BandedAabb;

/// The shapes of a world that pass a filter.
#[derive(Clone, Copy)]
pub(crate) struct Query<'w> {
    pub model: &'w Model,
    pub broad_phase: &'w BroadPhase,
    pub filter: QueryFilter,
}

impl<'w> Query<'w> {
    #[inline]
    pub fn accepts(&self, shape: ShapeId) -> bool {
        self.filter.accepts(&self.model.shapes.info[shape])
    }

    /// A shape's geometry, and the pose that places it.
    #[inline]
    fn placed(&self, shape: ShapeId) -> (&'w Geometry, Transform) {
        let Model { bodies, shapes, .. } = self.model;
        (&shapes.geometry[shape], bodies.transform(shapes.info[shape].body))
    }

    /// The two-sided segment that stands in for a chain's, if the filter takes each shape alone.
    #[inline]
    fn unchained(&self, geometry: &Geometry) -> Option<Geometry> {
        match geometry {
            Geometry::ChainSegment(link) if !self.filter.seamless => Some((*link.segment()).into()),
            _ => None,
        }
    }

    /// The shapes that may overlap `region`.
    #[inline]
    fn near(self, region: BandedAabb) -> impl Iterator<Item = ShapeId> {
        let near = self.broad_phase.shapes_near(self.selection(), region);
        near.filter(move |&shape| self.accepts(shape))
    }

    /// The part of the index that can hold what the filter accepts.
    #[inline]
    fn selection(&self) -> Selection {
        let QueryFilter { category, mask, levels, sensors, ignore_masks, .. } = self.filter;
        let set = if sensors { ShapeSet::SOLID | ShapeSet::SENSORS } else { ShapeSet::SOLID };
        self.broad_phase.select(set, Filter { category, mask, group: 0 }, levels, ignore_masks)
    }
}
