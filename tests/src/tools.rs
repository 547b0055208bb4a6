//! The helpers around a world: the fixed timestep, debug drawing and statistics.

use physics::*;

use crate::support::*;

#[test]
fn a_fixed_timestep_steps_through_all_the_time_up_to_its_cap() -> Outcome {
    let mut clock = FixedTimestep::new(50.0)?.with_max_steps(3)?;
    assert_eq!(clock.max_steps(), 3);
    let steps: u32 = (0..1001).map(|_| clock.advance(0.007).unwrap()).sum();
    assert_eq!((steps, clock.dt()), (350, 0.02));
    assert_near(clock.alpha(), 0.35, 1e-3);

    assert_eq!(clock.advance(10.0)?, 3);
    assert_eq!(clock.advance(0.0)?, 0);
    assert!(clock.advance(-1.0).is_err() && clock.advance(f32::NAN).is_err());
    assert_near(clock.alpha(), 0.35, 1e-3);
    assert!(FixedTimestep::new(0.0).is_err() && clock.with_max_steps(0).is_err());
    Ok(())
}

#[derive(Default)]
struct Recorder {
    circles: Vec<(Vec2, f32, DrawRole)>,
    polygons: Vec<(Vec<Vec2>, DrawRole)>,
    edges: Vec<[Vec2; 2]>,
    points: Vec<Vec2>,
}

impl DebugDraw for Recorder {
    fn circle(&mut self, center: Vec2, radius: f32, role: DrawRole) {
        self.circles.push((center, radius, role));
    }

    fn polygon(&mut self, vertices: &[Vec2], _: f32, role: DrawRole) {
        self.polygons.push((vertices.to_vec(), role));
    }

    fn segment(&mut self, a: Vec2, b: Vec2, role: DrawRole) {
        self.edges.extend((role == DrawRole::Static).then_some([a, b]));
    }

    fn point(&mut self, at: Vec2, _: DrawRole) {
        self.points.push(at);
    }
}

#[test]
fn debug_drawing_marks_sensors_and_the_open_side_of_a_chain() -> Outcome {
    let mut world = World::new(&weightless())?;
    let ground = world.add(&fixed([0.0, 0.0]), &smooth().sensor(true), circle(2.0));
    world.create_chain(ground, &ChainDef::open([[1.0, 0.0], [-1.0, 0.0]]))?;
    let mut recorder = Recorder::default();
    world.draw(&mut recorder, &DrawOptions::default());
    assert_eq!(recorder.circles, [(Vec2::ZERO, 2.0, DrawRole::Sensor)]);
    assert_eq!(recorder.edges, [[Vec2::X, Vec2::NEG_X], [Vec2::ZERO, Vec2::new(0.0, 0.2)]]);
    Ok(())
}

#[test]
fn debug_drawing_shows_the_shapes_and_contacts_in_view() -> Outcome {
    let mut world = World::new(&weightless())?;
    world.add(&fixed([0.0, 0.0]), &smooth(), HalfPlane::below(0.0)?);
    world.add(&fixed([4.0, 3.0]), &smooth(), block(2.0, 2.0));
    for at in [[0.0, 0.5], [0.0, 1.5], [50.0, 0.5]] {
        world.add(&unit(at), &smooth(), circle(0.5));
    }
    world.run(1);

    let mut recorder = Recorder::default();
    world.draw(
        &mut recorder,
        &DrawOptions::default().bounds(Aabb::around([0.0, 0.0], 10.0)).contacts(true),
    );
    let circle_at = |y| (Vec2::new(0.0, y), 0.5, DrawRole::Awake);
    assert_eq!(recorder.circles, [circle_at(0.5), circle_at(1.5)]);
    assert_eq!(recorder.points, [Vec2::ZERO, Vec2::Y]);
    let [(corners, DrawRole::Static)] = &recorder.polygons[..] else { panic!("one static box") };
    assert!(
        corners.len() == 4
            && corners.iter().all(|at| (*at - Vec2::new(4.0, 3.0)).abs() == Vec2::ONE)
    );
    let [[a, b]] = recorder.edges[..] else { panic!("one edge") };
    assert!(a.y == 0.0 && b.y == 0.0 && a.x * b.x <= -100.0);

    let counters = world.counters();
    assert_eq!((counters.bodies, counters.shapes, counters.awake_bodies), (5, 5, 3));
    assert_eq!((counters.discs, counters.disc_pairs, counters.contacts), (3, 1, 2));
    let profile = world.profile();
    assert_eq!(profile.step, profile.phases().map(|(_, time)| time).sum());
    Ok(())
}
