//! The functions that need no world. Those with no `Result` may return any value for bad input,
//! but must neither panic nor hang.

use physics::*;

use super::generator::Generator;

fn call_all(g: &mut Generator) -> Result<(), Error> {
    let (a, b) = (&g.geometry()?, &g.geometry()?);
    let tolerance = Tolerance::new(g.number(0.5, 2.0))?;
    let (at_a, at_b) = (g.transform(), g.transform());
    collide::manifold(a, at_a, b, at_b, tolerance);
    collide::distance(a, at_a, b, at_b);
    collide::overlap(a, at_a, b, at_b);
    collide::cast_shape(a, at_a, g.vector(9.0), b, at_b, g.amount(1.0), tolerance);
    let sweeps = [at_a, at_b].map(|start| Sweep::new(start, g.transform(), g.vector(1.0)));
    collide::time_of_impact(a, &sweeps[0], b, &sweeps[1], g.amount(1.0), tolerance);
    collide::segment_distance([g.point(), g.point()], [g.point(), g.point()]);
    a.cast_ray(g.point(), g.vector(9.0), g.amount(1.0));
    a.closest_point(g.point());
    a.mass_data(g.amount(5.0));

    let plane = |_| CollisionPlane::new(g.vector(1.0), g.signed(1.0)).ok();
    let mut planes: Vec<_> = (0..3).filter_map(plane).collect();
    solve_planes(g.vector(3.0), &mut planes, tolerance);
    let _ = clip_vector(g.vector(3.0), &planes);

    let sizes = [0, 3, usize::MAX];
    drop(outline::from_tiles(g.pick(&sizes), g.pick(&sizes), g.amount(2.0), |x, y| x != y));
    drop(outline::decompose(&g.points(3.0)));
    FixedTimestep::new(g.amount(99.0))?.advance(g.amount(1.0)).map(drop)
}

#[test]
fn no_argument_makes_a_pure_function_panic() {
    let mut generator =
        Generator { rng: fastrand::Rng::with_seed(1), extreme_rate: 0.1, gave_invalid: false };
    let completed = (0..30_000).filter(|_| call_all(&mut generator).is_ok()).count();
    assert!(completed > 5_000, "only {completed} rounds got past the constructors");
}
