//! A whole scene, described without reference to any engine.

use std::num::NonZeroU32;

use physics::{Aabb, JointKind, Transform, Vec2};

use crate::body::Body;
use crate::control::{Goal, Mover, Unit};
use crate::flow_field::FlowField;
use crate::joint::Joint;
use crate::tactics::Tactics;
use crate::wave::Wave;

/// A world as it starts, and what is done to it each tick.
///
/// Joints, waves, units and movers are separate lists that refer to bodies by index. The default is
/// empty, with no gravity and with sleep enabled.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// In m/s².
    pub gravity: Vec2,
    /// Whether resting bodies may fall asleep.
    pub enable_sleep: bool,
    /// In the order of their creation.
    pub bodies: Vec<Body>,
    /// In the order of their creation.
    pub joints: Vec<Joint>,
    /// The groups that are created during play, in the order of their first ticks. Their bodies and
    /// joints come last in `bodies` and `joints`.
    pub waves: Vec<Wave>,
    /// The bodies that are steered.
    pub units: Vec<Unit>,
    /// The ticks after which a unit is destroyed, and a new one takes on its place and velocity. An
    /// equal share of the units is due in each tick.
    pub unit_lifetime: Option<NonZeroU32>,
    /// The bodies that follow a path.
    pub movers: Vec<Mover>,
    /// Where the walls should keep every dynamic body, if there are walls.
    pub enclosure: Option<Enclosure>,
    /// Whether it is a resting stack, whose quality is measured by how far its top sinks.
    pub is_stack: bool,
    /// The contacts to reserve room for, in an engine that takes the hint.
    pub expected_contacts: usize,
    /// The crowd features to play it with. Only Throng has them.
    pub tactics: Option<Tactics>,
    /// The map of a scene with inner walls, and the paths that lead its units to their point goal.
    pub flow_field: Option<FlowField>,
    /// Whether each tick begins by reading the contact events of the last step.
    pub reads_contact_events: bool,
}

impl Scene {
    /// Adds a body and returns its index.
    pub fn add(&mut self, body: Body) -> usize {
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    /// Joins two bodies at a point of the world, as they start. They no longer collide.
    ///
    /// # Panics
    /// An index is not that of a body.
    pub fn join(
        &mut self,
        bodies: [usize; 2],
        anchor: impl Into<Vec2>,
        kind: impl Into<JointKind>,
    ) {
        let frame = Transform::from_position(anchor);
        let frames = bodies.map(|body| self.bodies[body].transform().local_transform(frame));
        self.joints.push(Joint { bodies, frames, kind: kind.into(), collide_connected: false });
    }

    /// Adds a body that is steered towards `goal`.
    pub fn add_unit(&mut self, body: Body, goal: Goal) {
        let body = self.add(body);
        self.units.push(Unit { body, goal });
    }

    /// Whether a dynamic body may be at `point`: it is finite, inside the enclosure if there is one,
    /// and on the floor of the flow field's map if there is one.
    pub fn encloses(&self, point: Vec2) -> bool {
        point.is_finite()
            && self.enclosure.is_none_or(|enclosure| enclosure.contains(point))
            && self.flow_field.as_ref().is_none_or(|field| field.map().is_floor_at(point))
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            gravity: Vec2::ZERO,
            enable_sleep: true,
            bodies: Vec::new(),
            joints: Vec::new(),
            waves: Vec::new(),
            units: Vec::new(),
            unit_lifetime: None,
            movers: Vec::new(),
            enclosure: None,
            is_stack: false,
            expected_contacts: 0,
            tactics: None,
            flow_field: None,
            reads_contact_events: false,
        }
    }
}

/// The space inside a scene's walls.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Enclosure {
    /// An arena or a container.
    Box(Aabb),
    /// A drum.
    Circle {
        /// Its middle, in metres.
        center: Vec2,
        /// Its inner radius, in metres.
        radius: f32,
    },
    /// The space between two parallel walls, one on each side of the origin.
    Strip {
        /// A unit vector perpendicular to the walls.
        normal: Vec2,
        /// The distance from the origin to each wall, in metres.
        half_width: f32,
    },
}

impl Enclosure {
    /// Whether `point` is inside. A NaN is not.
    pub fn contains(&self, point: Vec2) -> bool {
        match *self {
            Self::Box(aabb) => aabb.contains_point(point),
            Self::Circle { center, radius } => center.distance(point) <= radius,
            Self::Strip { normal, half_width } => normal.dot(point).abs() <= half_width,
        }
    }
}
