use physics::{BodyId, Transform};

/// Where an actor's body is, and where it was a step earlier. Every actor with a body has this
/// component, for drawing.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    previous: Transform,
    current: Transform,
    /// The number of the last step that moved it. `previous` is stale after any later step.
    /// Comparing step numbers saves a pass over the resting bodies to reset it.
    moved_in: u64,
    body: BodyId,
}

impl Pose {
    pub(crate) fn new(body: BodyId, transform: Transform) -> Self {
        Self { previous: transform, current: transform, moved_in: 0, body }
    }

    #[inline]
    pub(crate) fn advance(&mut self, transform: Transform, step: u64) {
        (self.previous, self.current, self.moved_in) = (self.current, transform, step);
    }

    /// The actor's body.
    #[inline]
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// The pose after the latest step.
    #[inline]
    pub fn current(&self) -> Transform {
        self.current
    }

    /// The poses before and after the latest step, for interpolation. `step` is the number of that
    /// step, which is the world's count of ticks.
    #[inline]
    pub fn across(&self, step: u64) -> (Transform, Transform) {
        (if self.moved_in == step { self.previous } else { self.current }, self.current)
    }
}
