//! Makes static polygons that abut one wall to casts and rays, as they are to contacts.

use glam::Vec2;

use super::Query;
use crate::collide::{MIN_APPROACH_SINE, SignedDistance};
use crate::contact::{MovingShape, static_sharp_polygon};
use crate::geometry::{CastHit, Convex, Geometry};
use crate::id::ShapeId;
use crate::math::{Aabb, Transform};

impl<'w> Query<'w> {
    /// A shape that this query moves through the world.
    pub(super) fn moving(
        self,
        geometry: &'w Geometry,
    ) -> MovingShape<'w, impl Fn(ShapeId) -> bool> {
        MovingShape {
            geometry,
            inner_radius: geometry.extent(Vec2::ZERO).min,
            collides_with: move |shape| self.accepts(shape),
            model: self.model,
            trees: &self.broad_phase.trees,
        }
    }

    /// A cast's hit on `target` with the normal of the whole surface, or `None` if the cast only
    /// slides over a seam there.
    pub(super) fn smoothed_hit(
        &self,
        target: ShapeId,
        hit: CastHit,
        (moving, start): (&Geometry, Transform),
        translation: Vec2,
    ) -> Option<CastHit> {
        let (geometry, at) = self.placed(target);
        let has_seams = matches!(geometry, Geometry::Polygon(_) | Geometry::ChainSegment(_));
        if !(has_seams && self.filter.seamless) {
            return Some(hit);
        }
        let separation = if hit.initial_overlap {
            SignedDistance::between(geometry.form(), moving.form(), at.local_transform(start))
                .separation
        } else {
            0.0
        };
        let smoothed =
            self.moving(moving).smoothed_normal((target, at), hit.point, hit.normal, separation);
        let Some(normal) = smoothed else { return Some(hit) };
        let presses = -normal.dot(translation) > MIN_APPROACH_SINE * translation.length();
        (presses || hit.initial_overlap).then_some(CastHit { normal, ..hit })
    }
}

/// A ray to which tiles are one wall.
pub(super) struct SeamlessRay<'w> {
    query: Query<'w>,
    origin: Vec2,
    translation: Vec2,
    /// The slop times the ray's length, which compares with a cross product with `translation`.
    scaled_slop: f32,
    /// Whether the origin is in a static polygon, or within a slop of one. Found when first needed.
    starts_in_wall: Option<bool>,
}

/// A static polygon, and the ray in its frame.
#[derive(Clone, Copy)]
struct Tile<'w> {
    shape: ShapeId,
    convex: Convex<'w>,
    centroid: Vec2,
    pose: Transform,
    origin: Vec2,
    translation: Vec2,
}

impl<'w> SeamlessRay<'w> {
    pub fn new(query: Query<'w>, origin: Vec2, translation: Vec2) -> Self {
        let scaled_slop = query.model.settings.tolerance.slop() * translation.length();
        Self { query, origin, translation, scaled_slop, starts_in_wall: None }
    }

    /// Where the ray enters a shape, in that shape's frame.
    #[inline]
    pub fn enter(&mut self, shape: ShapeId) -> Option<CastHit> {
        let (geometry, pose) = self.query.placed(shape);
        let (origin, translation) =
            (pose.local_point(self.origin), pose.rotation.inverse() * self.translation);
        let hit = geometry.cast_ray(origin, translation, 1.0);
        let polygon = static_sharp_polygon(shape, self.query.model);
        let Some(polygon) = polygon.filter(|_| self.query.filter.seamless) else { return hit };
        let (convex, centroid) = (polygon.convex(), polygon.centroid());
        let tile = Tile { shape, convex, centroid, pose, origin, translation };
        let outer = hit.filter(|hit| !self.is_under_surface(tile, hit));
        let hit = self.enter_seam(tile, outer).or(outer)?;
        (!(self.starts_in_wall() && self.is_covered(tile, &hit))).then_some(hit)
    }

    /// Whether a hit is on a covered face, within a slop of its end: in the surface of the wall, where
    /// rounding alone decides between that face and the open one.
    fn is_under_surface(&self, tile: Tile, hit: &CastHit) -> bool {
        let slop = self.slop();
        tile.convex.vertices.iter().any(|&corner| {
            corner.distance_squared(hit.point) <= slop * slop && {
                let inward =
                    hit.normal.perp() * hit.normal.perp_dot(tile.centroid - corner).signum();
                self.is_covered(tile, &CastHit { point: corner + slop * inward, ..*hit })
            }
        })
    }

