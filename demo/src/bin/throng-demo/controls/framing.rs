//! Views of a game.

use std::f32::consts::SQRT_2;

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
    let mut camera = Camera::overview(game.map().size().as_vec2(), window);
    camera.zoom = Camera::overview(battle.size(), uncovered(window)).zoom;
    centered_on(battle.center(), camera)
}

/// The whole battle if single units can be seen in it, or else a close view of the place with the
/// most boxes.
pub fn opening(game: &Game, window: Aabb) -> Camera {
    let mut camera = whole_battle(game, window);
    if camera.zoom >= OPENING_ZOOM {
        return camera;
    }
    camera.zoom = (window.size().x / OPENING_WIDTH).max(OPENING_ZOOM);
    // Panels cover the sides of the window too.
    let reach = Vec2::new(0.35, 0.5) * uncovered(window).size() / camera.zoom;
    let boxes = || game.layout().cargo.iter().map(|(_, pose)| pose.position);
    let boxes_near =
        |center: Vec2| boxes().filter(move |&at| (at - center).abs().cmplt(reach).all());
    let Some(busiest) = boxes().max_by_key(|&at| boxes_near(at).count()) else { return camera };
    let middle = boxes_near(busiest).sum::<Vec2>() / boxes_near(busiest).count() as f32;
    // Of the views a little higher and lower, take the nearest that hides the fewest boxes.
    let shifts = (0..=20).flat_map(|step| [-0.05, 0.05].map(|it| it * step as f32 * reach.y));
    let views = shifts.map(|shift| centered_on(middle + Vec2::Y * shift, camera));
    views.min_by_key(|view| boxes_under_score_bar(game, view)).unwrap_or(camera)
}

/// How many boxes start in the strip at the top of the view.
fn boxes_under_score_bar(game: &Game, camera: &Camera) -> usize {
    let window = camera.viewport;
    let strip = Aabb::new(window.min, window.max.with_y(uncovered(window).min.y));
    let bounds = game.layout().cargo.iter().map(|(weight, pose)| {
        Aabb::around(camera.pixel_of(pose.position), SQRT_2 * weight.half_side() * camera.zoom)
    });
    bounds.filter(|it| it.overlaps(strip)).count()
}

/// The part of the window between the score bar and the caption.
fn uncovered(window: Aabb) -> Aabb {
    let [top, bottom] = COVERED.map(|height| Vec2::Y * height.min(0.25 * window.size().y));
    Aabb::new(window.min + top, window.max - bottom)
}

/// Puts `point` in the middle of the uncovered part of the view.
fn centered_on(point: Vec2, mut camera: Camera) -> Camera {
    let window = camera.viewport;
    camera.look_at(point + (window.center() - uncovered(window).center()) / camera.zoom);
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
            let reach = SQRT_2 * weight.half_side() * camera.zoom;
            let y = camera.pixel_of(pose.position).y;
            // The bar ends 67 pixels down.
            assert!(y - reach > 67.0 && y + reach < size[1], "{units} units: {y}");
        }
    }
}

#[test]
fn the_opening_is_close_and_shows_boxes_but_none_under_the_score_bar() {
    for (units, seed) in [(20, 1), (80, 1), (80, 2), (300, 1), (300, 2), (10_000, 1)] {
        let game = Game::new(&throng_demo::Setup::new(units, seed)).unwrap();
        for size in [[640.0, 480.0], [1152.0, 648.0], [1440.0, 810.0]] {
            let camera = opening(&game, Aabb::new(Vec2::ZERO, size));
            let (case, mut in_view) = (format!("{units} units, seed {seed}, {size:?}"), 0);
            for (weight, pose) in &game.layout().cargo {
                let at = camera.pixel_of(pose.position);
                if camera.viewport.contains_point(at) {
                    // A large game has boxes in every strip that a small window could put there.
                    let is_crowded = units == 10_000 && size[1] == 480.0;
                    let top = at.y - weight.half_side() * camera.zoom;
                    assert!(top > 67.0 || is_crowded, "{case}: {at}");
                    in_view += 1;
                }
            }
            assert!(camera.zoom >= OPENING_ZOOM && in_view >= 4, "{case}: {in_view} boxes");
        }
    }
}
