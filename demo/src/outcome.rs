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

/// Why a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// One team has over half of the cargo at home, or each has half.
    CargoHome,
    /// This team's army is dead, so the cargo that is left counts for the other.
    ArmyDead(Team),
    /// Both armies are dead.
    BothDead,
    /// The match has lasted [`MATCH_TICKS`].
    TimeUp,
}

impl Outcome {
    /// A match ends when the cargo that is left cannot change who leads, when time is up, or when an
    /// army is dead. The cargo that is left then counts for the survivors, who also win a tie.
    pub(crate) fn decide(
        scores: [u32; 2],
        total: u32,
        is_dead: [bool; 2],
        ticks: u64,
    ) -> Option<(Self, Ending)> {
        let left = total - scores[0] - scores[1];
        let is_settled = scores[0].abs_diff(scores[1]) > left || (left == 0 && total > 0);
        let [blue, red] = [0, 1].map(|team| {
            let has_the_field = is_dead[1 - team] && !is_dead[team];
            (scores[team] + if has_the_field { left } else { 0 }, has_the_field)
        });
        let leader = if blue > red { Team::Blue } else { Team::Red };
        let ending = match is_dead {
            _ if is_settled => Ending::CargoHome,
            [true, true] => Ending::BothDead,
            [true, false] => Ending::ArmyDead(Team::Blue),
            [false, true] => Ending::ArmyDead(Team::Red),
            [false, false] if ticks >= MATCH_TICKS => Ending::TimeUp,
            [false, false] => return None,
        };
        Some((if blue == red { Self::Drawn } else { Self::Won(leader) }, ending))
    }
}

#[test]
fn each_way_to_end_names_its_winner_and_its_reason() {
    use Outcome::{Drawn, Won};
    use Team::{Blue, Red};
    for (scores, is_dead, ticks, expected) in [
        ([10, 3], [false, false], 0, None),
        ([11, 3], [false, false], 0, Some((Won(Blue), Ending::CargoHome))),
        ([11, 3], [true, false], 0, Some((Won(Blue), Ending::CargoHome))),
        ([10, 10], [false, false], 0, Some((Drawn, Ending::CargoHome))),
        ([10, 3], [true, false], 0, Some((Won(Red), Ending::ArmyDead(Blue)))),
        ([6, 3], [true, true], 0, Some((Won(Blue), Ending::BothDead))),
        ([3, 6], [false, false], MATCH_TICKS, Some((Won(Red), Ending::TimeUp))),
    ] {
        assert_eq!(Outcome::decide(scores, 20, is_dead, ticks), expected, "{scores:?}");
    }
}
