//! Contact points of every pair of shapes.

use physics::{
    Capsule, Circle, Geometry, Manifold, Polygon, Segment, ShapeType, Tolerance, Transform, Vec2,
    collide,
};

use super::oracle::assert_near;
use super::random::{Pair, Random, TYPES, type_pairs};

const TOLERANCE: Tolerance = Tolerance::DEFAULT;

/// A routine may choose either of two features whose separations differ by a tenth of the slop, and
/// makes up to two such choices.
const TIES: f32 = 0.2 * TOLERANCE.slop();

fn manifold(pair: &Pair) -> Manifold {
    collide::manifold(&pair.a, pair.at_a, &pair.b, pair.at_b, TOLERANCE)
}

/// A at the origin, and B at `at_b`.
fn touch(a: impl Into<Geometry>, b: impl Into<Geometry>, at_b: Transform) -> Manifold {
    manifold(&Pair { a: a.into(), at_a: Transform::IDENTITY, b: b.into(), at_b })
}

fn deepest(manifold: &Manifold) -> Option<f32> {
    manifold.points().iter().map(|point| point.separation).min_by(f32::total_cmp)
}

#[test]
fn every_pair_matches_brute_force() {
    let mut random = Random::new(10);
    for types in type_pairs().filter(|&(a, b)| collide::can_collide(a, b)) {
        let mut contacts = 0;
        for _ in 0..4000 {
            let pair = random.pair(types);
            let (manifold, (a, b)) = (manifold(&pair), pair.solids());
            let (separation, context) = (a.separation(&b), (&pair, manifold));
            let Some(deepest) = deepest(&manifold) else {
                assert!(separation > TOLERANCE.speculative_distance() - TIES, "{context:?}");
                continue;
            };
            contacts += 1;
            assert!(deepest <= TOLERANCE.speculative_distance());
            assert_near!(manifold.normal.length(), 1.0, 1e-5, context);
            assert_near!(deepest, separation, TIES, context);
            assert_near!(
                a.gap_along(&b, manifold.normal.as_dvec2()) as f32,
                separation,
                2.0 * TIES,
                context
            );
            for point in manifold.points() {
                let half = 0.5 * point.separation * manifold.normal;
                assert!(a.distance_to(point.point - half) <= TIES, "{context:?}");
                assert!(b.distance_to(point.point + half) <= TIES, "{context:?}");
            }
            assert!(!matches!(manifold.points(), [p, q] if p.id == q.id), "{context:?}");
        }
        assert!((1000..3900).contains(&contacts), "{contacts} contacts of {types:?}");
    }
}

#[test]
fn only_pairs_without_thickness_or_of_terrain_never_collide() {
    use ShapeType::{ChainSegment, HalfPlane, Segment};
    let never = [
        (Segment, Segment),
        (Segment, ChainSegment),
        (ChainSegment, ChainSegment),
        (ChainSegment, HalfPlane),
        (HalfPlane, HalfPlane),
    ];
    for a in TYPES.into_iter().chain([ChainSegment]) {
        for b in TYPES.into_iter().chain([ChainSegment]) {
            assert_eq!(
                collide::can_collide(a, b),
                !never.contains(&(a, b)) && !never.contains(&(b, a))
            );
        }
    }
}

#[test]
fn box_routines_agree_with_polygon_routines() {
    let mut random = Random::new(11);
    for other in [ShapeType::Circle, ShapeType::Box] {
        for _ in 0..10_000 {
            let (a, b) = (random.shape(ShapeType::Box), random.shape(other));
            let (at_a, at_b) = (random.pose(1.0), random.pose(1.0));
            let (special, general) = match (&a, &b) {
                (Geometry::Polygon(a), Geometry::Circle(b)) => (
                    collide::box_and_circle(a, at_a, b, at_b, TOLERANCE),
                    collide::polygon_and_circle(a, at_a, b, at_b, TOLERANCE),
                ),
                (Geometry::Polygon(a), Geometry::Polygon(b)) => (
                    collide::boxes(a, at_a, b, at_b, TOLERANCE),
                    collide::polygons(a, at_a, b, at_b, TOLERANCE),
                ),
                _ => unreachable!(),
            };
            assert_eq!(special, collide::manifold(&a, at_a, &b, at_b, TOLERANCE));
            assert_eq!(special.points().len(), general.points().len());
            assert_near!(special.normal, general.normal, 1e-4);
            for (special, general) in special.points().iter().zip(general.points()) {
                assert_near!(special.point, general.point, 1e-4);
                assert_near!(special.separation, general.separation, 1e-5);
                assert_eq!(special.id, general.id);
            }
        }
    }
}

#[test]
fn circle_overlaps_box_by_a_half() {
    let mut pair = Pair {
        a: Circle::new([0.0, 0.0], 1.0).unwrap().into(),
        at_a: Transform::from_position([2.0, 5.0]),
        b: Polygon::make_square(0.5).unwrap().into(),
        at_b: Transform::from_position([3.0, 5.0]),
    };
    for normal in [Vec2::X, Vec2::NEG_X] {
        let manifold = manifold(&pair);
        let [point] = manifold.points() else { panic!("{manifold:?}") };
        assert_eq!((manifold.normal, point.separation), (normal, -0.5));
        assert_eq!(point.point, Vec2::new(2.75, 5.0));
        pair = Pair { a: pair.b, at_a: pair.at_b, b: pair.a, at_b: pair.at_a };
    }
}

