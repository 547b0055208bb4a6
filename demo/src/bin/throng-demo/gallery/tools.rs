//! What the left button does to a scene.

use egui::Ui;
use macroquad::time::get_time;
use physics::{Error, Vec2};
use throng_scenes::{Hand, Piece, Show};

use super::settings::slider;

/// A wall that is drawn gets a new piece after this many metres.
const WALL_PIECE: f32 = 1.0;
const FLASH_SECONDS: f64 = 0.4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Drag,
    Spawn,
    Wall,
    Blast,
    Erase,
}

/// In the order of their keys, from 1, with a name and a hint.
pub const TOOLS: [(Tool, &str, &str); 5] = [
    (Tool::Drag, "Drag", "Drag a body to pull it, or elsewhere to pan"),
    (Tool::Spawn, "Spawn", "Click or drag to fill the free places"),
    (Tool::Wall, "Wall", "Drag to draw a wall"),
    (Tool::Blast, "Blast", "Click to set off a blast"),
    (Tool::Erase, "Erase", "Drag over what you have added"),
];

const PIECES: [(Piece, &str); 4] =
    [(Piece::Unit(0), "Blue"), (Piece::Unit(1), "Red"), (Piece::Box, "Box"), (Piece::Ball, "Ball")];

/// What goes on while the button is held.
enum Stroke {
    Pull(Hand),
    Spawn,
    /// The wall has been built up to this point.
    Wall {
        end: Vec2,
        has_pieces: bool,
    },
    /// The eraser was last at this point.
    Erase(Vec2),
}

pub struct Tools {
    pub tool: Tool,
    piece: Piece,
    /// In metres.
    brush_radius: f32,
    blast_radius: f32,
    /// In m/s.
    blast_speed: f32,
    stroke: Option<Stroke>,
    /// Where the last blast was, and when, in seconds.
    last_blast: Option<(Vec2, f64)>,
}

impl Tools {
    /// Sized to suit the scene.
    pub fn new(show: &Show) -> Self {
        let size = show.view().size().max_element();
        Self {
            tool: if show.exhibit().name == "maze" { Tool::Wall } else { Tool::Drag },
            piece: if show.world().gravity() == Vec2::ZERO { Piece::Unit(0) } else { Piece::Box },
            brush_radius: (0.025 * size).clamp(0.5, 20.0),
            blast_radius: (0.12 * size).clamp(2.0, 50.0),
            blast_speed: 20.0,
            stroke: None,
            last_blast: None,
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for (key, (tool, name, _)) in (1..).zip(TOOLS) {
                ui.selectable_value(&mut self.tool, tool, name).on_hover_text(format!("Key {key}"));
            }
        });
        ui.weak(TOOLS[self.tool as usize].2);
        if self.tool == Tool::Spawn {
            ui.horizontal(|ui| {
                for (piece, name) in PIECES {
                    ui.radio_value(&mut self.piece, piece, name);
                }
            });
        }
        let radius =
            |value, range| slider(value, range, "Radius, m").logarithmic(true).max_decimals(1);
        match self.tool {
            Tool::Spawn | Tool::Erase => drop(ui.add(radius(&mut self.brush_radius, 0.5..=20.0))),
            Tool::Blast => {
                ui.add(radius(&mut self.blast_radius, 1.0..=50.0));
                ui.add(slider(&mut self.blast_speed, 1.0..=50.0, "Speed, m/s").fixed_decimals(0));
            }
            Tool::Drag | Tool::Wall => {}
        }
    }

    /// The radius that the tool acts within, in metres.
    pub fn reach(&self) -> Option<f32> {
        match self.tool {
            Tool::Drag => None,
            Tool::Wall => Some(0.25),
            Tool::Spawn | Tool::Erase => Some(self.brush_radius),
            Tool::Blast => Some(self.blast_radius),
        }
    }

    /// The centre and radius of a recent blast, and how far its flash has faded, from 0 to 1.
    pub fn flash(&self) -> Option<(Vec2, f32, f32)> {
        let (center, time) = self.last_blast?;
        let faded = ((get_time() - time) / FLASH_SECONDS) as f32;
        (faded < 1.0).then_some((center, self.blast_radius, faded))
    }

    /// Returns whether the tool found something to do. A drag may miss a body by `slop` metres.
    pub fn press(&mut self, show: &mut Show, point: Vec2, slop: f32) -> Result<bool, Error> {
        self.stroke = match self.tool {
            Tool::Drag => Hand::grab(show.world_mut(), point, slop)?.map(Stroke::Pull),
            Tool::Spawn => Some(Stroke::Spawn),
            Tool::Wall => Some(Stroke::Wall { end: point, has_pieces: false }),
            Tool::Erase => Some(Stroke::Erase(point)),
            Tool::Blast => {
                self.last_blast = Some((point, get_time()));
                return show.blast(point, self.blast_radius, self.blast_speed).map(|()| true);
            }
        };
        self.move_to(show, point)?;
        Ok(self.stroke.is_some())
    }

    pub fn move_to(&mut self, show: &mut Show, point: Vec2) -> Result<(), Error> {
        match &mut self.stroke {
            Some(Stroke::Pull(hand)) => hand.move_to(show.world_mut(), point)?,
            Some(Stroke::Spawn) => drop(show.spawn(self.piece, point, self.brush_radius)?),
            Some(Stroke::Wall { end, has_pieces }) => {
                while end.distance(point) >= WALL_PIECE {
                    let next = end.move_towards(point, WALL_PIECE);
                    show.build_wall(*end, next)?;
                    (*end, *has_pieces) = (next, true);
                }
            }
            Some(Stroke::Erase(last)) => {
                let steps = (last.distance(point) / self.brush_radius) as u32 + 1;
                for step in 1..=steps {
                    show.erase(last.lerp(point, step as f32 / steps as f32), self.brush_radius)?;
                }
                *last = point;
            }
            None => {}
        }
        Ok(())
    }

    pub fn release(&mut self, show: &mut Show, point: Vec2) -> Result<(), Error> {
        match self.stroke.take() {
            Some(Stroke::Pull(hand)) => hand.release(show.world_mut()),
            Some(Stroke::Wall { end, has_pieces }) if end != point || !has_pieces => {
                show.build_wall(end, point)
            }
            _ => Ok(()),
        }
    }
}
