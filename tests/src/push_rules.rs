//! Who pushes whom.

use physics::Stance::{Holding, Idle, Moving};
use physics::*;

use crate::support::*;

const A: PushClass = PushClass::new(1);
const B: PushClass = PushClass::new(2);

fn with_teams(path: bool) -> World {
    let mut world = World::new(&weightless().enable_disc_path(path)).unwrap();
    world.set_push_rules(PushRules::for_teams(2));
    world
}

fn member(at: impl Into<Vec2>, team: u8, stance: Stance) -> BodyDef {
    soldier(at).push_class(PushClass::of_team(team, stance))
}

/// A square grid of pitch 1.1 that starts at `corner`, a little out of line.
fn ranks(corner: [f32; 2], columns: u32, rows: u32) -> impl Iterator<Item = Vec2> {
    let mut rng = fastrand::Rng::with_seed(4);
    (0..columns * rows).map(move |i| {
        let jitter = 0.08 * Vec2::new(rng.f32() - 0.5, rng.f32() - 0.5);
        Vec2::from(corner) + 1.1 * Vec2::new((i / rows) as f32, (i % rows) as f32) + jitter
    })
}

#[test]
fn each_rule_shares_out_a_collision_as_it_says() -> Outcome {
    let cases = [
        (PushRule::default(), [1.0, 1.0]),
        (PushRule::default().weight(3.0), [1.5, 1.5]),
        (Push::Yield.into(), [0.0, 0.0]),
        (Push::Shove.into(), [2.0, 2.0]),
        (Push::Block.into(), [0.0, 0.0]),
        (Push::PassThrough.into(), [2.0, 0.0]),
    ];
    let kinds =
        [(true, circle(0.5).into(), UNIT_DENSITY), (false, Geometry::from(block(1.0, 1.0)), 1.0)];
    for (rule, expected) in cases {
        for (first, second) in kinds.iter().flat_map(|a| kinds.iter().map(move |b| (a, b))) {
            let (mut world, mut rules) = (World::new(&weightless())?, PushRules::default());
            rules.set(A, B, rule)?;
            world.set_push_rules(rules);
            let shape = smooth().contact_events(true).hit_events(true);
            let def = dynamic([3.0, 0.0]).fixed_rotation(second.0).push_class(B);
            let struck = world.add(&def, &shape.clone().density(second.2), second.1);
            let def = dynamic([0.0, 0.0])
                .fixed_rotation(first.0)
                .push_class(A)
                .linear_velocity([2.0, 0.0]);
            let striker = world.add(&def, &shape.density(first.2), first.1);
            let mut reports = [0, 0];
            for _ in 0..80 {
                world.run(1);
                reports[0] += world.contact_events().begin().len();
                reports[1] += world.contact_events().hit().len();
            }
            assert_near(
                Vec2::new(world.velocity(striker).x, world.velocity(struck).x),
                expected,
                0.02,
            );
            assert_eq!(reports, [usize::from(rule.push != Push::PassThrough); 2], "{rule:?}");
        }
    }
    Ok(())
}

#[test]
fn the_table_keeps_both_directions_and_refuses_nonsense() -> Outcome {
    let mut rules = PushRules::default();
    rules.set(A, B, Push::Yield)?;
    rules.set(PushClass::new(200), A, PushRule::default().weight(4.0))?;
    assert_eq!(rules.get(B, A).push, Push::Shove);
    assert_eq!(rules.get(A, PushClass::new(200)).weight, 0.25);
    assert_eq!(rules.get(A, PushClass::new(255)), PushRule::default());
    assert!(rules.set(A, A, Push::Yield).is_err());
    assert!(rules.set(A, B, PushRule::default().slip(f32::NAN)).is_err());
    assert!(rules.set(A, B, PushRule::default().weight(0.0)).is_err());
    assert_eq!(rules.get(A, B).push, Push::Yield);
    Ok(())
}

#[test]
fn a_class_of_your_own_is_never_a_teams() -> Outcome {
    let own = (0..=u8::MAX).map(PushClass::new);
    let teams = (0..=u8::MAX)
        .flat_map(|team| [Moving, Idle, Holding].map(|it| PushClass::of_team(team, it)));
    let all: std::collections::BTreeSet<_> = own.chain(teams).collect();
    assert_eq!(all.len(), 256 + 3 * 256);

    let (plain, mover) = (PushRules::for_teams(2), PushClass::of_team(0, Moving));
    let mut rules = plain.clone();
    rules.set(B, mover, Push::PassThrough)?;
    for (&a, &b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
        let is_set = [a, b] == [B, mover] || [a, b] == [mover, B];
        assert_eq!(
            rules.get(a, b),
            if is_set { Push::PassThrough.into() } else { plain.get(a, b) }
        );
    }
    assert_ne!(rules, plain);
    rules.set(B, mover, Push::ByMass)?;
    assert_eq!(rules, plain);
    assert_eq!(
        format!("{:?}", [PushClass::NEUTRAL, B, PushClass::of_team(1, Holding)]),
        "[PushClass::NEUTRAL, PushClass::new(2), PushClass::of_team(1, Holding)]"
    );
    Ok(())
}

