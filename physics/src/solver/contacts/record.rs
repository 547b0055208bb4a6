//! What the two-body solver reads from a contact, and writes back.

use super::batch::{ContactBatch, PointLanes};
use crate::contact::{Contact, Context};
use crate::id::BodyId;
use crate::simd::*;
use crate::solver::hits::ContactSite;
use crate::solver::immovable::{ImmovableContact, Source};

/// A touching contact, as its store keeps it.
pub(in crate::solver) trait ContactRecord: Send + Sync + Sized {
    /// Starts to load a cache line that [`Self::fill`] reads: 0 or 1. [`Self::store`] mostly touches
    /// only the first.
    fn prefetch(&self, line: usize);

    /// Copies eight contacts into a batch, and their points into `points`.
    fn fill<S: Simd>(
        simd: S,
        records: &[&Self; LANES],
        context: Context<'_>,
        batch: &mut ContactBatch,
        points: &mut [PointLanes; 2],
    );

    /// Keeps the impulses of one lane of a batch.
    fn store(&mut self, batch: &ContactBatch, lane: usize);

    /// Its two bodies. The normal points from the first to the second.
    fn bodies(&self, context: Context<'_>) -> [BodyId; 2];

    /// The least separation of its points.
    fn separation(&self) -> f32;

    /// The id and the separation of each of its points.
    fn gaps(&self) -> impl Iterator<Item = (u16, f32)>;

    /// Where one of its points is.
    fn site(&self, point: usize, context: Context<'_>) -> ContactSite;

    /// The contact for the solver of immovable contacts, given its `index` in its store.
    fn to_immovable(&self, index: u32, context: Context<'_>) -> ImmovableContact;
}

impl ContactRecord for Contact {
    #[inline(always)]
    fn prefetch(&self, line: usize) {
        self.prefetch_line(line);
    }

    #[inline(always)]
    fn fill<S: Simd>(
        simd: S,
        records: &[&Self; LANES],
        _: Context<'_>,
        batch: &mut ContactBatch,
        points: &mut [PointLanes; 2],
    ) {
        let [x, y, rolling_impulse, point_count] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let it = records[lane];
                Quad([it.normal.x, it.normal.y, it.rolling_impulse, it.point_count.into()])
            },
        );
        batch.fill(
            Vec2x8 { x, y },
            rolling_impulse,
            #[inline(always)]
            |lane| records[lane].mix,
        );

        let zero = f32x8::splat(simd, 0.0);
        batch.point_count = 1 + usize::from(point_count.simd_gt(1.0).any_true());
        for (index, lanes) in points.iter_mut().enumerate().take(batch.point_count) {
            let [ax, ay, bx, by] = columns(
                simd,
                #[inline(always)]
                |lane| {
                    let [a, b] = records[lane].points[index].anchors;
                    Quad([a.x, a.y, b.x, b.y])
                },
            );
            let [separation, normal, tangent, _] = columns(
                simd,
                #[inline(always)]
                |lane| {
                    let it = &records[lane].points[index];
                    // The id is only there so that the four load as one vector.
                    Quad([
                        it.separation,
                        it.normal_impulse,
                        it.tangent_impulse,
                        f32::from_bits(it.id),
                    ])
                },
            );
            let exists = point_count.simd_gt(index as f32).select(zero + 1.0, zero);
            let anchors = [Vec2x8 { x: ax, y: ay }, Vec2x8 { x: bx, y: by }];
            lanes.fill(exists, anchors, separation, [normal, tangent]);
        }
        let [radius_a, radius_b, ..] = columns(
            simd,
            #[inline(always)]
            |lane| Quad([records[lane].radii[0], records[lane].radii[1], 0.0, 0.0]),
        );
        batch.set_radii([radius_a, radius_b], points[0].separation.load(simd));
    }

    #[inline(always)]
    fn store(&mut self, batch: &ContactBatch, lane: usize) {
        if batch.resists_rolling {
            self.rolling_impulse = batch.rolling_impulse(lane);
        }
        for (index, point) in self.points.iter_mut().enumerate() {
            [point.normal_impulse, point.tangent_impulse] = batch.impulses(index, lane);
        }
    }

    #[inline(always)]
    fn bodies(&self, _: Context<'_>) -> [BodyId; 2] {
        self.bodies
    }

    #[inline(always)]
    fn separation(&self) -> f32 {
        self.points[deepest_point(self)].separation
    }

    fn gaps(&self) -> impl Iterator<Item = (u16, f32)> {
        self.points().iter().map(|it| (it.id as u16, it.separation))
    }

    fn site(&self, point: usize, context: Context<'_>) -> ContactSite {
        let point =
            context.model.bodies.motion[self.bodies[0]].center + self.points[point].anchors[0];
        ContactSite { shapes: self.shapes, point, normal: self.normal }
    }

    fn to_immovable(&self, index: u32, context: Context<'_>) -> ImmovableContact {
        ImmovableContact {
            source: Source::Manifold(index),
            site: self.site(deepest_point(self), context),
            separation: self.separation(),
            impulses: self.immovable_impulses,
        }
    }
}

#[inline(always)]
fn deepest_point(Contact { points: [first, second], point_count, .. }: &Contact) -> usize {
    usize::from(*point_count == 2 && second.separation < first.separation)
}
