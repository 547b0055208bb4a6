use std::f32::consts::{FRAC_PI_4, SQRT_2};

use physics::{Aabb, Filter, RevoluteJoint, Vec2};
use throng_scenes::{Enclosure, Outline, Recipe, Shape};

use super::*;

fn at_start(scene: &Scene) -> Vec<Transform> {
    scene.bodies.iter().map(Body::transform).collect()
}

fn assert_near(value: f32, expected: f32) {
    assert!((value - expected).abs() < 1e-5, "{value} is not {expected}");
}

#[test]
fn overlap_is_the_shortest_move_that_parts_two_shapes() {
    let place = |shape: Shape, position: [f32; 2], angle| {
        Convex::parts(&shape.outline, Transform::new(position, angle)).remove(0)
    };
    let square = place(Shape::square(2.0), [0.0, 0.0], 0.0);
    let floor = Shape::new(Outline::Segment(Vec2::NEG_X, Vec2::X));
    for (other, depth) in [
        (place(Shape::circle(0.5), [1.25, 0.0], 0.0), 0.25),
        (place(Shape::circle(0.5), [0.0, 0.75], 0.0), 0.75),
        (place(Shape::circle(0.6), [1.3, 1.4], 0.0), 0.1),
        (place(Shape::square(2.0), [2.0, 0.0], FRAC_PI_4), SQRT_2 - 1.0),
        (place(Shape::square(2.0), [0.5, 2.5], 0.0), -0.5),
        (place(Shape::capsule([0.0, 0.0], [0.0, 3.0], 0.5), [1.3, 0.0], 0.0), 0.2),
        (place(Shape::capsule([-3.0, 0.0], [3.0, 0.0], 0.5), [0.0, 0.8], 0.0), 0.7),
        (place(Shape::rounded_rectangle([2.0, 2.0], 0.6), [2.3, 2.4], 0.0), 0.1),
        (place(floor, [0.0, -0.9], 0.0), 0.1),
    ] {
        assert_near(square.overlap(&other), depth);
        assert_near(other.overlap(&square), depth);
    }
}

#[test]
fn overlaps_and_escapes_are_counted() {
    let mut scene = Scene::default();
    scene.enclosure = Some(Enclosure::Box(Aabb::around(Vec2::ZERO, 10.0)));
    for (x, radius) in [(0.0, 0.5), (0.9, 0.5), (3.2, 2.0), (11.0, 0.5)] {
        scene.add(Body::new(BodyKind::Dynamic, [x, 0.0], [Shape::circle(radius)]));
    }
    let quality = Quality::measure(&scene, &at_start(&scene));
    assert_near(quality.mean_overlap, 0.3);
    assert_near(quality.max_overlap, 0.4);
    assert_eq!((quality.escaped, quality.sink), (1, None));
}

#[test]
fn a_chain_counts_once_for_each_shape_that_overlaps_it() {
    let mut scene = Scene::default();
    let room = [[0.0, 0.0], [0.0, 9.0], [9.0, 9.0], [9.0, 0.0], [6.0, 0.0], [3.0, 0.0]];
    let walls = Shape::new(Outline::Loop(room.map(Vec2::from).into()));
    scene.add(Body::new(BodyKind::Static, Vec2::ZERO, [walls]));
    // The first two reach across a vertex. The depths are 0.2, 0.1 and 0.6 radii.
    scene.add(Body::new(BodyKind::Dynamic, [3.1, 0.4], [Shape::circle(0.5)]));
    let vehicle = Shape::rectangle(Vec2::ZERO, [1.0, 0.8]);
    scene.add(Body::new(BodyKind::Dynamic, [6.0, 0.36], [vehicle]));
    let turned = Body::new(BodyKind::Dynamic, [0.5 * SQRT_2 - 0.3, 5.0], [Shape::square(1.0)]);
    scene.add(turned.angle(FRAC_PI_4));
    let quality = Quality::measure(&scene, &at_start(&scene));
    assert_near(quality.mean_overlap, 0.3);
    assert_near(quality.max_overlap, 0.6);
}

