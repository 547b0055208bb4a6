//! Views of a game.

use physics::{Aabb, Vec2};
use throng_demo::{Game, Team};

use crate::camera::Camera;
use crate::screen::screen;

/// The width of the opening view, in metres, and its least zoom, in pixels per metre.
const OPENING_WIDTH: f32 = 64.0;
const OPENING_ZOOM: f32 = 14.0;

/// Both armies and their homes.
pub fn whole_battle(game: &Game) -> Camera {
    let units = Team::ALL.into_iter().flat_map(|team| game.army(team));
    let [blue, red] = game.layout().homes;
    let homes = Aabb::new(blue, red).expanded(game.layout().home_radius + 4.0);
    let battle = units.fold(homes, |bounds, (_, at)| bounds.union(Aabb::around(at, 6.0)));
    let mut camera = Camera::overview(game.map().size().as_vec2(), screen());
    camera.zoom = Camera::overview(battle.size(), screen()).zoom;
    camera.look_at(battle.center());
    camera
}

/// The place with the most boxes, close enough to see single units.
pub fn opening(game: &Game) -> Camera {
    let mut camera = whole_battle(game);
    let zoom = (screen().size().x / OPENING_WIDTH).max(OPENING_ZOOM);
    if camera.zoom >= zoom {
        return camera;
    }
    camera.zoom = zoom;
    // The panels cover the rest of the window.
    let reach = 0.35 * camera.visible().size();
    let boxes = || game.layout().cargo.iter().map(|(_, pose)| pose.position);
    let boxes_near =
        |center: Vec2| boxes().filter(move |&at| (at - center).abs().cmplt(reach).all());
    if let Some(busiest) = boxes().max_by_key(|&at| boxes_near(at).count()) {
        camera.look_at(boxes_near(busiest).sum::<Vec2>() / boxes_near(busiest).count() as f32);
    }
    camera
}
