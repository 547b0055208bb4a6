//! A game and those who give its orders: the player, the computer, or a replay.

use std::path::PathBuf;
use std::rc::Rc;

use throng_demo::map::Map;
use throng_demo::{Commander, Divergence, Ending, Game, Order, Replay, Setup, Team, UnitId};

use crate::report::{self, Timings};
use crate::{Result, platform};

/// All that is needed to start the same game again.
#[derive(Clone)]
pub struct Scenario {
    pub source: Source,
    pub workers: usize,
    /// Where to save a replay of it.
    pub record: Option<PathBuf>,
}

/// Where a game's set-up and orders come from.
#[derive(Clone)]
pub enum Source {
    /// The computer plays red, and blue too until the player gives an order.
    Match(Setup),
    /// The player commands both teams.
    Sandbox(Setup),
    Replay(Rc<Replay>),
}

impl Scenario {
    pub fn start(&self) -> Result<Session> {
        let (setup, commanders) = match &self.source {
            Source::Match(setup) => (setup, Team::ALL.map(Commander::new).into()),
            Source::Sandbox(setup) => (setup, Vec::new()),
            Source::Replay(replay) => (replay.setup(), Vec::new()),
        };
        let mut game = Game::new(setup)?;
        game.set_workers(self.workers)?;
        Ok(Session {
            game,
            timings: Timings::default(),
            result: None,
            scenario: self.clone(),
            commanders,
            recording: self.record.as_ref().map(|_| Replay::new(setup.clone())),
            divergence: None,
        })
    }

    /// The same game on another map. A replay becomes a match.
    pub fn on_map(&self, map: Map) -> Self {
        let moved = |setup: &Setup| Setup::on_map(map, setup.units, setup.seed);
        let source = match &self.source {
            Source::Match(setup) => Source::Match(moved(setup)),
            Source::Sandbox(setup) => Source::Sandbox(moved(setup)),
            Source::Replay(replay) => Source::Match(moved(replay.setup())),
        };
        Self { source, workers: self.workers, record: self.record.clone() }
    }

    /// The length of the replay, if it is one.
    pub fn ticks(&self) -> Option<u64> {
        let Source::Replay(replay) = &self.source else { return None };
        Some(replay.ticks())
    }
}

/// Who gives blue's orders.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Autopilot,
    Player,
    /// The player gives red's too.
    Sandbox,
    Replay {
        diverged_at: Option<u64>,
    },
}

/// Each team's cargo at home, and its living units.
#[derive(Clone, Copy)]
pub struct Standing {
    pub scores: [u32; 2],
    /// The scores, with the cargo that is left added to that of a team whose enemy is dead.
    pub totals: [u32; 2],
    pub armies: [usize; 2],
}

impl Standing {
    fn of(game: &Game) -> Self {
        let (scores, mut totals) = (game.scores(), game.scores());
        if let Some(Ending::ArmyDead(dead)) = game.ending() {
            totals[dead.enemy() as usize] += game.total_cargo() - scores[0] - scores[1];
        }
        Self { scores, totals, armies: Team::ALL.map(|team| game.army(team).len()) }
    }
}

/// A running game, with its computer players, timings and recording.
pub struct Session {
    pub game: Game,
    pub timings: Timings,
    /// How the match stood when it was decided. The game plays on after that.
    pub result: Option<Standing>,
    scenario: Scenario,
    commanders: Vec<Commander>,
    recording: Option<Replay>,
    /// The first tick that differed from the replay. The orders are played to the end regardless.
    divergence: Option<Divergence>,
}

