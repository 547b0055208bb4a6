//! Ray casts and shape casts against one shape.

use physics::{
    Capsule, CastHit, Circle, Geometry, HalfPlane, Polygon, Tolerance, Transform, Vec2, collide,
};

use super::oracle::{Solid, assert_near, separation};
use super::random::{Random, TYPES, type_pairs};

const TOLERANCE: Tolerance = Tolerance::DEFAULT;

/// The least value of a convex function from 0 to `end`, by ternary search.
fn least(end: f32, function: impl Fn(f32) -> f32) -> f32 {
    let (mut low, mut high) = (0.0, end);
    for _ in 0..36 {
        let third = (high - low) / 3.0;
        if function(low + third) < function(high - third) { high -= third } else { low += third }
    }
    function(low)
}

#[test]
fn rays_match_brute_force() {
    let mut random = Random::new(30);
    for shape_type in TYPES {
        let mut hits = 0;
        for _ in 0..2000 {
            let (shape, origin) = (random.shape(shape_type), random.vector(3.0));
            let (translation, limit) = (random.vector(1.5) - origin, random.range(0.5, 2.0));
            let solid = Solid::new(&shape, Transform::IDENTITY);
            let gap_at = |fraction: f32| solid.distance_to(origin + fraction * translation);
            let context = (shape, origin, translation, limit);

            let Some(hit) = shape.cast_ray(origin, translation, limit) else {
                // A segment has no inside to dip into, so thicken the ray into a segment too.
                let ends = [origin, origin + limit * translation].map(|p| p.as_dvec2());
                let ray = Solid { points: ends.into(), radius: 0.0 };
                assert!(gap_at(0.0) < 1e-5 || solid.separation(&ray) > -1e-5, "{context:?}");
                continue;
            };
            hits += 1;
            assert!(gap_at(0.0) > 0.0 && (0.0..=limit).contains(&hit.fraction), "{context:?}");
            assert_near!(hit.point, origin + hit.fraction * translation, 1e-5);
            assert_near!(gap_at(hit.fraction), 0.0, 1e-5, context);
            assert!(hit.normal.dot(translation) <= 0.0, "{context:?}");
            assert_near!(solid.distance_to(hit.point + hit.normal), 1.0, 1e-5, context);
        }
        assert!(hits > 200, "{hits} hits on {shape_type:?}");
    }
}

#[test]
fn ray_ignores_the_shape_that_it_starts_in() {
    let square = Polygon::make_offset_box(1.0, 1.0, [1.0, 0.0], 0.0).unwrap();
    let shapes: [Geometry; 5] = [
        Circle::new([1.0, 0.0], 1.0).unwrap().into(),
        Capsule::new([1.0, 0.0], [4.0, 0.0], 1.0).unwrap().into(),
        square.into(),
        square.rounded(0.5).unwrap().into(),
        HalfPlane::right_of(0.0).unwrap().into(),
    ];
    for shape in shapes {
        assert!(shape.cast_ray([-5.0, 0.0], [10.0, 0.0], 1.0).is_some());
        for start in [0.0, 1.0] {
            assert_eq!(shape.cast_ray([start, 0.0], [10.0, 0.0], 1.0), None);
        }
        for start in [-5.0, 0.0, 1.0, f32::NAN] {
            assert_eq!(shape.cast_ray([start, 0.0], [0.0, 0.0], 1.0), None);
        }
    }
    let far = Geometry::from(Polygon::make_offset_box(0.5, 0.5, [5.5, 0.0], 0.0).unwrap());
    assert_eq!(far.cast_ray([1.0, 0.0], [10.0, 0.0], 1.0).unwrap().fraction, 0.4);
}

#[test]
fn ray_finds_a_small_circle_far_away() {
    let target = Geometry::from(Circle::new([0.0, 0.0], 0.05).unwrap());
    let hit = target.cast_ray([-4096.0, 0.03], [8192.0, 0.0], 1.0).unwrap();
    assert_near!(hit.normal, Vec2::new(-0.8, 0.6), 1e-4);
    assert_eq!(target.cast_ray([-4096.0, 0.051], [8192.0, 0.0], 1.0), None);
}

#[test]
fn shape_casts_match_brute_force() {
    let mut random = Random::new(31);
    for (moving_type, target_type) in type_pairs() {
        let mut hits = 0;
        for _ in 0..400 {
            let (moving, target) = (random.shape(moving_type), random.shape(target_type));
            let (start, at_target, limit) =
                (random.pose(4.0), random.pose(1.0), random.range(0.5, 2.0));
            let translation = random.vector(2.0) - start.position;
            let pose_at =
                |t: f32| Transform { position: start.position + t * translation, ..start };
            let gap_at = |t: f32| separation(&target, at_target, &moving, pose_at(t));

            let hit = collide::cast_shape(
                &moving,
                start,
                translation,
                &target,
                at_target,
                limit,
                TOLERANCE,
            );
            let context = (moving, start, translation, target, at_target, limit, hit);
            assert_eq!(hit.is_some_and(|hit| hit.initial_overlap), gap_at(0.0) < -TOLERANCE.slop());
            match hit {
                _ if gap_at(0.0) < 0.0 => assert!(hit.is_none_or(|hit| hit.fraction == 0.0)),
                None => assert!(least(limit, gap_at) > -1e-4, "{context:?}"),
                Some(CastHit { point, normal, fraction, .. }) => {
                    hits += 1;
                    assert!(fraction <= limit && normal.dot(translation) < 0.0, "{context:?}");
                    assert!(least(fraction, gap_at) > -1e-4, "{context:?}");
                    let target = Solid::new(&target, at_target);
                    let moved = Solid::new(&moving, pose_at(fraction));
                    assert_near!(target.distance_to(point), 0.0, 1e-4, context);
                    assert_near!(moved.distance_to(point), 0.0, 2e-4, context);
                    assert_near!(
                        target.gap_along(&moved, normal.as_dvec2()) as f32,
                        0.0,
                        1e-3,
                        context
                    );
                }
            }
        }
        assert!(hits > 30, "{hits} hits of {moving_type:?} on {target_type:?}");
    }
}

#[test]
fn cast_that_starts_touching_hits_toward_and_is_free_to_leave() {
    let wall = Polygon::make_offset_box(1.0, 5.0, [1.0, 0.0], 0.0).unwrap().into();
    let movers: [Geometry; 2] =
        [Circle::new([0.0, 0.0], 0.5).unwrap().into(), Polygon::make_square(0.5).unwrap().into()];
    for moving in movers {
        for gap in [-0.1, -0.002, 0.0, 0.002, 0.005, 0.1_f32] {
            let start = Transform::from_position([-0.5 - gap, 0.0]);
            let cast = |translation: Vec2| {
                collide::cast_shape(
                    &moving,
                    start,
                    translation,
                    &wall,
                    Transform::IDENTITY,
                    1.0,
                    TOLERANCE,
                )
            };
            let toward = cast(Vec2::X).unwrap();
            assert_near!(toward.fraction, gap.clamp(0.0, 1.0), 1e-5);
            assert_eq!((toward.normal, toward.initial_overlap), (Vec2::NEG_X, gap < -0.005));
            for away_or_along in [Vec2::NEG_X, Vec2::Y, Vec2::ZERO] {
                assert_eq!(cast(away_or_along).is_some(), gap < -0.005);
            }
        }
    }
}
