//! Construction, mass, bounds and point tests.

use std::f32::consts::{FRAC_PI_2, PI};

use physics::glam::DVec2;
use physics::{
    Aabb, Capsule, ChainSegment, Circle, Error, Geometry, HalfPlane, Polygon, Rot, Segment,
    ShapeType, Tolerance, Transform, Vec2, collide,
};

use super::oracle::{Solid, assert_near};
use super::random::{Random, SOLID_TYPES, TYPES};

fn hull(points: &[[f32; 2]]) -> Result<Polygon, Error> {
    Polygon::from_points(&points.iter().map(|&point| point.into()).collect::<Vec<_>>())
}

fn for_each_order(points: &mut [[f32; 2]], fixed: usize, visit: &mut impl FnMut(&[[f32; 2]])) {
    if fixed == points.len() {
        visit(points);
    }
    for index in fixed..points.len() {
        points.swap(fixed, index);
        for_each_order(points, fixed + 1, visit);
        points.swap(fixed, index);
    }
}

fn regular(corners: u8) -> Vec<Vec2> {
    (0..corners)
        .map(|i| Rot::from_angle(2.0 * PI * f32::from(i) / f32::from(corners)).x_axis())
        .collect()
}

#[test]
fn hull_ignores_repeated_inner_and_collinear_points_in_any_order() {
    for wobble in [1e-7, -1e-7] {
        let mut points =
            [[0.0, 0.0], [1.0, wobble], [2.0, 0.0], [2.0, 1.0], [2.0, 1.0], [0.0, 1.0], [1.0, 0.5]];
        for_each_order(&mut points, 0, &mut |points| {
            let polygon = hull(points).unwrap();
            assert_eq!(polygon.vertices().len(), 4);
            assert_near!(Geometry::from(polygon).mass_data(1.0).mass, 2.0, 1e-5);
            assert_near!(polygon.centroid(), Vec2::new(1.0, 0.5), 1e-5);
        });
    }
}

#[test]
fn hull_refuses_points_without_area_or_with_a_nan() {
    assert!(hull(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]).is_err());
    assert!(hull(&[[0.1, 0.3], [0.2, 0.6], [0.7, 2.1]]).is_err());
    assert!(hull(&[[1.0, 1.0]; 5]).is_err());
    assert!(hull(&[[1.0, 1.0]]).is_err());
    assert!(hull(&[]).is_err());
    let mut points = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [f32::NAN, 0.5]];
    for_each_order(&mut points, 0, &mut |points| assert!(hull(points).is_err()));
}

#[test]
fn hull_has_at_most_eight_corners() {
    assert_eq!(Polygon::from_points(&regular(8)).unwrap().vertices().len(), 8);
    let error = Polygon::from_points(&regular(9)).unwrap_err();
    assert!(error.to_string().contains("9 corners"), "{error}");
}

#[test]
fn hull_is_convex_and_holds_its_points_at_any_scale() {
    let mut random = Random::new(1);
    for scale in [1e-3, 1.0, 1e3, 1e6] {
        for _ in 0..500 {
            let points: Vec<_> = (0..8).map(|_| scale * random.vector(1.0)).collect();
            let polygon = Polygon::from_points(&points).unwrap();
            for (&vertex, &normal) in polygon.vertices().iter().zip(polygon.normals()) {
                assert!(points.contains(&vertex) && normal.is_normalized());
                assert!(points.iter().all(|&p| normal.dot(p - vertex) <= 2e-6 + 1e-5 * scale));
            }
        }
    }
}

#[test]
fn clockwise_points_make_the_same_polygon() {
    let triangle = hull(&[[0.0, 0.0], [0.0, 3.0], [3.0, 0.0]]).unwrap();
    assert_eq!(triangle, hull(&[[0.0, 0.0], [3.0, 0.0], [0.0, 3.0]]).unwrap());

    let mass = Geometry::from(triangle).mass_data(1.0);
    assert_near!(mass.mass, 4.5, 1e-5);
    assert_near!(mass.center, Vec2::ONE, 1e-5);
    assert_near!(mass.rotational_inertia, 4.5, 1e-5);

    let (square, beside) =
        (Polygon::make_square(0.5).unwrap(), Transform::from_position([-0.4, 1.0]));
    let manifold =
        collide::polygons(&triangle, Transform::IDENTITY, &square, beside, Tolerance::DEFAULT);
    assert_eq!((manifold.normal, manifold.points().len()), (Vec2::NEG_X, 2));
    for point in manifold.points() {
        assert_near!(point.separation, -0.1, 1e-6);
    }
}

