//! Each kind of joint, as a few rows. Its locks come last, so that they win.

use super::batch::Drives;
use super::rows::{Linkage, outlined};
use crate::model::{ANGLE, JointType, Layout, Rows, X, Y};
use crate::simd::*;

/// Anchors closer than this have no direction between them.
const LEAST_LENGTH: f32 = 1e-9;

impl<S: Simd> Linkage<'_, S> {
    /// Only a [driven](Layout::is_driven) layout has `drives`.
    #[inline(always)]
    pub fn solve(&mut self, layout: &Layout, locks: &mut [Lanes; 3], drives: Option<&mut Drives>) {
        let rows = layout.rows;
        match (layout.joint_type, drives) {
            (JointType::Revolute | JointType::Weld | JointType::Motor, drives) => {
                self.pin(rows, locks, drives)
            }
            (JointType::Prismatic | JointType::Wheel, drives) => self.slider(rows, locks, drives),
            (JointType::Distance, Some(drives)) => self.distance(rows, locks, drives),
            (JointType::Mover, Some(drives)) => self.mover(drives),
            (JointType::Pogo, Some(drives)) => self.pogo(rows, drives),
            (JointType::Filter, _) | (_, None) => {}
        }
    }

    /// Revolute, weld and motor joints all act on the angle, and on the anchors as a point.
    #[inline(always)]
    fn pin(&mut self, rows: [Rows; 3], locks: &mut [Lanes; 3], drives: Option<&mut Drives>) {
        if rows[ANGLE].contains(Rows::LOCK) {
            self.lock(self.turning(), self.angle(), &mut locks[ANGLE]);
        }
        if let Some([x, y, angle]) = drives {
            self.drive_angle(rows[ANGLE], angle);
            self.drive_point(rows[X], x, y);
        }
        if rows[X].contains(Rows::LOCK) {
            outlined!(self.simd, self.lock_point(locks));
        }
    }

    /// A wheel joint is a prismatic one that is free to turn.
    #[inline(always)]
    fn slider(&mut self, rows: [Rows; 3], locks: &mut [Lanes; 3], drives: Option<&mut Drives>) {
        let axis = self.axis();
        if let Some([slide, _, angle]) = drives {
            if rows[ANGLE].contains(Rows::MOTOR) {
                self.motor(self.turning(), angle);
            }
            self.drive(self.on_rail(axis), self.gap.dot(axis), rows[X], slide);
        }
        let normal = axis.right();
        if rows[ANGLE].contains(Rows::LOCK) {
            self.lock_to_rail(normal, locks);
        } else {
            self.lock(self.on_rail(normal), self.gap.dot(normal), &mut locks[Y]);
        }
    }

    #[inline(always)]
    fn distance(&mut self, rows: [Rows; 3], locks: &mut [Lanes; 3], [drive, ..]: &mut Drives) {
        let length = self.gap.dot(self.gap).sqrt();
        let (along, fallback) = (self.gap * (1.0 / length), self.fixed_axis());
        let is_apart = length.simd_gt(LEAST_LENGTH);
        let axis = self.between_anchors(Vec2x8 {
            x: is_apart.select(along.x, fallback.x),
            y: is_apart.select(along.y, fallback.y),
        });
        if rows[X].contains(Rows::LOCK) {
            self.lock(axis, length - drive.target.load(length.simd), &mut locks[X]);
        } else {
            self.drive(axis, length, rows[X], drive);
        }
    }

    #[inline(always)]
    fn mover(&mut self, [x, y, _]: &mut Drives) {
        self.motor(self.uniform([1.0, 0.0], 0.0), x);
        self.motor(self.uniform([0.0, 1.0], 0.0), y);
    }

    #[inline(always)]
    fn pogo(&mut self, rows: [Rows; 3], [drive, ..]: &mut Drives) {
        let normal = self.fixed_axis();
        self.drive(
            self.between_anchors(normal),
            self.gap.dot(normal),
            rows[X] & Rows::SPRING,
            drive,
        );
    }
}
