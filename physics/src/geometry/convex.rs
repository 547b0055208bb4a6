//! The representation that all bounded shapes share: a convex core with a radius.

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::mass::{AreaMoments, MassData};
use crate::math::{Aabb, Rot, Transform, max};

/// A convex *core*, which is a point, a segment or a polygon, grown by a radius.
///
/// Edge `i` runs anticlockwise from vertex `i` to the next. A segment has two edges, one for each
/// side, and a point has none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex<'a> {
    pub vertices: &'a [Vec2],
    /// The outward unit normal of each edge.
    pub normals: &'a [Vec2],
    pub radius: f32,
}

/// A shape's inner and outer radius, as in Box2D's `b2ShapeExtent`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    /// The least distance from the shape's own centroid to its surface.
    pub min: f32,
    /// The greatest distance from a given centre to the shape's surface.
    pub max: f32,
}

/// The direction and signed distance to a point from the nearest point of a core's boundary.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SurfaceOffset {
    /// The outward unit normal there.
    pub normal: Vec2,
    /// How far the point is along the normal: negative inside the core.
    pub distance: f32,
}

impl SurfaceOffset {
    /// The direction and length of `vector`. One that is too short to normalise gives the direction
    /// `fallback` and length zero.
    #[inline]
    pub fn along(vector: Vec2, fallback: Vec2) -> Self {
        let squared = vector.length_squared();
        if squared < f32::MIN_POSITIVE {
            return Self { normal: fallback, distance: 0.0 };
        }
        let distance = squared.sqrt();
        Self { normal: vector / distance, distance }
    }

    /// The offset of `point` from the edge that runs from `a` to `b` with `normal` on its right.
    #[inline]
    pub fn from_edge([a, b]: [Vec2; 2], normal: Vec2, point: Vec2) -> Self {
        let tangent = normal.perp();
        if tangent.dot(point - a) < 0.0 {
            Self::along(point - a, normal)
        } else if tangent.dot(point - b) > 0.0 {
            Self::along(point - b, normal)
        } else {
            let height = normal.dot(point - a);
            Self { normal: if height < 0.0 { -normal } else { normal }, distance: height.abs() }
        }
    }
}

/// The index and value of the greatest item. The first wins a tie.
#[inline]
pub(crate) fn greatest(values: impl Iterator<Item = f32>) -> (usize, f32) {
    let pick = |best: (usize, f32), item: (usize, f32)| if item.1 > best.1 { item } else { best };
    values.enumerate().fold((0, f32::NEG_INFINITY), pick)
}

impl Convex<'_> {
    /// The index that follows `index` around the core.
    #[inline]
    pub fn next(self, index: usize) -> usize {
        if index + 1 < self.vertices.len() { index + 1 } else { 0 }
    }

    /// The two ends of an edge.
    #[inline]
    pub fn edge(self, index: usize) -> [Vec2; 2] {
        [self.vertices[index], self.vertices[self.next(index)]]
    }

    /// The index of the vertex that lies farthest along `direction`.
    #[inline]
    pub fn support(self, direction: Vec2) -> usize {
        greatest(self.vertices.iter().map(|vertex| vertex.dot(direction))).0
    }

    /// The greatest dot product of a vertex with `direction`: the core's support function.
    #[inline]
    pub fn support_distance(self, direction: Vec2) -> f32 {
        self.vertices.iter().fold(f32::NEG_INFINITY, |far, vertex| max(vertex.dot(direction), far))
    }

    /// The index of the edge whose normal is closest to `direction`.
    #[inline]
    pub fn edge_facing(self, direction: Vec2) -> usize {
        greatest(self.normals.iter().map(|normal| normal.dot(direction))).0
    }

    /// The edge whose line `point` is farthest outside, and by how much.
    #[inline]
    pub fn outermost_edge(self, point: Vec2) -> (usize, f32) {
        greatest(self.normals.iter().zip(self.vertices).map(|(n, &v)| n.dot(point - v)))
    }

    /// The offset of `point` from the core's boundary.
    pub fn offset(self, point: Vec2) -> SurfaceOffset {
        match *self.vertices {
            [center] => SurfaceOffset::along(point - center, Vec2::X),
            [a, b] => SurfaceOffset::from_edge([a, b], self.normals[0], point),
            _ => self.polygon_offset(point, self.outermost_edge(point)),
        }
    }

    /// [`offset`](Self::offset) for a polygon whose [outermost edge](Self::outermost_edge) is
    /// known. That edge always holds the nearest point.
    #[inline]
    pub fn polygon_offset(self, point: Vec2, (edge, height): (usize, f32)) -> SurfaceOffset {
        let normal = self.normals[edge];
        if height > 0.0 {
            SurfaceOffset::from_edge(self.edge(edge), normal, point)
        } else {
            SurfaceOffset { normal, distance: height }
        }
    }

    pub fn contains_point(self, point: Vec2) -> bool {
        self.offset(point).distance <= self.radius
    }

    #[inline]
    pub fn aabb(self, transform: Transform) -> Aabb {
        // As (x, y, −x, −y), so that one minimum gives all four sides.
        let Rot { cos, sin } = transform.rotation;
        let (x_axis, y_axis) = (Vec4::new(cos, sin, -cos, -sin), Vec4::new(-sin, cos, sin, -cos));
        let core = self.vertices.iter().fold(Vec4::INFINITY, |least, vertex| {
            let turned = x_axis * vertex.x + y_axis * vertex.y;
            Vec4::select(turned.cmplt(least), turned, least)
        });
        let sides = core - self.radius;
        let (min, max) = (sides.xy(), -sides.zw());
        Aabb { min: min + transform.position, max: max + transform.position }
    }

    pub fn extent(self, centroid: Vec2, center: Vec2) -> Extent {
        let depth = max(-self.offset(centroid).distance, 0.0);
        let (_, far) = greatest(self.vertices.iter().map(|v| v.distance_squared(center)));
        Extent { min: self.radius + depth, max: self.radius + far.sqrt() }
    }

    /// The exact mass: the sum of the core, a rectangle on each edge and a circular sector at each
    /// vertex.
    pub fn mass_data(self, density: f32) -> MassData {
        let mut moments = AreaMoments::of_polygon(self.vertices);
        if self.radius > 0.0 {
            for (index, &normal) in self.normals.iter().enumerate() {
                let [a, b] = self.edge(index);
                moments.add_rectangle(a, b, normal, self.radius);
                moments.add_sector(b, normal, self.normals[self.next(index)], self.radius);
            }
        }
        moments.mass_data(density)
    }
}
