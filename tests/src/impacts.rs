//! A hit within a step costs no time, and fast things meet what they cross.

use physics::*;

use crate::support::*;

/// Where a point that goes `distance` from the middle of a lane ends, if it bounces at ±1.
fn folded(distance: f32) -> f32 {
    1.0 - ((distance + 1.0) % 4.0 - 2.0).abs()
}

/// A lane along the x axis, 2.2 wide: of slabs, of tiles, of chains, of kinematic slabs or of heavy
/// dynamic ones.
fn lane(kind: usize, def: &WorldDef) -> Result<World, Error> {
    let mut world = World::new(def)?;
    for side in [-1.0, 1.0] {
        let wall = fixed([0.0, 1.6 * side]);
        match kind {
            0 => _ = world.add(&wall, &smooth(), block(400.0, 1.0)),
            1 => (-2..60).for_each(|x| {
                world.add(&fixed([x as f32, 1.6 * side]), &smooth(), block(1.0, 1.0));
            }),
            2 => {
                let chain = ChainDef::open((-60..=60).map(|x| side * Vec2::new(x as f32, -0.5)));
                let body = world.create_body(&wall)?;
                world.create_chain(body, &chain)?;
            }
            3 => _ = world.add(&wall.body_type(BodyType::Kinematic), &smooth(), block(400.0, 1.0)),
            _ => {
                let heavy = smooth().density(1e6);
                world.add(&wall.body_type(BodyType::Dynamic), &heavy, block(400.0, 1.0));
            }
        }
    }
    Ok(world)
}

#[test]
fn a_body_that_bounces_down_a_lane_keeps_its_pace() -> Outcome {
    let forms: [(Geometry, _); 3] =
        [(circle(0.1).into(), false), (circle(0.1).into(), true), (block(0.2, 0.2).into(), false)];
    for (kind, path) in (0..4).flat_map(|kind| PATHS.map(|path| (kind, path))) {
        for (across, dt) in
            [7.0, 13.0, 29.0, 53.0, 330.0].into_iter().flat_map(|it| [(it, DT), (it, 0.05)])
        {
            for (form, is_bullet) in forms {
                let mut world = lane(kind, &weightless().enable_disc_path(path))?;
                let def = dynamic([0.0, 0.0]).linear_velocity([10.0, across]).bullet(is_bullet);
                let body = world.add(&def, &elastic(), form);
                for _ in 0..(5.0 / dt).round() as u32 {
                    let before = world.at(body);
                    world.step(dt, 4)?;
                    let (at, way) = (world.at(body), across * dt);
                    let case = format!(
                        "{before} to {at}: {kind}, {across}, {dt}, {:?}",
                        form.shape_type()
                    );
                    assert!((at.x - before.x - 10.0 * dt).abs() < 0.01, "{case}");
                    assert!(at.y.abs() < 1.01, "{case}");
                    // A bounce comes early if the step ends within 2 cm of it.
                    let error =
                        [way, 4.0 - way % 4.0].map(|way| (at.y - folded(before.y + way)).abs());
                    assert!(error.iter().any(|&it| it < 0.06), "{case}");
                }
                assert_near(world.at(body).x, 50.0, 0.1);
                assert_near(world.velocity(body).abs(), [10.0, across], 0.01 * across);
            }
        }
    }
    Ok(())
}

#[test]
fn a_bullet_that_bounces_between_dynamic_bodies_keeps_its_pace() -> Outcome {
    for across in [7.0, 13.0, 29.0, 53.0] {
        let mut world = lane(4, &weightless())?;
        let def = dynamic([0.0, 0.0]).linear_velocity([10.0, across]).bullet(true);
        let bullet = world.add(&def, &elastic(), circle(0.1));
        world.run(300);
        assert_near(world.at(bullet).x, 50.0, 0.05);
        assert_near(world.velocity(bullet).abs(), [10.0, across], 0.01 * across);
    }
    Ok(())
}

#[test]
fn a_bullet_loses_no_time_on_a_free_or_hinged_target_in_any_phase_of_the_step() -> Outcome {
    for (is_hinged, phase) in
        [false, true].into_iter().flat_map(|it| (0..100).map(move |at| (it, at)))
    {
        let mut world = World::new(&weightless())?;
        let door = world.add(&dynamic([0.1, 0.0]), &elastic().density(1000.0), block(0.2, 2.0));
        if is_hinged {
            let frame = world.create_body(&BodyDef::default())?;
            let hinge = JointDef::new(frame, door, RevoluteJoint::default());
            world.create_joint(&hinge.world_anchor([0.1, 1.0]))?;
        }
        // A step takes it 1 m, so the phases are 1 cm apart.
        let distance = 2.0 + 0.01 * phase as f32;
        let def = dynamic([-0.05 - distance, 0.0]).linear_velocity([60.0, 0.0]).bullet(true);
        let bullet = world.add(&def, &elastic(), circle(0.05));
        world.run(10);
        assert_near(world.at(bullet).x, -0.05 - (10.0 - distance), 0.06);
    }
    Ok(())
}

