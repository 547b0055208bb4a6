//! The store of joints, with the list of awake joints and each body's list of joints.

use super::Joint;
use crate::error::{Error, Result};
use crate::id::{BodyId, JointId};
use crate::model::{Bodies, BodyFlags};
use crate::storage::{Column, Ids, NONE};

/// Every joint's record. A joint that is [in force](Joint::is_active) is either awake, as are all
/// its bodies that can move, or is in their sleeping island.
#[derive(Debug, Default)]
pub(crate) struct Joints {
    pub ids: Ids<JointId>,
    pub records: Column<JointId, Joint>,
    /// The awake joints, in the order in which the solver colours them.
    awake: Vec<JointId>,
    by_body: Column<BodyId, Vec<JointId>>,
}

impl Clone for Joints {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, Self { ids, records, awake, by_body }: &Self) {
        self.ids.clone_from(ids);
        self.records.clone_from(records);
        self.awake.clone_from(awake);
        self.by_body.clone_keeping_spares(by_body);
    }
}

impl Joints {
    #[inline]
    pub fn check(&self, id: JointId) -> Result<JointId> {
        if self.ids.contains_key(id) { Ok(id) } else { Err(Error::StaleJoint(id)) }
    }

    /// Adds a joint that is not yet awake.
    pub fn insert(&mut self, joint: Joint, bodies: &mut Bodies) -> JointId {
        let id = self.ids.issue();
        self.fill(id, joint, bodies);
        id
    }

    /// As [`Self::insert`], for an id that has been issued.
    pub fn fill(&mut self, id: JointId, mut joint: Joint, bodies: &mut Bodies) {
        for (body, index) in joint.bodies.into_iter().zip(&mut joint.body_indices) {
            self.by_body.grow_to(body, Vec::new());
            *index = self.by_body[body].len() as u32;
            self.by_body[body].push(id);
            bodies.motion[body].flags.insert(BodyFlags::JOINTED);
        }
        self.records.set(id, joint);
    }

    /// Puts a body's joints in another order.
    pub fn reorder(&mut self, body: BodyId, joints: Vec<JointId>) {
        for (index, &id) in (0..).zip(&joints) {
            let joint = &mut self.records[id];
            joint.body_indices[usize::from(joint.bodies[1] == body)] = index;
        }
        self.by_body[body] = joints;
    }

    /// Removes a joint that is in no sleeping island.
    pub fn remove(&mut self, id: JointId, bodies: &mut Bodies) {
        self.set_awake(id, false);
        let Joint { bodies: pair, body_indices, .. } = self.records[id];
        for (body, index) in pair.into_iter().zip(body_indices) {
            let list = &mut self.by_body[body];
            list.swap_remove(index as usize);
            if let Some(&moved) = list.get(index as usize) {
                let moved = &mut self.records[moved];
                moved.body_indices[usize::from(moved.bodies[1] == body)] = index;
            }
            bodies.motion[body].flags.set(BodyFlags::JOINTED, !list.is_empty());
        }
        self.ids.remove(id);
    }

    #[inline]
    pub fn of_body(&self, body: BodyId) -> &[JointId] {
        self.by_body.get(body).map_or(&[], Vec::as_slice)
    }

    /// Whether a joint forbids two bodies to collide.
    #[inline]
    pub fn forbid_collision(&self, a: BodyId, b: BodyId) -> bool {
        // Search the shorter list: the ground may have thousands of joints.
        let (body, other) =
            if self.of_body(a).len() < self.of_body(b).len() { (a, b) } else { (b, a) };
        let mut joints = self.of_body(body).iter().map(|&id| &self.records[id]);
        joints.any(|joint| !joint.collide_connected && joint.bodies.contains(&other))
    }

    #[inline]
    pub fn awake(&self) -> &[JointId] {
        &self.awake
    }

    /// A joint's index in [`Self::awake`], if it is there.
    pub fn awake_index(&self, id: JointId) -> Option<usize> {
        let index = self.records[id].awake_index;
        (index != NONE).then_some(index as usize)
    }

    pub fn set_awake(&mut self, id: JointId, is_awake: bool) {
        let index = self.records[id].awake_index;
        if is_awake && index == NONE {
            self.records[id].awake_index = self.awake.len() as u32;
            self.awake.push(id);
        } else if !is_awake && index != NONE {
            self.awake.swap_remove(index as usize);
            if let Some(&moved) = self.awake.get(index as usize) {
                self.records[moved].awake_index = index;
            }
            self.records[id].awake_index = NONE;
        }
    }

    /// Keeps awake, in their order, only the joints for which `stays` is true.
    pub fn retain_awake(&mut self, mut stays: impl FnMut(JointId, &Joint) -> bool) {
        let mut kept = 0;
        self.awake.retain(|&id| {
            let joint = &mut self.records[id];
            let stays = stays(id, joint);
            joint.awake_index = if stays { kept } else { NONE };
            kept += u32::from(stays);
            stays
        });
    }
}
