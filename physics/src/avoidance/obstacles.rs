//! Movers go round what they cannot move.
//!
//! Each obstacle blocks some of 32 directions, and the mover turns to the first free one. It keeps to
//! the side that it has chosen, or it would dither in front of a wide obstacle.

use glam::{IVec2, Vec2};

use super::agent::{Agent, AgentKind};
use super::decision::Surroundings;
use super::lattice::Lattice;
use super::survey::PREDICTION;
use crate::broad_phase::{Candidate, ShapeSet};
use crate::collide::segment_distance;
use crate::contact::Context;
use crate::geometry::{CollisionForm, Geometry};
use crate::id::ShapeId;
use crate::math::{Aabb, max, min};
use crate::model::{BodyFlags, BodyType, Model, Moving, Push, Side};

/// A bit for each direction, anticlockwise from the mover's course.
type Directions = u32;

/// The unit vector of each of the [`Directions`], for a course along +x.
const DIRECTIONS: [Vec2; 32] = {
    // cos(k π / 16)
    const COS: [f32; 9] = [
        1.0,
        0.980_785_3,
        0.923_879_5,
        0.831_469_6,
        std::f32::consts::FRAC_1_SQRT_2,
        0.555_570_2,
        0.382_683_43,
        0.195_090_32,
        0.0,
    ];
    let (mut all, mut index) = ([Vec2::ZERO; 32], 0);
    while index < 32 {
        all[index] = match index {
            0..8 => Vec2::new(COS[index], COS[8 - index]),
            _ => Vec2::new(-all[index - 8].y, all[index - 8].x),
        };
        index += 1;
    }
    all
};

/// A mover looks as far as it needs to brake, and this many seconds of travel beyond.
const LEAD_TIME: f32 = 0.5;

/// The farthest that it looks, in its radii.
const MAX_VIEW: f32 = 20.0;

/// How far it keeps its centre from obstacles, in its radii.
const CLEARANCE: f32 = 1.2;

/// It keeps to its side until the way has been clear for this many seconds, or it has stalled for as
/// long.
const PERSISTENCE: f32 = 0.5;

/// Its greatest turn, in steps of [`DIRECTIONS`]: 124°.
const MAX_TURN: u32 = 11;

/// The greatest size of a static shape that it goes round, in its radii.
const MAX_PILLAR: f32 = 16.0;

/// The room that such a shape must have on every side, in the mover's radii. It is twice the clearance and
/// a step of [`DIRECTIONS`]. A narrower gap would look shut, though the mover may have been sent through it.
const PILLAR_ROOM: f32 = 3.5;

/// How far round its cell [`sets_near`] looks, in cells.
const SET_REACH: f32 = 1.5;

/// The structures of the broad phase, apart from the grid, that may hold an obstacle for the movers of a
/// cell.
pub(super) fn sets_near(
    cell: IVec2,
    lattice: Lattice,
    Context { model, broad_phase }: Context<'_>,
) -> ShapeSet {
    let region = lattice.bounds(cell).expanded(SET_REACH * lattice.spacing);
    let is_mover = |shape| model.bodies.motion[model.shapes.info[shape].body].is(BodyFlags::SLIPS);
    let mut set = ShapeSet::empty();
    set.set(
        ShapeSet::STATIC,
        broad_phase.trees.fixed.query(region).any(|it| may_be_pillar(it, model)),
    );
    set.set(
        ShapeSet::MOVING - ShapeSet::GRID,
        broad_phase.discs.parked.query(region.into()).next().is_some()
            || !broad_phase.trees.moving.query(region).all(is_mover),
    );
    set
}

#[inline]
fn may_be_pillar(shape: ShapeId, model: &Model) -> bool {
    !matches!(model.shapes.geometry[shape], Geometry::ChainSegment(_) | Geometry::HalfPlane(_))
}

/// A mover's view ahead.
pub(super) struct Probe<'a> {
    pub agent: &'a Agent,
    pub context: Context<'a>,
    /// The unit vector of its course.
    pub forward: Vec2,
    /// How far it looks along each direction.
    length: f32,
    /// Its radius, and the margin that it keeps.
    clearance: f32,
}