#[test]
fn a_heavy_bullet_that_does_not_bounce_shares_its_momentum_about_a_hinge() -> Outcome {
    let mut world = World::new(&weightless())?;
    let frame = world.create_body(&BodyDef::default())?;
    let door = world.add(&dynamic([0.0, 0.0]), &smooth().density(2.5), block(0.2, 2.0));
    let hinge = JointDef::new(frame, door, RevoluteJoint::default()).world_anchor([0.0, 1.0]);
    world.create_joint(&hinge)?;
    let def = dynamic([-1.0, 0.0]).linear_velocity([20.0, 0.0]).bullet(true);
    let bullet = world.add(&def, &smooth().density(100.0 * UNIT_DENSITY), circle(0.05));
    world.run(4);
    // Both weigh 1 kg, and the bullet strikes 1 m from the hinge.
    let inertia = 1.0 + (0.2 * 0.2 + 2.0 * 2.0) / 12.0;
    assert_near(world.velocity(bullet).x, 20.0 / (1.0 + inertia), 0.3);
    Ok(())
}

#[test]
fn bullets_that_hit_one_body_in_one_step_keep_momentum_and_energy() -> Outcome {
    for (path, is_asleep) in PATHS.into_iter().flat_map(|path| [(path, true), (path, false)]) {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let mut bodies = vec![world.add(&dynamic([0.0, 0.0]), &smooth(), circle(0.5))];
        world.run(if is_asleep { 60 } else { 0 });
        for y in [-0.3, 0.0, 0.35] {
            let def = dynamic([-1.5, y]).linear_velocity([100.0, 0.0]).bullet(true);
            bodies.push(world.add(&def, &elastic().density(5.0).hit_events(true), circle(0.1)));
        }
        let totals = |world: &World| {
            let views = bodies.iter().map(|&body| world.body(body).unwrap());
            views.fold((Vec2::ZERO, 0.0), |(momentum, energy), it| {
                let own = it.mass() * it.linear_velocity();
                (momentum + own, energy + 0.5 * own.dot(it.linear_velocity()))
            })
        };
        let (momentum, energy) = totals(&world);
        world.run(1);
        world.validate()?;
        assert!(world.awake(bodies[0]) && world.contact_events().hit().len() == 3);
        assert_near(totals(&world).0, momentum, 1e-3);
        assert_near(totals(&world).1, energy, 1e-3 * energy);
    }
    Ok(())
}

#[test]
fn a_body_that_hits_a_wall_slides_on_and_friction_takes_its_share() -> Outcome {
    for (path, friction) in PATHS.into_iter().flat_map(|path| [(path, 0.0), (path, 0.25)]) {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let surface = ShapeDef::default().friction(friction);
        world.add_ground(&surface);
        let body = unit([0.0, 0.6]).linear_velocity([30.0, -60.0]);
        let body = world.add(&body, &surface, circle(0.1));
        world.run(1);
        // It hits half way through the step, and friction takes μ times the normal speed.
        let slide = 30.0 - friction * 60.0;
        assert_near(world.velocity(body), [slide, 0.0], 0.01);
        assert_near(world.at(body), [0.5 * DT * (30.0 + slide), 0.1], 0.005);
    }
    Ok(())
}

#[test]
fn an_elastic_ball_keeps_its_height_under_gravity_or_a_force() -> Outcome {
    for (path, is_forced) in PATHS.into_iter().flat_map(|path| [(path, false), (path, true)]) {
        let def = if is_forced { weightless() } else { WorldDef::default() };
        let mut world = World::new(&def.enable_disc_path(path))?;
        world.add_ground(&smooth());
        let ball = world.add(&dynamic([0.0, 5.1]), &elastic(), circle(0.1));
        let weight = if is_forced { 10.0 * world.body(ball)?.mass() } else { 0.0 };
        for step in 1..=1200 {
            world.body_mut(ball)?.apply_force_to_center([0.0, -weight])?;
            world.run(1);
            // It takes a second to fall 5 m.
            if step % 120 == 0 {
                assert!((5.05..=5.102).contains(&world.at(ball).y), "{}", world.at(ball));
            }
        }
    }
    Ok(())
}

