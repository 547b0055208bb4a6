//! Chains in a world.

use physics::*;

use crate::support::*;

/// A floor at y = 0 from x = 0 to `length`, in segments of a metre.
fn floor(length: u32) -> ChainDef {
    ChainDef::open((0..=length).rev().map(|x| [x as f32, 0.0]))
}

fn add_chain(world: &mut World, def: &ChainDef) -> Result<ChainId, Error> {
    let ground = world.create_body(&fixed([0.0, 0.0]))?;
    world.create_chain(ground, def)
}

#[test]
fn shapes_slide_along_a_chain_without_catching() -> Outcome {
    let capsule = Capsule::new([-0.5, 0.0], [0.5, 0.0], 0.5)?;
    let sliders: [(_, Geometry); 4] = [
        (true, circle(0.5).into()),
        (false, circle(0.5).into()),
        (false, block(1.0, 1.0).into()),
        (false, capsule.into()),
    ];
    for (is_locked, geometry) in sliders {
        let mut world = World::new(&WorldDef::default())?;
        add_chain(&mut world, &floor(40))?;
        let body = dynamic([1.51, 0.5]).linear_velocity([5.0, 0.0]).fixed_rotation(is_locked);
        let body = world.add(&body, &smooth(), geometry);
        world.run(360);
        assert_near(world.at(body), [31.51, 0.5], 0.05);
        assert_near(world.body(body)?.angle(), 0.0, 0.01);
    }
    Ok(())
}

#[test]
fn a_loop_collides_on_one_side_only() -> Outcome {
    let clockwise = [[-2.0, -2.0], [-2.0, 2.0], [2.0, 2.0], [2.0, -2.0]];
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        add_chain(&mut world, &ChainDef::closed(clockwise))?;
        let body =
            world.add(&unit([0.0, 5.0]).linear_velocity([0.0, -5.0]), &smooth(), circle(0.5));
        world.run(180);
        // It enters through the back of the top segment, and the closing segment stops it.
        assert_near(world.at(body), [0.0, -1.5], 0.01);
    }
    Ok(())
}

#[test]
fn each_segment_has_its_own_material() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    let [rough, icy] = [0.5, 0.0].map(|friction| SurfaceMaterial::default().friction(friction));
    let def = ChainDef::open([[30.0, 0.0], [10.0, 0.0], [0.0, 0.0]]).materials([rough, icy]);
    add_chain(&mut world, &def)?;
    let body = unit([1.0, 0.5]).linear_velocity([5.0, 0.0]);
    let body = world.add(&body, &ShapeDef::default().friction(0.5), circle(0.5));
    world.run(240);
    // It stops v² / 2μg into the rough part.
    assert_near(world.at(body).x, 12.5, 0.1);
    Ok(())
}

#[test]
fn views_link_a_chain_and_its_segments() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    let ghosts = [Vec2::new(4.0, 1.0), Vec2::new(-1.0, 1.0)];
    let chain = add_chain(&mut world, &floor(3).ghosts(ghosts[0], ghosts[1]).user_data(7))?;
    world.chain_mut(chain)?.set_levels(Levels::UPPER);
    let segments = world.chain(chain)?.segments().to_vec();
    let expected = [[4.0, 1.0], [3.0, 0.0], [2.0, 0.0], [1.0, 0.0], [0.0, 0.0], [-1.0, 1.0]];
    assert_eq!(segments.len(), 3);
    for (&segment, run) in segments.iter().zip(expected.windows(4)) {
        let shape = world.shape(segment)?;
        assert_eq!(shape.geometry(), ChainSegment::new(run[0], run[1], run[2], run[3])?.into());
        assert_eq!(shape.parent_chain(), Some(chain));
        assert_eq!((shape.user_data(), shape.levels()), (7, Levels::UPPER));
    }

    world.destroy_body(world.chain(chain)?.body())?;
    assert_eq!(world.destroy_chain(chain), Err(Error::StaleChain(chain)));
    let heir = world.add(&fixed([0.0, 0.0]), &smooth(), circle(1.0));
    assert_eq!(world.shape(world.shape_of(heir))?.parent_chain(), None);
    Ok(())
}

#[test]
fn destroying_a_long_chain_drops_what_slept_on_it() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&WorldDef::default().enable_disc_path(path))?;
        let chain = add_chain(&mut world, &floor(50_000))?;
        let body = world.add(&unit([777.3, 0.5]), &smooth(), circle(0.5));
        world.run(60);
        assert!(!world.awake(body));
        world.destroy_chain(chain)?;
        world.run(30);
        assert_near(world.at(body).y, 0.5 - 1.25, 0.05);
        assert_eq!(world.counters().shapes, 1);
    }
    Ok(())
}

