//! Paths against geometry and brute force, with no world.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use physics::glam::IVec2;
use physics::{Levels, Vec2};
use throng_nav::{Navigator, OrderDef, Path, Terrain, Tile};

use crate::support::hills;

fn navigator(width: usize, height: usize, is_solid: impl FnMut(usize, usize) -> bool) -> Navigator {
    Navigator::new(Terrain::from_tiles(width, height, 1.0, is_solid).unwrap())
}

fn path(navigator: &Navigator, from: impl Into<Vec2>, to: impl Into<Vec2>, radius: f32) -> Path {
    navigator.find_path(&OrderDef::new(to), from, Levels::GROUND, radius).unwrap()
}

fn end(path: &Path) -> Vec2 {
    *path.points.last().unwrap()
}

/// The y at which a path first crosses a vertical line.
fn crossing(path: &Path, x: f32) -> f32 {
    let pair = path.points.windows(2).find(|pair| (pair[0].x < x) != (pair[1].x < x)).unwrap();
    pair[0].lerp(pair[1], (x - pair[0].x) / (pair[1].x - pair[0].x)).y
}

/// The length of the shortest way in eight directions from each tile to `goal`, in thousandths, for a
/// square of `side` tiles whose first tile is there.
fn dijkstra(terrain: &Terrain, side: i32, goal: IVec2) -> impl Fn(IVec2) -> Option<u32> {
    let is_open =
        |at: IVec2| terrain.tile(0, at.x as usize, at.y as usize).is_ok_and(|tile| !tile.is_solid);
    let fits =
        |at: IVec2| (0..side * side).all(|it| is_open(at + IVec2::new(it % side, it / side)));
    let index = |at: IVec2| at.y as usize * terrain.width() + at.x as usize;
    let mut lengths = vec![None; terrain.width() * terrain.height()];
    let mut open = BinaryHeap::from_iter(fits(goal).then_some(Reverse((0, goal.to_array()))));
    while let Some(Reverse((length, at))) = open.pop() {
        let at = IVec2::from(at);
        if lengths[index(at)].is_none() {
            lengths[index(at)] = Some(length);
            for step in (0..9).map(|it| IVec2::new(it % 3 - 1, it / 3 - 1)) {
                if [step, step.with_x(0), step.with_y(0)].into_iter().all(|it| fits(at + it)) {
                    open.push(Reverse((
                        length + (1e3 * step.as_vec2().length()) as u32,
                        (at + step).to_array(),
                    )));
                }
            }
        }
    }
    move |at| lengths[index(at)]
}

/// Checks that paths reach the goals that brute force does and no others, and returns their lengths over
/// its lengths.
pub fn compare_with_dijkstra(
    navigator: &Navigator,
    side: i32,
    random: &mut fastrand::Rng,
) -> Vec<f32> {
    let terrain = navigator.terrain();
    let mut place = || loop {
        let at = IVec2::new(
            random.i32(0..terrain.width() as i32),
            random.i32(0..terrain.height() as i32),
        );
        let is_open = |at: IVec2| {
            terrain.tile(0, at.x as usize, at.y as usize).is_ok_and(|tile| !tile.is_solid)
        };
        if (0..side * side).all(|it| is_open(at + IVec2::new(it % side, it / side))) {
            break (at, at.as_vec2() + 0.5 * side as f32);
        }
    };
    let ((goal_tile, goal), mut ratios) = (place(), Vec::new());
    let length_from = dijkstra(terrain, side, goal_tile);
    for (tile, start) in (0..12).map(|_| place()) {
        let (path, expected) = (path(navigator, start, goal, 0.5 * side as f32), length_from(tile));
        assert_eq!(path.reaches_goal, expected.is_some(), "from {start} to {goal}, {side} wide");
        assert!(
            !path.reaches_goal || end(&path).distance(goal) < 0.01,
            "{} is not {goal}",
            end(&path)
        );
        ratios.extend(expected.filter(|&it| it > 20_000).map(|it| 1e3 * path.length() / it as f32));
    }
    ratios
}

