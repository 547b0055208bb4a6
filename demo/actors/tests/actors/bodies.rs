//! Bodies, joints, events, targets and navigation.

use physics::{
    BodyDef, BodyId, BodyMut, BodyType, Circle, DistanceJoint, ExplosionDef, Filter, JointDef,
    Levels, Polygon, QueryFilter, ShapeDef, Vec2,
};
use throng_actors::{ActorWorld, Address, Event, Pose, SearchDef};
use throng_nav::{Navigator, Outcome, Terrain};

use crate::support::*;

fn unit(world: &mut ActorWorld, at: [f32; 2], shape: ShapeDef) -> (Address<Probe>, BodyId) {
    let unit = world.spawn(probe().body(unit_at(at)).shape(shape, circle())).unwrap();
    (unit, world.body_of(unit).unwrap())
}

fn pose(world: &ActorWorld, actor: Address<Probe>) -> Pose {
    *world.entities().get::<&Pose>(actor.entity()).unwrap()
}

#[test]
fn both_actors_hear_of_a_collision_from_their_own_side() {
    let mut world = world();
    let shape = ShapeDef::default().contact_events(true).hit_events(true);
    let (left, left_body) = unit(&mut world, [0.0, 0.0], shape.clone());
    let (right, right_body) = unit(&mut world, [4.0, 0.0], shape);
    run(&mut world, left, |cx| cx.set_target_velocity([4.0, 0.0]));
    play(&mut world, 90);
    for (actor, other, side) in [(left, right_body, 1.0), (right, left_body, -1.0)] {
        let events = notes(&world, actor).events;
        let hit =
            events.iter().find_map(|it| if let Event::Hit(hit) = it { Some(hit) } else { None });
        let hit = hit.unwrap();
        assert!(events.contains(&Event::ContactBegin(hit.touch)), "{events:?}");
        assert_eq!((hit.touch.other_body, hit.normal), (other, side * Vec2::X));
        assert!((hit.approach_speed - 4.0).abs() < 0.1, "{hit:?}");
    }

    world.despawn(right);
    play(&mut world, 2);
    let Some(&Event::ContactEnd(touch)) = notes(&world, left).events.last() else { panic!() };
    assert!(world.physics().body(touch.other_body).is_err());
}

#[test]
fn each_of_several_sensors_reports_to_their_one_actor() {
    let mut world = world();
    let sensor = |x: f32| {
        let shape = ShapeDef::default().sensor(true).sensor_events(true).user_data(x as u64);
        (shape, Circle::new([x, 0.0], 0.5).unwrap())
    };
    let gate =
        world.spawn(probe().body(BodyDef::default()).shapes([3.0, 6.0].map(sensor))).unwrap();
    let (walker, body) = unit(&mut world, [0.0, 0.0], ShapeDef::default().sensor_events(true));
    run(&mut world, walker, |cx| cx.set_target_velocity([4.0, 0.0]));
    play(&mut world, 150);
    let seen = notes(&world, gate).events.into_iter().map(|event| {
        let (Event::SensorBegin(touch) | Event::SensorEnd(touch)) = event else { panic!() };
        assert_eq!(touch.other_body, body);
        (
            world.physics().shape(touch.shape).unwrap().user_data(),
            event == Event::SensorBegin(touch),
        )
    });
    assert_eq!(seen.collect::<Vec<_>>(), [(3, true), (3, false), (6, true), (6, false)]);
    assert_eq!(notes(&world, walker).events, []);

    run(&mut world, gate, |cx| {
        cx.edit_shapes(|shape| {
            shape.set_levels(Levels::UPPER);
            Ok(())
        })
    });
    play(&mut world, 1);
    assert_eq!(world.physics().shapes().filter(|it| it.levels() == Levels::UPPER).count(), 2);
}

#[test]
fn poses_follow_bodies_whether_few_or_most_are_awake() {
    for bystanders in [0, 50] {
        let mut world = world();
        for place in 0..bystanders {
            unit(&mut world, [2.0 * place as f32, 10.0], ShapeDef::default());
        }
        let post = world.spawn(probe().body(BodyDef::default())).unwrap();
        let (walker, body) = unit(&mut world, [0.0, 0.0], ShapeDef::default());
        run(&mut world, walker, |cx| cx.set_target_velocity([3.0, 0.0]));
        play(&mut world, 120);
        run(&mut world, post, |cx| cx.edit_body(|body| body.set_transform([5.0, 5.0], 0.0)));
        play(&mut world, 1);

        let (before, after) = pose(&world, walker).across(world.ticks());
        assert_eq!(after, world.physics().body(body).unwrap().transform());
        assert!((after.position.x - before.position.x - 3.0 / 60.0).abs() < 1e-4);
        let (before, after) = pose(&world, post).across(world.ticks());
        assert_eq!([before.position, after.position], [Vec2::splat(5.0); 2]);
    }
}