#[test]
fn shapes_on_top_of_each_other_get_a_way_out() {
    let circle = Circle::new([0.0, 0.0], 0.5).unwrap();
    let lying = Capsule::new([-1.0, 0.0], [1.0, 0.0], 0.25).unwrap();
    let standing = Capsule::new([0.0, -2.0], [0.0, 2.0], 0.25).unwrap();
    let segment = Segment::new([0.0, 0.0], [1.0, 0.0]).unwrap();
    let square = Polygon::make_square(1.0).unwrap();
    let here = Transform::IDENTITY;

    assert_eq!(touch(circle, circle, here).normal, Vec2::X);
    for (manifold, depth) in [
        (touch(circle, circle, here), 1.0),
        (touch(lying, circle, here), 0.75),
        (touch(segment, circle, here), 0.5),
        (touch(square, circle, here), 1.5),
        (touch(square, circle, Transform::from_position([1.0, 1.0])), 0.5),
        (touch(lying, lying, here), 0.5),
        (touch(lying, lying, Transform::from_position([2.0, 0.0])), 0.5),
        (touch(lying, standing, here), 1.5),
        (touch(square, square, here), 2.0),
    ] {
        assert!(manifold.normal.is_normalized(), "{manifold:?}");
        assert_eq!(deepest(&manifold), Some(-depth));
    }
}

#[test]
fn stacked_shapes_keep_two_points_and_their_ids_while_they_wobble() {
    let shapes: [Geometry; 3] = [
        Polygon::make_square(0.5).unwrap().into(),
        Polygon::make_square(0.4).unwrap().rounded(0.1).unwrap().into(),
        Capsule::new([-0.5, 0.0], [0.5, 0.0], 0.5).unwrap().into(),
    ];
    let mut random = Random::new(12);
    for (lower, upper) in shapes.iter().flat_map(|lower| shapes.map(|upper| (lower, upper))) {
        let ids_at = |pose| {
            let mut ids: Vec<_> = touch(lower, upper, pose).points().iter().map(|p| p.id).collect();
            ids.sort_unstable();
            ids
        };
        let at_rest = ids_at(Transform::from_position(Vec2::Y));
        assert_eq!(at_rest.len(), 2);
        for _ in 0..2000 {
            let pose = Transform::new(Vec2::Y + random.vector(0.005), random.range(-0.01, 0.01));
            assert_eq!(ids_at(pose), at_rest, "{lower:?} {upper:?} {pose:?}");
        }
    }
}

#[test]
fn segment_that_ends_beside_an_almost_flat_corner_finds_the_nearest_edge() {
    // The segment's own normal separates almost as well as the flat top, but faces the slope.
    let corners = [[-1.0, 0.0], [0.0, 0.0], [1.0, -0.03], [0.0, -1.0]].map(Vec2::from);
    let segment = Segment::new([-0.014, 0.014], [-0.514, 0.024]).unwrap();
    let manifold = touch(Polygon::from_points(&corners).unwrap(), segment, Transform::IDENTITY);
    assert_eq!(manifold.normal, Vec2::Y);
    assert_near!(deepest(&manifold).unwrap(), 0.014, 1e-6);
}

#[test]
fn speculative_distance_follows_the_length_unit() {
    let (square, pixels) = (Polygon::make_square(16.0).unwrap(), Tolerance::new(32.0).unwrap());
    let points_at = |gap: f32, tolerance| {
        let beside = Transform::from_position([32.0 + gap, 0.0]);
        collide::boxes(&square, Transform::IDENTITY, &square, beside, tolerance).points().len()
    };
    assert_eq!([points_at(0.019, TOLERANCE), points_at(0.021, TOLERANCE)], [2, 0]);
    assert_eq!([points_at(0.63, pixels), points_at(0.65, pixels)], [2, 0]);
}

#[test]
fn depth_and_normal_keep_their_precision_far_from_the_origin() {
    let mut random = Random::new(13);
    for types in type_pairs() {
        for _ in 0..100 {
            let mut pair = random.pair(types);
            // Positions that stay exact when they are moved far out.
            for position in [&mut pair.at_a.position, &mut pair.at_b.position] {
                *position = (*position * 64.0).round() / 64.0;
            }
            let near = manifold(&pair);
            pair.at_a.position += 65536.0;
            pair.at_b.position += 65536.0;
            let far = manifold(&pair);
            assert_eq!((far.normal, deepest(&far)), (near.normal, deepest(&near)));
        }
    }
}

#[test]
fn poses_that_are_not_finite_never_panic() {
    let mut random = Random::new(14);
    for types in type_pairs() {
        for bad in [f32::NAN, f32::INFINITY, f32::MAX] {
            for at_b in [Transform::new([bad, 0.0], 1.0), Transform::new([0.0, 0.0], bad)] {
                let pair = Pair { at_b, ..random.pair(types) };
                assert!(manifold(&pair).points().iter().all(|point| !point.separation.is_nan()));
                let Pair { a, at_a, b, .. } = pair;
                collide::distance(&a, at_a, &b, at_b);
                collide::cast_shape(&a, at_a, [bad, 1.0], &b, at_b, bad, TOLERANCE);
                let sweep = physics::Sweep::new(at_a, at_b, Vec2::ZERO);
                collide::time_of_impact(&a, &sweep, &b, &sweep, bad, TOLERANCE);
            }
        }
    }
}
