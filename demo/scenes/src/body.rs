//! Bodies and shapes, described without reference to any engine.

use physics::{Filter, Transform, Vec2};

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    /// Nothing.
    Static,
    /// Its own velocity, whatever is in the way.
    Kinematic,
    /// Gravity and contacts.
    Dynamic,
}

/// A body as it starts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// What moves it.
    pub kind: BodyKind,
    /// Its origin, in metres.
    pub position: Vec2,
    /// In radians, anticlockwise.
    pub angle: f32,
    /// In m/s.
    pub linear_velocity: Vec2,
    /// In rad/s, anticlockwise.
    pub angular_velocity: f32,
    /// Both linear and angular, in 1/s.
    pub damping: f32,
    /// Whether it never turns.
    pub fixed_rotation: bool,
    /// Whether it starts awake.
    pub awake: bool,
    /// Whether it may fall asleep, if the scene lets bodies do so.
    pub enable_sleep: bool,
    /// Whether its contacts may reuse their manifolds while they hardly move. Ignored in Rapier.
    pub recycle_contacts: bool,
    /// Its collision shapes.
    pub shapes: Vec<Shape>,
}

impl Body {
    /// A body that is unrotated, awake, at rest, undamped and free to turn.
    pub fn new(
        kind: BodyKind,
        position: impl Into<Vec2>,
        shapes: impl IntoIterator<Item = Shape>,
    ) -> Self {
        Self {
            kind,
            position: position.into(),
            angle: 0.0,
            linear_velocity: Vec2::ZERO,
            angular_velocity: 0.0,
            damping: 0.0,
            fixed_rotation: false,
            awake: true,
            enable_sleep: true,
            recycle_contacts: true,
            shapes: shapes.into_iter().collect(),
        }
    }

    /// Sets the field `angle`.
    pub fn angle(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// Sets the field `linear_velocity`.
    pub fn linear_velocity(self, linear_velocity: Vec2) -> Self {
        Self { linear_velocity, ..self }
    }

    /// Sets the field `angular_velocity`.
    pub fn angular_velocity(self, angular_velocity: f32) -> Self {
        Self { angular_velocity, ..self }
    }

    /// Sets the field `damping`.
    pub fn damping(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// Sets the field `fixed_rotation`.
    pub fn fixed_rotation(self, fixed_rotation: bool) -> Self {
        Self { fixed_rotation, ..self }
    }

    /// Sets the field `awake`.
    pub fn awake(self, awake: bool) -> Self {
        Self { awake, ..self }
    }

    /// Where it starts.
    pub fn transform(&self) -> Transform {
        Transform::new(self.position, self.angle)
    }
}

/// An outline and its material. Lengths are in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// In the body's frame.
    pub outline: Outline,
    /// In kg/m².
    pub density: f32,
    /// A pair of shapes uses the geometric mean of theirs.
    pub friction: f32,
    /// A pair of shapes uses the greater of theirs.
    pub restitution: f32,
    /// Which shapes it collides with.
    pub filter: Filter,
    /// Whether the engine is asked to report its impacts.
    pub hit_events: bool,
    /// Whether the engine is asked to report when it begins and ends touching. A loop ignores this.
    pub contact_events: bool,
}

impl Shape {
    /// A shape with Box2D's default material.
    pub fn new(outline: Outline) -> Self {
        Self {
            outline,
            density: 1.0,
            friction: 0.6,
            restitution: 0.0,
            filter: Filter::default(),
            hit_events: false,
            contact_events: false,
        }
    }

    /// A circle around the body's origin.
    pub fn circle(radius: f32) -> Self {
        Self::new(Outline::Circle { radius })
    }

    /// A square around the body's origin.
    pub fn square(side: f32) -> Self {
        Self::rectangle(Vec2::ZERO, [side, side])
    }

    /// An upright rectangle, by its full width and height.
    pub fn rectangle(center: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        Self::new(Outline::Rectangle { center: center.into(), half_extent: 0.5 * size.into() })
    }

    /// A rectangle around the body's origin, by its full width and height, grown by `radius`.
    pub fn rounded_rectangle(size: impl Into<Vec2>, radius: f32) -> Self {
        let corners = Outline::rectangle_corners(Vec2::ZERO, 0.5 * size.into()).into();
        Self::new(Outline::RoundedPolygon { corners, radius })
    }

    /// A capsule, by the centres of its ends.
    pub fn capsule(a: impl Into<Vec2>, b: impl Into<Vec2>, radius: f32) -> Self {
        Self::new(Outline::Capsule { centers: [a.into(), b.into()], radius })
    }

    /// A convex polygon, by its corners in anticlockwise order.
    pub fn polygon(corners: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::new(Outline::Polygon(corners.into_iter().map(Into::into).collect()))
    }

    /// Sets the field `density`.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Sets the field `friction`.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Sets the field `restitution`.
    pub fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// Sets the field `filter`.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }
}

/// The geometry of a shape, in metres.
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    /// A circle around the body's origin.
    Circle {
        /// Its radius.
        radius: f32,
    },
    /// The points within a radius of a line.
    Capsule {
        /// The ends of the line.
        centers: [Vec2; 2],
        /// Its radius.
        radius: f32,
    },
    /// A rectangle along the body's axes.
    Rectangle {
        /// Its middle.
        center: Vec2,
        /// Half its width and height.
        half_extent: Vec2,
    },
    /// A convex polygon of at most eight corners, in anticlockwise order.
    Polygon(Vec<Vec2>),
    /// The points within a radius of a [polygon](Self::Polygon).
    RoundedPolygon {
        /// The polygon's corners.
        corners: Vec<Vec2>,
        /// How far it is grown.
        radius: f32,
    },
    /// A two-sided line between two points.
    Segment(Vec2, Vec2),
    /// A closed chain of at least four points. It is one-sided: a clockwise one keeps shapes in.
    Loop(Vec<Vec2>),
}

impl Outline {
    /// The corners of a [rectangle](Self::Rectangle), in anticlockwise order.
    pub fn rectangle_corners(center: Vec2, half_extent: Vec2) -> [Vec2; 4] {
        let signs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        signs.map(|sign| center + half_extent * Vec2::from(sign))
    }
}
