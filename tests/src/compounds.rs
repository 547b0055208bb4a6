//! A body of many shapes has the right mass and size after each edit, though it is not summed afresh.

use physics::*;

use crate::support::*;

/// The unit square that is `index` metres along the x axis.
fn tile(index: u32) -> Polygon {
    block(1.0, 1.0).transformed(Transform::new([index as f32, 0.0], 0.0)).unwrap()
}

fn bar(world: &mut World, length: u32) -> Result<(BodyId, Vec<ShapeId>), Error> {
    let body = world.create_body(&dynamic([0.0, 0.0]))?;
    let tiles = (0..length).map(|index| world.create_shape(body, &smooth(), tile(index)));
    Ok((body, tiles.collect::<Result<_, _>>()?))
}

#[track_caller]
fn assert_is_bar(world: &World, body: BodyId, length: usize, density: f32) {
    let (data, length) = (world.body(body).unwrap().mass_data(), length as f32);
    let inertia = density * length * (length * length + 1.0) / 12.0;
    assert_near(data.mass, density * length, 1e-6 * data.mass);
    assert_near(data.center, [0.5 * (length - 1.0), 0.0], 1e-6 * length);
    assert_near(data.rotational_inertia, inertia, 1e-5 * inertia);
}

#[test]
fn a_bar_of_tiles_has_a_bars_mass_as_it_is_changed_and_shortened() -> Outcome {
    let mut world = World::new(&weightless())?;
    let (body, mut tiles) = bar(&mut world, 300)?;
    assert_is_bar(&world, body, 300, 1.0);
    tiles.iter().try_for_each(|&it| world.shape_mut(it)?.set_density(3.0))?;
    while tiles.len() > 1 {
        world.destroy_shape(tiles.pop().unwrap())?;
        assert_is_bar(&world, body, tiles.len(), 3.0);
        world.run(u32::from(tiles.len() % 100 == 0));
    }
    Ok(())
}

#[test]
fn a_vastly_heavier_shape_leaves_no_trace() -> Outcome {
    let mut world = World::new(&weightless())?;
    let (body, _) = bar(&mut world, 100)?;
    let before = world.body(body)?.mass_data();
    let weight = world.create_shape(body, &smooth().density(1e17), tile(1_000))?;
    assert_near(world.body(body)?.local_center(), [1_000.0, 0.0], 1e-3);
    world.destroy_shape(weight)?;
    assert_eq!(world.body(body)?.mass_data(), before);
    Ok(())
}

#[test]
fn edits_while_it_is_static_or_has_a_given_mass_still_count() -> Outcome {
    let mut world = World::new(&weightless())?;
    let (body, mut tiles) = bar(&mut world, 100)?;
    world.body_mut(body)?.set_type(BodyType::Static)?;
    world.destroy_shape(tiles.pop().unwrap())?;
    world.body_mut(body)?.set_type(BodyType::Dynamic)?;
    assert_is_bar(&world, body, 99, 1.0);
    world.body_mut(body)?.set_mass_data(MassData { mass: 1.0, ..MassData::default() })?;
    world.create_shape(body, &smooth(), tile(99))?;
    assert_is_bar(&world, body, 100, 1.0);
    Ok(())
}

#[test]
fn a_world_restored_between_two_edits_has_the_same_future() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    world.add(&fixed([3.0, -1.2]), &smooth(), block(1.0, 1.0));
    let (body, tiles) = bar(&mut world, 80)?;
    world.body_mut(body)?.set_angular_velocity(0.5)?;
    let (mut rng, mut twin) = (fastrand::Rng::with_seed(1), world.clone());
    for (index, &tile) in tiles.iter().enumerate().skip(10) {
        if index % 7 == 0 {
            twin.restore(&world.snapshot())?;
        }
        let density = rng.f32();
        for world in [&mut world, &mut twin] {
            world.shape_mut(tiles[index % 10])?.set_density(density)?;
            world.destroy_shape(tile)?;
            world.run(u32::from(index % 5 == 0));
        }
        assert_eq!(twin.state_hash(), world.state_hash());
    }
    Ok(())
}

#[test]
fn the_next_step_knows_how_far_it_reaches() -> Outcome {
    let mut world = World::new(&weightless())?;
    let (body, _) = bar(&mut world, 100)?;
    world.run(1);
    (100..200).try_for_each(|it| world.create_shape(body, &smooth(), tile(it)).map(drop))?;
    // Its ends move at 0.07 m/s, above the sleep threshold. At its old length they would not.
    world.body_mut(body)?.set_angular_velocity(0.0007)?;
    world.run(60);
    assert!(world.awake(body));
    Ok(())
}
