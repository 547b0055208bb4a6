//! The part of the [cache](super::cache) that local avoidance needs.

use glam::{IVec2, Vec2, Vec4};

use super::wire::{Reader, Sink, Wire, invalid, records};
use crate::avoidance::{AgentKind, Lattice, LocalAvoidance, Mark, Patch, Survey};
use crate::broad_phase::ShapeSet;
use crate::error::Result;
use crate::id::BodyId;
use crate::model::{Activity, BodyFlags, FilterKey, Model, Moving, Settings};

records! {
    Moving: bend, last_heading, side, clear_time, stall_time, jam_time;
    FilterKey: filter, levels, class;
    AgentKind: filter, class;
    Mark: has_disc, traffic_speed, patience;
}

/// No sum of a survey, and no position, is greater. Squares of such numbers are still finite.
const MAX_VALUE: f32 = 1e15;

#[inline(always)]
pub(super) fn write_body(id: BodyId, Model { bodies, drives, .. }: &Model, out: &mut impl Sink) {
    if bodies.motion[id].is(BodyFlags::AVOIDS) {
        let motor = &drives.motors[id];
        out.put((motor.target, [motor.max_force, motor.speed_limit]));
        if let Activity::Moving(moving) = drives.steering[id].activity {
            out.put(moving);
        }
    }
}

pub(super) fn read_body(
    input: &mut Reader,
    id: BodyId,
    Model { bodies, drives, .. }: &mut Model,
) -> Result<()> {
    if bodies.motion[id].is(BodyFlags::AVOIDS) {
        let motor = &mut drives.motors[id];
        (motor.target, [motor.max_force, motor.speed_limit]) = input.get()?;
        if let Activity::Moving(moving) = &mut drives.steering[id].activity {
            *moving = input.get()?;
        }
    }
    Ok(())
}

pub(super) fn write(avoidance: &LocalAvoidance, out: &mut impl Sink) {
    out.put(avoidance.slice);
    for survey in [&avoidance.complete, &avoidance.partial] {
        out.put(([survey.lattice.spacing, survey.radius_sum], survey.radius_count));
        out.list(&survey.patches.values, |out, patch| {
            out.put((patch.cell, patch.kind));
            out.put((patch.corners.map(<[f32; 4]>::from), patch.examples));
            out.put(u16::from(patch.obstacles.bits()));
        });
        out.list(&survey.marks.values, |out, &mark| out.put(mark));
    }
}

pub(super) fn read(input: &mut Reader, avoidance: &mut LocalAvoidance) -> Result<()> {
    avoidance.slice = input.get()?;
    read_survey(input, &mut avoidance.complete)?;
    read_survey(input, &mut avoidance.partial)
}

fn read_survey(input: &mut Reader, survey: &mut Survey) -> Result<()> {
    let ensure =
        |holds: bool| if holds { Ok(()) } else { Err(invalid("the traffic is out of range")) };
    ([survey.lattice.spacing, survey.radius_sum], survey.radius_count) = input.get()?;
    ensure((1e-10..=MAX_VALUE).contains(&survey.lattice.spacing) && survey.radius_sum >= 0.0)?;
    input.list(|input| {
        let (cell, kind) = input.get()?;
        let (corners, examples) = input.get::<([[f32; 4]; 4], [Option<Vec2>; 4])>()?;
        let positions = examples.into_iter().flatten().flat_map(<[f32; 2]>::from);
        ensure(corners.into_iter().flatten().chain(positions).all(|it| it.abs() <= MAX_VALUE))?;
        let obstacles = ShapeSet::from_bits_truncate(input.get::<u16>()? as u8) & ShapeSet::SOLID;
        let patch = Patch { cell, kind, corners: corners.map(Vec4::from), examples, obstacles };
        survey.patches.entry(cell, |it| it.kind.is_like(&kind), || patch);
        Ok(())
    })?;
    input.list(|input| {
        let (cell, mark) = input.get::<(_, Mark)>()?;
        survey.add_mark(cell, mark);
        ensure(mark.traffic_speed <= Settings::MAX_SPEED && mark.patience <= MAX_VALUE)
    })?;
    Ok(())
}

/// A cell of the lattice.
impl Wire for IVec2 {
    fn write(self, out: &mut impl Sink) {
        out.put(self.as_uvec2().to_array());
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let cell = Self::from(input.get::<[u32; 2]>()?.map(u32::cast_signed));
        let limit = Self::splat(Lattice::MAX_CELL);
        if cell == cell.clamp(-limit, limit) { Ok(cell) } else { Err(invalid("a cell is too far")) }
    }
}
