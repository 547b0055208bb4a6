//! The gallery: samples and benchmark scenes, with live settings, tools and a graph of the step.

mod canvas;
mod command;
mod graph;
mod gui;
mod menu;
mod overlay;
mod panel;
mod player;
mod settings;
mod tools;
mod view;

use macroquad::input::KeyCode;
use macroquad::window::clear_background;
use throng_scenes::{Exhibit, Settings};

use crate::Result;
use crate::args::Args;
use crate::controls::Request;
use crate::controls::events::Event;
use crate::draw::palette;
use crate::draw::sprites::SpritePainter;
pub use command::{list, play_headless};
use gui::Gui;
use menu::{Choice, Menu};
use panel::Panel;
use player::ScenePlayer;

pub struct Gallery {
    painter: SpritePainter,
    gui: Gui,
    args: Args,
    player: Option<ScenePlayer>,
    panel: Panel,
    /// It is open whenever there is no player.
    menu: Option<Menu>,
}

impl Gallery {
    /// Opens on the scene of `args`, or else on the menu. The window must be open.
    pub fn new(args: &Args) -> Result<Self> {
        let start = |exhibit| ScenePlayer::new(exhibit, args.settings(), args.paused);
        let player = args.scene.map(start).transpose()?;
        let menu = player.is_none().then(Menu::default);
        let (painter, gui, panel) = (SpritePainter::new()?, Gui::new()?, Panel::default());
        Ok(Self { painter, gui, args: args.clone(), player, panel, menu })
    }

    /// Reads the input, plays the ticks that are due, and draws.
    pub fn frame(&mut self, events: &[Event]) -> Result<Option<Request>> {
        let mut request = None;
        for &event in events {
            request = self.handle(event).or(request);
        }
        let last_tick = self.last_tick();
        if let (Some(player), None) = (&mut self.player, &self.menu) {
            player.advance(last_tick)?;
        }

        let mut choice = None;
        let Self { gui, player, panel, menu, .. } = self;
        gui.run(|context| {
            if let Some(player) = player {
                if panel.show(context, player) {
                    *menu = Some(Menu::default());
                }
                overlay::show(context, player);
            }
            let current = player.as_ref().map(|it| it.show.exhibit());
            choice = menu.as_mut().and_then(|menu| menu.show(context, current)).or(choice);
        });
        clear_background(palette::BACKDROP.into());
        if let Some(player) = &self.player {
            canvas::paint(&self.painter, player);
        }
        self.gui.paint();
        Ok(choice.and_then(|choice| self.choose(choice)).or(request))
    }

    /// Whether the scene has played its last tick.
    pub fn is_over(&self) -> bool {
        self.player.as_ref().is_some_and(|it| Some(it.show.ticks().into()) == self.last_tick())
    }

    pub fn report(&self) -> Result {
        self.player.as_ref().map_or(Ok(()), |it| command::report(&it.show, &it.stopwatch))
    }

    /// `--ticks` applies only if the program opened on a scene. Otherwise it is the limit of the
    /// game or its replay.
    fn last_tick(&self) -> Option<u64> {
        self.args.scene.and(self.args.last_tick())
    }

    fn handle(&mut self, event: Event) -> Option<Request> {
        if self.menu.is_some() {
            if let Event::KeyDown(KeyCode::Tab | KeyCode::Escape, _) = event {
                return self.choose(Choice::Close);
            }
            self.gui.push(event);
            return None;
        }
        let player = self.player.as_mut()?;
        let is_key = matches!(event, Event::KeyDown(..) | Event::Character(_));
        if !is_key || self.gui.has_keyboard() {
            self.gui.push(event);
        }
        match event {
            _ if is_key && self.gui.has_keyboard() => {}
            Event::Press(_) | Event::Wheel(_) if self.gui.covers_pointer() => {}
            Event::KeyDown(KeyCode::Tab, _) => {
                player.handle(Event::FocusLost);
                self.menu = Some(Menu::default());
            }
            Event::KeyDown(KeyCode::P, _) => self.panel.is_hidden ^= true,
            Event::KeyDown(KeyCode::Escape, _) if !player.shows_help => return Some(Request::Quit),
            _ => player.handle(event),
        }
        None
    }

    fn choose(&mut self, choice: Choice) -> Option<Request> {
        match choice {
            Choice::Close if self.player.is_some() => self.menu = None,
            Choice::Close | Choice::Game => {
                (self.player, self.menu) = (None, Some(Menu::default()));
                return Some(Request::Game);
            }
            Choice::Exhibit(exhibit) => {
                match ScenePlayer::new(exhibit, self.settings_for(exhibit), self.args.paused) {
                    Ok(player) => (self.player, self.menu) = (Some(player), None),
                    Err(error) => self.menu.get_or_insert_default().show_error(error.to_string()),
                }
            }
        }
        None
    }

    /// The size of a game or of another scene would not suit a sample.
    fn settings_for(&self, exhibit: Exhibit) -> Settings {
        let mut settings = self.args.settings();
        let is_named = self.args.scene.is_some_and(|it| it.name == exhibit.name);
        settings.units = settings.units.filter(|_| is_named || exhibit.max_units().is_none());
        settings
    }
}