impl Session {
    /// The teams whose units the player may select, the preferred one first.
    pub fn player_teams(&self) -> &'static [Team] {
        match self.scenario.source {
            Source::Match(_) => &[Team::Blue],
            Source::Sandbox(_) | Source::Replay(_) => &Team::ALL,
        }
    }

    /// Who gives blue's orders.
    pub fn mode(&self) -> Mode {
        match self.scenario.source {
            Source::Replay(_) => {
                Mode::Replay { diverged_at: self.divergence.as_ref().map(|it| it.tick) }
            }
            Source::Sandbox(_) => Mode::Sandbox,
            Source::Match(_) if self.commanders.len() == Team::ALL.len() => Mode::Autopilot,
            Source::Match(_) => Mode::Player,
        }
    }

    /// Gives the player's order, which also turns off blue's computer player. Does nothing while a
    /// replay is playing.
    pub fn order(&mut self, units: &[UnitId], order: Order, is_queued: bool) {
        if units.is_empty() || matches!(self.scenario.source, Source::Replay(_)) {
            return;
        }
        let give = if is_queued { Game::queue } else { Game::order };
        match give(&mut self.game, units, order) {
            Ok(()) => self.commanders.retain(|commander| commander.team() != Team::Blue),
            // A click that gives an invalid goal should not end the game.
            Err(error) => platform::show_error(&format!("the order was refused: {error}")),
        }
    }

    /// The game's tick.
    pub fn update(&mut self) -> Result {
        let Self { game, timings, scenario, commanders, .. } = self;
        timings.update.time(|| {
            if let Source::Replay(replay) = &scenario.source {
                let tick = game.ticks() + 1;
                let explain = |error| format!("cannot play tick {tick} of the replay: {error}");
                replay.give_orders(game).map_err(explain)?;
            }
            commanders.iter_mut().try_for_each(|commander| commander.play(game))?;
            Ok(game.update()?)
        })
    }

    /// The physics tick.
    pub fn step_physics(&mut self) -> Result {
        self.timings.physics.time(|| self.game.step_physics())?;
        if self.result.is_none() && self.game.outcome().is_some() {
            self.result = Some(Standing::of(&self.game));
        }
        if let Some(recording) = &mut self.recording {
            recording.record(&self.game);
        }
        if let (Source::Replay(replay), None) = (&self.scenario.source, &self.divergence) {
            self.divergence = replay.check(&self.game).err();
        }
        Ok(())
    }

    /// Saves the recording even if `run` failed, and prints the report if it did not.
    pub fn finish(&self, run: Result) -> Result {
        if let (Some(recording), Some(path)) = (&self.recording, &self.scenario.record) {
            platform::save_replay(recording, path)?;
        }
        // Report a divergence too, as it may be why the replay's later order failed.
        run.map_err(|error| match &self.divergence {
            Some(divergence) => format!("{error}. Before that, {divergence}").into(),
            None => error,
        })?;
        report::print(&self.game, &self.timings)?;
        if let Some(divergence) = &self.divergence {
            return Err(divergence.to_string().into());
        }
        if let Source::Replay(_) = self.scenario.source {
            platform::print("replay: every tick played matches the record\n")?;
        }
        Ok(())
    }
}

#[cfg(test)]
impl Session {
    /// A match that two computer players have played to its end.
    pub fn played_out(setup: Setup) -> Self {
        let scenario = Scenario { source: Source::Match(setup), workers: 1, record: None };
        let mut session = scenario.start().unwrap();
        while session.result.is_none() {
            session.update().unwrap();
            session.step_physics().unwrap();
        }
        session
    }
}

#[test]
fn the_totals_agree_with_the_outcome() {
    use throng_demo::Outcome;
    let mut awards = 0;
    for seed in 0..12 {
        let Session { game, result, .. } = Session::played_out(Setup::new(20, seed));
        let Standing { scores, totals: totals @ [blue, red], .. } = result.unwrap();
        let leader = if blue > red { Team::Blue } else { Team::Red };
        let mut expected = if blue == red { Outcome::Drawn } else { Outcome::Won(leader) };
        if let Some(Ending::ArmyDead(dead)) = game.ending() {
            assert_eq!(blue + red, game.total_cargo());
            assert_eq!(totals[dead as usize], scores[dead as usize]);
            awards += 1;
            if blue == red {
                expected = Outcome::Won(dead.enemy());
            }
        } else {
            assert_eq!(totals, scores);
        }
        assert_eq!(game.outcome(), Some(expected), "seed {seed}");
    }
    assert!(awards > 0);
}
