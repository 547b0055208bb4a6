//! Sensors: what they see, and that they change nothing.

use std::collections::BTreeSet;

use physics::*;

use crate::support::*;

fn visible() -> ShapeDef {
    smooth().sensor_events(true)
}

fn sensor() -> ShapeDef {
    visible().sensor(true)
}

/// The steps, counted from 1, in which overlaps begin and end.
fn timeline(world: &mut World, steps: u32) -> [Vec<u32>; 2] {
    let (mut begins, mut ends) = (Vec::new(), Vec::new());
    for step in 1..=steps {
        world.run(1);
        begins.extend(world.sensor_events().begin().iter().map(|_| step));
        ends.extend(world.sensor_events().end().iter().map(|_| step));
    }
    [begins, ends]
}

#[test]
fn a_unit_with_a_sensor_keeps_its_mass_and_the_disc_path() -> Outcome {
    let mut world = World::new(&weightless())?;
    let body = world.add(&unit([0.0, 0.0]), &visible().density(UNIT_DENSITY), circle(0.5));
    let ahead = Polygon::make_offset_box(1.0, 1.0, [3.0, 0.0], 0.0)?;
    let eye = world.create_shape(body, &sensor().levels(Levels::UPPER), ahead)?;
    let above = world.add(&unit([3.0, 0.0]), &visible().levels(Levels::UPPER), circle(0.5));
    world.add(&unit([3.0, 0.0]), &visible(), circle(0.5));
    world.run(5);
    assert_eq!(world.counters().discs, 3);
    assert_near(world.body(body)?.mass(), 1.0, 1e-6);
    assert_eq!((world.at(body), world.at(above)), (Vec2::ZERO, Vec2::new(3.0, 0.0)));
    assert!(world.shape(eye)?.sensor_overlaps().eq([world.shape_of(above)]));
    Ok(())
}

#[test]
fn sensors_see_sleepers_and_wake_none() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let sleeper = world.add(&unit([5.05, 0.0]), &visible(), circle(0.5));
        world.run(60);
        let own = world.create_shape(sleeper, &sensor(), circle(2.0))?;
        world.shape_mut(own)?.set_geometry(circle(3.0))?;
        let moving = BodyDef::new(BodyType::Kinematic).linear_velocity([6.0, 0.0]);
        let scanner = world.add(&moving, &sensor(), block(1.0, 1.0));
        // They overlap from x = 4.05 to 6.05, at 0.1 a step.
        assert_eq!(timeline(&mut world, 62), [[41], [61]]);
        assert!(!world.awake(sleeper));
        world.body_mut(scanner)?.set_transform([5.0, 0.0], 0.0)?;
        world.destroy_body(scanner)?;
        world.destroy_shape(own)?;
        assert!(!world.awake(sleeper));
    }
    Ok(())
}

#[test]
fn every_edit_that_parts_a_pair_ends_it_once() -> Outcome {
    type Edit = fn(&mut World, BodyId, ShapeId) -> Outcome;
    let edits: [Edit; 8] = [
        |world, body, _| world.destroy_body(body),
        |world, _, shape| world.destroy_shape(shape),
        |world, body, _| world.body_mut(body).map(|mut it| it.set_enabled(false)),
        |world, body, _| world.body_mut(body)?.set_transform([0.0, 10.0], 0.0),
        |world, _, shape| world.shape_mut(shape)?.set_geometry(circle(0.1)),
        |world, _, shape| world.shape_mut(shape).map(|mut it| it.set_levels(Levels::UPPER)),
        |world, _, shape| world.shape_mut(shape).map(|mut it| it.enable_sensor_events(false)),
        |world, _, id| world.shape_mut(id).map(|mut it| it.set_filter(Filter::default().mask(0))),
    ];
    for (edit, variant) in edits.into_iter().flat_map(|edit| (0..8).map(move |n| (edit, n))) {
        let (path, steps, target) = (variant & 1 == 0, [1, 60][variant >> 1 & 1], variant >> 2);
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let bodies = [
            world.add(&unit([0.0, 0.0]), &sensor().user_data(1), circle(1.0)),
            world.add(&unit([1.5, 0.0]), &visible().user_data(2), circle(1.0)),
        ];
        let shapes = bodies.map(|body| world.shape_of(body));
        assert_eq!(timeline(&mut world, steps), [vec![1], vec![]]);

        edit(&mut world, bodies[target], shapes[target])?;
        // This shape takes the slot of a destroyed one.
        world.add(&fixed([50.0, 0.0]), &visible().user_data(3), circle(1.0));
        world.run(1);
        let [end] = world.sensor_events().end() else { panic!("not one end") };
        assert_eq!([end.sensor, end.visitor], shapes);
        assert_eq!([end.sensor_user_data, end.visitor_user_data], [1, 2]);
        assert_eq!(timeline(&mut world, 5), [[], []]);
    }
    Ok(())
}

