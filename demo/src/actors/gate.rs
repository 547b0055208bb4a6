use std::convert::Infallible;
use std::f32::consts::FRAC_PI_2;

use physics::{BodyDef, BodyType, Error, Polygon, ShapeDef, Vec2};

use super::{ActorWorld, Context, Shared};
use crate::actor::{Activity, Actor, ActorIds, TIME_STEP};

/// The mean speed of the gate's tips while it swings, in m/s: slower than any unit walks.
const TIP_SPEED: f32 = 2.5;

/// How long the gate stays open or shut, in ticks.
const REST_TICKS: u32 = 180;

/// A kinematic bar that pivots about its middle, a quarter turn at a time, whatever is in its way.
#[derive(Debug)]
pub struct Gate {
    pivot: Vec2,
    half_size: Vec2,
    /// The tick within a full revolution, which is four rests and four swings. It is 0 as the first
    /// rest begins, with the gate shut.
    cycle_tick: u32,
}

impl Gate {
    /// Adds a shut gate, which reaches `reach` metres north and south of `pivot`.
    pub(crate) fn spawn(actors: &mut ActorWorld, pivot: Vec2, reach: f32) -> Result<(), Error> {
        let half_size = Vec2::new(0.4 + 0.04 * reach, reach);
        let body = BodyDef::new(BodyType::Kinematic).position(pivot);
        let shape = ShapeDef::default().sensor_events(true);
        let bar = Polygon::make_box(half_size.x, half_size.y)?;
        actors.spawn(Self { pivot, half_size, cycle_tick: 0 }, body, shape, bar).map(drop)
    }

    /// Half its thickness and length, in metres.
    pub fn half_size(&self) -> Vec2 {
        self.half_size
    }
}

impl Actor for Gate {
    type Shared = Shared;
    type Message = Infallible;

    fn receive(&mut self, message: Infallible, _: ActorIds, _: &mut Context) -> Result<(), Error> {
        match message {}
    }

    fn update(&mut self, me: ActorIds, cx: &mut Context) -> Result<Activity, Error> {
        let swing_ticks = (FRAC_PI_2 * self.half_size.y / (TIP_SPEED * TIME_STEP)) as u32 + 1;
        let period = REST_TICKS + swing_ticks;
        self.cycle_tick = (self.cycle_tick + 1) % (4 * period);

        let mut body = cx.physics.body_mut(me.body)?;
        match (self.cycle_tick % period).checked_sub(REST_TICKS) {
            Some(ticks_swung) => {
                let t = (ticks_swung + 1) as f32 / swing_ticks as f32;
                let quarter_turns = (self.cycle_tick / period) as f32 + t * t * (3.0 - 2.0 * t);
                body.set_target_transform(self.pivot, FRAC_PI_2 * quarter_turns, TIME_STEP)?;
            }
            None if body.angular_velocity() != 0.0 => body.set_angular_velocity(0.0)?,
            None => {}
        }
        Ok(Activity::Busy)
    }
}
