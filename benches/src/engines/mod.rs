//! The engines that can play a scene. Each peer is behind the feature of its name.

#[cfg(feature = "box2d")]
mod box2d;
#[cfg(feature = "rapier")]
mod rapier;

use std::time::Duration;

use physics::{Error, World, WorldDef};
use throng_scenes::{Scene, Simulation, Stage};

/// A simulation that can be benchmarked.
pub trait Contender: Simulation {
    /// The time of each phase of the last step. Only Throng is asked.
    fn phases(&self) -> Vec<(&'static str, Duration)> {
        Vec::new()
    }
}

impl Contender for Stage {
    fn phases(&self) -> Vec<(&'static str, Duration)> {
        self.world.profile().phases().collect()
    }
}

#[cfg(feature = "box2d")]
impl Contender for box2d::Box2d {}

#[cfg(feature = "rapier")]
impl Contender for rapier::Rapier {}

/// An engine in this build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Throng with its defaults.
    Throng,
    /// Throng with the disc path off.
    ThrongGeneral,
    /// Box2D: the reference for speed and quality.
    #[cfg(feature = "box2d")]
    Box2d,
    /// Rapier.
    #[cfg(feature = "rapier")]
    Rapier,
}

impl Engine {
    /// Every engine in this build.
    pub const ALL: &[Self] = &[
        Self::Throng,
        Self::ThrongGeneral,
        #[cfg(feature = "box2d")]
        Self::Box2d,
        #[cfg(feature = "rapier")]
        Self::Rapier,
    ];

    /// Its name in tables and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Throng => "throng",
            Self::ThrongGeneral => "throng-general",
            #[cfg(feature = "box2d")]
            Self::Box2d => "box2d",
            #[cfg(feature = "rapier")]
            Self::Rapier => "rapier",
        }
    }

    /// Whether the others are measured against this one.
    pub fn is_reference(self) -> bool {
        self.name() == "box2d"
    }

    /// Whether it has all that `scene` uses.
    #[cfg_attr(not(any(feature = "box2d", feature = "rapier")), expect(unused_variables))]
    pub fn can_play(self, scene: &Scene) -> bool {
        match self {
            Self::Throng | Self::ThrongGeneral => true,
            #[cfg(feature = "box2d")]
            Self::Box2d => box2d::Box2d::can_play(scene),
            #[cfg(feature = "rapier")]
            Self::Rapier => rapier::Rapier::can_play(scene),
        }
    }

    /// What a reader of its timings should know about how it was built.
    pub fn build(self) -> Result<String, Error> {
        let rust_target = if cfg!(target_feature = "avx2") { "for AVX2" } else { "without AVX2" };
        Ok(match self {
            Self::Throng | Self::ThrongGeneral => {
                let level = World::new(&WorldDef::default())?.simd_level();
                format!("compiled {rust_target}; {level} lanes chosen at run time")
            }
            #[cfg(feature = "box2d")]
            Self::Box2d => {
                let flags = option_env!("CFLAGS").unwrap_or_default();
                format!("{}, simd-avx2, CFLAGS=\"{flags}\"", box2d::Box2d::version())
            }
            #[cfg(feature = "rapier")]
            Self::Rapier => format!(
                "{}, simd8, compiled {rust_target} (its fastest build needs \
                 RUSTFLAGS=\"-C target-cpu=x86-64-v3\")",
                rapier::Rapier::version()
            ),
        })
    }

    /// Builds `scene` in this engine, to be stepped by `workers` threads.
    ///
    /// # Panics
    ///
    /// If a peer is given a scene that it [cannot play](Self::can_play).
    pub fn load(self, scene: &Scene, workers: usize) -> Result<Box<dyn Contender>, Error> {
        assert!(self.can_play(scene), "{} lacks something that the scene uses", self.name());
        let settings = WorldDef::default().workers(workers);
        Ok(match self {
            Self::Throng => Box::new(Stage::new(scene, settings)?),
            Self::ThrongGeneral => Box::new(Stage::new(scene, settings.enable_disc_path(false))?),
            #[cfg(feature = "box2d")]
            Self::Box2d => Box::new(box2d::Box2d::new(scene, workers)?),
            #[cfg(feature = "rapier")]
            Self::Rapier => Box::new(rapier::Rapier::new(scene, workers)?),
        })
    }
}

#[cfg(test)]
mod tests;
