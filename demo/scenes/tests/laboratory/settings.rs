use physics::{BodyType, Vec2, WorldDef};
use throng_scenes::{Exhibit, Recipe, Show, Simulation, Stage};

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
