//! Custom filters, pre-solve and material mixing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use physics::*;

use crate::support::*;

#[test]
fn a_custom_filter_decides_for_the_shapes_that_opt_in() -> Outcome {
    let rivals = Hooks::default().custom_filter(|a, b| a.user_data != b.user_data);
    for (opts_in, team, collides) in [(true, 1, false), (true, 2, true), (false, 1, true)] {
        let mut world = World::new(&weightless())?;
        world.set_hooks(rivals.clone());
        let runner = unit([0.0, 0.0]).linear_velocity([4.0, 0.0]);
        let runner = world.add(&runner, &smooth().user_data(1).custom_filter(opts_in), circle(0.5));
        world.add(&unit([2.0, 0.0]), &smooth().user_data(team), circle(0.5));
        assert_eq!(world.counters().discs, 2);
        world.run(60);
        assert_near(world.velocity(runner).x, if collides { 2.0 } else { 4.0 }, 0.05);
    }
    Ok(())
}

#[test]
fn new_hooks_apply_to_sleeping_contacts_and_to_clones() -> Outcome {
    fn is_shareable(_: &(impl Clone + Send + Sync)) {}
    let mut world = World::new(&WorldDef::default())?;
    world.add_ground(&smooth().custom_filter(true));
    let body = world.add(&unit([0.0, 0.5]), &smooth(), circle(0.5));
    world.run(60);
    let hash = world.state_hash();
    world.set_hooks(Hooks::default().custom_filter(|_, _| false));
    assert_ne!(world.state_hash(), hash);
    is_shareable(&world);
    let mut clone = world.clone();
    clone.run(30);
    assert_near(clone.at(body).y, 0.5 - 1.25, 0.05);
    Ok(())
}

#[test]
fn a_one_way_platform_holds_only_from_above() -> Outcome {
    let bodies: [(_, Geometry); 2] = [(true, circle(0.25).into()), (false, block(0.5, 0.5).into())];
    // The faster jump needs continuous collision on the way up and on the way down.
    for ((is_locked, geometry), speed) in bodies.into_iter().flat_map(|it| [(it, 8.0), (it, 40.0)])
    {
        let mut world = World::new(&WorldDef::default())?;
        world
            .set_hooks(Hooks::default().pre_solve(|it| it.normal.y > 0.9 && it.separation > -0.05));
        world.add(&fixed([0.0, 2.0]), &smooth().pre_solve(true), block(10.0, 0.1));
        let jumper = dynamic([0.0, 0.0]).linear_velocity([0.0, speed]).fixed_rotation(is_locked);
        let jumper = world.add(&jumper, &smooth(), geometry);
        world.run(45);
        assert_near(world.velocity(jumper).y, speed - 7.5, 0.01);
        world.run(500);
        assert_near(world.at(jumper), [0.0, 2.3], 0.01);
    }
    Ok(())
}

#[test]
fn a_friction_hook_sets_the_stopping_distance() -> Outcome {
    for (answer, distance) in [(0.25, 5.0), (f32::NAN, 15.0), (-1.0, 15.0)] {
        let mut world = World::new(&WorldDef::default())?;
        world.add_ground(&ShapeDef::default());
        let body = unit([0.0, 0.5]).linear_velocity([5.0, 0.0]);
        let body = world.add(&body, &ShapeDef::default(), circle(0.5));
        world.set_hooks(Hooks::default().friction(move |_, _| answer));
        world.run(180);
        assert_near(world.at(body).x, distance, 0.1);
    }
    Ok(())
}

#[test]
fn a_restitution_hook_applies_between_units() -> Outcome {
    let mut world = World::new(&weightless())?;
    let rubber = smooth().material(SurfaceMaterial::default().user_material(2));
    world.add(&unit([0.0, 0.0]).linear_velocity([4.0, 0.0]), &rubber, circle(0.5));
    let struck = world.add(&unit([2.0, 0.0]), &rubber, circle(0.5));
    let by_kind =
        |a: &SurfaceMaterial, b: &SurfaceMaterial| (a.user_material + b.user_material) as f32 / 8.0;
    world.set_hooks(Hooks::default().restitution(by_kind));
    world.run(60);
    assert_near(world.velocity(struck).x, 4.0 * 1.5 / 2.0, 0.05);
    assert_eq!(world.counters().discs, 2);
    Ok(())
}

