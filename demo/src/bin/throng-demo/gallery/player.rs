//! Plays one scene, as the mouse and the keys direct.

use macroquad::input::{KeyCode, MouseButton, is_key_down, mouse_position};
use macroquad::time::get_frame_time;
use physics::Vec2;
use throng_scenes::{Exhibit, Hand, Input, Show};

use super::view::View;
use crate::Result;
use crate::args::Args;
use crate::controls::clock::Clock;
use crate::controls::events::Event;
use crate::report::Stopwatch;

/// The bindings, as the help shows them.
pub const HELP: [(&str, &str); 11] = [
    ("Drag a body", "Pull it"),
    ("Drag elsewhere", "Pan"),
    ("Wheel", "Zoom"),
    ("Arrows", "Steer, where the scene has a player"),
    ("Space", "Pause"),
    ("Full stop", "Single step"),
    ("+ and -", "Speed"),
    ("C", "Outlines, bounds and contacts"),
    ("R", "Restart"),
    ("Tab", "Menu"),
    ("Esc", "Quit"),
];

/// How far a click may miss a body, in pixels.
const CLICK_SLOP: f32 = 5.0;
const ZOOM_PER_NOTCH: f32 = 1.18;

enum Drag {
    Body(Hand),
    Pan,
}

/// A running scene, with its view, clock and input state.
pub struct ScenePlayer {
    pub exhibit: Exhibit,
    pub show: Show,
    pub view: View,
    pub clock: Clock,
    pub stopwatch: Stopwatch,
    pub shows_debug: bool,
    pub shows_help: bool,
    input: Input,
    /// In pixels.
    pointer: Vec2,
    drag: Option<Drag>,
}

impl ScenePlayer {
    pub fn new(exhibit: Exhibit, args: &Args) -> Result<Self> {
        let show = args.start(exhibit)?;
        Ok(Self {
            exhibit,
            view: View::new(show.view()),
            show,
            clock: Clock::new(args.paused)?,
            stopwatch: Stopwatch::default(),
            shows_debug: false,
            shows_help: false,
            input: Input::default(),
            pointer: mouse_position().into(),
            drag: None,
        })
    }

    /// Plays the ticks that are due in this frame, but none past `last_tick`.
    pub fn advance(&mut self, last_tick: u64) -> Result {
        let held = |key| f32::from(is_key_down(key));
        let forward = Vec2::new(held(KeyCode::Right), held(KeyCode::Up));
        let steer = forward - Vec2::new(held(KeyCode::Left), held(KeyCode::Down));
        if steer != Vec2::ZERO || self.input.steer.is_some() {
            self.input.steer = Some(steer);
        }
        if let Some(Drag::Body(hand)) = &self.drag {
            hand.move_to(self.show.world_mut(), self.view.projection().point_at(self.pointer))?;
        }
        let due = u64::from(self.clock.advance(get_frame_time())?);
        for _ in 0..due.min(last_tick - u64::from(self.show.ticks())) {
            self.stopwatch.time(|| self.show.tick(self.input))?;
        }
        Ok(())
    }

    pub fn handle(&mut self, event: Event, args: &Args) -> Result {
        match event {
            Event::Pointer(pixel) => {
                if let Some(Drag::Pan) = self.drag {
                    self.view.pan(pixel - self.pointer);
                }
                self.pointer = pixel;
                self.input.pointer = Some(self.view.projection().point_at(pixel));
            }
            Event::Press(button) => self.press(button)?,
            Event::Release(_) => self.end_drag()?,
            Event::Wheel(notches) => {
                self.view.zoom_about(self.pointer, ZOOM_PER_NOTCH.powf(notches))
            }
            Event::KeyDown(key, _) => self.key(key, args)?,
            Event::KeyUp(_) => {}
        }
        Ok(())
    }

    pub fn end_drag(&mut self) -> Result {
        if let Some(Drag::Body(hand)) = self.drag.take() {
            hand.release(self.show.world_mut())?;
        }
        Ok(())
    }

    fn press(&mut self, button: MouseButton) -> Result {
        self.end_drag()?;
        let projection = self.view.projection();
        let hand = match button {
            MouseButton::Left => Hand::grab(
                self.show.world_mut(),
                projection.point_at(self.pointer),
                CLICK_SLOP / projection.zoom,
            )?,
            _ => None,
        };
        self.drag = Some(hand.map_or(Drag::Pan, Drag::Body));
        Ok(())
    }

    fn key(&mut self, key: KeyCode, args: &Args) -> Result {
        match key {
            KeyCode::Space => self.clock.paused ^= true,
            KeyCode::Period => self.clock.single_step(),
            KeyCode::Equal | KeyCode::KpAdd => self.clock.scale_speed(2.0),
            KeyCode::Minus | KeyCode::KpSubtract => self.clock.scale_speed(0.5),
            KeyCode::C => self.shows_debug ^= true,
            KeyCode::F1 | KeyCode::Slash => self.shows_help ^= true,
            KeyCode::R => {
                self.show = args.start(self.exhibit)?;
                (self.input, self.drag, self.stopwatch) = Default::default();
            }
            _ => {}
        }
        Ok(())
    }
}
