//! The dispatch table: which routine collides which two types of shape.

use super::box_box::boxes;
use super::box_circle::box_and_circle;
use super::chain::{
    chain_segment_and_capsule, chain_segment_and_circle, chain_segment_and_polygon,
};
use super::circle_circle::circles;
use super::convex_convex::{
    capsules, polygon_and_capsule, polygons, segment_and_capsule, segment_and_polygon,
};
use super::half_plane::{
    half_plane_and_capsule, half_plane_and_circle, half_plane_and_polygon, half_plane_and_segment,
};
use super::polygon_circle::polygon_and_circle;
use super::segment_circle::{capsule_and_circle, segment_and_circle};
use super::{Manifold, Tolerance};
use crate::geometry::{Geometry, ShapeType};
use crate::math::Transform;

type Routine = fn(&Geometry, Transform, &Geometry, Transform, Tolerance) -> Manifold;
type Table = [[Entry; ShapeType::COUNT]; ShapeType::COUNT];

/// How to collide one ordered pair of shape types.
#[derive(Clone, Copy)]
enum Entry {
    Never,
    Direct(Routine),
    /// The routine takes the shapes in the other order.
    Reversed(Routine),
}

/// Enters each routine under its pair of types and under the reversed pair.
macro_rules! table {
    ($($a:ident, $b:ident => $routine:ident;)*) => {{
        let mut table = [[Entry::Never; ShapeType::COUNT]; ShapeType::COUNT];
        $(
            let routine: Routine = |a, transform_a, b, transform_b, tolerance| match (a, b) {
                (table!(@unwrap $a, a), table!(@unwrap $b, b)) => {
                    $routine(a, transform_a, b, transform_b, tolerance)
                }
                _ => unreachable!("the shapes' own types chose this entry"),
            };
            table[ShapeType::$b as usize][ShapeType::$a as usize] = Entry::Reversed(routine);
            table[ShapeType::$a as usize][ShapeType::$b as usize] = Entry::Direct(routine);
        )*
        table
    }};
    (@unwrap Box, $shape:ident) => { Geometry::Polygon($shape) };
    (@unwrap $variant:ident, $shape:ident) => { Geometry::$variant($shape) };
}

/// Pairs that are left out never collide: they are among segments, chain segments and half-planes,
/// which have no thickness or are terrain.
static TABLE: Table = table! {
    Circle,       Circle  => circles;

    Capsule,      Circle  => capsule_and_circle;
    Capsule,      Capsule => capsules;

    Box,          Circle  => box_and_circle;
    Box,          Capsule => polygon_and_capsule;
    Box,          Box     => boxes;

    Polygon,      Circle  => polygon_and_circle;
    Polygon,      Capsule => polygon_and_capsule;
    Polygon,      Box     => polygons;
    Polygon,      Polygon => polygons;

    Segment,      Circle  => segment_and_circle;
    Segment,      Capsule => segment_and_capsule;
    Segment,      Box     => segment_and_polygon;
    Segment,      Polygon => segment_and_polygon;

    ChainSegment, Circle  => chain_segment_and_circle;
    ChainSegment, Capsule => chain_segment_and_capsule;
    ChainSegment, Box     => chain_segment_and_polygon;
    ChainSegment, Polygon => chain_segment_and_polygon;

    HalfPlane,    Circle  => half_plane_and_circle;
    HalfPlane,    Capsule => half_plane_and_capsule;
    HalfPlane,    Box     => half_plane_and_polygon;
    HalfPlane,    Polygon => half_plane_and_polygon;
    HalfPlane,    Segment => half_plane_and_segment;
};

/// The contact points of any two shapes, in either order. Empty if they are farther apart than
/// the speculative distance, or are of types that [cannot collide](can_collide).
#[inline]
pub fn manifold(
    a: &Geometry,
    transform_a: Transform,
    b: &Geometry,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    match TABLE[a.shape_type() as usize][b.shape_type() as usize] {
        Entry::Never => Manifold::EMPTY,
        Entry::Direct(routine) => routine(a, transform_a, b, transform_b, tolerance),
        Entry::Reversed(routine) => routine(b, transform_b, a, transform_a, tolerance).reversed(),
    }
}

/// Whether shapes of these two types ever have contact points.
#[inline]
pub fn can_collide(a: ShapeType, b: ShapeType) -> bool {
    !matches!(TABLE[a as usize][b as usize], Entry::Never)
}
