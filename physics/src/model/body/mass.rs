//! Computes a body's mass and extents from its shapes.
//!
//! A body of few shapes is summed again at each edit. One of many keeps running sums from its first
//! edit until the next step, which then measures its extents once.

use glam::Vec2;

use super::mass_sums::MassSums;
use super::{Bodies, BodyFlags};
use crate::error::check;
use crate::geometry::MassData;
use crate::id::{BodyId, ShapeId};
use crate::math::{max, min};
use crate::model::{BodyType, Shapes};

/// A body with more shapes than this keeps running sums.
const FEW_SHAPES: usize = 32;

impl Bodies {
    /// Gives the body the mass of its shapes if it is dynamic, and none otherwise.
    pub fn take_mass_from_shapes(&mut self, id: BodyId, shapes: &Shapes) {
        let is_dynamic = self.motion[id].is(BodyFlags::DYNAMIC);
        if is_dynamic && let Some(sums) = self.running_sums(id, shapes) {
            let data = sums.total();
            return self.set_mass(id, data, shapes);
        }
        let first = self.poses[id].first_shape.filter(|_| is_dynamic);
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

    /// Adds a shape to its body's running sums, if there are any, or takes it out. Every change to a
    /// shape's mass must be counted.
    pub fn count_mass(&mut self, shape: ShapeId, is_added: bool, shapes: &Shapes) {
        if let Some(sums) = self.reshaped.get_mut(&shapes.info[shape].body) {
            sums.count(shapes.mass_data(shape), is_added);
        }
    }

    /// The sums of a body that has many shapes and is not static.
    fn running_sums(&mut self, id: BodyId, shapes: &Shapes) -> Option<&MassSums> {
        let ring = shapes.ring(self.poses[id].first_shape);
        if self.motion[id].body_type() == BodyType::Static {
            return None;
        }
        ring.clone().nth(FEW_SHAPES)?;
        Some(
            self.reshaped
                .entry(id)
                .or_insert_with(|| ring.map(|it| shapes.mass_data(it)).collect()),
        )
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
        self.update_extents(id, shapes);
    }

    /// Measures a body after an edit: now, or at the next step if it has many shapes.
    pub fn update_extents(&mut self, id: BodyId, shapes: &Shapes) {
        if self.running_sums(id, shapes).is_none() {
            self.measure_extents(id, shapes);
        }
    }

    /// Measures the bodies that [`Self::update_extents`] has put off, and drops their sums.
    pub fn measure_reshaped(&mut self, shapes: &Shapes) {
        let mut reshaped = std::mem::take(&mut self.reshaped);
        for (id, _) in reshaped.drain() {
            if self.ids.contains_key(id) {
                self.measure_extents(id, shapes);
            }
        }
        self.reshaped = reshaped;
    }

    /// A body's `min_extent`, for code that may run between an edit and the next step.
    #[inline]
    pub fn min_extent(&self, id: BodyId, shapes: &Shapes) -> f32 {
        let is_stale = self.reshaped.contains_key(&id);
        if is_stale { self.extents(id, shapes).0 } else { self.poses[id].min_extent }
    }

    pub fn measure_extents(&mut self, id: BodyId, shapes: &Shapes) {
        (self.poses[id].min_extent, self.poses[id].max_extent) = self.extents(id, shapes);
    }

    /// The least and the greatest extent of the solid shapes, or of the sensors if the body has no
    /// solid shape.
    fn extents(&self, id: BodyId, shapes: &Shapes) -> (f32, f32) {
        let pose = &self.poses[id];
        let first = pose.first_shape.filter(|_| self.motion[id].body_type() != BodyType::Static);
        let has_no_solid = shapes.solids(first).next().is_none();
        let counts = |&shape: &ShapeId| has_no_solid || !shapes.info[shape].is_sensor();
        shapes.ring(first).filter(counts).fold((check::HUGE, 0.0), |(least, greatest), shape| {
            let extent = shapes.geometry[shape].extent(pose.local_center);
            (min(least, extent.min), max(greatest, extent.max))
        })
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
