//! The little that an engine must offer to play a scene.

use physics::{Error, Transform, Vec2};

use crate::control::Unit;
use crate::scene::Scene;

/// A scene being played in some engine. Bodies are named by their index in the scene.
pub trait Simulation {
    /// Reads a unit's velocity, and sets the one that [`Unit::steered`] gives.
    fn steer(&mut self, unit: &Unit) -> Result<(), Error>;

    /// Makes a kinematic body reach `target`, unrotated, at the end of the next step.
    fn move_to(&mut self, body: usize, target: Vec2) -> Result<(), Error>;

    /// Advances by [`TIME_STEP`](crate::TIME_STEP) in [`SUB_STEPS`](crate::SUB_STEPS) sub-steps.
    fn step(&mut self) -> Result<(), Error>;

    /// Where a body is now.
    fn transform(&self, body: usize) -> Result<Transform, Error>;

    /// Does the game's part of `tick`, which counts from zero.
    fn control(&mut self, scene: &Scene, tick: u32) -> Result<(), Error> {
        scene.units.iter().try_for_each(|unit| self.steer(unit))?;
        scene.movers.iter().try_for_each(|mover| self.move_to(mover.body, mover.target(tick)))
    }

    /// Plays a whole tick: control, then the step.
    fn tick(&mut self, scene: &Scene, tick: u32) -> Result<(), Error> {
        self.control(scene, tick)?;
        self.step()
    }

    /// Where every body is now.
    fn transforms(&self, scene: &Scene) -> Result<Vec<Transform>, Error> {
        (0..scene.bodies.len()).map(|body| self.transform(body)).collect()
    }
}
