//! Applies the push rules to a batch of contacts between dynamic bodies.

use super::batch::ContactBatch;
use crate::contact::{Contact, ContactPoint};
use crate::model::Model;
use crate::simd::*;
use crate::solver::StepParams;
use crate::solver::immovable::{ImmovableContact, Source};
use crate::solver::modification::{Modification, modification_input};
use crate::solver::schedule::used_lanes;

impl ContactBatch {
    /// For a batch that is filled and not yet prepared. A blocking lane goes to `blocks`, and does
    /// nothing here.
    #[inline(always)]
    pub fn apply_rules<S: Simd>(
        &mut self,
        simd: S,
        params: &StepParams,
        model: &Model,
        (indices, records): (&Indices, &[&Contact; LANES]),
        blocks: &mut Vec<ImmovableContact>,
    ) {
        let modification_input = |lane: usize, side: usize| {
            let body = records[lane].bodies[side];
            let motion = &model.bodies.motion[body];
            modification_input(body, (motion.velocity, motion.flags), model)
        };
        let (a, b) = (
            columns(simd, |lane| modification_input(lane, 0)),
            columns(simd, |lane| modification_input(lane, 1)),
        );
        let separations = map_lanes(*records, |it| deepest(it).map_or(0.0, |it| it.separation));
        let meeting = (self.normal.load(simd), f32x8::simd_from(simd, separations));
        let modification = Modification::new(a, b, meeting, params, model);
        for (side, scale) in self.sides.iter_mut().zip(modification.scales) {
            side.inverse_mass.store(side.inverse_mass.load(simd) * scale);
            side.inverse_inertia.store(side.inverse_inertia.load(simd) * scale);
        }
        self.normal.store(modification.normal);
        self.limit.store(modification.limit);

        let blocked = modification.immovable_lanes().take_while(|&lane| lane < used_lanes(indices));
        blocks.extend(blocked.filter_map(|lane| {
            let contact = records[lane];
            let deepest = deepest(contact)?;
            Some(ImmovableContact {
                source: Source::Contact(indices[lane]),
                shapes: contact.shapes,
                point: model.bodies.motion[contact.bodies[0]].center + deepest.anchors[0],
                normal: self.normal.get(lane),
                separation: deepest.separation,
                impulses: contact.block_impulses,
            })
        }));
    }
}

#[inline(always)]
fn deepest(contact: &Contact) -> Option<&ContactPoint> {
    contact.points().iter().min_by(|a, b| a.separation.total_cmp(&b.separation))
}
