//! Draws the game. It reads the game's state and changes nothing.

mod bridges;
mod colliders;
mod hud;
mod markers;
mod minimap;
pub mod palette;
mod picture;
pub mod sprites;
mod terrain;
mod text;

use macroquad::window::clear_background;
use throng_demo::Game;

use crate::Result;
use crate::controls::Controls;
use crate::session::Session;
use hud::Hud;
use picture::{Picture, View};
use sprites::{Sprite, SpritePainter};
use terrain::TerrainPainter;

pub struct Renderer {
    terrain: TerrainPainter,
    painter: SpritePainter,
    hud: Hud,
    picture: Picture,
    /// What is drawn over the game: the colliders, the orders' markers, and the selection box or the
    /// attack-move reticle.
    overlay: Vec<Sprite>,
}

impl Renderer {
    pub fn new(game: &Game) -> Result<Self> {
        Ok(Self {
            terrain: TerrainPainter::new(game.map())?,
            painter: SpritePainter::new()?,
            hud: Hud::new()?,
            picture: Picture::default(),
            overlay: Vec::new(),
        })
    }

    /// Lists the frame's sprites.
    pub fn prepare(&mut self, game: &Game, controls: &Controls) {
        let Controls { camera, clock, selection, .. } = controls;
        self.picture.compose(game, &View { camera, alpha: clock.alpha(), selection });

        self.overlay.clear();
        if controls.show_colliders {
            colliders::colliders(&mut self.overlay, game.physics(), camera);
        }
        markers::markers(&mut self.overlay, &game.legs(selection.units()), camera);
        if let Some(bounds) = controls.selection_box() {
            let fill = palette::with_opacity(palette::ORDER, 40);
            self.overlay.push(Sprite::rectangle(bounds, fill).rim(1.5, palette::ORDER));
        }
        if controls.targeting.is_some() {
            let fill = palette::with_opacity(palette::FIRE, 110);
            let reticle = Sprite::circle(controls.pointer(), 14.0, fill);
            self.overlay.push(reticle.rim(2.5, palette::PANEL));
        }
    }

    /// Draws the prepared frame.
    pub fn present(&self, session: &Session, controls: &Controls) {
        let Self { terrain, painter, hud, picture, overlay } = self;
        clear_background(palette::BACKDROP.into());
        terrain.paint(&controls.camera);
        painter.paint(&picture.ground.bodies);
        painter.paint(&picture.ground.foreground);
        hud.paint_labels(painter, &picture.labels);
        painter.paint(&picture.upper.bodies);
        painter.paint(&picture.upper.foreground);
        painter.paint(overlay);
        terrain.paint(&controls.camera.minimap());
        painter.paint(&picture.minimap);
        hud.paint(painter, session, controls, picture);
    }
}
