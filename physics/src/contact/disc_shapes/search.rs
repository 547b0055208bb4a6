//! Lists the discs in each shape's padded bounds, and has the narrow phase test them.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::narrow_phase::Previous;
use super::{DiscContact, DiscShapes};
use crate::broad_phase::{BroadPhase, Disc};
use crate::contact::Context;
use crate::contact::seams::sharp_polygon;
use crate::id::ShapeId;
use crate::math::Aabb;
use crate::model::Model;
use crate::simd::{Indices, dispatch};
use crate::spatial::{AabbTree, BandedAabb, Grid, TreePart};
use crate::storage::slot;
use crate::tasks::Workers;

/// A smaller task takes less time than passing it to another worker.
const MIN_CANDIDATES_PER_TASK: usize = 64;

/// The grid's start tables are worth building if there are fewer discs than this per row searched.
const DISCS_PER_ROW_SEARCHED: usize = 24;

/// A shape, and up to eight discs in its padded bounds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidates {
    pub shape: ShapeId,
    /// Indices in the grid. Only the first `count` are candidates, and the rest are padding.
    pub discs: Indices,
    pub count: u8,
    /// False only if no corner of the shape is a seam. It saves work, and must change no result.
    pub may_have_seams: bool,
}

/// The working memory of a search.
#[derive(Debug, Default)]
pub(super) struct Search {
    candidates: Vec<Candidates>,
    /// For each of `candidates`, its shape's slot in the high half and its own index in the low
    /// half. They are sorted.
    order: Vec<u64>,
    /// How many rows of the grid the last search looked in. It only decides whether to build the
    /// start tables, which change no result.
    rows_searched: AtomicUsize,
}

impl DiscShapes {
    /// Finds the contacts of the discs in a freshly sorted grid with the static and awake shapes.
    pub fn update(&mut self, workers: &Workers, model: &Model, broad_phase: &mut BroadPhase) {
        self.search.find_candidates(workers, model, broad_phase);
        std::mem::swap(&mut self.contacts, &mut self.previous);
        self.contacts.clear();

        let previous = Previous { contacts: &self.previous, carried: &self.carried };
        let (context, Search { candidates, order, .. }) =
            (Context { model, broad_phase }, &*self.search);
        let part_len = workers.part_len(order.len(), MIN_CANDIDATES_PER_TASK);
        workers.collect(split_between_shapes(order, part_len), &mut self.contacts, |order, found| {
            let (start, mut upcoming) = (found.len(), order.iter().skip(4));
            dispatch!(model.settings.simd_level, simd => for keys in order.chunk_by(is_same_shape) {
                let first = found.len();
                for &key in keys {
                    if let Some(&key) = upcoming.next() {
                        candidates[key as u32 as usize].prefetch_body(model);
                    }
                    candidates[key as u32 as usize].collide(simd, context, previous, found);
                }
                if keys.len() > 1 {
                    found[first..].sort_unstable_by_key(DiscContact::key);
                }
            });
            previous.pass_impulses_to(&mut found[start..]);
        });
        self.carried.clear();
    }
}

impl Search {
    fn find_candidates(&mut self, workers: &Workers, model: &Model, broad_phase: &mut BroadPhase) {
        let (trees, grid) = (&mut broad_phase.trees, &mut broad_phase.discs.grid);
        if DISCS_PER_ROW_SEARCHED * std::mem::take(self.rows_searched.get_mut()) > grid.len() {
            grid.build_start_tables();
        }
        self.candidates.clear();
        let parts = TreePart::all(if grid.len() > 0 { workers.part_count() } else { 0 });
        workers.collect(parts, &mut self.candidates, |part, found| {
            let mut rows_searched = 0;
            dispatch!(model.settings.simd_level, simd => for tree in [&trees.fixed, &trees.moving] {
                for (aabb, shape) in leaves_near_grid(tree, part, grid) {
                    let bounds = BandedAabb { aabb, band: trees.band(shape) };
                    rows_searched += grid.visit_by_eights(simd, bounds, #[inline(always)] |discs, count| {
                        found.push(Candidates { shape, discs, count: count as u8, may_have_seams: false });
                    });
                }
            });
            self.rows_searched.fetch_add(rows_searched, Ordering::Relaxed);
        });

        self.order.clear();
        for (index, Candidates { shape, may_have_seams, .. }) in (0..).zip(&mut self.candidates) {
            self.order.push(u64::from(slot(*shape)) << 32 | index);
            *may_have_seams = sharp_polygon(&model.shapes.geometry[*shape]).is_some()
                && trees.has_static_neighbor(*shape);
            model.shapes.info.prefetch(Some(*shape));
        }
        // Sorted, so that no result depends on the layout of the trees.
        self.order.sort_unstable();
    }
}

fn is_same_shape(a: &u64, b: &u64) -> bool {
    a >> 32 == b >> 32
}

/// Splits [`Search::order`] into parts of about `len`, and keeps each shape in one part.
fn split_between_shapes(mut order: &[u64], len: usize) -> impl Iterator<Item = &[u64]> {
    std::iter::from_fn(move || {
        let last = order.get(len - 1).or(order.last())?;
        order.split_off(..order.partition_point(|key| key <= last || is_same_shape(key, last)))
    })
}

/// The leaves of a tree whose boxes overlap a disc of the grid, and some that do not. The tree is
/// walked once, and skips the branches with no disc near, instead of being queried by each disc.
#[inline(always)]
pub(super) fn leaves_near_grid(
    tree: &AabbTree<ShapeId>,
    part: TreePart,
    grid: &Grid<Disc>,
) -> impl Iterator<Item = (Aabb, ShapeId)> {
    tree.leaves_below(
        part,
        #[inline(always)]
        |aabb| grid.has_cells_near(aabb),
    )
}
