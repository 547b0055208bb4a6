//! The contact manifold, which every pair routine returns.

use glam::Vec2;

use crate::math::Transform;

/// Where two shapes, A and B, touch or nearly touch: up to two points that share a normal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "b2Manifold")]
pub struct Manifold {
    /// The world unit normal, from A to B. Zero if there are no points.
    pub normal: Vec2,
    points: [ManifoldPoint; 2],
    count: u8,
}

/// One point of a [`Manifold`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "b2ManifoldPoint")]
pub struct ManifoldPoint {
    /// The world point midway between the two surfaces.
    pub point: Vec2,
    /// The gap along the normal: negative where the shapes overlap.
    pub separation: f32,
    /// Names the features that meet here, and stays the same from step to step while they do.
    pub id: u16,
}

impl ManifoldPoint {
    /// The contact point for `core_b`, a point on B's core that lies `height` from A's core along
    /// `normal`. `radii` are those of A and B.
    #[inline]
    pub(super) fn new(core_b: Vec2, normal: Vec2, height: f32, radii: [f32; 2], id: u16) -> Self {
        let separation = height - (radii[0] + radii[1]);
        Self { point: core_b - (radii[1] + 0.5 * separation) * normal, separation, id }
    }
}

/// The id of the point where a vertex of A meets a vertex of B, or the edges beside them do.
#[inline]
pub(super) fn feature_id(vertex_a: usize, vertex_b: usize) -> u16 {
    u16::from_be_bytes([vertex_a as u8, vertex_b as u8])
}

impl Manifold {
    /// The manifold of shapes that are apart.
    pub const EMPTY: Self = Self {
        normal: Vec2::ZERO,
        points: [ManifoldPoint { point: Vec2::ZERO, separation: 0.0, id: 0 }; 2],
        count: 0,
    };

    /// The points: none, one or two.
    #[inline]
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..usize::from(self.count).min(2)]
    }

    /// The points, for a [hook](crate::Hooks::pre_solve_manifold) to change.
    pub fn points_mut(&mut self) -> &mut [ManifoldPoint] {
        &mut self.points[..usize::from(self.count).min(2)]
    }

    /// Drops the points after the first `len`.
    pub fn truncate(&mut self, len: usize) {
        self.count = usize::from(self.count).min(len) as u8;
    }

    /// Whether the shapes are farther apart than the speculative distance.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The point with the least separation.
    pub(crate) fn deepest(&self) -> Option<&ManifoldPoint> {
        self.points().iter().min_by(|a, b| a.separation.total_cmp(&b.separation))
    }

    /// Keeps `point` if its gap is at most `margin`.
    #[inline]
    pub(crate) fn from_point(normal: Vec2, point: ManifoldPoint, margin: f32) -> Self {
        if point.separation <= margin {
            Self { normal, points: [point, ManifoldPoint::default()], count: 1 }
        } else {
            Self::EMPTY
        }
    }

    /// Keeps both points if either's gap is at most `margin`. A shape that pivots on the near point
    /// closes the far point's gap quickly. Without the far point, a shape on a chain would catch on
    /// the next vertex.
    #[inline]
    pub(super) fn from_points(normal: Vec2, points: [ManifoldPoint; 2], margin: f32) -> Self {
        if points.iter().any(|point| point.separation <= margin) {
            Self { normal, points, count: 2 }
        } else {
            Self::EMPTY
        }
    }

    /// Takes a manifold found in a shape's local frame to the world.
    #[inline(always)]
    pub(super) fn to_world(mut self, transform: Transform) -> Self {
        if !self.is_empty() {
            self.normal = transform.rotation * self.normal;
            self.points[0].point = transform.world_point(self.points[0].point);
        }
        if self.count == 2 {
            self.points[1].point = transform.world_point(self.points[1].point);
        }
        self
    }

    /// The same contact with A and B exchanged.
    #[inline]
    pub(crate) fn reversed(mut self) -> Self {
        self.normal = -self.normal;
        for point in &mut self.points {
            point.id = point.id.swap_bytes();
        }
        self
    }
}
