//! The shared scenes are what their names and sizes say.

use physics::{Vec2, WorldDef};
use throng_scenes::{BodyKind, Outline, Recipe, Scene, Simulation, Stage, TIME_STEP};

fn scene(name: &str, units: usize) -> Scene {
    Recipe::named(name).unwrap().scene(units, 0)
}

fn play(scene: &Scene, ticks: u32) -> Stage {
    let mut stage = Stage::new(scene, WorldDef::default()).unwrap();
    (0..ticks).for_each(|tick| stage.tick(scene, tick).unwrap());
    stage
}

#[test]
fn scenes_have_their_standard_sizes() {
    for recipe in Recipe::ALL {
        let extras = match recipe.name {
            "crowd_crates" | "crowd_rts" => 200,
            "smash" => 1,
            _ => 0,
        };
        let bodies = recipe.scene(recipe.units, 0).bodies;
        let dynamic = bodies.iter().filter(|body| body.kind == BodyKind::Dynamic).count();
        assert_eq!(dynamic, recipe.units + extras, "{}", recipe.name);
    }
}

#[test]
fn the_seed_alone_decides_a_crowd() {
    for recipe in Recipe::ALL.iter().filter(|recipe| recipe.name.starts_with("crowd")) {
        assert_eq!(recipe.scene(300, 1), recipe.scene(300, 1));
        assert_ne!(recipe.scene(300, 1), recipe.scene(300, 2));
    }
}

#[test]
fn one_in_a_hundred_is_a_giant_or_a_walker() {
    for units in [100, 1234, 10_000] {
        let mixed = scene("crowd_mixed", units);
        let giant = Outline::Circle { radius: 2.0 };
        let giants = mixed.bodies.iter().filter(|body| body.shapes[0].outline == giant).count();
        assert_eq!((mixed.units.len(), giants), (units, units / 100));
    }
    let idle = scene("crowd_idle", 10_000);
    assert_eq!(idle.units.len(), 100);
    assert_eq!(idle.bodies.iter().filter(|body| !body.awake).count(), 9_900);
}

#[test]
fn a_unit_speeds_up_at_its_limit_and_then_holds_its_pace() {
    let scene = scene("crowd_march", 1);
    for (ticks, speed) in [(6, 6.0 * 10.0 * TIME_STEP), (60, 3.0)] {
        let stage = play(&scene, ticks);
        let velocity = stage.world.body(stage.bodies[0]).unwrap().linear_velocity();
        assert!(velocity.abs_diff_eq(speed * Vec2::X, 1e-4), "{velocity}");
    }
}

#[test]
fn the_plough_follows_its_path() {
    let scene = scene("junkyard", 1);
    let position = play(&scene, 60).transform(scene.movers[0].body).unwrap().position;
    assert!(position.abs_diff_eq(60.0 * libm::sinf(0.2) * Vec2::X, 1e-3), "{position}");
}

#[test]
fn every_scene_plays_within_its_walls() {
    for recipe in Recipe::ALL {
        let scene = recipe.scene(200, 0);
        let transforms = play(&scene, 180).transforms(&scene).unwrap();
        for (body, now) in scene.bodies.iter().zip(transforms) {
            let is_inside = scene.enclosure.is_none_or(|inside| inside.contains(now.position));
            assert!(now.position.is_finite(), "{}", recipe.name);
            assert!(is_inside || body.kind != BodyKind::Dynamic, "{}: {now:?}", recipe.name);
        }
    }
}
