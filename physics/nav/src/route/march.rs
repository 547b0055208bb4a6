//! Computes a region's flow field by Sethian's fast marching method. That is Dijkstra's algorithm,
//! except that a node's cost is solved from a neighbour on each axis at once (the eikonal equation),
//! so paths run at any angle.
//!
//! The march covers a *window*: the region's sector and half a sector round it, as far as units can go
//! on to the regions there. It starts from the targets in the window, and from the search's estimates
//! at its edge. So units see walls before they get to them, and the estimates' errors are far off.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use physics::Vec2;
use physics::glam::IVec2;

use super::Planner;
use super::field::{Arrow, Field, Flow};
use super::search::{Label, Search};
use super::targets::Target;
use crate::graph::{MAX_CLEARANCE, RegionId, SIDES, ramps};
use crate::math::{max, min, queue_key, split_key};
use crate::terrain::{SECTOR_TILES, SIDE, index_in_sector, offset_in_sector};

/// How far the window reaches beyond the sector, in nodes, and how far if the search was hurried.
const MARGIN: i32 = SIDE / 2;
const HURRIED_MARGIN: i32 = 2;

/// The cells have a border, so that every node has four neighbours.
const STRIDE: usize = (SIDE + 2 * MARGIN + 2) as usize;
const PLANE: usize = STRIDE * STRIDE;

/// The factor on the cost of a node, by its clearance. A lone unit keeps just off walls. A crowd
/// keeps farther off, so that it has room on both sides as it rounds a corner.
const WALL_FACTORS: [[f32; MAX_CLEARANCE as usize + 1]; 2] =
    [[0.0, 1.25, 1.0, 1.0, 1.0], [0.0, 1.75, 1.45, 1.2, 1.0]];

#[derive(Clone, Copy, Debug)]
struct Cell {
    /// Infinite until the node is settled.
    cost: f32,
    /// The least cost found so far, and the length of that way.
    estimate: f32,
    length: f32,
    /// The cost of crossing the node. Zero if it is settled, or not in the window.
    rate: f32,
    /// Whether that way is a straight line to a target.
    is_direct: bool,
}

impl Cell {
    const OUTSIDE: Self = Self {
        cost: f32::INFINITY,
        estimate: f32::INFINITY,
        length: 0.0,
        rate: 0.0,
        is_direct: false,
    };
}

/// The buffers of a march. A clone is empty.
#[derive(Debug, Default)]
pub(crate) struct March {
    /// The window's first and last nodes.
    first: IVec2,
    last: IVec2,
    /// By layer, row and column.
    cells: Vec<Cell>,
    /// For each cell, whether a ramp joins it to the one below. Empty if the window has no ramp.
    ramps: Vec<bool>,
    open: BinaryHeap<Reverse<u64>>,
    window: Vec<(RegionId, Label)>,
    /// The cells that start with a cost and a length, and whether each is direct.
    seeds: Vec<(usize, f32, f32, bool)>,
}

impl Clone for March {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl March {
    /// The field of a settled region, or `None` if edits have left it with no way on.
    pub(super) fn field(
        &mut self,
        id: RegionId,
        search: &Search,
        planner: &mut Planner<'_>,
    ) -> Option<Field> {
        let label = *search.settled(id)?;
        let field =
            |flow| Field { rank: label.rank, reaches_goal: label.anchor.reaches_goal, flow };
        let (layer, origin) = planner.terrain.place_of(id.sector());
        let margin = if search.is_hurried { HURRIED_MARGIN } else { MARGIN };
        (self.first, self.last) = (origin - margin, origin + SIDE - 1 + margin);
        self.find_window((id, label), search, planner);
        if self.is_straight(search, planner) {
            return Some(field(Flow::Straight {
                point: label.anchor.point,
                length: label.anchor.length,
            }));
        }
        self.fill(planner);
        let targets = self.seed(search, planner);

        let (first, sector) = (self.cell(layer, origin), planner.graph.sector(id.sector()));
        let nodes = (0..SECTOR_TILES).filter(|&node| sector.region_of(node) == Some(id.index()));
        let mut arrows = vec![Arrow::default(); SECTOR_TILES];
        let mut work = 0;
        for node in nodes {
            let cell = first + cell_offset(offset_in_sector(node));
            while self.cells[cell].cost == f32::INFINITY {
                self.settle_next()?;
                work += 1;
            }
            arrows[node] = self.arrow(cell);
        }
        planner.budget.spend(work);
        Some(field(Flow::Arrows { arrows, targets }))
    }

