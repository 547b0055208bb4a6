//! A character that moves by planes and casts.

use physics::*;

use crate::support::*;

/// It stands 2 high, with its origin at its feet.
fn character() -> Capsule {
    Capsule::new([0.0, 0.5], [0.0, 1.5], 0.5).unwrap()
}

fn slide(world: &World, mut position: Vec2, by: impl Into<Vec2>) -> Vec2 {
    let (target, any) = (position + by.into(), QueryFilter::default());
    for _ in 0..5 {
        let contacts = world.collide_mover(character(), position, &any).unwrap();
        let mut planes: Vec<_> = contacts.map(|contact| contact.plane).collect();
        let way = solve_planes(target - position, &mut planes, world.tolerance()).translation;
        position += way * world.cast_mover(character(), position, way, &any).unwrap();
    }
    position
}

#[test]
fn planes_face_the_character_on_both_paths() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let ground = world.add_ground(&smooth());
        let other = world.add(&unit([0.9, 1.0]), &smooth().user_data(7), circle(0.5));
        world.add(&unit([-1.1, 1.0]), &smooth(), circle(0.5));
        world.run(1);
        let mut contacts: Vec<_> =
            world.collide_mover(character(), [0.0, 0.01], &QueryFilter::default())?.collect();
        contacts.sort_by_key(|contact| contact.shape);
        let expected =
            [(ground, 0, Vec2::Y, 0.01, [0.0, 0.0]), (other, 7, Vec2::NEG_X, -0.1, [0.4, 1.0])];
        assert_eq!(contacts.len(), expected.len());
        for (contact, (body, user_data, normal, gap, point)) in contacts.iter().zip(expected) {
            assert_eq!((contact.body, contact.user_data), (body, user_data));
            assert_near(contact.plane.normal(), normal, 1e-5);
            assert_near(contact.plane.separation(), gap, 1e-5);
            assert_near(contact.point, point, 1e-5);
        }
    }
    Ok(())
}

#[test]
fn a_character_runs_over_seams_and_stops_at_a_thin_wall() -> Outcome {
    for start in [0.0, 3000.0] {
        let mut world = World::new(&weightless())?;
        for tile in 0..40 {
            world.add(&fixed([start + tile as f32, -0.5]), &smooth(), block(1.0, 1.0));
        }
        world.add(&fixed([start + 35.0, 0.0]), &smooth(), Segment::new([0.0, 0.0], [0.0, 9.0])?);
        let mut position = Vec2::new(start, 0.3);
        for _ in 0..240 {
            position = slide(&world, position, [0.125, -0.05]);
        }
        assert_near(position, [start + 30.0, 0.0], 0.006);
        assert_near(slide(&world, position, [100.0, -1.0]), [start + 34.5, 0.0], 0.006);
    }
    Ok(())
}

#[test]
fn a_character_that_starts_in_the_ground_gets_out() -> Outcome {
    let mut world = World::new(&weightless())?;
    world.add_ground(&smooth());
    assert_near(slide(&world, Vec2::new(0.0, -0.3), [1.0, 0.0]), [1.0, 0.0], 1e-3);
    assert!(world.cast_mover(character(), Vec2::NAN, Vec2::X, &QueryFilter::default()).is_err());
    assert!(world.collide_mover(character(), Vec2::NAN, &QueryFilter::default()).is_err());
    Ok(())
}
