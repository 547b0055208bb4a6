//! The box that units push or carry. No code here decides whether it moves: it does if its
//! carriers' drives overcome its ground friction.
//!
//! A *carrier* is a unit with a slot in the ring round the box. A team's *crew* is its carriers
//! that are attached to the box by a joint.

mod ring;
mod weight;

use std::cmp::Ordering;

use hecs::Entity;
use physics::{
    BodyDef, BodyType, Filter, GroundFriction, Polygon, PushClass, ShapeDef, ShapeId, Transform,
    Vec2,
};
use serde::Serialize;
use throng_actors::{Actor, ActorDef, Address, Event, Parts, Public, Receive, Result};

pub use weight::Weight;

use super::{Context, Shared, Unit, UnitKind, unit};
use crate::order::CargoId;
use crate::rules::{BUSY_PERIOD, carrier_class, category};
use crate::team::Team;
use ring::{AMPLE_STRENGTH, Carrier, Ring};

/// The speed of a crew that is just strong enough, and of one at least 1.5 times as strong, in m/s.
const CARRYING_SPEEDS: [f32; 2] = [1.8, 2.7];

/// A crew goes at the lower speed until all that have slots have caught up. One that is ample without
/// them goes at this, in m/s, which a brute can still catch.
const WAITING_SPEED: f32 = 2.2;

/// A crew that is strong enough is stuck if the box has not moved this many metres in this many updates.
const PROGRESS: f32 = 1.0;
const STUCK_UPDATES: u8 = 40;

/// After this many such updates, a crew does without the carriers that walls hold back, if it can.
const SNAGGED_UPDATES: u8 = 10;

/// The directions that a stuck crew tries in turn, as rotations of its heading: a quarter turn to each
/// side, and then back at a slant. A crew with no strength to spare cannot slide along an obstacle, so it
/// must pull away from it.
const DETOURS: [Vec2; 4] =
    [Vec2::new(0.0, 1.0), Vec2::new(0.0, -1.0), Vec2::new(-0.6, 0.8), Vec2::new(-0.6, -0.8)];

/// How many updates a detour lasts.
const DETOUR_UPDATES: u8 = 30;

/// What a box receives.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) enum Message {
    /// A unit asks for a slot in the ring.
    Request(Address<Unit>, Team, UnitKind),
    /// A unit has reached its slot, and has joined itself to the box.
    Attached(Address<Unit>),
    /// A unit gives up its slot, if it has one.
    Release(Address<Unit>),
    /// The box is caught inside the ring of one that this team carries.
    Pinched(Team),
    /// The box has reached this team's home.
    Deliver(Team),
}

/// What a box publishes for each team.
pub(crate) type Crews = [Crew; 2];

/// What a team's carriers and escorts need to know.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Crew {
    /// The target velocity for the carriers' drives.
    pub pull: Vec2,
    /// Whether the units that have slots are strong enough together.
    pub is_complete: bool,
    /// Whether enough of them are attached to move the box.
    pub is_under_way: bool,
    /// For each kind of unit, whether the ring has no place for it.
    is_full: [bool; 3],
}

impl Crew {
    pub fn takes(&self, kind: UnitKind) -> bool {
        !self.is_full[kind as usize]
    }
}

/// A box for units to push or carry home.
#[derive(Clone, Debug, Serialize)]
pub struct Cargo {
    id: CargoId,
    ring: Ring,
    /// The units that are touching the box.
    pushers: Vec<(ShapeId, Team)>,
    /// Where it was when it last made progress, and the updates since.
    last_place: Vec2,
    slow_updates: u8,
    /// How many detours it has begun, and the updates that are left of the last.
    detours: u8,
    detour_updates: u8,
    /// The team in whose ring it was caught, since its last update.
    pinched_by: Option<Team>,
}

impl Cargo {
    pub(crate) fn def(
        id: CargoId,
        weight: Weight,
        at: Transform,
    ) -> Result<ActorDef<Self, impl Parts>> {
        let body = BodyDef::new(BodyType::Dynamic)
            .position(at.position)
            .angle(at.rotation.angle())
            .ground_friction(weight.friction());
        let shape = ShapeDef::default()
            .density(weight.density())
            .filter(Filter::default().category(category::CARGO))
            .contact_events(true)
            .sensor_events(true);
        let cargo = Self {
            id,
            ring: Ring { weight, carriers: Vec::new() },
            pushers: Vec::new(),
            last_place: at.position,
            slow_updates: 0,
            detours: 0,
            detour_updates: 0,
            pinched_by: None,
        };
        let square = Polygon::make_square(weight.half_side())?;
        Ok(ActorDef::new(cargo).body(body).shape(shape, square).with(Public(Crews::default())))
    }

