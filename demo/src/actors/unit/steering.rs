use physics::Vec2;

/// A straight line for a unit to walk along, when it is not following a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Steering {
    pub heading: Vec2,
    /// Roughly the metres left, for slowing down in time.
    pub distance: f32,
}

impl Steering {
    /// Steers to a point that is `offset` away.
    pub fn straight(offset: Vec2) -> Self {
        let (heading, distance) = offset.normalize_and_length();
        Self { heading, distance }
    }

    /// Steers from `from` to `place`, which is beside something round `center`: on a circle that is
    /// `margin` farther out until level with the place, and then straight in.
    pub fn round(center: Vec2, place: Vec2, margin: f32, from: Vec2) -> Self {
        let (goal, radius) = (place - center).normalize_and_length();
        let outward = (from - center).normalize_or(goal);
        if radius * outward.distance(goal) < 1.0 {
            // The place may be moving away, so overstate the distance to keep the unit from stopping.
            let steering = Self::straight(place - from);
            return Self { distance: steering.distance + 0.5, ..steering };
        }
        let tangent = if outward.perp_dot(goal) < 0.0 { -outward.perp() } else { outward.perp() };
        Self::straight(center + outward * (radius + margin) + tangent * 1.5 - from)
    }
}
