//! Long shapes at a slant, whose boxes are nearly empty.

use std::collections::BTreeSet;

use physics::*;

use crate::shapes::random::Random;
use crate::support::*;

fn long_shapes() -> Result<[Geometry; 5], Error> {
    Ok([
        Segment::new([-60.0, 0.0], [60.0, 0.0])?.into(),
        Capsule::new([-60.0, 0.0], [60.0, 0.0], 0.4)?.into(),
        block(120.0, 1.0).into(),
        ChainSegment::new([70.0, 0.0], [60.0, 0.0], [-60.0, 0.0], [-70.0, 0.0])?.into(),
        HalfPlane::below(0.0)?.into(),
    ])
}

/// Units of both paths and several sizes along a wall, which ignore each other.
fn line_up(world: &mut World, pose: Transform, random: &mut Random) -> Vec<ShapeId> {
    let def = smooth().filter(Filter::default().group(-1)).contact_events(true).sensor_events(true);
    let mut add = |index: u32| {
        let at = pose.world_point(Vec2::new(random.range(-63.0, 63.0), random.range(-2.0, 2.0)));
        let body = match index % 4 {
            0 => world.add(&unit(at), &def, block(0.8, 0.6)),
            1 => world.add(&unit(at), &def, circle(1.4)),
            _ => world.add(&unit(at), &def, circle(0.3)),
        };
        world.shape_of(body)
    };
    (0..400).map(&mut add).collect()
}

/// The `units` that have a manifold with a shape, at a tolerance of `scale` times the usual one.
fn touching(world: &World, wall: ShapeId, units: &[ShapeId], scale: f32) -> BTreeSet<ShapeId> {
    let (wall, tolerance) = (world.shape(wall).unwrap(), Tolerance::new(scale).unwrap());
    let touches = |&unit: &ShapeId| {
        let unit = world.shape(unit).unwrap();
        let (a, b) = (wall.geometry(), unit.geometry());
        !collide::manifold(&a, wall.transform(), &b, unit.transform(), tolerance).is_empty()
    };
    units.iter().copied().filter(touches).collect()
}

#[test]
fn a_long_shape_at_any_slant_misses_no_contact() -> Outcome {
    for (seed, geometry) in (0..40).zip(long_shapes()?.into_iter().cycle()) {
        let (mut world, mut random) = (World::new(&weightless())?, Random::new(seed));
        world.set_contact_recycle_distance(0.0)?;
        let pose = random.pose(if seed % 2 == 0 { 10.0 } else { 5000.0 });
        let mut def = fixed(pose.position).angle(pose.rotation.angle());
        if seed % 3 == 0 && geometry.shape_type() != ShapeType::HalfPlane {
            def = def
                .body_type(BodyType::Kinematic)
                .linear_velocity([0.5, 0.3])
                .angular_velocity(0.02);
        }
        let wall = world.add(&def, &smooth(), geometry);
        let (wall, units) = (world.shape_of(wall), line_up(&mut world, pose, &mut random));
        let mut reported = BTreeSet::new();
        for step in 0..10 {
            let [surely, maybe] = [0.8, 1.2].map(|scale| touching(&world, wall, &units, scale));
            world.run(1);
            let events = world.contact_events();
            events.end().iter().for_each(|it| assert!(reported.remove(&it.shape_b)));
            reported.extend(events.begin().iter().map(|it| it.shape_b));
            assert!(surely.len() > 20);
            assert!(surely.is_subset(&reported) && reported.is_subset(&maybe), "{seed}, {step}");
        }
    }
    Ok(())
}

#[test]
fn queries_and_sensors_at_a_slant_agree_with_brute_force() -> Outcome {
    for (seed, geometry) in (0..20).zip(long_shapes()?.into_iter().cycle()) {
        let (mut world, mut random) = (World::new(&weightless())?, Random::new(seed));
        let pose = random.pose(100.0);
        let def = ShapeDef::default().sensor(true).sensor_events(true);
        let sensor = world.add(&fixed(pose.position).angle(pose.rotation.angle()), &def, geometry);
        let pose = world.body(sensor)?.transform();
        let units = line_up(&mut world, pose, &mut random);
        let overlaps = |&unit: &ShapeId| {
            let unit = world.shape(unit).unwrap();
            collide::overlap(&geometry, pose, &unit.geometry(), unit.transform())
        };
        let expected: BTreeSet<_> = units.iter().copied().filter(overlaps).collect();
        assert!(expected.len() > 20);
        // Parked, then in the grid, and then asleep.
        for steps in [0, 1, 60] {
            world.run(steps);
            let found =
                world.overlap_shape(geometry, pose, &QueryFilter::default())?.map(|it| it.id());
            assert_eq!(found.collect::<BTreeSet<_>>(), expected, "seed {seed}");
        }
        let sensed = world.shape(world.shape_of(sensor))?.sensor_overlaps();
        assert_eq!(sensed.collect::<BTreeSet<_>>(), expected, "seed {seed}");
    }
    Ok(())
}

#[test]
fn what_is_only_in_a_diagonal_walls_box_gets_no_contact_and_is_not_woken() -> Outcome {
    let mut world = World::new(&weightless())?;
    let wall =
        world.add(&fixed([0.0, 0.0]), &smooth(), Segment::new([-50.0, -50.0], [50.0, 50.0])?);
    let [far_box, far_disc, near_box, near_disc] = [
        world.add(&unit([30.0, -30.0]), &smooth(), block(1.0, 1.0)),
        world.add(&unit([-30.0, 30.0]), &smooth(), circle(0.5)),
        world.add(&unit([21.0, 20.0]), &smooth(), block(1.0, 1.0)),
        world.add(&unit([10.0, 10.0 + 0.5_f32.sqrt()]), &smooth(), circle(0.5)),
    ];
    world.run(1);
    assert_eq!(world.counters().contacts, 2);
    world.run(60);
    assert_eq!(world.counters().sleeping_bodies, 4);
    world.destroy_body(wall)?;
    let awake = [far_box, far_disc, near_box, near_disc].map(|body| world.awake(body));
    assert_eq!(awake, [false, false, true, true]);
    Ok(())
}
