//! Finds the targets of a *group*: a run of neighbouring seekers with one filter.
//!
//! The group searches the index once, for all that is within a margin of it. Eight seekers at a time are
//! then measured against each candidate. A seeker that finds nothing within the margin, and has a longer
//! range, searches by itself. Either way it gets the same target, to the bit.

use std::ops::ControlFlow;

use glam::Vec2;

use super::occluders::Occluders;
use super::{Active, Seeker};
use crate::broad_phase::{BroadPhase, Candidate};
use crate::math::{self, Aabb};
use crate::model::{BodyFlags, Model};
use crate::query::{Neighbor, Query};
use crate::simd::*;
use crate::spatial::SearchRegion;
use crate::storage::{NONE, slot};

/// The fewest and the most seekers in a group. Fewer search one by one.
const MIN_GROUP_LEN: usize = 4;
const MAX_GROUP_LEN: usize = 32;

/// The greatest width or height of a group, in metres.
const MAX_GROUP_SIZE: f32 = 12.0;

/// With more candidates than this for each seeker, searching one by one costs less.
const MAX_CANDIDATES_PER_SEEKER: usize = 24;

/// One task's working memory, and its results.
#[derive(Debug, Default)]
pub(super) struct SeekerGroup {
    /// The seekers that have a target, by their indices.
    pub found: Vec<(u32, Neighbor)>,
    members: Vec<(Active, Seeker)>,
    discs: Vec<Candidate>,
    /// The other candidates, with their boxes.
    others: Vec<(Candidate, Aabb)>,
    occluders: Occluders,
}

impl SeekerGroup {
    pub fn run(
        &mut self,
        sorted: impl Iterator<Item = Active>,
        seekers: &[Seeker],
        model: &Model,
        broad_phase: &BroadPhase,
    ) {
        self.occluders.clear();
        let mut sorted = sorted.map(|it| (it, seekers[it.index as usize])).peekable();
        while let Some(&(first, Seeker { filter, .. })) = sorted.peek() {
            let mut bounds = Aabb::around(first.position, 0.0);
            self.members.clear();
            while let Some(&(active, seeker)) = sorted.peek() {
                let joined = bounds.union(Aabb::around(active.position, 0.0));
                let is_near =
                    joined.size().max_element() <= MAX_GROUP_SIZE * model.settings.length_scale;
                if !is_near || seeker.filter != filter || self.members.len() == MAX_GROUP_LEN {
                    break;
                }
                bounds = joined;
                self.members.extend(sorted.next());
            }
            self.search(Query { model, broad_phase, filter }, bounds);
        }
    }

    /// Finds the targets of the members, whose positions are within `bounds`.
    fn search(&mut self, query: Query<'_>, bounds: Aabb) {
        let (mut margin, mut blockers) = (None, u64::MAX);
        if self.members.len() >= MIN_GROUP_LEN {
            let longest = self.members.iter().map(|it| it.1.range).fold(0.0, math::max);
            let (middle, radius) = (bounds.center(), 0.5 * bounds.size().length());
            let padded = |reach: f32| {
                reach + 16.0 * f32::EPSILON * (middle.abs().element_sum() + radius + reach)
            };
            let around = SearchRegion::new(middle, padded(longest + radius));
            let Some(nearest) = query.nearest(around, |_| true) else { return };
            if self.search_past_occluder(query, middle, &nearest) {
                return;
            }
            // With the whole radius, every member would find a target. Most do with less.
            let wanted = math::min(longest, nearest.distance + 0.8 * radius);
            let region = bounds.expanded(padded(wanted));
            margin = self.gather(query, region).then_some(wanted);
            blockers = self.blockers_in(query, region);
        }

        for members in self.members.chunks(LANES) {
            let discs = margin.map(|_| nearest_discs(query, members, &self.discs));
            for (lane, (active, seeker)) in members.iter().enumerate() {
                let near = margin.zip(discs).and_then(|(margin, discs)| {
                    self.nearest_within(margin, query, (active.position, seeker), discs[lane])
                });
                let is_clear = |found: &Neighbor| {
                    seeker.blockers == 0
                        || seeker.blockers & blockers == 0 && Some(found.distance) <= margin
                };
                let target = near.unwrap_or_else(|| seeker.nearest(query)).and_then(|nearest| {
                    if is_clear(&nearest) {
                        Some(nearest)
                    } else {
                        seeker.nearest_in_sight(query, nearest, &mut self.occluders)
                    }
                });
                self.found.extend(target.map(|target| (active.index, target)));
            }
        }
    }

