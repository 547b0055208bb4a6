//! The box. Nothing here decides whether it moves: its carriers' drives either overcome its ground
//! friction or they do not.

mod ring;
mod weight;

use std::cmp::Ordering;

use hecs::Entity;
use physics::{
    BodyDef, BodyId, BodyType, Error, Filter, JointDef, MotorJoint, Polygon, PushClass, ShapeDef,
    Transform, Vec2,
};

pub use weight::Weight;

use super::{Context, Home, Pose, Shared, Stage, Unit, UnitKind, unit};
use crate::actor::{Activity, Actor, Address, Me, Touch};
use crate::nav::{Registration, RouteId, Sort};
use crate::order::CargoId;
use crate::rules::{category, load_class};
use crate::team::Team;
use ring::Ring;

/// The speed of a crew that is just strong enough, and of one half as strong again, in m/s.
const CARRYING_SPEEDS: [f32; 2] = [1.8, 2.7];

/// A spring of this frequency and greatest force, in newtons, holds each carrier to its place. Rigid
/// pins would shake a box that is so much lighter than its ring.
const ROPE_HERTZ: f32 = 5.0;
const ROPE_FORCE: f32 = 200.0;

/// A load that is slower than this, in m/s, has caught on something or is only just starting.
const STALLED_SPEED: f32 = 0.1;

/// A stalled crew pulls straight for this many turns, then as long to each side, and starts again.
const TURNS_PER_TRY: u32 = 40;

/// Those three directions, as seen along the course. A crew with no strength to spare cannot slide
/// along an obstacle, but must pull away from it.
const TRIES: [Vec2; 3] = [Vec2::X, Vec2::new(0.0, 1.0), Vec2::new(0.0, -1.0)];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Message {
    /// A unit wants a place in the ring.
    Ask(Address<Unit>, Team, UnitKind),
    /// It has got there, and takes hold.
    Grip(Address<Unit>, BodyId),
    /// It gives up its place, if it has one.
    Release(Address<Unit>),
    /// The box has reached a home.
    Deliver(Address<Home>),
}

/// What a box tells a unit.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Word {
    /// Its place, in the box's frame.
    Place(Vec2),
    Full,
    /// The velocity to strive for.
    Pull(Vec2),
}

/// A box for units to push or carry home.
#[derive(Debug)]
pub struct Cargo {
    id: CargoId,
    weight: Weight,
    /// For each team, the way to its home.
    routes: [Option<RouteId>; 2],
    registration: Registration,
    ring: Ring,
    pushers: Vec<(Entity, Team)>,
    /// The turns since a crew that is strong enough got stuck, until it has tried a new direction.
    turns_stalled: u32,
    is_delivered: bool,
}

impl Cargo {
    pub(crate) fn spawn(
        stage: &mut Stage,
        id: CargoId,
        (weight, at): (Weight, Transform),
        routes: [Option<RouteId>; 2],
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
        let (registration, ring, pushers) = Default::default();
        let cargo = Self {
            id,
            weight,
            routes,
            registration,
            ring,
            pushers,
            turns_stalled: 0,
            is_delivered: false,
        };
        stage.spawn(cargo, body, shape, Polygon::make_box(weight.half_side(), weight.half_side())?)
    }

    /// Its number, for orders.
    pub fn id(&self) -> CargoId {
        self.id
    }

    /// Its size, and what it takes to move it.
    pub fn weight(&self) -> Weight {
        self.weight
    }

    /// The strength of the carriers of `team` that have taken hold, in soldiers.
    pub fn crew_strength(&self, team: Team) -> f32 {
        self.ring.crew(team).fold(0.0, |sum, carrier| sum + carrier.kind.strength())
    }

    /// The entities of the units that have taken hold.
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

    fn receive(&mut self, message: Message, me: Me, cx: &mut Context) -> Result<(), Error> {
        match message {
            Message::Ask(unit, team, kind) => {
                let Ok(pose) = cx.entities.get::<&Pose>(unit.entity()) else { return Ok(()) };
                let from = cx.physics.body(me.body)?.local_point(pose.current().position);
                let place = self.ring.admit(self.weight, (unit, team, kind), from);
                let word = place.map_or(Word::Full, Word::Place);
                cx.post.send(unit, unit::Message::Cargo(Address::new(me.entity), word));
            }
            Message::Grip(unit, body) => {
                if let (Some(index), Ok(carrier)) = (self.ring.find(unit), cx.physics.body(body)) {
                    let rope = MotorJoint::default()
                        .linear_hertz(ROPE_HERTZ)
                        .linear_damping_ratio(1.0)
                        .max_spring_force(ROPE_FORCE);
                    let rope = JointDef::new(me.body, body, rope).world_anchor(carrier.position());
                    self.ring.carriers[index].grip = Some(cx.physics.create_joint(&rope)?);
                }
            }
            Message::Release(unit) => {
                let grip = self.ring.find(unit).and_then(|it| self.ring.carriers.remove(it).grip);
                // A dead unit's joint went with its body.
                if let Some(joint) = grip.filter(|&joint| cx.physics.joint(joint).is_ok()) {
                    cx.physics.destroy_joint(joint)?;
                }
            }
            Message::Deliver(home) => {
                if !std::mem::replace(&mut self.is_delivered, true) {
                    cx.post.send(home, self.weight);
                }
            }
        }
        Ok(())
    }

    fn feel(&mut self, touch: Touch, _: Me, cx: &mut Context) {
        match touch {
            Touch::Began(other) => {
                if let Ok(unit) = cx.entities.get::<&Unit>(other) {
                    self.pushers.push((other, unit.team()));
                }
            }
            Touch::Ended(other) => self.pushers.retain(|pusher| pusher.0 != other),
        }
    }

    /// Tells each crew which way its home is.
    fn update(&mut self, me: Me, cx: &mut Context) -> Result<Activity, Error> {
        let mut body = cx.physics.body_mut(me.body)?;
        let position = (!self.is_delivered).then(|| body.position());
        cx.shared.presence.report(Sort::Cargo, &mut self.registration, position);
        if self.is_delivered {
            return Ok(Activity::Dead);
        }
        let (needed, mut class) = (self.weight.soldiers() as f32, PushClass::NEUTRAL);
        let attempt = TRIES[(self.turns_stalled / TURNS_PER_TRY) as usize % TRIES.len()];
        for (team, route) in Team::ALL.into_iter().zip(self.routes) {
            let strength = self.crew_strength(team);
            let Some(route) = route.filter(|_| strength > 0.0) else { continue };
            let [slow, fast] = CARRYING_SPEEDS;
            let speed = (slow * strength / needed).clamp(slow, fast);
            let heading = cx.shared.navigator.heading(route, body.position()).unwrap_or_default();
            let velocity = attempt.rotate(heading) * speed;
            let pull = unit::Message::Cargo(Address::new(me.entity), Word::Pull(velocity));
            cx.post.broadcast(self.ring.crew(team).map(|carrier| carrier.unit), pull);
            if strength - self.crew_strength(team.enemy()) >= needed {
                class = load_class(team);
            }
        }
        body.set_push_class(class);

        let is_stalled = body.linear_velocity().length() < STALLED_SPEED;
        let is_trying =
            attempt != Vec2::X && !(self.turns_stalled + 1).is_multiple_of(TURNS_PER_TRY);
        let goes_on = class != PushClass::NEUTRAL && (is_stalled || is_trying);
        self.turns_stalled = if goes_on { self.turns_stalled + 1 } else { 0 };
        Ok(if self.ring.carriers.is_empty() && !body.is_awake() {
            Activity::Idle
        } else {
            Activity::Busy
        })
    }
}
