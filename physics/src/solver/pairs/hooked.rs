//! Gives the pair solver's contacts the friction and restitution of the user's hooks.

use super::passes::PairSlices;
use crate::contact::ordered;
use crate::id::ShapeId;
use crate::model::{Mix, Model, SurfaceMaterial};
use crate::simd::LANES;

impl PairSlices<'_> {
    /// Replaces every batch's coefficients, if there is a hook. `shapes` gives those of a batch's lane.
    #[inline]
    pub fn mix_by_hooks(&mut self, model: &Model, shapes: impl Fn(usize, usize) -> [ShapeId; 2]) {
        if model.hooks.mixers() == [false; 2] {
            return;
        }
        // A crowd has few materials, so the last answer nearly always serves again.
        let mut last: Option<([&SurfaceMaterial; 2], Mix)> = None;
        for (batch, lane) in
            (0..self.batches.len()).flat_map(|it| (0..LANES).map(move |at| (it, at)))
        {
            let [a, b] = shapes(batch, lane);
            let materials = ordered(a, b).map(|shape| &model.shapes.info[shape].material);
            let known = last.filter(|it| it.0 == materials).map(|it| it.1);
            let mix = known.unwrap_or_else(|| model.hooks.mix(materials[0], materials[1], 0.0));
            last = Some((materials, mix));
            if let Some(friction) = self.frictions.get_mut(batch) {
                friction.coefficient.0[lane] = mix.friction;
            }
            if let Some(restitution) = self.restitutions.get_mut(batch) {
                restitution.0[lane] = mix.restitution;
            }
        }
    }
}