#[test]
fn events_and_lists_match_brute_force_in_a_changing_crowd() -> Outcome {
    let mut random = fastrand::Rng::with_seed(3);
    let mut world = World::new(&weightless())?;
    world.enable_continuous(false);
    let (mut bodies, mut reported) = (Vec::new(), BTreeSet::new());
    for _ in 0..120 {
        for _ in 0..2 {
            let mut point = |scale: f32| scale * (Vec2::new(random.f32(), random.f32()) - 0.5);
            let def = unit(point(20.0)).linear_velocity(point(8.0)).angle(point(6.0).x);
            let kind = [BodyType::Static, BodyType::Kinematic].get(random.usize(..8)).copied();
            let def = def.body_type(kind.unwrap_or(BodyType::Dynamic)).linear_damping(4.0);
            let forms: [Geometry; 3] =
                [circle(0.4).into(), circle(1.5).into(), block(3.0, 0.5).into()];
            let body = world.add(
                &def,
                &visible().sensor_events(random.u8(..8) > 0),
                forms[random.usize(..3)],
            );
            world.create_shape(body, &sensor(), forms[random.usize(1..3)])?;
            bodies.push(body);
        }
        world.destroy_body(bodies.swap_remove(random.usize(..bodies.len())))?;
        world.run(1);

        let events = world.sensor_events();
        assert!(events.end().iter().all(|it| reported.remove(&(it.sensor, it.visitor))));
        assert!(events.begin().iter().all(|it| reported.insert((it.sensor, it.visitor))));
        let (mut expected, mut listed) = (BTreeSet::new(), BTreeSet::new());
        for a in world.shapes().filter(|it| it.is_sensor()) {
            listed.extend(a.sensor_overlaps().map(|visitor| (a.id(), visitor)));
            let seen = world.shapes().filter(|b| {
                !b.is_sensor()
                    && b.are_sensor_events_enabled()
                    && a.body() != b.body()
                    && collide::overlap(&a.geometry(), a.transform(), &b.geometry(), b.transform())
            });
            expected.extend(seen.map(|b| (a.id(), b.id())));
        }
        assert_eq!(reported, expected);
        assert_eq!(listed, expected);
    }
    assert!(reported.len() > 100);
    Ok(())
}

#[test]
fn a_bullet_that_is_a_sensor_begins_and_ends_once() -> Outcome {
    for (thickness, k) in [1.0, 0.01].into_iter().flat_map(|it| (0..40).map(move |k| (it, k))) {
        let mut world = World::new(&weightless())?;
        world.add(&fixed([2.5, 0.0]), &visible(), block(thickness, 10.0));
        let start = dynamic([9.0 + 0.01 * k as f32, 0.0]).bullet(true);
        let speed = if thickness < 1.0 { 100.0 } else { 24.0 };
        world.add(&start.linear_velocity([-speed, 0.0]), &sensor(), circle(0.2));
        let [begins, ends] = timeline(&mut world, 60);
        assert!(begins.len() == 1 && ends.len() == 1 && begins < ends, "{begins:?}, {ends:?}");
    }
    Ok(())
}

#[test]
fn a_thin_sensor_sees_a_fast_body_cross() -> Outcome {
    let kinematic = BodyDef::new(BodyType::Kinematic);
    for def in [unit([0.0, 0.0]), dynamic([0.0, 0.0]), kinematic] {
        let mut world = World::new(&weightless())?;
        world.add(&fixed([5.05, 0.0]), &sensor(), block(0.1, 10.0));
        let body = world.add(&def.linear_velocity([120.0, 0.0]), &visible(), circle(0.1));
        assert_eq!(timeline(&mut world, 10), [[3], [4]]);
        assert_eq!(world.velocity(body), Vec2::new(120.0, 0.0));
    }
    Ok(())
}

#[test]
fn a_sensor_behind_a_wall_does_not_see_what_the_wall_stopped() -> Outcome {
    let mut world = World::new(&weightless())?;
    world.add(&fixed([4.5, 0.0]), &smooth(), block(0.1, 10.0));
    world.add(&fixed([5.05, 0.0]), &sensor(), block(0.1, 10.0));
    world.add(&unit([0.0, 0.0]).linear_velocity([120.0, 0.0]), &visible(), circle(0.1));
    assert_eq!(timeline(&mut world, 10), [[], []]);
    Ok(())
}

#[test]
fn queries_find_a_sensor_only_when_asked_and_without_a_step() -> Outcome {
    let mut world = World::new(&weightless())?;
    let body = world.add(&unit([0.0, 0.0]).linear_velocity([0.0, 5.0]), &smooth(), circle(0.5));
    let aura = world.create_shape(body, &sensor(), circle(2.0))?;
    world.body_mut(body)?.set_transform([10.0, 0.0], 0.0)?;
    for y in [0.0, 5.0] {
        for (sensors, shape, radius) in [(false, world.shape_of(body), 0.5), (true, aura, 2.0)] {
            let filter = QueryFilter::default().sensors(sensors);
            let hit = world.cast_ray_closest([0.0, y], [20.0, 0.0], &filter)?.unwrap();
            assert_eq!(hit.shape, shape);
            assert_near(hit.point, [10.0 - radius, y], 1e-3);
            assert_eq!(world.nearest([0.0, y], 20.0, &filter, |_| true)?.unwrap().shape, shape);
            assert_eq!(world.overlap_point([9.0, y], &filter)?.count(), usize::from(sensors));
        }
        world.run(60);
    }
    Ok(())
}

