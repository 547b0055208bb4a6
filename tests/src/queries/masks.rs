//! The indexes skip regions by category, and set very fast discs apart. Neither may change a result.

use physics::*;

use crate::shapes::random::Random;
use crate::support::*;

/// Two armies, with a few units of rare categories. One in 50 has the given speed, in a walled field.
fn armies(speed: f32) -> Result<(World, Vec<BodyId>), Error> {
    let (mut world, mut random) = (World::new(&weightless())?, Random::new(5));
    let walls = [[-60.0, -60.0], [-60.0, 60.0], [60.0, 60.0], [60.0, -60.0]].map(Vec2::from);
    let ground = world.create_body(&fixed(Vec2::ZERO))?;
    world.create_chain(ground, &ChainDef::default().points(walls).looped(true))?;
    let units = (0..2500).map(|index| {
        let place = 2.0 * Vec2::new((index % 50 - 25) as f32, (index / 50 - 25) as f32);
        let category =
            if index % 97 == 0 { 1 << (index % 61 + 3) } else { 2 << u8::from(place.x > 0.0) };
        let (speed, mask) = if index % 50 == 7 { (speed, 1) } else { (1.0, u64::MAX) };
        let body = unit(place + random.vector(0.3)).linear_velocity(random.vector(speed));
        let shape =
            smooth().restitution(1.0).filter(Filter::default().category(category).mask(mask));
        world.add(&body, &shape, circle(if index % 9 == 0 { 0.1 } else { 0.5 }))
    });
    let units = units.collect();
    Ok((world, units))
}

/// Enough searches among friends that the world builds its tree of categories.
fn look_for_enemies(world: &World) {
    for pose in world.poses() {
        let (at, enemies) = (pose.transform.position, QueryFilter::default().mask(2));
        world.nearest(at, 10.0, &enemies, |_| true).unwrap();
    }
}

/// What some queries find, in the order in which they give it. Each is checked against every shape.
fn answers(world: &World) -> Vec<Vec<ShapeId>> {
    let (mut random, mut answers) = (Random::new(1), Vec::new());
    for mask in [2, 4, !2, !6, u64::MAX].repeat(12) {
        let (point, way) = (random.vector(60.0), random.vector(80.0));
        let filter = QueryFilter::default().mask(mask);
        let seen = || world.shapes().filter(|it| it.filter().category & mask != 0);
        let distance = |it: &ShapeRef| it.closest_point(point).distance(point);

        let within: Vec<_> =
            world.within_radius(point, 12.0, &filter).unwrap().map(|it| it.shape).collect();
        let mut hit = Vec::new();
        let note = |it: RayHit| {
            hit.push(it.shape);
            CastControl::Continue
        };
        world.cast_ray(point, way, &filter, note).unwrap();
        let is_hit = |it: &ShapeRef| it.cast_ray(point, way).unwrap().is_some();
        let expected: [Vec<_>; 2] =
            [seen().filter(|it| distance(it) <= 12.0).collect(), seen().filter(is_hit).collect()];
        for (found, expected) in [&within, &hit].into_iter().zip(expected) {
            let mut sorted = found.clone();
            sorted.sort();
            assert_eq!(sorted, expected.iter().map(|it| it.id()).collect::<Vec<_>>());
        }

        let (mut nearest, mut expected) = (Vec::new(), seen().collect::<Vec<_>>());
        world.k_nearest(point, f32::INFINITY, 5, &filter, |_| true, &mut nearest).unwrap();
        expected.sort_by_cached_key(|it| distance(it).to_bits());
        assert!(nearest.iter().map(|it| it.shape).eq(expected[..5].iter().map(|it| it.id())));
        answers.extend([within, hit]);
    }
    answers
}

#[test]
fn earlier_queries_change_neither_results_nor_their_order() -> Outcome {
    let (mut world, units) = armies(1.0)?;
    world.run(2);
    let mut unasked = world.clone();
    look_for_enemies(&world);
    assert_eq!(answers(&world), answers(&unasked.clone()));

    for world in [&mut world, &mut unasked] {
        for (index, &body) in units.iter().enumerate().step_by(13) {
            let (shape, other_side) = (world.shape_of(body), 2 << u8::from(world.at(body).x < 0.0));
            match index % 3 {
                0 => world.shape_mut(shape)?.set_filter(Filter::default().category(other_side)),
                1 => world.destroy_body(body)?,
                _ => world.body_mut(body)?.set_transform([0.02 * index as f32, 7.0], 0.0)?,
            }
        }
    }
    assert_eq!(answers(&world), answers(&unasked));
    Ok(())
}

#[test]
fn queries_find_discs_that_moved_many_cells_in_the_last_step() -> Outcome {
    let (mut world, _) = armies(280.0)?;
    for _ in 0..4 {
        world.step(0.05, 4)?;
        answers(&world);
    }
    Ok(())
}

#[test]
fn a_very_fast_disc_wakes_the_sleeper_that_it_lands_on() -> Outcome {
    let mut world = World::new(&weightless())?;
    let sleeper = world.add(&unit([0.0, 0.0]), &smooth(), circle(0.5));
    world.run(60);
    for x in 0..10 {
        world.add(
            &unit([2.0 * x as f32, 50.0]).linear_velocity([1.0, 0.0]),
            &smooth(),
            circle(0.5),
        );
    }
    world.add(&unit([-5.9, 0.0]).linear_velocity([300.0, 0.0]), &smooth(), circle(0.5));
    world.run(2);
    assert!(world.velocity(sleeper).x > 100.0);
    Ok(())
}

#[test]
fn the_first_searches_of_a_world_allocate_nothing() -> Outcome {
    let (mut world, _) = armies(1.0)?;
    world.run(1);
    for world in [world.clone(), World::from_snapshot(&world.snapshot())?, world] {
        assert_eq!(allocation_counter::measure(|| look_for_enemies(&world)).count_total, 0);
    }
    Ok(())
}

#[test]
fn a_long_shape_at_a_slant_is_cast_like_any_other() -> Outcome {
    let ((mut world, _), mut random) = (armies(1.0)?, Random::new(2));
    world.run(1);
    let (beam, mut total) = (Geometry::from(block(60.0, 0.2)), 0);
    for _ in 0..10 {
        let (start, way) =
            (Transform::new(random.vector(30.0), random.angle()), random.vector(6.0));
        let mut hit = Vec::new();
        world.cast_shape(beam, start, way, &QueryFilter::default().mask(!1), |it| {
            hit.push(it.shape);
            CastControl::Continue
        })?;
        hit.sort();
        let expected = world.shapes().filter(|it| {
            let (target, at) = (&it.geometry(), it.transform());
            it.filter().category != 1
                && collide::cast_shape(&beam, start, way, target, at, 1.0, Tolerance::DEFAULT)
                    .is_some()
        });
        assert_eq!(hit, expected.map(|it| it.id()).collect::<Vec<_>>());
        total += hit.len();
    }
    assert!(total > 200);
    Ok(())
}
