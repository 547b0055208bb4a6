//! Chains: how users describe one, and which shapes belong to which.

use std::sync::Arc;

use glam::Vec2;

use super::definition::definition;
use super::{Filter, Levels, ShapeDef, SurfaceMaterial};
use crate::collide::Tolerance;
use crate::error::{Error, Result};
use crate::geometry::{ChainSegment, limits, weld_distance};
use crate::id::{BodyId, ChainId, ShapeId};
use crate::storage::{Column, Ids, fieldwise_clone};

definition! {
    /// How to make a chain: a line of one-sided segments that shapes slide along without catching.
    ///
    /// It collides on the right of the way along its points. An anticlockwise loop therefore keeps
    /// shapes out, a clockwise one keeps them in, and a floor runs from right to left.
    #[doc(alias = "b2ChainDef", alias = "b2DefaultChainDef")]
    pub struct ChainDef {
        /// The corners, in the body's frame: at least two, or three for a loop. Points in a row
        /// that are the same, or within about a millimetre, make one corner.
        points: Vec<Vec2> [no_setter] = Vec::new(),
        /// Whether a last segment leads back to the first point. Off by default.
        looped: bool = false,
        /// The points before the first and after the last, where an open chain meets other ground.
        /// They do not collide. By default the ends are free tips.
        ghosts: Option<[Vec2; 2]> [no_setter] = None,
        /// One material for the whole chain, or one for each segment. The segment between two
        /// repeats of a point may be given one or not.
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

    /// A loop through the points. The last may repeat the first.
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

    /// Checks the definition, and turns it into segments with their materials.
    pub(crate) fn to_segments(
        &self,
        tolerance: Tolerance,
    ) -> Result<Vec<(ChainSegment, SurfaceMaterial)>> {
        for (index, &point) in self.points.iter().enumerate() {
            limits::point("points", point)
                .map_err(|it| it.located(format_args!("at index {index}")))?;
        }
        let weld_distance = weld_distance(&self.points, tolerance.slop());
        let is_repeat = |a: Vec2, b: Vec2| a.distance(b) <= weld_distance;
        let corners = self.corners(is_repeat);
        let (count, least) = (corners.len(), 2 + usize::from(self.looped));
        if count < least {
            let value = format_args!("{count} without repeats");
            return Err(Error::invalid("points.len()", value, format_args!("at least {least}")));
        }
        let materials = self.segment_materials(&corners)?;

        let points: Vec<_> = corners.iter().map(|corner| corner.point).collect();
        let (first, last) = (points[0], points[count - 1]);
        let line = match (self.looped, self.ghosts) {
            (true, Some(ghosts)) => {
                return Err(Error::invalid("ghosts", format_args!("{ghosts:?}"), "None in a loop"));
            }
            (true, None) => [&[last], &points[..], &points[..2]].concat(),
            (false, ghosts) => {
                let [before, after] = ghosts.unwrap_or([first, last]);
                let beyond = |end, ghost| if is_repeat(end, ghost) { end } else { ghost };
                [&[beyond(first, before)], &points[..], &[beyond(last, after)]].concat()
            }
        };
        let segment = |(run, corner): (&[Vec2], &Corner)| {
            ChainSegment::new(run[0], run[1], run[2], run[3]).map_err(|cause| {
                let value = format_args!("{} then {}, at index {}", run[1], run[2], corner.index);
                Error::invalid("points", value, format_args!("a valid segment there ({cause})"))
            })
        };
        let segments = line.windows(4).zip(&corners).map(segment);
        segments.zip(materials).map(|(segment, material)| Ok((segment?, material))).collect()
    }

    /// The points without their repeats.
    fn corners(&self, is_repeat: impl Fn(Vec2, Vec2) -> bool) -> Vec<Corner> {
        let mut corners: Vec<Corner> = Vec::new();
        for (index, &point) in self.points.iter().enumerate() {
            match corners.last_mut() {
                Some(last) if is_repeat(last.point, point) => last.index = index,
                _ => corners.push(Corner { point, index }),
            }
        }
        while self.looped
            && matches!(&corners[..], [first, .., last] if is_repeat(first.point, last.point))
        {
            corners.pop();
        }
        corners
    }

    /// The material of each segment. Users count the segments with the repeats or without them.
    fn segment_materials(&self, corners: &[Corner]) -> Result<Vec<SurfaceMaterial>> {
        let starts = &corners[..corners.len() - usize::from(!self.looped)];
        let (count, with_repeats) = (starts.len(), self.points.len() - usize::from(!self.looped));
        // A loop that is closed by a repeat has its last segment before that point.
        let is_closed_by_repeat = starts[count - 1].index + 1 < self.points.len();
        let materials = match self.materials[..] {
            [material] => vec![material; count],
            ref each if each.len() == count => each.to_vec(),
            ref each
                if each.len() == with_repeats
                    || is_closed_by_repeat && each.len() + 1 == self.points.len() =>
            {
                starts.iter().map(|start| each[start.index]).collect()
            }
            ref each => {
                let allowed = format_args!("1, or {count}: one for each segment");
                return Err(Error::invalid("materials.len()", each.len(), allowed));
            }
        };
        self.materials.iter().try_for_each(SurfaceMaterial::validate)?;
        Ok(materials)
    }

    /// The definition of a segment.
    pub(crate) fn shape_def(&self, material: SurfaceMaterial) -> ShapeDef {
        ShapeDef::default()
            .material(material)
            .filter(self.filter)
            .levels(self.levels)
            .sensor_events(self.sensor_events)
            .user_data(self.user_data)
    }
}

/// A point of a chain, with those that repeat it.
struct Corner {
    point: Vec2,
    /// The index of the last repeat among the given points. The next segment starts there.
    index: usize,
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
