//! A body with avoidance, as one update sees it.

use glam::Vec2;

use crate::broad_phase::ShapeSet;
use crate::contact::Context;
use crate::id::{BodyId, ShapeId};
use crate::model::{Activity, Avoidance, BodyFlags, FilterKey, Model, Push, PushClass};
use crate::spatial::SweptBounds;

#[derive(Clone, Copy, Debug)]
pub(super) struct Agent {
    pub body: BodyId,
    /// Its first solid shape, whose filter and levels stand for the body's.
    pub shape: ShapeId,
    pub kind: AgentKind,
    pub settings: Avoidance,
    pub activity: Activity,
    pub position: Vec2,
    pub velocity: Vec2,
    /// From its centre of mass to the farthest point of its shapes.
    pub radius: f32,
    /// The velocity that it wants, and that velocity's direction and length.
    pub wanted: Vec2,
    pub heading: Vec2,
    pub speed: f32,
    /// How far it has to go, or infinity if that is not known.
    pub remaining_distance: f32,
    /// What its drive can give, in m/s².
    pub acceleration: f32,
    pub target_body: Option<BodyId>,
    /// For a mover, as [`Patch::obstacles`](super::Patch::obstacles).
    pub obstacles: ShapeSet,
}

/// All that decides how two bodies act on each other, wherever they are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AgentKind {
    pub filter: FilterKey,
    pub class: PushClass,
}

impl AgentKind {
    /// Whether the two share a layer of the traffic. Filter groups do not part layers, as a game may
    /// give each unit a group of its own.
    #[inline]
    pub fn is_like(&self, other: &Self) -> bool {
        let mut other = *other;
        other.filter.filter.group = self.filter.filter.group;
        *self == other
    }

    /// Makes this kind stand for one that is like it too. It keeps its group only if they share it.
    #[inline]
    pub fn merge(&mut self, other: &Self) {
        if self.filter.filter.group != other.filter.filter.group {
            self.filter.filter.group = 0;
        }
    }

    /// What happens when a body of this kind meets one of `other`, or `None` if they do not touch.
    #[inline]
    pub fn meeting(&self, other: &Self, model: &Model) -> Option<Push> {
        let touches = self.filter.allows(&other.filter, &model.push_rules);
        touches.then(|| model.push_rules.get(self.class, other.class).push)
    }
}

/// Whether a body of this radius at `position` is near enough to its home.
#[inline]
pub(super) fn is_at(home: Vec2, position: Vec2, radius: f32) -> bool {
    home.distance(position) < 0.2 * radius
}

/// Appends the agents among `bodies`, which are scattered in memory.
pub(super) fn read_all(bodies: &[BodyId], model: &Model, agents: &mut Vec<Agent>) {
    for (index, &body) in bodies.iter().enumerate() {
        let far = bodies.get(index + 12).copied();
        model.bodies.motion.prefetch(far);
        model.bodies.poses.prefetch(far);
        model.drives.steering.prefetch(far);
        model.bodies.classes.prefetch(far);
        let near = bodies.get(index + 6).and_then(|&it| model.bodies.poses[it].first_shape);
        model.shapes.info.prefetch(near);
        agents.extend(Agent::of(body, model));
    }
}

impl Agent {
    /// `None` unless the body is dynamic, and has avoidance and a solid shape.
    #[inline]
    pub fn of(body: BodyId, model: &Model) -> Option<Self> {
        let (motion, pose) = (&model.bodies.motion[body], &model.bodies.poses[body]);
        if !motion.flags.contains(BodyFlags::AVOIDS | BodyFlags::DYNAMIC) {
            return None;
        }
        let (shape, steering) =
            (model.shapes.solids(pose.first_shape).next()?, &model.drives.steering[body]);
        let (heading, speed) = steering.wanted.normalize_and_length();
        Some(Self {
            body,
            shape,
            kind: AgentKind { filter: model.filter_key(shape), class: model.bodies.classes[body] },
            settings: steering.settings,
            activity: steering.activity,
            position: motion.center,
            velocity: motion.velocity,
            radius: pose.max_extent,
            wanted: steering.wanted,
            heading,
            speed,
            remaining_distance: steering.remaining_distance.unwrap_or(f32::INFINITY),
            acceleration: steering.max_force * motion.inverse_mass,
            target_body: steering.has_target_body.then(|| model.target_body(body)).flatten(),
            obstacles: ShapeSet::empty(),
        })
    }

    #[inline]
    pub fn is_moving(&self) -> bool {
        matches!(self.activity, Activity::Moving(_))
    }

    /// Whether there is a `point`, and the line to it crosses no static shape that this agent would touch.
    pub fn sees(&self, point: Option<Vec2>, Context { model, broad_phase }: Context<'_>) -> bool {
        let Some(point) = point else { return false };
        let (origin, translation) = (self.position, point - self.position);
        let ray = SweptBounds { origin, translation, half_extent: Vec2::ZERO };
        let mut is_clear = true;
        broad_phase.cast(ShapeSet::STATIC, &ray, |wall, limit| {
            let pose = model.bodies.transform(model.shapes.info[wall].body);
            let (origin, translation) =
                (pose.local_point(origin), pose.rotation.inverse() * translation);
            if model.shapes.geometry[wall].cast_ray(origin, translation, 1.0).is_some()
                && model.may_touch(self.shape, wall)
            {
                (is_clear, *limit) = (false, -1.0);
            }
        });
        is_clear
    }
}
