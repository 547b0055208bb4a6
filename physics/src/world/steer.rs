//! Sets the target velocities of many bodies at once.

use std::hint::select_unpredictable;

use glam::Vec2;

use super::{BodyRef, BodyView, World};
use crate::error::{Result, check};
use crate::id::BodyId;
use crate::model::{BodyFlags, Model};

impl World {
    /// Offers each body that has a drive to `choose`, in the order of their ids, and sets the
    /// target velocities that it returns. No id is looked up.
    ///
    /// # Errors
    /// A velocity is not finite. Then no target is changed.
    pub fn steer(&mut self, mut choose: impl FnMut(BodyRef<'_>) -> Option<Vec2>) -> Result<()> {
        let mut log = std::mem::take(&mut *self.steering_log);
        log.replaced.clear();
        log.deferred.clear();
        for slot in 0..self.model.bodies.ids.slot_count() {
            let Some(id) = self.model.bodies.ids.at(slot) else { continue };
            if self.model.bodies.motion[id].is(BodyFlags::DRIVEN)
                && let Some(velocity) = choose(BodyView { id, world: self })
            {
                log.set_or_defer(id, velocity, &mut self.model);
            }
        }
        let checked = log.deferred.iter().try_for_each(|&(body, it)| check_target(body, it));
        if checked.is_ok() {
            log.deferred.iter().for_each(|&(body, velocity)| self.retarget(body, velocity));
        } else {
            log.undo(&mut self.model);
        }
        *self.steering_log = log;
        checked
    }

    /// Sets the target velocities of many bodies.
    ///
    /// # Errors
    /// An id is stale, a body has no drive, or a velocity is not finite. Then no target is changed.
    pub fn set_target_velocities(&mut self, targets: &[(BodyId, Vec2)]) -> Result<()> {
        for &(body, velocity) in targets {
            self.body(body)?.check_driven()?;
            check_target(body, velocity)?;
        }
        targets.iter().for_each(|&(body, velocity)| self.retarget(body, velocity));
        Ok(())
    }

    #[inline]
    pub(super) fn retarget(&mut self, body: BodyId, velocity: Vec2) {
        let velocity = self.model.settings.limit_speed(velocity);
        if velocity != self.model.wanted_velocity(body) {
            self.model.set_wanted_velocity(body, velocity);
            self.model.bodies.motion[body].request_heading_update();
            self.wake(body);
        }
    }
}

/// What one call of [`World::steer`] has done and has left to do. Most targets are set as they are
/// chosen, because the body's record is then in the cache.
#[derive(Debug, Default)]
pub(super) struct SteeringLog {
    /// The bodies whose targets are set, with the targets and flags that they had.
    replaced: Vec<(BodyId, Vec2, BodyFlags)>,
    /// The targets that may be refused, or whose effects would be hard to undo.
    deferred: Vec<(BodyId, Vec2)>,
}

impl SteeringLog {
    /// Does what [`World::retarget`] would, if the body is awake and moving and has no avoidance.
    #[inline(always)]
    fn set_or_defer(&mut self, body: BodyId, velocity: Vec2, model: &mut Model) {
        let (motion, limit) = (&mut model.bodies.motion[body], model.settings.maximum_linear_speed);
        let is_usual =
            motion.is_awake_to_user() & !motion.is(BodyFlags::AVOIDS) & (motion.rest_time == 0.0);
        if !(is_usual && velocity.length_squared() <= limit * limit) {
            return self.deferred.push((body, velocity));
        }
        let target = &mut model.drives.motors[body].target;
        self.replaced.push((body, *target, motion.flags));
        let is_new = (velocity.x != target.x) | (velocity.y != target.y);
        let mut updated = *motion;
        updated.request_heading_update();
        // No branch waits for the arithmetic that gave `velocity`.
        motion.flags = select_unpredictable(is_new, updated.flags, motion.flags);
        *target = select_unpredictable(is_new, velocity, *target);
    }

    fn undo(&self, model: &mut Model) {
        for &(body, target, flags) in &self.replaced {
            (model.drives.motors[body].target, model.bodies.motion[body].flags) = (target, flags);
        }
    }
}

/// Accepts one of many target velocities.
#[inline]
fn check_target(body: BodyId, velocity: Vec2) -> Result<()> {
    check::vector("velocity", velocity)
        .map(drop)
        .map_err(|error| error.located(format_args!("for {body:?}")))
}
