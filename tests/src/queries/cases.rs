//! Small scenes whose answers follow from geometry.

use physics::*;

use crate::support::*;

fn worlds() -> impl Iterator<Item = World> {
    PATHS.into_iter().map(|path| World::new(&weightless().enable_disc_path(path)).unwrap())
}

fn any() -> QueryFilter {
    QueryFilter::default()
}

#[test]
fn a_ray_ignores_the_shape_that_it_starts_in() -> Outcome {
    let capsule = Capsule::new([-0.5, 0.0], [0.5, 0.0], 1.0)?;
    for start in [Geometry::from(circle(1.0)), block(2.0, 2.0).into(), capsule.into()] {
        for mut world in worlds() {
            world.add(&unit([1.2, 0.0]), &smooth(), start);
            let far = world.add(&fixed([5.5, 0.0]), &smooth(), block(1.0, 1.0));
            for _ in 0..2 {
                let hit = world.cast_ray_closest([1.0, 0.0], [10.0, 0.0], &any())?.unwrap();
                assert_eq!((hit.body, hit.normal), (far, Vec2::NEG_X));
                assert_near(hit.fraction, 0.4, 1e-6);
                assert_eq!(world.cast_ray_closest([1.0, 0.0], [0.0, 0.0], &any())?, None);
                world.run(1);
            }
        }
    }
    Ok(())
}

#[test]
fn a_cast_that_starts_in_touch_hits_only_what_it_presses_into() -> Outcome {
    for target in [Geometry::from(block(2.0, 2.0)), circle(1.0).into()] {
        for mut world in worlds() {
            world.add(&unit([1.0, 0.0]), &smooth(), target);
            world.run(1);
            for gap in [-0.1_f32, -0.002, 0.0, 0.002, 0.005, 0.1] {
                let start = Transform::from_position([-0.5 - gap, 0.0]);
                let cast = |way| world.cast_shape_closest(circle(0.5), start, way, &any());
                let toward = cast(Vec2::X)?.unwrap();
                assert_near(toward.fraction, gap.clamp(0.0, 1.0), 1e-4);
                assert_eq!(toward.initial_overlap, gap < -0.005);
                assert_eq!(cast(Vec2::NEG_X)?.is_some(), gap < -0.005);
            }
        }
    }
    Ok(())
}

#[test]
fn ties_go_to_the_lesser_id_in_whichever_index() -> Outcome {
    for order in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
        for mut world in worlds() {
            let apart = smooth().filter(Filter::default().group(-1));
            let defs = [unit([4.0, 0.0]), dynamic([4.0, 0.0]), fixed([4.0, 0.0])];
            let bodies = order.map(|kind| world.add(&defs[kind], &apart, circle(1.0)));
            for steps in [0, 1, 60] {
                world.run(steps);
                let ray = world.cast_ray_closest([0.0, 0.0], [8.0, 0.0], &any())?;
                let cast = world.cast_shape_closest(
                    circle(1.0),
                    Transform::IDENTITY,
                    [8.0, 0.0],
                    &any(),
                )?;
                let near = world.closest_point([0.0, 0.0], 3.0, &any())?;
                let found = [ray.map(|it| it.body), cast.map(|it| it.body), near.map(|it| it.body)];
                assert_eq!(found, [Some(bodies[0]); 3]);
            }
        }
    }
    Ok(())
}

#[test]
fn a_query_sees_a_bridge_only_if_it_asks_for_that_level() -> Outcome {
    for mut world in worlds() {
        let [under, on] = [Levels::GROUND, Levels::UPPER]
            .map(|levels| world.add(&unit([0.0, 0.0]), &smooth().levels(levels), circle(0.5)));
        world.run(1);
        let seen = |filter| {
            let mut found = Vec::new();
            world.k_nearest([1.0, 0.0], 5.0, 9, &filter, |_| true, &mut found).unwrap();
            found.iter().map(|it| it.body).collect::<Vec<_>>()
        };
        assert_eq!(seen(any()), [under]);
        assert_eq!(seen(any().levels(Levels::UPPER)), [on]);
        assert_eq!(seen(any().levels(Levels::GROUND | Levels::UPPER)), [under, on]);
    }
    Ok(())
}

