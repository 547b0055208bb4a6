//! The scenes, as plain data.

use std::f32::consts::TAU;

use fastrand::Rng;
use physics::{Aabb, Rot, Vec2};

use crate::SPEED;

/// The distance between the ranks and between the files of a block.
const PITCH: f32 = 1.15;

/// A kind of meeting, and the limits that Throng's avoidance is held to in it.
#[derive(Clone, Copy, Debug)]
pub struct Scene {
    /// As given on the command line.
    pub name: &'static str,
    /// The latest arrival, over the longest walk at full speed with nothing in the way.
    pub max_delay: f32,
    /// The deepest overlap, in metres.
    pub max_overlap: f32,
    layouts: fn() -> Vec<Layout>,
}

/// Where everything starts.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Where each mover starts, and its order.
    pub movers: Vec<(Vec2, Order)>,
    /// Allies that a mover may push.
    pub idle: Vec<Vec2>,
    /// Allies that hold their ground.
    pub holding: Vec<Vec2>,
    /// Static boxes.
    pub walls: Vec<Aabb>,
    /// Boxes that take ten units to push.
    pub cargo: Vec<Aabb>,
}

/// What a mover wants.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// To come within 0.5 m of a point at this offset from its start.
    Reach(Vec2),
    /// To gain this much along x, in either direction.
    Advance(f32),
    /// To get through a door of this width at the origin, and on to x = 10.
    PassDoor(f32),
}

impl Order {
    /// The velocity that a mover wants at `position`, or `None` if it has arrived.
    pub fn wanted(self, start: Vec2, position: Vec2) -> Option<Vec2> {
        match self {
            Self::Reach(offset) => {
                let (heading, distance) = (start + offset - position).normalize_and_length();
                (distance > 0.5).then(|| (16.0 * distance).sqrt().clamp(0.0, SPEED) * heading)
            }
            Self::Advance(gain) => {
                ((position.x - start.x) / gain < 1.0).then(|| SPEED * gain.signum() * Vec2::X)
            }
            Self::PassDoor(width) if position.x < -0.5 => {
                let reach = (0.5 * width - 0.6).abs();
                Some(
                    SPEED
                        * (Vec2::new(0.0, position.y.clamp(-reach, reach)) - position).normalize(),
                )
            }
            Self::PassDoor(_) => (position.x < 10.0).then_some(SPEED * Vec2::X),
        }
    }

    /// The least distance that it has to go.
    pub fn distance(self, start: Vec2) -> f32 {
        match self {
            Self::Reach(offset) => offset.length(),
            Self::Advance(gain) => gain.abs(),
            Self::PassDoor(_) => 10.0 - start.x,
        }
    }
}

impl Scene {
    /// Its cases, with each unit up to 4 cm off its place along each axis.
    pub fn layouts(&self, seed: u64) -> Vec<Layout> {
        let (mut layouts, mut rng) = ((self.layouts)(), Rng::with_seed(seed));
        for Layout { movers, idle, .. } in &mut layouts {
            for start in movers.iter_mut().map(|it| &mut it.0).chain(idle) {
                *start += 0.08 * Vec2::new(rng.f32(), rng.f32()) - 0.04;
            }
        }
        layouts
    }
}

const fn scene(name: &'static str, limits: [f32; 2], layouts: fn() -> Vec<Layout>) -> Scene {
    Scene { name, max_delay: limits[0], max_overlap: limits[1], layouts }
}