    /// If a known occluder hides the group's `nearest` enemy from its `middle`, it probably hides most of the
    /// candidates too. Each member then searches by itself, and skips them. Returns whether they have.
    fn search_past_occluder(&mut self, query: Query<'_>, middle: Vec2, nearest: &Neighbor) -> bool {
        let Self { found, members, occluders, .. } = self;
        let blockers = Query { filter: members[0].1.blocker_filter(), ..query };
        let is_hidden = members.iter().all(|it| it.1.blockers == blockers.filter.mask)
            && occluders
                .shadows(blockers, middle, f32::INFINITY)
                .hide(Aabb::around(nearest.point, 0.0));
        for (active, seeker) in members.iter().filter(|_| is_hidden) {
            found.extend(seeker.search_in_sight(query, occluders).map(|it| (active.index, it)));
        }
        is_hidden
    }

    /// Lists the candidates in `region`. Returns false if there are too many.
    fn gather(&mut self, query: Query<'_>, region: Aabb) -> bool {
        let Self { members, discs, others, .. } = self;
        discs.clear();
        others.clear();
        let outcome = query.broad_phase.visit_unordered(query.selection(), region, |candidate| {
            match candidate.circle {
                Some(_) => discs.push(candidate),
                None => others.push((candidate, query.model.shape_aabb(candidate.shape))),
            }
            let has_room =
                discs.len() + 4 * others.len() <= MAX_CANDIDATES_PER_SEEKER * members.len();
            if has_room { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome.is_continue()
    }

    /// Categories that include those of the members' blockers in `region`.
    fn blockers_in(&self, query: Query<'_>, region: Aabb) -> u64 {
        let all = self.members.iter().fold(0, |all, member| all | member.1.blockers);
        let blockers = Query { filter: self.members[0].1.blockers(all).blocker_filter(), ..query };
        let region = region.expanded(4.0 * query.model.settings.tolerance.slop());
        if all != 0 && blockers.near(region.into()).next().is_some() { all } else { 0 }
    }

    /// A member's nearest target, given the index of its nearest disc among the candidates. The outer
    /// `None` means that the candidates do not settle it.
    fn nearest_within(
        &self,
        margin: f32,
        query: Query<'_>,
        (position, seeker): (Vec2, &Seeker),
        disc: u32,
    ) -> Option<Option<Neighbor>> {
        let mut region = SearchRegion::new(position, math::min(seeker.range, margin));
        let mut best = None;
        if let Some(&disc) = self.discs.get(disc as usize) {
            // Its tags matched, but the filter may still refuse it.
            query.accepts(disc.shape).then_some(())?;
            best = query.neighbor_in(&region, disc);
        }
        for &(other, aabb) in &self.others {
            region.reach = best.map_or(region.reach, |best| best.distance);
            if region.bounds().overlaps(aabb)
                && let Some(found) = query.neighbor_in(&region, other)
                && found.body != seeker.body
                && best.is_none_or(|best| found.is_before(&best))
            {
                best = Some(found);
            }
        }
        (best.is_some() || seeker.range <= margin).then_some(best)
    }
}

/// For up to eight members, the index of the nearest of `discs` that is not its own, or [`NONE`]. The
/// distances are those of [`Neighbor`], and of two equally near discs the lesser id wins.
fn nearest_discs(query: Query<'_>, members: &[(Active, Seeker)], discs: &[Candidate]) -> Indices {
    let (mut positions, mut own_slots) = (Vec2Lanes::default(), [NONE; LANES]);
    for (lane, (active, seeker)) in members.iter().enumerate() {
        positions.set(lane, active.position);
        let motion = &query.model.bodies.motion[seeker.body];
        if motion.is(BodyFlags::DISC) {
            own_slots[lane] = slot(query.broad_phase.discs.get(motion).0.shape);
        }
    }
    dispatch!(query.model.settings.simd_level, simd => {
        let (positions, own_slots) = (positions.load(simd), u32x8::simd_from(simd, own_slots));
        let (mut least, none) = (f32x8::splat(simd, f32::INFINITY), u32x8::splat(simd, NONE));
        let (mut best, mut best_slots) = (none, none);
        for (index, disc) in (0..).zip(discs) {
            let Some((center, radius)) = disc.circle else { continue };
            let (offset, slots) = (positions - Vec2x8::splat(simd, center), u32x8::splat(simd, slot(disc.shape)));
            let distance = max(offset.dot(offset).sqrt() - radius, 0.0);
            let distance = slots.simd_eq(own_slots).select(f32x8::splat(simd, f32::NAN), distance);
            let wins_tie = distance.simd_eq(least) & slots.simd_lt(best_slots);
            let is_better = distance.simd_lt(least) | wins_tie;
            least = min(distance, least);
            best_slots = is_better.select(slots, best_slots);
            best = is_better.select(u32x8::splat(simd, index), best);
        }
        best.into()
    })
}
