//! The gallery's samples, played without a window, against mechanics.

use std::f32::consts::TAU;

use physics::*;
use throng_scenes::{Exhibit, Hand, Input, Mark, Show};

use crate::support::*;

/// A sample that has played by itself for some ticks.
fn played(name: &str, ticks: u32) -> Show {
    let mut show = Exhibit::named(name).unwrap().start(None, 0).unwrap();
    play(&mut show, ticks);
    show
}

fn play(show: &mut Show, ticks: u32) {
    (0..ticks).for_each(|_| show.tick(Input::default()).unwrap());
}

fn steer(show: &mut Show, steer: [f32; 2], ticks: u32) {
    let input = Input::default().steer(steer);
    (0..ticks).for_each(|_| show.tick(input).unwrap());
}

fn named<'a>(show: &'a Show, name: &str) -> BodyRef<'a> {
    show.world().bodies().find(|body| body.name() == name).unwrap()
}

fn dynamic_bodies(show: &Show) -> impl Iterator<Item = BodyRef<'_>> {
    show.world().bodies().filter(|body| body.body_type() == BodyType::Dynamic)
}

/// The force of a body on all that it touches.
fn push_of(body: BodyRef) -> Vec2 {
    body.contacts().map(|contact| contact.force).sum()
}

#[test]
fn names_are_unique_and_every_sample_stays_in_view() {
    for exhibit in Exhibit::all() {
        assert_eq!(Exhibit::all().filter(|it| it.name == exhibit.name).count(), 1);
        let is_benchmark = exhibit.group == "Benchmarks";
        let mut show = exhibit.start(Some(50), 1).unwrap();
        play(&mut show, if is_benchmark { 2 } else { 900 });
        for body in dynamic_bodies(&show).filter(|_| !is_benchmark) {
            let center = body.world_center();
            assert!(show.view().contains_point(center), "{}: {center}", exhibit.name);
        }
    }
}

#[test]
fn every_shape_bears_the_weight_of_every_other() {
    let show = played("shape_pairs", 120);
    assert_eq!(dynamic_bodies(&show).count(), 4 * 7);
    for body in dynamic_bodies(&show) {
        assert_near(push_of(body), [0.0, -10.0 * body.mass()], 0.05);
        assert!(body.contacts().all(|it| it.points().iter().all(|it| it.separation > -0.005)));
    }
}

#[test]
fn the_kinematic_lift_keeps_its_path_and_carries_the_dynamic_box() {
    let show = played("body_types", 188);
    assert_eq!(named(&show, "static").position(), Vec2::new(-5.5, 3.0));
    assert_near(named(&show, "kinematic").position(), [5.0, 5.0], 1e-3);
    assert_near(named(&show, "dynamic").position(), [5.0, 6.0], 0.02);
}

#[test]
fn the_player_pushes_the_light_box_until_it_meets_the_heavy_one() {
    let mut show = played("player", 360);
    let [player, light, heavy] = ["player", "60 N", "150 N"].map(|name| named(&show, name));
    assert_near(heavy.position() - light.position(), [2.0, 0.0], 0.01);
    assert_near(heavy.linear_velocity(), [0.0, 0.0], 1e-3);
    assert_near(push_of(player), [100.0, 0.0], 1.0);
    steer(&mut show, [-1.0, 0.0], 60);
    assert_near(named(&show, "player").linear_velocity(), [-4.0, 0.0], 1e-3);
}

#[test]
fn the_pyramid_sleeps_with_its_weight_on_the_floor() {
    let mut show = played("pyramid", 180);
    assert_eq!(show.world().counters().sleeping_bodies, 210);
    // It falls asleep while it still sways a little.
    show.world_mut().enable_sleep(false);
    play(&mut show, 600);
    assert_near(push_of(show.world().bodies().next().unwrap()), [0.0, 2100.0], 21.0);
}

#[test]
fn the_ragdoll_loses_height_and_stays_in_one_piece() {
    let mut show = played("ragdoll", 0);
    for _ in 0..600 {
        play(&mut show, 1);
        assert!(show.world().joints().all(|joint| joint.linear_separation() < 0.05));
    }
    assert!(show.world().joints().all(|joint| joint.angular_separation().abs() < 0.02));
    assert!(dynamic_bodies(&show).all(|it| it.world_center().y < 3.0 && !it.is_awake()));
}

