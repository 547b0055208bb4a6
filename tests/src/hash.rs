//! The hash notices every change that can decide the future, and no other.

use physics::*;

use crate::support::*;

struct Parts {
    body: BodyId,
    shape: ShapeId,
    joint: JointId,
}

type Change = fn(&mut World, &Parts) -> Outcome;

/// No step is taken and every body is awake, so a change shows only through its own field.
fn fresh() -> Result<(World, Parts), Error> {
    let mut world = World::new(&WorldDef::default())?;
    let ground = world.add_ground(&smooth());
    let def = dynamic([0.0, 1.0]).drive(Drive::new(1.0)).linear_velocity([1.0, 1.0]);
    let body = world.add(&def, &smooth(), block(1.0, 1.0));
    let joint = world.create_joint(&JointDef::new(ground, body, RevoluteJoint::default()))?;
    let shape = world.shape_of(body);
    Ok((world, Parts { body, shape, joint }))
}

macro_rules! changes {
    (|$w:ident, $p:ident| $($change:expr;)*) => {
        &[$((stringify!($change), |$w, #[allow(unused_variables)] $p| {
            $change;
            Ok(())
        })),*]
    };
}

const HASHED_CHANGES: &[(&str, Change)] = changes! { |w, p|
    w.set_gravity([0.0, (-10.0_f32).next_up()])?;
    w.enable_sleep(false);
    w.enable_continuous(false);
    w.enable_warm_starting(false);
    w.set_restitution_threshold(2.0)?;
    w.set_hit_event_threshold(2.0)?;
    w.set_maximum_linear_speed(300.0)?;
    w.set_contact_tuning(w.contact_tuning().hertz(31.0))?;
    w.set_contact_tuning(w.contact_tuning().damping_ratio(9.0))?;
    w.set_contact_tuning(w.contact_tuning().push_speed(2.0))?;
    w.set_contact_recycle_distance(0.0)?;
    w.set_push_rules(PushRules::for_teams(1));
    w.set_push_rules(PushRules::for_teams(2));
    w.set_hooks(Hooks::default().friction(|_, _| 0.0));
    w.set_hooks(Hooks::default().pre_solve(|_| true));
    // These change only which ids are issued next.
    w.create_body(&BodyDef::default()).and_then(|it| w.destroy_body(it))?;
    w.create_shape(p.body, &smooth().sensor(true), circle(1.0)).and_then(|it| w.destroy_shape(it))?;

    w.body_mut(p.body)?.set_transform([0.0, 1.0_f32.next_up()], 0.0)?;
    w.body_mut(p.body)?.set_transform([0.0, 1.0], 1e-9)?;
    w.body_mut(p.body)?.set_linear_velocity([1.0, 1.0_f32.next_up()])?;
    w.body_mut(p.body)?.set_angular_velocity(1e-9)?;
    w.body_mut(p.body)?.apply_force_to_center([1e-9, 0.0])?;
    w.body_mut(p.body)?.apply_torque(1e-9)?;
    w.body_mut(p.body)?.set_type(BodyType::Kinematic)?;
    w.body_mut(p.body)?.set_enabled(false);
    w.body_mut(p.body)?.set_bullet(true);
    w.body_mut(p.body)?.enable_contact_recycling(false);
    w.body_mut(p.body)?.set_motion_locks(MotionLocks::default().angular(true));
    w.body_mut(p.body)?.set_mass_data(MassData { mass: 1.0, ..MassData::default() })?;
    w.body_mut(p.body)?.set_mass_data(MassData { mass: 2.0, ..MassData::default() })?;
    w.body_mut(p.body)?.set_linear_damping(1.0)?;
    w.body_mut(p.body)?.set_angular_damping(1.0)?;
    w.body_mut(p.body)?.set_gravity_scale(2.0)?;
    w.body_mut(p.body)?.set_safety_factor(0.25)?;
    w.body_mut(p.body)?.set_awake(false);
    w.body_mut(p.body)?.enable_sleep(false);
    w.body_mut(p.body)?.set_sleep_threshold(1.0)?;
    w.body_mut(p.body)?.set_drive(None)?;
    w.body_mut(p.body)?.set_drive(Drive::new(2.0))?;
    w.body_mut(p.body)?.set_drive(Drive::new(1.0).turn_rate(1.0))?;
    w.body_mut(p.body)?.set_drive(Drive::new(1.0).max_torque(1.0))?;
    w.body_mut(p.body)?.set_drive(Drive::new(1.0).move_angle(1.0))?;
    w.body_mut(p.body)?.set_drive(Drive::new(1.0).avoidance(Avoidance::default()))?;
    w.body_mut(p.body)?.set_drive(Drive::new(1.0).avoidance(Avoidance::default().look_ahead(1.0)))?;
    w.body_mut(p.body)?.set_drive(Drive::new(1.0).avoidance(Avoidance::default().step_aside(false)))?;
    w.body_mut(p.body)?.set_target_velocity([1.0, 0.0])?;
    w.body_mut(p.body)?.set_target_facing([1.0, 0.0])?;
    w.body_mut(p.body)?.set_ground_friction(GroundFriction::new(1.0, 0.0))?;
    w.body_mut(p.body)?.set_ground_friction(GroundFriction::new(1.0, 1.0))?;
    w.body_mut(p.body)?.set_push_class(PushClass::new(1));

    w.shape_mut(p.shape)?.set_geometry(block(1.0, 1.0).rounded(1e-9)?)?;
    w.shape_mut(p.shape)?.set_density(2.0)?;
    w.shape_mut(p.shape)?.set_friction(0.1)?;
    w.shape_mut(p.shape)?.set_restitution(0.1)?;
    w.shape_mut(p.shape)?.set_material(smooth().material.rolling_resistance(0.1))?;
    w.shape_mut(p.shape)?.set_material(smooth().material.tangent_speed(0.1))?;
    w.shape_mut(p.shape)?.set_material(smooth().material.user_material(1))?;
    w.shape_mut(p.shape)?.set_filter(Filter::default().category(2));
    w.shape_mut(p.shape)?.set_filter(Filter::default().mask(2));
    w.shape_mut(p.shape)?.set_filter(Filter::default().group(2));
    w.shape_mut(p.shape)?.set_levels(Levels::UPPER);
    w.shape_mut(p.shape)?.enable_contact_events(true);
    w.shape_mut(p.shape)?.enable_hit_events(true);
    w.shape_mut(p.shape)?.enable_sensor_events(true);
    w.shape_mut(p.shape)?.enable_custom_filter(true);
    w.shape_mut(p.shape)?.enable_pre_solve(true);

    w.joint_mut(p.joint)?.set_local_frame_a(Transform::new([1.0, 0.0], 0.0))?;
    w.joint_mut(p.joint)?.set_local_frame_b(Transform::new([0.0, 0.0], 1.0))?;
    w.joint_mut(p.joint)?.set_collide_connected(true);
    w.joint_mut(p.joint)?.set_constraint_tuning(60.0, 1.0)?;
    w.joint_mut(p.joint)?.set_force_threshold(1.0)?;
    w.joint_mut(p.joint)?.set_torque_threshold(1.0)?;
    w.joint_mut(p.joint)?.revolute()?.enable_motor(true);
    // These have no effect until they are enabled.
    w.joint_mut(p.joint)?.revolute()?.set_motor_speed(1.0)?;
    w.joint_mut(p.joint)?.revolute()?.set_limits(0.0, 1.0)?;
    w.joint_mut(p.joint)?.revolute()?.set_spring_hertz(1.0)?;
};

