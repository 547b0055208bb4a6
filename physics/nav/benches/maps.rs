//! Navigation on maps of the Moving AI Lab's benchmarks, each with its `.scen` file beside it:
//!
//! ```sh
//! cargo bench -p throng-nav --bench maps -- [--paths-only] [--no-avoidance] /path/to/FILE.map...
//! ```
//!
//! It compares paths with the published lengths. Then two groups of 1,000 swap the ends of the longest
//! problem while buildings go up in their way.

#[allow(dead_code)]
#[path = "../tests/nav/support.rs"]
mod support;
#[path = "../tests/nav/swap.rs"]
mod swap;

use std::error::Error;
use std::process::ExitCode;

use physics::{Levels, Vec2};
use support::{Battle, Settings};
use throng_nav::{OrderDef, Outcome, Terrain};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const GROUP: usize = 1000;

struct Problem {
    ends: [Vec2; 2],
    /// In eight directions, which is up to 8% longer than at any angle.
    length: f32,
}

fn main() -> ExitCode {
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|it| it.starts_with("--"));
    let has = |flag: &str| flags.iter().any(|it| it == flag);
    if paths.is_empty() {
        println!("No maps were named. Give the absolute paths of some .map files.");
    }
    for path in paths {
        let settings = Settings { avoidance: !has("--no-avoidance"), ..Settings::USUAL };
        if let Err(error) = measure(&path, settings, has("--paths-only")) {
            eprintln!("error: {path}: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn measure(path: &str, settings: Settings, paths_only: bool) -> Result {
    let mut battle = Battle::on(settings, read_map(path)?);
    let mut problems = read_problems(&format!("{path}.scen"))
        .map_err(|error| format!("its .scen file: {error}"))?;
    problems.retain(|&Problem { ends, .. }| {
        let is_open = ends.iter().all(|&end| battle.has_room(end, 0.5));
        if !is_open {
            println!("left out, as an end is on a solid tile: {} to {}", ends[0], ends[1]);
        }
        is_open
    });
    let longest =
        problems.iter().max_by(|a, b| a.length.total_cmp(&b.length)).ok_or("it has no problems")?;

    let mut ratios = Vec::new();
    for &Problem { ends: [start, goal], length } in &problems {
        let path = battle.navigator.find_path(&OrderDef::new(goal), start, Levels::GROUND, 0.5)?;
        if !path.reaches_goal {
            println!("the path from {start} to {goal} ends at {:?}", path.points.last());
        }
        ratios.extend(path.reaches_goal.then(|| path.length() / length));
    }
    ratios.sort_by(f32::total_cmp);
    let (solved, mean) = (ratios.len(), ratios.iter().sum::<f32>() / ratios.len() as f32);
    let [least, most] = [ratios.first(), ratios.last()].map(|it| it.copied().unwrap_or(f32::NAN));
    println!(
        "{solved} of {} paths: {least:.3} to {most:.3} times the published length, {mean:.3} on average",
        problems.len()
    );
    if paths_only {
        return Ok(());
    }

    let report = swap::play(&mut battle, longest.ends, GROUP);
    for stop in battle.stops.iter().filter(|stop| stop.outcome != Outcome::Arrived).take(10) {
        println!("{:?} at {:.1}", stop.outcome, battle.position(stop.body));
    }
    let show = |value: Option<f32>| value.map_or("never".into(), |it| format!("{it:.2}"));
    println!(
        "{path}: {:.0} m, {} buildings; {} of {} arrived, within {:.0} m; over the free walk: {}; seconds to sleep: {}",
        longest.length,
        report.buildings,
        report.arrived,
        2 * GROUP,
        report.farthest,
        show(report.time_ratio),
        show(report.sleep_time),
    );
    Ok(())
}

fn read_map(path: &str) -> Result<Terrain> {
    let text = std::fs::read_to_string(path)?;
    let mut lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
    let header: Vec<_> =
        lines.by_ref().take_while(|line| !line.eq_ignore_ascii_case("map")).collect();
    let side = |name: &str| {
        let value = header
            .iter()
            .find_map(|line| line.to_lowercase().split_once(name)?.1.trim().parse().ok());
        value.ok_or(format!("its header has no {name}"))
    };
    let (width, height, rows): (usize, usize, Vec<_>) =
        (side("width")?, side("height")?, lines.map(str::as_bytes).collect());
    let is_row =
        |row: &&[u8]| row.len() == width && row.iter().all(|cell| b".GSWT@O".contains(cell));
    if rows.len() != height || !rows.iter().all(is_row) {
        return Err(format!(
            "the line `map` must be followed by {height} rows of {width} of `.GSWT@O`"
        )
        .into());
    }
    Ok(Terrain::from_tiles(width, height, 1.0, |x, y| !b".GS".contains(&rows[y][x]))?)
}

fn read_problems(path: &str) -> Result<Vec<Problem>> {
    let text = std::fs::read_to_string(path)?;
    let problem = |line: &str| {
        let numbers: Vec<f32> = line
            .split_whitespace()
            .skip(2)
            .map(str::parse)
            .collect::<std::result::Result<_, _>>()?;
        let [_, _, x, y, goal_x, goal_y, length] = numbers[..] else {
            return Err(format!("{line:?} is no problem").into());
        };
        Ok(Problem { ends: [Vec2::new(x, y) + 0.5, Vec2::new(goal_x, goal_y) + 0.5], length })
    };
    text.lines().filter(|line| !line.trim().is_empty()).skip(1).map(problem).collect()
}
