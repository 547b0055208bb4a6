//! The settings of continuous collision, and the moves that it leaves to the end of a step.

use std::ops::Deref;

use super::{BodyView, World};
use crate::continuous::Relocation;
use crate::error::Result;
use crate::model::BodyDef;

impl World {
    /// Whether fast and crushed bodies are kept from passing through others.
    #[doc(alias = "b2World_IsContinuousEnabled")]
    pub fn is_continuous_enabled(&self) -> bool {
        self.model.settings.enable_continuous
    }

    /// Turns [continuous collision](crate::WorldDef::enable_continuous) on or off.
    #[doc(alias = "b2World_EnableContinuous")]
    pub fn enable_continuous(&mut self, enable: bool) {
        self.model.settings.enable_continuous = enable;
    }

    /// Wakes the sleepers that were hit, and moves those that were carried along or buried, as an edit
    /// would.
    pub(super) fn apply_deferred_hits(&mut self) {
        while let Some(body) = self.continuous.to_wake.pop() {
            self.wake(body);
        }
        for index in 0..self.continuous.relocations.len() {
            let Relocation { body, pose, velocity } = self.continuous.relocations[index];
            if self.model.settings.check_position("position", pose.position).is_ok() {
                self.edit_body(body, |model| {
                    model.bodies.set_transform(body, pose);
                    velocity.store(body, &mut model.bodies);
                });
            }
        }
        self.continuous.relocations.clear();
    }
}

impl<W: Deref<Target = World>> BodyView<W> {
    /// The body's [safety factor](BodyDef::safety_factor).
    #[doc(alias = "b2Body_GetSafetyFactor")]
    pub fn safety_factor(&self) -> f32 {
        self.world.model.bodies.info[self.id].safety_factor
    }
}

impl BodyView<&mut World> {
    /// Sets the body's [safety factor](BodyDef::safety_factor).
    ///
    /// # Errors
    /// It is not from 0 to 1.
    #[doc(alias = "b2Body_SetSafetyFactor")]
    pub fn set_safety_factor(&mut self, factor: f32) -> Result<()> {
        self.world.model.bodies.set_safety_factor(self.id, BodyDef::check_safety_factor(factor)?);
        Ok(())
    }
}
