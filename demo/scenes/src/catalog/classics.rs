//! The scenes of Box2D's own benchmark, by Erin Catto, that have no joints.

use std::f32::consts::PI;

use physics::{Aabb, Vec2};

use super::layout::{GRAVITY, cells, ground, polar, square_side};
use crate::body::{Body, BodyKind, Outline, Shape};
use crate::control::Mover;
use crate::scene::{Enclosure, Scene};

/// A tall column of bodies, each of two triangles, collapses into a bin and may spill over.
pub fn compounds(count: usize) -> Scene {
    let mut scene = Scene { gravity: GRAVITY, ..Scene::default() };
    let lower_floor = Outline::Segment(Vec2::new(-800.0, -80.0), Vec2::new(800.0, -80.0));
    scene.add(ground(tiled_bin(40, 100).chain([Shape::new(lower_floor)])));

    let halves = [[[-1.0, 0.0], [0.5, 1.0], [0.0, 2.0]], [[1.0, 0.0], [0.0, 2.0], [-0.5, 1.0]]];
    let shapes = halves.map(|corners| Shape { friction: 0.5, ..Shape::polygon(corners) });
    for cell in cells(count, 20) {
        let position = Vec2::new(-19.0, 5.575) + Vec2::new(2.0, 2.25) * cell + stagger(cell, 0.25);
        scene.add(Body::new(BodyKind::Dynamic, position, shapes.clone()));
    }
    scene
}

/// A kinematic plough goes to and fro through a heap of pentagons.
pub fn junkyard(count: usize) -> Scene {
    let inside = Enclosure::Box(Aabb::new([-80.0, 0.0], [80.0, f32::INFINITY]));
    let mut scene = Scene { gravity: GRAVITY, enclosure: Some(inside), ..Scene::default() };
    scene.add(ground(tiled_bin(80, 50)));

    // Multiples of the golden angle, in the order in which they lie around the circle.
    let angles = [0.0, 2.0, 4.0, 1.0, 3.0].map(|k| k * PI * (5.0f32.sqrt() - 1.0));
    let pentagon = Shape::polygon(angles.map(|angle| polar(0.25, angle)));
    for cell in cells(count, 200) {
        let position = Vec2::new(-75.0, 15.0) + Vec2::new(0.75, 1.0) * cell + stagger(cell, -0.1);
        scene.add(Body::new(BodyKind::Dynamic, position, [pentagon.clone()]));
    }

    let plough = Shape::rectangle([0.0, 4.0], [4.0, 8.0]);
    let body = scene.add(Body::new(BodyKind::Kinematic, Vec2::ZERO, [plough]));
    scene.movers.push(Mover { body, amplitude: 60.0 * Vec2::X, angular_frequency: 0.2 });
    scene
}

/// One pyramid of unit squares.
pub fn large_pyramid(count: usize) -> Scene {
    let base = ((8 * count + 1).isqrt() - 1) / 2;
    let mut scene = empty_stack();
    scene.add(ground([Shape::rectangle([0.0, -1.0], [2.0 * base as f32, 2.0])]));
    add_pyramid(&mut scene, base, Vec2::ZERO);
    scene
}

/// Rows of small pyramids: many islands.
pub fn many_pyramids(count: usize) -> Scene {
    const BASE: usize = 10;
    const PITCH: f32 = BASE as f32 + 1.0;
    let pyramids = (count / (BASE * (BASE + 1) / 2)).max(1);
    let columns = square_side(pyramids);
    let half_width = 0.5 * PITCH * columns as f32;

    let mut scene = Scene { expected_contacts: 145 * pyramids, ..empty_stack() };
    scene.add(ground((0..pyramids.div_ceil(columns)).map(|row| {
        let y = PITCH * row as f32;
        Shape::new(Outline::Segment(Vec2::new(-half_width, y), Vec2::new(half_width, y)))
    })));
    for cell in cells(pyramids, columns) {
        add_pyramid(&mut scene, BASE, PITCH * cell + (0.5 * PITCH - half_width) * Vec2::X);
    }
    scene
}

