//! What joints hold, and with what force.

use std::f32::consts::TAU;

use super::*;

#[test]
fn a_hinged_square_swings_as_a_physical_pendulum() {
    let start = Rot::from_angle(0.1) * Vec2::new(0.0, -2.0);
    let mut rig = Rig::heavy(&dynamic(start));
    rig.pin(RevoluteJoint::default());
    // The amplitude θ lengthens the period by θ²/16.
    let expected = TAU * ((INERTIA + 4.0) / 20.0).sqrt() * (1.0 + 0.01 / 16.0);
    assert_near(rig.period(|body| body.position().x), expected, 0.002);
}

#[test]
fn a_square_on_a_rod_swings_as_a_simple_pendulum() {
    let mut rig = Rig::heavy(&dynamic(Rot::from_angle(0.1) * Vec2::new(0.0, -2.0)));
    rig.join(DistanceJoint::rod(2.0));
    let expected = TAU * 0.2f32.sqrt() * (1.0 + 0.01 / 16.0);
    assert_near(rig.period(|body| body.position().x), expected, 0.002);
}

#[test]
fn a_whirled_body_stays_on_its_circle_with_the_centripetal_force() -> Outcome {
    for kind in [JointKind::from(RevoluteJoint::default()), DistanceJoint::rod(2.0).into()] {
        let start = dynamic([2.0, 0.0]).linear_velocity([0.0, 6.0]).angular_velocity(3.0);
        let mut rig = Rig::weightless(&start);
        let joint =
            if kind.joint_type() == JointType::Revolute { rig.pin(kind) } else { rig.join(kind) };
        rig.world.run(60);
        let (position, velocity) = (rig.square().position(), rig.square().linear_velocity());
        // The joint is a spring of ω = 2π·60 and ζ = 2. Its push cancels a sub-step's drift of
        // ah²/2, where a = v²/r, so it is stretched by (1/ω² + 2ζh/ω + h²)·a/2: 0.6 mm.
        let (omega, h) = (60.0 * TAU, DT / 4.0);
        let compliance = 1.0 / (omega * omega) + 4.0 * h / omega + h * h;
        assert_near(position.length(), 2.0 + compliance * velocity.length_squared() / 4.0, 1e-4);
        // Projecting the velocity on the circle loses (ωh)²/2 of it per sub-step: 2% in all.
        assert_near(velocity.length(), 5.9, 0.1);
        let centripetal = -position * velocity.length_squared() / 4.0;
        assert_near(rig.world.joint(joint)?.constraint_force(), centripetal, 0.3);
    }
    Ok(())
}

/// A later sub-step is warm started from each body's last change of velocity, but a new step from the
/// joints' stored impulses. The two agree only if the joints correct for the rotation of their anchors.
#[test]
fn sub_steps_match_whole_steps_of_their_length() -> Outcome {
    for kind in every_kind() {
        let mut rig =
            Rig::heavy(&dynamic([1.0, 0.0]).linear_velocity([0.0, 4.0]).angular_velocity(4.0));
        rig.world.create_joint(&rig.def(kind).local_anchors([0.5, 0.0], [-0.5, 0.0]))?;
        let mut twin = rig.world.clone();
        rig.world.run(20);
        (0..80).try_for_each(|_| twin.step(DT / 4.0, 1))?;
        assert_near(rig.square().position(), twin.at(rig.body), 2e-5);
        assert_near(rig.square().angle(), twin.body(rig.body)?.angle(), 2e-5);
    }
    Ok(())
}

#[test]
fn joints_between_free_bodies_conserve_momentum() -> Outcome {
    for kind in every_kind() {
        let mut world = World::new(&weightless())?;
        let a = world.add(&dynamic([0.0, 0.0]).angular_velocity(2.0), &smooth(), block(1.0, 2.0));
        let b =
            world.add(&dynamic([3.0, 0.0]).linear_velocity([1.0, 3.0]), &smooth(), block(1.0, 1.0));
        world.create_joint(&JointDef::new(a, b, kind).world_anchor([1.5, 0.0]))?;
        world.run(120);
        assert_near(2.0 * world.velocity(a) + world.velocity(b), [1.0, 3.0], 1e-3);
    }
    Ok(())
}