    /// Its number, for orders.
    pub fn id(&self) -> CargoId {
        self.id
    }

    /// Its size, and what it takes to move it.
    pub fn weight(&self) -> Weight {
        self.ring.weight
    }

    /// The strength of the carriers of `team` that are attached to the box, in soldiers.
    pub fn crew_strength(&self, team: Team) -> f32 {
        self.ring.crew_strength(team)
    }

    /// The entities of the units that are attached to the box.
    pub fn carriers(&self) -> impl Iterator<Item = Entity> {
        Team::ALL.into_iter().flat_map(|team| self.ring.crew(team)).map(|it| it.unit.entity())
    }

    /// The team with the stronger crew, or failing that with more units touching the box.
    pub fn holder(&self) -> Option<Team> {
        let [blue, red] = Team::ALL.map(|team| {
            (self.crew_strength(team), self.pushers.iter().filter(|it| it.1 == team).count())
        });
        match blue.partial_cmp(&red)? {
            Ordering::Greater => Some(Team::Blue),
            Ordering::Less => Some(Team::Red),
            Ordering::Equal => None,
        }
    }

    /// The rotation of the crews' headings, which works a wedged box free.
    fn detour(&mut self, position: Vec2, is_under_way: bool) -> Vec2 {
        self.detour_updates = self.detour_updates.saturating_sub(1);
        self.slow_updates += 1;
        if !is_under_way || self.detour_updates > 0 || position.distance(self.last_place) > PROGRESS
        {
            (self.last_place, self.slow_updates) = (position, 0);
        } else if self.slow_updates == STUCK_UPDATES {
            (self.detours, self.detour_updates) = (self.detours.wrapping_add(1), DETOUR_UPDATES);
        }
        if self.detour_updates > 0 {
            DETOURS[usize::from(self.detours.wrapping_sub(1)) % DETOURS.len()]
        } else {
            Vec2::X
        }
    }

    /// Tells each other box that is caught between this one and a carrier, and would anchor the crew.
    fn report_pinches(&self, team: Team, cx: &mut Context<Self>) -> Result {
        let physics = cx.physics();
        for other in cx.body()?.contacts().map(|contact| contact.other_body) {
            let is_carrier =
                |body| self.ring.crew(team).any(|it| cx.body_of(it.unit) == Some(body));
            if let Some(cargo) = cx.address_of::<Self>(other)
                && physics.body(other)?.contacts().map(|contact| contact.other_body).any(is_carrier)
            {
                cx.send(cargo, Message::Pinched(team));
            }
        }
        Ok(())
    }

    /// Takes their slots from the carriers that a wall keeps from going along `heading`, as long as the
    /// rest can move the box.
    fn shed_snagged(&mut self, team: Team, heading: Vec2, cx: &mut Context<Self>) -> Result {
        let physics = cx.physics();
        let is_wall =
            |shape| physics.shape(shape).is_ok_and(|it| it.filter().category == category::WALL);
        let is_snagged = |carrier: &&Carrier| {
            let body = cx.body_of(carrier.unit).and_then(|body| physics.body(body).ok());
            let mut contacts = body.iter().flat_map(|body| body.contacts());
            contacts.any(|it| it.force.dot(heading) > 0.0 && is_wall(it.other_shape))
        };
        let snagged: Vec<_> = self.ring.crew(team).filter(is_snagged).cloned().collect();
        for Carrier { unit, kind, .. } in snagged {
            let lead = self.crew_strength(team) - self.crew_strength(team.enemy());
            if lead - kind.strength() >= self.weight().soldiers() as f32 {
                self.ring.carriers.retain(|carrier| carrier.unit != unit);
                self.evict(unit, cx)?;
            }
        }
        Ok(())
    }

    fn evict(&self, unit: Address<Unit>, cx: &mut Context<Self>) -> Result {
        cx.send(unit, unit::Message::Slot(self.id, None));
        Self::let_go(unit, cx)
    }

    fn let_go(unit: Address<Unit>, cx: &mut Context<Self>) -> Result {
        cx.body_of(unit).map_or(Ok(()), |body| cx.break_free(body))
    }
}

