//! The grid and the buckets against brute force.

use fastrand::Rng;

use super::*;
use crate::simd::SimdLevel;
use crate::spatial::Buckets;
use crate::tasks::Workers;
use crate::tasks::tests::spawn_workers;

const MARGIN: f32 = 0.02;

type TestCircle = (Vec2, f32, usize);

fn offset(rng: &mut Rng, reach: f32) -> Vec2 {
    (Vec2::new(rng.f32(), rng.f32()) - 0.5) * 2.0 * reach
}

/// Clumps near or far from each other, of like, mixed or wildly different sizes.
fn crowd(rng: &mut Rng) -> Vec<TestCircle> {
    let apart = [0.0, 30.0, 2_000.0, 100_000.0][rng.usize(..4)];
    let clumps: Vec<_> = (0..rng.usize(1..4)).map(|_| offset(rng, apart)).collect();
    let sizes = [&[0.5][..], &[0.3, 0.5, 0.9], &[0.05, 0.2, 0.4, 0.5, 0.5]][rng.usize(..3)];
    let shape = [Vec2::ONE, Vec2::new(20.0, 0.05), Vec2::new(0.05, 20.0)][rng.usize(..3)];
    (0..rng.usize(..400))
        .map(|item| {
            let center = clumps[rng.usize(..clumps.len())] + offset(rng, 12.0) * shape;
            let giant = sizes.len() > 1 && rng.u8(..60) == 0;
            let radius = if giant { 6.0 } else { sizes[rng.usize(..sizes.len())] };
            (center, radius, item)
        })
        .collect()
}

fn sorted<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut values: Vec<_> = values.collect();
    values.sort();
    values
}

fn inside(circles: &[TestCircle], aabb: Aabb) -> Vec<usize> {
    let overlapping = circles.iter().filter(|c| Aabb::around(c.0, c.1).overlaps(aabb));
    sorted(overlapping.map(|circle| circle.2))
}

#[test]
fn pairs_match_brute_force() {
    let mut total = 0;
    for seed in 0..300 {
        let circles = crowd(&mut Rng::with_seed(seed));
        let allowed = |a: usize, b: usize| seed % 2 == 0 || !(a + b).is_multiple_of(3);
        let touch = |a: &TestCircle, b: &TestCircle| a.0.distance(b.0) <= a.1 + b.1 + MARGIN;
        let expected = sorted(circles.iter().flat_map(|a| {
            let partners = circles[a.2 + 1..].iter().filter(|b| touch(a, b) && allowed(a.2, b.2));
            partners.map(|b| [a.2, b.2])
        }));
        total += expected.len();

        for level in SimdLevel::available() {
            let (mut grid, mut pairs) = (Grid::default(), PairList::default());
            grid.sort(&Workers::default(), level, MARGIN, circles.iter().copied());
            let item = |index: u32| grid.items()[index as usize];
            let (allows, heaps) = (|a, b| allowed(item(a), item(b)), &Heaps::default());
            let filter = (seed % 2 == 1).then_some(PairFilter { allows, heaps });
            let found = (0..grid.len()).step_by(70).flat_map(|start| {
                grid.find_pairs(
                    level,
                    start..grid.len().min(start + 70),
                    MARGIN,
                    filter,
                    &mut pairs,
                );
                pairs.iter().collect::<Vec<_>>()
            });
            let found = found.map(|[a, b]| [item(a).min(item(b)), item(a).max(item(b))]);
            assert_eq!(sorted(found), expected, "seed {seed} on {level}");
        }
    }
    assert!(total > 10_000);
}

