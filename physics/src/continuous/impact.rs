//! Finds the first shape that a body hits on a leg of its path.

use glam::Vec2;

use super::Scene;
use super::clearance::{Clearance, RelativeMotion};
use super::paths::Leg;
use crate::broad_phase::ShapeSet;
use crate::collide::{self, Impact, SignedDistance, Sweep};
use crate::contact::moving_shape;
use crate::geometry::{Circle, CollisionForm, Geometry};
use crate::id::{BodyId, ShapeId};
use crate::math::{Aabb, Transform, max, min};
use crate::model::{BodyFlags, Model, Push};
use crate::solver::MIN_RESTITUTION_TO_PASS_ON;

/// The radius of a [core circle](core), as a share of its shape's inner radius.
pub(super) const CORE_SHARE: f32 = 0.25;

/// The cosine of the greatest angle by which a contact's normal may turn in a [slide](Response::Wait).
const MIN_SLIDE_ALIGNMENT: f32 = 0.95;

/// The *core circle*: a small circle at a shape's centroid, which no wall may reach even if the
/// shape overlaps it. A segment is too thin to have one.
pub(super) fn core(geometry: &Geometry) -> Option<Circle> {
    let centroid = geometry.centroid();
    Circle::new(centroid, CORE_SHARE * geometry.extent(centroid).min).ok()
}

/// The first impact on a leg.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    /// As a fraction of the step. A bounce may be found just after the step's end.
    pub time: f32,
    /// The moving shape and the target. They break ties, so that the trees' layout has no effect.
    pub shapes: [ShapeId; 2],
    /// Where they meet, in the target's frame.
    pub local_point: Vec2,
    pub response: Response,
}

/// What a body does at a hit. Unless it gets its impulse, the next step's contact resolves the hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Response {
    /// It gets its impulse at once.
    Impulse,
    /// It waits at the target's surface. It slides along that if it has a `slide`, by which the end of its
    /// leg moves out along `normal`. It has none if it would slide off.
    Wait { normal: Vec2, slide: Option<f32> },
    /// It stays where its core has hit.
    Stop,
}

/// What the sweeps of a leg have found so far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SweepResult {
    pub hit: Option<Hit>,
    /// Some shape began so deep in another that no sweep could tell where to stop it.
    pub started_overlapped: bool,
    /// A fast shape that began in touch with a wall has sunk into it.
    pub has_sunk: bool,
}

impl Scene<'_> {
    /// Sweeps a body's solid shapes along a leg.
    pub fn sweep_leg(&self, body: BodyId, leg: &Leg) -> SweepResult {
        let Self { model: Model { bodies, shapes, .. }, broad_phase, .. } = *self;
        let (pose, sweep, mut result) = (&bodies.poses[body], &leg.sweep, SweepResult::default());
        let reach = Aabb::new(sweep.start_center, sweep.end_center).expanded(pose.max_extent);
        let is_compound = shapes.solids(pose.first_shape).nth(1).is_some();
        for shape in shapes.solids(pose.first_shape) {
            let path = if is_compound { sweep.bounds(&shapes.geometry[shape]) } else { reach };
            let mut sweep_against = |target| self.sweep_shape(shape, leg, target, &mut result);
            self.walls_near(path).for_each(&mut sweep_against);
            if let Some(fast_targets) = self.bullet_targets {
                // The bounds of a disc have no margin, and a bounce is looked for past the path's end.
                let path = path.expanded(self.model.settings.speculative_distance());
                let near = broad_phase.shapes_near(ShapeSet::MOVING, path.into());
                let is_target = |&target: &ShapeId| {
                    let flags = bodies.motion[shapes.info[target].body].flags;
                    flags & (BodyFlags::DYNAMIC | BodyFlags::BULLET) == BodyFlags::DYNAMIC
                };
                near.chain(fast_targets.query(path)).filter(is_target).for_each(sweep_against);
            } else {
                self.for_each_floor(
                    body,
                    sweep.translation() / leg.duration(),
                    path,
                    sweep_against,
                );
            }
        }
        result
    }

    fn sweep_shape(&self, shape: ShapeId, leg: &Leg, target: ShapeId, result: &mut SweepResult) {
        let Model { bodies, shapes, .. } = self.model;
        let mut sweep_pair = |legs: [Leg; 2]| {
            Pair { scene: self, shapes: [shape, target], legs: &legs }.sweep(result);
        };
        let other = shapes.info[target].body;
        if bodies.motion[other].is(BodyFlags::AWAKE) {
            self.paths.legs(other).filter_map(|it| leg.overlap(&it)).for_each(sweep_pair);
        } else {
            sweep_pair([*leg, Leg { sweep: Sweep::stationary(bodies.transform(other)), ..*leg }]);
        }
    }
}

/// A moving shape and its target, with their motions over the same span of time.
struct Pair<'a> {
    scene: &'a Scene<'a>,
    shapes: [ShapeId; 2],
    legs: &'a [Leg; 2],
}

/// Where a sweep touches the target. The normal points away from it.
#[derive(Clone, Copy)]
struct Touch {
    fraction: f32,
    point: Vec2,
    normal: Vec2,
}

