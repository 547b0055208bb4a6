//! What the mouse and the keys do.

pub mod clock;
mod edge_scroll;
pub mod events;
mod framing;
pub mod keyboard;
mod selection;

use macroquad::input::{KeyCode, MouseButton, is_key_down};
use macroquad::time::{get_frame_time, get_time};
use physics::{Aabb, Error, Vec2};
use throng_demo::{CargoId, Order, Team, UnitId};

use crate::camera::Camera;
use crate::platform::IS_BROWSER;
use crate::screen::screen;
use crate::session::{Mode, Session};
use clock::Clock;
use edge_scroll::EdgeScroll;
use events::Event;
use keyboard::DIGITS;
pub use selection::Selection;
use selection::{cargo_at, enemy_at, unit_at, units_in, units_like};

/// The bindings, as the help shows them.
pub const HELP: [(&str, &str); 21] = [
    ("Click or drag", "Select; with Shift, add"),
    ("Double-click", "Select all of that kind in view"),
    ("Ctrl + A", "Select the blue army"),
    ("Right click", "Move, attack, or carry a box home"),
    ("A, then click", "Attack-move"),
    ("P, then two clicks", "Push a box to a place"),
    ("S and H", "Stop, and hold position"),
    ("Shift + order", "Queue it"),
    ("Ctrl + 0 to 9", "Make a control group"),
    ("0 to 9", "Select a control group"),
    ("Arrows, edges", "Pan; so does a middle drag"),
    ("Home", "Show the whole battle"),
    ("Wheel", "Zoom"),
    ("Minimap", "Click to look, right click to move"),
    ("Space", "Pause"),
    ("Full stop", "Single step"),
    ("+ and -", "Speed"),
    ("C", "Colliders and contacts"),
    ("R", "Restart"),
    ("Tab", "Gallery"),
    ("Esc", if IS_BROWSER { "Close this; deselect" } else { "Close this; deselect; then quit" }),
];

/// A shorter drag is a click, and a click may miss by as much. In pixels.
pub const CLICK_SLOP: f32 = 5.0;
/// In pixels per second.
const PAN_SPEED: f32 = 900.0;
pub const ZOOM_PER_NOTCH: f32 = 1.18;
/// In seconds.
const DOUBLE_CLICK_TIME: f64 = 0.4;

/// What the controls ask of the main loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Request {
    Restart,
    Gallery,
    Game,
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

/// What the next click picks for an order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Targeting {
    AttackGoal,
    BoxToPush,
    PushGoal(CargoId),
}

/// A click on a unit.
struct Click {
    unit: UnitId,
    pixel: Vec2,
    time: f64,
}

/// The state of the user interface: the camera, the selection and the game speed.
pub struct Controls {
    pub camera: Camera,
    pub clock: Clock,
    pub selection: Selection,
    pub show_colliders: bool,
    pub show_help: bool,
    pub targeting: Option<Targeting>,
    /// When the player's first order ended the autopilot, in seconds.
    pub took_over_at: Option<f64>,
    is_summary_closed: bool,
    groups: [Selection; DIGITS.len()],
    edge_scroll: EdgeScroll,
    last_click: Option<Click>,
    pointer: Vec2,
    drag: Option<Drag>,
    shift: bool,
}

