//! The parts of the plane that are known to be hidden from a point: a shadow map in one dimension.
//!
//! The directions from the *eye* are cut into sectors. Each keeps one interval of directions, and a
//! depth beyond which all of that interval is hidden. Intervals that meet are joined, so a wall of many
//! pieces casts one shadow. A sector has one depth, which is too coarse for what stands close behind a
//! long wall, so a few walls are also kept exactly, as *wedges*. The map may fail to hide a box, but never
//! hides one that is in sight.

use arrayvec::ArrayVec;
use glam::Vec2;

use crate::math::{Aabb, max, min};

const SECTOR_COUNT: usize = 64;

/// A whole turn, in the unit of [`angle`].
const TURN: f32 = SECTOR_COUNT as f32;

#[derive(Clone, Copy, Debug)]
struct Sector {
    /// The interval, from 0 at the sector's first side to 1 at its second.
    span: [f32; 2],
    depth: f32,
}

impl Sector {
    const OPEN: Self = Self { span: [1.0, 0.0], depth: f32::INFINITY };

    fn covers(&self, [from, to]: [f32; 2]) -> bool {
        self.span[0] <= from && to <= self.span[1]
    }

    fn add(&mut self, new: Self) {
        let ([from, to], [new_from, new_to]) = (self.span, new.span);
        if self.covers(new.span) && !(new.covers(self.span) && new.depth < self.depth) {
            return;
        }
        if !new.covers(self.span) && new_from <= to && from <= new_to {
            self.span = [min(from, new_from), max(to, new_to)];
            self.depth = max(self.depth, new.depth);
        } else if new_to - new_from >= to - from {
            *self = new;
        }
    }
}

/// The points `p`, measured from the eye, with `normal · p > offset` for each of three sides.
type Wedge = [(Vec2, f32); 3];

#[derive(Debug)]
pub(crate) struct Shadows {
    eye: Vec2,
    wedges: ArrayVec<Wedge, { Self::MAX_WEDGES }>,
    /// `None` until a shadow is added.
    sectors: Option<[Sector; SECTOR_COUNT]>,
}

impl Shadows {
    pub const MAX_WEDGES: usize = 4;

    #[inline]
    pub fn new(eye: Vec2) -> Self {
        Self { eye, wedges: ArrayVec::new(), sectors: None }
    }

    /// Hides what lies between the directions to a wall's ends, and more than `clearance` behind it. The
    /// ends are given from the eye with the right one first, and `normal` points to the eye's side.
    #[inline]
    pub fn add_wedge(&mut self, [right, left]: [Vec2; 2], normal: Vec2, clearance: f32) {
        let behind = (-normal, clearance - normal.dot(right));
        self.wedges.push([behind, (right.perp(), 0.0), (-left.perp(), 0.0)]);
    }

    /// Hides what lies more than `clearance` behind a segment, whose ends are given from the eye with
    /// the right one first. The shadow reaches `overhang` past each end. `error` bounds the rounding
    /// error of the ends.
    pub fn add(&mut self, [right, left]: [Vec2; 2], overhang: f32, clearance: f32, error: f32) {
        let sideways = |end: Vec2| (overhang - error) * end.normalize_or_zero().perp();
        let from = angle(right - sideways(right));
        let to = from + (angle(left + sideways(left)) - from).rem_euclid(TURN);
        // Sides that have crossed give nearly a whole turn.
        if !(0.0..0.75 * TURN).contains(&(to - from)) {
            return;
        }
        // The distance to the segment is convex along it, so it is greatest at a side of a sector.
        let depth_at = |angle: f32| {
            let way = direction(angle).normalize();
            let (right_offset, width) = (right.perp_dot(way), way.perp_dot(left - right));
            let at = |offset: f32| right.lerp(left, min(max(offset / width, 0.0), 1.0));
            let [a, b] = match width > error {
                true => [right_offset - error, right_offset + error].map(at),
                false => [right, left],
            };
            max(a.length_squared(), b.length_squared()).sqrt() + clearance + error
        };
        let sectors = self.sectors.get_or_insert([Sector::OPEN; SECTOR_COUNT]);
        let mut depth = depth_at(from);
        for (index, span) in parts(from, to) {
            let last_depth = std::mem::replace(&mut depth, depth_at(index as f32 + span[1]));
            sectors[index % SECTOR_COUNT].add(Sector { span, depth: max(last_depth, depth) });
        }
    }

    /// Whether all of a box is hidden.
    pub fn hide(&self, aabb: Aabb) -> bool {
        let rounding = 4.0 * f32::EPSILON * aabb.min.abs().max(aabb.max.abs());
        let (low, high) = (aabb.min - self.eye - rounding, aabb.max - self.eye + rounding);
        let is_inside = |&(normal, offset): &(Vec2, f32)| {
            normal.dot(Vec2::select(normal.cmpgt(Vec2::ZERO), low, high)) > offset
        };
        if self.wedges.iter().any(|wedge| wedge.iter().all(is_inside)) {
            return true;
        }
        let Some(sectors) = &self.sectors else { return false };
        let distance_squared = low.max(-high).max(Vec2::ZERO).length_squared();
        if distance_squared == 0.0 || !(low.abs() + high.abs()).element_sum().is_finite() {
            return false;
        }
        // The box spans less than half a turn. Its outermost corners follow from the side it is on.
        let pick = |is_low: bool, is_high: bool, axis: usize, is_else_low: bool| {
            if is_low || !is_high && is_else_low { low[axis] } else { high[axis] }
        };
        let (east, west, north, south) = (low.x > 0.0, high.x < 0.0, low.y > 0.0, high.y < 0.0);
        let right = Vec2::new(pick(south, north, 0, east), pick(east, west, 1, north));
        let left = Vec2::new(pick(north, south, 0, east), pick(west, east, 1, north));
        let from = angle(right);
        parts(from, from + (angle(left) - from).rem_euclid(TURN)).all(|(index, span)| {
            let sector = &sectors[index % SECTOR_COUNT];
            sector.covers(span) && distance_squared > sector.depth * sector.depth
        })
    }
}

/// The sectors between two angles, numbered on past a whole turn, each with its part of the interval.
fn parts(from: f32, to: f32) -> impl Iterator<Item = (usize, [f32; 2])> {
    let span = move |start: f32| [max(from - start, 0.0), min(to - start, 1.0)];
    (from as usize..to as usize + 1).map(move |index| (index, span(index as f32)))
}

/// A measure of direction that grows with the angle, from 0 to [`TURN`]. It is the distance around
/// the square |x| + |y| = 1, which takes no trigonometry.
fn angle(way: Vec2) -> f32 {
    let x = way.x / way.abs().element_sum();
    0.25 * TURN * if way.y >= 0.0 { 1.0 - x } else { 3.0 + x }
}

/// The inverse of [`angle`].
fn direction(angle: f32) -> Vec2 {
    let quarters = angle % TURN / (0.25 * TURN);
    let x = (quarters - 2.0).abs() - 1.0;
    Vec2::new(x, (1.0 - x.abs()).copysign(2.0 - quarters))
}
