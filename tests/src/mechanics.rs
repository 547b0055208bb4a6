//! The engine against textbook mechanics.

use physics::*;

use crate::support::*;

#[test]
fn bodies_fall_at_their_share_of_gravity() -> Outcome {
    for (def, scale) in
        [(dynamic([0.0, 0.0]), 1.0), (unit([0.0, 0.0]), 1.0), (unit([0.0, 0.0]), -0.5)]
    {
        let mut world = World::new(&WorldDef::default())?;
        let body = world.add(&def.gravity_scale(scale), &smooth(), circle(0.5));
        world.run(120);
        assert_near(world.velocity(body), [0.0, -20.0 * scale], 1e-3);
        // Semi-implicit Euler leads the parabola by g·h·t/2 = 0.042.
        assert_near(world.at(body), [0.0, -20.0 * scale], 0.05);
    }
    Ok(())
}

#[test]
fn forces_and_impulses_follow_newton() -> Outcome {
    let mut world = World::new(&weightless())?;
    // Mass 6, inertia 6 (2² + 3²) / 12 = 6.5.
    let body = world.add(&dynamic([1.0, 1.0]), &smooth(), block(2.0, 3.0));
    world.body_mut(body)?.apply_linear_impulse([0.0, 3.0], [2.0, 1.0])?;
    assert_near(world.velocity(body), [0.0, 0.5], 1e-6);
    assert_near(world.body(body)?.angular_velocity(), 3.0 / 6.5, 1e-6);

    for _ in 0..60 {
        let above = world.at(body) + Vec2::Y;
        world.body_mut(body)?.apply_force([12.0, 0.0], above)?;
        world.run(1);
    }
    world.run(10);
    assert_near(world.velocity(body), [2.0, 0.5], 1e-4);
    assert_near(world.body(body)?.angular_velocity(), (3.0 - 12.0) / 6.5, 1e-4);
    Ok(())
}

#[test]
fn damping_decays_exponentially() -> Outcome {
    let mut world = World::new(&weightless())?;
    let disc = world.add(
        &unit([0.0, 9.0]).linear_velocity([5.0, 0.0]).linear_damping(1.0),
        &smooth(),
        circle(0.5),
    );
    let wheel = world.add(
        &dynamic([0.0, 0.0]).angular_velocity(4.0).angular_damping(2.0),
        &smooth(),
        circle(0.5),
    );
    world.run(60);
    assert_near(world.velocity(disc).x, 5.0 * libm::expf(-1.0), 0.01);
    assert_near(world.body(wheel)?.angular_velocity(), 4.0 * libm::expf(-2.0), 0.01);
    Ok(())
}

#[test]
fn several_shapes_add_up_to_one_mass() -> Outcome {
    let mut world = World::new(&weightless())?;
    let body = world.add(&dynamic([5.0, 0.0]), &smooth(), block(1.0, 1.0));
    let heavy = Polygon::make_offset_box(0.5, 0.5, [4.0, 0.0], 0.0)?;
    let heavy = world.create_shape(body, &smooth().density(3.0), heavy)?;
    let view = world.body(body)?;
    assert_near(view.mass(), 4.0, 1e-5);
    assert_near(view.local_center(), [3.0, 0.0], 1e-5);
    assert_near(view.rotational_inertia(), 4.0 / 6.0 + 9.0 + 3.0, 1e-4);

    // Half a turn about the centre of mass swings the origin to the other side.
    world.body_mut(body)?.set_angular_velocity(std::f32::consts::PI)?;
    world.run(60);
    assert_near(world.at(body), [11.0, 0.0], 1e-3);
    world.destroy_shape(heavy)?;
    assert_near(world.body(body)?.mass(), 1.0, 1e-6);
    assert_near(world.body(body)?.world_center(), [11.0, 0.0], 1e-3);
    Ok(())
}

/// Linear momentum, and angular momentum about the origin.
fn momentum(world: &World) -> (Vec2, f32) {
    world.bodies().fold((Vec2::ZERO, 0.0), |(linear, angular), body| {
        let own = body.mass() * body.linear_velocity();
        let spin = body.rotational_inertia() * body.angular_velocity();
        (linear + own, angular + spin + body.world_center().perp_dot(own))
    })
}

#[test]
fn a_collision_of_many_shapes_conserves_momentum_and_angular_momentum() -> Outcome {
    let mut world = World::new(&weightless().enable_sleep(false))?;
    let mut rng = fastrand::Rng::with_seed(3);
    let triangle = Polygon::from_points(&[Vec2::ZERO, Vec2::X, Vec2::Y])?;
    let capsule = Capsule::new([-0.3, 0.0], [0.3, 0.0], 0.3)?;
    let shapes: [Geometry; 4] =
        [circle(0.5).into(), block(1.0, 0.6).into(), triangle.into(), capsule.into()];
    for index in 0..36 {
        let at = 2.2 * Vec2::new((index % 6) as f32 - 2.5, (index / 6) as f32 - 2.5);
        let def = dynamic(at)
            .linear_velocity(0.1 * at.perp() - 0.4 * at + Vec2::X)
            .angular_velocity(rng.f32());
        let shape =
            ShapeDef::default().density(1.0 + rng.f32()).restitution(0.3).contact_events(true);
        world.add(&def, &shape, shapes[index % 4]);
    }
    let (linear, angular) = momentum(&world);
    let collisions: usize = (0..240)
        .map(|_| {
            world.run(1);
            world.contact_events().begin().len()
        })
        .sum();
    assert!(collisions > 50);
    assert_near(momentum(&world).0, linear, 1e-4 * linear.length());
    assert_near(momentum(&world).1, angular, 0.01 * angular.abs());
    Ok(())
}