#[test]
fn a_cantilever_reports_its_weight_and_moment() -> Outcome {
    let locked_slider = PrismaticJoint::default().limits(0.0, 0.0);
    for kind in [JointKind::from(WeldJoint::default()), locked_slider.into()] {
        let mut rig = Rig::heavy(&dynamic([0.5, 0.0]).angle(0.3));
        let joint = rig.pin(kind);
        rig.world.run(120);
        let joint = rig.world.joint(joint)?;
        assert_near(joint.constraint_force(), [0.0, 10.0], 0.01);
        assert_near(joint.constraint_torque(), 5.0, 0.01);
        assert!(joint.linear_separation() < 1e-3 && joint.angular_separation().abs() < 1e-3);
        assert_near(rig.square().angle(), 0.3, 1e-3);
    }
    Ok(())
}

#[test]
fn a_slider_on_a_slope_feels_the_normal_force() -> Outcome {
    let down = Vec2::new(0.8, -0.6);
    for kind in [
        JointKind::from(PrismaticJoint::default()),
        WheelJoint::default().enable_spring(false).into(),
    ] {
        let mut rig = Rig::heavy(&dynamic([0.0, 0.0]).angular_velocity(1.0));
        let joint = rig.world.create_joint(&rig.def(kind).world_axis(down))?;
        rig.world.run(60);
        assert_near(rig.square().linear_velocity(), 6.0 * down, 1e-3);
        assert_near(rig.world.joint(joint)?.constraint_force(), 8.0 * down.perp(), 0.01);
        if let Ok(slider) = rig.world.joint(joint)?.prismatic() {
            assert_near(slider.speed(), 6.0, 1e-3);
            assert_near(slider.translation(), 3.0, 0.02);
            assert_near(rig.square().angle(), 0.0, 1e-4);
        } else {
            assert_near(rig.square().angle(), 1.0, 1e-4);
        }
    }
    Ok(())
}

#[test]
fn a_bead_on_a_spinning_rail_flies_out_as_a_hyperbolic_cosine() -> Outcome {
    let mut rig =
        Rig::weightless(&dynamic([1.0, 0.0]).linear_velocity([0.0, 1.0]).angular_velocity(1.0));
    rig.world.body_mut(rig.ground)?.set_type(BodyType::Kinematic)?;
    rig.world.body_mut(rig.ground)?.set_angular_velocity(1.0)?;
    rig.join(PrismaticJoint::default());
    rig.world.run(60);
    assert_near(rig.square().position(), libm::coshf(1.0) * Rot::from_angle(1.0).x_axis(), 0.01);
    Ok(())
}

#[test]
fn a_hinge_respects_motion_locks() -> Outcome {
    let mut locks = MotionLocks::default();
    (locks.linear_x, locks.angular) = (true, true);
    let mut rig = Rig::heavy(&dynamic([2.0, 0.0]).motion_locks(locks));
    let joint = rig
        .world
        .create_joint(&rig.def(RevoluteJoint::default()).local_anchors([0.0, 1.0], [0.0, 0.0]))?;
    rig.world.run(60);
    assert_near(rig.square().position(), [2.0, 1.0], 1e-3);
    assert_near(rig.world.joint(joint)?.linear_separation(), 2.0, 1e-3);
    Ok(())
}

#[test]
fn the_ends_of_a_loaded_bridge_share_its_weight() -> Outcome {
    const PLANKS: usize = 20;
    let mut world = World::new(&WorldDef::default())?;
    let ground = world.create_body(&fixed([0.0, 0.0]))?;
    // It starts on a shallow parabola, as a straight one would need infinite tension.
    let hinge = |index: usize| {
        let x = index as f32 - 0.5 * PLANKS as f32;
        Vec2::new(x, 0.02 * x * x)
    };
    let (mut last, mut joints, mut weight) = (ground, Vec::new(), 0.0);
    for index in 0..=PLANKS {
        let (from, to) = (hinge(index), hinge(index + 1));
        let plank =
            dynamic(from.midpoint(to)).angle(libm::atanf(to.y - from.y)).linear_damping(1.0);
        let next = match index {
            PLANKS => ground,
            _ => world.add(&plank, &ShapeDef::default().density(20.0), block(1.0, 0.25)),
        };
        joints.push(world.create_joint(
            &JointDef::new(last, next, RevoluteJoint::default()).world_anchor(from),
        )?);
        weight += 10.0 * world.body(next)?.mass();
        last = next;
    }
    let load = world.add(&dynamic([0.0, 0.7]), &ShapeDef::default().density(10.0), block(2.0, 1.0));
    world.run(900);

    assert!(!world.awake(load) && world.at(load).y > -0.5);
    let [left, right] =
        [joints[0], joints[PLANKS]].map(|id| world.joint(id).unwrap().constraint_force());
    assert_near(left.y, 0.5 * (weight + 200.0), 6.0);
    assert_near(right, [left.x, -left.y], 6.0);
    assert!(world.joints().all(|joint| joint.linear_separation() < 0.01));
    Ok(())
}

