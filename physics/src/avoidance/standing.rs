//! Standing units make way for the traffic that could push them, and then return to their places.

use glam::Vec2;

use super::agent::{Agent, AgentKind, is_at};
use super::decision::{Decision, Surroundings};
use super::survey::Mark;
use super::traffic::TrafficField;
use crate::broad_phase::ShapeSet;
use crate::contact::Context;
use crate::math::{Aabb, clamp, max, min};
use crate::model::{Activity, BodyFlags, Push, Standing};

/// Less coverage than this is no traffic. A lone mover gives up to 0.049.
const MIN_COVERAGE: f32 = 0.001;

/// A standing unit walks out of the way of more coverage than this, so a lone mover wakes only those
/// that it touches. Its speed, as a share of the traffic's, is the excess times the gain.
const PARTING_COVERAGE: f32 = 0.052;
const PARTING_GAIN: f32 = 12.0;

/// How far against the flow it looks for that, in cells.
const UPSTREAM: f32 = 0.75;

/// Its speed on the way home, as a share of the traffic's: the gain for each radius that it has to go,
/// up to the limit.
const HOMING_GAIN: f32 = 0.3;
const HOMING_SPEED: f32 = 0.8;

/// Meanwhile its drive is soft, so that others can get past it. Its effort is this factor times its
/// error of velocity, as a share of the traffic's speed.
const STIFFNESS: f32 = 1.4;
const MIN_EFFORT: f32 = 0.01;

/// The seconds after the last traffic at which the units that are blocked stay where they are. That
/// time passes more slowly by the discount while any unit near them is making progress, which is to go
/// at more than the given share of the speed that it tries for.
const PATIENCE: f32 = 2.5;
const PATIENCE_DISCOUNT: f32 = 0.2;
const MIN_PROGRESS: f32 = 0.2;

/// Appends the sleeping agents that may have to make way in a `share` of the cells, each once.
pub(super) fn add_sleepers_in_the_way(
    traffic: &TrafficField,
    share: [f32; 2],
    context: Context<'_>,
    agents: &mut Vec<Agent>,
) {
    let (Context { model, broad_phase }, first) = (context, agents.len());
    for cell in traffic.cells_with(PARTING_COVERAGE, share) {
        let region = cell.expanded(UPSTREAM * traffic.lattice.spacing);
        let discs = broad_phase.discs.parked.query(region.into()).map(|it| it.item.body);
        let others = broad_phase.trees.moving.query(region).map(|it| model.shapes.info[it].body);
        let asleep =
            discs.chain(others).filter(|&it| !model.bodies.motion[it].is(BodyFlags::AWAKE));
        agents.extend(asleep.filter_map(|body| Agent::of(body, model)));
    }
    agents[first..].sort_unstable_by_key(|it| it.body);
    agents.dedup_by_key(|it| it.body);
}

