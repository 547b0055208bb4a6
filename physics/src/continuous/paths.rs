//! The paths that the bodies took through a step.

use glam::Vec2;

use crate::collide::Sweep;
use crate::geometry::Geometry;
use crate::id::BodyId;
use crate::math::{Aabb, Rot, max, min};
use crate::model::Bodies;
use crate::solver::Solver;

/// A part of a body's path, over which it moves and turns at a constant rate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub sweep: Sweep,
    /// When it starts and ends, as fractions of the step.
    pub times: [f32; 2],
}

impl Leg {
    pub fn whole_step(sweep: Sweep) -> Self {
        Self { sweep, times: [0.0, 1.0] }
    }

    pub fn duration(&self) -> f32 {
        self.times[1] - self.times[0]
    }

    /// The time at a fraction of this leg.
    pub fn time(&self, fraction: f32) -> f32 {
        self.times[0] + fraction * self.duration()
    }

    /// The fraction of this leg at a time.
    pub fn fraction(&self, time: f32) -> f32 {
        if self.duration() > 0.0 { (time - self.times[0]) / self.duration() } else { 0.0 }
    }

    /// The parts of two legs that lie in the same span of time, if there is one.
    pub fn overlap(&self, other: &Self) -> Option<[Self; 2]> {
        let times = [max(self.times[0], other.times[0]), min(self.times[1], other.times[1])];
        let part = |leg: &Self| {
            if leg.times == times {
                return *leg;
            }
            Self { sweep: leg.sweep.part(times.map(|time| leg.fraction(time))), times }
        };
        (times[0] < times[1]).then(|| [part(self), part(other)])
    }
}

/// How far a body moves and turns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Travel {
    pub translation: Vec2,
    /// How far the turn moves a point at a distance of 1 from the centre.
    pub chord: f32,
}

impl Travel {
    #[inline]
    pub fn new(translation: Vec2, turn: Rot) -> Self {
        Self { translation, chord: (turn.x_axis() - Vec2::X).length() }
    }

    #[inline]
    pub fn of(sweep: &Sweep) -> Self {
        let chord = sweep.end_rotation.x_axis().distance(sweep.start_rotation.x_axis());
        Self { translation: sweep.translation(), chord }
    }

    /// The farthest that a point within `reach` of the centre moves.
    #[inline]
    pub fn distance(self, reach: f32) -> f32 {
        self.translation.length() + self.chord * reach
    }
}

/// Every body's path. Most have one leg, which the solver knows.
#[derive(Clone, Copy)]
pub(crate) struct Paths<'a> {
    pub solver: &'a Solver,
    pub bodies: &'a Bodies,
    /// The legs of the bodies whose paths continuous collision has changed, by body and then by time.
    pub changed: &'a [(BodyId, Leg)],
}

impl<'a> Paths<'a> {
    /// A body's legs, in order.
    #[inline]
    pub fn legs(self, body: BodyId) -> impl Iterator<Item = Leg> + Clone + 'a {
        let changed = self.changed_legs(body);
        let solved = changed.is_empty().then(|| self.solver.sweep(body, self.bodies));
        solved.map(Leg::whole_step).into_iter().chain(changed.iter().map(|entry| entry.1))
    }

    /// How far the solver moved a body.
    #[inline]
    pub fn solved_travel(self, body: BodyId) -> Travel {
        let (translation, turn) = self.solver.travel(body, self.bodies);
        Travel::new(translation, turn)
    }

    /// The move of a body's centre, unless continuous collision has changed its path.
    #[inline]
    pub fn straight_translation(self, body: BodyId) -> Option<Vec2> {
        self.changed_legs(body).is_empty().then(|| self.solver.travel(body, self.bodies).0)
    }

    /// The length of the longest path of a point within `reach` of a body's centre.
    #[inline]
    pub fn length(self, body: BodyId, reach: f32) -> f32 {
        match self.changed_legs(body) {
            [] => self.solved_travel(body).distance(reach),
            legs => legs.iter().map(|(_, leg)| Travel::of(&leg.sweep).distance(reach)).sum(),
        }
    }

    /// A box that holds a shape of `body` throughout the step.
    pub fn bounds(self, body: BodyId, geometry: &Geometry) -> Aabb {
        self.legs(body).fold(Aabb::EMPTY, |bounds, leg| bounds.union(leg.sweep.bounds(geometry)))
    }

    #[inline]
    fn changed_legs(self, body: BodyId) -> &'a [(BodyId, Leg)] {
        let from_body = &self.changed[self.changed.partition_point(|entry| entry.0 < body)..];
        &from_body[..from_body.iter().take_while(|entry| entry.0 == body).count()]
    }
}
