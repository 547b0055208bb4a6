//! One shape against the centres of eight circles at once.
//!
//! It gives what the routines for one circle give, to within rounding.

use glam::Vec2;

use crate::geometry::{ChainSegment, CollisionForm, Convex, Geometry};
use crate::simd::*;

/// [`SurfaceOffset`](crate::geometry::SurfaceOffset) for eight points.
#[derive(Clone, Copy)]
pub(crate) struct SurfaceOffsetLanes<S: Simd> {
    pub normal: Vec2x8<S>,
    /// From the shape's core.
    pub distance: f32x8<S>,
    /// Whether a circle passes through the shape, as it may through a chain segment.
    pub passes: mask32x8<S>,
    /// How far the shape's surface lies outside its core.
    pub radius: f32,
    /// Whether the nearest point of the core is a vertex.
    pub is_at_vertex: mask32x8<S>,
}

/// An edge of a core for each lane.
#[derive(Clone, Copy)]
struct EdgeLanes<S: Simd> {
    ends: [Vec2x8<S>; 2],
    normal: Vec2x8<S>,
}

impl<S: Simd> SurfaceOffsetLanes<S> {
    /// The offsets of `centers` from a shape, in that shape's frame.
    #[inline(always)]
    pub fn new(geometry: &Geometry, centers: Vec2x8<S>) -> Self {
        let simd = centers.x.simd;
        let convex = match geometry.form() {
            CollisionForm::Bounded(convex) => convex,
            CollisionForm::Unbounded(plane) => {
                let normal = Vec2x8::splat(simd, plane.normal());
                let distance = normal.dot(centers) - plane.offset();
                return Self {
                    normal,
                    distance,
                    radius: 0.0,
                    passes: mask32x8::splat(simd, false),
                    is_at_vertex: mask32x8::splat(simd, false),
                };
            }
        };
        if let [center] = *convex.vertices {
            let vector = centers - Vec2x8::splat(simd, center);
            return Self {
                radius: convex.radius,
                ..Self::along(vector, Vec2x8::splat(simd, Vec2::X))
            };
        }

        // The edge whose line a point is farthest outside holds the nearest point to it. A segment
        // has an edge for each side.
        let (edge, height) = EdgeLanes::outermost(convex, centers);
        let (from_start, from_end) = (centers - edge.ends[0], centers - edge.ends[1]);
        let is_before = edge.normal.cross(from_start).simd_lt(0.0);
        let is_after = edge.normal.cross(from_end).simd_gt(0.0);
        let is_at_vertex = (is_before | is_after) & height.simd_ge(0.0);
        let at_vertex = Self::along(Vec2x8::select(is_before, from_start, from_end), edge.normal);
        let distance = is_at_vertex.select(at_vertex.distance, height);
        let passes = match geometry {
            Geometry::ChainSegment(chain_segment) => passes_through(chain_segment, centers),
            _ => mask32x8::splat(simd, false),
        };
        let normal = Vec2x8::select(is_at_vertex, at_vertex.normal, edge.normal);
        Self { normal, distance, passes, radius: convex.radius, is_at_vertex }
    }

    /// The offsets from a vertex. One too short to normalise has the direction `fallback`.
    #[inline(always)]
    fn along(vector: Vec2x8<S>, fallback: Vec2x8<S>) -> Self {
        let (squared, simd) = (vector.dot(vector), vector.x.simd);
        let is_too_short = squared.simd_lt(f32::MIN_POSITIVE);
        let distance = is_too_short.select(f32x8::splat(simd, 0.0), squared.sqrt());
        let normal = Vec2x8::select(is_too_short, fallback, vector * (1.0 / distance));
        let [passes, is_at_vertex] = [mask32x8::splat(simd, false), mask32x8::splat(simd, true)];
        Self { normal, distance, passes, radius: 0.0, is_at_vertex }
    }
}

impl<S: Simd> EdgeLanes<S> {
    #[inline(always)]
    fn splat(simd: S, convex: Convex<'_>, index: usize) -> Self {
        let [start, end] = convex.edge(index);
        let ends = [Vec2x8::splat(simd, start), Vec2x8::splat(simd, end)];
        Self { ends, normal: Vec2x8::splat(simd, convex.normals[index]) }
    }

    /// The edge whose line each point is farthest outside, and by how much. The first wins a tie.
    #[inline(always)]
    fn outermost(convex: Convex<'_>, points: Vec2x8<S>) -> (Self, f32x8<S>) {
        let mut best = Self::splat(points.x.simd, convex, 0);
        let mut best_height = best.normal.dot(points - best.ends[0]);
        for index in 1..convex.normals.len() {
            let edge = Self::splat(points.x.simd, convex, index);
            let height = edge.normal.dot(points - edge.ends[0]);
            let is_farther = height.simd_gt(best_height);
            best.ends[0] = Vec2x8::select(is_farther, edge.ends[0], best.ends[0]);
            best.ends[1] = Vec2x8::select(is_farther, edge.ends[1], best.ends[1]);
            best.normal = Vec2x8::select(is_farther, edge.normal, best.normal);
            best_height = is_farther.select(height, best_height);
        }
        (best, best_height)
    }
}

/// Whether each centre is behind a chain segment, or belongs to one of its neighbours. These are the
/// tests of [`chain_segment_and_circle`](super::chain_segment_and_circle).
#[inline(always)]
fn passes_through<S: Simd>(chain_segment: &ChainSegment, centers: Vec2x8<S>) -> mask32x8<S> {
    let (simd, segment) = (centers.x.simd, chain_segment.segment());
    let ([start, end], [before, after]) = (segment.points(), chain_segment.neighbor_normals());
    let from_start = centers - Vec2x8::splat(simd, start);
    let from_end = centers - Vec2x8::splat(simd, end);
    let normal = Vec2x8::splat(simd, segment.normal());
    let over_previous = normal.cross(from_start).simd_lt(0.0)
        & Vec2x8::splat(simd, before).cross(from_start).simd_le(0.0);
    let over_next = normal.cross(from_end).simd_gt(0.0)
        & Vec2x8::splat(simd, after).cross(from_end).simd_ge(0.0);
    normal.dot(from_start).simd_lt(0.0) | over_previous | over_next
}