#[test]
fn an_army_notices_an_enemy_however_it_appears_among_them() -> Outcome {
    let [blue, red] = [2, 4].map(|team| smooth().filter(Filter::default().category(team)));
    for mut world in worlds() {
        let spots: Vec<_> =
            (0..400).map(|n| 2.0 * Vec2::new((n % 20) as f32, (n / 20) as f32)).collect();
        let army: Vec<_> =
            spots.iter().map(|&at| world.add(&unit(at), &blue, circle(0.5))).collect();
        let raider = world.add(&unit([-30.0, 1.0]), &red, circle(0.5));
        // Each thread asks for the whole army, and all must agree.
        let alerted = |world: &World| {
            let sees =
                |&&at: &&Vec2| world.closest_point(at, 5.0, &any().mask(4)).unwrap().is_some();
            let counts = std::thread::scope(|scope| {
                [(); 3]
                    .map(|()| scope.spawn(|| spots.iter().filter(sees).count()))
                    .map(|it| it.join().unwrap())
            });
            assert_eq!(counts, [counts[0]; 3]);
            counts[0]
        };
        let near = |spot: Vec2| spots.iter().filter(|at| at.distance(spot) <= 5.5).count();

        world.run(1);
        assert_eq!(alerted(&world), 0);
        world.body_mut(raider)?.set_linear_velocity([60.0, 0.0])?;
        world.run(28);
        assert_eq!(alerted(&world), near(Vec2::new(-2.0, 1.0)));
        world.body_mut(raider)?.set_transform([21.0, 21.0], 0.0)?;
        assert_eq!(alerted(&world), near(Vec2::splat(21.0)));
        world.shape_mut(world.shape_of(army[399]))?.set_filter(red.filter);
        assert_eq!(alerted(&world), near(Vec2::splat(21.0)) + near(spots[399]));
    }
    Ok(())
}

#[test]
fn bounds_hold_the_enabled_shapes_that_have_any() -> Outcome {
    for mut world in worlds() {
        assert_eq!(world.bounds(), Aabb::EMPTY);
        world.add(&fixed([0.0, 0.0]), &smooth(), HalfPlane::below(-9.0)?);
        world.add(&fixed([4.0, 0.0]), &smooth(), block(2.0, 6.0));
        world.add(&unit([-3.0, 5.0]), &smooth(), circle(0.5));
        world.add(&unit([50.0, 0.0]).enabled(false), &smooth(), circle(0.5));
        assert_eq!(world.bounds(), Aabb::new([-3.5, -3.0], [5.0, 5.5]));
    }
    Ok(())
}

#[test]
fn the_longest_queries_still_find_a_unit() -> Outcome {
    for mut world in worlds() {
        let body = world.add(&unit([3.0, 0.0]), &smooth(), circle(0.5));
        for _ in 0..2 {
            let hit = world.cast_ray_closest([0.0, 0.0], [1e18, 0.0], &any())?.unwrap();
            assert_near(hit.point, [2.5, 0.0], 1e-3);
            assert_eq!(world.overlap_aabb(Aabb::around([0.0, 0.0], 1e18), &any())?.count(), 1);
            let far = world.closest_point([-1e18, 1e18], f32::INFINITY, &any())?;
            assert_eq!(far.map(|it| it.body), Some(body));
            world.run(1);
        }
    }
    Ok(())
}

#[test]
fn bad_arguments_are_named() -> Outcome {
    let mut world = World::new(&weightless())?;
    let (nan, zero, here) = (Vec2::NAN, Vec2::ZERO, Transform::IDENTITY);
    let skewed = Transform::new(zero, f32::NAN);
    let (lost, ball) = (Transform::from_position(nan), circle(1.0));
    let refusals = [
        ("origin", world.cast_ray_closest(nan, zero, &any()).err()),
        ("translation", world.cast_ray_all(zero, Vec2::INFINITY, &any(), &mut vec![]).err()),
        ("translation", world.cast_shape_closest(ball, here, nan, &any()).err()),
        ("geometry", world.cast_shape_closest(HalfPlane::below(0.0)?, here, zero, &any()).err()),
        ("transform.rotation", world.cast_shape_closest(ball, skewed, zero, &any()).err()),
        ("transform.position", world.overlap_shape(ball, lost, &any()).err()),
        ("point", world.overlap_point(nan, &any()).err()),
        ("aabb.max", world.overlap_aabb(Aabb { min: zero, max: nan }, &any()).err()),
        ("aabb.min", world.overlap_aabb(Aabb { min: Vec2::X, max: zero }, &any()).err()),
        ("radius", world.within_radius(zero, -1.0, &any()).err()),
        ("range", world.closest_point(zero, f32::NAN, &any()).err()),
        ("workers", world.set_workers(0).err()),
    ];
    for (expected, error) in refusals {
        assert!(
            matches!(error, Some(Error::InvalidValue { name, .. }) if name == expected),
            "{error:?}"
        );
    }
    Ok(())
}
