//! Plays with no window, as fast as it can.

use indicatif::ProgressIterator;

use crate::Result;
use crate::session::Session;

pub fn play(mut session: Session, ticks: u64) -> Result {
    let run = (0..ticks).progress_count(ticks).try_for_each(|_| {
        session.update()?;
        session.step_physics()
    });
    session.finish(run)
}
