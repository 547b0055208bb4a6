//! Seeded shapes and poses.

use physics::{Capsule, Circle, Geometry, HalfPlane, Polygon, Segment, ShapeType, Transform, Vec2};

use super::oracle::Solid;

/// The types that collide from every side.
pub const TYPES: [ShapeType; 6] = [
    ShapeType::Circle,
    ShapeType::Capsule,
    ShapeType::Box,
    ShapeType::Polygon,
    ShapeType::Segment,
    ShapeType::HalfPlane,
];

/// The types that have an area and a mass.
pub const SOLID_TYPES: [ShapeType; 4] = [TYPES[0], TYPES[1], TYPES[2], TYPES[3]];

/// Every ordered pair of types, except two half-planes.
pub fn type_pairs() -> impl Iterator<Item = (ShapeType, ShapeType)> {
    let pairs = TYPES.into_iter().flat_map(|a| TYPES.map(|b| (a, b)));
    pairs.filter(|&pair| pair != (ShapeType::HalfPlane, ShapeType::HalfPlane))
}

/// Two placed shapes.
#[derive(Debug)]
pub struct Pair {
    pub a: Geometry,
    pub at_a: Transform,
    pub b: Geometry,
    pub at_b: Transform,
}

impl Pair {
    pub fn solids(&self) -> (Solid, Solid) {
        (Solid::new(&self.a, self.at_a), Solid::new(&self.b, self.at_b))
    }
}

pub struct Random {
    rng: fastrand::Rng,
    /// Keeps to a coarse grid and no rotation, where edges are parallel and vertices coincide.
    snapped: bool,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { rng: fastrand::Rng::with_seed(seed), snapped: false }
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        let value = low + (high - low) * self.rng.f32();
        if self.snapped { (2.0 * value).ceil() / 2.0 } else { value }
    }

    pub fn vector(&mut self, reach: f32) -> Vec2 {
        Vec2::new(self.range(-reach, reach), self.range(-reach, reach))
    }

    pub fn angle(&mut self) -> f32 {
        if self.snapped { 0.0 } else { self.range(-3.2, 3.2) }
    }

    pub fn pose(&mut self, reach: f32) -> Transform {
        Transform::new(self.vector(reach), self.angle())
    }

    pub fn shape(&mut self, shape_type: ShapeType) -> Geometry {
        loop {
            let [a, b] = [self.vector(1.0), self.vector(1.0)];
            let [size, other_size] = [self.range(0.05, 1.0), self.range(0.05, 1.0)];
            let rounding = if self.rng.bool() { 0.0 } else { self.range(0.01, 0.4) };
            let round = |polygon: Polygon| polygon.rounded(rounding).unwrap().into();
            let shape = match shape_type {
                ShapeType::Circle => Circle::new(a, size).map(Into::into),
                ShapeType::Capsule => Capsule::new(a, b, size).map(Into::into),
                ShapeType::Segment => Segment::new(a, b).map(Into::into),
                ShapeType::HalfPlane => HalfPlane::from_points(a, b).map(Into::into),
                ShapeType::Box if self.rng.bool() => Polygon::make_box(size, other_size).map(round),
                ShapeType::Box => {
                    Polygon::make_offset_box(size, other_size, a, self.angle()).map(round)
                }
                ShapeType::Polygon => {
                    let points: Vec<_> =
                        (0..self.rng.usize(3..14)).map(|_| self.vector(1.2)).collect();
                    Polygon::from_points(&points).map(round)
                }
                other => panic!("no generator for {other:?}"),
            };
            if let Ok(shape) = shape {
                return shape;
            }
        }
    }

    /// A quarter of the pairs are snapped to a grid, and half are moved until they nearly touch.
    pub fn pair(&mut self, (type_a, type_b): (ShapeType, ShapeType)) -> Pair {
        let kind = self.rng.u8(0..8);
        self.snapped = kind == 0 || kind == 4;
        let (a, b) = (self.shape(type_a), self.shape(type_b));
        let mut pair = Pair { a, at_a: self.pose(1.5), b, at_b: self.pose(1.5) };
        self.snapped = false;
        if kind >= 4 {
            let (a, b) = pair.solids();
            let (gap, axis) = a.widest_gap(&b);
            pair.at_b.position += (self.range(-0.03, 0.04) - gap as f32) * axis.as_vec2();
        }
        pair
    }
}
