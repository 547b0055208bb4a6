//! Springs, motors and limits.

use std::f32::consts::TAU;

use super::*;

fn springy_motor() -> MotorJoint {
    let unbounded =
        MotorJoint::default().max_spring_force(f32::INFINITY).max_spring_torque(f32::INFINITY);
    unbounded.linear_hertz(1.0).angular_hertz(1.0)
}

#[test]
fn linear_springs_swing_at_their_frequency() {
    let pogo = PogoJoint::default().normal([3.0, 0.0]).max_tension_force(f32::INFINITY);
    let springs: [(JointKind, f32); 6] = [
        (DistanceJoint::default().length(2.0).spring(1.0, 0.0).into(), 2.0),
        (PrismaticJoint::default().target_translation(-1.0).spring(1.0, 0.0).into(), -1.0),
        (WheelJoint::default().spring(1.0, 0.0).into(), 0.0),
        (WeldJoint::default().linear_hertz(1.0).into(), 0.0),
        (springy_motor().into(), 0.0),
        (pogo.rest_length(1.0).hertz(1.0).into(), 1.0),
    ];
    for (kind, rest) in springs {
        let mut rig = Rig::weightless(&dynamic([rest + 0.5, 0.0]));
        rig.join(kind);
        assert_near(rig.period(|body| body.position().x - rest), 1.0, 0.002);
    }
}

#[test]
fn angular_springs_swing_at_their_frequency() {
    let springs: [(JointKind, f32); 3] = [
        (RevoluteJoint::default().target_angle(1.0).spring(1.0, 0.0).into(), 1.0),
        (WeldJoint::default().angular_hertz(1.0).into(), 0.0),
        (springy_motor().into(), 0.0),
    ];
    for (kind, rest) in springs {
        let mut rig = Rig::weightless(&dynamic([0.0, 0.0]).angle(rest + 0.5));
        rig.join(kind);
        assert_near(rig.period(|body| body.angle() - rest), 1.0, 0.002);
    }
}

#[test]
fn a_critically_damped_spring_creeps_home() {
    // At the phase τ = ωt it is at x = (1 + τ)·e^−τ. Each of a sub-step's two implicit passes adds
    // ωh/2 to the damping ratio ζ, and ∂x/∂ζ = τ³·e^−τ/3. So the error must vanish with h.
    let phase = 0.5 * TAU;
    let decay = libm::expf(-phase);
    for sub_steps in [4, 64] {
        let mut rig = Rig::weightless(&dynamic([1.0, 0.0]));
        rig.join(PrismaticJoint::default().spring(1.0, 1.0));
        (0..30).for_each(|_| rig.world.step(DT, sub_steps).unwrap());
        let added_damping = TAU * DT / sub_steps as f32;
        let tolerance = added_damping * phase * phase * phase * decay / 3.0;
        assert_near(rig.square().position().x, (1.0 + phase) * decay, tolerance);
    }
}

#[test]
fn an_angular_spring_pulls_the_short_way() -> Outcome {
    let mut rig = Rig::weightless(&dynamic([0.0, 0.0]).angle(3.0));
    let joint = rig.join(RevoluteJoint::default().target_angle(-3.0 - 2.0 * TAU).spring(2.0, 1.0));
    for _ in 0..90 {
        rig.world.run(1);
        assert!(rig.square().angle().abs() > 2.99);
    }
    assert_near(rig.world.joint(joint)?.revolute()?.angle(), -3.0, 1e-3);
    Ok(())
}

#[test]
fn bounded_springs_give_no_more_than_their_bound() {
    let spring = DistanceJoint::default().spring(5.0, 0.0);
    let springs: [(JointKind, f32); 4] = [
        (spring.length(1.0).lower_spring_force(-2.0).into(), -2.0),
        (spring.length(50.0).upper_spring_force(3.0).into(), 3.0),
        (springy_motor().max_spring_force(4.0).into(), -4.0),
        (PogoJoint::default().normal([0.6, 0.8]).hertz(5.0).into(), 0.0),
    ];
    for (kind, force) in springs {
        let mut rig = Rig::weightless(&dynamic([6.0, 8.0]));
        rig.join(kind);
        rig.world.run(60);
        assert_near(rig.square().linear_velocity(), force * Vec2::new(0.6, 0.8), 1e-3);
    }
}

#[test]
fn motors_spin_up_at_their_torque_and_then_hold_their_speed() -> Outcome {
    let motors: [JointKind; 3] = [
        RevoluteJoint::default().motor(-5.0, 0.5).into(),
        WheelJoint::default().motor(-5.0, 0.5).into(),
        MotorJoint::default().angular_velocity(-5.0).max_velocity_torque(0.5).into(),
    ];
    for kind in motors {
        let mut rig = Rig::weightless(&dynamic([0.0, 0.0]));
        let id = rig.join(kind);
        for (spin, torque) in [(-0.5 / INERTIA, -0.5), (-5.0, 0.0)] {
            rig.world.run(60);
            let joint = rig.world.joint(id)?;
            assert_near(rig.square().angular_velocity(), spin, 1e-3);
            assert_near(joint.constraint_torque(), torque, 1e-3);
            let motor = joint.revolute().map(|it| it.motor_torque());
            if let Ok(motor) = motor.or(joint.wheel().map(|it| it.motor_torque())) {
                assert_near(motor, torque, 1e-3);
            }
        }
    }
    Ok(())
}

