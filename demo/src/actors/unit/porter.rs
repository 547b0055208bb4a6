//! Fetching a box: walk up to it, ask for a place in its ring, go there, take hold, and pull.

use physics::{BodyId, Stance, Transform, Vec2};

use super::{Intent, Situation};
use crate::actor::{Address, Me};
use crate::actors::Context;
use crate::actors::cargo::{Cargo, Message, Weight, Word};
use crate::nav::{Progress, RouteId, Step};
use crate::order::CargoId;
use crate::rules::load_class;

/// A unit asks for a place this far outside the ring, in metres.
const HAILING_DISTANCE: f32 = 3.0;

/// A unit whose route has ended walks after a box that has moved on by up to this many metres.
const CHASING_DISTANCE: f32 = 20.0;

/// A unit this close to its place takes hold, in metres.
const AT_PLACE: f32 = 0.3;

/// A unit walks round the ring this far outside it, in metres.
const ORBIT: f32 = 1.2;

/// After this many turns a unit that cannot get to its place takes hold wherever it can reach. After
/// twice as many, it gives up.
const PATIENCE_TURNS: u8 = 90;

/// The box that a unit is sent for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Load {
    pub address: Address<Cargo>,
    pub body: BodyId,
    pub id: CargoId,
    pub weight: Weight,
}

/// How far a unit has got with its load.
#[derive(Clone, Copy, Debug)]
pub(super) enum Porter {
    Walking,
    /// The route has ended short of the box.
    Chasing {
        turns: u8,
    },
    Asking,
    /// On its way to this point, in the box's frame.
    Placed {
        at: Vec2,
        turns: u8,
    },
    Pulling {
        velocity: Vec2,
    },
    Refused,
}

impl Porter {
    pub fn hear(&mut self, word: Word) {
        *self = match (*self, word) {
            (Self::Asking, Word::Place(at)) => Self::Placed { at, turns: 0 },
            (Self::Asking, Word::Full) => Self::Refused,
            (Self::Pulling { .. }, Word::Pull(velocity)) => Self::Pulling { velocity },
            // It was meant for an earlier errand to the same box.
            (state, _) => state,
        };
    }

    pub fn let_go(&mut self, load: Load, me: Me, cx: &mut Context) {
        cx.post.send(load.address, Message::Release(Address::new(me.entity)));
        *self = Self::Walking;
    }

    /// Takes a turn. Returns `None` once the box is home, or the unit can do nothing for it.
    pub fn act(
        &mut self,
        load: Load,
        (route, progress): (RouteId, &mut Progress),
        now: &Situation,
        cx: &mut Context,
    ) -> Option<Intent> {
        let cargo = cx.physics.body(load.body).ok()?.transform();
        let to_cargo = Step::straight(cargo.position - now.position);
        let beyond_ring = to_cargo.distance - load.weight.ring_radius(now.kind);
        let is_near = beyond_ring < HAILING_DISTANCE && !now.place().is_aloft;
        let unit = Address::new(now.me.entity);

        let step = match self {
            Self::Walking | Self::Chasing { .. } if is_near => {
                cx.post.send(load.address, Message::Ask(unit, now.team, now.kind));
                *self = Self::Asking;
                to_cargo
            }
            Self::Walking => cx
                .shared
                .navigator
                .guide(route, progress, now.place(), now.velocity)
                .unwrap_or_else(|| {
                    *self = Self::Chasing { turns: 0 };
                    to_cargo
                }),
            Self::Chasing { turns } if beyond_ring < CHASING_DISTANCE => {
                *turns += 1;
                (*turns < PATIENCE_TURNS).then_some(to_cargo)?
            }
            Self::Asking => return Some(now.stand(Stance::Moving)),
            Self::Placed { at, turns } if *turns < 2 * PATIENCE_TURNS => {
                *turns += 1;
                let is_there = cargo.world_point(*at).distance(now.position) < AT_PLACE;
                if is_there || *turns > PATIENCE_TURNS && beyond_ring < ORBIT {
                    cx.post.send(load.address, Message::Grip(unit, now.me.body));
                    *self = Self::Pulling { velocity: Vec2::ZERO };
                    return Some(now.stand(Stance::Moving));
                }
                way_round(cargo, *at, now.position)
            }
            Self::Pulling { velocity } => {
                let (facing, class) = (Some(to_cargo.heading), load_class(now.team));
                return Some(Intent { velocity: *velocity, facing, class });
            }
            Self::Chasing { .. } | Self::Placed { .. } | Self::Refused => return None,
        };
        Some(now.walk(now.kind.pace(step)))
    }
}

/// The way to a place in the ring: round the outside of it until abreast, and then straight in.
fn way_round(cargo: Transform, place: Vec2, from: Vec2) -> Step {
    let (goal, radius) = (cargo.rotation * place).normalize_and_length();
    let outward = (from - cargo.position).normalize_or(goal);
    if radius * outward.distance(goal) < ORBIT {
        // The place may be moving away, so the unit does not brake to a stop for it.
        let step = Step::straight(cargo.world_point(place) - from);
        return Step { distance: step.distance + 0.5, ..step };
    }
    let onward = if outward.perp_dot(goal) < 0.0 { -outward.perp() } else { outward.perp() };
    Step::straight(cargo.position + outward * (radius + ORBIT) + onward * ORBIT - from)
}