    /// Whether a neighbour abuts the face that was hit: it is just outside that face, and does not
    /// reach far into the tile.
    fn is_covered(&self, tile: Tile, hit: &CastHit) -> bool {
        let step = self.slop() * hit.normal;
        self.neighbors(tile, hit.point).any(|(neighbor, pose)| {
            let contains = |point| neighbor.contains_point(pose.world_point(point));
            contains(hit.point + step) && !contains(hit.point - step)
        })
    }

    /// Where the ray enters the gap between a corner of the tile and a neighbour, if that is less
    /// than a slop wide and comes before `hit`. The normal is that of the open face there.
    fn enter_seam(&self, tile: Tile, hit: Option<CastHit>) -> Option<CastHit> {
        let Tile { convex, origin, translation, .. } = tile;
        let side = |point: Vec2| translation.perp_dot(point - origin);
        let mut first: Option<CastHit> = None;
        for before in 0..convex.vertices.len() {
            let (after, corner) = (convex.next(before), convex.edge(before)[1]);
            if side(corner).abs() > self.scaled_slop {
                continue;
            }
            let fraction = translation.dot(corner - origin) / translation.length_squared();
            let is_first = first.or(hit).is_none_or(|it| fraction < it.fraction);
            if !(is_first && fraction > 0.0 && fraction <= 1.0) {
                continue;
            }
            let faces = [convex.normals[before], convex.normals[after]];
            let entries = self.neighbors(tile, corner).filter_map(|(neighbor, pose)| {
                let across = pose.local_point(neighbor.closest_point(pose.world_point(corner)));
                // The two tiles round differently, so each claims a little more than the gap.
                let noise =
                    4.0 * f32::EPSILON * (tile.pose.position.abs() + origin.abs()).element_sum();
                let margin = noise * translation.length();
                let [near, far] = [corner, across].map(side);
                let is_between = near * far <= 0.0 || near.abs() <= margin;
                (is_between && across.distance(corner) <= self.slop()).then_some(())?;
                faces.into_iter().find_map(|normal| {
                    let (height, descent) = (normal.dot(origin - corner), -normal.dot(translation));
                    let fraction = height / descent;
                    let point = origin + fraction * translation;
                    let hit = CastHit { point, normal, fraction, initial_overlap: false };
                    let enters = height > 0.0 && descent > 0.0 && fraction <= 1.0;
                    (enters
                        && point.distance(corner) <= 2.0 * self.slop()
                        && !self.is_under_surface(tile, &CastHit { point: corner, ..hit }))
                    .then_some(hit)
                })
            });
            // The least, so that the layout of the tree has no effect.
            first = entries.min_by(|a, b| a.fraction.total_cmp(&b.fraction)).or(first);
        }
        first.filter(|first| hit.is_none_or(|hit| first.fraction < hit.fraction))
    }

    /// The other static shapes that the ray sees within a slop of a point of the tile's frame, each
    /// with the pose of that frame in its own.
    fn neighbors(
        &self,
        tile: Tile,
        point: Vec2,
    ) -> impl Iterator<Item = (&'w Geometry, Transform)> {
        let (own, pose, query) = (tile.shape, tile.pose, self.query);
        self.walls_near(pose.world_point(point)).filter(move |&it| it != own).map(move |shape| {
            let (geometry, at) = query.placed(shape);
            (geometry, at.local_transform(pose))
        })
    }

    fn walls_near(&self, point: Vec2) -> impl Iterator<Item = ShapeId> + use<'w> {
        let query = self.query;
        let (region, wanted) = (Aabb::around(point, self.slop()), query.selection().wanted);
        let near = query.broad_phase.trees.fixed.query_tagged(region.into(), wanted);
        near.filter(move |&it| query.accepts(it))
    }

    fn starts_in_wall(&mut self) -> bool {
        let find = || {
            self.walls_near(self.origin).any(|shape| {
                let (geometry, at) = self.query.placed(shape);
                let origin = at.local_point(self.origin);
                static_sharp_polygon(shape, self.query.model).is_some()
                    && geometry.closest_point(origin).distance(origin) <= self.slop()
            })
        };
        let starts_in_wall = self.starts_in_wall.unwrap_or_else(find);
        *self.starts_in_wall.insert(starts_in_wall)
    }

    fn slop(&self) -> f32 {
        self.query.model.settings.tolerance.slop()
    }
}
