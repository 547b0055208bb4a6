//! The impulses between one body and the static and kinematic shapes that it touches at some moment
//! within a step.
//!
//! A bounce follows Poisson's law: the impulses that stop the approach are applied again, times the
//! restitution. Unlike reversing each point's speed, that gains no energy when several points meet.

use glam::Vec2;

use super::Scene;
use crate::contact::moving_shape;
use crate::id::{BodyId, ShapeId};
use crate::math::{Transform, clamp, max};
use crate::model::{Mix, Model};

/// The points of a flat face disturb each other, and take this many iterations if they are close.
const MAX_ITERATIONS: usize = 32;

/// The iterations end when none changes a speed by more than this share of the first change.
const PRECISION: f32 = 1e-6;

/// The velocity of a body's centre of mass, and its spin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Velocity {
    pub linear: Vec2,
    pub angular: f32,
}

/// A body's inverse mass along each axis, as one may be locked, and its inverse inertia.
#[derive(Clone, Copy, Debug)]
pub(super) struct InverseMass {
    pub linear: Vec2,
    pub angular: f32,
}

/// A point at which a body touches a wall, or may be about to.
#[derive(Clone, Copy, Debug)]
pub(super) struct WallPoint {
    /// The wall, and the body's shape.
    pub shapes: [ShapeId; 2],
    /// From the body's centre of mass to the point.
    pub arm: Vec2,
    /// From the wall to the body.
    pub normal: Vec2,
    pub separation: f32,
    /// Whether the gap is too small to matter.
    pub is_touching: bool,
    wall_velocity: Vec2,
    mix: Mix,
    /// What the last solve applied along the normal, and to the right of it.
    pub normal_impulse: f32,
    pub tangent_impulse: f32,
    /// The least that `normal_impulse` may be.
    min_impulse: f32,
}

impl WallPoint {
    /// How fast the point closes on the wall.
    pub fn approach_speed(&self, velocity: Velocity) -> f32 {
        -self.speed(self.normal, velocity)
    }

    fn speed(&self, axis: Vec2, velocity: Velocity) -> f32 {
        axis.dot(velocity.linear + velocity.angular * self.arm.perp() - self.wall_velocity)
    }

    /// The change of the body's velocity for a unit impulse along `axis`, and the change of this
    /// point's speed along it.
    fn response(&self, axis: Vec2, mass: InverseMass) -> (Velocity, f32) {
        let lever = self.arm.perp_dot(axis);
        let change = Velocity { linear: mass.linear * axis, angular: mass.angular * lever };
        (change, change.linear.dot(axis) + change.angular * lever)
    }

    /// Takes the speed along `axis` toward `target`, with `impulse` held within `range`. Returns the
    /// new impulse, and how much the speed changed.
    fn solve_axis(
        &self,
        (axis, target): (Vec2, f32),
        (impulse, [low, high]): (f32, [f32; 2]),
        mass: InverseMass,
        velocity: &mut Velocity,
    ) -> (f32, f32) {
        let (change, gain) = self.response(axis, mass);
        // Locks may leave the body no way to move along the axis.
        if gain <= 1e-6 * mass.linear.element_sum() {
            return (impulse, 0.0);
        }
        let new = clamp(impulse + (target - self.speed(axis, *velocity)) / gain, low, high);
        velocity.linear += (new - impulse) * change.linear;
        velocity.angular += (new - impulse) * change.angular;
        (new, (new - impulse).abs() * gain)
    }
}

/// The points of one body at one moment.
#[derive(Debug, Default)]
pub(super) struct WallContacts {
    pub points: Vec<WallPoint>,
    walls: Vec<ShapeId>,
}