const UNHASHED_CHANGES: &[(&str, Change)] = changes! { |w, p|
    w.set_user_data(1);
    w.set_workers(3)?;
    w.rebuild_static_tree();
    w.body_mut(p.body)?.set_name("crate");
    w.body_mut(p.body)?.set_user_data(1);
    w.shape_mut(p.shape)?.set_user_data(1);
    w.joint_mut(p.joint)?.set_user_data(1);
};

fn hash_after(change: Change) -> Result<u64, Error> {
    let (mut world, parts) = fresh()?;
    change(&mut world, &parts).map(|()| world.state_hash())
}

#[test]
fn each_change_that_decides_the_future_gives_a_hash_of_its_own() -> Outcome {
    let mut seen = std::collections::BTreeMap::from([(fresh()?.0.state_hash(), "nothing")]);
    for &(name, change) in HASHED_CHANGES {
        assert_eq!(seen.insert(hash_after(change)?, name), None, "has the hash of {name}");
    }
    Ok(())
}

#[test]
fn labels_and_the_host_are_left_out() -> Outcome {
    for &(name, change) in UNHASHED_CHANGES {
        assert_eq!(hash_after(change)?, fresh()?.0.state_hash(), "{name}");
    }
    Ok(())
}

#[test]
fn user_data_counts_once_a_hook_can_read_it() -> Outcome {
    let (mut world, parts) = fresh()?;
    world.set_hooks(Hooks::default().custom_filter(|a, b| a.user_data == b.user_data));
    let before = world.state_hash();
    world.shape_mut(parts.shape)?.set_user_data(1);
    assert_ne!(world.state_hash(), before);
    Ok(())
}

/// A hash skips what has not changed since the last, and so does a copy.
#[test]
fn no_change_is_missed_by_a_second_hash_or_copy() -> Outcome {
    for &(name, change) in HASHED_CHANGES {
        let (mut world, parts) = fresh()?;
        let (before, mut copy, start) = (world.state_hash(), world.clone(), world.clone());
        change(&mut world, &parts)?;
        copy.clone_from(&world);
        assert_eq!([world.state_hash(), copy.state_hash()], [hash_after(change)?; 2], "{name}");
        world.clone_from(&start);
        assert_eq!(world.state_hash(), before, "{name}");
    }
    Ok(())
}

#[test]
fn saves_and_hashes_follow_a_battle_among_many_static_bodies() -> Outcome {
    let melee = crate::melee::Melee::new(150);
    let mut world = melee.build(WorldDef::default())?;
    for index in 0..1_000 {
        world.add(&fixed([1_000.0 + index as f32, 0.0]), &smooth(), block(1.0, 1.0));
    }
    let mut saves = vec![world.clone(); 3];
    for tick in 0..90 {
        melee.play(&mut world, tick..tick + 1)?;
        let save = &mut saves[tick as usize % 3];
        save.clone_from(&world);
        let bytes = world.snapshot();
        assert!(save.snapshot() == bytes, "at tick {tick}");
        let expected = World::from_snapshot(&bytes)?.state_hash();
        assert_eq!([world.state_hash(), save.state_hash()], [expected; 2], "at tick {tick}");
        if tick % 10 == 9 {
            melee.play(&mut world, tick + 1..tick + 3)?;
            assert_ne!(world.state_hash(), expected);
            world.clone_from(save);
            assert!(world.snapshot() == bytes && world.state_hash() == expected, "at tick {tick}");
        }
    }
    Ok(())
}