#[test]
fn the_car_rolls_at_the_speed_of_its_rims_and_crosses_the_hills() {
    let mut show = played("car", 80);
    assert_near(named(&show, "car").linear_velocity().x, 5.0, 0.1);
    // The last hilltop is at x = 8.
    let has_crossed = (0..600).any(|_| {
        play(&mut show, 1);
        named(&show, "car").position().x > 10.0
    });
    assert!(has_crossed && named(&show, "car").angle().abs() < 0.6);
}

#[test]
fn only_the_bullet_swings_its_plank_and_the_wall_stops_the_other_shot() {
    let show = played("bullets", 20);
    let bodies: Vec<_> = dynamic_bodies(&show).collect();
    let [struck, missed, _, ordinary] = bodies[..] else { panic!("two planks and two shots") };
    assert!(struck.angle() > 0.1);
    assert_near(missed.angle(), 0.0, 1e-6);
    assert_near(ordinary.position().x, 5.95 - 0.12, 0.02);
}

#[test]
fn a_ball_sinks_through_the_syrup_at_its_terminal_speed_and_is_drained() {
    let mut show = played("sensors", 120);
    let first =
        dynamic_bodies(&show).find(|ball| ball.position().x == -5.0 && ball.position().y < 6.0);
    let first = first.unwrap();
    assert_near(first.linear_velocity().y, -10.0 / 5.0, 0.05);
    let first = first.id();
    play(&mut show, 120);
    assert!(show.world().body(first).is_err());
}

#[test]
fn each_ray_ends_on_the_first_surface_in_its_way() -> Outcome {
    let mut show = played("queries", 0);
    show.tick(Input::default().pointer([1.0, 0.5]))?;
    let gap = |point: Vec2| {
        let gaps = show.world().shapes().map(|shape| shape.closest_point(point).distance(point));
        gaps.min_by(f32::total_cmp).unwrap()
    };
    let mut rays = 0;
    for &mark in show.marks() {
        if let Mark::Line(eye, end) = mark {
            rays += 1;
            assert_near(gap(end), 0.0, 0.006);
            assert!((0..50).all(|step| gap(eye.lerp(end, step as f32 / 50.0)) > 0.0));
        }
    }
    assert_eq!(rays, 24);
    Ok(())
}

#[test]
fn the_hero_jumps_as_high_as_a_thrown_stone_and_reaches_the_far_ledge() {
    let mut show = played("platformer", 0);
    steer(&mut show, [0.0, 0.0], 5);
    steer(&mut show, [0.0, 1.0], 42);
    // Stepping the velocity first loses half a tick of the take-off speed.
    assert_near(named(&show, "hero").position().y, 7.0 * 7.0 / 20.0 - 0.5 * 7.0 * DT, 0.01);
    let hero = named(&played("platformer", 300), "hero").position();
    assert!(hero.x > 6.0 && (hero.y - 2.0).abs() < 0.01, "{hero}");
}

#[test]
fn the_frozen_block_hangs_and_then_takes_the_momentum_of_all_the_blows() {
    let mut show = played("stasis", 41);
    let place = named(&show, "block").position();
    play(&mut show, 149);
    assert_eq!(named(&show, "block").position(), place);
    play(&mut show, 1);
    // Four shots of 0.4 kg meet a face at 45°, some ten ticks out, and the block weighs 4 kg.
    let speed = (12.0 + (12.0 - 10.0 * 10.0 * DT)) / 2.0 * (4.0 * 0.4 / 4.0);
    assert_near(named(&show, "block").linear_velocity(), [speed, speed - 10.0 * DT], 0.2);
}

#[test]
fn the_rod_keeps_its_length_the_spring_sags_and_the_rope_goes_taut() -> Outcome {
    let show = played("distance_joint", 1200);
    let omega = 0.6 * TAU;
    for (name, length) in [("rod", 4.0), ("spring", 4.0 + 10.0 / (omega * omega)), ("rope", 4.0)] {
        let body = named(&show, name);
        assert_near(body.joints().next().unwrap().distance()?.current_length(), length, 0.02);
    }
    Ok(())
}

