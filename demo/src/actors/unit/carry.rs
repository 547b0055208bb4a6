//! Carrying a box: walk up to it, ask for a slot in its ring, go there, attach, and pull. A unit that gets
//! no slot escorts the box, and keeps asking.

use physics::{BodyRef, JointDef, MotorJoint, Stance, Vec2};
use serde::Serialize;
use throng_actors::Result;

use super::task::is_clear;
use super::{Context, Duty, Intent, Steering, Unit};
use crate::actors::cargo::{Crews, Message};
use crate::order::CargoId;
use crate::routes::RouteId;
use crate::rules::BUSY_PERIOD;

/// The frequency and the maximum force, in newtons, of the spring that attaches a carrier to the
/// box. Rigid joints would make the box jitter, because it is much lighter than its carriers
/// together.
const ROPE_HERTZ: f32 = 5.0;
const ROPE_FORCE: f32 = 200.0;

/// A unit asks for a slot while it is within this many metres of the ring.
const REQUEST_DISTANCE: f32 = 6.0;

/// Escorts keep this many metres from the ring.
const ESCORT_GAP: f32 = 2.0;

/// The ground that each escort may take up, in m². It is ample, as they may all be on one side.
const ESCORT_AREA: f32 = 5.0;

/// A unit within this many metres of its slot attaches to the box.
const ATTACH_DISTANCE: f32 = 0.3;

/// A unit walks round the ring this far outside it, in metres.
const ORBIT_MARGIN: f32 = 1.5;

/// After this many updates, a unit that cannot reach its slot attaches anywhere on the ring, as it does at
/// once if the slot is in or behind a wall. After twice as many it gives the slot up.
const TIMEOUT_UPDATES: u8 = 60;

/// A unit that has closed on its slot slower than this, in m/s, for this many updates attaches where it
/// stands, up to this many metres outside the ring. Walking on would push the crew back.
const BLOCKED_SPEED: f32 = 1.0;
const BLOCKED_UPDATES: u8 = 10;
const LONGEST_ROPE: f32 = 4.0;

/// A unit that has lost its slot asks for none for this many updates, so that the box can move on.
const REST_UPDATES: u8 = 15;

/// The part that a unit with a carry order has.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) enum CarryState {
    /// It has no slot.
    Escorting,
    /// It has lost its slot, and escorts for this many updates before it asks again.
    Resting(u8),
    /// Walking to its slot, which is `at` in the box's frame.
    MovingToSlot { at: Vec2, updates: u8 },
    /// Attached, and driving at the velocity that the box publishes.
    Pulling,
}

impl Unit {
    /// Takes the slot that a box has given it, or leaves the one that the box has taken away.
    pub(super) fn take_slot(
        &mut self,
        id: CargoId,
        slot: Option<Vec2>,
        cx: &mut Context,
    ) -> Result {
        match (slot, self.carry) {
            // The box will get, or has got, the release that the unit sent as it changed its task.
            _ if self.duty() != Duty::Carry(id) => {}
            (Some(at), CarryState::Escorting | CarryState::Resting(_)) => {
                (self.carry, self.stalled_updates) =
                    (CarryState::MovingToSlot { at, updates: 0 }, 0)
            }
            (Some(_), _) => {}
            (None, _) => {
                self.release_slot(id, cx);
                self.carry = CarryState::Resting(REST_UPDATES);
            }
        }
        cx.wake_within(BUSY_PERIOD)
    }

    pub(super) fn release_slot(&mut self, id: CargoId, cx: &mut Context) {
        cx.send(cx.shared().cargo[id.0 as usize].address, Message::Release(cx.me()));
        self.carry = CarryState::Escorting;
    }

