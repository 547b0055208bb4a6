//! Joints through sleep, and through edits to them and their bodies.

use super::*;

/// Three units hang asleep from the ground, in a chain of rods.
fn sleeping_chain() -> (World, [BodyId; 4], [JointId; 3]) {
    let mut world = World::new(&WorldDef::default()).unwrap();
    let bodies = [0.0, -1.0, -2.0, -3.0].map(|y| {
        let def = if y == 0.0 { fixed([0.0, y]) } else { unit([0.0, y]) };
        world.add(&def, &smooth(), circle(0.2))
    });
    let joints = [0, 1, 2].map(|index| {
        let def = JointDef::new(bodies[index], bodies[index + 1], DistanceJoint::default());
        world.create_joint(&def).unwrap()
    });
    world.run(60);
    let counters = world.counters();
    assert_eq!((counters.sleeping_bodies, counters.joints, counters.awake_joints), (3, 3, 0));
    (world, bodies, joints)
}

#[test]
fn a_chain_wakes_as_one_and_keeps_its_tension() -> Outcome {
    let (mut world, bodies, joints) = sleeping_chain();
    let weight = 30.0 * world.body(bodies[1])?.mass();
    assert_near(world.joint(joints[0])?.constraint_force().y, weight, 0.01);
    world.body_mut(bodies[3])?.set_awake(true);
    assert_eq!((world.counters().awake_bodies, world.counters().awake_joints), (3, 3));
    world.run(1);
    assert_near(world.velocity(bodies[3]), [0.0, 0.0], 1e-3);
    Ok(())
}

#[test]
fn each_edit_wakes_a_sleeping_chain_and_takes_effect() -> Outcome {
    type Edit = fn(&mut World, [BodyId; 4], [JointId; 3]) -> Outcome;
    // Each with the height of the lowest unit after a second. A free fall takes it to −8.
    let edits: [(Edit, f32); 9] = [
        (|world, _, joints| world.destroy_joint(joints[0]), -8.0),
        (|world, bodies, _| world.destroy_body(bodies[0]), -8.0),
        (|world, bodies, _| world.destroy_body(bodies[2]), -8.0),
        (|world, bodies, _| world.body_mut(bodies[0]).map(|mut it| it.set_enabled(false)), -8.0),
        (|world, bodies, _| world.body_mut(bodies[0])?.set_type(BodyType::Dynamic), -8.0),
        (|world, bodies, _| world.body_mut(bodies[0])?.set_transform([0.0, 0.5], 0.0), -2.5),
        (|world, _, joints| world.joint_mut(joints[0])?.distance()?.set_length(1.5), -3.5),
        (
            |world, _, joints| {
                world.joint_mut(joints[1])?.distance().map(|mut it| it.enable_spring(true))
            },
            -8.0,
        ),
        (
            |world, _, joints| {
                world.joint_mut(joints[0])?.set_local_frame_a(Transform::new([0.0, 0.25], 0.0))
            },
            -2.75,
        ),
    ];
    for (index, (edit, height)) in edits.into_iter().enumerate() {
        let (mut world, bodies, joints) = sleeping_chain();
        let hash = world.state_hash();
        edit(&mut world, bodies, joints)?;
        assert!(world.awake(bodies[3]) && world.state_hash() != hash, "edit {index}");
        world.run(60);
        assert_near(world.at(bodies[3]).y, height, 0.03);
    }
    Ok(())
}

#[test]
fn repeating_a_setting_wakes_nothing() -> Outcome {
    let (mut world, _, joints) = sleeping_chain();
    let hash = world.state_hash();
    world.joint_mut(joints[1])?.distance()?.set_length(1.0)?;
    assert_eq!((world.counters().awake_bodies, world.state_hash()), (0, hash));
    Ok(())
}

#[test]
fn a_joint_rests_while_it_has_nothing_to_move() -> Outcome {
    let (mut world, bodies, joints) = sleeping_chain();
    world.body_mut(bodies[3])?.set_enabled(false);
    world.body_mut(bodies[1])?.set_type(BodyType::Static)?;
    assert_eq!(world.counters().awake_joints, 1);
    assert_eq!(world.joint(joints[2])?.constraint_force(), Vec2::ZERO);
    world.run(60);
    world.body_mut(bodies[3])?.set_enabled(true);
    world.body_mut(bodies[1])?.set_type(BodyType::Dynamic)?;
    assert_eq!(world.counters().awake_joints, 3);
    world.run(60);
    assert_near(world.at(bodies[3]), [0.0, -3.0], 0.01);
    Ok(())
}

