//! Movers keep right of the streams that oppose or cross theirs, and so form lanes.

use glam::Vec2;

use super::agent::{Agent, AgentKind};
use super::decision::Surroundings;
use crate::math::{max, min};
use crate::model::Push;

/// The sideways part of a mover's course, per unit of opposition. *Opposition* is the coverage of the
/// traffic times one less the cosine of the angle between its heading and the mover's.
const GAIN: f32 = 9.0;

/// The tangent of the greatest turn from traffic that comes head-on.
const MAX_BEND: f32 = 1.8;

/// Less opposition would turn a mover by under 2°, and is not worth a ray.
const MIN_OPPOSITION: f32 = 0.004;

/// Traffic comes head-on if the cosine between a mover's heading and its relative heading is above this.
const HEAD_ON: f32 = 0.9;

/// A mover passes such traffic on the left if there is this many times more of it on the right.
const LOPSIDED: f32 = 4.0;

/// A mover reads the traffic at the end of its reach, and at this share of it.
const NEAR_SAMPLE: f32 = 0.65;

/// The farthest that a mover looks, in cells.
const MAX_REACH: f32 = 6.0;

impl Surroundings<'_> {
    /// The agent's heading, bent away from the traffic ahead. Its length is at most 1.
    pub(super) fn keep_right(self, agent: &Agent, last_heading: Vec2) -> Vec2 {
        let (model, heading) = (self.context.model, agent.heading);
        let mut reach =
            min(agent.settings.look_ahead * agent.speed, MAX_REACH * self.traffic.lattice.spacing);
        reach = min(reach, agent.remaining_distance);
        if let Some(target) = agent.target_body {
            // The traffic that gathers at a target is no reason to turn away from it.
            let distance = model.bodies.motion[target].center.distance(agent.position);
            reach = min(
                reach,
                distance
                    - 2.0 * self.traffic.lattice.spacing
                    - model.bodies.poses[target].max_extent,
            );
        }
        if reach <= 0.0 {
            return heading;
        }
        // The traffic field is a cycle old. Against the heading of now, a group that has just turned
        // would seem to cross itself.
        let then = if last_heading == Vec2::ZERO { heading } else { last_heading };
        let bend_at = |distance| self.bend_for(agent, agent.position + distance * heading, then);
        let bend = 0.5 * (bend_at(NEAR_SAMPLE * reach) + bend_at(reach));
        let course = heading + bend.clamp_length_max(MAX_BEND);
        (course - min(course.dot(heading), 0.0) * heading).clamp_length_max(1.0)
    }

    /// The change of heading that the traffic at `point` calls for.
    #[inline]
    fn bend_for(self, agent: &Agent, point: Vec2, heading: Vec2) -> Vec2 {
        let model = self.context.model;
        let counts = |kind: &AgentKind| match agent.kind.meeting(kind, model) {
            // A unit that makes for a body does not shy from that body's army.
            Some(Push::Block) => agent.target_body.is_none(),
            meeting => meeting.is_some(),
        };
        // The agent's heading relative to the traffic's, times the coverage. It is zero in its own stream.
        let relative_at = |point| {
            let traffic = self.traffic.sample(point, counts);
            (traffic.coverage * heading - traffic.flow, traffic)
        };
        let (relative, traffic) = relative_at(point);
        let opposition = relative.dot(heading);
        if opposition < MIN_OPPOSITION
            || !agent.sees(self.traffic.example(&traffic, -heading), self.context)
        {
            return Vec2::ZERO;
        }

        let direction = relative.normalize_or_zero();
        // Two columns that would pass each other on the left must not cross over.
        let passes_left = direction.dot(heading) > HEAD_ON && {
            let aside = 0.5 * self.traffic.lattice.spacing * heading.perp();
            let [left, right] =
                [point + aside, point - aside].map(|it| relative_at(it).0.dot(heading));
            right > LOPSIDED * max(left, 0.0)
        };
        GAIN * opposition * if passes_left { direction.perp() } else { -direction.perp() }
    }
}
