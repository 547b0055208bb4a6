//! The command line.

use std::path::PathBuf;

use clap::{Parser, value_parser};
use throng_demo::{Game, Setup, map, open_battle};
use throng_scenes::{Exhibit, Show};

use crate::{Result, gallery};

/// Two armies shove boxes about, on the Throng physics engine. Press H in the window for the keys.
#[derive(Clone, Debug, Parser)]
#[command(version, allow_negative_numbers = true)]
pub struct Args {
    /// The units of both teams together [default: 10000], or the size of a benchmark scene
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(Setup::MAX_UNITS)))]
    units: Option<u32>,

    /// Decides the mix of units, and the boxes
    #[arg(long, value_name = "N", default_value_t = Setup::default().seed)]
    seed: u64,

    /// Play on a map in Moving AI's .map format
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,

    /// Open a scene of the gallery in place of the game
    #[arg(long, value_name = "NAME", value_parser = gallery::parse_name)]
    #[arg(conflicts_with_all = ["map", "idle"])]
    pub scene: Option<Exhibit>,

    /// List the gallery's scenes
    #[arg(long, exclusive = true)]
    pub list: bool,

    /// Stop after this many ticks of 1/60 s [default with --headless or --screenshot: 600]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,

    /// Play without a window, and print the timings and the state's hash
    #[arg(long)]
    pub headless: bool,

    /// Save the last frame as a PNG
    #[arg(long, value_name = "FILE", conflicts_with = "headless")]
    pub screenshot: Option<PathBuf>,

    /// Skip the opening charge: the armies wait for orders
    #[arg(long)]
    idle: bool,

    /// Start paused
    #[arg(long, conflicts_with = "headless")]
    pub paused: bool,
}

impl Args {
    /// The game that was asked for, with its map loaded.
    pub fn scenario(&self) -> Result<Scenario> {
        let map = self.map.as_deref().map(map::read).transpose()?;
        let units = self.units.unwrap_or(Setup::default().units);
        Ok(Scenario { setup: Setup { units, seed: self.seed, map }, idle: self.idle })
    }

    /// Builds a scene of the gallery, with the size and seed that were asked for.
    pub fn start(&self, exhibit: Exhibit) -> Result<Show> {
        Ok(exhibit.start(self.units.map(|units| units as usize), self.seed)?)
    }

    /// The length of a run that nobody is there to end.
    pub fn ticks_to_play(&self) -> u64 {
        self.ticks.unwrap_or(600)
    }

    /// The tick at which the window closes by itself.
    pub fn last_tick(&self) -> Option<u64> {
        (self.ticks.is_some() || self.screenshot.is_some()).then(|| self.ticks_to_play())
    }
}

/// All that is needed to start the same game again.
#[derive(Clone)]
pub struct Scenario {
    setup: Setup,
    idle: bool,
}

impl Scenario {
    pub fn start(&self) -> Result<Game> {
        let mut game = Game::new(&self.setup)?;
        if !self.idle {
            open_battle(&mut game);
        }
        Ok(game)
    }
}