#[test]
fn a_snapshot_keeps_classes_of_both_kinds() -> Outcome {
    let (mut world, mut rules) = (World::new(&weightless())?, PushRules::for_teams(2));
    rules.set(B, PushClass::of_team(1, Idle), PushRule::default().weight(3.0))?;
    world.set_push_rules(rules.clone());
    let classes = [A, PushClass::new(255), PushClass::NEUTRAL, PushClass::of_team(255, Holding)];
    for class in classes {
        world.create_body(&BodyDef::new(BodyType::Dynamic).push_class(class))?;
    }
    let copy = World::from_snapshot(&world.snapshot())?;
    assert!(copy.bodies().map(|body| body.push_class()).eq(classes));
    assert_eq!((copy.push_rules(), copy.state_hash()), (&rules, world.state_hash()));
    Ok(())
}

#[test]
fn sleepers_that_stop_passing_through_each_other_come_apart() -> Outcome {
    for path in PATHS {
        let (mut world, mut rules) =
            (World::new(&weightless().enable_disc_path(path))?, PushRules::default());
        rules.set(A, B, Push::PassThrough)?;
        world.set_push_rules(rules);
        let a = world.add(&unit([0.0, 0.0]).push_class(A), &smooth(), circle(0.5));
        let b = world.add(&unit([0.4, 0.0]).push_class(B), &smooth(), circle(0.5));
        world.run(60);
        assert!(!world.awake(a) && world.at(a) == Vec2::ZERO);
        world.body_mut(b)?.set_push_class(A);
        assert!(world.awake(a));
        world.run(60);
        assert!(world.at(a).distance(world.at(b)) > 0.99);
    }
    Ok(())
}

#[test]
fn a_mover_crosses_a_block_of_idle_allies_hardly_slowed() {
    for path in PATHS {
        let [free, crowded] = [0, 10].map(|columns| {
            let mut world = with_teams(path);
            for at in ranks([2.0, -5.5], columns, 10) {
                world.add_soldier(member(at, 0, Idle), [0.0, 0.0]);
            }
            world.run(60);
            let mover = world.add_soldier(member([0.0, 0.0], 0, Moving), [4.0, 0.0]);
            (1..2000)
                .find(|_| {
                    world.run(1);
                    world.at(mover).x > 15.0
                })
                .unwrap() as f32
        });
        assert!(crowded <= 1.5 * free, "{crowded} steps against {free}");
    }
}

#[test]
fn an_idle_enemy_is_not_moved() {
    for (path, start) in
        PATHS.into_iter().flat_map(|path| [-1.0, -3.0, -3.03, -3.05].map(|x| (path, x)))
    {
        let mut world = with_teams(path);
        let enemy = world.add_soldier(member([0.0, 0.0], 1, Idle), [0.0, 0.0]);
        let pusher = world.add_soldier(member([start, 0.0], 0, Moving), [4.0, 0.0]);
        world.run(600);
        assert_near(world.at(enemy), [0.0, 0.0], 0.05);
        assert_near(world.at(pusher), world.at(enemy) - Vec2::X, 0.005);
    }
}

#[test]
fn a_unit_keeps_pace_behind_an_enemy_that_walks_away() {
    let mut world = with_teams(true);
    let quarry = world.add_soldier(member([1.0, 0.0], 1, Moving), [2.0, 0.0]);
    let chaser = world.add_soldier(member([0.0, 0.0], 0, Moving), [4.0, 0.0]);
    world.run(30);
    for _ in 0..120 {
        world.run(1);
        assert_near(world.velocity(quarry), [2.0, 0.0], 0.01);
        assert_near(world.velocity(chaser), [2.0, 0.0], 0.1);
    }
}

