//! One joint, as a world keeps it.

use glam::Vec2;

use super::{ANGLE, JointDef, JointEvent, JointKind, JointLayout, RowFlags, winding};
use crate::id::{BodyId, JointId};
use crate::math::{Rot, Transform};
use crate::model::{Bodies, BodyFlags};
use crate::simd::prefetch;
use crate::storage::NONE;

/// The accumulated impulses of one degree of freedom's spring, motor, lower limit and upper limit.
pub(crate) type DriveImpulses = [f32; 4];

/// A joint's record. The fields that a step reads for every joint come first, to touch fewer cache
/// lines.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Joint {
    pub bodies: [BodyId; 2],
    pub layout: JointLayout,
    pub collide_connected: bool,
    /// The joint's local frames, each relative to its body's origin.
    pub frames: [Transform; 2],
    /// The frequency and damping ratio of the locks and limits.
    pub tuning: [f32; 2],
    /// The lock row's impulse on each degree of freedom, in the last sub-step.
    pub lock_impulses: [f32; 3],
    /// The total linear impulse on the second body in the last sub-step.
    pub linear_impulse: Vec2,
    /// One over the length of the sub-step that the impulses belong to. It converts them to forces.
    pub inverse_h: f32,
    pub drive_impulses: [DriveImpulses; 3],
    /// For a hinge with limits, its angle after the last step, with its whole turns.
    pub last_angle: Option<f32>,
    pub kind: JointKind,
    /// The force and the torque above which the joint reports an event.
    pub thresholds: [f32; 2],
    pub user_data: u64,
    /// The joint's index in the list of awake joints, or [`NONE`].
    pub(super) awake_index: u32,
    /// Its index in each body's list of joints.
    pub body_indices: [u32; 2],
}

impl Joint {
    /// Starts to load what the solver needs of a joint without drives.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(
            std::ptr::from_ref(self).cast::<[u8; std::mem::offset_of!(Joint, drive_impulses)]>(),
        );
    }

    pub fn new(def: &JointDef, frames: [Transform; 2]) -> Self {
        let joint_type = def.kind.joint_type();
        let mut joint = Self {
            bodies: [def.body_a, def.body_b],
            layout: JointLayout { joint_type, rows: Default::default(), has_threshold: false },
            collide_connected: def.collide_connected,
            frames,
            tuning: [def.constraint_hertz, def.constraint_damping_ratio],
            lock_impulses: [0.0; 3],
            linear_impulse: Vec2::ZERO,
            inverse_h: 0.0,
            drive_impulses: Default::default(),
            last_angle: None,
            kind: def.kind,
            thresholds: [def.force_threshold, def.torque_threshold],
            user_data: def.user_data,
            awake_index: NONE,
            body_indices: [NONE; 2],
        };
        joint.update_layout();
        joint
    }

    /// Recomputes the layout after a change of settings, and zeroes the impulses of rows that no
    /// longer exist.
    pub fn update_layout(&mut self) {
        self.layout.rows = self.kind.freedoms().map(|freedom| freedom.rows);
        self.layout.has_threshold = self.thresholds.iter().any(|&threshold| threshold < f32::MAX);
        self.keep_impulses(self.layout.rows);
        self.last_angle = self.last_angle.filter(|_| self.layout.has_angle_limit());
    }

    pub fn clear_impulses(&mut self) {
        self.keep_impulses(Default::default());
        self.linear_impulse = Vec2::ZERO;
    }

    /// Zeroes the impulse of every row that is not in `rows`.
    fn keep_impulses(&mut self, rows: [RowFlags; 3]) {
        let freedoms = self.lock_impulses.iter_mut().zip(&mut self.drive_impulses);
        for ((lock, drives), rows) in freedoms.zip(rows) {
            let owners = [
                RowFlags::LOCK,
                RowFlags::SPRING,
                RowFlags::MOTOR,
                RowFlags::LIMIT,
                RowFlags::LIMIT,
            ];
            let impulses = std::iter::once(lock).chain(drives).zip(owners);
            impulses.filter(|&(_, row)| !rows.contains(row)).for_each(|(it, _)| *it = 0.0);
        }
    }

    /// Whether the joint has anything to act on: both bodies enabled, and one of them dynamic.
    pub fn is_active(&self, bodies: &Bodies) -> bool {
        let [a, b] = self.bodies.map(|body| bodies.motion[body].flags);
        (a & b).contains(BodyFlags::ENABLED) && (a | b).contains(BodyFlags::DYNAMIC)
    }

    pub fn world_frames(&self, bodies: &Bodies) -> [Transform; 2] {
        [0, 1].map(|side| bodies.transform(self.bodies[side]) * self.frames[side])
    }

    /// The direction in the world that the joint slides along, given the first frame's rotation.
    #[inline]
    pub fn axis(&self, frame_a: Rot) -> Vec2 {
        match &self.kind {
            JointKind::Pogo(pogo) => pogo.normal.normalize_or_zero(),
            _ => frame_a.x_axis(),
        }
    }

    /// The position of each degree of freedom, at the bodies' current poses.
    pub fn coordinates(&self, bodies: &Bodies) -> [f32; 3] {
        let [a, b] = self.world_frames(bodies);
        let (gap, axis) = (b.position - a.position, self.axis(a.rotation));
        let angle = self.with_turns((a.rotation.inverse() * b.rotation).angle());
        match self.kind {
            JointKind::Distance(_) => [gap.length(), 0.0, angle],
            _ => [axis.dot(gap), axis.perp_dot(gap), angle],
        }
    }

    /// Adds to an `angle` from −π to π the whole turns that a hinge with limits has made.
    pub fn with_turns(&self, angle: f32) -> f32 {
        match self.kind {
            JointKind::Revolute(it) if it.enable_limit => {
                winding::follow(angle, self.last_angle, [it.lower_angle, it.upper_angle])
            }
            _ => angle,
        }
    }

    /// The event for a force and a torque, if one passes its threshold.
    #[inline]
    pub fn event(&self, id: JointId, [force, torque]: [f32; 2]) -> Option<JointEvent> {
        let event = JointEvent { joint: id, user_data: self.user_data, force, torque };
        (self.layout.has_threshold && (force > self.thresholds[0] || torque > self.thresholds[1]))
            .then_some(event)
    }

    pub fn spring_impulse(&self, freedom: usize) -> f32 {
        self.drive_impulses[freedom][0]
    }

    pub fn motor_force(&self, freedom: usize) -> f32 {
        self.drive_impulses[freedom][1] * self.inverse_h
    }

    /// The torque on the second body, not counting the moment of the force at its anchor.
    pub fn torque(&self) -> f32 {
        let [spring, motor, lower, upper] = self.drive_impulses[ANGLE];
        (self.lock_impulses[ANGLE] + spring + motor + lower + upper) * self.inverse_h
    }
}
