//! The coarse level of a route: A* over regions, from the goals toward the units. It stops once it
//! has passed the region that is asked about, and resumes for the next, as in Silver's reverse
//! resumable A*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use physics::{Aabb, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::anchor::Anchor;
use super::targets::Target;
use super::{Planner, Query};
use crate::graph::{Graph, Link, MAX_CLEARANCE, Region, RegionId};
use crate::math::{max, queue_key, split_key};
use crate::wire;

/// A region is ready once the search has gone this far past it, in nodes. By then the neighbours
/// that a unit in any part of it could want to cross are settled too.
const SLACK: f32 = 2.0;

/// The factor on the estimate of the rest of the way, in a search that is in a hurry. It settles
/// fewer regions, for a way that is a little longer.
const HURRIED_WEIGHT: f32 = 2.0;

/// The share of the length of a queue at a narrow place that a group will walk to avoid it.
const QUEUE_WEIGHT: f32 = 0.7;

/// How often other ground is tried for a goal that is cut off.
const RETRIES: u8 = 3;

/// Once a search has this many labels, it floods at most this many regions round the units.
const PROBE_AFTER: usize = 400;
const PROBE: u8 = 100;

const SETTLE_WORK: usize = 6;
const FLOOD_WORK: usize = 4;

/// What is known of the way from one region.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Label {
    region: RegionId,
    pub anchor: Anchor,
    /// The cost from its centre, raised if need be above that of the region that it leads to. Units
    /// only move to regions of lower rank, so no route has a loop.
    #[serde(with = "wire::amount")]
    pub rank: f32,
    /// The rank, plus the least that the rest of the way to the units can cost.
    #[serde(with = "wire::amount")]
    priority: f32,
    is_narrow: bool,
    is_settled: bool,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SearchStatus {
    Ready,
    OutOfBudget,
    /// Edits have cut the search off from the region, so it must start again.
    Broken,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Search {
    /// The circle round the units that the search is directed at. It does not follow them: any
    /// region still gets its right cost, only later.
    #[serde(with = "wire::point")]
    focus: Vec2,
    #[serde(with = "wire::amount")]
    focus_radius: f32,
    /// The ground that the group covers, in square nodes.
    #[serde(with = "wire::amount")]
    area: f32,
    footprint: u8,
    uses_ramps: bool,
    pub is_hurried: bool,
    /// How many of the goals have been given their targets.
    goals_placed: usize,
    /// How many more times other ground near the goal may be tried.
    retries_left: u8,
    /// How many more regions may be flooded before the search has run out.
    probe_left: u8,
    pub targets: Vec<Target>,
    labels: Vec<Label>,
    /// The regions found so far that are joined to one that no target can be reached from.
    flood: Vec<RegionId>,
    /// How many of those have been expanded.
    flooded: usize,
    #[serde(skip)]
    index: Index,
}

/// What can be derived from the rest of a search.
#[derive(Clone, Debug, Default)]
struct Index {
    labels: FxHashMap<RegionId, u32>,
    /// The labels that are not settled, by priority, and earlier entries for those since improved.
    open: BinaryHeap<Reverse<u64>>,
    flood: FxHashSet<RegionId>,
}

impl Search {
    /// A search toward units in `focus`, which is in node space.
    pub fn new(query: &Query<'_>, planner: &Planner<'_>, focus: Aabb) -> Self {
        let tile_size = planner.terrain.tile_size();
        Self {
            focus: focus.center(),
            focus_radius: 0.5 * focus.size().length(),
            area: query.area / (tile_size * tile_size),
            footprint: planner.graph.profile.footprint,
            uses_ramps: query.uses_ramps,
            is_hurried: query.is_hurried,
            goals_placed: 0,
            retries_left: RETRIES,
            probe_left: PROBE,
            targets: Vec::new(),
            labels: Vec::new(),
            flood: Vec::new(),
            flooded: 0,
            index: Index::default(),
        }
    }

    /// Rebuilds what a snapshot leaves out.
    pub fn restore(&mut self) {
        self.index.flood = self.flood.iter().copied().collect();
        for (index, label) in self.labels.iter().enumerate() {
            self.index.labels.insert(label.region, index as u32);
            self.index.open.extend((!label.is_settled).then(|| queue_key(label.priority, index)));
        }
    }

    #[inline]
    pub fn settled(&self, region: RegionId) -> Option<&Label> {
        self.label(region).filter(|it| it.is_settled)
    }

    #[inline]
    fn label(&self, region: RegionId) -> Option<&Label> {
        self.index.labels.get(&region).map(|&it| &self.labels[it as usize])
    }

    /// Whether an edit that affects `regions` could change the result.
    pub fn depends_on(&self, regions: &[RegionId]) -> bool {
        let is_seen = |it| self.index.labels.contains_key(it) || self.index.flood.contains(it);
        regions.iter().any(is_seen)
    }

    /// The length of the way within which the regions have `area`, both in nodes, if that is less than
    /// `limit`. It can be out by half a sector.
    pub fn reach_of(&self, area: f32, limit: f32, graph: &Graph) -> Option<f32> {
        let near = self.labels.iter().filter(|label| label.anchor.length < limit);
        let measure = |label: &Label| {
            graph.region(label.region).map(|it| (label.anchor.measure(it.center).1, it.nodes))
        };
        let mut regions: Vec<_> = near.filter_map(measure).filter(|it| it.0 < limit).collect();
        regions.sort_unstable_by_key(|it| it.0.to_bits());
        let mut covered = 0;
        regions.into_iter().find_map(|(length, nodes)| {
            covered += u32::from(nodes);
            (covered as f32 >= area).then_some(length)
        })
    }

    /// A number that changes with each step of the search, for a hash.
    pub fn extent(&self) -> usize {
        self.labels.len() + self.flooded + self.goals_placed
    }

    /// The label beyond `link`, if units may move there from a region with `label`. It need not be
    /// settled, as its rank can only fall.
    #[inline]
    pub fn downhill(&self, label: &Label, link: &Link) -> Option<&Label> {
        let queue =
            if link.region.is_narrow && !label.is_narrow { self.queue_cost(link) } else { 0.0 };
        self.label(link.to).filter(|next| self.allows(link) && next.rank + queue < label.rank)
    }

    #[inline]
    fn allows(&self, link: &Link) -> bool {
        self.uses_ramps || !link.is_ramp
    }

    /// What it costs the group to squeeze from wide ground into a narrow place. A group of area A
    /// that files through a gap of width w is A / w long.
    #[inline]
    fn queue_cost(&self, link: &Link) -> f32 {
        let length_through =
            |nodes: u16| self.area / (f32::from(nodes) + f32::from(self.footprint) - 1.0);
        QUEUE_WEIGHT
            * max(
                length_through(link.width) - length_through(2 * u16::from(MAX_CLEARANCE) - 1),
                0.0,
            )
    }

    /// Goes on until `region`, which must exist, is ready for its flow field.
    pub fn advance(
        &mut self,
        region: RegionId,
        query: &Query<'_>,
        planner: &mut Planner<'_>,
    ) -> SearchStatus {
        let mut limit = None;
        while !planner.budget.is_spent() {
            limit = limit
                .or_else(|| self.settled(region).map(|it| it.priority + SLACK * it.anchor.rate));
            if let Some(&goal) = query.goals.get(self.goals_placed) {
                self.goals_placed += 1;
                let targets = planner.targets_near(goal, query, |_| true);
                self.add_targets(targets, planner);
            } else if self.probe_left > 0
                && self.labels.len() > PROBE_AFTER
                && self.label(region).is_none()
            {
                // The search is taking long. If the units are on a small island, a flood shows that
                // far sooner than searching all the rest.
                self.probe_left =
                    if self.flood_from(region, query, planner) { self.probe_left - 1 } else { 0 };
            } else if let Some((priority, index)) = self.next_open() {
                if limit.is_some_and(|limit| priority > limit) {
                    return SearchStatus::Ready;
                }
                self.index.open.pop();
                self.settle(index, planner);
            } else if limit.is_some() {
                return SearchStatus::Ready;
            } else if let ([goal], 1..) = (query.goals, self.retries_left) {
                // The goal is cut off, most often on a small island. The nearest ground beyond that
                // is likely to be reachable, and is far cheaper to try than a flood.
                let mut targets = planner.targets_near(*goal, query, |it| self.label(it).is_none());
                targets.iter_mut().for_each(|target| target.is_goal &= target.is_at_edge);
                self.retries_left = if targets.is_empty() { 0 } else { self.retries_left - 1 };
                self.add_targets(targets, planner);
            } else if !self.flood_from(region, query, planner) {
                return SearchStatus::Broken;
            }
        }
        SearchStatus::OutOfBudget
    }

    fn add_targets(&mut self, targets: Vec<Target>, planner: &mut Planner<'_>) {
        planner.budget.spend(1 + targets.len());
        for &Target { region: id, point, is_goal, .. } in &targets {
            if let Some(region) = planner.graph.region(id) {
                let anchor = Anchor {
                    point,
                    cost: 0.0,
                    length: 0.0,
                    rate: region.cost,
                    reaches_goal: is_goal,
                };
                let known = self.index.labels.get(&id).map(|&it| it as usize);
                self.offer(known, (id, &region), anchor, 0.0);
            }
        }
        self.targets.extend(targets);
    }

    /// The priority and the index of the next label to settle.
    #[inline]
    fn next_open(&mut self) -> Option<(f32, usize)> {
        loop {
            let (priority, index) = split_key(*self.index.open.peek()?);
            if !self.labels[index].is_settled {
                return Some((priority, index));
            }
            self.index.open.pop();
        }
    }

    fn settle(&mut self, index: usize, planner: &mut Planner<'_>) {
        self.labels[index].is_settled = true;
        let label = self.labels[index];
        if !planner.graph.is_current(label.region) {
            return;
        }
        planner.graph.build_links(planner.terrain, label.region.sector(), planner.budget);
        let mut work = SETTLE_WORK;
        for link in planner.graph.links(label.region) {
            let known = self.index.labels.get(&link.to).map(|&it| it as usize);
            if self.allows(link) && known.is_none_or(|it| !self.labels[it].is_settled) {
                let queue = if label.is_narrow && !link.region.is_narrow {
                    self.queue_cost(link)
                } else {
                    0.0
                };
                let mut anchor = label.anchor.through(link);
                anchor.cost += queue;
                self.offer(known, (link.to, &link.region), anchor, (label.rank + queue).next_up());
                work += 1;
            }
        }
        planner.budget.spend(work);
    }

    /// Gives a region a label, unless the `known` one is settled or better.
    #[inline(always)]
    fn offer(
        &mut self,
        known: Option<usize>,
        (id, region): (RegionId, &Region),
        anchor: Anchor,
        least_rank: f32,
    ) {
        let rank = max(anchor.measure(region.center).0, least_rank);
        if known.is_some_and(|it| self.labels[it].is_settled || self.labels[it].rank <= rank) {
            return;
        }
        let priority = rank
            + if self.is_hurried { HURRIED_WEIGHT } else { 1.0 }
                * max(region.center.distance(self.focus) - self.focus_radius, 0.0);
        let label = Label {
            region: id,
            anchor,
            rank,
            priority,
            is_narrow: region.is_narrow,
            is_settled: false,
        };
        let index = known.unwrap_or_else(|| {
            self.index.labels.insert(id, self.labels.len() as u32);
            self.labels.push(label);
            self.labels.len() - 1
        });
        self.labels[index] = label;
        self.index.open.push(queue_key(priority, index));
    }

    /// One step of finding all that is joined to a region from which no target can be reached. At
    /// the end, the part of that which is nearest to a goal becomes a target. Returns `false` if
    /// the region is joined to a labelled one after all.
    fn flood_from(
        &mut self,
        region: RegionId,
        query: &Query<'_>,
        planner: &mut Planner<'_>,
    ) -> bool {
        planner.budget.spend(FLOOD_WORK);
        if self.flood.first() != Some(&region) {
            (self.flood, self.flooded) = (vec![region], 0);
            self.index.flood = FxHashSet::from_iter([region]);
        }
        let Some(&next) = self.flood.get(self.flooded) else {
            let targets = planner.nearest_targets(&std::mem::take(&mut self.flood), query.goals);
            (self.flooded, self.index.flood) = Default::default();
            self.add_targets(targets, planner);
            return true;
        };
        self.flooded += 1;
        if planner.graph.is_current(next) {
            planner.graph.build_links(planner.terrain, next.sector(), planner.budget);
            for link in planner.graph.links(next) {
                if self.allows(link) && self.index.flood.insert(link.to) {
                    self.flood.push(link.to);
                }
            }
        }
        self.label(next).is_none()
    }
}
