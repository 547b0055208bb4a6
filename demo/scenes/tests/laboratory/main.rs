//! The crowd samples, the live settings and the tools, played without a window.

mod crowds;
mod settings;
mod tools;

use physics::BodyRef;
use throng_scenes::{Exhibit, Input, Settings, Show};

fn start(name: &str, change: impl FnOnce(&mut Settings)) -> Show {
    let mut settings = Settings::default();
    change(&mut settings);
    Exhibit::named(name).unwrap().start_with(settings).unwrap()
}

fn change(show: &mut Show, change: impl FnOnce(&mut Settings)) {
    let mut settings = show.settings().clone();
    change(&mut settings);
    show.set_settings(settings).unwrap();
}

fn play(show: &mut Show, seconds: f32) {
    let ticks = (seconds * show.settings().tick_rate).round() as u32;
    (0..ticks).for_each(|_| show.tick(Input::default()).unwrap());
}

/// Plays until `is_done`, and returns the seconds that it took.
#[track_caller]
fn play_until(show: &mut Show, limit: f32, mut is_done: impl FnMut(&Show) -> bool) -> f32 {
    let mut seconds = 0.0;
    while !is_done(show) {
        assert!(seconds < limit, "{} is not done after {limit} s", show.exhibit().name);
        play(show, 0.2);
        seconds += 0.2;
    }
    seconds
}

fn team(show: &Show, team: u8) -> impl Iterator<Item = BodyRef<'_>> {
    show.world().bodies().filter(move |&body| show.team(body) == Some(team))
}
