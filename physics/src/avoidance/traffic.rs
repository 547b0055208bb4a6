//! The traffic field: how much of the ground the movers cover, and which way they want to go.
//!
//! It is a sparse square lattice, written and read by bilinear interpolation. Each kind of mover has a
//! layer of its own, so that a reader can leave out those that it would not touch.

use std::f32::consts::PI;

use glam::{IVec2, Vec2, Vec4};

use super::agent::{Agent, AgentKind, Away};
use crate::id::BodyId;
use crate::math::Aabb;
use crate::model::{BodyFlags, Model};
use crate::storage::{Lookup, NONE};

/// The side of a cell, in mean radii of the movers. A cell then holds up to about sixteen.
const CELL_RADII: f32 = 8.0;

/// The movers around a point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traffic {
    /// The share of the ground that they cover.
    pub coverage: f32,
    /// The sum of their headings, each weighted by its coverage.
    pub flow: Vec2,
    /// The sum of their speeds, weighted likewise.
    weighted_speed: f32,
    /// The index of an agent nearby for each [`quadrant`] of headings, or [`NONE`].
    examples: [u32; 4],
}

impl Traffic {
    /// Their mean speed.
    pub fn speed(&self) -> f32 {
        if self.coverage > 0.0 { self.weighted_speed / self.coverage } else { 0.0 }
    }

    /// The index of one of them whose heading is as close to `heading` as is known.
    pub fn example(&self, heading: Vec2) -> Option<usize> {
        let found = [0, 1, 3, 2].map(|turn| self.examples[(quadrant(heading) + turn) % 4]);
        found.into_iter().find(|&it| it != NONE).map(|it| it as usize)
    }
}

/// Numbers the axis that is nearest to `heading`, anticlockwise from +x.
#[inline]
fn quadrant(heading: Vec2) -> usize {
    let is_vertical = heading.y.abs() > heading.x.abs();
    let along = if is_vertical { heading.y } else { heading.x };
    usize::from(is_vertical) + 2 * usize::from(along < 0.0)
}

/// One kind of mover in one cell.
#[derive(Clone, Copy, Debug)]
struct Patch {
    /// Coverage, flow and weighted speed at each corner, in the order of [`CORNERS`].
    corners: [Vec4; 4],
    examples: [u32; 4],
    kind: AgentKind,
    cell: IVec2,
    /// The cell's next patch, or [`NONE`].
    next: u32,
}

const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

/// Patches, in the order in which they were first asked for.
#[derive(Debug, Default)]
struct Patches {
    list: Vec<Patch>,
    first_of_cell: Lookup<IVec2, u32>,
}

impl Patches {
    fn clear(&mut self) {
        self.list.clear();
        self.first_of_cell.clear();
    }

    #[inline]
    fn of_cell(&self, cell: IVec2) -> impl Iterator<Item = &Patch> {
        let first = self.first_of_cell.get(&cell).map(|&index| &self.list[index as usize]);
        std::iter::successors(first, |patch| self.list.get(patch.next as usize))
    }

    #[inline]
    fn get_or_insert(&mut self, cell: IVec2, kind: &AgentKind) -> &mut Patch {
        let first = self.first_of_cell.entry(cell).or_insert(NONE);
        let mut index = *first;
        while let Some(patch) = self.list.get(index as usize).filter(|it| it.kind != *kind) {
            index = patch.next;
        }
        if index == NONE {
            index = self.list.len() as u32;
            let next = std::mem::replace(first, index);
            let (corners, examples) = ([Vec4::ZERO; 4], [NONE; 4]);
            self.list.push(Patch { corners, examples, kind: *kind, cell, next });
        }
        &mut self.list[index as usize]
    }
}

/// Holds, for each cell, the greatest components of the values added to it or to a cell next to it.
#[derive(Debug, Default)]
struct NearCells(Lookup<IVec2, NearCell>);

#[derive(Clone, Copy, Debug, Default)]
struct NearCell {
    own: Vec2,
    near: Vec2,
}

impl NearCells {
    #[inline]
    fn add(&mut self, cell: IVec2, value: Vec2) {
        let own = &mut self.0.entry(cell).or_default().own;
        if value.cmpgt(*own).any() {
            *own = own.max(value);
            for offset in neighborhood() {
                let near = &mut self.0.entry(cell + offset).or_default().near;
                *near = near.max(value);
            }
        }
    }

    #[inline]
    fn get(&self, cell: IVec2) -> Vec2 {
        self.0.get(&cell).map_or(Vec2::ZERO, |it| it.near)
    }
}

#[derive(Debug, Default)]
pub(super) struct TrafficField {
    /// The side of a cell.
    pub spacing: f32,
    /// What the movers in each cell give to its corners.
    sources: Patches,
    /// The whole value at each corner, so that a sample reads a single cell.
    sums: Patches,
    /// The cells that are within one of an awake disc that is not a mover.
    near_standing: NearCells,
    /// The cells that are within one of an agent that is away from home, with its [`Away`].
    near_away: NearCells,
}

