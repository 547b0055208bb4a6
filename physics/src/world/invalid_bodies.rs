//! Bodies that a step could not move, because they overflowed or reached the world's edge.

use super::World;
use crate::id::BodyId;
use crate::model::{BodyFlags, StopCause, StoppedBody};

impl World {
    /// The bodies that the last step stopped, in the order of their ids. Each keeps the pose that it
    /// had before that step, and has no velocity.
    pub fn stopped_bodies(&self) -> &[StoppedBody] {
        &self.events.stopped
    }

    /// Reports the bodies that the step has halted, and keeps them from troubling the next.
    #[cold]
    pub(super) fn quarantine_invalid_bodies(&mut self) {
        let bodies = &self.model.bodies;
        let invalid_bodies: Vec<_> =
            bodies.ids.keys().filter(|&it| bodies.motion[it].is(BodyFlags::INVALID)).collect();
        self.forget_impulses(&invalid_bodies);
        for body in invalid_bodies {
            let bodies = &mut self.model.bodies;
            let is_out = bodies.motion[body].is(BodyFlags::OUT_OF_BOUNDS);
            let cause = if is_out { StopCause::OutOfBounds } else { StopCause::Overflow };
            let user_data = bodies.info[body].user_data;
            self.events.stopped.push(StoppedBody { body, user_data, cause });
            bodies.motion[body].flags.remove(BodyFlags::INVALID);
            bodies.stop(body);
            if is_out {
                self.edit_body(body, |it| it.bodies.motion[body].flags.remove(BodyFlags::ENABLED));
            }
        }
        self.events.stopped.sort_by_key(|stopped| stopped.body);
    }

    /// The impulses on an invalid body may have overflowed with it.
    fn forget_impulses(&mut self, invalid_bodies: &[BodyId]) {
        let Self { model, graph, events, .. } = self;
        graph.forget_invalid_impulses(model);
        for &body in invalid_bodies {
            for index in 0..model.joints.of_body(body).len() {
                let joint = model.joints.of_body(body)[index];
                model.joints.records[joint].clear_impulses();
            }
            for impulses in [&mut model.drives.impulses, &mut model.drives.friction_impulses] {
                if let Some(impulse) = impulses.get_mut(body) {
                    *impulse = Default::default();
                }
            }
        }
        events.hits.retain(|hit| hit.approach_speed.is_finite());
    }
}
