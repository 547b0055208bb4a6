//! The joints between an actor's body and others.

use physics::{BodyId, JointDef, JointMut, World};

use super::Context;
use crate::actor::{Actor, State};
use crate::error::{Error, Result};

/// Its joints. One that the main loop has made is out of every actor's reach.
///
/// # Errors
/// Each fails if the actor has no body.
impl<A: Actor<S>, S: State> Context<'_, A, S> {
    /// Joins the actor's body to another. Nothing happens if the other has been destroyed.
    ///
    /// Two actors that join each other in one tick, by the same type of joint, get one joint. It has
    /// the settings of the one that ran first, and belongs to both.
    ///
    /// # Errors
    /// Neither of the joint's bodies is the actor's own.
    pub fn join(&mut self, joint: JointDef) -> Result {
        let bodies = match self.body_id()? {
            own if own == joint.body_a => [own, joint.body_b],
            own if own == joint.body_b => [own, joint.body_a],
            _ => return Err(Error::ForeignJoint),
        };
        if self.physics.body(bodies[1]).is_ok() {
            self.defer(move |world, _| {
                world.joints.join(&mut world.physics, bodies, &joint, world.scene.clock.update)
            });
        }
        Ok(())
    }

    /// Calls `edit` on each joint that this actor has made to `other`, as to drive a motor.
    pub fn edit_joints(
        &mut self,
        other: BodyId,
        mut edit: impl FnMut(JointMut<'_>) -> Result<(), physics::Error> + Send + Sync + 'static,
    ) -> Result {
        let bodies = [self.body_id()?, other];
        self.defer(move |world, _| {
            world.joints.for_each(&mut world.physics, bodies, |it, id| edit(it.joint_mut(id)?))
        });
        Ok(())
    }

    /// Destroys the joints that this actor has made to `other`, if there are any.
    pub fn unjoin(&mut self, other: BodyId) -> Result {
        self.destroy_joints([self.body_id()?, other]);
        Ok(())
    }

    /// Destroys the joints that the actor with body `other` has made to this one, if there are any.
    pub fn break_free(&mut self, other: BodyId) -> Result {
        self.destroy_joints([other, self.body_id()?]);
        Ok(())
    }

    fn destroy_joints(&mut self, bodies: [BodyId; 2]) {
        self.defer(move |world, _| {
            world.joints.for_each(&mut world.physics, bodies, World::destroy_joint)
        });
    }
}
