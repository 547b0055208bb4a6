//! Crowds of circles: what the engine is built for.

use std::num::NonZeroU32;

use fastrand::Rng;
use physics::{Aabb, GroundFriction, Vec2};

use super::layout::{GRAVITY, cells, centered_cells, polar, square_side};
use super::units::{JITTER, PITCH, RADIUS, SPEED, jitter, plain_unit, unit};
use crate::body::{Body, BodyKind, Shape};
use crate::control::Goal;
use crate::scene::{Enclosure, Scene};
use crate::tactics::Tactics;

/// Two halves walk into each other.
pub fn clash(count: usize, rng: &mut Rng) -> Scene {
    with_arena(two_armies(count, 4.0, rng))
}

/// The clash, with one unit in a hundred destroyed and replaced in each tick.
pub fn churn(count: usize, rng: &mut Rng) -> Scene {
    Scene { unit_lifetime: NonZeroU32::new(100), ..clash(count, rng) }
}

/// The clash, with one unit in ten a frictionless box of 0.9 by 0.7 m that is free to turn.
pub fn vehicles(count: usize, rng: &mut Rng) -> Scene {
    let mut scene = clash(count, rng);
    let shape = Shape::rectangle(Vec2::ZERO, [0.9, 0.7]).friction(0.0);
    // A random one of each ten: every tenth would put the boxes in columns.
    for ten in scene.units.chunks_exact(10) {
        let body = &mut scene.bodies[ten[rng.u32(0..10) as usize].body];
        *body = Body::new(BodyKind::Dynamic, body.position, [shape.clone()]);
    }
    scene
}

/// Two halves walk into a field of crates, one for every 50 units.
pub fn crates(count: usize, rng: &mut Rng) -> Scene {
    const CRATE_PITCH: f32 = 4.0;
    let crates = count.div_ceil(50);
    let columns = crates.div_ceil(square_side(count).div_ceil(4));
    let mut scene = two_armies(count, CRATE_PITCH * (columns + 1) as f32, rng);
    for cell in centered_cells(crates, columns) {
        let body = Body::new(BodyKind::Dynamic, CRATE_PITCH * cell, [Shape::square(2.0)]);
        scene.add(Body { damping: 2.0, ..body });
    }
    with_arena(scene)
}

/// The crates, with drives, turning, push rules by team, and ground friction in place of damping.
pub fn rts(count: usize, rng: &mut Rng) -> Scene {
    let mut scene = crates(count, rng);
    scene.bodies.iter_mut().for_each(|body| body.damping = 0.0);
    // The force equals that of the damping on a crate at 2.5 m/s.
    let ground_friction = GroundFriction::new(20.0, 15.0);
    Scene { tactics: Some(Tactics { turn_rate: std::f32::consts::TAU, ground_friction }), ..scene }
}

/// All walk to the centre: the densest case.
pub fn converge(count: usize, rng: &mut Rng) -> Scene {
    let mut scene = Scene::default();
    add_converging(&mut scene, count, Vec2::ZERO, rng);
    with_arena(scene)
}

/// All walk to the centre through a grid of static shapes, one for every eight units.
pub fn obstacles(count: usize, rng: &mut Rng) -> Scene {
    let hexagon = Shape::polygon((0..6).map(|k| polar(0.55, (60.0 * k as f32).to_radians())));
    let shapes = [Shape::square(1.0), Shape::circle(0.5), hexagon];
    // A block of three cells by three has an obstacle in the middle.
    let blocks = count.div_ceil(8);
    let mut scene = Scene::default();
    for (block, shape) in centered_cells(blocks, square_side(blocks)).zip(shapes.iter().cycle()) {
        let middle = 3.0 * PITCH * block;
        scene.add(Body::new(BodyKind::Static, middle, [shape.clone()]));
        let around = centered_cells(9, 3).filter(|&cell| cell != Vec2::ZERO);
        for cell in around.take(count - scene.units.len()) {
            let unit = plain_unit(middle + PITCH * cell + jitter(JITTER, rng));
            scene.add_unit(unit, Goal::Point { target: Vec2::ZERO, speed: SPEED });
        }
    }
    with_arena(scene)
}

/// Five crowds, kilometres apart and with no walls, each walk to their own centre.
pub fn far(count: usize, rng: &mut Rng) -> Scene {
    const KILOMETRES: [[f32; 2]; 5] =
        [[0.0, 0.0], [-3.1, -2.3], [2.7, -3.9], [3.7, 1.9], [-1.3, 3.3]];
    let mut scene = Scene::default();
    for (index, center) in KILOMETRES.into_iter().enumerate() {
        let share = (count + index) / KILOMETRES.len();
        add_converging(&mut scene, share, 1e3 * Vec2::from(center), rng);
    }
    scene
}

/// All walk the same way in loose order, and hardly touch.
pub fn march(count: usize, rng: &mut Rng) -> Scene {
    let mut scene = Scene::default();
    for position in square_formation(count, 1.3, 0.16, rng) {
        scene.add_unit(plain_unit(position), Goal::Velocity(SPEED * Vec2::X));
    }
    scene
}

