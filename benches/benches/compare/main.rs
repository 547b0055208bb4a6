//! Plays the same scenes in Throng and its peers, and prints their speed and quality.

mod baseline;
mod chart;
mod child;
mod comparison;
mod details;
mod options;
mod scaling;
mod summary;
mod table;

use anyhow::{Context, Result, ensure};

use comparison::{Comparison, build_for};
use options::Options;

fn main() -> Result<()> {
    let options = Options::read();
    if let Some(job) = &options.job {
        return child::serve(job);
    }
    let workers = options.workers;
    let setting =
        format!("{}, {workers} worker{}", processor(), if workers > 1 { "s" } else { "" });
    println!("On {setting}:\n");
    if let Some(program) = &options.baseline {
        return baseline::compare(program, &options);
    }
    for &engine in &options.engines {
        println!("- {}: {}", engine.title(), build_for(engine, &options).describe(engine)?);
    }
    if options.scaling { scale(&options, &setting) } else { compare(&options) }
}

fn compare(options: &Options) -> Result<()> {
    let table = details::start();
    let mut comparisons = Vec::new();
    for recipe in options.recipes() {
        let units = options.units.map_or(recipe.units, |units| units as usize);
        let comparison = Comparison::run(recipe, units, &options.engines, options)?;
        details::print(&table, &comparison, options.phases);
        comparisons.push(comparison);
    }
    summary::print(&comparisons, options);
    Ok(())
}

fn scale(options: &Options, setting: &str) -> Result<()> {
    let path = options.chart.as_ref().map(|path| child::repository().join(path));
    if let Some(folder) = path.as_ref().and_then(|path| path.parent()) {
        ensure!(folder.is_dir(), "there is no folder {} for the chart", folder.display());
    }
    let recipe = options.recipes().next().context("no scene to play")?;
    let comparisons = scaling::run(recipe, options)?;
    if let Some(path) = path {
        let svg =
            chart::draw(&comparisons, &options.engines, &format!("{} on {setting}", recipe.name))?;
        std::fs::write(&path, svg).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// The processor's name from /proc/cpuinfo, or else its architecture, and its number of threads.
fn processor() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let name = name.map_or(std::env::consts::ARCH, |(_, name)| name.trim());
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{name} ({threads} threads)")
}
