//! Drives and push rules, together with joints, sensors, bullets, blasts and contact data.

use std::f32::consts::{FRAC_PI_2, TAU};

use physics::*;

use crate::support::*;

const A: PushClass = PushClass::new(1);
const B: PushClass = PushClass::new(2);

fn ruled(settings: WorldDef, rule: impl Into<PushRule>) -> Result<World, Error> {
    let (mut world, mut rules) = (World::new(&settings)?, PushRules::default());
    rules.set(A, B, rule)?;
    world.set_push_rules(rules);
    Ok(world)
}

/// The force of one body on another.
fn force(world: &World, of: BodyId, on: BodyId) -> Option<Vec2> {
    Some(world.contact_between(world.shape_of(of), world.shape_of(on)).unwrap()?.force)
}

#[test]
fn a_unit_with_every_crowd_feature_stays_on_the_disc_path() -> Outcome {
    let mut world = World::new(&weightless())?;
    world.set_push_rules(PushRules::for_teams(2));
    let drive = Drive::new(10.0).turn_rate(TAU).max_torque(5.0).move_angle(0.2);
    let def = unit([0.0, 0.0]).drive(drive).ground_friction(GroundFriction::new(2.0, 1.0));
    let shape = ShapeDef::default().density(UNIT_DENSITY).restitution(0.1).levels(Levels::UPPER);
    let shape = shape.filter(Filter::default().category(2).mask(6)).sensor_events(true);
    let body = world.add(&def, &shape.clone().contact_events(true).hit_events(true), circle(0.5));
    world.create_shape(body, &shape.sensor(true), Circle::new([1.0, 0.0], 2.0)?)?;

    for stance in [Stance::Moving, Stance::Holding, Stance::Idle] {
        let mut unit = world.body_mut(body)?;
        unit.set_push_class(PushClass::of_team(1, stance));
        unit.set_target_velocity([0.0, if stance == Stance::Moving { 4.0 } else { 0.0 }])?;
        unit.set_target_facing([0.0, 1.0])?;
        world.run(90);
        assert_eq!(world.counters().discs, 1);
    }
    assert!(world.at(body).y > 4.0 && !world.awake(body));
    Ok(())
}

/// Two units lean on each other and stay put, so each must feel what its own drive gives.
#[test]
fn contact_data_gives_the_force_that_each_side_feels() -> Outcome {
    let cases = [
        (PushRule::default(), [10.0, 10.0]),
        (PushRule::default().weight(4.0), [10.0, 40.0]),
        (Push::Yield.into(), [10.0, 0.0]),
        (Push::Shove.into(), [0.0, 10.0]),
        (Push::Block.into(), [10.0, 30.0]),
        (Push::Block.into(), [10.0, 0.0]),
    ];
    let outlines = [Geometry::from(circle(0.5)), block(1.0, 1.0).into()];
    for (rule, strengths) in cases {
        for (path, outline) in [(true, outlines[0]), (false, outlines[0]), (true, outlines[1])] {
            for order in [[0, 1], [1, 0]] {
                println!("{rule:?}, disc path {path}, order {order:?}");
                let mut world = ruled(weightless().enable_disc_path(path), rule)?;
                let mut pair = [BodyId::default(); 2];
                for own in order {
                    let (class, side, density) = [(A, -1.0, 1.0), (B, 1.0, 2.5)][own];
                    let def = unit([0.5 * side, 0.0]).push_class(class);
                    let def = def.drive(Drive::new(strengths[own]));
                    pair[own] = world.add(&def, &smooth().density(density), outline);
                    world.body_mut(pair[own])?.set_target_velocity([-4.0 * side, 0.0])?;
                }
                world.run(120);
                assert_near(force(&world, pair[1], pair[0]).unwrap(), [-strengths[0], 0.0], 0.1);
                assert_near(force(&world, pair[0], pair[1]).unwrap(), [strengths[1], 0.0], 0.1);
            }
        }
    }
    Ok(())
}