#[test]
fn discs_and_a_box_push_each_other_and_conserve_momentum() -> Outcome {
    let mut world = World::new(&weightless().enable_sleep(false))?;
    let cargo = world.add(&dynamic([0.0, 0.0]), &smooth(), block(2.0, 6.0));
    let units: Vec<_> = (0..12)
        .map(|i| Vec2::new(-2.0 - 1.1 * (i / 3) as f32, 0.3 + 1.1 * (i % 3) as f32))
        .map(|at| world.add(&unit(at).linear_velocity([3.0, 0.0]), &smooth(), circle(0.5)))
        .collect();
    assert_eq!(world.counters().discs, 12);
    let (linear, angular) = momentum(&world);
    world.run(120);
    assert!(world.velocity(cargo).x > 0.5 && world.body(cargo)?.angular_velocity() < -0.2);
    assert!(world.velocity(units[0]).x < 2.0);
    assert_near(momentum(&world).0, linear, 1e-3);
    assert_near(momentum(&world).1, angular, 0.01 * angular.abs());
    Ok(())
}

#[test]
fn a_head_on_collision_gives_the_textbook_velocities() -> Outcome {
    for (path, restitution) in PATHS.into_iter().flat_map(|path| [0.0, 0.5, 1.0].map(|e| (path, e)))
    {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let shape = smooth().restitution(restitution);
        let light = world.add(&unit([0.0, 0.0]).linear_velocity([4.0, 0.0]), &shape, circle(0.5));
        let heavy = world.add(&unit([2.0, 0.0]), &shape.density(3.0), circle(0.5));
        world.run(40);
        assert_near(world.velocity(light).x, 1.0 - 3.0 * restitution, 0.02);
        assert_near(world.velocity(heavy).x, 1.0 + restitution, 0.02);
    }
    Ok(())
}

#[test]
fn a_bounce_rises_to_the_square_of_its_restitution() -> Outcome {
    let shapes: [(BodyDef, Geometry); 3] = [
        (dynamic([0.0, 5.5]), circle(0.5).into()),
        (unit([0.0, 5.5]), circle(0.5).into()),
        (dynamic([0.0, 5.5]), block(1.0, 1.0).into()),
    ];
    for ((def, geometry), restitution) in shapes.iter().flat_map(|s| [(s, 0.5), (s, 0.8)]) {
        let mut world = World::new(&WorldDef::default())?;
        world.add_ground(&smooth());
        let body = world.add(def, &smooth().restitution(restitution), geometry);
        world.run(65);
        while world.velocity(body).y > 0.0 {
            world.run(1);
        }
        // It may land up to a step's fall, 0.17, into the ground.
        assert_near(world.at(body).y - 0.5, 5.0 * restitution * restitution, 0.17);
        assert_near(world.body(body)?.angle(), 0.0, 0.02);
    }
    Ok(())
}

/// How fast a body moves down a slope of 0.5 rad after two seconds.
fn speed_on_slope(
    def: BodyDef,
    shape: ShapeDef,
    geometry: impl Into<Geometry>,
) -> Result<f32, Error> {
    let (mut world, slope) = (World::new(&WorldDef::default())?, Rot::from_angle(0.5));
    world.add(&fixed([0.0, 0.0]).angle(0.5), &shape, HalfPlane::below(0.0)?);
    let body = world.add(&def.position(0.5 * slope.y_axis()).angle(0.5), &shape, geometry);
    world.run(120);
    Ok(-world.velocity(body).dot(slope.x_axis()))
}

#[test]
fn a_slope_holds_or_slides_by_coulombs_law() -> Outcome {
    let (sin, cos) = libm::sincosf(0.5);
    // tan 0.5 = 0.546.
    for friction in [0.0, 0.3, 0.52, 0.57, 1.0] {
        let expected = 20.0 * (sin - friction * cos).clamp(0.0, 1.0);
        let shape = || ShapeDef::default().friction(friction);
        assert_near(speed_on_slope(dynamic([0.0, 0.0]), shape(), block(2.0, 1.0))?, expected, 0.03);
        assert_near(speed_on_slope(unit([0.0, 0.0]), shape(), circle(0.5))?, expected, 0.03);
    }
    Ok(())
}

