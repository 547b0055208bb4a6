//! The disc path does not change behaviour: the same scenes agree with it on and off.

use std::collections::BTreeSet;

use fastrand::Rng;
use physics::*;

use crate::support::*;

/// Separate encounters of two or three bodies, which are not chaotic.
fn encounters(path: bool, seed: u64) -> Result<World, Error> {
    let (mut world, mut rng) =
        (World::new(&weightless().enable_disc_path(path))?, Rng::with_seed(seed));
    for index in 0..24 {
        let site = Vec2::new((index % 5) as f32, (index / 5) as f32) * 40.0;
        let shape = ShapeDef::default().friction(rng.f32()).restitution(0.8 * rng.f32());
        let shape = shape.density(0.5 + rng.f32()).contact_events(true).hit_events(true);
        let heading = Rot::from_angle(7.0 * rng.f32());
        let start = site + heading * Vec2::new(-4.0, 0.4 * rng.f32());
        let def = unit(start).linear_velocity(heading.x_axis() * (2.0 + 3.0 * rng.f32()));
        world.add(&def.linear_damping(0.5), &shape, circle(0.3 + 0.4 * rng.f32()));
        let target = dynamic(site).angle(rng.f32()).linear_damping(1.0).angular_damping(1.0);
        match index % 4 {
            0 => world.add(&target.fixed_rotation(true), &shape, circle(0.5)),
            1 => world.add(&target.fixed_rotation(true), &shape, circle(2.5)),
            2 => world.add(&target, &shape, block(1.0, 2.0)),
            _ => world.add(&fixed(site), &shape, Capsule::new([-1.0, 0.0], [1.0, 0.0], 0.5)?),
        };
    }
    Ok(world)
}

#[test]
fn encounters_give_the_same_motion_and_events() -> Outcome {
    for seed in 0..10 {
        let (mut on, mut off) = (encounters(true, seed)?, encounters(false, seed)?);
        assert_eq!((on.counters().discs, off.counters().discs), (36, 0));
        let mut begun = 0;
        for step in 0..180 {
            on.run(1);
            off.run(1);
            let (a, b) = (on.contact_events(), off.contact_events());
            assert_eq!((a.begin(), a.end()), (b.begin(), b.end()), "seed {seed}, step {step}");
            let hits = |events: ContactEvents| {
                events.hit().iter().map(|hit| hit.shape_a).collect::<Vec<_>>()
            };
            assert_eq!(hits(a), hits(b));
            begun += a.begin().len();
            for (a, b) in on.bodies().zip(off.bodies()) {
                assert_near(a.position(), b.position(), 2e-3);
                assert_eq!(a.is_awake(), b.is_awake());
            }
        }
        assert!(begun >= 20);
    }
    Ok(())
}

#[test]
fn a_pile_settles_to_the_same_depth_and_overlap() -> Outcome {
    let settle = |path, seed| {
        let mut world = World::new(&WorldDef::default().enable_disc_path(path)).unwrap();
        for plane in [HalfPlane::below(0.0), HalfPlane::left_of(0.0), HalfPlane::right_of(20.3)] {
            world.add(&fixed([0.0, 0.0]), &smooth(), plane.unwrap());
        }
        let mut rng = Rng::with_seed(seed);
        let pile: Vec<_> = (0..720)
            .map(|i| [0.7 + 1.1 * (i % 18) as f32 + 0.08 * rng.f32(), 0.6 + 1.1 * (i / 18) as f32])
            .map(|at| world.add(&unit(at), &smooth(), circle(0.5)))
            .collect();
        world.run(600);
        let height = pile.iter().map(|&body| world.at(body).y).sum::<f32>() / 720.0;
        Vec2::new(height, overlaps(&world, &pile, 0.5).0)
    };
    // How a pile packs is chaotic: from seed to seed, its mean overlap varies by a tenth.
    let [on, off] = PATHS.map(|path| (0..12).map(|seed| settle(path, seed)).sum::<Vec2>());
    assert_near(on.x, off.x, 0.01 * off.x);
    assert_near(on.y, off.y, 0.12 * off.y);
    Ok(())
}

