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
    BodyDef, BodyId, BodyType, Error, Filter, JointDef, MotorJoint, Polygon, PushClass, ShapeDef,
    Transform, Vec2,
};
use throng_nav::OrderId;

pub use weight::Weight;

use super::{ActorWorld, Context, Home, Pose, Shared, Unit, UnitKind, unit};
use crate::actor::{Activity, Actor, ActorIds, Address, Touch};
use crate::occupancy::{OccupancyEntry, Occupant};
use crate::order::CargoId;
use crate::rules::{carrier_class, category};
use crate::team::Team;
use ring::Ring;

/// The speed of a crew that is just strong enough, and of one at least 1.5 times as strong, in m/s.
const CARRYING_SPEEDS: [f32; 2] = [1.8, 2.7];

/// The frequency and the maximum force, in newtons, of the spring that attaches a carrier to the
/// box. Rigid joints would make the box jitter, because it is much lighter than its carriers
/// together.
const ROPE_HERTZ: f32 = 5.0;
const ROPE_FORCE: f32 = 200.0;

/// A carried box that is slower than this, in m/s, is stuck on something or is only just starting.
const STALLED_SPEED: f32 = 0.1;

/// How many updates a stalled crew pulls in each of [`PULL_DIRECTIONS`].
const UPDATES_PER_DIRECTION: u32 = 40;

/// The directions that a stalled crew cycles through, as rotations of its heading: straight on,
/// then a quarter turn to each side. A crew with no strength to spare cannot slide along an
/// obstacle, so it must pull away from it.
const PULL_DIRECTIONS: [Vec2; 3] = [Vec2::X, Vec2::new(0.0, 1.0), Vec2::new(0.0, -1.0)];

/// What a box receives.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Message {
    /// A unit asks for a slot in the ring.
    RequestSlot(Address<Unit>, Team, UnitKind),
    /// A unit has reached its slot, and is to be joined to the box.
    Attach(Address<Unit>, BodyId),
    /// A unit gives up its slot, if it has one.
    ReleaseSlot(Address<Unit>),
    /// The box has reached a home.
    Deliver(Address<Home>),
}

/// What a box tells a unit.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CarrierMessage {
    /// The position of the unit's slot, in the box's frame.
    SlotAssigned(Vec2),
    /// There is no free slot for it.
    RingFull,
    /// The target velocity for the unit's drive.
    Pull(Vec2),
}

/// A box for units to push or carry home.
#[derive(Debug)]
pub struct Cargo {
    id: CargoId,
    weight: Weight,
    /// For each team, the route to its home.
    routes: [OrderId; 2],
    occupancy_entry: OccupancyEntry,
    ring: Ring,
    /// The units that are touching the box.
    pushers: Vec<(Entity, Team)>,
    /// The updates since a strong enough crew stalled, which select the pull direction. It resets
    /// when the box moves again, but a sideways pull is finished first.
    stalled_updates: u32,
    is_delivered: bool,
}

impl Cargo {
    pub(crate) fn spawn(
        actors: &mut ActorWorld,
        id: CargoId,
        (weight, at): (Weight, Transform),
        routes: [OrderId; 2],
    ) -> Result<Address<Self>, Error> {
        let body = BodyDef::new(BodyType::Dynamic)
            .position(at.position)
            .angle(at.rotation.angle())
            .ground_friction(weight.friction());
        let shape = ShapeDef::default()
            .density(weight.density())
            .filter(Filter::default().category(category::CARGO))
            .contact_events(true)
            .sensor_events(true);
        let (occupancy_entry, ring, pushers) = Default::default();
        let cargo = Self {
            id,
            weight,
            routes,
            occupancy_entry,
            ring,
            pushers,
            stalled_updates: 0,
            is_delivered: false,
        };
        actors.spawn(cargo, body, shape, Polygon::make_box(weight.half_side(), weight.half_side())?)
    }

    /// Its number, for orders.
    pub fn id(&self) -> CargoId {
        self.id
    }

    /// Its size, and what it takes to move it.
    pub fn weight(&self) -> Weight {
        self.weight
    }

    /// The strength of the carriers of `team` that are attached to the box, in soldiers.
    pub fn crew_strength(&self, team: Team) -> f32 {
        self.ring.crew(team).fold(0.0, |sum, carrier| sum + carrier.kind.strength())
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
}

impl Actor for Cargo {
    type Shared = Shared;
    type Message = Message;

