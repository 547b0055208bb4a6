//! The replay's file. The command line's tests play one.

use std::fs;
use std::path::{Path, PathBuf};

use throng_demo::actors::{Duty, Unit};
use throng_demo::map::{Cell, Terrain};
use throng_demo::{CargoId, Commander, Game, Replay, Setup, Team, UnitId};

use crate::support::*;

/// Every later release must open these files, so they are never regenerated.
const FORMAT_1: &str = include_str!("../fixtures/format-1.replay");

const FORMAT_2: &str = include_str!("../fixtures/format-2.replay");

fn read(text: &str) -> Replay {
    Replay::from_bytes(text.as_bytes()).unwrap()
}

fn fresh_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir(&folder).unwrap();
    folder
}

#[test]
fn format_1_opens_and_its_orders_are_obeyed() {
    let replay = read(FORMAT_1);
    let Setup { units, seed, map, .. } = replay.setup();
    assert_eq!((*units, *seed, map.size(), replay.ticks()), (12, 5, Cell::new(48, 26), 6));
    let corner: Vec<_> = (0..5).map(|x| map.terrain()[Cell::new(x, 0)]).collect();
    use Terrain::{Ground, Rock, Swamp, Trees, Water};
    assert_eq!(corner, [Rock, Trees, Water, Swamp, Ground]);
    assert_eq!(map.bridges()[0].bounds(), physics::Aabb::new([14.0, 1.0], [34.0, 4.0]));

    // Its hashes are not checked: they hold for the release that made them.
    let mut game = Game::new(replay.setup()).unwrap();
    while game.ticks() < replay.ticks() {
        replay.give_orders(&mut game).unwrap();
        play(&mut game, 1);
    }
    let duties = [0, 1, 2, 3, 4, 6].map(|id| inspect(&game, id, |unit: &Unit, _| unit.duty()));
    use Duty::{Carry, Hold, Idle, March};
    assert_eq!(duties, [March, March, Hold, Idle, Carry(CargoId(0)), March]);
}

#[test]
fn format_2_opens_with_its_orders_to_attack_and_to_push() {
    let replay = read(FORMAT_2);
    assert!(replay.to_bytes().starts_with(b"throng replay 2\n"));
    assert!(Replay::from_bytes(&replay.to_bytes()).unwrap() == replay);
    let mut game = Game::new(replay.setup()).unwrap();
    while game.ticks() < replay.ticks() {
        replay.give_orders(&mut game).unwrap();
        play(&mut game, 1);
    }
    let duties = [2, 4].map(|id| inspect(&game, id, |unit: &Unit, _| unit.duty()));
    assert_eq!(duties, [Duty::Attack(UnitId(7)), Duty::Push(CargoId(0))]);
}

/// Each release recorded `--headless --units 40 --seed 2 --ticks 130` on a map of 60 by 30 cells.
#[test]
fn a_replay_of_each_release_opens_whole_and_plays_to_its_end() {
    let releases = include_str!("../../../.ci/releases").lines().filter(|it| !it.starts_with('#'));
    for (release, _commit) in releases.map(|line| line.split_once(' ').unwrap()) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
        let text = fs::read_to_string(folder.join(format!("release-{release}.replay"))).unwrap();
        let replay = read(&text);
        let Setup { units, seed, map, .. } = replay.setup();
        assert_eq!((*units, *seed, map.size(), replay.ticks()), (40, 2, Cell::new(60, 30), 130));
        assert!(replay.to_bytes() == text.as_bytes(), "it is written back as it was read");

        let mut game = Game::new(replay.setup()).unwrap();
        while game.ticks() < replay.ticks() {
            replay.give_orders(&mut game).unwrap();
            play(&mut game, 1);
            // Only the release that made it must play it alike.
            if let Err(divergence) = replay.check(&game) {
                assert_eq!(divergence.other_release.as_deref(), Some(release));
            }
        }
        let mut units = game.entities().query::<&Unit>();
        assert!(units.iter().any(|unit| matches!(unit.duty(), Duty::Carry(_))));
    }
}

