//! The terrain as units of one size see it: a lattice of nodes, grouped into linked regions.
//!
//! A unit's *footprint* is its width, rounded up to whole tiles. A *node* is a place for the middle
//! of that footprint: the middle of a tile if the footprint is odd, and a corner if it is even. So a
//! unit passes every gap that is as wide as its footprint, as with the clearance of Harabor and
//! Botea's annotated A*. Routes work in *node space*, where node `(x, y)` spans `x..x + 1` and
//! `y..y + 1`.
//!
//! A sector's regions and links are built when they are first needed, and again after an edit.

mod bitmap;
mod links;
mod locate;
mod sector;

use std::sync::Arc;

use physics::Vec2;
use physics::glam::IVec2;
use serde::{Deserialize, Serialize};

pub(crate) use bitmap::MAX_FOOTPRINT;
pub(crate) use links::{Link, SIDES, ramps};
pub(crate) use sector::{MAX_CLEARANCE, Region, Sector};

use crate::budget::Budget;
use crate::error::{Error, check};
use crate::pages::Pages;
use crate::terrain::{SIDE, Terrain, index_in_sector};

/// The work of building a sector and its links, if it is plain and if it is not.
const SECTOR_WORK: [usize; 2] = [15, 70];
const LINK_WORK: [usize; 2] = [10, 40];

/// The footprint of a circle.
#[inline]
pub(crate) fn footprint(terrain: &Terrain, radius: f32) -> crate::error::Result<u8> {
    // The tolerance keeps a unit that is exactly as wide as some tiles from needing one more.
    let tiles = (2.0 * check::non_negative("radius", radius)? / terrain.tile_size() - 1e-3).ceil();
    if tiles > f32::from(MAX_FOOTPRINT) {
        let most = 0.5 * f32::from(MAX_FOOTPRINT) * terrain.tile_size();
        let allowed = format_args!("at most {most:?}, as a unit can span {MAX_FOOTPRINT} tiles");
        return Err(Error::invalid("radius", radius, allowed));
    }
    Ok((tiles as u8).max(1))
}

/// Who a graph is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Profile {
    pub footprint: u8,
    /// A crowd's graph makes regions of the narrow places, so that a search can avoid them.
    pub is_crowd: bool,
}

impl Profile {
    #[inline]
    pub fn to_node_space(self, terrain: &Terrain, point: Vec2) -> Vec2 {
        point / terrain.tile_size() + self.shift()
    }

    #[inline]
    pub fn to_world(self, terrain: &Terrain, point: Vec2) -> Vec2 {
        (point - self.shift()) * terrain.tile_size()
    }

    #[inline]
    fn shift(self) -> f32 {
        if self.footprint.is_multiple_of(2) { 0.5 } else { 0.0 }
    }
}

/// Names a region until its sector is edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct RegionId(u64);

impl RegionId {
    #[inline]
    pub fn sector(self) -> usize {
        (self.0 >> 40) as usize
    }

    #[inline]
    pub fn index(self) -> u8 {
        self.0 as u8
    }
}

/// A passable node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub at: IVec2,
    pub region: RegionId,
    pub clearance: u8,
}

/// The budget ran out. Ask again in a later update.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pending;

#[derive(Clone, Debug, Default)]
struct Entry {
    /// Counts the edits of the sector.
    version: u32,
    sector: Option<Arc<Sector>>,
    links: Option<Arc<[Link]>>,
}

/// What a snapshot keeps of a sector. What is built decides how far a budget goes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct SavedEntry {
    version: u32,
    has_regions: bool,
    has_links: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub profile: Profile,
    entries: Pages<Entry>,
}

impl Graph {
    pub fn new(terrain: &Terrain, profile: Profile) -> Self {
        Self { profile, entries: (0..terrain.sector_count()).map(|_| Entry::default()).collect() }
    }

    /// Builds a sector's regions, unless they are built.
    #[inline]
    pub fn build_regions(&mut self, terrain: &Terrain, sector: usize, budget: &mut Budget) {
        if self.entries[sector].sector.is_none() {
            let built = Sector::new(terrain, sector, self.profile);
            budget.spend(
                SECTOR_WORK[usize::from(!built.is_plain)] + 4 * usize::from(self.profile.footprint),
            );
            self.entries[sector].sector = Some(Arc::new(built));
        }
    }

    /// Builds a sector's links, and the regions at both ends of them, unless they are built.
    #[inline]
    pub fn build_links(&mut self, terrain: &Terrain, sector: usize, budget: &mut Budget) {
        if self.entries[sector].links.is_none() {
            neighborhood(terrain, sector).for_each(|it| self.build_regions(terrain, it, budget));
            let links = links::find(self, terrain, sector);
            budget.spend(LINK_WORK[usize::from(!self.sector(sector).is_plain)] + links.len());
            self.entries[sector].links = Some(links.into());
        }
    }

    /// A sector whose regions are built.
    #[inline]
    pub fn sector(&self, sector: usize) -> &Sector {
        self.entries[sector].sector.as_deref().expect("the sector's regions are built")
    }

    /// The links from a region whose sector's links are built.
    #[inline]
    pub fn links(&self, id: RegionId) -> impl Iterator<Item = &Link> {
        let all = self.entries[id.sector()].links.as_deref().expect("the sector's links are built");
        all.iter()
            .skip_while(move |link| link.from < id.index())
            .take_while(move |link| link.from == id.index())
    }

    #[inline]
    pub fn id(&self, sector: usize, index: u8) -> RegionId {
        RegionId(
            (sector as u64) << 40 | u64::from(self.entries[sector].version) << 8 | u64::from(index),
        )
    }

