//! Chains: how users describe one, and which shapes belong to which.

use std::sync::Arc;

use glam::Vec2;

use super::definition::definition;
use super::{Filter, Levels, ShapeDef, SurfaceMaterial};
use crate::error::{Error, Result};
use crate::geometry::ChainSegment;
use crate::id::{BodyId, ChainId, ShapeId};
use crate::storage::{Column, Ids, fieldwise_clone};

definition! {
    /// How to make a chain: a line of one-sided segments that shapes slide along without catching.
    ///
    /// It collides on the right of the way along its points. An anticlockwise loop therefore keeps
    /// shapes out, a clockwise one keeps them in, and a floor runs from right to left.
    #[doc(alias = "b2ChainDef", alias = "b2DefaultChainDef")]
    pub struct ChainDef {
        /// The corners, in the body's frame: at least two, or three for a loop.
        points: Vec<Vec2> [no_setter] = Vec::new(),
        /// Whether a last segment leads back to the first point. Off by default.
        looped: bool = false,
        /// The points before the first and after the last, where an open chain meets other ground.
        /// They do not collide. By default the ends are free tips.
        ghosts: Option<[Vec2; 2]> [no_setter] = None,
        /// One material for the whole chain, or one for each segment.
        materials: Vec<SurfaceMaterial> as impl Into<Vec<SurfaceMaterial>> =
            vec![SurfaceMaterial::default()],
        /// Which shapes the chain collides with.
        filter: Filter = Filter::default(),
        /// The height levels that the chain lies on, by default the ground.
        levels: Levels = Levels::GROUND,
        /// Lets sensors see the segments. Off by default.
        sensor_events: bool = false,
        /// Any number of yours. Every segment gets it.
        user_data: u64 = 0,
    }
}

impl ChainDef {
    /// An open chain, with a segment from each point to the next.
    pub fn open(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::default().points(points)
    }

    /// A loop through the points. Do not repeat the first.
    pub fn closed(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::open(points).looped(true)
    }

    /// Sets the corners, in the body's frame.
    #[must_use]
    pub fn points(self, points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self { points: points.into_iter().map(Into::into).collect(), ..self }
    }

    /// Says where the ground goes on before the first point of an open chain, and after the last.
    #[must_use]
    pub fn ghosts(self, before: impl Into<Vec2>, after: impl Into<Vec2>) -> Self {
        Self { ghosts: Some([before.into(), after.into()]), ..self }
    }

    /// Gives the whole chain one material.
    #[must_use]
    pub fn material(self, material: SurfaceMaterial) -> Self {
        self.materials([material])
    }

    /// Checks the definition, and turns it into segments.
    pub(crate) fn to_segments(&self) -> Result<Vec<ChainSegment>> {
        let (points, least) = (&self.points, 2 + usize::from(self.looped));
        let count = points.len();
        if count < least {
            return Err(Error::invalid("points.len()", count, format_args!("at least {least}")));
        }
        let segment_count = count - usize::from(!self.looped);
        if ![1, segment_count].contains(&self.materials.len()) {
            let allowed = format_args!("1, or {segment_count}: one for each segment");
            return Err(Error::invalid("materials.len()", self.materials.len(), allowed));
        }
        self.materials.iter().try_for_each(SurfaceMaterial::validate)?;

        let (first, last) = (points[0], points[count - 1]);
        let line = match (self.looped, self.ghosts) {
            (true, Some(ghosts)) => {
                return Err(Error::invalid("ghosts", format_args!("{ghosts:?}"), "None in a loop"));
            }
            (true, None) => [&[last], &points[..], &points[..2]].concat(),
            (false, ghosts) => {
                let [before, after] = ghosts.unwrap_or([first, last]);
                [&[before], &points[..], &[after]].concat()
            }
        };
        let segment = |(index, run): (usize, &[Vec2])| {
            ChainSegment::new(run[0], run[1], run[2], run[3]).map_err(|cause| {
                let value = format_args!("{} then {}, at index {index}", run[1], run[2]);
                Error::invalid("points", value, format_args!("a valid segment there ({cause})"))
            })
        };
        line.windows(4).enumerate().map(segment).collect()
    }

    /// The definition of the segment at `index`.
    pub(crate) fn shape_def(&self, index: usize) -> ShapeDef {
        ShapeDef::default()
            .material(self.materials[index % self.materials.len()])
            .filter(self.filter)
            .levels(self.levels)
            .sensor_events(self.sensor_events)
            .user_data(self.user_data)
    }
}

/// A chain's record. Each of its segments is a shape of `body`.
#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub body: BodyId,
    /// Shared, so that cloning does not allocate.
    pub segments: Arc<[ShapeId]>,
    pub looped: bool,
}

/// The store of chains.
#[derive(Debug, Default)]
pub(crate) struct Chains {
    pub ids: Ids<ChainId>,
    pub records: Column<ChainId, Chain>,
    /// The chain that each shape is a segment of, if any.
    parents: Column<ShapeId, Option<ChainId>>,
}

fieldwise_clone!(Chains: ids, records, parents);

impl Chains {
    pub fn check(&self, id: ChainId) -> Result<ChainId> {
        if self.ids.contains_key(id) { Ok(id) } else { Err(Error::StaleChain(id)) }
    }

    pub fn insert(&mut self, chain: Chain) -> ChainId {
        let id = self.ids.issue();
        self.fill(id, chain);
        id
    }

    /// As [`Self::insert`], for an id that has been issued.
    pub fn fill(&mut self, id: ChainId, chain: Chain) {
        for &segment in &*chain.segments {
            self.parents.grow_to(segment, None);
            self.parents[segment] = Some(id);
        }
        self.records.set(id, chain);
    }

    pub fn parent(&self, shape: ShapeId) -> Option<ChainId> {
        *self.parents.get(shape)?
    }

    /// Refuses a segment of a chain, whose neighbours rely on it staying as it is.
    pub fn check_unchained(&self, shape: ShapeId) -> Result<ShapeId> {
        let Some(chain) = self.parent(shape) else { return Ok(shape) };
        let value = format_args!("a segment of {chain:?}");
        Err(Error::invalid("shape", value, "in no chain: destroy the whole chain instead"))
    }

    /// Unlinks a destroyed shape from its chain, if any, and removes that chain: a chain's segments
    /// are only ever destroyed together.
    pub fn forget(&mut self, shape: ShapeId) {
        if let Some(chain) = self.parents.get_mut(shape).and_then(Option::take) {
            self.ids.remove(chain);
        }
    }
}