impl Actor<Shared> for Cargo {
    /// Publishes each crew's velocity toward home, and takes the carriers' push class while one team's
    /// are strong enough to move it. No crowd can then shove it.
    fn update(&mut self, cx: &mut Context<Self>) -> Result {
        let needed = self.weight().soldiers() as f32;
        let lead = |strengths: [f32; 2]| {
            Team::ALL
                .into_iter()
                .find(|&it| strengths[it as usize] - strengths[it.enemy() as usize] >= needed)
        };
        let attached = Team::ALL.map(|team| self.crew_strength(team));
        let (mover, claimant) =
            (lead(attached), lead(Team::ALL.map(|team| self.ring.strength(team))));
        let detour = self.detour(cx.body()?.position(), mover.is_some());
        if self.detour_updates == 1 && usize::from(self.detours).is_multiple_of(DETOURS.len()) {
            // No way has worked, so something may be caught in the ring. All let go, and start again.
            for carrier in std::mem::take(&mut self.ring.carriers) {
                self.evict(carrier.unit, cx)?;
            }
        }
        let headings = cx.shared().cargo[self.id.0 as usize].headings;
        if let Some(team) = mover.filter(|_| self.slow_updates >= SNAGGED_UPDATES) {
            self.shed_snagged(team, headings[team as usize], cx)?;
        }
        cx.publish(Team::ALL.map(|team| {
            let [slow, fast] = CARRYING_SPEEDS;
            let most = match attached[team as usize] {
                strength if strength == self.ring.strength(team) => fast,
                strength if strength >= AMPLE_STRENGTH * needed => WAITING_SPEED,
                _ => slow,
            };
            let speed = (slow * attached[team as usize] / needed).clamp(slow, most);
            let kinds = [UnitKind::Scout, UnitKind::Soldier, UnitKind::Brute];
            Crew {
                pull: detour.rotate(headings[team as usize]) * speed,
                is_complete: self.ring.strength(team) >= needed,
                is_under_way: mover == Some(team),
                is_full: kinds.map(|kind| self.ring.places(team, kind).next().is_none()),
            }
        }));
        mover.map_or(Ok(()), |team| self.report_pinches(team, cx))?;
        let pinched_by = self.pinched_by.take();
        let class = mover.or(claimant).or(pinched_by).map_or(PushClass::NEUTRAL, carrier_class);
        // A box that is caught in another's ring slides freely, or it would anchor that crew.
        let slides = pinched_by.is_some() && self.ring.carriers.is_empty();
        let friction = if slides { GroundFriction::default() } else { self.weight().friction() };
        cx.edit_body(move |body| {
            body.set_push_class(class);
            body.set_ground_friction(friction)
        })?;
        let is_idle = class == PushClass::NEUTRAL && self.ring.carriers.is_empty();
        if is_idle { Ok(()) } else { cx.wake_within(BUSY_PERIOD) }
    }

    fn on_event(&mut self, event: Event, cx: &mut Context<Self>) -> Result {
        match event {
            Event::ContactBegin(touch) => {
                let team = cx.read::<Team>(touch.other_body);
                self.pushers.extend(team.map(|team| (touch.other_shape, *team)));
            }
            Event::ContactEnd(touch) => self.pushers.retain(|it| it.0 != touch.other_shape),
            _ => {}
        }
        Ok(())
    }
}

impl Receive<Shared> for Cargo {
    type Message = Message;

    fn receive(&mut self, message: Message, cx: &mut Context<Self>) -> Result {
        match message {
            Message::Request(unit, team, kind) => {
                let Some(body) = cx.body_of(unit).filter(|_| self.ring.find(unit).is_none()) else {
                    return Ok(());
                };
                let from = cx.body()?.local_point(cx.physics().body(body)?.position());
                let Some(place) = self.ring.best_place(team, kind, from) else { return Ok(()) };
                for evicted in self.ring.assign(&place, (unit, team, kind)) {
                    self.evict(evicted, cx)?;
                }
                cx.send(unit, unit::Message::Slot(self.id, Some(place.position)));
            }
            Message::Attached(unit) => match self.ring.find(unit) {
                Some(carrier) => carrier.is_attached = true,
                // It has lost its slot in the meantime.
                None => self.evict(unit, cx)?,
            },
            Message::Release(unit) => {
                if self.ring.find(unit).is_some() {
                    self.ring.carriers.retain(|carrier| carrier.unit != unit);
                    Self::let_go(unit, cx)?;
                }
            }
            Message::Pinched(team) => self.pinched_by = Some(team),
            Message::Deliver(team) => {
                let weight = self.weight().soldiers();
                cx.edit_shared(move |shared| shared.scores[team as usize] += weight);
                cx.despawn();
            }
        }
        cx.wake_within(BUSY_PERIOD)
    }
}