    /// Whether a region's sector is as it was when the region was named.
    #[inline]
    pub fn is_current(&self, id: RegionId) -> bool {
        id.sector() < self.entries.len() && id == self.id(id.sector(), id.index())
    }

    /// A region, unless its sector has been edited since it was named.
    #[inline]
    pub fn region(&self, id: RegionId) -> Option<Region> {
        let entry = self.is_current(id).then(|| &self.entries[id.sector()])?;
        entry.sector.as_ref()?.regions.get(usize::from(id.index())).copied()
    }

    /// The regions of a sector, or none if they are not built.
    pub fn regions_in(&self, sector: usize) -> impl Iterator<Item = RegionId> {
        let count = self.entries[sector].sector.as_ref().map_or(0, |it| it.regions.len());
        (0..count).map(move |index| self.id(sector, index as u8))
    }

    /// A node, if it is passable.
    #[inline]
    pub fn node(
        &mut self,
        terrain: &Terrain,
        layer: usize,
        at: IVec2,
        budget: &mut Budget,
    ) -> Option<Node> {
        self.build_regions(terrain, terrain.sector_of(layer, at)?, budget);
        self.built_node(terrain, layer, at)
    }

    /// A node, if it is passable and its sector has been built.
    #[inline]
    pub fn built_node(&self, terrain: &Terrain, layer: usize, at: IVec2) -> Option<Node> {
        let (sector, index) = (terrain.sector_of(layer, at)?, index_in_sector(at));
        let nodes = self.entries[sector].sector.as_ref()?;
        Some(Node {
            at,
            region: self.id(sector, nodes.region_of(index)?),
            clearance: nodes.clearances[index],
        })
    }

    /// Discards the regions that can depend on a tile that has changed, and every link to them.
    /// Returns the regions that had such a link, or may now have one, unless there was nothing
    /// to discard.
    pub fn discard_near(
        &mut self,
        terrain: &Terrain,
        layer: usize,
        tile: IVec2,
        is_ramp_edit: bool,
    ) -> Option<Vec<RegionId>> {
        let margin =
            if self.profile.is_crowd { bitmap::MARGIN } else { i32::from(MAX_CLEARANCE) - 1 };
        let reach = margin + i32::from(self.profile.footprint / 2);
        let mut affected = None;
        for sector in terrain.sectors_between(layer, tile - reach, tile + reach) {
            // Links lead only to sectors that are built. But a new ramp joins a sector that need
            // not be, and one that is gone no longer shows in the neighbourhood.
            let below =
                is_ramp_edit.then(|| sector - terrain.sector_count() / terrain.layers().len());
            if self.entries[sector].sector.is_none() && below.is_none() {
                continue;
            }
            for other in neighborhood(terrain, sector).chain(below) {
                affected.get_or_insert_with(Vec::new).extend(self.regions_in(other));
                self.entries[other].links = None;
            }
            let entry = &mut self.entries[sector];
            *entry = Entry { version: entry.version.wrapping_add(1), ..Entry::default() };
        }
        affected
    }

    /// How many sectors have their regions, plus how many have their links.
    pub fn built_count(&self) -> usize {
        self.entries
            .iter()
            .map(|it| usize::from(it.sector.is_some()) + usize::from(it.links.is_some()))
            .sum()
    }

    pub fn save(&self) -> impl Iterator<Item = SavedEntry> {
        self.entries.iter().map(|entry| SavedEntry {
            version: entry.version,
            has_regions: entry.sector.is_some(),
            has_links: entry.links.is_some(),
        })
    }

    /// Builds again what a saved graph had built. `saved` has an entry for each sector.
    pub fn restore(terrain: &Terrain, profile: Profile, saved: &[SavedEntry]) -> Self {
        let entries = saved.iter().map(|it| Entry { version: it.version, ..Entry::default() });
        let mut graph = Self { profile, entries: entries.collect() };
        for (sector, entry) in saved.iter().enumerate() {
            if entry.has_links {
                graph.build_links(terrain, sector, &mut Budget::unlimited());
            } else if entry.has_regions {
                graph.build_regions(terrain, sector, &mut Budget::unlimited());
            }
        }
        graph
    }
}

/// A sector, and those that it can have links to.
fn neighborhood(terrain: &Terrain, sector: usize) -> impl Iterator<Item = usize> {
    let (layer, origin) = terrain.place_of(sector);
    let beside =
        SIDES.into_iter().filter_map(move |side| terrain.sector_of(layer, origin + SIDE * side));
    beside.chain(ramps(terrain, sector).map(|(other, _)| other)).chain([sector])
}

/// The graphs that are in use, or have been.
#[derive(Clone, Debug, Default)]
pub(crate) struct Graphs(pub Vec<Graph>);

impl Graphs {
    #[inline]
    pub fn get(&mut self, terrain: &Terrain, profile: Profile) -> &mut Graph {
        let index = self.0.iter().position(|graph| graph.profile == profile).unwrap_or_else(|| {
            self.0.push(Graph::new(terrain, profile));
            self.0.len() - 1
        });
        &mut self.0[index]
    }

    /// Builds the whole of the graphs for a footprint, outside any budget.
    pub fn prepare(&mut self, terrain: &Terrain, footprint: u8) {
        for is_crowd in [false, true] {
            let graph = self.get(terrain, Profile { footprint, is_crowd });
            for sector in 0..terrain.sector_count() {
                graph.build_links(terrain, sector, &mut Budget::unlimited());
            }
        }
    }
}
