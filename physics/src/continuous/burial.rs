//! Frees a body that static shapes have been built over.
//!
//! A contact pushes a body out of one shape by the shortest way, which among tiles leads into the
//! next, and beside a wall leads into that wall. Such a body is moved to the nearest open place
//! instead. The search marches through the solid shapes along a fan of rays. Segments and chains have no
//! inside for it to be buried in, so they turn a ray aside, and the body stays on its own side of them.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::broad_phase::ShapeTrees;
use crate::collide::Sweep;
use crate::contact::moving_shape;
use crate::geometry::Geometry;
use crate::id::{BodyId, ShapeId};
use crate::math::{Aabb, Rot, Transform, max};
use crate::model::{BodyFlags, Model};
use crate::mover::{CollisionPlane, solve_planes};

const RAY_COUNT: u16 = 24;

/// A stride crosses one solid shape, or as much open ground as half the body's thickness.
const MAX_STRIDES: usize = 96;

/// How often segments may turn one ray aside.
const MAX_DEFLECTIONS: usize = 3;

/// How often a body is pushed out of what it overlaps, before a place counts as too tight.
const MAX_PUSHES: usize = 3;

/// What is to become of a body that is deep in a static shape.
pub(super) enum Escape {
    /// It is only pressed, or its contacts will push it out.
    NotNeeded,
    To(Transform),
    Impossible,
}

/// Working memory.
#[derive(Debug, Default)]
pub(super) struct Burial {
    walls: Vec<ShapeId>,
    planes: Vec<CollisionPlane>,
}

/// The search for one body, which keeps its rotation. A *place* is that of the middle of its first shape.
struct Search<'a> {
    body: BodyId,
    shape: ShapeId,
    rotation: Rot,
    /// From the place to the body's origin.
    to_origin: Vec2,
    model: &'a Model,
    trees: &'a ShapeTrees,
    memory: &'a mut Burial,
}

impl Burial {
    /// Judges a body by where it began `sweep`.
    pub fn escape(
        &mut self,
        body: BodyId,
        sweep: &Sweep,
        model: &Model,
        trees: &ShapeTrees,
    ) -> Escape {
        let Model { bodies, shapes, .. } = model;
        let mut solids = shapes.solids(bodies.poses[body].first_shape);
        // A joint may hold a body in a wall on purpose, as it does a door at its hinge.
        let Some(shape) = solids.next().filter(|_| !bodies.motion[body].is(BodyFlags::JOINTED))
        else {
            return Escape::NotNeeded;
        };
        let (pose, rotation) = (sweep.transform(0.0), sweep.start_rotation);
        let to_origin = -(rotation * shapes.geometry[shape].centroid());
        let start = pose.position - to_origin;
        let mut search = Search { body, shape, rotation, to_origin, model, trees, memory: self };
        if !search.may_be_buried(pose) || search.contacts_suffice(start) {
            return Escape::NotNeeded;
        }
        search
            .nearest_open_place(start)
            .map_or(Escape::Impossible, |it| Escape::To(search.pose(it)))
    }
}

impl<'a> Search<'a> {
    fn pose(&self, place: Vec2) -> Transform {
        Transform { position: place + self.to_origin, rotation: self.rotation }
    }

    fn placed(&self, wall: ShapeId) -> (&'a Geometry, Transform) {
        let Model { bodies, shapes, .. } = self.model;
        (&shapes.geometry[wall], bodies.transform(shapes.info[wall].body))
    }

