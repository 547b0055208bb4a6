//! The drawing tick. It reads the game and changes nothing.

mod actors;
mod colliders;
pub mod hud;
mod minimap;
pub mod palette;
pub mod sprites;
mod terrain;

use macroquad::window::clear_background;
use throng_demo::Game;

use crate::Result;
use crate::controls::Controls;
use crate::report::Timings;
use hud::Hud;
use sprites::{Sprite, SpritePainter};
use terrain::TerrainPainter;

pub struct Renderer {
    terrain: TerrainPainter,
    painter: SpritePainter,
    hud: Hud,
    field_sprites: Vec<Sprite>,
    minimap_sprites: Vec<Sprite>,
}

impl Renderer {
    pub fn new(game: &Game) -> Result<Self> {
        Ok(Self {
            terrain: TerrainPainter::new(game.map())?,
            painter: SpritePainter::new()?,
            hud: Hud::new()?,
            field_sprites: Vec::new(),
            minimap_sprites: Vec::new(),
        })
    }

    /// Lists the frame's sprites. This is all of the work that grows with the armies.
    pub fn prepare(&mut self, game: &Game, controls: &Controls) {
        let sprites = &mut self.field_sprites;
        sprites.clear();
        if controls.show_colliders {
            colliders::colliders(sprites, game.stage().physics(), &controls.camera);
        } else {
            actors::units(sprites, game, controls);
            actors::props(sprites, game, controls);
        }
        actors::goals(sprites, game, controls);
        if let Some(bounds) = controls.selection_box() {
            let wash = palette::with_opacity(palette::ORDER, 40);
            sprites.push(Sprite::rectangle(bounds, wash).rim(1.5, palette::ORDER));
        }

        self.minimap_sprites.clear();
        minimap::minimap(&mut self.minimap_sprites, game, &controls.camera);
    }

    /// Draws the prepared frame.
    pub fn present(&self, game: &Game, controls: &Controls, timings: &Timings) {
        clear_background(palette::BACKDROP.into());
        self.terrain.paint(&controls.camera);
        self.painter.paint(&self.field_sprites);
        self.terrain.paint(&controls.camera.minimap());
        self.painter.paint(&self.minimap_sprites);
        self.hud.paint(&self.painter, game, controls, timings);
    }
}
