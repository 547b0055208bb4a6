//! The AABB tree, and the work that a step gives it.

use std::hint::black_box;

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use fastrand::Rng;
use physics::{Aabb, AabbTree, ProxyId, Vec2};
use throng_benches::{Engine, SIZES};
use throng_scenes::{BodyKind, Recipe};

/// Unit squares placed at random, so that each overlaps about two others.
fn random_boxes(count: usize, seed: u64) -> Vec<Aabb> {
    let mut rng = Rng::with_seed(seed);
    let side = (2.0 * count as f32).sqrt();
    (0..count).map(|_| Aabb::around(side * Vec2::new(rng.f32(), rng.f32()), 0.5)).collect()
}

fn tree_of(boxes: &[Aabb]) -> (AabbTree<u32>, Vec<ProxyId>) {
    let mut tree = AabbTree::default();
    let proxies = boxes.iter().zip(0..).map(|(&aabb, item)| tree.insert(aabb, item)).collect();
    (tree, proxies)
}

fn count_moved_pairs(tree: &AabbTree<u32>) -> usize {
    let mut pairs = 0;
    tree.moved_pairs(|a, b| {
        black_box((a, b));
        pairs += 1;
    });
    pairs
}

/// Each operation, once for every leaf.
fn operations(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tree");
    group.sample_size(10);
    for count in SIZES {
        let (boxes, probes) = (random_boxes(count, 1), random_boxes(count, 2));
        let (mut tree, _) = tree_of(&boxes);
        tree.rebuild();
        let id = |name| BenchmarkId::new(name, count);
        let nearest = |probe: &Aabb| {
            let mut nearest = None;
            tree.cast(probe.center(), [8.0, 6.0], Vec2::ZERO, 1.0, |item, _| {
                nearest = Some(item);
                physics::CastControl::Stop
            });
            nearest
        };

        group.throughput(Throughput::Elements(count as u64));
        group.bench_function(id("insert"), |bencher| bencher.iter(|| tree_of(&boxes)));
        group.bench_function(id("query"), |bencher| {
            bencher.iter(|| probes.iter().map(|&probe| tree.query(probe).count()).sum::<usize>());
        });
        group.bench_function(id("cast"), |bencher| {
            bencher.iter(|| probes.iter().filter_map(nearest).count());
        });
        group
            .bench_function(id("moved_pairs"), |bencher| bencher.iter(|| count_moved_pairs(&tree)));
        group.bench_function(id("rebuild_all"), |bencher| bencher.iter(|| tree.rebuild_all()));
    }
}

/// The bounds of the balls of a falling pile, tick by tick.
fn falling_pile(count: usize, ticks: u32) -> Vec<Vec<Aabb>> {
    let scene = Recipe::named("ball_pit").unwrap().scene(count, 0);
    let mut simulation = Engine::Throng.load(&scene, 1).unwrap();
    let frames = (0..ticks).map(|tick| {
        simulation.tick(&scene, tick).unwrap();
        let bodies = scene.bodies.iter().zip(simulation.transforms().unwrap());
        let balls = bodies.filter(|(body, _)| body.kind == BodyKind::Dynamic);
        balls.map(|(_, transform)| Aabb::around(transform.position, 0.5)).collect()
    });
    frames.collect()
}

/// Finds each frame's new pairs as a step does: a leaf moves only when its shape leaves its margin.
fn follow(tree: &mut AabbTree<u32>, proxies: &[ProxyId], frames: &[Vec<Aabb>]) -> usize {
    const MARGIN: f32 = 0.05;
    let mut pairs = 0;
    for frame in frames {
        for (&proxy, &aabb) in proxies.iter().zip(frame) {
            if !tree.aabb(proxy).contains(aabb) {
                tree.update(proxy, aabb.expanded(MARGIN));
            }
        }
        tree.rebuild();
        pairs += count_moved_pairs(tree);
        tree.clear_moved();
    }
    pairs
}

/// Two seconds of pair finding. Throughput is in bodies times steps.
fn pair_finding(criterion: &mut Criterion) {
    const TICKS: u32 = 120;
    let mut group = criterion.benchmark_group("pair_finding");
    group.sample_size(10);
    for count in SIZES {
        // Recorded on first use, so that a filter that skips the benchmark skips this too.
        let frames = std::cell::LazyCell::new(|| falling_pile(count, TICKS));
        group.throughput(Throughput::Elements(count as u64 * u64::from(TICKS)));
        group.bench_function(BenchmarkId::new("falling_pile", count), |bencher| {
            bencher.iter_batched_ref(
                || tree_of(&frames[0]),
                |(tree, proxies)| follow(tree, proxies, &frames),
                BatchSize::PerIteration,
            );
        });
    }
}

criterion_group!(benches, operations, pair_finding);
criterion_main!(benches);
