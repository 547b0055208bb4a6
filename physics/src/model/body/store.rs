//! The store of bodies, with a column for each of their records.

use std::sync::atomic::AtomicBool;

use glam::Vec2;

use super::mass_sums::MassSums;
use super::{BodyFlags, BodyInfo, Motion, PoseData};
use crate::error::{Error, Result, check};
use crate::id::BodyId;
use crate::math::{Rot, Transform, min};
use crate::model::{BodyDef, BodyType, PushClass, Settings};
use crate::storage::{Column, Ids, Lookup, NONE, Scratch, fieldwise_clone};

/// Every body's records, in columns indexed by id.
#[derive(Debug, Default)]
pub(crate) struct Bodies {
    pub ids: Ids<BodyId>,
    pub motion: Column<BodyId, Motion>,
    pub poses: Column<BodyId, PoseData>,
    pub info: Column<BodyId, BodyInfo>,
    pub classes: Column<BodyId, PushClass>,
    /// The friction and restitution of each disc that has either. They are copied here because its
    /// shape's record is slower to read.
    pub surfaces: Column<BodyId, [f32; 2]>,
    /// The awake bodies that are not discs.
    pub awake: Vec<BodyId>,
    /// The bodies that have [`BodyFlags::EDITED`].
    edited: Vec<BodyId>,
    /// The bodies of many shapes whose shapes have been edited since the last step. Their extents are
    /// out of date until the next.
    pub(super) reshaped: Lookup<BodyId, MassSums>,
    min_safety_factor: Option<f32>,
    /// Within a step, whether any body is [`BodyFlags::INVALID`].
    pub has_invalid: Scratch<AtomicBool>,
}

fieldwise_clone!(
    Bodies: ids, motion, poses, info, classes, surfaces, awake, edited, reshaped,
    min_safety_factor, has_invalid
);

impl Bodies {
    #[inline]
    pub fn check(&self, id: BodyId) -> Result<BodyId> {
        if self.ids.contains_key(id) { Ok(id) } else { Err(Error::StaleBody(id)) }
    }

    /// Adds a body that is not yet awake.
    pub fn insert(&mut self, def: &BodyDef, settings: &Settings) -> BodyId {
        let id = self.ids.issue();
        self.fill(id, def, settings);
        self.mark_edited(id);
        id
    }

    /// Writes the records for an id that has already been issued.
    pub fn fill(&mut self, id: BodyId, def: &BodyDef, settings: &Settings) {
        let mut motion = Motion {
            center: def.position,
            remainder: Vec2::ZERO,
            velocity: settings.limit_speed(def.linear_velocity),
            force: Vec2::ZERO,
            inverse_mass: 0.0,
            linear_damping: def.linear_damping,
            gravity_scale: def.gravity_scale,
            sleep_threshold: def.sleep_threshold.unwrap_or(0.05 * settings.length_scale),
            rest_time: 0.0,
            flags: BodyFlags::empty(),
            index: NONE,
            island: NONE,
        };
        motion.set_body_type(def.body_type);
        motion.set_locks(def.motion_locks);
        motion.flags.set(BodyFlags::ENABLED, def.enabled);
        motion.flags.set(BodyFlags::CAN_SLEEP, def.enable_sleep);
        motion.flags.set(BodyFlags::BULLET, def.bullet);
        motion.flags.set(BodyFlags::FAST_ROTATION, def.allow_fast_rotation);
        motion.flags.set(BodyFlags::RECYCLES_CONTACTS, def.enable_contact_recycling);
        self.motion.set(id, motion);

        let pose = PoseData {
            transform: Transform::new(def.position, def.angle),
            local_center: Vec2::ZERO,
            angular_velocity: def.angular_velocity,
            torque: 0.0,
            inverse_inertia: 0.0,
            angular_damping: def.angular_damping,
            min_extent: check::HUGE,
            max_extent: 0.0,
            first_shape: None,
        };
        self.poses.set(id, pose);
        self.classes.set(id, def.push_class);
        let (name, user_data) = (None, def.user_data);
        self.info.set(
            id,
            BodyInfo { mass: 0.0, rotational_inertia: 0.0, safety_factor: 0.0, name, user_data },
        );
        self.info[id].set_name(&def.name);
        self.set_safety_factor(id, def.safety_factor);
        self.drop_forbidden_motion(id);
    }

    #[inline]
    pub fn position(&self, id: BodyId) -> Vec2 {
        let motion = &self.motion[id];
        if motion.is(BodyFlags::DISC) { motion.center } else { self.poses[id].transform.position }
    }

    #[inline]
    pub fn rotation(&self, id: BodyId) -> Rot {
        self.poses[id].transform.rotation
    }

    #[inline]
    pub fn transform(&self, id: BodyId) -> Transform {
        Transform { position: self.position(id), rotation: self.rotation(id) }
    }

    pub fn set_transform(&mut self, id: BodyId, transform: Transform) {
        self.poses[id].transform = transform;
        self.motion[id].center = transform.world_point(self.poses[id].local_center);
        self.motion[id].remainder = Vec2::ZERO;
    }

    pub fn set_safety_factor(&mut self, id: BodyId, factor: f32) {
        self.info[id].safety_factor = factor;
        self.min_safety_factor = Some(min(factor, self.min_safety_factor()));
    }

    /// A lower bound on every body's safety factor. It never rises, even when bodies are destroyed.
    pub fn min_safety_factor(&self) -> f32 {
        self.min_safety_factor.unwrap_or(BodyDef::SAFETY_FACTOR)
    }

    /// Zeroes the velocities that the body's type and locks do not allow.
    pub fn drop_forbidden_motion(&mut self, id: BodyId) {
        let motion = &mut self.motion[id];
        let is_static = motion.body_type() == BodyType::Static;
        motion.velocity = if is_static { Vec2::ZERO } else { motion.unlocked(motion.velocity) };
        if is_static || motion.is(BodyFlags::LOCK_ANGLE) {
            self.poses[id].angular_velocity = 0.0;
        }
    }

    pub fn clear_forces(&mut self, id: BodyId) {
        self.motion[id].force = Vec2::ZERO;
        self.poses[id].torque = 0.0;
    }

    pub fn stop(&mut self, id: BodyId) {
        self.clear_forces(id);
        self.motion[id].velocity = Vec2::ZERO;
        self.poses[id].angular_velocity = 0.0;
    }

    pub fn list_as_awake(&mut self, id: BodyId) {
        self.motion[id].index = self.awake.len() as u32;
        self.awake.push(id);
    }

    pub fn unlist_as_awake(&mut self, id: BodyId) {
        let index = self.motion[id].index;
        self.awake.swap_remove(index as usize);
        if let Some(&moved) = self.awake.get(index as usize) {
            self.motion[moved].index = index;
        }
    }

    /// The distance beyond which a body's move in a step is *fast*.
    #[inline]
    pub fn fast_distance(&self, id: BodyId) -> f32 {
        self.info[id].safety_factor * self.poses[id].min_extent
    }

    pub fn mark_edited(&mut self, id: BodyId) {
        if !self.motion[id].is(BodyFlags::EDITED) {
            self.motion[id].flags.insert(BodyFlags::EDITED);
            self.edited.push(id);
        }
    }

    /// Whether any body has been edited since the last step.
    pub fn has_edits(&self) -> bool {
        !self.edited.is_empty()
    }

    pub fn clear_edited(&mut self) {
        for id in self.edited.drain(..) {
            self.motion[id].flags.remove(BodyFlags::EDITED);
        }
    }
}
