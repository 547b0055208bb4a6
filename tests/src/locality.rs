//! A feature of a few discs costs only near them, and acts there as if every disc had it.

use physics::*;

use crate::support::*;

/// Sparse discs that fill the grid's first `count` indices, below the x axis.
fn add_bystanders(world: &mut World, count: usize) {
    for index in 0..count {
        let place = [3.0 * (index % 40) as f32, -10.0 - 3.0 * (index / 40) as f32];
        world.add(&unit(place), &smooth(), circle(0.5));
    }
}

/// The grid is handled in strips of 512 discs. These counts put the boundary before, between and after
/// the next two discs.
const BYSTANDERS: [usize; 4] = [510, 511, 512, 1_535];

/// A disc that meets a plain one of its mass at 4 m/s, from above or from below.
fn head_on(bystanders: usize, shape: &ShapeDef, direction: f32) -> (World, [BodyId; 2]) {
    let mut world = World::new(&weightless().enable_sleep(false)).unwrap();
    add_bystanders(&mut world, bystanders);
    let mover = unit([0.0, -1.5 * direction]).linear_velocity([0.0, 4.0 * direction]);
    let bodies = [
        world.add(&mover, shape, circle(0.5)),
        world.add(&unit([0.0, 0.0]), &smooth(), circle(0.5)),
    ];
    (world, bodies)
}

#[test]
fn one_disc_bounces_reports_and_filters_wherever_it_is_in_the_grid() {
    for (count, direction) in BYSTANDERS.into_iter().flat_map(|it| [(it, 1.0), (it, -1.0)]) {
        let speeds_after = |shape: ShapeDef| {
            let (mut world, bodies) = head_on(count, &shape, direction);
            world.run(30);
            Vec2::from(bodies.map(|body| world.velocity(body).y * direction))
        };
        assert_near(speeds_after(smooth()), [2.0, 2.0], 0.01);
        assert_near(speeds_after(smooth().restitution(1.0)), [0.0, 4.0], 0.01);
        assert_near(speeds_after(smooth().filter(Filter::default().mask(2))), [4.0, 0.0], 0.0);

        let (mut world, _) =
            head_on(count, &smooth().contact_events(true).hit_events(true), direction);
        let counts = (0..30).fold((0, 0), |(begins, hits), _| {
            world.run(1);
            (
                begins + world.contact_events().begin().len(),
                hits + world.contact_events().hit().len(),
            )
        });
        assert_eq!(counts, (1, 1), "after {count} others");
    }
}

#[test]
fn two_discs_have_friction_wherever_they_are_in_the_grid() -> Outcome {
    for count in BYSTANDERS {
        let mut world = World::new(&weightless().enable_sleep(false))?;
        add_bystanders(&mut world, count);
        let rough = smooth().friction(0.1);
        let mover = world.add(&unit([0.0, -1.0]).linear_velocity([1.0, 2.0]), &rough, circle(0.5));
        world.add(&unit([0.0, 0.0]), &rough, circle(0.5));
        world.run(1);
        // It loses half of its normal speed, and a tenth of that along the tangent.
        assert_near(world.velocity(mover), [0.9, 1.0], 0.01);
    }
    Ok(())
}

#[test]
fn a_heap_of_fliers_hides_no_pair_that_touches() -> Outcome {
    let (mut world, mut rng) = (World::new(&weightless())?, fastrand::Rng::with_seed(3));
    let mut rules = PushRules::default();
    rules.set(PushClass::new(1), PushClass::new(1), Push::PassThrough)?;
    world.set_push_rules(rules);
    let (flier, mut walkers) = (smooth().levels(Levels::UPPER).contact_events(true), Vec::new());
    for index in 0..3_000 {
        let place = 1.8 * Vec2::new(rng.f32(), rng.f32());
        if index % 300 == 0 {
            let walker = world.add(&unit(place), &smooth().contact_events(true), circle(0.5));
            walkers.push((world.shape_of(walker), place));
            continue;
        }
        // Fliers ignore each other by a mask, a group or a rule, and walkers by their level.
        let filter = match index % 3 {
            0 => Filter::default().mask(0),
            1 => Filter::default().group(-1),
            _ => Filter::default(),
        };
        let body = unit(place).push_class(PushClass::new(1));
        world.add(&body, &flier.clone().filter(filter), circle(0.5));
    }
    world.run(1);

    let pairs = walkers.iter().flat_map(|a| walkers.iter().map(move |b| (a, b)));
    let touching = pairs.filter(|(a, b)| a.0 < b.0 && a.1.distance(b.1) <= 1.02);
    let expected: Vec<_> = touching.map(|(a, b)| [a.0, b.0]).collect();
    let begins = world.contact_events().begin().iter().map(|it| [it.shape_a, it.shape_b]);
    assert!(expected.len() > 10);
    assert_eq!(begins.collect::<Vec<_>>(), expected);
    Ok(())
}
