//! Height levels: a bridge, with units on it and under it.

use physics::*;

use crate::support::*;

const DECK: Levels = Levels::UPPER;
const BOTH: Levels = Levels::from_bits(Levels::GROUND.bits() | DECK.bits());

/// A shape that reports everything, with its levels as its user data.
fn on(levels: Levels) -> ShapeDef {
    let shape = smooth().density(UNIT_DENSITY).levels(levels).user_data(levels.bits().into());
    shape.contact_events(true).hit_events(true).sensor_events(true)
}

/// The levels of all that each kind of query finds about the origin, as a union of bits.
fn seen_by_queries(world: &World, levels: Levels) -> Result<[u64; 8], Error> {
    let filter = QueryFilter::default().levels(levels);
    let (at, start, across) = (Vec2::ZERO, Vec2::new(-30.0, 0.0), Vec2::new(60.0, 0.0));
    let (mut rays, mut nearest, mut swept) = (Vec::new(), Vec::new(), 0);
    world.cast_ray_all(start, across, &filter, &mut rays)?;
    world.k_nearest(at, 3.0, 99, &filter, |_| true, &mut nearest)?;
    world.cast_shape(circle(0.5), Transform::from_position(start), across, &filter, |hit| {
        swept |= hit.user_data;
        CastControl::Continue
    })?;
    let (area, probe) = (Aabb::around(at, 2.0), Capsule::new([-1.0, 0.0], [1.0, 0.0], 1.0)?);
    let union = |bits: &mut dyn Iterator<Item = u64>| bits.fold(0, |all, bits| all | bits);
    Ok([
        swept,
        union(&mut rays.iter().map(|it| it.user_data)),
        union(&mut nearest.iter().map(|it| it.user_data)),
        union(&mut world.within_radius(at, 2.0, &filter)?.map(|it| it.user_data)),
        union(&mut world.overlap_point(at, &filter)?.map(|it| it.user_data())),
        union(&mut world.overlap_aabb(area, &filter)?.map(|it| it.user_data())),
        union(
            &mut world.overlap_shape(probe, Transform::IDENTITY, &filter)?.map(|it| it.user_data()),
        ),
        union(&mut world.collide_mover(probe, at, &filter)?.map(|it| it.user_data)),
    ])
}

#[test]
fn units_on_and_under_a_bridge_share_nothing() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        // The deck runs along x between two rails, and a road runs under it along y.
        for y in [-1.6, 1.6] {
            world.add(&fixed([0.0, y]), &on(DECK), block(40.0, 0.2));
        }
        let mut units = Vec::new();
        for (levels, heading) in [(DECK, Vec2::X), (Levels::GROUND, Vec2::Y)] {
            for place in 0..12 {
                let at =
                    -heading * (4.0 + (place / 3) as f32) + heading.perp() * (place % 3 - 1) as f32;
                let body = world.add(&soldier(at), &on(levels), circle(0.5));
                world.create_shape(body, &on(levels).sensor(true), circle(2.0))?;
                world.body_mut(body)?.set_target_velocity(4.0 * heading)?;
                units.push((body, at, heading));
            }
        }

        let mut events = [0; 2];
        for step in 1..=180 {
            world.run(1);
            let (contacts, sensors) = (world.contact_events(), world.sensor_events());
            assert!(contacts.begin().iter().all(|it| it.user_data_a == it.user_data_b));
            assert!(sensors.begin().iter().all(|it| it.sensor_user_data == it.visitor_user_data));
            assert!(contacts.hit().is_empty());
            events = [events[0] + contacts.begin().len(), events[1] + sensors.begin().len()];
            for shape in world.shapes() {
                assert!(shape.contacts().all(|it| it.other_user_data == shape.user_data()));
            }
            // By now each column has gone 5 m, so a unit of each stands on the origin.
            if step == 87 {
                for levels in [Levels::GROUND, DECK, BOTH, Levels::NONE] {
                    assert_eq!(seen_by_queries(&world, levels)?, [levels.bits().into(); 8]);
                }
            }
        }
        assert!(events[0] > 0 && events[1] > 0, "each column touches and senses itself");
        for (body, start, heading) in units {
            assert_near(world.at(body), start + (12.0 - 0.8) * heading, 0.02);
        }
    }
    Ok(())
}

#[test]
fn a_unit_on_a_ramp_meets_both_levels() -> Outcome {
    for (path, levels) in PATHS.into_iter().flat_map(|path| [(path, Levels::GROUND), (path, DECK)])
    {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let climber = world.add(&unit([0.0, 0.0]), &on(BOTH), circle(0.5));
        world.add(&unit([-2.0, 0.0]).linear_velocity([4.0, 0.0]), &on(levels), circle(0.5));
        world.run(60);
        assert_near(world.velocity(climber), [2.0, 0.0], 0.02);
    }
    Ok(())
}

#[test]
fn a_blast_and_a_sensor_reach_the_levels_that_they_name() -> Outcome {
    for path in PATHS {
        for reach in [Levels::GROUND, DECK, BOTH] {
            let mut world = World::new(&weightless().enable_disc_path(path))?;
            let units = [Levels::GROUND, DECK]
                .map(|levels| (world.add(&unit([1.0, 0.0]), &on(levels), circle(0.5)), levels));
            let trap = world.add(&fixed([0.0, 0.0]), &on(reach).sensor(true), circle(2.0));
            world.run(60);
            let blast = ExplosionDef::default().radius(2.0).impulse_per_length(3.0);
            world.explode(&blast.filter(QueryFilter::default().levels(reach)))?;
            let sensed: Vec<_> = world.shape(world.shape_of(trap))?.sensor_overlaps().collect();
            for (body, levels) in units {
                let is_reached = reach.intersects(levels);
                assert_near(world.velocity(body), [3.0 * f32::from(is_reached), 0.0], 1e-4);
                assert_eq!(sensed.contains(&world.shape_of(body)), is_reached);
            }
        }
    }
    Ok(())
}
