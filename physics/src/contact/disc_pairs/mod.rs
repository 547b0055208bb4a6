//! The pairs of touching discs. Each step finds them afresh, and looks each one up among the last
//! step's to inherit its impulse. There is no record per pair, and the look-up uses no hash map.

mod filter;
mod search;
mod strip;

use glam::Vec2;

use filter::DiscFilters;
pub(crate) use strip::{PairId, PairImpulse, PairStrip};

use super::{
    ContactKind, Context, Impulses, PointImpulse, SavedContacts, ShapePair, Touching, ordered,
};
use crate::error::Result;
use crate::id::BodyId;
use crate::model::invariants::{are_finite, ensure};
use crate::model::{BodyFlags, Model};
use crate::storage::{Lookup, NONE, Scratch, fieldwise_clone};
use crate::tasks::Workers;

/// Two discs' bodies, and what they last exerted.
pub(crate) type SavedPair = ([BodyId; 2], PairImpulse);

/// One step's pairs.
#[derive(Debug, Default)]
struct PairSet {
    /// Those from `strip_count` on are unused, and kept to reuse their allocations.
    strips: Vec<PairStrip>,
    disc_count: usize,
    /// The end of the grid's first size class. Within it, the lesser index of a pair comes first.
    /// Across size classes either may.
    first_class_end: u32,
}

