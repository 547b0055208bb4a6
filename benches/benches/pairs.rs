//! The pair routines and the other pure collision functions, over many placements each.

use std::f32::consts::TAU;
use std::hint::black_box;

use criterion::{
    BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main, measurement,
};
use physics::{
    Capsule, ChainSegment, Circle, Geometry, HalfPlane, Polygon, Rot, Segment, Sweep, Tolerance,
    Transform, Vec2, collide, outline,
};

/// Each iteration visits this many placements, so its time in µs is the time of a call in ns.
const PLACEMENTS: usize = 1000;
const TOLERANCE: Tolerance = Tolerance::DEFAULT;

type Group<'a> = BenchmarkGroup<'a, measurement::WallTime>;

/// Random poses of A and B, with B moved until the gap between them is `gap`.
fn placements(a: &Geometry, b: &Geometry, gap: f32) -> Vec<[Transform; 2]> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut place = || {
        let at_a = Transform::new([rng.f32(), rng.f32()], TAU * rng.f32());
        // On A's +y side, which is the open side of the chain segment and of the half-plane.
        let away = Rot::from_angle(2.4 * (rng.f32() - 0.5)) * (3.0 * Vec2::Y);
        let mut at_b = at_a * Transform::new(away, TAU * rng.f32());
        let apart = collide::distance(a, at_a, b, at_b);
        at_b.position += (gap - apart.distance) * apart.normal;
        [at_a, at_b]
    };
    (0..PLACEMENTS).map(|_| place()).collect()
}

fn bench_placed<R>(
    group: &mut Group,
    name: &str,
    placements: &[[Transform; 2]],
    function: impl Fn(Transform, Transform) -> R,
) {
    group.throughput(Throughput::Elements(PLACEMENTS as u64));
    group.bench_function(name, |bencher| {
        bencher.iter(|| {
            for &[at_a, at_b] in placements {
                black_box(&function(at_a, at_b));
            }
        });
    });
}

fn square() -> Polygon {
    Polygon::make_square(0.5).unwrap()
}

fn octagon() -> Polygon {
    let corner = |index: u8| 0.5 * Rot::from_angle(TAU * f32::from(index) / 8.0).x_axis();
    Polygon::from_points(&(0..8).map(corner).collect::<Vec<_>>()).unwrap()
}

fn pair_routines(criterion: &mut Criterion) {
    let (square, octagon) = (square(), octagon());
    let circle = Circle::new([0.0, 0.0], 0.5).unwrap();
    let capsule = Capsule::new([-0.5, 0.0], [0.5, 0.0], 0.25).unwrap();
    let segment = Segment::new([2.0, 0.0], [-2.0, 0.0]).unwrap();
    let link = ChainSegment::new([4.0, -1.0], [2.0, 0.0], [-2.0, 0.0], [-4.0, 0.0]).unwrap();
    let floor = HalfPlane::below(0.0).unwrap();

    let mut group = criterion.benchmark_group("pair");
    macro_rules! bench {
        ($($routine:ident($a:ident, $b:ident);)*) => {$(
            let name = concat!(stringify!($routine), "/", stringify!($a), "-", stringify!($b));
            let touching = placements(&$a.into(), &$b.into(), -0.002);
            bench_placed(&mut group, name, &touching, |at_a, at_b| {
                collide::$routine(black_box(&$a), at_a, black_box(&$b), at_b, TOLERANCE)
            });
        )*};
    }
    bench! {
        circles(circle, circle);
        box_and_circle(square, circle);
        polygon_and_circle(square, circle);
        polygon_and_circle(octagon, circle);
        capsule_and_circle(capsule, circle);
        segment_and_circle(segment, circle);
        boxes(square, square);
        polygons(square, square);
        polygons(octagon, octagon);
        polygon_and_capsule(square, capsule);
        capsules(capsule, capsule);
        segment_and_capsule(segment, capsule);
        segment_and_polygon(segment, square);
        chain_segment_and_circle(link, circle);
        chain_segment_and_capsule(link, capsule);
        chain_segment_and_polygon(link, square);
        half_plane_and_circle(floor, circle);
        half_plane_and_capsule(floor, capsule);
        half_plane_and_polygon(floor, square);
        half_plane_and_segment(floor, segment);
    }
}

fn queries(criterion: &mut Criterion) {
    let (a, b) = (Geometry::from(octagon()), Geometry::from(square()));
    let apart = placements(&a, &b, 1.0);
    let mut group = criterion.benchmark_group("query");
    bench_placed(&mut group, "distance", &apart, |at_a, at_b| {
        collide::distance(&a, at_a, &b, at_b)
    });
    bench_placed(&mut group, "cast_ray", &apart, |at_a, at_b| {
        let origin = at_a.local_point(at_b.position);
        a.cast_ray(origin, -origin, 1.0)
    });
    bench_placed(&mut group, "cast_shape", &apart, |at_a, at_b| {
        collide::cast_shape(&b, at_b, at_a.position - at_b.position, &a, at_a, 1.0, TOLERANCE)
    });
    let turn = Transform::new([0.0, 0.0], 0.5);
    bench_placed(&mut group, "time_of_impact", &apart, |at_a, at_b| {
        let sweep =
            Sweep::new(at_b, Transform { position: at_a.position, ..at_b * turn }, Vec2::ZERO);
        collide::time_of_impact(&a, &Sweep::stationary(at_a), &b, &sweep, 1.0, TOLERANCE)
    });
}

fn outlines(criterion: &mut Criterion) {
    const SIDE: usize = 2048;
    let mut rng = fastrand::Rng::with_seed(2);
    let noise: Vec<bool> = (0..SIDE * SIDE).map(|_| rng.bool()).collect();
    let spoke =
        |index: u16| (5.0 + rng.f32()) * Rot::from_angle(TAU * f32::from(index) / 1000.0).x_axis();
    let star: Vec<_> = (0..1000).map(spoke).collect();

    let mut group = criterion.benchmark_group("outline");
    group.sample_size(10);
    for (name, block) in [("from_tiles/blocks_of_16", 4), ("from_tiles/noise", 0)] {
        let is_solid = |x: usize, y: usize| noise[(y >> block) * SIDE + (x >> block)];
        group.bench_function(name, |bencher| {
            bencher.iter(|| outline::from_tiles(SIDE, SIDE, 1.0, is_solid))
        });
    }
    group.bench_function("decompose/1000", |bencher| bencher.iter(|| outline::decompose(&star)));
}

criterion_group!(benches, pair_routines, queries, outlines);
criterion_main!(benches);
