//! Overlaps and casts.
//!
//! Box2D lets a query's callback change the world, and programs apply impulses or destroy bodies
//! there. So the results are gathered first, and no borrow is held while the callback runs.

use physics::{CastControl, Geometry, QueryFilter, ShapeId, ShapeRef, Transform, Vec2};

use super::collision::casts::cast_radius;
use crate::error::Result;
use crate::pointers::{Opaque, required};
use crate::types::*;

/// Calls back for each result whose shape still exists, until the answer is false.
fn report<T>(
    found: Few<(b2ShapeId, T)>,
    mut callback: impl FnMut(b2ShapeId, T) -> bool,
) -> b2TreeStats {
    let mut leafVisits = 0;
    found.into_iter().filter(|it| it.0.is_valid()).all(|(id, result)| {
        leafVisits += 1;
        callback(id, result)
    });
    b2TreeStats { nodeVisits: 0, leafVisits }
}

/// Calls back for the shapes that `search` finds. Many callers ask only whether there is any, so the
/// first is found alone, and the rest only if the callback lets the search go on. `search` is given the
/// most that it should return.
fn report_overlaps(
    id: b2WorldId,
    search: impl Fn(&physics::World, usize) -> Result<Few<ShapeId>>,
    mut callback: impl FnMut(b2ShapeId) -> bool,
) -> Result<b2TreeStats> {
    let find = |most, skipped: Option<ShapeId>| {
        id.read(|world| {
            let found = search(&world.engine, most)?.into_iter().filter(|&it| Some(it) != skipped);
            Ok(found.map(|it| (world.shape_id(it), it)).collect::<Few<_>>())
        })
    };
    let Some(&(first, key)) = find(1, None)?.first() else { return Ok(b2TreeStats::default()) };
    let rest = if callback(first) { find(usize::MAX, Some(key))? } else { Few::new() };
    let stats = report(rest, |shape, _| callback(shape));
    Ok(b2TreeStats { leafVisits: stats.leafVisits + 1, ..stats })
}

#[derive(Clone, Copy)]
struct Hit {
    shape: ShapeId,
    point: Vec2,
    normal: Vec2,
    fraction: f32,
}

/// A ray or a shape on its way through a world.
pub(crate) struct Cast {
    origin: Vec2,
    /// `None` for a ray.
    geometry: Option<Geometry>,
    translation: Vec2,
    filter: QueryFilter,
}

impl Cast {
    pub fn ray(origin: b2Vec2, translation: b2Vec2, filter: QueryFilter) -> Result<Self> {
        let (origin, translation) =
            (origin.checked("origin")?, translation.checked("translation")?);
        Ok(Self { origin, geometry: None, translation, filter })
    }

    pub fn shape(
        proxy: Option<&b2ShapeProxy>,
        translation: b2Vec2,
        filter: QueryFilter,
    ) -> Result<Self> {
        let (proxy, translation) = (required("proxy", proxy)?, translation.checked("translation")?);
        let geometry = Some(proxy.with_radius(cast_radius(proxy.radius)?)?);
        Ok(Self { origin: Vec2::ZERO, geometry, translation, filter })
    }

    /// The shapes that it starts in.
    fn initial_overlaps(&self, engine: &physics::World) -> Result<Few<Hit>> {
        let hit = |shape: ShapeRef, point| Hit {
            shape: shape.id(),
            point,
            normal: Vec2::ZERO,
            fraction: 0.0,
        };
        let Some(geometry) = &self.geometry else {
            return Ok(engine
                .overlap_point(self.origin, &self.filter)?
                .map(|it| hit(it, self.origin))
                .collect());
        };
        let shared_point = |it: ShapeRef| {
            physics::collide::distance(
                &it.geometry(),
                it.transform(),
                geometry,
                Transform::IDENTITY,
            )
            .point_a
        };
        let found = engine.overlap_shape(geometry, Transform::IDENTITY, &self.filter)?;
        Ok(found.map(|it| hit(it, shared_point(it))).collect())
    }

    fn run(&self, engine: &physics::World, mut on_hit: impl FnMut(Hit) -> CastControl) -> Result {
        let Self { origin, translation, filter, .. } = *self;
        Ok(match &self.geometry {
            None => engine.cast_ray(origin, translation, &filter, |it| {
                on_hit(Hit {
                    shape: it.shape,
                    point: it.point,
                    normal: it.normal,
                    fraction: it.fraction,
                })
            }),
            Some(geometry) => {
                engine.cast_shape(geometry, Transform::IDENTITY, translation, &filter, |it| {
                    on_hit(Hit {
                        shape: it.shape,
                        point: it.point,
                        normal: it.normal,
                        fraction: it.fraction,
                    })
                })
            }
        }?)
    }

