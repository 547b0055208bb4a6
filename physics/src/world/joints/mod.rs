//! Creating and destroying joints, and keeping them in step with their bodies.

mod draw;
mod typed;
mod view;

pub use view::{JointMut, JointRef, JointView};

use super::{BodyView, World};
use crate::error::Result;
use crate::id::{BodyId, JointId};
use crate::model::{BodyFlags, Joint, JointDef, JointEvent, Model};

impl World {
    /// Joins two bodies and wakes them, unless they were made asleep since the last step.
    ///
    /// The joint acts while both bodies are enabled and one of them is dynamic.
    ///
    /// # Errors
    /// A body's id is stale, both are the same body, a number in `def` is out of range, or a lower
    /// limit is above its upper one.
    pub fn create_joint(&mut self, def: &JointDef) -> Result<JointId> {
        let joint = Joint::new(def, def.validate(&self.model.bodies, &self.model.settings)?);
        let (pair, is_active) = (joint.bodies, joint.is_active(&self.model.bodies));
        for body in pair {
            if !self.model.bodies.motion[body].is(BodyFlags::SLEEP_CANDIDATE) {
                self.wake(body);
            }
        }
        let id = self.model.joints.insert(joint, &mut self.model.bodies);
        self.model.joints.set_awake(id, is_active);
        self.review_joined(pair);
        Ok(id)
    }

    /// Removes a joint, and wakes its bodies.
    ///
    /// # Errors
    /// The id is stale.
    #[doc(alias = "b2DestroyJoint")]
    pub fn destroy_joint(&mut self, id: JointId) -> Result<()> {
        self.remove_joint(self.model.joints.check(id)?);
        Ok(())
    }

    /// A view for reading a joint.
    ///
    /// # Errors
    /// The id is stale.
    #[doc(alias = "b2Joint_IsValid")]
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_>> {
        Ok(JointView::new(self, self.model.joints.check(id)?))
    }

    /// A view for reading and changing a joint.
    ///
    /// # Errors
    /// The id is stale.
    pub fn joint_mut(&mut self, id: JointId) -> Result<JointMut<'_>> {
        self.model.joints.check(id)?;
        Ok(JointView::new(self, id))
    }

    /// Every joint, in the order of their ids.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_>> {
        self.model.joints.ids.keys().map(move |id| JointView::new(self, id))
    }

    /// The joints whose force or torque passed its threshold in the last step, in the order of
    /// their ids. A joint is listed in every step in which it does, while it is awake.
    #[doc(alias = "b2World_GetJointEvents")]
    pub fn joint_events(&self) -> &[JointEvent] {
        &self.events.joints
    }

    pub(super) fn remove_joints_of(&mut self, body: BodyId) {
        while let Some(&id) = self.model.joints.of_body(body).last() {
            self.remove_joint(id);
        }
    }

    /// After an edit to a body, wakes what it is joined to, and starts or stops its joints.
    pub(super) fn review_joints_of(&mut self, body: BodyId) {
        for index in 0..self.model.joints.of_body(body).len() {
            let id = self.model.joints.of_body(body)[index];
            self.wake_joint(id);
            let Model { bodies, joints, .. } = &mut self.model;
            let is_active = joints.records[id].is_active(bodies);
            joints.set_awake(id, is_active);
            if !is_active {
                joints.records[id].clear_impulses();
            }
        }
    }

    fn remove_joint(&mut self, id: JointId) {
        self.wake_joint(id);
        let pair = self.model.joints.records[id].bodies;
        self.model.joints.remove(id, &mut self.model.bodies);
        self.review_joined(pair);
    }

    fn wake_joint(&mut self, id: JointId) {
        self.model.joints.records[id].bodies.into_iter().for_each(|body| self.wake(body));
    }

    /// Puts two bodies on the paths that they now belong on, and has the next step judge their
    /// contacts and look for the ones that a joint forbade.
    fn review_joined(&mut self, pair: [BodyId; 2]) {
        let Self { model, graph, .. } = self;
        for body in pair {
            if model.bodies.motion[body].can_move() {
                model.bodies.mark_edited(body);
                graph.broad_phase.review_path(body, model);
            }
        }
        // Marking either body finds the pairs between the two, so take the one with fewer shapes.
        let (shapes, [a, b]) = (&model.shapes, pair.map(|it| model.bodies.poses[it].first_shape));
        let fewest = shapes.ring(a).zip(shapes.ring(b)).count();
        graph
            .broad_phase
            .trees
            .mark(shapes, if shapes.ring(a).nth(fewest).is_none() { a } else { b });
    }
}

impl<'w> BodyView<&'w World> {
    /// The body's joints: oldest first, until one is destroyed.
    #[doc(alias = "b2Body_GetJoints", alias = "b2Body_GetJointCount")]
    pub fn joints(&self) -> impl ExactSizeIterator<Item = JointRef<'w>> + use<'w> {
        let world = self.world;
        world.model.joints.of_body(self.id).iter().map(move |&id| JointView::new(world, id))
    }
}
