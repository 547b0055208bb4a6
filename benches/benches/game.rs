//! The demo's three ticks, in a battle of 100,000 units that the computer plays on both sides.

#![expect(clippy::disallowed_methods, reason = "the picture need not be the same bits everywhere")]

use std::cell::LazyCell;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use physics::{Aabb, Vec2};
use throng_demo::{Commander, Game, Setup, Team};

use program::draw::picture::{Picture, View};
use program::{camera, controls};

/// The part of the demo's program that prepares a frame. It needs no window.
#[path = "../../demo/src/bin/throng-demo"]
#[expect(dead_code, reason = "the rest of these files serves the window")]
mod program {
    pub mod camera;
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
const LEAD_IN: usize = 720;

/// Ticks in an iteration: a whole round of the commanders' decisions.
const TIMED: usize = 30;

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
        (0..LEAD_IN).try_for_each(|_| battle.tick().map(drop))?;
        Ok(battle)
    }

    fn tick(&mut self) -> Result<Times> {
        let Self { game, commanders, picture } = self;
        let start = Instant::now();
        commanders.iter_mut().for_each(|commander| commander.play(game));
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

/// A battle cannot be rewound, and changes as it goes on. So it is played once, and all three
/// benchmarks report on the same ticks.
fn game(criterion: &mut Criterion) {
    const SAMPLES: usize = 10;
    let ticks = LazyCell::new(|| {
        let mut battle = Battle::start().unwrap();
        (0..SAMPLES * TIMED).map(|_| battle.tick().unwrap()).collect::<Vec<_>>()
    });
    let mut group = criterion.benchmark_group(format!("game/{UNITS}"));
    group.sample_size(SAMPLES).sampling_mode(SamplingMode::Flat);
    let parts: [(_, Part); 3] = [
        ("physics_step", |times| times.physics),
        ("actors_and_navigation", |times| times.game),
        ("preparing_a_frame", |times| times.frame),
    ];
    for (name, part) in parts {
        let mut rounds = (0..SAMPLES).cycle();
        group.bench_function(name, |bencher| {
            let round = &ticks[rounds.next().unwrap_or(0) * TIMED..][..TIMED];
            let mean = round.iter().map(part).sum::<Duration>() / TIMED as u32;
            bencher.iter_custom(|iterations| mean.mul_f64(iterations as f64));
        });
    }
}

criterion_group!(benches, game);
criterion_main!(benches);
