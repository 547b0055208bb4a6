//! What the tests share: worlds and bodies in a line or two.

use std::sync::Arc;

use physics::*;
use rayon_core::{ThreadPool, ThreadPoolBuilder, Yield};

pub const DT: f32 = 1.0 / 60.0;

pub type Outcome = Result<(), Error>;

/// Both ways to simulate a unit: on the disc path, and as any other body.
pub const PATHS: [bool; 2] = [true, false];

pub fn weightless() -> WorldDef {
    WorldDef::default().gravity([0.0, 0.0])
}

pub fn dynamic(position: impl Into<Vec2>) -> BodyDef {
    BodyDef::new(BodyType::Dynamic).position(position)
}

pub fn fixed(position: impl Into<Vec2>) -> BodyDef {
    BodyDef::new(BodyType::Static).position(position)
}

/// A body that is a disc once it has a centred circle.
pub fn unit(position: impl Into<Vec2>) -> BodyDef {
    dynamic(position).fixed_rotation(true)
}

/// A unit with a strength of 10 N.
pub fn soldier(position: impl Into<Vec2>) -> BodyDef {
    unit(position).drive(Drive::new(10.0))
}

pub fn smooth() -> ShapeDef {
    ShapeDef::default().friction(0.0)
}

pub fn elastic() -> ShapeDef {
    smooth().restitution(1.0)
}

pub fn circle(radius: f32) -> Circle {
    Circle::new([0.0, 0.0], radius).unwrap()
}

/// A box of the given full sizes.
pub fn block(width: f32, height: f32) -> Polygon {
    Polygon::make_box(0.5 * width, 0.5 * height).unwrap()
}

/// The density that gives a circle of radius 0.5 a mass of 1.
pub const UNIT_DENSITY: f32 = 4.0 / std::f32::consts::PI;

/// Shorthands that panic where the API returns an error.
pub trait Shorthands {
    fn add(&mut self, body: &BodyDef, shape: &ShapeDef, geometry: impl Into<Geometry>) -> BodyId;
    /// Gives a driven body a radius of 0.5, a mass of 1 and a target velocity.
    fn add_soldier(&mut self, body: BodyDef, target: [f32; 2]) -> BodyId;
    fn run(&mut self, steps: u32);
    fn at(&self, body: BodyId) -> Vec2;
    fn velocity(&self, body: BodyId) -> Vec2;
    fn awake(&self, body: BodyId) -> bool;
    fn shape_of(&self, body: BodyId) -> ShapeId;

    /// A static slab whose top is at y = 0.
    fn add_ground(&mut self, shape: &ShapeDef) -> BodyId {
        self.add(&fixed([0.0, -0.5]), shape, block(200.0, 1.0))
    }
}

impl Shorthands for World {
    fn add(&mut self, body: &BodyDef, shape: &ShapeDef, geometry: impl Into<Geometry>) -> BodyId {
        let body = self.create_body(body).unwrap();
        self.create_shape(body, shape, geometry).unwrap();
        body
    }

    fn add_soldier(&mut self, body: BodyDef, target: [f32; 2]) -> BodyId {
        let body = self.add(&body, &smooth().density(UNIT_DENSITY), circle(0.5));
        self.body_mut(body).unwrap().set_target_velocity(target).unwrap();
        body
    }

    fn run(&mut self, steps: u32) {
        (0..steps).for_each(|_| self.step(DT, 4).unwrap());
    }

    fn at(&self, body: BodyId) -> Vec2 {
        self.body(body).unwrap().position()
    }

    fn velocity(&self, body: BodyId) -> Vec2 {
        self.body(body).unwrap().linear_velocity()
    }

    fn awake(&self, body: BodyId) -> bool {
        self.body(body).unwrap().is_awake()
    }

    fn shape_of(&self, body: BodyId) -> ShapeId {
        self.body(body).unwrap().shapes().next().unwrap().id()
    }
}

pub fn kinetic_energy(world: &World) -> f32 {
    let energy = |it: BodyRef| {
        let spin = it.angular_velocity();
        it.mass() * it.linear_velocity().length_squared() + it.rotational_inertia() * spin * spin
    };
    0.5 * world.bodies().map(energy).sum::<f32>()
}

pub fn pool(threads: usize) -> Arc<ThreadPool> {
    Arc::new(ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
}

/// A world with little work steps on the calling thread, whatever its number of workers. A test that
/// compares numbers of workers must assert this, or it may compare one thread with itself.
pub fn next_step_uses_threads(world: &World) -> bool {
    let (mut world, pool) = (world.clone(), pool(1));
    world.set_thread_pool(Some(Arc::clone(&pool)));
    // The pool's only thread runs the step, so any task that the step spawned is still queued.
    pool.install(|| {
        world.run(1);
        rayon_core::yield_now() == Some(Yield::Executed)
    })
}

/// The mean and greatest overlap of the overlapping pairs among circles of one radius, by brute force.
pub fn overlaps(world: &World, bodies: &[BodyId], radius: f32) -> (f32, f32) {
    let centers: Vec<_> = bodies.iter().map(|&body| world.at(body)).collect();
    let pairs =
        centers.iter().enumerate().flat_map(|(i, a)| centers[..i].iter().map(move |b| (a, b)));
    let depths: Vec<_> =
        pairs.map(|(a, b)| 2.0 * radius - a.distance(*b)).filter(|&d| d > 0.0).collect();
    let greatest = depths.iter().copied().max_by(f32::total_cmp).unwrap_or(0.0);
    (depths.iter().sum::<f32>() / depths.len().max(1) as f32, greatest)
}

pub trait Distance: Copy + std::fmt::Debug {
    fn distance_to(self, other: Self) -> f32;
}

impl Distance for f32 {
    fn distance_to(self, other: Self) -> f32 {
        (self - other).abs()
    }
}

impl Distance for Vec2 {
    fn distance_to(self, other: Self) -> f32 {
        self.distance(other)
    }
}

#[track_caller]
pub fn assert_near<T: Distance>(actual: T, expected: impl Into<T>, tolerance: f32) {
    let expected = expected.into();
    assert!(
        actual.distance_to(expected) <= tolerance,
        "{actual:?} is not {expected:?} ± {tolerance}"
    );
}