/// Units with friction and of many sizes, one in a hundred a giant, walk to the centre.
pub fn mixed(count: usize, rng: &mut Rng) -> Scene {
    const GIANT_RADIUS: f32 = 2.0;
    /// No other unit starts within this many pitches of a giant's cell. That clears 21 cells.
    const CLEARING: f32 = (GIANT_RADIUS + RADIUS + 2.0 * JITTER) / PITCH;

    // Each giant stands in the middle of its own square block of cells.
    let giants = count / 100;
    let side = square_side(count + 20 * giants);
    let blocks = square_side(giants);
    let block_side = (side / blocks) as f32;
    let giant_in = |block: Vec2| ((block + 0.5) * block_side).floor();
    let is_cleared = |cell: Vec2| {
        let block = (cell / block_side).floor();
        let index = block.y as usize * blocks + block.x as usize;
        (block.x as usize) < blocks && index < giants && cell.distance(giant_in(block)) < CLEARING
    };

    let mut scene = Scene::default();
    let giant_cells = cells(giants, blocks).map(giant_in);
    let other_cells = cells(side * side, side).filter(|&cell| !is_cleared(cell));
    for (index, cell) in giant_cells.chain(other_cells).take(count).enumerate() {
        let position = PITCH * (cell - 0.5 * (side - 1) as f32) + jitter(JITTER, rng);
        let radius = if index < giants { GIANT_RADIUS } else { 0.3 + 0.2 * rng.f32() };
        let goal = Goal::Point { target: Vec2::ZERO, speed: SPEED };
        scene.add_unit(unit(position, Shape::circle(radius)), goal);
    }
    with_arena(scene)
}

/// One unit in a hundred converges, beside the rest, which sleep and are never steered.
pub fn idle(count: usize, rng: &mut Rng) -> Scene {
    let walkers = count.div_ceil(100);
    let sleepers = count - walkers;
    let mut scene = Scene::default();
    for position in square_formation(sleepers, PITCH, JITTER, rng) {
        scene.add(Body { awake: false, ..plain_unit(position) });
    }
    let half_widths = 0.5 * PITCH * (square_side(sleepers) + square_side(walkers)) as f32;
    add_converging(&mut scene, walkers, (half_widths + 10.0) * Vec2::X, rng);
    with_arena(scene)
}

/// Circles that are free to rotate fall into a container as wide as their starting grid.
pub fn ball_pit(count: usize, rng: &mut Rng) -> Scene {
    let mut scene = Scene { gravity: GRAVITY, enable_sleep: false, ..Scene::default() };
    for position in square_formation(count, PITCH, JITTER, rng) {
        scene.add(Body::new(BodyKind::Dynamic, position, [Shape::circle(RADIUS)]));
    }
    let layout = layout_bounds(&scene).expanded(RADIUS);
    with_walls(scene, Aabb { max: layout.max + layout.size() * Vec2::Y, ..layout })
}

fn two_armies(count: usize, gap: f32, rng: &mut Rng) -> Scene {
    let mut scene = Scene::default();
    for position in square_formation(count, PITCH, JITTER, rng) {
        let forward = if position.x < 0.0 { Vec2::X } else { Vec2::NEG_X };
        scene.add_unit(plain_unit(position - 0.5 * gap * forward), Goal::Velocity(SPEED * forward));
    }
    scene
}

fn add_converging(scene: &mut Scene, count: usize, target: Vec2, rng: &mut Rng) {
    for offset in square_formation(count, PITCH, JITTER, rng) {
        scene.add_unit(plain_unit(target + offset), Goal::Point { target, speed: SPEED });
    }
}

fn square_formation(
    count: usize,
    pitch: f32,
    max_offset: f32,
    rng: &mut Rng,
) -> impl Iterator<Item = Vec2> {
    centered_cells(count, square_side(count))
        .map(move |cell| pitch * cell + jitter(max_offset, rng))
}

/// The box around the bodies so far, as if each were a plain unit.
fn layout_bounds(scene: &Scene) -> Aabb {
    let bodies = scene.bodies.iter().map(|body| Aabb::around(body.position, RADIUS));
    bodies.fold(Aabb::EMPTY, Aabb::union)
}

/// Encloses a scene in a square of walls twice as wide as its layout.
fn with_arena(scene: Scene) -> Scene {
    let layout = layout_bounds(&scene);
    with_walls(scene, Aabb::around(layout.center(), layout.size().max_element()))
}

fn with_walls(mut scene: Scene, inside: Aabb) -> Scene {
    const THICKNESS: f32 = 2.0;
    let size = inside.size();
    for outward in [Vec2::NEG_Y, Vec2::Y, Vec2::NEG_X, Vec2::X] {
        let position = inside.center() + 0.5 * outward * (size + THICKNESS);
        let extent = THICKNESS * outward.abs() + (size + 2.0 * THICKNESS) * outward.perp().abs();
        scene.add(Body::new(BodyKind::Static, position, [Shape::rectangle(Vec2::ZERO, extent)]));
    }
    scene.enclosure = Some(Enclosure::Box(inside));
    scene
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vehicles_is_the_clash_with_one_unit_in_ten_replaced_by_a_free_box() {
        let [clash, vehicles] = [clash, vehicles].map(|make| make(400, &mut Rng::with_seed(0)));
        assert_eq!(clash.units, vehicles.units);
        let pairs = clash.bodies.iter().zip(&vehicles.bodies);
        let replaced: Vec<_> = pairs.filter(|(circle, body)| circle != body).collect();
        assert_eq!(replaced.len(), 40);
        assert!(replaced.iter().all(|(old, new)| old.position == new.position));
        assert!(replaced.iter().all(|(_, new)| !new.fixed_rotation));
    }
}
