//! The constraint rows of each kind of joint. Lock rows are solved last, so that they take priority
//! over springs, motors and limits.

use super::batch::JointDrives;
use super::rows::{JointConstraints, outlined};
use crate::model::{ANGLE, JointLayout, JointType, RowFlags, X, Y};
use crate::simd::*;

/// Anchors closer than this have no direction between them.
const MIN_LENGTH: f32 = 1e-9;

impl<S: Simd> JointConstraints<'_, S> {
    /// Runs the current pass on the batch. `drives` is `Some` only if the layout [has
    /// drives](JointLayout::has_drives).
    #[inline(always)]
    pub fn solve(
        &mut self,
        layout: &JointLayout,
        locks: &mut [Lanes; 3],
        drives: Option<&mut JointDrives>,
    ) {
        let rows = layout.rows;
        match (layout.joint_type, drives) {
            (JointType::Revolute | JointType::Weld | JointType::Motor, drives) => {
                self.point_joint(rows, locks, drives)
            }
            (JointType::Prismatic | JointType::Wheel, drives) => {
                self.sliding_joint(rows, locks, drives)
            }
            (JointType::Distance, Some(drives)) => self.distance_joint(rows, locks, drives),
            (JointType::Mover, Some(drives)) => self.mover_joint(drives),
            (JointType::Pogo, Some(drives)) => self.pogo_joint(rows, drives),
            (JointType::Filter, _) | (_, None) => {}
        }
    }

    /// Revolute, weld and motor joints: rows on the relative angle, and a point-to-point constraint
    /// between the anchors.
    #[inline(always)]
    fn point_joint(
        &mut self,
        rows: [RowFlags; 3],
        locks: &mut [Lanes; 3],
        drives: Option<&mut JointDrives>,
    ) {
        if rows[ANGLE].contains(RowFlags::LOCK) {
            self.lock(self.angular_jacobian(), self.angle(), &mut locks[ANGLE]);
        }
        if let Some([x, y, angle]) = drives {
            self.drive_angle(rows[ANGLE], angle);
            self.drive_point(rows[X], x, y);
        }
        if rows[X].contains(RowFlags::LOCK) {
            outlined!(self.simd, self.lock_point(locks));
        }
    }

    /// Prismatic and wheel joints. A wheel joint is a prismatic joint without the angular lock.
    #[inline(always)]
    fn sliding_joint(
        &mut self,
        rows: [RowFlags; 3],
        locks: &mut [Lanes; 3],
        drives: Option<&mut JointDrives>,
    ) {
        let axis = self.axis();
        if let Some([slide, _, angle]) = drives {
            if rows[ANGLE].contains(RowFlags::MOTOR) {
                self.motor(self.angular_jacobian(), angle);
            }
            self.drive(self.sliding_jacobian(axis), self.separation.dot(axis), rows[X], slide);
        }
        let normal = axis.right();
        if rows[ANGLE].contains(RowFlags::LOCK) {
            self.lock_prismatic(normal, locks);
        } else {
            self.lock(self.sliding_jacobian(normal), self.separation.dot(normal), &mut locks[Y]);
        }
    }

    #[inline(always)]
    fn distance_joint(
        &mut self,
        rows: [RowFlags; 3],
        locks: &mut [Lanes; 3],
        [drive, ..]: &mut JointDrives,
    ) {
        let length = self.separation.dot(self.separation).sqrt();
        let (along, fallback) = (self.separation * (1.0 / length), self.initial_axis());
        let is_apart = length.simd_gt(MIN_LENGTH);
        let axis = self.anchor_jacobian(Vec2x8 {
            x: is_apart.select(along.x, fallback.x),
            y: is_apart.select(along.y, fallback.y),
        });
        if rows[X].contains(RowFlags::LOCK) {
            self.lock(axis, length - drive.target.load(length.simd), &mut locks[X]);
        } else {
            self.drive(axis, length, rows[X], drive);
        }
    }

    #[inline(always)]
    fn mover_joint(&mut self, [x, y, _]: &mut JointDrives) {
        self.motor(self.uniform_jacobian([1.0, 0.0], 0.0), x);
        self.motor(self.uniform_jacobian([0.0, 1.0], 0.0), y);
    }

    #[inline(always)]
    fn pogo_joint(&mut self, rows: [RowFlags; 3], [drive, ..]: &mut JointDrives) {
        let normal = self.initial_axis();
        self.drive(
            self.anchor_jacobian(normal),
            self.separation.dot(normal),
            rows[X] & RowFlags::SPRING,
            drive,
        );
    }
}
