//! Shapes that pass within the speculative distance, and never touch.

use physics::*;

use crate::support::*;

/// The velocities with which `flier` leaves `obstacle`, over the phases of a tick. It flies along x
/// at `speed`, with its centre at `height`.
fn velocities_after(
    (flier, def): (Geometry, &BodyDef),
    obstacle: impl Fn(&mut World),
    [height, speed, restitution]: [f32; 3],
) -> impl Iterator<Item = Vec2> {
    (0..50).map(move |phase| {
        let mut world = World::new(&weightless().enable_disc_path(phase % 2 == 0)).unwrap();
        obstacle(&mut world);
        let start = [-1.5 - speed * DT * phase as f32 / 50.0, height];
        let def = def.clone().position(start).linear_velocity([speed, 0.0]);
        let body = world.add(&def, &smooth().restitution(restitution), flier);
        world.run((3.0 / (speed * DT)) as u32 + 2);
        world.velocity(body)
    })
}

/// Each has its top at y = 0.
const OBSTACLES: [fn(&mut World); 7] = [
    |world| _ = world.add(&fixed([0.0, -0.5]), &smooth(), block(1.0, 1.0)),
    |world| _ = world.add(&dynamic([0.0, -0.5]), &smooth(), block(1.0, 1.0)),
    |world| _ = world.add(&fixed([0.0, -0.2]), &smooth(), circle(0.2)),
    |world| _ = world.add(&dynamic([0.0, -0.2]), &smooth(), circle(0.2)),
    |world| {
        _ = world.add(&fixed([0.0, 0.0]), &smooth(), Segment::new([0.0, 0.0], [0.3, -1.0]).unwrap())
    },
    |world| {
        let peak = Polygon::from_points(&[Vec2::ZERO, Vec2::new(-1.0, -0.3), Vec2::new(1.0, -0.3)]);
        world.add(&fixed([0.0, 0.0]), &smooth(), peak.unwrap());
    },
    |world| {
        for at in [[0.0, -0.25], [0.5, -0.25], [0.0, -0.75], [0.5, -0.75]] {
            world.add(&fixed(at), &smooth(), block(0.5, 0.5));
        }
    },
];

#[test]
fn a_shape_that_clears_a_corner_flies_straight_on() -> Outcome {
    let at_rest = dynamic([0.0, 0.0]);
    let (spinning, tilted) = (at_rest.clone().angular_velocity(30.0), at_rest.clone().angle(0.3));
    // Each with how far it reaches below its centre.
    let fliers: [(Geometry, &BodyDef, f32); 5] = [
        (circle(0.1).into(), &at_rest, 0.1),
        (circle(0.5).into(), &spinning, 0.5),
        (block(0.2, 0.2).into(), &at_rest, 0.1),
        (block(0.4, 0.4).into(), &tilted, 0.2 * (libm::cosf(0.3) + libm::sinf(0.3))),
        (Capsule::new([-0.2, 0.0], [0.2, 0.0], 0.1)?.into(), &at_rest, 0.1),
    ];
    for (index, obstacle) in OBSTACLES.into_iter().enumerate() {
        for (flier, def, reach) in fliers {
            for [clearance, speed, restitution] in
                [[0.008, 10.0, 1.0], [0.002, 3.0, 0.0], [0.015, 40.0, 1.0]]
            {
                for velocity in velocities_after(
                    (flier, def),
                    obstacle,
                    [reach + clearance, speed, restitution],
                ) {
                    let is_straight = velocity.distance(speed * Vec2::X) < 1e-3 * speed;
                    assert!(
                        is_straight,
                        "{flier:?} left obstacle {index} at {velocity}, not {speed}"
                    );
                }
            }
        }
    }
    Ok(())
}

#[test]
fn a_ball_that_clips_a_corner_is_turned() {
    let (ball, def) = (circle(0.1).into(), dynamic([0.0, 0.0]));
    for velocity in velocities_after((ball, &def), OBSTACLES[0], [0.07, 3.0, 1.0]) {
        assert!(velocity.y > 1.0, "{velocity}");
    }
}

#[test]
fn a_ball_that_comes_down_just_past_a_ledge_misses_it() -> Outcome {
    for (path, phase) in PATHS.into_iter().flat_map(|path| (0..50).map(move |it| (path, it))) {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        world.add(&fixed([-5.0, -0.5]), &smooth(), block(10.0, 1.0));
        let velocity = Vec2::new(12.0, -1.5);
        let nearest = 0.106 * velocity.perp().normalize();
        let start = nearest - velocity * DT * (3.0 + phase as f32 / 50.0);
        let ball = world.add(
            &dynamic(start).linear_velocity(velocity),
            &smooth().restitution(1.0),
            circle(0.1),
        );
        world.run(8);
        assert_near(world.velocity(ball), velocity, 0.01);
    }
    Ok(())
}

#[test]
fn units_under_push_rules_pass_each_other_without_a_touch() {
    for team in [0, 1] {
        let obstacle = |world: &mut World| {
            world.set_push_rules(PushRules::for_teams(2));
            let class = PushClass::of_team(team, Stance::Holding);
            world.add(&unit([0.0, -0.2]).push_class(class), &smooth(), circle(0.2));
        };
        let runner = unit([0.0, 0.0]).push_class(PushClass::of_team(0, Stance::Moving));
        for velocity in
            velocities_after((circle(0.1).into(), &runner), obstacle, [0.108, 10.0, 0.0])
        {
            assert_near(velocity, [10.0, 0.0], 0.01);
        }
    }
}