    fn solids(&self) -> impl Iterator<Item = ShapeId> + use<'a> {
        self.model.shapes.solids(self.model.bodies.poses[self.body].first_shape)
    }

    /// Whether a wall holds the middle of a shape, which no load can bring about, or has just been
    /// built beside it.
    fn may_be_buried(&self, pose: Transform) -> bool {
        let Model { bodies, shapes, .. } = self.model;
        self.solids().any(|shape| {
            let geometry = &shapes.geometry[shape];
            let middle = pose.world_point(geometry.centroid());
            let region =
                if bodies.has_edits() { geometry.aabb(pose) } else { Aabb::around(middle, 0.0) };
            self.trees.fixed.query(region).any(|wall| {
                let (geometry, at) = self.placed(wall);
                (bodies.motion[shapes.info[wall].body].is(BodyFlags::EDITED)
                    || geometry.contains_point(at.local_point(middle)))
                    && self.model.can_collide(shape, wall)
            })
        })
    }

    /// Whether the body's contacts agree on a way out, and it leads to an open place.
    fn contacts_suffice(&mut self, start: Vec2) -> bool {
        self.find_planes(start);
        let planes = &self.memory.planes;
        let overlapped = || planes.iter().filter(|it| it.separation() < 0.0).map(|it| it.normal());
        let are_opposed = overlapped().any(|a| overlapped().any(|b| a.dot(b) < -0.5));
        !are_opposed && self.open_place_near(start).is_some()
    }

    /// The surfaces that the body touches at a place. Returns how deep it is in the deepest.
    fn find_planes(&mut self, place: Vec2) -> f32 {
        let (model, pose, mut depth) = (self.model, self.pose(place), 0.0);
        let local = Transform { position: Vec2::ZERO, ..pose };
        self.memory.planes.clear();
        for shape in self.solids() {
            let moving = moving_shape(shape, model, self.trees);
            let near = self.trees.fixed.query(moving.geometry.aabb(pose));
            self.memory.walls.clear();
            self.memory.walls.extend(near.filter(|&wall| model.can_collide(shape, wall)));
            self.memory.walls.sort_unstable();
            for &wall in &self.memory.walls {
                let (_, at) = self.placed(wall);
                let relative = Transform { position: at.position - pose.position, ..at };
                let manifold = moving.manifold(wall, [relative, local]);
                let Some(deepest) = manifold.deepest() else { continue };
                let (point, normal, gap) =
                    (pose.position + deepest.point, manifold.normal, deepest.separation);
                if model.passes_pre_solve_at([wall, shape], || [at, pose], point, normal, gap) {
                    self.memory.planes.extend(CollisionPlane::new(normal, gap));
                    depth = max(-gap, depth);
                }
            }
        }
        depth
    }

    /// Where the body ends up clear of everything if it is pushed out of what it overlaps at `place`.
    fn open_place_near(&mut self, mut place: Vec2) -> Option<Vec2> {
        let (tolerance, motion) =
            (self.model.settings.tolerance, &self.model.bodies.motion[self.body]);
        for _ in 0..=MAX_PUSHES {
            let depth = self.find_planes(place);
            if depth <= tolerance.speculative_distance() {
                return Some(place);
            }
            let push = solve_planes(Vec2::ZERO, &mut self.memory.planes, tolerance).translation;
            let push = motion.unlocked(push);
            if push.length() > 3.0 * depth || self.first_barrier(place, push).is_some() {
                return None;
            }
            place += push;
        }
        None
    }

    fn nearest_open_place(&mut self, start: Vec2) -> Option<Vec2> {
        let mut nearest: Option<(f32, Vec2)> = None;
        for ray in 0..RAY_COUNT {
            // Up comes first, and so wins a tie.
            let direction = Rot::from_angle(TAU * f32::from(ray) / f32::from(RAY_COUNT)).y_axis();
            let limit = nearest.map_or(f32::INFINITY, |it| it.0);
            nearest = self.march(start, direction, limit).or(nearest);
        }
        nearest.map(|it| it.1)
    }

    /// The first open place along a ray and the length of the way to it, if that is below `limit`.
    fn march(&mut self, start: Vec2, mut direction: Vec2, limit: f32) -> Option<(f32, Vec2)> {
        let Model { settings, bodies, .. } = self.model;
        let slop = settings.tolerance.slop();
        let stride = max(bodies.poses[self.body].min_extent, slop);
        let (mut place, mut last_turn, mut turned_at, mut deflections) = (start, start, 0.0, 0);
        let length =
            |place: Vec2, last_turn: Vec2, turned_at| turned_at + place.distance(last_turn);
        for _ in 0..MAX_STRIDES {
            direction = bodies.motion[self.body].unlocked(direction).try_normalize()?;
            if length(place, last_turn, turned_at) >= limit {
                return None;
            }
            let solid = self.distance_through_solid(place, direction);
            if solid.is_none()
                && let Some(open) = self.open_place_near(place)
            {
                return Some((length(open, last_turn, turned_at), open)).filter(|it| it.0 < limit);
            }
            let way = solid.map_or(stride, |distance| distance + slop) * direction;
            let Some((fraction, normal)) = self.first_barrier(place, way) else {
                place += way;
                continue;
            };
            deflections += 1;
            place += max(fraction * way.length() - stride, 0.0) * direction;
            (turned_at, last_turn) = (length(place, last_turn, turned_at), place);
            direction = direction.reject_from_normalized(normal);
            if deflections > MAX_DEFLECTIONS {
                return None;
            }
        }
        None
    }

    /// If `place` is in solid shapes, how far they go on along `direction`.
    fn distance_through_solid(&self, place: Vec2, direction: Vec2) -> Option<f32> {
        let exits = self.trees.fixed.query(Aabb::around(place, 0.0)).filter_map(|wall| {
            let (geometry, at) = self.placed(wall);
            let (point, direction) = (at.local_point(place), at.rotation.inverse() * direction);
            if !geometry.contains_point(point) || !self.model.can_collide(self.shape, wall) {
                return None;
            }
            if let Geometry::HalfPlane(plane) = geometry {
                let rise = plane.normal().dot(direction);
                return (rise > 0.1).then(|| -plane.signed_distance(point) / rise);
            }
            // The way out is where a ray that comes back from beyond the shape enters it.
            let beyond = 2.0 * geometry.extent(point).max;
            let entry = geometry.cast_ray(point + beyond * direction, -beyond * direction, 1.0);
            Some(entry.map_or(0.0, |hit| (1.0 - hit.fraction) * beyond))
        });
        exits.max_by(f32::total_cmp)
    }

    /// The first segment, chain or half-plane on the way from `place`: its fraction and its normal.
    fn first_barrier(&self, place: Vec2, way: Vec2) -> Option<(f32, Vec2)> {
        let hits = self.trees.fixed.query(Aabb::new(place, place + way)).filter_map(|wall| {
            let (geometry, at) = self.placed(wall);
            let is_barrier = matches!(
                geometry,
                Geometry::Segment(_) | Geometry::ChainSegment(_) | Geometry::HalfPlane(_)
            );
            let hit = is_barrier.then(|| {
                geometry.cast_ray(at.local_point(place), at.rotation.inverse() * way, 1.0)
            })??;
            let normal = at.rotation * hit.normal;
            self.model.can_collide(self.shape, wall).then_some((hit.fraction, wall, normal))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|it| (it.0, it.2))
    }
}
