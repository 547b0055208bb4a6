//! Questions about where shapes are: casts, overlaps and nearest neighbours.
//!
//! Each walks the four indexes, which are the two trees, the grid of awake discs and the buckets of
//! parked ones, and puts what they offer to an exact test. The sensors' tree is a fifth, on request.
//! Arguments are checked by the caller.

mod cast;
mod filter;
mod mover;
mod nearest;
mod occupancy;
mod overlap;

pub use cast::{RayHit, ShapeHit};
pub use filter::QueryFilter;
pub use mover::MoverContact;
pub use nearest::Neighbor;
pub(crate) use occupancy::LazyOccupancy;

use crate::contact::ContactGraph;
use crate::geometry::Geometry;
use crate::id::ShapeId;
use crate::math::{Aabb, Transform};
use crate::model::Model;

/// The shapes of a world that pass a filter.
#[derive(Clone, Copy)]
pub(crate) struct Query<'w> {
    pub model: &'w Model,
    pub graph: &'w ContactGraph,
    pub filter: QueryFilter,
}

impl<'w> Query<'w> {
    #[inline]
    fn accepts(&self, shape: ShapeId) -> bool {
        self.filter.accepts(&self.model.shapes.info[shape])
    }

    /// A shape's geometry, and the pose that places it.
    #[inline]
    fn placed(&self, shape: ShapeId) -> (&'w Geometry, Transform) {
        let Model { bodies, shapes, .. } = self.model;
        (&shapes.geometry[shape], bodies.transform(shapes.info[shape].body))
    }

    /// The shapes that may overlap `aabb`.
    #[inline]
    fn near(self, aabb: Aabb) -> impl Iterator<Item = ShapeId> {
        let sensors = self.graph.sensors_near(if self.filter.sensors { aabb } else { Aabb::EMPTY });
        self.graph.shapes_near(aabb).chain(sensors).filter(move |&shape| self.accepts(shape))
    }
}
