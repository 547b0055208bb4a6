//! Computes a body's mass and extents from its shapes.

use glam::Vec2;

use super::{Bodies, BodyFlags};
use crate::error::check;
use crate::geometry::MassData;
use crate::id::{BodyId, ShapeId};
use crate::math::{max, min};
use crate::model::{BodyType, Shapes};

impl Bodies {
    /// Gives the body the mass of its shapes if it is dynamic, and none otherwise.
    pub fn take_mass_from_shapes(&mut self, id: BodyId, shapes: &Shapes) {
        let first = self.poses[id].first_shape.filter(|_| self.motion[id].is(BodyFlags::DYNAMIC));
        let parts = shapes.ring(first).map(|shape| shapes.mass_data(shape));
        let (mass, moment) = parts.clone().fold((0.0, Vec2::ZERO), |(mass, moment), part| {
            (mass + part.mass, moment + part.mass * part.center)
        });
        let center = if mass > 0.0 { moment / mass } else { Vec2::ZERO };
        // The parallel axis theorem.
        let rotational_inertia = parts.fold(0.0, |sum, part| {
            sum + part.rotational_inertia + part.mass * part.center.distance_squared(center)
        });
        self.set_mass(id, MassData { mass, center, rotational_inertia }, shapes);
    }

    pub fn set_mass(&mut self, id: BodyId, data: MassData, shapes: &Shapes) {
        self.info[id].mass = data.mass;
        self.info[id].rotational_inertia = data.rotational_inertia;
        self.invert_mass(id);

        if data.center != self.poses[id].local_center {
            let (transform, old_center) = (self.transform(id), self.motion[id].center);
            self.poses[id].local_center = data.center;
            self.set_transform(id, transform);
            // The stored velocity is that of the centre of mass, which has moved within the body.
            // Add ω × the shift, so that the body's motion is unchanged.
            let motion = &mut self.motion[id];
            let change = self.poses[id].angular_velocity * (motion.center - old_center).perp();
            motion.velocity += motion.unlocked(change);
        }
        self.measure_extents(id, shapes);
    }

    /// Sets `min_extent` and `max_extent` from the solid shapes, or from the sensors if the body
    /// has no solid shape.
    pub fn measure_extents(&mut self, id: BodyId, shapes: &Shapes) {
        let pose = &mut self.poses[id];
        (pose.min_extent, pose.max_extent) = (check::HUGE, 0.0);
        if self.motion[id].body_type() != BodyType::Static {
            let has_no_solid = shapes.solids(pose.first_shape).next().is_none();
            let counts = |&shape: &ShapeId| has_no_solid || !shapes.info[shape].is_sensor();
            for shape in shapes.ring(pose.first_shape).filter(counts) {
                let extent = shapes.geometry[shape].extent(pose.local_center);
                pose.min_extent = min(pose.min_extent, extent.min);
                pose.max_extent = max(pose.max_extent, extent.max);
            }
        }
    }

    /// Derives the inverses that the solver uses. A mass or inertia of zero gets an inverse of
    /// zero, so it acts as infinite.
    pub fn invert_mass(&mut self, id: BodyId) {
        let invert = |value: f32| if value > 1e-30 { 1.0 / value } else { 0.0 };
        let (motion, info) = (&mut self.motion[id], &self.info[id]);
        motion.inverse_mass = invert(info.mass);
        let turns = !motion.is(BodyFlags::LOCK_ANGLE);
        self.poses[id].inverse_inertia = if turns { invert(info.rotational_inertia) } else { 0.0 };
    }
}
