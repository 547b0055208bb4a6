//! What the mouse and the keys do.

pub mod clock;
pub mod events;
mod selection;

use macroquad::input::{KeyCode, MouseButton, is_key_down, is_quit_requested};
use macroquad::time::get_frame_time;
use physics::{Aabb, Error, Vec2};
use throng_demo::{Game, Order, Team};

use crate::camera::{Camera, screen};
use clock::Clock;
use events::{Event, Events};
use selection::{Selection, unit_at, units_in};

/// The bindings, as the help shows them.
pub const HELP: [(&str, &str); 16] = [
    ("Click or drag", "Select; with Shift, add"),
    ("Ctrl + A", "Select the blue army"),
    ("Right click", "Move; with Shift, queue"),
    ("S", "Stop"),
    ("Ctrl + 0 to 9", "Make a control group"),
    ("0 to 9", "Select a control group"),
    ("Arrows, middle drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Minimap", "Click to look, right click to move"),
    ("Space", "Pause"),
    ("Full stop", "Single step"),
    ("+ and -", "Speed"),
    ("C", "Colliders and contacts"),
    ("R", "Restart"),
    ("Tab", "Gallery"),
    ("Esc", "Quit"),
];

const DIGITS: [KeyCode; 10] = {
    use KeyCode::{Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9};
    [Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9]
};

/// A shorter drag is a click, and a click may miss by as much. In pixels.
const CLICK_SLOP: f32 = 5.0;
/// In pixels per second.
const PAN_SPEED: f32 = 900.0;
const ZOOM_PER_NOTCH: f32 = 1.18;

/// What the controls ask of the main loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Request {
    Restart,
    Gallery,
    Quit,
}

/// What moving the pointer does while a button is held.
#[derive(Clone, Copy)]
enum Drag {
    /// Stretches a box from this point of the world.
    Select(Vec2),
    Minimap,
    Pan,
}

/// The player's side of the game: the view, the selection and the pace.
pub struct Controls {
    pub camera: Camera,
    pub clock: Clock,
    pub selection: Selection,
    pub show_colliders: bool,
    pub show_help: bool,
    groups: [Selection; DIGITS.len()],
    events: Events,
    pointer: Vec2,
    drag: Option<Drag>,
    shift: bool,
}

impl Controls {
    /// Starts with both armies in view.
    pub fn new(game: &Game, paused: bool) -> Result<Self, Error> {
        let units = Team::ALL.into_iter().flat_map(|team| game.army(team));
        let battle = units.fold(Aabb::around(game.center(), 16.0), |bounds, (_, position)| {
            bounds.union(Aabb::around(position, 6.0))
        });
        let mut camera = Camera::overview(game.map().size().as_vec2(), screen());
        camera.zoom = Camera::overview(battle.size(), screen()).zoom;
        camera.look_at(battle.center());
        Ok(Self {
            camera,
            clock: Clock::new(paused)?,
            selection: Selection::default(),
            show_colliders: false,
            show_help: false,
            groups: Default::default(),
            events: Events::subscribe(),
            pointer: screen().center(),
            drag: None,
            shift: false,
        })
    }

    /// The box being dragged out, in pixels.
    pub fn selection_box(&self) -> Option<Aabb> {
        let Some(Drag::Select(start)) = self.drag else { return None };
        Some(Aabb::new(self.camera.pixel_of(start), self.pointer))
    }

    /// Acts on this frame's input.
    pub fn read_input(&mut self, game: &mut Game) -> Option<Request> {
        self.camera.viewport = screen();
        let held = |key| f32::from(is_key_down(key));
        let forward = Vec2::new(held(KeyCode::Right), held(KeyCode::Down));
        let back = Vec2::new(held(KeyCode::Left), held(KeyCode::Up));
        self.camera.pan((forward - back) * PAN_SPEED * get_frame_time());

        let mut request = is_quit_requested().then_some(Request::Quit);
        for event in self.events.take() {
            match event {
                Event::Pointer(pixel) => self.move_pointer(pixel),
                Event::Press(button) => self.press(button, game),
                Event::Release(MouseButton::Right) => {}
                Event::Release(_) => self.end_drag(game),
                Event::Wheel(notches) => {
                    self.camera.zoom_about(self.pointer, ZOOM_PER_NOTCH.powf(notches));
                }
                Event::KeyDown(KeyCode::LeftShift | KeyCode::RightShift, _) => self.shift = true,
                Event::KeyUp(KeyCode::LeftShift | KeyCode::RightShift) => self.shift = false,
                Event::KeyDown(key, held) => request = self.key(key, held.ctrl, game).or(request),
                Event::KeyUp(_) => {}
            }
        }
        request
    }

    fn key(&mut self, key: KeyCode, ctrl: bool, game: &mut Game) -> Option<Request> {
        match key {
            KeyCode::A if ctrl => {
                self.selection = Selection::default();
                self.selection.extend(game.army(Team::Blue).into_iter().map(|(unit, _)| unit));
            }
            KeyCode::S => game.order(self.selection.units(), Order::Stop),
            KeyCode::Space => self.clock.paused ^= true,
            KeyCode::Period => self.clock.single_step(),
            KeyCode::Equal | KeyCode::KpAdd => self.clock.scale_speed(2.0),
            KeyCode::Minus | KeyCode::KpSubtract => self.clock.scale_speed(0.5),
            KeyCode::C => self.show_colliders ^= true,
            KeyCode::H | KeyCode::F1 => self.show_help ^= true,
            KeyCode::R => {
                (self.selection, self.groups) = Default::default();
                return Some(Request::Restart);
            }
            KeyCode::Tab => return Some(Request::Gallery),
            KeyCode::Escape if self.show_help => self.show_help = false,
            KeyCode::Escape => return Some(Request::Quit),
            _ => match DIGITS.iter().position(|&digit| digit == key) {
                Some(group) if ctrl => self.groups[group].clone_from(&self.selection),
                Some(group) => self.selection.clone_from(&self.groups[group]),
                None => {}
            },
        }
        None
    }

    fn press(&mut self, button: MouseButton, game: &mut Game) {
        let minimap = self.camera.minimap();
        let on_minimap = minimap.viewport.contains_point(self.pointer);
        let point = if on_minimap { minimap } else { self.camera }.point_at(self.pointer);
        match button {
            MouseButton::Left if on_minimap => {
                self.drag = Some(Drag::Minimap);
                self.camera.look_at(point);
            }
            MouseButton::Left => self.drag = Some(Drag::Select(point)),
            MouseButton::Middle => self.drag = Some(Drag::Pan),
            MouseButton::Right => {
                let order = if self.shift { Order::QueueMove } else { Order::Move };
                game.order(self.selection.units(), order(point));
            }
            MouseButton::Unknown => {}
        }
    }

    fn move_pointer(&mut self, pixel: Vec2) {
        match self.drag {
            Some(Drag::Minimap) => self.camera.look_at(self.camera.minimap().point_at(pixel)),
            Some(Drag::Pan) => self.camera.pan(self.pointer - pixel),
            Some(Drag::Select(_)) | None => {}
        }
        self.pointer = pixel;
    }

    fn end_drag(&mut self, game: &Game) {
        let Some(Drag::Select(start)) = self.drag.take() else { return };
        if !self.shift {
            self.selection = Selection::default();
        }
        let (end, slop) = (self.camera.point_at(self.pointer), CLICK_SLOP / self.camera.zoom);
        if start.distance(end) < slop {
            self.selection.extend(unit_at(game, end, slop));
        } else {
            self.selection.extend(units_in(game, Aabb::new(start, end)));
        }
    }
}
