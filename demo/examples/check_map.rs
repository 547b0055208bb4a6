//! Checks the navigation on one of the Moving AI Lab's maps, whose `.scen` file lies beside it:
//!
//! ```sh
//! cargo run --release --example check_map -- Aftershock.map
//! ```
//!
//! It compares walking distances with the published lengths. Then it marches 5,000 units to the
//! start of the longest problem, to its goal, and back. It fails if under 99% arrive, or if any unit
//! ends in a wall.

use std::collections::{BTreeSet, VecDeque};
use std::error::Error;

use physics::Vec2;
use throng_demo::actors::{Duty, Unit, UnitKind};
use throng_demo::map::{Cell, Map};
use throng_demo::{Game, Order, Setup, TIME_STEP, Team};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const UNITS: u32 = 5000;

/// A unit has arrived if it is on one of this many cells nearest to the goal by walking distance.
const ARRIVAL_CELLS: usize = 2 * UNITS as usize;

/// The longest wait for the army to arrive, or to fall asleep.
const TIMEOUT_TICKS: u64 = 60_000;

struct Problem {
    start: Vec2,
    goal: Vec2,
    length: f32,
}

fn main() -> Result {
    let path = std::env::args().nth(1).ok_or("usage: check_map FILE.map")?;
    let map = Map::load(&path)?;
    let problems = read_problems(&format!("{path}.scen"))?;

    // One army as the game deploys it, with nothing in its way but the terrain.
    let mut layout = Game::new(&Setup::on_map(map.clone(), 2 * UNITS, 1))?.layout().clone();
    layout.units.retain(|&(team, ..)| team == Team::Blue);
    (layout.cargo, layout.gate) = Default::default();
    let mut game = Game::with_layout(map, layout)?;

    compare_lengths(&game, &problems);
    let longest = problems.iter().max_by(|a, b| a.length.total_cmp(&b.length));
    let Problem { start, goal, length } = longest.ok_or("the file has no problems")?;
    println!("the longest problem is {length:.0} m");
    [start, goal, start].into_iter().try_for_each(|&goal| march(&mut game, goal))
}

fn read_problems(path: &str) -> Result<Vec<Problem>> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
    let problem = |line: &str| {
        let numbers: Vec<f32> = line.split_whitespace().flat_map(str::parse).collect();
        let [.., x, y, goal_x, goal_y, length] = numbers[..] else { return None };
        Some(Problem {
            start: Vec2::new(x, y) + 0.5,
            goal: Vec2::new(goal_x, goal_y) + 0.5,
            length,
        })
    };
    Ok(text.lines().filter_map(problem).collect())
}

fn compare_lengths(game: &Game, problems: &[Problem]) {
    let ratio = |problem: &Problem| {
        Some(
            game.walking_distance(UnitKind::Soldier, problem.start, problem.goal)? / problem.length,
        )
    };
    let mut ratios: Vec<_> = problems.iter().filter_map(ratio).collect();
    ratios.sort_by(f32::total_cmp);
    if let [least, .., most] = ratios[..] {
        let (count, total) = (ratios.len(), problems.len());
        let mean = ratios.iter().sum::<f32>() / count as f32;
        println!("{count} of {total} lengths: {least:.3} to {most:.3} times, {mean:.3} on average");
    }
}

fn march(game: &mut Game, goal: Vec2) -> Result {
    let army: Vec<_> = game.army(Team::Blue).into_iter().map(|(unit, _)| unit).collect();
    game.order(&army, Order::Move(goal))?;
    let walking = seconds_until(game, |game| {
        game.entities().query::<&Unit>().iter().all(|unit| unit.duty() == Duty::Idle)
    })?;
    let settling = seconds_until(game, |game| game.physics().counters().awake_bodies == 0)?;

    let arrival_region = nearest_cells(game.map(), goal.as_ivec2());
    let cells: Vec<_> = game.army(Team::Blue).iter().map(|(_, at)| at.floor().as_ivec2()).collect();
    let arrived = cells.iter().filter(|cell| arrival_region.contains(&cell.to_array())).count();
    let walled = cells.iter().filter(|&&cell| !is_open(game.map(), cell)).count();
    println!(
        "to {goal}: {arrived} arrived in {walking:.0} s, {walled} in walls, asleep {settling:.1} s later"
    );
    if 100 * arrived < 99 * army.len() || walled > 0 {
        Err("the march failed".into())
    } else {
        Ok(())
    }
}

fn seconds_until(game: &mut Game, is_done: impl Fn(&Game) -> bool) -> Result<f32> {
    for tick in 1..TIMEOUT_TICKS {
        game.update()?;
        game.step_physics()?;
        if is_done(game) {
            return Ok(tick as f32 * TIME_STEP);
        }
    }
    Err(format!("still waiting after {TIMEOUT_TICKS} ticks").into())
}

/// A breadth-first search, independent of the game's flow fields.
fn nearest_cells(map: &Map, goal: Cell) -> BTreeSet<[i32; 2]> {
    let (mut found, mut queue) = (BTreeSet::new(), VecDeque::from([goal]));
    while let Some(cell) = queue.pop_front().filter(|_| found.len() < ARRIVAL_CELLS) {
        if is_open(map, cell) && found.insert(cell.to_array()) {
            queue.extend([Cell::X, Cell::Y, Cell::NEG_X, Cell::NEG_Y].map(|side| cell + side));
        }
    }
    found
}

fn is_open(map: &Map, cell: Cell) -> bool {
    map.terrain().get(cell).is_some_and(|terrain| terrain.is_open())
}