fn count_begins(world: &mut World, dt: f32, steps: u32) -> usize {
    let begins = (0..steps).map(|_| {
        world.step(dt, 4).unwrap();
        world.sensor_events().begin().len()
    });
    begins.sum()
}

#[test]
fn a_fast_sensor_and_a_fast_visitor_meet_only_if_they_are_there_at_once() -> Outcome {
    let kinematic = BodyDef::new(BodyType::Kinematic);
    let kinds = [(unit([0.0, 0.0]), true), (unit([0.0, 0.0]), false), (kinematic, true)];
    for (speed, dt) in [(60.0, DT), (30.0, 0.05), (15.0, 0.05), (350.0, DT)] {
        for ((def, path), phase) in kinds.iter().flat_map(|it| (0..100).map(move |k| (it, k))) {
            // One that is 0.7 late passes 0.7 / √2 from the other's centre, which is a miss.
            for (lag, expected) in [(0.0, 1), (0.7, 0)] {
                let mut world = World::new(&weightless().enable_disc_path(*path))?;
                let distance = (3.0 + 0.01 * phase as f32) * speed * dt;
                let toward_origin = |way: Vec2, distance: f32| {
                    def.clone().position(-distance * way).linear_velocity(speed * way)
                };
                world.add(&toward_origin(Vec2::X, distance), &sensor(), circle(0.2));
                world.add(&toward_origin(Vec2::Y, distance + lag), &visible(), circle(0.2));
                assert_eq!(count_begins(&mut world, dt, 8), expected, "{speed} m/s, phase {phase}");
            }
        }
    }
    Ok(())
}

#[test]
fn a_thin_sensor_on_a_large_slow_body_meets_what_it_sweeps_over() -> Outcome {
    for (path, phase) in PATHS.into_iter().flat_map(|path| (0..30).map(move |it| (path, it))) {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let knight = world.add(&dynamic([0.0, 0.0]).angular_velocity(10.0), &smooth(), circle(1.0));
        world.create_shape(
            knight,
            &sensor(),
            Polygon::make_offset_box(1.5, 0.02, [2.5, 0.0], 0.0)?,
        )?;
        let place = 3.5 * Rot::from_angle(0.5 + 0.01 * phase as f32).x_axis();
        world.add(&unit(place), &visible(), circle(0.1));
        assert_eq!(count_begins(&mut world, DT, 10), 1);
    }
    Ok(())
}

#[test]
fn sensors_follow_a_visitor_through_its_bounce() -> Outcome {
    for path in PATHS {
        // In one step it goes from (−1, 1.1) down to (0, 0.1), and up to (1, 1.1).
        for (place, expected) in [([0.0, 0.1], 1), ([0.5, 0.6], 1), ([0.0, 1.1], 0)] {
            let mut world = World::new(&weightless().enable_disc_path(path))?;
            world.add_ground(&smooth());
            world.add(&fixed(place), &sensor(), circle(0.1));
            let ball = unit([-1.0, 1.1]).linear_velocity([120.0, -120.0]);
            world.add(&ball, &visible().restitution(1.0), circle(0.1));
            assert_eq!(count_begins(&mut world, DT, 3), expected);
        }
    }
    Ok(())
}

#[test]
fn a_sensor_sees_other_sensors_only_if_it_asks() -> Outcome {
    let forms: [Geometry; 2] = [circle(1.0).into(), block(2.0, 2.0).into()];
    for (own, other) in forms.into_iter().flat_map(|own| forms.map(|other| (own, other))) {
        let mut world = World::new(&weightless())?;
        let sensor = ShapeDef::default().sensor(true).sensor_events(true);
        let tower = world.add(&fixed([0.0, 0.0]), &sensor.clone().sees_sensors(true), own);
        world.create_shape(tower, &sensor, circle(0.5))?;
        world.add(&fixed([0.0, 1.0]), &sensor.clone().sensor_events(false), other);
        let scout =
            BodyDef::new(BodyType::Kinematic).position([-2.52, 0.0]).linear_velocity([3.0, 0.0]);
        let scout = world.add(&scout, &sensor, other);
        let pair = (world.shape_of(tower), world.shape_of(scout));

        let mut events = Vec::new();
        for step in 1..=100 {
            world = World::from_snapshot(&world.snapshot())?;
            world.run(1);
            let found = world.sensor_events();
            events.extend(
                found.begin().iter().chain(found.end()).map(|it| (step, (it.sensor, it.visitor))),
            );
        }
        // They overlap from x = -2 to 2, at 5 cm a step.
        assert_eq!(events, [(11, pair), (91, pair)]);
    }
    Ok(())
}
