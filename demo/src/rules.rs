//! What the engine is told about the game: who sees whom, and who pushes whom.

use physics::{Error, Push, PushClass, PushRule, PushRules, Stance};

use crate::team::Team;

/// The strength of one soldier, in newtons. Other strengths, and weights, are counted in soldiers.
pub(crate) const SOLDIER_FORCE: f32 = 10.0;

/// The categories of shapes, for sensors and queries to choose from.
pub(crate) mod category {
    use crate::team::Team;

    /// The engine's default, which the walls and the gate have.
    pub const WALL: u64 = 1;
    pub const CARGO: u64 = 2;
    pub const UNITS: u64 = of(Team::Blue) | of(Team::Red);

    pub const fn of(team: Team) -> u64 {
        4 << team as u32
    }
}

pub(crate) fn class_of(team: Team, stance: Stance) -> PushClass {
    PushClass::of_team(team as u8, stance)
}

/// The class of a team's carriers, and of a box that they are strong enough to move.
pub(crate) fn load_class(team: Team) -> PushClass {
    PushClass::new(1 + team as u8)
}

/// The engine's rules for teams, and right of way for loads. Without that, a ring of carriers with
/// little strength to spare would be stopped by any ally or loose box in its path.
pub(crate) fn push_rules() -> Result<PushRules, Error> {
    let mut rules = PushRules::for_teams(Team::ALL.len() as u8);
    let make_way = PushRule::from(Push::Shove).slip(1.0);
    for team in Team::ALL {
        let load = load_class(team);
        rules.set(load, PushClass::NEUTRAL, make_way)?;
        for stance in [Stance::Moving, Stance::Idle] {
            rules.set(load, class_of(team, stance), make_way)?;
            rules.set(load, class_of(team.enemy(), stance), Push::Block)?;
        }
        for holder in Team::ALL {
            rules.set(load, class_of(holder, Stance::Holding), Push::Yield)?;
        }
    }
    Ok(rules)
}