impl Pair<'_> {
    /// Keeps the earlier of this pair's hit and the one in `result`.
    fn sweep(&self, result: &mut SweepResult) {
        let (model, [shape, target]) = (self.scene.model, self.shapes);
        let Model { settings, bodies, shapes, .. } = model;
        let (body, [geometry, wall]) = (shapes.info[shape].body, self.geometries());
        let (pose, reach) = (&bodies.poses[body], settings.speculative_distance());
        let motion = RelativeMotion::new(&self.legs[0].sweep, &self.legs[1].sweep);
        if motion.center_stays_beyond(wall.form(), pose.max_extent + reach) {
            return;
        }
        let CollisionForm::Bounded(convex) = geometry.form() else { return };
        let core_reach = pose.max_extent - convex.radius;
        let Clearance { separation, approach } = motion.clearance(convex, core_reach, wall.form());
        if separation > reach {
            return;
        }
        let slow = bodies.fast_distance(body) * self.legs[0].duration();
        let is_fast = motion.distance(core_reach) > slow;
        let harmless_depth = if is_fast { settings.tolerance.slop() } else { reach };
        let is_shallow = separation > -min(harmless_depth, 0.5 * pose.min_extent);
        if is_shallow && approach <= slow || !model.can_collide(shape, target) {
            return;
        }

        let is_wall = !bodies.motion[shapes.info[target].body].is(BodyFlags::DYNAMIC);
        // A fast bullet treats all dynamic bodies alike. Any other body is given only its floors.
        let translation = self.legs[0].sweep.translation() / self.legs[0].duration();
        let is_floor = match self.scene.bullet_targets {
            Some(_) => !is_fast && self.scene.is_floor(target, body, translation),
            None => !is_wall,
        };
        let is_ground = is_wall || is_floor;
        if is_fast || is_ground && self.end_distance(Vec2::ZERO).separation < -reach {
            // What a floor rests on shares the blow, so that is left to the solver.
            let is_resolvable = is_wall || !is_floor && self.can_push();
            match self.first_touch(is_resolvable && is_fast, pose.min_extent) {
                Err(Impact::Separated) => return,
                Ok(touch) if self.is_impact(touch, slow, is_ground, is_resolvable) => {
                    let response = if is_resolvable {
                        self.response(touch)
                    } else {
                        Some(self.deferral(touch))
                    };
                    if let Some(response) = response {
                        self.keep(touch, 0.0, response, result);
                    }
                    return;
                }
                Ok(_) => {}
                Err(_) => result.has_sunk |= is_wall && is_fast && separation < -reach,
            }
        }

        // A shape that already touches must be free to slide and to leave, but not to pass through.
        if separation > -0.5 * pose.min_extent {
            return;
        }
        let Some(core) = core(geometry) else { return };
        let ([moving, fixed], tolerance) = (self.legs.map(|leg| leg.sweep), settings.tolerance);
        match collide::time_of_impact(wall, &fixed, &core.into(), &moving, 1.0, tolerance) {
            Impact::Separated => {}
            Impact::Hit { fraction, point, normal } if fraction > 0.0 && is_fast => {
                let depth = core.radius() / CORE_SHARE - core.radius();
                self.keep(Touch { fraction, point, normal }, -depth, Response::Stop, result);
            }
            _ => result.started_overlapped |= is_fast && !is_floor || is_wall,
        }
    }

    fn geometries(&self) -> [&Geometry; 2] {
        self.shapes.map(|shape| &self.scene.model.shapes.geometry[shape])
    }

    fn poses(&self, fraction: f32) -> [Transform; 2] {
        self.legs.map(|leg| leg.sweep.transform(fraction))
    }

    /// From the target to the moving shape at the end of the leg, if the latter is moved by `shift`.
    fn end_distance(&self, shift: Vec2) -> SignedDistance {
        let ([moving, wall], [mut pose, at]) = (self.geometries(), self.poses(1.0));
        pose.position += shift;
        SignedDistance::between(wall.form(), moving.form(), at.local_transform(pose))
    }

    /// Where shapes that start apart first touch.
    ///
    /// A contact holds a body for a whole step before it bounces it. So if `looks_ahead`, a pair that
    /// bounces is followed past the step's end, in case it ends near enough to have a contact.
    fn first_touch(&self, looks_ahead: bool, inner_radius: f32) -> Result<Touch, Impact> {
        let ([moving, wall], [leg, target]) = (self.geometries(), self.legs);
        let looks_ahead = looks_ahead && leg.times[1] == 1.0 && self.bounces();
        let limit = if looks_ahead { 1.0 + 1.0 / max(leg.duration(), 0.05) } else { 1.0 };
        let tolerance = self.scene.model.settings.tolerance;
        // The shapes must really meet, so that a near miss is a miss. Only one that is thinner than a
        // slop stops short, as its middle could otherwise be past the wall.
        let separation = max(-0.25 * tolerance.slop(), tolerance.slop() - inner_radius);
        let pair = [(wall, &target.sweep), (moving, &leg.sweep)];
        match collide::time_at_separation(pair, separation, limit, tolerance) {
            Impact::Hit { fraction, point, normal } if fraction > 0.0 => {
                Ok(Touch { fraction, point, normal })
            }
            other => Err(other),
        }
    }

    /// Whether a bullet's hit on a dynamic body can be resolved at once.
    fn can_push(&self) -> bool {
        let Model { bodies, shapes, .. } = self.scene.model;
        let [own, target] = self.shapes.map(|shape| &bodies.motion[shapes.info[shape].body]);
        own.is_awake_to_user() && !target.is(BodyFlags::SLEEP_CANDIDATE | BodyFlags::INVALID)
    }

    /// The response to a touch that could be resolved at once, if it needs one in this step.
    ///
    /// A body that is locked to others leaves a bounce to the solver, which knows what its joints take of it.
    /// Unless it is anchored, the others move on meanwhile and strain the joints. That is worth it only
    /// if the bounce keeps much of the energy, and the body can slide along with them.
    fn response(&self, touch: Touch) -> Option<Response> {
        let Model { bodies, shapes, joints, .. } = self.scene.model;
        let own = joints.of_body(shapes.info[self.shapes[0]].body).iter();
        let locked =
            own.map(|&id| &joints.records[id]).filter(|it| it.has_lock() && it.is_active(bodies));
        let mut members = locked.flat_map(|it| it.bodies).peekable();
        if members.peek().is_none() || !self.bounces() {
            return Some(Response::Impulse);
        }
        let is_anchored = members.any(|it| !bodies.motion[it].is(BodyFlags::DYNAMIC));
        if !is_anchored && self.restitution() < MIN_RESTITUTION_TO_PASS_ON {
            return Some(Response::Impulse);
        }
        (touch.fraction < 1.0).then(|| match self.deferral(touch) {
            Response::Wait { slide: None, .. } if !is_anchored => Response::Impulse,
            wait => wait,
        })
    }

    /// The response to a touch that is left to the next step's contact, which must then find it again.
    fn deferral(&self, Touch { fraction, point, normal }: Touch) -> Response {
        let Model { settings, bodies, shapes, .. } = self.scene.model;
        let [own, other] = self.legs.map(|leg| leg.sweep.velocity_at(fraction, point));
        let depth = (1.0 - fraction) * normal.dot(other - own);
        let shift = bodies.motion[shapes.info[self.shapes[0]].body].unlocked(depth * normal);
        let end = self.end_distance(shift);
        let still_touches = end.separation.abs() < 3.0 * settings.tolerance.slop()
            && normal.dot(self.legs[1].sweep.end_rotation * end.normal) > MIN_SLIDE_ALIGNMENT;
        Response::Wait { normal, slide: still_touches.then_some(depth) }
    }

    fn restitution(&self) -> f32 {
        let model = self.scene.model;
        let [a, b] = self.shapes.map(|shape| &model.shapes.info[shape].material);
        model.hooks.mix(a, b, 0.0).restitution
    }

    fn bounces(&self) -> bool {
        let model = self.scene.model;
        let pair = self.shapes.map(|shape| model.shapes.info[shape].body);
        self.restitution() > 0.0 && model.push_rule(pair).push != Push::Block
    }

    /// False if the next step's contact can handle a touch, as when a body slides onto the next piece
    /// of the ground. `slow` is the greatest move on this leg that is not fast.
    fn is_impact(
        &self,
        Touch { fraction, point, normal }: Touch,
        slow: f32,
        is_ground: bool,
        is_resolvable: bool,
    ) -> bool {
        let (Scene { model, broad_phase, .. }, [shape, target]) = (self.scene, self.shapes);
        let [own, other] = self.legs.map(|leg| leg.sweep.velocity_at(fraction, point));
        let at = (target, self.legs[1].sweep.transform(fraction));
        let moving = moving_shape(shape, model, &broad_phase.trees);
        let normal = moving.smoothed_normal(at, point, normal, 0.0).unwrap_or(normal);
        let approach = normal.dot(other - own);
        let (depth, tolerance) = ((1.0 - fraction) * approach, model.settings.tolerance);
        let reach = tolerance.speculative_distance();
        if approach <= slow {
            return is_ground && depth > reach;
        }
        depth > 2.0 * tolerance.slop()
            || is_resolvable && depth > -(reach + tolerance.slop()) && self.bounces()
    }

    /// Makes a touch the hit in `result`, if it is earlier and the pre-solve hook allows it.
    fn keep(&self, touch: Touch, separation: f32, response: Response, result: &mut SweepResult) {
        let (Touch { fraction, point, normal }, shapes) = (touch, self.shapes);
        let time = self.legs[0].time(fraction);
        if result.hit.is_some_and(|hit| (hit.time, hit.shapes) <= (time, shapes)) {
            return;
        }
        let poses = self.poses(fraction);
        if self.scene.model.passes_pre_solve_at(shapes, || poses, point, -normal, separation) {
            let local_point = poses[1].local_point(point);
            result.hit = Some(Hit { time, shapes, local_point, response });
        }
    }
}
