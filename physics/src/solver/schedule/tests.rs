//! Random graphs with hubs, on one worker and on several.

use super::*;
use crate::simd::{LANES, Quad, QuadLanes, SimdLevel, dispatch};
use crate::solver::masses::{Mass, Masses};
use crate::tasks::Workers;
use crate::tasks::tests::spawn_workers;

const BODIES: usize = 3_000;

/// Constraints between two different bodies, a quarter of them from one of a few hubs.
fn graph(seed: u64) -> Vec<[u32; 2]> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let hubs = rng.u32(1..20);
    let indices = |_| {
        let a = if rng.u8(..4) == 0 { rng.u32(..hubs) } else { rng.u32(..BODIES as u32) };
        [a, (a + rng.u32(1..40)) % BODIES as u32]
    };
    (0..seed * 500).map(indices).collect()
}

/// Adds one to both bodies of every constraint.
fn count_constraints(run: Run<'_>) {
    dispatch!(SimdLevel::detect(), simd => for access in run {
        for side in 0..2 {
            let one = QuadLanes::from_fn(simd, |_| Quad([1.0; 4]));
            access.store(Part::Linear, side, access.load(simd, Part::Linear, side) + one);
        }
    });
}

fn assert_counted(states: &[Quad], indices: &[[u32; 2]], is_fixed: impl Fn(u32) -> bool) {
    let mut degrees = vec![0.0; BODIES];
    let ends = indices.as_flattened().iter().filter(|&&body| !is_fixed(body));
    ends.for_each(|&body| degrees[body as usize] += 1.0);
    assert!(states.iter().map(|state| state.0[0]).eq(degrees));
}

#[test]
fn every_constraint_gets_one_lane_and_no_batch_repeats_a_body() {
    let mut batches = Batches::default();
    for seed in 0..60 {
        let mut indices = graph(seed / 3);
        indices.truncate(indices.len().saturating_sub(seed as usize % 8));
        if seed % 3 == 2 {
            indices.sort_unstable();
        }
        if seed % 3 == 0 {
            batches.color(&indices, |_| false, &mut [0; 4096]);
        } else {
            let (first, second): (Vec<_>, Vec<_>) = indices.iter().map(|&[a, b]| (a, b)).unzip();
            let color_masks = &mut [0; 1024];
            dispatch!(SimdLevel::detect(), simd => batches.build_strided(simd, [&first, &second], color_masks));
        }
        let mut seen = Vec::new();
        for lanes in batches.lanes() {
            let (used, repeated) = lanes.split_at(used_lanes(lanes));
            let mut bodies: Vec<_> = used.iter().flat_map(|&at| indices[at as usize]).collect();
            bodies.sort_unstable();
            bodies.dedup();
            assert_eq!(
                (bodies.len(), repeated),
                (2 * used.len(), &[lanes[0]; LANES][used.len()..])
            );
            seen.extend_from_slice(used);
        }
        seen.sort_unstable();
        assert!(seen.into_iter().eq(0..indices.len() as u32));
    }
}

#[test]
fn solving_by_colours_loses_no_write_and_writes_no_fixed_body() {
    let is_fixed = |body| body % 7 == 0;
    let mass = |body| Mass { is_dynamic: !is_fixed(body), ..Mass::default() };
    let masses: Vec<_> = (0..BODIES as u32).map(mass).collect();
    for (seed, workers) in [(5, Workers::default()), (12, spawn_workers(2)), (20, spawn_workers(5))]
    {
        let (indices, mut batches) = (graph(seed), Schedule::default());
        let [mut linear, mut angular] = [(); 2].map(|()| vec![Quad::default(); BODIES]);
        batches.build(&indices, BODIES, Masses { first_body: 0, masses: &masses });
        batches.solve(
            &workers,
            [&mut linear, &mut angular],
            |_| (),
            |(), run| count_constraints(run),
        );
        assert_counted(&linear, &indices, is_fixed);
    }
}

#[test]
fn a_schedule_does_not_depend_on_what_it_was_built_for_before() {
    let layout = |it: &Schedule| {
        let written: Vec<_> = it.indices().iter().flat_map(BatchIndices::written_bodies).collect();
        (it.lanes().to_vec(), written)
    };
    let (mut indices, mut reused) = (graph(4), Schedule::default());
    let (mut masses, mut body_count) = (vec![Mass { is_dynamic: true, ..Mass::default() }], BODIES);
    for change in 0..6 {
        match change {
            1 => masses[0].is_dynamic = false,
            2 => body_count = 64,
            3 => indices[700] = [5, 2_000],
            4 => indices.truncate(1_500),
            _ => {}
        }
        let mut fresh = Schedule::default();
        for schedule in [&mut fresh, &mut reused] {
            schedule.build(&indices, body_count, Masses { first_body: 0, masses: &masses });
        }
        assert_eq!(layout(&reused), layout(&fresh), "change {change}");
        let in_lanes =
            reused.constraint_lanes().iter().map(|&it| reused.lanes().as_flattened()[it as usize]);
        assert!(in_lanes.eq(0..indices.len() as u32));
    }
}

#[test]
fn solving_by_strips_loses_no_write() {
    for (seed, workers) in [(5, Workers::default()), (12, spawn_workers(2)), (20, spawn_workers(5))]
    {
        let (mut indices, mut strips) = (graph(seed), Strips::<(), 32>::default());
        indices.sort_unstable();
        let sources: Vec<_> = indices.chunks(if seed == 12 { 40 } else { 300 }).collect();
        strips.prepare(&workers, &sources, |indices, strip, ()| {
            let (first, second): (Vec<_>, Vec<_>) = indices.iter().map(|&[a, b]| (a, b)).unzip();
            dispatch!(SimdLevel::detect(), simd => strip.build(simd, [&first, &second]));
        });
        let [mut linear, mut angular] = [(); 2].map(|()| vec![Quad::default(); BODIES]);
        strips.solve(&workers, [&mut linear, &mut angular], |(), run| count_constraints(run));
        assert_counted(&linear, &indices, |_| false);
    }
}