#[test]
fn softer_tuning_stretches_as_a_spring_of_that_frequency() -> Outcome {
    let mut rig = Rig::heavy(&dynamic([0.0, 0.0]));
    let joint = rig.join(RevoluteJoint::default());
    rig.world.joint_mut(joint)?.set_constraint_tuning(2.0, 1.0)?;
    let tuned = rig.world.joint(joint)?;
    assert_eq!((tuned.constraint_hertz(), tuned.constraint_damping_ratio()), (2.0, 1.0));
    rig.world.run(600);
    assert_near(rig.world.joint(joint)?.linear_separation(), 10.0 / (2.0 * TAU * 2.0 * TAU), 1e-3);
    Ok(())
}

#[test]
fn a_joint_reports_the_thresholds_that_it_passes() -> Outcome {
    for (force, torque, passes) in [(11.0, 6.0, false), (9.0, 6.0, true), (11.0, 4.0, true)] {
        let mut rig = Rig::heavy(&dynamic([0.5, 0.0]));
        let id = rig.pin(WeldJoint::default());
        rig.world.run(60);
        assert!(rig.world.joint_events().is_empty());
        let mut joint = rig.world.joint_mut(id)?;
        joint.set_user_data(7);
        joint.set_force_threshold(force)?;
        joint.set_torque_threshold(torque)?;
        rig.world.run(1);
        assert_eq!(rig.world.joint_events().len(), usize::from(passes));
        for event in rig.world.joint_events() {
            assert_eq!((event.joint, event.user_data), (id, 7));
            assert_near(Vec2::new(event.force, event.torque), [10.0, 5.0], 0.01);
        }
    }
    Ok(())
}

#[test]
fn a_jerk_within_one_sub_step_is_reported() -> Outcome {
    let mut rig = Rig::weightless(&dynamic([0.0, 0.0]).linear_velocity([5.0, 0.0]));
    rig.world.create_joint(&rig.def(RevoluteJoint::default()).force_threshold(500.0))?;
    rig.world.run(1);
    assert_near(rig.world.joint_events()[0].force, 5.0 * 4.0 / DT, 1.0);
    rig.world.run(1);
    assert!(rig.world.joint_events().is_empty());
    Ok(())
}

#[test]
fn every_instruction_set_and_every_clone_gives_the_same_bits() -> Outcome {
    let build = |level| {
        let mut world = World::new(&WorldDef::default().simd_level(level))?;
        let mut last = world.add_ground(&smooth());
        for (index, kind) in every_kind().into_iter().cycle().take(100).enumerate() {
            let position = Vec2::new(index as f32 - 50.0, 3.0);
            let next = world.add(&dynamic(position), &smooth(), block(0.8, 0.3));
            world.create_joint(&JointDef::new(last, next, kind).world_anchor(position - 0.5))?;
            last = next;
        }
        Ok(world)
    };
    let mut reference = build(SimdLevel::detect())?;
    reference.run(120);
    assert!(reference.bodies().all(|body| body.position().is_finite()));
    for level in SimdLevel::available() {
        let mut world = build(level)?;
        world.run(60);
        let mut clone = world.clone();
        clone.run(60);
        assert_eq!(clone.state_hash(), reference.state_hash(), "{level}");
    }
    Ok(())
}

#[test]
fn a_step_of_no_time_does_not_disturb_a_pendulum() -> Outcome {
    let mut rig = Rig::new(&WorldDef::default(), &dynamic([2.0, 0.0]));
    rig.pin(RevoluteJoint::default());
    let mut twin = rig.world.clone();
    for _ in 0..120 {
        rig.world.run(1);
        twin.step(0.0, 4)?;
        twin.run(1);
    }
    assert_eq!(rig.world.state_hash(), twin.state_hash());
    Ok(())
}
