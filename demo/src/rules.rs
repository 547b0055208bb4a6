//! The game's tick rate, shape categories and push rules.

use physics::{Error, Push, PushClass, PushRule, PushRules, Stance};

use crate::team::Team;

/// The ticks in a second.
pub(crate) const TICK_RATE: f32 = 60.0;

/// The length of a tick, in seconds.
pub const TIME_STEP: f32 = 1.0 / TICK_RATE;

/// The seconds between the updates of an actor that fights, pushes or carries. A drive keeps its target
/// velocity in between.
pub(crate) const BUSY_PERIOD: f32 = 4.0 * TIME_STEP;

/// The strength of one soldier, in newtons. Other strengths, and weights, are counted in soldiers.
pub(crate) const SOLDIER_FORCE: f32 = 10.0;

/// The categories of shapes, as bits for the masks of sensors and queries.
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

/// The push class of a team's carriers, and of a box that they are strong enough to move.
pub(crate) fn carrier_class(team: Team) -> PushClass {
    PushClass::new(1 + team as u8)
}

/// The engine's rules for teams, plus right of way for carriers and their boxes. Without that, a
/// crew with little strength to spare would be stopped by any ally or loose box in its path.
pub(crate) fn push_rules() -> Result<PushRules, Error> {
    let mut rules = PushRules::for_teams(Team::ALL.len() as u8);
    let make_way = PushRule::from(Push::Shove).slip(1.0);
    for team in Team::ALL {
        let carriers = carrier_class(team);
        rules.set(carriers, PushClass::NEUTRAL, make_way)?;
        for stance in [Stance::Moving, Stance::Idle] {
            rules.set(carriers, class_of(team, stance), make_way)?;
            rules.set(carriers, class_of(team.enemy(), stance), Push::Block)?;
        }
        for holder in Team::ALL {
            rules.set(carriers, class_of(holder, Stance::Holding), Push::Yield)?;
        }
    }
    Ok(rules)
}
