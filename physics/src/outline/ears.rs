//! Triangulation by ear clipping.

use glam::Vec2;

use crate::geometry::turn;

/// Cuts triangles off a simple anticlockwise outline until none is left, in quadratic time.
///
/// Each item is the indices `[previous, tip, next]` of an *ear*: a convex corner whose triangle
/// holds no other corner. The ear with the shortest cut goes first, which avoids slivers.
pub(super) struct Ears<'a> {
    points: &'a [Vec2],
    /// The corners that are left, each with the squared length of its cut if it is an ear.
    ring: Vec<(usize, Option<f32>)>,
}

impl<'a> Ears<'a> {
    pub fn new(points: &'a [Vec2]) -> Self {
        let mut ears =
            Self { points, ring: (0..points.len()).map(|index| (index, None)).collect() };
        for place in 0..points.len() {
            ears.examine(place);
        }
        ears
    }

    fn triangle(&self, place: usize) -> [usize; 3] {
        let count = self.ring.len();
        [count - 1, 0, 1].map(|step| self.ring[(place + step) % count].0)
    }

    fn examine(&mut self, place: usize) {
        let triangle = self.triangle(place);
        let [a, b, c] = triangle.map(|index| self.points[index]);
        let holds = |p: Vec2| turn(c, a, p) >= 0.0 && turn(a, b, p) >= 0.0 && turn(b, c, p) >= 0.0;
        let mut others = self.ring.iter().filter(|(index, _)| !triangle.contains(index));
        let is_ear = turn(a, b, c) > 0.0 && !others.any(|&(index, _)| holds(self.points[index]));
        self.ring[place].1 = is_ear.then(|| a.distance_squared(c));
    }
}

impl Iterator for Ears<'_> {
    type Item = [usize; 3];

    fn next(&mut self) -> Option<[usize; 3]> {
        let cuts =
            self.ring.iter().enumerate().filter_map(|(place, &(_, cut))| Some((place, cut?)));
        let (place, _) = cuts.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let triangle = self.triangle(place);
        self.ring.remove(place);
        let count = self.ring.len();
        self.examine((place + count - 1) % count);
        self.examine(place % count);
        Some(triangle)
    }
}