impl Clone for PairSet {
    fn clone(&self) -> Self {
        Self { strips: self.strips[..self.strip_count()].to_vec(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.resize(source.disc_count).clone_from_slice(&source.strips[..source.strip_count()]);
        self.first_class_end = source.first_class_end;
    }
}

impl PairSet {
    fn strip_count(&self) -> usize {
        self.disc_count.div_ceil(PairStrip::DISCS)
    }

    fn resize(&mut self, disc_count: usize) -> &mut [PairStrip] {
        self.disc_count = disc_count;
        let count = self.strip_count();
        self.strips.extend((self.strips.len()..count).map(PairStrip::new));
        &mut self.strips[..count]
    }

    /// The impulse between the discs at two indices in the grid, if they are a pair.
    fn find(&self, a: u32, b: u32) -> Option<PairImpulse> {
        let find =
            |first, second| self.strips[first as usize / PairStrip::DISCS].find(first, second);
        find(a, b).or_else(|| find(b, a))
    }
}

#[derive(Debug, Default)]
pub(crate) struct DiscPairs {
    current: PairSet,
    previous: Scratch<PairSet>,
    /// The impulses of pairs that have woken since the last step.
    woken: Lookup<[BodyId; 2], PairImpulse>,
    /// After a restore, the pairs of `current` in the order in which the original had them.
    restored: Vec<([u32; 2], PairImpulse)>,
    filters: Scratch<DiscFilters>,
}

fieldwise_clone!(DiscPairs: current, previous, woken, restored, filters);

impl DiscPairs {
    pub fn strips(&self) -> &[PairStrip] {
        &self.current.strips[..self.current.strip_count()]
    }

    pub fn strips_mut(&mut self) -> &mut [PairStrip] {
        self.current.resize(self.current.disc_count)
    }

    pub fn impulse_mut(&mut self, PairId { strip, index }: PairId) -> &mut PairImpulse {
        &mut self.current.strips[strip as usize].impulses_mut()[index as usize]
    }

    /// Each pair's indices in the grid, and its impulse.
    #[inline]
    fn iter(&self) -> impl Iterator<Item = ([u32; 2], PairImpulse)> {
        self.strips()
            .iter()
            .flat_map(|strip| strip.list().iter().zip(strip.impulses().iter().copied()))
    }

    /// The impulse between two discs in the last step. `None` if that step did not find them
    /// touching, or if one has been edited since and no impulse is stored.
    fn find(&self, pair: [BodyId; 2], asleep: &[SavedPair], model: &Model) -> Option<PairImpulse> {
        let [a, b] = pair.map(|body| &model.bodies.motion[body]);
        if (a.flags & b.flags).contains(BodyFlags::IN_GRID) {
            return self.current.find(a.index, b.index);
        }
        // Of the pairs that are asleep or have just woken, only those with an impulse are stored.
        let sleeping = asleep.binary_search_by_key(&pair, |it| it.0).ok().map(|at| asleep[at].1);
        let is_unedited = !(a.flags | b.flags).contains(BodyFlags::EDITED);
        self.woken.get(&pair).copied().or(sleeping).or(is_unedited.then(PairImpulse::default))
    }
}

impl ContactKind for DiscPairs {
    type Saved = SavedPair;

    fn list_in(lists: &mut SavedContacts) -> &mut Vec<SavedPair> {
        &mut lists.disc_pairs
    }

    fn awake_count(&self) -> usize {
        self.strips().iter().map(|strip| strip.impulses().len()).sum()
    }

    fn list_with_events(
        &self,
        workers: &Workers,
        context: Context<'_>,
        found: &mut Vec<ShapePair>,
    ) {
        let discs = &context.broad_phase.discs;
        let (items, states) = (discs.grid.items(), &discs.states[..discs.grid.len()]);
        let strips =
            self.strips().iter().filter(|it| it.features.contains(BodyFlags::CONTACT_EVENTS));
        workers.collect(strips, found, |strip, found| {
            let pairs = strip.list().iter().map(|[a, b]| [a as usize, b as usize]);
            let pairs = pairs.filter(|&[a, b]| {
                (states[a].flags | states[b].flags).contains(BodyFlags::CONTACT_EVENTS)
            });
            found.extend(pairs.map(|[a, b]| ordered(items[a].shape, items[b].shape)));
        });
    }

    #[inline(always)]
    fn for_each_touching(&self, context: Context<'_>, mut visit: impl FnMut(Touching)) {
        let items = context.broad_phase.discs.grid.items();
        for strip in self.strips() {
            for indices in strip.list().iter() {
                let [a, b] = [indices[0] as usize, indices[1] as usize];
                visit(Touching {
                    shapes: ordered(items[a].shape, items[b].shape),
                    awake_indices: indices,
                });
            }
        }
    }

    fn for_each_point(&self, context: Context<'_>, mut visit: impl FnMut(Vec2, Vec2)) {
        let grid = &context.broad_phase.discs.grid;
        let pairs = self.iter().map(|(indices, _)| indices.map(|index| index as usize));
        for [a, b] in pairs.filter(|&[a, b]| grid.is_live(a) && grid.is_live(b)) {
            let normal = (grid.center(b) - grid.center(a)).normalize_or_zero();
            let surfaces =
                grid.center(a) + grid.center(b) + normal * (grid.radius(a) - grid.radius(b));
            visit(0.5 * surfaces, normal);
        }
    }

    fn impulses(
        &self,
        shapes: ShapePair,
        asleep: &[SavedPair],
        Context { model, .. }: Context<'_>,
    ) -> Option<Impulses> {
        let bodies = shapes.map(|shape| model.shapes.info[shape].body);
        let [a, b] = bodies.map(|body| &model.bodies.motion[body]);
        if !(a.flags & b.flags).contains(BodyFlags::DISC) {
            return None;
        }
        let change = self.find(ordered(bodies[0], bodies[1]), asleep, model)?;
        // A pair keeps the change of its relative velocity, which its effective mass turns into N·s.
        let [scale_a, scale_b] = model.push_rule(bodies).scales();
        let inverse_mass = a.inverse_mass * scale_a + b.inverse_mass * scale_b;
        let mass = if inverse_mass > 0.0 { 1.0 / inverse_mass } else { 0.0 };
        let (normal, tangent) = (change.normal.abs() * mass, change.friction() * mass);
        Some(Impulses {
            points: [Some(PointImpulse { normal, tangent, ..PointImpulse::default() }), None],
            rolling: 0.0,
            immovable: change.immovable(),
        })
    }

    /// The pairs stay in their strips until the next search. Only those with an impulse go to
    /// `keep`.
    fn sleep(
        &mut self,
        context: Context<'_>,
        mut keep: impl FnMut([BodyId; 2], SavedPair) -> bool,
    ) {
        let discs = context.broad_phase.discs.grid.items();
        for (indices, impulse) in self.iter().filter(|it| it.1 != PairImpulse::default()) {
            let [a, b] = indices.map(|index| discs[index as usize].body);
            keep([a, b], (ordered(a, b), impulse));
        }
    }

    fn sort(&self, asleep: &mut [SavedPair]) {
        asleep.sort_unstable_by_key(|pair| pair.0);
    }

    fn wake(&mut self, asleep: &[SavedPair]) {
        self.woken.extend(asleep.iter().copied());
    }

    /// The last step's pairs that are still in the grid, then those that have woken.
    fn save(&self, Context { model, broad_phase }: Context<'_>) -> impl Iterator<Item = SavedPair> {
        let grid = &broad_phase.discs.grid;
        let found = self.restored.is_empty().then(|| self.iter()).into_iter().flatten();
        let pairs = found.chain(self.restored.iter().copied());
        let live = pairs.filter(|(indices, _)| indices.iter().all(|&it| grid.is_live(it as usize)));
        let mut woken: Vec<_> = self.woken.iter().map(|(&pair, &it)| (pair, it)).collect();
        woken.retain(|(pair, _)| pair.iter().all(|&body| model.bodies.ids.contains_key(body)));
        self.sort(&mut woken);
        live.map(|(indices, it)| (indices.map(|it| grid.items()[it as usize].body), it))
            .chain(woken)
    }

    fn restore(&mut self, awake: &[SavedPair], Context { model, broad_phase }: Context<'_>) {
        for &(bodies, impulse) in awake {
            let motions = bodies.map(|body| &model.bodies.motion[body]);
            if motions.iter().all(|it| it.is(BodyFlags::IN_GRID)) {
                self.restored.push((motions.map(|it| it.index), impulse));
            } else {
                self.woken.insert(bodies, impulse);
            }
        }
        self.current.first_class_end = 0;
        let (mut pairs, disc_count) = (self.restored.clone(), broad_phase.discs.grid.len());
        pairs.sort_by_key(|(indices, _)| indices[0]);
        for strip in self.current.resize(disc_count) {
            let mut own = &pairs[..];
            strip.relist(disc_count, |indices, list| {
                let [start, end] = [indices.start, indices.end]
                    .map(|index| pairs.partition_point(|it| (it.0[0] as usize) < index));
                own = &pairs[start..end];
                *list = own.iter().map(|it| it.0).collect();
            });
            strip.impulses_mut().iter_mut().zip(own).for_each(|(impulse, it)| *impulse = it.1);
        }
    }

    fn forget_invalid_impulses(&mut self, _: &Model) {
        for impulse in self.strips_mut().iter_mut().flat_map(PairStrip::impulses_mut) {
            if !are_finite([impulse.normal, impulse.tangent]) {
                *impulse = PairImpulse::default();
            }
        }
    }

    fn validate(&self, (discs, impulse): &SavedPair, island: u32, model: &Model) -> Result<()> {
        ensure(are_finite([impulse.normal, impulse.tangent]), "impulses are finite")?;
        let is_own = island == NONE || discs.iter().all(|&it| model.is_in_island(it, island));
        ensure(is_own, "an island holds the contacts of its own bodies")
    }
}
