//! A crowd that marches between long parallel walls, along the x axis or turned by 45°.
//!
//! Both orientations have the same motion, but a turned wall's bounding box covers much of the
//! crowd. The ratio of their costs shows whether an engine treats a long shape as its whole box.

use std::f32::consts::FRAC_PI_4;

use fastrand::Rng;
use physics::{Rot, Vec2};

use super::Recipe;
use super::units::{JITTER, PITCH, RADIUS, SPEED, jitter, plain_unit, unit};
use crate::body::{Body, BodyKind, Outline, Shape};
use crate::control::Goal;
use crate::scene::{Enclosure, Scene};

/// Each straight scene, followed by its turned one.
pub const RECIPES: &[Recipe] = &[
    recipe("walls_segment", |n, rng| march(segment, plain_unit, 0.0, n, rng)),
    recipe("walls_segment_turned", |n, rng| march(segment, plain_unit, FRAC_PI_4, n, rng)),
    recipe("walls_capsule", |n, rng| march(capsule, plain_unit, 0.0, n, rng)),
    recipe("walls_capsule_turned", |n, rng| march(capsule, plain_unit, FRAC_PI_4, n, rng)),
    recipe("walls_box", |n, rng| march(thin_box, plain_unit, 0.0, n, rng)),
    recipe("walls_box_turned", |n, rng| march(thin_box, plain_unit, FRAC_PI_4, n, rng)),
    recipe("capsule_units", |n, rng| march(segment, capsule_unit, 0.0, n, rng)),
    recipe("capsule_units_turned", |n, rng| march(segment, capsule_unit, FRAC_PI_4, n, rng)),
];

/// The number of units at which there are 32 walls of 379 m.
const STANDARD_UNITS: usize = 90_000;
const STANDARD_CORRIDORS: usize = 31;
/// The number of units side by side in a corridor.
const ABREAST: usize = 10;
/// The distance between a unit and the one ahead, in metres.
const ROW_PITCH: f32 = 1.2;
/// The distance between the centre lines of two walls, in metres.
const CORRIDOR_WIDTH: f32 = 12.0;
/// How far the walls extend ahead of the crowd, in metres.
const LENGTH_AHEAD: f32 = 29.8;
/// The thickness of a wall that is a box or a capsule, in metres.
const THICKNESS: f32 = 0.2;

const fn recipe(name: &'static str, make: fn(usize, &mut Rng) -> Scene) -> Recipe {
    Recipe::new(name, STANDARD_UNITS, 120, make)
}

fn segment(length: f32) -> Shape {
    Shape::new(Outline::Segment(-0.5 * length * Vec2::X, 0.5 * length * Vec2::X))
}

fn capsule(length: f32) -> Shape {
    Shape::capsule([-0.5 * length, 0.0], [0.5 * length, 0.0], 0.5 * THICKNESS)
}

fn thin_box(length: f32) -> Shape {
    Shape::rectangle(Vec2::ZERO, [length, THICKNESS])
}

/// A capsule along the x axis, as long as a plain unit and 0.7 times as wide.
fn capsule_unit(position: Vec2) -> Body {
    let center = 0.3 * RADIUS * Vec2::X;
    unit(position, Shape::capsule(-center, center, 0.7 * RADIUS).friction(0.0))
}

/// The whole scene is turned by `angle`. `wall` makes a shape of a given length, along the x axis
/// and centred on the origin. The number of corridors and their length both grow with the square
/// root of `count`.
fn march(
    wall: fn(f32) -> Shape,
    unit: fn(Vec2) -> Body,
    angle: f32,
    count: usize,
    rng: &mut Rng,
) -> Scene {
    let scale = (count as f32 / STANDARD_UNITS as f32).sqrt();
    let corridors = ((scale * STANDARD_CORRIDORS as f32).round() as usize).max(1);
    let per_row = corridors * ABREAST;
    let length = count.div_ceil(per_row) as f32 * ROW_PITCH + LENGTH_AHEAD;
    let half_width = 0.5 * corridors as f32 * CORRIDOR_WIDTH;
    let forward = Rot::from_angle(angle).x_axis();

    let mut scene = Scene::default();
    for index in 0..=corridors {
        let position = (index as f32 * CORRIDOR_WIDTH - half_width) * forward.perp();
        scene.add(Body::new(BodyKind::Static, position, [wall(length)]).angle(angle));
    }
    for index in 0..count {
        let (row, corridor, column) = (index / per_row, index % per_row / ABREAST, index % ABREAST);
        let x = (row as f32 + 0.5) * ROW_PITCH - 0.5 * length;
        let center = (corridor as f32 + 0.5) * CORRIDOR_WIDTH - half_width;
        let y = center + (column as f32 - 0.5 * (ABREAST - 1) as f32) * PITCH;
        let position = forward.rotate(Vec2::new(x, y) + jitter(JITTER, rng));
        scene.add_unit(unit(position).angle(angle), Goal::Velocity(SPEED * forward));
    }
    Scene { enclosure: Some(Enclosure::Strip { normal: forward.perp(), half_width }), ..scene }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standard_size_has_32_walls_of_379_metres() {
        let recipe = Recipe::named("walls_segment").unwrap();
        let scene = recipe.scene(recipe.units, 0);
        assert_eq!((scene.units.len(), scene.bodies.len()), (90_000, 90_032));
        let Outline::Segment(a, b) = scene.bodies[31].shapes[0].outline else { panic!() };
        assert!((a.distance(b) - 379.0).abs() < 1e-3);
    }

    #[test]
    fn each_turned_scene_is_the_straight_one_rotated() {
        let diagonal = Vec2::ONE.normalize();
        for pair in RECIPES.chunks(2) {
            assert_eq!(pair[1].name.strip_suffix("_turned"), Some(pair[0].name));
            let [straight, turned] = [pair[0], pair[1]].map(|recipe| recipe.scene(500, 0));
            assert_eq!(straight.bodies.len(), turned.bodies.len());
            for (a, b) in straight.bodies.iter().zip(&turned.bodies) {
                assert!(diagonal.rotate(a.position).abs_diff_eq(b.position, 1e-4));
                assert_eq!((&a.shapes, a.angle + FRAC_PI_4), (&b.shapes, b.angle));
            }
            assert!(turned.encloses(100.0 * diagonal) && !turned.encloses(12.1 * diagonal.perp()));
        }
    }
}
