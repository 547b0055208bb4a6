//! The contact points of the last step as its solver had them, for a world that asks.

use glam::Vec2;

use super::{Model, SweptContact};
use crate::id::ShapeId;
use crate::storage::{NONE, fieldwise_clone, slot};

/// A contact point of the last step, from [`solved_points`](crate::ShapeView::solved_points).
///
/// Its geometry is that at the start of the step. If only continuous collision found it, its point
/// and normal are those of the impact, and its anchors start where the bodies ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SolvedPoint {
    /// The shape that was asked about, and the one that it touched, which may be destroyed since.
    pub shapes: [ShapeId; 2],
    /// The unit normal, from the first shape to the second.
    pub normal: Vec2,
    /// The world point midway between the two surfaces.
    pub point: Vec2,
    /// From each body's centre of mass to the point, along the world's axes.
    pub anchors: [Vec2; 2],
    /// The gap along the normal, in metres: negative where the shapes overlapped.
    pub separation: f32,
    /// How fast the shapes were closing along the normal before the solve, in m/s.
    pub approach_speed: f32,
    /// The normal impulse after each of the solver's passes, summed, in N·s: zero if the gap never
    /// closed. A sub-step has two passes, so this is twice the momentum that a load passed on, and
    /// from once to twice that of a blow. Bounces and [`Push::Block`](crate::Push::Block) add nothing.
    pub total_normal_impulse: f32,
    /// Tells the two points of a pair apart, and stays the same while the same features meet.
    pub id: u16,
    /// Whether the step before had this point too.
    pub persisted: bool,
}

impl SolvedPoint {
    /// A point with no gap, speed or impulse.
    #[inline]
    pub(crate) fn new(shapes: [ShapeId; 2], point: Vec2, normal: Vec2, centers: [Vec2; 2]) -> Self {
        Self {
            shapes,
            normal,
            point,
            anchors: centers.map(|center| point - center),
            separation: 0.0,
            approach_speed: 0.0,
            total_normal_impulse: 0.0,
            id: 0,
            persisted: false,
        }
    }

    fn seen_from(self, shape: ShapeId) -> Self {
        let Self { shapes: [a, b], anchors: [on_a, on_b], normal, .. } = self;
        let swapped = Self { shapes: [b, a], anchors: [on_b, on_a], normal: -normal, ..self };
        if a == shape { self } else { swapped }
    }
}

/// One step's points, with a linked list of them for each shape.
#[derive(Debug, Default)]
struct PointList {
    points: Vec<SolvedPoint>,
    /// For each point, the next point of each of its shapes, or [`NONE`].
    next: Vec<[u32; 2]>,
    /// By a shape's slot, its first point or [`NONE`].
    first: Vec<u32>,
}

fieldwise_clone!(PointList: points, next, first);

impl PointList {
    fn clear(&mut self) {
        for shape in self.points.drain(..).flat_map(|point| point.shapes) {
            self.first[slot(shape) as usize] = NONE;
        }
        self.next.clear();
    }

    #[inline]
    fn push(&mut self, point: SolvedPoint) {
        let index = self.points.len() as u32;
        let link = |shape| std::mem::replace(&mut self.first[slot(shape) as usize], index);
        self.next.push(point.shapes.map(link));
        self.points.push(point);
    }

    fn indices_of(&self, shape: ShapeId) -> impl Iterator<Item = usize> {
        let valid = |index: u32| (index != NONE).then_some(index as usize);
        let first = self.first.get(slot(shape) as usize).copied().and_then(valid);
        // The slot may have passed to a new shape since the step.
        let first = first.filter(|&at| self.points[at].shapes.contains(&shape));
        std::iter::successors(first, move |&at| {
            valid(self.next[at][usize::from(self.points[at].shapes[1] == shape)])
        })
    }

    /// It walks the shorter of the two lists, as the ground's may have thousands of points.
    fn indices_between(&self, [a, b]: [ShapeId; 2]) -> impl Iterator<Item = usize> {
        let fewest = self.indices_of(a).zip(self.indices_of(b)).count();
        let (own, other) = if self.indices_of(a).nth(fewest).is_none() { (a, b) } else { (b, a) };
        self.indices_of(own).filter(move |&at| self.points[at].shapes.contains(&other))
    }
}

#[derive(Debug, Default)]
pub(crate) struct SolvedPoints {
    last: PointList,
    before: PointList,
}

fieldwise_clone!(SolvedPoints: last, before);

impl SolvedPoints {
    /// Starts an empty list for a step.
    pub fn start_step(&mut self, model: &Model) {
        std::mem::swap(&mut self.last, &mut self.before);
        self.last.clear();
        if model.settings.enable_solved_points {
            self.last.first.resize(model.shapes.info.len(), NONE);
        }
    }

    #[inline]
    pub fn push(&mut self, point: SolvedPoint) {
        self.last.push(point);
    }

    /// Adds a collision within the step to the pair's point, or as a new one.
    pub fn add_swept(&mut self, swept: &SweptContact, model: &Model) {
        let SweptContact { shapes, point, normal, approach_speed, normal_impulse, .. } = *swept;
        let known = self.last.indices_between(shapes).next();
        let index = known.unwrap_or_else(|| {
            let centers = shapes.map(|it| model.bodies.motion[model.shapes.info[it].body].center);
            self.push(SolvedPoint {
                approach_speed,
                ..SolvedPoint::new(shapes, point, normal, centers)
            });
            self.last.points.len() - 1
        });
        self.last.points[index].total_normal_impulse += normal_impulse;
    }

    pub fn of(&self, shape: ShapeId) -> impl Iterator<Item = SolvedPoint> {
        self.last.indices_of(shape).map(move |at| {
            let point = self.last.points[at];
            let mut earlier = self.before.indices_between(point.shapes);
            let persisted =
                point.persisted || earlier.any(|it| self.before.points[it].id == point.id);
            SolvedPoint { persisted, ..point }.seen_from(shape)
        })
    }
}
