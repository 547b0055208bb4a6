//! Timings and counts, for profiling a scene.

use std::time::Duration;

use super::World;
use crate::contact::{ContactKind, PerKind};
use crate::simd::SimdLevel;

macro_rules! profile {
    ($($(#[$doc:meta])* $visibility:vis $phase:ident,)*) => {
        /// How long the last step took, by phase. WebAssembly has no clock, so there it is all
        /// zero unless the host supplies one to [`World::step_with_clock`].
        ///
        /// The fields are only the phases that every release will have.
        /// [`Self::phases`] has them all, under names that may change between releases.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[non_exhaustive]
        #[doc(alias = "b2Profile")]
        pub struct Profile {
            /// The whole step: the sum of [`Self::phases`].
            pub step: Duration,
            /// The part of the step in which only the calling thread had work, and which more
            /// workers would therefore not shorten. With one worker it is the whole step.
            pub serial: Duration,
            $($(#[$doc])* $visibility $phase: Duration,)*
        }

        impl Profile {
            /// Each phase's name and time, in the order in which they run.
            pub fn phases(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
                [$((stringify!($phase), self.$phase)),*].into_iter()
            }
        }
    };
}

profile! {
    /// Bending the target velocities of the drives that have avoidance.
    pub(super) avoidance,
    /// Finding the shapes that have come near each other, apart from discs, and the sleepers that
    /// discs touch.
    pub broad_phase,
    /// Updating their contacts, and waking what they touch.
    pub narrow_phase,
    /// Sorting the awake discs by cell.
    pub(super) disc_sort,
    /// Finding the pairs of discs, and their last impulses.
    pub(super) disc_pairs,
    /// Finding the contacts of discs with other shapes.
    pub(super) disc_shapes,
    /// Colouring the constraints and packing them into lanes.
    pub(super) prepare,
    /// The sub-steps.
    pub solve,
    /// Writing the results back, and updating the trees.
    pub(super) finish,
    /// Sweeping the fast bodies, and guarding the crushed ones.
    pub continuous,
    /// Working out the begin and end events.
    pub(super) events,
    /// Finding what overlaps the sensors.
    pub sensors,
    /// Finding the islands at rest.
    pub sleep,
}

impl Profile {
    pub(super) fn summed(self, parallel_time: Duration) -> Self {
        let step = self.phases().map(|(_, time)| time).sum();
        Self { step, serial: Duration::saturating_sub(step, parallel_time), ..self }
    }
}

/// Gives the time since some fixed moment.
pub(super) type Clock<'a> = &'a dyn Fn() -> Duration;

/// The standard library's clock, or one that stands still in WebAssembly.
pub(super) fn system_clock() -> impl Fn() -> Duration {
    let start = (!cfg!(target_family = "wasm")).then(std::time::Instant::now);
    move || start.map_or(Duration::ZERO, |start| start.elapsed())
}

/// Runs a phase, and returns how long it took.
#[inline]
pub(super) fn timed(now: Clock, phase: impl FnOnce()) -> Duration {
    let start = now();
    phase();
    now().saturating_sub(start)
}

/// How much a world holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "b2Counters")]
pub struct Counters {
    /// All bodies.
    pub bodies: usize,
    /// The bodies that the next step will simulate.
    #[doc(alias = "b2World_GetAwakeBodyCount")]
    pub awake_bodies: usize,
    /// The bodies that are asleep.
    pub sleeping_bodies: usize,
    /// The bodies on the disc path, awake or not.
    pub discs: usize,
    /// All shapes.
    pub shapes: usize,
    /// All joints.
    pub joints: usize,
    /// The joints that the next step will simulate.
    pub awake_joints: usize,
    /// The pairs of shapes that touch or are close to it, awake or not, apart from pairs of discs.
    pub contacts: usize,
    /// The pairs of awake discs that touched in the last step.
    pub disc_pairs: usize,
}

impl World {
    /// How long the last step took, by phase.
    #[doc(alias = "b2World_GetProfile")]
    pub fn profile(&self) -> Profile {
        self.profile
    }

    /// How much the world holds.
    #[doc(alias = "b2World_GetCounters")]
    pub fn counters(&self) -> Counters {
        let (bodies, discs) = (&self.model.bodies, &self.graph.broad_phase.discs);
        let PerKind { manifolds, disc_shapes, disc_pairs } = &self.graph.contacts;
        Counters {
            bodies: bodies.ids.len(),
            awake_bodies: bodies.awake.len()
                + discs.grid.live_count()
                + discs.entering(bodies).count(),
            sleeping_bodies: self.islands.sleeper_count(),
            discs: discs.len(),
            shapes: self.model.shapes.ids.len(),
            joints: self.model.joints.ids.len(),
            awake_joints: self.model.joints.awake().len(),
            contacts: manifolds.records.len()
                + disc_shapes.awake_count()
                + disc_shapes.asleep_count,
            disc_pairs: disc_pairs.awake_count(),
        }
    }

    /// The instruction set that this world runs on.
    pub fn simd_level(&self) -> SimdLevel {
        self.model.settings.simd_level
    }
}
