//! The engines that can play a scene. Each peer is behind the feature of its name.

#[cfg(feature = "box2d")]
mod box2d;
#[cfg(feature = "rapier-serial")]
mod rapier;

use std::time::Duration;

use physics::{Error, JointType, World, WorldDef};
use serde::{Deserialize, Serialize};
use throng_scenes::{SUB_STEPS, Scene, Simulation, Stage};

/// A simulation that can be benchmarked.
pub trait Contender: Simulation {
    /// Steps by `dt` seconds, in place of the scenes' own time step.
    ///
    /// # Errors
    /// The engine refuses `dt`.
    fn advance(&mut self, dt: f32) -> Result<(), Error>;

    /// The time of each phase of the last step. It is empty for the peers.
    fn phases(&self) -> Vec<(&'static str, Duration)> {
        Vec::new()
    }
}

impl Contender for Stage {
    fn advance(&mut self, dt: f32) -> Result<(), Error> {
        self.world.step(dt, SUB_STEPS)
    }

    fn phases(&self) -> Vec<(&'static str, Duration)> {
        self.world.profile().phases().collect()
    }
}

/// An engine that the benchmarks know, whether or not it is [in this build](Self::is_linked).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Engine {
    /// Throng with its defaults.
    Throng,
    /// Throng with the disc path off.
    ThrongGeneral,
    /// Box2D: the reference for speed and quality.
    Box2d,
    /// Rapier.
    Rapier,
}

impl Engine {
    /// Every engine.
    pub const ALL: [Self; 4] = [Self::Throng, Self::ThrongGeneral, Self::Box2d, Self::Rapier];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Throng => "throng",
            Self::ThrongGeneral => "throng-general",
            Self::Box2d => "box2d",
            Self::Rapier => "rapier",
        }
    }

    /// Its name in prose.
    pub fn title(self) -> &'static str {
        match self {
            Self::Throng => "Throng",
            Self::ThrongGeneral => "Throng without discs",
            Self::Box2d => "Box2D",
            Self::Rapier => "Rapier",
        }
    }

    /// Whether it is a third-party engine.
    pub fn is_peer(self) -> bool {
        matches!(self, Self::Box2d | Self::Rapier)
    }

    /// Whether it is in this build.
    pub fn is_linked(self) -> bool {
        !self.is_peer()
            || (cfg!(feature = "box2d") && self == Self::Box2d)
            || (cfg!(feature = "rapier-serial") && self == Self::Rapier)
    }

    /// Whether it supports every feature that `scene` uses.
    pub fn can_play(self, scene: &Scene) -> bool {
        let mut joints = scene.joints.iter().map(|joint| joint.kind.joint_type());
        let mut filters = scene.bodies.iter().flat_map(|body| &body.shapes).map(|it| it.filter);
        match self {
            Self::Throng | Self::ThrongGeneral => true,
            _ if scene.tactics.is_some() => false,
            Self::Box2d => !joints.any(|it| matches!(it, JointType::Mover | JointType::Pogo)),
            // Only hinges are translated, and Rapier has 32 categories and no groups.
            Self::Rapier => {
                joints.all(|it| it == JointType::Revolute)
                    && filters.all(|it| it.group == 0 && u32::try_from(it.category).is_ok())
            }
        }
    }

    /// A description of its version and build settings, to print with its timings.
    pub fn build(self) -> Result<String, Error> {
        let profile = if cfg!(debug_assertions) { "DEBUG" } else { "release" };
        let target =
            if cfg!(target_feature = "avx2") { "for AVX2" } else { "for the default target" };
        Ok(match self {
            Self::Throng | Self::ThrongGeneral => {
                let level = World::new(&WorldDef::default())?.simd_level();
                format!("{profile} build {target}, {level} lanes chosen at run time")
            }
            #[cfg(feature = "box2d")]
            Self::Box2d => {
                let flags = option_env!("CFLAGS").unwrap_or_default();
                format!("{}, `simd-avx2`, `{flags}`", box2d::Box2d::version())
            }
            #[cfg(feature = "rapier-serial")]
            Self::Rapier => {
                let pool = if cfg!(feature = "rapier") { "`parallel`" } else { "no thread pool" };
                format!("{}, `simd8`, {pool}, {profile} build {target}", rapier::Rapier::version())
            }
            #[cfg(not(all(feature = "box2d", feature = "rapier-serial")))]
            _ => "not in this build".into(),
        })
    }

    /// Builds `scene` in this engine, to be stepped by `workers` threads.
    ///
    /// # Panics
    ///
    /// If it is [not in this build](Self::is_linked), or [cannot play](Self::can_play) the scene.
    pub fn load(self, scene: &Scene, workers: usize) -> Result<Box<dyn Contender>, Error> {
        assert!(self.can_play(scene), "{} lacks something that the scene uses", self.title());
        let settings = WorldDef::default().workers(workers);
        Ok(match self {
            Self::Throng => Box::new(Stage::new(scene, settings)?),
            Self::ThrongGeneral => Box::new(Stage::new(scene, settings.enable_disc_path(false))?),
            #[cfg(feature = "box2d")]
            Self::Box2d => Box::new(box2d::Box2d::new(scene, workers)?),
            #[cfg(feature = "rapier-serial")]
            Self::Rapier => Box::new(rapier::Rapier::new(scene, workers)?),
            #[cfg(not(all(feature = "box2d", feature = "rapier-serial")))]
            _ => panic!("{} is not in this build", self.title()),
        })
    }
}

#[cfg(test)]
mod tests;
