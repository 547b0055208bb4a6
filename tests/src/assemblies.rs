//! Push rules propel no set of joined bodies, and still hold between such sets.

use physics::*;

use crate::support::*;

const A: PushClass = PushClass::new(1);
const B: PushClass = PushClass::new(2);

#[test]
fn a_body_that_is_caught_in_an_assembly_does_not_propel_it() -> Outcome {
    // The classes of the two jaws and of the ball between them. The first class shoves the second.
    for classes in [[A, A, B], [A, B, B], [B, A, A], [B, B, A]] {
        for (path, overlap) in PATHS.into_iter().flat_map(|it| [0.02, 0.1, 0.3].map(|by| (it, by)))
        {
            let (mut world, mut rules) =
                (World::new(&weightless().enable_disc_path(path))?, PushRules::default());
            rules.set(A, B, Push::Shove)?;
            world.set_push_rules(rules);
            let x = 1.0 - 0.5 * overlap;
            let left = soldier([-x, 0.0]).push_class(classes[0]);
            let left = world.add(&left, &smooth(), block(1.0, 2.0));
            world.body_mut(left)?.set_target_velocity([0.5, 0.0])?;
            let right = unit([x, 0.0]).push_class(classes[1]);
            let right = world.add(&right, &smooth().density(5.0), block(1.0, 2.0));
            world.create_joint(&JointDef::new(left, right, WeldJoint::default()))?;
            world.add(&unit([0.0, 0.0]).push_class(classes[2]), &smooth(), circle(0.5));
            world.run(300);
            println!("{classes:?}, disc path {path}, overlap {overlap}");
            assert_near(world.velocity(right), [0.5, 0.0], 0.01);
        }
    }
    Ok(())
}

#[test]
fn jaws_that_clamp_a_row_or_each_other_stay_where_they_are() -> Outcome {
    for (push, count) in
        [Push::Shove, Push::Yield].into_iter().flat_map(|it| [0, 1, 2, 3].map(|n| (it, n)))
    {
        let (mut world, mut rules) = (World::new(&weightless())?, PushRules::default());
        rules.set(A, B, push)?;
        world.set_push_rules(rules);
        let mut add = |x: u8, class| {
            world.add(&unit([f32::from(x), 0.0]).push_class(class), &smooth(), block(1.0, 1.0))
        };
        let [left, right] =
            [add(0, A), add(count + 1, if count == 0 { B } else { PushClass::NEUTRAL })];
        (1..=count).for_each(|x| _ = add(x, B));
        let clamp =
            PrismaticJoint::default().enable_motor(true).motor_speed(-1.0).max_motor_force(20.0);
        world.create_joint(&JointDef::new(left, right, clamp).collide_connected(true))?;
        world.run(600);
        println!("{push:?}, {count} between them");
        assert_near(world.velocity(left), Vec2::ZERO, 0.01);
    }
    Ok(())
}

#[test]
fn a_holding_unit_holds_between_two_vehicles_that_have_turrets() -> Outcome {
    let mut world = World::new(&weightless())?;
    world.set_push_rules(PushRules::for_teams(1));
    let class = |stance| PushClass::of_team(0, stance);
    let holder =
        world.add_soldier(soldier([0.0, 0.0]).push_class(class(Stance::Holding)), [0.0; 2]);
    for (side, strength) in [(-1.0, 100.0), (1.0, 30.0)] {
        let hull =
            unit([1.5 * side, 0.0]).drive(Drive::new(strength)).push_class(class(Stance::Moving));
        let hull = world.add(&hull, &smooth(), block(2.0, 8.0));
        world.body_mut(hull)?.set_target_velocity([-2.0 * side, 0.0])?;
        let turret = world.add(&dynamic([1.5 * side, 0.0]), &smooth(), circle(0.3));
        world.create_joint(&JointDef::new(hull, turret, RevoluteJoint::default()))?;
    }
    world.run(300);
    assert_near(world.at(holder), Vec2::ZERO, 0.01);
    Ok(())
}
