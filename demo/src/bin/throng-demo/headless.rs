//! Plays with no window, as fast as it can.

use crate::session::Session;
use crate::{Result, platform};

pub fn play(mut session: Session, ticks: u64) -> Result {
    let run = platform::count_with_progress(ticks).try_for_each(|_| {
        session.update()?;
        session.step_physics()
    });
    session.finish(run)
}
