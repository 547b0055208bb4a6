//! One-sided chain segments, and their freedom from ghost collisions.

use physics::{
    Capsule, ChainSegment, Circle, Geometry, Impact, Manifold, Polygon, Rot, Segment, Sweep,
    Tolerance, Transform, Vec2, collide,
};

use super::oracle::{Solid, assert_near, samples};
use super::random::{Random, SOLID_TYPES};

const TOLERANCE: Tolerance = Tolerance::DEFAULT;
const ORIGIN: Transform = Transform::IDENTITY;

fn closed_chain(points: &[Vec2]) -> Vec<Geometry> {
    let link = |index: usize| {
        let [before, a, b, after] = [0, 1, 2, 3].map(|step| points[(index + step) % points.len()]);
        ChainSegment::new(before, a, b, after).unwrap().into()
    };
    (0..points.len()).map(link).collect()
}

/// A slab whose top, at y = 0 from x = −10 to 10, is made of twenty links.
fn slab() -> Vec<Geometry> {
    let top = samples(20.0, 20).map(|x| Vec2::new(10.0 - x, 0.0));
    closed_chain(&top.chain([Vec2::new(-10.0, -9.0), Vec2::new(10.0, -9.0)]).collect::<Vec<_>>())
}

/// Shapes that reach 0.5 below their origin.
fn sliders() -> [Geometry; 5] {
    [
        Circle::new([0.0, 0.0], 0.5).unwrap().into(),
        Capsule::new([0.0, -0.25], [0.0, 0.25], 0.25).unwrap().into(),
        Capsule::new([-1.0, 0.0], [1.0, 0.0], 0.5).unwrap().into(),
        Polygon::make_square(0.5).unwrap().into(),
        Polygon::from_points(&[[0.0, -0.5], [0.1, 0.5], [-0.1, 0.5]].map(Vec2::from))
            .unwrap()
            .into(),
    ]
}

fn contacts(
    chain: &[Geometry],
    at_chain: Transform,
    shape: &Geometry,
    pose: Transform,
) -> Vec<Manifold> {
    let manifolds =
        chain.iter().map(|link| collide::manifold(link, at_chain, shape, pose, TOLERANCE));
    manifolds.filter(|manifold| !manifold.is_empty()).collect()
}

fn deepest(contacts: &[Manifold]) -> f32 {
    let separations = contacts.iter().flat_map(Manifold::points).map(|point| point.separation);
    separations.min_by(f32::total_cmp).unwrap_or(f32::INFINITY)
}

#[test]
fn shapes_slide_over_joints_with_only_the_floors_normal() {
    let slab = slab();
    for (shape, tilt) in sliders().into_iter().flat_map(|shape| [(shape, 0.0), (shape, 0.7)]) {
        let slope = Transform::new([0.0, 0.0], tilt);
        for gap in [-0.05, -0.002, 0.0, 0.01] {
            for x in samples(3.0, 600) {
                let pose = slope * Transform::from_position([x, 0.5 + gap]);
                let contacts = contacts(&slab, slope, &shape, pose);
                assert_near!(deepest(&contacts), gap, 1e-5, (shape, x));
                for manifold in contacts {
                    assert_near!(manifold.normal, slope.rotation.y_axis(), 1e-5, (shape, x, gap));
                }
            }
        }
    }
}

#[test]
fn bare_segment_has_the_ghost_collision_that_a_link_lacks() {
    let (square, near_joint) = (sliders()[3], Transform::from_position([-0.51, 0.495]));
    let bare = Segment::new([1.0, 0.0], [0.0, 0.0]).unwrap().into();
    assert_eq!(contacts(&[bare], ORIGIN, &square, near_joint)[0].normal, Vec2::NEG_X);
    let link = ChainSegment::new([2.0, 0.0], [1.0, 0.0], [0.0, 0.0], [-1.0, 0.0]).unwrap().into();
    assert_eq!(contacts(&[link], ORIGIN, &square, near_joint), []);
}

#[test]
fn free_tip_collides_like_a_segments_end() {
    let link = ChainSegment::new(Vec2::X, Vec2::X, Vec2::ZERO, Vec2::ZERO).unwrap().into();
    for (shape, pose) in [(sliders()[0], [-0.5, 0.0]), (sliders()[3], [-0.5, 0.25])] {
        let contacts = contacts(&[link], ORIGIN, &shape, Transform::from_position(pose));
        assert_eq!((contacts[0].normal, deepest(&contacts)), (Vec2::NEG_X, 0.0));
    }
}

