//! A bridge: two ramps of stone, and a deck of planks with gaps that show who is beneath.

use physics::{Aabb, Vec2};
use throng_demo::map::Bridge;

use super::palette;
use super::sprites::Sprite;
use crate::camera::Camera;

/// How far the deck's shadow falls, in metres.
const SHADOW: Vec2 = Vec2::new(0.0, 1.6);

/// The fraction of each metre of the deck that its plank covers.
const PLANK: f32 = 0.74;

fn in_pixels(min: Vec2, max: Vec2, camera: &Camera) -> Aabb {
    Aabb::new(camera.pixel_of(min), camera.pixel_of(max))
}

/// Adds the parts that are drawn under ground-level units: the ramps, whose steps grow lighter as
/// they climb, and the shadow.
pub fn ramps_and_shadow(sprites: &mut Vec<Sprite>, walkway: Aabb, camera: &Camera) {
    let inset = Vec2::new(Bridge::RAMP_LENGTH - 2.0, -1.0);
    let shadow = in_pixels(walkway.min + inset, walkway.max - inset + SHADOW, camera);
    sprites.push(Sprite::rectangle(shadow, palette::SHADOW));

    for step in 0..Bridge::RAMP_LENGTH as u8 {
        let (inward, height) = (f32::from(step), f32::from(step) / Bridge::RAMP_LENGTH);
        let color = palette::mix(palette::RAMP_FOOT, palette::RAMP_HEAD, height);
        for x in [walkway.min.x + inward, walkway.max.x - inward - 1.0] {
            let tread = in_pixels(walkway.min.with_x(x), walkway.max.with_x(x + 1.0), camera);
            let edge = palette::RAMP_FOOT;
            sprites
                .push(Sprite::rectangle(tread.expanded(0.5), color).rim(0.08 * camera.zoom, edge));
        }
    }
}

/// Adds the parts that are drawn over ground-level units: the planks and the rails.
pub fn walkway(sprites: &mut Vec<Sprite>, walkway: Aabb, camera: &Camera) {
    let Aabb { min, max } = walkway;
    for plank in 0..(walkway.size().x - 2.0 * Bridge::RAMP_LENGTH) as u16 {
        let x = min.x + Bridge::RAMP_LENGTH + f32::from(plank) + 0.5 * (1.0 - PLANK);
        let color = palette::PLANKS[usize::from(plank) % palette::PLANKS.len()];
        let bounds = in_pixels(min.with_x(x), max.with_x(x + PLANK), camera);
        sprites.push(Sprite::rectangle(bounds, color));
    }
    for y in [min.y - 1.0, max.y] {
        let rail = in_pixels(min.with_y(y), max.with_y(y + 1.0), camera);
        let rail = Sprite::rectangle(rail, palette::RAIL).rounded(0.3 * camera.zoom);
        sprites.push(rail.rim(0.14 * camera.zoom, palette::RAIL_RIM));
        let ramp = Bridge::RAMP_LENGTH - 0.5;
        for x in [min.x + 0.5, min.x + ramp, max.x - ramp, max.x - 0.5] {
            let center = camera.pixel_of(Vec2::new(x, y + 0.5));
            let post = Sprite::new(center, Vec2::splat(0.62 * camera.zoom), palette::RAMP_HEAD);
            sprites
                .push(post.rounded(0.15 * camera.zoom).rim(0.14 * camera.zoom, palette::RAIL_RIM));
        }
    }
}
