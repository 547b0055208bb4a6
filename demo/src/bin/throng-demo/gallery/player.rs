//! Plays one scene, as the mouse and the keys direct.

use std::time::Duration;

use macroquad::input::{KeyCode, MouseButton, is_key_down};
use macroquad::time::get_frame_time;
use physics::{Error, Vec2};
use throng_scenes::{Exhibit, Input, Settings, Show};

use super::graph::Graph;
use super::tools::{TOOLS, Tools};
use super::view::View;
use crate::controls::clock::Clock;
use crate::controls::events::Event;
use crate::controls::keyboard::DIGITS;
use crate::controls::{CLICK_SLOP, ZOOM_PER_NOTCH};
use crate::platform::{IS_BROWSER, Instant};
use crate::report::Stopwatch;

/// The bindings, as the help shows them.
pub const HELP: [(&str, &str); 14] = [
    ("Left button", "Use the tool"),
    ("1 to 5", "Drag, spawn, wall, blast, erase"),
    ("Right or middle drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Home", "Frame the scene"),
    ("Arrows", "Steer, where the scene has a player"),
    ("Space", "Pause"),
    ("Full stop", "Single step"),
    ("+ and -", "Speed"),
    ("C", "Outlines, bounds and contacts"),
    ("R", "Restart"),
    ("P", "Hide the panel"),
    ("Tab", "Menu"),
    ("Esc", if IS_BROWSER { "Close this" } else { "Close this; then quit" }),
];

/// A frame starts no more ticks after this long, so that the panel still responds in a
/// scene that is too heavy for the machine.
const TICK_BUDGET: Duration = Duration::from_millis(50);

/// A running scene, with its view, clock and input state.
pub struct ScenePlayer {
    pub show: Show,
    pub view: View,
    pub clock: Clock,
    pub tools: Tools,
    pub stopwatch: Stopwatch,
    pub graph: Graph,
    pub shows_debug: bool,
    pub shows_help: bool,
    /// What the engine last refused. The next click clears it.
    pub error: Option<Error>,
    /// In pixels.
    pub pointer: Vec2,
    input: Input,
    is_panning: bool,
}

impl ScenePlayer {
    pub fn new(exhibit: Exhibit, settings: Settings, paused: bool) -> Result<Self, Error> {
        let show = exhibit.start_with(settings)?;
        Ok(Self {
            view: View::new(show.view()),
            tools: Tools::new(&show),
            show,
            clock: Clock::new(paused)?,
            stopwatch: Stopwatch::default(),
            graph: Graph::default(),
            shows_debug: false,
            shows_help: false,
            error: None,
            pointer: Vec2::NEG_ONE,
            input: Input::default(),
            is_panning: false,
        })
    }

    /// Plays the ticks that are due in this frame, but none past `last_tick`. If there is none, a
    /// failed tick only pauses the scene.
    pub fn advance(&mut self, last_tick: Option<u64>) -> Result<(), Error> {
        let held = |key| f32::from(is_key_down(key));
        let forward = Vec2::new(held(KeyCode::Right), held(KeyCode::Up));
        let steer = forward - Vec2::new(held(KeyCode::Left), held(KeyCode::Down));
        if steer != Vec2::ZERO || self.input.steer.is_some() {
            self.input.steer = Some(steer);
        }
        self.attempt(Self::move_tool);

        let (due, start) = (u64::from(self.clock.advance(get_frame_time())?), Instant::now());
        for _ in 0..due.min(last_tick.unwrap_or(u64::MAX) - u64::from(self.show.ticks())) {
            let tick_start = Instant::now();
            match self.stopwatch.time(|| self.show.tick_with_clock(self.input, &|| start.elapsed()))
            {
                Ok(()) => self.graph.push(self.show.world().profile(), tick_start.elapsed()),
                Err(error) if last_tick.is_some() => return Err(error),
                Err(error) => (self.error, self.clock.paused) = (Some(error), true),
            }
            if start.elapsed() > TICK_BUDGET {
                break;
            }
        }
        self.view.follow(self.show.view());
        Ok(())
    }

    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Pointer(pixel) => {
                if self.is_panning {
                    self.view.pan(pixel - self.pointer);
                }
                self.pointer = pixel;
                if self.view.viewport.contains_point(pixel) {
                    self.input.pointer = Some(self.point());
                }
                self.attempt(Self::move_tool);
            }
            Event::Press(button) => {
                self.error = None;
                self.attempt(|player| player.press(button));
            }
            Event::Release(_) | Event::FocusLost => self.attempt(Self::end_drag),
            Event::Wheel(notches) => {
                self.view.zoom_about(self.pointer, ZOOM_PER_NOTCH.powf(notches))
            }
            Event::KeyDown(key, _) => self.key(key),
            Event::KeyUp(_) | Event::Character(_) => {}
        }
    }

    pub fn set_settings(&mut self, settings: Settings) {
        self.attempt(|player| {
            player.end_drag()?;
            let tick_rate = settings.tick_rate;
            player.show.set_settings(settings)?;
            player.clock.set_tick_rate(tick_rate)
        });
    }

    /// Starts the scene again, with the same settings and view.
    pub fn restart(&mut self) {
        self.attempt(|player| {
            player.end_drag()?;
            player.show = player.show.exhibit().start_with(player.show.settings().clone())?;
            (player.input, player.stopwatch, player.graph, player.error) = Default::default();
            Ok(())
        });
    }

    /// Where the pointer is, in metres.
    fn point(&self) -> Vec2 {
        self.view.projection().point_at(self.pointer)
    }

    /// Shows an error in place of returning it, as no edit should end the program.
    fn attempt(&mut self, edit: impl FnOnce(&mut Self) -> Result<(), Error>) {
        if let Err(error) = edit(self) {
            self.error = Some(error);
        }
    }

    fn move_tool(&mut self) -> Result<(), Error> {
        let point = self.point();
        self.tools.move_to(&mut self.show, point)
    }

    fn end_drag(&mut self) -> Result<(), Error> {
        let point = self.point();
        self.is_panning = false;
        self.tools.release(&mut self.show, point)
    }

    fn press(&mut self, button: MouseButton) -> Result<(), Error> {
        self.end_drag()?;
        let (point, slop) = (self.point(), CLICK_SLOP / self.view.projection().zoom);
        self.is_panning =
            button != MouseButton::Left || !self.tools.press(&mut self.show, point, slop)?;
        Ok(())
    }

    fn key(&mut self, key: KeyCode) {
        match key {
            KeyCode::C => self.shows_debug ^= true,
            KeyCode::F1 | KeyCode::Slash | KeyCode::Escape => self.shows_help ^= true,
            KeyCode::R => self.restart(),
            KeyCode::Home => self.view.reset(),
            _ => match DIGITS[1..].iter().zip(TOOLS).find(|(digit, _)| **digit == key) {
                Some((_, (tool, ..))) => self.tools.tool = tool,
                None => self.clock.handle_key(key),
            },
        }
    }
}
