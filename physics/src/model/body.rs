//! The store of bodies, in columns by how often they are read.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use glam::{BVec2, Vec2};

use super::{BodyDef, BodyType, MotionLocks, PushClass, Settings, Shapes};
use crate::error::{Error, Result, check};
use crate::geometry::MassData;
use crate::id::{BodyId, ShapeId};
use crate::math::{Rot, Transform, max, min};
use crate::storage::{Column, Ids, NONE, Scratch, Seldom, fieldwise_clone};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct BodyFlags: u32 {
        const DYNAMIC = 1 << 0;
        const KINEMATIC = 1 << 1;
        const ENABLED = 1 << 2;
        const LOCK_X = 1 << 3;
        const LOCK_Y = 1 << 4;
        const LOCK_ANGLE = 1 << 5;
        const CAN_SLEEP = 1 << 6;
        const BULLET = 1 << 7;
        const FAST_ROTATION = 1 << 8;
        const RECYCLES_CONTACTS = 1 << 9;

        /// Takes part in the next step.
        const AWAKE = 1 << 10;
        /// Told to sleep, and asleep to the user. It takes part in one more step, without moving,
        /// to learn what it touches.
        const DROWSY = 1 << 11;
        /// Changed since the last step in a way that its contacts must be checked for.
        const EDITED = 1 << 12;

        /// On the disc path.
        const DISC = 1 << 13;
        /// A disc that is in the grid, and not parked.
        const IN_GRID = 1 << 14;
        /// On the list of discs that enter the grid at the next step.
        const JOINING = 1 << 15;

        // What a disc's pairs need beyond the bare push. A step skips what no awake disc needs.
        const FILTERED = 1 << 16;
        const ROUGH = 1 << 17;
        const CONTACT_EVENTS = 1 << 18;
        const HIT_EVENTS = 1 << 19;
        const BOUNCY = 1 << 21;
        const SPINS = 1 << 22;
        const DISC_NEEDS = 0b110_1111 << 16;
        /// Only in a step's copy of a disc's flags: a force or damping acts on it.
        const FORCED = 1 << 23;

        /// Has a joint.
        const JOINTED = 1 << 20;
        const DRIVEN = 1 << 24;
        /// Has ground friction.
        const GROUNDED = 1 << 25;
        /// Has a drive that turns it, or that minds which way it faces.
        const HAS_HELM = 1 << 26;
        /// Its helm has work to do.
        const AIMING = 1 << 27;

        // Within a step, why the body has been halted.
        const OUT_OF_BOUNDS = 1 << 30;
        const OVERFLOWED = 1 << 31;
        const ASTRAY = 0b11 << 30;
    }
}

/// All that a step needs of a disc, in one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Motion {
    /// The centre of mass, in the world.
    pub center: Vec2,
    /// What rounding took from `center`. Far from the origin, slow motion lives here.
    pub remainder: Vec2,
    pub velocity: Vec2,
    pub force: Vec2,
    pub inverse_mass: f32,
    pub linear_damping: f32,
    pub gravity_scale: f32,
    pub sleep_threshold: f32,
    /// Seconds for which the body has been slower than `sleep_threshold`.
    pub rest_time: f32,
    pub flags: BodyFlags,
    /// A disc's place in the grid or among the parked; another body's in [`Bodies::awake`].
    pub index: u32,
    /// A sleeper's island, or [`NONE`] if it touches nothing.
    pub island: u32,
}

impl Motion {
    #[inline]
    pub fn is(&self, flags: BodyFlags) -> bool {
        self.flags.intersects(flags)
    }

    /// Enabled, and not static.
    #[inline]
    pub fn can_move(&self) -> bool {
        self.is(BodyFlags::ENABLED) && self.is(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC)
    }

    /// Whether a force or damping acts on the centre.
    #[inline]
    pub fn is_forced(&self) -> bool {
        self.force.x.to_bits() | self.force.y.to_bits() | self.linear_damping.to_bits() != 0
    }

    #[inline]
    pub fn is_asleep(&self) -> bool {
        !self.is(BodyFlags::AWAKE) && self.can_move()
    }

    #[inline]
    pub fn is_awake_to_user(&self) -> bool {
        self.flags & (BodyFlags::AWAKE | BodyFlags::DROWSY) == BodyFlags::AWAKE
    }

    #[inline]
    pub fn body_type(&self) -> BodyType {
        match (self.is(BodyFlags::DYNAMIC), self.is(BodyFlags::KINEMATIC)) {
            (true, _) => BodyType::Dynamic,
            (_, true) => BodyType::Kinematic,
            _ => BodyType::Static,
        }
    }

