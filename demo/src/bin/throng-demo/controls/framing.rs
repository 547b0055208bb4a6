//! Views of a game.

use physics::{Aabb, Vec2};
use throng_demo::Game;
use throng_demo::actors::{Cargo, Pose, Unit};

use crate::camera::Camera;

/// The width of the opening view, in metres, and its least zoom, in pixels per metre.
const OPENING_WIDTH: f32 = 64.0;
const OPENING_ZOOM: f32 = 14.0;

/// The heights of the strips that the score bar and a caption cover, at the top and the bottom, in pixels.
const COVERED: [f32; 2] = [70.0, 110.0];

/// Both armies, their homes and the boxes, between the score bar and the caption.
pub fn whole_battle(game: &Game, window: Aabb) -> Camera {
    let mut pieces = game.entities().query::<&Pose>().with::<hecs::Or<&Unit, &Cargo>>();
    let places = pieces.iter().map(|pose| pose.current().position);
    let [blue, red] = game.layout().homes;
    let homes = Aabb::new(blue, red).expanded(game.layout().home_radius + 4.0);
    let battle = places.fold(homes, |bounds, at| bounds.union(Aabb::around(at, 3.0)));
    let [top, bottom] = COVERED.map(|height| Vec2::Y * height.min(0.25 * window.size().y));
    let clear = Aabb::new(window.min + top, window.max - bottom);
    let mut camera = Camera::overview(game.map().size().as_vec2(), window);
    camera.zoom = Camera::overview(battle.size(), clear).zoom;
    camera.look_at(battle.center() + (window.center() - clear.center()) / camera.zoom);
    camera
}

/// The place with the most boxes, close enough to see single units.
pub fn opening(game: &Game, window: Aabb) -> Camera {
    let mut camera = whole_battle(game, window);
    let zoom = (window.size().x / OPENING_WIDTH).max(OPENING_ZOOM);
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

#[test]
fn the_whole_battle_has_no_box_under_the_score_bar() {
    for (units, seed, size) in
        [(20, 1, [640.0, 480.0]), (300, 2, [1440.0, 810.0]), (60, 3, [1920.0, 500.0])]
    {
        let game = Game::new(&throng_demo::Setup::new(units, seed)).unwrap();
        let camera = whole_battle(&game, Aabb::new(Vec2::ZERO, size));
        for (weight, pose) in &game.layout().cargo {
            let reach = std::f32::consts::SQRT_2 * weight.half_side() * camera.zoom;
            let y = camera.pixel_of(pose.position).y;
            // The bar ends 67 pixels down.
            assert!(y - reach > 67.0 && y + reach < size[1], "{units} units: {y}");
        }
    }
}
