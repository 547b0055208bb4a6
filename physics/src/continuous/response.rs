//! The impulses between one body and the static and kinematic shapes that it touches at some moment
//! within a step, and between a bullet and the dynamic shape that it has hit.
//!
//! A bounce follows Poisson's law: the impulses that stop the approach are applied again, times the
//! restitution. Unlike reversing each point's speed, that gains no energy when several points meet.

use glam::Vec2;

use super::Scene;
use super::motion::{InverseMass, Velocity};
use super::targets::{Target, Targets};
use crate::contact::moving_shape;
use crate::id::{BodyId, ShapeId};
use crate::math::{Transform, clamp, max};
use crate::model::{MAX_ITERATIONS_WITH_JOINTS, Mix, Model};

/// The points of a flat face disturb each other, and take this many iterations if they are close.
const MAX_ITERATIONS: usize = 32;

/// The iterations end when none changes a speed by more than this share of the first change.
const PRECISION: f32 = 1e-6;

/// A point at which a body touches a wall, or may be about to.
#[derive(Clone, Copy, Debug)]
pub(super) struct WallPoint {
    /// The wall, and the body's shape.
    pub shapes: [ShapeId; 2],
    /// Where it is in the world.
    pub point: Vec2,
    /// From the body's centre of mass to where the impulses act.
    arm: Vec2,
    /// From the wall to the body.
    pub normal: Vec2,
    pub separation: f32,
    /// Whether the gap is too small to matter.
    pub is_touching: bool,
    /// How fast it closed before the last [`WallContacts::collide`].
    pub approach_speed: f32,
    /// How fast it may go on closing after that.
    allowed_approach: f32,
    /// The velocity of the wall's point along its path.
    wall_velocity: Vec2,
    /// If the wall is a [`Target`]'s shape, from that body's centre of mass to the point.
    target_arm: Option<Vec2>,
    mix: Mix,
    /// What the last solve applied along the normal, and to the right of it.
    pub normal_impulse: f32,
    pub tangent_impulse: f32,
    /// The least that `normal_impulse` may be.
    min_impulse: f32,
}

/// The bodies that impulses act on. Without a target, every wall keeps to its path.
struct Colliders<'a> {
    mass: InverseMass,
    velocity: Velocity,
    targets: Option<&'a mut Targets>,
}

impl Colliders<'_> {
    fn target(&mut self) -> Option<&mut Target> {
        self.targets.as_mut()?.struck()
    }

    /// The speed of the body's point along `axis`, relative to the wall's.
    fn speed(&mut self, point: &WallPoint, axis: Vec2) -> f32 {
        let target = self.target().zip(point.target_arm);
        let wall = target.map_or(point.wall_velocity, |(target, arm)| target.velocity.at(arm));
        axis.dot(self.velocity.at(point.arm) - wall)
    }

    /// Takes the speed along `axis` toward `wanted`, with `impulse` held from `low` to `high`. Returns
    /// how much the speed changed.
    fn solve_axis(
        &mut self,
        point: &WallPoint,
        (axis, wanted): (Vec2, f32),
        impulse: &mut f32,
        [low, high]: [f32; 2],
    ) -> f32 {
        let error = wanted - self.speed(point, axis);
        let own = self.mass.response(point.arm, axis);
        let target = self.targets.as_mut().and_then(|it| it.struck()).zip(point.target_arm);
        let other = target.as_ref().map(|(target, arm)| (target.mass.response(*arm, axis), *arm));
        let gain = axis.dot(own.at(point.arm) + other.map_or(Vec2::ZERO, |(it, arm)| it.at(arm)));
        // Locks may leave the body no way to move along the axis.
        if gain <= 1e-6 * self.mass.linear.element_sum() {
            return 0.0;
        }
        let new = clamp(*impulse + error / gain, low, high);
        let change = new - std::mem::replace(impulse, new);
        self.velocity.add_scaled(own, change);
        if let Some(((target, _), (response, _))) = target.zip(other) {
            target.velocity.add_scaled(response, -change);
        }
        change.abs() * gain
    }
}

