//! Smooths the seams between static polygons that abut.
//!
//! A shape that slides over a row of tiles sinks a little into one, and would catch on the side of
//! the next. That side is buried, so the contact is made with the open face beside it instead, as
//! if that were a chain segment. No adjacency is stored, so no edit can leave it out of date. The
//! static tree is searched for a neighbour only when all of a contact's points are at one corner,
//! and its normal is tilted away from the open face's.

use glam::Vec2;

use super::PlacedPair;
use crate::broad_phase::ShapeTrees;
use crate::collide::{self, Manifold};
use crate::geometry::{ChainSegment, Geometry, Polygon};
use crate::id::ShapeId;
use crate::math::{Aabb, max};
use crate::model::{BodyType, Model, ShapeFlags};

/// The sine of the least angle between a contact's normal and a face's that counts as a tilt. Less
/// may be rounding.
const MIN_TILT: f32 = 0.003;

/// Where a moving shape meets what may be a static polygon, in the frame of the latter's body.
pub(crate) struct WallHit<'a> {
    pub wall: ShapeId,
    pub moving: ShapeId,
    pub points: &'a [Vec2],
    /// From the wall to the moving shape.
    pub normal: Vec2,
    pub separation: f32,
}

impl WallHit<'_> {
    /// If the contact is at a corner that a neighbour covers, returns the open face there, as a
    /// chain segment whose ghost vertices continue it in a straight line.
    pub fn face_at_seam(&self, model: &Model, trees: &ShapeTrees) -> Option<ChainSegment> {
        let Model { settings, bodies, shapes, .. } = model;
        let polygon = static_sharp_polygon(self.wall, model)?;
        // A contact that catches on a seam is shallow. A deep one is left alone, as it may be all
        // that pushes the shape out of the ground.
        let size = 0.5 * bodies.poses[shapes.info[self.moving].body].min_extent;
        let reach = max(size, 2.0 * settings.speculative_distance());
        let is_at = |corner: &Vec2| {
            self.points.iter().all(|it| it.distance_squared(*corner) < reach * reach)
        };
        if self.separation < -reach {
            return None;
        }

        let convex = polygon.convex();
        let corners = (0..convex.vertices.len()).map(|edge| (edge, convex.next(edge)));
        let mut corners = corners.filter(|&(_, vertex)| is_at(&convex.vertices[vertex]));
        let open = corners.find_map(|(before, after)| {
            // Each face at the corner in turn, with its direction from the corner, and the other
            // face.
            [(before, -1.0, after), (after, 1.0, before)].into_iter().find_map(
                |(face, sign, other)| {
                    let (corner, normal) = (convex.vertices[after], convex.normals[face]);
                    let tilt = sign * convex.normals[other].perp_dot(self.normal);
                    (tilt > MIN_TILT
                        && self.is_buried(corner, normal, sign * normal.perp(), model, trees))
                    .then_some(other)
                },
            )
        })?;
        let [a, b] = convex.edge(open);
        ChainSegment::new(a + (a - b), a, b, b + (b - a)).ok()
    }

    /// Whether one neighbour covers a face from `corner` to the contact's points, and also collides
    /// with the moving shape. `normal` is the face's, and `along` runs along it from the corner.
    fn is_buried(
        &self,
        corner: Vec2,
        normal: Vec2,
        along: Vec2,
        model: &Model,
        trees: &ShapeTrees,
    ) -> bool {
        let Model { settings, bodies, shapes, .. } = model;
        let (wall, slop) = (&shapes.info[self.wall], settings.tolerance.slop());
        let span =
            self.points.iter().fold(slop, |span, point| max(along.dot(*point - corner), span));
        let probes = [slop, span].map(|distance| corner + slop * normal + distance * along);
        // For a round shape, `above` is its centre. The neighbour must be strictly nearer to it
        // than this corner is, so two neighbours never both drop their contacts.
        let radius = shapes.geometry[self.moving].form().radius();
        let height = max(radius + self.separation, settings.speculative_distance());
        let above = corner + height * self.normal;

        let at = bodies.transform(wall.body);
        trees.fixed.query(Aabb::around(at.world_point(corner), slop)).any(|id| {
            let (neighbor, geometry) = (&shapes.info[id], &shapes.geometry[id]);
            let pose = bodies.transform(neighbor.body).local_transform(at);
            let above = pose.world_point(above);
            id != self.wall
                && probes.iter().all(|&probe| geometry.contains_point(pose.world_point(probe)))
                && geometry.closest_point(above).distance_squared(above)
                    < height * height * (1.0 - MIN_TILT * MIN_TILT)
                // A one-way platform covers only the sides of other one-way platforms.
                && !(neighbor.flags - wall.flags).contains(ShapeFlags::PRE_SOLVE)
                && model.may_touch(id, self.moving)
        })
    }
}

/// A shape's polygon, if it is static and has sharp corners.
#[inline]
fn static_sharp_polygon(shape: ShapeId, model: &Model) -> Option<&Polygon> {
    let body_type = model.bodies.motion[model.shapes.info[shape].body].body_type();
    sharp_polygon(&model.shapes.geometry[shape]).filter(|_| body_type == BodyType::Static)
}

/// The polygon, if that is what a shape is and its corners are not rounded.
#[inline]
pub(super) fn sharp_polygon(geometry: &Geometry) -> Option<&Polygon> {
    match geometry {
        Geometry::Polygon(polygon) if polygon.radius() == 0.0 => Some(polygon),
        _ => None,
    }
}

impl PlacedPair {
    /// The manifold to use in place of one that would catch on a seam. `is_isolated` skips the
    /// search by returning true for a static shape that has no neighbour.
    #[inline]
    pub(super) fn smoothed(
        self,
        manifold: &Manifold,
        model: &Model,
        trees: &ShapeTrees,
        is_isolated: impl FnOnce(ShapeId) -> bool,
    ) -> Option<Manifold> {
        let side = self.bodies.iter().position(|&body| !model.bodies.motion[body].can_move())?;
        let separation = manifold.deepest()?.separation;
        if is_isolated(self.shapes[side]) {
            return None;
        }
        let poses = self.poses(model);
        let reach = model.settings.speculative_distance();
        let near = || manifold.points().iter().filter(|point| point.separation <= reach);
        let points =
            [near().next()?, near().next_back()?].map(|it| poses[side].local_point(it.point));
        let normal = poses[side].rotation.inverse()
            * if side == 0 { manifold.normal } else { -manifold.normal };
        let (wall, moving) = (self.shapes[side], self.shapes[1 - side]);
        let hit = WallHit { wall, moving, points: &points, normal, separation };
        let face = hit.face_at_seam(model, trees)?;

        let mut geometry = self.shapes.map(|shape| &model.shapes.geometry[shape]);
        let centroid = poses[1 - side].world_point(geometry[1 - side].centroid());
        if face.is_behind(poses[side].local_point(centroid)) {
            return None;
        }
        let face = face.into();
        geometry[side] = &face;
        Some(collide::manifold(
            geometry[0],
            poses[0],
            geometry[1],
            poses[1],
            model.settings.tolerance,
        ))
    }
}
