//! The samples and the benchmark scenes, as one list for the gallery.

use physics::{Aabb, BodyType, Error, Vec2, World, WorldDef};

use crate::catalog::Recipe;
use crate::control::{SUB_STEPS, TIME_STEP};
use crate::samples::{Input, JOINT_SAMPLES, Mark, SAMPLES, Sample, Script, ScriptContext};
use crate::scene::Scene;
use crate::simulation::Simulation;
use crate::stage::Stage;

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
        let samples = [("Samples", SAMPLES), ("Joints", JOINT_SAMPLES)].into_iter();
        let samples = samples.flat_map(|(group, samples)| {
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
            Source::Recipe(recipe) => format!("A benchmark of standard size {}", recipe.units),
        }
    }

    /// Builds it. A benchmark takes the seed, and `units` in place of its standard size.
    ///
    /// # Errors
    /// The engine refuses a value, as it may at a size that reaches past the edge of the world.
    pub fn start(&self, units: Option<usize>, seed: u64) -> Result<Show, Error> {
        let (state, view) = match self.source {
            Source::Sample(sample) => {
                let mut world = World::new(&WorldDef::default())?;
                let script = (sample.build)(&mut world)?;
                (State::Sample(world, script), sample.view())
            }
            Source::Recipe(recipe) => {
                let scene = recipe.scene(units.unwrap_or(recipe.units), seed);
                let stage = Stage::new(&scene, WorldDef::default())?;
                let view = initial_view(&stage.world);
                (State::Benchmark(stage, Box::new(scene)), view)
            }
        };
        Ok(Show { state, view, context: ScriptContext::default() })
    }
}

/// The world's bounds, cropped to the region around its dynamic and kinematic bodies.
fn initial_view(world: &World) -> Aabb {
    let mut view = world.bounds().union(Aabb::around(Vec2::ZERO, 1.0));
    let moving = world.bodies().filter(|body| body.body_type() != BodyType::Static);
    if let Some(moving) = moving.map(|body| body.aabb()).reduce(Aabb::union) {
        let near = moving.expanded(0.6 * moving.size().max_element());
        view = Aabb::new(view.min.max(near.min), view.max.min(near.max));
    }
    view.expanded(0.03 * view.size().min_element())
}

/// An [`Exhibit`] being played.
pub struct Show {
    state: State,
    view: Aabb,
    context: ScriptContext,
}

enum State {
    Sample(World, Script),
    Benchmark(Stage, Box<Scene>),
}

impl Show {
    /// Plays a tick: the script, then the step.
    ///
    /// # Errors
    /// The engine refuses a value of `input`, or a body that the script needs has been destroyed.
    pub fn tick(&mut self, input: Input) -> Result<(), Error> {
        self.context.input = input;
        self.context.marks.clear();
        match &mut self.state {
            State::Sample(world, script) => {
                script(world, &mut self.context)?;
                world.step(TIME_STEP, SUB_STEPS)?;
            }
            State::Benchmark(stage, scene) => stage.tick(scene, self.context.tick)?,
        }
        self.context.tick += 1;
        Ok(())
    }

    /// The ticks played so far.
    pub fn ticks(&self) -> u32 {
        self.context.tick
    }

    /// The region that the camera should show at the start, in metres.
    pub fn view(&self) -> Aabb {
        self.view
    }

    /// The marks that the script added in the last tick, to be drawn over the world.
    pub fn marks(&self) -> &[Mark] {
        &self.context.marks
    }

    /// The world. Bodies that have a name should be labelled with it.
    pub fn world(&self) -> &World {
        match &self.state {
            State::Sample(world, _) | State::Benchmark(Stage { world, .. }, _) => world,
        }
    }

    /// The world, for editing.
    pub fn world_mut(&mut self) -> &mut World {
        match &mut self.state {
            State::Sample(world, _) | State::Benchmark(Stage { world, .. }, _) => world,
        }
    }
}