impl WallContacts {
    /// Finds the points of `body` at `pose`, with the kinematic bodies as they are at `time`.
    pub fn find(&mut self, scene: &Scene<'_>, body: BodyId, pose: Transform, time: f32) {
        let (model, dt) = (scene.model, scene.params.dt);
        let Model { settings, bodies, shapes, hooks, .. } = model;
        // Small coordinates keep their precision, however far out the body is.
        let local = Transform { position: Vec2::ZERO, ..pose };
        let center = local.world_point(bodies.poses[body].local_center);
        self.points.clear();
        for shape in shapes.solids(bodies.poses[body].first_shape) {
            let moving = moving_shape(shape, model, &scene.broad_phase.trees);
            self.walls.clear();
            let near = scene.walls_near(moving.geometry.aabb(pose));
            self.walls.extend(near.filter(|&wall| model.can_collide(shape, wall)));
            // Static shapes are solved last, and so win.
            let can_move = |wall| bodies.motion[shapes.info[wall].body].can_move();
            self.walls.sort_unstable_by_key(|&wall| (!can_move(wall), wall));
            for &wall in &self.walls {
                let other = shapes.info[wall].body;
                let sweep = can_move(wall).then(|| scene.paths.solver.sweep(other, bodies));
                let at = sweep.map_or(bodies.transform(other), |it| it.transform(time));
                let relative = Transform { position: at.position - pose.position, ..at };
                let manifold = moving.manifold(wall, [relative, local]);
                let (normal, shapes) = (manifold.normal, [wall, shape]);
                let acts = manifold.deepest().is_some_and(|it| {
                    let point = pose.position + it.point;
                    model.passes_pre_solve_at(shapes, || [at, pose], point, normal, it.separation)
                });
                let [a, b] = shapes.map(|it| &model.shapes.info[it].material);
                self.points.extend(manifold.points().iter().filter(|_| acts).map(|it| WallPoint {
                    shapes,
                    arm: it.point - center,
                    normal,
                    separation: it.separation,
                    is_touching: it.separation < 1.5 * settings.tolerance.slop(),
                    wall_velocity: sweep.map_or(Vec2::ZERO, |sweep| {
                        sweep.velocity_at(time, pose.position + it.point) / dt
                    }),
                    mix: hooks.mix(a, b, 0.0),
                    normal_impulse: 0.0,
                    tangent_impulse: 0.0,
                    min_impulse: 0.0,
                }));
            }
        }
    }

    /// The velocity after an impact at the points that touch. Those that approach faster than
    /// `threshold` bounce.
    pub fn collide(&mut self, before: Velocity, mass: InverseMass, threshold: f32) -> Velocity {
        let mut velocity = self.stop(before, mass);
        let mut bounces = false;
        for point in &mut self.points {
            if point.mix.restitution > 0.0 && point.approach_speed(before) > threshold {
                point.min_impulse = (1.0 + point.mix.restitution) * point.normal_impulse;
                bounces = true;
            }
        }
        if bounces {
            self.iterate(&mut velocity, mass, |it| it.is_touching.then_some(0.0));
        }
        velocity
    }

    /// The velocity with which no point that touches goes deeper.
    pub fn stop(&mut self, velocity: Velocity, mass: InverseMass) -> Velocity {
        self.solve(velocity, mass, |it| it.is_touching.then_some(0.0))
    }

    /// The velocity with which each point closes no more than its gap in `duration` seconds.
    pub fn limit(&mut self, velocity: Velocity, mass: InverseMass, duration: f32) -> Velocity {
        self.solve(velocity, mass, |it| Some(-max(it.separation, 0.0) / duration))
    }

    /// `min_speed` gives the least speed at which a point may part, or `None` if it is free.
    fn solve(
        &mut self,
        mut velocity: Velocity,
        mass: InverseMass,
        min_speed: impl Fn(&WallPoint) -> Option<f32>,
    ) -> Velocity {
        for point in &mut self.points {
            (point.normal_impulse, point.tangent_impulse, point.min_impulse) = (0.0, 0.0, 0.0);
        }
        self.iterate(&mut velocity, mass, min_speed);
        velocity
    }

    /// Projected Gauss-Seidel, with Coulomb friction.
    fn iterate(
        &mut self,
        velocity: &mut Velocity,
        mass: InverseMass,
        min_speed: impl Fn(&WallPoint) -> Option<f32>,
    ) {
        let mut first_change = None;
        for _ in 0..MAX_ITERATIONS {
            let mut greatest = 0.0;
            for point in self.points.iter_mut().filter(|it| it.mix.friction > 0.0) {
                let (row, limit) = (
                    (-point.normal.perp(), point.mix.tangent_speed),
                    point.mix.friction * point.normal_impulse,
                );
                let (impulse, change) =
                    point.solve_axis(row, (point.tangent_impulse, [-limit, limit]), mass, velocity);
                (point.tangent_impulse, greatest) = (impulse, max(change, greatest));
            }
            for point in &mut self.points {
                let Some(target) = min_speed(point) else { continue };
                let old = (point.normal_impulse, [point.min_impulse, f32::MAX]);
                let (impulse, change) =
                    point.solve_axis((point.normal, target), old, mass, velocity);
                (point.normal_impulse, greatest) = (impulse, max(change, greatest));
            }
            if greatest <= PRECISION * *first_change.get_or_insert(greatest) {
                break;
            }
        }
    }
}
