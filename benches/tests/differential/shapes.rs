//! Every pair of shapes, and the materials.

use physics::Vec2;
use throng_scenes::{Body, BodyKind, Goal, Outline, Scene, Shape};

use crate::{CLOSE, SLOP, assert_agree, assert_alike, cases, dynamic, fixed, slab, with_gravity};

// Each of these reaches 0.5 m below its origin.

fn circle() -> Shape {
    Shape::circle(0.5)
}

fn capsule() -> Shape {
    Shape::capsule([-0.5, 0.0], [0.5, 0.0], 0.5)
}

fn brick() -> Shape {
    Shape::rectangle(Vec2::ZERO, [2.0, 1.0])
}

fn polygon() -> Shape {
    Shape::polygon([[-1.0, -0.5], [1.0, -0.5], [0.8, 0.2], [0.1, 0.5], [-0.7, 0.3]])
}

fn rounded() -> Shape {
    Shape::rounded_rectangle([1.6, 0.6], 0.2)
}

// Each of these is level at y = 0.

fn segment() -> Shape {
    Shape::new(Outline::Segment([-20.0, 0.0].into(), [20.0, 0.0].into()))
}

/// A room, whose floor has a seam at every metre.
fn chain() -> Shape {
    let floor = (-20..=20).rev().map(|x| Vec2::new(x as f32, 0.0));
    Shape::new(Outline::Loop(floor.chain([20.0 * Vec2::Y]).collect()))
}

/// `shape` is thrown onto `floor`, lands a little askew, and rolls or slides on.
fn landing(shape: Shape, floor: Shape) -> Scene {
    // Box2D's circle sinks as it rolls, by the square of its speed: 2 mm after a throw at 4 m/s.
    let speed = if matches!(shape.outline, Outline::Circle { .. }) { 2.0 } else { 4.0 };
    let mut scene = with_gravity();
    scene.add(fixed([floor]));
    scene.add(dynamic([0.0, 0.8], shape).angle(0.1).linear_velocity(speed * Vec2::X));
    scene
}

/// Without gravity, `a` strikes `b` off centre, and they spin apart.
fn glance(a: Shape, b: Shape) -> Scene {
    let mut scene = Scene::default();
    let striker = dynamic([-4.01, 0.0], a.restitution(0.5));
    scene.add(striker.angle(0.2).linear_velocity(1.5 * Vec2::X));
    scene.add(dynamic([0.0, 0.3], b).angle(-1.0));
    scene
}

cases! {
    circle_strikes_circle: assert_agree(&glance(circle(), circle()), CLOSE);
    circle_strikes_capsule: assert_agree(&glance(circle(), capsule()), CLOSE);
    circle_strikes_box: assert_agree(&glance(circle(), brick()), CLOSE);
    circle_strikes_polygon: assert_agree(&glance(circle(), polygon()), CLOSE);
    circle_strikes_rounded: assert_agree(&glance(circle(), rounded()), CLOSE);
    capsule_strikes_capsule: assert_agree(&glance(capsule(), capsule()), CLOSE);
    capsule_strikes_box: assert_agree(&glance(capsule(), brick()), CLOSE);
    capsule_strikes_polygon: assert_agree(&glance(capsule(), polygon()), CLOSE);
    capsule_strikes_rounded: assert_agree(&glance(capsule(), rounded()), CLOSE);
    box_strikes_box: assert_agree(&glance(brick(), brick()), CLOSE);
    box_strikes_polygon: assert_agree(&glance(brick(), polygon()), CLOSE);
    box_strikes_rounded: assert_agree(&glance(brick(), rounded()), CLOSE);
    polygon_strikes_polygon: assert_agree(&glance(polygon(), polygon()), CLOSE);
    polygon_strikes_rounded: assert_agree(&glance(polygon(), rounded()), CLOSE);
    rounded_strikes_rounded: assert_agree(&glance(rounded(), rounded()), SLOP);

    circle_lands_on_box: assert_agree(&landing(circle(), slab()), SLOP);
    circle_lands_on_segment: assert_agree(&landing(circle(), segment()), SLOP);
    circle_lands_on_chain: assert_agree(&landing(circle(), chain()), SLOP);
    capsule_lands_on_box: assert_agree(&landing(capsule(), slab()), CLOSE);
    capsule_lands_on_chain: assert_agree(&landing(capsule(), chain()), CLOSE);
    box_lands_on_box: assert_agree(&landing(brick(), slab()), CLOSE);
    box_lands_on_segment: assert_agree(&landing(brick(), segment()), CLOSE);
    box_lands_on_chain: assert_agree(&landing(brick(), chain()), CLOSE);
    polygon_lands_on_box: assert_agree(&landing(polygon(), slab()), CLOSE);
    polygon_lands_on_segment: assert_agree(&landing(polygon(), segment()), CLOSE);
    polygon_lands_on_chain: assert_agree(&landing(polygon(), chain()), CLOSE);
    rounded_lands_on_box: assert_agree(&landing(rounded(), slab()), CLOSE);
    rounded_lands_on_segment: assert_agree(&landing(rounded(), segment()), CLOSE);
    rounded_lands_on_chain: assert_agree(&landing(rounded(), chain()), CLOSE);
}

/// Any level floor must give the same motion. Box2D's capsule deviates by 14 cm on a segment from
/// its own trajectory on a box or a chain, so its box is the reference.
#[test]
fn capsule_lands_on_segment() {
    assert_alike(&landing(capsule(), segment()), &landing(capsule(), slab()), CLOSE);
}

/// There is no gravity, under which Box2D's ball leaves each bounce with less speed than it should.
#[test]
fn a_ball_bounces() {
    let mut scene = Scene::default();
    scene.add(fixed([slab(), Shape::rectangle([0.0, 2.5], [40.0, 2.0])]));
    scene.add(dynamic([0.0, 0.81], circle().restitution(0.9)).linear_velocity(1.5 * Vec2::NEG_Y));
    assert_agree(&scene, CLOSE);
}

#[test]
fn a_stack_settles() {
    let mut scene = with_gravity();
    scene.add(fixed([slab()]));
    for level in 0..5 {
        scene.add(dynamic(Vec2::new(0.0, 0.55) + level as f32 * Vec2::new(0.05, 1.05), brick()));
    }
    assert_agree(&scene, SLOP);
}

#[test]
fn a_platform_drags_its_load() {
    let mut scene = with_gravity();
    let platform = Body::new(BodyKind::Kinematic, Vec2::ZERO, [slab()]);
    scene.add(platform.linear_velocity(Vec2::new(3.0, 0.2)));
    scene.add(dynamic([0.0, 0.5], brick()));
    assert_agree(&scene, CLOSE);
}

#[test]
fn units_push_each_other_and_a_crate() {
    let mut scene = Scene::default();
    for x in [0.0, 1.2] {
        let unit = dynamic([x, 0.0], circle()).fixed_rotation(true);
        scene.add_unit(unit, Goal::Velocity(2.0 * Vec2::X));
    }
    scene.add(dynamic([3.0, 0.0], Shape::square(2.0)).damping(2.0));
    assert_agree(&scene, CLOSE);
}