#[test]
fn an_actor_joins_tows_and_lets_go() {
    let mut world = world();
    let (tug, tug_body) = unit(&mut world, [0.0, 0.0], ShapeDef::default());
    let barge = BodyDef::new(BodyType::Dynamic).position([-2.0, 0.0]);
    let barge = world.spawn(probe().body(barge).shape(ShapeDef::default(), circle())).unwrap();
    let barge_body = world.body_of(barge).unwrap();
    let tow = move |cx: &mut throng_actors::Context<Probe>| {
        cx.join(JointDef::new(barge_body, tug_body, DistanceJoint::default().length(2.0)))?;
        cx.set_target_velocity([2.0, 0.0])
    };
    run(&mut world, tug, tow);
    play(&mut world, 120);
    let [front, back] = [tug, barge].map(|it| pose(&world, it).current().position.x);
    assert!(front > 3.0 && (front - back - 2.0).abs() < 0.01, "{front} and {back}");

    run(&mut world, tug, move |cx| cx.unjoin(barge_body));
    play(&mut world, 1);
    assert_eq!(world.physics().joints().count(), 0);

    // The barge dies in the tick of the first request, and is dead for the second.
    run(&mut world, barge, |cx| {
        cx.despawn();
        Ok(())
    });
    for _ in 0..2 {
        run(&mut world, tug, tow);
        play(&mut world, 1);
        assert_eq!(world.physics().joints().count(), 0);
    }
}

#[test]
fn a_blast_throws_the_bodies_round_an_actor_that_has_none() {
    let mut world = world();
    let (bomb, (_, victim)) =
        (world.spawn(probe()).unwrap(), unit(&mut world, [1.0, 0.0], ShapeDef::default()));
    run(&mut world, bomb, |cx| {
        cx.explode(ExplosionDef::default().radius(2.0).impulse_per_length(5.0));
        Ok(())
    });
    world.update().unwrap();
    // An impulse of 5 N·s on a mass of π/4 kg.
    let speed = world.physics().body(victim).unwrap().linear_velocity().x;
    assert!((speed - 20.0 / std::f32::consts::PI).abs() < 1e-3, "{speed}");
}

#[test]
fn a_search_finds_the_nearest_target_in_sight() {
    let mut world = world();
    let of = |category| ShapeDef::default().filter(Filter::default().category(category));
    let (seeker, _) = unit(&mut world, [0.0, 0.0], of(2));
    let [(_, hidden), (_, seen)] = [4.0, -6.0].map(|x| unit(&mut world, [x, 0.0], of(2)));
    let wall = (BodyDef::default().position([2.0, 0.0]), of(4), Polygon::make_square(0.5).unwrap());
    world.physics_mut().create_bodies(&[wall]).unwrap();
    run(&mut world, seeker, |cx| {
        let mut searches = [(10.0, 0, 7), (10.0, 4, 8), (5.0, 4, 9)].into_iter();
        searches.try_for_each(|(range, walls, number)| {
            let search = SearchDef::new(range, QueryFilter::default().mask(2));
            cx.find_target(search.blockers(walls).user_data(number))
        })
    });
    play(&mut world, 2);
    let found = notes(&world, seeker).events.into_iter().map(|event| match event {
        Event::Target(it) => (it.user_data, it.target.map(|it| (it.body, it.distance))),
        _ => panic!("{event:?}"),
    });
    assert_eq!(
        found.collect::<Vec<_>>(),
        [(7, Some((hidden, 3.5))), (8, Some((seen, 5.5))), (9, None)]
    );
}

#[test]
fn an_actor_that_asks_in_every_tick_gets_one_answer_in_each_search_period() {
    let mut world = world();
    world.set_search_period(0.1).unwrap();
    let (seeker, _) = unit(&mut world, [0.0, 0.0], ShapeDef::default());
    let answers = [(); 13].map(|()| {
        run(&mut world, seeker, |cx| cx.find_target(SearchDef::new(1.0, QueryFilter::default())));
        play(&mut world, 1);
        notes(&world, seeker).events.len()
    });
    assert_eq!(answers, [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 2]);
}

#[test]
fn an_actor_walks_round_a_wall_while_idle_and_is_told_when_it_arrives() {
    for hertz in [60.0, 15.0] {
        let mut world = world_at(hertz, ());
        let terrain = Terrain::from_tiles(40, 40, 1.0, |x, y| x == 20 && y < 30).unwrap();
        world.set_navigator(Navigator::new(terrain));
        let [(walker, _), (quitter, _)] =
            [5.0, 10.0].map(|y| unit(&mut world, [5.0, y], ShapeDef::default()));
        run(&mut world, walker, |cx| cx.move_to([35.0, 5.0], 4.0));
        run(&mut world, quitter, |cx| cx.move_to([5.0, 35.0], 4.0));
        play(&mut world, hertz as u32);
        run(&mut world, quitter, |cx| cx.stop());
        play(&mut world, 20 * hertz as u32);

        let Probe { events, updates, .. } = notes(&world, walker);
        assert!(matches!(events[..], [Event::Stopped(it)] if it.outcome == Outcome::Arrived));
        assert_eq!(updates, [0]);
        assert!(pose(&world, walker).current().position.distance([35.0, 5.0].into()) < 0.2);
        assert!(notes(&world, quitter).events.is_empty());
        assert!(pose(&world, quitter).current().position.y < 15.0);
    }
}

