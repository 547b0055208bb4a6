//! The step.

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
    let (index, needs_copy) = id.write(|world| {
        if dt > 0.0 {
            world.aim_servos(dt / sub_steps as f32)?;
            world.records.sub_steps = sub_steps;
        }
        world.reset_events(false);
        Ok((world.index(), world.callbacks.read_the_world()))
    })?;
    if needs_copy {
        step_beside_copy(index, dt, sub_steps)?;
    } else {
        registry::hide(index, |world| Ok(world.engine.step(dt, sub_steps)?))?;
    }
    id.write(|world| {
        world.reset_events(dt > 0.0);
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
