//! The same calls give the same bits.

use physics::*;

use crate::support::*;

/// Discs, boxes and capsules that tumble into a pit, some bouncy, some to be destroyed.
fn tumble(def: &WorldDef) -> Result<(World, Vec<BodyId>), Error> {
    let (mut world, mut rng) = (World::new(def)?, fastrand::Rng::with_seed(9));
    world.add(
        &fixed([0.0, 0.0]),
        &ShapeDef::default(),
        HalfPlane::from_points([1.0, 1.0], [0.0, 0.0])?,
    );
    world.add(
        &fixed([0.0, 0.0]),
        &ShapeDef::default(),
        HalfPlane::from_points([0.0, 0.0], [-1.0, 1.0])?,
    );
    let capsule = Capsule::new([-0.2, 0.0], [0.2, 0.0], 0.2)?;
    let bodies = (0..400).map(|i| {
        let at = [(i % 20) as f32 - 10.0 + 0.1 * rng.f32(), 12.0 + (i / 20) as f32];
        let shape = ShapeDef::default()
            .friction(rng.f32())
            .restitution(0.4 * rng.f32())
            .contact_events(true);
        match i % 7 {
            0 => world.add(&dynamic(at).angle(rng.f32()), &shape, block(0.7, 0.5)),
            1 => world.add(&dynamic(at), &shape, capsule),
            _ => world.add(&unit(at), &shape, circle(0.1 + 0.35 * rng.f32())),
        }
    });
    let bodies = bodies.collect();
    Ok((world, bodies))
}

#[test]
fn every_instruction_set_gives_the_same_bits() -> Outcome {
    let mut hashes = Vec::new();
    for level in SimdLevel::available() {
        let (mut world, _) = tumble(&WorldDef::default().simd_level(level))?;
        assert_eq!(world.simd_level(), level);
        world.run(300);
        hashes.push(world.state_hash());
    }
    assert!(hashes.iter().all(|&hash| hash == hashes[0]), "{hashes:x?}");
    Ok(())
}

#[test]
fn a_clone_has_the_same_future_and_issues_the_same_ids() -> Outcome {
    let (mut world, bodies) = tumble(&WorldDef::default())?;
    world.run(150);
    world.destroy_body(bodies[399])?;
    let mut twin = world.clone();
    for &doomed in &bodies[..100] {
        let [a, b] = [&mut world, &mut twin].map(|world| {
            world.destroy_body(doomed).unwrap();
            let new = world.add(&unit([0.0, 30.0]), &ShapeDef::default(), circle(0.3));
            world.run(2);
            (new, world.state_hash(), world.contact_events().end().to_vec())
        });
        assert_eq!(a, b);
    }
    Ok(())
}

#[test]
fn the_hash_notices_the_smallest_change() -> Outcome {
    let (mut world, bodies) = tumble(&WorldDef::default())?;
    world.run(10);
    let mut twin = world.clone();
    let velocity = twin.velocity(bodies[5]);
    twin.body_mut(bodies[5])?.set_linear_velocity([velocity.x, velocity.y.next_up()])?;
    assert_ne!(world.state_hash(), twin.state_hash());
    Ok(())
}

#[test]
fn steps_of_no_time_change_nothing() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    world.add_ground(&smooth());
    let stack = [0.5, 1.5, 2.5]
        .map(|y| world.add(&dynamic([0.0, y]), &smooth().contact_events(true), block(1.0, 1.0)));
    let mut twin = world.clone();
    for _ in 0..120 {
        for world in [&mut world, &mut twin] {
            world.body_mut(stack[2])?.apply_force_to_center([0.0, -1.0])?;
        }
        twin.step(0.0, 4)?;
        assert!(twin.contact_events().begin().is_empty());
        twin.run(1);
        world.run(1);
        assert_eq!(world.state_hash(), twin.state_hash());
    }
    Ok(())
}

#[test]
fn a_world_can_be_shared_between_threads() {
    fn assert_shareable<T: Clone + Send + Sync>() {}
    assert_shareable::<World>();
    assert_eq!([size_of::<BodyId>(), size_of::<ShapeId>(), size_of::<JointId>()], [8; 3]);
}
