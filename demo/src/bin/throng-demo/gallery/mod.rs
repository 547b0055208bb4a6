//! The gallery: samples and benchmark scenes, to watch and to interact with.

mod canvas;
mod command;
mod menu;
mod panels;
mod player;
mod view;

use macroquad::input::{KeyCode, is_quit_requested};
use macroquad::window::{clear_background, next_frame};
use throng_scenes::Exhibit;

use crate::args::Args;
use crate::controls::events::{Event, Events};
use crate::draw::hud::Hud;
use crate::draw::palette;
use crate::draw::sprites::SpritePainter;
use crate::{Result, screenshot};
pub use command::{list, play_headless};
use menu::{Choice, Menu};
use player::ScenePlayer;

/// Where the program goes when the gallery closes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    ToGame,
    Quit,
}

pub struct Gallery {
    painter: SpritePainter,
    hud: Hud,
    events: Events,
}

impl Gallery {
    /// The window must be open.
    pub fn new() -> Result<Self> {
        Ok(Self { painter: SpritePainter::new()?, hud: Hud::new()?, events: Events::subscribe() })
    }

    /// Takes over the window. It opens on `first`, or else on the menu.
    pub async fn run(&self, first: Option<Exhibit>, args: &Args) -> Result<Exit> {
        let mut player = first.map(|exhibit| ScenePlayer::new(exhibit, args)).transpose()?;
        let mut menu = first.is_none().then(|| Menu::new(None));
        // `--ticks` applies only if the program opened on a scene. Otherwise it is the limit of the
        // game or its replay.
        let last_tick = first.and(args.last_tick()).unwrap_or(u64::MAX);

        loop {
            let mut is_over = is_quit_requested();
            for event in self.events.take() {
                match (&mut menu, &mut player, event) {
                    (Some(open), _, event) => match open.handle(&event) {
                        Some(Choice::Close) if player.is_some() => menu = None,
                        Some(Choice::Close | Choice::Game) => return Ok(Exit::ToGame),
                        Some(Choice::Exhibit(exhibit)) => {
                            (player, menu) = (Some(ScenePlayer::new(exhibit, args)?), None);
                        }
                        None => {}
                    },
                    (None, Some(player), Event::KeyDown(KeyCode::Tab, _)) => {
                        player.end_drag()?;
                        menu = Some(Menu::new(Some(player.exhibit)));
                    }
                    (None, Some(player), Event::KeyDown(KeyCode::Escape, _)) => {
                        is_over |= !std::mem::take(&mut player.shows_help);
                    }
                    (None, Some(player), event) => player.handle(event, args)?,
                    (None, None, _) => {}
                }
            }

            clear_background(palette::BACKDROP.into());
            if let Some(player) = &mut player {
                if menu.is_none() {
                    player.advance(last_tick)?;
                }
                is_over |= u64::from(player.show.ticks()) == last_tick;
                canvas::paint(&self.painter, player);
                panels::paint(&self.painter, &self.hud, player);
            }
            if let Some(menu) = &menu {
                menu.paint(&self.painter, &self.hud);
            }

            if is_over {
                if let Some(ScenePlayer { exhibit, show, stopwatch, .. }) = &player {
                    command::report(*exhibit, show, stopwatch)?;
                }
                args.screenshot.as_deref().map_or(Ok(()), screenshot::save)?;
                return Ok(Exit::Quit);
            }
            next_frame().await;
        }
    }
}
