//! Reading and changing a world's settings.

use glam::Vec2;

use super::World;
use crate::collide::Tolerance;
use crate::error::{Result, check};
use crate::model::{ContactTuning, Settings};

impl World {
    /// The acceleration of falling bodies, in m/s².
    #[doc(alias = "b2World_GetGravity")]
    pub fn gravity(&self) -> Vec2 {
        self.model.settings.gravity
    }

    /// Sets gravity. If it changes, every body wakes.
    ///
    /// # Errors
    /// A component is not within ±10⁹.
    #[doc(alias = "b2World_SetGravity")]
    pub fn set_gravity(&mut self, gravity: impl Into<Vec2>) -> Result<()> {
        let gravity = Settings::check_gravity(gravity.into())?;
        if std::mem::replace(&mut self.model.settings.gravity, gravity) != gravity {
            self.islands.wake_all(&mut self.model, &mut self.graph);
        }
        Ok(())
    }

    /// Whether bodies at rest fall asleep.
    #[doc(alias = "b2World_IsSleepingEnabled")]
    pub fn is_sleep_enabled(&self) -> bool {
        self.model.settings.enable_sleep
    }

    /// Lets bodies at rest fall asleep, or wakes them all for good.
    #[doc(alias = "b2World_EnableSleeping")]
    pub fn enable_sleep(&mut self, enable: bool) {
        if std::mem::replace(&mut self.model.settings.enable_sleep, enable) && !enable {
            self.islands.wake_all(&mut self.model, &mut self.graph);
        }
    }

    /// Turns the [disc path](crate::WorldDef::enable_disc_path) on or off. If that changes it, every
    /// body wakes.
    pub fn enable_disc_path(&mut self, enable: bool) {
        if enable != self.model.settings.enable_disc_path {
            self.islands.wake_all(&mut self.model, &mut self.graph);
            self.model.settings.enable_disc_path = enable;
            self.reinsert_movable_bodies();
        }
    }

    /// Whether each step starts from the last one's impulses.
    #[doc(alias = "b2World_IsWarmStartingEnabled")]
    pub fn is_warm_starting_enabled(&self) -> bool {
        self.model.settings.enable_warm_starting
    }

    /// Has each step start from the last one's impulses, as by default, or from none. Stacks need it.
    #[doc(alias = "b2World_EnableWarmStarting")]
    pub fn enable_warm_starting(&mut self, enable: bool) {
        self.model.settings.enable_warm_starting = enable;
    }

    /// How many units of length make a metre.
    #[doc(alias = "b2GetLengthUnitsPerMeter")]
    pub fn length_scale(&self) -> f32 {
        self.model.settings.length_scale
    }

    /// The small distances that this world works to, for the pure functions that take them.
    pub fn tolerance(&self) -> Tolerance {
        self.model.settings.tolerance
    }

    /// The approach speed below which nothing bounces, in m/s.
    #[doc(alias = "b2World_GetRestitutionThreshold")]
    pub fn restitution_threshold(&self) -> f32 {
        self.model.settings.restitution_threshold
    }

    /// Sets the approach speed below which nothing bounces, in m/s.
    ///
    /// # Errors
    /// It is negative or not finite.
    #[doc(alias = "b2World_SetRestitutionThreshold")]
    pub fn set_restitution_threshold(&mut self, speed: f32) -> Result<()> {
        self.model.settings.restitution_threshold = check::non_negative("speed", speed)?;
        Ok(())
    }

    /// The approach speed below which no hit is reported, in m/s.
    #[doc(alias = "b2World_GetHitEventThreshold")]
    pub fn hit_event_threshold(&self) -> f32 {
        self.model.settings.hit_event_threshold
    }

    /// Sets the approach speed below which no hit is reported, in m/s.
    ///
    /// # Errors
    /// It is negative or not finite.
    #[doc(alias = "b2World_SetHitEventThreshold")]
    pub fn set_hit_event_threshold(&mut self, speed: f32) -> Result<()> {
        self.model.settings.hit_event_threshold = check::non_negative("speed", speed)?;
        Ok(())
    }

    /// The speed that no body exceeds, in m/s.
    #[doc(alias = "b2World_GetMaximumLinearSpeed")]
    pub fn maximum_linear_speed(&self) -> f32 {
        self.model.settings.maximum_linear_speed
    }

    /// Sets the speed that no body exceeds, in m/s.
    ///
    /// # Errors
    /// It is not from 10⁻⁶ to 10⁹.
    #[doc(alias = "b2World_SetMaximumLinearSpeed")]
    pub fn set_maximum_linear_speed(&mut self, speed: f32) -> Result<()> {
        self.model.settings.maximum_linear_speed = Settings::check_speed_limit(speed)?;
        Ok(())
    }

    /// How overlap is removed.
    pub fn contact_tuning(&self) -> ContactTuning {
        self.model.settings.contact_tuning
    }

    /// Sets how overlap is removed.
    ///
    /// # Errors
    /// A number is negative or out of range.
    #[doc(alias = "b2World_SetContactTuning")]
    pub fn set_contact_tuning(&mut self, tuning: ContactTuning) -> Result<()> {
        let tuning = tuning.validate(["hertz", "damping_ratio", "push_speed"])?;
        if tuning.hertz != self.model.settings.contact_tuning.hertz {
            self.last_contact_hertz = None;
        }
        self.model.settings.contact_tuning = tuning;
        Ok(())
    }

    /// How far two bodies may shift against each other before their contact is computed again.
    #[doc(alias = "b2World_GetContactRecycleDistance")]
    pub fn contact_recycle_distance(&self) -> f32 {
        self.model.settings.contact_recycle_distance
    }

    /// Sets the recycle distance, by default 5 cm. Zero turns recycling off.
    ///
    /// # Errors
    /// It is not from 0 to a metre.
    #[doc(alias = "b2World_SetContactRecycleDistance")]
    pub fn set_contact_recycle_distance(&mut self, distance: f32) -> Result<()> {
        let distance = self.model.settings.check_recycle_distance(distance)?;
        self.model.settings.contact_recycle_distance = distance;
        for &contact in &self.graph.contacts.manifolds.active {
            self.graph.contacts.manifolds.records[contact].needs_check = true;
        }
        Ok(())
    }

    /// Your number.
    #[doc(alias = "b2World_GetUserData")]
    pub fn user_data(&self) -> u64 {
        self.model.settings.user_data
    }

    /// Sets your number.
    #[doc(alias = "b2World_SetUserData")]
    pub fn set_user_data(&mut self, user_data: u64) {
        self.model.settings.user_data = user_data;
    }
}
