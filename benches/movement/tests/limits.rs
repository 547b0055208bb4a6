//! Every scene meets its limits, however the game runs it.

use physics::Error;
use throng_movement::*;

fn check(seeds: std::ops::Range<u64>, setup: Setup) -> Result<(), Error> {
    let mut missed = Vec::new();
    for mut scene in SCENES {
        // Two units that meet head-on can close for a whole tick before their contact is found.
        scene.max_overlap += 2.0 * SPEED * (1.0 / f32::from(setup.tick_rate) - 1.0 / 60.0);
        let score = play(&scene, seeds.clone(), |layout| Throng::new(layout, setup))?;
        missed.extend((!score.meets(&scene)).then_some((scene.name, score)));
    }
    assert!(missed.is_empty(), "{missed:#?}");
    Ok(())
}

#[test]
fn at_60_ticks_a_second() -> Result<(), Error> {
    check(1..4, Setup::default())
}

#[test]
fn in_pixels() -> Result<(), Error> {
    check(5..6, Setup { length_scale: 48.0, ..Setup::default() })
}

#[test]
fn off_the_disc_path() -> Result<(), Error> {
    check(6..7, Setup { disc_path: false, ..Setup::default() })
}

#[test]
fn at_30_and_15_ticks_a_second() -> Result<(), Error> {
    [30, 15]
        .into_iter()
        .try_for_each(|tick_rate| check(7..8, Setup { tick_rate, ..Setup::default() }))
}

/// The measures can fail.
#[test]
fn without_avoidance_a_corridor_locks() -> Result<(), Error> {
    let setup = Setup { avoidance: None, ..Setup::default() };
    let score = play(&SCENES[1], 1..4, |layout| Throng::new(layout, setup))?;
    assert!(score.stranded > 0 && !score.meets(&SCENES[1]));
    Ok(())
}