/// Every scene.
pub const SCENES: [Scene; 10] = [
    scene("corridor", [2.1, 0.3], || corridor(200, 10, 12.0, 53.0)),
    scene("corridor_small", [1.6, 0.25], || corridor(10, 2, 3.0, 35.75)),
    scene("oncoming", [1.15, 0.1], || {
        crossing([march(1, 1, Vec2::X, 5.0, 40.0), march(25, 5, -Vec2::X, 5.0, 40.0)])
    }),
    scene("cross", [2.5, 0.35], || {
        crossing([Vec2::X, Vec2::Y].map(|it| march(200, 14, it, 12.0, 50.0)))
    }),
    scene("circle", [1.4, 0.35], circle),
    scene("door", [7.0, 0.45], || door(300, 20, 2.0)),
    scene("door_small", [6.5, 0.4], || door(50, 10, 1.2)),
    scene("line", [1.6, 0.05], lines),
    scene("box", [1.25, 0.05], || {
        past(&Layout { cargo: vec![Aabb::new([-1.5, -1.5], [1.5, 1.5])], ..Layout::default() })
    }),
    scene("bystanders", [1.1, 0.15], || {
        let idle = block(400, 20, -Vec2::X, 0.0).collect();
        vec![Layout { movers: march(42, 6, Vec2::X, 5.0, 45.0), idle, ..Layout::default() }]
    }),
];

/// The places of a block that faces along `heading`, with its front `distance` short of the origin.
fn block(count: u16, files: u16, heading: Vec2, distance: f32) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |index| {
        let (rank, file) = (f32::from(index / files), f32::from(index % files));
        heading.rotate(Vec2::new(
            -distance - PITCH * rank,
            PITCH * (file - 0.5 * f32::from(files - 1)),
        ))
    })
}

/// A [`block`] in which each unit's goal is `walk` ahead of it.
fn march(count: u16, files: u16, heading: Vec2, distance: f32, walk: f32) -> Vec<(Vec2, Order)> {
    block(count, files, heading, distance).map(|it| (it, Order::Reach(walk * heading))).collect()
}

fn crossing(groups: [Vec<(Vec2, Order)>; 2]) -> Vec<Layout> {
    vec![Layout { movers: groups.concat(), ..Layout::default() }]
}

/// A wall and its mirror image in the x axis.
fn mirrored(min: [f32; 2], max: [f32; 2]) -> Vec<Aabb> {
    vec![Aabb::new(min, max), Aabb::new([min[0], -max[1]], [max[0], -min[1]])]
}

fn corridor(count: u16, files: u16, width: f32, walk: f32) -> Vec<Layout> {
    let side = |sign: f32| {
        block(count, files, sign * Vec2::X, 5.0).map(move |it| (it, Order::Advance(sign * walk)))
    };
    let walls = mirrored([-150.0, 0.5 * width], [150.0, 0.5 * width + 1.0]);
    vec![Layout { movers: side(1.0).chain(side(-1.0)).collect(), walls, ..Layout::default() }]
}

fn circle() -> Vec<Layout> {
    let starts =
        (0..250_u8).map(|index| 50.0 * Rot::from_angle(TAU * f32::from(index) / 250.0).x_axis());
    vec![Layout {
        movers: starts.map(|it| (it, Order::Reach(-2.0 * it))).collect(),
        ..Layout::default()
    }]
}

fn door(count: u16, files: u16, width: f32) -> Vec<Layout> {
    let movers = block(count, files, Vec2::X, 5.0).map(|it| (it, Order::PassDoor(width))).collect();
    vec![Layout { movers, walls: mirrored([-0.5, 0.5 * width], [0.5, 60.0]), ..Layout::default() }]
}

/// Two, three or nine holding allies abreast, touching or with gaps of half a unit.
fn lines() -> Vec<Layout> {
    let line = |count: u8, pitch: f32| {
        let place = |index| pitch * (f32::from(index) - 0.5 * f32::from(count - 1)) * Vec2::Y;
        past(&Layout { holding: (0..count).map(place).collect(), ..Layout::default() })
    };
    [2, 3, 9].into_iter().flat_map(|count| [line(count, 1.0), line(count, 1.5)]).flatten().collect()
}

/// One mover goes 20 m past what stands at the origin, on each of eleven tracks.
fn past(obstacles: &Layout) -> Vec<Layout> {
    let mover = |track| (Vec2::new(-10.0, 0.1 * f32::from(track)), Order::Reach(20.0 * Vec2::X));
    (-5..=5_i8).map(|track| Layout { movers: vec![mover(track)], ..obstacles.clone() }).collect()
}
