use std::convert::Infallible;
use std::f32::consts::FRAC_PI_2;

use physics::{BodyDef, BodyType, Error, Polygon, ShapeDef, Vec2};

use super::{Context, Shared, Stage};
use crate::actor::{Activity, Actor, Me, TIME_STEP};

/// The mean speed of the gate's tips while it swings, in m/s: a little under a unit's.
const TIP_SPEED: f32 = 2.5;

/// How long the gate stays open or shut, in ticks.
const REST_TICKS: u32 = 180;

/// A kinematic bar that pivots about its middle, a quarter turn at a time, whatever is in its way.
#[derive(Debug)]
pub struct Gate {
    pivot: Vec2,
    half_size: Vec2,
    /// The ticks since it was last at rest and shut.
    clock: u32,
}

impl Gate {
    /// Adds a shut gate, which reaches `reach` metres north and south of `pivot`.
    pub(crate) fn spawn(stage: &mut Stage, pivot: Vec2, reach: f32) -> Result<(), Error> {
        let half_size = Vec2::new(0.4 + 0.04 * reach, reach);
        let body = BodyDef::new(BodyType::Kinematic).position(pivot);
        let shape = ShapeDef::default().sensor_events(true);
        let bar = Polygon::make_box(half_size.x, half_size.y)?;
        stage.spawn(Self { pivot, half_size, clock: 0 }, body, shape, bar).map(drop)
    }

    /// Half its thickness and length, in metres.
    pub fn half_size(&self) -> Vec2 {
        self.half_size
    }
}

impl Actor for Gate {
    type Shared = Shared;
    type Message = Infallible;

    fn receive(&mut self, message: Infallible, _: Me, _: &mut Context) -> Result<(), Error> {
        match message {}
    }

    fn update(&mut self, me: Me, cx: &mut Context) -> Result<Activity, Error> {
        let swing_ticks = (FRAC_PI_2 * self.half_size.y / (TIP_SPEED * TIME_STEP)) as u32 + 1;
        let period = REST_TICKS + swing_ticks;
        self.clock = (self.clock + 1) % (4 * period);

        let mut body = cx.physics.body_mut(me.body)?;
        match (self.clock % period).checked_sub(REST_TICKS) {
            Some(ticks_swung) => {
                let t = (ticks_swung + 1) as f32 / swing_ticks as f32;
                let quarter_turns = (self.clock / period) as f32 + t * t * (3.0 - 2.0 * t);
                body.set_target_transform(self.pivot, FRAC_PI_2 * quarter_turns, TIME_STEP)?;
            }
            None if body.angular_velocity() != 0.0 => body.set_angular_velocity(0.0)?,
            None => {}
        }
        Ok(Activity::Busy)
    }
}
