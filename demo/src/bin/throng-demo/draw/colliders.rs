//! The engine's own view of the world: its shapes and contacts, as outlines.

use physics::{DebugDraw, DrawOptions, DrawRole, Vec2, World};

use super::palette::{self, Rgba};
use super::sprites::Sprite;
use crate::camera::Camera;

/// In pixels.
const LINE_WIDTH: f32 = 1.2;

pub fn colliders(sprites: &mut Vec<Sprite>, world: &World, camera: &Camera) {
    // The engine's colours are meant for a dark background.
    sprites.push(Sprite::rectangle(camera.viewport, palette::PANEL));
    let options = DrawOptions::default().bounds(camera.visible()).contacts(true);
    world.draw(&mut Outliner { sprites, camera }, &options);
}

/// Turns the engine's debug drawing into outline sprites.
struct Outliner<'a> {
    sprites: &'a mut Vec<Sprite>,
    camera: &'a Camera,
}

impl DebugDraw for Outliner<'_> {
    fn circle(&mut self, center: Vec2, radius: f32, role: DrawRole) {
        let (center, radius) = (self.camera.pixel_of(center), radius * self.camera.zoom);
        self.sprites
            .push(Sprite::circle(center, radius, palette::CLEAR).rim(LINE_WIDTH, color(role)));
    }

    fn polygon(&mut self, vertices: &[Vec2], radius: f32, role: DrawRole) {
        let radius = (radius * self.camera.zoom).max(0.5 * LINE_WIDTH);
        for (&a, &b) in vertices.iter().zip(vertices.iter().cycle().skip(1)) {
            let (a, b) = (self.camera.pixel_of(a), self.camera.pixel_of(b));
            self.sprites.push(Sprite::capsule(a, b, radius, color(role)));
        }
    }

    fn segment(&mut self, a: Vec2, b: Vec2, role: DrawRole) {
        let (a, b) = (self.camera.pixel_of(a), self.camera.pixel_of(b));
        self.sprites.push(Sprite::capsule(a, b, 0.5 * LINE_WIDTH, color(role)));
    }

    fn point(&mut self, at: Vec2, role: DrawRole) {
        let radius = (0.1 * self.camera.zoom).clamp(0.7, 4.0);
        self.sprites.push(Sprite::circle(self.camera.pixel_of(at), radius, color(role)));
    }
}

fn color(role: DrawRole) -> Rgba {
    let [r, g, b] = role.rgb();
    [r, g, b, u8::MAX]
}
