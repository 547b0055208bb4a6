//! What the minimap shows over its terrain.

use physics::{Aabb, Vec2};
use throng_demo::actors::{Cargo, Pose, Unit};
use throng_demo::{Game, Team};

use super::palette;
use super::sprites::Sprite;
use crate::camera::Camera;

/// More dots than this would only cover each other.
const MAX_DOTS: usize = 5000;

/// In pixels.
const FRAME_WIDTH: f32 = 5.0;

pub fn minimap(sprites: &mut Vec<Sprite>, game: &Game, view: &Camera) {
    let minimap = view.minimap();
    let dot = |pose: &Pose, color| {
        Sprite::new(minimap.pixel_of(pose.current().position), Vec2::splat(0.9), color)
    };
    for bounds in game.map().bridges().iter().map(|bridge| bridge.bounds()) {
        let bounds = Aabb::new(minimap.pixel_of(bounds.min), minimap.pixel_of(bounds.max));
        sprites.push(Sprite::rectangle(bounds, palette::PLANKS[0]));
    }
    for (team, home) in Team::ALL.into_iter().zip(game.layout().homes) {
        let radius = (game.layout().home_radius * minimap.zoom).max(4.0);
        let ring = Sprite::circle(minimap.pixel_of(home), radius, palette::CLEAR);
        sprites.push(ring.rim(1.5, palette::team(team)));
    }
    let entities = game.entities();
    let stride = (entities.len() as usize).div_ceil(MAX_DOTS).max(1);
    for (unit, pose) in entities.query::<(&Unit, &Pose)>().iter().step_by(stride) {
        sprites.push(dot(pose, palette::team(unit.team())));
    }
    for pose in &mut entities.query::<&Pose>().with::<&Cargo>() {
        sprites.push(dot(pose, palette::CARGO));
    }

    let frame = Sprite::rectangle(minimap.viewport.expanded(FRAME_WIDTH), palette::CLEAR);
    sprites.push(frame.rounded(FRAME_WIDTH).rim(FRAME_WIDTH, palette::PANEL));

    let corner = |point| minimap.pixel_of(point).clamp(minimap.viewport.min, minimap.viewport.max);
    let in_view = Aabb::new(corner(view.visible().min), corner(view.visible().max));
    sprites.push(Sprite::rectangle(in_view, palette::CLEAR).rim(1.5, palette::TEXT));
}
