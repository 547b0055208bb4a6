//! What the mouse and the keys do.

pub mod clock;
pub mod events;
mod selection;

use macroquad::input::{KeyCode, MouseButton, is_key_down, is_quit_requested};
use macroquad::time::get_frame_time;
use physics::{Aabb, Error, Vec2};
use throng_demo::{Game, Order, Team};

use crate::camera::{Camera, screen};
use crate::session::Session;
use clock::Clock;
use events::{Event, Events};
pub use selection::Selection;
use selection::{cargo_at, unit_at, units_in};

/// The bindings, as the help shows them.
pub const HELP: [(&str, &str); 18] = [
    ("Click or drag", "Select; with Shift, add"),
    ("Ctrl + A", "Select the blue army"),
    ("Right click", "Move, or carry a box home"),
    ("A, then click", "Attack-move"),
    ("S and H", "Stop, and hold position"),
    ("Shift + order", "Queue it"),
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
    /// Drags a selection box from this point of the world.
    Select(Vec2),
    Minimap,
    Pan,
}

/// The state of the user interface: the camera, the selection and the game speed.
pub struct Controls {
    pub camera: Camera,
    pub clock: Clock,
    pub selection: Selection,
    pub show_colliders: bool,
    pub show_help: bool,
    /// Whether the next click is the goal of an attack-move.
    pub is_targeting: bool,
    groups: [Selection; DIGITS.len()],
    events: Events,
    pointer: Vec2,
    drag: Option<Drag>,
    shift: bool,
}

impl Controls {
    /// Starts with both armies and their homes in view.
    pub fn new(game: &Game, paused: bool) -> Result<Self, Error> {
        let units = Team::ALL.into_iter().flat_map(|team| game.army(team));
        let [blue, red] = game.layout().homes;
        let homes = Aabb::new(blue, red).expanded(game.layout().home_radius + 4.0);
        let battle = units.fold(homes, |bounds, (_, at)| bounds.union(Aabb::around(at, 6.0)));
        let mut camera = Camera::overview(game.map().size().as_vec2(), screen());
        camera.zoom = Camera::overview(battle.size(), screen()).zoom;
        camera.look_at(battle.center());
        Ok(Self {
            camera,
            clock: Clock::new(paused)?,
            selection: Selection::default(),
            show_colliders: false,
            show_help: false,
            is_targeting: false,
            groups: Default::default(),
            events: Events::subscribe(),
            pointer: screen().center(),
            drag: None,
            shift: false,
        })
    }

    /// Where the pointer is, in pixels.
    pub fn pointer(&self) -> Vec2 {
        self.pointer
    }

    /// The box being dragged out, in pixels.
    pub fn selection_box(&self) -> Option<Aabb> {
        let Some(Drag::Select(start)) = self.drag else { return None };
        Some(Aabb::new(self.camera.pixel_of(start), self.pointer))
    }

    /// Acts on this frame's input.
    pub fn read_input(&mut self, session: &mut Session) -> Option<Request> {
        self.camera.viewport = screen();
        let held = |key| f32::from(is_key_down(key));
        let forward = Vec2::new(held(KeyCode::Right), held(KeyCode::Down));
        let back = Vec2::new(held(KeyCode::Left), held(KeyCode::Up));
        self.camera.pan((forward - back) * PAN_SPEED * get_frame_time());

        let mut request = is_quit_requested().then_some(Request::Quit);
        for event in self.events.take() {
            match event {
                Event::Pointer(pixel) => self.move_pointer(pixel),
                Event::Press(button) => self.press(button, session),
                Event::Release(MouseButton::Right) => {}
                Event::Release(_) => self.end_drag(session),
                Event::Wheel(notches) => {
                    self.camera.zoom_about(self.pointer, ZOOM_PER_NOTCH.powf(notches));
                }
                Event::KeyDown(KeyCode::LeftShift | KeyCode::RightShift, _) => self.shift = true,
                Event::KeyUp(KeyCode::LeftShift | KeyCode::RightShift) => self.shift = false,
                Event::KeyDown(key, held) => {
                    request = self.key(key, held.ctrl, session).or(request)
                }
                Event::KeyUp(_) => {}
            }
        }
        request
    }

    fn key(&mut self, key: KeyCode, ctrl: bool, session: &mut Session) -> Option<Request> {
        match key {
            KeyCode::A if ctrl => {
                self.selection = Selection::default();
                let army = session.game.army(Team::Blue);
                self.selection.extend(army.into_iter().map(|(unit, _)| unit));
            }
            KeyCode::A => self.is_targeting = !self.selection.units().is_empty(),
            KeyCode::S => session.order(self.selection.units(), Order::Stop, false),
            KeyCode::H => session.order(self.selection.units(), Order::Hold, self.shift),
            KeyCode::Space => self.clock.paused ^= true,
            KeyCode::Period => self.clock.single_step(),
            KeyCode::Equal | KeyCode::KpAdd => self.clock.scale_speed(2.0),
            KeyCode::Minus | KeyCode::KpSubtract => self.clock.scale_speed(0.5),
            KeyCode::C => self.show_colliders ^= true,
            KeyCode::F1 | KeyCode::Slash => self.show_help ^= true,
            KeyCode::R => {
                (self.selection, self.groups) = Default::default();
                return Some(Request::Restart);
            }
            KeyCode::Tab => {
                // The gallery will consume the release events of any key or button that is held
                // now.
                (self.shift, self.drag) = (false, None);
                return Some(Request::Gallery);
            }
            KeyCode::Escape if self.is_targeting => self.is_targeting = false,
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

    fn press(&mut self, button: MouseButton, session: &mut Session) {
        let minimap = self.camera.minimap();
        let on_minimap = minimap.viewport.contains_point(self.pointer);
        let point = if on_minimap { minimap } else { self.camera }.point_at(self.pointer);
        let (units, was_targeting) =
            (self.selection.units(), std::mem::take(&mut self.is_targeting));
        match button {
            MouseButton::Left if was_targeting => {
                session.order(units, Order::AttackMove(point), self.shift);
            }
            MouseButton::Right if was_targeting => {}
            MouseButton::Left if on_minimap => {
                self.drag = Some(Drag::Minimap);
                self.camera.look_at(point);
            }
            MouseButton::Left => self.drag = Some(Drag::Select(point)),
            MouseButton::Middle => self.drag = Some(Drag::Pan),
            MouseButton::Right => {
                let cargo = cargo_at(&session.game, point).filter(|_| !on_minimap);
                session.order(units, cargo.map_or(Order::Move(point), Order::Carry), self.shift);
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

    fn end_drag(&mut self, session: &Session) {
        let Some(Drag::Select(start)) = self.drag.take() else { return };
        if !self.shift {
            self.selection = Selection::default();
        }
        let (end, slop) = (self.camera.point_at(self.pointer), CLICK_SLOP / self.camera.zoom);
        let (game, teams) = (&session.game, session.player_teams());
        if start.distance(end) < slop {
            self.selection.extend(unit_at(game, teams, end, slop));
        } else {
            self.selection.extend(units_in(game, teams, Aabb::new(start, end)));
        }
    }
}
