//! Where the selected units are going.

use physics::Vec2;
use throng_demo::{Leg, Order};

use super::palette::{self, Rgba, with_opacity};
use super::sprites::Sprite;
use crate::camera::Camera;

/// Adds a marker at each waypoint, and lines that join them to each other and to their units.
pub fn markers(sprites: &mut Vec<Sprite>, legs: &[Leg], camera: &Camera) {
    for &Leg { order, from, to, .. } in legs {
        let (pixel, color) = (camera.pixel_of(to), color(order));
        let ring = |at| Sprite::circle(at, 11.0, with_opacity(palette::TEXT, 200)).rim(2.5, color);
        let open_ring = |radius: f32| Sprite::circle(pixel, radius, palette::CLEAR).rim(3.0, color);
        let stroke = |arm: Vec2| Sprite::capsule(pixel - arm, pixel + arm, 1.6, color);
        let round_box = open_ring((2.6 * camera.zoom).max(17.0));
        sprites.extend(line(camera.pixel_of(from), pixel, color));
        match order {
            Order::AttackMove(_) => {
                sprites.extend([
                    ring(pixel),
                    stroke(Vec2::splat(4.0)),
                    stroke(Vec2::new(4.0, -4.0)),
                ]);
            }
            Order::Attack(_) => sprites.push(open_ring((1.3 * camera.zoom).max(11.0))),
            Order::Carry(_) => sprites.push(round_box),
            Order::Push(_, goal) => {
                let goal = camera.pixel_of(goal);
                sprites.extend(line(pixel, goal, color));
                sprites.extend([round_box, ring(goal), Sprite::new(goal, Vec2::splat(4.0), color)]);
            }
            _ => sprites.extend([ring(pixel), Sprite::circle(pixel, 3.5, color)]),
        }
    }
}

fn color(order: Order) -> Rgba {
    match order {
        Order::AttackMove(_) | Order::Attack(_) => palette::ATTACK,
        Order::Carry(_) | Order::Push(..) => palette::CARRY,
        _ => palette::ORDER,
    }
}

/// A line that stops short of the markers at its ends, and of the number on a box.
fn line(from: Vec2, to: Vec2, color: Rgba) -> Option<Sprite> {
    let gap = (to - from).clamp_length_max(36.0) / 2.0;
    (from.distance(to) > 36.0)
        .then(|| Sprite::capsule(from + gap, to - gap, 1.2, with_opacity(color, 210)))
}
