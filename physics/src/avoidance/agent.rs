//! A body with avoidance, as one update sees it.

use glam::Vec2;

use crate::broad_phase::ShapeSet;
use crate::contact::Context;
use crate::id::{BodyId, ShapeId};
use crate::model::{BodyFlags, FilterKey, Model, Push, PushClass};
use crate::spatial::SweptBounds;

#[derive(Clone, Copy, Debug)]
pub(super) struct Agent {
    pub body: BodyId,
    /// Its first solid shape, whose filter and levels stand for the body's.
    pub shape: ShapeId,
    pub kind: AgentKind,
    pub position: Vec2,
    pub velocity: Vec2,
    /// From its centre of mass to the farthest point of its shapes.
    pub radius: f32,
    /// The direction of the velocity that it wants, or zero if it wants to stand.
    pub heading: Vec2,
    /// The length of that velocity.
    pub speed: f32,
    /// What its drive can give, in m/s².
    pub acceleration: f32,
    pub target_body: Option<BodyId>,
    /// Zero unless it has been pushed from its home by traffic, or has left it to make way.
    pub away: Away,
}

/// What standing agents that are away from home pass on to those around them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Away {
    /// See [`Steering::traffic_speed`](crate::model::Steering::traffic_speed).
    pub speed: f32,
    /// See [`Steering::patience`](crate::model::Steering::patience).
    pub patience: f32,
}

/// All that decides how two bodies act on each other, wherever they are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct AgentKind {
    pub filter: FilterKey,
    pub class: PushClass,
}

impl AgentKind {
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
            position: motion.center,
            velocity: motion.velocity,
            radius: pose.max_extent,
            heading: if speed > 0.0 { heading } else { Vec2::ZERO },
            speed,
            acceleration: steering.max_force * motion.inverse_mass,
            target_body: steering.has_target_body.then(|| model.target_body(body)).flatten(),
            away: match steering.home {
                Some(home) if !is_at(home, motion.center, pose.max_extent) => {
                    Away { speed: steering.traffic_speed, patience: steering.patience }
                }
                _ => Away::default(),
            },
        })
    }

    #[inline]
    pub fn is_moving(&self) -> bool {
        self.speed > 0.0
    }

    /// Whether the straight line to `point` crosses no static shape that this agent would touch.
    pub fn sees(&self, point: Vec2, Context { model, broad_phase }: Context<'_>) -> bool {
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