impl Surroundings<'_> {
    /// `course`, turned to the nearest free direction if an obstacle blocks it.
    pub(super) fn go_round(self, agent: &Agent, course: Vec2, moving: &mut Moving) -> Vec2 {
        let braking = agent.speed * agent.speed / max(2.0 * agent.acceleration, f32::MIN_POSITIVE);
        let length = min(braking + LEAD_TIME * agent.speed, MAX_VIEW * agent.radius);
        // It may stop closer to an obstacle than it would pass.
        let length = min(length, agent.remaining_distance - 0.5 * agent.radius);
        if length <= 0.0 {
            moving.side = None;
            return course;
        }
        let set = self.where_to_look(agent, length, moving);
        let Some(forward) = (!set.is_empty()).then(|| course.try_normalize()).flatten() else {
            return course;
        };
        let mut probe = Probe {
            agent,
            context: self.context,
            forward,
            length,
            clearance: CLEARANCE * agent.radius,
        };
        // What lies beyond its target is not in its way, and it squeezes into any gap that leads there.
        if let Some(gap) = probe.gap_to_target() {
            if gap < (CLEARANCE - 1.0) * agent.radius {
                moving.side = None;
                return course;
            }
            (probe.length, probe.clearance) = (gap, agent.radius);
        }

        if !probe.is_blocked(set) {
            moving.clear_time += self.elapsed;
            if moving.clear_time > PERSISTENCE {
                moving.side = None;
            }
            return course;
        }
        moving.clear_time = 0.0;
        if moving.side.is_some() && moving.stall_time > PERSISTENCE {
            moving.side =
                Some(if moving.side == Some(Side::Left) { Side::Right } else { Side::Left });
            moving.stall_time = 0.0;
        }
        let blocked = probe.blocked_directions() | 1;
        let [left, right] = [blocked.trailing_ones(), blocked.leading_ones() + 1];
        let can_turn = |steps: u32| steps <= MAX_TURN;
        let prefers_left = moving.side.map_or(left < right, |side| side == Side::Left);
        let (side, direction) = match [can_turn(left), can_turn(right)] {
            [false, false] => (None, 0),
            [true, can_go_right] if prefers_left || !can_go_right => (Some(Side::Left), left),
            _ => (Some(Side::Right), Directions::BITS - right),
        };
        moving.side = side;
        course.rotate(DIRECTIONS[direction as usize])
    }

    /// The shapes that a mover has to look at, to see the obstacles within `length`. In a crowd of movers
    /// that is none, as to look at each neighbour would cost more than all the rest of avoidance.
    #[inline]
    fn where_to_look(self, agent: &Agent, length: f32, moving: &Moving) -> ShapeSet {
        // Movers too can block it, so it looks once a second while it has stalled among such.
        let is_held_up = || {
            let blocks = |kind: &AgentKind| {
                matches!(
                    agent.kind.meeting(kind, self.context.model),
                    Some(Push::Block | Push::Yield)
                )
            };
            moving.stall_time > 0.0
                && (moving.stall_time - 0.3).rem_euclid(1.0) < self.elapsed
                && self.traffic.sample(agent.position, blocks).coverage > 0.0
        };
        let looks_far = length + CLEARANCE * agent.radius + PREDICTION * agent.speed
            > SET_REACH * self.traffic.lattice.spacing;
        if moving.side.is_some() || agent.target_body.is_some() || looks_far || is_held_up() {
            ShapeSet::SOLID
        } else if self.traffic.mark_near(agent.position).has_disc {
            agent.obstacles | ShapeSet::GRID
        } else {
            agent.obstacles
        }
    }
}

