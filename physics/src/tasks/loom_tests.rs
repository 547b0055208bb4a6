//! Model checks of the workers' protocols, which `.ci/races` runs.
//!
//! `loom` repeats each test for the possible interleavings of its threads, and for the stale values
//! that the memory orderings allow a load to return. It fails if two accesses to a [`Counter`] are
//! not ordered by synchronisation.

#![expect(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use super::{DisjointMut, Helper, Shared, Workers};

/// A number with no synchronisation of its own, like a body's state in the solver.
#[derive(Default)]
struct Counter(loom::cell::Cell<u32>);

// SAFETY: loom runs one thread at a time, and panics at an access that would be a data race.
unsafe impl Sync for Counter {}

impl Counter {
    fn increment(&self) {
        self.0.set(self.0.get() + 1);
    }
}

/// Checks `test` in the schedules that interrupt a running thread at most `preemptions` times.
fn model(helpers: usize, preemptions: usize, test: impl Fn(&Workers) + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(preemptions);
    builder.check(move || test(&Workers::start(&Arc::new(Shared::new(helpers + 1)), spawn)));
}

fn spawn(helper: Helper) {
    loom::thread::spawn(|| helper.run());
}

fn shared(workers: &Workers) -> &Shared {
    workers.shared.as_ref().unwrap()
}

/// Runs stages that increment each counter, and checks the counters after each. It calls `run`
/// directly, because the mutexes of `map` would hide a missing ordering or a part claimed twice.
fn count_in_stages<const PARTS: usize>(workers: &Workers, stages: u32) {
    let counters: [Counter; PARTS] = std::array::from_fn(|_| Counter::default());
    for stage in 1..=stages {
        shared(workers).run(PARTS, &|part| counters[part].increment());
        assert!(counters.iter().all(|counter| counter.0.get() == stage));
    }
}

#[test]
fn a_job_runs_only_during_its_broadcast() {
    model(1, 4, |workers| {
        let counters = [Counter::default(), Counter::default()];
        let job = |worker: usize| counters[worker].increment();
        for _ in 0..2 {
            counters.iter().for_each(Counter::increment);
            shared(workers).job_slot.broadcast(&job);
        }
        counters.iter().for_each(Counter::increment);
    });
}

#[test]
fn a_broadcast_that_unwinds_waits_for_its_helper() {
    model(1, 4, |workers| {
        let counter = Counter::default();
        let job =
            |worker| if worker == 0 { resume_unwind(Box::new(())) } else { counter.increment() };
        let broadcast = AssertUnwindSafe(|| shared(workers).job_slot.broadcast(&job));
        assert!(catch_unwind(broadcast).is_err());
        counter.increment();
    });
}

#[test]
fn the_panic_of_a_helper_is_never_lost() {
    model(1, 4, |workers| {
        let panics = Counter::default();
        let job = |worker| {
            if worker == 1 {
                panics.increment();
                resume_unwind(Box::new(()));
            }
        };
        let broadcast = AssertUnwindSafe(|| shared(workers).job_slot.broadcast(&job));
        assert_eq!(catch_unwind(broadcast).is_err(), panics.0.get() > 0);
    });
}

#[test]
fn two_workers_claim_each_part_once_in_each_stage() {
    model(1, 3, |workers| count_in_stages::<3>(workers, 2));
}

#[test]
fn three_workers_claim_each_part_once() {
    model(2, 2, |workers| count_in_stages::<3>(workers, 1));
}

#[test]
fn a_helper_that_outlives_its_step_does_not_race_with_the_next() {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(2);
    builder.check(|| {
        let shared = Arc::new(Shared::new(2));
        (0..2).for_each(|_| count_in_stages::<2>(&Workers::start(&shared, spawn), 1));
    });
}

#[test]
fn results_are_merged_in_the_order_of_the_parts() {
    model(1, 3, |workers| {
        let mut results = Vec::new();
        workers.map(0..3, |part| 10 * part, |result| results.push(result));
        assert_eq!(results, [0, 10, 20]);
    });
}

#[test]
fn disjoint_views_never_race() {
    model(1, 3, |workers| {
        let mut counters: [Counter; 5] = Default::default();
        let views = DisjointMut::split(workers, &mut counters, &[4_u32, 0, 3, 1], 2);
        workers.each(views, |view| (0..2).for_each(|index| view[index].increment()));
        assert_eq!(counters.map(|counter| counter.0.get()), [1, 1, 0, 1, 1]);
    });
}

#[test]
fn workers_find_a_key_that_is_repeated_in_another_part() {
    // Enough keys that the check is split in two, and unsorted so that it is not skipped.
    const LEN: u32 = super::keys::MIN_KEYS_PER_PART as u32 + 1;
    for (last, are_distinct) in [(0, true), (LEN - 1, false)] {
        let keys: Vec<u32> = (1..LEN).rev().chain([last]).collect();
        model(1, 2, move |workers| {
            assert_eq!(super::keys::are_distinct(workers, &keys, LEN as usize), are_distinct);
        });
    }
}
