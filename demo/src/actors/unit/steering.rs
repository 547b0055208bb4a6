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
}