impl Controls {
    pub fn new(session: &Session, paused: bool, window: Aabb) -> Result<Self, Error> {
        // In a sandbox nothing moves until it is ordered to, so the armies matter more than the boxes.
        let is_sandbox = session.mode() == Mode::Sandbox;
        let frame = if is_sandbox { framing::whole_battle } else { framing::opening };
        Ok(Self {
            camera: frame(&session.game, window),
            clock: Clock::new(paused)?,
            selection: Selection::default(),
            show_colliders: false,
            show_help: false,
            targeting: None,
            groups: Default::default(),
            took_over_at: None,
            is_summary_closed: false,
            edge_scroll: EdgeScroll::default(),
            last_click: None,
            pointer: window.center(),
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

    /// Whether the match's summary is in view. The help takes its place while that is open.
    pub fn shows_summary(&self, session: &Session) -> bool {
        session.result.is_some() && !self.is_summary_closed && !self.show_help
    }

    /// Acts on this frame's input.
    pub fn read_input(&mut self, events: &[Event], session: &mut Session) -> Option<Request> {
        self.camera.viewport = screen();
        let held = |key| f32::from(is_key_down(key));
        let forward = Vec2::new(held(KeyCode::Right), held(KeyCode::Down));
        let back = Vec2::new(held(KeyCode::Left), held(KeyCode::Up));
        let mut direction = forward - back;
        if matches!(self.drag, None | Some(Drag::Select(_))) {
            direction += self.edge_scroll.advance(get_frame_time());
        }
        self.camera.pan(direction * PAN_SPEED * get_frame_time().min(0.1));

        let mut request = None;
        for &event in events {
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
                    self.shift = held.shift;
                    request = self.key(key, held.ctrl || held.logo, session).or(request);
                }
                Event::FocusLost => self.release_all(),
                Event::KeyUp(_) | Event::Character(_) => {}
            }
        }
        request
    }

    /// Forgets the keys and buttons that are held, for when their releases will go elsewhere.
    fn release_all(&mut self) {
        (self.shift, self.drag, self.edge_scroll) = Default::default();
    }

    fn order(&mut self, session: &mut Session, order: Order) {
        let (is_queued, mode) = (self.shift && order != Order::Stop, session.mode());
        session.order(self.selection.units(), order, is_queued);
        if session.mode() != mode {
            self.took_over_at = Some(get_time());
        }
    }

    fn key(&mut self, key: KeyCode, ctrl: bool, session: &mut Session) -> Option<Request> {
        match key {
            KeyCode::A if ctrl => {
                self.selection = Selection::default();
                let army = session.game.army(Team::Blue);
                self.selection.extend(army.into_iter().map(|(unit, _)| unit));
            }
            KeyCode::A | KeyCode::P if !self.selection.has_living(&session.game) => {}
            KeyCode::A => self.targeting = Some(Targeting::AttackGoal),
            KeyCode::P => self.targeting = Some(Targeting::BoxToPush),
            KeyCode::S => self.order(session, Order::Stop),
            KeyCode::H => self.order(session, Order::Hold),
            KeyCode::Home => self.camera = framing::whole_battle(&session.game, screen()),
            KeyCode::C => self.show_colliders ^= true,
            KeyCode::F1 | KeyCode::Slash => self.show_help ^= true,
            KeyCode::R => return Some(Request::Restart),
            KeyCode::Tab => {
                self.release_all();
                return Some(Request::Gallery);
            }
            KeyCode::Escape if self.shows_summary(session) => self.is_summary_closed = true,
            KeyCode::Escape if self.targeting.is_some() => self.targeting = None,
            KeyCode::Escape if self.show_help => self.show_help = false,
            KeyCode::Escape if self.selection.has_living(&session.game) => {
                self.selection = Selection::default()
            }
            KeyCode::Escape => return Some(Request::Quit),
            _ => match DIGITS.iter().position(|&digit| digit == key) {
                Some(group) if ctrl => self.groups[group].clone_from(&self.selection),
                Some(group) => self.selection.clone_from(&self.groups[group]),
                None => self.clock.handle_key(key),
            },
        }
        None
    }

    fn press(&mut self, button: MouseButton, session: &mut Session) {
        let minimap = self.camera.minimap();
        let on_minimap = minimap.viewport.contains_point(self.pointer);
        let point = if on_minimap { minimap } else { self.camera }.point_at(self.pointer);
        let cargo = cargo_at(&session.game, point).filter(|_| !on_minimap);
        let enemy = enemy_at(&session.game, &self.selection, point, CLICK_SLOP / self.camera.zoom);
        let attack = enemy.filter(|_| !on_minimap).map(Order::Attack);
        match (button, self.targeting.take()) {
            (MouseButton::Left, Some(Targeting::AttackGoal)) => {
                self.order(session, Order::AttackMove(point))
            }
            (MouseButton::Left, Some(Targeting::BoxToPush)) => {
                self.targeting = Some(cargo.map_or(Targeting::BoxToPush, Targeting::PushGoal));
            }
            (MouseButton::Left, Some(Targeting::PushGoal(cargo))) => {
                self.order(session, Order::Push(cargo, point))
            }
            (MouseButton::Right, Some(_)) => {}
            (MouseButton::Left, None) if on_minimap => {
                self.drag = Some(Drag::Minimap);
                self.camera.look_at(point);
            }
            (MouseButton::Left, None) => self.drag = Some(Drag::Select(point)),
            (MouseButton::Right, None) => {
                self.order(
                    session,
                    cargo.map(Order::Carry).or(attack).unwrap_or(Order::Move(point)),
                );
            }
            (MouseButton::Middle, targeting) => {
                (self.drag, self.targeting) = (Some(Drag::Pan), targeting)
            }
            (MouseButton::Unknown, _) => {}
        }
    }

    fn move_pointer(&mut self, pixel: Vec2) {
        match self.drag {
            Some(Drag::Minimap) => self.camera.look_at(self.camera.minimap().point_at(pixel)),
            Some(Drag::Pan) => self.camera.pan(self.pointer - pixel),
            Some(Drag::Select(_)) | None => {}
        }
        self.edge_scroll.move_pointer(self.pointer, pixel, screen());
        self.pointer = pixel;
    }

    fn end_drag(&mut self, session: &Session) {
        let Some(Drag::Select(start)) = self.drag.take() else { return };
        if !self.shift {
            self.selection = Selection::default();
        }
        let (end, slop) = (self.camera.point_at(self.pointer), CLICK_SLOP / self.camera.zoom);
        let (game, teams) = (&session.game, session.player_teams());
        if start.distance(end) >= slop {
            return self.selection.extend(units_in(game, teams, Aabb::new(start, end)));
        }
        let clicked = unit_at(game, teams, end, slop);
        // The first click's unit counts, as it may have walked away from under the second.
        let first = self.last_click.take().filter(|click| {
            get_time() - click.time < DOUBLE_CLICK_TIME
                && click.pixel.distance(self.pointer) < CLICK_SLOP
        });
        if let Some(first) = first {
            return self.selection.extend(units_like(game, first.unit, self.camera.visible()));
        }
        self.last_click = clicked.map(|unit| Click { unit, pixel: self.pointer, time: get_time() });
        self.selection.extend(clicked);
    }
}

#[test]
fn escape_closes_the_summary_before_it_deselects_or_quits() {
    let session = &mut Session::played_out(throng_demo::Setup::new(20, 1));
    let mut controls =
        Controls::new(session, false, Aabb::new(Vec2::ZERO, [640.0, 480.0])).unwrap();
    let survivors = Team::ALL.into_iter().flat_map(|team| session.game.army(team));
    controls.selection.extend(survivors.map(|(unit, _)| unit));
    controls.show_help = true;
    // After each press: whether the summary shows, units are selected, and the program quits.
    for expected in
        [[true, true, false], [false, true, false], [false, false, false], [false, false, true]]
    {
        let quits = controls.key(KeyCode::Escape, false, session) == Some(Request::Quit);
        let has_selection = controls.selection.has_living(&session.game);
        assert_eq!([controls.shows_summary(session), has_selection, quits], expected);
    }
}