    const PERIOD: u32 = Unit::PERIOD;

    fn receive(&mut self, message: Message, me: ActorIds, cx: &mut Context) -> Result<(), Error> {
        match message {
            Message::RequestSlot(unit, team, kind) => {
                let Ok(pose) = cx.entities.get::<&Pose>(unit.entity()) else { return Ok(()) };
                let from = cx.physics.body(me.body)?.local_point(pose.current().position);
                let slot_position = self.ring.assign_slot(self.weight, (unit, team, kind), from);
                let reply =
                    slot_position.map_or(CarrierMessage::RingFull, CarrierMessage::SlotAssigned);
                cx.bus.send(unit, unit::Message::Cargo(Address::new(me.entity), reply));
            }
            Message::Attach(unit, body) => {
                if let (Some(index), Ok(carrier)) = (self.ring.find(unit), cx.physics.body(body)) {
                    let rope = MotorJoint::default()
                        .linear_hertz(ROPE_HERTZ)
                        .linear_damping_ratio(1.0)
                        .max_spring_force(ROPE_FORCE);
                    let rope = JointDef::new(me.body, body, rope).world_anchor(carrier.position());
                    self.ring.carriers[index].attachment = Some(cx.physics.create_joint(&rope)?);
                }
            }
            Message::ReleaseSlot(unit) => {
                let attachment =
                    self.ring.find(unit).and_then(|it| self.ring.carriers.remove(it).attachment);
                // If the unit has died, the joint was destroyed with its body.
                if let Some(joint) = attachment.filter(|&joint| cx.physics.joint(joint).is_ok()) {
                    cx.physics.destroy_joint(joint)?;
                }
            }
            Message::Deliver(home) => {
                if !std::mem::replace(&mut self.is_delivered, true) {
                    cx.bus.send(home, self.weight);
                }
            }
        }
        Ok(())
    }

    fn on_touch(&mut self, touch: Touch, _: ActorIds, cx: &mut Context) {
        match touch {
            Touch::Began(other) => {
                if let Ok(unit) = cx.entities.get::<&Unit>(other) {
                    self.pushers.push((other, unit.team()));
                }
            }
            Touch::Ended(other) => self.pushers.retain(|pusher| pusher.0 != other),
        }
    }

    /// Sends each crew its velocity toward home, and gives the box the carriers' push class if a
    /// crew is strong enough to move it.
    fn update(&mut self, me: ActorIds, cx: &mut Context) -> Result<Activity, Error> {
        let mut body = cx.physics.body_mut(me.body)?;
        let position = (!self.is_delivered).then(|| body.position());
        cx.shared.occupancy.report(Occupant::Cargo, &mut self.occupancy_entry, position);
        if self.is_delivered {
            return Ok(Activity::Dead);
        }
        let (needed, mut class) = (self.weight.soldiers() as f32, PushClass::NEUTRAL);
        let direction = PULL_DIRECTIONS
            [(self.stalled_updates / UPDATES_PER_DIRECTION) as usize % PULL_DIRECTIONS.len()];
        for (team, route) in Team::ALL.into_iter().zip(self.routes) {
            let strength = self.crew_strength(team);
            if strength == 0.0 {
                continue;
            }
            let [slow, fast] = CARRYING_SPEEDS;
            let speed = (slow * strength / needed).clamp(slow, fast);
            let heading = cx
                .shared
                .routes
                .heading(route, body.position(), &self.weight.route_radii())
                .unwrap_or_default();
            let velocity = direction.rotate(heading) * speed;
            let pull =
                unit::Message::Cargo(Address::new(me.entity), CarrierMessage::Pull(velocity));
            cx.bus.broadcast(self.ring.crew(team).map(|carrier| carrier.unit), pull);
            if strength - self.crew_strength(team.enemy()) >= needed {
                class = carrier_class(team);
            }
        }
        body.set_push_class(class);

        let is_stalled = body.linear_velocity().length() < STALLED_SPEED;
        let is_pulling_sideways = direction != Vec2::X
            && !(self.stalled_updates + 1).is_multiple_of(UPDATES_PER_DIRECTION);
        let is_still_stuck = class != PushClass::NEUTRAL && (is_stalled || is_pulling_sideways);
        self.stalled_updates = if is_still_stuck { self.stalled_updates + 1 } else { 0 };
        Ok(if self.ring.carriers.is_empty() && !body.is_awake() {
            Activity::Idle
        } else {
            Activity::Busy
        })
    }
}
