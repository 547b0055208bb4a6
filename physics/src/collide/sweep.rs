use glam::Vec2;

use crate::geometry::Geometry;
use crate::math::{Aabb, Rot, Transform, both};

/// The motion of a body over a step. Its centre of mass moves in a straight line, and it turns the
/// short way about that centre, both at a constant rate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "b2Sweep")]
pub struct Sweep {
    /// The centre of mass in the body's frame.
    pub local_center: Vec2,
    /// The centre of mass in the world at the start.
    pub start_center: Vec2,
    /// The centre of mass in the world at the end.
    pub end_center: Vec2,
    /// The rotation at the start.
    pub start_rotation: Rot,
    /// The rotation at the end.
    pub end_rotation: Rot,
}

impl Sweep {
    /// The motion from one pose to another of a body whose centre of mass is at `local_center`.
    pub fn new(start: Transform, end: Transform, local_center: impl Into<Vec2>) -> Self {
        let local_center = local_center.into();
        Self {
            local_center,
            start_center: start.world_point(local_center),
            end_center: end.world_point(local_center),
            start_rotation: start.rotation,
            end_rotation: end.rotation,
        }
    }

    /// A body that stays where it is.
    pub fn stationary(transform: Transform) -> Self {
        Self::new(transform, transform, Vec2::ZERO)
    }

    /// The pose a fraction `t` of the way through.
    #[doc(alias = "b2GetSweepTransform")]
    pub fn transform(&self, t: f32) -> Transform {
        let (center, rotation) = self.center_and_rotation(t);
        Transform { position: center - rotation * self.local_center, rotation }
    }

    /// The part between two fractions.
    pub(crate) fn part(&self, fractions: [f32; 2]) -> Self {
        let [(start_center, start_rotation), (end_center, end_rotation)] =
            both(fractions, |t| self.center_and_rotation(t));
        Self { start_center, end_center, start_rotation, end_rotation, ..*self }
    }

    /// The velocity, per whole sweep, of the body's point that is at `point` at a fraction `t`.
    pub(crate) fn velocity_at(&self, t: f32, point: Vec2) -> Vec2 {
        let motion = SweepMotion::new(self, point);
        motion.velocity - motion.spin * motion.center(t).perp()
    }

    #[inline]
    fn center_and_rotation(&self, t: f32) -> (Vec2, Rot) {
        if t == 1.0 {
            (self.end_center, self.end_rotation)
        } else if t == 0.0 {
            (self.start_center, self.start_rotation)
        } else {
            let motion = SweepMotion::new(self, Vec2::ZERO);
            (motion.center(t), motion.rotation(t))
        }
    }

    /// How far the centre of mass moves.
    pub(crate) fn translation(&self) -> Vec2 {
        self.end_center - self.start_center
    }

    /// A box that contains `geometry`, a shape of the body, throughout the sweep.
    pub(crate) fn bounds(&self, geometry: &Geometry) -> Aabb {
        let [start, end] = both([0.0, 1.0], |t| geometry.aabb(self.transform(t)));
        // A point at radius r that rotates by θ leaves its chord by at most r·θ²/8. Up to half a
        // turn, that is less than r·(1 − cos θ).
        let bulge = 1.0 - (self.start_rotation.inverse() * self.end_rotation).cos;
        start.union(end).expanded(bulge.abs() * geometry.extent(self.local_center).max)
    }
}

/// A [`Sweep`] as a start pose with constant linear and angular velocities. Time runs from 0 to 1
/// over the sweep.
pub(super) struct SweepMotion {
    pub local_center: Vec2,
    start_center: Vec2,
    start_rotation: Rot,
    pub velocity: Vec2,
    pub spin: f32,
}

impl SweepMotion {
    /// Positions are measured from `origin`, which keeps their precision if it is near.
    pub fn new(sweep: &Sweep, origin: Vec2) -> Self {
        let Sweep { local_center, start_center, end_center, start_rotation, end_rotation } = *sweep;
        let turns = start_rotation != end_rotation;
        Self {
            local_center,
            start_center: start_center - origin,
            start_rotation,
            velocity: end_center - start_center,
            spin: if turns { (start_rotation.inverse() * end_rotation).angle() } else { 0.0 },
        }
    }

    pub fn center(&self, t: f32) -> Vec2 {
        self.start_center + t * self.velocity
    }

    fn rotation(&self, t: f32) -> Rot {
        let angle = t * self.spin;
        if angle == 0.0 {
            self.start_rotation
        } else {
            Rot::from_angle(angle) * self.start_rotation
        }
    }

    pub fn transform(&self, t: f32) -> Transform {
        let rotation = self.rotation(t);
        Transform { position: self.center(t) - rotation * self.local_center, rotation }
    }
}
