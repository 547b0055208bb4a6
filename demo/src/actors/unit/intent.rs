//! What a unit decides in an update, and how that is applied to its drive.

use physics::{BodyId, PushClass, Stance, Vec2};
use serde::Serialize;
use throng_actors::Result;

use super::{Context, Gait, Unit, Walk};
use crate::order::Order;
use crate::rules::{carrier_class, class_of};

/// Who sets a unit's target velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(super) enum Manner {
    /// Nobody: it stands, and makes way for allies.
    Idle,
    /// Nobody: it holds its position.
    Holding,
    /// The navigator.
    OnRoute,
    /// The unit itself, in each update.
    Steered,
}

/// What a unit wants of its drive until its next update.
#[derive(Clone, Copy)]
pub(super) struct Intent {
    manner: Manner,
    class: PushClass,
    velocity: Vec2,
    /// With `None`, it faces its direction of travel.
    facing: Option<Vec2>,
    /// The body that avoidance must not lead it round.
    target: Option<BodyId>,
}

impl Intent {
    pub fn facing(self, direction: Vec2) -> Self {
        Self { facing: Some(direction).filter(|&it| it != Vec2::ZERO), ..self }
    }

    pub fn target(self, body: BodyId) -> Self {
        Self { target: Some(body), ..self }
    }
}

impl Unit {
    pub(super) fn steer(&self, stance: Stance, velocity: Vec2) -> Intent {
        let class = class_of(self.team, stance);
        Intent { manner: Manner::Steered, class, velocity, facing: None, target: None }
    }

    pub(super) fn steer_as_carrier(&self, velocity: Vec2) -> Intent {
        Intent { class: carrier_class(self.team), ..self.steer(Stance::Moving, velocity) }
    }

    pub(super) fn stand(&self, stance: Stance) -> Intent {
        let manner = if stance == Stance::Holding { Manner::Holding } else { Manner::Idle };
        Intent { manner, ..self.steer(stance, Vec2::ZERO) }
    }

    pub(super) fn on_route(&self) -> Intent {
        Intent { manner: Manner::OnRoute, ..self.steer(Stance::Moving, Vec2::ZERO) }
    }

    #[inline]
    pub(super) fn apply(&mut self, intent: Intent, cx: &mut Context) -> Result {
        let Intent { manner, class, velocity, facing, target } = intent;
        let old = std::mem::replace(&mut self.manner, manner);
        if let Walk::On { is_paused, .. } = &mut self.walk
            && *is_paused != (manner != Manner::OnRoute)
        {
            *is_paused ^= true;
            cx.set_paused(*is_paused)?;
        }
        let gait = match self.task.map(|task| task.order) {
            _ if class == carrier_class(self.team) => Gait::Carrying,
            Some(Order::AttackMove(_)) => Gait::Charging,
            _ => Gait::Walking,
        };
        if std::mem::replace(&mut self.gait, gait) != gait {
            let drive = self.kind.drive(gait);
            cx.edit_body(move |body| body.set_drive(drive))?;
        }
        // The navigator changes between standing and walking by itself.
        if manner != Manner::Steered && manner == old
            || (old, manner) == (Manner::Idle, Manner::OnRoute)
        {
            return Ok(());
        }
        cx.edit_body(move |body| {
            body.set_push_class(class);
            body.set_target_body(target)?;
            match facing {
                Some(direction) => body.set_target_facing(direction)?,
                None => body.clear_target_facing()?,
            }
            if manner == Manner::OnRoute { Ok(()) } else { body.set_target_velocity(velocity) }
        })
    }
}
