//! The traffic field: how much of the ground the movers cover, and which way they want to go.
//!
//! It is a [`Survey`] in a form that is quick to read, by bilinear interpolation. Each kind of mover has
//! a layer of its own, so that a reader can leave out those that it would not touch.

use glam::{IVec2, Vec2, Vec4};

use super::agent::AgentKind;
use super::lattice::{CORNERS, Lattice, neighborhood, quadrant};
use super::survey::{CellList, Mark, Survey};
use crate::math::{Aabb, clamp};
use crate::model::Settings;
use crate::storage::{Lookup, NONE};

/// The movers around a point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traffic {
    /// The share of the ground that they cover.
    pub coverage: f32,
    /// The sum of their headings, each weighted by its coverage.
    pub flow: Vec2,
    /// The sum of their speeds, weighted likewise.
    weighted_speed: f32,
    /// As [`Layer::examples`].
    examples: [u32; 4],
}

impl Traffic {
    /// Their mean speed.
    pub fn speed(&self) -> f32 {
        if self.coverage > 0.0 {
            clamp(self.weighted_speed / self.coverage, 0.0, Settings::MAX_SPEED)
        } else {
            0.0
        }
    }
}

/// One kind of mover, in and around one cell.
#[derive(Clone, Copy, Debug)]
struct Layer {
    /// The sums of [`Patch::corners`](super::Patch::corners) over the four cells at each corner.
    corners: [Vec4; 4],
    /// For each [`quadrant`] of headings, an index into [`TrafficField::examples`], or [`NONE`].
    examples: [u32; 4],
    kind: AgentKind,
}

#[derive(Debug, Default)]
pub(super) struct TrafficField {
    pub lattice: Lattice,
    layers: CellList<Layer>,
    /// The cells that have a layer.
    cells: Vec<IVec2>,
    /// The positions of some of the movers.
    examples: Vec<Vec2>,
    /// For each cell, the marks in it and in the eight around it.
    marks: Lookup<IVec2, Mark>,
}

impl TrafficField {
    pub fn build(&mut self, survey: &Survey) {
        self.lattice = survey.lattice;
        self.layers.clear();
        self.cells.clear();
        self.examples.clear();
        self.marks.clear();
        for patch in &survey.patches.values {
            let examples = patch.examples.map(|example| {
                self.examples.extend(example);
                example.map_or(NONE, |_| self.examples.len() as u32 - 1)
            });
            for offset in neighborhood() {
                let cell = patch.cell + offset;
                let new = || {
                    self.cells.push(cell);
                    Layer { corners: [Vec4::ZERO; 4], examples: [NONE; 4], kind: patch.kind }
                };
                let layer = self.layers.entry(cell, |it| it.kind.is_like(&patch.kind), new);
                layer.kind.merge(&patch.kind);
                for (corner, at) in layer.corners.iter_mut().zip(CORNERS.map(|it| it + offset)) {
                    if at.as_uvec2().max_element() <= 1 {
                        *corner += patch.corners[(at.x + 2 * at.y) as usize];
                    }
                }
                for (example, own) in layer.examples.iter_mut().zip(examples) {
                    if own != NONE && (*example == NONE || offset == IVec2::ZERO) {
                        *example = own;
                    }
                }
            }
        }
        for &(cell, mark) in &survey.marks.values {
            neighborhood()
                .for_each(|offset| self.marks.entry(cell + offset).or_default().merge(mark));
        }
    }

    /// The traffic at `point` of the kinds that `counts` accepts.
    #[inline(always)]
    pub fn sample(&self, point: Vec2, counts: impl Fn(&AgentKind) -> bool) -> Traffic {
        let (cell, [a, b, c, d]) = self.lattice.locate(point);
        let (mut sum, mut examples) = (Vec4::ZERO, [NONE; 4]);
        for Layer { corners, examples: own, .. } in
            self.layers.of_cell(cell).filter(|it| counts(&it.kind))
        {
            sum += a * corners[0] + b * corners[1] + c * corners[2] + d * corners[3];
            examples = std::array::from_fn(|quadrant| examples[quadrant].min(own[quadrant]));
        }
        Traffic { coverage: sum.x, flow: Vec2::new(sum.y, sum.z), weighted_speed: sum.w, examples }
    }

    /// The position of a mover of `traffic`, whose heading is as close to `heading` as is known.
    pub fn example(&self, traffic: &Traffic, heading: Vec2) -> Option<Vec2> {
        let found = [0, 1, 3, 2].map(|turn| traffic.examples[(quadrant(heading) + turn) % 4]);
        found.into_iter().find_map(|it| self.examples.get(it as usize).copied())
    }

    /// What stands within a cell of `point`, and perhaps a little farther.
    #[inline]
    pub fn mark_near(&self, point: Vec2) -> Mark {
        self.marks.get(&self.lattice.cell_of(point)).copied().unwrap_or_default()
    }

    /// Of the cells between two shares of them all, those in which the coverage of all kinds together
    /// may reach `coverage`.
    pub fn cells_with(&self, coverage: f32, share: [f32; 2]) -> impl Iterator<Item = Aabb> {
        let count = self.cells.len();
        let [start, end] = share.map(|it| ((it * count as f32) as usize).min(count));
        let is_busy = move |&&cell: &&IVec2| {
            let total = |corner: usize| {
                self.layers.of_cell(cell).map(|it| it.corners[corner].x).sum::<f32>()
            };
            (0..4).any(|corner| total(corner) >= coverage)
        };
        self.cells[start..end].iter().filter(is_busy).map(|&cell| self.lattice.bounds(cell))
    }
}
