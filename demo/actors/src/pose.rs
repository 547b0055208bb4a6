use physics::{BodyId, Transform};

/// Where an actor's body is, and where it was a step earlier. Every actor with a body has this
/// component, for drawing.
///
/// A body that has been teleported, by its actor or by the main loop, starts its next step from the new
/// place. So it is never drawn on the way there.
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
    ///
    /// ```
    /// # use physics::{BodyDef, BodyType, World, WorldDef};
    /// # use throng_actors::{Actor, ActorDef, ActorWorld, Pose};
    /// # #[derive(Clone, serde::Serialize)]
    /// # struct Cart;
    /// # impl Actor for Cart {}
    /// let mut world = ActorWorld::new(World::new(&WorldDef::default())?, (), 10.0)?;
    /// let body = BodyDef::new(BodyType::Kinematic).linear_velocity([10.0, 0.0]);
    /// world.spawn(ActorDef::new(Cart).body(body))?;
    /// world.tick()?;
    ///
    /// // A frame that is drawn a quarter of a tick later.
    /// for pose in &mut world.entities().query::<&Pose>() {
    ///     let (before, after) = pose.across(world.ticks());
    ///     let position = before.position.lerp(after.position, 0.25);
    ///     assert!((position.x - 0.25).abs() < 1e-5);
    /// }
    /// # Ok::<(), throng_actors::Error>(())
    /// ```
    #[inline]
    pub fn across(&self, step: u64) -> (Transform, Transform) {
        (if self.moved_in == step { self.previous } else { self.current }, self.current)
    }
}
