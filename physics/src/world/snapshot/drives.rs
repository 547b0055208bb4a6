//! A body's drive, avoidance and ground friction.

use super::wire::{Reader, Sink, invalid};
use crate::error::{Result, check};
use crate::geometry::limits;
use crate::id::BodyId;
use crate::model::{Activity, BodyFlags, Drive, GroundFriction, Model, Settings};
use crate::storage::slot;

#[inline(always)]
pub(super) fn write(id: BodyId, model: &Model, out: &mut impl Sink) {
    let (motion, drives) = (&model.bodies.motion[id], &model.drives);
    out.put(motion.is(BodyFlags::DRIVEN));
    if motion.is(BodyFlags::DRIVEN) {
        let (motor, heading_control) = (&drives.motors[id], &drives.heading_controls[id]);
        out.put(heading_control.drive);
        out.put((model.wanted_velocity(id), heading_control.facing));
        out.put((motor.impulse, motor.spin_impulse));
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
        let motor = &drives.frictions[id];
        out.put([motor.max_force, motor.max_torque]);
        out.put((motor.impulse, motor.spin_impulse));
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
        if let Some(motor) = model.drives.frictions.get_mut(id) {
            (motor.impulse, motor.spin_impulse) = impulses;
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
    model.drives.heading_controls[id].facing = facing;
    let motor = &mut model.drives.motors[id];
    (motor.impulse, motor.spin_impulse) = input.get()?;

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