impl TrafficField {
    /// `agents` are those of the `awake` bodies, in the same order.
    pub fn build(&mut self, agents: &[Agent], awake: &[BodyId], model: &Model) {
        self.spacing = spacing_for(agents);
        self.sources.clear();
        self.near_standing.0.clear();
        self.near_away.0.clear();
        for agent in agents.iter().filter(|it| it.away.speed > 0.0) {
            self.near_away.add(
                self.locate(agent.position).0,
                Vec2::new(agent.away.speed, agent.away.patience),
            );
        }
        let mut movers = (0..).zip(agents).filter(|it| it.1.is_moving()).peekable();
        if movers.peek().is_none() {
            return self.sums.clear();
        }
        for &body in awake {
            if let Some((index, mover)) = movers.next_if(|it| it.1.body == body) {
                self.add_mover(index, mover);
            } else if model.bodies.motion[body].is(BodyFlags::DISC) {
                self.near_standing.add(self.locate(model.bodies.motion[body].center).0, Vec2::ONE);
            }
        }
        self.sum_corners();
    }

    /// The cell that holds `point`, and the weight of each of its corners there.
    #[inline]
    fn locate(&self, point: Vec2) -> (IVec2, [f32; 4]) {
        // The bound leaves room for a neighbour's number.
        let scaled = (point / self.spacing).clamp(Vec2::splat(-1e9), Vec2::splat(1e9));
        let truncated = scaled.as_ivec2();
        let cell = truncated - IVec2::from(scaled.cmplt(truncated.as_vec2()));
        let Vec2 { x, y } = scaled - cell.as_vec2();
        (cell, [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y])
    }

    #[inline]
    fn add_mover(&mut self, index: u32, mover: &Agent) {
        let ((cell, weights), size) = (self.locate(mover.position), mover.radius / self.spacing);
        let value =
            PI * size * size * Vec4::new(1.0, mover.heading.x, mover.heading.y, mover.speed);
        let patch = self.sources.get_or_insert(cell, &mover.kind);
        for (corner, weight) in patch.corners.iter_mut().zip(weights) {
            *corner += weight * value;
        }
        patch.examples[quadrant(mover.heading)] = index;
    }

    /// Adds each source's corners to the four cells that share each of them.
    fn sum_corners(&mut self) {
        self.sums.clear();
        for source in &self.sources.list {
            for offset in neighborhood() {
                let sum = self.sums.get_or_insert(source.cell + offset, &source.kind);
                for (corner, at) in sum.corners.iter_mut().zip(CORNERS.map(|it| it + offset)) {
                    if at.as_uvec2().max_element() <= 1 {
                        *corner += source.corners[(at.x + 2 * at.y) as usize];
                    }
                }
                for (example, own) in sum.examples.iter_mut().zip(source.examples) {
                    if own != NONE && (*example == NONE || offset == IVec2::ZERO) {
                        *example = own;
                    }
                }
            }
        }
    }

    /// The traffic at `point` of the kinds that `counts` accepts.
    #[inline]
    pub fn sample(&self, point: Vec2, counts: impl Fn(&AgentKind) -> bool) -> Traffic {
        let (cell, [a, b, c, d]) = self.locate(point);
        let (mut sum, mut examples) = (Vec4::ZERO, [NONE; 4]);
        for Patch { corners, examples: own, .. } in
            self.sums.of_cell(cell).filter(|it| counts(&it.kind))
        {
            sum += a * corners[0] + b * corners[1] + c * corners[2] + d * corners[3];
            examples = std::array::from_fn(|quadrant| examples[quadrant].min(own[quadrant]));
        }
        Traffic { coverage: sum.x, flow: Vec2::new(sum.y, sum.z), weighted_speed: sum.w, examples }
    }

    /// False only if no awake disc other than a mover has its centre within [`Self::spacing`] of `point`.
    #[inline]
    pub fn may_have_standing_near(&self, point: Vec2) -> bool {
        self.near_standing.get(self.locate(point).0) != Vec2::ZERO
    }

    /// The greatest values of the agents near `point` that are away from home.
    #[inline]
    pub fn away_near(&self, point: Vec2) -> Away {
        let Vec2 { x: speed, y: patience } = self.near_away.get(self.locate(point).0);
        Away { speed, patience }
    }

    /// The cells in which the coverage of all kinds together may reach `coverage`.
    pub fn cells_with(&self, coverage: f32) -> impl Iterator<Item = Aabb> {
        let last_of_cell = self.sums.list.iter().filter(|patch| patch.next == NONE);
        last_of_cell.filter_map(move |&Patch { cell, .. }| {
            let total =
                |corner: usize| self.sums.of_cell(cell).map(|it| it.corners[corner].x).sum::<f32>();
            let [min, max] = [cell, cell + 1].map(|it| it.as_vec2() * self.spacing);
            (0..4).any(|corner| total(corner) >= coverage).then_some(Aabb { min, max })
        })
    }
}

/// The offsets of a cell and of the eight around it.
#[inline]
fn neighborhood() -> impl Iterator<Item = IVec2> {
    (0..9).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1))
}

/// The side of a cell. It is rounded to three significant bits, so that the lattice seldom changes.
fn spacing_for(agents: &[Agent]) -> f32 {
    let radii = agents
        .iter()
        .filter(|it| it.is_moving() || it.away.speed > 0.0)
        .map(|it| f64::from(it.radius));
    let (count, sum) = radii.fold((0, 0.0), |(count, sum), radius| (count + 1, sum + radius));
    let side = if count > 0 { CELL_RADII * (sum / f64::from(count)) as f32 } else { 1.0 };
    const DROPPED: u32 = (1 << 21) - 1;
    f32::from_bits((side.to_bits() + DROPPED / 2) & !DROPPED)
}
