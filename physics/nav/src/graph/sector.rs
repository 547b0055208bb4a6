//! Divides a sector into regions.

use physics::Vec2;
use physics::glam::IVec2;

use super::Profile;
use super::bitmap::Bitmap;
use crate::terrain::{SECTOR_TILES, Terrain, offset_in_sector};

/// Clearance is counted up to this many nodes. Ground that a square of this clearance can cover,
/// which is 7 nodes across, is *wide*.
pub(crate) const MAX_CLEARANCE: u8 = 4;

/// Nodes of one sector that are joined side to side, and whose costs are within a factor of two.
/// For crowds they are also all wide or all narrow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    /// The mean of its nodes' positions.
    pub center: Vec2,
    /// The mean of their costs.
    pub cost: f32,
    /// How many they are.
    pub nodes: u16,
    pub is_narrow: bool,
}

#[derive(Debug)]
pub(crate) struct Sector {
    /// For each node, the steps to the nearest one that is impassable, diagonal steps included: 0 if
    /// it is itself, and at most [`MAX_CLEARANCE`].
    pub clearances: [u8; SECTOR_TILES],
    /// For each passable node, the index of its region.
    indexes: [u8; SECTOR_TILES],
    pub regions: Vec<Region>,
    /// Whether it is open ground of one cost, with no ramp and no wall near.
    pub is_plain: bool,
}

impl Sector {
    pub(super) fn new(terrain: &Terrain, sector: usize, profile: Profile) -> Self {
        let ((layer, origin), tiles) = (terrain.place_of(sector), terrain.sector(sector));
        let mut bitmaps =
            [Bitmap::passable(terrain, layer, origin, profile.footprint); MAX_CLEARANCE as usize];
        for depth in 1..bitmaps.len() {
            bitmaps[depth] = bitmaps[depth - 1].eroded();
        }
        let [passable, .., core] = bitmaps;
        let is_uniform = tiles.costs == [tiles.costs[0]; _];
        if is_uniform && Bitmap::sector() - core == Bitmap::EMPTY {
            let center = origin.as_vec2() + 0.5 * crate::terrain::SIDE as f32;
            return Self {
                clearances: [MAX_CLEARANCE; _],
                indexes: [0; _],
                regions: vec![Region {
                    center,
                    cost: tiles.costs[0].into(),
                    nodes: SECTOR_TILES as u16,
                    is_narrow: false,
                }],
                is_plain: tiles.ramps == [0; _],
            };
        }

        let mut this =
            Self { clearances: [0; _], indexes: [0; _], regions: Vec::new(), is_plain: false };
        bitmaps.iter().for_each(|bitmap| bitmap.for_each(|node| this.clearances[node] += 1));
        let wide = if profile.is_crowd {
            (1..MAX_CLEARANCE).fold(core, |it, _| it.dilated())
        } else {
            passable
        };
        let mut bands = [Bitmap::EMPTY; u8::BITS as usize];
        if is_uniform {
            bands[0] = passable & Bitmap::sector();
        } else {
            passable.for_each(|node| bands[tiles.costs[node].ilog2() as usize].insert(node));
        }
        for &band in bands.iter().filter(|&band| *band != Bitmap::EMPTY) {
            for (mut nodes, is_narrow) in [(band & wide, false), (band - wide, true)] {
                while let Some(part) = nodes.take_component() {
                    this.add_region(&part, origin, &tiles.costs, is_narrow);
                }
            }
        }
        this
    }

    fn add_region(&mut self, nodes: &Bitmap, origin: IVec2, costs: &[u8], is_narrow: bool) {
        let (mut count, mut offsets, mut cost) = (0.0, IVec2::ZERO, 0);
        nodes.for_each(|node| {
            self.indexes[node] = self.regions.len() as u8;
            count += 1.0;
            offsets += offset_in_sector(node);
            cost += u32::from(costs[node]);
        });
        let center = origin.as_vec2() + offsets.as_vec2() / count + 0.5;
        self.regions.push(Region {
            center,
            cost: cost as f32 / count,
            nodes: count as u16,
            is_narrow,
        });
    }

    /// The index of a node's region, if it is passable.
    #[inline]
    pub fn region_of(&self, node: usize) -> Option<u8> {
        (self.clearances[node] > 0).then_some(self.indexes[node])
    }
}
