//! The scenes of Box2D's own benchmark, by Erin Catto, that have joints.

use physics::{Filter, RevoluteJoint, Transform, Vec2};

use super::layout::{GRAVITY, cells, ground, polar, square_side};
use super::ragdoll::{BONES, add_ragdoll};
use crate::body::{Body, BodyKind, Outline, Shape};
use crate::scene::{Enclosure, Scene};
use crate::wave::Wave;

/// A net of hinged circles hangs from the middle of its top edge.
pub fn joint_grid(count: usize) -> Scene {
    let columns = square_side(count);
    let mut scene = Scene { gravity: GRAVITY, enable_sleep: false, ..Scene::default() };
    let circle = Shape { filter: Filter::default().category(2).mask(!2), ..Shape::circle(0.4) };
    for (index, cell) in cells(count, columns).enumerate() {
        let is_pinned = index < columns && index.abs_diff(columns / 2) <= 3;
        let kind = if is_pinned { BodyKind::Static } else { BodyKind::Dynamic };
        let position = Vec2::new(cell.x, -cell.y);
        scene.add(Body::new(kind, position, [circle.clone()]));

        let above = index.checked_sub(columns);
        let left = (cell.x > 0.0).then(|| index - 1);
        for neighbor in above.into_iter().chain(left) {
            let midway = position.midpoint(scene.bodies[neighbor].position);
            scene.join([neighbor, index], midway, RevoluteJoint::default());
        }
    }
    scene
}

/// Columns of ragdolls appear in turn above five floors, and each is replaced periodically.
pub fn rain(count: usize) -> Scene {
    const FLOORS: usize = 5;
    const STOREY: f32 = 45.0;
    const GROUP: usize = 5;
    const COLUMN_PITCH: f32 = 6.25;
    /// The initial tilt, in radians. A ragdoll that lands exactly upright bounces and does not fold.
    const LEAN: f32 = 0.7;
    /// The ticks in which every column appears once.
    const PERIOD: u32 = 320;
    let ragdolls = count.div_ceil(BONES);
    let columns = ragdolls.div_ceil(FLOORS * GROUP);

    let mut scene = Scene { gravity: GRAVITY, ..Scene::default() };
    let half_width = 0.5 * COLUMN_PITCH * columns as f32;
    let tiles = (4.0 * half_width) as usize + 1;
    scene
        .add(ground(cells(FLOORS * tiles, tiles).map(|cell| {
            Shape::rectangle([0.5 * cell.x - half_width, STOREY * cell.y], [0.5, 0.5])
        })));

    for column in 0..columns {
        let (first_body, first_joint) = (scene.bodies.len(), scene.joints.len());
        let left = COLUMN_PITCH * (column as f32 + 0.5) - half_width - 1.0;
        // Towards the middle, so that few tumble off the ends of the floors.
        let lean = LEAN.copysign(left);
        let members = (ragdolls - FLOORS * GROUP * column).min(FLOORS * GROUP);
        for (member, cell) in cells(members, GROUP).enumerate() {
            let soles = Vec2::new(left + 0.5 * cell.x, STOREY * cell.y + 40.0);
            add_ragdoll(
                &mut scene,
                Transform::new(soles, lean),
                1 + (GROUP * column + member % GROUP) % 31,
            );
        }
        scene.waves.push(Wave {
            bodies: first_body..scene.bodies.len(),
            joints: first_joint..scene.joints.len(),
            first_tick: (column * PERIOD as usize / columns) as u32,
            period: PERIOD,
        });
    }
    scene
}

/// A motor turns a bar through capsules, circles and squares, which start overlapping in a bowl.
pub fn spinner(count: usize) -> Scene {
    // The bowl is made for 6,076 bodies, and grows to hold more.
    let scale = (count.max(6_076) as f32 / 6_076.0).sqrt();
    let (center, radius) = (32.0 * scale * Vec2::Y, 40.0 * scale);
    let inside = Enclosure::Circle { center, radius };
    let mut scene = Scene { gravity: GRAVITY, enclosure: Some(inside), ..Scene::default() };
    let rim = (0..360).map(|degrees| center + polar(radius, -(degrees as f32).to_radians()));
    let bowl = Shape { friction: 0.1, ..Shape::new(Outline::Loop(rim.collect())) };
    let bowl = scene.add(ground([bowl]));

    let hub = 12.0 * scale * Vec2::Y;
    let bar = Shape { friction: 0.0, ..Shape::rounded_rectangle([0.8, 40.0 * scale], 0.2) };
    let bar = scene.add(Body { enable_sleep: false, ..Body::new(BodyKind::Dynamic, hub, [bar]) });
    scene.join([bowl, bar], hub, RevoluteJoint::default().motor(5.0, f32::MAX));

    let shapes =
        [Shape::capsule([-0.25, 0.0], [0.25, 0.0], 0.25), Shape::circle(0.35), Shape::square(0.7)]
            .map(|shape| Shape { density: 0.25, friction: 0.1, restitution: 0.1, ..shape });
    for (cell, shape) in cells(count, (92.0 * scale) as usize).zip(shapes.into_iter().cycle()) {
        let position = scale * Vec2::new(-23.0, 2.0) + 0.5 * cell;
        scene.add(Body::new(BodyKind::Dynamic, position, [shape]));
    }
    scene
}

/// A motor turns a dynamic square drum that holds small squares.
pub fn tumbler(count: usize) -> Scene {
    let columns = square_side(count);
    // The drum is made for 45 columns, and grows to hold more.
    let scale = columns.max(45) as f32 / 45.0;
    let center = Vec2::new(0.0, 10.0);
    // The drum turns, so the enclosure is its circumscribed circle. A body that escapes from the drum
    // soon falls out of that circle too.
    let inside = Enclosure::Circle { center, radius: Vec2::splat(10.0 * scale).length() };
    let mut scene = Scene { gravity: GRAVITY, enclosure: Some(inside), ..Scene::default() };

    let walls = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|outward| {
        let size = outward.abs() + 20.0 * scale * outward.perp().abs();
        Shape { density: 50.0, ..Shape::rectangle(10.0 * scale * outward, size) }
    });
    let stand = scene.add(ground([]));
    let drum = scene.add(Body::new(BodyKind::Dynamic, center, walls));
    scene.join([stand, drum], center, RevoluteJoint::default().motor(25.0f32.to_radians(), 1e8));

    for cell in cells(count, columns) {
        let position = center - 9.0 * scale + 0.4 * cell;
        scene.add(Body::new(BodyKind::Dynamic, position, [Shape::square(0.25)]));
    }
    scene
}
