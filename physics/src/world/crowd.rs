//! Drives, ground friction and push rules: what makes bodies into the units of a strategy game.

use std::ops::Deref;

use glam::Vec2;

use super::{BodyView, World};
use crate::error::{Error, Result, check};
use crate::id::BodyId;
use crate::model::{BodyFlags, Drive, GroundFriction, PushClass, PushRules};

impl<W: Deref<Target = World>> BodyView<W> {
    /// The body's drive, if it has one.
    pub fn drive(&self) -> Option<Drive> {
        self.is_driven().then(|| self.world.model.drives.info[self.id].drive)
    }

    /// The velocity that the drive strives for, before any avoidance; zero if there is no drive.
    #[inline]
    pub fn target_velocity(&self) -> Vec2 {
        if self.is_driven() { self.world.model.wanted_velocity(self.id) } else { Vec2::ZERO }
    }

    /// The direction that the drive turns the body to in place of its course, as a unit vector.
    pub fn target_facing(&self) -> Option<Vec2> {
        self.is_driven().then(|| self.world.model.drives.motors[self.id].facing())?
    }

    /// The body that the drive is making for, unless that has been destroyed.
    pub fn target_body(&self) -> Option<BodyId> {
        self.world.model.target_body(self.id)
    }

    /// How far a body with avoidance has been told that it has to go.
    pub fn remaining_distance(&self) -> Option<f32> {
        let steering = || self.world.model.drives.steering[self.id].remaining_distance;
        self.motion().is(BodyFlags::AVOIDS).then(steering)?
    }

    /// What the body resists before it slides.
    pub fn ground_friction(&self) -> GroundFriction {
        if !self.motion().is(BodyFlags::HAS_GROUND_FRICTION) {
            return GroundFriction::default();
        }
        self.world.model.drives.frictions[self.id]
    }

    /// The body's class in the world's [`PushRules`].
    #[inline]
    pub fn push_class(&self) -> PushClass {
        self.world.model.bodies.classes[self.id]
    }

    #[inline]
    fn is_driven(&self) -> bool {
        self.motion().is(BodyFlags::DRIVEN)
    }

    #[inline]
    pub(super) fn check_driven(&self) -> Result<()> {
        if self.is_driven() { Ok(()) } else { Err(Error::NoDrive(self.id)) }
    }
}

/// A unit's strength, orders and manners. Each wakes the body if it changes anything.
impl BodyView<&mut World> {
    /// Gives the body a drive, changes it, or with `None` takes it away. A new drive's target is
    /// zero, and a changed one keeps its target.
    ///
    /// # Errors
    /// A number is negative or out of range.
    pub fn set_drive(&mut self, drive: impl Into<Option<Drive>>) -> Result<()> {
        let drive = drive.into();
        drive.as_ref().map_or(Ok(()), Drive::validate)?;
        if drive != self.drive() {
            self.world.model.set_drive(self.id, drive);
            self.wake_if(true);
        }
        Ok(())
    }

    /// Sets the velocity that the drive strives for, in m/s, until it is set again. With a target
    /// of zero the body brakes, resists pushes, and may fall asleep.
    ///
    /// # Errors
    /// The body has no drive, or the velocity is not finite.
    #[inline]
    pub fn set_target_velocity(&mut self, velocity: impl Into<Vec2>) -> Result<()> {
        let velocity = check::vector("velocity", velocity)?;
        self.check_driven()?;
        self.world.retarget(self.id, velocity);
        Ok(())
    }

    /// Names a body that this one is making for, to push it or to fight it, or with `None` stops.
    ///
    /// [`Avoidance`](crate::Avoidance) then does not go round that body. Units that name the same
    /// cargo add their strengths, and those that name the same enemy or building spread round it.
    /// The target velocity must still lead there.
    ///
    /// # Errors
    /// This body has no drive, or the target is stale or is this body.
    pub fn set_target_body(&mut self, target: impl Into<Option<BodyId>>) -> Result<()> {
        let target = target.into().map(|it| self.world.model.bodies.check(it)).transpose()?;
        self.check_driven()?;
        if target == Some(self.id) {
            return Err(Error::invalid("target", format_args!("{:?}", self.id), "another body"));
        }
        if target != self.target_body() {
            self.world.model.set_target_body(self.id, target);
            self.wake_if(true);
        }
        Ok(())
    }