#[test]
fn bodies_that_pass_through_each_other_have_no_contact_but_are_sensed() -> Outcome {
    for path in PATHS {
        let mut world = ruled(weightless().enable_disc_path(path), Push::PassThrough)?;
        let shape = smooth().sensor_events(true);
        let [a, b] = [(A, 0.0), (B, 0.4)]
            .map(|(class, x)| world.add(&unit([x, 0.0]).push_class(class), &shape, circle(0.5)));
        let sight = world.create_shape(a, &shape.sensor(true), circle(1.0))?;
        for steps in [1, 60] {
            world.run(steps);
            assert_eq!(world.awake(a), steps == 1);
            assert_eq!(world.body(b)?.contacts().count(), 0);
            assert!(world.shape(sight)?.sensor_overlaps().eq([world.shape_of(b)]));
        }
    }
    Ok(())
}

#[test]
fn a_bullet_is_stopped_only_by_what_it_could_touch() -> Outcome {
    let (ground, upper) = (Levels::GROUND, Levels::UPPER);
    // Each case ends with the final velocities of the bullet and its target, whose masses are equal.
    let cases = [
        (Push::ByMass, ground, false, [60.0, 60.0]),
        (Push::ByMass, upper, false, [120.0, 0.0]),
        (Push::ByMass, ground, true, [120.0, 0.0]),
        (Push::PassThrough, ground, false, [120.0, 0.0]),
        (Push::Block, ground, false, [0.0, 0.0]),
    ];
    for (push, levels, is_joined, expected) in cases {
        for (path, rest) in PATHS.into_iter().flat_map(|path| [(path, 1), (path, 60)]) {
            println!("{push:?}, {levels:?}, joined {is_joined}, disc path {path}, after {rest}");
            let mut world = ruled(weightless().enable_disc_path(path), push)?;
            let target = unit([5.0, 0.0]).push_class(B);
            let target = world.add(&target, &smooth().levels(levels), circle(0.1));
            world.run(rest);
            let bullet = unit([0.0, 0.0]).bullet(true).linear_velocity([120.0, 0.0]).push_class(A);
            let bullet = world.add(&bullet, &smooth(), circle(0.1));
            if is_joined {
                world.create_joint(&JointDef::new(bullet, target, JointKind::Filter))?;
            }
            world.run(30);
            assert_near(
                Vec2::new(world.velocity(bullet).x, world.velocity(target).x),
                expected,
                0.5,
            );
            let has_passed = world.at(bullet).x > world.at(target).x;
            assert_eq!(has_passed, expected == [120.0, 0.0]);
        }
    }
    Ok(())
}

#[test]
fn a_fast_unit_passes_a_wall_on_another_level() {
    for (path, levels) in
        PATHS.into_iter().flat_map(|it| [(it, Levels::GROUND), (it, Levels::UPPER)])
    {
        let mut world = World::new(&weightless().enable_disc_path(path)).unwrap();
        world.add(&fixed([5.0, 0.0]), &smooth().levels(levels), block(0.1, 9.0));
        let runner =
            world.add(&unit([0.0, 0.0]).linear_velocity([120.0, 0.0]), &smooth(), circle(0.1));
        world.run(6);
        assert_near(world.at(runner).x, if levels == Levels::UPPER { 12.0 } else { 4.85 }, 0.02);
    }
}

#[test]
fn a_blast_throws_a_holding_unit_as_far_as_its_strength_lets_it() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        world.set_push_rules(PushRules::for_teams(1));
        let def = soldier([1.0, 0.0]).push_class(PushClass::of_team(0, Stance::Holding));
        let guard = world.add_soldier(def, [0.0, 0.0]);
        world.run(60);
        world.explode(&ExplosionDef::default().radius(2.0).impulse_per_length(6.0))?;
        world.run(90);
        assert_near(world.at(guard), [1.0 + 6.0 * 6.0 / (2.0 * 10.0), 0.0], 0.02);
        assert!(!world.awake(guard));
    }
    Ok(())
}

