use std::cell::Cell;
use std::time::Duration;

use physics::{BodyRef, BodyType, Vec2, WorldDef};
use throng_scenes::{Exhibit, Input, Recipe, Show, Simulation, Stage};

use crate::{change, play, start, team};

#[test]
fn with_default_settings_a_benchmark_is_the_one_that_is_timed() {
    for recipe in Recipe::ALL {
        let (scene, mut show) =
            (recipe.scene(120, 1), start(recipe.name, |it| it.units = Some(120)));
        let mut stage = Stage::new(&scene, WorldDef::default()).unwrap();
        (0..60).for_each(|tick| stage.tick(&scene, tick).unwrap());
        play(&mut show, 1.0);
        let shown = stage.bodies.iter().map(|&id| show.world().body(id).unwrap().transform());
        assert!(shown.eq(stage.transforms().unwrap()), "{}", recipe.name);
    }
}

#[test]
fn every_scene_takes_every_setting_in_play_and_opens_on_what_moves() {
    for exhibit in Exhibit::all() {
        let mut show = exhibit.start(Some(60), 1).unwrap();
        let moving = show.world().bodies().filter(|it| it.body_type() != BodyType::Static);
        let in_view = moving.filter(|it| show.view().contains_point(it.world_center())).count();
        // These create their bodies in play.
        assert!(in_view > 0 || ["sensors", "rain"].contains(&exhibit.name), "{}", exhibit.name);

        for (is_on, tick_rate, sub_steps) in [(false, 15.0, 16), (true, 144.0, 1)] {
            change(&mut show, |it| {
                (it.tick_rate, it.sub_steps, it.workers) = (tick_rate, sub_steps, 2);
                (it.sleep, it.disc_path, it.avoidance) = (Some(is_on), is_on, Some(is_on));
                it.gravity = Some(Vec2::new(0.0, -3.0));
                for parameter in exhibit.parameters() {
                    it.parameters.insert(parameter.name, parameter.range[usize::from(is_on)]);
                }
            });
            play(&mut show, 0.4);
            let world = show.world();
            world.validate().unwrap();
            assert_eq!((world.time_step(), world.workers()), (1.0 / tick_rate, 2));
            assert_eq!(world.is_sleep_enabled(), is_on);
            assert!(is_on || world.counters().discs == 0);
            let mut drives = world.bodies().filter_map(|it| it.drive());
            assert!(drives.all(|it| it.avoidance.is_some() == is_on), "{}", exhibit.name);
        }
        assert_eq!(show.ticks(), 6 + 58, "{} has started again", exhibit.name);
    }
}

#[test]
fn scripts_keep_their_timing_at_any_tick_rate() {
    for tick_rate in [15.0, 50.0, 60.0, 240.0] {
        // A unit speeds up at 10 m/s² to 3 m/s, which loses it 0.45 m.
        let mut show = start("crowd_march", |it| (it.units, it.tick_rate) = (Some(1), tick_rate));
        let (from, view) = (team(&show, 0).next().unwrap().position(), show.view());
        play(&mut show, 2.0);
        let walked = team(&show, 0).next().unwrap().position() - from;
        assert!((walked.x - 5.55).abs() < 0.15, "{tick_rate} Hz: {walked}");
        assert!((show.view().center() - view.center()).distance(walked) < 1e-3);

        // A ball is dropped six times a second, and none has reached the drain yet.
        let mut show = start("sensors", |it| it.tick_rate = tick_rate);
        play(&mut show, 0.93);
        assert_eq!(show.world().counters().awake_bodies, 6, "{tick_rate} Hz");
    }
}

#[test]
fn the_disc_path_comes_back_and_replaced_units_keep_their_teams() {
    let mut show = start("crowd_churn", |it| (it.units, it.disc_path) = (Some(400), false));
    play(&mut show, 2.0);
    assert_eq!(show.world().counters().discs, 0);
    change(&mut show, |it| it.disc_path = true);
    play(&mut show, 0.1);
    assert_eq!(show.world().counters().discs, 400);
    assert_eq!([0, 1].map(|index| team(&show, index).count()), [200, 200]);
}

#[test]
fn a_new_size_restarts_and_a_bad_setting_changes_nothing() {
    let mut show = start("door", |_| {});
    play(&mut show, 0.5);
    let state = |show: &Show| (show.settings().clone(), show.world().state_hash());
    let before = state(&show);
    let faults: [fn(&mut throng_scenes::Settings); 4] = [
        |it| it.tick_rate = 0.0,
        |it| it.sub_steps = 0,
        |it| it.workers = 0,
        |it| it.gravity = Some(Vec2::NAN),
    ];
    for fault in faults {
        let mut settings = show.settings().clone();
        (settings.units, settings.disc_path) = (Some(7), false);
        fault(&mut settings);
        assert!(show.set_settings(settings).is_err());
        assert_eq!(state(&show), before);
    }
    change(&mut show, |it| it.units = Some(1_000_000));
    assert_eq!((show.ticks(), Some(team(&show, 0).count())), (0, show.exhibit().max_units()));
}