    /// Says how far the body has to go before it stops, so that [`Avoidance`](crate::Avoidance) ignores
    /// what lies beyond. A group that gathers round a point would otherwise take itself for oncoming
    /// traffic, and circle: give each unit its distance from the edge of the gathered group.
    ///
    /// The engine does not count it down, and forgets it when the target velocity is zero. It has no
    /// effect on a drive without avoidance.
    ///
    /// # Errors
    /// The body has no drive, or the distance is negative or not finite.
    #[inline]
    pub fn set_remaining_distance(&mut self, distance: impl Into<Option<f32>>) -> Result<()> {
        let distance = distance.into().map(|it| check::non_negative("distance", it)).transpose()?;
        self.check_driven()?;
        if self.motion().is(BodyFlags::AVOIDS) {
            let steering = &mut self.world.model.drives.steering[self.id];
            steering.remaining_distance = distance.filter(|_| steering.standing().is_none());
        }
        Ok(())
    }

    /// Has the drive turn the body toward a direction, whatever its course, until that is cleared.
    ///
    /// # Errors
    /// The body has no drive, or the direction is zero or not finite.
    pub fn set_target_facing(&mut self, direction: impl Into<Vec2>) -> Result<()> {
        let direction = check::vector("direction", direction)?;
        let too_short = || Error::invalid("direction", direction, "of some length");
        self.face(direction.try_normalize().ok_or_else(too_short)?)
    }

    /// Has the drive turn the body toward its course again.
    ///
    /// # Errors
    /// The body has no drive.
    pub fn clear_target_facing(&mut self) -> Result<()> {
        self.face(Vec2::ZERO)
    }

    /// Sets what the body resists before it slides. The default is nothing.
    ///
    /// # Errors
    /// The force or torque is negative or not finite.
    pub fn set_ground_friction(&mut self, friction: GroundFriction) -> Result<()> {
        friction.validate()?;
        if friction != self.ground_friction() {
            self.world.model.set_ground_friction(self.id, friction);
            self.wake_if(true);
        }
        Ok(())
    }

    /// Sets the body's class in the world's [`PushRules`]. This is cheap, and keeps its contacts.
    #[inline]
    pub fn set_push_class(&mut self, class: PushClass) {
        if std::mem::replace(&mut self.world.model.bodies.classes[self.id], class) != class {
            self.wake_if(true);
            if self.world.model.push_rules.any_pass_through() {
                self.world.wake_around_body(self.id);
                self.world.review_contacts(self.id);
            }
        }
    }

    /// `facing` is a unit vector, or zero for none.
    fn face(&mut self, facing: Vec2) -> Result<()> {
        self.check_driven()?;
        if std::mem::replace(&mut self.world.model.drives.motors[self.id].facing, facing) != facing
        {
            self.motion_mut().request_heading_update();
            self.wake_if(true);
        }
        Ok(())
    }
}

impl World {
    /// Who pushes whom.
    pub fn push_rules(&self) -> &PushRules {
        &self.model.push_rules
    }

    /// Sets who pushes whom, and wakes every body.
    pub fn set_push_rules(&mut self, rules: PushRules) {
        self.model.push_rules = rules;
        self.islands.wake_all(&mut self.model, &mut self.graph);
        for index in 0..self.model.bodies.awake.len() {
            self.review_contacts(self.model.bodies.awake[index]);
        }
    }

    /// Has the next step check which contacts a body may have.
    fn review_contacts(&mut self, body: BodyId) {
        self.model.bodies.mark_edited(body);
        self.graph
            .broad_phase
            .trees
            .mark(&self.model.shapes, self.model.bodies.poses[body].first_shape);
    }
}
