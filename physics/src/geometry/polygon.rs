use glam::Vec2;

use super::hull::convex_hull;
use super::limits::{self, MAX_LENGTH};
use super::mass::AreaMoments;
use super::{Convex, MassData};
use crate::error::{Error, Result, check};
use crate::math::{Rot, Transform, max};

/// A solid convex polygon of 3 to 8 vertices, which may be [rounded](Self::rounded).
///
/// Polygons from the `make_…` constructors remember that they are boxes, and collide faster.
/// Every constructor refuses values outside the [limits](crate::Geometry#limits).
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "b2Polygon")]
pub struct Polygon {
    vertices: [Vec2; Self::MAX_VERTICES],
    normals: [Vec2; Self::MAX_VERTICES],
    centroid: Vec2,
    /// Zero unless this is a box.
    half_extents: Vec2,
    radius: f32,
    count: u8,
    is_offset: bool,
}

/// A box in its compact form. Its edges 0 to 3 face −y, +x, +y and −x of its own frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OrientedBox {
    /// The pose of the box's centre and axes in the polygon's local frame.
    pub pose: Transform,
    pub half_extents: Vec2,
    /// Whether the pose may differ from the identity. It is false for most boxes, which skip that
    /// transform.
    pub is_offset: bool,
}

impl Polygon {
    /// The most vertices that a polygon may have.
    #[doc(alias = "B2_MAX_POLYGON_VERTICES")]
    pub const MAX_VERTICES: usize = 8;

    /// A box centred on the local origin.
    ///
    /// # Errors
    /// If a value is outside the [limits](crate::Geometry#limits).
    #[doc(alias = "b2MakeBox")]
    pub fn make_box(half_width: f32, half_height: f32) -> Result<Self> {
        let x = limits::length("half_width", half_width)?;
        let y = limits::length("half_height", half_height)?;
        let corners = [[-x, -y], [x, -y], [x, y], [-x, y]].map(Vec2::from);
        Ok(Self { half_extents: Vec2::new(x, y), ..Self::from_corners(&corners)? })
    }

    /// A square centred on the local origin.
    ///
    /// # Errors
    /// If a value is outside the [limits](crate::Geometry#limits).
    #[doc(alias = "b2MakeSquare")]
    pub fn make_square(half_width: f32) -> Result<Self> {
        Self::make_box(half_width, half_width)
    }

    /// A box centred on a local point and turned by `angle` radians.
    ///
    /// # Errors
    /// If a value is outside the [limits](crate::Geometry#limits).
    #[doc(alias = "b2MakeOffsetBox")]
    pub fn make_offset_box(
        half_width: f32,
        half_height: f32,
        center: impl Into<Vec2>,
        angle: f32,
    ) -> Result<Self> {
        let pose = Transform::new(limits::point("center", center)?, check::finite("angle", angle)?);
        Self::make_box(half_width, half_height)?.transformed(pose)
    }

    /// The convex hull of any number of local points, in any order. Points that are repeated or in
    /// line with others, to within the rounding of their coordinates, add no vertex.
    ///
    /// # Errors
    /// If the hull has no area, or more than [`MAX_VERTICES`](Self::MAX_VERTICES) corners.
    #[doc(alias = "b2ComputeHull", alias = "b2MakePolygon")]
    pub fn from_points(points: &[Vec2]) -> Result<Self> {
        for &point in points {
            limits::point("points", point)?;
        }
        let hull = convex_hull(points);
        if !(3..=Self::MAX_VERTICES).contains(&hull.len()) {
            let value = format!("a set whose hull has {} corners", hull.len());
            let allowed = format_args!("one whose hull has 3 to {}", Self::MAX_VERTICES);
            return Err(Error::invalid("points", value, allowed));
        }
        let mut polygon = Self::from_corners(&hull)?;
        polygon.centroid = AreaMoments::of_polygon(&hull).mass_data(1.0).center;
        check::vector("centroid of points", polygon.centroid)?;
        Ok(polygon)
    }

    /// This polygon grown by `radius` all round, in place of any earlier rounding.
    ///
    /// # Errors
    /// If a value is outside the [limits](crate::Geometry#limits).
    #[doc(alias = "b2MakeRoundedBox", alias = "b2MakeOffsetRoundedBox")]
    #[doc(alias = "b2MakeOffsetRoundedPolygon")]
    pub fn rounded(mut self, radius: f32) -> Result<Self> {
        self.radius = check::range("radius", radius, 0.0, MAX_LENGTH)?;
        if !self.is_box() {
            self.centroid = self.convex().mass_data(1.0).center;
        }
        Ok(self)
    }

    /// This polygon moved within its local frame.
    ///
    /// # Errors
    /// If it ends up so far out that `f32` cannot tell its vertices apart.
    #[doc(alias = "b2TransformPolygon", alias = "b2MakeOffsetPolygon")]
    pub fn transformed(mut self, transform: Transform) -> Result<Self> {
        for index in 0..self.len() {
            let vertex = transform.world_point(self.vertices[index]);
            self.vertices[index] = limits::point("transformed vertex", vertex)?;
            self.normals[index] = transform.rotation * self.normals[index];
        }
        self.check_faces("length of a transformed edge")?;
        self.centroid = transform.world_point(self.centroid);
        self.is_offset |= self.is_box() && transform != Transform::IDENTITY;
        Ok(self)
    }

