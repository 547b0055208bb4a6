//! What a unit wants in a turn, and how that becomes a target for its drive.

use physics::{Error, Levels, PushClass, Stance, Vec2};

use super::{Task, Unit, UnitKind};
use crate::actor::Me;
use crate::actors::Context;
use crate::nav::Place;
use crate::rules::{class_of, load_class};
use crate::team::Team;

/// What a unit knows of itself in one turn.
#[derive(Clone, Copy)]
pub(super) struct Situation {
    pub me: Me,
    pub team: Team,
    pub kind: UnitKind,
    pub levels: Levels,
    pub position: Vec2,
    pub velocity: Vec2,
}

/// What a unit wants of its body until its next turn.
#[derive(Clone, Copy)]
pub(super) struct Intent {
    pub velocity: Vec2,
    /// By default it faces its course.
    pub facing: Option<Vec2>,
    pub class: PushClass,
}

impl Situation {
    pub fn place(&self) -> Place {
        Place::new(self.position, self.levels)
    }

    pub fn stand(&self, stance: Stance) -> Intent {
        Intent { velocity: Vec2::ZERO, facing: None, class: class_of(self.team, stance) }
    }

    pub fn walk(&self, velocity: Vec2) -> Intent {
        Intent { velocity, ..self.stand(Stance::Moving) }
    }
}

impl Unit {
    #[inline]
    pub(super) fn carry_out(
        &mut self,
        intent: Intent,
        now: &Situation,
        cx: &mut Context,
    ) -> Result<(), Error> {
        // A plain move needs its full strength, to pack the group tightly round its goal.
        let may_ease = !matches!(self.task, Some(Task::Move(_)));
        let wanted = if may_ease { intent.velocity } else { Vec2::ZERO };
        let effort_changed = self.effort.adapt(wanted, now, &cx.shared.presence);
        let mut body = cx.physics.body_mut(now.me.body)?;
        if effort_changed || body.push_class() != intent.class {
            body.set_push_class(intent.class);
            body.set_drive(
                self.kind.drive(self.effort.share(), intent.class == load_class(self.team)),
            )?;
        }
        match intent.facing {
            Some(direction) => body.set_target_facing(direction)?,
            None => body.clear_target_facing()?,
        }
        body.set_target_velocity(intent.velocity)
    }
}