#[test]
fn a_wheel_rolls_down_at_two_thirds_of_the_sliding_rate_less_its_resistance() -> Outcome {
    let (sin, cos) = libm::sincosf(0.5);
    for resistance in [0.0, 0.2, 0.6] {
        let shape =
            ShapeDef::default().material(SurfaceMaterial::default().rolling_resistance(resistance));
        let expected = 20.0 * 2.0 / 3.0 * (sin - resistance * cos).clamp(0.0, 1.0);
        assert_near(speed_on_slope(dynamic([0.0, 0.0]), shape, circle(0.5))?, expected, 0.05);
    }
    Ok(())
}

#[test]
fn a_conveyor_brings_its_load_to_its_own_speed() -> Outcome {
    for load_is_older in [false, true] {
        let mut world = World::new(&WorldDef::default())?;
        let add_load =
            |world: &mut World| world.add(&unit([0.0, 0.5]), &ShapeDef::default(), circle(0.5));
        let early = load_is_older.then(|| add_load(&mut world));
        world.add_ground(
            &ShapeDef::default().material(SurfaceMaterial::default().tangent_speed(2.0)),
        );
        let load = early.unwrap_or_else(|| add_load(&mut world));
        world.run(60);
        assert_near(world.velocity(load), [2.0, 0.0], 1e-3);
    }
    Ok(())
}

#[test]
fn a_pyramid_of_twenty_rows_stands_and_sleeps() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    world.add_ground(&ShapeDef::default());
    let places = (0..20).flat_map(|row| {
        (0..20 - row)
            .map(move |column| Vec2::new(column as f32 + 0.5 * row as f32, row as f32 + 0.5))
    });
    let boxes: Vec<_> = places
        .map(|at| (world.add(&dynamic(at), &ShapeDef::default(), block(1.0, 1.0)), at))
        .collect();
    world.run(300);
    assert_eq!(world.counters().awake_bodies, 0);
    for (body, start) in boxes {
        assert_near(world.at(body), start, 0.05);
        assert_near(world.body(body)?.angle(), 0.0, 0.01);
    }
    Ok(())
}

#[test]
fn a_kinematic_body_pushes_and_is_not_pushed() -> Outcome {
    let mut world = World::new(&weightless())?;
    let gate = BodyDef::new(BodyType::Kinematic).linear_velocity([1.0, 0.0]);
    let gate = world.add(&gate, &smooth(), block(1.0, 10.0));
    let pushed = world.add(&unit([1.5, 2.0]), &smooth().density(1000.0), circle(0.5));
    world.run(180);
    assert_near(world.at(gate), [3.0, 0.0], 1e-4);
    assert_near(world.at(pushed), [4.0, 2.0], 0.02);

    world.body_mut(gate)?.set_target_transform([2.0, 1.0], 0.5, 0.5)?;
    world.run(30);
    assert_near(world.at(gate), [2.0, 1.0], 1e-4);
    assert_near(world.body(gate)?.angle(), 0.5, 1e-4);
    Ok(())
}

#[test]
fn locked_axes_act_as_infinite_mass() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    let rail =
        dynamic([0.0, 0.0]).motion_locks(MotionLocks::default().linear_y(true).angular(true));
    let cart = world.add(&rail.linear_velocity([1.0, 5.0]), &ShapeDef::default(), block(4.0, 1.0));
    let load = world.add(&dynamic([1.0, 1.0]), &ShapeDef::default().density(4.0), block(1.0, 1.0));
    world.run(120);
    assert_eq!((world.at(cart).y, world.body(cart)?.angle()), (0.0, 0.0));
    assert_near(world.at(load).y, 1.0, 0.005);
    assert_near(world.velocity(load), [0.5, 0.0], 1e-3);
    Ok(())
}

#[test]
fn nothing_moves_faster_than_the_speed_limit() -> Outcome {
    let mut world = World::new(&weightless().maximum_linear_speed(10.0))?;
    for def in [unit([0.0, 0.0]), dynamic([0.0, 5.0])] {
        let body = world.add(&def, &smooth().density(1e-10), circle(0.5));
        world.body_mut(body)?.apply_force_to_center([1e18, 0.0])?;
        world.run(1);
        assert_near(world.velocity(body), [10.0, 0.0], 1e-4);
        assert_near(world.at(body).x, 10.0 * DT, 1e-4);
    }
    Ok(())
}

#[test]
fn a_world_in_pixels_behaves_like_one_in_metres() -> Outcome {
    let [metres, pixels] = [1.0, 64.0].map(|scale| {
        let mut world =
            World::new(&WorldDef::default().length_scale(scale).gravity([0.0, -10.0 * scale]))
                .unwrap();
        world.add(&fixed([0.0, 0.0]), &ShapeDef::default(), HalfPlane::below(0.0).unwrap());
        let def = dynamic([0.0, 3.0 * scale]).angle(0.3).linear_velocity([2.0 * scale, 0.0]);
        let body = world.add(&def, &ShapeDef::default().restitution(0.3), block(scale, scale));
        world.run(300);
        assert!(!world.awake(body));
        world.at(body) / scale
    });
    assert_near(pixels, metres, 1e-3);
    Ok(())
}
