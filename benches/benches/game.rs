//! The three parts of the demo's tick, in a battle of 100,000 units between two computer players.

#![expect(clippy::disallowed_methods, reason = "the picture need not be the same bits everywhere")]

use std::time::{Duration, Instant};

use physics::{Aabb, Vec2};
use throng_demo::{Commander, Game, Setup, Team};

use program::draw::picture::{Picture, View};
use program::{camera, controls, screen};

/// The part of the demo's program that prepares a frame. It needs no window.
#[path = "../../demo/src/bin/throng-demo"]
#[expect(dead_code, reason = "the rest of these files serves the window")]
mod program {
    pub mod camera;
    pub mod screen;
    pub mod controls {
        mod selection;
        pub use selection::Selection;
    }
    pub mod draw {
        mod bridges;
        mod minimap;
        mod palette;
        pub mod picture;
        mod sprites;
    }
}

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const UNITS: u32 = 100_000;

/// Ticks played before the clock starts, so that the armies have met.
const WARM_UP_TICKS: usize = 720;

/// Ten rounds of the commanders' decisions.
const TIMED_TICKS: usize = 300;

/// What one tick took.
struct Times {
    physics: Duration,
    /// All the rest of the tick: the commanders, the actors, their fields, poses and events.
    game: Duration,
    /// With every unit in view.
    frame: Duration,
}

type Part = fn(&Times) -> Duration;

struct Battle {
    game: Game,
    commanders: [Commander; 2],
    picture: Picture,
}

impl Battle {
    fn start() -> Result<Self> {
        let game = Game::new(&Setup::new(UNITS, 1))?;
        let commanders = Team::ALL.map(Commander::new);
        let mut battle = Self { game, commanders, picture: Picture::default() };
        (0..WARM_UP_TICKS).try_for_each(|_| battle.tick().map(drop))?;
        Ok(battle)
    }

    fn tick(&mut self) -> Result<Times> {
        let Self { game, commanders, picture } = self;
        let start = Instant::now();
        commanders.iter_mut().try_for_each(|commander| commander.play(game))?;
        game.update()?;
        game.step_physics()?;
        let (whole, physics) = (start.elapsed(), game.physics().profile().step);

        let window = Aabb::new(Vec2::ZERO, [1440.0, 810.0]);
        let camera = camera::Camera::overview(game.map().size().as_vec2(), window);
        let view = View { camera: &camera, alpha: 0.5, selection: &controls::Selection::default() };
        let start = Instant::now();
        picture.compose(game, &view);
        Ok(Times { physics, game: whole - physics, frame: start.elapsed() })
    }
}

/// A battle changes as it goes on, so criterion's repeated samples do not suit it. It is played once,
/// and the three parts are timed in the same ticks.
fn main() -> Result {
    let mut battle = Battle::start()?;
    let ticks = (0..TIMED_TICKS).map(|_| battle.tick()).collect::<Result<Vec<_>>>()?;
    let milliseconds = |part: Part| ticks.iter().map(move |it| 1e3 * part(it).as_secs_f64());
    let mean = |part| milliseconds(part).sum::<f64>() / TIMED_TICKS as f64;
    let parts: [(_, Part); 3] = [
        ("Physics step", |times| times.physics),
        ("Actors and navigation", |times| times.game),
        ("Preparing a frame", |times| times.frame),
    ];
    println!("| {UNITS} units | Mean, ms | Worst, ms | Share of the step |\n|---|--:|--:|--:|");
    for (name, part) in parts {
        let (worst, share) =
            (milliseconds(part).fold(0.0, f64::max), mean(part) / mean(parts[0].1));
        println!("| {name} | {:.1} | {worst:.1} | {share:.2} |", mean(part));
    }
    Ok(())
}
