//! Every scene, by name.

mod classics;
mod crowds;
mod diagonal_walls;
mod jointed;
mod layout;
mod maze;
mod ragdoll;
mod units;

use fastrand::Rng;

use crate::scene::Scene;

/// A named way to make a scene, with the size and length at which it is benchmarked.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// In snake case.
    pub name: &'static str,
    /// The standard number of units, or of dynamic bodies in a scene without units.
    pub units: usize,
    /// The standard number of ticks.
    pub ticks: u32,
    make: fn(usize, &mut Rng) -> Scene,
}

impl Recipe {
    /// The crowds, then the scenes of Box2D's own benchmark.
    pub const ALL: &[Self] = &[
        Self::new("crowd_clash", 10_000, 300, crowds::clash),
        Self::new("crowd_crates", 10_000, 300, crowds::crates),
        Self::new("crowd_rts", 10_000, 300, crowds::rts),
        Self::new("crowd_converge", 10_000, 600, crowds::converge),
        Self::new("crowd_march", 10_000, 300, crowds::march),
        Self::new("crowd_mixed", 10_000, 600, crowds::mixed),
        Self::new("crowd_100k", 100_000, 300, crowds::converge),
        Self::new("crowd_idle", 100_000, 300, crowds::idle),
        Self::new("crowd_churn", 10_000, 300, crowds::churn),
        Self::new("crowd_obstacles", 10_000, 300, crowds::obstacles),
        Self::new("crowd_far", 10_000, 300, crowds::far),
        Self::new("ball_pit", 10_000, 300, crowds::ball_pit),
        Self::new("crowd_maze", 10_000, 900, maze::maze),
        Self::new("crowd_maze_events", 10_000, 900, maze::maze_events),
        Self::new("crowd_vehicles", 10_000, 300, crowds::vehicles),
        Self::new("compounds", 3_000, 500, |count, _| classics::compounds(count)),
        Self::new("joint_grid", 10_000, 500, |count, _| jointed::joint_grid(count)),
        Self::new("junkyard", 8_000, 800, |count, _| classics::junkyard(count)),
        Self::new("large_pyramid", 5_050, 500, |count, _| classics::large_pyramid(count)),
        Self::new("many_pyramids", 22_000, 200, |count, _| classics::many_pyramids(count)),
        Self::new("rain", 11_000, 1_000, |count, _| jointed::rain(count)),
        Self::new("smash", 9_600, 300, |count, _| classics::smash(count)),
        Self::new("spinner", 6_076, 500, |count, _| jointed::spinner(count)),
        Self::new("tumbler", 2_025, 750, |count, _| jointed::tumbler(count)),
        Self::new("washer", 8_100, 500, |count, _| classics::washer(count)),
    ];

    /// The scenes of circles alone, or nearly so.
    pub const CROWDS: &[Self] = Self::ALL.split_at(Self::ALL.len() - 10).0;

    /// The ten scenes of Box2D's own benchmark.
    pub const CLASSICS: &[Self] = Self::ALL.split_at(Self::CROWDS.len()).1;

    /// Pairs of scenes in which a crowd marches between long walls: along the x axis, and turned by
    /// 45°. They are compared with each other, and are not in [`ALL`](Self::ALL) or the gallery.
    pub const DIAGONAL_WALLS: &[Self] = diagonal_walls::RECIPES;

    const fn new(
        name: &'static str,
        units: usize,
        ticks: u32,
        make: fn(usize, &mut Rng) -> Scene,
    ) -> Self {
        Self { name, units, ticks, make }
    }

    /// The recipe called `name`, if there is one.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().chain(Self::DIAGONAL_WALLS).copied().find(|recipe| recipe.name == name)
    }

    /// The scene with `units` units, or at least one; pyramids and ragdolls round to whole ones. The
    /// same arguments give the same bits on every platform.
    pub fn scene(&self, units: usize, seed: u64) -> Scene {
        (self.make)(units.max(1), &mut Rng::with_seed(seed))
    }
}
