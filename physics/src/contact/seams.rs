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
use crate::math::{Aabb, Transform, max};
use crate::model::{BodyType, Model, ShapeFlags};

/// The sine of the least angle between a contact's normal and a face's that counts as a tilt. Less
/// may be rounding.
const MIN_TILT: f32 = 0.003;

/// A shape that moves among the static ones: a body's, or the one that a query casts.
pub(crate) struct MovingShape<'a, F> {
    pub geometry: &'a Geometry,
    /// Half its thickness.
    pub inner_radius: f32,
    /// Whether it collides with a static shape. One that it passes through covers no face.
    pub collides_with: F,
    pub model: &'a Model,
    pub trees: &'a ShapeTrees,
}

/// A shape of a body, as a [`MovingShape`].
#[inline]
pub(crate) fn moving_shape<'a>(
    shape: ShapeId,
    model: &'a Model,
    trees: &'a ShapeTrees,
) -> MovingShape<'a, impl Fn(ShapeId) -> bool> {
    MovingShape {
        geometry: &model.shapes.geometry[shape],
        inner_radius: model.bodies.min_extent(model.shapes.info[shape].body, &model.shapes),
        collides_with: move |wall| model.may_touch(wall, shape),
        model,
        trees,
    }
}

/// Where a moving shape meets what may be a static polygon, in the frame of the latter's body.
#[derive(Clone, Copy)]
struct WallHit {
    wall: ShapeId,
    /// A contact with one point has it twice.
    points: [Vec2; 2],
    /// From the wall to the moving shape.
    normal: Vec2,
    separation: f32,
    /// A cast or a sweep only has its normal replaced, whereas a contact may be left to the neighbour.
    is_cast: bool,
}

