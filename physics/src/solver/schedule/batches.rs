//! Groups a list of constraints into batches of eight, by colouring or by striding.

#![expect(unsafe_code)]

use std::cell::RefCell;
use std::ops::Range;

use super::access::{BatchIndices, Gatherer, Run, SharedStates};
use super::coloring::Coloring;
use super::strided::batch_strided;
use crate::simd::{Indices, LANES, Quad, Simd};

#[derive(Debug, Default)]
pub(crate) struct Batches {
    coloring: Coloring,
    lanes: Vec<Indices>,
    indices: Vec<BatchIndices>,
    /// Every body in `indices` is below this.
    body_count: usize,
    /// Working memory: the constraints that strided batching left to be coloured.
    leftovers: Vec<u32>,
}

impl Batches {
    /// Batches constraints by colouring them. `bodies` has the two bodies of each, and `color_masks`
    /// is working memory for [`Coloring::color`].
    #[inline(always)]
    pub(super) fn color(
        &mut self,
        bodies: &[[u32; 2]],
        is_fixed: impl Fn(u32) -> bool,
        color_masks: &mut [u32],
    ) {
        self.reset(bodies.as_flattened().iter().copied().fold(0, u32::max));
        self.add_colored(bodies.len(), |index| bodies[index], is_fixed, color_masks);
    }

    /// Batches the constraints between `first[i]` and `second[i]`, none of which is fixed. It is
    /// faster than [`Self::color`] if they are sorted by body, but the batches have no colours, so
    /// one worker must solve them all.
    #[inline(always)]
    pub(super) fn build_strided<S: Simd>(
        &mut self,
        simd: S,
        [first, second]: [&[u32]; 2],
        color_masks: &mut [u32],
    ) {
        let mut leftovers = std::mem::take(&mut self.leftovers);
        self.reset(first.iter().zip(second).fold(0, |max, (&a, &b)| max.max(a.max(b))));
        leftovers.clear();
        batch_strided(
            simd,
            [first, second],
            &mut leftovers,
            #[inline(always)]
            |lanes, sides| {
                self.lanes.push(lanes);
                self.indices.push(BatchIndices::new(sides, |_| false));
            },
        );

        let strided_len = self.len();
        let bodies =
            |index: usize| [first[leftovers[index] as usize], second[leftovers[index] as usize]];
        let mask_count = color_masks.len().min((16 * leftovers.len()).next_power_of_two());
        self.add_colored(leftovers.len(), bodies, |_| false, &mut color_masks[..mask_count]);
        self.lanes[strided_len..]
            .as_flattened_mut()
            .iter_mut()
            .for_each(|it| *it = leftovers[*it as usize]);
        self.leftovers = leftovers;
    }

    /// Clears the batches, for constraints whose greatest body index is `max_body`.
    // SOUNDNESS: loads and stores are unchecked, so `max_body` must cover every body that is added,
    // and the assertion must keep their byte offsets from wrapping.
    fn reset(&mut self, max_body: u32) {
        self.lanes.clear();
        self.indices.clear();
        self.body_count = max_body as usize + 1;
        assert!(self.body_count <= BatchIndices::MAX_BODIES, "too many awake bodies");
    }

    /// Colours `count` constraints, and appends their batches.
    // SOUNDNESS: both closures must be pure. They are called once to colour a constraint and again
    // to record its bodies, and the colours only separate the bodies that the first call gave.
    #[inline(always)]
    fn add_colored(
        &mut self,
        count: usize,
        bodies: impl Fn(usize) -> [u32; 2],
        is_fixed: impl Fn(u32) -> bool,
        color_masks: &mut [u32],
    ) {
        // SOUNDNESS: only fixed bodies may be left out of the colouring, as only they are never
        // written. The other body takes the place of a fixed one.
        let written_bodies = |index| {
            let [a, b] = bodies(index);
            [if is_fixed(a) { b } else { a }, if is_fixed(b) { a } else { b }]
        };
        self.coloring.color(count, written_bodies, color_masks, &mut self.lanes);

        self.indices.reserve(self.lanes.len() - self.indices.len());
        for lanes in &self.lanes[self.indices.len()..] {
            let mut sides = [Indices::default(); 2];
            for lane in 0..LANES {
                [sides[0][lane], sides[1][lane]] = bodies(lanes[lane] as usize);
            }
            self.indices.push(BatchIndices::new(sides, &is_fixed));
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// The constraint in each lane of each batch. A batch with fewer than eight constraints is
    /// padded with copies of its first.
    #[inline]
    pub fn lanes(&self) -> &[Indices] {
        &self.lanes
    }

    #[inline]
    pub fn indices(&self) -> &[BatchIndices] {
        &self.indices
    }

    /// # Panics
    /// `quads` has none for some body of the batches.
    #[inline(always)]
    pub fn gatherer<'a>(&'a self, quads: &'a [Quad]) -> Gatherer<'a> {
        // SAFETY: `reset` made `body_count` exceed every body.
        unsafe { Gatherer::new(&self.indices, self.body_count, quads) }
    }

    /// After [`Self::color`], the batches of each colour. They share only fixed bodies.
    pub(super) fn colors(&self) -> impl Iterator<Item = Range<usize>> {
        self.coloring.colors()
    }

    /// # Safety
    /// While the run lives, no other thread may write a body of the batches in `range`, or read one
    /// that is not fixed.
    pub(super) unsafe fn run<'a>(
        &'a self,
        range: Range<usize>,
        states: &SharedStates<'a>,
    ) -> Run<'a> {
        // SAFETY: `reset` made `body_count` exceed every body, and the caller promises the rest.
        unsafe { states.run(&self.indices[range], self.body_count) }
    }
}

/// Whether no body is written by two of the groups. Debug builds check each parallel stage with it.
pub(super) fn are_disjoint<'a>(groups: impl Iterator<Item = &'a [BatchIndices]>) -> bool {
    thread_local! {
        /// Kept, so that a debug build's step allocates no more than a release build's.
        static OWNERS: RefCell<Vec<Option<usize>>> = const { RefCell::new(Vec::new()) };
    }
    OWNERS.with_borrow_mut(|owners| {
        owners.clear();
        groups.enumerate().all(|(group, indices)| {
            indices.iter().flat_map(BatchIndices::written_bodies).all(|body| {
                owners.resize(owners.len().max(body as usize + 1), None);
                *owners[body as usize].get_or_insert(group) == group
            })
        })
    })
}