/// A line of ten across a corridor, and two hundred who march into it.
fn assault(path: bool, defence: Stance) -> (f32, f32) {
    let mut world = with_teams(path);
    for plane in [HalfPlane::below(-0.5), HalfPlane::above(9.5)] {
        world.add(&fixed([0.0, 0.0]), &smooth(), plane.unwrap());
    }
    let line: Vec<_> = (0..10).map(|y| Vec2::new(0.0, y as f32)).collect();
    let defenders: Vec<_> =
        line.iter().map(|&at| world.add_soldier(member(at, 1, defence), [0.0, 0.0])).collect();
    let attackers: Vec<_> = ranks([-30.0, 0.6], 25, 8)
        .map(|at| world.add_soldier(member(at, 0, Moving), [4.0, 0.0]))
        .collect();
    world.run(600);
    let moved = defenders.iter().zip(line).map(|(&body, at)| world.at(body).distance(at));
    let reached = attackers.iter().map(|&body| world.at(body).x);
    (moved.max_by(f32::total_cmp).unwrap(), reached.max_by(f32::total_cmp).unwrap())
}

#[test]
fn two_hundred_enemies_do_not_move_or_pass_a_line() {
    for (path, defence) in PATHS.into_iter().flat_map(|path| [(path, Holding), (path, Idle)]) {
        let (moved, reached) = assault(path, defence);
        assert!(moved < 0.05, "{defence:?} moved {moved}");
        assert!((-0.9..-0.8).contains(&reached), "{defence:?} let them reach {reached}");
    }
}

#[test]
fn units_that_overlap_come_apart_even_if_neither_can_be_pushed() {
    for (path, team, stance) in
        PATHS.into_iter().flat_map(|p| [(p, 0, Holding), (p, 1, Holding), (p, 1, Idle)])
    {
        let mut world = with_teams(path);
        let a = world.add_soldier(member([0.0, 0.0], 0, stance), [0.0, 0.0]);
        let b = world.add_soldier(member([0.2, 0.0], team, stance), [0.0, 0.0]);
        world.run(120);
        assert!(world.at(a).distance(world.at(b)) > 0.99);
    }
}

#[test]
fn allies_that_meet_exactly_head_on_pass() {
    for (path, start) in PATHS.into_iter().flat_map(|path| [(path, 0.5), (path, 4.0)]) {
        let mut world = with_teams(path);
        let east = world.add_soldier(member([-start, 0.0], 0, Moving), [4.0, 0.0]);
        let west = world.add_soldier(member([start, 0.0], 0, Moving), [-4.0, 0.0]);
        world.run(180);
        assert!(world.at(east).x > 4.0 && world.at(west).x < -4.0);
        assert!(world.at(east).y < 0.0 && world.at(west).y > 0.0, "both keep right");
    }
}

/// Two thin walls at x = 0 with a gap between them.
fn add_gate(world: &mut World, gap: f32) {
    for side in [-1.0, 1.0] {
        world.add(&fixed([0.0, side * (0.5 * gap + 100.0)]), &smooth(), block(0.2, 200.0));
    }
}

/// Sends each unit to the gate and then on, and checks that none goes through a wall or runs away.
fn funnel(world: &mut World, crowd: &[BodyId], gap: f32, steps: u32) -> Outcome {
    for _ in 0..steps {
        let before: Vec<_> = crowd.iter().map(|&body| world.at(body)).collect();
        world.steer(|body| {
            let at = body.position();
            let heading = if at.x < 0.0 { Vec2::X - at } else { at + Vec2::X };
            (body.target_velocity() != Vec2::ZERO).then(|| 4.0 * heading.normalize())
        })?;
        world.run(1);
        for (&body, from) in crowd.iter().zip(before) {
            let to = world.at(body);
            let meets_the_wall_line = to.x.abs() <= 0.1 || from.x * to.x < 0.0;
            assert!(!meets_the_wall_line || to.y.abs() < 0.5 * gap, "{from} to {to}");
            assert!(world.velocity(body).length() < 40.0, "{}", world.velocity(body));
        }
        if crowd.iter().all(|&body| world.at(body).x > 0.0) {
            break;
        }
    }
    Ok(())
}

#[test]
fn five_thousand_units_all_get_through_a_gap() -> Outcome {
    let mut world = with_teams(true);
    add_gate(&mut world, 4.0);
    let crowd: Vec<_> = ranks([-56.0, -55.0], 50, 100)
        .map(|at| world.add_soldier(member(at, 0, Moving), [4.0, 0.0]))
        .collect();
    funnel(&mut world, &crowd, 4.0, 20_000)?;
    assert!(crowd.iter().all(|&body| world.at(body).x > 0.0));
    Ok(())
}

