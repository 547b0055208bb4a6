//! The functions of `throng.h`: what Throng has and Box2D does not, on the same ids.

pub(crate) mod bulk;
pub(crate) mod drives;
pub(crate) mod levels;
pub(crate) mod push;
pub(crate) mod queries;
pub(crate) mod snapshots;

use crate::error::{self, Error, Result, b2LogFcn};
use crate::pointers::to_int;
use crate::types::{b2Version, b2WorldId};

/// Refuses a struct that uses a field of a later release, or that was never initialised.
fn check_reserved(name: &str, reserved: &[u32]) -> Result {
    if reserved.iter().all(|&it| it == 0) {
        return Ok(());
    }
    let cause = "must be zeros: it is uninitialised, or needs a later release";
    Err(Error::new(format_args!("`reserved` of `{name}` {cause}")))
}

functions!(
    /// Returns the version of the Throng that is loaded. `b2GetVersion` gives that of Box2D's API.
    fn thGetVersion() -> b2Version {
        let number = |text: &str| text.parse().map_err(Error::new);
        Ok(b2Version {
            major: number(env!("CARGO_PKG_VERSION_MAJOR"))?,
            minor: number(env!("CARGO_PKG_VERSION_MINOR"))?,
            revision: number(env!("CARGO_PKG_VERSION_PATCH"))?,
        })
    }

    /// Sets a function that gets one line for each refused call, or with null removes it. Box2D has
    /// this from 3.2.
    fn b2SetLogFcn(logFcn: b2LogFcn) {
        error::hooks().log = logFcn;
        Ok(())
    }

    /// Sets the most threads that a step may use, the caller's included. Results do not depend on
    /// it.
    fn thWorld_SetWorkerCount(worldId: b2WorldId, count: i32) -> bool {
        let count =
            usize::try_from(count).map_err(|_| Error::invalid("count", count, "at least 1"))?;
        worldId.write(|world| Ok(world.engine.set_workers(count)?)).map(|()| true)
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
