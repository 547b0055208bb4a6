//! Box2D's queries with a filter that knows of levels, and the search for the nearest shapes.

use physics::{Levels, Neighbor, QueryFilter};

use super::check_reserved;
use crate::api::{queries, world};
use crate::error::{Error, Result};
use crate::pointers::{Opaque, Out};
use crate::state::World;
use crate::types::*;

structs!(
    /// Which shapes a query sees, and how. Start from `thDefaultQueryFilter`. Box2D's own queries
    /// see all levels and sensors, and are not seamless.
    struct thQueryFilter {
        categoryBits: u64,
        maskBits: u64,
        /// A bit for each level that the query looks on: at least one.
        levels: u32,
        includeSensors: bool,
        /// Whether casts and movers meet the surface that shapes form together, as bodies do: static
        /// polygons that abut are one wall, and a chain is smooth and has no back.
        seamless: bool,
        reserved: [u32; 2],
    }

    /// A shape near a point. The ids are null if there is none.
    struct thNeighbor {
        shapeId: b2ShapeId,
        bodyId: b2BodyId,
        /// The shape's nearest point.
        point: b2Vec2,
        /// How far that is, or zero from inside.
        distance: f32,
        reserved: [u32; 3],
    }
);

impl thQueryFilter {
    pub(super) fn checked(self) -> Result<QueryFilter> {
        check_reserved("filter", &self.reserved)?;
        if self.levels == 0 {
            let allowed = "one or more: start from `thDefaultQueryFilter`";
            return Err(Error::invalid("filter.levels", 0, allowed));
        }
        let filter = QueryFilter::default().category(self.categoryBits).mask(self.maskBits);
        let filter = filter.levels(Levels::from_bits(self.levels));
        Ok(filter.sensors(self.includeSensors).seamless(self.seamless))
    }
}

pub(super) fn neighbor(world: &World, found: Neighbor) -> thNeighbor {
    let (shapeId, bodyId) = (world.shape_id(found.shape), world.body_id(found.body));
    let (point, distance) = (found.point.into(), found.distance);
    thNeighbor { shapeId, bodyId, point, distance, ..Default::default() }
}

functions!(
    /// Returns the defaults for a query: all solid shapes on level 0, seamless.
    fn thDefaultQueryFilter() -> thQueryFilter {
        let filter = thQueryFilter { categoryBits: 1, maskBits: u64::MAX, ..Default::default() };
        Ok(thQueryFilter { levels: 1, seamless: true, ..filter })
    }

    /// `b2World_OverlapAABB` on some levels.
    fn thWorld_OverlapAABB(
        worldId: b2WorldId,
        aabb: b2AABB,
        filter: thQueryFilter,
        fcn: b2OverlapResultFcn,
        context: Opaque,
    ) -> bool {
        queries::overlap_aabb(worldId, aabb, filter.checked()?, fcn, context).map(|_| true)
    }

    /// `b2World_OverlapShape` on some levels.
    fn thWorld_OverlapShape(
        worldId: b2WorldId,
        proxy: Option<&b2ShapeProxy>,
        filter: thQueryFilter,
        fcn: b2OverlapResultFcn,
        context: Opaque,
    ) -> bool {
        queries::overlap_shape(worldId, proxy, filter.checked()?, fcn, context).map(|_| true)
    }

    /// `b2World_CastRay` on some levels.
    fn thWorld_CastRay(
        worldId: b2WorldId,
        origin: b2Vec2,
        translation: b2Vec2,
        filter: thQueryFilter,
        fcn: b2CastResultFcn,
        context: Opaque,
    ) -> bool {
        queries::Cast::ray(origin, translation, filter.checked()?)?
            .report(worldId, fcn, context)
            .map(|_| true)
    }

    /// `b2World_CastRayClosest` on some levels.
    fn thWorld_CastRayClosest(
        worldId: b2WorldId,
        origin: b2Vec2,
        translation: b2Vec2,
        filter: thQueryFilter,
    ) -> b2RayResult {
        queries::closest_hit(worldId, origin, translation, &filter.checked()?)
    }

    /// `b2World_CastShape` on some levels.
    fn thWorld_CastShape(
        worldId: b2WorldId,
        proxy: Option<&b2ShapeProxy>,
        translation: b2Vec2,
        filter: thQueryFilter,
        fcn: b2CastResultFcn,
        context: Opaque,
    ) -> bool {
        queries::Cast::shape(proxy, translation, filter.checked()?)?
            .report(worldId, fcn, context)
            .map(|_| true)
    }

    /// `b2World_CastMover` on some levels.
    fn thWorld_CastMover(
        worldId: b2WorldId,
        mover: Option<&b2Capsule>,
        translation: b2Vec2,
        filter: thQueryFilter,
    ) -> f32 {
        queries::cast_mover(worldId, mover, translation, filter.checked()?)
    }

    /// `b2World_CollideMover` on some levels.
    fn thWorld_CollideMover(
        worldId: b2WorldId,
        mover: Option<&b2Capsule>,
        filter: thQueryFilter,
        fcn: b2PlaneResultFcn,
        context: Opaque,
    ) -> bool {
        queries::collide_mover(worldId, mover, filter.checked()?, fcn, context).map(|()| true)
    }

    /// `b2World_Explode` on some levels, a bit for each.
    fn thWorld_Explode(
        worldId: b2WorldId,
        explosionDef: Option<&b2ExplosionDef>,
        levels: u32,
    ) -> bool {
        world::explode(worldId, explosionDef, Levels::from_bits(levels)).map(|()| true)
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
        let (room, filter) = (neighbors.with_capacity("neighbors", capacity)?, filter.checked()?);
        worldId.read(|world| {
            let mut found = Vec::new();
            world.engine.k_nearest(
                point,
                range,
                capacity as usize,
                &filter,
                |_| true,
                &mut found,
            )?;
            Ok(room.fill(found.into_iter().map(|it| neighbor(world, it))))
        })
    }
);
