//! Every kind of joint, with its springs, limits and motors.

use std::f32::consts::FRAC_PI_2;

use physics::{
    DistanceJoint, JointKind, MotorJoint, MoverJoint, PogoJoint, PrismaticJoint, RevoluteJoint,
    Rot, Transform, Vec2, WeldJoint, WheelJoint,
};
use throng_scenes::{Scene, Shape};

use crate::{
    CLOSE, Deviation, SLOP, assert_agree, assert_alike, cases, dynamic, fixed, slab, with_gravity,
};

/// A level bar of 1 kg and 2 m, whose left end is joined to the ground. The joint's axis slopes.
fn bar(kind: impl Into<JointKind>) -> Scene {
    let mut scene = with_gravity();
    let ground = scene.add(fixed([]));
    let bar = scene.add(dynamic(Vec2::X, Shape::rectangle(Vec2::ZERO, [2.0, 0.5])));
    scene.join([ground, bar], Vec2::ZERO, kind);
    turn_last_joint(&mut scene, 0.5);
    scene
}

/// The bar, joined to a body that is free too. Both drift and spin without gravity.
fn free_pair(kind: impl Into<JointKind>) -> Scene {
    let mut scene = bar(kind);
    scene.gravity = Vec2::ZERO;
    scene.bodies[0] = dynamic(Vec2::ZERO, Shape::square(1.5)).angular_velocity(1.0);
    scene.bodies[1].linear_velocity = Vec2::new(0.5, 0.3);
    scene
}

/// A square of 1 kg, joined by its centre to the ground at the origin.
fn bob(position: [f32; 2], kind: impl Into<JointKind>) -> Scene {
    let mut scene = with_gravity();
    let ground = scene.add(fixed([]));
    let bob = scene.add(dynamic(position, Shape::square(1.0)));
    scene.join([ground, bob], Vec2::ZERO, kind);
    scene.joints[0].frames[1] = Transform::IDENTITY;
    scene
}

/// A bob that starts 2 m from its pivot, to one side.
fn swing(joint: DistanceJoint) -> Scene {
    bob([1.2, -1.6], joint.length(2.0))
}

fn turn_last_joint(scene: &mut Scene, angle: f32) {
    for frame in &mut scene.joints.last_mut().unwrap().frames {
        frame.rotation = Rot::from_angle(angle);
    }
}

fn distance() -> DistanceJoint {
    DistanceJoint::default()
}

fn revolute() -> RevoluteJoint {
    RevoluteJoint::default()
}

fn prismatic() -> PrismaticJoint {
    PrismaticJoint::default()
}

fn soft_weld() -> WeldJoint {
    let linear = WeldJoint::default().linear_hertz(2.0).linear_damping_ratio(0.3);
    linear.angular_hertz(3.0).angular_damping_ratio(0.3)
}

fn velocity_motor() -> MotorJoint {
    let linear = MotorJoint::default().linear_velocity([1.0, 0.5]).max_velocity_force(15.0);
    linear.angular_velocity(1.0).max_velocity_torque(0.2)
}

fn spring_motor() -> MotorJoint {
    let linear = MotorJoint::default().linear_hertz(1.0).linear_damping_ratio(0.3);
    linear
        .max_spring_force(30.0)
        .angular_hertz(2.0)
        .angular_damping_ratio(0.3)
        .max_spring_torque(20.0)
}

cases! {
    distance_rod: assert_agree(&swing(distance()), CLOSE);
    distance_spring: assert_agree(&swing(distance().spring(1.0, 0.2)), CLOSE);
    distance_weak_spring: assert_agree(&swing(distance().spring(2.0, 0.2).lower_spring_force(-11.0)), CLOSE);
    distance_rope: assert_agree(&swing(distance().spring(0.0, 0.0).limits(1.0, 2.5)), CLOSE);
    distance_winch: assert_agree(&swing(distance().spring(0.0, 0.0).motor(-0.2, 12.0)), CLOSE);

    revolute_pendulum: assert_agree(&bar(revolute()), CLOSE);
    revolute_spring: assert_agree(&bar(revolute().spring(2.0, 0.2).target_angle(0.5)), CLOSE);
    revolute_limit: assert_agree(&bar(revolute().limits(-0.8, 0.5)), CLOSE);
    revolute_motor: assert_agree(&bar(revolute().motor(1.0, 12.0)), CLOSE);
    revolute_friction: assert_agree(&bar(revolute().motor(0.0, 2.0)), CLOSE);
    revolute_adrift: assert_agree(&free_pair(revolute()), CLOSE);

    prismatic_slide: assert_agree(&bar(prismatic()), CLOSE);
    prismatic_spring: assert_agree(&bar(prismatic().spring(1.0, 0.2).target_translation(0.5)), CLOSE);
    prismatic_limit: assert_agree(&bar(prismatic().limits(-1.0, 1.0)), CLOSE);
    prismatic_motor: assert_agree(&bar(prismatic().motor(1.0, 6.0)), CLOSE);
    prismatic_adrift: assert_agree(&free_pair(prismatic()), CLOSE);

    weld_adrift: assert_agree(&free_pair(WeldJoint::default()), CLOSE);
    weld_springs: assert_agree(&bar(soft_weld()), CLOSE);

    wheel_spring: assert_agree(&bob([0.0, 0.0], WheelJoint::default().motor(2.0, 0.2)), CLOSE);
    wheel_limit: assert_agree(&bar(WheelJoint::default().spring(0.5, 0.2).limits(-0.3, 0.3)), CLOSE);
    wheel_adrift: assert_agree(&free_pair(WheelJoint::default()), CLOSE);

    motor_velocity: assert_agree(&bob([0.0, 0.0], velocity_motor()), CLOSE);
    motor_springs: assert_agree(&bar(spring_motor()), CLOSE);
    motor_adrift: assert_agree(&free_pair(spring_motor()), CLOSE);
}

