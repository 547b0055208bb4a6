//! A body that is built over gets out, or the game is told.

use physics::*;

use crate::support::*;

/// How deep a body is in the deepest static shape.
fn depth(world: &World, body: BodyId) -> f32 {
    let own = world.shape(world.shape_of(body)).unwrap();
    let is_static = |body| world.body(body).unwrap().body_type() == BodyType::Static;
    let manifolds = world.shapes().filter(|it| is_static(it.body())).map(|it| {
        let (a, b) = (&it.geometry(), &own.geometry());
        collide::manifold(a, it.transform(), b, own.transform(), world.tolerance())
    });
    let depths = manifolds.flat_map(|it| it.points().to_vec()).map(|point| -point.separation);
    depths.max_by(f32::total_cmp).unwrap_or(0.0)
}

/// Tiles of 1 m from the origin.
fn build_tiles(world: &mut World, [columns, rows]: [u32; 2]) {
    for index in 0..columns * rows {
        let center = [(index % columns) as f32 + 0.5, (index / columns) as f32 + 0.5];
        world.add(&fixed(center), &ShapeDef::default(), block(1.0, 1.0));
    }
}

fn add_chain(world: &mut World, def: &ChainDef) -> Outcome {
    let ground = world.create_body(&BodyDef::default())?;
    world.create_chain(ground, def).map(drop)
}

/// Builds over a body at each of 100 places in `area`, and checks that it is clear of everything a
/// second later, and at a place that `is_open` accepts.
fn check_escape(
    area: Aabb,
    build: impl Fn(&mut World) -> Outcome,
    is_open: impl Fn(Vec2, Vec2) -> bool,
) -> Outcome {
    let mut random = fastrand::Rng::with_seed(7);
    for (path, index) in PATHS.into_iter().flat_map(|path| (0..100).map(move |it| (path, it))) {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let start = area.min + area.size() * Vec2::new(random.f32(), random.f32());
        let body = match index % 4 {
            0 => world.add(&dynamic(start).linear_damping(5.0), &smooth(), block(0.6, 0.5)),
            _ => world.add(&soldier(start), &smooth(), circle(0.4)),
        };
        world.run([0, 1, 60][index % 3]);
        build(&mut world)?;
        for _ in 0..60 {
            world.run(1);
            assert_eq!(world.stopped_bodies(), [], "from {start}");
        }
        let end = world.at(body);
        assert!(depth(&world, body) < 0.021 && is_open(start, end), "from {start} to {end}");
    }
    Ok(())
}

#[test]
fn a_body_under_new_tiles_gets_out_by_the_nearest_side() -> Outcome {
    for size in [[8, 1], [3, 3], [12, 9]] {
        let area = Aabb::new(Vec2::ZERO, size.map(|it| it as f32));
        let is_near = |start: Vec2, end: Vec2| {
            let to_side = (start - area.min).min(area.max - start).min_element();
            !area.contains_point(end) && start.distance(end) < to_side + 1.0
        };
        let build = |world: &mut World| {
            build_tiles(world, size);
            Ok(())
        };
        check_escape(area, build, is_near)?;
    }
    Ok(())
}