#[test]
fn convex_loop_collides_like_its_polygon() {
    let mut random = Random::new(50);
    for shape_type in SOLID_TYPES {
        for _ in 0..4000 {
            let corners: Vec<_> = (0..7).map(|_| random.vector(4.0)).collect();
            let polygon = Polygon::from_points(&corners).unwrap();
            let solid = Solid::new(&polygon.into(), ORIGIN);
            let (shape, mut pose) = (random.shape(shape_type), random.pose(6.0));
            let (gap, axis) = solid.widest_gap(&Solid::new(&shape, pose));
            pose.position += (random.range(-0.01, 0.015) - gap as f32) * axis.as_vec2();
            if solid.distance_to(pose.world_point(shape.centroid())) < 0.02 {
                continue;
            }

            let other = Solid::new(&shape, pose);
            let contacts = contacts(&closed_chain(polygon.vertices()), ORIGIN, &shape, pose);
            let context = (polygon.vertices(), shape, pose, &contacts);
            assert_near!(deepest(&contacts), solid.separation(&other), 1e-3, context);
        }
    }
}

#[test]
fn shape_in_the_corner_of_a_room_touches_both_walls() {
    let room = closed_chain(&[[0.0, 0.0], [0.0, 5.0], [5.0, 5.0], [5.0, 0.0]].map(Vec2::from));
    for shape in [sliders()[0], sliders()[3]] {
        let contacts = contacts(&room, ORIGIN, &shape, Transform::from_position([0.49, 0.49]));
        assert_eq!(contacts.iter().map(|m| m.normal).collect::<Vec<_>>(), [Vec2::Y, Vec2::X]);
        assert_near!(deepest(&contacts), -0.01, 1e-6);
    }
}

#[test]
fn spike_that_sinks_in_at_a_gentle_peak_is_held() {
    for drop in [1e-6, 0.01, 0.1] {
        let hill =
            closed_chain(&[[1.0, -drop], [0.0, 0.0], [-1.0, -drop], [0.0, -9.0]].map(Vec2::from));
        for x in samples(0.02, 40) {
            let contacts =
                contacts(&hill, ORIGIN, &sliders()[4], Transform::from_position([x - 0.01, 0.45]));
            assert_near!(deepest(&contacts), -0.05, 0.002, (drop, x));
            assert!(contacts.iter().all(|manifold| manifold.normal.y > 0.99));
        }
    }
}

#[test]
fn everything_passes_a_link_from_behind() {
    let link = Geometry::from(
        ChainSegment::new([9.0, 0.0], [3.0, 0.0], [-3.0, 0.0], [-9.0, 0.0]).unwrap(),
    );
    for (side, in_front) in [(Vec2::Y, true), (Vec2::NEG_Y, false)] {
        assert_eq!(link.cast_ray(side, -2.0 * side, 1.0).is_some(), in_front);
        let [touching, start, end] = [0.3 * side, side, -side].map(Transform::from_position);
        let (still, sweep) = (Sweep::stationary(ORIGIN), Sweep::new(start, end, Vec2::ZERO));
        for shape in sliders() {
            assert_eq!(contacts(&[link], ORIGIN, &shape, touching).len(), usize::from(in_front));
            let cast = collide::cast_shape(&shape, start, -side, &link, ORIGIN, 1.0, TOLERANCE);
            assert_eq!(cast.is_some(), in_front);
            for impact in [
                collide::time_of_impact(&link, &still, &shape, &sweep, 1.0, TOLERANCE),
                collide::time_of_impact(&shape, &sweep, &link, &still, 1.0, TOLERANCE),
            ] {
                assert_eq!(impact != Impact::Separated, in_front);
            }
        }
    }
}

#[test]
fn no_ray_slips_through_a_joint() {
    let corners: Vec<_> =
        samples(-6.2, 50).map(|angle| 7.0 * Rot::from_angle(angle).x_axis()).collect();
    let (room, mut random) = (closed_chain(&corners), Random::new(51));
    for &corner in corners.iter().cycle().take(5000) {
        let origin = random.vector(4.0);
        assert!(room.iter().any(|link| link.cast_ray(origin, corner - origin, 2.0).is_some()));
    }
}
