//! The window's input as a list of events. Polling would lose a drag that fits in one slow frame.

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::input::{KeyCode, MouseButton};
use macroquad::miniquad::{EventHandler, KeyMods};
use physics::Vec2;

use super::keyboard::Keyboard;
use crate::screen::scale;

/// What a notch of the wheel reports. A trackpad reports fractions of it, except under X11.
const NOTCH: f32 = if cfg!(target_os = "linux") {
    1.0
} else if cfg!(target_os = "macos") {
    40.0
} else {
    120.0
};

/// Whether the system reports a key's character before the key, or else after it.
const CHARACTER_COMES_FIRST: bool = cfg!(target_os = "linux");

#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// The pointer is now at this pixel.
    Pointer(Vec2),
    Press(MouseButton),
    /// The button is `Unknown` if it was released outside the window.
    Release(MouseButton),
    /// Notches of the wheel, from 1 (away from the player) to −1.
    Wheel(f32),
    /// The code is that of the symbol on the key, as [`Keyboard`] finds it.
    KeyDown(KeyCode, KeyMods),
    KeyUp(KeyCode),
    Character(char),
    /// No release will come for the keys and buttons that are held.
    FocusLost,
}

/// The window's queue of input events.
pub struct Events {
    subscriber: usize,
    keyboard: Keyboard,
}

impl Events {
    pub fn subscribe() -> Self {
        Self { subscriber: register_input_subscriber(), keyboard: Keyboard::default() }
    }

    /// The events since the last call, in order.
    pub fn take(&mut self) -> Vec<Event> {
        let mut recorder = Recorder(Vec::new());
        repeat_all_miniquad_input(&mut recorder, self.subscriber);
        interpret(&mut self.keyboard, recorder.0)
    }
}

/// Gives each key the code of its symbol, and drops the character of a shortcut such as Ctrl+A.
fn interpret(keyboard: &mut Keyboard, mut events: Vec<Event>) -> Vec<Event> {
    let mut shortcuts = Vec::new();
    for index in 0..events.len() {
        let beside = if CHARACTER_COMES_FIRST { index.wrapping_sub(1) } else { index + 1 };
        let typed = match events.get(beside) {
            Some(&Event::Character(character)) => Some(character),
            _ => None,
        };
        if let Event::KeyDown(key, modifiers) = &mut events[index] {
            *key = keyboard.symbol(*key, typed, modifiers.shift);
            // Windows reports AltGr, which types, as Ctrl with Alt.
            if typed.is_some() && (modifiers.ctrl && !modifiers.alt || modifiers.logo) {
                shortcuts.push(beside);
            }
        }
    }
    let kept = events.into_iter().enumerate().filter(|(index, _)| !shortcuts.contains(index));
    kept.map(|(_, event)| event).collect()
}

/// Collects miniquad's input callbacks as [`Event`]s.
struct Recorder(Vec<Event>);

impl EventHandler for Recorder {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.0.push(Event::Pointer(Vec2::new(x, y) / scale()));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.0.push(Event::Wheel((y / NOTCH).clamp(-1.0, 1.0)));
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

    fn char_event(&mut self, character: char, _: KeyMods, is_repeat: bool) {
        if !is_repeat {
            self.0.push(Event::Character(character));
        }
    }

    /// Miniquad reports a loss of focus under this name.
    fn window_minimized_event(&mut self) {
        self.0.push(Event::FocusLost);
    }
}

#[test]
fn a_shortcut_types_nothing_and_still_follows_the_layout() {
    for ctrl in [false, true] {
        let key = Event::KeyDown(KeyCode::Q, KeyMods { ctrl, ..KeyMods::default() });
        let mut events = vec![key, Event::Character('a')];
        events.rotate_left(usize::from(CHARACTER_COMES_FIRST));
        let events = interpret(&mut Keyboard::default(), events);
        assert!(events.iter().any(|it| matches!(it, Event::KeyDown(KeyCode::A, _))));
        assert_eq!(events.iter().any(|it| matches!(it, Event::Character('a'))), !ctrl);
    }
}