#[test]
fn a_bounce_within_a_step_has_its_events_and_its_contact() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let ground = world.add_ground(&smooth());
        let shape = elastic().contact_events(true).hit_events(true);
        let ball = world.add(&unit([0.0, 0.6]).linear_velocity([6.0, -60.0]), &shape, circle(0.1));
        let shapes = [ground, ball].map(|body| world.shape_of(body));
        world.run(1);
        let events = world.contact_events();
        let ([begin], [hit], []) = (events.begin(), events.hit(), events.end()) else { panic!() };
        assert_eq!([[begin.shape_a, begin.shape_b], [hit.shape_a, hit.shape_b]], [shapes; 2]);
        assert_near(hit.point, [0.05, 0.0], 0.002);
        assert_near(hit.normal, Vec2::Y, 1e-5);
        assert_near(hit.approach_speed, 60.0, 1e-3);
        let contact = world.contact_between(shapes[1], shapes[0])?.unwrap();
        assert_near(contact.normal, Vec2::NEG_Y, 1e-5);
        assert_near(contact.points()[0].normal_impulse, 120.0 * world.body(ball)?.mass(), 1e-3);

        world.run(1);
        let events = world.contact_events();
        assert_eq!([events.begin().len(), events.hit().len(), events.end().len()], [0, 0, 1]);
        assert_eq!(world.contact_between(shapes[1], shapes[0])?, None);
    }
    Ok(())
}

#[test]
fn a_fast_box_that_clears_a_corner_by_millimetres_is_not_hit() -> Outcome {
    let mut world = World::new(&weightless())?;
    world.add(&fixed([1.0, -0.5]), &smooth(), block(0.5, 1.0));
    let body = dynamic([0.0, 0.103]).linear_velocity([120.0, 0.0]);
    let body = world.add(&body, &elastic(), block(0.2, 0.2));
    world.run(1);
    assert_near(world.at(body), [2.0, 0.103], 1e-5);
    Ok(())
}

/// A bar of 3 × 0.1 turns at `spin` about its middle, toward a ball that is 1.2 out and `angle` ahead.
/// Returns the ball's speed along the way that the bar went there, once the bar has gone past.
fn flip(bar: BodyType, spin: f32, angle: f32, ball: &BodyDef, path: bool) -> Result<f32, Error> {
    let mut world = World::new(&weightless().enable_disc_path(path))?;
    let out = Rot::from_angle(angle * spin.signum()).x_axis();
    let def = ball.clone().position(1.2 * out).linear_velocity(ball.linear_velocity.x * out);
    let ball = world.add(&def, &smooth(), circle(0.1));
    world.run(u32::from(!def.awake));
    world.add(&BodyDef::new(bar).angular_velocity(spin), &smooth().density(1e3), block(3.0, 0.1));
    world.run((angle / spin.abs() / DT) as u32 + 2);
    world.validate()?;
    Ok(world.velocity(ball).dot(out.perp()) * spin.signum())
}

#[test]
fn a_turning_paddle_hits_every_ball_in_its_way() -> Outcome {
    let ball = dynamic([0.0, 0.0]);
    let states = [ball.clone().linear_velocity([1.0, 0.0]), ball.clone(), ball.awake(false)];
    let kinds =
        [(BodyType::Kinematic, true), (BodyType::Kinematic, false), (BodyType::Dynamic, true)];
    for (state, (bar, is_bullet)) in states.iter().flat_map(|it| kinds.map(|kind| (it, kind))) {
        for (spin, path) in
            [20.0_f32, -45.0].into_iter().flat_map(|it| PATHS.map(|path| (it, path)))
        {
            for angle in (0..50).map(|phase| 0.3 + 0.02 * phase as f32) {
                let speed = flip(bar, spin, angle, &state.clone().bullet(is_bullet), path)?;
                let case = format!("{bar:?}, bullet {is_bullet}, awake {}", state.awake);
                assert!(speed > 0.7 * 1.2 * spin.abs(), "{speed} from {spin} at {angle}: {case}");
            }
        }
    }
    Ok(())
}

#[test]
fn a_fast_kinematic_plate_takes_a_unit_with_it() -> Outcome {
    for (path, k) in PATHS.into_iter().flat_map(|path| (0..20).map(move |k| (path, k))) {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let body = world.add(&unit([3.0 + 0.1 * k as f32, 0.0]), &smooth(), circle(0.2));
        world.run(60 * (k % 2));
        let plate = BodyDef::new(BodyType::Kinematic).linear_velocity([120.0, 0.0]);
        world.add(&plate, &smooth(), block(0.1, 4.0));
        world.run(5);
        assert_near(world.at(body), [10.25, 0.0], 0.025);
        assert_near(world.velocity(body), [120.0, 0.0], 0.1);
    }
    Ok(())
}

