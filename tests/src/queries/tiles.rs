//! Tiles are one wall to casts, rays and the mover.

use physics::*;

use crate::support::*;

/// A floor whose top runs along the x axis of `frame`, from 0 to 40 tiles of `size`.
struct Floor {
    world: World,
    frame: Transform,
    size: f32,
}

/// Floors two tiles deep: level and turned, near the origin and far, with sizes that `f32` rounds,
/// with gaps, and on one body or many.
fn floors() -> impl Iterator<Item = Floor> {
    let frames = [([0.0, 0.0], 0.0), ([-13.7, 5.3], 0.0), ([3.0, 1.0], 0.4), ([900.1, 70.3], 0.0)];
    let tilings = [(1.0, 0.0, false), (0.3, 0.0, false), (0.7, 0.0, true), (1.0, 0.002, false)];
    let floor = |(position, angle), (size, gap, is_one_body): (f32, f32, bool)| {
        let mut world = World::new(&weightless()).unwrap();
        let frame = Transform::new(position, angle);
        let ground = world.create_body(&fixed(position).angle(angle)).unwrap();
        for index in 0..80 {
            let center = size * Vec2::new((index % 40) as f32 + 0.5, -0.5 - (index / 40) as f32);
            let tile = block(size - gap, size);
            if is_one_body {
                let tile = tile.transformed(Transform::from_position(center)).unwrap();
                world.create_shape(ground, &smooth(), tile).unwrap();
            } else {
                world.add(&fixed(frame.world_point(center)).angle(angle), &smooth(), tile);
            }
        }
        Floor { world, frame, size }
    };
    frames.into_iter().flat_map(move |frame| tilings.map(|tiling| floor(frame, tiling)))
}

fn chain_floor() -> Result<Floor, Error> {
    let mut world = World::new(&weightless())?;
    let ground = world.create_body(&BodyDef::default())?;
    world.create_chain(ground, &ChainDef::open((0..=40).rev().map(|x| [x as f32, 0.0])))?;
    Ok(Floor { world, frame: Transform::IDENTITY, size: 1.0 })
}

#[test]
fn a_shape_cast_onto_tiles_and_then_along_them_hits_no_side() -> Outcome {
    let probes: [Geometry; 3] = [
        block(0.8, 1.8).into(),
        circle(0.9).into(),
        Capsule::new([0.0, -0.5], [0.0, 0.5], 0.4)?.into(),
    ];
    let any = QueryFilter::default();
    for Floor { world, frame, .. } in floors().chain([chain_floor()?]) {
        let (along, up) = (frame.rotation.x_axis(), frame.rotation.y_axis());
        for (k, probe) in (0..300).zip(probes.iter().cycle()) {
            let k = k as f32;
            let mut pose = frame * Transform::from_position([4.0 + 0.01 * k, 1.0 + 0.0037 * k]);
            let landing = world.cast_shape_closest(probe, pose, -3.0 * up, &any)?.unwrap();
            assert_near(3.0 * landing.fraction, 0.1 + 0.0037 * k, 1e-3);
            assert_near(landing.normal, up, 0.005);
            pose.position -= 3.0 * landing.fraction * up;
            for (depth, way) in [(0.0, 2.0), (0.0, -2.0), (0.003, 2.0), (0.003, -2.0)] {
                let pose = Transform { position: pose.position - depth * up, ..pose };
                assert_eq!(world.cast_shape_closest(probe, pose, way * along, &any)?, None);
            }
        }
    }
    Ok(())
}

#[test]
fn a_cast_along_tiles_still_hits_a_step_and_a_tile_beside_an_unseen_one() -> Outcome {
    let Floor { mut world, .. } = floors().next().unwrap();
    let step = world.add(&fixed([10.5, 0.015]), &smooth(), block(1.0, 0.03));
    let (pose, any) = (Transform::from_position([5.0, 0.9]), QueryFilter::default());
    let hit = world.cast_shape_closest(block(0.8, 1.8), pose, [10.0, 0.0], &any)?.unwrap();
    assert_eq!(hit.body, step);
    assert_near(hit.normal, Vec2::NEG_X, 1e-3);
    assert_near(hit.fraction, 0.46, 1e-4);

    let mut world = World::new(&weightless())?;
    world.add(&fixed([-0.5, -0.5]), &smooth().levels(Levels::UPPER), block(1.0, 1.0));
    world.add(&fixed([0.5, -0.5]), &smooth(), block(1.0, 1.0));
    let pose = Transform::from_position([-2.0, 0.87]);
    let hit = world.cast_shape_closest(block(0.8, 1.8), pose, [4.0, 0.0], &any)?.unwrap();
    assert_near(hit.fraction, 0.4, 1e-4);
    Ok(())
}

