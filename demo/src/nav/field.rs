//! A flow field by fast marching: Dijkstra's search, but a cell takes its cost from two neighbours
//! at once, as from a passing wave. Paths then run at any angle, and a crowd does not file along
//! eight directions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::PI;

use physics::Vec2;

use super::{Ground, Place};
use crate::grid::{Cell, Grid, SIDES};

/// The share of the ground that a gathered group is allowed to cover. Circles jam at about 0.84.
const PACKING: f32 = 0.64;

/// How much dearer a metre is beside a wall than in the open, for a group that keeps a berth.
const WALL_TOLL: f32 = 1.5;

/// The length of a stored heading.
const HEADING_SCALE: f32 = 127.0;

/// The group that a field is made for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Party {
    widest_radius: f32,
    /// The ground that the group needs to stand on, in m².
    area: f32,
    /// Whether it must keep off the bridges.
    is_grounded: bool,
}

impl Party {
    /// A group of units with these radii.
    pub fn of(radii: impl IntoIterator<Item = f32>) -> Self {
        radii.into_iter().fold(Self::default(), |party, radius| Self {
            widest_radius: if radius > party.widest_radius { radius } else { party.widest_radius },
            area: party.area + PI * radius * radius / PACKING,
            ..party
        })
    }

    /// A box in a ring of carriers of this outer radius.
    pub fn load(radius: f32) -> Self {
        Self { is_grounded: true, ..Self::of([radius]) }
    }

    /// The clearance that the group prefers, so that an army takes the road and not the alley.
    fn berth(self) -> u8 {
        ((0.15 * self.area.sqrt()) as u8).min(8)
    }
}

/// What a field says at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Signpost {
    /// The way to walk, of length 1 within a hundredth.
    pub heading: Vec2,
    /// The metres left to walk. For a large group, those near walls count extra.
    pub cost: f32,
    /// Whether this is the ground on which the group gathers.
    pub in_camp: bool,
}

/// The way to one goal from every cell, known so far for the cells nearest to it.
#[derive(Clone, Debug)]
pub(crate) struct FlowField {
    goal: Vec2,
    /// The clearance that the widest unit needs. A cell that has less is *narrow*.
    clearance: u8,
    berth: u8,
    is_grounded: bool,
    // Both grids start as zeros, which the allocator hands out without touching the memory.
    /// Zero until the cell joins the front.
    costs: Grid<f32>,
    /// Zero until the cell's cost is final.
    headings: Grid<[i8; 2]>,
    /// Cost bits, row and column, packed so that the cheapest cell comes first.
    front: BinaryHeap<Reverse<u64>>,
    /// Narrow cells at which the wave has stopped.
    fringe: Vec<Cell>,
    /// Set once the wide ground is covered. Only then does the wave go on through narrow cells, so
    /// a gap that the widest unit cannot pass is used only where there is no other way.
    squeezing: bool,
    /// The cells that the camp still lacks, and the cost at its rim.
    camp_shortfall: u32,
    camp_cost: f32,
}

impl FlowField {
    /// Starts a field at the place nearest to `goal` that fits the party, if the map has any.
    pub fn new(ground: &Ground, goal: Place, party: Party) -> Option<Self> {
        let clearance = ground.clearance_for(party.widest_radius);
        let goal = ground.nearest_with(clearance, goal)?;
        let mut field = Self {
            goal: goal.point,
            clearance,
            berth: party.berth(),
            is_grounded: party.is_grounded,
            costs: Grid::filled(ground.extent(), 0.0),
            headings: Grid::filled(ground.extent(), [0; 2]),
            front: BinaryHeap::new(),
            fringe: Vec::new(),
            squeezing: false,
            // However small the party, the camp takes in the cells round the goal.
            camp_shortfall: (party.area as u32).saturating_add(9),
            camp_cost: 0.0,
        };
        field.offer(ground.cell_of(goal), f32::MIN_POSITIVE);
        Some(field)
    }

    /// Where the field leads.
    pub fn goal(&self) -> Vec2 {
        self.goal
    }

    /// Whether every open cell has its signpost.
    pub fn is_complete(&self) -> bool {
        self.front.is_empty() && self.fringe.is_empty()
    }

    /// The signpost of a cell of the [`Ground`], if the field has reached it.
    #[inline]
    pub fn signpost(&self, cell: Cell) -> Option<Signpost> {
        let [x, y] = self.headings.get(cell).filter(|&heading| heading != [0; 2])?;
        let cost = self.costs[cell];
        let heading = Vec2::new(x.into(), y.into()) * (1.0 / HEADING_SCALE);
        Some(Signpost { heading, cost, in_camp: cost <= self.camp_cost })
    }