/// The points of one body at one moment.
#[derive(Debug, Default)]
pub(super) struct WallContacts {
    pub points: Vec<WallPoint>,
    walls: Vec<ShapeId>,
}

impl WallContacts {
    /// Finds the points of `body` at `pose`, with the other bodies as they are at `time`. `target` is
    /// a dynamic shape that counts as a wall.
    pub fn find(
        &mut self,
        scene: &Scene<'_>,
        body: BodyId,
        (pose, time): (Transform, f32),
        target: Option<ShapeId>,
    ) {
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
            self.walls.extend(near.chain(target).filter(|&wall| model.can_collide(shape, wall)));
            // Static shapes are solved last, and so win.
            let can_move = |wall| bodies.motion[shapes.info[wall].body].can_move();
            self.walls.sort_unstable_by_key(|&wall| (!can_move(wall), wall));
            for &wall in &self.walls {
                let other = shapes.info[wall].body;
                let legs = can_move(wall).then(|| scene.paths.legs(other)).into_iter().flatten();
                let leg = legs.filter(|it| it.times[0] <= time && it.duration() > 0.0).last();
                let at =
                    leg.map_or(bodies.transform(other), |it| it.sweep.transform(it.fraction(time)));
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
                    point: pose.position + it.point,
                    arm: it.point - center,
                    normal,
                    separation: it.separation,
                    is_touching: it.separation < 1.5 * settings.tolerance.slop(),
                    approach_speed: 0.0,
                    allowed_approach: 0.0,
                    wall_velocity: leg.map_or(Vec2::ZERO, |leg| {
                        let point = pose.position + it.point;
                        leg.sweep.velocity_at(leg.fraction(time), point) / (leg.duration() * dt)
                    }),
                    target_arm:
                        (Some(wall) == target).then(|| {
                            it.point - relative.world_point(bodies.poses[other].local_center)
                        }),
                    mix: hooks.mix(a, b, 0.0),
                    normal_impulse: 0.0,
                    tangent_impulse: 0.0,
                    min_impulse: 0.0,
                }));
            }
        }
    }

    /// Makes the points on the target, which moves at `target_velocity`, those of
    /// [`Push::Block`](crate::Push::Block): with no friction, bounce or torque. The target's own approach
    /// moves nothing.
    pub fn block(&mut self, target_velocity: Vec2) {
        for point in self.points.iter_mut().filter(|it| it.target_arm.is_some()) {
            (point.mix, point.arm, point.target_arm) =
                (Mix::default(), Vec2::ZERO, Some(Vec2::ZERO));
            point.allowed_approach = max(point.normal.dot(target_velocity), 0.0);
        }
    }

    /// Whether the last [`Self::collide`] found a point that bounces already parting faster than `speed`.
    pub fn is_leaving(&self, speed: f32) -> bool {
        let mut bouncy = self.points.iter().filter(|it| it.is_touching && it.mix.restitution > 0.0);
        bouncy.any(|it| it.approach_speed < -speed)
    }

    /// The velocity after an impact at the points that touch. Those that approach faster than
    /// `threshold` bounce, and leave a spin of at most `max_spin`.
    pub fn collide(
        &mut self,
        (velocity, mass): (Velocity, InverseMass),
        targets: &mut Targets,
        threshold: f32,
        max_spin: f32,
    ) -> Velocity {
        let mut colliders = Colliders { mass, velocity, targets: Some(targets) };
        for point in &mut self.points {
            point.approach_speed = -colliders.speed(point, point.normal);
        }
        let min_speed = |it: &WallPoint| it.is_touching.then_some(-it.allowed_approach);
        self.solve(&mut colliders, min_speed);
        let mut bounces = false;
        for point in &mut self.points {
            if point.mix.restitution > 0.0 && point.approach_speed > threshold {
                point.min_impulse = (1.0 + point.mix.restitution) * point.normal_impulse;
                bounces = true;
            }
        }
        if bounces {
            self.iterate(&mut colliders, min_speed);
            self.hold_spin(&mut colliders, max_spin);
        }
        colliders.velocity
    }

    /// Holds the spin after a bounce to its limit, and repeats so much of the normal impulses, without
    /// their torques, as gives that energy back.
    fn hold_spin(&self, Colliders { mass, velocity, targets }: &mut Colliders<'_>, max_spin: f32) {
        let target = &mut targets.as_mut().and_then(|it| it.struck());
        let (mut on_body, mut on_target, mut wall_work) = (Vec2::ZERO, Vec2::ZERO, 0.0);
        for point in &self.points {
            let impulse = point.normal_impulse * point.normal;
            on_body += impulse;
            match point.target_arm {
                Some(_) => on_target -= impulse,
                None => wall_work += impulse.dot(point.wall_velocity),
            }
        }
        // Repeating them t times does the work a·t²/2 + b·t.
        let (mut a, mut b) =
            (on_body.dot(mass.linear * on_body), on_body.dot(velocity.linear) - wall_work);
        if let Some(Target { mass, velocity, .. }) = target {
            a += on_target.dot(mass.linear * on_target);
            b += on_target.dot(velocity.linear);
        }
        let spin = velocity.angular;
        if spin.abs() <= max_spin || mass.angular == 0.0 || a == 0.0 {
            return;
        }
        let lost = 0.5 * (spin * spin - max_spin * max_spin) / mass.angular;
        let repeats = ((b * b + 2.0 * a * lost).sqrt() - b) / a;
        velocity.angular = max_spin.copysign(spin);
        velocity.linear += repeats * mass.linear * on_body;
        if let Some(Target { mass, velocity, .. }) = target {
            velocity.linear += repeats * mass.linear * on_target;
        }
    }

    /// The velocity with which no point that touches a static or kinematic shape goes deeper.
    pub fn stop(&mut self, velocity: Velocity, mass: InverseMass) -> Velocity {
        let mut colliders = Colliders { mass, velocity, targets: None };
        self.solve(&mut colliders, |it| (it.is_touching && it.target_arm.is_none()).then_some(0.0));
        colliders.velocity
    }

    /// The velocity with which each point closes no more than its gap in `duration` seconds.
    pub fn limit(&mut self, velocity: Velocity, mass: InverseMass, duration: f32) -> Velocity {
        let mut colliders = Colliders { mass, velocity, targets: None };
        self.solve(&mut colliders, |it| Some(-max(it.separation, 0.0) / duration));
        colliders.velocity
    }

    /// `min_speed` gives the least speed at which a point may part, or `None` if it is free.
    fn solve(
        &mut self,
        colliders: &mut Colliders<'_>,
        min_speed: impl Fn(&WallPoint) -> Option<f32>,
    ) {
        for point in &mut self.points {
            (point.normal_impulse, point.tangent_impulse, point.min_impulse) = (0.0, 0.0, 0.0);
        }
        self.iterate(colliders, min_speed);
    }

    /// Projected Gauss-Seidel, with Coulomb friction.
    fn iterate(
        &mut self,
        colliders: &mut Colliders<'_>,
        min_speed: impl Fn(&WallPoint) -> Option<f32>,
    ) {
        let mut first_change = None;
        let has_joints = colliders.targets.as_ref().is_some_and(|it| it.has_joints());
        for _ in 0..if has_joints { MAX_ITERATIONS_WITH_JOINTS } else { MAX_ITERATIONS } {
            let mut greatest = colliders.targets.as_mut().map_or(0.0, |it| it.solve_joints());
            for point in self.points.iter_mut().filter(|it| it.mix.friction > 0.0) {
                let (old, limit) = (*point, point.mix.friction * point.normal_impulse);
                let row = (-old.normal.perp(), old.mix.tangent_speed);
                let change =
                    colliders.solve_axis(&old, row, &mut point.tangent_impulse, [-limit, limit]);
                greatest = max(change, greatest);
            }
            for point in &mut self.points {
                let Some(wanted) = min_speed(point) else { continue };
                let (old, range) = (*point, [point.min_impulse, f32::MAX]);
                let change = colliders.solve_axis(
                    &old,
                    (old.normal, wanted),
                    &mut point.normal_impulse,
                    range,
                );
                greatest = max(change, greatest);
            }
            if greatest <= PRECISION * *first_change.get_or_insert(greatest) {
                break;
            }
        }
    }
}
