//! Custom filters, pre-solve and material mixing.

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
        assert_eq!(world.counters().discs, 2 - usize::from(opts_in));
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
    world.set_hooks(Hooks::default());
    assert_eq!(world.counters().discs, 2);
    Ok(())
}