    pub fn set_body_type(&mut self, body_type: BodyType) {
        self.flags.set(BodyFlags::DYNAMIC, body_type == BodyType::Dynamic);
        self.flags.set(BodyFlags::KINEMATIC, body_type == BodyType::Kinematic);
    }

    pub fn locks(&self) -> MotionLocks {
        MotionLocks {
            linear_x: self.is(BodyFlags::LOCK_X),
            linear_y: self.is(BodyFlags::LOCK_Y),
            angular: self.is(BodyFlags::LOCK_ANGLE),
        }
    }

    pub fn set_locks(&mut self, locks: MotionLocks) {
        self.flags.set(BodyFlags::LOCK_X, locks.linear_x);
        self.flags.set(BodyFlags::LOCK_Y, locks.linear_y);
        self.flags.set(BodyFlags::LOCK_ANGLE, locks.angular);
    }

    /// `vector` without its locked components.
    #[inline]
    pub fn unlocked(&self, vector: Vec2) -> Vec2 {
        if !self.is(BodyFlags::LOCK_X | BodyFlags::LOCK_Y) {
            return vector;
        }
        let locked = BVec2::new(self.is(BodyFlags::LOCK_X), self.is(BodyFlags::LOCK_Y));
        Vec2::select(locked, Vec2::ZERO, vector)
    }

    /// Has the body's helm, if any, look again at its course and facing.
    #[inline]
    pub fn take_new_aim(&mut self) {
        self.flags.set(BodyFlags::AIMING, self.is(BodyFlags::HAS_HELM));
    }

    /// Marks the body as astray if a step's `shift` would take it beyond `bound`, or if that or
    /// `speeds`, the sum of its new velocities, has overflowed. Returns whether it did.
    #[inline(always)]
    pub fn halt_if_astray(&mut self, shift: Vec2, speeds: f32, bound: f32) -> bool {
        // Zero times an overflow is NaN, which fails the comparison.
        let end = (self.center + shift).abs() + 0.0 * speeds;
        if (end.x <= bound) & (end.y <= bound) {
            return false;
        }
        let cause = if end.is_finite() { BodyFlags::OUT_OF_BOUNDS } else { BodyFlags::OVERFLOWED };
        (self.flags, self.rest_time) = ((self.flags - BodyFlags::DROWSY) | cause, 0.0);
        true
    }

    /// Moves the centre, and carries the rounding error to the next move (Kahan's summation).
    #[inline]
    pub fn translate(&mut self, by: Vec2) {
        let wanted = by + self.remainder;
        let center = self.center + wanted;
        self.remainder = wanted - (center - self.center);
        self.center = center;
    }
}

/// What a step also needs of a body that is not a disc.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Frame {
    /// The body's origin and rotation. A disc's origin is its centre, and is not kept here.
    pub transform: Transform,
    pub local_center: Vec2,
    pub angular_velocity: f32,
    pub torque: f32,
    pub inverse_inertia: f32,
    pub angular_damping: f32,
    /// Half the thickness of the thinnest shape.
    pub min_extent: f32,
    /// How far the shapes reach from the centre of mass.
    pub max_extent: f32,
    pub first_shape: Option<ShapeId>,
}

/// What only edits and views need.
#[derive(Clone, Debug)]
pub(crate) struct BodyInfo {
    pub mass: f32,
    /// About the centre of mass.
    pub rotational_inertia: f32,
    pub safety_factor: f32,
    /// Shared, so that cloning does not allocate.
    name: Option<Arc<str>>,
    pub user_data: u64,
}

impl BodyInfo {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    pub fn set_name(&mut self, name: &str) {
        self.name = (!name.is_empty()).then(|| name.into());
    }
}

#[derive(Debug, Default)]
pub(crate) struct Bodies {
    pub ids: Ids<BodyId>,
    pub motion: Column<BodyId, Motion>,
    pub frame: Column<BodyId, Frame>,
    pub info: Seldom<Column<BodyId, BodyInfo>>,
    pub classes: Column<BodyId, PushClass>,
    /// The awake bodies that are not discs.
    pub awake: Vec<BodyId>,
    /// The bodies that have [`BodyFlags::EDITED`].
    edited: Vec<BodyId>,
    least_safety_factor: Option<f32>,
    /// Within a step, whether any body is [`BodyFlags::ASTRAY`].
    pub has_strays: Scratch<AtomicBool>,
}

