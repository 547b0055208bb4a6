//! Gathers and scatters the states of a batch's bodies, with no bounds checks and no locks.

#![expect(unsafe_code)]

use std::marker::PhantomData;

use crate::simd::*;

const QUAD_BYTES: u32 = size_of::<Quad>() as u32;

/// The bodies of a batch: for each of the two sides of a constraint, one body per lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BatchIndices {
    /// Each body's index as an offset in bytes, which saves a shift at each load and store.
    offsets: [Indices; 2],
    /// A bit for each lane whose body is fixed. Such a body is never written, so it may be in any
    /// number of batches at once.
    fixed: [u8; 2],
}

impl BatchIndices {
    /// The most bodies that 32-bit offsets can address.
    pub(super) const MAX_BODIES: usize = (u32::MAX / QUAD_BYTES) as usize;

    #[inline(always)]
    pub(super) fn new(bodies: [Indices; 2], is_fixed: impl Fn(u32) -> bool) -> Self {
        let mut indices = Self::default();
        for (side, bodies) in bodies.into_iter().enumerate() {
            for (lane, body) in bodies.into_iter().enumerate() {
                indices.offsets[side][lane] = body.wrapping_mul(QUAD_BYTES);
                indices.fixed[side] |= u8::from(is_fixed(body)) << lane;
            }
        }
        indices
    }

    /// The index of each lane's body on one side.
    #[inline(always)]
    pub fn bodies(&self, side: usize) -> Indices {
        let mut bodies = self.offsets[side];
        for body in &mut bodies {
            *body /= QUAD_BYTES;
        }
        bodies
    }

    /// The bodies that solving the batch may write.
    pub(super) fn written_bodies(&self) -> impl Iterator<Item = u32> {
        let lanes = (0..2).flat_map(|side| (0..LANES).map(move |lane| (side, lane)));
        let written = lanes.filter(|&(side, lane)| self.fixed[side] >> lane & 1 == 0);
        written.map(|(side, lane)| self.offsets[side][lane] / QUAD_BYTES)
    }
}

/// The linear or the angular half of a body's state.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Linear,
    Angular,
}

/// The states of all bodies, borrowed for several workers to write at once.
#[derive(Clone, Copy)]
pub(super) struct SharedStates<'a> {
    arrays: [*mut Quad; 2],
    len: usize,
    borrow: PhantomData<&'a mut [Quad]>,
}

// SAFETY: the pointers are used only through `run`, whose caller rules out data races.
unsafe impl Sync for SharedStates<'_> {}

impl<'a> SharedStates<'a> {
    pub fn new([linear, angular]: [&'a mut [Quad]; 2]) -> Self {
        let len = linear.len().min(angular.len());
        Self { arrays: [linear.as_mut_ptr(), angular.as_mut_ptr()], len, borrow: PhantomData }
    }

    /// # Safety
    /// Every body in `indices` must be below `body_count`. While the run or an [`Access`] from it
    /// lives, no other thread may write one of its bodies, or read one that is not fixed.
    #[inline(always)]
    pub unsafe fn run(&self, indices: &'a [BatchIndices], body_count: usize) -> Run<'a> {
        // SOUNDNESS: this one check stands for the bounds checks of every load and store.
        assert!(body_count <= self.len);
        Run { indices: indices.iter(), states: *self }
    }
}

/// An array with a quad for each body, which batches gather from.
#[derive(Clone, Copy)]
pub(crate) struct Gatherer<'a> {
    indices: &'a [BatchIndices],
    quads: &'a [Quad],
}

impl<'a> Gatherer<'a> {
    /// # Safety
    /// Every body in `indices` must be below `body_count`.
    #[inline(always)]
    pub(super) unsafe fn new(
        indices: &'a [BatchIndices],
        body_count: usize,
        quads: &'a [Quad],
    ) -> Self {
        // SOUNDNESS: this one check stands for the bounds checks of every load.
        assert!(indices.is_empty() || body_count <= quads.len());
        Self { indices, quads }
    }