#[test]
fn queries_stay_right_as_circles_move_and_go() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let mut grid = Grid::default();
        let mut newcomers = crowd(rng);
        for _ in 0..3 {
            grid.sort(
                &Workers::default(),
                SimdLevel::detect(),
                MARGIN,
                newcomers.drain(newcomers.len() / 2..),
            );
            for center in (0..grid.len()).take(30).map(|index| grid.center(index)) {
                let aabb = Aabb::new(center + offset(rng, 4.0), center + offset(rng, 4.0));
                let mut visited = Vec::new();
                dispatch!(SimdLevel::detect(), simd => grid.visit_by_eights(simd, aabb.into(), |found, count| {
                    visited.extend(found[..count].iter().map(|&index| index as usize));
                }));
                assert!(grid.query(aabb.into()).eq(visited));
            }
            for (x, y) in grid.centers_mut(16).1.flat_map(|[x, y]| x.iter_mut().zip(y)) {
                [*x, *y] = (Vec2::new(*x, *y) + offset(rng, 1.4)).into();
            }
            grid.add_drift(1.5);
            let mut circles = Vec::new();
            for index in 0..grid.len() {
                match rng.u8(..5) {
                    0 => grid.remove(index),
                    _ => {
                        circles.push((grid.center(index), grid.radius(index), grid.items()[index]))
                    }
                }
            }
            grid.trim_rows();
            for circle in circles.iter().take(30) {
                let aabb = Aabb::new(circle.0 + offset(rng, 4.0), circle.0 + offset(rng, 4.0));
                let found = grid.query(aabb.into()).map(|index| grid.items()[index]);
                assert_eq!(sorted(found), inside(&circles, aabb), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_sort_is_that_of_all_the_circles_however_few_have_moved() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let (mut grid, workers) = (Grid::default(), spawn_workers(1 + seed as usize % 3));
        for reach in [0.0, 0.05, 0.3, 0.05, 40.0, 0.05] {
            for (x, y) in grid.centers_mut(16).1.flat_map(|[x, y]| x.iter_mut().zip(y)) {
                [*x, *y] = (Vec2::new(*x, *y) + offset(rng, reach)).into();
            }
            let gone = rng.usize(..=grid.len())..grid.len().min(rng.usize(..5_000));
            (0..grid.len()).filter(|it| gone.contains(it) || rng.u8(..50) == 0).for_each(|index| {
                grid.remove(index);
            });
            let old =
                (0..grid.len()).map(|at| (grid.center(at), grid.radius(at), grid.items()[at]));
            let newcomers: Vec<_> = (0..rng.usize(..8)).flat_map(|_| crowd(rng)).collect();
            let all: Vec<_> = old.chain(newcomers.iter().copied()).collect();
            grid.sort(&workers, SimdLevel::detect(), MARGIN, newcomers.into_iter());

            let mut order: Vec<_> = (0..all.len()).filter(|&at| !all[at].1.is_nan()).collect();
            order.sort_by_key(|&at| {
                let class = grid.classes.partition_point(|class| class.max_radius < all[at].1);
                let cell = (all[at].0 - grid.origin) * grid.classes[class].cells_per_length;
                (class, cell.y as i32, cell.x as i32)
            });
            assert!(order.iter().map(|&at| at as u32).eq(grid.previous_indices().iter().copied()));
            let new =
                (0..grid.len()).map(|at| (grid.center(at), grid.radius(at), grid.items()[at]));
            assert!(order.iter().map(|&at| all[at]).eq(new), "seed {seed}");
        }
    }
}

#[test]
fn a_heap_on_one_point_has_pairs_in_proportion() {
    let (mut grid, mut pairs) = (Grid::default(), PairList::default());
    grid.sort(
        &Workers::default(),
        SimdLevel::detect(),
        MARGIN,
        (0..5_000).map(|item| (Vec2::ONE, 0.5, item)),
    );
    grid.find_pairs(
        SimdLevel::detect(),
        0..5_000,
        MARGIN,
        None::<PairFilter<fn(_, _) -> _>>,
        &mut pairs,
    );
    assert!((5_000..5_000 * 24).contains(&pairs.len()));
}

#[test]
fn bucket_queries_match_brute_force() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let mut buckets = Buckets::default();
        let mut circles = crowd(rng);
        let handles: Vec<_> = circles
            .iter()
            .map(|c| buckets.insert(c.0, c.1, c.2, crate::spatial::Tags::ALL))
            .collect();
        circles.retain(|circle| rng.bool() || buckets.remove(handles[circle.2]).item != circle.2);
        assert_eq!(buckets.len(), circles.len());
        for circle in circles.iter().take(30) {
            let aabb = Aabb::new(circle.0 + offset(rng, 4.0), circle.0 + offset(rng, 4.0));
            let found = buckets.query(aabb.into()).map(|member| member.item);
            assert_eq!(sorted(found), inside(&circles, aabb), "seed {seed}");
        }
    }
}
