//! Triangulation by ear clipping.

use glam::Vec2;

use crate::geometry::orient2d;

/// Cuts triangles off a simple anticlockwise outline until none is left, in quadratic time.
///
/// Each item is the indices `[previous, tip, next]` of an *ear*: a convex corner whose triangle
/// holds no other corner. The ear with the shortest diagonal goes first, which avoids slivers.
pub(super) struct Ears<'a> {
    points: &'a [Vec2],
    /// The corners that are left, each with the squared length of its diagonal if it is an ear.
    ring: Vec<(usize, Option<f32>)>,
}

impl<'a> Ears<'a> {
    pub fn new(points: &'a [Vec2]) -> Self {
        let mut ears =
            Self { points, ring: (0..points.len()).map(|index| (index, None)).collect() };
        for position in 0..points.len() {
            ears.update_ear(position);
        }
        ears
    }

    fn triangle(&self, position: usize) -> [usize; 3] {
        let count = self.ring.len();
        [count - 1, 0, 1].map(|step| self.ring[(position + step) % count].0)
    }

    /// Works out again whether the corner at `position` in the ring is an ear.
    fn update_ear(&mut self, position: usize) {
        let triangle = self.triangle(position);
        let [a, b, c] = triangle.map(|index| self.points[index]);
        let contains = |p: Vec2| {
            orient2d(c, a, p) >= 0.0 && orient2d(a, b, p) >= 0.0 && orient2d(b, c, p) >= 0.0
        };
        let mut others = self.ring.iter().filter(|(index, _)| !triangle.contains(index));
        let is_ear =
            orient2d(a, b, c) > 0.0 && !others.any(|&(index, _)| contains(self.points[index]));
        self.ring[position].1 = is_ear.then(|| a.distance_squared(c));
    }
}

impl Iterator for Ears<'_> {
    type Item = [usize; 3];

    fn next(&mut self) -> Option<[usize; 3]> {
        let diagonals = self
            .ring
            .iter()
            .enumerate()
            .filter_map(|(position, &(_, diagonal))| Some((position, diagonal?)));
        let (position, _) = diagonals.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let triangle = self.triangle(position);
        self.ring.remove(position);
        let count = self.ring.len();
        self.update_ear((position + count - 1) % count);
        self.update_ear(position % count);
        Some(triangle)
    }
}