impl<F: Fn(ShapeId) -> bool> MovingShape<'_, F> {
    /// The manifold from `wall` to this shape, smoothed at a seam. `poses` are the wall's and this
    /// shape's, from any origin.
    pub fn manifold(&self, wall: ShapeId, poses: [Transform; 2]) -> Manifold {
        let tolerance = self.model.settings.tolerance;
        let with = |wall: &_| collide::manifold(wall, poses[0], self.geometry, poses[1], tolerance);
        let geometric = with(&self.model.shapes.geometry[wall]);
        if let Some(face) = self.face_under(wall, poses, &geometric, geometric.normal) {
            return with(&face.into());
        }
        // A tilt too slight for a contact to heed would still deflect a fast bounce.
        let level = geometric.deepest().and_then(|it| {
            let smoothed =
                self.smoothed_normal((wall, poses[0]), it.point, geometric.normal, it.separation);
            smoothed.filter(|normal| normal.distance(geometric.normal) < 2.0 * MIN_TILT)
        });
        let mut manifold = geometric;
        manifold.normal = level.unwrap_or(geometric.normal);
        manifold
    }

    /// If a cast or a sweep has touched `wall` at a seam between tiles or at a joint of a chain, the
    /// normal that the whole surface has there. `at` is the wall's pose, and the rest is in the world.
    pub fn smoothed_normal(
        &self,
        (wall, at): (ShapeId, Transform),
        point: Vec2,
        normal: Vec2,
        separation: f32,
    ) -> Option<Vec2> {
        let normal = at.rotation.inverse() * normal;
        let smoothed = match &self.model.shapes.geometry[wall] {
            Geometry::ChainSegment(chain_segment) => {
                Some(chain_segment.smoothed_normal(normal)).filter(|&it| it != normal)?
            }
            _ => {
                let points = [at.local_point(point); 2];
                let hit = WallHit { wall, points, normal, separation, is_cast: true };
                self.face_at_seam(hit)?.segment().normal()
            }
        };
        Some(at.rotation * smoothed)
    }

    /// The open face to collide with in place of `wall`, if `manifold` would catch on a seam. `normal`
    /// is its normal as seen from the wall.
    #[inline]
    fn face_under(
        &self,
        wall: ShapeId,
        [at_wall, pose]: [Transform; 2],
        manifold: &Manifold,
        normal: Vec2,
    ) -> Option<ChainSegment> {
        let reach = self.model.settings.speculative_distance();
        let near = || manifold.points().iter().filter(|point| point.separation <= reach);
        let points = [near().next()?, near().next_back()?].map(|it| at_wall.local_point(it.point));
        let (normal, separation) =
            (at_wall.rotation.inverse() * normal, manifold.deepest()?.separation);
        let face =
            self.face_at_seam(WallHit { wall, points, normal, separation, is_cast: false })?;
        let centroid = at_wall.local_point(pose.world_point(self.geometry.centroid()));
        (!face.is_behind(centroid)).then_some(face)
    }

    /// If the contact is at a corner that a neighbour covers, returns the open face there, as a
    /// chain segment whose ghost vertices continue it in a straight line.
    fn face_at_seam(&self, hit: WallHit) -> Option<ChainSegment> {
        let polygon = static_sharp_polygon(hit.wall, self.model)?;
        // A contact that catches on a seam is shallow. A deep one is left alone, as it may be all
        // that pushes the shape out of the ground.
        let reach = max(0.5 * self.inner_radius, 2.0 * self.model.settings.speculative_distance());
        let is_at = |corner: &Vec2| {
            hit.points.iter().all(|it| it.distance_squared(*corner) < reach * reach)
        };
        if hit.separation < -reach {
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
                    let tilt = sign * convex.normals[other].perp_dot(hit.normal);
                    (tilt > if hit.is_cast { 0.0 } else { MIN_TILT }
                        && self.is_buried(hit, corner, normal, sign * normal.perp()))
                    .then_some(other)
                },
            )
        })?;
        let [a, b] = convex.edge(open);
        ChainSegment::new(a + (a - b), a, b, b + (b - a)).ok()
    }

    /// Whether one neighbour covers a face from `corner` to the contact's points, and also collides
    /// with the moving shape. `normal` is the face's, and `along` runs along it from the corner.
    fn is_buried(&self, hit: WallHit, corner: Vec2, normal: Vec2, along: Vec2) -> bool {
        let Model { settings, bodies, shapes, .. } = self.model;
        let (wall, slop) = (&shapes.info[hit.wall], settings.tolerance.slop());
        let span =
            hit.points.iter().fold(slop, |span, point| max(along.dot(*point - corner), span));
        let probes = [slop, span].map(|distance| corner + slop * normal + distance * along);
        // For a round shape, `above` is its centre. The neighbour must be strictly nearer to it
        // than this corner is, so two neighbours never both drop their contacts.
        let radius = self.geometry.form().radius();
        let height = max(radius + hit.separation, settings.speculative_distance());
        let above = corner + height * hit.normal;

        let at = bodies.transform(wall.body);
        self.trees.fixed.query(Aabb::around(at.world_point(corner), slop)).any(|id| {
            let (neighbor, geometry) = (&shapes.info[id], &shapes.geometry[id]);
            let pose = bodies.transform(neighbor.body).local_transform(at);
            let above = pose.world_point(above);
            id != hit.wall
                && probes.iter().all(|&probe| geometry.contains_point(pose.world_point(probe)))
                && (hit.is_cast || geometry.closest_point(above).distance_squared(above)
                    < height * height * (1.0 - MIN_TILT * MIN_TILT))
                // A one-way platform covers only the sides of other one-way platforms.
                && !(neighbor.flags - wall.flags).contains(ShapeFlags::PRE_SOLVE)
                && (self.collides_with)(id)
        })
    }
}

/// A shape's polygon, if it is static and has sharp corners.
#[inline]
pub(crate) fn static_sharp_polygon(shape: ShapeId, model: &Model) -> Option<&Polygon> {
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
        if manifold.is_empty() || is_isolated(self.shapes[side]) {
            return None;
        }
        let poses = self.poses(model);
        let normal = if side == 0 { manifold.normal } else { -manifold.normal };
        let moving = moving_shape(self.shapes[1 - side], model, trees);
        let face = moving.face_under(
            self.shapes[side],
            [poses[side], poses[1 - side]],
            manifold,
            normal,
        )?;

        let (face, mut geometry) = (face.into(), self.shapes.map(|it| &model.shapes.geometry[it]));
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
