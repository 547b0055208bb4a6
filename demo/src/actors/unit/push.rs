//! Pushing a box to a point: walk up to it, go round behind it, and press on. The strengths of units add
//! up, rank behind rank.

use physics::{BodyRef, Stance, Vec2};
use throng_actors::Result;

use super::{Context, Intent, Steering, Unit};
use crate::order::CargoId;
use crate::routes::RouteId;

/// A box within this many metres of its goal is there.
const GOAL_TOLERANCE: f32 = 0.6;

/// A unit leaves its route within this many metres of the circle round the box.
const APPROACH_DISTANCE: f32 = 6.0;

/// In m/s.
const PUSHING_SPEED: f32 = 2.0;

/// How fast a pusher closes on the line through the box and its goal, in m/s for each metre off it.
const CENTERING_RATE: f32 = 1.5;

/// A unit gives up once the box has been slower than this, in m/s, for this many updates: 15 s.
const STALLED_SPEED: f32 = 0.1;
const PATIENCE_UPDATES: u8 = 225;

impl Unit {
    /// The unit's intent, or `None` once the box is there or the unit gives up.
    pub(super) fn update_pushing(
        &mut self,
        id: CargoId,
        cargo: BodyRef,
        goal: Vec2,
        route: RouteId,
        cx: &mut Context,
    ) -> Result<Option<Intent>> {
        let (weight, center) = (cx.shared().cargo[id.0 as usize].weight, cargo.position());
        let (ring, course) = (weight.ring_radius(self.kind), Steering::straight(goal - center));
        if course.distance < GOAL_TOLERANCE || self.stalled_updates == PATIENCE_UPDATES {
            return Ok(None);
        }
        if !self.is_near(cargo, ring + APPROACH_DISTANCE, cx)? {
            return self.follow(route, cx);
        }
        let is_stalled = cargo.linear_velocity().dot(course.heading) < STALLED_SPEED;
        self.stalled_updates = if is_stalled { self.stalled_updates + 1 } else { 0 };

        let (position, across) = (cx.body()?.position(), course.heading.perp());
        let (behind, aside) =
            ((center - position).dot(course.heading), (position - center).dot(across));
        if behind > aside.abs() {
            let speed = PUSHING_SPEED.clamp(0.0, 0.5 + course.distance);
            let centering = (CENTERING_RATE * aside).clamp(-speed, speed);
            let velocity = course.heading * speed - across * centering;
            return Ok(Some(self.steer(Stance::Moving, velocity).target(cargo.id())));
        }
        let steering = Steering::round(center, center - course.heading * ring, 0.8, position);
        Ok(Some(self.steer(Stance::Moving, self.kind.velocity_for(steering))))
    }
}
