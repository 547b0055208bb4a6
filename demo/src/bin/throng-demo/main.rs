//! The demo's command line and window. The game itself is in the library.

#![expect(clippy::disallowed_methods, reason = "the picture need not be the same bits everywhere")]

mod args;
mod camera;
mod controls;
mod draw;
mod gallery;
mod headless;
mod platform;
mod report;
mod screen;
mod screenshot;
mod session;
mod window;

use std::process::ExitCode;

use args::Args;

/// Any failure, on its way to being printed.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    match platform::arguments().and_then(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            platform::show_error(&error.to_string());
            ExitCode::FAILURE
        }
    }
}

fn run(mut args: Args) -> Result {
    if args.list {
        return gallery::list();
    }
    let scenario = args.scenario()?;
    if let Some(ticks) = scenario.ticks() {
        args.limit_ticks(ticks);
    }
    let play_headless = || match args.scene {
        Some(exhibit) => gallery::play_headless(exhibit, &args),
        None => headless::play(scenario.start()?, args.ticks_to_play()),
    };
    if args.headless {
        return play_headless();
    }
    // A bad map is reported before a window flashes up.
    let session = args.scene.is_none().then(|| scenario.start()).transpose()?;
    if let Some(outcome) = window::play(session, scenario.clone(), args.clone()) {
        return outcome;
    }
    eprintln!("No display could be opened, so the demo runs headless.");
    play_headless()?;
    match args.screenshot {
        Some(path) => Err(format!("cannot save {} without a display", path.display()).into()),
        None => Ok(()),
    }
}
