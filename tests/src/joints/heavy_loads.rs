//! Light chains under heavy loads.

use physics::*;

use crate::support::*;

/// The length of the chain, without its ball.
const LENGTH: f32 = 10.0;

/// Twenty links of 1 kg from the origin along `direction`, and a ball of radius 0.5 at their end.
/// Hinges join bars end to end, and other joints join beads. Returns the ball.
fn add_chain(
    world: &mut World,
    kind: JointKind,
    direction: Vec2,
    mass: f32,
) -> Result<BodyId, Error> {
    let mut last = world.create_body(&fixed([0.0, 0.0]))?;
    let ghost = smooth().filter(Filter::default().mask(0));
    for index in 0..=20 {
        let start = 0.5 * index as f32 * direction;
        let is_hinge = kind.joint_type() == JointType::Revolute;
        let center = start + direction * if is_hinge && index < 20 { 0.25 } else { 0.5 };
        let def = dynamic(center).angle(Rot::from_direction(direction).unwrap().angle());
        let body = match index {
            20 => world.add(&def, &ghost.clone().density(mass * UNIT_DENSITY), circle(0.5)),
            _ => world.add(&def, &ghost.clone().density(20.0), block(0.5, 0.1)),
        };
        // The order of a joint's bodies must not matter.
        let ([a, b], anchors) = match index % 3 {
            0 => ([body, last], [center, start]),
            _ => ([last, body], [start, center]),
        };
        let anchors = if is_hinge { [start; 2] } else { anchors };
        world.create_joint(&JointDef::new(a, b, kind).world_anchors(anchors[0], anchors[1]))?;
        last = body;
    }
    Ok(last)
}

fn kinds() -> [JointKind; 3] {
    [
        RevoluteJoint::default().into(),
        DistanceJoint::rod(0.5).into(),
        DistanceJoint::rope(0.5).into(),
    ]
}

#[test]
fn a_wrecking_ball_keeps_its_reach_and_its_swing() -> Outcome {
    let [hinge, rod, rope] = kinds();
    let cases = [
        (hinge, 100.0, DT),
        (rod, 100.0, DT),
        (rope, 100.0, DT),
        (hinge, 100.0, 1.0 / 30.0),
        (hinge, 500.0, DT),
    ];
    for (kind, mass, dt) in cases {
        let mut world = World::new(&WorldDef::default())?;
        let ball = add_chain(&mut world, kind, Vec2::X, mass)?;
        let (mut reach, mut far_height) = (0.0, -LENGTH);
        for _ in 0..(10.0 / dt) as u32 {
            world.step(dt, 4)?;
            let at = world.at(ball);
            reach = if at.length() > reach { at.length() } else { reach };
            far_height = if at.x < 0.0 && at.y > far_height { at.y } else { far_height };
        }
        println!(
            "{:?}, {mass} kg, {dt} s: reach {reach}, far height {far_height}",
            kind.joint_type()
        );
        assert!(reach < 1.02 * (LENGTH + 0.5));
        assert!((-1.0..0.1).contains(&far_height));
    }
    Ok(())
}

#[test]
fn a_hanging_load_is_borne_by_every_joint_and_sleeps() -> Outcome {
    for (kind, mass) in
        kinds().into_iter().flat_map(|kind| [5.0, 17.0, 100.0, 1000.0].map(|it| (kind, it)))
    {
        let mut world = World::new(&WorldDef::default())?;
        let ball = add_chain(&mut world, kind, Vec2::NEG_Y, mass)?;
        world.run(300);
        assert!(!world.awake(ball), "{mass} kg on {kind:?}");
        assert_near(world.at(ball), [0.0, -10.5], 0.1);
        world.enable_sleep(false);
        world.run(600);
        for (above, joint) in world.joints().enumerate() {
            let weight = 10.0 * (mass + 20.0 - above as f32);
            assert_near(joint.constraint_force().length(), weight, 0.02 * weight);
        }
    }
    Ok(())
}

#[test]
fn a_chain_that_is_pulled_past_its_length_yields_calmly() -> Outcome {
    for kind in kinds() {
        let mut world = World::new(&WorldDef::default())?;
        let winch = add_chain(&mut world, kind, Vec2::X, 1.0)?;
        world.body_mut(winch)?.set_type(BodyType::Kinematic)?;
        world.body_mut(winch)?.set_linear_velocity([1.0, 0.0])?;
        world.run(60);
        world.body_mut(winch)?.set_linear_velocity([0.0, 0.0])?;
        // It has been plucked like a string. A little damping must be enough to still it.
        for body in world.bodies().map(|it| it.id()).collect::<Vec<_>>() {
            world.body_mut(body)?.set_linear_damping(1.0)?;
        }
        world.run(600);
        let stilled = world.clone();
        for _ in 0..30 {
            world.run(1);
            for body in world.bodies() {
                assert_near(body.position().y, 0.0, 0.05);
                assert_near(body.position(), stilled.at(body.id()), 0.005);
            }
        }
    }
    Ok(())
}

#[test]
fn a_restored_chain_has_the_same_future() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    add_chain(&mut world, kinds()[0], Vec2::X, 100.0)?;
    world.run(80);
    let mut twin = World::from_snapshot(&world.snapshot())?;
    world.run(30);
    twin.run(30);
    assert_eq!(twin.state_hash(), world.state_hash());
    Ok(())
}
