//! Solves a heavily loaded chain of joints as a whole.
//!
//! A joint's stiffness is in proportion to the mass of its own two bodies, and an iteration carries
//! an impulse only from one joint to the next. So light links stretch under a heavy load. The
//! equations of a chain are block tridiagonal, and can be solved directly in linear time. That is done
//! after each pass over the joints, with a far stiffer spring, for the joints that their own springs
//! would let stretch by more than half a slop. Other joints cost nothing here.

mod link;

use glam::{DMat2, DVec2};

use super::group::Group;
use crate::id::{BodyId, JointId};
use crate::model::Model;
use crate::solver::bodies::SolverBodies;
use crate::solver::{Pass, StepParams};
use link::Rows;
pub(super) use link::TautJoint;

/// The chains of this step. A *link* is a dynamic body with exactly two joints, and a chain is a run of
/// taut joints with a link between each and the next.
#[derive(Debug, Default)]
pub(super) struct TautChains {
    /// In the order of their ids.
    pub found: Vec<TautJoint>,
    /// Chain after chain, each in its order.
    joints: Vec<TautJoint>,
    /// Where each chain ends in `joints`.
    ends: Vec<usize>,
    eliminated: Vec<Eliminated>,
}

/// One joint's equations, once the joint before it has been eliminated from them.
#[derive(Clone, Copy, Debug)]
struct Eliminated {
    rows: Rows,
    /// Its impulse is `impulse − coupling · (the next joint's impulse)`.
    impulse: DVec2,
    coupling: DMat2,
}

/// The overloaded joints of the awake links, some of them twice. Bodies are visited and not joints, as
/// a joint's record is far slower to read, and a net has hardly any links.
pub(super) fn overloaded<'a>(
    params: &'a StepParams,
    model: &'a Model,
) -> impl Iterator<Item = JointId> + 'a {
    let Model { bodies, joints, .. } = model;
    let awake = if joints.awake().is_empty() { &[][..] } else { &bodies.awake };
    let on_links = awake.iter().map(|&body| joints.of_body(body)).filter(|it| it.len() == 2);
    on_links
        .flatten()
        .copied()
        .filter(|&id| TautJoint::is_overloaded(&joints.records[id], params, model))
}

impl TautChains {
    /// Strings the joints in `found` into chains. It changes the inertia of their bodies, so it must
    /// come before any constraint is prepared.
    pub fn build(&mut self, params: &StepParams, model: &Model, bodies: &mut SolverBodies) {
        let Self { found, joints, ends, .. } = self;
        joints.clear();
        ends.clear();
        found.sort_unstable_by_key(|it| it.id);
        let beyond = |joint: JointId, body: BodyId| {
            let other = link::other_joint(joint, body, model)?;
            found.binary_search_by_key(&other, |it| it.id).ok().map(|index| found[index])
        };
        let body_at = |joint: &TautJoint, side: usize| model.joints.records[joint.id].bodies[side];
        for &first in &*found {
            let sides = [0, 1].map(|side| beyond(first.id, body_at(&first, side)).is_some());
            if sides[0] == sides[1] {
                continue;
            }
            let (start, mut joint) = (joints.len(), first.leading_to(usize::from(sides[1])));
            joints.push(joint);
            while let Some(next) = beyond(joint.id, body_at(&joint, joint.onward)) {
                let onward = usize::from(body_at(&next, 0) == body_at(&joint, joint.onward));
                joint = next.leading_to(onward);
                joints.push(joint);
            }
            // A chain is found from both of its ends, and kept from one.
            if joint.id < first.id {
                joints.truncate(start);
                continue;
            }
            // A loop through one dynamic body is not tridiagonal, so it is left open.
            let last_body = joint.bodies[joint.onward];
            if last_body == joints[start].bodies[1 - joints[start].onward]
                && !bodies.masses().is_fixed(last_body)
            {
                joints.pop();
            }
            ends.push(joints.len());
        }
        joints.iter().for_each(|joint| joint.steady_bodies(params, model, bodies));
    }

    /// Finds the joints in their batches.
    pub fn locate(&mut self, groups: &[Group]) {
        self.joints.iter_mut().for_each(|joint| joint.locate(groups));
    }

    pub fn solve(&mut self, pass: Pass, groups: &mut [Group], bodies: &mut SolverBodies) {
        let mut start = 0;
        for &end in &self.ends {
            let chain = &self.joints[std::mem::replace(&mut start, end)..end];
            eliminate(chain, pass, groups, bodies, &mut self.eliminated);
            let mut impulse = DVec2::ZERO;
            for (joint, it) in chain.iter().zip(&self.eliminated).rev() {
                impulse = it.impulse - it.coupling * impulse;
                // An overflow is left for the joints' own pass, which reports it.
                if !impulse.is_finite() {
                    break;
                }
                joint.apply(&it.rows, impulse, groups, bodies);
            }
        }
    }
}

/// The forward sweep of the block Thomas algorithm.
fn eliminate(
    chain: &[TautJoint],
    pass: Pass,
    groups: &[Group],
    bodies: &SolverBodies,
    eliminated: &mut Vec<Eliminated>,
) {
    eliminated.clear();
    let mut last_inverse = DMat2::ZERO;
    for joint in chain {
        let rows = joint.rows(pass, groups, bodies);
        let (mut diagonal, mut speeds) = (rows.diagonal(), rows.speed_errors);
        if let Some(last) = eliminated.last_mut() {
            let upper = last.rows.response(1, &rows, 0);
            last.coupling = last_inverse * upper;
            diagonal -= upper.transpose() * last.coupling;
            speeds += upper.transpose() * last.impulse;
        }
        last_inverse = diagonal.inverse();
        eliminated.push(Eliminated {
            rows,
            impulse: -(last_inverse * speeds),
            coupling: DMat2::ZERO,
        });
    }
}
