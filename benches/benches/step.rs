//! Whole ticks, with the disc path on and off.

use std::cell::LazyCell;

use criterion::{
    BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use physics::WorldDef;
use throng_benches::SIZES;
use throng_scenes::{Recipe, Scene, Simulation, Stage};

/// Ticks played before the clock starts, so that the bodies have met.
const WARM_UP_TICKS: u32 = 120;
/// Ticks in an iteration. Each starts from a copy of one state, so that all do the same work.
const TIMED_TICKS: u32 = 20;

fn play(stage: &mut Stage, scene: &Scene, ticks: std::ops::Range<u32>) {
    ticks.for_each(|tick| stage.tick(scene, tick).unwrap());
}

/// Throughput is in bodies times ticks.
fn bench_scene(criterion: &mut Criterion, name: &str, paths: &[(&str, bool)]) {
    let mut group = criterion.benchmark_group(format!("step/{name}"));
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for count in SIZES {
        let scene = Recipe::named(name).unwrap().scene(count, 0);
        group.throughput(Throughput::Elements(count as u64 * u64::from(TIMED_TICKS)));
        for &(path, enable_disc_path) in paths {
            // Played on first use, so that a filter that skips the benchmark skips this too.
            let start = LazyCell::new(|| {
                let settings = WorldDef::default().enable_disc_path(enable_disc_path);
                let mut stage = Stage::new(&scene, settings).unwrap();
                play(&mut stage, &scene, 0..WARM_UP_TICKS);
                stage
            });
            // A copy's first tick allocates its scratch space, and is not timed.
            let warm_copy = || {
                let mut stage = start.clone();
                play(&mut stage, &scene, WARM_UP_TICKS..WARM_UP_TICKS + 1);
                stage
            };
            group.bench_function(BenchmarkId::new(path, count), |bencher| {
                let timed = |stage: &mut Stage| {
                    play(stage, &scene, WARM_UP_TICKS + 1..WARM_UP_TICKS + 1 + TIMED_TICKS)
                };
                bencher.iter_batched_ref(warm_copy, timed, BatchSize::PerIteration);
            });
        }
    }
}

fn steps(criterion: &mut Criterion) {
    for crowd in ["crowd_converge", "crowd_crates"] {
        bench_scene(criterion, crowd, &[("discs", true), ("general", false)]);
    }
    // These have no discs, so the switch changes nothing.
    for pile in ["ball_pit", "many_pyramids"] {
        bench_scene(criterion, pile, &[("general", true)]);
    }
}

criterion_group!(benches, steps);
criterion_main!(benches);
