//! Recording a game, and playing it again.

mod file;
mod reader;
mod writer;

use std::ops::RangeInclusive;

pub use file::SaveError;

use crate::error::Error;
use crate::game::Game;
use crate::layout::Setup;
use crate::order::{IssuedOrder, Order, UnitId};

/// The first words of every replay, in every format.
const SIGNATURE: &str = "throng replay";

/// The newest format. A change of grammar or meaning takes a new number, and the reader
/// keeps every old one. `docs/demo.md` describes the format.
const FORMAT: u32 = 2;

/// The first format that has this kind of order.
fn format_of(order: Order) -> u32 {
    if matches!(order, Order::Attack(_) | Order::Push(..)) { 2 } else { 1 }
}

/// The demo's version. It identifies the engine's too, because `Cargo.toml` pins that exactly.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// A game's set-up, the orders of both teams, and its hash after every tick.
///
/// ```
/// use throng_demo::{Commander, Game, Replay, Setup, Team};
///
/// let setup = Setup::new(50, 1);
/// let (mut game, mut replay) = (Game::new(&setup)?, Replay::new(setup));
/// let mut commander = Commander::new(Team::Red);
/// for _ in 0..10 {
///     commander.play(&mut game)?;
///     game.update()?;
///     game.step_physics()?;
///     replay.record(&game);
/// }
///
/// let replay = Replay::from_bytes(&replay.to_bytes())?;
/// let mut game = Game::new(replay.setup())?;
/// while game.ticks() < replay.ticks() {
///     replay.give_orders(&mut game)?;
///     game.update()?;
///     game.step_physics()?;
///     replay.check(&game)?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    release: String,
    setup: Setup,
    /// In the order in which they were given.
    orders: Vec<RecordedOrder>,
    /// After each tick.
    hashes: Vec<u64>,
}

/// One order. Its units are stored as ranges of ids, so that a replay takes memory in proportion to
/// its file.
#[derive(Clone, Debug, PartialEq)]
struct RecordedOrder {
    /// The number of ticks played before it was given.
    ticks_before: u64,
    units: Vec<RangeInclusive<u32>>,
    order: Order,
    is_queued: bool,
}

/// A game's state hash differs from the one in its replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "tick {tick} differs from the replay: its hash is {found:016x}, not {recorded:016x}. {}",
    explain(other_release.as_deref())
)]
#[non_exhaustive]
pub struct Divergence {
    /// The tick, counted from 1.
    pub tick: u64,
    /// The hash in the replay.
    pub recorded: u64,
    /// The game's hash.
    pub found: u64,
    /// The release that made the replay, if it is not this one. Only the same release is guaranteed
    /// to reproduce the game.
    pub other_release: Option<String>,
}

fn explain(other_release: Option<&str>) -> String {
    match other_release {
        Some(release) => format!(
            "It was recorded by release {release}, and this is {RELEASE}. Another release may play \
             differently, so use {release} to see the same game"
        ),
        None => format!(
            "It names this release, {RELEASE}, so it was edited, or recorded by a build of other \
             sources, such as one between releases"
        ),
    }
}

impl Replay {
    /// An empty recording of a game that starts from `setup`.
    pub fn new(setup: Setup) -> Self {
        Self { release: RELEASE.into(), setup, orders: Vec::new(), hashes: Vec::new() }
    }

    /// How the game starts.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Its length, in ticks.
    pub fn ticks(&self) -> u64 {
        self.hashes.len() as u64
    }

    /// Adds the tick that `game` has just played. Call it after every tick, from the first.
    pub fn record(&mut self, game: &Game) {
        for &IssuedOrder { ref units, order, is_queued } in game.last_orders() {
            let runs = units.chunk_by(|a, b| a.0 + 1 == b.0);
            let units = runs.map(|run| run[0].0..=run[run.len() - 1].0).collect();
            self.orders.push(RecordedOrder { ticks_before: self.ticks(), units, order, is_queued });
        }
        self.hashes.push(game.state_hash());
    }

    /// Gives `game` the orders of the tick that it is about to play.
    ///
    /// # Errors
    /// [`Game::order`] refuses one, as it does if the game has no such box. None is then given.
    pub fn give_orders(&self, game: &mut Game) -> Result<(), Error> {
        let now = game.ticks();
        let later = &self.orders[self.orders.partition_point(|entry| entry.ticks_before < now)..];
        let due = later.iter().take_while(|entry| entry.ticks_before == now).map(|entry| {
            let units = entry.units.iter().cloned().flatten().map(UnitId);
            IssuedOrder::new(units, entry.order, entry.is_queued)
        });
        game.submit(due.collect())
    }

    /// Compares the tick that `game` has just played with the record of it, if there is one.
    ///
    /// # Errors
    /// The hashes differ.
    pub fn check(&self, game: &Game) -> Result<(), Divergence> {
        let (tick, found) = (game.ticks(), game.state_hash());
        match tick.checked_sub(1).and_then(|index| self.hashes.get(index as usize)) {
            Some(&recorded) if recorded != found => {
                let other_release = Some(self.release.clone()).filter(|it| it != RELEASE);
                Err(Divergence { tick, recorded, found, other_release })
            }
            _ => Ok(()),
        }
    }
}

/// The CRC-32 of the words of `lines`, each followed by a space. It survives a change of encoding,
/// line endings or spacing, as a file may suffer in mail or version control.
fn checksum<'a>(lines: impl Iterator<Item = &'a str>) -> u32 {
    let mut crc = crc32fast::Hasher::new();
    for word in lines.flat_map(str::split_whitespace) {
        crc.update(word.as_bytes());
        crc.update(b" ");
    }
    crc.finalize()
}
