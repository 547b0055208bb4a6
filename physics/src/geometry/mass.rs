//! Mass, centre of mass and inertia.

use glam::{DVec2, Vec2};

/// How much a shape or body weighs, and how that weight is spread.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "b2MassData")]
pub struct MassData {
    /// The mass, usually in kilograms.
    pub mass: f32,
    /// The centre of mass, in the local frame.
    pub center: Vec2,
    /// The rotational inertia about [`center`](Self::center).
    pub rotational_inertia: f32,
}

impl MassData {
    /// The mass of a shape that has no area.
    pub(super) fn massless(center: Vec2) -> Self {
        Self { center, ..Self::default() }
    }
}

/// The integrals of 1, **r** and |**r**|² over a region that is added up from simple pieces.
///
/// They are `f64` because in `f32` cancellation would make a thin sliver's inertia zero or
/// negative.
pub(super) struct AreaMoments {
    /// Where **r** is measured from. A point of the shape keeps the sums well conditioned.
    origin: DVec2,
    area: f64,
    first: DVec2,
    second: f64,
}

impl AreaMoments {
    /// The moments of the convex polygon with these anticlockwise corners, or of a segment.
    pub fn of_polygon(vertices: &[Vec2]) -> Self {
        let origin = vertices[0].as_dvec2();
        let mut moments = Self { origin, area: 0.0, first: DVec2::ZERO, second: 0.0 };
        for pair in vertices[1..].windows(2) {
            let (a, b) = (pair[0].as_dvec2() - origin, pair[1].as_dvec2() - origin);
            let area = 0.5 * a.perp_dot(b);
            moments.area += area;
            moments.first += area / 3.0 * (a + b);
            moments.second += area / 6.0 * (a.dot(a) + a.dot(b) + b.dot(b));
        }
        moments
    }

    /// Adds the rectangle that stands `height` tall on the edge from `a` to `b`.
    pub fn add_rectangle(&mut self, a: Vec2, b: Vec2, normal: Vec2, height: f32) {
        let ([a, b, normal], height) = ([a, b, normal].map(DVec2::from), f64::from(height));
        let width = a.distance(b);
        let area = width * height;
        let center = (a - self.origin).midpoint(b - self.origin) + 0.5 * height * normal;
        self.add(center, area, DVec2::ZERO, area * (width * width + height * height) / 12.0);
    }

    /// Adds the circular sector between the unit vectors `from` and `to`, at most a half turn.
    pub fn add_sector(&mut self, apex: Vec2, from: Vec2, to: Vec2, radius: f32) {
        let ([apex, from, to], radius) = ([apex, from, to].map(DVec2::from), f64::from(radius));
        let angle = libm::atan2(from.perp_dot(to).abs(), from.dot(to));
        let squared = radius * radius;
        let area = 0.5 * angle * squared;
        // ∫ r² dr = R³/3, and the unit vector integrates over the angle to its own perpendicular.
        let first = squared * radius / 3.0 * (from - to).perp();
        self.add(apex - self.origin, area, first, 0.5 * area * squared);
    }

    /// Adds a piece whose moments were taken about the point `at`.
    fn add(&mut self, at: DVec2, area: f64, first: DVec2, second: f64) {
        self.area += area;
        self.first += first + area * at;
        self.second += second + 2.0 * at.dot(first) + area * at.dot(at);
    }

    pub fn has_area(&self) -> bool {
        self.area > 0.0
    }

    /// The region, which must have some area, filled with `density`.
    pub fn mass_data(&self, density: f32) -> MassData {
        let (center, density) = (self.first / self.area, f64::from(density));
        let central_second = self.second - self.area * center.dot(center);
        MassData {
            mass: (density * self.area) as f32,
            center: (self.origin + center).as_vec2(),
            rotational_inertia: crate::math::max((density * central_second) as f32, 0.0),
        }
    }
}