    /// The unit's intent, or `None` if it cannot get to the box.
    pub(super) fn update_carrying(
        &mut self,
        id: CargoId,
        cargo: BodyRef,
        route: RouteId,
        cx: &mut Context,
    ) -> Result<Option<Intent>> {
        let (me, entry) = (cx.body()?, &cx.shared().cargo[id.0 as usize]);
        let crew =
            cx.read::<Crews>(entry.address).map(|it| it[self.team as usize]).unwrap_or_default();
        let to_cargo = Steering::straight(cargo.position() - me.position());
        let ring = entry.weight.ring_radius(self.kind);
        let gap = to_cargo.distance - ring;

        // A rope that a wall has come across would anchor the box.
        let has_slot = matches!(self.carry, CarryState::Pulling | CarryState::MovingToSlot { .. });
        if has_slot && !self.is_near(cargo, f32::INFINITY, cx)? {
            self.release_slot(id, cx);
        }

        match &mut self.carry {
            CarryState::Pulling => {
                return Ok(Some(self.steer_as_carrier(crew.pull).facing(to_cargo.heading)));
            }
            CarryState::MovingToSlot { at, updates } if *updates < 2 * TIMEOUT_UPDATES => {
                *updates += 1;
                let slot = cargo.world_point(*at);
                let is_blocked =
                    me.linear_velocity().distance(cargo.linear_velocity()) < BLOCKED_SPEED;
                self.stalled_updates = if is_blocked { self.stalled_updates + 1 } else { 0 };
                let outer_edge = cargo.world_point(*at * (1.0 + self.kind.radius() / ring));
                let goes_straight =
                    *updates > TIMEOUT_UPDATES || !is_clear(cargo.position(), outer_edge, cx)?;
                let is_late = goes_straight && gap < ATTACH_DISTANCE
                    || self.stalled_updates >= BLOCKED_UPDATES && gap < LONGEST_ROPE;
                if is_late || slot.distance(me.position()) < ATTACH_DISTANCE {
                    let rope = MotorJoint::default()
                        .linear_hertz(ROPE_HERTZ)
                        .linear_damping_ratio(1.0)
                        .max_spring_force(ROPE_FORCE);
                    let rope = JointDef::new(cargo.id(), me.id(), rope).world_anchor(me.position());
                    cx.send(entry.address, Message::Attached(cx.me()));
                    self.carry = CarryState::Pulling;
                    return cx.join(rope).map(|()| Some(self.steer_as_carrier(crew.pull)));
                }
                let steering = match goes_straight {
                    true => to_cargo,
                    false => Steering::round(cargo.position(), slot, ORBIT_MARGIN, me.position()),
                };
                let velocity = self.kind.velocity_for(steering) + cargo.linear_velocity();
                return Ok(Some(
                    self.steer_as_carrier(velocity.clamp_length_max(self.kind.stats().speed)),
                ));
            }
            CarryState::MovingToSlot { .. } => self.release_slot(id, cx),
            CarryState::Resting(0) => self.carry = CarryState::Escorting,
            CarryState::Resting(updates) => *updates -= 1,
            CarryState::Escorting => {}
        }

        let is_wanted = crew.takes(self.kind) && matches!(self.carry, CarryState::Escorting);
        if is_wanted && self.is_near(cargo, ring + REQUEST_DISTANCE, cx)? {
            cx.send(entry.address, Message::Request(cx.me(), self.team, self.kind));
        } else if crew.is_complete
            && let Some(intent) = self.fight(Stance::Moving, cx)?
        {
            return Ok(Some(intent));
        }
        // Those that could get a slot close in, so that the strongest get near enough to ask.
        let escorts = if crew.is_complete && !is_wanted {
            cx.shared().routes.get(route).followers
        } else {
            0
        };
        let inner = ring + ESCORT_GAP;
        let outer = ((inner + 1.0) * (inner + 1.0)
            + escorts as f32 * ESCORT_AREA / std::f32::consts::PI)
            .sqrt();
        if !self.is_near(cargo, outer, cx)? {
            return Ok(self.follow(route, cx)?.or(Some(self.stand(Stance::Idle))));
        }
        // An escort has the idle stance, so that carriers and latecomers can get past it.
        let away = -to_cargo.heading * (2.0 * (ESCORT_GAP - gap)).clamp(0.0, 3.0);
        let along = if crew.is_under_way { crew.pull } else { Vec2::ZERO };
        Ok(Some(self.steer(Stance::Idle, (along + away).clamp_length_max(self.kind.stats().speed))))
    }
}