#[test]
fn a_bullet_that_glances_under_a_push_rule_loses_no_time() -> Outcome {
    let [own, other] = [1, 2].map(PushClass::new);
    // With the speeds along the normal of the bullet and the slab, after an elastic hit at 50 m/s.
    for (push, speeds) in [(Push::Yield, [50.0, 0.0]), (Push::Shove, [-50.0, -100.0])] {
        for phase in 0..20 {
            let (mut world, mut rules) = (World::new(&weightless())?, PushRules::default());
            rules.set(own, other, push)?;
            world.set_push_rules(rules);
            let slab =
                world.add(&unit([0.0, 0.0]).push_class(other), &elastic(), block(200.0, 0.2));
            let def = dynamic([0.0, 2.0 + 0.04 * phase as f32]).bullet(true).push_class(own);
            let bullet = world.add(&def.linear_velocity([30.0, -50.0]), &elastic(), circle(0.1));
            world.run(30);
            assert_near(world.at(bullet).x, 15.0, 0.001);
            assert_near(Vec2::new(world.velocity(bullet).y, world.velocity(slab).y), speeds, 0.01);
        }
    }
    Ok(())
}

/// A smooth elastic bullet comes down at (30, -50) m/s on a slab of another class.
fn glance(rule: PushRule, slab_speed: f32, phase: u8) -> Result<(World, [BodyId; 2]), Error> {
    let [own, other] = [1, 2].map(PushClass::new);
    let (mut world, mut rules) = (World::new(&weightless())?, PushRules::default());
    rules.set(own, other, rule)?;
    world.set_push_rules(rules);
    let slab = dynamic([0.0, 0.0]).push_class(other).linear_velocity([0.0, slab_speed]);
    let slab = world.add(&slab, &elastic().friction(0.6), block(200.0, 0.2));
    let def = dynamic([0.0, 2.0 + 0.04 * f32::from(phase)]).bullet(true).push_class(own);
    let def = def.linear_velocity([30.0, -50.0]);
    let friction = if rule.push == Push::Block { 0.6 } else { 0.0 };
    let bullet = world.add(&def, &elastic().friction(friction), circle(0.1));
    Ok((world, [bullet, slab]))
}

#[test]
fn a_blocked_bullet_slides_on_with_no_friction_bounce_or_loss_of_time() -> Outcome {
    for (slab_speed, phase) in
        [0.0, -10.0].into_iter().flat_map(|it| (0..20).map(move |at| (it, at)))
    {
        let (mut world, [bullet, slab]) = glance(Push::Block.into(), slab_speed, phase)?;
        world.run(30);
        assert_near(world.at(bullet), [15.0, 0.5 * slab_speed + 0.2], 0.01);
        assert_near(world.velocity(bullet), [30.0, slab_speed], 0.01);
        assert_near(world.velocity(slab), [0.0, slab_speed], 0.0);
    }
    Ok(())
}

#[test]
fn a_fast_bullet_does_not_slip_and_so_loses_no_time() -> Outcome {
    for phase in 0..20 {
        let (mut world, [bullet, _]) = glance(PushRule::from(Push::Yield).slip(0.5), 0.0, phase)?;
        world.run(30);
        assert_near(world.velocity(bullet), [30.0, 50.0], 0.01);
        assert_near(world.at(bullet).x, 15.0, 0.001);
    }
    Ok(())
}

#[test]
fn a_heavy_bullet_that_bounces_off_a_jointed_body_keeps_its_pace_along_it() -> Outcome {
    for phase in 0..20 {
        let mut world = World::new(&weightless())?;
        let frame = world.create_body(&BodyDef::default())?;
        let slab = world.add(&dynamic([0.0, 0.0]), &elastic().density(10.0), block(8.0, 0.2));
        world.create_joint(&JointDef::new(frame, slab, WeldJoint::default()))?;
        let def = dynamic([-1.5, 2.0 + 0.04 * phase as f32]).linear_velocity([30.0, -50.0]);
        let bullet = world.add(&def.bullet(true), &elastic().density(40.0), circle(0.1));
        world.run(30);
        assert_near(world.at(bullet).x, 13.5, 0.1);
        assert!((35.0..50.01).contains(&world.velocity(bullet).y), "{}", world.velocity(bullet));
    }
    Ok(())
}

#[test]
fn no_slip_lets_a_bullet_through_its_target() -> Outcome {
    let [own, other] = [1, 2].map(PushClass::new);
    for (push, phase) in
        [Push::ByMass, Push::Yield].into_iter().flat_map(|it| (0..100).map(move |at| (it, at)))
    {
        let (mut world, mut rules) = (World::new(&weightless())?, PushRules::default());
        rules.set(own, other, PushRule::from(push).slip(1.0))?;
        world.set_push_rules(rules);
        let plate = world.add(&unit([0.0, 0.0]).push_class(other), &smooth(), block(200.0, 0.2));
        let def = dynamic([0.0, 2.0 + 0.0105 * phase as f32]).bullet(true).push_class(own);
        let bullet = world.add(&def.linear_velocity([0.0, -60.0]), &smooth(), circle(0.1));
        world.run(30);
        assert!(world.at(bullet).y > world.at(plate).y + 0.15, "{push:?}, phase {phase}");
    }
    Ok(())
}
