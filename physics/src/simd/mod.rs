//! SIMD arithmetic that is eight lanes wide, and gives the same bits on every instruction set.
//!
//! A kernel is generic over [`Simd`] and entered through [`dispatch!`]. All that it calls must be
//! `#[inline(always)]`, or it is compiled for the baseline processor.

mod lanes;
mod level;
mod prefetch;
mod quads;

pub(crate) use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*, u32x8};
pub(crate) use lanes::{
    LANE_INDICES, LANES, Lanes, Vec2Lanes, Vec2x8, map_lanes, max, min, reciprocal_or_zero,
    set_bits, set_lanes, window,
};
pub use level::SimdLevel;
pub(crate) use level::{HAS_SCALAR, dispatch, outlined};
pub(crate) use prefetch::{prefetch, prefetch_next_page};
pub(crate) use quads::{
    Indices, Quad, QuadLanes, ZippedLanes, columns, gather, load_quad_pairs, load_quads, packed_xy,
    packed_xy_lanes, pick, store_quad_pairs, store_quads, with_packed_xy,
};