    /// Calls back with the hits, nearest first. Most callers want only the nearest, so that is
    /// found alone, and the rest only if the callback lets the cast go on.
    pub fn report(
        &self,
        id: b2WorldId,
        callback: b2CastResultFcn,
        context: Opaque,
    ) -> Result<b2TreeStats> {
        let callback = required("fcn", callback)?;
        let (mut stats, mut limit) = (b2TreeStats::default(), 1.0);
        // Returns how far the cast now goes, unless it is over.
        let mut offer = |hits: &[Hit]| -> Result<Option<f32>> {
            for hit in hits {
                let shape = id.read(|world| Ok(world.shape_id(hit.shape)))?;
                if hit.fraction > limit || !shape.is_valid() {
                    continue;
                }
                stats.leafVisits += 1;
                let answer =
                    callback(shape, hit.point.into(), hit.normal.into(), hit.fraction, context);
                if (0.0..=1.0).contains(&answer) {
                    limit = answer;
                    if answer <= hit.fraction && answer < 1.0 {
                        return Ok(None);
                    }
                }
            }
            Ok(Some(limit))
        };

        let mut seen = id.read(|world| self.initial_overlaps(&world.engine))?;
        if offer(&seen)?.is_none() {
            return Ok(stats);
        }
        seen.sort_unstable_by_key(|it| it.shape);
        let is_new = |hit: &Hit| seen.binary_search_by_key(&hit.shape, |it| it.shape).is_err();
        let mut nearest = None;
        id.read(|world| {
            self.run(&world.engine, |hit| {
                nearest = if is_new(&hit) { Some(hit) } else { return CastControl::Continue };
                CastControl::Clip
            })
        })?;
        let Some(nearest) = nearest else { return Ok(stats) };
        let Some(limit) = offer(&[nearest])? else { return Ok(stats) };

        let mut rest = Few::new();
        id.read(|world| {
            self.run(&world.engine, |hit| {
                rest.extend((is_new(&hit) && hit.shape != nearest.shape).then_some(hit));
                CastControl::ClipTo(limit)
            })
        })?;
        rest.sort_unstable_by(|a: &Hit, b| {
            a.fraction.total_cmp(&b.fraction).then(a.shape.cmp(&b.shape))
        });
        offer(&rest)?;
        Ok(stats)
    }
}

/// The engine's mover, and where its origin is. A round one gets a length too small to matter.
fn placed_mover(mover: Option<&b2Capsule>) -> Result<(physics::Capsule, Vec2)> {
    let mover = required("mover", mover)?;
    let (start, end) = (mover.center1.checked("mover")?, mover.center2.checked("mover")?);
    let axis = if start.distance(end) < 2.0 * MIN_LENGTH {
        2.0 * MIN_LENGTH * Vec2::Y
    } else {
        end - start
    };
    Ok((physics::Capsule::new(Vec2::ZERO, axis, mover.radius)?, start))
}

pub(crate) fn closest_hit(
    id: b2WorldId,
    origin: b2Vec2,
    translation: b2Vec2,
    filter: &QueryFilter,
) -> Result<b2RayResult> {
    id.read(|world| {
        let hit = world.engine.cast_ray_closest(origin, translation, filter)?;
        Ok(hit.map_or_else(b2RayResult::default, |hit| b2RayResult {
            shapeId: world.shape_id(hit.shape),
            point: hit.point.into(),
            normal: hit.normal.into(),
            fraction: hit.fraction,
            hit: true,
            ..Default::default()
        }))
    })
}

pub(crate) fn overlap_aabb(
    id: b2WorldId,
    aabb: b2AABB,
    filter: QueryFilter,
    fcn: b2OverlapResultFcn,
    context: Opaque,
) -> Result<b2TreeStats> {
    let (callback, aabb) = (required("fcn", fcn)?, aabb.clamped("aabb")?);
    let search = |engine: &physics::World, most| {
        let aabb = aabb.expanded(engine.tolerance().speculative_distance());
        Ok(engine.overlap_aabb(aabb, &filter)?.take(most).map(|it| it.id()).collect())
    };
    report_overlaps(id, search, |shape| callback(shape, context))
}

pub(crate) fn overlap_shape(
    id: b2WorldId,
    proxy: Option<&b2ShapeProxy>,
    filter: QueryFilter,
    fcn: b2OverlapResultFcn,
    context: Opaque,
) -> Result<b2TreeStats> {
    let (callback, geometry) = (required("fcn", fcn)?, required("proxy", proxy)?.to_geometry()?);
    let search = |engine: &physics::World, most| {
        let found = engine.overlap_shape(geometry, Transform::IDENTITY, &filter)?;
        Ok(found.take(most).map(|it| it.id()).collect())
    };
    report_overlaps(id, search, |shape| callback(shape, context))
}

