//! A flow field, computed by the fast marching method. That is Dijkstra's algorithm, except that a
//! cell's cost is solved from a neighbour on each axis at once (the eikonal equation). Paths then
//! run at any angle, so a crowd does not line up along eight directions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::PI;

use physics::Vec2;

use super::{Location, NavGrid};
use crate::grid::{Cell, Grid, SIDES};

/// The packing density assumed for a group at its goal: the fraction of the ground that its circles
/// cover. Circles jam at about 0.84.
const PACKING: f32 = 0.64;

/// The extra cost per metre at zero clearance. It falls linearly to 0 at the group's preferred
/// clearance.
const WALL_PENALTY: f32 = 1.5;

/// Headings are unit vectors, scaled by this to be stored as `i8`.
const HEADING_SCALE: f32 = 127.0;

/// What a flow field needs to know about the group that will follow it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GroupProfile {
    widest_radius: f32,
    /// The ground that the group needs to stand on, in m².
    area: f32,
    /// Whether it must keep off the bridges.
    is_ground_only: bool,
}

impl GroupProfile {
    /// A group of units with these radii.
    pub fn of(radii: impl IntoIterator<Item = f32>) -> Self {
        radii.into_iter().fold(Self::default(), |group, radius| Self {
            widest_radius: if radius > group.widest_radius { radius } else { group.widest_radius },
            area: group.area + PI * radius * radius / PACKING,
            ..group
        })
    }

    /// A box in a ring of carriers of this outer radius.
    pub fn cargo(radius: f32) -> Self {
        Self { is_ground_only: true, ..Self::of([radius]) }
    }

    /// The distance that the group prefers to keep from walls, in cells. It grows with the group's
    /// width, so that a large army favours wide passages.
    fn preferred_clearance(self) -> u8 {
        ((0.15 * self.area.sqrt()) as u8).min(8)
    }
}

/// A flow field's value at one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FlowSample {
    /// The direction to walk in. Its length is within about 1% of 1, because it is quantised.
    pub heading: Vec2,
    /// The remaining path length, in metres. For a large group it includes the penalty near walls.
    pub cost: f32,
    /// Whether the cell is in the arrival region: the cells nearest to the goal, as many as the
    /// group needs to stand on.
    pub in_arrival_region: bool,
}

/// The direction and the cost to one goal from every cell. It is computed incrementally, outward
/// from the goal.
#[derive(Clone, Debug)]
pub(crate) struct FlowField {
    goal: Vec2,
    /// The clearance that the widest unit needs. A cell that has less is *narrow*.
    min_clearance: u8,
    preferred_clearance: u8,
    is_ground_only: bool,
    // Both grids use zero for "unknown", because the allocator can provide zeroed pages without
    // writing to them.
    /// Zero until the cell joins the frontier.
    costs: Grid<f32>,
    /// Zero until the cell's cost is final.
    headings: Grid<[i8; 2]>,
    /// The open set. Each key packs the cost's bits, the row and the column, from high to low, so
    /// that the cheapest cell is popped first.
    frontier: BinaryHeap<Reverse<u64>>,
    /// Settled narrow cells, whose expansion waits for `allows_narrow`.
    deferred: Vec<Cell>,
    /// Set once every cell that can be reached through wide cells is settled. Only then are narrow
    /// cells expanded, so a gap that the widest unit cannot pass is used only where there is no
    /// other way.
    allows_narrow: bool,
    /// How many more cells the arrival region needs.
    arrival_cells_left: u32,
    /// The highest cost in the arrival region so far.
    arrival_max_cost: f32,
}

impl FlowField {
    /// Starts a field at the point nearest to `goal` that has clearance for the group, if the map
    /// has any.
    pub fn new(nav_grid: &NavGrid, goal: Location, group: GroupProfile) -> Option<Self> {
        let min_clearance = nav_grid.clearance_for(group.widest_radius);
        let goal = nav_grid.nearest_with(min_clearance, goal)?;
        let mut field = Self {
            goal: goal.point,
            min_clearance,
            preferred_clearance: group.preferred_clearance(),
            is_ground_only: group.is_ground_only,
            costs: Grid::filled(nav_grid.extent(), 0.0),
            headings: Grid::filled(nav_grid.extent(), [0; 2]),
            frontier: BinaryHeap::new(),
            deferred: Vec::new(),
            allows_narrow: false,
            // A cell is 1 m². The nine extra cells give even a single unit the goal's cell and its
            // neighbours.
            arrival_cells_left: (group.area as u32).saturating_add(9),
            arrival_max_cost: 0.0,
        };
        field.relax(nav_grid.cell_of(goal), f32::MIN_POSITIVE);
        Some(field)
    }

    /// Where the field leads.
    pub fn goal(&self) -> Vec2 {
        self.goal
    }

    /// Whether every reachable cell is settled.
    pub fn is_complete(&self) -> bool {
        self.frontier.is_empty() && self.deferred.is_empty()
    }

    /// The value at a cell of the [`NavGrid`], if the field has reached it.
    #[inline]
    pub fn sample(&self, cell: Cell) -> Option<FlowSample> {
        let [x, y] = self.headings.get(cell).filter(|&heading| heading != [0; 2])?;
        let cost = self.costs[cell];
        let heading = Vec2::new(x.into(), y.into()) * (1.0 / HEADING_SCALE);
        Some(FlowSample { heading, cost, in_arrival_region: cost <= self.arrival_max_cost })
    }