#[test]
fn a_new_navigator_halts_the_units_that_it_has_no_order_for() {
    let mut world = world();
    let idle = Navigator::new(Terrain::from_tiles(20, 20, 1.0, |_, _| false).unwrap());
    world.set_navigator(idle.clone());
    let (walker, body) = unit(&mut world, [2.0, 2.0], ShapeDef::default());
    run(&mut world, walker, |cx| cx.move_to([15.0, 2.0], 4.0));
    play(&mut world, 20);
    for (navigator, speed) in [(world.navigator().unwrap().clone(), 4.0), (idle, 0.0)] {
        world.set_navigator(navigator);
        let target = world.physics().body(body).unwrap().target_velocity();
        assert!((target.length() - speed).abs() < 0.01);
    }
}

#[test]
fn an_actor_that_loses_its_drive_is_told_that_it_has_stopped() {
    let mut world = world();
    world.set_navigator(Navigator::new(Terrain::from_tiles(20, 20, 1.0, |_, _| false).unwrap()));
    let (walker, _) = unit(&mut world, [2.0, 2.0], ShapeDef::default());
    run(&mut world, walker, |cx| cx.move_to([15.0, 4.0], 4.0));
    play(&mut world, 20);
    run(&mut world, walker, |cx| cx.edit_body(|body| body.set_drive(None)));
    play(&mut world, 120);
    let events = notes(&world, walker).events;
    assert!(matches!(events[..], [Event::Stopped(it)] if it.outcome == Outcome::LostDrive));
}

#[test]
fn an_actor_gets_the_end_event_of_a_shape_that_has_been_destroyed() {
    for is_sensor in [false, true] {
        let mut world = world();
        let shape = ShapeDef::default().contact_events(true).sensor_events(true);
        let post =
            probe().body(BodyDef::default()).shape(shape.clone().sensor(is_sensor), circle());
        let post = world.spawn(post).unwrap();
        unit(&mut world, [-0.99, 0.0], shape.clone());
        play(&mut world, 2);
        let [Event::ContactBegin(begin) | Event::SensorBegin(begin)] =
            notes(&world, post).events[..]
        else {
            panic!()
        };

        world.physics_mut().destroy_shape(begin.shape).unwrap();
        // This takes the shape's slot, and begins a contact in the same step.
        let (heir, _) = unit(&mut world, [-1.98, 0.0], shape);
        let mut world = world.clone();
        play(&mut world, 3);
        let end = if is_sensor { Event::SensorEnd(begin) } else { Event::ContactEnd(begin) };
        assert_eq!(notes(&world, post).events[1..], [end]);
        assert!(!notes(&world, heir).events.contains(&end));
    }
}

#[test]
fn a_teleport_moves_the_pose_at_once_whoever_does_it_and_however_many_sleep() {
    type Edit = fn(&mut BodyMut) -> Result<(), physics::Error>;
    let edits: [Edit; 4] = [
        |body| body.set_type(BodyType::Static),
        |body| {
            body.set_enabled(false);
            Ok(())
        },
        |body| {
            body.set_awake(false);
            Ok(())
        },
        |body| {
            body.set_awake(true);
            Ok(())
        },
    ];
    for sleepers in [0, 20] {
        let mut world = world();
        for place in 0..sleepers {
            unit(&mut world, [2.0 * place as f32, 10.0], ShapeDef::default());
        }
        let [(actor, body), (walker, _)] =
            [0.0, -9.0].map(|y| unit(&mut world, [0.0, y], ShapeDef::default()));
        run(&mut world, walker, |cx| cx.set_target_velocity([3.0, 0.0]));
        play(&mut world, 90);
        for edit in edits {
            let teleport =
                move |body: &mut BodyMut| body.set_transform([7.0, 0.0], 0.0).and(edit(body));
            let [mut by_actor, mut by_game] = [world.clone(), world.clone()];
            run(&mut by_actor, actor, move |cx| cx.edit_body(teleport));
            teleport(&mut by_game.physics_mut().body_mut(body).unwrap()).unwrap();
            for mut world in [by_actor, by_game.clone(), by_game] {
                play(&mut world, 1);
                let (before, after) = pose(&world, actor).across(world.ticks());
                assert_eq!([before.position, after.position], [Vec2::new(7.0, 0.0); 2]);
                let (before, after) = pose(&world, walker).across(world.ticks());
                assert!((after.position.x - before.position.x - 3.0 / 60.0).abs() < 1e-4);
            }
        }
    }
}