#[test]
fn a_long_body_that_is_partly_built_over_does_not_stay_in_a_seam() -> Outcome {
    let forms: [Geometry; 3] = [
        block(3.0, 0.3).into(),
        block(2.0, 1.0).into(),
        Capsule::new([-1.0, 0.0], [1.0, 0.0], 0.2)?.into(),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for form in forms.into_iter().flat_map(|it| [it; 400]) {
        let mut world = World::new(&weightless())?;
        let start = 7.0 * Vec2::new(random.f32(), random.f32()) - 1.0;
        let body = world.add(&dynamic(start).angle(3.0 * random.f32()), &ShapeDef::default(), form);
        world.run(50);
        build_tiles(&mut world, [5, 5]);
        world.run(180);
        assert!(depth(&world, body) < 0.021, "{form:?} from {start}");
    }
    Ok(())
}

#[test]
fn a_body_under_a_box_beside_a_wall_stays_on_its_own_side() -> Outcome {
    for (kind, gap) in (0..3).flat_map(|kind| [(kind, 0.0), (kind, 0.5)]) {
        let build = |world: &mut World| {
            match kind {
                0 => add_chain(world, &ChainDef::open((-9..=9).rev().map(|x| [x as f32, 0.0])))?,
                1 => {
                    _ = world.add(
                        &fixed([0.0, 0.0]),
                        &smooth(),
                        Segment::new([-9.0, 0.0], [9.0, 0.0])?,
                    )
                }
                _ => _ = world.add(&fixed([0.0, 0.0]), &smooth(), HalfPlane::below(0.0)?),
            }
            world.add(&fixed([0.0, 1.5 + gap]), &smooth(), block(3.0, 3.0));
            Ok(())
        };
        check_escape(Aabb::new([-1.5, 0.4], [1.5, 3.0]), build, |_, end| end.y > 0.0)?;
    }
    Ok(())
}

#[test]
fn a_body_in_a_filled_corridor_gets_out_around_its_bend() -> Outcome {
    let build = |world: &mut World| {
        let walls = [[0.0, 0.0], [0.0, 1.0], [5.0, 1.0], [5.0, 12.0], [6.0, 12.0], [6.0, 0.0]];
        build_tiles(world, [6, 6]);
        add_chain(world, &ChainDef::closed(walls))
    };
    let beyond_tiles = Aabb::new([5.0, 6.0], [6.0, 12.0]);
    check_escape(Aabb::new([0.4, 0.4], [4.0, 0.6]), build, |_, end| {
        beyond_tiles.contains_point(end)
    })
}

#[test]
fn the_game_is_told_of_a_body_with_no_way_out() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        add_chain(&mut world, &ChainDef::closed([[0.0, 0.0], [0.0, 3.0], [3.0, 3.0], [3.0, 0.0]]))?;
        let body = world.add(&soldier([1.2, 1.7]).user_data(7), &smooth(), circle(0.4));
        build_tiles(&mut world, [3, 3]);
        for _ in 0..5 {
            world.run(1);
            let [stopped] = world.stopped_bodies() else { panic!("not one is reported") };
            assert_eq!(
                (stopped.body, stopped.user_data, stopped.cause),
                (body, 7, StopCause::Buried)
            );
            assert_near(world.at(body), [1.2, 1.7], 1e-5);
        }

        let corner =
            world.overlap_point([2.5, 0.5], &QueryFilter::default())?.next().unwrap().body();
        world.destroy_body(corner)?;
        world.run(2);
        assert_eq!(world.stopped_bodies(), []);
        assert_near(world.at(body), [2.5, 0.5], 0.15);
    }
    Ok(())
}

#[test]
fn a_body_that_contacts_can_free_is_pushed_out_smoothly() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let body = world.add(&unit([0.2, 1.0]), &smooth(), circle(0.4));
        world.add(&fixed([0.0, 0.0]), &smooth(), block(3.0, 3.0));
        world.run(1);
        // The push speed is 3 m/s.
        assert_near(world.at(body), [0.2, 1.0 + 3.0 * DT], 0.005);
        world.run(60);
        assert_near(world.at(body), [0.2, 1.9], 0.01);
    }
    Ok(())
}

/// Three boxes in a row from `start`, hinged to each other.
fn add_train(world: &mut World, start: Vec2) -> Result<[BodyId; 3], Error> {
    let cars = [0.0, 1.2, 2.4].map(|x| {
        world.add(&dynamic(start + x * Vec2::X).linear_damping(5.0), &smooth(), block(1.0, 0.6))
    });
    for pair in cars.windows(2) {
        let hinge = JointDef::new(pair[0], pair[1], RevoluteJoint::default());
        world.create_joint(&hinge.world_anchor(world.at(pair[0]) + 0.6 * Vec2::X))?;
    }
    Ok(cars)
}

#[test]
fn joined_bodies_get_out_together() -> Outcome {
    let mut random = fastrand::Rng::with_seed(7);
    for index in 0..100 {
        let mut world = World::new(&weightless())?;
        let start = Vec2::new(7.0 * random.f32() - 2.0, 5.0 * random.f32());
        let cars = add_train(&mut world, start)?;
        world.run([0, 1, 60][index % 3]);
        build_tiles(&mut world, [5, 5]);
        world.run(120);
        world.validate()?;
        for pair in cars.windows(2) {
            assert!(world.at(pair[0]).distance(world.at(pair[1])) < 1.21, "from {start}");
        }
        assert!(cars.iter().all(|&car| depth(&world, car) < 0.021), "from {start}");
    }
    Ok(())
}

#[test]
fn bodies_that_are_joined_to_the_ground_are_not_moved_away() -> Outcome {
    let mut world = World::new(&weightless())?;
    let (start, post) = (Vec2::new(2.3, 4.4), world.create_body(&BodyDef::default())?);
    let [first, ..] = add_train(&mut world, start)?;
    world.create_joint(&JointDef::new(post, first, WeldJoint::default()).world_anchor(start))?;
    build_tiles(&mut world, [9, 9]);
    for _ in 0..60 {
        world.run(1);
        assert_near(world.at(first), start, 0.5);
    }
    Ok(())
}