#[test]
fn a_recorded_battle_survives_its_file_and_plays_alike() {
    let setup = Setup::new(150, 3);
    let (mut game, mut replay) = (Game::new(&setup).unwrap(), Replay::new(setup));
    let mut commanders = Team::ALL.map(Commander::new);
    for _ in 0..900 {
        command(&mut game, &mut commanders, 1);
        replay.record(&game);
    }
    let copy = Replay::from_bytes(&replay.to_bytes()).unwrap();
    assert_eq!(copy, replay);

    let mut again = Game::new(copy.setup()).unwrap();
    for _ in 0..900 {
        copy.give_orders(&mut again).unwrap();
        play(&mut again, 1);
        copy.check(&again).unwrap();
    }
    assert_eq!(again.army(Team::Red), game.army(Team::Red));
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    let utf16 = format!("\u{feff}{FORMAT_1}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let respaced = [("\n", "\r\n"), ("\n", "\r"), ("\n", " \n\n"), (" ", "\t ")];
    let respaced = respaced.map(|(from, to)| FORMAT_1.replace(from, to).into_bytes());
    for bytes in respaced.into_iter().chain([utf16, format!("\u{feff}{FORMAT_1}").into_bytes()]) {
        assert_eq!(Replay::from_bytes(&bytes), Ok(read(FORMAT_1)));
    }
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let whole = FORMAT_1.trim_end().as_bytes();
    for index in 0..whole.len() {
        assert!(Replay::from_bytes(&whole[..index]).is_err(), "cut at {index}");
        let mut damaged = whole.to_vec();
        damaged[index] ^= 0x10;
        assert!(Replay::from_bytes(&damaged).is_err(), "changed at {index}");
    }
}

#[test]
fn an_error_names_its_cause_even_when_the_checksum_is_right() {
    for (from, to, cause) in [
        ("replay 1", "replay 3", "format 3, and needs a newer release"),
        ("hold", "target 7", "format 1 has no such order"),
        ("hold", "target 12", "a unit from 0 to 11"),
        ("hold", "push 0 1", "a coordinate from"),
        ("replay 1", "replay 0", "the number of a format"),
        ("units 12\n", "units 1000001\n", "units from 1 to 1000000"),
        ("map 48 26", "map 48 4097", "a height from 1 to 4096"),
        ("map 48 26", "map 47 26", "the row has 48 cells"),
        ("bridge 14 1", "bridge 2147483647 1", "a cell of the map on every side"),
        ("hold units 2", "hold units 12", "below 12"),
        ("hold units 2", "hold units 2 0-5", "in ascending order"),
        ("hold units 2", "hold units", "a unit or a run"),
        ("move 10.25", "move NaN", "a coordinate from -1000000 to 1000000, but found \"NaN\""),
        ("10.25 20", "10.25 -inf", "a coordinate from"),
        ("attack 40", "attack 1e39", "a coordinate from"),
        ("40 12.5", "40 1000001", "a coordinate from"),
        ("carry 0", "carry -1", "the number of a box"),
        ("seed 5", "seed 18446744073709551616", "a seed"),
        ("tick 1 5", "tick 1 +", "16 hexadecimal digits"),
        ("tick 1 5", "tick 1 ", "16 hexadecimal digits"),
        ("hold", "dance", "found \"dance\""),
        ("tick 2 ", "tick 3 ", "expected `2`"),
        ("\nend ", "\norder stop units 0\nend ", "no tick after it"),
        ("seed 5", "seed 5 5", "the end of the line"),
    ] {
        assert!(FORMAT_1.contains(from), "{from}");
        let error = Replay::from_bytes(reseal(&FORMAT_1.replace(from, to)).as_bytes()).unwrap_err();
        assert!(error.cause.contains(cause), "{to:?} gave: {error}");
    }
}

#[test]
fn a_tick_with_an_order_for_an_unknown_box_gives_no_order() {
    let replay = read(&reseal(&FORMAT_1.replace("carry 0", "carry 4000")));
    let mut game = Game::new(replay.setup()).unwrap();
    play(&mut game, 1);
    let message = replay.give_orders(&mut game).unwrap_err().to_string();
    assert!(message.contains("no box 4000"), "{message}");
    play(&mut game, 1);
    // The tick's first order, which is valid, tells this unit to hold.
    assert_eq!(inspect(&game, 2, |unit, _| unit.duty()), Duty::Idle);
}

#[test]
fn a_divergence_says_whether_another_release_made_the_replay() {
    let ours = env!("CARGO_PKG_VERSION");
    for (release, hint) in [
        ("0.0.7", format!("by release 0.0.7, and this is {ours}. Another release may play")),
        (ours, format!("names this release, {ours}, so it was edited")),
    ] {
        // With another seed, the hashes are wrong for any engine.
        let edited = FORMAT_1.replace("release 0.1.0", &format!("release {release}"));
        let edited = edited.replace("seed 5", "seed 6");
        let replay = read(&reseal(&edited));
        let mut game = Game::new(replay.setup()).unwrap();
        play(&mut game, 1);
        let message = replay.check(&game).unwrap_err().to_string();
        assert!(message.starts_with("tick 1 differs") && message.contains(&hint), "{message}");
    }
}

#[test]
fn saving_never_writes_into_the_earlier_file() {
    let folder = fresh_folder("saving");
    let (path, link) = (folder.join("game.replay"), folder.join("link"));
    fs::write(&path, "earlier").unwrap();
    // A hard link reveals any write into the earlier file.
    fs::hard_link(&path, &link).unwrap();
    Replay::check_destination(&path).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"earlier");

    read(FORMAT_1).save(&path).unwrap();
    assert_eq!(Replay::load(&path).unwrap(), read(FORMAT_1));
    assert_eq!(fs::read(&link).unwrap(), b"earlier");
    assert_eq!(folder.read_dir().unwrap().count(), 2);
}
