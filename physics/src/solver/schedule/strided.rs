//! Batches a long list of constraints between neighbours, without colouring it.
//!
//! Constraints that lie far apart in such a list seldom share a body. So it is cut into eight
//! hands, and a batch takes one from each. The few batches that fail are left to be coloured.

use fearless_simd::u16x16;

use crate::simd::*;

/// Batches that follow each other take constraints this far apart in the hands. They then seldom
/// share a body either, and one need not wait for the other's result.
const STRIDE: usize = 8;

/// Calls `take` with the lanes and the two sides of each batch. The other constraints go to `left`.
#[inline(always)]
pub(super) fn deal<S: Simd>(
    simd: S,
    [first, second]: [&[u32]; 2],
    left: &mut Vec<u32>,
    mut take: impl FnMut(Indices, [Indices; 2]),
) {
    let (hand, extra) = (first.len() / LANES, first.len() % LANES);
    let starts = map_lanes(LANE_INDICES, |lane| lane * hand + lane.min(extra));
    let starts = u32x8::simd_from(simd, map_lanes(starts, |start| start as u32));
    let second = &second[..first.len()];
    for round in 0..STRIDE {
        for at in (round..hand).step_by(STRIDE) {
            let lanes: Indices = (starts + at as u32).into();
            let a = u32x8::simd_from(simd, map_lanes(lanes, |index| first[index as usize]));
            let b = u32x8::simd_from(simd, map_lanes(lanes, |index| second[index as usize]));
            if share_no_body(a, b) {
                take(lanes, [a.into(), b.into()]);
            } else {
                left.extend_from_slice(&lanes);
            }
        }
    }
    left.extend(starts.as_slice()[..extra].iter().map(|start| start + hand as u32));
}

/// Whether no two lanes have a body in common. Only the low halves of their numbers are compared,
/// which may refuse a batch that is good, and never passes one that is not.
#[inline(always)]
fn share_no_body<S: Simd>(a: u32x8<S>, b: u32x8<S>) -> bool {
    let pairs = (a & 0xffff) | (b << 16);
    let (straight, crossed): (u16x16<S>, u16x16<S>) =
        (pairs.bitcast(), ((b & 0xffff) | (a << 16)).bitcast());
    let mut shared = straight.simd_ne(straight);
    // Any two of eight lanes are at most four apart, one way round or the other.
    for others in [
        pairs.slide::<1>(pairs),
        pairs.slide::<2>(pairs),
        pairs.slide::<3>(pairs),
        pairs.slide::<4>(pairs),
    ] {
        let others: u16x16<S> = others.bitcast();
        shared |= others.simd_eq(straight) | others.simd_eq(crossed);
    }
    !shared.any_true()
}
