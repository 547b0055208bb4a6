use std::f32::consts::FRAC_PI_2;

use physics::{BodyDef, BodyType, Polygon, ShapeDef, Vec2};
use serde::Serialize;
use throng_actors::{Actor, ActorDef, Parts, Result};

use super::{Context, Shared};
use crate::rules::TIME_STEP;

/// The mean speed of the gate's tips while it swings, in m/s: slower than any unit walks.
const TIP_SPEED: f32 = 2.5;

/// How long the gate stays open or shut, in ticks.
const REST_TICKS: u32 = 180;

/// A kinematic bar that pivots about its middle, a quarter turn at a time, whatever is in its way.
#[derive(Clone, Debug, Serialize)]
pub struct Gate {
    pivot: Vec2,
    half_size: Vec2,
    /// The tick within a full revolution, which is four rests and four swings. It is 0 as the first
    /// rest begins, with the gate shut.
    cycle_tick: u32,
}

impl Gate {
    /// A shut gate, which reaches `reach` metres north and south of `pivot`.
    pub(crate) fn def(pivot: Vec2, reach: f32) -> Result<ActorDef<Self, impl Parts>> {
        let half_size = Vec2::new(0.4 + 0.04 * reach, reach);
        let body = BodyDef::new(BodyType::Kinematic).position(pivot);
        let shape = ShapeDef::default().sensor_events(true);
        let bar = Polygon::make_box(half_size.x, half_size.y)?;
        Ok(ActorDef::new(Self { pivot, half_size, cycle_tick: 0 }).body(body).shape(shape, bar))
    }

    /// Half its thickness and length, in metres.
    pub fn half_size(&self) -> Vec2 {
        self.half_size
    }
}

impl Actor<Shared> for Gate {
    fn update(&mut self, cx: &mut Context<Self>) -> Result {
        let swing_ticks = (FRAC_PI_2 * self.half_size.y / (TIP_SPEED * TIME_STEP)) as u32 + 1;
        let period = REST_TICKS + swing_ticks;
        self.cycle_tick = (self.cycle_tick + 1) % (4 * period);

        match (self.cycle_tick % period).checked_sub(REST_TICKS) {
            Some(ticks_swung) => {
                let t = (ticks_swung + 1) as f32 / swing_ticks as f32;
                let quarter_turns = (self.cycle_tick / period) as f32 + t * t * (3.0 - 2.0 * t);
                let (pivot, angle) = (self.pivot, FRAC_PI_2 * quarter_turns);
                cx.edit_body(move |body| body.set_target_transform(pivot, angle, TIME_STEP))?;
            }
            None if cx.body()?.angular_velocity() != 0.0 => {
                cx.edit_body(|body| body.set_angular_velocity(0.0))?;
            }
            None => {}
        }
        cx.wake_after(TIME_STEP)
    }
}
