//! Carrying a box: walk up to it, request a slot in its ring, go there, attach, and pull.

use physics::{BodyId, Levels, Stance, Transform, Vec2};

use super::{Intent, Steering, UnitState};
use crate::actor::{ActorIds, Address};
use crate::actors::Context;
use crate::actors::cargo::{Cargo, CarrierMessage, Message, Weight};
use crate::order::CargoId;
use crate::rules::carrier_class;

/// A unit requests a slot once it is within this many metres of the ring.
const REQUEST_DISTANCE: f32 = 3.0;

/// A box may move while a unit walks to it. At the end of its route, the unit chases a box whose
/// ring is within this many metres, and otherwise gives up.
const CHASING_DISTANCE: f32 = 20.0;

/// A unit within this many metres of its slot attaches to the box.
const ATTACH_DISTANCE: f32 = 0.3;

/// A unit walks round the ring this far outside it, in metres.
const ORBIT_MARGIN: f32 = 1.2;

/// After this many updates, a unit that cannot reach its slot attaches from anywhere near the ring,
/// and after twice as many it gives up. A chase is given up after this many too.
const TIMEOUT_UPDATES: u8 = 90;

/// The box that a unit is ordered to carry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CargoTarget {
    pub address: Address<Cargo>,
    pub body: BodyId,
    pub id: CargoId,
    pub weight: Weight,
}

/// The state machine of a unit that has a carry order.
#[derive(Clone, Copy, Debug)]
pub(super) enum CarryState {
    /// Following the route to where the box was when the order was given.
    Walking,
    /// The route has ended short of the box, so the unit walks straight at it.
    Chasing { updates: u8 },
    /// Waiting for the box to answer its request.
    AwaitingSlot,
    /// Walking to its slot, which is `at` in the box's frame.
    MovingToSlot { at: Vec2, updates: u8 },
    /// Attached, and driving at the velocity that the box last sent.
    Pulling { velocity: Vec2 },
    /// The ring was full.
    Refused,
}

impl CarryState {
    pub fn receive(&mut self, message: CarrierMessage) {
        *self = match (*self, message) {
            (Self::AwaitingSlot, CarrierMessage::SlotAssigned(at)) => {
                Self::MovingToSlot { at, updates: 0 }
            }
            (Self::AwaitingSlot, CarrierMessage::RingFull) => Self::Refused,
            (Self::Pulling { .. }, CarrierMessage::Pull(velocity)) => Self::Pulling { velocity },
            // A stale message, meant for an earlier order to carry the same box.
            (state, _) => state,
        };
    }

    pub fn release(&mut self, target: CargoTarget, me: ActorIds, cx: &mut Context) {
        cx.bus.send(target.address, Message::ReleaseSlot(Address::new(me.entity)));
        *self = Self::Walking;
    }

    /// Advances the state machine, and returns the unit's intent. Returns `None` once the box is
    /// delivered, or the unit gives up.
    pub fn update(
        &mut self,
        target: CargoTarget,
        is_on_route: bool,
        state: &UnitState,
        cx: &mut Context,
    ) -> Option<Intent> {
        let cargo = cx.physics.body(target.body).ok()?.transform();
        let to_cargo = Steering::straight(cargo.position - state.position);
        let beyond_ring = to_cargo.distance - target.weight.ring_radius(state.kind);
        let is_near = beyond_ring < REQUEST_DISTANCE && !state.levels.intersects(Levels::UPPER);
        let unit = Address::new(state.me.entity);

        let steering = match self {
            Self::Walking | Self::Chasing { .. } if is_near => {
                cx.bus.send(target.address, Message::RequestSlot(unit, state.team, state.kind));
                *self = Self::AwaitingSlot;
                to_cargo
            }
            Self::Walking if is_on_route => return Some(state.follow_route()),
            Self::Walking => {
                *self = Self::Chasing { updates: 0 };
                to_cargo
            }
            Self::Chasing { updates } if beyond_ring < CHASING_DISTANCE => {
                *updates += 1;
                (*updates < TIMEOUT_UPDATES).then_some(to_cargo)?
            }
            Self::AwaitingSlot => return Some(state.stand(Stance::Moving)),
            Self::MovingToSlot { at, updates } if *updates < 2 * TIMEOUT_UPDATES => {
                *updates += 1;
                let is_there = cargo.world_point(*at).distance(state.position) < ATTACH_DISTANCE;
                if is_there || *updates > TIMEOUT_UPDATES && beyond_ring < ORBIT_MARGIN {
                    cx.bus.send(target.address, Message::Attach(unit, state.me.body));
                    *self = Self::Pulling { velocity: Vec2::ZERO };
                    return Some(state.stand(Stance::Moving));
                }
                steer_to_slot(cargo, *at, state.position)
            }
            Self::Pulling { velocity } => {
                let (facing, class) = (Some(to_cargo.heading), carrier_class(state.team));
                return Some(Intent { velocity: Some(*velocity), facing, class });
            }
            Self::Chasing { .. } | Self::MovingToSlot { .. } | Self::Refused => return None,
        };
        Some(state.walk(state.kind.velocity_for(steering)))
    }
}

/// Steers to a slot: round the outside of the ring until level with the slot, and then straight in.
fn steer_to_slot(cargo: Transform, slot: Vec2, from: Vec2) -> Steering {
    let (goal, radius) = (cargo.rotation * slot).normalize_and_length();
    let outward = (from - cargo.position).normalize_or(goal);
    if radius * outward.distance(goal) < ORBIT_MARGIN {
        // The slot may be moving away, so overstate the distance to keep the unit from stopping.
        let steering = Steering::straight(cargo.world_point(slot) - from);
        return Steering { distance: steering.distance + 0.5, ..steering };
    }
    let tangent = if outward.perp_dot(goal) < 0.0 { -outward.perp() } else { outward.perp() };
    Steering::straight(
        cargo.position + outward * (radius + ORBIT_MARGIN) + tangent * ORBIT_MARGIN - from,
    )
}
