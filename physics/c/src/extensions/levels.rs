//! Height levels, and the queries that know of them.

use physics::{Levels, Neighbor, QueryFilter};

use crate::api::queries::closest_hit;
use crate::pointers::Out;
use crate::state::World;
use crate::types::*;

structs!(
    /// Which shapes a query sees. Box2D's own queries see all levels, and sensors. Start from
    /// `thDefaultQueryFilter`.
    struct thQueryFilter {
        categoryBits: u64,
        maskBits: u64,
        /// A bit for each level that the query looks on.
        levels: u32,
        includeSensors: bool,
    }

    /// A shape near a point. The ids are null if there is none.
    struct thNeighbor {
        shapeId: b2ShapeId,
        bodyId: b2BodyId,
        /// The shape's nearest point.
        point: b2Vec2,
        /// How far that is, or zero from inside.
        distance: f32,
    }
);

impl From<thQueryFilter> for QueryFilter {
    fn from(it: thQueryFilter) -> Self {
        let filter = Self::default().category(it.categoryBits).mask(it.maskBits);
        filter.levels(Levels::from_bits(it.levels)).sensors(it.includeSensors)
    }
}

pub(super) fn neighbor(world: &World, found: Neighbor) -> thNeighbor {
    let (shapeId, bodyId) = (world.shape_id(found.shape), world.body_id(found.body));
    thNeighbor { shapeId, bodyId, point: found.point.into(), distance: found.distance }
}

functions!(
    /// Sets the height levels that a shape lies on, a bit for each of 32. Shapes touch only if they
    /// share one. Every shape starts on level 0 alone, which is the value 1.
    fn thShape_SetLevels(shapeId: b2ShapeId, levels: u32) {
        shapeId.edit(|world, key| {
            world.engine.shape_mut(key)?.set_levels(Levels::from_bits(levels));
            Ok(())
        })
    }

    /// Returns the height levels that a shape lies on.
    fn thShape_GetLevels(shapeId: b2ShapeId) -> u32 {
        shapeId.get(|shape| shape.levels().bits())
    }

    /// Sets the height levels of all of a chain's segments.
    fn thChain_SetLevels(chainId: b2ChainId, levels: u32) {
        chainId.edit(|world, key| {
            world.engine.chain_mut(key)?.set_levels(Levels::from_bits(levels));
            Ok(())
        })
    }

    /// Returns the defaults for a query: all solid shapes on level 0.
    fn thDefaultQueryFilter() -> thQueryFilter {
        Ok(thQueryFilter { categoryBits: 1, maskBits: u64::MAX, levels: 1, includeSensors: false })
    }

    /// Returns the first shape that a ray enters on some levels.
    fn thWorld_CastRayClosest(
        worldId: b2WorldId,
        origin: b2Vec2,
        translation: b2Vec2,
        filter: thQueryFilter,
    ) -> b2RayResult {
        closest_hit(worldId, origin, translation, &filter.into())
    }

    /// Fills an array with the nearest shapes within `range` of a point, nearest first. Returns how
    /// many it stored.
    fn thWorld_FindNearest(
        worldId: b2WorldId,
        point: b2Vec2,
        range: f32,
        filter: thQueryFilter,
        neighbors: Out<thNeighbor>,
        capacity: i32,
    ) -> i32 {
        let (room, mut found) = (neighbors.with_capacity("neighbors", capacity)?, Vec::new());
        worldId.read(|world| {
            world.engine.k_nearest(
                point,
                range,
                capacity as usize,
                &filter.into(),
                |_| true,
                &mut found,
            )?;
            Ok(room.fill(found.into_iter().map(|it| neighbor(world, it))))
        })
    }
);
