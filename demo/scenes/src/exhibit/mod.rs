//! The samples and the benchmark scenes, as one list for the gallery.

mod benchmark;
mod settings;
mod show;
mod summaries;
mod tools;

use physics::Error;

use crate::catalog::Recipe;
use crate::samples::{Build, CROWD_SAMPLES, JOINT_SAMPLES, Parameter, SAMPLES, Sample};
pub use settings::Settings;
pub use show::Show;
pub use tools::Piece;

/// A sample or a benchmark scene.
#[derive(Clone, Copy, Debug)]
pub struct Exhibit {
    /// In snake case.
    pub name: &'static str,
    /// The heading that it is listed under.
    pub group: &'static str,
    source: Source,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    Sample(Sample),
    Recipe(Recipe),
}

impl Exhibit {
    /// Every exhibit, group by group.
    pub fn all() -> impl Iterator<Item = Self> {
        let samples = [("Samples", SAMPLES), ("Crowds", CROWD_SAMPLES), ("Joints", JOINT_SAMPLES)];
        let samples = samples.into_iter().flat_map(|(group, samples)| {
            samples.iter().map(move |&it| Self { name: it.name, group, source: Source::Sample(it) })
        });
        let group = "Benchmarks";
        let recipes = Recipe::ALL.iter();
        samples.chain(recipes.map(move |&it| Self {
            name: it.name,
            group,
            source: Source::Recipe(it),
        }))
    }

    /// The exhibit called `name`, if there is one.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|exhibit| exhibit.name == name)
    }

    /// What it shows, in a line.
    pub fn summary(&self) -> String {
        match self.source {
            Source::Sample(sample) => sample.summary.into(),
            Source::Recipe(recipe) => summaries::of(recipe),
        }
    }

    /// The number of units that it has by default, if that can be changed.
    pub fn standard_units(&self) -> Option<usize> {
        match self.source {
            Source::Sample(Sample { build: Build::Crowd { units, .. }, .. }) => Some(units),
            Source::Sample(_) => None,
            Source::Recipe(recipe) => Some(recipe.units),
        }
    }

    /// The most units that a crowd sample has room for. A benchmark has no limit, as it grows.
    pub fn max_units(&self) -> Option<usize> {
        match self.source {
            Source::Sample(Sample { build: Build::Crowd { max_units, .. }, .. }) => Some(max_units),
            _ => None,
        }
    }

    /// The numbers of its own that [`Settings::parameters`] can change.
    pub fn parameters(&self) -> &'static [Parameter] {
        match self.source {
            Source::Sample(sample) => sample.parameters,
            Source::Recipe(_) => &[],
        }
    }

    /// Builds it, with default [`Settings`] but for `units` and `seed`.
    ///
    /// # Errors
    /// The engine refuses a value, as it may at a size that reaches past the edge of the world.
    pub fn start(&self, units: Option<usize>, seed: u64) -> Result<Show, Error> {
        self.start_with(Settings { units, seed, ..Settings::default() })
    }

    /// Builds it.
    ///
    /// # Errors
    /// As for [`start`](Self::start), or the engine refuses a setting.
    pub fn start_with(&self, settings: Settings) -> Result<Show, Error> {
        Show::new(*self, settings)
    }
}
