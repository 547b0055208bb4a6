//! Honest mistakes get an error that names them, and change nothing.

use physics::*;

use crate::support::*;

const NAN: f32 = f32::NAN;
const INFINITY: f32 = f32::INFINITY;

type Mistake = fn(&mut World, BodyId, ShapeId) -> Outcome;

fn create(world: &mut World, def: BodyDef) -> Outcome {
    world.create_body(&def).map(drop)
}

fn attach(world: &mut World, body: BodyId, def: ShapeDef) -> Outcome {
    world.create_shape(body, &def, circle(0.5)).map(drop)
}

const MISTAKES: &[(&str, Mistake)] = &[
    ("dt", |w, _, _| w.step(-DT, 4)),
    ("dt", |w, _, _| w.step(NAN, 4)),
    ("dt", |w, _, _| w.step(1e9, 4)),
    ("sub_steps", |w, _, _| w.step(DT, 0)),
    ("gravity", |w, _, _| w.set_gravity([0.0, NAN])),
    ("hertz", |w, _, _| w.set_contact_tuning(w.contact_tuning().hertz(-1.0))),
    ("maximum_linear_speed", |w, _, _| w.set_maximum_linear_speed(0.0)),
    ("position", |w, _, _| create(w, dynamic([NAN, 0.0]))),
    ("position", |w, _, _| create(w, dynamic([0.0, 1e30]))),
    ("angle", |w, _, _| create(w, BodyDef::default().angle(INFINITY))),
    ("linear_velocity", |w, _, _| create(w, BodyDef::default().linear_velocity([NAN, 0.0]))),
    ("linear_damping", |w, _, _| create(w, BodyDef::default().linear_damping(-1.0))),
    ("density", |w, b, _| attach(w, b, smooth().density(-1.0))),
    ("density", |w, b, _| attach(w, b, smooth().density(1e-30))),
    ("friction", |w, b, _| attach(w, b, smooth().friction(NAN))),
    ("restitution", |w, b, _| attach(w, b, smooth().restitution(-0.1))),
    ("half-plane", |w, b, _| w.create_shape(b, &smooth(), HalfPlane::below(0.0)?).map(drop)),
    ("half-plane", |w, _, s| w.shape_mut(s)?.set_geometry(HalfPlane::below(0.0)?)),
    ("density", |w, _, s| w.shape_mut(s)?.set_density(INFINITY)),
    ("friction", |w, _, s| w.shape_mut(s)?.set_friction(-1.0)),
    ("velocity", |w, b, _| w.body_mut(b)?.set_linear_velocity([NAN, 0.0])),
    ("angular_velocity", |w, b, _| w.body_mut(b)?.set_angular_velocity(NAN)),
    ("force", |w, b, _| w.body_mut(b)?.apply_force_to_center([INFINITY, 0.0])),
    ("point", |w, b, _| w.body_mut(b)?.apply_force([1.0, 0.0], [NAN, 0.0])),
    ("impulse", |w, b, _| w.body_mut(b)?.apply_linear_impulse([0.0, NAN], [1.0, 0.0])),
    ("torque", |w, b, _| w.body_mut(b)?.apply_torque(NAN)),
    ("angle", |w, b, _| w.body_mut(b)?.set_transform([1.0, 1.0], NAN)),
    ("dt", |w, b, _| w.body_mut(b)?.set_target_transform([1.0, 1.0], 0.0, 0.0)),
    ("gravity_scale", |w, b, _| w.body_mut(b)?.set_gravity_scale(NAN)),
    ("mass", |w, b, _| {
        w.body_mut(b)?.set_mass_data(MassData { mass: -1.0, ..MassData::default() })
    }),
];

#[test]
fn a_bad_number_is_named_and_changes_nothing() -> Outcome {
    for def in [unit([0.0, 0.5]), dynamic([0.0, 0.5])] {
        let mut world = World::new(&WorldDef::default())?;
        world.add_ground(&smooth());
        let body = world.add(&def, &smooth(), circle(0.5));
        world.run(60);
        let (hash, shape) = (world.state_hash(), world.shape_of(body));
        for (name, mistake) in MISTAKES {
            let message = mistake(&mut world, body, shape).expect_err(name).to_string();
            assert!(message.contains(name), "{message:?} does not name {name}");
            assert_eq!(world.state_hash(), hash, "{message}");
        }
    }
    Ok(())
}

#[test]
fn an_error_gives_the_argument_the_value_and_the_range() {
    let error = World::new(&WorldDef::default().length_scale(-2.0)).unwrap_err();
    assert_eq!(error.to_string(), "`length_scale` is -2.0, but must be from 0.001 to 10000.0");
    assert!(World::new(&WorldDef::default().workers(0)).is_err());
}

#[test]
fn a_stale_id_never_reaches_the_body_that_took_its_place() -> Outcome {
    let mut world = World::new(&weightless())?;
    let old = world.add(&unit([0.0, 0.0]), &smooth(), circle(0.5));
    let old_shape = world.shape_of(old);
    world.destroy_body(old)?;
    world.add(&unit([0.0, 0.0]), &smooth(), circle(0.5));
    let hash = world.state_hash();

    assert_eq!(world.body(old).err(), Some(Error::StaleBody(old)));
    assert_eq!(world.body_mut(old).err(), Some(Error::StaleBody(old)));
    assert_eq!(world.destroy_body(old), Err(Error::StaleBody(old)));
    assert_eq!(attach(&mut world, old, smooth()), Err(Error::StaleBody(old)));
    assert_eq!(world.shape(old_shape).err(), Some(Error::StaleShape(old_shape)));
    assert_eq!(world.destroy_shape(old_shape), Err(Error::StaleShape(old_shape)));
    assert!(world.body(BodyId::default()).is_err());
    assert_eq!(world.state_hash(), hash);
    Ok(())
}

#[test]
fn a_body_with_a_half_plane_stays_static() -> Outcome {
    let mut world = World::new(&weightless())?;
    let edge = world.add(&fixed([0.0, 0.0]), &smooth(), HalfPlane::below(0.0)?);
    assert!(world.body_mut(edge)?.set_type(BodyType::Dynamic).is_err());
    assert_eq!(world.body(edge)?.body_type(), BodyType::Static);
    Ok(())
}