impl Surroundings<'_> {
    pub(super) fn steer_standing(self, agent: &Agent, mut standing: Standing) -> Decision {
        let model = self.context.model;
        let can_push = |kind: &AgentKind| {
            matches!(agent.kind.meeting(kind, model), Some(Push::Yield | Push::ByMass))
        };
        let traffic = self.traffic.sample(agent.position, can_push);
        let has_traffic = traffic.coverage > MIN_COVERAGE
            && agent.sees(self.traffic.example(&traffic, traffic.flow), self.context);
        // Those on their way home have to get between those that are there already.
        let mut away = self.traffic.mark_near(agent.position);
        // The field lacks the agent's own mark in a world that another release saved.
        away.merge(Mark::if_away(agent, &standing).unwrap_or_default());
        let pace =
            if has_traffic { max(traffic.speed(), away.traffic_speed) } else { away.traffic_speed };

        let steps_aside = agent.settings.step_aside && agent.target_body.is_none() && pace > 0.0;
        let Some(home) = standing.home.filter(|_| steps_aside) else {
            return stand(agent, standing, traffic.speed());
        };
        let parting =
            has_traffic.then(|| self.parting_velocity(agent, traffic.flow, can_push)).flatten();
        let velocity =
            parting.map_or_else(|| homing_velocity(agent, home, pace), |it| it * traffic.speed());

        let is_settled = velocity == Vec2::ZERO
            && away.traffic_speed == 0.0
            && agent.velocity.length() < 0.1 * agent.radius;
        let makes_progress = standing.traffic_speed > 0.0
            && agent.velocity.dot(velocity) > MIN_PROGRESS * velocity.length_squared();
        let spent = if makes_progress { PATIENCE_DISCOUNT * self.elapsed } else { self.elapsed };
        standing.patience = if has_traffic { PATIENCE } else { max(away.patience - spent, 0.0) };
        if is_settled || standing.patience == 0.0 && !makes_progress || self.is_taken(home, agent) {
            return stand(agent, standing, traffic.speed());
        }
        standing.traffic_speed = pace;
        let effort = clamp(STIFFNESS * velocity.distance(agent.velocity) / pace, MIN_EFFORT, 1.0);
        Decision { activity: Activity::Standing(standing), velocity, effort, traffic_speed: pace }
    }

    /// Whether another unit has made its home where `agent` has its own, and is nearer to it. Both
    /// would press toward that place for ever.
    fn is_taken(self, home: Vec2, agent: &Agent) -> bool {
        let Context { model, broad_phase } = self.context;
        let is_rival = |shape| {
            let body = model.shapes.info[shape].body;
            let (motion, pose) = (&model.bodies.motion[body], &model.bodies.poses[body]);
            let own = motion
                .is(BodyFlags::AVOIDS)
                .then(|| model.drives.steering[body].standing()?.home)
                .flatten();
            own.is_some_and(|own| {
                own.distance(home)
                    < 0.9 * (model.bodies.poses[agent.body].min_extent + pose.min_extent)
                    && own.distance_squared(motion.center) < home.distance_squared(agent.position)
                    && model.may_touch(agent.shape, shape)
            })
        };
        !is_at(home, agent.position, agent.radius)
            && broad_phase
                .shapes_near(ShapeSet::MOVING, Aabb::around(home, agent.radius).into())
                .any(is_rival)
    }

    /// The velocity, in units of the traffic's speed, that takes an agent out of a stream.
    fn parting_velocity(
        self,
        agent: &Agent,
        flow: Vec2,
        counts: impl Fn(&AgentKind) -> bool + Copy,
    ) -> Option<Vec2> {
        let (along, spacing) = (flow.try_normalize()?, self.traffic.lattice.spacing);
        let upstream = agent.position - UPSTREAM * spacing * along;
        let coverage_at = |point| self.traffic.sample(point, counts).coverage;
        let excess = coverage_at(upstream) - PARTING_COVERAGE;
        (excess > 0.0).then(|| {
            let aside = 0.5 * spacing * along.perp();
            let is_left = coverage_at(upstream + aside) < coverage_at(upstream - aside);
            min(PARTING_GAIN * excess, 1.0) * if is_left { along.perp() } else { -along.perp() }
        })
    }
}

/// Stands with full strength. An agent that is not at home makes its home where it comes to rest.
fn stand(agent: &Agent, mut standing: Standing, traffic_speed: f32) -> Decision {
    if standing.home.is_none_or(|home| !is_at(home, agent.position, agent.radius)) {
        // It would stop within a fortieth of its radius.
        let has_braked =
            agent.velocity.length_squared() <= 0.05 * agent.acceleration * agent.radius;
        standing.home = has_braked.then_some(agent.position);
    }
    (standing.traffic_speed, standing.patience) = (0.0, 0.0);
    Decision {
        activity: Activity::Standing(standing),
        velocity: Vec2::ZERO,
        effort: 1.0,
        traffic_speed,
    }
}

fn homing_velocity(agent: &Agent, home: Vec2, pace: f32) -> Vec2 {
    if is_at(home, agent.position, agent.radius) {
        return Vec2::ZERO;
    }
    let way = home - agent.position;
    let stoppable = (agent.acceleration * way.length()).sqrt();
    // At a higher rate it would overshoot between two updates.
    let rate = min(HOMING_GAIN * pace / agent.radius, 0.5 / super::CYCLE);
    (rate * way).clamp_length_max(min(HOMING_SPEED * pace, stoppable))
}