    fn find_window(
        &mut self,
        start: (RegionId, Label),
        search: &Search,
        planner: &mut Planner<'_>,
    ) {
        self.window.clear();
        self.window.push(start);
        let mut next = 0;
        while let Some(&(id, label)) = self.window.get(next) {
            next += 1;
            planner.graph.build_links(planner.terrain, id.sector(), planner.budget);
            for link in planner.graph.links(id) {
                let Some(&beyond) = search.downhill(&label, link) else { continue };
                let (first, last) = self.overlap(planner.terrain.place_of(link.to.sector()).1);
                if first.cmple(last).all() && self.window.iter().all(|it| it.0 != link.to) {
                    self.window.push((link.to, beyond));
                }
            }
            planner.budget.spend(5 + self.window.len() / 8);
        }
    }

    /// Whether the window is open ground that all leads to one anchor, and a straight line to that
    /// can only leave the first region for the window.
    fn is_straight(&self, search: &Search, planner: &Planner<'_>) -> bool {
        let (graph, (id, Label { anchor, .. })) = (&*planner.graph, self.window[0]);
        let Some(region) = graph.region(id) else { return false };
        let is_nearer =
            |center: Vec2| center.distance(anchor.point) < region.center.distance(anchor.point);
        let is_inside = |id| self.window.iter().any(|it| it.0 == id);
        self.window
            .iter()
            .all(|(id, label)| graph.sector(id.sector()).is_plain && label.anchor == anchor)
            && graph.links(id).all(|link| !is_nearer(link.region.center) || is_inside(link.to))
            && search.targets.iter().all(|it| it.point == anchor.point || !is_inside(it.region))
    }

    /// Gives each node of the window its rate, and lists those at its edge as seeds.
    fn fill(&mut self, planner: &mut Planner<'_>) {
        let (terrain, graph) = (planner.terrain, &*planner.graph);
        let factors = WALL_FACTORS[usize::from(graph.profile.is_crowd)];
        self.cells.clear();
        self.cells.resize(terrain.layers().len() * PLANE, Cell::OUTSIDE);
        self.ramps.clear();
        self.seeds.clear();
        for &(id, Label { anchor, .. }) in &self.window {
            let (layer, origin) = terrain.place_of(id.sector());
            let (sector, costs) = (graph.sector(id.sector()), &terrain.sector(id.sector()).costs);
            let has_ramps = ramps(terrain, id.sector()).next().is_some();
            if has_ramps {
                self.ramps.resize(self.cells.len() + PLANE, false);
            }
            let (first, last) = self.overlap(origin);
            for y in first.y..last.y + 1 {
                for at in (first.x..last.x + 1).map(|x| IVec2::new(x, y)) {
                    let (node, cell) = (index_in_sector(at), self.cell(layer, at));
                    if sector.region_of(node) != Some(id.index()) {
                        continue;
                    }
                    self.cells[cell].rate =
                        factors[usize::from(sector.clearances[node])] * f32::from(costs[node]);
                    if has_ramps {
                        self.ramps[cell] = terrain.tile_at(layer, at).is_ramp;
                    }
                    if at.cmpeq(self.first).any() || at.cmpeq(self.last).any() {
                        let (cost, length) = anchor.measure(at.as_vec2() + 0.5);
                        self.seeds.push((cell, cost, length, false));
                    }
                }
            }
        }
        planner.budget.spend(30 + 12 * self.window.len());
    }

    /// Starts the march, and returns the targets in the window.
    fn seed(&mut self, search: &Search, planner: &mut Planner<'_>) -> Vec<Target> {
        let (terrain, graph) = (planner.terrain, &*planner.graph);
        let is_inside = |target: &&Target| {
            self.contains(target.node()) && self.window.iter().any(|it| it.0 == target.region)
        };
        let targets: Vec<_> = search.targets.iter().filter(is_inside).copied().collect();
        for target in &targets {
            // Within its clearance, the way to a target is a straight line.
            let (layer, at) = (terrain.place_of(target.region.sector()).0, target.node());
            let reach =
                i32::from(graph.sector(target.region.sector()).clearances[index_in_sector(at)]) - 1;
            let rate = self.cells[self.cell(layer, at)].rate;
            for near in
                (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| at + IVec2::new(x, y)))
            {
                if self.contains(near) {
                    let length = target.point.distance(near.as_vec2() + 0.5);
                    self.seeds.push((self.cell(layer, near), rate * length, length, true));
                }
            }
        }
        planner.budget.spend(search.targets.len() / 16);

        // Costs count from the least, which keeps their precision on a long way.
        let least = self.seeds.iter().map(|seed| seed.1).fold(f32::INFINITY, min);
        self.open.clear();
        for index in 0..self.seeds.len() {
            let (cell, cost, length, is_direct) = self.seeds[index];
            self.offer(cell, cost - least, length, is_direct);
        }
        targets
    }

