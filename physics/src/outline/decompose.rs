//! Splits a concave outline into convex polygons: triangles first, then merged while they stay
//! convex, after Hertel and Mehlhorn.

use glam::Vec2;

use super::ears::Ears;
use crate::collide::Tolerance;
use crate::error::{Error, Result};
use crate::geometry::{Polygon, drop_flat_corners, limits, orient2d, weld_distance};
use crate::math::Aabb;

/// Convex polygons that together fill a closed outline without overlapping, ready to become the
/// shapes of one body.
///
/// The outline may run either way round, and may repeat its first point at the end. Points in a row
/// that nearly coincide are welded, as those of a chain in metres are. The pieces are few, though not
/// always the fewest. The time is quadratic in the number of points.
///
/// ```
/// use physics::{Vec2, outline};
///
/// let letter_l = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]];
/// assert_eq!(outline::decompose(&letter_l.map(Vec2::from))?.len(), 2);
/// # Ok::<(), physics::Error>(())
/// ```
///
/// # Errors
/// If the outline crosses or touches itself, has no area, or is outside the
/// [limits](crate::Geometry#limits).
pub fn decompose(outline: &[Vec2]) -> Result<Vec<Polygon>> {
    let points = simple_ring(outline)?;

    // For each point, the piece already cut off on the far side of the remaining outline's edge
    // that starts there. It may still be merged with the ear that takes that edge.
    let mut behind: Vec<Option<Vec<Vec2>>> = vec![None; points.len()];
    let mut finished = Vec::new();
    for (index, ear) in Ears::new(&points).enumerate() {
        let mut piece = ear.map(|corner| points[corner]).to_vec();
        // An ear's third side is a new diagonal with no piece beyond it yet, except in the last
        // ear.
        let old_sides = if index + 3 == points.len() { &ear[..] } else { &ear[..2] };
        for neighbor in old_sides.iter().filter_map(|&start| behind[start].take()) {
            match merged(&piece, &neighbor) {
                Some(union) => piece = union,
                None => finished.push(neighbor),
            }
        }
        behind[ear[0]] = Some(piece);
    }
    finished.extend(behind.into_iter().flatten());

    // `from_points` fails only for a piece so thin that it has no area in `f32`. Drop those.
    let polygons: Vec<_> = finished.iter().flat_map(|piece| Polygon::from_points(piece)).collect();
    if polygons.is_empty() { Err(no_area()) } else { Ok(polygons) }
}

/// The outline, anticlockwise and without collinear or repeated points, if it is a simple polygon.
fn simple_ring(outline: &[Vec2]) -> Result<Vec<Vec2>> {
    let checked = outline.iter().map(|&point| limits::point("outline", point));
    let mut ring = checked.collect::<Result<Vec<_>>>()?;
    let weld_distance = weld_distance(&ring, Tolerance::DEFAULT.slop());
    let is_repeat = |a: Vec2, b: Vec2| a.distance(b) <= weld_distance;
    ring.dedup_by(|a, b| is_repeat(*a, *b));
    while matches!(ring[..], [first, .., last] if is_repeat(first, last)) {
        ring.pop();
    }
    drop_flat_corners(&mut ring);
    let count = ring.len();
    if count < 3 {
        return Err(no_area());
    }

    let edge = |index: usize| [ring[index], ring[(index + 1) % count]];
    for first in 0..count {
        let mut apart = first + 2..count - usize::from(first == 0);
        if apart.any(|second| edges_meet(edge(first), edge(second))) {
            let [a, b] = edge(first);
            let value = format_args!("a loop that meets itself between {a} and {b}");
            return Err(Error::invalid(
                "outline",
                value,
                "one that neither crosses nor touches itself",
            ));
        }
    }
    if ring.windows(2).map(|pair| orient2d(ring[0], pair[0], pair[1])).sum::<f64>() < 0.0 {
        ring.reverse();
    }
    Ok(ring)
}

fn no_area() -> Error {
    Error::invalid(
        "outline",
        "a loop with no area",
        "one with at least 3 points that are not in line",
    )
}

fn edges_meet([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    Aabb::new(a, b).overlaps(Aabb::new(c, d))
        && orient2d(a, b, c) * orient2d(a, b, d) <= 0.0
        && orient2d(c, d, a) * orient2d(c, d, b) <= 0.0
}

/// `piece` joined to a `neighbor` whose first and last points are one of its edges, if the union is
/// convex and has few enough corners.
fn merged(piece: &[Vec2], neighbor: &[Vec2]) -> Option<Vec<Vec2>> {
    let at = piece.iter().position(|&point| point == neighbor[0])?;
    let union = [&piece[..at], &neighbor[..neighbor.len() - 1], &piece[at + 1..]].concat();
    let corner = |index: usize| union[index % union.len()];
    let turns = (0..union.len()).map(|i| orient2d(corner(i), corner(i + 1), corner(i + 2)));
    let is_convex = turns.clone().all(|turn| turn >= 0.0);
    let corners = turns.filter(|&turn| turn > 0.0).count();
    (is_convex && corners <= Polygon::MAX_VERTICES).then_some(union)
}
