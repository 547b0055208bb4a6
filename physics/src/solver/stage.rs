//! What every kind of constraint does within a sub-step.

use super::StepParams;
use super::bodies::SolverBodies;
use crate::tasks::Workers;

/// One iteration over the constraints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    /// Applies the accumulated impulses.
    WarmStart,
    /// Solves the constraints as stiff springs, which corrects their position errors.
    Biased,
    /// Solves them as rigid, which removes the velocity that the correction added.
    Relax,
}

/// Constraints of one kind, in batches that are ready to solve.
pub(super) trait Stage {
    /// Runs one pass over all of them. A kind does nothing in a pass that does not concern it.
    fn solve(
        &mut self,
        workers: &Workers,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    );
}
