//! The window and its main loop.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use macroquad::input::prevent_quit;
use macroquad::time::get_frame_time;
use macroquad::window::{Conf, next_frame};

use crate::args::Args;
use crate::controls::{Controls, Request};
use crate::draw::Renderer;
use crate::gallery::{Exit, Gallery};
use crate::session::{Scenario, Session};
use crate::{Result, screenshot};

/// Plays until the player quits or the last tick, or returns `None` if no window can be opened.
/// With no `session`, it opens in the gallery.
pub fn play(session: Option<Session>, scenario: Scenario, args: Args) -> Option<Result> {
    let outcome = Rc::new(Cell::new(None));
    let slot = Rc::clone(&outcome);
    let conf = Conf {
        window_title: "Throng".into(),
        window_width: 1440,
        window_height: 810,
        high_dpi: true,
        ..Conf::default()
    };

    // Macroquad's only way to say that there is no display, or no OpenGL, is to panic. So panics
    // are silent until the window is open, and that one is caught.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let playing = async move {
        panic::set_hook(usual_hook);
        slot.set(Some(Err("the window failed".into())));
        slot.set(Some(show(session, &scenario, &args).await));
    };
    let open = AssertUnwindSafe(|| macroquad::Window::from_config(conf, playing));
    if panic::catch_unwind(open).is_err() {
        drop(panic::take_hook());
    }
    outcome.take()
}

async fn show(session: Option<Session>, scenario: &Scenario, args: &Args) -> Result {
    prevent_quit();
    let gallery = Gallery::new()?;
    if session.is_none() && gallery.run(args.scene, args).await? == Exit::Quit {
        return Ok(());
    }
    let mut session = session.map_or_else(|| scenario.start(), Ok)?;
    let run = main_loop(&mut session, &gallery, args).await;
    session.finish(run)
}

async fn main_loop(session: &mut Session, gallery: &Gallery, args: &Args) -> Result {
    let mut controls = Controls::new(&session.game, args.paused)?;
    let mut renderer = Renderer::new(&session.game)?;
    let last_tick = args.last_tick().unwrap_or(u64::MAX);

    loop {
        let request = controls.read_input(session);
        if request == Some(Request::Restart) {
            session.restart()?;
        }
        if request == Some(Request::Gallery) && gallery.run(None, args).await? == Exit::Quit {
            return Ok(());
        }

        let ticks_due = controls.clock.advance(get_frame_time())?;
        for _ in 0..u64::from(ticks_due).min(last_tick - session.game.ticks()) {
            session.update()?;
            session.step_physics()?;
        }
        session.timings.frame.time(|| renderer.prepare(&session.game, &controls));
        renderer.present(session, &controls);

        if request == Some(Request::Quit) || session.game.ticks() == last_tick {
            return args.screenshot.as_deref().map_or(Ok(()), screenshot::save);
        }
        next_frame().await;
    }
}