fieldwise_clone!(
    Bodies: ids, motion, frame, info, classes, awake, edited, least_safety_factor, has_strays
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

    /// Gives an id that has been issued its records.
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

        let frame = Frame {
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
        self.frame.set(id, frame);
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
        if motion.is(BodyFlags::DISC) { motion.center } else { self.frame[id].transform.position }
    }

    #[inline]
    pub fn rotation(&self, id: BodyId) -> Rot {
        self.frame[id].transform.rotation
    }

    #[inline]
    pub fn transform(&self, id: BodyId) -> Transform {
        Transform { position: self.position(id), rotation: self.rotation(id) }
    }

    pub fn set_transform(&mut self, id: BodyId, transform: Transform) {
        self.frame[id].transform = transform;
        self.motion[id].center = transform.world_point(self.frame[id].local_center);
        self.motion[id].remainder = Vec2::ZERO;
    }

    pub fn set_safety_factor(&mut self, id: BodyId, factor: f32) {
        self.info[id].safety_factor = factor;
        self.least_safety_factor = Some(min(factor, self.least_safety_factor()));
    }

    /// No body has ever had a lower one.
    pub fn least_safety_factor(&self) -> f32 {
        self.least_safety_factor.unwrap_or(BodyDef::SAFETY_FACTOR)
    }

    /// Zeroes the velocities that the body's type and locks do not allow.
    pub fn drop_forbidden_motion(&mut self, id: BodyId) {
        let motion = &mut self.motion[id];
        let is_static = motion.body_type() == BodyType::Static;
        motion.velocity = if is_static { Vec2::ZERO } else { motion.unlocked(motion.velocity) };
        if is_static || motion.is(BodyFlags::LOCK_ANGLE) {
            self.frame[id].angular_velocity = 0.0;
        }
    }

    pub fn clear_forces(&mut self, id: BodyId) {
        self.motion[id].force = Vec2::ZERO;
        self.frame[id].torque = 0.0;
    }

    pub fn stop(&mut self, id: BodyId) {
        self.clear_forces(id);
        self.motion[id].velocity = Vec2::ZERO;
        self.frame[id].angular_velocity = 0.0;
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

    pub fn mark_edited(&mut self, id: BodyId) {
        if !self.motion[id].is(BodyFlags::EDITED) {
            self.motion[id].flags.insert(BodyFlags::EDITED);
            self.edited.push(id);
        }
    }

    pub fn clear_edited(&mut self) {
        for id in self.edited.drain(..) {
            self.motion[id].flags.remove(BodyFlags::EDITED);
        }
    }

    /// Gives the body the mass of its shapes if it is dynamic, and none otherwise.
    pub fn take_mass_from_shapes(&mut self, id: BodyId, shapes: &Shapes) {
        let first = self.frame[id].first_shape.filter(|_| self.motion[id].is(BodyFlags::DYNAMIC));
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

        if data.center != self.frame[id].local_center {
            let (transform, old_center) = (self.transform(id), self.motion[id].center);
            self.frame[id].local_center = data.center;
            self.set_transform(id, transform);
            // The velocity is that of the centre of mass, which is now another point of the body.
            let motion = &mut self.motion[id];
            let swing = self.frame[id].angular_velocity * (motion.center - old_center).perp();
            motion.velocity += motion.unlocked(swing);
        }
        self.measure_extents(id, shapes);
    }

    /// Measures the solid shapes, or the sensors of a body that has nothing else.
    pub fn measure_extents(&mut self, id: BodyId, shapes: &Shapes) {
        let frame = &mut self.frame[id];
        (frame.min_extent, frame.max_extent) = (check::HUGE, 0.0);
        if self.motion[id].body_type() != BodyType::Static {
            let is_hollow = shapes.solids(frame.first_shape).next().is_none();
            let counts = |&shape: &ShapeId| is_hollow || !shapes.info[shape].is_sensor();
            for shape in shapes.ring(frame.first_shape).filter(counts) {
                let extent = shapes.geometry[shape].extent(frame.local_center);
                frame.min_extent = min(frame.min_extent, extent.min);
                frame.max_extent = max(frame.max_extent, extent.max);
            }
        }
    }

    /// Derives the inverses that the solver uses. No mass counts as infinite mass.
    pub fn invert_mass(&mut self, id: BodyId) {
        let invert = |value: f32| if value > 1e-30 { 1.0 / value } else { 0.0 };
        let (motion, info) = (&mut self.motion[id], &self.info[id]);
        motion.inverse_mass = invert(info.mass);
        let turns = !motion.is(BodyFlags::LOCK_ANGLE);
        self.frame[id].inverse_inertia = if turns { invert(info.rotational_inertia) } else { 0.0 };
    }
}