/// The spring's stiffness follows its effective mass, which changes as the bar swings. Neither
/// engine is exact here: each deviates by 2 to 3 cm from a fine integration of the same law.
#[test]
fn a_bar_swings_on_a_sprung_axle() {
    assert_agree(&bar(WheelJoint::default()), Deviation { metres: 0.03, radians: 0.03 });
}

#[test]
fn a_filter_joint_lets_one_of_two_boxes_through_a_shelf() {
    let mut scene = with_gravity();
    scene.add(fixed([slab()]));
    let shelf = scene.add(fixed([Shape::rectangle([0.0, 1.5], [8.0, 0.2])]));
    let [ghost, _] = [-2.0, 2.0].map(|x| scene.add(dynamic([x, 2.2], Shape::square(1.0))));
    scene.join([shelf, ghost], Vec2::ZERO, JointKind::Filter);
    assert_agree(&scene, CLOSE);
}

/// This build of Box2D has no mover joint. Along one axis, a motor joint has the same law.
#[test]
fn a_mover_is_a_motor_along_one_axis() {
    let mover = MoverJoint::default().linear_velocity([0.0, 2.0]).max_velocity_force([0.0, 12.0]);
    let motor = MotorJoint::default().linear_velocity([0.0, 2.0]).max_velocity_force(12.0);
    assert_alike(&bob([0.0, 0.0], mover), &bob([0.0, 0.0], motor), CLOSE);
}

/// This build of Box2D has no pogo joint. Right above its anchor, a spring that cannot pull has
/// the same law.
#[test]
fn a_pogo_is_a_spring_that_only_pushes() {
    let pogo = PogoJoint::default().rest_length(2.0).hertz(2.0).damping_ratio(0.2);
    let spring = distance().length(2.0).spring(2.0, 0.2).lower_spring_force(0.0);
    assert_alike(&bob([0.0, 3.0], pogo), &bob([0.0, 3.0], spring), CLOSE);
}

#[test]
fn a_bridge_sags() {
    let mut scene = with_gravity();
    let ground = scene.add(fixed([]));
    let mut last = ground;
    for x in [0.0, 1.0, 2.0, 3.0, 4.0] {
        let plank = dynamic([x + 0.5, 0.0], Shape::rectangle(Vec2::ZERO, [1.0, 0.2]));
        let plank = scene.add(plank.damping(2.0));
        scene.join([last, plank], [x, 0.0], revolute());
        last = plank;
    }
    scene.join([ground, last], [5.0, 0.0], WheelJoint::default().spring(3.0, 0.7));
    assert_agree(&scene, SLOP);
}

/// It drives slowly, as Box2D's wheels sink and roll short at speed.
#[test]
fn a_car_drives_off() {
    let mut scene = with_gravity();
    scene.add(fixed([slab()]));
    let chassis = scene.add(dynamic([0.0, 1.0], Shape::rectangle(Vec2::ZERO, [3.0, 0.5])));
    for x in [-1.0, 1.0] {
        let wheel = scene.add(dynamic([x, 0.4], Shape::circle(0.4)));
        scene.join(
            [chassis, wheel],
            [x, 0.4],
            WheelJoint::default().spring(4.0, 0.7).motor(-3.0, 1.0),
        );
        turn_last_joint(&mut scene, FRAC_PI_2);
    }
    assert_agree(&scene, SLOP);
}
