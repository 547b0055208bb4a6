use physics::Transform;

/// Where an actor's body is, in metres, and where it was a step earlier. Every actor has one.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    previous: Transform,
    current: Transform,
    /// The number of the last step that moved it. `previous` is stale after any later step.
    /// Comparing step numbers saves a pass over the resting bodies to reset it.
    moved_in: u64,
}

impl Pose {
    pub(super) fn new(transform: Transform) -> Self {
        Self { previous: transform, current: transform, moved_in: 0 }
    }

    pub(super) fn advance(&mut self, transform: Transform, step: u64) {
        *self = Self { previous: self.current, current: transform, moved_in: step };
    }

    /// The pose after the latest step.
    #[inline]
    pub fn current(&self) -> Transform {
        self.current
    }

    /// The poses before and after the latest step, for interpolation. `step` is the number of that
    /// step, as [`Game::ticks`](crate::Game::ticks) gives it.
    #[inline]
    pub fn across(&self, step: u64) -> (Transform, Transform) {
        (if self.moved_in == step { self.previous } else { self.current }, self.current)
    }
}
