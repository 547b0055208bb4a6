//! The command line.

use std::path::PathBuf;
use std::rc::Rc;

use clap::{Parser, value_parser};
use throng_demo::map::Map;
use throng_demo::{Replay, Setup};
use throng_scenes::{Exhibit, Settings};

use crate::session::{Scenario, Source};
use crate::{Result, platform};

/// Two armies fight over boxes, on the Throng physics engine. Press F1 in the window for the keys.
#[derive(Clone, Debug, Parser)]
#[command(version, allow_negative_numbers = true)]
pub struct Args {
    /// The units of both teams together [default: 10000], or those of a scene
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(Setup::MAX_UNITS)))]
    units: Option<u32>,

    /// Decides the mix of units and the boxes, or the chance in a benchmark scene
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Play on a map in Moving AI's .map format
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,

    /// Open a scene of the gallery in place of the game
    #[arg(long, value_name = "NAME", value_parser = parse_scene)]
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

    /// No computer player: both armies wait for your orders
    #[arg(long)]
    idle: bool,

    /// Start paused
    #[arg(long, conflicts_with = "headless")]
    pub paused: bool,

    /// The most threads for a tick. The game is the same with any number
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    workers: u16,

    /// Save a replay of the game when it ends
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scene", "list"])]
    record: Option<PathBuf>,

    /// Play a saved replay, and name the first tick that differs from it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["units", "seed", "map", "idle", "record", "scene"])]
    replay: Option<PathBuf>,
}

fn parse_scene(name: &str) -> std::result::Result<Exhibit, String> {
    Exhibit::named(name).ok_or_else(|| {
        let names: Vec<_> = Exhibit::all().map(|exhibit| exhibit.name).collect();
        format!("no scene has that name. The scenes are {}", names.join(", "))
    })
}

impl Args {
    /// The game that was asked for, with its files loaded.
    pub fn scenario(&self) -> Result<Scenario> {
        let source = match &self.replay {
            Some(path) => Source::Replay(Rc::new(Replay::load(path)?)),
            None if self.idle => Source::Sandbox(self.setup()?),
            None => Source::Match(self.setup()?),
        };
        self.check_input_is_not_overwritten()?;
        self.record.as_deref().map(platform::check_replay_destination).transpose()?;
        Ok(Scenario { source, workers: self.workers.into(), record: self.record.clone() })
    }

    fn check_input_is_not_overwritten(&self) -> Result {
        let real = |path: &PathBuf| path.canonicalize().ok();
        let input = self.map.as_ref().or(self.replay.as_ref()).and_then(real);
        let mut outputs = self.record.iter().chain(&self.screenshot);
        match outputs.find(|path| input.is_some() && real(path) == input) {
            Some(path) => {
                Err(format!("{} is being read: save to another file", path.display()).into())
            }
            None => Ok(()),
        }
    }

    fn setup(&self) -> Result<Setup> {
        let units = self.units.unwrap_or(10_000);
        Ok(match &self.map {
            Some(path) => Setup::on_map(Map::load(path)?, units, self.seed),
            None => Setup::new(units, self.seed),
        })
    }

    /// The size, seed and workers that were asked for, for a scene of the gallery.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.units = self.units.map(|units| units as usize);
        (settings.seed, settings.workers) = (self.seed, self.workers.into());
        settings
    }

    /// The number of ticks to play in a run that ends by itself.
    pub fn ticks_to_play(&self) -> u64 {
        self.ticks.unwrap_or(600)
    }

    /// The tick at which the window closes by itself.
    pub fn last_tick(&self) -> Option<u64> {
        (self.ticks.is_some() || self.screenshot.is_some()).then(|| self.ticks_to_play())
    }

    /// Ends the run after at most `ticks`, the length of a replay.
    pub fn limit_ticks(&mut self, ticks: u64) {
        self.ticks = Some(self.ticks.map_or(ticks, |asked| asked.min(ticks)));
    }
}