impl Probe<'_> {
    /// How far the mover is from touching its target, if that is within view.
    fn gap_to_target(&self) -> Option<f32> {
        let (Context { model, broad_phase }, agent) = (self.context, self.agent);
        let target = agent.target_body?;
        let around = Aabb::around(agent.position, self.length + agent.radius);
        let start = model.bodies.transform(target).local_point(agent.position);
        let near = broad_phase.shapes_near(ShapeSet::SOLID, around.into());
        let own = near.filter(|&shape| model.shapes.info[shape].body == target);
        let gaps = own.map(|it| {
            model.shapes.geometry[it].closest_point(start).distance(start) - agent.radius
        });
        gaps.filter(|&gap| gap < self.length).min_by(f32::total_cmp)
    }

    /// Whether an obstacle that avoidance should go round lies on the course.
    fn is_blocked(&self, set: ShapeSet) -> bool {
        let (Context { model, broad_phase }, start) = (self.context, self.agent.position);
        let path = Aabb::new(start, start + self.length * self.forward).expanded(self.clearance);
        let blocks = |candidate: Candidate| {
            self.blocked_by(candidate, 1) != 0 && self.cannot_move(candidate.shape)
        };
        // Walls are left to the game's path finding. A pillar is too small for that to notice.
        let is_pillar = |shape| {
            let (bounds, radius) = (broad_phase.trees.fat_bounds(shape).aabb, self.agent.radius);
            let is_apart = |other| other == shape || !model.may_touch(self.agent.shape, other);
            let room = bounds.expanded(PILLAR_ROOM * radius).into();
            bounds.size().max_element() < MAX_PILLAR * radius
                && broad_phase.shapes_near(ShapeSet::STATIC, room).all(is_apart)
        };
        let is_obstacle = |candidate: Candidate| {
            let Candidate { shape, circle } = candidate;
            if circle.is_none()
                && model.bodies.motion[model.shapes.info[shape].body].body_type()
                    == BodyType::Static
            {
                may_be_pillar(shape, model) && blocks(candidate) && is_pillar(shape)
            } else {
                blocks(candidate)
            }
        };
        broad_phase.query(set, path.into()).any(is_obstacle)
    }

    /// The directions that any obstacle blocks, walls included.
    fn blocked_directions(&self) -> Directions {
        let around = Aabb::around(self.agent.position, self.length + self.clearance);
        self.context.broad_phase.query(ShapeSet::SOLID, around.into()).fold(
            0,
            |blocked, candidate| {
                if self.cannot_move(candidate.shape) {
                    blocked | self.blocked_by(candidate, 32)
                } else {
                    blocked
                }
            },
        )
    }

    /// Those of the first `count` directions in which the mover would come too near a shape. It is
    /// always free to move away from one.
    #[inline]
    fn blocked_by(&self, Candidate { shape, circle }: Candidate, count: usize) -> Directions {
        let (model, start) = (self.context.model, self.agent.position);
        let mask = |is_blocked: &dyn Fn(Vec2) -> bool| {
            let directions = DIRECTIONS[..count].iter().enumerate();
            directions.fold(0, |mask, (bit, &it)| mask | Directions::from(is_blocked(it)) << bit)
        };
        if let Some((center, radius)) = circle {
            let (offset, reach) = (center - start, self.clearance + radius);
            let offset = Vec2::new(self.forward.dot(offset), self.forward.perp_dot(offset));
            return mask(&|direction| {
                let along = direction.dot(offset);
                (along > 0.0)
                    & (offset.distance_squared(min(along, self.length) * direction) < reach * reach)
            });
        }
        let pose = model.bodies.transform(model.shapes.info[shape].body);
        let (start, forward) = (pose.local_point(start), pose.rotation.inverse() * self.forward);
        match model.shapes.geometry[shape].form() {
            CollisionForm::Unbounded(plane) => mask(&|direction| {
                let step = self.length * forward.rotate(direction);
                step.dot(plane.normal()) < 0.0
                    && plane.signed_distance(start + step) < self.clearance
            }),
            CollisionForm::Bounded(convex) => {
                let (away, reach) = (convex.offset(start).normal, self.clearance + convex.radius);
                mask(&|direction| {
                    let step = self.length * forward.rotate(direction);
                    let is_near = |edge| {
                        segment_distance([start, start + step], convex.edge(edge)).distance_squared
                            < reach * reach
                    };
                    step.dot(away) < 0.0 && (0..convex.vertices.len()).any(is_near)
                })
            }
        }
    }
}
