use std::cmp::Ordering;
use std::convert::Infallible;

use hecs::Entity;
use physics::{BodyDef, BodyType, Error, Polygon, ShapeDef, Transform, Vec2};

use crate::actor::{Activity, Actor, Address, Context, Stage, Touch};
use crate::team::Team;

/// The drag of the ground on a box that slides or spins, in 1/s.
const GROUND_DAMPING: f32 = 2.0;

/// A box for units to shove. It keeps count of who is touching it.
#[derive(Debug)]
pub struct Cargo {
    half_size: Vec2,
    origin: Vec2,
    pushers: Vec<(Entity, Team)>,
}

impl Cargo {
    /// Adds a box at rest.
    pub fn spawn(
        stage: &mut Stage,
        at: Transform,
        half_size: Vec2,
    ) -> Result<Address<Self>, Error> {
        let body = BodyDef::new(BodyType::Dynamic)
            .position(at.position)
            .angle(at.rotation.angle())
            .linear_damping(GROUND_DAMPING)
            .angular_damping(GROUND_DAMPING);
        let shape = ShapeDef::default().contact_events(true);
        let polygon = Polygon::make_box(half_size.x, half_size.y)?;
        let cargo = |_| Self { half_size, origin: at.position, pushers: Vec::new() };
        stage.spawn(body, (shape, polygon), cargo, ())
    }

    /// Half its width and height, in metres.
    pub fn half_size(&self) -> Vec2 {
        self.half_size
    }

    /// Where it started.
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// The team that has more units touching it.
    pub fn holder(&self) -> Option<Team> {
        let count = |team| self.pushers.iter().filter(|pusher| pusher.1 == team).count();
        match count(Team::Blue).cmp(&count(Team::Red)) {
            Ordering::Greater => Some(Team::Blue),
            Ordering::Less => Some(Team::Red),
            Ordering::Equal => None,
        }
    }
}

impl Actor for Cargo {
    type Message = Infallible;

    fn receive(&mut self, message: Infallible, _: &mut Context) -> Result<(), Error> {
        match message {}
    }

    fn feel(&mut self, touch: Touch, context: &mut Context) {
        match touch {
            Touch::Began(other) => {
                if let Ok(team) = context.entities.get::<&Team>(other) {
                    self.pushers.push((other, *team));
                }
            }
            Touch::Ended(other) => self.pushers.retain(|pusher| pusher.0 != other),
        }
    }

    fn update(&mut self, _: &mut Context) -> Result<Activity, Error> {
        Ok(Activity::Idle)
    }
}