#[test]
fn under_every_rule_no_centre_enters_a_wall_and_speeds_stay_bounded() -> Outcome {
    let classes = [A, B, PushClass::new(3)];
    let pushes = [Push::ByMass, Push::Yield, Push::Shove, Push::Block, Push::PassThrough];
    let rules = pushes.map(PushRule::from).into_iter().chain([PushRule::default().weight(1000.0)]);
    for (rule, slip, path) in
        rules.flat_map(|rule| [(rule, 0.0, true), (rule, 1.0, true), (rule, 0.5, false)])
    {
        let (mut world, mut table) =
            (World::new(&weightless().enable_disc_path(path))?, PushRules::default());
        // A cycle, in which each class has the rule in its favour against the next.
        for index in 0..3 {
            table.set(classes[index], classes[(index + 1) % 3], rule.slip(slip))?;
        }
        world.set_push_rules(table);
        add_gate(&mut world, 2.0);
        let mut rng = fastrand::Rng::with_seed(6);
        let crowd: Vec<_> = ranks([-22.0, -16.0], 20, 30)
            .map(|at| {
                let target = if rng.u8(..4) == 0 { [0.0, 0.0] } else { [4.0, 0.0] };
                world.add_soldier(soldier(at).push_class(classes[rng.usize(..3)]), target)
            })
            .collect();
        println!("{rule:?}, slip {slip}, disc path {path}");
        funnel(&mut world, &crowd, 2.0, 600)?;
    }
    Ok(())
}

fn blocking_with_slip(path: bool, classes: &[PushClass]) -> Result<World, Error> {
    let (mut world, mut rules) =
        (World::new(&weightless().enable_disc_path(path))?, PushRules::default());
    for (index, &class) in classes.iter().enumerate() {
        for &other in &classes[..index] {
            rules.set(class, other, PushRule::from(Push::Block).slip(1.0))?;
        }
    }
    world.set_push_rules(rules);
    Ok(world)
}

#[test]
fn units_that_block_each_other_slip_past() -> Outcome {
    for path in [true, false] {
        let mut world = blocking_with_slip(path, &[A, B])?;
        let eastward = world.add_soldier(soldier([-2.0, 0.0]).push_class(A), [4.0, 0.0]);
        let westward = world.add_soldier(soldier([2.0, 0.0]).push_class(B), [-4.0, 0.0]);
        world.run(120);
        assert!(world.at(eastward).x > 2.0 && world.at(westward).x < -2.0);
    }
    Ok(())
}

/// The speed bound is √(2 × 300 × 0.5) m/s: what a unit gains over its own radius of 0.5 m, if 30
/// others push it at 10 m/s² each.
#[test]
fn slip_does_not_shoot_a_unit_out_from_between_those_that_block_it() -> Outcome {
    let classes = [A, B, PushClass::new(3)];
    for seed in 0..6 {
        let mut world = blocking_with_slip(seed % 3 > 0, &classes)?;
        add_gate(&mut world, 2.0);
        let mut rng = fastrand::Rng::with_seed(seed);
        let crowd: Vec<_> = ranks([-22.0, -16.0], 20, 30)
            .map(|at| soldier(at).push_class(classes[rng.usize(..3)]))
            .map(|body| world.add_soldier(body, [4.0, 0.0]))
            .collect();
        for _ in 0..600 {
            funnel(&mut world, &crowd, 2.0, 1)?;
            assert!(crowd.iter().all(|&body| world.velocity(body).length() < 17.3), "seed {seed}");
        }
    }
    Ok(())
}

/// A ring of enemies can still press each unit inside it with 3,000 m/s². The contact between two
/// allies there is a spring of 30 Hz, so they overlap by 2 × 3,000 / (2π × 30)² = 0.17 m, and by 1.5
/// times that where two enemies press together.
#[test]
fn enemies_that_are_spawned_on_one_point_come_apart() {
    for (count, path) in
        [(50, false), (120, false), (50, true), (199, true), (200, true), (201, true)]
    {
        let mut world = with_teams(path);
        let heap: Vec<_> = (0..count)
            .map(|index| {
                world.add_soldier(member([0.0, 0.0], (index % 2) as u8, Moving), [0.0, 0.0])
            })
            .collect();
        world.run(1_200);
        let (_, deepest) = overlaps(&world, &heap, 0.5);
        assert!(deepest < 1.5 * 0.17, "of {count}, two overlap by {deepest}");
    }
}

#[test]
fn a_class_tells_what_it_was_made_of() {
    for number in 0..=u8::MAX {
        let own = PushClass::new(number);
        assert_eq!((own.number(), own.team()), (Some(number), None));
        for stance in [Moving, Idle, Holding] {
            let class = PushClass::of_team(number, stance);
            assert_eq!((class.number(), class.team()), (None, Some((number, stance))));
        }
    }
}
