use physics::{BodyType, Levels, Stance, Vec2};
use throng_scenes::Show;

use crate::{play, play_until, start, team};

#[test]
fn the_heavy_box_moves_with_as_many_units_as_it_needs_and_not_with_one_fewer() {
    for (needed, tick_rate) in [(3, 60.0), (10, 60.0), (20, 60.0), (10, 120.0)] {
        let [short, enough] = [needed - 1, needed].map(|units| {
            let mut show = start("heavy_box", |it| {
                (it.units, it.tick_rate) = (Some(units), tick_rate);
                it.parameters.insert("Units that it needs", needed as f32);
            });
            play(&mut show, 0.5 * units as f32 + 6.5);
            let mut moving = show.world().bodies().filter(|it| it.body_type() == BodyType::Dynamic);
            moving.find(|it| it.drive().is_none()).unwrap().position().x
        });
        // The spare 5 N move the box and 20 units, 32 kg, by 1.2 m in 4 s.
        assert!(short < 0.2 && enough > 1.0, "{needed}: {short} m, and {enough} m");
    }
}

#[test]
fn each_push_rule_gives_its_pair_the_speed_that_mechanics_does() {
    let mut show = start("push_rules", |_| {});
    play(&mut show, 4.0);
    // By mass, a net 4 N meets a damping of 8 N·s/m. Otherwise a unit has its own 2 m/s, or none.
    let expected = [0.5, 0.5, -2.0, -2.0, 2.0, 2.0, 0.0, 0.0, 2.0, -2.0];
    for (index, expected) in (0..).zip(expected) {
        let speed = team(&show, index).next().unwrap().linear_velocity().x;
        assert!((speed - expected).abs() < 0.05, "unit {index}: {speed} m/s");
    }
}

#[test]
fn the_column_moves_the_idle_line_but_not_the_holding_one_and_gets_past_both() {
    let mut show = start("holding", |_| {});
    let places = |show: &Show, stance| -> Vec<Vec2> {
        let units = team(show, 0).filter(|it| it.push_class().team() == Some((0, stance)));
        units.map(|it| it.position()).collect()
    };
    let stances = [Stance::Idle, Stance::Holding];
    let (starts, mut farthest) = (stances.map(|it| places(&show, it)), [0.0; 2]);
    play_until(&mut show, 15.0, |show| {
        for ((stance, starts), farthest) in stances.iter().zip(&starts).zip(&mut farthest) {
            let moved = places(show, *stance).into_iter().zip(starts).map(|(a, &b)| a.distance(b));
            *farthest = moved.fold(*farthest, libm::fmaxf);
        }
        places(show, Stance::Moving).iter().all(|at| at.x > 8.0)
    });
    assert!(farthest[0] > 0.5 && farthest[1] < 0.02, "{farthest:?}");
}

#[test]
fn on_the_bridge_the_teams_cross_at_one_place_and_never_touch() {
    let (mut show, mut overlaps) = (start("bridge", |_| {}), 0);
    play_until(&mut show, 10.5, |show| {
        for blue in team(show, 0).filter(|it| it.position().x.abs() < 4.0) {
            assert_eq!(blue.shapes().next().unwrap().levels(), Levels::UPPER);
            overlaps +=
                team(show, 1).filter(|it| it.position().distance(blue.position()) < 0.5).count();
        }
        team(show, 0).all(|it| it.position().x > 6.0)
            && team(show, 1).all(|it| it.position().y < -3.0)
    });
    assert!(overlaps > 50, "{overlaps}");
}

#[test]
fn a_door_drains_the_crowd_and_a_wider_one_does_so_sooner() {
    let [narrow, wide] = [3.0, 8.0].map(|width| {
        let mut show = start("door", |it| it.parameters = [("Door's width, m", width)].into());
        play_until(&mut show, 60.0, |show| team(show, 0).all(|it| it.position().x > 0.0))
    });
    assert!(wide < 0.75 * narrow, "{wide} s, and {narrow} s");
}

#[test]
fn counterflow_gets_across_with_avoidance_and_jams_without() {
    let mut show = start("counterflow", |_| {});
    play(&mut show, 24.0);
    let across = |is_upper: bool| {
        let side = |index, sign: f32| {
            let places = team(&show, index).map(|it| it.position());
            places.filter(|at| (at.y > -1.0) == is_upper && sign * at.x > 11.0).count()
        };
        side(0, 1.0) + side(1, -1.0)
    };
    assert!(across(true) >= 150 && across(false) <= 80, "{} and {}", across(true), across(false));
}

#[test]
fn the_maze_is_walked_round_its_walls_through_an_erased_gap_and_not_through_a_new_wall() {
    let has_arrived = |show: &Show| team(show, 0).all(|it| it.position().x > 35.5);
    let long_way = play_until(&mut start("maze", |_| {}), 60.0, has_arrived);

    let mut show = start("maze", |_| {});
    play(&mut show, 1.0);
    show.erase(Vec2::new(24.0, 22.0), 5.0).unwrap();
    let short_way = play_until(&mut show, 60.0, has_arrived);
    assert!(short_way < 0.8 * long_way, "{short_way} s, and {long_way} s");

    // A slanting wall shuts the gap, so the group has to take the long way after all.
    let mut show = start("maze", |_| {});
    show.erase(Vec2::new(24.0, 22.0), 5.0).unwrap();
    play(&mut show, 1.0);
    show.build_wall(Vec2::new(24.0, 15.0), Vec2::new(17.0, 28.0)).unwrap();
    let mut lowest = f32::INFINITY;
    play_until(&mut show, 60.0, |show| {
        let at_wall = team(show, 0).map(|it| it.position()).filter(|at| (at.x - 24.0).abs() < 1.0);
        lowest = at_wall.map(|at| at.y).fold(lowest, libm::fminf);
        has_arrived(show)
    });
    assert!(lowest < 8.0);
}

/// The text of the last label, which is a body with no shape.
fn caption(show: &Show) -> String {
    show.world().bodies().filter(|it| it.shapes().next().is_none()).last().unwrap().name().into()
}

#[test]
fn the_heavy_box_counts_a_unit_only_once_it_pushes() {
    let mut show = start("heavy_box", |it| it.units = Some(9));
    // The first has 1.3 m to walk.
    play(&mut show, 0.3);
    assert_eq!(caption(&show), "0 × 10 N against 95 N");
    play(&mut show, 9.0);
    assert_eq!(caption(&show), "9 × 10 N against 95 N");
}

#[test]
fn a_sealed_maze_says_so_until_it_is_opened() {
    let mut show = start("maze", |it| it.units = Some(5));
    play(&mut show, 0.1);
    assert_eq!(caption(&show), "");
    show.build_wall(Vec2::new(24.0, 0.0), Vec2::new(24.0, 8.0)).unwrap();
    // It still does once the group has turned back.
    for _ in 0..60 {
        play(&mut show, 0.5);
        assert!(caption(&show).starts_with("There is no way through"));
    }
    show.erase(Vec2::new(24.0, 14.0), 3.0).unwrap();
    play(&mut show, 0.1);
    assert_eq!(caption(&show), "");
}
