//! Finds which regions adjoin: within a sector, across its borders, and by ramps.

use physics::Vec2;
use physics::glam::IVec2;

use super::{Graph, Region, RegionId};
use crate::terrain::{SECTOR_TILES, SIDE, Terrain, index_in_sector, offset_in_sector};

pub(crate) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// Where a region adjoins another. Each link has a reverse.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    /// The index of the first region in its sector.
    pub(super) from: u8,
    pub to: RegionId,
    /// A copy of the second region, which saves the search a look-up.
    pub region: Region,
    /// The two points of the common border that are farthest apart along an axis.
    pub ends: [Vec2; 2],
    /// How many pairs of nodes meet.
    pub width: u16,
    pub is_ramp: bool,
}

/// The nodes of a sector that lie along one of its [`SIDES`], from the sector's first node.
fn border(side: IVec2) -> impl Iterator<Item = IVec2> {
    let (first, along) = (side.max(IVec2::ZERO) * (SIDE - 1), side.perp().abs());
    (0..SIDE).map(move |step| first + along * step)
}

/// The links from each region of a sector, in the order of the regions. The sector and those that
/// it adjoins must be built.
pub(super) fn find(graph: &Graph, terrain: &Terrain, sector: usize) -> Vec<Link> {
    let ((layer, origin), own) = (terrain.place_of(sector), graph.sector(sector));
    let mut borders = Borders { graph, list: Vec::new() };
    for side in SIDES {
        let Some(other) = terrain.sector_of(layer, origin + SIDE * side) else { continue };
        let theirs = graph.sector(other);
        let mut nodes = border(side).map(|offset| origin + offset);
        if own.is_plain && theirs.is_plain {
            let [first, last] = [nodes.next(), nodes.last()].map(|at| at.unwrap_or(origin));
            borders.add((0, other, 0), first, side, 1);
            borders.add((0, other, 0), last, side, SIDE as u16 - 1);
            continue;
        }
        for at in nodes {
            let regions = own
                .region_of(index_in_sector(at))
                .zip(theirs.region_of(index_in_sector(at + side)));
            regions.inspect(|&(from, to)| borders.add((from, other, to), at, side, 1));
        }
    }
    if own.regions.len() > 1 {
        for node in 0..SECTOR_TILES {
            let (Some(from), offset) = (own.region_of(node), offset_in_sector(node)) else {
                continue;
            };
            for side in [IVec2::X, IVec2::Y]
                .into_iter()
                .filter(|&side| (offset + side).max_element() < SIDE)
            {
                if let Some(to) =
                    own.region_of(index_in_sector(offset + side)).filter(|&to| to != from)
                {
                    borders.add((from, sector, to), origin + offset, side, 1);
                    borders.add((to, sector, from), origin + offset, side, 1);
                }
            }
        }
    }
    for (other, ramps) in ramps(terrain, sector) {
        let theirs = graph.sector(other);
        for node in (0..SECTOR_TILES)
            .filter(|node| ramps[node / SIDE as usize] >> (node % SIDE as usize) & 1 != 0)
        {
            if let Some((from, to)) = own.region_of(node).zip(theirs.region_of(node)) {
                borders.add((from, other, to), origin + offset_in_sector(node), IVec2::ZERO, 1);
            }
        }
    }
    borders.into_links(|other| terrain.place_of(other).0 != layer)
}

/// The sectors below and above this one that ramps lead to, each with the rows of those ramps.
pub(crate) fn ramps(
    terrain: &Terrain,
    sector: usize,
) -> impl Iterator<Item = (usize, [u16; SIDE as usize])> {
    let per_layer = terrain.sector_count() / terrain.layers().len();
    let below = sector.checked_sub(per_layer).map(|below| (below, sector));
    let above = Some(sector + per_layer).filter(|&above| above < terrain.sector_count());
    let pairs = below.into_iter().chain(above.map(|above| (above, above)));
    pairs
        .map(|(other, upper)| (other, terrain.sector(upper).ramps))
        .filter(|(_, rows)| *rows != [0; _])
}

/// A region of this sector, another sector, and a region of that.
type Pair = (u8, usize, u8);

/// The common border of a pair of regions, as it is collected.
struct Border {
    pair: Pair,
    /// The least and the greatest point along each axis.
    extremes: [[Vec2; 2]; 2],
    width: u16,
}

struct Borders<'a> {
    graph: &'a Graph,
    list: Vec<Border>,
}

impl Borders<'_> {
    /// Adds the edge on one `side` of the node `at`, or its middle for a side of zero.
    fn add(&mut self, pair: Pair, at: IVec2, side: IVec2, width: u16) {
        let (middle, half) =
            (at.as_vec2() + 0.5 + 0.5 * side.as_vec2(), 0.5 * side.perp().as_vec2());
        let index = self.list.iter().rposition(|border| border.pair == pair).unwrap_or_else(|| {
            self.list.push(Border { pair, extremes: [[middle; 2]; 2], width: 0 });
            self.list.len() - 1
        });
        let border = &mut self.list[index];
        border.width += width;
        for point in [middle - half, middle + half] {
            for (axis, [least, greatest]) in border.extremes.iter_mut().enumerate() {
                *least = if point[axis] < least[axis] { point } else { *least };
                *greatest = if point[axis] > greatest[axis] { point } else { *greatest };
            }
        }
    }

    fn into_links(mut self, is_ramp: impl Fn(usize) -> bool) -> Vec<Link> {
        self.list.sort_unstable_by_key(|border| border.pair);
        let link = |&Border { pair: (from, sector, to), extremes: [x, y], width }| Link {
            from,
            to: self.graph.id(sector, to),
            region: self.graph.sector(sector).regions[usize::from(to)],
            ends: if x[1].x - x[0].x > y[1].y - y[0].y { x } else { y },
            width,
            is_ramp: is_ramp(sector),
        };
        self.list.iter().map(link).collect()
    }
}
