//! Queries on a crowd of two teams.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, SamplingMode, criterion_group, criterion_main};
use physics::{
    BodyDef, BodyType, Circle, Filter, QueryFilter, ShapeDef, Transform, Vec2, World, WorldDef,
};

const TEAMS: [u64; 2] = [2, 4];
const SPACING: f32 = 1.2;
/// How far a unit looks for an enemy.
const RANGE: f32 = 10.0;

/// The layout of the teams.
#[derive(Clone, Copy)]
enum Order {
    /// Mixed at random.
    Melee,
    /// In two blocks, this far apart.
    Armies(f32),
}

/// A square of units at rest.
struct Battle {
    world: World,
    /// Each unit's position, and a filter that sees its enemies.
    units: Vec<(Vec2, QueryFilter)>,
}

impl Battle {
    fn new(side: usize, order: Order, settings: &WorldDef) -> Self {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut items, mut units) = (Vec::new(), Vec::new());
        let circle = Circle::new([0.0, 0.0], 0.5).unwrap();
        for (column, row) in (0..side * side).map(|index| (index % side, index / side)) {
            let (team, gap) = match order {
                Order::Melee => (rng.usize(0..2), 0.0),
                Order::Armies(gap) => (2 * column / side, gap),
            };
            let jitter = 0.15 * Vec2::new(rng.f32(), rng.f32());
            let position = SPACING * Vec2::new(column as f32, row as f32) + jitter;
            let position = position + team as f32 * gap * Vec2::X;
            let body = BodyDef::new(BodyType::Dynamic).position(position).fixed_rotation(true);
            let shape = ShapeDef::default().filter(Filter::default().category(TEAMS[team]));
            items.push((body, shape, circle));
            units.push((position, QueryFilter::default().mask(TEAMS[1 - team])));
        }
        let mut world = World::new(&settings.clone().gravity([0.0, 0.0])).unwrap();
        world.create_bodies(&items).unwrap();
        (0..40).for_each(|_| world.step(1.0 / 60.0, 4).unwrap());
        Self { world, units }
    }
}

fn awake() -> WorldDef {
    WorldDef::default().enable_sleep(false)
}

/// Each of 10,000 units makes one query.
fn nearest_enemies(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("nearest_enemy");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let (far, facing) = (Order::Armies(100.0), Order::Armies(2.0));
    for (name, order, settings, count) in [
        ("melee", Order::Melee, awake(), 1),
        ("melee/8_nearest", Order::Melee, awake(), 8),
        ("melee/asleep", Order::Melee, WorldDef::default(), 1),
        ("melee/general", Order::Melee, awake().enable_disc_path(false), 1),
        ("far_apart", far, awake(), 1),
        ("far_apart/asleep", far, WorldDef::default(), 1),
        ("facing", facing, awake(), 1),
    ] {
        let (Battle { world, units }, mut found) = (Battle::new(100, order, &settings), Vec::new());
        let mut ask = |world: &mut World| {
            for (position, enemies) in &units {
                if count == 1 {
                    black_box(world.nearest(*position, RANGE, enemies, |_| true).unwrap());
                } else {
                    world
                        .k_nearest(*position, RANGE, count, enemies, |_| true, &mut found)
                        .unwrap();
                    black_box(&found);
                }
            }
        };
        // A copy has no data cached by earlier queries, like a world just after a step.
        group.bench_function(name, |bencher| {
            bencher.iter_batched_ref(|| world.clone(), &mut ask, BatchSize::PerIteration);
        });
    }
}

/// Single calls, among 100,000 units.
fn single_queries(criterion: &mut Criterion) {
    const SIDE: usize = 316;
    let Battle { world, units } = Battle::new(SIDE, Order::Melee, &awake());
    let (any, diagonal) = (QueryFilter::default(), Vec2::splat(SPACING * SIDE as f32));
    let mut spots = units.iter().map(|unit| unit.0).cycle().step_by(101);
    let mut spot = move || spots.next().unwrap();
    let (mut hits, probe) = (Vec::new(), Circle::new([0.0, 0.0], 0.25).unwrap());

    let mut group = criterion.benchmark_group("query");
    group.bench_function("ray_closest", |bencher| {
        bencher.iter(|| world.cast_ray_closest(spot(), diagonal, &any));
    });
    group.bench_function("ray_all_diagonal", |bencher| {
        bencher.iter(|| world.cast_ray_all([0.0, 0.0], diagonal, &any, &mut hits));
    });
    group.bench_function("shape_closest", |bencher| {
        let mut start = || Transform::from_position(spot() + 0.5 * SPACING);
        bencher.iter(|| world.cast_shape_closest(probe, start(), diagonal, &any));
    });
    group.bench_function("within_3_metres", |bencher| {
        bencher.iter(|| world.within_radius(spot(), 3.0, &any).unwrap().count());
    });
    group.bench_function("poses", |bencher| {
        bencher.iter(|| world.poses().map(|pose| pose.transform.position).sum::<Vec2>());
    });
}

criterion_group!(benches, nearest_enemies, single_queries);
criterion_main!(benches);