#[test]
fn bad_chains_and_edits_to_segments_change_nothing() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    let chain = add_chain(&mut world, &floor(3))?;
    let (ground, segment) = (world.chain(chain)?.body(), world.chain(chain)?.segments()[1]);
    let hash = world.state_hash();
    let material = SurfaceMaterial::default();
    for (def, name) in [
        (floor(0), "points.len()"),
        (floor(1).looped(true), "points.len()"),
        (ChainDef::closed([[0.0, 0.0], [1.0, 0.0], [1.0, 0.0]]), "points.len()"),
        (ChainDef::open([[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [f32::NAN, 0.0]]), "points"),
        (floor(3).materials([material; 2]), "materials.len()"),
        (floor(3).material(material.friction(-1.0)), "friction"),
        (floor(3).looped(true).ghosts(Vec2::X, Vec2::X), "ghosts"),
    ] {
        let message = world.create_chain(ground, &def).unwrap_err().to_string();
        assert!(message.starts_with(&format!("`{name}`")), "{message}");
    }
    assert!(world.destroy_shape(segment).is_err());
    assert!(world.shape_mut(segment)?.set_geometry(circle(1.0)).is_err());
    assert_eq!(world.state_hash(), hash);
    Ok(())
}

#[test]
fn a_capsule_that_lands_askew_rocks_as_it_does_on_one_box() -> Outcome {
    let course = |is_chain: bool| -> Result<_, Error> {
        let mut world = World::new(&WorldDef::default())?;
        let ground = world.create_body(&BodyDef::default())?;
        if is_chain {
            world.create_chain(ground, &ChainDef::open((-5..=5).rev().map(|x| [x as f32, 0.0])))?;
        } else {
            world.add(&fixed([0.0, -1.0]), &ShapeDef::default(), block(10.0, 2.0));
        }
        // Its middle is over a vertex of the chain when its far end comes down.
        let body = dynamic([0.0, 0.8]).angle(0.1).linear_velocity([4.0, 0.0]);
        let body =
            world.add(&body, &ShapeDef::default(), Capsule::new([-0.5, 0.0], [0.5, 0.0], 0.5)?);
        world.run(45);
        Ok(world.body(body)?.angle())
    };
    assert_near(course(true)?, course(false)?, 0.01);
    Ok(())
}

/// The geometry and friction of each segment of a new chain.
fn segments_of(def: &ChainDef) -> Result<Vec<(Geometry, f32)>, Error> {
    let mut world = World::new(&WorldDef::default())?;
    let chain = add_chain(&mut world, def)?;
    let shapes = world.chain(chain)?.segments().iter().map(|&id| world.shape(id).unwrap());
    Ok(shapes.map(|shape| (shape.geometry(), shape.material().friction)).collect())
}

#[test]
fn repeated_points_give_the_same_ground_as_a_clean_outline() -> Outcome {
    let [a, b, c, d] = [[8.0, 0.0], [8.0, 4.0], [0.0, 4.0], [0.0, 0.0]].map(Vec2::from);
    let errors = [[0.0, 0.0], [-1e-6, 0.0], [1e-6, 0.0], [1e-4, -1e-4], [0.0, 1e-3]];
    for error in errors.map(Vec2::from) {
        let clean = segments_of(&ChainDef::closed([a, b, c, d]))?;
        for points in [
            vec![a, b, c, d, a + error],
            vec![a, b, b + error, c, d],
            vec![a, a + error, b, c, c, c + error, d, d, a + error, a],
        ] {
            assert_eq!(segments_of(&ChainDef::closed(points))?, clean);
        }
        let open = ChainDef::open([a, a + error, b, c, c + error]).ghosts(a + error, c - error);
        assert_eq!(segments_of(&open)?, segments_of(&ChainDef::open([a, b, c]))?);
    }
    Ok(())
}

#[test]
fn materials_may_count_the_repeats_or_not() -> Outcome {
    let [a, b, c] = [[8.0, 0.0], [8.0, 4.0], [0.0, 4.0]];
    let with = |def: ChainDef, frictions: &[f32]| {
        let materials = frictions.iter().map(|&it| SurfaceMaterial::default().friction(it));
        segments_of(&def.materials(materials.collect::<Vec<_>>()))
    };
    let clean = with(ChainDef::closed([a, b, c]), &[1.0, 2.0, 3.0])?;
    for frictions in [&[1.0, 2.0, 3.0][..], &[1.0, 9.0, 2.0, 3.0], &[1.0, 9.0, 2.0, 3.0, 9.0]] {
        assert_eq!(with(ChainDef::closed([a, b, b, c, a]), frictions)?, clean);
    }
    assert!(with(ChainDef::closed([a, b, b, c, a]), &[1.0, 2.0]).is_err());
    Ok(())
}

#[test]
fn a_finely_divided_chain_keeps_every_point() -> Outcome {
    let fine = ChainDef::open((0..=100).map(|index| [1e-4 * index as f32, 0.0]));
    assert_eq!(segments_of(&fine)?.len(), 100);
    Ok(())
}
