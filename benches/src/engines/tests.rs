//! Every engine in the build reads a scene in the same way: the way that mechanics says.

use physics::{Filter, RevoluteJoint, Transform, Vec2};
use throng_scenes::{Body, BodyKind, Goal, Mover, Outline, Recipe, Shape};

use super::*;

/// Checks where each engine has the scene's first body after one second.
fn assert_ends_at(scene: &Scene, position: [f32; 2], angle: f32, tolerance: f32) {
    for engine in Engine::ALL.into_iter().filter(|engine| engine.is_linked()) {
        let mut simulation = engine.load(scene, 1).unwrap();
        (0..60).for_each(|tick| simulation.tick(scene, tick).unwrap());
        let end @ Transform { rotation, .. } = simulation.transform(0).unwrap();
        assert!(end.position.abs_diff_eq(position.into(), tolerance), "{engine:?}: {end:?}");
        assert!((rotation.angle() - angle).abs() <= tolerance, "{engine:?}: {end:?}");
    }
}

fn dynamic(shape: Shape) -> Body {
    Body::new(BodyKind::Dynamic, Vec2::ZERO, [shape])
}

#[test]
fn units_are_steered() {
    let mut scene = Scene::default();
    let goal = Goal::Point { target: 100.0 * Vec2::Y, speed: 3.0 };
    scene.add_unit(dynamic(Shape::circle(0.5)), goal);
    // 18 ticks gain a sixth of a m/s each, and 42 are at full speed.
    assert_ends_at(&scene, [0.0, (28.5 + 42.0 * 3.0) / 60.0], 0.0, 1e-3);
}

#[test]
fn movers_follow_their_paths() {
    let mut scene = Scene::default();
    let body = scene.add(Body::new(BodyKind::Kinematic, Vec2::ZERO, [Shape::square(1.0)]));
    let angular_frequency = 30.0f32.to_radians();
    scene.movers.push(Mover::new(body, 4.0 * Vec2::X, angular_frequency));
    assert_ends_at(&scene, [2.0, 0.0], 0.0, 1e-3);
}

#[test]
fn damping_slows_travel_and_spin() {
    let mut scene = Scene::default();
    let body = dynamic(Shape::square(1.0));
    scene.add(body.linear_velocity(Vec2::X).angular_velocity(1.0).damping(1.0));
    let travel = 1.0 - 1.0 / std::f32::consts::E;
    assert_ends_at(&scene, [travel, 0.0], travel, 0.02);
}

#[test]
fn friction_is_the_geometric_mean() {
    let mut scene = Scene::default();
    scene.gravity = Vec2::new(0.0, -10.0);
    let sled = dynamic(Shape::rectangle([0.0, 0.25], [2.0, 0.5]).friction(0.1));
    scene.add(sled.linear_velocity(5.0 * Vec2::X));
    let floor = Shape::new(Outline::Segment(-10.0 * Vec2::X, 10.0 * Vec2::X));
    scene.add(Body::new(BodyKind::Static, Vec2::ZERO, [floor.friction(0.9)]));
    assert_ends_at(&scene, [5.0 - 0.5 * 0.3 * 10.0, 0.0], 0.0, 0.05);
}

#[test]
fn sleepers_stay_asleep() {
    let mut scene = Scene::default();
    scene.gravity = Vec2::new(0.0, -10.0);
    scene.add(dynamic(Shape::circle(0.5)).awake(false));
    assert_ends_at(&scene, [0.0, 0.0], 0.0, 0.0);
}

#[test]
fn a_motor_turns_a_body_about_its_hinge() {
    let mut scene = Scene::default();
    let quarter_turn = std::f32::consts::FRAC_PI_2;
    // It starts at speed, since engines differ in how soon they reach it. Damping gives the motor work.
    let arm = scene.add(
        dynamic(Shape::rounded_rectangle([1.0, 1.0], 0.2))
            .angle(0.5)
            .linear_velocity(quarter_turn * Vec2::Y)
            .angular_velocity(quarter_turn)
            .damping(0.3),
    );
    let post = scene.add(Body::new(BodyKind::Static, Vec2::NEG_X, [Shape::circle(0.5)]));
    scene.join([post, arm], Vec2::NEG_X, RevoluteJoint::default().motor(quarter_turn, f32::MAX));
    assert_ends_at(&scene, [-1.0, 1.0], 0.5 + quarter_turn, 0.02);
}

#[test]
fn a_ball_passes_what_it_filters_out_and_bounces_inside_a_loop() {
    let mut scene = Scene::default();
    let ball = Shape::circle(0.5).restitution(0.5).filter(Filter::default().mask(1));
    scene.add(dynamic(ball).linear_velocity(4.0 * Vec2::X));
    let post = Shape::capsule([1.5, -1.0], [1.5, 1.0], 0.2);
    let post = post.filter(Filter::default().category(2));
    let room = Outline::rectangle_corners(Vec2::ZERO, Vec2::splat(2.5)).into_iter().rev();
    let room = Shape::new(Outline::Loop(room.collect()));
    scene.add(Body::new(BodyKind::Static, Vec2::ZERO, [post, room]));
    // Half a second out and half a second back, give or take the tick of the bounce.
    assert_ends_at(&scene, [1.0, 0.0], 0.0, 0.07);
}

#[test]
fn a_bounce_gives_one_begin_event_and_one_end_event() {
    let mut scene = Scene::default();
    scene.reads_contact_events = true;
    let mut ball = Shape::circle(0.5).restitution(1.0);
    ball.contact_events = true;
    scene.add(dynamic(ball).linear_velocity(4.0 * Vec2::X));
    scene.add(Body::new(BodyKind::Static, 2.0 * Vec2::X, [Shape::square(1.0)]));
    for engine in Engine::ALL.into_iter().filter(|engine| engine.is_linked()) {
        let mut simulation = engine.load(&scene, 1).unwrap();
        let totals = (0..60).fold((0, 0), |(begin, end), _| {
            simulation.step().unwrap();
            let counts = simulation.read_contact_events();
            (begin + counts.begin, end + counts.end)
        });
        assert_eq!(totals, (1, 1), "{engine:?}");
    }
}

#[test]
fn a_unit_follows_the_flow_field_through_the_maze() {
    let scene = Recipe::named("crowd_maze").unwrap().scene(1, 0);
    let unit = scene.units[0];
    let Goal::Point { target, .. } = unit.goal else { panic!("{unit:?} has no target") };
    for engine in Engine::ALL.into_iter().filter(|engine| engine.is_linked()) {
        let mut simulation = engine.load(&scene, 1).unwrap();
        for tick in 0..3600 {
            simulation.tick(&scene, tick).unwrap();
            assert!(scene.encloses(simulation.position(unit.body).unwrap()), "{engine:?}");
        }
        assert!(simulation.position(unit.body).unwrap().distance(target) < 2.0, "{engine:?}");
    }
}
