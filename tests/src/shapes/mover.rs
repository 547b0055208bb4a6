//! The character mover's plane solver.

use physics::{CollisionPlane, Rot, Tolerance, Vec2, clip_vector, solve_planes};

use super::oracle::assert_near;
use super::random::Random;

fn solve(target: impl Into<Vec2>, planes: &mut [CollisionPlane]) -> Vec2 {
    solve_planes(target, planes, Tolerance::DEFAULT).translation
}

/// The free point nearest to `target`: itself, its projection on a plane, or where two planes cross.
fn nearest_free(target: Vec2, planes: &[(Vec2, f32)]) -> Vec2 {
    let mut candidates = vec![target];
    for &(n, s) in planes {
        candidates.push(target - (s + n.dot(target)) * n);
        candidates.extend(planes.iter().map(|&(m, t)| (s * m - t * n).perp() / n.perp_dot(m)));
    }
    candidates.retain(|&point| planes.iter().all(|&(n, s)| s + n.dot(point) >= -1e-5));
    candidates.into_iter().min_by(|a, b| a.distance(target).total_cmp(&b.distance(target))).unwrap()
}

#[test]
fn solved_and_clipped_vectors_are_the_nearest_free_ones() {
    let mut random = Random::new(60);
    for _ in 0..5000 {
        // Floors, slopes and leaning walls, in wedges no sharper than 30°.
        let mut plane =
            || (Rot::from_angle(random.range(-1.3, 1.3)).y_axis(), random.range(-0.05, 0.2));
        let surfaces = [plane(), plane(), plane()];
        let mut planes = surfaces.map(|(normal, gap)| CollisionPlane::new(normal, gap).unwrap());
        let (target, velocity) = (random.vector(0.5), random.vector(5.0));
        assert_near!(
            solve(target, &mut planes),
            nearest_free(target, &surfaces),
            0.005,
            (target, surfaces)
        );

        let pushing = planes.iter().filter(|plane| plane.push() > 0.0);
        let wedge: Vec<_> = pushing.map(|plane| (plane.normal(), 0.0)).collect();
        assert_near!(clip_vector(velocity, &planes), nearest_free(velocity, &wedge), 0.005);
    }
}

#[test]
fn soft_plane_pushes_no_farther_than_its_limit() {
    let other_character = CollisionPlane::new([-2.0, 0.0], -0.5).unwrap();
    let mut planes = [other_character.with_push_limit(0.125).unwrap().with_clips_velocity(false)];
    assert_eq!((planes[0].push_limit(), planes[0].clips_velocity()), (0.125, false));
    assert_eq!(solve([1.0, 0.0], &mut planes), Vec2::new(0.875, 0.0));
    assert_eq!(planes[0].push(), 0.125);
    assert_eq!(clip_vector([3.0, 1.0], &planes), Vec2::new(3.0, 1.0));
}

#[test]
fn bad_planes_are_refused() {
    assert!(CollisionPlane::new([0.0, 0.0], 0.0).is_err());
    assert!(CollisionPlane::new([f32::NAN, 1.0], 0.0).is_err());
    assert!(CollisionPlane::new([0.0, 1.0], f32::NAN).is_err());
    assert!(CollisionPlane::new([0.0, 1.0], 0.0).unwrap().with_push_limit(-1.0).is_err());
}
