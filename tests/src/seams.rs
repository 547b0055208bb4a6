//! Sliding over static boxes that lie side by side.

use physics::*;

use crate::support::*;

/// Forty tiles of 1 × 1 from x = 0, with their tops at y = 0.
fn tiled_floor(is_one_body: bool) -> Result<World, Error> {
    let mut world = World::new(&WorldDef::default())?;
    let ground = world.create_body(&BodyDef::default())?;
    for center in (0..40).map(|index| [index as f32 + 0.5, -0.5]) {
        if is_one_body {
            world.create_shape(
                ground,
                &smooth(),
                Polygon::make_offset_box(0.5, 0.5, center, 0.0)?,
            )?;
        } else {
            world.add(&fixed(center), &smooth(), block(1.0, 1.0));
        }
    }
    Ok(world)
}

/// Slides each kind of shape 30 m from each of twenty starts.
fn check_sliding(floor: &World, speed: f32) -> Outcome {
    let sliders: [(_, Geometry); 4] = [
        (false, block(1.0, 1.0).into()),
        (false, circle(0.5).into()),
        (true, circle(0.5).into()),
        (false, Capsule::new([-0.5, 0.0], [0.5, 0.0], 0.5)?.into()),
    ];
    for ((is_locked, geometry), k) in
        sliders.into_iter().flat_map(|it| (0..20).map(move |k| (it, k)))
    {
        let (mut world, offset) = (floor.clone(), 1.5 + 0.005 * k as f32);
        let start = if speed > 0.0 { offset } else { 40.0 - offset };
        let body = dynamic([start, 0.5]).linear_velocity([speed, 0.0]).fixed_rotation(is_locked);
        let body = world.add(&body, &smooth(), geometry);
        for _ in 0..(1800.0 / speed.abs()) as u32 {
            world.run(1);
            assert_near(world.at(body).y, 0.5, 0.005);
            assert_near(world.body(body)?.angle(), 0.0, 0.01);
        }
        assert_near(world.at(body).x - start, 30.0 * speed.signum(), 0.05);
        assert_near(world.velocity(body).x, speed, 0.05);
    }
    Ok(())
}

#[test]
fn shapes_slide_over_tiles_without_catching() -> Outcome {
    for is_one_body in [true, false] {
        check_sliding(&tiled_floor(is_one_body)?, 5.0)?;
        check_sliding(&tiled_floor(is_one_body)?, -5.0)?;
    }
    Ok(())
}

#[test]
fn sweeps_do_not_stop_a_fast_slider_at_the_joints() -> Outcome {
    check_sliding(&tiled_floor(false)?, 40.0)?;
    let mut world = World::new(&WorldDef::default())?;
    let ground = world.create_body(&BodyDef::default())?;
    let chain = ChainDef::open((0..=40).rev().map(|x| [x as f32, 0.0]));
    world.create_chain(ground, &chain.material(smooth().material))?;
    check_sliding(&world, 40.0)
}

#[test]
fn a_seam_bears_what_rests_exactly_on_it() -> Outcome {
    let diamond = Polygon::make_offset_box(0.5, 0.5, [0.0, 0.0], std::f32::consts::FRAC_PI_4)?;
    let resters: [(Geometry, f32); 2] =
        [(circle(0.5).into(), 0.5), (diamond.into(), 0.5_f32.sqrt())];
    for (geometry, height) in resters {
        let mut world = tiled_floor(false)?;
        let body = world.add(&unit([7.0, height + 0.2]), &smooth(), geometry);
        world.run(120);
        assert_near(world.at(body), [7.0, height], 0.005);
    }
    Ok(())
}

#[test]
fn a_real_step_still_stops_a_box() -> Outcome {
    let mut world = tiled_floor(false)?;
    world.add(&fixed([40.5, -0.47]), &smooth(), block(1.0, 1.0));
    let body =
        world.add(&unit([38.0, 0.5]).linear_velocity([1.0, 0.0]), &smooth(), block(1.0, 1.0));
    world.run(180);
    assert_near(world.at(body), [39.5, 0.5], 0.01);
    Ok(())
}

#[test]
fn a_neighbour_that_the_visitor_passes_through_hides_nothing() -> Outcome {
    let mut world = World::new(&weightless())?;
    world.add(&fixed([-0.5, -0.5]), &smooth().levels(Levels::UPPER), block(1.0, 1.0));
    world.add(&fixed([0.5, -0.5]), &smooth(), block(1.0, 1.0));
    let body =
        world.add(&unit([-2.0, 0.47]).linear_velocity([1.0, 0.0]), &smooth(), block(1.0, 1.0));
    world.run(180);
    assert_near(world.at(body), [-0.5, 0.47], 0.01);
    Ok(())
}
