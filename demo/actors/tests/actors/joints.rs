//! Whose a joint is.

use physics::{
    BodyDef, BodyId, BodyType, DistanceJoint, JointDef, JointKind, RevoluteJoint, ShapeDef,
};
use throng_actors::{ActorWorld, Address};

use crate::support::*;

fn pair() -> (ActorWorld, [Address<Probe>; 2], [BodyId; 2]) {
    let mut world = world();
    let actors = [0.0, 2.0].map(|x| {
        world.spawn(probe().body(unit_at([x, 0.0])).shape(ShapeDef::default(), circle())).unwrap()
    });
    let bodies = actors.map(|it| world.body_of(it).unwrap());
    (world, actors, bodies)
}

fn rope(a: BodyId, b: BodyId) -> JointDef {
    JointDef::new(a, b, DistanceJoint::default().length(2.0))
}

fn joints_after_a_tick(world: &mut ActorWorld) -> usize {
    play(world, 1);
    world.physics().joints().count()
}

#[test]
fn an_actor_removes_its_own_joints_or_the_others_but_never_the_main_loops() {
    let (mut world, [left, right], [a, b]) = pair();
    let fixed = world.physics_mut().create_joint(&rope(a, b)).unwrap();
    run(&mut world, left, move |cx| cx.join(rope(a, b)).and(cx.join(rope(a, b))));
    assert_eq!(joints_after_a_tick(&mut world), 3);
    run(&mut world, right, move |cx| cx.unjoin(a));
    run(&mut world, left, move |cx| cx.break_free(b));
    assert_eq!(joints_after_a_tick(&mut world), 3);

    let mut copy = world.clone();
    run(&mut world, left, move |cx| cx.unjoin(b));
    run(&mut copy, right, move |cx| cx.break_free(a));
    for world in [&mut world, &mut copy] {
        assert!(joints_after_a_tick(world) == 1 && world.physics().joint(fixed).is_ok());
    }
}

#[test]
fn two_actors_that_join_each_other_in_one_tick_share_one_joint() {
    let (mut world, [left, right], [a, b]) = pair();
    run(&mut world, left, move |cx| cx.join(rope(a, b)));
    let [mut alone, mut unlike] = [world.clone(), world.clone()];
    run(&mut world, right, move |cx| cx.join(rope(b, a)));
    run(&mut unlike, right, move |cx| cx.join(JointDef::new(b, a, JointKind::Filter)));
    assert_eq!([&mut world, &mut alone, &mut unlike].map(joints_after_a_tick), [1, 1, 2]);
    assert_ne!(hash(&world), hash(&alone));

    for (actor, other) in [(left, b), (right, a)] {
        let mut world = world.clone();
        run(&mut world, actor, move |cx| cx.unjoin(other));
        assert_eq!(joints_after_a_tick(&mut world), 0);
    }
    run(&mut alone, right, move |cx| cx.join(rope(b, a)));
    assert_eq!(joints_after_a_tick(&mut alone), 2);
}

#[test]
fn an_actor_drives_the_motor_of_its_joint() {
    let mut world = world();
    let ground = world.physics_mut().create_body(&BodyDef::default()).unwrap();
    let wheel = probe().body(BodyDef::new(BodyType::Dynamic));
    let wheel = world.spawn(wheel.shape(ShapeDef::default(), circle())).unwrap();
    let body = world.body_of(wheel).unwrap();
    run(&mut world, wheel, move |cx| {
        let hinge = RevoluteJoint::default().enable_motor(true).max_motor_torque(100.0);
        cx.join(JointDef::new(ground, body, hinge))
    });
    play(&mut world, 5);
    run(&mut world, wheel, move |cx| {
        cx.edit_joints(ground, |it| it.revolute()?.set_motor_speed(2.0))
    });
    play(&mut world, 5);
    assert!((world.physics().body(body).unwrap().angular_velocity() - 2.0).abs() < 1e-3);
}
