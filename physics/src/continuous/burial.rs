//! Frees a body that static shapes have been built over.
//!
//! Where its contacts cannot push it out, it is moved to the nearest open place. The bodies that are
//! joined to it go with it.

use glam::Vec2;

use crate::broad_phase::ShapeTrees;
use crate::contact::moving_shape;
use crate::id::{BodyId, ShapeId};
use crate::math::{Aabb, Transform, max};
use crate::model::{BodyFlags, JointType, Model};
use crate::mover::{CollisionPlane, solve_planes};
use crate::query::{Occupant, OpenPlaceSearch, Overlap};

/// More bodies than this that are joined together are left to their contacts. Each place that the
/// search tries costs a query for each of them.
const MAX_JOINED_BODIES: usize = 64;

/// What is to become of a body that is deep in a static shape.
pub(super) enum Escape {
    /// It is only pressed, or its contacts will push it out.
    NotNeeded,
    /// It and the bodies that are joined to it take the poses in [`Burial::members`].
    Found,
    Impossible,
}

/// Working memory.
#[derive(Debug, Default)]
pub(super) struct Burial {
    /// The bodies that move together, with their poses. The buried one is first.
    pub members: Vec<(BodyId, Transform)>,
    walls: Vec<ShapeId>,
    planes: Vec<CollisionPlane>,
}

/// The members, as one rigid whole. Its place is that of the middle of `shape`.
struct Assembly<'a> {
    body: BodyId,
    /// The buried body's first solid shape.
    shape: ShapeId,
    /// The place that the members' poses belong to.
    start: Vec2,
    model: &'a Model,
    trees: &'a ShapeTrees,
    memory: &'a mut Burial,
}

impl Burial {
    /// Judges a body by where it began the step, which `start_pose` tells for any awake body.
    pub fn escape(
        &mut self,
        body: BodyId,
        start_pose: impl Fn(BodyId) -> Transform,
        model: &Model,
        trees: &ShapeTrees,
    ) -> Escape {
        let (Model { bodies, shapes, .. }, pose) = (model, start_pose(body));
        let shape = shapes.solids(bodies.poses[body].first_shape).next();
        let is_built_over = is_built_over(body, pose, model, trees);
        // A circle has no end that could turn into a seam.
        let Some(shape) = shape.filter(|_| is_built_over || !bodies.poses[body].is_round()) else {
            return Escape::NotNeeded;
        };
        self.members.clear();
        self.members.push((body, pose));
        let start = pose.world_point(shapes.geometry[shape].centroid());
        let mut assembly = Assembly { body, shape, start, model, trees, memory: self };
        let is_stuck =
            if is_built_over { !assembly.contacts_suffice() } else { assembly.is_in_seam() };
        if !(is_stuck && assembly.add_joined(start_pose)) {
            return Escape::NotNeeded;
        }
        let Some(place) = assembly.search().nearest(start, Vec2::Y) else {
            return Escape::Impossible;
        };
        self.members.iter_mut().for_each(|(_, pose)| pose.position += place - start);
        Escape::Found
    }
}

/// Whether a wall holds the middle of one of a body's shapes, which no load can bring about, or has
/// just been built beside it.
fn is_built_over(body: BodyId, pose: Transform, model: &Model, trees: &ShapeTrees) -> bool {
    let Model { bodies, shapes, .. } = model;
    shapes.solids(bodies.poses[body].first_shape).any(|shape| {
        let geometry = &shapes.geometry[shape];
        let middle = pose.world_point(geometry.centroid());
        let region = if bodies.has_edits() || shapes.has_edits() {
            geometry.aabb(pose)
        } else {
            Aabb::around(middle, 0.0)
        };
        trees.fixed.query(region).any(|wall| {
            let owner = shapes.info[wall].body;
            (bodies.motion[owner].is(BodyFlags::EDITED)
                || shapes.is_edited(wall)
                || shapes.geometry[wall]
                    .contains_point(bodies.transform(owner).local_point(middle)))
                && model.can_collide(shape, wall)
        })
    })
}

