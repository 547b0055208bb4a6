//! The results, as a Markdown table that also reads well in a terminal.

use std::time::Duration;

use throng_benches::{Engine, Quality, Timing};

/// Each column's title and width.
const COLUMNS: [(&str, usize); 13] = [
    ("Scene", 15),
    ("Engine", 14),
    ("Tick", 8),
    ("Steering", 8),
    ("Step", 8),
    ("First tick", 10),
    ("Speed", 7),
    ("Mean overlap", 12),
    ("Max overlap", 11),
    ("Sink", 6),
    ("Joint gap", 9),
    ("Escaped", 7),
    ("Equal quality", 13),
];

/// An engine's best times on a scene, and its quality.
pub struct Entry {
    pub engine: Engine,
    pub timing: Timing,
    pub quality: Quality,
}

impl Entry {
    pub fn keep_best(&mut self, timing: Timing) {
        let first_tick = self.timing.first_tick.min(timing.first_tick);
        if timing.tick() < self.timing.tick() {
            self.timing = timing;
        }
        self.timing.first_tick = first_tick;
    }

    fn speed(&self, reference: &Self) -> String {
        format!("{:.2}x", reference.timing.tick().div_duration_f64(self.timing.tick()))
    }

    fn verdict(&self, reference: &Self) -> String {
        match self.quality.shortfalls(&reference.quality).as_slice() {
            _ if self.engine == reference.engine => "reference".into(),
            [] => "yes".into(),
            shortfalls => format!("NO: {}", shortfalls.join(", ")),
        }
    }
}

pub fn print_header(runs: u32) {
    println!("\nTimes are in ms, best of {runs}. Speed is Box2D's tick divided by the engine's.");
    println!("Overlap is in radii and sink and joint gap in metres, over the last 30 ticks.\n");
    print_row(COLUMNS.map(|(title, _)| title.into()));
    print_row(COLUMNS.map(|(_, width)| "-".repeat(width)));
}

pub fn print_scene(scene: &str, entries: &[Entry], with_phases: bool) {
    let reference = entries.iter().find(|entry| entry.engine.is_reference());
    for entry @ Entry { engine, timing, quality } in entries {
        print_row([
            scene.into(),
            engine.name().into(),
            milliseconds(timing.tick()),
            milliseconds(timing.steering),
            milliseconds(timing.step),
            milliseconds(timing.first_tick),
            reference.map(|reference| entry.speed(reference)).unwrap_or_default(),
            format!("{:.4}", quality.mean_overlap),
            format!("{:.3}", quality.max_overlap),
            quality.sink.map(|sink| format!("{sink:.3}")).unwrap_or_default(),
            quality.joint_gap.map(|gap| format!("{gap:.5}")).unwrap_or_default(),
            quality.escaped.to_string(),
            reference.map(|reference| entry.verdict(reference)).unwrap_or_default(),
        ]);
        for &(phase, time) in timing.phases.iter().filter(|_| with_phases) {
            let mut cells = <[String; COLUMNS.len()]>::default();
            (cells[1], cells[4]) = (format!("· {phase}"), milliseconds(time));
            print_row(cells);
        }
    }
}

fn print_row(cells: [String; COLUMNS.len()]) {
    for (column, (cell, (_, width))) in cells.iter().zip(COLUMNS).enumerate() {
        match column {
            0 | 1 => print!("| {cell:<width$} "),
            _ => print!("| {cell:>width$} "),
        }
    }
    println!("|");
}

fn milliseconds(time: Duration) -> String {
    format!("{:.3}", 1e3 * time.as_secs_f64())
}
