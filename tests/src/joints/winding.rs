//! Hinges whose limits are past half a turn.

use std::f32::consts::{PI, TAU};

use physics::*;

use super::Rig;
use crate::support::*;

fn angle(rig: &Rig, hinge: JointId) -> f32 {
    rig.world.joint(hinge).unwrap().revolute().unwrap().angle()
}

#[test]
fn a_hinge_stops_at_limits_of_any_size() -> Outcome {
    let ranges =
        [[0.0, 1.5 * PI], [-PI, PI], [0.0, TAU], [-1.5 * PI, 0.5], [-20.0, 30.0], [0.0, 6.2]];
    for ([lower, upper], spin) in
        ranges.into_iter().flat_map(|it| [5.0, -5.0, 300.0].map(|spin| (it, spin)))
    {
        let mut rig =
            Rig::weightless(&dynamic([0.0, 0.0]).angular_velocity(spin).allow_fast_rotation(true));
        let hinge = rig.join(RevoluteJoint::default().limits(lower, upper));
        rig.world.run(420);
        let stop = if spin > 0.0 { upper } else { lower };
        assert_near(angle(&rig, hinge), stop, 0.01);
        assert_near(rig.square().rotation().x_axis(), Rot::from_angle(stop).x_axis(), 0.01);
        assert_near(rig.world.joint(hinge)?.angular_separation(), 0.0, 0.01);
    }
    Ok(())
}

#[test]
fn limits_that_are_off_leave_a_hinge_free() {
    let mut rig = Rig::weightless(&dynamic([0.0, 0.0]).angular_velocity(5.0));
    let hinge = rig.join(RevoluteJoint::default().lower_angle(-PI).upper_angle(PI));
    rig.world.run(120);
    assert_near(angle(&rig, hinge), 10.0 - 2.0 * TAU, 0.01);
}

#[test]
fn a_spring_pulls_the_way_that_the_limits_leave_open() {
    for (limits, target, expected) in
        [(1.5 * PI, 4.5, 4.5), (1.5 * PI, -2.0, TAU - 2.0), (20.0, 15.0, 15.0)]
    {
        let mut rig = Rig::weightless(&dynamic([0.0, 0.0]));
        let hinge = rig.join(
            RevoluteJoint::default().limits(0.0, limits).spring(1.0, 1.0).target_angle(target),
        );
        rig.world.run(180);
        assert_near(angle(&rig, hinge), expected, 0.01);
    }
}

#[test]
fn a_hinge_that_is_placed_within_its_limits_stays_there() -> Outcome {
    let mut rig = Rig::weightless(&dynamic([0.0, 0.0]).angle(4.0));
    let hinge = rig.join(RevoluteJoint::default().limits(0.0, 5.8));
    for placed in [4.0, 0.2, 5.5, 1.0] {
        rig.world.body_mut(rig.body)?.set_transform([0.0, 0.0], placed)?;
        assert_near(angle(&rig, hinge), placed, 1e-4);
        rig.world.run(10);
        assert_near(angle(&rig, hinge), placed, 1e-4);
    }
    Ok(())
}

#[test]
fn a_limit_that_is_enabled_later_forgets_the_free_turns() -> Outcome {
    let mut rig = Rig::weightless(&dynamic([0.0, 0.0]).angular_velocity(5.0));
    let hinge = rig.join(RevoluteJoint::default().lower_angle(0.0).upper_angle(1.5 * PI));
    rig.world.run(120);
    rig.world.joint_mut(hinge)?.revolute()?.enable_limit(true);
    assert_near(angle(&rig, hinge), 10.0 - TAU, 0.01);
    rig.world.run(60);
    assert_near(angle(&rig, hinge), 1.5 * PI, 0.01);
    Ok(())
}

#[test]
fn a_snapshot_keeps_the_turns() -> Outcome {
    let mut rig = Rig::weightless(&dynamic([0.0, 0.0]).angular_velocity(5.0));
    let hinge = rig.join(RevoluteJoint::default().limits(-20.0, 20.0));
    rig.world.run(180);
    rig.world = World::from_snapshot(&rig.world.snapshot())?;
    assert_near(angle(&rig, hinge), 15.0, 0.01);
    Ok(())
}
