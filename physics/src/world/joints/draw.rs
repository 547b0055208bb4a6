//! Debug drawing of joints.

use glam::Vec2;

use crate::math::{Aabb, Rot};
use crate::model::{ANGLE, BodyFlags, Joint, JointType, RowFlags, X};
use crate::world::{DebugDraw, DrawRole, World};

impl World {
    /// Draws the joints whose bodies are both enabled, and which reach into `view`.
    pub(in crate::world) fn draw_joints(&self, canvas: &mut (impl DebugDraw + ?Sized), view: Aabb) {
        let (bodies, joints) = (&self.model.bodies, &self.model.joints);
        for joint in joints.ids.keys().map(|id| &joints.records[id]) {
            if joint.bodies.iter().all(|&body| bodies.motion[body].is(BodyFlags::ENABLED)) {
                self.draw_joint(canvas, joint, view);
            }
        }
    }

    /// Draws the anchors with a line between them, and marks the limits.
    fn draw_joint(&self, canvas: &mut (impl DebugDraw + ?Sized), joint: &Joint, view: Aabb) {
        // A mover ignores its anchors.
        if joint.layout.joint_type == JointType::Mover {
            return;
        }
        let size = 0.25 * self.length_scale();
        let [a, b] = joint.world_frames(&self.model.bodies);
        let reach = Aabb::around(a.position, size).union(Aabb::around(b.position, size));
        if !reach.overlaps(view) {
            return;
        }
        canvas.point(a.position, DrawRole::Joint);
        canvas.point(b.position, DrawRole::Joint);
        let mut line = |from: Vec2, to: Vec2| canvas.segment(from, to, DrawRole::Joint);
        line(a.position, b.position);

        let freedoms = joint.kind.freedoms();
        if freedoms[X].rows.contains(RowFlags::LIMIT) {
            let axis = match joint.layout.joint_type {
                JointType::Distance => (b.position - a.position).normalize_or_zero(),
                _ => joint.axis(a.rotation),
            };
            for stop in freedoms[X].limits.map(|limit| a.position + limit * axis) {
                line(stop - 0.5 * size * axis.perp(), stop + 0.5 * size * axis.perp());
            }
        }
        if freedoms[ANGLE].rows.contains(RowFlags::LIMIT) {
            let [lower, upper] = freedoms[ANGLE].limits.map(|it| a.rotation * Rot::from_angle(it));
            for spoke in [lower, upper, b.rotation] {
                line(a.position, a.position + size * spoke.x_axis());
            }
        }
    }
}
