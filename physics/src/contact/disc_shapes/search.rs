//! Lists the discs in each shape's padded bounds, and has the narrow phase test them.

use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering};

use super::narrow_phase::Previous;
use super::{DiscContact, DiscShapes};
use crate::broad_phase::{BroadPhase, Disc, Discs};
use crate::contact::Context;
use crate::contact::seams::sharp_polygon;
use crate::id::ShapeId;
use crate::math::{Aabb, max, min};
use crate::model::Model;
use crate::simd::{Indices, dispatch, set_lanes};
use crate::spatial::{AabbTree, BandedAabb, Grid, TreePart};
use crate::storage::slot;
use crate::tasks::Workers;

/// A smaller task takes less time than passing it to another worker.
const MIN_CANDIDATES_PER_TASK: usize = 64;

/// The grid's start tables are worth building if there are fewer discs than this per row searched.
const DISCS_PER_ROW_SEARCHED: usize = 24;

/// How many discs are asked for their speed, to choose [`Search::margin`].
const SPEED_SAMPLES: usize = 32;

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
    /// How much farther than the speculative distance the search looks around static and kinematic
    /// shapes. Continuous collision then checks only the discs that it found, unless they move more.
    margin: f32,
    /// For each of `candidates`, a bit for each disc that is within the margin and has no contact.
    near_misses: Vec<AtomicU8>,
}

impl DiscShapes {
    /// Finds the contacts of the discs in a freshly sorted grid with the static and awake shapes.
    pub fn update(
        &mut self,
        workers: &Workers,
        dt: f32,
        model: &Model,
        broad_phase: &mut BroadPhase,
    ) {
        let reach = model.settings.speculative_distance();
        self.search.margin = max(usual_travel(&broad_phase.discs, dt) - 2.0 * reach, 0.0);
        self.search.find_candidates(workers, model, broad_phase);
        std::mem::swap(&mut self.contacts, &mut self.previous);
        self.contacts.clear();

        let previous = Previous { contacts: &self.previous, carried: &self.carried };
        let (context, Search { candidates, order, margin, near_misses, .. }) =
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
                    let index = key as u32 as usize;
                    let missed = candidates[index].collide(simd, context, previous, *margin, found);
                    near_misses[index].store(missed, Ordering::Relaxed);
                }
                if keys.len() > 1 {
                    found[first..].sort_unstable_by_key(DiscContact::key);
                }
            });
            previous.pass_impulses_to(&mut found[start..]);
        });
        self.carried.clear();
    }

    /// How far beyond the speculative distance [`Self::for_each_near_miss`] reaches.
    pub fn near_miss_margin(&self) -> f32 {
        self.search.margin
    }

    /// Within a step, visits each static or kinematic shape with the grid index of each disc that began
    /// the step near it, and has no contact with it.
    #[inline]
    pub fn for_each_near_miss(&self, mut visit: impl FnMut(ShapeId, usize)) {
        for (candidates, missed) in self.search.candidates.iter().zip(&self.search.near_misses) {
            for lane in set_lanes(missed.load(Ordering::Relaxed).into()) {
                visit(candidates.shape, candidates.discs[lane] as usize);
            }
        }
    }
}

/// A distance that few of the discs will exceed in a step, those apart that are fast and swept anyway.
fn usual_travel(Discs { grid, states, .. }: &Discs, dt: f32) -> f32 {
    let samples = (0..grid.len()).step_by(grid.len().div_ceil(SPEED_SAMPLES).max(1));
    samples.fold(0.0, |most, index| {
        max(min(1.25 * dt * states[index].velocity.length(), 0.5 * grid.radius(index)), most)
    })
}

impl Search {
    fn find_candidates(&mut self, workers: &Workers, model: &Model, broad_phase: &mut BroadPhase) {
        let (trees, grid) = (&mut broad_phase.trees, &mut broad_phase.discs.grid);
        if DISCS_PER_ROW_SEARCHED * std::mem::take(self.rows_searched.get_mut()) > grid.len() {
            grid.build_start_tables();
        }
        self.candidates.clear();
        let moving_margin = if trees.kinematic.is_empty() { 0.0 } else { self.margin };
        let parts = TreePart::all(if grid.len() > 0 { workers.part_count() } else { 0 });
        workers.collect(parts, &mut self.candidates, |part, found| {
            let mut rows_searched = 0;
            dispatch!(model.settings.simd_level, simd => for (tree, margin) in [(&trees.fixed, self.margin), (&trees.moving, moving_margin)] {
                for (aabb, shape) in leaves_near_grid(tree, part, grid, margin) {
                    let bounds = BandedAabb { aabb, band: trees.band(shape) }.expanded(margin);
                    rows_searched += grid.visit_by_eights(simd, bounds, #[inline(always)] |discs, count| {
                        found.push(Candidates { shape, discs, count: count as u8, may_have_seams: false });
                    });
                }
            });
            self.rows_searched.fetch_add(rows_searched, Ordering::Relaxed);
        });

        self.near_misses.resize_with(self.candidates.len(), AtomicU8::default);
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

/// The leaves of a tree within `margin` of a disc of the grid, and some that do not. The tree is
/// walked once, and skips the branches with no disc near, instead of being queried by each disc.
#[inline(always)]
pub(super) fn leaves_near_grid(
    tree: &AabbTree<ShapeId>,
    part: TreePart,
    grid: &Grid<Disc>,
    margin: f32,
) -> impl Iterator<Item = (Aabb, ShapeId)> {
    tree.leaves_below(
        part,
        #[inline(always)]
        move |aabb| grid.has_cells_near(aabb.expanded(margin)),
    )
}