#[test]
fn a_kinematic_body_wakes_and_tows_what_hangs_from_it() -> Outcome {
    let (mut world, bodies, _) = sleeping_chain();
    world.body_mut(bodies[0])?.set_type(BodyType::Kinematic)?;
    world.run(60);
    assert!(!world.awake(bodies[3]));
    world.body_mut(bodies[0])?.set_linear_velocity([0.0, 1.0])?;
    world.run(60);
    assert_near(world.at(bodies[3]), [0.0, -2.0], 0.01);
    Ok(())
}

#[test]
fn bodies_made_asleep_stay_so_when_joined() -> Outcome {
    let mut rig = Rig::new(&WorldDef::default(), &dynamic([2.0, 0.0]).awake(false));
    rig.pin(RevoluteJoint::default());
    rig.world.run(10);
    assert_eq!(
        (rig.square().position(), rig.world.counters().awake_joints),
        (Vec2::new(2.0, 0.0), 0)
    );
    Ok(())
}

#[test]
fn joints_go_with_their_bodies() -> Outcome {
    let (mut world, bodies, joints) = sleeping_chain();
    assert!(world.body(bodies[2])?.joints().map(|joint| joint.id()).eq([joints[1], joints[2]]));
    world.destroy_body(bodies[2])?;
    assert!(world.joints().map(|joint| joint.id()).eq([joints[0]]));
    assert_eq!(
        bodies.map(|body| world.body(body).map(|it| it.joints().len()).ok()),
        [Some(1), Some(1), None, Some(0)]
    );
    Ok(())
}

#[test]
fn joining_without_collision_ends_a_contact_once() -> Outcome {
    for def in [dynamic([0.0, 0.5]), unit([0.0, 0.5])] {
        for steps in [5, 90] {
            let mut world = World::new(&WorldDef::default())?;
            let ground = world.add_ground(&smooth().user_data(1));
            let ball = world.add(&def, &smooth().contact_events(true).user_data(2), circle(0.5));
            world.run(steps);
            assert_eq!(world.awake(ball), steps == 5);
            world.create_joint(&JointDef::new(ground, ball, JointKind::Filter))?;

            let mut ends = Vec::new();
            for _ in 0..30 {
                world.run(1);
                assert!(world.contact_events().begin().is_empty());
                ends.extend(world.contact_events().end().iter().copied());
            }
            let ends: Vec<_> = ends
                .iter()
                .map(|it| (it.shape_a, it.shape_b, it.user_data_a, it.user_data_b))
                .collect();
            assert_eq!(ends, [(world.shape_of(ground), world.shape_of(ball), 1, 2)]);
            assert_near(world.at(ball).y, 0.5 - 1.25, 0.03);
        }
    }
    Ok(())
}

#[test]
fn overlapping_bodies_part_once_no_joint_forbids_it() -> Outcome {
    type Edit = fn(&mut World, JointId) -> Outcome;
    let edits: [Edit; 2] = [World::destroy_joint, |world, id| {
        world.joint_mut(id).map(|mut it| it.set_collide_connected(true))
    }];
    for (edit, is_unit) in edits.into_iter().flat_map(|edit| [(edit, false), (edit, true)]) {
        let mut world = World::new(&weightless())?;
        let [a, b] = [0.0, 0.5]
            .map(|x| world.add(&dynamic([x, 0.0]).fixed_rotation(is_unit), &smooth(), circle(0.5)));
        let joints =
            [(); 2].map(|()| world.create_joint(&JointDef::new(a, b, JointKind::Filter)).unwrap());
        for (joint, distance) in joints.into_iter().zip([0.5, 1.0]) {
            world.run(60);
            edit(&mut world, joint)?;
            world.run(60);
            assert_near(world.at(a).distance(world.at(b)), distance, 0.02);
        }
    }
    Ok(())
}

