//! The window and its main loop.

use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::time::get_frame_time;
use macroquad::window::{Conf, next_frame};
use throng_demo::map::Map;

use crate::args::Args;
use crate::controls::events::{Event, Events};
use crate::controls::{Controls, Request};
use crate::draw::Renderer;
use crate::gallery::Gallery;
use crate::platform::{self, DroppedFile, IS_BROWSER};
use crate::session::{Scenario, Session};
use crate::{Result, screen, screenshot};

/// Plays until the player quits or the last tick, or returns `None` if no window can be opened.
/// With no `session`, it opens in the gallery.
pub fn play(session: Option<Session>, scenario: Scenario, args: Args) -> Option<Result> {
    let size = screen::first_size(platform::display_size());
    let conf = Conf {
        window_title: "Throng".into(),
        window_width: size.x as i32,
        window_height: size.y as i32,
        high_dpi: true,
        ..Conf::default()
    };
    platform::open_window(conf, async move {
        prevent_quit();
        let battle = session.map(|session| Battle::new(session, &args)).transpose()?;
        let (gallery, is_in_gallery) = (Gallery::new(&args)?, battle.is_none());
        let mut window = Window { args, scenario, battle, gallery, is_in_gallery };
        let run = window.main_loop().await;
        window.finish(run)
    })
}

struct Window {
    args: Args,
    scenario: Scenario,
    /// The game, once it has been shown. It waits while the gallery is open.
    battle: Option<Battle>,
    gallery: Gallery,
    is_in_gallery: bool,
}

impl Window {
    async fn main_loop(&mut self) -> Result {
        let (mut events, mut was_over) = (Events::subscribe(), false);
        loop {
            screen::apply_scale();
            if let Some(file) = platform::take_dropped_file() {
                let show = |error| platform::show_error(&format!("{}: {error}", file.name));
                self.open_map(&file).unwrap_or_else(show);
            }
            let (request, is_over) = self.frame(&events.take())?;
            if IS_BROWSER {
                // A page reports at its last tick, and goes on showing it.
                if is_over && !was_over {
                    self.finish(Ok(()))?;
                }
                was_over = is_over;
            } else if is_over || request == Some(Request::Quit) || is_quit_requested() {
                return self.args.screenshot.as_deref().map_or(Ok(()), screenshot::save);
            }
            match request {
                Some(Request::Gallery) => self.is_in_gallery = true,
                Some(Request::Game) => self.is_in_gallery = false,
                Some(Request::Restart) => self.restart()?,
                Some(Request::Quit) | None => {}
            }
            next_frame().await;
        }
    }

    /// Returns what the user asked for, and whether the last tick has been played.
    fn frame(&mut self, events: &[Event]) -> Result<(Option<Request>, bool)> {
        if self.is_in_gallery {
            return Ok((self.gallery.frame(events)?, self.gallery.is_over()));
        }
        let battle = match &mut self.battle {
            Some(battle) => battle,
            none => none.insert(Battle::new(self.scenario.start()?, &self.args)?),
        };
        let last_tick = self.args.last_tick().unwrap_or(u64::MAX);
        Ok((battle.frame(events, last_tick)?, battle.session.game.ticks() == last_tick))
    }

    /// Starts the game again, with the view and the speed of its opening.
    fn restart(&mut self) -> Result {
        if let Some(battle) = &mut self.battle {
            battle.session = self.scenario.start()?;
            battle.controls = Controls::new(&battle.session, self.args.paused, screen::screen())?;
        }
        Ok(())
    }

    /// Starts a game on the map. A map that is refused changes nothing.
    fn open_map(&mut self, file: &DroppedFile) -> Result {
        let scenario = self.scenario.on_map(Map::from_bytes(&file.bytes)?);
        self.battle = Some(Battle::new(scenario.start()?, &self.args)?);
        (self.scenario, self.is_in_gallery) = (scenario, false);
        Ok(())
    }

    fn finish(&self, run: Result) -> Result {
        let run =
            run.and_then(|()| if self.is_in_gallery { self.gallery.report() } else { Ok(()) });
        match &self.battle {
            Some(battle) => battle.session.finish(run),
            None => run,
        }
    }
}

/// The game, as the window shows it.
struct Battle {
    session: Session,
    controls: Controls,
    renderer: Renderer,
}

impl Battle {
    fn new(session: Session, args: &Args) -> Result<Self> {
        let controls = Controls::new(&session, args.paused, screen::screen())?;
        Ok(Self { renderer: Renderer::new(&session.game)?, controls, session })
    }

    fn frame(&mut self, events: &[Event], last_tick: u64) -> Result<Option<Request>> {
        let Self { session, controls, renderer } = self;
        let request = controls.read_input(events, session);

        let ticks_due = controls.clock.advance(get_frame_time())?;
        for _ in 0..u64::from(ticks_due).min(last_tick - session.game.ticks()) {
            session.update()?;
            session.step_physics()?;
        }
        session.timings.frame.time(|| renderer.prepare(&session.game, controls));
        renderer.present(session, controls);
        Ok(request)
    }
}