#[test]
fn on_open_ground_a_path_is_straight() {
    let (navigator, mut random) = (navigator(300, 300, |_, _| false), fastrand::Rng::with_seed(1));
    for _ in 0..200 {
        let [from, to] = [0; 2].map(|_| 3.0 + 294.0 * Vec2::new(random.f32(), random.f32()));
        let length = path(&navigator, from, to, 0.5).length();
        assert!(length < 1.005 * from.distance(to) + 0.1, "{length} m from {from} to {to}");
    }
}

#[test]
fn paths_agree_with_brute_force_among_hills_and_in_clutter() {
    let (mut random, mut ratios) = (fastrand::Rng::with_seed(2), Vec::new());
    for seed in 0..24 {
        let (hills, density) =
            (hills(seed, 8.0 + seed as f32), [0.0, 0.01, 0.08][seed as usize % 3]);
        let navigator =
            navigator(131, 97, |x, y| hills(x as f32, y as f32) || random.f32() < density);
        ratios
            .extend((1..=3).flat_map(|side| compare_with_dijkstra(&navigator, side, &mut random)));
    }
    // Eight directions are up to 8.3% longer than any angle.
    let mean = ratios.iter().sum::<f32>() / ratios.len() as f32;
    ratios.sort_by(f32::total_cmp);
    let [least, most] = [ratios[0], ratios[ratios.len() - 1]];
    assert!(
        ratios.len() > 300 && mean < 1.0 && least > 0.85 && most < 1.25,
        "{least} to {most}, {mean} on average"
    );
}

#[test]
fn a_maze_is_solved() {
    // A binary-tree maze: each cell opens to the east or to the north.
    let opens_east = |x: usize, y: usize| {
        y == 118 || x < 118 && fastrand::Rng::with_seed((x * 1000 + y) as u64).bool()
    };
    let navigator = navigator(119, 119, |x, y| match (x % 2, y % 2) {
        (0, 0) => false,
        (1, 0) => !opens_east(x - 1, y),
        (0, 1) => opens_east(x, y - 1),
        _ => true,
    });
    let ratios = compare_with_dijkstra(&navigator, 1, &mut fastrand::Rng::with_seed(3));
    assert!(ratios.len() > 8 && ratios.iter().all(|&it| it < 1.01), "{ratios:?}");
}

#[test]
fn each_size_takes_the_nearest_gap_that_it_fits() {
    // Gaps of 1 to 4 tiles, ever farther from the straight line.
    let gaps = [10..11, 20..22, 30..33, 40..44];
    let navigator = navigator(60, 50, |x, y| x == 30 && !gaps.iter().any(|gap| gap.contains(&y)));
    for (radius, gap) in [(0.1, 0), (0.5, 0), (0.51, 1), (1.0, 1), (1.3, 2), (1.99, 3)] {
        let y = crossing(&path(&navigator, [10.0, 10.5], [50.0, 10.5], radius), 30.5);
        assert!(gaps[gap].contains(&(y as usize)), "a radius of {radius} crosses at {y}");
    }
    assert!(!path(&navigator, [10.0, 10.5], [50.0, 10.5], 2.1).reaches_goal);
}

#[test]
fn a_wide_circle_passes_a_diagonal_gap_that_its_square_would_not() {
    // Two blocks whose corners are 18 tiles apart on each axis, and so 25.5 in all.
    let navigator = navigator(120, 120, |x, y| x < 51 && y < 51 || x >= 69 && y >= 69);
    assert!(path(&navigator, [20.0, 100.0], [100.0, 20.0], 11.0).reaches_goal);
    assert!(!path(&navigator, [20.0, 100.0], [100.0, 20.0], 13.0).reaches_goal);
}

