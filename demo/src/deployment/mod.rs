//! Lays out a battle on any map: a gate in the middle, an army and its home on each side, and
//! boxes between.
//!
//! On a map that a half turn leaves as it is, and whose middle is open, the layout has that symmetry too.
//! On any other it goes by [walking distances](walks).

mod walks;

use std::f32::consts::{SQRT_2, TAU};

use physics::{Aabb, Transform, Vec2};

use crate::actors::{UnitKind, Weight};
use crate::error::Error;
use crate::grid::{Cell, Grid, cell_at, cells_between, center_of};
use crate::ground::Ground;
use crate::layout::Layout;
use crate::map::Bridge;
use crate::random::Rng;
use crate::team::Team;
use walks::Walks;

/// Armies are placed on square tiles of this side, in metres. A tile holds one brute, or four
/// smaller units.
const TILE_SIZE: f32 = 2.25;

/// The largest random offset of a small unit on each axis, in metres. Without it, ranks meet
/// exactly head-on and never buckle.
const JITTER: f32 = 0.05;

/// The sizes of box to draw from, lightest first. Repeats make a size more likely.
const WEIGHTS: [Weight; 8] = {
    use Weight::{Heavy, Huge, Light, Medium};
    [Light, Light, Light, Medium, Medium, Heavy, Heavy, Huge]
};

/// The minimum gap between the gate's tips and a wall, in metres, so that it crushes no unit.
const GATE_MARGIN: f32 = 4.0;

/// The walk between the homes of the smallest armies on a map with no symmetry, in metres. A box then takes
/// about half a minute from the middle.
const HOME_SEPARATION: f32 = 140.0;

pub(crate) fn deploy(
    ground: &Ground,
    bridges: &[Bridge],
    units: u32,
    seed: u64,
) -> Result<Layout, Error> {
    let span = (units as f32).sqrt();
    let gate_reach = 3.0 + 0.08 * span;
    let (front, home_radius) = (8.0 + 0.09 * span, 4.0 + 0.04 * span);
    let mut rng = Rng::new(seed);
    let middle = 0.5 * ground.size().as_vec2();
    let center = find_open_point(ground, middle, gate_reach + GATE_MARGIN);
    let is_symmetric = center == middle
        && ground.open_cells().all(|cell| ground.is_open(ground.size() - 1 - cell));
    let separation = HOME_SEPARATION + 2.0 * span;
    let walks =
        (!is_symmetric).then(|| Walks::new(ground, home_radius, separation, &mut rng)).flatten();
    let (center, homes) = walks.as_ref().map(|it| (it.center, it.homes)).unwrap_or_else(|| {
        let behind_army = center - Vec2::X * (front + 0.66 * span + 2.0 * home_radius);
        let blue = find_open_point(ground, behind_army, home_radius);
        (center, [blue, ground.size().as_vec2() - blue])
    });
    let mut builder = LayoutBuilder {
        layout: Layout { home_radius, ..Layout::new(homes) },
        ground,
        free: Grid::from_fn(ground.size(), |cell| ground.is_open(cell)),
        rng,
        walks,
        center,
        front,
        span,
    };

    let room = f32::from(ground.clearance(cell_at(center))) - GATE_MARGIN;
    if room >= 2.0 {
        builder.place_gate(gate_reach.clamp(0.0, room));
    }
    bridges.iter().for_each(|bridge| builder.occupy(bridge.bounds()));
    builder.place_armies(units)?;
    homes.into_iter().for_each(|home| builder.occupy(Aabb::around(home, home_radius)));
    builder.place_cargo(4 + (0.25 * span) as usize);
    Ok(builder.layout)
}

fn find_open_point(ground: &Ground, near: Vec2, radius: f32) -> Vec2 {
    ground.nearest_room(near, radius).unwrap_or_default()
}

/// A [`Layout`] under construction, and the cells that are still free.
struct LayoutBuilder<'a> {
    layout: Layout,
    ground: &'a Ground,
    /// The open cells on which nothing stands yet.
    free: Grid<bool>,
    rng: Rng,
    /// `None` on a symmetric map.
    walks: Option<Walks>,
    center: Vec2,
    /// The distance from the centre to each army's first rank.
    front: f32,
    /// The square root of the number of units, which sets the scale of the layout: about the side,
    /// in metres, of a square that would hold them all.
    span: f32,
}

