//! Time of impact.

use std::f32::consts::FRAC_PI_2;

use physics::{
    Circle, Geometry, Impact, Polygon, Rot, Segment, Sweep, Tolerance, Transform, Vec2, collide,
};

use super::oracle::{Solid, assert_near, samples, separation};
use super::random::{Random, type_pairs};

const TOLERANCE: Tolerance = Tolerance::DEFAULT;
const SLOP: f32 = TOLERANCE.slop();

fn fraction_of(impact: Impact) -> f32 {
    let Impact::Hit { fraction, .. } = impact else { panic!("{impact:?}") };
    fraction
}

#[test]
fn sweep_turns_evenly_about_the_center_of_mass() {
    let (start, end) = (Transform::new([0.0, 0.0], 0.0), Transform::new([9.0, -1.0], FRAC_PI_2));
    let sweep = Sweep::new(start, end, Vec2::X);
    for t in samples(1.0, 8) {
        assert_near!(sweep.transform(t).rotation.angle(), t * FRAC_PI_2, 1e-6);
        assert_near!(sweep.transform(t).world_point(Vec2::X), Vec2::new(1.0 + 8.0 * t, 0.0), 1e-5);
    }
}

#[test]
fn impacts_of_turning_shapes_match_brute_force() {
    let mut random = Random::new(40);
    for (type_a, type_b) in type_pairs() {
        let mut hits = 0;
        for round in 0..300 {
            let (a, b, limit) =
                (random.shape(type_a), random.shape(type_b), random.range(0.5, 1.0));
            let mut sweep = |start: Transform| {
                let turn =
                    Rot::from_angle(if round % 4 == 0 { 0.0 } else { random.range(-3.0, 3.0) });
                let end = Transform {
                    position: random.vector(2.0) - start.position,
                    rotation: turn * start.rotation,
                };
                Sweep::new(start, end, random.vector(0.5))
            };
            let mut starts = Random::new(round);
            let (moving_a, sweep_b) = (sweep(starts.pose(3.0)), sweep(starts.pose(3.0)));
            let sweep_a =
                if round % 3 == 0 { Sweep::stationary(starts.pose(1.0)) } else { moving_a };

            let solids_at =
                |t| (Solid::new(&a, sweep_a.transform(t)), Solid::new(&b, sweep_b.transform(t)));
            let gap_at = |t| separation(&a, sweep_a.transform(t), &b, sweep_b.transform(t));
            let radii = (solids_at(0.0).0.radius + solids_at(0.0).1.radius) as f32;
            let target = (SLOP - radii).clamp(-SLOP, SLOP);
            let stays_apart = |end| samples(end, 100).all(|t| gap_at(t) > target - 1e-4);

            let impact = collide::time_of_impact(&a, &sweep_a, &b, &sweep_b, limit, TOLERANCE);
            let context = (a, sweep_a, b, sweep_b, impact);
            assert_eq!(impact == Impact::Overlapped, gap_at(0.0) < -SLOP, "{context:?}");
            match impact {
                Impact::Hit { fraction: 0.0, .. } => assert!(gap_at(0.0) < target + 0.26 * SLOP),
                Impact::Hit { fraction, point, normal, .. } => {
                    hits += 1;
                    let (a, b) = solids_at(fraction);
                    assert!(fraction <= limit && stays_apart(fraction), "{context:?}");
                    assert_near!(gap_at(fraction), target, 0.26 * SLOP, context);
                    assert_near!(
                        a.gap_along(&b, normal.as_dvec2()) as f32,
                        target,
                        SLOP / 2.0,
                        context
                    );
                    assert!(
                        a.distance_to(point) < SLOP && b.distance_to(point) < SLOP,
                        "{context:?}"
                    );
                }
                Impact::Separated => assert!(stays_apart(limit), "{context:?}"),
                _ => {}
            }
        }
        assert!(hits > 30, "{hits} hits of {type_a:?} and {type_b:?}");
    }
}

#[test]
fn bullet_stops_at_a_thin_wall_wherever_it_is() {
    let wall = Segment::new([10.0, -1.0], [10.0, 1.0]).unwrap().into();
    let bullet = Circle::new([0.0, 0.0], 0.1).unwrap().into();
    for origin in [Vec2::ZERO, Vec2::splat(50_000.0)] {
        let [start, end] = [origin, origin + 1000.0 * Vec2::X].map(Transform::from_position);
        let (still, flight) = (Sweep::stationary(start), Sweep::new(start, end, Vec2::ZERO));
        let impact =
            |limit| collide::time_of_impact(&wall, &still, &bullet, &flight, limit, TOLERANCE);
        assert_near!(1000.0 * fraction_of(impact(1.0)), 9.9 + SLOP, 0.25 * SLOP);
        assert_eq!(impact(0.009), Impact::Separated);
    }
}

#[test]
fn spinning_plank_hits_a_peg_that_it_clears_at_both_ends() {
    let plank = Geometry::from(Polygon::make_box(20.0, 0.05).unwrap());
    let peg = Geometry::from(Circle::new([0.0, 0.0], 0.05).unwrap());
    let spin = Sweep::new(Transform::IDENTITY, Transform::new([0.0, 0.0], 3.0), Vec2::ZERO);
    for height in [0.15, 1.0, 19.9] {
        let still = Sweep::stationary(Transform::from_position([0.0, height]));
        // The peg's centre is `height · cos(angle)` from the plank's axis.
        for impact in [
            collide::time_of_impact(&plank, &spin, &peg, &still, 1.0, TOLERANCE),
            collide::time_of_impact(&peg, &still, &plank, &spin, 1.0, TOLERANCE),
        ] {
            assert_near!(height * libm::cosf(3.0 * fraction_of(impact)), 0.1 - SLOP, 0.26 * SLOP);
        }
    }
}

#[test]
fn spinning_ball_skims_a_floor_without_a_hit() {
    let floor = Polygon::make_box(100.0, 1.0).unwrap().into();
    let ball = Circle::new([0.0, 0.0], 0.5).unwrap().into();
    let roll =
        Sweep::new(Transform::new([-50.0, 1.5], 0.0), Transform::new([50.0, 1.5], 3.0), Vec2::ZERO);
    let still = Sweep::stationary(Transform::IDENTITY);
    assert_eq!(
        collide::time_of_impact(&floor, &still, &ball, &roll, 1.0, TOLERANCE),
        Impact::Separated
    );
}
