//! Ids and views.

use physics::*;

use crate::support::*;

fn two_units() -> Result<(World, Vec<BodyId>), Error> {
    let mut world = World::new(&WorldDef::default())?;
    let body = BodyDef::new(BodyType::Dynamic).drive(Drive::new(1.0)).name("unit");
    let unit = (body, ShapeDef::default(), Circle::new([0.0, 0.0], 0.5)?);
    let units = world.create_bodies(&[unit.clone(), unit])?;
    Ok((world, units))
}

#[test]
fn an_id_survives_as_bits_beside_a_snapshot() -> Result<(), Error> {
    let (world, units) = two_units()?;
    let reopened = World::from_snapshot(&world.snapshot())?;
    for unit in units {
        assert_eq!(BodyId::from_bits(unit.to_bits()), Some(unit));
        reopened.body(unit)?;
    }
    assert_eq!(BodyId::from_bits(0), None, "user data that was never set names no body");
    Ok(())
}

#[test]
fn what_a_reading_view_lends_outlives_it() -> Result<(), Error> {
    let (mut world, units) = two_units()?;
    let name = world.body(units[0])?.name();
    let shapes = world.bodies().flat_map(|body| body.shapes());
    assert_eq!(shapes.filter(|it| it.geometry().shape_type() == ShapeType::Circle).count(), 2);
    assert_eq!(name, "unit");
    assert_eq!(world.body_mut(units[0])?.shapes().count(), 1);
    Ok(())
}

#[test]
fn a_bad_target_among_many_names_its_body() -> Result<(), Error> {
    let (mut world, units) = two_units()?;
    let listed = world.set_target_velocities(&[(units[0], Vec2::X), (units[1], Vec2::NAN)]);
    let steered = world.steer(|body| (body.id() == units[1]).then_some(Vec2::NAN));
    for refusal in [listed, steered] {
        assert!(refusal.unwrap_err().to_string().contains(&format!("{:?}", units[1])));
    }
    Ok(())
}

#[test]
fn a_cast_can_be_clipped_beyond_its_hit() -> Result<(), Error> {
    let mut world = World::new(&WorldDef::default())?;
    let (body, circle) = (BodyDef::new(BodyType::Dynamic), Circle::new([0.0, 0.0], 0.25)?);
    let post = |x| (body.clone().position([x, 0.0]), ShapeDef::default(), circle);
    let posts = world.create_bodies(&[1.0, 2.0, 3.0, 4.0].map(post))?;
    for (end, reached) in [(0.25, 2), (0.35, 3), (7.0, 4), (f32::NAN, 4)] {
        let mut hits = Vec::new();
        world.cast_ray([0.0, 0.0], [10.0, 0.0], &QueryFilter::default(), |hit| {
            hits.push(hit.body);
            CastControl::ClipTo(end)
        })?;
        assert!(posts[..reached].iter().all(|post| hits.contains(post)));
        // Hits come in no order, and the first is found before any clip.
        assert!(hits[1..].iter().all(|hit| posts[..reached].contains(hit)));
    }
    Ok(())
}

#[test]
fn a_contact_can_be_seen_from_either_shape() -> Result<(), Error> {
    const FLOOR: u64 = 1;
    const BALL: u64 = 2;
    let mut world = World::new(&WorldDef::default())?;
    world.set_hooks(Hooks::default().pre_solve(|contact| {
        let [floor, ball] = [FLOOR, BALL].map(|tag| contact.seen_from(|it| it == tag).unwrap());
        assert_eq!((floor.shape_a.user_data, floor.normal), (FLOOR, Vec2::Y));
        assert_eq!(
            (ball.shape_a, ball.shape_b, ball.normal),
            (floor.shape_b, floor.shape_a, -Vec2::Y)
        );
        contact.seen_from(|_| false).is_none()
    }));
    let def = ShapeDef::default().contact_events(true).hit_events(true).pre_solve(true);
    let floor = world.create_body(&BodyDef::default())?;
    let floor = world.create_shape(floor, &def.clone().user_data(FLOOR), HalfPlane::below(0.0)?)?;
    let ball = BodyDef::new(BodyType::Dynamic).position([0.0, 0.5]).linear_velocity([0.0, -3.0]);
    let ball = world.create_body(&ball)?;
    let ball = world.create_shape(ball, &def.user_data(BALL), Circle::new([0.0, 0.0], 0.5)?)?;
    world.step(1.0 / 60.0, 4)?;

    let (begin, hit) = (world.contact_events().begin()[0], world.contact_events().hit()[0]);
    for (expected, normal) in
        [((floor, FLOOR, ball, BALL), Vec2::Y), ((ball, BALL, floor, FLOOR), -Vec2::Y)]
    {
        let it = begin.seen_from(|tag| tag == expected.1).unwrap();
        assert_eq!((it.shape_a, it.user_data_a, it.shape_b, it.user_data_b), expected);
        let it = hit.seen_from(|tag| tag == expected.1).unwrap();
        assert_eq!((it.shape_a, it.user_data_a, it.shape_b, it.user_data_b), expected);
        assert_eq!(it.normal, normal);
    }
    assert_eq!((begin.seen_from(|_| false), hit.seen_from(|_| false)), (None, None));
    Ok(())
}

#[test]
fn a_pose_reads_back_bit_for_bit() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    let body = world.add(&dynamic([0.0, 0.0]), &smooth(), block(1.0, 1.0));
    for turn in 0..1000 {
        let axis = Rot::from_angle(0.01 * turn as f32).x_axis();
        let rotation = Rot::from_x_axis(axis).unwrap();
        world.body_mut(body)?.set_pose(Transform { position: Vec2::ONE, rotation })?;
        assert_eq!(world.body(body)?.rotation().x_axis(), axis);
    }
    assert_eq!(Rot::from_x_axis([0.0, 2.0]).map(Rot::x_axis), Some(Vec2::Y));
    assert_eq!(Rot::from_x_axis([f32::NAN, 0.0]), None);
    assert!(world.body_mut(body)?.set_pose(Transform::new([0.0, 0.0], f32::NAN)).is_err());
    assert!(world.body_mut(body)?.set_pose(Transform::new([2e6, 0.0], 0.0)).is_err());
    Ok(())
}