#[test]
fn units_on_ropes_tow_by_their_total_strength() -> Outcome {
    for count in [9, 10] {
        let mut world = World::new(&weightless())?;
        let cargo = unit([0.0, 0.0]).ground_friction(GroundFriction::new(95.0, 0.0));
        let cargo = world.add(&cargo, &smooth().density(0.2), block(1.0, 20.0));
        for place in 0..count {
            let y = 2.0 * place as f32 - 9.0;
            let hauler = world.add_soldier(soldier([2.0, y]), [4.0, 0.0]);
            let rope = DistanceJoint::rope(2.0);
            world.create_joint(
                &JointDef::new(cargo, hauler, rope).local_anchors([0.0, y], Vec2::ZERO),
            )?;
        }
        world.run(60);
        let speed = world.velocity(cargo);
        world.run(240);
        // With ten units, a net force of 5 N accelerates 14 kg.
        let acceleration = if count == 10 { 5.0 / 14.0 } else { 0.0 };
        assert_near((world.velocity(cargo) - speed) / 4.0, [acceleration, 0.0], 0.002);
        assert_eq!(world.at(cargo).x < 0.01, count == 9);
    }
    Ok(())
}

#[test]
fn sensors_and_queries_follow_a_unit_that_turns_on_the_spot() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let visible = smooth().sensor_events(true);
        let post = world.add(&fixed([0.0, 3.0]), &visible, circle(0.2));
        let def = soldier([0.0, 0.0]).drive(Drive::new(10.0).turn_rate(FRAC_PI_2));
        let guard = world.add_soldier(def, [0.0, 0.0]);
        let gaze =
            world.create_shape(guard, &visible.sensor(true), Circle::new([3.0, 0.0], 0.5)?)?;
        world.run(60);
        assert_eq!(world.shape(gaze)?.sensor_overlaps().count(), 0);

        world.body_mut(guard)?.set_target_facing([0.0, 1.0])?;
        world.run(120);
        assert!(world.shape(gaze)?.sensor_overlaps().eq([world.shape_of(post)]));
        let found = world.overlap_point([0.0, 3.4], &QueryFilter::default().sensors(true))?;
        assert!(found.map(|shape| shape.id()).eq([gaze]));
    }
    Ok(())
}

#[test]
fn a_turning_unit_swings_what_is_welded_to_it() -> Outcome {
    for is_fixed in [true, false] {
        let mut world = World::new(&weightless())?;
        let def = dynamic([0.0, 0.0]).fixed_rotation(is_fixed);
        let knight =
            world.add_soldier(def.drive(Drive::new(100.0).turn_rate(FRAC_PI_2)), [0.0, 0.0]);
        let lance = world.add(&dynamic([1.5, 0.0]), &smooth(), block(2.0, 0.1));
        let grip = JointDef::new(knight, lance, WeldJoint::default()).world_anchor([0.5, 0.0]);
        world.create_joint(&grip)?;
        world.body_mut(knight)?.set_target_facing([0.0, 1.0])?;
        world.run(150);
        assert_near(world.at(lance) - world.at(knight), [0.0, 1.5], 0.03);
    }
    Ok(())
}

#[test]
fn drives_and_rules_in_pixels_behave_as_in_metres() -> Outcome {
    let [metres, pixels] = [1.0, 32.0].map(|scale| {
        let mut world = ruled(weightless().length_scale(scale), Push::Shove).unwrap();
        let shape = smooth().density(UNIT_DENSITY / (scale * scale));
        let line: Vec<_> = (0..20)
            .map(|place| {
                let def = unit([1.1 * scale * place as f32, 0.0]).drive(Drive::new(10.0 * scale));
                world.add(
                    &def.push_class(if place == 0 { A } else { B }),
                    &shape,
                    circle(0.5 * scale),
                )
            })
            .collect();
        world.body_mut(line[0]).unwrap().set_target_velocity([4.0 * scale, 0.0]).unwrap();
        world.run(120);
        world.at(line[19]) / scale
    });
    assert!(metres.x > 23.0, "{metres}");
    assert_near(pixels, metres, 0.01);
    Ok(())
}
