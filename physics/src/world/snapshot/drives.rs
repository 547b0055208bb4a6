//! A body's drive, avoidance and ground friction.

use super::wire::{Reader, Sink, invalid};
use crate::error::{Result, check};
use crate::geometry::limits;
use crate::id::BodyId;
use crate::model::{Activity, BodyFlags, Drive, GroundFriction, Model, Settings};
use crate::storage::slot;

pub(super) fn write(id: BodyId, model: &Model, out: &mut impl Sink) {
    write_definition(id, model, out);
    write_state(id, model, out);
}

/// The part that no step changes.
#[inline(always)]
pub(super) fn write_definition(id: BodyId, model: &Model, out: &mut impl Sink) {
    out.put(model.bodies.motion[id].is(BodyFlags::DRIVEN).then(|| model.drives.info[id].drive));
}

#[inline(always)]
pub(super) fn write_state(id: BodyId, model: &Model, out: &mut impl Sink) {
    let (motion, drives) = (&model.bodies.motion[id], &model.drives);
    if motion.is(BodyFlags::DRIVEN) {
        out.put((model.wanted_velocity(id), drives.motors[id].facing()));
        out.put((drives.impulses[id].linear, drives.impulses[id].spin));
        out.put(model.target_body(id).map(slot));
    }
    if motion.is(BodyFlags::AVOIDS) {
        match drives.steering[id].activity {
            Activity::Moving(_) => out.put(drives.steering[id].remaining_distance),
            Activity::Standing(standing) => out.put(standing),
        }
    }
    out.put(motion.is(BodyFlags::HAS_GROUND_FRICTION));
    if motion.is(BodyFlags::HAS_GROUND_FRICTION) {
        let (friction, impulse) = (drives.frictions[id], drives.friction_impulses[id]);
        out.put([friction.force, friction.torque]);
        out.put((impulse.linear, impulse.spin));
    }
}

pub(super) fn read(input: &mut Reader, id: BodyId, model: &mut Model) -> Result<()> {
    if let Some(drive) = input.get()? {
        read_drive(input, id, drive, model)?;
    }
    if let Some([force, torque]) = input.get::<Option<[f32; 2]>>()? {
        let (friction, impulses) = (GroundFriction::new(force, torque), input.get()?);
        friction.validate()?;
        model.set_ground_friction(id, friction);
        if let Some(impulse) = model.drives.friction_impulses.get_mut(id) {
            (impulse.linear, impulse.spin) = impulses;
        }
    }
    Ok(())
}

fn read_drive(input: &mut Reader, id: BodyId, drive: Drive, model: &mut Model) -> Result<()> {
    drive.validate()?;
    model.set_drive(id, Some(drive));
    let (wanted, facing) = input.get::<(_, Option<_>)>()?;
    check::vector_within("target_velocity", wanted, 2.0 * Settings::MAX_SPEED)?;
    facing.map(|it| limits::direction("facing", it)).transpose()?;
    model.set_wanted_velocity(id, wanted);
    model.drives.motors[id].facing = facing.unwrap_or_default();
    let impulse = &mut model.drives.impulses[id];
    (impulse.linear, impulse.spin) = input.get()?;

    if let Some(slot) = input.since::<Option<u32>>(2)? {
        let target = model.bodies.ids.at(slot).filter(|&it| it != id);
        let target = target.ok_or_else(|| invalid("a target is no other body"))?;
        model.set_target_body(id, Some(target));
    }
    if drive.avoidance.is_some() {
        let steering = &mut model.drives.steering[id];
        match &mut steering.activity {
            Activity::Moving(_) => steering.remaining_distance = input.get()?,
            Activity::Standing(standing) => *standing = input.get()?,
        }
        check::non_negative("distance", steering.remaining_distance.unwrap_or(0.0))?;
    }
    Ok(())
}
