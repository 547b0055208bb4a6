//! The step.

use std::sync::atomic::Ordering::Relaxed;

use super::callbacks::Stepping;
use super::registry;
use crate::error::{Error, Result};
use crate::types::b2WorldId;

pub(crate) fn step(id: b2WorldId, dt: f32, sub_steps: i32) -> Result {
    let sub_steps = sub_steps.max(1).cast_unsigned();
    if dt != 0.0 && !(1e-9..=10.0).contains(&dt) {
        return Err(Error::invalid("timeStep", dt, "0, or from 1e-9 to 10 seconds"));
    }
    if sub_steps > 1024 {
        return Err(Error::invalid("subStepCount", sub_steps, "at most 1024"));
    }
    let advances = dt > 0.0;
    let (index, needs_copy, mut amended, sleepers) = id.write(|world| {
        if advances {
            world.records.aim_servos(&mut world.engine, dt / sub_steps as f32)?;
            world.records.sub_steps = sub_steps;
            let lists_points = world.records.lists_points || world.reads_contacts.load(Relaxed);
            world.engine.enable_solved_points(lists_points);
        }
        let (amended, sleepers) = (world.early_ends(advances), world.edited_sleepers());
        world.forget_events();
        Ok((world.index(), advances && world.callbacks.are_any_set(), amended, sleepers))
    })?;
    if needs_copy {
        step_beside_copy(index, dt, sub_steps)?;
    } else {
        registry::hide(index, |world| Ok(world.engine.step(dt, sub_steps)?))?;
    }
    id.write(|world| {
        if let Some(amended) = amended.as_mut().filter(|_| advances) {
            world.amend_events(amended);
        }
        world.offer_events(advances, amended, sleepers);
        Ok(())
    })
}

/// The engine is borrowed while it steps, yet callbacks may call any getter. So it is taken out of
/// the world, and a copy stands in for it. Only what has changed since the last step is copied.
fn step_beside_copy(index: u16, dt: f32, sub_steps: u32) -> Result {
    let mut engine = registry::write(index, |world| {
        let mut spare = world.spare_engine.take().unwrap_or_else(|| Box::new(world.engine.clone()));
        (*spare).clone_from(&world.engine);
        std::mem::swap(&mut world.engine, &mut spare);
        Ok(spare)
    })?;
    let outcome = registry::lend(index, |_| {
        let _stepping = Stepping::new(index);
        Ok(engine.step(dt, sub_steps)?)
    });
    registry::write(index, |world| {
        std::mem::swap(&mut world.engine, &mut engine);
        world.spare_engine = Some(engine);
        outcome
    })
}
