//! Contact events, and the filters that decide which shapes touch.

use physics::*;

use crate::support::*;

type Edit = fn(&mut World, BodyId) -> Outcome;

#[test]
fn every_way_to_part_gives_exactly_one_end_event() -> Outcome {
    let edits: [Edit; 7] = [
        |world, body| world.destroy_body(body),
        |world, body| world.destroy_shape(world.shape_of(body)),
        |world, body| world.body_mut(body).map(|mut body| body.set_enabled(false)),
        |world, body| world.body_mut(body)?.set_transform([0.0, 10.5], 0.0),
        |world, body| {
            world.shape_mut(world.shape_of(body))?.set_filter(Filter::default().mask(0));
            Ok(())
        },
        |world, body| world.body_mut(body)?.set_type(BodyType::Static),
        |world, body| {
            // The new shape takes the old one's slot, and must not be taken for it.
            world.destroy_body(body)?;
            world.add(&unit([50.0, 50.0]), &smooth().user_data(99), circle(0.5));
            Ok(())
        },
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        for (steps, fixed_rotation) in [(5, false), (5, true), (90, false), (90, true)] {
            let mut world = World::new(&WorldDef::default())?;
            let ground = world.add_ground(&smooth().user_data(7));
            let shape = smooth().contact_events(true).user_data(8);
            let ball =
                world.add(&dynamic([0.0, 0.5]).fixed_rotation(fixed_rotation), &shape, circle(0.5));
            let expected = [(world.shape_of(ground), world.shape_of(ball), 7, 8)];
            assert_eq!(record(&mut world, steps), (expected.to_vec(), vec![]));
            assert_eq!(world.awake(ball), steps == 5);

            edit(&mut world, ball)?;
            assert_eq!(record(&mut world, 1), (vec![], expected.to_vec()), "edit {index}");
            assert_eq!(record(&mut world, 30), (vec![], vec![]), "edit {index}");
        }
    }
    Ok(())
}

type Seen = Vec<(ShapeId, ShapeId, u64, u64)>;

/// The begin and end events of the next steps.
fn record(world: &mut World, steps: u32) -> (Seen, Seen) {
    let (mut begun, mut ended) = (Vec::new(), Vec::new());
    let fields =
        |event: &ContactEvent| (event.shape_a, event.shape_b, event.user_data_a, event.user_data_b);
    for _ in 0..steps {
        world.run(1);
        begun.extend(world.contact_events().begin().iter().map(fields));
        ended.extend(world.contact_events().end().iter().map(fields));
    }
    (begun, ended)
}

#[test]
fn two_discs_report_once_through_sleep_and_changes_of_path() -> Outcome {
    let mut world = World::new(&weightless())?;
    let a = world.add(&unit([0.0, 0.0]), &smooth().contact_events(true).user_data(1), circle(0.5));
    let b = world.add(&unit([1.0, 0.0]), &smooth().user_data(2), circle(0.5));
    let pair = vec![(world.shape_of(a), world.shape_of(b), 1, 2)];
    assert_eq!(record(&mut world, 60), (pair.clone(), vec![]));

    for (bullet, steps) in [(true, 1), (false, 60), (true, 60), (false, 1)] {
        world.body_mut(b)?.set_bullet(bullet);
        assert_eq!(world.counters().discs, if bullet { 1 } else { 2 });
        assert_eq!(record(&mut world, steps), (vec![], vec![]));
    }
    let extra = world.create_shape(b, &smooth(), Circle::new([3.0, 0.0], 0.5)?)?;
    assert_eq!((world.counters().discs, world.at(b)), (1, Vec2::X));
    assert_eq!(record(&mut world, 60), (vec![], vec![]));
    world.destroy_shape(extra)?;
    assert_eq!((world.counters().discs, world.at(b)), (2, Vec2::X));
    assert_eq!(record(&mut world, 60), (vec![], vec![]));

    world.destroy_body(b)?;
    assert_eq!(record(&mut world, 2), (vec![], pair));
    Ok(())
}

#[test]
fn a_hit_reports_its_point_normal_and_speed_above_the_threshold() -> Outcome {
    for (path, speed) in PATHS.into_iter().flat_map(|path| [(path, 0.9), (path, 3.0)]) {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let right = world.add(&unit([1.6, 2.0]), &smooth().user_data(1), circle(0.5));
        let def = unit([0.0, 2.0]).linear_velocity([speed, 0.0]);
        world.add(&def, &smooth().hit_events(true).user_data(2), circle(0.5));
        world.add(&def.position([0.0, 9.0]), &smooth(), circle(0.5));
        world.add(&unit([1.6, 9.0]), &smooth(), circle(0.5));
        let mut hits = Vec::new();
        for _ in 0..120 {
            world.run(1);
            hits.extend_from_slice(world.contact_events().hit());
        }
        assert_eq!(hits.len(), usize::from(speed > 1.0));
        for hit in hits {
            assert_eq!(
                (hit.shape_a, hit.user_data_a, hit.user_data_b),
                (world.shape_of(right), 1, 2)
            );
            assert_near(hit.point, [1.1, 2.0], 0.03);
            assert_near(hit.normal, [-1.0, 0.0], 1e-5);
            assert_near(hit.approach_speed, speed, 1e-4);
        }
    }
    Ok(())
}

#[test]
fn categories_masks_and_groups_decide_who_collides() -> Outcome {
    let plain = Filter::default();
    let cases = [
        (plain, plain, true),
        (plain.category(2), plain.mask(2), true),
        (plain.category(4), plain.mask(2), false),
        (plain.category(1 << 63).mask(1), plain.mask(1 << 63), true),
        (plain.category(0), plain, false),
        (plain.group(-3), plain.group(-3), false),
        (plain.group(-3), plain.group(-4), true),
        (plain.group(3).mask(0), plain.group(3), true),
        (plain.group(3).mask(0), plain.group(4), false),
    ];
    for (a, b, collide) in cases {
        for (a_is_disc, b_is_disc) in [(true, true), (true, false), (false, false)] {
            let mut world = World::new(&weightless())?;
            let def = dynamic([0.0, 0.0]).fixed_rotation(a_is_disc).linear_velocity([2.0, 0.0]);
            world.add(&def, &smooth().filter(a), circle(0.5));
            let def = dynamic([3.0, 0.0]).fixed_rotation(b_is_disc);
            let target = world.add(&def, &smooth().filter(b), circle(0.5));
            world.run(120);
            assert_near(world.velocity(target).x, f32::from(collide), 0.01);
            assert_eq!(world.awake(target), collide);
        }
    }
    Ok(())
}

#[test]
fn a_heap_of_filtered_units_does_not_hide_a_real_collision() -> Outcome {
    let mut world = World::new(&weightless().enable_sleep(false))?;
    let ghost = smooth().filter(Filter::default().mask(0));
    let a = world.add(&unit([0.0, 0.0]), &smooth(), circle(0.5));
    (0..200).for_each(|_| _ = world.add(&unit([0.1, 0.0]), &ghost, circle(0.5)));
    let b = world.add(&unit([0.3, 0.0]), &smooth(), circle(0.5));
    world.run(60);
    assert!(world.at(a).distance(world.at(b)) > 0.99);
    Ok(())
}
