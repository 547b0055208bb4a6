//! The way to an order's goals for units of one footprint. A [search](search) over regions finds
//! it roughly, and a [flow field](field) is [computed](march) for each region that a unit enters.
//!
//! An edit that the search depends on starts it again. Units keep to their old fields until the new
//! ones are ready.

mod anchor;
mod field;
mod march;
mod search;
mod targets;

use std::collections::BTreeMap;
use std::sync::Arc;

use physics::{Aabb, Levels, Vec2};
use serde::{Deserialize, Serialize};

pub(crate) use field::Sample;
pub(crate) use march::March;

use crate::budget::Budget;
use crate::graph::{Graph, Node, Pending, RegionId};
use crate::math::max;
use crate::terrain::Terrain;
use crate::wire;
use field::Field;
use search::{Search, SearchStatus};

/// The least time between two searches that edits cause, in seconds, unless a unit has no field.
const REPLAN_INTERVAL: f32 = 0.25;

/// What a route is planned with.
pub(crate) struct Planner<'a> {
    pub terrain: &'a Terrain,
    pub graph: &'a mut Graph,
    pub budget: &'a mut Budget,
}

/// What a route is planned for.
pub(crate) struct Query<'a> {
    /// In metres.
    pub goals: &'a [Vec2],
    pub goal_levels: Levels,
    pub uses_ramps: bool,
    /// Whether a goal on solid ground is reached at the edge of that ground.
    pub accepts_edges: bool,
    /// The ground that the group covers, in m².
    pub area: f32,
    /// Whether many others are waiting. A rough way is then found first, and a better one later.
    pub is_hurried: bool,
}

/// How soon a field is needed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Urgency {
    /// A unit has none to follow.
    Missing,
    /// A unit is following one from an earlier search.
    Outdated,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Slot {
    field: Option<Arc<Field>>,
    /// Whether the field comes from the present search.
    is_current: bool,
    is_requested: bool,
}

/// A clone shares the search and the fields until it changes them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Route {
    pub footprint: u8,
    search: Option<Arc<Search>>,
    slots: Arc<BTreeMap<RegionId, Slot>>,
    /// Whether a new search may find another way: this one was hurried, or there has been an edit.
    is_stale: bool,
    /// Whether the search has given a field yet. Until then it is not restarted, so that a stream of
    /// edits cannot keep it from ever finishing.
    has_result: bool,
    /// Whether the search has had to settle for a place near a goal. Any edit may open a better one.
    falls_short: bool,
    /// Seconds since the search began.
    #[serde(with = "wire::amount")]
    age: f32,
}

impl Route {
    pub fn new(footprint: u8) -> Self {
        let (search, slots, is_stale, has_result, falls_short, age) = Default::default();
        Self { footprint, search, slots, is_stale, has_result, falls_short, age }
    }

    /// The way on for a unit of `radius` at `point`, both in node space, if its node has a field.
    /// Calls `request` if that field needs computing and has not been asked for yet.
    #[inline]
    pub fn sample(
        &mut self,
        node: Node,
        point: Vec2,
        radius: f32,
        request: impl FnOnce(Urgency),
    ) -> Option<Sample> {
        let slot = self.slots.get(&node.region);
        let sample = slot.and_then(|slot| self.sample_slot(slot, node, point, radius));
        if !slot.is_some_and(|slot| slot.is_current || slot.is_requested) {
            Arc::make_mut(&mut self.slots).entry(node.region).or_default().is_requested = true;
            request(if sample.is_some() { Urgency::Outdated } else { Urgency::Missing });
        }
        sample
    }

    /// What [`Self::sample`] gives, unless that would request a field.
    #[inline]
    pub fn sample_at_once(&self, node: Node, point: Vec2, radius: f32) -> Option<Sample> {
        let slot = self.slots.get(&node.region).filter(|it| it.is_current || it.is_requested)?;
        self.sample_slot(slot, node, point, radius)
    }

    #[inline]
    fn sample_slot(&self, slot: &Slot, node: Node, point: Vec2, radius: f32) -> Option<Sample> {
        let play = max(0.5 * f32::from(self.footprint) - radius, 0.0);
        Some(slot.field.as_ref()?.sample(node, point, play, radius))
    }