    /// Builds a polygon from the anticlockwise corners of a convex shape. The centroid is left at
    /// the origin, for the caller to set.
    fn from_corners(corners: &[Vec2]) -> Result<Self> {
        let mut polygon = Self {
            vertices: [Vec2::ZERO; Self::MAX_VERTICES],
            normals: [Vec2::ZERO; Self::MAX_VERTICES],
            centroid: Vec2::ZERO,
            half_extents: Vec2::ZERO,
            radius: 0.0,
            count: corners.len() as u8,
            is_offset: false,
        };
        polygon.vertices[..corners.len()].copy_from_slice(corners);
        for index in 0..corners.len() {
            let [a, b] = polygon.convex().edge(index);
            polygon.normals[index] = limits::edge_normal("length of an edge", a, b)?;
        }
        Ok(polygon)
    }

    /// The corners before rounding, anticlockwise, in the local frame.
    #[inline]
    pub fn vertices(&self) -> &[Vec2] {
        &self.vertices[..self.len()]
    }

    /// The outward unit normals. Normal `i` belongs to the edge from vertex `i` to the next.
    #[inline]
    pub fn normals(&self) -> &[Vec2] {
        &self.normals[..self.len()]
    }

    /// How far the surface lies outside the vertices: zero unless rounded.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The centre of the area, rounding included, in the local frame.
    #[inline]
    pub fn centroid(&self) -> Vec2 {
        self.centroid
    }

    /// Whether this polygon was made as a box.
    #[inline]
    pub fn is_box(&self) -> bool {
        self.half_extents.x > 0.0
    }

    #[inline]
    fn len(&self) -> usize {
        // The cap never applies, but it spares every caller a bounds check.
        usize::from(self.count).min(Self::MAX_VERTICES)
    }

    /// Rebuilds a polygon bit for bit, from each vertex with the normal of the edge that it starts.
    /// `as_box` has a box's half extents, and whether it is offset.
    pub(crate) fn from_parts(
        faces: &[[Vec2; 2]],
        centroid: Vec2,
        radius: f32,
        as_box: Option<(Vec2, bool)>,
    ) -> Result<Self> {
        let counts = if as_box.is_some() { 4..=4 } else { 3..=Self::MAX_VERTICES };
        if !counts.contains(&faces.len()) {
            return Err(Error::invalid("corners", faces.len(), format_args!("within {counts:?}")));
        }
        let corners = faces.iter().map(|face| limits::point("vertex", face[0]));
        let mut polygon = Self::from_corners(&corners.collect::<Result<Vec<_>>>()?)?;
        polygon.normals.iter_mut().zip(faces).for_each(|(normal, face)| *normal = face[1]);
        polygon.centroid = check::vector_within("centroid", centroid, 2.0 * MAX_LENGTH)?;
        polygon.radius = check::range("radius", radius, 0.0, MAX_LENGTH)?;
        if let Some((Vec2 { x, y }, is_offset)) = as_box {
            polygon.half_extents =
                Vec2::new(limits::length("half_width", x)?, limits::length("half_height", y)?);
            polygon.is_offset = is_offset;
        }
        polygon.check_faces("length of an edge")?;
        Ok(polygon)
    }

    /// Checks that every edge has some length, that the normals are those of a convex polygon to
    /// within rounding, and that there is some area.
    fn check_faces(&self, edge_name: &'static str) -> Result<()> {
        let vertices = self.vertices();
        let farthest = |from| vertices.iter().fold(0.0, |far, it| max(far, it.distance(from)));
        let noise = 1e-5 * farthest(Vec2::ZERO) + 0.02 * farthest(vertices[0]);
        for (index, &normal) in self.normals().iter().enumerate() {
            let [a, b] = self.convex().edge(index);
            limits::edge_normal(edge_name, a, b)?;
            limits::direction("normal", normal)?;
            if normal.dot(b - a) < -noise || vertices.iter().any(|&it| normal.dot(it - a) > noise) {
                return Err(Error::invalid("normal", normal, "that of a convex polygon's edge"));
            }
        }
        let flat = || Error::invalid("vertices", format_args!("{vertices:?}"), "around some area");
        AreaMoments::of_polygon(vertices).has_area().then_some(()).ok_or_else(flat)
    }

    pub(super) fn mass_data(&self, density: f32) -> MassData {
        MassData { center: self.centroid, ..self.convex().mass_data(density) }
    }

    #[inline]
    pub(crate) fn as_box(&self) -> Option<OrientedBox> {
        let rotation = Rot { cos: self.normals[1].x, sin: self.normals[1].y };
        let pose = Transform { position: self.centroid, rotation };
        let Self { half_extents, is_offset, .. } = *self;
        self.is_box().then_some(OrientedBox { pose, half_extents, is_offset })
    }

    #[inline]
    pub(crate) fn convex(&self) -> Convex<'_> {
        Convex { vertices: self.vertices(), normals: self.normals(), radius: self.radius }
    }
}
