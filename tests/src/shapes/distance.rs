//! Distance and overlap.

use physics::{Geometry, HalfPlane, Polygon, Transform, Vec2, collide};

use super::oracle::{Solid, assert_near};
use super::random::{Random, type_pairs};

#[test]
fn distance_and_overlap_match_brute_force() {
    let mut random = Random::new(20);
    for types in type_pairs() {
        for _ in 0..4000 {
            let pair = random.pair(types);
            let (a, b) = pair.solids();
            let separation = a.separation(&b);
            let found = collide::distance(&pair.a, pair.at_a, &pair.b, pair.at_b);
            let context = (&pair, found);

            assert_near!(found.distance, separation.clamp(0.0, f32::MAX), 1e-5, context);
            assert_near!(found.point_a.distance(found.point_b), found.distance, 1e-5, context);
            assert!(a.distance_to(found.point_a) < 1e-4, "{context:?}");
            assert!(b.distance_to(found.point_b) < 1e-4, "{context:?}");
            assert_near!(found.normal.length(), 1.0, 1e-5, context);
            assert_near!(
                a.gap_along(&b, found.normal.as_dvec2()) as f32,
                separation,
                1e-3,
                context
            );

            let overlap = collide::overlap(&pair.a, pair.at_a, &pair.b, pair.at_b);
            assert!(separation.abs() < 1e-5 || overlap == (separation < 0.0), "{context:?}");
        }
    }
}

#[test]
fn small_gap_above_a_long_floor_has_an_exact_normal() {
    let floor = Polygon::make_box(5000.0, 1.0).unwrap().into();
    let pebble = Polygon::make_square(0.125).unwrap().into();
    let above = Transform::from_position([1234.5, 1.126]);
    let found = collide::distance(&floor, Transform::IDENTITY, &pebble, above);
    assert_near!(found.normal, Vec2::Y, 1e-6);
    assert_near!(found.distance, 0.001, 1e-6);
}

#[test]
fn half_planes_are_apart_only_when_they_face_each_other() {
    let floor = Geometry::from(HalfPlane::below(1.0).unwrap());
    let from_floor = |other: HalfPlane| {
        collide::distance(&floor, Transform::IDENTITY, &other.into(), Transform::IDENTITY)
    };
    let ceiling = from_floor(HalfPlane::above(4.0).unwrap());
    assert_eq!((ceiling.distance, ceiling.point_a.y, ceiling.point_b.y), (3.0, 1.0, 4.0));

    let slope = HalfPlane::from_points([0.0, 9.0], [1.0, 10.0]);
    for other in [HalfPlane::above(0.0), HalfPlane::below(4.0), HalfPlane::below(-4.0), slope] {
        let (other, found) = other.map(|other| (other, from_floor(other))).unwrap();
        assert_eq!(found.distance, 0.0);
        assert!(found.point_a.y < 1.0001 && other.signed_distance(found.point_a) < 1e-4);
    }
}

#[test]
fn segment_distance_matches_brute_force() {
    let mut random = Random::new(21);
    for round in 0..20_000 {
        // Rounded ends give parallel, collinear and zero-length segments.
        let mut end =
            || if round % 2 == 0 { random.vector(2.0) } else { random.vector(2.0).round() };
        let (a, b) = ([end(), end()], [end(), end()]);
        let solid =
            |ends: [Vec2; 2]| Solid { points: ends.map(|p| p.as_dvec2()).into(), radius: 0.0 };
        let expected = solid(a).separation(&solid(b)).clamp(0.0, f32::MAX);

        let found = collide::segment_distance(a, b);
        assert_near!(found.distance_squared.sqrt(), expected, 1e-5, (a, b));
        assert_near!(found.point_a, a[0].lerp(a[1], found.fraction_a), 1e-5);
        assert_near!(found.point_b, b[0].lerp(b[1], found.fraction_b), 1e-5);
    }
}
