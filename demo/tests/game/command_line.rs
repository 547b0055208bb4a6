use std::process::{Command, Output};

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// Runs the demo where it can find no display.
fn demo(arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_throng-demo"));
    command.args(arguments.split(' ')).current_dir(SCRATCH).env_remove("DISPLAY").output().unwrap()
}

fn line<'a>(output: &'a Output, label: &str) -> &'a str {
    assert!(output.status.success(), "{output:?}");
    let text = str::from_utf8(&output.stdout).unwrap();
    text.lines().find_map(|line| line.strip_prefix(label)).unwrap()
}

#[test]
fn a_headless_run_reports_the_same_battle_twice() {
    let [first, again] = [(); 2].map(|()| demo("--headless --units 300 --seed 5"));
    assert_eq!((line(&first, "units: "), line(&first, "ticks: ")), ("300", "600"));
    assert!(line(&first, "time per tick: ").ends_with(" ms"));
    assert!(!line(&first, "boxes moved: ").starts_with("0 of"));
    assert!(u64::from_str_radix(line(&first, "hash: "), 16).is_ok());
    assert_eq!(line(&first, "hash: "), line(&again, "hash: "));
}

#[test]
fn a_recording_plays_with_no_other_flag() {
    let rows = format!("{}\n", ".".repeat(70)).repeat(40);
    let map = format!("{SCRATCH}/recorded.map");
    std::fs::write(&map, format!("type octile\nheight 40\nwidth 70\nmap\n{rows}")).unwrap();
    let first = demo("--headless --units 90 --ticks 333 --map recorded.map --record a.replay");
    std::fs::remove_file(map).unwrap();
    let again = demo("--headless --replay a.replay --workers 3");
    assert_eq!((line(&again, "ticks: "), line(&again, "hash: ")), ("333", line(&first, "hash: ")));

    let text = std::fs::read_to_string(format!("{SCRATCH}/a.replay")).unwrap();
    let meddled =
        crate::support::reseal(&text.replace("tick 21 ", "order stop units 0-89\ntick 21 "));
    std::fs::write(format!("{SCRATCH}/b.replay"), meddled).unwrap();
    let output = demo("--headless --replay b.replay");
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && message.contains("tick 21 differs"), "{message}");

    let orders = "order stop units 0-89\ntick 21 ";
    let meddled =
        text.replace("tick 21 ", orders).replace("tick 30 ", "order carry 999 units 0\ntick 30 ");
    std::fs::write(format!("{SCRATCH}/b.replay"), crate::support::reseal(&meddled)).unwrap();
    let message = String::from_utf8(demo("--headless --replay b.replay").stderr).unwrap();
    assert!(message.contains("tick 30 of the replay: there is no box 999"), "{message}");
    assert!(message.contains("Before that, tick 21 differs"), "{message}");
}

#[test]
fn a_battle_that_is_large_enough_for_threads_plays_alike_on_them() {
    // The engine steps fewer than 2,000 awake units on one thread, whatever `--workers` says.
    let first = demo("--headless --units 4000 --ticks 60 --record large.replay");
    let again = demo("--headless --replay large.replay --workers 3");
    assert_eq!((line(&again, "ticks: "), line(&again, "hash: ")), ("60", line(&first, "hash: ")));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_in_one_line_and_runs_headless() {
    let output = demo("--units 50 --ticks 20");
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.starts_with("No display") && message.lines().count() == 1, "{message}");
    assert_eq!(line(&output, "hash: "), line(&demo("--headless --units 50 --ticks 20"), "hash: "));
}

#[test]
fn listed_scenes_play_without_a_window() {
    let list = demo("--list");
    assert!(line(&list, "car ").contains("hills") && line(&list, "smash ").contains("benchmark"));
    let [first, again] = [(); 2].map(|()| demo("--scene car --headless --ticks 30"));
    assert_eq!((line(&first, "scene: "), line(&first, "ticks: ")), ("car", "30"));
    assert_eq!(line(&first, "hash: "), line(&again, "hash: "));
    let [small, large] = [10, 30].map(|units| {
        let output = demo(&format!("--scene ball_pit --headless --ticks 1 --units {units}"));
        line(&output, "bodies: ").parse::<u32>().unwrap()
    });
    assert_eq!(large - small, 20);
}

#[test]
fn bad_arguments_get_a_message_and_a_failing_exit() {
    let header = "type octile\nheight 2\nwidth 3\nmap\n";
    std::fs::write(format!("{SCRATCH}/short.map"), format!("{header}...\n..\n")).unwrap();
    std::fs::write(format!("{SCRATCH}/tiny.map"), format!("{header}...\n...\n")).unwrap();
    for (arguments, expected) in [
        ("--units 0", "0 is not in 1..=1000000"),
        ("--units -5", "-5 is not in 1..=1000000"),
        ("--units many", "invalid value 'many' for '--units <N>'"),
        ("--ticks 1.5", "invalid value '1.5' for '--ticks <N>'"),
        ("--seed -1", "invalid value '-1' for '--seed <N>'"),
        ("--fast", "unexpected argument '--fast'"),
        ("--headless --screenshot a.png", "cannot be used with"),
        ("--scene pyramids", "no scene has that name. The scenes are shape_pairs, "),
        ("--scene car --map tiny.map", "cannot be used with"),
        ("--workers 0", "0 is not in 1..=256"),
        ("--replay short.map", "line 1: a replay starts with `throng replay`"),
        ("--replay absent.replay", "cannot read the replay absent.replay"),
        ("--replay a.replay --seed 2", "cannot be used with"),
        ("--record absent/a.replay", "cannot save the replay absent/a.replay"),
        ("--record .", "it is not a plain file"),
        ("--map tiny.map --record ./tiny.map", "./tiny.map is being read"),
        ("--map tiny.map --screenshot tiny.map", "tiny.map is being read"),
        ("--map absent.map", "cannot read the map absent.map"),
        ("--map short.map", "short.map: line 6: the row has 2 cells"),
        ("--map tiny.map", "room for 0 units, not 10000"),
    ] {
        let output = demo(arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments}: {output:?}");
        assert!(message.contains(expected), "{arguments}: {message}");
    }
}
