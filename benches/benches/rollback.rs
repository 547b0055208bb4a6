//! What it costs to save, restore and compare a world, beside a tick of the same crowd.

use std::cell::LazyCell;
use std::hint::black_box;

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use physics::{World, WorldDef};
use throng_scenes::{Recipe, Simulation, Stage};

const UNITS: usize = 10_000;
/// Ticks played before the clock starts, so that the crowd has packed.
const WARM_UP_TICKS: u32 = 300;
/// The number of ticks that a rollback undoes.
const WINDOW: u32 = 8;

fn rollback(criterion: &mut Criterion) {
    let scene = Recipe::named("crowd_converge").unwrap().scene(UNITS, 0);
    let play = |stage: &mut Stage, ticks: std::ops::Range<u32>| {
        ticks.for_each(|tick| stage.tick(&scene, tick).unwrap());
    };
    let saved = LazyCell::new(|| {
        let mut stage = Stage::new(&scene, WorldDef::default()).unwrap();
        play(&mut stage, 0..WARM_UP_TICKS);
        stage
    });

    let mut group = criterion.benchmark_group("rollback");
    group.sample_size(20);
    // Each is timed in a cycle of restoring and replaying, so that the caches are as in a game.
    for (name, is_copy) in [("tick", false), ("clone_from", true)] {
        group.bench_function(name, |bencher| {
            let mut stage = saved.clone();
            bencher.iter_custom(|cycles| {
                let cycle = |_| {
                    let start = std::time::Instant::now();
                    stage.world.clone_from(&saved.world);
                    let copying = start.elapsed();
                    play(&mut stage, WARM_UP_TICKS..WARM_UP_TICKS + WINDOW);
                    if is_copy { copying } else { (start.elapsed() - copying) / WINDOW }
                };
                (0..cycles).map(cycle).sum()
            });
        });
    }
    group.bench_function("clone", |bencher| bencher.iter(|| saved.world.clone()));
    group.bench_function("state_hash", |it| it.iter(|| black_box(&saved.world).state_hash()));
    group.bench_function("snapshot", |bencher| bencher.iter(|| saved.world.snapshot()));
    group.bench_function("from_snapshot", |bencher| {
        let bytes = saved.world.snapshot();
        bencher.iter_batched(
            || (),
            |()| World::from_snapshot(&bytes).unwrap(),
            BatchSize::PerIteration,
        );
    });
}

criterion_group!(benches, rollback);
criterion_main!(benches);