#[test]
fn a_unit_in_the_rock_of_the_maze_has_escaped() {
    let scene = Recipe::named("crowd_maze").unwrap().scene(10, 0);
    let Outline::Loop(points) = &scene.bodies[0].shapes[0].outline else { panic!("no chain") };
    let (middle, inward) = (points[0].midpoint(points[1]), (points[1] - points[0]).perp());
    for (depth, escaped) in [(-0.1, 0), (0.1, 1)] {
        let mut transforms = at_start(&scene);
        transforms[scene.units[0].body].position = middle + depth * inward;
        assert_eq!(Quality::measure(&scene, &transforms).escaped, escaped);
    }
}

#[test]
fn joints_are_judged_by_their_gaps_and_what_does_not_collide_may_overlap() {
    let mut scene = Scene::default();
    let ghost = Shape::circle(1.0).filter(Filter::default().mask(0));
    for shape in [Shape::circle(1.0), Shape::circle(1.0), ghost] {
        scene.add(Body::new(BodyKind::Dynamic, Vec2::ZERO, [shape]));
    }
    scene.join([1, 0], Vec2::X, RevoluteJoint::default());
    let turned_by = |angle| {
        let mut transforms = at_start(&scene);
        transforms[1] = Transform::new(Vec2::ZERO, angle);
        Quality::measure(&scene, &transforms)
    };
    assert_near(turned_by(2.0 * FRAC_PI_4).joint_gap.unwrap(), SQRT_2);
    assert_eq!(turned_by(0.0).max_overlap, 0.0);
    assert!(turned_by(0.012).shortfalls(&turned_by(0.01)).is_empty());
    assert_eq!(turned_by(0.013).shortfalls(&turned_by(0.01)), ["joint gap"]);
}

#[test]
fn a_stack_is_judged_by_its_top() {
    let scene = Recipe::named("large_pyramid").unwrap().scene(10, 0);
    let sunk_by = |drop: f32| {
        let mut transforms = at_start(&scene);
        transforms.last_mut().unwrap().position.y -= drop;
        Quality::measure(&scene, &transforms)
    };
    assert_eq!(sunk_by(0.25).sink, Some(0.25));
    assert!(sunk_by(0.24).shortfalls(&sunk_by(0.2)).is_empty());
    assert_eq!(sunk_by(0.26).shortfalls(&sunk_by(0.2)), ["sink"]);
}

#[test]
fn equal_quality_has_ratios_and_floors() {
    let quality = |mean_overlap, max_overlap, escaped| Quality {
        mean_overlap,
        max_overlap,
        escaped,
        ..Quality::default()
    };
    let reference = quality(0.02, 0.2, 0);
    assert!(quality(0.024, 0.39, 0).shortfalls(&reference).is_empty());
    assert!(quality(0.004, 0.09, 0).shortfalls(&Quality::default()).is_empty());
    let all = ["escapes", "mean overlap", "max overlap"];
    assert_eq!(quality(0.026, 0.41, 1).shortfalls(&reference), all);
}

#[test]
fn every_scene_starts_apart_and_inside_its_walls() {
    // The spinner alone is meant to start overlapping.
    for recipe in
        Recipe::ALL.iter().chain(Recipe::DIAGONAL_WALLS).filter(|recipe| recipe.name != "spinner")
    {
        for units in [1, 2, 99, 100, 250, 1234, recipe.units.min(10_000)] {
            let scene = recipe.scene(units, 3);
            let quality = Quality::measure(&scene, &at_start(&scene));
            // Marchers come closest: a pitch of 1.3 less two jitters of 0.16 is 0.04 radii short.
            assert!(quality.max_overlap <= 0.04, "{} of {units}: {quality:?}", recipe.name);
            assert!(quality.joint_gap < Some(1e-4), "{} of {units}: {quality:?}", recipe.name);
            assert_eq!(quality.escaped, 0, "{} of {units}", recipe.name);
        }
    }
}
