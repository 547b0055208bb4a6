//! What joints refuse, and that what they accept comes back.

use super::*;

#[track_caller]
fn assert_names<T: std::fmt::Debug>(result: Result<T, Error>, expected: &str) {
    assert!(
        matches!(result, Err(Error::InvalidValue { name, .. }) if name == expected),
        "{result:?} does not name `{expected}`"
    );
}

#[test]
fn a_bad_definition_is_named_and_changes_nothing() {
    let mut rig = Rig::heavy(&unit([0.0, 0.0]));
    let (plain, nan) = (rig.def(JointKind::Filter), f32::NAN);
    let defs = [
        ("body_b", plain.clone().body_a(rig.body)),
        ("local_frame_a", plain.clone().local_frame_a(Transform::new([0.0, 0.0], nan))),
        ("local_frame_b", plain.clone().local_anchors([0.0, 0.0], [1e30, 0.0])),
        ("world_anchors", plain.clone().world_anchor([nan, 0.0])),
        ("world_axis", plain.clone().world_axis(Vec2::ZERO)),
        ("force_threshold", plain.clone().force_threshold(-1.0)),
        ("constraint_hertz", plain.clone().constraint_hertz(f32::INFINITY)),
        ("length", rig.def(DistanceJoint::default().length(-1.0))),
        ("min_length", rig.def(DistanceJoint::default().limits(2.0, 1.0))),
        (
            "lower_spring_force",
            rig.def(DistanceJoint::default().lower_spring_force(2.0).upper_spring_force(1.0)),
        ),
        ("linear_hertz", rig.def(MotorJoint::default().linear_hertz(nan))),
        ("max_velocity_force", rig.def(MoverJoint::default().max_velocity_force([1.0, -1.0]))),
        ("normal", rig.def(PogoJoint::default().normal([0.0, 0.0]))),
        ("lower_translation", rig.def(PrismaticJoint::default().limits(1.0, -1.0))),
        ("upper_angle", rig.def(RevoluteJoint::default().limits(0.0, 1e6))),
        ("motor_speed", rig.def(RevoluteJoint::default().motor(nan, 1.0))),
        ("angular_damping_ratio", rig.def(WeldJoint::default().angular_damping_ratio(-1.0))),
        ("max_motor_torque", rig.def(WheelJoint::default().motor(1.0, nan))),
    ];
    let hash = rig.world.state_hash();
    for (name, def) in defs {
        assert_names(rig.world.create_joint(&def), name);
        assert_eq!(rig.world.state_hash(), hash);
    }
}

#[test]
fn a_bad_setting_is_named_and_changes_nothing() -> Outcome {
    let mut rig = Rig::heavy(&dynamic([0.0, 0.0]));
    let id = rig.join(RevoluteJoint::default());
    let hash = rig.world.state_hash();
    assert_names(rig.world.joint(id)?.wheel(), "joint_type");
    let mut hinge = rig.world.joint_mut(id)?.revolute()?;
    assert_names(hinge.set_limits(1.0, -1.0), "lower_angle");
    assert_names(hinge.set_spring_hertz(-1.0), "hertz");
    assert_names(hinge.set_target_angle(f32::INFINITY), "target_angle");
    assert_names(hinge.set_torque_threshold(f32::NAN), "torque_threshold");
    assert_names(hinge.set_constraint_tuning(1.0, -1.0), "constraint_damping_ratio");
    assert_eq!(hinge.kind(), RevoluteJoint::default().into());
    assert_eq!(rig.world.state_hash(), hash);
    Ok(())
}

#[test]
fn stale_ids_are_errors_even_when_their_slots_are_reused() -> Outcome {
    let mut rig = Rig::heavy(&dynamic([0.0, 0.0]));
    let old = rig.join(JointKind::Filter);
    rig.world.destroy_joint(old)?;
    let new = rig.join(JointKind::Filter);
    assert_eq!(rig.world.destroy_joint(old), Err(Error::StaleJoint(old)));
    assert_eq!(rig.world.joint_mut(old).err(), Some(Error::StaleJoint(old)));
    rig.world.destroy_body(rig.body)?;
    assert_eq!(rig.world.joint(new).err(), Some(Error::StaleJoint(new)));
    assert_eq!(
        rig.world.create_joint(&rig.def(JointKind::Filter)),
        Err(Error::StaleBody(rig.body))
    );
    Ok(())
}

#[test]
fn setters_reach_the_settings_that_a_definition_gives() -> Outcome {
    let mut rig = Rig::heavy(&dynamic([0.0, 0.0]));
    let id = rig.join(PrismaticJoint::default());
    let mut slider = rig.world.joint_mut(id)?.prismatic()?;
    slider.enable_spring(true);
    slider.enable_limit(true);
    slider.enable_motor(true);
    slider.set_spring_hertz(1.0)?;
    slider.set_spring_damping_ratio(2.0)?;
    slider.set_limits(3.0, 4.0)?;
    slider.set_motor_speed(5.0)?;
    slider.set_max_motor_force(6.0)?;
    let expected = PrismaticJoint::default().spring(1.0, 2.0).limits(3.0, 4.0).motor(5.0, 6.0);
    let slider = rig.world.joint(id)?.prismatic()?;
    assert_eq!(slider.kind(), expected.into());
    assert_eq!(
        (slider.lower_limit(), slider.upper_limit(), slider.spring_hertz()),
        (3.0, 4.0, 1.0)
    );
    Ok(())
}

#[test]
fn degenerate_joints_stay_finite() -> Outcome {
    let strongest =
        RevoluteJoint::default().spring(1e6, 1e6).motor(1e6, f32::INFINITY).limits(0.0, 0.0);
    let odd = [
        strongest.into(),
        DistanceJoint::default().length(0.0).into(),
        DistanceJoint::default().into(),
    ];
    for kind in every_kind().into_iter().chain(odd) {
        for density in [0.0, 1e-9, 1e9] {
            let mut world = World::new(&WorldDef::default())?;
            let [a, b] = [density, 1.0]
                .map(|it| world.add(&dynamic([0.0, 0.0]), &smooth().density(it), circle(0.5)));
            world.create_joint(&JointDef::new(a, b, kind).local_anchors([1.0, 0.0], [1.0, 0.0]))?;
            world.run(120);
            assert!(
                world.bodies().all(|it| it.position().is_finite() && it.angle().is_finite()),
                "{kind:?} at density {density}"
            );
        }
    }
    Ok(())
}