    /// Settles the cheapest node, and updates its neighbours. `None` if no node is left.
    #[inline]
    fn settle_next(&mut self) -> Option<()> {
        let cell = loop {
            let (_, cell) = split_key(self.open.pop()?);
            if self.cells[cell].rate > 0.0 {
                break cell;
            }
        };
        let Cell { estimate: cost, length, is_direct, .. } = self.cells[cell];
        (self.cells[cell].cost, self.cells[cell].rate) = (cost, 0.0);
        for (next, across) in
            [(cell - 1, STRIDE), (cell + 1, STRIDE), (cell - STRIDE, 1), (cell + STRIDE, 1)]
        {
            let rate = self.cells[next].rate;
            if rate > 0.0 {
                let [a, b] = [&self.cells[next - across], &self.cells[next + across]];
                let other = if a.cost < b.cost { a } else { b };
                let (cost, length) =
                    solve_eikonal((cost, length), (other.cost, other.length), rate);
                self.offer(next, cost, length, false);
            }
        }
        for twin in self.twins(cell).into_iter().flatten() {
            self.offer(twin, cost, length, is_direct);
        }
        Some(())
    }

    #[inline]
    fn offer(&mut self, index: usize, cost: f32, length: f32, is_direct: bool) {
        let cell = &mut self.cells[index];
        if cell.rate > 0.0 && cost < cell.estimate {
            // Most nodes improve once, by a little. Leaving them in their place in the queue saves
            // half of its work, and errs by no more than the method does (Yatziv's untidy queue).
            if cost < cell.estimate - 0.5 * cell.rate {
                self.open.push(queue_key(cost, index));
            }
            (cell.estimate, cell.length, cell.is_direct) = (cost, length, is_direct);
        }
    }

    /// The cells below and above this one, if ramps join them to it.
    #[inline]
    fn twins(&self, cell: usize) -> [Option<usize>; 2] {
        if self.ramps.is_empty() {
            return [None; 2];
        }
        [self.ramps[cell].then(|| cell - PLANE), self.ramps[cell + PLANE].then_some(cell + PLANE)]
    }

    /// Points a settled node down the slope of the costs.
    fn arrow(&self, cell: usize) -> Arrow {
        let Cell { cost, length, is_direct, .. } = self.cells[cell];
        if is_direct {
            return Arrow::new(Vec2::ZERO, length);
        }
        let mut drops = [0.0; 4];
        let mut look_round = |cell: usize| {
            for (drop, side) in drops.iter_mut().zip(SIDES) {
                *drop = max(cost - self.cells[cell.wrapping_add(cell_offset(side))].cost, *drop);
            }
        };
        look_round(cell);
        for way in 0..2 {
            let stack = std::iter::successors(self.twins(cell)[way], |&it| self.twins(it)[way]);
            stack.filter(|&it| self.cells[it].cost <= cost).for_each(&mut look_round);
        }
        let slope = |forward: f32, back: f32| if forward > back { forward } else { -back };
        Arrow::new(Vec2::new(slope(drops[0], drops[2]), slope(drops[1], drops[3])), length)
    }

    fn contains(&self, at: IVec2) -> bool {
        at.cmpge(self.first).all() && at.cmple(self.last).all()
    }

    fn cell(&self, layer: usize, at: IVec2) -> usize {
        layer * PLANE + cell_offset(at - self.first + 1)
    }

    /// The first and the last node of the window in the sector that starts at `origin`.
    fn overlap(&self, origin: IVec2) -> (IVec2, IVec2) {
        (origin.max(self.first), (origin + SIDE - 1).min(self.last))
    }
}

/// The step in cells for a step in nodes. It wraps if it is negative.
#[inline]
fn cell_offset(step: IVec2) -> usize {
    (step.y * STRIDE as i32 + step.x) as usize
}

/// The cost and the length of the way from a node, given those of the neighbour that has just been
/// settled, and of the better one on the other axis, which is infinite if it is not settled.
///
/// The cost c solves (c − a)² + (c − b)² = rate². The two terms are the components of the gradient,
/// along which the length grows by 1 for each node: (c − a)(l − lₐ) + (c − b)(l − l_b) = rate.
#[inline]
fn solve_eikonal((a, length_a): (f32, f32), (b, length_b): (f32, f32), rate: f32) -> (f32, f32) {
    let gap = a - b;
    if gap.abs() >= rate {
        return (a + rate, length_a + 1.0);
    }
    let root = (2.0 * rate * rate - gap * gap).sqrt();
    let (slope_a, slope_b) = (0.5 * (root - gap), 0.5 * (root + gap));
    (a + slope_a, (slope_a * length_a + slope_b * length_b + rate) / root)
}