impl LayoutBuilder<'_> {
    fn place_gate(&mut self, reach: f32) {
        self.layout.gate = Some((self.center, reach));
        self.occupy(Aabb::around(self.center, reach));
    }

    fn place_armies(&mut self, units: u32) -> Result<(), Error> {
        let mut tiles = self.free_tiles();
        let (mut placed, kind_rng) = (0, self.rng.fork());
        for (team, total) in Team::ALL.into_iter().zip([units.div_ceil(2), units]) {
            tiles.sort_by_cached_key(|&tile| std::cmp::Reverse(self.tile_sort_key(team, tile)));
            // Each army gets a copy of the same generator, and so the same mix of kinds.
            let (mut army, mut kind_rng) = (Vec::new(), kind_rng.clone());
            while placed + army.len() < total as usize {
                let room = placed + army.len();
                let tile = tiles.pop().ok_or(Error::NoRoom { units, room })?;
                self.fill_tile(tile, kind_rng.below(100), &mut army);
            }
            army.truncate(total as usize - placed);
            placed += army.len();
            // Sorting by cell puts units that are close on the map close in memory.
            army.sort_by_key(|&(_, position)| (cell_at(position).y, cell_at(position).x));
            self.layout.units.extend(army.into_iter().map(|(kind, at)| (team, kind, at)));
        }
        Ok(())
    }

    fn free_tiles(&self) -> Vec<Vec2> {
        let count = (self.free.size().as_vec2() / TILE_SIZE).as_ivec2();
        // Equal margins give the tiles the symmetry of the map.
        let margin = 0.5 * (self.free.size().as_vec2() - count.as_vec2() * TILE_SIZE);
        let tiles =
            cells_between(Cell::ZERO, count - 1).map(|tile| margin + center_of(tile) * TILE_SIZE);
        tiles.filter(|&tile| self.is_free(Aabb::around(tile, 0.5 * TILE_SIZE))).collect()
    }

    /// The order in which a team fills tiles, lowest first: a half ellipse that grows behind its
    /// front line, and then the tiles ahead of that line.
    fn tile_sort_key(&self, team: Team, tile: Vec2) -> (bool, u32) {
        if let Some(walks) = &self.walks {
            return (
                walks.depth(team, tile) < self.front,
                walks.distance_from_center(tile).to_bits(),
            );
        }
        let offset = tile - self.center;
        let depth = offset.x * team.side() - self.front;
        (depth < 0.0, Vec2::new(depth, 1.1 * offset.y).length_squared().to_bits())
    }

    fn fill_tile(&mut self, tile: Vec2, percentile: u32, army: &mut Vec<(UnitKind, Vec2)>) {
        self.occupy(Aabb::around(tile, 0.5 * TILE_SIZE));
        let kind = match percentile {
            0..6 => return army.push((UnitKind::Brute, tile)),
            6..24 => UnitKind::Scout,
            _ => UnitKind::Soldier,
        };
        for quarter in cells_between(Cell::ZERO, Cell::ONE) {
            let offset = (quarter.as_vec2() - 0.5) * (0.5 * TILE_SIZE)
                + self.random_offset(Vec2::splat(JITTER));
            army.push((kind, tile + offset));
        }
    }

    /// Places boxes at random between the front lines, in pairs that favour neither side. A cramped map
    /// gets lighter ones, or fewer.
    fn place_cargo(&mut self, pairs: usize) {
        const TRIES: usize = 80;
        let strip = Vec2::new(self.front, 12.0 + 0.5 * self.span);
        let room_for = |weight: Weight| self.ground.clearance_for(weight.outer_radius());
        let sites = Weight::ALL.map(|weight| {
            let count = (4.0 * strip.element_product()) as usize;
            let sites = self
                .walks
                .as_ref()
                .map(|it| it.sites(self.ground, room_for(weight), self.front, count));
            sites.unwrap_or_default()
        });
        for _ in 0..pairs {
            let drawn = self.rng.below(WEIGHTS.len() as u32) as usize;
            for weight in WEIGHTS[..=drawn].iter().rev().flat_map(|&weight| [weight; TRIES]) {
                let pair = match &self.walks {
                    Some(walks) => walks.pair(&sites[weight as usize], &mut self.rng),
                    None => {
                        let at = self.center + self.random_offset(strip);
                        Some([at, self.ground.size().as_vec2() - at])
                    }
                };
                if pair.is_some_and(|pair| self.place_pair(weight, pair)) {
                    break;
                }
            }
        }
    }

    /// Places two boxes if there is room for both.
    fn place_pair(&mut self, weight: Weight, pair: [Vec2; 2]) -> bool {
        let room = self.ground.clearance_for(weight.outer_radius());
        let [a, b] = pair.map(|at| Aabb::around(at, SQRT_2 * weight.half_side()));
        let has_room = pair.iter().all(|&at| self.ground.clearance(cell_at(at)) >= room);
        let fits = has_room && !a.overlaps(b) && self.is_free(a) && self.is_free(b);
        if fits {
            let angle = TAU * self.rng.fraction();
            self.occupy(a);
            self.occupy(b);
            self.layout.cargo.extend(pair.map(|at| (weight, Transform::new(at, angle))));
        }
        fits
    }

    /// A random offset of up to `reach` either way on each axis.
    fn random_offset(&mut self, reach: Vec2) -> Vec2 {
        reach * (2.0 * Vec2::new(self.rng.fraction(), self.rng.fraction()) - 1.0)
    }

    fn is_free(&self, bounds: Aabb) -> bool {
        cells_under(bounds).all(|cell| self.free.get(cell) == Some(true))
    }

    fn occupy(&mut self, bounds: Aabb) {
        let on_map =
            Aabb::new(bounds.min.max(Vec2::ZERO), bounds.max.min(self.free.size().as_vec2()));
        cells_under(on_map).for_each(|cell| self.free[cell] = false);
    }
}

fn cells_under(bounds: Aabb) -> impl Iterator<Item = Cell> {
    cells_between(cell_at(bounds.min), bounds.max.ceil().as_ivec2() - 1)
}
