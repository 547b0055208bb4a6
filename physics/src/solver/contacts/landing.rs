//! Solves the two points of a face together, in the step in which it lands.
//!
//! Solved one after the other, the first point takes too much of a large impulse. That turns the body,
//! and friction then keeps the turn.

use super::batch::ContactBatch;
use crate::simd::*;
use crate::solver::sides::{Pair, PairLanes};

/// A contact *lands* if it inherits no impulse, and has two points that each close by more than this
/// many slops in the step. The error of a slower one does not show.
pub(super) const MIN_LANDING_TRAVEL: f32 = 8.0;

/// Below this determinant of their normalised matrix, two points are too close to be told apart.
const MIN_DETERMINANT: f32 = 1e-3;

impl ContactBatch {
    /// Gives the [landing](Self::landings) lanes the normal impulses with which neither point closes more
    /// than its gap. It leaves the pass that follows only their overlap to remove.
    #[inline(always)]
    pub(super) fn solve_landings<S: Simd>(
        &mut self,
        simd: S,
        lanes: &mut PairLanes,
        inverse_h: f32,
    ) {
        let (mut pair, normal) = (Pair::resume(simd, &self.sides, lanes), self.normal.load(simd));
        let rows = &mut self.normal_rows;
        let (axes, coupling) =
            ([rows.axis(0, normal), rows.axis(1, normal)], rows.coupling.load(simd));
        let old = [rows.impulses[0].load(simd), rows.impulses[1].load(simd)];
        // How much of an impulse at the other point each point is spared.
        let relief = [rows.masses[0].load(simd) * coupling, rows.masses[1].load(simd) * coupling];
        // The impulse that each would need alone.
        let mut alone = old;
        for point in 0..2 {
            let gap = max(self.separations[point].load(simd), 0.0);
            let error = gap * -inverse_h - pair.speed(axes[point]);
            alone[point] += rows.masses[point].load(simd) * error + relief[point] * old[1 - point];
        }
        let determinant = -(relief[0] * relief[1]) + 1.0;
        let lands = mask32x8::from_bitmask(simd, self.landings.into())
            & determinant.simd_gt(MIN_DETERMINANT);
        let scale = 1.0 / max(determinant, MIN_DETERMINANT);
        let together =
            [(alone[0] - relief[0] * alone[1]) * scale, (alone[1] - relief[1] * alone[0]) * scale];

        // A point that would have to pull lets go, and leaves the other alone.
        let mut changes = old;
        for point in 0..2 {
            let new = together[1 - point].simd_gt(0.0).select(together[point], alone[point]);
            let new = lands.select(max(new, 0.0), old[point]);
            rows.impulses[point].store(new);
            changes[point] = new - old[point];
        }
        pair.apply_both(axes, changes);
        pair.save(lanes);
    }
}
