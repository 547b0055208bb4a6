//! Stacks that are near to falling stand at least as still as Box2D's.

use physics::Vec2;
use throng_benches::Engine;
use throng_scenes::{Body, Scene, Shape, TIME_STEP};

use crate::{FAST_PATHS, cases, dynamic, fixed, max_deviation, slab, with_gravity};

/// Twenty seconds at 60 Hz.
const TICKS: u32 = 1200;

/// How far any body gets from where it started. Both engines recycle contacts, as they do by default.
fn sway(engine: Engine, scene: &Scene, mut clock: impl FnMut() -> f32) -> f32 {
    let mut simulation = engine.load(scene, 1).unwrap();
    let poses = (0..TICKS).flat_map(|_| {
        simulation.advance(clock()).unwrap();
        simulation.transforms().unwrap()
    });
    max_deviation(&poses.collect::<Vec<_>>(), scene.bodies.iter().map(Body::transform).cycle())
        .metres
}

#[track_caller]
fn assert_as_steady(scene: &Scene) {
    let [ours, theirs] =
        [Engine::Throng, Engine::Box2d].map(|engine| sway(engine, scene, || TIME_STEP));
    println!("Throng: {ours:.4} m, Box2D: {theirs:.4} m");
    assert!(theirs < 0.5, "it falls in Box2D");
    assert!(ours <= theirs + FAST_PATHS.metres, "a body moves {ours} m, and {theirs} m in Box2D");
}

/// With steps of random length, a stack falls on no more of ten such clocks than it does in Box2D.
#[test]
fn stacks_fall_no_more_often_under_a_changing_step() {
    let square = [1.0, 1.0];
    let scenes = [
        tower(8, square, 0.0),
        tower(12, square, 0.0),
        tower(20, square, 0.0),
        tower(12, square, 0.05),
        tower(12, [0.25, 0.25], 0.0),
        tower(25, [1.0, 0.3], 0.02),
        house_of_cards(3),
    ];
    let mut worse = Vec::new();
    for (index, scene) in scenes.iter().enumerate() {
        for [shortest, longest] in
            [[144.0, 30.0], [144.0, 20.0], [144.0, 10.0]].map(|it| it.map(f32::recip))
        {
            let [ours, theirs] = [Engine::Throng, Engine::Box2d].map(|engine| {
                let clocks = (0..10).map(fastrand::Rng::with_seed);
                let sways = clocks.map(|mut rng| {
                    sway(engine, scene, || shortest + (longest - shortest) * rng.f32())
                });
                sways.filter(|&sway| sway > 0.5 * scene.bodies.last().unwrap().position.y).count()
            });
            println!("Scene {index}, up to {longest:.3} s: {ours} falls, and {theirs} in Box2D");
            worse.extend((ours > theirs).then_some((index, longest)));
        }
    }
    assert_eq!(worse, []);
}

/// Each box is up to `offset` to the side.
fn tower(count: u32, [width, height]: [f32; 2], offset: f32) -> Scene {
    let (mut scene, mut rng) = (with_gravity(), fastrand::Rng::with_seed(1));
    scene.add(fixed([slab()]));
    for level in 0..count {
        let at = [offset * (2.0 * rng.f32() - 1.0), (level as f32 + 0.5) * height];
        scene.add(dynamic(at, Shape::rectangle(Vec2::ZERO, [width, height])));
    }
    scene
}

/// Cards of 40 cm by 2 mm lean on each other in pairs, and a level card joins each pair to the next.
fn house_of_cards(floors: u32) -> Scene {
    let mut scene = with_gravity();
    scene.add(fixed([slab().friction(0.7)]));
    let mut add = |x: f32, y: f32, degrees: f32| {
        let card = Shape::rectangle(Vec2::ZERO, [0.002, 0.4]).friction(0.7);
        scene.add(dynamic([x, y], card).angle(degrees.to_radians()));
    };
    for (floor, pair) in (0..floors).flat_map(|floor| (floor..floors).map(move |it| (floor, it))) {
        let (x, y) = (0.35 * pair as f32 - 0.175 * floor as f32, 0.18 + 0.37 * floor as f32);
        if pair + 1 < floors {
            add(x + 0.25, y + 0.185, 90.0);
        }
        add(x, y, -25.0);
        add(x + 0.175, y, 25.0);
    }
    scene
}

cases! {
    a_tower_of_15: assert_as_steady(&tower(15, [1.0, 1.0], 0.0));
    a_tower_of_30: assert_as_steady(&tower(30, [1.0, 1.0], 0.0));
    a_crooked_tower: assert_as_steady(&tower(20, [1.0, 1.0], 0.05));
    a_tower_of_small_boxes: assert_as_steady(&tower(12, [0.25, 0.25], 0.0));
    a_tower_of_slabs: assert_as_steady(&tower(25, [1.0, 0.3], 0.02));
    a_house_of_three_floors: assert_as_steady(&house_of_cards(3));
    a_house_of_five_floors: assert_as_steady(&house_of_cards(5));
}