    /// Visits at most `budget` cells. `nav_grid` must be the one that the field was started on. The
    /// finished field is the same however the work is sliced.
    pub fn grow(&mut self, nav_grid: &NavGrid, budget: usize) {
        for _ in 0..budget {
            self.allows_narrow |= self.frontier.is_empty();
            if self.allows_narrow
                && let Some(cell) = self.deferred.pop()
            {
                self.expand(nav_grid, cell);
            } else if let Some(Reverse(key)) = self.frontier.pop() {
                self.settle(nav_grid, Cell::new((key as u16).into(), ((key >> 16) as u16).into()));
            } else {
                return;
            }
        }
    }

    fn is_settled(&self, cell: Cell) -> bool {
        self.headings.get(cell).is_some_and(|heading| heading != [0; 2])
    }

    /// Whether paths may lead through `cell` yet.
    fn can_expand(&self, nav_grid: &NavGrid, cell: Cell) -> bool {
        self.allows_narrow || nav_grid.clearance(cell) >= self.min_clearance
    }

    /// Makes the cost of `cell` final, and points its heading down the cost gradient.
    fn settle(&mut self, nav_grid: &NavGrid, cell: Cell) {
        if self.is_settled(cell) {
            return;
        }
        let cost = self.costs[cell];
        let [x, y] = self.upwind(nav_grid, cell).map(|(neighbour, sign)| {
            if neighbour < cost { sign * (cost - neighbour) } else { 0.0 }
        });
        let heading = (Vec2::new(x, y).normalize_or(Vec2::X) * HEADING_SCALE).as_i8vec2();
        self.headings[cell] = heading.to_array();

        if self.arrival_cells_left > 0 && cost > self.arrival_max_cost {
            self.arrival_max_cost = cost;
        }
        self.arrival_cells_left = self.arrival_cells_left.saturating_sub(1);

        if self.can_expand(nav_grid, cell) {
            self.expand(nav_grid, cell)
        } else {
            self.deferred.push(cell)
        }
    }

    /// Updates the tentative costs of the neighbours of the settled cell `from`.
    fn expand(&mut self, nav_grid: &NavGrid, from: Cell) {
        for cell in SIDES.map(|side| nav_grid.neighbor(from, side)) {
            let is_barred = self.is_ground_only && nav_grid.is_deck(cell);
            if nav_grid.is_open(cell) && !is_barred && !self.is_settled(cell) {
                let [(x, _), (y, _)] = self.upwind(nav_grid, cell);
                self.relax(cell, solve_eikonal(x, y, self.cost_per_metre(nav_grid, cell)));
            }
        }
    }

    /// Lowers the tentative cost of `cell` to `cost` and queues the cell, if that is an
    /// improvement.
    fn relax(&mut self, cell: Cell, cost: f32) {
        let known = &mut self.costs[cell];
        if *known == 0.0 || cost < *known {
            *known = cost;
            // The bits of positive floats sort as the floats do.
            let key = u64::from(cost.to_bits()) << 32 | (cell.y as u64) << 16 | cell.x as u64;
            self.frontier.push(Reverse(key));
        }
    }

    /// For each axis, the cost of the cheaper settled neighbour, and its direction as −1 or 1.
    fn upwind(&self, nav_grid: &NavGrid, cell: Cell) -> [(f32, f32); 2] {
        // A wide cell ignores narrow neighbours, so that its path stays on wide cells. A narrow
        // cell may use any neighbour, so its path can run along a wall.
        let is_narrow = !self.can_expand(nav_grid, cell);
        let cost = |from| {
            let counts = self.is_settled(from) && (is_narrow || self.can_expand(nav_grid, from));
            if counts { self.costs[from] } else { f32::INFINITY }
        };
        Cell::AXES.map(|axis| {
            let (before, after) =
                (cost(nav_grid.neighbor(cell, -axis)), cost(nav_grid.neighbor(cell, axis)));
            if before < after { (before, -1.0) } else { (after, 1.0) }
        })
    }

    /// The cost of a metre in `cell`. There is no wall penalty in the arrival region, so that the
    /// region extends right up to the walls.
    fn cost_per_metre(&self, nav_grid: &NavGrid, cell: Cell) -> f32 {
        match self.preferred_clearance.saturating_sub(nav_grid.clearance(cell)) {
            deficit if deficit == 0 || self.arrival_cells_left > 0 => 1.0,
            deficit => {
                1.0 + WALL_PENALTY * f32::from(deficit) / f32::from(self.preferred_clearance)
            }
        }
    }
}

/// Solves (cost − x)² + (cost − y)² = c², where c is `cost_per_metre`, and `x` and `y` are the
/// upwind neighbours' costs. If those differ by c or more, it steps from the cheaper one alone.
fn solve_eikonal(x: f32, y: f32, cost_per_metre: f32) -> f32 {
    let (low, gap) = if x < y { (x, y - x) } else { (y, x - y) };
    if gap < cost_per_metre {
        low + 0.5 * (gap + (2.0 * cost_per_metre * cost_per_metre - gap * gap).sqrt())
    } else {
        low + cost_per_metre
    }
}
