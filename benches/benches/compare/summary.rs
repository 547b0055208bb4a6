//! The results in a row for each scene, and the figures that span scenes.

use throng_benches::Engine;
use throng_scenes::Recipe;

use crate::comparison::{Comparison, Measurement};
use crate::details::verdict;
use crate::options::Options;
use crate::table::{Table, figure, megabytes, milliseconds};

/// Scenes whose cost is printed as a ratio, each with the scene that it is divided by.
const RATIOS: &[(&str, &str)] = &[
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

/// A column's title, and the function that formats its cell from a comparison.
type Column = (String, Box<dyn Fn(&Comparison) -> String>);

pub fn print(comparisons: &[Comparison], options: &Options) {
    let columns = columns(options);
    let titles: Vec<_> = columns.iter().map(|(title, _)| title).collect();
    let table = Table::start(&["Scene"], &titles);
    for comparison in comparisons {
        let cells = columns.iter().map(|(_, cell)| cell(comparison));
        table.row([comparison.recipe.name.into()].into_iter().chain(cells));
    }

    println!();
    let named = |name| comparisons.iter().find(|comparison| comparison.recipe.name == name);
    let classics: Vec<_> = Recipe::CLASSICS.iter().filter_map(|it| named(it.name)).collect();
    for &engine in options.engines.iter().filter(|&&engine| engine != Engine::Box2d) {
        print_geometric_mean(&classics, engine);
    }
    let measurement = |name| named(name)?.measurement(Engine::Throng);
    for &(scene, divisor) in RATIOS {
        let Some((measurement, base)) = measurement(scene).zip(measurement(divisor)) else {
            continue;
        };
        let ratio = measurement.timing.tick().div_duration_f64(base.timing.tick());
        let step_ratio = measurement.timing.step.div_duration_f64(base.timing.step);
        print!("- In Throng, a tick of `{scene}` costs {ratio:.3} times one of `{divisor}`");
        print!(" (the step, {step_ratio:.3})");
        if let Some((bytes, base_bytes)) = measurement.peak_memory.zip(base.peak_memory) {
            print!(", with {:.2} times the peak memory", bytes as f64 / base_bytes as f64);
        }
        println!(".");
    }
}

fn columns(options: &Options) -> Vec<Column> {
    let per_engine = |unit: &'static str, cell: fn(&Measurement) -> String| {
        options.engines.iter().map(move |&engine| -> Column {
            let read = move |comparison: &Comparison| {
                comparison.measurement(engine).map(cell).unwrap_or_default()
            };
            (format!("{}, {unit}", engine.title()), Box::new(read))
        })
    };
    let mut columns: Vec<_> =
        per_engine("ms", |measurement| milliseconds(measurement.timing.tick())).collect();
    let is_playing = |engine| options.engines.contains(engine);
    if is_playing(&Engine::Throng) {
        for &peer in
            [Engine::Box2d, Engine::Rapier].iter().filter(|peer| options.engines.contains(peer))
        {
            let read =
                move |comparison: &Comparison| figure(comparison.speed(Engine::Throng, peer), 2);
            columns.push((format!("Speed over {}", peer.title()), Box::new(read)));
        }
        if is_playing(&Engine::Box2d) {
            columns.push(("Equal quality".into(), Box::new(|it| verdict(it, Engine::Throng))));
        }
    }
    if options.memory {
        columns.extend(per_engine("MB", |measurement| megabytes(measurement.peak_memory)));
    }
    columns
}

fn print_geometric_mean(classics: &[&Comparison], engine: Engine) {
    let speed = |it: &&Comparison| Some((it.speed(engine, Engine::Box2d)?, it.recipe.name));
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