#[test]
fn motors_speed_up_at_their_force_and_then_hold_their_speed() -> Outcome {
    let motors: [JointKind; 4] = [
        PrismaticJoint::default().motor(3.0, 2.0).into(),
        DistanceJoint::default().spring(0.0, 0.0).motor(3.0, 2.0).into(),
        MotorJoint::default().linear_velocity([3.0, 0.0]).max_velocity_force(2.0).into(),
        MoverJoint::default().linear_velocity([3.0, 9.0]).max_velocity_force([2.0, 0.0]).into(),
    ];
    for kind in motors {
        let mut rig = Rig::weightless(&dynamic([1.0, 0.0]));
        let id = rig.join(kind);
        for (speed, force) in [(2.0, 2.0), (3.0, 0.0)] {
            rig.world.run(60);
            let joint = rig.world.joint(id)?;
            assert_near(rig.square().linear_velocity(), [speed, 0.0], 1e-3);
            assert_near(joint.constraint_force(), [force, 0.0], 1e-3);
            let motor = joint.prismatic().map(|it| it.motor_force());
            if let Ok(motor) = motor.or(joint.distance().map(|it| it.motor_force())) {
                assert_near(motor, force, 1e-3);
            }
        }
    }
    Ok(())
}

#[test]
fn a_motor_holds_an_arm_only_if_it_is_strong_enough() {
    for (torque, holds) in [(5.5, true), (4.5, false)] {
        let mut rig = Rig::heavy(&dynamic([0.5, 0.0]));
        rig.pin(RevoluteJoint::default().motor(0.0, torque));
        rig.world.run(60);
        let angle = rig.square().angle();
        assert!(if holds { angle > -0.02 } else { angle < -0.3 }, "{angle}");
    }
}

#[test]
fn linear_limits_stop_a_fast_body_and_bear_its_weight() -> Outcome {
    let limited: [JointKind; 3] = [
        PrismaticJoint::default().limits(1.0, 3.0).into(),
        WheelJoint::default().enable_spring(false).limits(1.0, 3.0).into(),
        DistanceJoint::default().spring(0.0, 0.0).limits(1.0, 3.0).into(),
    ];
    for kind in limited {
        for (side, rest) in [(1.0, 1.0), (-1.0, -3.0)] {
            let mut rig = Rig::heavy(&dynamic([0.0, 2.0 * side]).linear_velocity([0.0, 50.0]));
            let joint = rig.world.create_joint(&rig.def(kind).world_axis(side * Vec2::Y))?;
            for _ in 0..120 {
                rig.world.run(1);
                assert!(rig.world.joint(joint)?.linear_separation() < 1e-3);
            }
            assert_near(rig.square().position(), [0.0, rest], 1e-3);
            assert_near(rig.world.joint(joint)?.constraint_force(), [0.0, 10.0], 0.01);
        }
    }
    Ok(())
}

#[test]
fn angular_limits_stall_a_motor() -> Outcome {
    let mut rig = Rig::weightless(&dynamic([0.0, 0.0]));
    let id = rig.join(RevoluteJoint::default().limits(-3.0, 0.5).motor(0.0, 20.0));
    for (speed, stop) in [(20.0, 0.5), (-20.0, -3.0)] {
        rig.world.joint_mut(id)?.revolute()?.set_motor_speed(speed)?;
        rig.world.run(60);
        let hinge = rig.world.joint(id)?.revolute()?;
        assert_near(hinge.angle(), stop, 2e-3);
        assert_near(hinge.angular_separation(), hinge.angle() - stop, 1e-6);
        assert_near(hinge.motor_torque(), 20.0 * speed.signum(), 1e-3);
        assert_near(hinge.constraint_torque(), 0.0, 0.01);
    }
    Ok(())
}

#[test]
fn a_character_floats_on_a_pogo_and_walks_by_a_mover() -> Outcome {
    let mut rig = Rig::heavy(&unit([0.0, 2.0]));
    let pogo = rig.join(PogoJoint::default().rest_length(1.0).hertz(4.0).damping_ratio(1.0));
    rig.join(MoverJoint::default().linear_velocity([2.0, 0.0]).max_velocity_force([20.0, 0.0]));
    rig.world.run(12);
    // It falls freely until it nears the rest length, as the spring cannot pull.
    assert_near(rig.world.joint(pogo)?.pogo()?.velocity(), -2.0, 1e-3);
    rig.world.run(120);
    let pogo = rig.world.joint(pogo)?.pogo()?;
    assert_near(pogo.length(), 1.0 - 10.0 / (4.0 * TAU * 4.0 * TAU), 1e-4);
    assert_near(pogo.impulse(), 10.0 * DT / 4.0, 1e-4);
    assert_near(rig.square().linear_velocity(), [2.0, 0.0], 1e-3);
    Ok(())
}

#[test]
fn a_car_drives_at_the_rim_speed_of_its_wheels() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    world.add_ground(&ShapeDef::default());
    let chassis = world.add(&dynamic([0.0, 1.0]), &smooth(), block(3.0, 0.5));
    let hubs = [[-1.0, 0.4], [1.0, 0.4]];
    let wheels = hubs.map(|hub| world.add(&dynamic(hub), &ShapeDef::default(), circle(0.4)));
    for (wheel, hub) in wheels.into_iter().zip(hubs) {
        let axle = WheelJoint::default().spring(5.0, 0.7).motor(-10.0, 2.0);
        world.create_joint(
            &JointDef::new(chassis, wheel, axle).world_anchor(hub).world_axis(Vec2::Y),
        )?;
    }
    world.run(240);
    // A contact point turns with the wheel through a step, by θ, which lets the wheel sink by up to
    // rθ²/2. It rolls on that point, which lies midway between the surfaces.
    let (depth, turn) = (0.4 - world.at(wheels[0]).y, 10.0 * DT);
    assert!((0.0..0.4 * turn * turn / 2.0).contains(&depth), "{depth}");
    assert_near(world.velocity(chassis), [10.0 * (0.4 - 0.5 * depth), 0.0], 0.002);
    Ok(())
}
