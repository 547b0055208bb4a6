//! Ids and views.

use physics::*;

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
