//! Tests on real threads, with more workers than the machine may have cores.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Barrier;

use super::*;

/// The calling thread, and `count − 1` new helper threads.
pub(crate) fn spawn_workers(count: usize) -> Workers {
    Workers::start(&Arc::new(Shared::new(count)), |helper| {
        drop(std::thread::spawn(|| helper.run()))
    })
}

#[test]
fn every_part_is_done_once_and_results_keep_their_order() {
    for workers in [Workers::default(), spawn_workers(2), spawn_workers(7)] {
        for len in (0..40).chain([255, 256, 257, 600]) {
            let (mut counts, mut order) = (vec![0; len], Vec::new());
            let count = |(index, count): (usize, &mut u32)| {
                *count += 1;
                index
            };
            workers.map(counts.iter_mut().enumerate(), count, |index| order.push(index));
            assert_eq!(counts, vec![1; len]);
            assert!(order.into_iter().eq(0..len));
        }
    }
}

#[test]
fn a_panic_on_either_thread_reaches_the_caller() {
    let (workers, caller) = (spawn_workers(2), std::thread::current().id());
    for on_caller in [false, true] {
        let both_at_work = Barrier::new(2);
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            workers.each(0..2, |_| {
                both_at_work.wait();
                assert!((std::thread::current().id() == caller) != on_caller, "in a hook");
            });
        }));
        assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"in a hook"));
    }
}

#[test]
fn a_helper_that_starts_inside_a_stage_does_not_hang_it() {
    let queue = Mutex::new(Vec::new());
    let workers = Workers::start(&Arc::new(Shared::new(2)), |it| queue.lock().unwrap().push(it));
    let mut done = [false; 2];
    workers.each(&mut done, |done| {
        let waiting = queue.lock().unwrap().pop();
        if let Some(helper) = waiting {
            helper.run();
        }
        *done = true;
    });
    assert_eq!(done, [true; 2]);
}

#[test]
fn one_step_at_a_time_has_the_helpers() {
    let (shared, queue) = (Arc::new(Shared::new(2)), Mutex::new(Vec::new()));
    let start = || Workers::start(&shared, |helper| queue.lock().unwrap().push(helper));
    let first = start();
    assert_eq!((first.count(), start().count()), (2, 1));
    drop(first);
    assert_eq!(start().count(), 2);
}

#[test]
fn collected_lists_keep_their_order_and_nothing_of_the_last_stage() {
    let workers = spawn_workers(3);
    for len in [300, 7, 0, 40] {
        let mut found = Vec::new();
        workers.collect(0..len, &mut found, |part, found| found.extend([2 * part, 2 * part + 1]));
        assert!(found.into_iter().eq(0..2 * len));
    }
}

#[test]
fn keys_are_checked_again_after_a_change_and_for_more_values() {
    let (workers, mut keys) = (spawn_workers(2), Keys::default());
    keys.extend([3_u32, 1, 9, 9]);
    assert!(keys.list().are_distinct(&workers, 5));
    assert!(!keys.list().are_distinct(&workers, 10));
    keys[0] = 1;
    assert!(!keys.list().are_distinct(&workers, 5));
}

#[test]
fn disjoint_views_reach_the_values_that_their_keys_name() {
    let (workers, mut values) = (spawn_workers(3), vec![0; 1000]);
    let keys: Vec<u32> = (0..500).map(|index| index * 7 % 1000).collect();
    workers.each(DisjointMut::split(&workers, &mut values, &keys, 16), |mut view| {
        (0..view.keys().len()).for_each(|index| view[index] += view.keys()[index] + 1);
    });
    for (slot, value) in (0..).zip(values) {
        assert_eq!(value, if keys.contains(&slot) { slot + 1 } else { 0 });
    }
}

#[test]
#[should_panic(expected = "two keys name one value")]
fn disjoint_views_never_overlap() {
    let _ = DisjointMut::split(&spawn_workers(2), &mut [0; 4], &[1_u32, 2, 3, 1], 2);
}

#[test]
#[should_panic(expected = "two keys name one value")]
fn disjoint_views_never_overlap_when_workers_check_their_keys_in_parts() {
    let keys: Vec<u32> = (1..10_000).rev().chain([9_999]).collect();
    let _ = DisjointMut::split(&spawn_workers(2), &mut [0; 10_000], &keys, 1_000);
}
