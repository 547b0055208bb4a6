//! Who wins.

use crate::team::Team;

/// The length of a match, in ticks: ten minutes.
pub const MATCH_TICKS: u64 = 36_000;

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// This team brought more cargo home, or destroyed the other in time to.
    Won(Team),
    /// Both brought the same.
    Drawn,
}

impl Outcome {
    /// A match ends when the cargo that is left cannot change who leads, when time is up, or when an
    /// army is dead. The cargo that is left then counts for the survivors, who also win a tie.
    pub(crate) fn decide(
        scores: [u32; 2],
        total: u32,
        is_dead: [bool; 2],
        ticks: u64,
    ) -> Option<Self> {
        let left = total - scores[0] - scores[1];
        let is_settled = scores[0].abs_diff(scores[1]) > left || (left == 0 && total > 0);
        let [blue, red] = [0, 1].map(|team| {
            let has_the_field = is_dead[1 - team] && !is_dead[team];
            (scores[team] + if has_the_field { left } else { 0 }, has_the_field)
        });
        let leader = if blue > red { Team::Blue } else { Team::Red };
        (is_settled || is_dead.contains(&true) || ticks >= MATCH_TICKS).then_some(if blue == red {
            Self::Drawn
        } else {
            Self::Won(leader)
        })
    }
}