/// The area, centroid and inertia of a fan of thin triangles out to the surface.
fn integrate(solid: &Solid) -> (f64, DVec2, f64) {
    const SLICES: u16 = 4000;
    let surface = |slice: u16| {
        let direction =
            DVec2::from_angle(std::f64::consts::TAU * f64::from(slice) / f64::from(SLICES));
        let farthest =
            solid.points.iter().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
        *farthest.unwrap() + solid.radius * direction
    };
    let (mut area, mut first, mut second) = (0.0, DVec2::ZERO, 0.0);
    for slice in 0..SLICES {
        let (a, b) = (surface(slice), surface((slice + 1) % SLICES));
        // The midpoints of the sides integrate any quadratic over a triangle exactly.
        let weight = a.perp_dot(b) / 6.0;
        for point in [a / 2.0, b / 2.0, (a + b) / 2.0] {
            area += weight;
            first += weight * point;
            second += weight * point.length_squared();
        }
    }
    (area, first / area, second - first.length_squared() / area)
}

#[test]
fn mass_matches_numeric_integration() {
    let mut random = Random::new(2);
    for shape_type in SOLID_TYPES {
        for _ in 0..100 {
            let (shape, density) = (random.shape(shape_type), random.range(0.5, 5.0));
            let (area, centroid, inertia) = integrate(&Solid::new(&shape, Transform::IDENTITY));
            let mass = shape.mass_data(density);
            assert_near!(mass.mass / (density * area as f32), 1.0, 5e-4, shape);
            assert_near!(mass.center, centroid.as_vec2(), 5e-4, shape);
            assert_near!(mass.rotational_inertia / (density * inertia as f32), 1.0, 1e-3, shape);
            assert_eq!(shape.centroid(), mass.center);
        }
    }
}

#[test]
fn box_mass_is_right_at_the_limits_of_size_and_far_from_the_origin() {
    for (half, center) in [(1e-6, 0.0), (1e8, 0.0), (0.5, 4096.0)] {
        let square = Polygon::make_offset_box(half, half, [center; 2], 0.0).unwrap();
        let (mass, area) = (Geometry::from(square).mass_data(1.0), 4.0 * half * half);
        assert_near!(mass.mass / area, 1.0, 1e-5);
        assert_near!(mass.rotational_inertia / (area * area / 6.0), 1.0, 1e-5);
    }
}

#[test]
fn segments_and_half_planes_weigh_nothing() {
    let segment = Geometry::from(Segment::new([0.0, 0.0], [2.0, 4.0]).unwrap()).mass_data(3.0);
    assert_eq!((segment.mass, segment.center), (0.0, Vec2::new(1.0, 2.0)));
    assert_eq!(Geometry::from(HalfPlane::below(1.0).unwrap()).mass_data(3.0).mass, 0.0);
}

#[test]
fn bounds_are_tight() {
    let mut random = Random::new(3);
    for shape_type in SOLID_TYPES.into_iter().chain([ShapeType::Segment]) {
        for _ in 0..200 {
            let (shape, pose) = (random.shape(shape_type), random.pose(5.0));
            let solid = Solid::new(&shape, pose);
            let reach =
                |sign: f64| sign * DVec2::from(DVec2::AXES.map(|axis| solid.reach(sign * axis)));
            assert_near!(shape.aabb(pose).min, reach(-1.0).as_vec2(), 1e-5, shape);
            assert_near!(shape.aabb(pose).max, reach(1.0).as_vec2(), 1e-5, shape);
        }
    }
}

#[test]
fn half_plane_bounds_are_finite_and_stop_at_an_axis_aligned_face() {
    let bounds = |plane: Result<HalfPlane, Error>, angle| {
        Geometry::from(plane.unwrap()).aabb(Transform::new([10.0, 20.0], angle))
    };
    assert_eq!(bounds(HalfPlane::below(1.0), 0.0), Aabb::new([-1e12; 2], [1e12, 21.0]));
    assert_eq!(bounds(HalfPlane::right_of(1.0), 0.0), Aabb::new([11.0, -1e12], [1e12; 2]));
    assert_eq!(bounds(HalfPlane::below(1.0), 0.3), Aabb::around([0.0; 2], 1e12));
}

