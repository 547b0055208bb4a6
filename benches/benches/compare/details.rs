//! All that was measured, in a row for each scene and engine.

use throng_benches::Engine;

use crate::comparison::{Comparison, Measurement};
use crate::table::{Table, figure, milliseconds};

const LEGEND: &str = "\
Times are in ms, from the best run. A tick is the game's control (steering, creating and destroying)
and the step. Speed is Box2D's tick over the engine's. Spike is the worst of the slowest 1% of ticks
over the mean of the 20 around it, with each tick at its best of all runs. Overlap is in radii, and
the sinking of a stack and the mean gap in joints are in mm, all over the last 30 ticks.";

pub fn start() -> Table {
    println!("\n{LEGEND}");
    let speed = ["Runs", "Tick", "Control", "Step", "First tick", "Speed", "Spike"];
    let quality = ["Mean overlap", "Max overlap", "Sink", "Joint gap", "Escaped", "Equal quality"];
    Table::start(&["Scene", "Engine"], &[&speed[..], &quality].concat())
}

pub fn print(table: &Table, comparison: &Comparison, with_phases: bool) {
    for &Measurement { engine, runs, ref timing, quality, .. } in &comparison.measurements {
        let quality = quality.unwrap_or_default();
        table.row([
            comparison.recipe.name.into(),
            engine.name().into(),
            runs.to_string(),
            milliseconds(timing.tick()),
            milliseconds(timing.control),
            milliseconds(timing.step),
            milliseconds(timing.first_tick),
            figure(comparison.speed(engine, Engine::Box2d), 2),
            figure(timing.spike(), 2),
            figure(Some(quality.mean_overlap), 4),
            figure(Some(quality.max_overlap), 3),
            figure(quality.sink.map(|metres| 1e3 * metres), 1),
            figure(quality.joint_gap.map(|metres| 1e3 * metres), 2),
            quality.escaped.to_string(),
            verdict(comparison, engine),
        ]);
        for (phase, time) in timing.phases.iter().filter(|_| with_phases) {
            let cells = ["", &format!("· {phase}"), "", "", "", &milliseconds(*time)];
            table.row(cells.map(String::from));
        }
    }
}

/// Whether an engine's quality equals Box2D's.
pub fn verdict(comparison: &Comparison, engine: Engine) -> String {
    match comparison.shortfalls(engine).as_deref() {
        None => String::new(),
        Some(_) if engine == Engine::Box2d => "reference".into(),
        Some([]) => "yes".into(),
        Some(shortfalls) => format!("NO: {}", shortfalls.join(", ")),
    }
}
