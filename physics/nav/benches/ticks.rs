//! What orders and new walls add to a tick of 10,000 marching units, on terrains of 1,024² tiles:
//!
//! ```sh
//! cargo bench -p throng-nav --bench ticks -- [plain] [hills] [pillars] [rooms]
//! ```
//!
//! A tick is the game's calls, the navigator's update and the world's step. Each scene is played
//! several times from one clone, and a tick counts with its least time, which leaves out interruptions.

#[allow(dead_code)]
#[path = "../tests/nav/support.rs"]
mod support;

use std::time::Instant;

use physics::{BodyId, Levels, Vec2};
use support::{Battle, Settings, hills};
use throng_nav::{Navigator, OrderDef, Status};

const SIDE: u32 = 1024;
const ARMY: usize = 10_000;
const SINGLES: usize = 200;
const TICKS: usize = 60;
const REPEATS: usize = 3;

const START: Vec2 = Vec2::new(120.0, 120.0);
const GOALS: [Vec2; 2] = [Vec2::new(900.0, 900.0), Vec2::new(930.0, 610.0)];

type IsSolid<'a> = &'a dyn Fn(f32, f32) -> bool;

fn main() {
    let hills = hills(1, 48.0);
    let pillars = |x: f32, y: f32| {
        fastrand::Rng::with_seed((x as u64 / 2) << 32 | (y as u64 / 2)).f32() < 0.05
    };
    // Rooms of 40 m, with a door of 6 m in each wall.
    let wall =
        |across: f32, along: f32| across % 40.0 < 1.0 && !(17.0..23.0).contains(&(along % 40.0));
    let terrains: [(&str, IsSolid<'_>); 4] = [
        ("plain", &|_, _| false),
        ("hills", &hills),
        ("pillars", &pillars),
        ("rooms", &|x, y| wall(x, y) || wall(y, x)),
    ];

    let names: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with("--")).collect();
    for (name, is_solid) in terrains {
        if names.is_empty() || names.iter().any(|it| it == name) {
            println!("{name}");
            let is_kept_open = |point: Vec2| {
                point.distance(START) < 90.0 || GOALS.iter().any(|it| it.distance(point) < 20.0)
            };
            measure(Battle::new(Settings::USUAL, [SIDE; 2], |x, y| {
                is_solid(x, y) && !is_kept_open(Vec2::new(x, y))
            }));
        }
    }
}

fn measure(mut battle: Battle) {
    let army = battle.army(START, ARMY);
    let mut random = fastrand::Rng::with_seed(1);
    let mut place = |battle: &Battle| loop {
        let at = SIDE as f32 * Vec2::new(random.f32(), random.f32());
        let path =
            || battle.navigator.find_path(&OrderDef::new(START), at, Levels::GROUND, 0.5).unwrap();
        if battle.has_room(at, 1.0) && at.distance(START) > 100.0 && path().reaches_goal {
            break at;
        }
    };
    let trips: Vec<_> = (0..SINGLES).map(|_| (place(&battle), place(&battle))).collect();
    let singles: Vec<_> = trips.iter().map(|&(start, _)| battle.unit(start, 0.5)).collect();
    battle.send(&army, GOALS[0]);
    battle.play(3.0);

    let usual = play(&battle, &army, |_, _| {}).0.iter().map(total).sum::<f32>() / TICKS as f32;
    println!(
        "  the usual tick is {usual:.2} ms. The worst, over that and in ms of calls, update and step:"
    );
    let report = |name: &str, watched: &[BodyId], act: &dyn Fn(&mut Battle, usize)| {
        let (times, planned) = play(&battle, watched, act);
        let worst = times.iter().max_by(|a, b| total(a).total_cmp(&total(b))).unwrap();
        let planned = planned.map_or(format!("over {TICKS}"), |it| it.to_string());
        println!(
            "  {name:26}{:5.2} {worst:.2?}, all have routes after {planned} ticks",
            total(worst) / usual
        );
    };
    report("nothing new", &army, &|_, _| {});
    report("an order to all", &army, &|battle, tick| {
        if tick == 0 {
            battle.send(&army, GOALS[1]);
        }
    });
    report("a wall of 100 m ahead", &army, &|battle, tick| {
        if tick == 0 {
            battle.build(150..250, 205..207);
        }
    });
    report("a building in every tick", &army, &|battle, tick| {
        battle.build(210 + 8 * tick..214 + 8 * tick, 210 + 8 * tick..214 + 8 * tick);
    });
    report("200 separate orders", &singles, &|battle, tick| {
        for (&unit, &(_, goal)) in singles.iter().zip(&trips).filter(|_| tick == 0) {
            battle.send(&[unit], goal);
        }
    });

    let navigator = &battle.navigator;
    let bytes = navigator.snapshot();
    println!(
        "  ms: new {:.1}, clone {:.2}, hash {:.2}, snapshot {:.1} ({} kB), opening it {:.1}",
        least_time(|| Navigator::new(navigator.terrain().clone())),
        least_time(|| navigator.clone()),
        least_time(|| navigator.state_hash()),
        least_time(|| navigator.snapshot()),
        bytes.len() / 1000,
        least_time(|| Navigator::from_snapshot(&bytes)),
    );
}

/// The milliseconds of each part of each tick, and the number of ticks until none of `watched` is waiting for a route.
fn play(
    start: &Battle,
    watched: &[BodyId],
    act: impl Fn(&mut Battle, usize),
) -> (Vec<[f32; 3]>, Option<usize>) {
    let (mut times, mut planned) = (vec![[f32::INFINITY; 3]; TICKS], None);
    for _ in 0..REPEATS {
        let mut battle = start.clone();
        // A clone has no spare capacity, so its first steps and its first new body allocate.
        battle.build(0..1, 0..1);
        battle.play(0.2);
        let mut waiting = watched.to_vec();
        for (tick, least) in times.iter_mut().enumerate() {
            let parts = [
                time(|| act(&mut battle, tick)),
                time(|| battle.navigator.update(&mut battle.world).unwrap()),
                time(|| battle.world.step(1.0 / 60.0, 4).unwrap()),
            ];
            *least = if total(&parts) < total(least) { parts } else { *least };
            waiting.retain(|&unit| battle.navigator.status(unit) == Some(Status::Planning));
            planned = planned.or(waiting.is_empty().then_some(tick + 1));
        }
    }
    (times, planned)
}

fn total(parts: &[f32; 3]) -> f32 {
    parts.iter().sum()
}

fn time<T>(work: impl FnOnce() -> T) -> f32 {
    let start = Instant::now();
    let _result = std::hint::black_box(work());
    1e3 * start.elapsed().as_secs_f32()
}

fn least_time<T>(work: impl Fn() -> T) -> f32 {
    (0..REPEATS).map(|_| time(&work)).min_by(f32::total_cmp).unwrap()
}
