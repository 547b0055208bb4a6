//! Explosions and wind.

use physics::*;

use crate::support::*;

fn blast() -> ExplosionDef {
    ExplosionDef::default().radius(3.0).falloff(2.0).impulse_per_length(8.0)
}

#[test]
fn a_blast_fades_with_distance_and_wakes_only_what_it_strikes() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let plain = smooth().density(UNIT_DENSITY);
        let scene = [
            ([0.0, 0.2], plain.clone(), [0.0, 8.0]),
            ([-3.0, 0.0], plain.clone(), [-8.0, 0.0]),
            ([0.0, -4.5], plain.clone(), [0.0, -4.0]),
            ([5.6, 0.0], plain.clone(), [0.0, 0.0]),
            ([2.0, 0.0], plain.clone().levels(Levels::UPPER), [0.0, 0.0]),
            ([0.0, 2.0], plain.filter(Filter::default().category(2)), [0.0, 0.0]),
        ];
        let units =
            scene.each_ref().map(|(at, shape, _)| world.add(&unit(*at), shape, circle(0.5)));
        world.run(60);
        world.explode(&blast().filter(QueryFilter::default().mask(1)))?;
        for (body, (_, _, velocity)) in units.into_iter().zip(scene) {
            assert_near(world.velocity(body), velocity, 1e-4);
            assert_eq!(world.awake(body), velocity != [0.0, 0.0]);
        }
        world
            .explode(&blast().falloff(0.0).filter(QueryFilter::default().levels(Levels::UPPER)))?;
        assert_near(world.velocity(units[4]), [8.0, 0.0], 1e-4);
    }
    Ok(())
}

#[test]
fn a_blast_off_centre_spins_a_plank() -> Outcome {
    let mut world = World::new(&weightless())?;
    let plank = world.add(&dynamic([1.0, 2.0]), &smooth(), block(4.0, 1.0));
    world.explode(&blast())?;
    // 32 N·s, a metre left of the centre of a mass of 4 and an inertia of 4 · 17 / 12.
    assert_near(world.velocity(plank), [0.0, 8.0], 1e-4);
    assert_near(world.body(plank)?.angular_velocity(), -32.0 * 3.0 / 17.0, 1e-4);
    Ok(())
}

#[test]
fn drag_gives_a_falling_ball_its_terminal_speed() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&WorldDef::default().enable_disc_path(path))?;
        let ball = world.add(&unit([0.0, 0.0]), &smooth().density(UNIT_DENSITY), circle(0.5));
        for _ in 0..600 {
            world.shape_mut(world.shape_of(ball))?.apply_wind([3.0, 0.0], 0.5, 1.0)?;
            world.run(1);
        }
        let terminal = (10.0_f32 / (0.5 * 1.225 * 0.5)).sqrt();
        assert_near(world.velocity(ball), [3.0, -terminal], 0.01);
    }
    Ok(())
}

#[test]
fn a_plate_with_its_nose_up_is_lifted() -> Outcome {
    let mut world = World::new(&weightless())?;
    let plate = world.create_body(&dynamic([0.0, 0.0]).angle(-std::f32::consts::FRAC_PI_6))?;
    let shape = world.create_shape(plate, &smooth(), Segment::new([-1.0, 0.0], [1.0, 0.0])?)?;
    let mass = MassData { mass: 1.0, center: Vec2::ZERO, rotational_inertia: 1.0 };
    world.body_mut(plate)?.set_mass_data(mass)?;
    world.shape_mut(shape)?.apply_wind([10.0, 0.0], 1.0, 2.0)?;
    world.run(1);
    // At 30° the plate shows 1 m, and sin α cos α is √3 / 4.
    let force = 0.5 * 1.225 * 100.0 * Vec2::new(1.0, 3.0_f32.sqrt());
    assert_near(world.velocity(plate), force * DT, 1e-4);
    assert_near(world.body(plate)?.angular_velocity(), 0.0, 1e-5);
    Ok(())
}

#[test]
fn bad_blasts_and_winds_change_nothing_and_huge_ones_stay_finite() -> Outcome {
    let mut world = World::new(&weightless())?;
    let body = world.add(&dynamic([1.0, 0.3]).angle(0.3), &smooth(), block(1.0, 1.0));
    let (shape, before) = (world.shape_of(body), world.state_hash());
    let refusals = [
        ("position", world.explode(&blast().position(Vec2::NAN))),
        ("radius", world.explode(&blast().radius(-1.0))),
        ("falloff", world.explode(&blast().falloff(f32::INFINITY))),
        ("impulse_per_length", world.explode(&blast().impulse_per_length(f32::NAN))),
        ("wind", world.shape_mut(shape)?.apply_wind(Vec2::NAN, 1.0, 1.0)),
        ("drag", world.shape_mut(shape)?.apply_wind(Vec2::X, -1.0, 1.0)),
        ("lift", world.shape_mut(shape)?.apply_wind(Vec2::X, 1.0, f32::NAN)),
    ];
    for (name, outcome) in refusals {
        assert!(outcome.unwrap_err().to_string().starts_with(&format!("`{name}`")));
    }
    assert_eq!(world.state_hash(), before);

    world.explode(&blast().impulse_per_length(1e18))?;
    world.shape_mut(shape)?.apply_wind([1e9, -1e9], 1e6, 1e6)?;
    world.run(1);
    assert!(world.at(body).is_finite() && world.velocity(body).is_finite());
    Ok(())
}