#[test]
fn the_mill_turns_and_the_see_saw_stops_at_its_limit() {
    let show = played("revolute_joint", 300);
    assert_near(named(&show, "mill").angular_velocity(), 1.0, 1e-3);
    assert_near(named(&show, "see-saw").angle(), 0.3, 0.005);
    assert!(show.world().joints().all(|joint| joint.linear_separation() < 0.01));
}

#[test]
fn the_lift_pulls_with_the_weight_of_its_load_and_turns_back() -> Outcome {
    for (ticks, speed) in [(60, 1.5), (200, -1.5)] {
        let show = played("prismatic_joint", ticks);
        let lift = named(&show, "lift");
        assert_near(lift.linear_velocity(), [0.0, speed], 1e-3);
        assert_near(lift.joints().next().unwrap().prismatic()?.motor_force(), 25.0, 0.1);
    }
    Ok(())
}

#[test]
fn a_welded_beam_bears_its_moment_and_only_the_brittle_one_breaks() {
    let mut show = played("weld_joint", 40);
    assert_eq!(show.world().counters().joints, 9);
    play(&mut show, 60);
    let sound = |joint: &JointRef| joint.torque_threshold().is_infinite();
    assert_eq!(show.world().joints().filter(sound).count(), 6);
    assert!(show.world().counters().joints < 9);

    // Once its ball has rolled off, the rigid beam has 12 N at 1.5 m to bear.
    show.world_mut().enable_sleep(false);
    play(&mut show, 600);
    assert_near(show.world().joints().next().unwrap().constraint_torque(), 12.0 * 1.5, 0.05);
}

#[test]
fn each_wheel_spins_and_sags_by_its_frequency() {
    let show = played("wheel_joint", 1200);
    for hertz in [0.5, 1.0] {
        let (wheel, omega) = (named(&show, &format!("{hertz} Hz")), hertz * TAU);
        assert_near(wheel.position().y, 3.0 - 10.0 / (omega * omega), 0.01);
        assert_near(wheel.angular_velocity(), 3.0, 1e-3);
    }
}

#[test]
fn the_tray_follows_its_path() {
    // After half a period it has come to rest at the far end, where its load stretches the spring.
    let show = played("motor_joint", 314);
    assert_near(named(&show, "tray").position(), [4.0, 2.5], 0.04);
}

#[test]
fn a_joined_ball_falls_through_its_box() {
    let show = played("filter_joint", 120);
    assert_near(named(&show, "free").position().y, 2.6, 0.005);
    assert_near(named(&show, "joined").position().y, 0.6, 0.005);
}

#[test]
fn the_walker_shoves_the_light_box_until_it_meets_the_heavy_one() {
    let show = played("mover_joint", 300);
    assert_near(named(&show, "heavy").position().x - named(&show, "light").position().x, 2.0, 0.01);
    assert_near(named(&show, "heavy").linear_velocity(), [0.0, 0.0], 1e-3);
    assert_near(push_of(named(&show, "walker")).x, 30.0, 0.3);
}

#[test]
fn the_pogo_floats_its_walker_onto_the_top_step() {
    let mut show = played("pogo_joint", 168);
    steer(&mut show, [0.0, 0.0], 120);
    let (walker, omega) = (named(&show, "walker"), 3.0 * TAU);
    assert_near(walker.position().y, 1.5 + 1.4 - 10.0 / (omega * omega), 0.005);
    assert_eq!(walker.contacts().count(), 0);
}

#[test]
fn a_hand_lifts_a_sleeper_and_leaves_nothing_behind() -> Outcome {
    let mut show = played("filter_joint", 180);
    let (world, target) = (show.world_mut(), Vec2::new(0.0, 5.0));
    let before = world.counters();
    assert!(Hand::grab(world, Vec2::new(0.0, -0.2), 0.1)?.is_none(), "the floor is static");
    let hand = Hand::grab(world, Vec2::new(-2.5, 2.6), 0.1)?.unwrap();
    hand.move_to(world, target)?;
    play(&mut show, 60);
    assert_near(named(&show, "free").position(), target, 0.02);

    let (ball, world) = (named(&show, "free").id(), show.world_mut());
    world.destroy_body(ball)?;
    hand.move_to(world, Vec2::ZERO)?;
    hand.release(world)?;
    assert_eq!(
        (world.counters().bodies, world.counters().joints),
        (before.bodies - 1, before.joints)
    );
    Ok(())
}
