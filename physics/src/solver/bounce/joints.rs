//! The rows of the joints that share a bounce.

use glam::Vec2;

use super::{BouncePoint, BounceSolver};
use crate::contact::Context;
use crate::model::{ANGLE, BodyFlags, Joints, X, Y};
use crate::solver::StepParams;
use crate::solver::bodies::SolverBodies;
use crate::solver::joints::JointSolver;

impl BounceSolver {
    /// Marks the points that are on a jointed body, and appends the rows of the joints near them.
    pub(super) fn list_joint_rows(
        &mut self,
        Context { model, broad_phase }: Context<'_>,
        solver: &JointSolver,
        params: &StepParams,
        bodies: &SolverBodies,
    ) {
        self.first_joint_row = self.points.len();
        self.joint_rows.clear();
        if solver.is_empty() {
            return;
        }
        let jointed_body = |index: u32| {
            let body = bodies.body_at(index, &model.bodies, &broad_phase.discs)?;
            let flags = model.bodies.motion[body].flags;
            flags.contains(BodyFlags::JOINTED | BodyFlags::DYNAMIC).then_some(body)
        };
        self.joints.clear();
        for point in &mut self.points {
            for body in point.bodies.into_iter().filter_map(jointed_body) {
                point.has_joints = true;
                self.joints.extend(model.joints.sharing_blow(body, &model.bodies));
            }
        }
        self.joints.sort_unstable();
        self.joints.dedup();
        for &id in &self.joints {
            let Some((inverse_masses, inverse_inertias)) = solver.inverse_masses(id, &model.joints)
            else {
                continue;
            };
            let joint = &model.joints.records[id];
            let pair = joint.bodies.map(|body| bodies.index_of(body, &model.bodies));
            for row in joint.rows(model, pair.map(|it| bodies.travel(it as usize)), params.dt) {
                self.joint_rows.push((id, row));
                self.points.push(BouncePoint {
                    bodies: pair,
                    normal: row.direction,
                    levers: row.levers,
                    inverse_masses,
                    inverse_inertias,
                    is_joint: true,
                    ..BouncePoint::default()
                });
            }
        }
    }

    /// Takes the collision out of the impulses that joints keep for the next step's warm start, which would
    /// swing their bodies back into the contact. A joint whose steady load is greater than its share of the
    /// bounce keeps them, so that it still follows that load under a hail of small blows.
    pub(super) fn forget_joint_impacts(
        &self,
        solver: &mut JointSolver,
        joints: &Joints,
        params: &StepParams,
    ) {
        for (row, &(id, joint_row)) in
            self.rows[self.first_joint_row..].iter().zip(&self.joint_rows)
        {
            let inherited = joints.records[id].lock_impulses.map(|it| it * params.warm_start_scale);
            let load = match joint_row.direction {
                Vec2::ZERO => inherited[ANGLE].abs(),
                _ => Vec2::new(inherited[X], inherited[Y]).length(),
            };
            if load < row.impulse.abs() {
                solver.restore_impulses(id, joints, params);
            }
        }
    }
}
