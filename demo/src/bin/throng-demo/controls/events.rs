//! The window's input as a list of events. Polling would lose a drag that fits in one slow frame.

use std::sync::LazyLock;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::input::{KeyCode, MouseButton};
use macroquad::miniquad::window::dpi_scale;
use macroquad::miniquad::{EventHandler, KeyMods};
use physics::Vec2;

pub enum Event {
    /// The pointer is now at this pixel.
    Pointer(Vec2),
    Press(MouseButton),
    Release(MouseButton),
    /// One notch of the wheel: 1 away from the player, or −1.
    Wheel(f32),
    KeyDown(KeyCode, KeyMods),
    KeyUp(KeyCode),
}

/// A handle to the window's queue of input events.
pub struct Events {
    subscriber: usize,
}

impl Events {
    /// All handles share one queue. With a queue each, the game would also receive the input that
    /// the gallery had already handled.
    pub fn subscribe() -> Self {
        static SUBSCRIBER: LazyLock<usize> = LazyLock::new(register_input_subscriber);
        Self { subscriber: *SUBSCRIBER }
    }

    /// The events since the last call, in order.
    pub fn take(&self) -> Vec<Event> {
        let mut recorder = Recorder(Vec::new());
        repeat_all_miniquad_input(&mut recorder, self.subscriber);
        recorder.0
    }
}

/// Collects miniquad's input callbacks as [`Event`]s.
struct Recorder(Vec<Event>);

impl EventHandler for Recorder {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.0.push(Event::Pointer(Vec2::new(x, y) / dpi_scale()));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        // Platforms disagree on the size of a notch.
        self.0.push(Event::Wheel(y.clamp(-1.0, 1.0)));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.0.push(Event::Press(button));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.0.push(Event::Release(button));
    }

    fn key_down_event(&mut self, key: KeyCode, modifiers: KeyMods, is_repeat: bool) {
        if !is_repeat {
            self.0.push(Event::KeyDown(key, modifiers));
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.0.push(Event::KeyUp(key));
    }
}
