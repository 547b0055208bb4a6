//! Who wins.

use crate::team::Team;

/// The length of a match, in ticks: ten minutes.
pub const MATCH_TICKS: u64 = 36_000;

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// This team brought more cargo home.
    Won(Team),
    /// Both brought the same.
    Drawn,
}

impl Outcome {
    /// A match ends when the cargo that is left cannot change who leads, or when time is up.
    pub(crate) fn decide([blue, red]: [u32; 2], total: u32, ticks: u64) -> Option<Self> {
        let left = total - blue - red;
        let is_over = blue.abs_diff(red) > left || (left == 0 && total > 0) || ticks >= MATCH_TICKS;
        let leader = if blue > red { Team::Blue } else { Team::Red };
        is_over.then_some(if blue == red { Self::Drawn } else { Self::Won(leader) })
    }
}