pub(crate) fn cast_mover(
    id: b2WorldId,
    mover: Option<&b2Capsule>,
    translation: b2Vec2,
    filter: QueryFilter,
) -> Result<f32> {
    let (capsule, position) = placed_mover(mover)?;
    id.try_get(|engine| {
        // `b2SolvePlanes` leaves a capsule one slop deep, which is just where the engine's cast stops.
        // A capsule that is no slimmer could then never leave the foot of a ramp.
        let radius = capsule.radius() - 0.2 * engine.tolerance().slop();
        let [start, end] = capsule.centers();
        let capsule = physics::Capsule::new(start, end, radius).unwrap_or(capsule);
        Ok(engine.cast_mover(capsule, position, translation, &filter)?)
    })
}

pub(crate) fn collide_mover(
    id: b2WorldId,
    mover: Option<&b2Capsule>,
    filter: QueryFilter,
    fcn: b2PlaneResultFcn,
    context: Opaque,
) -> Result {
    let (callback, (capsule, position)) = (required("fcn", fcn)?, placed_mover(mover)?);
    let found = id.read(|world| {
        let contacts = world.engine.collide_mover(capsule, position, &filter)?;
        let result = |it: physics::MoverContact| {
            let plane =
                b2Plane { normal: it.plane.normal().into(), offset: -it.plane.separation() };
            let core = it.point - world.records.shapes[it.shape].form.radius() * it.plane.normal();
            let point = world.engine.body(it.body)?.local_point(core).into();
            Ok((world.shape_id(it.shape), b2PlaneResult { plane, point, hit: true }))
        };
        contacts.filter(|it| it.plane.separation() <= 0.0).map(result).collect()
    })?;
    report(found, |shape, result| callback(shape, &result, context));
    Ok(())
}

functions!(
    /// Calls back for each shape that overlaps a box, or comes within 2 cm of it.
    fn b2World_OverlapAABB(
        worldId: b2WorldId,
        aabb: b2AABB,
        filter: b2QueryFilter,
        fcn: b2OverlapResultFcn,
        context: Opaque,
    ) -> b2TreeStats {
        overlap_aabb(worldId, aabb, filter.into(), fcn, context)
    }

    /// Calls back for each shape that shares a point with `proxy`, which is in the world.
    fn b2World_OverlapShape(
        worldId: b2WorldId,
        proxy: Option<&b2ShapeProxy>,
        filter: b2QueryFilter,
        fcn: b2OverlapResultFcn,
        context: Opaque,
    ) -> b2TreeStats {
        overlap_shape(worldId, proxy, filter.into(), fcn, context)
    }

    /// Calls back for the shapes that a ray starts in or enters, nearest first.
    fn b2World_CastRay(
        worldId: b2WorldId,
        origin: b2Vec2,
        translation: b2Vec2,
        filter: b2QueryFilter,
        fcn: b2CastResultFcn,
        context: Opaque,
    ) -> b2TreeStats {
        Cast::ray(origin, translation, filter.into())?.report(worldId, fcn, context)
    }

    /// Returns the first shape that a ray enters. It ignores those that it starts in.
    fn b2World_CastRayClosest(
        worldId: b2WorldId,
        origin: b2Vec2,
        translation: b2Vec2,
        filter: b2QueryFilter,
    ) -> b2RayResult {
        closest_hit(worldId, origin, translation, &filter.into())
    }

    /// Calls back for the shapes that `proxy` overlaps or meets as it moves, nearest first.
    fn b2World_CastShape(
        worldId: b2WorldId,
        proxy: Option<&b2ShapeProxy>,
        translation: b2Vec2,
        filter: b2QueryFilter,
        fcn: b2CastResultFcn,
        context: Opaque,
    ) -> b2TreeStats {
        Cast::shape(proxy, translation, filter.into())?.report(worldId, fcn, context)
    }

    /// Returns the fraction of `translation` that a capsule can move. It slides along what it
    /// touches, and ignores what it starts deep in.
    fn b2World_CastMover(
        worldId: b2WorldId,
        mover: Option<&b2Capsule>,
        translation: b2Vec2,
        filter: b2QueryFilter,
    ) -> f32 {
        cast_mover(worldId, mover, translation, filter.into())
    }

    /// Calls back for each surface that a capsule overlaps, to gather planes for `b2SolvePlanes`.
    fn b2World_CollideMover(
        worldId: b2WorldId,
        mover: Option<&b2Capsule>,
        filter: b2QueryFilter,
        fcn: b2PlaneResultFcn,
        context: Opaque,
    ) {
        collide_mover(worldId, mover, filter.into(), fcn, context)
    }
);
