//! Stacks that would stand if they were rigid, at any rate of ticks.

use physics::*;

use crate::support::*;

/// Gives the length of each step, from its number.
type Clock = fn(u32) -> f32;

/// Clocks whose steps are from 1/144 to 1/10 s.
const UNSTEADY_CLOCKS: [Clock; 4] = [
    |step| 1.0 / 120.0 + fastrand::Rng::with_seed(step.into()).f32() / 40.0,
    |step| if step % 2 == 0 { 1.0 / 30.0 } else { 1.0 / 120.0 },
    |step| if step / 30 % 2 == 0 { 1.0 / 30.0 } else { 1.0 / 144.0 },
    |step| if step % 50 == 49 { 0.1 } else { DT },
];

fn sleepless(path: bool) -> World {
    let mut world =
        World::new(&WorldDef::default().enable_sleep(false).enable_disc_path(path)).unwrap();
    world.add_ground(&ShapeDef::default());
    world
}

/// Stacks `count` boxes, each up to `offset` to the side. Returns the top one.
fn add_tower(world: &mut World, count: u32, [width, height]: [f32; 2], offset: f32) -> BodyId {
    let mut rng = fastrand::Rng::with_seed(1);
    let places =
        (0..count).map(|level| [offset * (2.0 * rng.f32() - 1.0), (level as f32 + 0.5) * height]);
    places
        .map(|at| world.add(&dynamic(at), &ShapeDef::default(), block(width, height)))
        .last()
        .unwrap()
}

/// How far `body` gets from where it is now, along each axis.
fn greatest_shift(world: &mut World, body: BodyId, seconds: f32, clock: Clock) -> Vec2 {
    let (start, mut shift, mut time) = (world.at(body), Vec2::ZERO, 0.0);
    for dt in (0..).map(clock) {
        world.step(dt, 4).unwrap();
        shift = shift.max((world.at(body) - start).abs());
        time += dt;
        if time > seconds {
            break;
        }
    }
    shift
}

#[test]
fn a_tall_tower_stands() {
    let towers: [(u32, [f32; 2], Clock); 9] = [
        (15, [1.0, 1.0], |_| DT),
        (30, [1.0, 1.0], |_| DT),
        (12, [0.25, 0.25], |_| DT),
        (10, [0.5, 1.0], |_| DT),
        (10, [1.0, 1.0], |_| 1.0 / 30.0),
        (15, [1.0, 1.0], |_| 1.0 / 30.0),
        (30, [1.0, 1.0], |_| 1.0 / 30.0),
        (20, [1.0, 1.0], |_| 1.0 / 20.0),
        (25, [2.0, 0.5], |_| 1.0 / 20.0),
    ];
    for (count, size, clock) in towers {
        let mut world = sleepless(true);
        let top = add_tower(&mut world, count, size, 0.0);
        let shift = greatest_shift(&mut world, top, 40.0, clock);
        assert!(shift.x < 0.05, "{count} boxes of {size:?}: {shift}");
    }
}

#[test]
fn a_crooked_tower_stands_and_sleeps() -> Outcome {
    let mut world = sleepless(true);
    world.enable_sleep(true);
    let top = add_tower(&mut world, 18, [1.0, 1.0], 0.05);
    assert!(greatest_shift(&mut world, top, 40.0, |_| DT).x < 0.15);
    assert!(!world.awake(top));
    Ok(())
}

#[test]
fn a_tower_stands_while_the_step_changes_its_length() {
    for (index, clock) in UNSTEADY_CLOCKS.into_iter().enumerate() {
        for (count, size) in [(12, [1.0, 1.0]), (20, [1.0, 1.0]), (25, [2.0, 0.5])] {
            let mut world = sleepless(true);
            let top = add_tower(&mut world, count, size, 0.0);
            let shift = greatest_shift(&mut world, top, 40.0, clock);
            assert!(shift.x < 0.05 * size[0], "{count} boxes, clock {index}: {shift}");
        }
    }
}

#[test]
fn a_column_of_units_keeps_its_height_while_the_step_changes_its_length() {
    for path in PATHS {
        let (mut world, clock) = (sleepless(path), UNSTEADY_CLOCKS[1]);
        let column = (0..12)
            .map(|level| world.add(&unit([0.0, 0.5 + level as f32]), &smooth(), circle(0.5)));
        let top = column.last().unwrap();
        greatest_shift(&mut world, top, 10.0, clock);
        assert_near(greatest_shift(&mut world, top, 5.0, clock).y, 0.0, 0.005);
    }
}

#[test]
fn a_longer_step_does_not_magnify_a_collision() -> Outcome {
    for (path, phase) in PATHS.into_iter().flat_map(|path| (0..20).map(move |it| (path, it))) {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let striker = unit([-1.0 - 0.001 * phase as f32, 0.0]).linear_velocity([4.0, 0.0]);
        let mut row = vec![world.add(&striker, &smooth(), circle(0.5))];
        row.extend((0..3).map(|x| world.add(&unit([x as f32, 0.0]), &smooth(), circle(0.5))));
        world.step(1.0 / 240.0, 4)?;
        (0..10).try_for_each(|_| world.step(1.0 / 30.0, 4))?;
        // The four go on together.
        row.iter().for_each(|&body| assert_near(world.velocity(body).x, 1.0, 0.3));
    }
    Ok(())
}

#[test]
fn a_house_of_cards_stands() {
    let clocks: [Clock; 2] = [|_| DT, |_| 1.0 / 30.0];
    for clock in clocks {
        let (mut world, paper) = (sleepless(true), ShapeDef::default().friction(0.7));
        let mut add = |x: f32, y: f32, degrees: f32| {
            world.add(&dynamic([x, y]).angle(degrees.to_radians()), &paper, block(0.002, 0.4))
        };
        let mut top = None;
        for (floor, pair) in (0..5).flat_map(|floor| (floor..5).map(move |pair| (floor, pair))) {
            let (x, y) = (0.35 * pair as f32 - 0.175 * floor as f32, 0.18 + 0.37 * floor as f32);
            if pair < 4 {
                add(x + 0.25, y + 0.185, 90.0);
            }
            add(x, y, -25.0);
            top = Some(add(x + 0.175, y, 25.0));
        }
        assert_near(greatest_shift(&mut world, top.unwrap(), 20.0, clock), [0.0, 0.0], 0.07);
    }
}

/// The lever arms that hold a tower up must not hold up what ought to fall.
#[test]
fn a_box_on_a_tilting_plank_tips_when_its_weight_passes_its_edge() -> Outcome {
    for plank_type in [BodyType::Kinematic, BodyType::Dynamic] {
        let (mut world, rough) =
            (World::new(&WorldDef::default())?, ShapeDef::default().friction(2.0));
        let plank =
            world.add(&BodyDef::new(plank_type).angular_velocity(0.02), &rough, block(6.0, 0.4));
        let ground = world.create_body(&fixed([0.0, 0.0]))?;
        world.create_joint(&JointDef::new(
            ground,
            plank,
            RevoluteJoint::default().motor(0.02, 1e4),
        ))?;
        let post = world.add(&dynamic([0.0, 1.2]), &rough, block(0.5, 2.0));
        let angles = |world: &World| [plank, post].map(|it| world.body(it).unwrap().angle());
        for _ in 0..1200 {
            if angles(&world)[1] - angles(&world)[0] < 0.02 {
                world.run(1);
            }
        }
        // It takes about a second, or 0.02 rad of tilt, to lean that far.
        assert_near(angles(&world)[0], libm::atanf(0.25) + 0.02, 0.025);
    }
    Ok(())
}
