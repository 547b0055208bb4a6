//! Bodies that a step could not move, because they overflowed or reached the world's edge.

use super::World;
use crate::contact::{PairImpulse, PairStrip};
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
    }

    /// Those on a stray may have overflowed with it.
    fn forget_impulses(&mut self, invalid_bodies: &[BodyId]) {
        let Self { model, graph, events, .. } = self;
        let is_astray = |body| model.bodies.motion[body].is(BodyFlags::INVALID);
        for &index in &graph.contacts.active {
            let contact = &mut graph.contacts.records[index];
            if contact.bodies.into_iter().any(is_astray) {
                (contact.rolling_impulse, contact.block_impulses) = (0.0, [0.0; 2]);
                for point in &mut contact.points {
                    (point.normal_impulse, point.tangent_impulse) = (0.0, 0.0);
                }
            }
        }
        for impulse in graph.disc_pairs.strips_mut().iter_mut().flat_map(PairStrip::impulses_mut) {
            if !(impulse.normal.is_finite() && impulse.tangent.is_finite()) {
                *impulse = PairImpulse::default();
            }
        }
        for &body in invalid_bodies {
            for index in 0..model.joints.of_body(body).len() {
                let joint = model.joints.of_body(body)[index];
                model.joints.records[joint].clear_impulses();
            }
            for motors in [&mut model.drives.motors, &mut model.drives.frictions] {
                if let Some(motor) = motors.get_mut(body) {
                    (motor.impulse, motor.spin_impulse) = (glam::Vec2::ZERO, 0.0);
                }
            }
        }
        events.hits.retain(|hit| hit.approach_speed.is_finite());
    }
}
