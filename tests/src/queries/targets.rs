//! Targets in bulk, with and without a line of sight.

use physics::*;

use super::random_world::for_each_state;
use crate::support::*;

const ENEMY: u64 = 2;
const WALL: u64 = 4;
const SLOP: f32 = 0.005;

fn of(category: u64) -> ShapeDef {
    smooth().filter(Filter::default().category(category))
}

fn targets_of(world: &mut World, seekers: &[Seeker]) -> Vec<Option<Neighbor>> {
    let mut targets = vec![None; 3];
    world.find_targets(seekers, &mut targets).unwrap();
    targets
}

/// Whether a target is in sight, by a test of every shape. `None` if the line grazes one.
fn is_in_sight(world: &World, seeker: &Seeker, target: &Neighbor) -> Option<bool> {
    let (eye, filter) = (world.at(seeker.body), seeker.filter);
    if target.distance <= 10.0 * SLOP {
        return (seeker.blockers == 0 || target.distance == 0.0).then_some(true);
    }
    let way = (target.distance - 2.0 * SLOP) * (target.point - eye).normalize();
    let line = Capsule::new(Vec2::ZERO, way, 3.0 * SLOP).unwrap().into();
    let blockers = world.shapes().filter(|it| {
        it.filter().category & seeker.blockers != 0
            && it.filter().mask & filter.category != 0
            && it.levels().intersects(filter.levels)
            && world.body(it.body()).unwrap().is_enabled()
            && (it.body() != seeker.body && it.id() != target.shape && !it.contains_point(eye))
    });
    let mut is_grazed = false;
    for it in blockers {
        if it.cast_ray(eye, way).unwrap().is_some() {
            return Some(false);
        }
        let at = Transform::from_position(eye);
        is_grazed |= collide::overlap(&it.geometry(), it.transform(), &line, at);
    }
    (!is_grazed).then_some(true)
}

/// Returns how many seekers had to pass over a hidden enemy.
fn assert_nearest_in_sight(world: &mut World, seekers: &[Seeker]) -> usize {
    let (targets, mut passed_over) = (targets_of(world, seekers), 0);
    assert_eq!(targets.len(), seekers.len());
    for (seeker, target) in seekers.iter().zip(targets) {
        let all = world.within_radius(world.at(seeker.body), seeker.range, &seeker.filter).unwrap();
        let mut all: Vec<_> = all.filter(|it| it.body != seeker.body).collect();
        all.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.shape.cmp(&b.shape)));
        let rank =
            target.map_or(all.len(), |it| all.iter().position(|&other| other == it).unwrap());
        for nearer in &all[..rank] {
            assert_ne!(is_in_sight(world, seeker, nearer), Some(true), "{seeker:?} {nearer:?}");
        }
        assert!(target.is_none_or(|it| is_in_sight(world, seeker, &it) != Some(false)));
        passed_over += usize::from(rank > 0);
    }
    passed_over
}

#[test]
fn each_seeker_finds_the_nearest_enemy_that_it_can_see() {
    let mut passed_over = 0;
    for_each_state(|scene| {
        let bodies: Vec<_> = scene.world.bodies().map(|it| it.id()).step_by(12).collect();
        let seekers = bodies.into_iter().map(|body| {
            let seeker =
                Seeker::new(body, scene.pick(&[0.0, 5.0, 15.0, 1e30]), scene.query_filter());
            seeker.blockers(scene.pick(&[0, 1, 2, 1 | 1 << 33, u64::MAX]))
        });
        let seekers: Vec<_> = seekers.collect();
        passed_over += assert_nearest_in_sight(&mut scene.world, &seekers);
    });
    assert!(passed_over > 100, "only {passed_over} had an enemy hidden");
}

/// A square fort with a gap in its east wall, 36 archers in it, and some 1,200 enemies around it.
fn siege(middle: Vec2, is_tiled: bool) -> Result<(World, Vec<Seeker>), Error> {
    let mut world = World::new(&weightless())?;
    let side = |turns: u8| {
        (-6..6).map(move |y| (0..turns).fold(Vec2::new(6.0, y as f32), |it, _| it.perp()))
    };
    // From the gap's upper edge, clockwise on the outside and so solid from within.
    let mut outline: Vec<_> = (0..4).flat_map(side).collect();
    outline.rotate_left(7);
    outline.reverse();
    if is_tiled {
        for &place in &outline[1..] {
            world.add(&fixed(middle + place), &of(WALL), block(1.0, 1.0));
        }
    } else {
        let chain = ChainDef::default().points(outline).filter(Filter::default().category(WALL));
        let ground = world.create_body(&fixed(middle))?;
        world.create_chain(ground, &chain)?;
    }
    let mut seekers = Vec::new();
    for place in
        (0..36 * 36).map(|it| 1.5 * Vec2::new((it % 36 - 18) as f32, (it / 36 - 18) as f32))
    {
        if place.abs().max_element() > 8.0 {
            world.add(&unit(middle + place), &of(ENEMY), circle(0.5));
        } else if place.max_element() < 4.0 && place.min_element() > -5.0 {
            let archer = world.add(&unit(middle + place), &smooth(), circle(0.5));
            let enemies = QueryFilter::default().mask(ENEMY);
            seekers.push(Seeker::new(archer, f32::INFINITY, enemies).blockers(WALL));
        }
    }
    Ok((world, seekers))
}

