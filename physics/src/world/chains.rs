//! Creating, reading, changing and destroying chains.

use std::ops::Deref;
use std::sync::Arc;

use super::{ShapeView, World};
use crate::error::Result;
use crate::id::{BodyId, ChainId, ShapeId};
use crate::model::{Chain, ChainDef, Filter, Levels, Model, SurfaceMaterial};

/// A chain of a borrowed world: a [`ChainRef`] or a [`ChainMut`]. Both have the getters.
#[derive(Clone, Copy)]
pub struct ChainView<W> {
    pub(super) world: W,
    pub(super) id: ChainId,
}

/// A view for reading a chain, from [`World::chain`].
pub type ChainRef<'w> = ChainView<&'w World>;

/// A view for reading and changing a chain, from [`World::chain_mut`].
pub type ChainMut<'w> = ChainView<&'w mut World>;

impl World {
    /// Attaches a chain to a body, as one shape for each segment. It adds no mass.
    ///
    /// ```
    /// # use physics::{BodyDef, ChainDef, World, WorldDef};
    /// # let mut world = World::new(&WorldDef::default())?;
    /// let ground = world.create_body(&BodyDef::default())?;
    /// let valley = ChainDef::open([[9.0, 2.0], [0.0, 0.0], [-9.0, 2.0]]);
    /// let valley = world.create_chain(ground, &valley)?;
    /// assert_eq!(world.chain(valley)?.segments().len(), 2);
    /// # Ok::<(), physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// The id is stale, there are too few distinct points, the materials do not match the
    /// segments, a loop has ghosts, or a number is out of range.
    #[doc(alias = "b2CreateChain")]
    pub fn create_chain(&mut self, body: BodyId, def: &ChainDef) -> Result<ChainId> {
        let Model { settings, bodies, shapes, .. } = &mut self.model;
        bodies.check(body)?;
        let first = &mut bodies.poses[body].first_shape;
        let geometries = def.to_segments(settings.tolerance)?.into_iter();
        let segments: Arc<[_]> = geometries
            .map(|(segment, material)| {
                shapes.insert(body, first, &def.shape_def(material), segment.into())
            })
            .collect();
        self.attach_shapes(body, &segments);
        Ok(self.model.shapes.chains.insert(Chain { body, segments, looped: def.looped }))
    }

    /// Removes a chain with its segments, and wakes what they touched.
    ///
    /// # Errors
    /// The id is stale.
    #[doc(alias = "b2DestroyChain")]
    pub fn destroy_chain(&mut self, id: ChainId) -> Result<()> {
        let chains = &self.model.shapes.chains;
        let chain = chains.records[chains.check(id)?].clone();
        self.detach_shapes(chain.body, &chain.segments);
        Ok(())
    }

    /// A view for reading a chain.
    ///
    /// # Errors
    /// The id is stale.
    #[doc(alias = "b2Chain_IsValid")]
    pub fn chain(&self, id: ChainId) -> Result<ChainRef<'_>> {
        Ok(ChainView { id: self.model.shapes.chains.check(id)?, world: self })
    }

    /// A view for reading and changing a chain.
    ///
    /// # Errors
    /// The id is stale.
    pub fn chain_mut(&mut self, id: ChainId) -> Result<ChainMut<'_>> {
        Ok(ChainView { id: self.model.shapes.chains.check(id)?, world: self })
    }

    /// Every chain, in the order of their ids.
    pub fn chains(&self) -> impl Iterator<Item = ChainRef<'_>> {
        self.model.shapes.chains.ids.keys().map(move |id| ChainView { id, world: self })
    }
}

impl<W: Deref<Target = World>> ChainView<W> {
    fn record(&self) -> &Chain {
        &self.world.model.shapes.chains.records[self.id]
    }

    /// The chain's id.
    pub fn id(&self) -> ChainId {
        self.id
    }

    /// The body that the chain is attached to.
    pub fn body(&self) -> BodyId {
        self.record().body
    }

    /// Whether the last segment leads back to the first.
    pub fn is_looped(&self) -> bool {
        self.record().looped
    }
}

impl<'w> ChainView<&'w World> {
    /// The segments, in order. Each is a shape, whose own view reads and sets its material.
    #[doc(alias = "b2Chain_GetSegments", alias = "b2Chain_GetSegmentCount")]
    #[doc(alias = "b2Chain_GetSurfaceMaterial", alias = "b2Chain_GetSurfaceMaterialCount")]
    pub fn segments(&self) -> &'w [ShapeId] {
        &self.world.model.shapes.chains.records[self.id].segments
    }
}

/// Each change applies to every segment.
impl ChainView<&mut World> {
    /// Sets the surface's friction, restitution and other properties.
    ///
    /// # Errors
    /// A number is out of range.
    #[doc(alias = "b2Chain_SetSurfaceMaterial")]
    pub fn set_material(&mut self, material: SurfaceMaterial) -> Result<()> {
        (0..self.segments().len()).try_for_each(|index| self.segment(index).set_material(material))
    }

    /// Sets which shapes the chain collides with.
    pub fn set_filter(&mut self, filter: Filter) {
        (0..self.segments().len()).for_each(|index| self.segment(index).set_filter(filter));
    }

    /// Sets the height levels that the chain lies on.
    pub fn set_levels(&mut self, levels: Levels) {
        (0..self.segments().len()).for_each(|index| self.segment(index).set_levels(levels));
    }

    fn segment(&mut self, index: usize) -> ShapeView<&mut World> {
        ShapeView { id: self.segments()[index], world: self.world }
    }
}

impl<W: Deref<Target = World>> std::fmt::Debug for ChainView<W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Chain")
            .field("id", &self.id)
            .field("body", &self.body())
            .field("segments", &self.record().segments.len())
            .finish_non_exhaustive()
    }
}
