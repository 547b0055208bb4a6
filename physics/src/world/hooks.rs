//! Installing hooks.

use super::World;
use crate::model::Hooks;

impl World {
    /// The hooks that are installed.
    pub fn hooks(&self) -> &Hooks {
        &self.model.hooks
    }

    /// Replaces all the hooks. Every body wakes, and every contact is checked again.
    ///
    /// ```
    /// # use physics::{Hooks, World, WorldDef};
    /// # let mut world = World::new(&WorldDef::default())?;
    /// const PLATFORM: u64 = 1;
    /// // Platforms hold only what lands on top of them.
    /// world.set_hooks(Hooks::default().pre_solve(|contact| {
    ///     let on_platform = contact.seen_from(|user_data| user_data == PLATFORM);
    ///     on_platform.is_none_or(|it| it.normal.y > 0.9 && it.separation > -0.1)
    /// }));
    /// # Ok::<(), physics::Error>(())
    /// ```
    pub fn set_hooks(&mut self, hooks: Hooks) {
        self.islands.wake_all(&mut self.model, &mut self.graph);
        self.model.hooks = hooks;
        self.reinsert_movable_bodies();
    }
}
