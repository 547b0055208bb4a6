//! Keeps push rules from propelling bodies that are joined together.
//!
//! A rule that favours one body does not conserve momentum. That is harmless while the two can part. But
//! a body that is caught in an assembly closes a loop of forces, and what is left over in the loop would
//! drive the assembly along, ever faster. So a body that is caught between two jointed ones pushes them by
//! mass. A longer loop is not looked for, but no jointed body is [driven back](is_retreating) by it.

use glam::Vec2;

use super::contacts::ContactRecord;
use super::modification::MOVING_SPEED;
use crate::contact::{ContactGraph, Context};
use crate::id::BodyId;
use crate::model::{BodyFlags, Model};

#[derive(Debug, Default)]
pub(super) struct Pinches {
    /// Each body that a jointed one presses on, with the direction of that push.
    pushes: Vec<(BodyId, Vec2)>,
    /// The bodies that have two pushes at more than a right angle, sorted.
    caught: Vec<BodyId>,
}

impl Pinches {
    #[inline]
    pub fn may_occur(model: &Model) -> bool {
        !(model.push_rules.is_empty() || model.joints.awake().is_empty())
    }

    pub fn find(&mut self, model: &Model, graph: &ContactGraph) {
        self.pushes.clear();
        self.caught.clear();
        if !Self::may_occur(model) {
            return;
        }
        let (context, manifolds) = (graph.context(model), &graph.contacts.manifolds);
        graph.contacts.disc_shapes.contacts.iter().for_each(|it| self.note(it, context));
        for &(index, _) in manifolds.to_solve().flatten() {
            self.note(&manifolds.records[index], context);
        }
        self.pushes.sort_unstable_by_key(|it| it.0);
        let caught = self
            .pushes
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|pushes| pushes.iter().any(|a| pushes.iter().any(|b| a.1.dot(b.1) < 0.0)));
        self.caught.extend(caught.map(|pushes| pushes[0].0));
    }

    fn note(&mut self, contact: &impl ContactRecord, context: Context<'_>) {
        let pair = contact.bodies(context);
        for (own, sign) in [(0, 1.0), (1, -1.0)] {
            let is_jointed = has_joint(pair[own], context.model);
            if is_jointed && contact.separation() < 0.0 {
                self.pushes.push((pair[1 - own], sign * contact.site(0, context).normal));
            }
        }
    }

    /// Whether two bodies push by mass in this step, although their rule favours one.
    pub fn overrides_rule(&self, [a, b]: [BodyId; 2], model: &Model) -> bool {
        let is_caught_by =
            |body, other| has_joint(other, model) && self.caught.binary_search(&body).is_ok();
        let is_uneven = |[first, second]: [f32; 2]| first != second;
        (is_caught_by(a, b) || is_caught_by(b, a)) && is_uneven(model.push_rule([a, b]).scales())
    }
}

/// Whether a jointed body is moving `away` from another. A favoured body feels what it presses on only so
/// that it does not sink in, which this one will not.
#[inline]
pub(super) fn is_retreating(body: BodyId, away: Vec2, model: &Model) -> bool {
    has_joint(body, model)
        && model.bodies.motion[body].velocity.dot(away) > MOVING_SPEED * model.settings.length_scale
}

#[inline]
fn has_joint(body: BodyId, model: &Model) -> bool {
    model.bodies.motion[body].flags.contains(BodyFlags::DYNAMIC | BodyFlags::JOINTED)
}
