//! The contacts that a body reports must bear the loads that statics gives them.

use physics::*;

use super::random_world::for_each_state;
use crate::support::*;

fn between(world: &World, body: BodyId, other: BodyId) -> Option<ContactData> {
    world.contact_between(world.shape_of(body), world.shape_of(other)).unwrap()
}

#[test]
fn each_unit_of_a_column_bears_those_above_it_awake_asleep_and_woken() -> Outcome {
    for path in PATHS {
        let mut world =
            World::new(&WorldDef::default().enable_disc_path(path).enable_sleep(false))?;
        let masses = [3.0, 1.0, 2.0, 0.5];
        let mut column = vec![world.add_ground(&smooth())];
        for (level, mass) in masses.into_iter().enumerate() {
            let shape = smooth().density(mass * UNIT_DENSITY).user_data(level as u64);
            column.push(world.add(&unit([0.0, 0.5 + level as f32]), &shape, circle(0.5)));
        }
        assert_eq!(world.body(column[2])?.contacts().count(), 0);

        let check = |world: &World| {
            for (level, pair) in column.windows(2).enumerate() {
                let weight = 10.0 * masses[level..].iter().sum::<f32>();
                let up = between(world, pair[0], pair[1]).unwrap();
                assert_eq!((up.other_body, up.other_user_data), (pair[1], level as u64));
                assert_near(up.normal, Vec2::Y, 1e-5);
                assert_near(up.force, [0.0, weight], 0.01 * weight);
                let [point] = up.points() else { panic!("{up:?}") };
                assert_near(point.normal_impulse, weight * DT / 4.0, 1e-4 * weight);
                assert_near(point.point, [0.0, level as f32], 0.01);
                assert_eq!(between(world, pair[1], pair[0]).unwrap().force, -up.force);
            }
            let counts = column.iter().map(|&body| world.body(body).unwrap().contacts().count());
            assert!(counts.eq([1, 2, 2, 2, 1]));
        };
        world.run(120);
        check(&world);
        world.enable_sleep(true);
        world.run(60);
        assert!(!world.awake(column[1]));
        check(&world);
        world.body_mut(column[1])?.set_awake(true);
        check(&world);

        world.body_mut(column[4])?.set_transform([5.0, 9.0], 0.0)?;
        world.shape_mut(world.shape_of(column[3]))?.set_levels(Levels::UPPER);
        world.destroy_body(column[0])?;
        let counts = column[1..].iter().map(|&body| world.body(body).unwrap().contacts().count());
        assert!(counts.eq([1, 1, 0, 0]));
    }
    Ok(())
}

#[test]
fn friction_holds_a_box_against_slanted_gravity() -> Outcome {
    let mut world = World::new(&WorldDef::default().gravity([2.0, -10.0]))?;
    let ground = world.add_ground(&ShapeDef::default());
    let cargo = world.add(&dynamic([0.0, 0.5]), &ShapeDef::default(), block(1.0, 1.0));
    world.run(120);
    let contact = between(&world, ground, cargo).unwrap();
    assert_near(contact.force, [-2.0, 10.0], 0.05);
    // Moments about the middle of the base: the corner downhill bears 6 N, the other 4 N.
    assert_eq!(contact.points().len(), 2);
    for point in contact.points() {
        assert_near(point.normal_impulse * 4.0 / DT, 5.0 + 2.0 * point.point.x, 0.05);
    }
    Ok(())
}

#[test]
fn friction_between_units_is_reported() -> Outcome {
    for path in PATHS {
        let mut world =
            World::new(&WorldDef::default().gravity([1.0, -10.0]).enable_disc_path(path))?;
        let rough = ShapeDef::default().density(UNIT_DENSITY);
        world.add_ground(&rough);
        let [low, high] = [0.5, 1.5].map(|y| world.add(&unit([0.0, y]), &rough, circle(0.5)));
        world.run(30);
        assert_near(between(&world, low, high).unwrap().force, [-1.0, 10.0], 0.05);
    }
    Ok(())
}

#[test]
fn rolling_resistance_holds_a_wheel_against_slanted_gravity() -> Outcome {
    let mut world = World::new(&WorldDef::default().gravity([0.5, -10.0]))?;
    let ground = world.add_ground(&ShapeDef::default());
    let material = SurfaceMaterial::default().rolling_resistance(0.1);
    let shape = ShapeDef::default().material(material).density(UNIT_DENSITY);
    let wheel = world.add(&dynamic([0.0, 0.5]), &shape, circle(0.5));
    world.run(30);
    let torque = |body, other| between(&world, body, other).unwrap().rolling_impulse * 4.0 / DT;
    // Half a newton pulls at the hub, half a metre above the ground.
    assert_near(torque(ground, wheel), 0.25, 0.01);
    assert_eq!(torque(wheel, ground), -torque(ground, wheel));
    Ok(())
}

#[test]
fn a_shape_lists_every_contact_that_it_has() {
    let mut total = 0;
    for_each_state(|scene| {
        let world = &scene.world;
        for shape in world.shapes() {
            let mut listed: Vec<_> = shape.contacts().collect();
            listed.sort_by_key(|contact| contact.other_shape);
            let with = |other: ShapeRef| world.contact_between(shape.id(), other.id()).unwrap();
            assert_eq!(listed, world.shapes().filter_map(with).collect::<Vec<_>>());
            assert!(listed.iter().all(|contact| contact.force.is_finite()));
            total += listed.len();
        }
    });
    assert!(total > 1000, "only {total} contacts");
}

#[test]
fn an_upright_capsule_touches_with_its_foot_alone() -> Result<(), Error> {
    let mut world = World::new(&WorldDef::default())?;
    let ground = world.create_body(&BodyDef::default().position([0.0, -1.0]))?;
    world.create_shape(ground, &ShapeDef::default(), Polygon::make_square(1.0)?)?;
    let hero = BodyDef::new(BodyType::Dynamic).position([0.0, 0.6]).fixed_rotation(true);
    let hero = world.create_body(&hero)?;
    world.create_shape(hero, &ShapeDef::default(), Capsule::new([0.0, -0.3], [0.0, 0.3], 0.3)?)?;
    (0..20).try_for_each(|_| world.step(1.0 / 60.0, 4))?;

    let hero = world.body(hero)?;
    let contact = hero.contacts().next().unwrap();
    let [foot] = contact.points() else { panic!("{contact:?}") };
    assert!(foot.point.length() < 0.005, "{foot:?}");
    assert!((contact.force.y + 10.0 * hero.mass()).abs() < 0.05, "{contact:?}");
    Ok(())
}
