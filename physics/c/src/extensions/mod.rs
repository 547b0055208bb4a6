//! The functions of `throng.h`: what Throng has and Box2D does not, on the same ids.

pub(crate) mod bulk;
pub(crate) mod drives;
pub(crate) mod levels;
pub(crate) mod push;
pub(crate) mod snapshots;

use crate::error::{self, Error, b2LogFcn};
use crate::pointers::to_int;
use crate::types::b2WorldId;

functions!(
    /// Sets a function that gets one line for each refused call, or with null removes it. Box2D has
    /// this from 3.2.
    fn b2SetLogFcn(logFcn: b2LogFcn) {
        error::hooks().log = logFcn;
        Ok(())
    }

    /// Sets the most threads that a step may use, the caller's included. Results do not depend on
    /// it.
    fn thWorld_SetWorkerCount(worldId: b2WorldId, count: i32) {
        let count =
            usize::try_from(count).map_err(|_| Error::invalid("count", count, "at least 1"))?;
        worldId.write(|world| Ok(world.engine.set_workers(count)?))
    }

    /// Returns the most threads that a step may use.
    fn thWorld_GetWorkerCount(worldId: b2WorldId) -> i32 {
        worldId.try_get(|engine| Ok(to_int(engine.workers())))
    }

    /// Counts the bodies that are on the fast path for circles.
    fn thWorld_GetDiscCount(worldId: b2WorldId) -> i32 {
        worldId.try_get(|engine| Ok(to_int(engine.counters().discs)))
    }
);
