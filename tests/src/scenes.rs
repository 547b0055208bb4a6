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
            "smash" | "spinner" | "tumbler" => 1,
            "joint_grid" => -7,
            _ => 0,
        };
        let bodies = recipe.scene(recipe.units, 0).bodies;
        let dynamic = bodies.iter().filter(|body| body.kind == BodyKind::Dynamic).count();
        assert_eq!(dynamic as isize, recipe.units as isize + extras, "{}", recipe.name);
    }
}

#[test]
fn the_classics_have_their_joints() {
    let joints = Recipe::CLASSICS.iter().map(|it| (it.name, it.scene(it.units, 0).joints.len()));
    let jointed: Vec<_> = joints.filter(|&(_, count)| count > 0).collect();
    assert_eq!(jointed, [("joint_grid", 19_800), ("rain", 10_000), ("spinner", 1), ("tumbler", 1)]);
    assert_eq!(Recipe::CLASSICS[0].name, "compounds");
}

#[test]
fn rain_fills_up_and_then_replaces_its_oldest_column() {
    let standard = scene("rain", 11_000);
    assert!(standard.waves.iter().map(|wave| wave.first_tick).eq((0..320).step_by(8)));
    assert_eq!(standard.bodies[0].shapes.len(), 5 * 501);

    let scene = scene("rain", 2 * 275);
    let mut stage = play(&scene, 160);
    assert_eq!((stage.world.bodies().count(), stage.world.joints().count()), (1 + 275, 250));
    (160..320).for_each(|tick| stage.tick(&scene, tick).unwrap());
    let oldest = stage.bodies[1];
    assert!(stage.transform(1).unwrap().position.y < 2.0);
    stage.control(&scene, 320).unwrap();
    assert!(stage.world.body(oldest).is_err());
    assert_eq!(stage.transform(1).unwrap().position, scene.bodies[1].position);
    assert_eq!((stage.world.bodies().count(), stage.world.joints().count()), (1 + 550, 500));
}

#[test]
fn churn_replaces_one_unit_in_a_hundred_where_it_stands() {
    let scene = scene("crowd_churn", 300);
    let mut stage = play(&scene, 10);
    let before = stage.clone();
    stage.control(&scene, 10).unwrap();
    let replaced = before.bodies.iter().filter(|&&id| stage.world.body(id).is_err()).count();
    assert_eq!((replaced, stage.world.bodies().count()), (3, 304));
    assert_eq!(stage.transforms().unwrap(), before.transforms().unwrap());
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
        let transforms = play(&scene, 180).transforms().unwrap();
        for (body, now) in scene.bodies.iter().zip(transforms) {
            let is_inside = scene.enclosure.is_none_or(|inside| inside.contains(now.position));
            assert!(now.position.is_finite(), "{}", recipe.name);
            assert!(is_inside || body.kind != BodyKind::Dynamic, "{}: {now:?}", recipe.name);
        }
    }
}
