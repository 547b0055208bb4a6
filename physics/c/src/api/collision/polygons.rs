//! Hulls, polygons and proxies.

use physics::{Polygon, Transform, Vec2};

use crate::error::{Result, non_negative};
use crate::pointers::{In, required};
use crate::types::*;

/// The polygon with these anticlockwise corners, which keeps their order.
fn make_polygon(corners: &[Vec2], pose: Transform, radius: f32) -> Result<b2Polygon> {
    let (count, radius) = (corners.len(), non_negative("radius", radius)?);
    let centroid = pose.world_point(Polygon::from_points(corners)?.centroid()).into();
    let mut polygon = b2Polygon { centroid, radius, count: count as i32, ..Default::default() };
    for (index, &corner) in corners.iter().enumerate() {
        let edge = corners[(index + 1) % count] - corner;
        polygon.vertices[index] = pose.world_point(corner).into();
        polygon.normals[index] = (pose.rotation * (-edge.perp() / edge.length())).into();
    }
    Ok(polygon)
}

fn from_hull(hull: Option<&b2Hull>, pose: b2Transform, radius: f32) -> Result<b2Polygon> {
    let hull = required("hull", hull)?;
    make_polygon(&checked_points(&hull.points, hull.count, 3)?, pose.checked("the offset")?, radius)
}

fn make_box(
    half_width: f32,
    half_height: f32,
    pose: b2Transform,
    radius: f32,
) -> Result<b2Polygon> {
    let (sharp, pose) = (Polygon::make_box(half_width, half_height)?, pose.checked("the offset")?);
    let mut polygon =
        b2Polygon { radius: non_negative("radius", radius)?, count: 4, ..Default::default() };
    for (index, normal) in [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X].into_iter().enumerate() {
        polygon.vertices[index] = pose.world_point(sharp.vertices()[index]).into();
        polygon.normals[index] = (pose.rotation * normal).into();
    }
    Ok(b2Polygon { centroid: pose.position.into(), ..polygon })
}

fn make_proxy(
    points: In<b2Vec2>,
    count: i32,
    radius: f32,
    pose: b2Transform,
) -> Result<b2ShapeProxy> {
    let (count, pose) = (count.min(8), pose.checked("the offset")?);
    let mut proxy = b2ShapeProxy { count, radius, ..Default::default() };
    for (place, &point) in proxy.points.iter_mut().zip(points.slice("points", count)?) {
        *place = pose.world_point(point.checked("a point")?).into();
    }
    Ok(proxy)
}

/// How far a corner stands out from the line between its neighbours.
fn prominence(corners: &[Vec2], index: usize) -> f32 {
    let [before, corner, after] =
        [corners.len() - 1, 0, 1].map(|it| corners[(index + it) % corners.len()]);
    (corner - before).perp_dot((after - before).normalize_or_zero())
}

/// The hull of the points, without those within four slops of an earlier one, and without corners
/// that stand out by less than two. It starts at the corner that is farthest from their middle.
fn hull(points: &[Vec2]) -> Option<Points> {
    let (slop, mut apart) = (tolerance().slop(), Points::new());
    for &point in points {
        if apart.iter().all(|it| it.distance(point) >= 4.0 * slop) {
            apart.push(point);
        }
    }
    let mut corners = Points::from_slice(Polygon::from_points(&apart).ok()?.vertices());
    while let Some(flat) = (0..corners.len()).find(|&it| prominence(&corners, it) <= 2.0 * slop) {
        corners.remove(flat);
        (corners.len() >= 3).then_some(())?;
    }
    let [min, max] =
        [Vec2::min, Vec2::max].map(|pick| points.iter().copied().fold(points[0], pick));
    // Of corners that are equally far, the one that was given first.
    let distance = |point: &&Vec2| point.distance_squared(min.midpoint(max));
    let given = apart.iter().rev().filter(|it| corners.contains(it));
    let first = given.max_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    let start = corners.iter().position(|it| it == first)?;
    corners.rotate_left(start);
    Some(corners)
}

const IDENTITY: b2Transform = b2Transform { p: b2Vec2 { x: 0.0, y: 0.0 }, q: b2Rot::IDENTITY };

