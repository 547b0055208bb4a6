//! A program with a command line, a terminal and files.

use std::cell::Cell;
use std::io::{Write, stdout};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::rc::Rc;
pub use std::time::Instant;

use clap::Parser;
use indicatif::ProgressIterator;
use macroquad::window::Conf;
use physics::Vec2;
use throng_demo::Replay;

use super::DroppedFile;
use crate::Result;

/// Exits on a bad flag.
pub fn arguments<Args: Parser>() -> Result<Args> {
    Ok(Args::parse())
}

/// In the display's pixels. Macroquad does not tell, so this asks the X server that it will use.
#[cfg(target_os = "linux")]
pub fn display_size() -> Option<Vec2> {
    use x11rb::connection::Connection;

    let (connection, index) = x11rb::connect(None).ok()?;
    let screen = connection.setup().roots.get(index)?;
    let size = Vec2::new(screen.width_in_pixels.into(), screen.height_in_pixels.into());
    // An X server resets when its last client leaves, and would refuse the window meanwhile.
    std::mem::forget(connection);
    Some(size)
}

#[cfg(not(target_os = "linux"))]
pub fn display_size() -> Option<Vec2> {
    None
}

/// Opens the window and runs `playing` to its end. Returns `None` if no window can be opened.
pub fn open_window(conf: Conf, playing: impl Future<Output = Result> + 'static) -> Option<Result> {
    let outcome = Rc::new(Cell::new(None));
    let slot = Rc::clone(&outcome);

    // Macroquad's only way to say that there is no display, or no OpenGL, is to panic. So panics
    // are silent until the window is open, and that one is caught.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let playing = async move {
        panic::set_hook(usual_hook);
        slot.set(Some(Err("the window failed".into())));
        slot.set(Some(playing.await));
    };
    let open = AssertUnwindSafe(|| macroquad::Window::from_config(conf, playing));
    if panic::catch_unwind(open).is_err() {
        drop(panic::take_hook());
    }
    outcome.take()
}

/// Writes once, so that a reader such as `head` may stop early.
pub fn print(text: &str) -> Result {
    Ok(stdout().write_all(text.as_bytes())?)
}

pub fn show_error(message: &str) {
    eprintln!("error: {message}");
}

/// Counts from 0, with a progress bar.
pub fn count_with_progress(count: u64) -> impl Iterator<Item = u64> {
    (0..count).progress_count(count)
}

pub fn check_replay_destination(path: &Path) -> Result {
    Ok(Replay::check_destination(path)?)
}

pub fn save_replay(replay: &Replay, path: &Path) -> Result {
    Ok(replay.save(path)?)
}

/// A desktop has `--map` instead.
pub fn take_dropped_file() -> Option<DroppedFile> {
    None
}