#[test]
fn a_full_crowd_sample_starts_inside_its_walls_with_no_overlap() {
    for exhibit in Exhibit::all().filter(|it| it.max_units().is_some()) {
        for units in [Some(1), exhibit.max_units()] {
            let mut show = exhibit.start(units, 1).unwrap();
            play(&mut show, 1.0 / 60.0);
            for unit in show.world().bodies().filter(|it| it.drive().is_some()) {
                let is_clear =
                    unit.contacts().all(|it| it.points().iter().all(|it| it.separation > -0.01));
                let is_inside = show.view().expanded(-1.0).contains_point(unit.position());
                assert!(is_clear && is_inside, "{}: {}", exhibit.name, unit.position());
            }
        }
    }
}

#[test]
fn every_sample_has_a_setting_of_its_own_that_changes_it_in_play() {
    for exhibit in Exhibit::all().filter(|it| it.group != "Benchmarks") {
        assert!(!exhibit.parameters().is_empty(), "{}", exhibit.name);
    }
    // By then most of them are at rest.
    let changed = |name, value| {
        let mut show = start(name, |_| {});
        play(&mut show, 4.0);
        let parameter = show.exhibit().parameters()[0].name;
        change(&mut show, |it| it.parameters = [(parameter, value)].into());
        show
    };
    fn named<'a>(show: &'a Show, name: &'a str) -> impl Iterator<Item = BodyRef<'a>> {
        show.world().bodies().filter(move |body| body.name() == name)
    }

    let mut show = changed("pyramid", 5.0);
    play(&mut show, 2.0);
    assert_eq!(show.world().counters().sleeping_bodies, 5 + 4 + 3 + 2 + 1);

    // Each shape falls 0.6 m, in 0.35 s, and is then on its way up again.
    let mut show = changed("shape_pairs", 0.9);
    play(&mut show, 0.45);
    assert_eq!(show.world().bodies().filter(|it| it.linear_velocity().y > 1.0).count(), 4 * 7);

    let mut show = changed("body_types", 0.0);
    play(&mut show, 0.1);
    assert!(named(&show, "kinematic").next().unwrap().linear_velocity().length() < 1e-3);

    for pairs in [0, 2] {
        let mut show = changed("filter_joint", pairs as f32);
        play(&mut show, 2.0);
        assert_eq!(named(&show, "joined").filter(|it| it.position().y < 1.0).count(), pairs);
        assert_eq!(named(&show, "free").filter(|it| it.position().y > 2.0).count(), 2 - pairs);
    }

    // Four shots of 0.2 kg, at about 11.2 m/s on each axis, launch a block of 4 kg.
    let mut show = changed("stasis", 0.2);
    play(&mut show, 191.0 / 60.0);
    let speed = named(&show, "block").next().unwrap().linear_velocity().x;
    assert!((speed - 11.2 * 4.0 * 0.2 / 4.0).abs() < 0.1, "{speed} m/s");

    // A spring's deflection goes as the inverse square of its frequency.
    let [soft, stiff] = [10.0, 20.0].map(|hertz| {
        let mut show = changed("weld_joint", hertz);
        play(&mut show, 8.0);
        let root = show.world().joints().nth(3).unwrap();
        show.world().body(root.body_b()).unwrap().angle()
    });
    assert!((soft / stiff - 4.0).abs() < 0.5, "{soft} rad and {stiff} rad");

    let [limp, rigid] = [0.0, 1.0].map(|friction| {
        let mut show = changed("ragdoll", friction);
        play(&mut show, 0.8);
        let angle = |body| show.world().body(body).unwrap().angle();
        show.world().joints().map(|it| (angle(it.body_a()) - angle(it.body_b())).abs()).sum::<f32>()
    });
    assert!(rigid < 0.5 * limp, "{rigid} rad and {limp} rad");
}

#[test]
fn a_clock_of_the_host_times_each_phase_and_changes_nothing_else() {
    let [mut show, mut timed] = [(); 2].map(|()| start("door", |_| {}));
    // It gains a millisecond each time that it is read.
    let reads = Cell::new(0);
    let now = || Duration::from_millis(reads.replace(reads.get() + 1));
    for _ in 0..30 {
        show.tick(Input::default()).unwrap();
        timed.tick_with_clock(Input::default(), &now).unwrap();
    }
    assert!(timed.world().profile().phases().all(|(_, time)| time == Duration::from_millis(1)));
    assert_eq!(timed.world().state_hash(), show.world().state_hash());
}