#[test]
fn a_costly_patch_is_crossed_only_if_that_is_cheaper() {
    // Straight across is 60 + 20 × cost. The way round the end is about 110.
    for (cost, goes_round) in [(2, false), (4, true), (255, true)] {
        let mut navigator = navigator(100, 100, |_, _| false);
        for (x, y) in (40..60).flat_map(|x| (0..70).map(move |y| (x, y))) {
            navigator.set_tile(0, x, y, Tile::OPEN.cost(cost)).unwrap();
        }
        let y = crossing(&path(&navigator, [10.0, 35.0], [90.0, 35.0], 0.5), 50.0);
        assert!(
            if goes_round { (70.0..74.0).contains(&y) } else { (y - 35.0).abs() < 4.0 },
            "{cost}: {y}"
        );
    }
}

#[test]
fn a_road_is_followed_through_rough_ground() {
    let mut terrain = Terrain::from_tiles(120, 80, 1.0, |_, _| false).unwrap();
    for (x, y) in (0..120).flat_map(|x| (0..80).map(move |y| (x, y))) {
        terrain
            .set_tile(0, x, y, Tile::OPEN.cost(if (50..53).contains(&y) { 1 } else { 5 }))
            .unwrap();
    }
    let path = path(&Navigator::new(terrain), [10.0, 30.0], [110.0, 30.0], 0.5);
    assert!(
        [30.0, 60.0, 90.0].iter().all(|&x| (50.0..53.0).contains(&crossing(&path, x))),
        "{path:?}"
    );
}

#[test]
fn an_unreachable_goal_gives_the_nearest_place() {
    // A closed ring round (70, 30), a block round (30, 30), and a block that is many sectors wide.
    let is_ring = |x: usize, y: usize| x.abs_diff(70).max(y.abs_diff(30)) == 10;
    let is_block = |x: usize, y: usize| x.abs_diff(30).max(y.abs_diff(30)) <= 3 || x >= 100;
    let navigator = navigator(300, 60, |x, y| is_ring(x, y) || is_block(x, y));
    for (goal, nearest) in [
        ([77.5, 30.5], [81.5, 30.5]),
        ([30.5, 32.5], [30.5, 34.5]),
        ([280.0, 7.5], [99.5, 7.5]),
        ([-1e9, 50.5], [0.5, 50.5]),
    ] {
        let path = path(&navigator, [5.0, 5.0], goal, 0.5);
        let excess = end(&path).distance(goal.into()) - Vec2::from(nearest).distance(goal.into());
        assert!(!path.reaches_goal && excess.abs() < 0.3, "{goal:?} gives {}", end(&path));
    }
    assert!(
        end(&path(&navigator, [70.0, 30.0], [5.0, 30.5], 0.5)).distance(Vec2::new(61.5, 30.5))
            < 6.0
    );
}

#[test]
fn of_several_goals_the_nearest_on_foot_is_taken() {
    let navigator = navigator(100, 100, |x, y| x == 50 && y < 90);
    let goals = [[55.0, 10.0], [5.0, 60.0], [95.0, 95.0]].map(Vec2::from);
    for (from, goal) in [([45.0, 10.0], 1), ([80.0, 20.0], 0), ([70.0, 80.0], 2), ([20.0, 95.0], 1)]
    {
        let path =
            navigator.find_path(&OrderDef::nearest_of(goals), from, Levels::GROUND, 0.5).unwrap();
        assert!(end(&path).distance(goals[goal]) < 0.01, "from {from:?} to {}", end(&path));
    }
}

#[test]
fn the_least_terrains_work() {
    assert!(path(&navigator(1, 1, |_, _| false), [0.1, 0.1], [0.6, 0.6], 0.2).reaches_goal);
    assert!(!path(&navigator(1, 1, |_, _| false), [0.5, 0.5], [0.6, 0.6], 3.0).reaches_goal);
    assert!(!path(&navigator(40, 40, |_, _| true), [5.0, 5.0], [30.0, 30.0], 0.5).reaches_goal);
    assert!(path(&navigator(500, 1, |_, _| false), [0.5, 0.5], [499.5, 0.5], 0.5).reaches_goal);
}