#[test]
fn a_unit_leaves_the_disc_path_while_joined_without_an_event() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    let ground = world.add_ground(&smooth());
    let shape = smooth().contact_events(true);
    let [low, high] = [0.5, 1.5].map(|y| world.add(&unit([0.0, y]), &shape, circle(0.5)));
    world.run(5);
    let run_quietly = |world: &mut World, discs| {
        assert_eq!(world.counters().discs, discs);
        for _ in 0..60 {
            world.run(1);
            assert!(
                world.contact_events().begin().is_empty()
                    && world.contact_events().end().is_empty()
            );
        }
        assert_near(world.at(high), [0.0, 1.5], 0.01);
    };
    let first = world.create_joint(&JointDef::new(ground, low, MoverJoint::default()))?;
    run_quietly(&mut world, 1);
    let second = world.create_joint(&JointDef::new(low, high, MoverJoint::default()))?;
    run_quietly(&mut world, 0);
    world.destroy_joint(first)?;
    run_quietly(&mut world, 0);
    world.destroy_joint(second)?;
    run_quietly(&mut world, 2);
    Ok(())
}

#[test]
fn random_edits_keep_the_lists_of_joints_true() -> Outcome {
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut world = World::new(&weightless())?;
        let spawn =
            |world: &mut World, x: usize| world.add(&unit([x as f32, 0.0]), &smooth(), circle(0.5));
        let mut bodies: Vec<_> = (0..8).map(|x| spawn(&mut world, x)).collect();
        for _ in 0..300 {
            let (index, other) = (rng.usize(..8), bodies[rng.usize(..8)]);
            let body = bodies[index];
            let types =
                [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic, BodyType::Dynamic];
            match rng.u8(..8) {
                0 | 1 if body != other => {
                    let def = JointDef::new(body, other, every_kind()[rng.usize(..9)]);
                    world.create_joint(&def.world_anchor(world.at(body)))?;
                }
                2 => {
                    let first = world.body(body)?.joints().next().map(|joint| joint.id());
                    first.map_or(Ok(()), |joint| world.destroy_joint(joint))?;
                }
                3 => {
                    world.destroy_body(body)?;
                    bodies[index] = spawn(&mut world, index);
                }
                4 => world.body_mut(body)?.set_enabled(rng.u8(..4) > 0),
                5 => world.body_mut(body)?.set_type(types[rng.usize(..4)])?,
                6 => bodies.iter().for_each(|&body| world.body_mut(body).unwrap().set_awake(false)),
                _ => {}
            }
            world.run(1);

            let should_be_awake = world.joints().filter(|joint| {
                let pair = [joint.body_a(), joint.body_b()].map(|id| world.body(id).unwrap());
                pair.iter().all(|body| body.is_enabled())
                    && pair
                        .iter()
                        .any(|body| body.body_type() == BodyType::Dynamic && body.is_awake())
            });
            assert_eq!(world.counters().awake_joints, should_be_awake.count());
            let ends: usize = world.bodies().map(|body| body.joints().len()).sum();
            assert_eq!(ends, 2 * world.counters().joints);
            assert!(world.bodies().all(|body| body.position().is_finite()));
        }
    }
    Ok(())
}

#[test]
fn joints_are_drawn_at_their_anchors() {
    struct Dots(Vec<Vec2>);
    impl DebugDraw for Dots {
        fn circle(&mut self, _: Vec2, _: f32, _: DrawRole) {}
        fn polygon(&mut self, _: &[Vec2], _: f32, _: DrawRole) {}
        fn segment(&mut self, _: Vec2, _: Vec2, _: DrawRole) {}
        fn point(&mut self, at: Vec2, role: DrawRole) {
            self.0.extend((role == DrawRole::Joint).then_some(at));
        }
    }
    let mut rig = Rig::heavy(&dynamic([2.0, 0.0]));
    rig.join(DistanceJoint::default());
    let (all, elsewhere) = (DrawOptions::default(), Aabb::new([5.0, 5.0], [6.0, 6.0]));
    let anchors = [Vec2::ZERO, Vec2::new(2.0, 0.0)];
    for (options, count) in [(all, 2), (all.joints(false), 0), (all.bounds(elsewhere), 0)] {
        let mut dots = Dots(Vec::new());
        rig.world.draw(&mut dots, &options);
        assert_eq!(dots.0, anchors[..count]);
    }
}