impl Assembly<'_> {
    fn search(&mut self) -> OpenPlaceSearch<'_> {
        OpenPlaceSearch { model: self.model, trees: self.trees, occupant: self }
    }

    /// Adds the bodies that are joined to the first, directly or not. False if they may not be moved:
    /// a joint to a static or kinematic body may hold them in a wall on purpose, as it does a door.
    fn add_joined(&mut self, start_pose: impl Fn(BodyId) -> Transform) -> bool {
        let (Model { bodies, joints, .. }, members) = (self.model, &mut self.memory.members);
        let mut done = 0;
        while let Some(&(body, _)) = members.get(done) {
            for joint in joints.of_body(body).iter().map(|&joint| &joints.records[joint]) {
                let other = joint.bodies[usize::from(joint.bodies[0] == body)];
                let fixes_no_place = matches!(
                    joint.layout.joint_type,
                    JointType::Filter | JointType::Mover | JointType::Pogo
                );
                if fixes_no_place
                    || !bodies.motion[other].is(BodyFlags::ENABLED)
                    || members.iter().any(|it| it.0 == other)
                {
                    continue;
                }
                if !bodies.motion[other].is(BodyFlags::DYNAMIC)
                    || members.len() == MAX_JOINED_BODIES
                {
                    return false;
                }
                members.push((other, start_pose(other)));
            }
            done += 1;
        }
        true
    }

    /// Whether the contacts agree on a way out, and it leads to an open place.
    fn contacts_suffice(&mut self) -> bool {
        let start = self.start;
        self.find_planes(start);
        !self.is_squeezed_by(0.0) && self.search().pushed_clear(start).is_some()
    }

    /// Whether a part of the body is between two walls that leave it less than half of its thickness.
    /// Each pushes it into the other, so it would stay there.
    fn is_in_seam(&mut self) -> bool {
        self.find_planes(self.start);
        self.is_squeezed_by(self.inner_radius())
    }

    /// Whether it overlaps two of the planes that face each other, by more than `depth` together.
    fn is_squeezed_by(&self, depth: f32) -> bool {
        let overlapped = || self.memory.planes.iter().filter(|it| it.separation() < 0.0);
        overlapped().any(|a| {
            overlapped().any(|b| {
                a.normal().dot(b.normal()) < -0.5 && a.separation() + b.separation() < -depth
            })
        })
    }

    /// The surfaces that the members touch at a place. Returns how deep they are in the deepest.
    fn find_planes(&mut self, place: Vec2) -> f32 {
        let (model @ Model { bodies, shapes, .. }, mut depth) = (self.model, 0.0);
        let Burial { members, walls, planes } = self.memory;
        planes.clear();
        for &(body, pose) in &*members {
            let pose = Transform { position: pose.position + (place - self.start), ..pose };
            let local = Transform { position: Vec2::ZERO, ..pose };
            for shape in shapes.solids(bodies.poses[body].first_shape) {
                let moving = moving_shape(shape, model, self.trees);
                let near = self.trees.fixed.query(moving.geometry.aabb(pose));
                walls.clear();
                walls.extend(near.filter(|&wall| model.can_collide(shape, wall)));
                walls.sort_unstable();
                for &wall in &*walls {
                    let at = bodies.transform(shapes.info[wall].body);
                    let relative = Transform { position: at.position - pose.position, ..at };
                    let manifold = moving.manifold(wall, [relative, local]);
                    let Some(deepest) = manifold.deepest() else { continue };
                    let (point, normal, gap) =
                        (pose.position + deepest.point, manifold.normal, deepest.separation);
                    if model.passes_pre_solve_at([wall, shape], || [at, pose], point, normal, gap) {
                        planes.extend(CollisionPlane::new(normal, gap));
                        depth = max(-gap, depth);
                    }
                }
            }
        }
        depth
    }
}

impl Occupant for Assembly<'_> {
    fn inner_radius(&self) -> f32 {
        self.model.bodies.poses[self.body].min_extent
    }

    fn is_stopped_by(&self, wall: ShapeId) -> bool {
        self.model.can_collide(self.shape, wall)
    }

    fn unlocked(&self, way: Vec2) -> Vec2 {
        let motions = self.memory.members.iter().map(|it| &self.model.bodies.motion[it.0]);
        motions.fold(way, |way, motion| motion.unlocked(way))
    }

    fn overlap(&mut self, place: Vec2) -> Option<Overlap> {
        let (depth, tolerance) = (self.find_planes(place), self.model.settings.tolerance);
        (depth > tolerance.speculative_distance()).then(|| {
            let way_out = solve_planes(Vec2::ZERO, &mut self.memory.planes, tolerance).translation;
            Overlap { depth, way_out }
        })
    }
}
