//! The functions that need no world. Those with no `Result` may answer nonsense with nonsense, but
//! must neither panic nor hang.

use physics::*;

use super::dice::Dice;

fn call_all(d: &mut Dice) -> Result<(), Error> {
    let (a, b) = (&d.geometry()?, &d.geometry()?);
    let tolerance = Tolerance::new(d.number(0.5, 2.0))?;
    let (at_a, at_b) = (d.transform(), d.transform());
    collide::manifold(a, at_a, b, at_b, tolerance);
    collide::distance(a, at_a, b, at_b);
    collide::overlap(a, at_a, b, at_b);
    collide::cast_shape(a, at_a, d.vector(9.0), b, at_b, d.amount(1.0), tolerance);
    let sweeps = [at_a, at_b].map(|start| Sweep::new(start, d.transform(), d.vector(1.0)));
    collide::time_of_impact(a, &sweeps[0], b, &sweeps[1], d.amount(1.0), tolerance);
    collide::segment_distance([d.point(), d.point()], [d.point(), d.point()]);
    a.cast_ray(d.point(), d.vector(9.0), d.amount(1.0));
    a.closest_point(d.point());
    a.mass_data(d.amount(5.0));

    let plane = |_| CollisionPlane::new(d.vector(1.0), d.signed(1.0)).ok();
    let mut planes: Vec<_> = (0..3).filter_map(plane).collect();
    solve_planes(d.vector(3.0), &mut planes, tolerance);
    let _ = clip_vector(d.vector(3.0), &planes);

    let sizes = [0, 3, usize::MAX];
    drop(outline::from_tiles(d.pick(&sizes), d.pick(&sizes), d.amount(2.0), |x, y| x != y));
    drop(outline::decompose(&d.points(3.0)));
    FixedTimestep::new(d.amount(99.0))?.advance(d.amount(1.0)).map(drop)
}

#[test]
fn no_argument_makes_a_pure_function_panic() {
    let mut dice = Dice { rng: fastrand::Rng::with_seed(1), wildness: 0.1, has_cheated: false };
    let completed = (0..30_000).filter(|_| call_all(&mut dice).is_ok()).count();
    assert!(completed > 5_000, "only {completed} rounds got past the constructors");
}