/// Random edits to a moving crowd. The events must track exactly the pairs that brute force finds.
#[test]
fn events_track_the_touching_pairs_through_random_edits() -> Outcome {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut world = World::new(&weightless().enable_disc_path(seed % 4 > 0))?;
        world.set_contact_recycle_distance(0.0)?;
        let (mut bodies, mut touching) = (Vec::new(), BTreeSet::new());
        for step in 0..400 {
            // Periods with few edits let bodies fall asleep.
            for _ in 0..if step == 0 { 150 } else { usize::from(step % 100 < 30 || step % 25 == 0) }
            {
                random_edit(&mut world, &mut bodies, &mut rng, step == 0)?;
            }
            let (surely, maybe) = (pairs_within(&world, 0.017), pairs_within(&world, 0.023));
            world.run(1);
            let events = world.contact_events();
            assert!(events.end().iter().all(|it| touching.remove(&(it.shape_a, it.shape_b))));
            assert!(events.begin().iter().all(|it| touching.insert((it.shape_a, it.shape_b))));
            let missing: Vec<_> = surely.difference(&touching).collect();
            let stale: Vec<_> = touching.difference(&maybe).collect();
            assert_eq!((missing, stale), (vec![], vec![]), "seed {seed}, step {step}");
        }
    }
    Ok(())
}

fn random_edit(
    world: &mut World,
    bodies: &mut Vec<BodyId>,
    rng: &mut Rng,
    only_create: bool,
) -> Outcome {
    let place = Vec2::new(rng.f32(), rng.f32()) * 20.0;
    let geometry: Geometry = match rng.u8(..8) {
        0 => block(1.0, 1.5).into(),
        1 => circle(1.3).into(),
        _ => circle(0.3 + 0.2 * rng.f32()).into(),
    };
    let shape = ShapeDef::default().contact_events(true);
    if only_create || rng.u8(..8) == 0 {
        let def =
            dynamic(place).fixed_rotation(rng.u8(..4) > 0).linear_damping(6.0).angular_damping(6.0);
        bodies.push(world.add(&def, &shape, geometry));
        return Ok(());
    }
    let index = rng.usize(..bodies.len());
    let (id, first_shape) = (bodies[index], world.shape_of(bodies[index]));
    let mut body = world.body_mut(id)?;
    match rng.u8(..10) {
        0 => world.destroy_body(bodies.swap_remove(index))?,
        1 => body.set_transform(place, rng.f32())?,
        2 => body
            .set_type([BodyType::Static, BodyType::Kinematic, BodyType::Dynamic][rng.usize(..3)])?,
        3 => body.set_enabled(!body.is_enabled()),
        4 => body.set_motion_locks(MotionLocks::default().angular(rng.bool())),
        5 => world.shape_mut(first_shape)?.set_geometry(geometry)?,
        6 => world.shape_mut(first_shape)?.set_filter(Filter::default().group(-rng.i32(0..2))),
        7 => world.shape_mut(first_shape)?.set_levels(Levels::from_bits(rng.u32(1..4))),
        8 => _ = world.create_shape(id, &shape, Circle::new([0.6, 0.0], 0.3)?)?,
        _ => body.apply_linear_impulse_to_center(place - 10.0)?,
    }
    Ok(())
}

/// The pairs of shapes that may collide and are no further apart than `gap`.
fn pairs_within(world: &World, gap: f32) -> BTreeSet<(ShapeId, ShapeId)> {
    let body = |shape: &ShapeRef| world.body(shape.body()).unwrap();
    let shapes: Vec<_> =
        world.shapes().filter(|shape| body(shape).is_enabled()).map(|it| (it, it.aabb())).collect();
    let pairs =
        shapes.iter().enumerate().flat_map(|(i, b)| shapes[..i].iter().map(move |a| (a, b)));
    pairs
        .filter(|(a, b)| a.1.expanded(gap).overlaps(b.1))
        .map(|(a, b)| (&a.0, &b.0))
        .filter(|(a, b)| {
            a.body() != b.body()
                && a.filter().allows(&b.filter())
                && a.levels().intersects(b.levels())
        })
        .filter(|(a, b)| [a, b].iter().any(|shape| body(shape).body_type() == BodyType::Dynamic))
        .filter(|(a, b)| {
            collide::distance(&a.geometry(), a.transform(), &b.geometry(), b.transform()).distance
                <= gap
        })
        .map(|(a, b)| (a.id(), b.id()))
        .collect()
}

#[test]
fn the_disc_path_can_be_switched_in_play() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    world.add_ground(&smooth());
    let stack = [0.5, 1.5].map(|y| world.add(&unit([0.0, y]), &smooth(), circle(0.5)));
    for enable in [false, true, true, false] {
        world.run(60);
        world.enable_disc_path(enable);
        assert_eq!(world.counters().discs, if enable { 2 } else { 0 });
        world.validate()?;
        world.run(1);
        assert_near(world.at(stack[1]), [0.0, 1.5], 0.01);
    }
    Ok(())
}
