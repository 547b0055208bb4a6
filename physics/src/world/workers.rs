//! The threads that a step may use.

#[cfg(feature = "threads")]
use std::sync::Arc;

use super::World;
use crate::error::Result;
use crate::model::Settings;
use crate::tasks::Workers;

/// With fewer awake discs than this, waking a second thread takes longer than it saves.
const MIN_WORK: usize = 2_000;

/// About how many discs cost as much as one other body, or as one contact or joint.
const GENERAL_WEIGHT: usize = 2;

impl World {
    /// The most threads that a step may use, the caller's included.
    #[doc(alias = "b2World_GetWorkerCount")]
    pub fn workers(&self) -> usize {
        self.model.settings.workers
    }

    /// Sets the [most threads](crate::WorldDef::workers) that a step may use.
    ///
    /// # Errors
    /// It is zero.
    #[doc(alias = "b2World_SetWorkerCount")]
    pub fn set_workers(&mut self, workers: usize) -> Result<()> {
        self.model.settings.workers = Settings::check_workers(workers)?;
        Ok(())
    }

    /// Takes the workers beyond the calling thread from your `rayon` pool, or with `None` from
    /// threads of the world's own. [`Self::workers`] still says how many.
    ///
    /// A step holds the pool's threads until it ends, and never waits for one that is busy. It may
    /// be called from inside the pool. Clones use the same pool. `rayon` allocates once for each of
    /// its threads that a step asks for.
    #[cfg(feature = "threads")]
    pub fn set_thread_pool(&mut self, pool: Option<Arc<rayon_core::ThreadPool>>) {
        self.pool.given = pool;
    }

    /// The workers for the next step.
    pub(super) fn start_workers(&mut self) -> Workers {
        let Self { model, graph, .. } = self;
        let general = model.bodies.awake.len()
            + graph.contacts.manifolds.active.len()
            + graph.contacts.disc_shapes.contacts.len()
            + model.joints.awake().len();
        if graph.broad_phase.discs.grid.live_count() + GENERAL_WEIGHT * general < MIN_WORK {
            return Workers::default();
        }
        self.pool.start(model.settings.workers)
    }
}
