//! The results in a row for each scene, and the figures that span scenes.

use throng_benches::Engine;
use throng_scenes::Recipe;

use crate::contest::{Contest, Entry};
use crate::details::verdict;
use crate::options::Options;
use crate::table::{Table, figure, megabytes, milliseconds};

/// Scenes whose cost is printed as a ratio, each with the scene that it is divided by.
const BASELINES: &[(&str, &str)] = &[
    ("crowd_rts", "crowd_crates"),
    ("crowd_churn", "crowd_clash"),
    ("crowd_idle", "crowd_100k"),
    ("crowd_maze_events", "crowd_maze"),
    ("crowd_vehicles", "crowd_clash"),
    ("walls_segment_turned", "walls_segment"),
    ("walls_capsule_turned", "walls_capsule"),
    ("walls_box_turned", "walls_box"),
    ("capsule_units_turned", "capsule_units"),
];

/// A column's title, and how it reads a contest.
type Column = (String, Box<dyn Fn(&Contest) -> String>);

pub fn print(contests: &[Contest], options: &Options) {
    let columns = columns(options);
    let titles: Vec<_> = columns.iter().map(|(title, _)| title).collect();
    let table = Table::start(&["Scene"], &titles);
    for contest in contests {
        let cells = columns.iter().map(|(_, cell)| cell(contest));
        table.row([contest.recipe.name.into()].into_iter().chain(cells));
    }

    println!();
    let named = |name| contests.iter().find(|contest| contest.recipe.name == name);
    let classics: Vec<_> = Recipe::CLASSICS.iter().filter_map(|it| named(it.name)).collect();
    for &engine in options.engines.iter().filter(|&&engine| engine != Engine::Box2d) {
        print_geometric_mean(&classics, engine);
    }
    let entry = |name| named(name)?.entry(Engine::Throng);
    for &(scene, baseline) in BASELINES {
        let Some((entry, base)) = entry(scene).zip(entry(baseline)) else { continue };
        let ratio = entry.timing.tick().div_duration_f64(base.timing.tick());
        let step_ratio = entry.timing.step.div_duration_f64(base.timing.step);
        print!("- In Throng, a tick of `{scene}` costs {ratio:.3} times one of `{baseline}`");
        print!(" (the step, {step_ratio:.3})");
        if let Some((bytes, base_bytes)) = entry.peak_memory.zip(base.peak_memory) {
            print!(", with {:.2} times the peak memory", bytes as f64 / base_bytes as f64);
        }
        println!(".");
    }
}

fn columns(options: &Options) -> Vec<Column> {
    let per_engine = |unit: &'static str, cell: fn(&Entry) -> String| {
        options.engines.iter().map(move |&engine| -> Column {
            let read = move |contest: &Contest| contest.entry(engine).map(cell).unwrap_or_default();
            (format!("{}, {unit}", engine.title()), Box::new(read))
        })
    };
    let mut columns: Vec<_> = per_engine("ms", |entry| milliseconds(entry.timing.tick())).collect();
    let is_playing = |engine| options.engines.contains(engine);
    if is_playing(&Engine::Throng) {
        for &peer in
            [Engine::Box2d, Engine::Rapier].iter().filter(|peer| options.engines.contains(peer))
        {
            let read = move |contest: &Contest| figure(contest.speed(Engine::Throng, peer), 2);
            columns.push((format!("Speed over {}", peer.title()), Box::new(read)));
        }
        if is_playing(&Engine::Box2d) {
            columns.push(("Equal quality".into(), Box::new(|it| verdict(it, Engine::Throng))));
        }
    }
    if options.memory {
        columns.extend(per_engine("MB", |entry| megabytes(entry.peak_memory)));
    }
    columns
}

fn print_geometric_mean(classics: &[&Contest], engine: Engine) {
    let speed = |it: &&Contest| Some((it.speed(engine, Engine::Box2d)?, it.recipe.name));
    let speeds: Vec<_> = classics.iter().filter_map(speed).collect();
    let Some((least, scene)) = speeds.iter().min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
    let count = speeds.len();
    let mean = speeds.iter().map(|(speed, _)| speed).product::<f64>().powf(1.0 / count as f64);
    let equal =
        classics.iter().filter_map(|it| it.shortfalls(engine)).filter(Vec::is_empty).count();
    println!(
        "- On {count} of Box2D's ten scenes, {} has {mean:.2} times its speed by the geometric mean, \
         and at least {least:.2} (`{scene}`). Quality is equal on {equal}.",
        engine.title()
    );
}
