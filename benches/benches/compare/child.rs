//! Runs that are played by another process: to measure its memory, or to use another build.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use throng_benches::{Engine, Outcome, Run};
use throng_scenes::Recipe;

/// A request to a child process, which gets it as JSON in an argument and prints the result as JSON.
#[derive(Debug, Serialize, Deserialize)]
pub enum Job {
    /// Returns the text of [`Engine::build`].
    Describe(Engine),
    /// Returns an [`Outcome`].
    Play { scene: String, units: usize, seed: u64, run: Run },
}

/// A build of this program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Build<'a> {
    /// The one that is running.
    Same,
    /// One with Rapier for x86-64-v3 in one codegen unit, which Cargo makes when it is first needed.
    RapierV3 { has_threads: bool },
    /// The executable at this path.
    Other(&'a Path),
}

impl Build<'_> {
    pub fn describe(self, engine: Engine) -> Result<String> {
        Ok(serde_json::from_slice(&self.run_job(&Job::Describe(engine))?)?)
    }

    pub fn play(self, recipe: &Recipe, units: usize, seed: u64, run: Run) -> Result<Outcome> {
        let job = Job::Play { scene: recipe.name.into(), units, seed, run };
        Ok(serde_json::from_slice(&self.run_job(&job)?)?)
    }

    fn run_job(self, job: &Job) -> Result<Vec<u8>> {
        let mut command = match self {
            Self::Same => Command::new(std::env::current_exe()?),
            Self::Other(program) => Command::new(program),
            Self::RapierV3 { has_threads } => {
                let feature = if has_threads { "rapier" } else { "rapier-serial" };
                let profile = if cfg!(debug_assertions) { "dev" } else { "bench" };
                let mut cargo = Command::new(env!("CARGO"));
                cargo.current_dir(repository()).env("RUSTFLAGS", "-C target-cpu=x86-64-v3");
                cargo.args(["bench", "-p", "throng-benches", "--features", feature]);
                cargo.args(["--config", "profile.bench.codegen-units=1"]);
                // This copy runs only Rapier, so optimising Throng would waste minutes.
                cargo.args(["--config", "profile.bench.package.throng-physics.opt-level=0"]);
                cargo.args(["--bench", "compare", "--target-dir", "target/x86-64-v3"]);
                // The first job is `Describe`, which triggers the build, so it shows Cargo's progress.
                cargo.args(matches!(job, Job::Play { .. }).then_some("--quiet"));
                cargo.args(["--profile", profile, "--"]);
                cargo
            }
        };
        command.arg("--job").arg(serde_json::to_string(job)?).stderr(Stdio::inherit());
        let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
        ensure!(output.status.success(), "{job:?} failed with {}", output.status);
        Ok(output.stdout)
    }
}

/// Runs a job in the child process, and prints its result.
pub fn serve(job: &str) -> Result<()> {
    let out = std::io::stdout();
    match serde_json::from_str(job)? {
        Job::Describe(engine) => serde_json::to_writer(out, &engine.build()?)?,
        Job::Play { scene, units, seed, run } => {
            let scene = Recipe::named(&scene).context("no such scene")?.scene(units, seed);
            serde_json::to_writer(out, &run.play(&scene, || ())?)?;
        }
    }
    Ok(())
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the package is in a workspace")
}
