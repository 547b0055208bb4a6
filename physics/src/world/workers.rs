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

    /// Calls `work` once with each of `parts` and this world, on the [workers](Self::workers) and in any
    /// order, and returns when all the calls have. A game's own loops then share the step's threads, and
    /// no second pool competes for the cores.
    ///
    /// Make a few parts for each worker, of at least some tens of microseconds each. The call takes
    /// `&mut self` to have the workers to itself, and changes nothing that is simulated.
    ///
    /// ```
    /// # use physics::*;
    /// let mut world = World::new(&WorldDef::default().workers(2))?;
    /// let at = |x: u16| BodyDef::default().position([f32::from(x), 0.0]);
    /// let bodies = (0..1000).map(|x| world.create_body(&at(x))).collect::<Result<Vec<_>, _>>()?;
    ///
    /// let mut xs = vec![0.0; bodies.len()];
    /// world.run_on_workers(bodies.chunks(128).zip(xs.chunks_mut(128)), |world, (bodies, xs)| {
    ///     for (&body, x) in bodies.iter().zip(xs) {
    ///         *x = world.body(body).map_or(f32::NAN, |body| body.position().x);
    ///     }
    /// });
    /// assert!(xs.into_iter().eq((0..1000u16).map(f32::from)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn run_on_workers<T: Send>(
        &mut self,
        parts: impl IntoIterator<Item = T>,
        work: impl Fn(&Self, T) + Sync,
    ) {
        let mut parts = parts.into_iter().peekable();
        let first = parts.next();
        let workers = match parts.peek() {
            Some(_) => self.pool.start(self.model.settings.workers),
            None => Workers::default(),
        };
        workers.each(first.into_iter().chain(parts), |part| work(self, part));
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
