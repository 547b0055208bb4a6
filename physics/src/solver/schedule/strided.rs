//! Batches a long list of constraints between neighbours, without colouring it.
//!
//! The list is sorted by body, so constraints that lie far apart in it seldom share one. It is split
//! into eight slices, and a batch takes one constraint from each. The few batches in which two lanes
//! do share a body are rejected, and their constraints are coloured instead.

use fearless_simd::u16x16;

use crate::simd::*;

/// Consecutive batches take constraints this far apart in each slice. They then seldom share a body
/// either, so the processor can start one batch before the last has stored its results.
const STRIDE: usize = 8;

/// Calls `emit` with the constraint indices of each batch, and the bodies on its two sides. The
/// indices of the constraints that are in no batch are appended to `leftovers`.
#[inline(always)]
pub(super) fn batch_strided<S: Simd>(
    simd: S,
    [first, second]: [&[u32]; 2],
    leftovers: &mut Vec<u32>,
    mut emit: impl FnMut(Indices, [Indices; 2]),
) {
    let (slice_len, extra) = (first.len() / LANES, first.len() % LANES);
    let starts = map_lanes(LANE_INDICES, |lane| lane * slice_len + lane.min(extra));
    let starts = u32x8::simd_from(simd, map_lanes(starts, |start| start as u32));
    let second = &second[..first.len()];
    for offset in 0..STRIDE {
        for at in (offset..slice_len).step_by(STRIDE) {
            let lanes: Indices = (starts + at as u32).into();
            let a = u32x8::simd_from(simd, map_lanes(lanes, |index| first[index as usize]));
            let b = u32x8::simd_from(simd, map_lanes(lanes, |index| second[index as usize]));
            // SOUNDNESS: the bodies that are emitted must come from `first` and `second`, which the
            // caller has measured for its bounds check and for the footprint of its strip.
            if share_no_body(a, b) {
                emit(lanes, [a.into(), b.into()]);
            } else {
                leftovers.extend_from_slice(&lanes);
            }
        }
    }
    leftovers.extend(starts.as_slice()[..extra].iter().map(|start| start + slice_len as u32));
}

/// Whether no two lanes have a body in common. Only the low 16 bits of the indices are compared,
/// which may reject a valid batch but never accepts an invalid one. A wrong `true` would lose one
/// lane's impulse, but would be no data race, as one worker solves the whole batch.
#[inline(always)]
fn share_no_body<S: Simd>(a: u32x8<S>, b: u32x8<S>) -> bool {
    let pairs = (a & 0xffff) | (b << 16);
    let (ab, ba): (u16x16<S>, u16x16<S>) = (pairs.bitcast(), ((b & 0xffff) | (a << 16)).bitcast());
    let mut conflicts = ab.simd_ne(ab);
    // Rotations by one to four lanes bring every pair of the eight lanes together.
    for others in [
        pairs.slide::<1>(pairs),
        pairs.slide::<2>(pairs),
        pairs.slide::<3>(pairs),
        pairs.slide::<4>(pairs),
    ] {
        let others: u16x16<S> = others.bitcast();
        conflicts |= others.simd_eq(ab) | others.simd_eq(ba);
    }
    !conflicts.any_true()
}
