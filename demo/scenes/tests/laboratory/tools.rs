use physics::Vec2;
use throng_scenes::{Exhibit, Piece};

use crate::{play, play_until, start, team};

#[test]
fn spawned_units_fill_only_free_places_and_join_the_crowd() {
    let mut show = start("door", |it| it.units = Some(1));
    // A disc of two cells' radius has 13 cells.
    assert_eq!(show.spawn(Piece::Unit(0), Vec2::new(-12.0, 5.0), 2.3).unwrap(), 13);
    assert_eq!(show.spawn(Piece::Box, Vec2::new(-12.0, 5.0), 2.3).unwrap(), 0);
    play_until(&mut show, 30.0, |show| {
        team(show, 0).filter(|it| it.position().x > 0.0).count() == 14
    });
}

#[test]
fn a_wall_shuts_the_door_until_it_is_erased() {
    let mut show = start("door", |it| it.units = Some(20));
    let bodies = show.world().counters().bodies;
    show.build_wall(Vec2::new(0.0, -2.0), Vec2::new(0.0, 2.0)).unwrap();
    play(&mut show, 5.0);
    assert!(team(&show, 0).all(|it| it.position().x < 0.0));
    show.erase(Vec2::ZERO, 100.0).unwrap();
    assert_eq!(show.world().counters().bodies, bodies);
    play_until(&mut show, 30.0, |show| team(show, 0).all(|it| it.position().x > 0.0));
}

#[test]
fn a_blast_throws_a_near_unit_at_its_speed_and_leaves_a_far_one() {
    for (distance, expected) in [(2.0, 12.0), (8.0, 0.0)] {
        let mut show = start("door", |it| it.units = Some(1));
        let at = team(&show, 0).next().unwrap().position();
        show.blast(at + distance * Vec2::Y, 6.0, 12.0).unwrap();
        let velocity = team(&show, 0).next().unwrap().linear_velocity();
        assert!(velocity.distance(expected * Vec2::NEG_Y) < 0.01, "{velocity}");
    }
}

#[test]
fn every_scene_plays_on_after_every_tool() {
    for exhibit in Exhibit::all() {
        let mut show = exhibit.start(Some(40), 1).unwrap();
        let view = show.view();
        for (step, piece) in
            [Piece::Unit(0), Piece::Unit(1), Piece::Box, Piece::Ball].into_iter().enumerate()
        {
            show.spawn(piece, view.min.lerp(view.max, 0.2 * (step + 1) as f32), 2.5).unwrap();
        }
        show.spawn(Piece::Unit(0), view.min - 20.0, 0.5).unwrap();
        show.build_wall(view.min, view.max).unwrap();
        show.build_wall(view.center(), view.center()).unwrap();
        show.blast(view.center(), view.size().x, 50.0).unwrap();
        play(&mut show, 2.5);
        show.erase(view.center(), 1e4).unwrap();
        play(&mut show, 0.5);
        show.world().validate().unwrap();

        let bodies = show.world().counters().bodies;
        assert!(show.build_wall(Vec2::ZERO, Vec2::NAN).is_err());
        assert!(show.spawn(Piece::Box, Vec2::splat(1e9), 1.0).is_err());
        assert_eq!(show.world().counters().bodies, bodies);
    }
}