/// A heavy box flies into a sleeping block of small ones.
pub fn smash(count: usize) -> Scene {
    const SIDE: f32 = 0.4;
    let mut scene = Scene::default();
    let ram = Shape { density: 8.0, ..Shape::square(8.0) };
    let ram = Body::new(BodyKind::Dynamic, [-20.0, 0.0], [ram]);
    scene.add(Body { linear_velocity: 40.0 * Vec2::X, ..ram });

    let columns = square_side(3 * count / 2);
    let first = Vec2::new(30.0, -0.5 * SIDE * count.div_ceil(columns) as f32);
    for cell in cells(count, columns) {
        let brick = Body::new(BodyKind::Dynamic, first + SIDE * cell, [Shape::square(SIDE)]);
        scene.add(Body { awake: false, ..brick });
    }
    scene
}

/// A kinematic drum with paddles tumbles small squares, which report their impacts.
pub fn washer(count: usize) -> Scene {
    let columns = square_side(count);
    // The drum is made for 90 columns, and grows to hold more.
    let scale = columns.max(90) as f32 / 90.0;
    let center = Vec2::new(0.0, 10.0);
    let sector = |inner: f32, outer: f32, from_degrees: i32, to_degrees: i32| {
        let corners = [
            (inner, from_degrees),
            (outer, from_degrees),
            (outer, to_degrees),
            (inner, to_degrees),
        ];
        Shape::polygon(corners.map(|(r, degrees)| polar(scale * r, (degrees as f32).to_radians())))
    };
    let rim = (0..360).step_by(10).map(|from| sector(16.0, 18.0, from - 1, from + 11));
    let paddles = (0..360).step_by(90).map(|from| sector(14.0, 16.0, from, from + 10));

    let inside = Enclosure::Circle { center, radius: 16.0 * scale };
    let mut scene = Scene { gravity: GRAVITY, enclosure: Some(inside), ..Scene::default() };
    scene.add(Body {
        linear_velocity: Vec2::new(0.001, -0.002),
        angular_velocity: 25.0f32.to_radians(),
        ..Body::new(BodyKind::Kinematic, center, rim.chain(paddles))
    });
    for cell in cells(count, columns) {
        let square = Shape { hit_events: true, ..Shape::square(0.2) };
        scene.add(Body::new(BodyKind::Dynamic, center - 9.9 * scale + 0.21 * cell, [square]));
    }
    scene
}

fn empty_stack() -> Scene {
    Scene { gravity: GRAVITY, enable_sleep: false, is_stack: true, ..Scene::default() }
}

/// Adds a pyramid of touching unit squares, with the middle of its underside at `foot`.
fn add_pyramid(scene: &mut Scene, base: usize, foot: Vec2) {
    for row in 0..base {
        let len = base - row;
        for column in 0..len {
            let offset = Vec2::new(column as f32 - 0.5 * len as f32, row as f32) + 0.5;
            scene.add(Body::new(BodyKind::Dynamic, foot + offset, [Shape::square(1.0)]));
        }
    }
}

/// A floor and two walls of overlapping tiles, one to the metre.
fn tiled_bin(half_width: i32, height: i32) -> impl Iterator<Item = Shape> {
    let floor = (-half_width..=half_width).map(|x| Shape::rectangle([x as f32, 0.0], [1.1, 1.0]));
    let wall =
        move |x| (0..height).map(move |y| Shape::rectangle([x as f32, y as f32], [1.0, 1.1]));
    floor.chain(wall(-half_width)).chain(wall(half_width))
}

/// Shifts even rows by `offset` and odd rows the other way, so that columns topple.
fn stagger(cell: Vec2, offset: f32) -> Vec2 {
    Vec2::new(if cell.y % 2.0 == 0.0 { offset } else { -offset }, 0.0)
}