    /// Works on the field of a region that was asked for.
    pub fn plan(
        &mut self,
        region: RegionId,
        query: &Query<'_>,
        planner: &mut Planner<'_>,
        march: &mut March,
    ) -> Result<(), Pending> {
        let Some(center) = planner.graph.region(region).map(|it| it.center) else {
            // Its sector has been edited, and its units will ask for the new region.
            Arc::make_mut(&mut self.slots).remove(&region);
            return Ok(());
        };
        let is_known = self.search.as_ref().is_some_and(|search| search.settled(region).is_some());
        if self.is_stale && self.has_result && !is_known {
            self.restart();
        }
        loop {
            let search = Arc::make_mut(self.search.get_or_insert_with(|| {
                let requested = self.slots.iter().filter(|(_, slot)| slot.is_requested);
                let centers =
                    requested.filter_map(|(&id, _)| Some(planner.graph.region(id)?.center));
                let focus = centers
                    .fold(Aabb::around(center, 0.0), |all, it| all.union(Aabb::around(it, 0.0)));
                Arc::new(Search::new(query, planner, focus))
            }));
            let field = match search.advance(region, query, planner) {
                SearchStatus::OutOfBudget => return Err(Pending),
                SearchStatus::Ready => march.field(region, search, planner),
                SearchStatus::Broken => None,
            };
            let Some(field) = field else {
                self.restart();
                continue;
            };
            self.has_result = true;
            self.is_stale |= search.is_hurried;
            self.falls_short |= !field.reaches_goal;
            let slot = Slot { field: Some(Arc::new(field)), is_current: true, is_requested: false };
            Arc::make_mut(&mut self.slots).insert(region, slot);
            return Ok(());
        }
    }

    /// Notes an edit of the terrain that affects `regions`.
    pub fn note_edit(&mut self, regions: &[RegionId]) {
        let is_affected = |search: &Arc<Search>| self.falls_short || search.depends_on(regions);
        self.is_stale = self.is_stale || self.search.as_ref().is_some_and(is_affected);
    }

    /// Has the search start again soon.
    pub fn invalidate(&mut self) {
        self.is_stale = self.search.is_some();
    }

    /// Lets `dt` seconds pass.
    #[inline]
    pub fn tick(&mut self, dt: f32) {
        self.age += dt;
        if self.is_stale && self.has_result && self.age >= REPLAN_INTERVAL {
            self.restart();
        }
    }

    /// Whether its search began so lately that units may still be changing to its fields.
    #[inline]
    pub fn is_new(&self) -> bool {
        self.age < 2.0 * REPLAN_INTERVAL
    }

    fn restart(&mut self) {
        let mut slots = std::mem::take(&mut self.slots);
        // A field that has been out of date for a whole search, and not asked for, has no users.
        Arc::make_mut(&mut slots)
            .retain(|_, slot| std::mem::take(&mut slot.is_current) || slot.is_requested);
        *self = Self { slots, ..Self::new(self.footprint) };
    }

    /// See [`Search::reach_of`].
    pub fn reach_of(&self, area: f32, limit: f32, graph: &Graph) -> Option<f32> {
        self.search.as_ref()?.reach_of(area, limit, graph)
    }

    pub fn field_count(&self) -> usize {
        self.slots.values().filter(|slot| slot.field.is_some()).count()
    }

    /// Numbers that change as the route is planned, for a hash.
    pub fn summary(&self) -> [u64; 4] {
        let flags = [self.is_stale, self.has_result, self.falls_short];
        let flags =
            flags.into_iter().fold(u64::from(self.footprint), |all, it| all << 1 | u64::from(it));
        let extent = self.search.as_ref().map_or(0, |search| search.extent());
        [flags, extent as u64, self.slots.len() as u64, self.age.to_bits().into()]
    }

    /// Completes a route that was read from a snapshot, and returns whether it is sound.
    pub fn restore(&mut self) -> bool {
        if let Some(search) = &mut self.search {
            Arc::make_mut(search).restore();
        }
        self.slots.values().flat_map(|slot| &slot.field).all(|field| field.is_valid())
    }
}
