//! Applies the push rules to a batch of contacts between dynamic bodies.

use super::batch::ContactBatch;
use crate::contact::{Contact, ContactPoint};
use crate::model::Model;
use crate::simd::*;
use crate::solver::StepParams;
use crate::solver::blocks::{Block, Source};
use crate::solver::ruling::{Ruling, party};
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
        blocks: &mut Vec<Block>,
    ) {
        let party = |lane: usize, side: usize| {
            let body = records[lane].bodies[side];
            let motion = &model.bodies.motion[body];
            party(body, (motion.velocity, motion.flags), model)
        };
        let (a, b) = (columns(simd, |lane| party(lane, 0)), columns(simd, |lane| party(lane, 1)));
        let separations = map_lanes(*records, |it| deepest(it).map_or(0.0, |it| it.separation));
        let meeting = (self.normal.load(simd), f32x8::simd_from(simd, separations));
        let ruling = Ruling::new(a, b, meeting, params, model);
        for (side, scale) in self.sides.iter_mut().zip(ruling.scales) {
            side.inverse_mass.store(side.inverse_mass.load(simd) * scale);
            side.inverse_inertia.store(side.inverse_inertia.load(simd) * scale);
        }
        self.normal.store(ruling.normal);
        self.limit.store(ruling.limit);

        let blocked = ruling.blocked_lanes().take_while(|&lane| lane < used_lanes(indices));
        blocks.extend(blocked.filter_map(|lane| {
            let contact = records[lane];
            let deepest = deepest(contact)?;
            Some(Block {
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