#[test]
fn a_ray_aimed_at_a_seam_hits_the_surface() -> Outcome {
    for Floor { world, frame, size } in floors() {
        for (seam, slant) in (3..37).flat_map(|it| [0.0, 1e-4, -0.3, 1.0, -2.0].map(|s| (it, s))) {
            let target = frame.world_point([size * seam as f32, 0.0]);
            let way = frame.rotation * Vec2::new(slant, -1.0);
            let hit = world.cast_ray_closest(target - way, 4.0 * way, &QueryFilter::default())?;
            let hit = hit.unwrap_or_else(|| panic!("it slips through at {target}, along {way}"));
            assert_near(hit.point, target, 1e-3);
            assert_near(hit.normal, frame.rotation.y_axis(), 1e-5);
        }
    }
    Ok(())
}

#[test]
fn a_ray_that_starts_in_or_on_a_wall_of_tiles_ignores_the_faces_inside_it() -> Outcome {
    for Floor { world, frame, size } in floors() {
        // Along a turned surface, rounding decides whether a ray enters it, as it does for one slab.
        let surface = if frame.rotation == Rot::IDENTITY { 0.0 } else { -1e-4 };
        for (start, way) in [
            ([2.5, surface], [30.0, 0.0]),
            ([2.5, -0.5], [50.0, 0.0]),
            ([2.5, -1.0], [50.0, 0.0]),
            ([20.5, -1.5], [-5.0, 5.0]),
            ([20.3, -0.2], [9.0, -3.0]),
        ] {
            let origin = frame.world_point(size * Vec2::from(start));
            let way = frame.rotation * (size * Vec2::from(way));
            assert_eq!(world.cast_ray_closest(origin, way, &QueryFilter::default())?, None);
        }
    }
    Ok(())
}

#[test]
fn a_ray_from_outside_is_told_of_each_tile_that_it_enters() -> Outcome {
    let (Floor { world, .. }, mut hits) = (floors().next().unwrap(), Vec::new());
    world.cast_ray_all([-1.0, -0.5], [50.0, 0.0], &QueryFilter::default(), &mut hits)?;
    assert_eq!(hits.len(), 40);
    Ok(())
}

#[test]
fn no_ray_slips_between_tiles_that_meet_at_their_corners() -> Outcome {
    let mut world = World::new(&weightless())?;
    for index in 0..30 {
        world.add(&fixed(Vec2::splat(0.3 * (index as f32 + 0.5))), &smooth(), block(0.299, 0.299));
    }
    for (index, way) in (1..30).flat_map(|it| [[1.0, -1.0], [-0.4, 1.0]].map(|way| (it, way))) {
        let (target, way) = (Vec2::splat(0.3 * index as f32), Vec2::from(way));
        let hit = world.cast_ray_closest(target - way, 2.0 * way, &QueryFilter::default())?;
        assert_near(hit.unwrap().point, target, 0.005);
    }
    Ok(())
}

#[test]
fn the_mover_finds_only_the_surface_of_tiles() -> Outcome {
    let (capsule, any) = (Capsule::new([0.0, 0.4], [0.0, 1.4], 0.4)?, QueryFilter::default());
    for Floor { world, frame, .. } in floors().filter(|it| it.frame.rotation == Rot::IDENTITY) {
        for k in 0..200 {
            let position = frame.world_point([4.0 + 0.01 * k as f32, -0.008]);
            let contacts: Vec<_> = world.collide_mover(capsule, position, &any)?.collect();
            assert!(!contacts.is_empty());
            contacts.iter().for_each(|it| assert_near(it.plane.normal(), Vec2::Y, 0.005));
            assert_eq!(world.cast_mover(capsule, position, [2.0, 0.0], &any)?, 1.0);
        }
    }
    Ok(())
}