#[test]
fn point_tests_match_brute_force() {
    let mut random = Random::new(4);
    for shape_type in TYPES {
        for _ in 0..2000 {
            let (shape, point) = (random.shape(shape_type), random.vector(2.0));
            let solid = Solid::new(&shape, Transform::IDENTITY);
            let (gap, closest) = (solid.distance_to(point), shape.closest_point(point));
            assert!(
                gap.abs() < 1e-5 || shape.contains_point(point) == (gap < 0.0),
                "{shape:?} {point}"
            );
            assert_near!(closest.distance(point), gap.clamp(0.0, f32::MAX), 1e-5, shape);
            assert!(solid.distance_to(closest) < 1e-5);
            assert!(!shape.contains_point([f32::NAN, 0.0]));
        }
    }
}

#[test]
fn circles_that_touch_overlap() {
    let circle = Circle::new([1.0, 1.0], 2.0).unwrap();
    assert!(circle.overlaps_circle([4.0, 5.0], 3.0) && !circle.overlaps_circle([4.0, 5.0], 2.99));
    assert!(circle.overlaps_circle([1.0, 1.0], 0.1));
    assert!(circle.contains_point([3.0, 1.0]) && !circle.contains_point([2.5, 2.5]));
}

#[test]
fn half_planes_are_solid_on_their_documented_side() {
    let sides = [
        (HalfPlane::below(2.0), Vec2::Y),
        (HalfPlane::above(2.0), Vec2::NEG_Y),
        (HalfPlane::left_of(2.0), Vec2::X),
        (HalfPlane::right_of(2.0), Vec2::NEG_X),
        (HalfPlane::from_points([2.0, 0.0], [2.0, 1.0]), Vec2::X),
        (HalfPlane::from_points([2.0, 1.0], [2.0, 0.0]), Vec2::NEG_X),
        (HalfPlane::from_points([2.0, 2.0], [-2.0, 5.0]), Vec2::new(0.6, 0.8)),
    ];
    for (plane, outward) in sides {
        let (plane, at) = (plane.unwrap(), |height: f32| Vec2::splat(2.0) + height * outward);
        assert_near!(plane.normal(), outward, 1e-6);
        assert!(plane.contains_point(at(-0.01)) && !plane.contains_point(at(0.01)));
        assert!(plane.overlaps_circle(at(0.99), 1.0) && !plane.overlaps_circle(at(1.01), 1.0));
        assert!(plane.overlaps_circle(at(-50.0), 1.0), "a circle wholly inside collides");
    }
}

#[test]
fn boxes_stay_boxes_when_moved_or_rounded() {
    let turned = Polygon::make_offset_box(2.0, 1.0, [5.0, 0.0], FRAC_PI_2).unwrap();
    assert_near!(turned.vertices()[0], Vec2::new(6.0, -2.0), 1e-6);
    let changed = turned.rounded(0.1).unwrap().transformed(Transform::new([1.0, 1.0], 1.0));
    assert_eq!(Geometry::from(changed.unwrap()).shape_type(), ShapeType::Box);
    let plain = Polygon::from_points(turned.vertices()).unwrap();
    assert_eq!(Geometry::from(plain).shape_type(), ShapeType::Polygon);
}

#[test]
fn bad_values_are_refused_by_name() {
    #[track_caller]
    fn refuses<T: std::fmt::Debug>(result: Result<T, Error>, name: &str) {
        let message = result.unwrap_err().to_string();
        assert!(message.starts_with(&format!("`{name}`")), "{message}");
    }
    let (origin, x, square) = (Vec2::ZERO, Vec2::X, Polygon::make_square(1.0).unwrap());
    for size in [0.0, -1.0, 1e-30, 1e30, f32::NAN, f32::INFINITY] {
        refuses(Circle::new(origin, size), "radius");
        refuses(Capsule::new(origin, x, size), "radius");
        refuses(Polygon::make_box(size, 1.0), "half_width");
        refuses(Polygon::make_box(1.0, size), "half_height");
        refuses(Tolerance::new(size), "length_scale");
    }
    for value in [-1e30, f32::NAN, f32::INFINITY] {
        let point = [0.0, value];
        refuses(Circle::new(point, 1.0), "center");
        refuses(Segment::new(origin, point), "b");
        refuses(ChainSegment::new(point, origin, x, x), "before");
        refuses(HalfPlane::above(value), "y");
        refuses(Polygon::make_offset_box(1.0, 1.0, origin, value), "angle");
        refuses(square.rounded(value), "radius");
        refuses(square.transformed(Transform::from_position(point)), "transformed vertex");
    }
    refuses(Capsule::new(x, x, 1.0), "distance from a to b");
    refuses(HalfPlane::from_points(x, x), "distance from a to b");
    refuses(Polygon::make_offset_box(1e-3, 1e-3, [1e7, 0.0], 0.0), "length of a transformed edge");
}