#[test]
fn an_allowed_contact_lasts_until_an_edit() -> Outcome {
    let supports: [Geometry; 2] = [circle(0.5).into(), block(1.0, 1.0).into()];
    for (path, support) in PATHS.into_iter().flat_map(|path| supports.map(|it| (path, it))) {
        let mut world =
            World::new(&WorldDef::default().enable_disc_path(path).enable_sleep(false))?;
        let allows = Arc::new(AtomicBool::new(true));
        let answer = allows.clone();
        world.set_hooks(Hooks::default().custom_filter(move |_, _| answer.load(Relaxed)));
        world.add_ground(&smooth());
        world.add(&unit([0.0, 0.5]), &smooth(), support);
        let top = world.add(&unit([0.0, 1.5]), &smooth().custom_filter(true), circle(0.5));
        world.run(10);
        allows.store(false, Relaxed);
        world.run(30);
        assert_near(world.at(top).y, 1.5, 0.01);
        world.body_mut(top)?.set_transform([0.0, 1.5], 0.0)?;
        world.run(60);
        assert_near(world.at(top).y, 1.5 - 5.0, 0.05);
    }
    Ok(())
}

#[test]
fn a_heap_that_a_custom_filter_lets_overlap_still_meets_a_rival() -> Outcome {
    let mut world = World::new(&weightless().enable_sleep(false))?;
    world.set_hooks(Hooks::default().custom_filter(|a, b| a.user_data + b.user_data == 3));
    let mut add = |x: f32, user_data: u64| {
        world.add(&unit([x, 0.1]), &smooth().custom_filter(true).user_data(user_data), circle(0.5))
    };
    let first = add(0.1, 1);
    let ghosts: Vec<_> = (0..200).map(|_| add(0.1, 0)).collect();
    let last = add(0.2, 2);
    world.run(60);
    assert!(world.at(first).distance(world.at(last)) > 0.98);
    assert!(ghosts.iter().all(|&ghost| world.at(ghost) == Vec2::splat(0.1)));
    Ok(())
}

/// A blow at 45° with a friction of 0.25 gives a quarter as much speed across the normal as along it.
#[test]
fn mixing_hooks_apply_to_every_kind_of_contact_of_a_disc() -> Outcome {
    let targets: [(BodyDef, Geometry); 3] = [
        (unit([1.0, 0.0]), circle(0.5).into()),
        (unit([1.0, 0.0]), block(1.0, 1.0).into()),
        (fixed([1.0, 0.0]), block(1.0, 9.0).into()),
    ];
    for (def, geometry) in targets {
        let marked =
            |mark| smooth().material(SurfaceMaterial::default().friction(0.0).user_material(mark));
        let by_marks = |value: f32| {
            move |a: &SurfaceMaterial, b: &SurfaceMaterial| {
                if (a.user_material, b.user_material) == (1, 2) { value } else { 0.0 }
            }
        };
        let play = |hooks: Hooks| -> Result<[Vec2; 2], Error> {
            let mut world = World::new(&weightless())?;
            world.set_hooks(hooks);
            let cue =
                world.add(&unit([0.0, 0.0]).linear_velocity([2.0, 2.0]), &marked(1), circle(0.5));
            let target = world.add(&def, &marked(2), geometry);
            world.run(1);
            assert!(world.counters().discs >= 1);
            world.validate()?;
            Ok([world.velocity(cue), world.velocity(target)])
        };
        let [cue, _] = play(Hooks::default().friction(by_marks(0.25)))?;
        assert_near((2.0 - cue.y) / (2.0 - cue.x), 0.25, 0.01);
        let [cue, target] = play(Hooks::default().restitution(by_marks(0.5)))?;
        assert_near(target.x - cue.x, 1.0, 0.01);
    }
    Ok(())
}

#[test]
fn a_hooked_crowd_has_one_future_through_workers_and_snapshots() -> Outcome {
    let hooks = Hooks::default()
        .custom_filter(|a, b| (a.user_data + b.user_data) % 5 != 0)
        .friction(|a, b| 0.1 * (a.user_material + b.user_material) as f32);
    let mut world = World::new(&weightless())?;
    world.set_hooks(hooks.clone());
    for index in 0..2000u64 {
        let at =
            Vec2::new((index % 50) as f32 - 24.5, (index / 50) as f32 + 0.01 * (index % 7) as f32);
        let material = SurfaceMaterial::default().user_material(index % 3);
        let shape = smooth().material(material).custom_filter(index % 2 == 0).user_data(index);
        world.add(&dynamic(at).linear_velocity([-at.x.signum(), 0.0]), &shape, circle(0.5));
    }
    world.run(10);
    let mut twin = World::new(&weightless().workers(2))?;
    twin.set_hooks(hooks);
    twin.restore(&world.snapshot())?;
    world.run(20);
    twin.run(20);
    assert_eq!((world.state_hash(), world.counters().discs), (twin.state_hash(), 2000));
    Ok(())
}
