//! Debug drawing, through a trait that any renderer can implement.

use glam::Vec2;

use super::World;
use crate::broad_phase::ShapeSet;
use crate::geometry::{Geometry, Polygon};
use crate::math::{Aabb, Transform};
use crate::model::{BodyFlags, BodyType, Motion, definition};

/// Receives a world's outlines, in world coordinates. See [`World::draw`].
///
/// Any method that a later release adds will have a default.
#[doc(alias = "b2DebugDraw")]
pub trait DebugDraw {
    /// Draws a circle.
    fn circle(&mut self, center: Vec2, radius: f32, role: DrawRole);

    /// Draws a convex polygon, anticlockwise and rounded by `radius`. A capsule has two vertices.
    fn polygon(&mut self, vertices: &[Vec2], radius: f32, role: DrawRole);

    /// Draws a line.
    fn segment(&mut self, a: Vec2, b: Vec2, role: DrawRole);

    /// Draws a dot of a few pixels.
    fn point(&mut self, at: Vec2, role: DrawRole);
}

/// What a piece of a debug drawing stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawRole {
    /// A shape of a static body.
    Static,
    /// A shape of a kinematic body.
    Kinematic,
    /// A shape of an awake dynamic body.
    Awake,
    /// A shape of a sleeping body.
    Asleep,
    /// A sensor, on any body.
    Sensor,
    /// A contact point or its normal.
    Contact,
    /// A shape's bounding box.
    Aabb,
    /// A joint's anchors and limits.
    Joint,
}

impl DrawRole {
    /// A colour that reads on a dark ground.
    pub fn rgb(self) -> [u8; 3] {
        match self {
            Self::Static => [130, 220, 140],
            Self::Kinematic => [110, 160, 255],
            Self::Awake => [255, 190, 200],
            Self::Asleep => [150, 150, 160],
            Self::Sensor => [90, 220, 220],
            Self::Contact => [255, 220, 70],
            Self::Aabb => [200, 120, 230],
            Self::Joint => [90, 220, 220],
        }
    }

    fn of(motion: &Motion) -> Self {
        match motion.body_type() {
            BodyType::Static => Self::Static,
            BodyType::Kinematic => Self::Kinematic,
            BodyType::Dynamic if motion.is_awake_to_user() => Self::Awake,
            BodyType::Dynamic => Self::Asleep,
        }
    }
}

definition! {
    /// What [`World::draw`] draws.
    #[derive(Copy)]
    pub struct DrawOptions {
        /// The part of the world in view. By default all of it.
        bounds: Option<Aabb> as Aabb = None,
        /// The shapes' outlines. On by default.
        shapes: bool = true,
        /// The joints' anchors and limits. On by default.
        joints: bool = true,
        /// The points and normals of the awake contacts. Off by default.
        contacts: bool = false,
        /// The shapes' bounding boxes. Off by default.
        aabbs: bool = false,
    }
}

impl World {
    /// Draws the enabled bodies that are in view.
    #[doc(alias = "b2World_Draw")]
    pub fn draw(&self, canvas: &mut (impl DebugDraw + ?Sized), options: &DrawOptions) {
        let (bodies, shapes) = (&self.model.bodies, &self.model.shapes);
        let view = options.bounds.unwrap_or(Aabb::around(Vec2::ZERO, 1e7 * self.length_scale()));
        for shape in self.graph.broad_phase.shapes_near(ShapeSet::all(), view.into()) {
            let (body, geometry) = (shapes.info[shape].body, &shapes.geometry[shape]);
            let (motion, transform) = (&bodies.motion[body], bodies.transform(body));
            if options.shapes {
                let is_sensor = shapes.info[shape].is_sensor();
                let role = if is_sensor { DrawRole::Sensor } else { DrawRole::of(motion) };
                draw_geometry(canvas, geometry, transform, motion, role, view);
            }
            if options.aabbs && !matches!(geometry, Geometry::HalfPlane(_)) {
                let Aabb { min, max } = geometry.aabb(transform);
                let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
                canvas.polygon(&corners, 0.0, DrawRole::Aabb);
            }
        }
        if options.joints {
            self.draw_joints(canvas, view);
        }
        if options.contacts {
            self.draw_contacts(canvas, view);
        }
    }

    fn draw_contacts(&self, canvas: &mut (impl DebugDraw + ?Sized), view: Aabb) {
        let length = 0.2 * self.length_scale();
        let draw = |point: Vec2, normal: Vec2| {
            if view.contains_point(point) {
                canvas.point(point, DrawRole::Contact);
                canvas.segment(point, point + length * normal, DrawRole::Contact);
            }
        };
        self.graph.for_each_point(&self.model, draw);
    }
}

fn draw_geometry(
    canvas: &mut (impl DebugDraw + ?Sized),
    geometry: &Geometry,
    transform: Transform,
    motion: &Motion,
    role: DrawRole,
    view: Aabb,
) {
    let place = |point: Vec2| transform.world_point(point);
    match geometry {
        Geometry::Circle(circle) => {
            let center = place(circle.center());
            canvas.circle(center, circle.radius(), role);
            if !motion.is(BodyFlags::LOCK_ANGLE) {
                canvas.segment(
                    center,
                    center + circle.radius() * transform.rotation.x_axis(),
                    role,
                );
            }
        }
        Geometry::Capsule(capsule) => {
            canvas.polygon(&capsule.centers().map(place), capsule.radius(), role)
        }
        Geometry::Polygon(polygon) => {
            let mut vertices = [Vec2::ZERO; Polygon::MAX_VERTICES];
            for (placed, &vertex) in vertices.iter_mut().zip(polygon.vertices()) {
                *placed = place(vertex);
            }
            canvas.polygon(&vertices[..polygon.vertices().len()], polygon.radius(), role);
        }
        Geometry::Segment(segment) => {
            let [a, b] = segment.points().map(place);
            canvas.segment(a, b, role);
        }
        Geometry::ChainSegment(link) => {
            let [a, b] = link.segment().points().map(place);
            canvas.segment(a, b, role);
            // A tick on the side that collides.
            let middle = a.midpoint(b);
            canvas.segment(middle, middle + 0.1 * (a - b).perp(), role);
        }
        Geometry::HalfPlane(plane) => {
            // The part of its edge that can be in view.
            let middle = transform.local_point(view.center());
            let foot = middle - plane.normal() * plane.signed_distance(middle);
            let along = plane.normal().perp() * (0.5 * view.size().length());
            canvas.segment(place(foot - along), place(foot + along), role);
        }
    }
}
