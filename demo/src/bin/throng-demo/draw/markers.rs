//! Where the selected units are going.

use physics::Vec2;
use throng_demo::{Game, Order, Team};

use super::palette::{self, Rgba, with_opacity};
use super::sprites::Sprite;
use crate::camera::Camera;
use crate::controls::Route;

/// Adds a marker at each waypoint, and lines that join them to each other and to their units.
pub fn markers(sprites: &mut Vec<Sprite>, routes: &[Route], game: &Game, camera: &Camera) {
    let has_line = |route: &Route| !route.units.is_empty() && !route.waypoints.is_empty();
    let mut positions = Vec::new();
    if routes.iter().any(has_line) {
        positions.resize(game.layout().units.len(), None);
        for (unit, at) in Team::ALL.into_iter().flat_map(|team| game.army(team)) {
            positions[unit.0 as usize] = Some(at);
        }
    }
    for Route { units, waypoints } in routes {
        let living = units.iter().filter_map(|unit| *positions.get(unit.0 as usize)?);
        let (sum, count) =
            living.fold((Vec2::ZERO, 0.0), |(sum, count), at| (sum + at, count + 1.0));
        let mut last = (count > 0.0).then(|| camera.pixel_of(sum / count));
        for &(order, place) in waypoints {
            let pixel = camera.pixel_of(place);
            if let Some(from) = last.replace(pixel) {
                // A line stops short of the markers, and of the number on a box.
                let gap = (pixel - from).clamp_length_max(36.0) / 2.0;
                let line =
                    Sprite::capsule(from + gap, pixel - gap, 1.2, with_opacity(color(order), 210));
                sprites.extend((from.distance(pixel) > 36.0).then_some(line));
            }
            marker(sprites, order, pixel, camera.zoom);
        }
    }
}

fn color(order: Option<Order>) -> Rgba {
    match order {
        Some(Order::AttackMove(_)) => palette::ATTACK,
        Some(Order::Carry(_)) => palette::CARRY,
        _ => palette::ORDER,
    }
}

/// A dot in a ring for a move, a cross in a ring for an attack, and an open ring round a box.
fn marker(sprites: &mut Vec<Sprite>, order: Option<Order>, pixel: Vec2, zoom: f32) {
    let color = color(order);
    let ring = Sprite::circle(pixel, 11.0, with_opacity(palette::TEXT, 200)).rim(2.5, color);
    let stroke = |arm: Vec2| Sprite::capsule(pixel - arm, pixel + arm, 1.6, color);
    match order {
        Some(Order::AttackMove(_)) => {
            sprites.extend([ring, stroke(Vec2::splat(4.0)), stroke(Vec2::new(4.0, -4.0))]);
        }
        Some(Order::Carry(_)) => {
            let radius = (2.6 * zoom).max(17.0);
            sprites.push(Sprite::circle(pixel, radius, palette::CLEAR).rim(3.0, color));
        }
        _ => sprites.extend([ring, Sprite::circle(pixel, 3.5, color)]),
    }
}
