//! Checks all the shapes of a new actor before any of it is made.

use physics::{BodyDef, BodyType, Geometry, ShapeDef, World, WorldDef};

use crate::error::{Error, Result};

/// The engine keeps a list of edits until its next step, so the trial world is stepped now and then.
const TRIALS_PER_STEP: u32 = 256;

#[derive(Default)]
pub(crate) struct NewShapes {
    pub list: Vec<(ShapeDef, Geometry)>,
    /// The engine checks a shape only as it makes it, and a body that is made and destroyed changes
    /// the ids that follow. So shapes are first tried in this world, which is otherwise empty.
    trial: Option<Box<World>>,
    trials_since_step: u32,
}

impl NewShapes {
    /// Whether the engine would accept each on a body of this type.
    pub fn check(&mut self, body_type: Option<BodyType>) -> Result {
        if self.list.is_empty() {
            return Ok(());
        }
        let Some(body_type) = body_type else { return Err(Error::NoBody) };
        let trial = match &mut self.trial {
            Some(trial) => trial,
            none => none.insert(Box::new(World::new(&WorldDef::default())?)),
        };
        self.trials_since_step = (self.trials_since_step + 1) % TRIALS_PER_STEP;
        if self.trials_since_step == 0 {
            trial.step(1.0, 1)?;
        }
        // A disabled body is in none of the engine's indexes.
        let body = trial.create_body(&BodyDef::new(body_type).enabled(false))?;
        let checked = (self.list.iter())
            .try_for_each(|(shape, geometry)| trial.create_shape(body, shape, *geometry).map(drop));
        trial.destroy_body(body)?;
        Ok(checked?)
    }
}
