//! What a unit decides in an update, and how that is applied to its drive.

use physics::{Error, Levels, PushClass, Stance, Vec2};

use super::{Task, Unit, UnitKind};
use crate::actor::ActorIds;
use crate::actors::Context;
use crate::rules::{carrier_class, class_of};
use crate::team::Team;

/// A copy of a unit's own state, taken at the start of its update.
#[derive(Clone, Copy)]
pub(super) struct UnitState {
    pub me: ActorIds,
    pub team: Team,
    pub kind: UnitKind,
    pub levels: Levels,
    pub position: Vec2,
    pub velocity: Vec2,
}

/// The velocity, facing and push class that a unit wants until its next update.
#[derive(Clone, Copy)]
pub(super) struct Intent {
    /// With `None`, the navigator steers it along its route.
    pub velocity: Option<Vec2>,
    /// With `None`, it faces its direction of travel.
    pub facing: Option<Vec2>,
    pub class: PushClass,
}

impl UnitState {
    pub fn stand(&self, stance: Stance) -> Intent {
        Intent { velocity: Some(Vec2::ZERO), facing: None, class: class_of(self.team, stance) }
    }

    pub fn walk(&self, velocity: Vec2) -> Intent {
        Intent { velocity: Some(velocity), ..self.stand(Stance::Moving) }
    }

    pub fn follow_route(&self) -> Intent {
        Intent { velocity: None, ..self.stand(Stance::Moving) }
    }
}

impl Unit {
    #[inline]
    pub(super) fn apply_intent(
        &mut self,
        intent: Intent,
        state: &UnitState,
        cx: &mut Context,
    ) -> Result<(), Error> {
        // A plain move is never throttled: packing the group tightly round its goal takes full
        // force.
        let may_throttle = !matches!(self.task, Some(Task::Move(_)));
        let mut body = cx.physics.body_mut(state.me.body)?;
        let wanted = if may_throttle {
            intent.velocity.unwrap_or(body.target_velocity())
        } else {
            Vec2::ZERO
        };
        let throttle_changed = self.throttle.update(wanted, state, &cx.shared.occupancy);
        if throttle_changed || body.push_class() != intent.class {
            body.set_push_class(intent.class);
            let is_carrying = intent.class == carrier_class(self.team);
            body.set_drive(self.kind.drive(self.throttle.force_scale(), is_carrying))?;
        }
        match intent.facing {
            Some(direction) => body.set_target_facing(direction)?,
            None => body.clear_target_facing()?,
        }
        intent.velocity.map_or(Ok(()), |velocity| body.set_target_velocity(velocity))
    }
}
