//! Elastic bodies that tumble under gravity, against the conservation of energy.

use physics::*;

use crate::support::*;

/// A body's energy per unit of mass. Its velocity is the mean over a sub-step of `h`, and so belongs to
/// where it was half of one ago.
fn energy(body: BodyRef, h: f32) -> f32 {
    let (velocity, spin) = (body.linear_velocity(), body.angular_velocity());
    let turning = body.rotational_inertia() / body.mass() * spin * spin;
    0.5 * (velocity.length_squared() + turning) + 10.0 * (body.position().y - 0.5 * h * velocity.y)
}

/// Drops each shape onto a floor whose top is at y = 0, at four tick rates, for 20 s.
fn check_energy(add_floor: impl Fn(&mut World)) -> Outcome {
    let capsule = Capsule::new([-0.4, 0.0], [0.4, 0.0], 0.1)?;
    let shapes: [Geometry; 4] =
        [block(1.0, 0.2).into(), block(1.0, 1.0).into(), block(3.0, 0.5).into(), capsule.into()];
    let clocks = [(DT, 4), (2.0 * DT, 4), (0.05, 4), (0.05, 12)];
    let mut rng = fastrand::Rng::with_seed(1);
    for (shape, (dt, sub_steps)) in shapes.into_iter().flat_map(|it| clocks.map(|at| (it, at))) {
        let (h, drops, mut kept) = (dt / sub_steps as f32, 16, 0.0);
        for _ in 0..drops {
            let mut world = World::new(&WorldDef::default())?;
            add_floor(&mut world);
            let def = dynamic([0.0, 3.0]).angle(3.0 * rng.f32());
            let body = world.add(&def.angular_velocity(10.0 * rng.f32() - 5.0), &elastic(), shape);
            let (start, mut share) = (energy(world.body(body)?, h), 1.0);
            for _ in 0..(20.0 / dt) as u32 {
                world.step(dt, sub_steps)?;
                let last = std::mem::replace(&mut share, energy(world.body(body)?, h) / start);
                assert!(share < 1.01 && share < last + 0.01, "{last}, {share} at {dt}: {shape:?}");
            }
            kept += share / drops as f32;
        }
        // A corner that touches at under 1 m/s does not bounce.
        assert!(kept > 0.92, "{kept} at {dt}: {shape:?}");
    }
    Ok(())
}

#[test]
fn a_tumbling_body_keeps_its_energy_on_the_ground() -> Outcome {
    check_energy(|world| _ = world.add_ground(&smooth()))
}

#[test]
fn a_tumbling_body_keeps_its_energy_on_a_dynamic_floor() -> Outcome {
    check_energy(|world| {
        world.add(&fixed([0.0, -1.5]), &smooth(), block(200.0, 1.0));
        world.add(&dynamic([0.0, -0.5]), &smooth().density(100.0), block(100.0, 1.0));
    })
}