    /// Visits at most `budget` cells of the ground that the field was started on. The finished
    /// field is the same however the work is sliced.
    pub fn grow(&mut self, ground: &Ground, budget: usize) {
        for _ in 0..budget {
            self.squeezing |= self.front.is_empty();
            if self.squeezing
                && let Some(cell) = self.fringe.pop()
            {
                self.spread(ground, cell);
            } else if let Some(Reverse(key)) = self.front.pop() {
                self.settle(ground, Cell::new((key as u16).into(), ((key >> 16) as u16).into()));
            } else {
                return;
            }
        }
    }

    fn is_settled(&self, cell: Cell) -> bool {
        self.headings.get(cell).is_some_and(|heading| heading != [0; 2])
    }

    /// Whether the wave may pass through `cell` yet.
    fn conducts(&self, ground: &Ground, cell: Cell) -> bool {
        self.squeezing || ground.clearance(cell) >= self.clearance
    }

    /// Makes the cost of `cell` final, and points it down the slope.
    fn settle(&mut self, ground: &Ground, cell: Cell) {
        if self.is_settled(cell) {
            return;
        }
        let cost = self.costs[cell];
        let [x, y] = self.upwind(ground, cell).map(|(neighbour, sense)| {
            if neighbour < cost { sense * (cost - neighbour) } else { 0.0 }
        });
        let heading = (Vec2::new(x, y).normalize_or(Vec2::X) * HEADING_SCALE).as_i8vec2();
        self.headings[cell] = heading.to_array();

        if self.camp_shortfall > 0 && cost > self.camp_cost {
            self.camp_cost = cost;
        }
        self.camp_shortfall = self.camp_shortfall.saturating_sub(1);

        if self.conducts(ground, cell) { self.spread(ground, cell) } else { self.fringe.push(cell) }
    }

    /// Offers new costs to the neighbours of the settled cell `from`.
    fn spread(&mut self, ground: &Ground, from: Cell) {
        for cell in SIDES.map(|side| ground.beside(from, side)) {
            let is_barred = self.is_grounded && ground.is_deck(cell);
            if ground.is_open(cell) && !is_barred && !self.is_settled(cell) {
                let [(x, _), (y, _)] = self.upwind(ground, cell);
                self.offer(cell, wave_cost(x, y, self.toll(ground, cell)));
            }
        }
    }

    fn offer(&mut self, cell: Cell, cost: f32) {
        let known = &mut self.costs[cell];
        if *known == 0.0 || cost < *known {
            *known = cost;
            // The bits of positive floats sort as the floats do.
            let key = u64::from(cost.to_bits()) << 32 | (cell.y as u64) << 16 | cell.x as u64;
            self.front.push(Reverse(key));
        }
    }

    /// For each axis, the cost of the cheaper settled neighbour, and the side that it is on.
    fn upwind(&self, ground: &Ground, cell: Cell) -> [(f32, f32); 2] {
        // A way from wide ground must stay on it, while a narrow cell may lead along the wall.
        let is_narrow = !self.conducts(ground, cell);
        let cost = |from| {
            let counts = self.is_settled(from) && (is_narrow || self.conducts(ground, from));
            if counts { self.costs[from] } else { f32::INFINITY }
        };
        Cell::AXES.map(|axis| {
            let (before, after) =
                (cost(ground.beside(cell, -axis)), cost(ground.beside(cell, axis)));
            if before < after { (before, -1.0) } else { (after, 1.0) }
        })
    }

    /// The cost of a metre in `cell`. Walls cost nothing in the camp, which must fill up to them.
    fn toll(&self, ground: &Ground, cell: Cell) -> f32 {
        match self.berth.saturating_sub(ground.clearance(cell)) {
            lack if lack == 0 || self.camp_shortfall > 0 => 1.0,
            lack => 1.0 + WALL_TOLL * f32::from(lack) / f32::from(self.berth),
        }
    }
}

/// Solves (cost − x)² + (cost − y)² = toll², or steps along one axis if the other is too far off.
fn wave_cost(x: f32, y: f32, toll: f32) -> f32 {
    let (low, gap) = if x < y { (x, y - x) } else { (y, x - y) };
    if gap < toll { low + 0.5 * (gap + (2.0 * toll * toll - gap * gap).sqrt()) } else { low + toll }
}