    /// The quads of the bodies on one side of a batch.
    #[inline(always)]
    pub fn load<S: Simd>(self, simd: S, batch: usize, side: usize) -> QuadLanes<S> {
        let offsets = &self.indices[batch].offsets[side];
        // SAFETY: by the contract of `new`, and its check, the body is in bounds.
        QuadLanes::from_fn(
            simd,
            #[inline(always)]
            |lane| unsafe { *self.quads.as_ptr().byte_add(offsets[lane] as usize) },
        )
    }
}

/// A sequence of batches that one worker solves in order.
#[derive(Clone)]
pub(crate) struct Run<'a> {
    indices: std::slice::Iter<'a, BatchIndices>,
    states: SharedStates<'a>,
}

impl Run<'_> {
    /// Takes off the next `len` batches.
    #[inline(always)]
    pub fn split_off(&mut self, len: usize) -> Self {
        let (taken, rest) = self.indices.as_slice().split_at(len);
        self.indices = rest.iter();
        Self { indices: taken.iter(), states: self.states }
    }
}

impl<'a> Iterator for Run<'a> {
    type Item = Access<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Access<'a>> {
        let indices = self.indices.next()?;
        debug_assert!(
            indices
                .offsets
                .as_flattened()
                .iter()
                .all(|&at| at / QUAD_BYTES < self.states.len as u32)
        );
        Some(Access { indices, arrays: self.states.arrays })
    }
}

/// Reads and writes the bodies of one batch.
// SOUNDNESS: the raw pointers make it neither `Send` nor `Sync`, so it stays with its worker.
#[derive(Clone, Copy)]
pub(crate) struct Access<'a> {
    indices: &'a BatchIndices,
    arrays: [*mut Quad; 2],
}

impl Access<'_> {
    #[inline(always)]
    pub fn load<S: Simd>(self, simd: S, part: Part, side: usize) -> QuadLanes<S> {
        // SAFETY: by the contract of `SharedStates::run`, the body is in bounds and no other thread
        // writes it.
        QuadLanes::from_fn(
            simd,
            #[inline(always)]
            |lane| unsafe { *self.pointer(part, side, lane) },
        )
    }

    /// Writes the bodies that are not fixed. Lanes that repeat a body must hold equal values.
    #[inline(always)]
    pub fn store<S: Simd>(self, part: Part, side: usize, states: QuadLanes<S>) {
        let fixed = self.indices.fixed[side];
        // All offsets are loaded first, so that no load stalls on an earlier store's address.
        let targets = map_lanes(LANE_INDICES, |lane| self.pointer(part, side, lane));
        // SAFETY: the body is in bounds and not fixed, so no other thread reads or writes it.
        let write = |lane: usize, state: Quad| unsafe { targets[lane].write(state) };
        // SOUNDNESS: fixed lanes must be skipped even though their values are unchanged, because
        // other workers may be reading those bodies.
        if fixed == 0 {
            states.for_each(write);
        } else if fixed != u8::MAX {
            states.for_each(
                #[inline(always)]
                |lane, state| {
                    if fixed >> lane & 1 == 0 {
                        write(lane, state);
                    }
                },
            );
        }
    }

    /// Like [`Self::store`] for the first `N` numbers of each state, which takes fewer shuffles.
    #[inline(always)]
    pub fn store_first<const N: usize>(
        self,
        part: Part,
        side: usize,
        values: impl Fn(usize) -> [f32; N],
    ) {
        const { assert!(N <= 4) };
        let fixed = self.indices.fixed[side];
        let targets = map_lanes(LANE_INDICES, |lane| self.pointer(part, side, lane));
        // SAFETY: as for `store`, and the numbers lie within the state.
        let write = |lane: usize| unsafe { targets[lane].cast::<[f32; N]>().write(values(lane)) };
        if fixed == 0 {
            map_lanes(LANE_INDICES, write);
        } else if fixed != u8::MAX {
            // SOUNDNESS: fixed lanes must be skipped, as in `store`.
            map_lanes(LANE_INDICES, |lane| (fixed >> lane & 1 == 0).then(|| write(lane)));
        }
    }

    #[inline(always)]
    fn pointer(self, part: Part, side: usize, lane: usize) -> *mut Quad {
        self.arrays[part as usize].wrapping_byte_add(self.indices.offsets[side][lane] as usize)
    }
}