functions!(
    /// Returns the convex hull of 3 to 8 points. Points within 2 cm count as one, and corners that
    /// stand out by less than 1 cm are dropped. The hull has no points if fewer than 3 are left, or
    /// if there are more than 8.
    fn b2ComputeHull(points: In<b2Vec2>, count: i32) -> b2Hull {
        let mut result = b2Hull::default();
        if (3..=8).contains(&count) {
            let corners = hull(&checked_points(points.slice("points", count)?, count, 3)?);
            for (place, corner) in result.points.iter_mut().zip(corners.unwrap_or_default()) {
                (*place, result.count) = (corner.into(), result.count + 1);
            }
        }
        Ok(result)
    }

    /// Returns whether a hull is convex and anticlockwise, with no corner nearly in line.
    fn b2ValidateHull(hull: Option<&b2Hull>) -> bool {
        let hull = required("hull", hull)?;
        let Ok(corners) = checked_points(&hull.points, hull.count, 3) else { return Ok(false) };
        Ok((0..corners.len()).all(|index| {
            let (start, end) = (corners[index], corners[(index + 1) % corners.len()]);
            let is_inside =
                |&it: &Vec2| it == start || it == end || (end - start).perp_dot(it - start) > 0.0;
            prominence(&corners, index) > tolerance().slop() && corners.iter().all(is_inside)
        }))
    }

    /// Returns the polygon of a hull, grown by `radius` all round.
    fn b2MakePolygon(hull: Option<&b2Hull>, radius: f32) -> b2Polygon {
        from_hull(hull, IDENTITY, radius)
    }

    /// Returns the polygon of a hull, turned and then moved.
    fn b2MakeOffsetPolygon(hull: Option<&b2Hull>, position: b2Vec2, rotation: b2Rot) -> b2Polygon {
        from_hull(hull, b2Transform { p: position, q: rotation }, 0.0)
    }

    /// Returns the polygon of a hull, turned, moved, and grown by `radius` all round.
    fn b2MakeOffsetRoundedPolygon(
        hull: Option<&b2Hull>,
        position: b2Vec2,
        rotation: b2Rot,
        radius: f32,
    ) -> b2Polygon {
        from_hull(hull, b2Transform { p: position, q: rotation }, radius)
    }

    /// Returns a square about the origin.
    fn b2MakeSquare(halfWidth: f32) -> b2Polygon {
        make_box(halfWidth, halfWidth, IDENTITY, 0.0)
    }

    /// Returns a box about the origin.
    fn b2MakeBox(halfWidth: f32, halfHeight: f32) -> b2Polygon {
        make_box(halfWidth, halfHeight, IDENTITY, 0.0)
    }

    /// Returns a box about the origin, grown by `radius` all round.
    fn b2MakeRoundedBox(halfWidth: f32, halfHeight: f32, radius: f32) -> b2Polygon {
        make_box(halfWidth, halfHeight, IDENTITY, radius)
    }

    /// Returns a turned box about `center`.
    fn b2MakeOffsetBox(
        halfWidth: f32,
        halfHeight: f32,
        center: b2Vec2,
        rotation: b2Rot,
    ) -> b2Polygon {
        make_box(halfWidth, halfHeight, b2Transform { p: center, q: rotation }, 0.0)
    }

    /// Returns a turned box about `center`, grown by `radius` all round.
    fn b2MakeOffsetRoundedBox(
        halfWidth: f32,
        halfHeight: f32,
        center: b2Vec2,
        rotation: b2Rot,
        radius: f32,
    ) -> b2Polygon {
        make_box(halfWidth, halfHeight, b2Transform { p: center, q: rotation }, radius)
    }

    /// Returns a polygon, turned and then moved.
    fn b2TransformPolygon(transform: b2Transform, polygon: Option<&b2Polygon>) -> b2Polygon {
        let (pose, mut polygon) = (transform.checked("transform")?, *required("polygon", polygon)?);
        for (index, corner) in polygon.corners()?.into_iter().enumerate() {
            polygon.vertices[index] = pose.world_point(corner).into();
            polygon.normals[index] = (pose.rotation * Vec2::from(polygon.normals[index])).into();
        }
        Ok(b2Polygon { centroid: pose.world_point(polygon.centroid).into(), ..polygon })
    }

    /// Returns a proxy with a copy of up to 8 points.
    fn b2MakeProxy(points: In<b2Vec2>, count: i32, radius: f32) -> b2ShapeProxy {
        make_proxy(points, count, radius, IDENTITY)
    }

    /// Returns a proxy with a copy of up to 8 points, turned and then moved.
    fn b2MakeOffsetProxy(
        points: In<b2Vec2>,
        count: i32,
        radius: f32,
        position: b2Vec2,
        rotation: b2Rot,
    ) -> b2ShapeProxy {
        make_proxy(points, count, radius, b2Transform { p: position, q: rotation })
    }
);