#[test]
fn archers_in_a_fort_see_out_only_through_its_gap() -> Outcome {
    for (middle, is_tiled) in [(Vec2::ZERO, true), (Vec2::ZERO, false), (Vec2::splat(3e3), true)] {
        let (mut world, seekers) = siege(middle, is_tiled)?;
        // The enemies are first newly placed, then awake, and then asleep.
        let first = targets_of(&mut world, &seekers);
        assert!(assert_nearest_in_sight(&mut world, &seekers) > 20);
        assert!(first.iter().flatten().count() > 10);
        assert!(
            first.iter().flatten().all(|it| it.point.x > middle.x + 6.0),
            "none slips by a seam"
        );
        for steps in [1, 60] {
            world.run(steps);
            assert_eq!(targets_of(&mut world, &seekers), first);
        }

        world.add(&fixed(middle + Vec2::new(6.0, 0.5)), &of(WALL), block(1.0, 3.0));
        assert!(targets_of(&mut world, &seekers).iter().all(Option::is_none));
    }
    Ok(())
}

#[test]
fn a_tower_sees_past_its_own_walls_and_a_target_is_not_hidden_by_itself() -> Outcome {
    let mut world = World::new(&weightless())?;
    let tower = world.add(&fixed([0.0, 0.0]), &of(WALL | ENEMY), block(2.0, 2.0));
    world.create_shape(tower, &of(WALL), Polygon::make_offset_box(0.2, 3.0, [2.0, 0.0], 0.0)?)?;
    // The gate is flush with the wall on either side of it.
    let gate = world.add(&fixed([8.0, 2.0]), &of(WALL | ENEMY), block(2.0, 2.0));
    world.add(&fixed([8.0, 0.0]), &of(WALL), block(2.0, 2.0));
    let seeker = Seeker::new(tower, 20.0, QueryFilter::default().mask(ENEMY)).blockers(WALL);
    let target = targets_of(&mut world, &[seeker])[0].unwrap();
    assert_eq!(target.body, gate);
    assert_near(target.point, [7.0, 1.0], 1e-5);
    Ok(())
}

#[test]
fn targets_are_the_same_on_any_workers_and_change_nothing() -> Outcome {
    let (mut world, archers) = siege(Vec2::ZERO, true)?;
    world.run(1);
    let seekers: Vec<_> = world
        .bodies()
        .map(|it| Seeker::new(it.id(), 12.0, archers[0].filter).blockers(!0))
        .collect();
    let (hash, mut restored) = (world.state_hash(), World::from_snapshot(&world.snapshot())?);
    restored.set_thread_pool(Some(pool(3)));
    restored.set_workers(4)?;
    assert!(seekers.len() > 1024, "fewer would stay on one thread");
    assert_eq!(targets_of(&mut restored, &seekers), targets_of(&mut world, &seekers));
    assert_eq!(world.state_hash(), hash);
    Ok(())
}

#[test]
fn one_bad_seeker_leaves_the_targets_as_they_were() -> Outcome {
    let (mut world, mut seekers) = siege(Vec2::ZERO, true)?;
    let mut targets = targets_of(&mut world, &seekers);
    let before = targets.clone();
    for range in [-1.0, f32::NAN] {
        seekers[7].range = range;
        let message = world.find_targets(&seekers, &mut targets).unwrap_err().to_string();
        assert!(message.contains("range") && message.contains("seeker 7"), "{message}");
    }
    world.destroy_body(seekers[3].body)?;
    assert_eq!(world.find_targets(&seekers, &mut targets), Err(Error::StaleBody(seekers[3].body)));
    assert_eq!(targets, before);
    Ok(())
}

#[test]
fn armies_see_across_a_straight_wall_only_through_its_door_and_round_its_ends() -> Outcome {
    let mut rng = fastrand::Rng::with_seed(5);
    for (kind, angle) in (0..5).flat_map(|kind| [(kind, 0.0), (kind, 0.7)]) {
        let (mut world, turn) = (World::new(&weightless())?, Rot::from_angle(angle));
        let ground = world.create_body(&BodyDef::default().angle(angle))?;
        for (from, to) in [(-12, -1), (0, 9)] {
            let point = |y: i32| Vec2::new(0.0, y as f32);
            for [a, b] in (from..to).map(|y| [point(y), point(y + 1)]) {
                let tile = Transform::from_position(a.midpoint(b));
                let geometry: Geometry = match kind {
                    0 => Polygon::make_square(0.5)?.transformed(tile)?.into(),
                    1 => Segment::new(a, b)?.into(),
                    2 => Capsule::new(a, b, 0.3)?.into(),
                    // Gaps of 4 cm, through which some can see.
                    3 => Polygon::make_square(0.48)?.transformed(tile)?.into(),
                    // It blocks from one side only.
                    _ => ChainSegment::new(2.0 * a - b, a, b, 2.0 * b - a)?.into(),
                };
                world.create_shape(ground, &of(WALL), geometry)?;
            }
        }
        let mut seekers = vec![Seeker::new(ground, 9.0, QueryFilter::default().mask(8))];
        for (side, own, enemy) in [(-1.0, ENEMY, 8), (1.0, 8, ENEMY)] {
            for index in 0..150 {
                let place = Vec2::new((1 + index % 6) as f32 * side, (index / 6 - 13) as f32);
                let place = turn * (1.2 * place + 0.1 * Vec2::new(rng.f32(), rng.f32()));
                let body = world.add(&unit(place), &of(own), circle(0.5));
                let range = if index % 7 == 0 { f32::INFINITY } else { 9.0 };
                seekers.push(Seeker::new(body, range, QueryFilter::default().mask(enemy)));
            }
        }
        seekers.iter_mut().for_each(|seeker| seeker.blockers = WALL);
        world.run(1);
        assert!(assert_nearest_in_sight(&mut world, &seekers) > 60, "of kind {kind}");
    }
    Ok(())
}
