//! Tile outlines and convex decomposition.

use std::f32::consts::TAU;

use physics::{Geometry, Rot, Vec2, outline};

use super::oracle::assert_near;
use super::random::Random;

fn edges(ring: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// How many times a loop runs anticlockwise round a point.
fn winding(ring: &[Vec2], point: Vec2) -> i32 {
    let crossing = |(a, b): (Vec2, Vec2)| {
        let is_left = (b - a).perp_dot(point - a) > 0.0;
        i32::from(a.y <= point.y && point.y < b.y && is_left)
            - i32::from(b.y <= point.y && point.y < a.y && !is_left)
    };
    edges(ring).map(crossing).sum()
}

fn area(ring: &[Vec2]) -> f32 {
    edges(ring).map(|(a, b)| 0.5 * a.perp_dot(b)).sum()
}

fn trace(rows: &[&str]) -> Vec<Vec<Vec2>> {
    outline::from_tiles(rows[0].len(), rows.len(), 1.0, |x, y| rows[y].as_bytes()[x] == b'#')
        .unwrap()
}

fn random_loops(seed: u64, side: usize) -> (Vec<bool>, Vec<Vec<Vec2>>) {
    let mut random = Random::new(seed);
    let share = random.range(0.2, 0.9);
    let tiles: Vec<_> = (0..side * side).map(|_| random.range(0.0, 1.0) < share).collect();
    let loops = outline::from_tiles(side, side, 1.0, |x, y| tiles[y * side + x]).unwrap();
    (tiles, loops)
}

#[test]
fn tile_outlines_wind_once_round_each_solid_tile_and_list_only_corners() {
    for seed in 0..200 {
        let (tiles, loops) = random_loops(seed, 12);
        for (index, &solid) in tiles.iter().enumerate() {
            let middle = Vec2::new((index % 12) as f32, (index / 12) as f32) + 0.5;
            assert_eq!(
                loops.iter().map(|ring| winding(ring, middle)).sum::<i32>(),
                i32::from(solid)
            );
        }
        let is_solid = |p: Vec2| {
            p.cmpgt(Vec2::ZERO).all()
                && p.cmplt(Vec2::splat(12.0)).all()
                && tiles[p.y as usize * 12 + p.x as usize]
        };
        for ring in &loops {
            for ((a, b), (_, c)) in edges(ring).zip(edges(ring).skip(1).chain(edges(ring))) {
                let half_step = 0.5 * (b - a).normalize();
                assert!(half_step.dot(c - b) == 0.0 && b != c);
                assert!(is_solid(a + half_step + half_step.perp()));
                assert!(!is_solid(a + half_step - half_step.perp()));
            }
        }
    }
}

#[test]
fn islands_holes_and_diagonal_neighbors_get_their_own_loops() {
    let areas = |rows: &[&str]| trace(rows).iter().map(|ring| area(ring)).collect::<Vec<_>>();
    assert_eq!(areas(&["#.", ".#"]), [1.0, 1.0]);
    assert_eq!(areas(&["#####", "#...#", "#.#.#", "#...#", "#####"]), [25.0, 1.0, -9.0]);
    assert_eq!(areas(&["..", ".."]), []);
    assert_eq!(areas(&[""]), []);
}

#[test]
fn large_solid_grid_is_one_square() {
    let loops = outline::from_tiles(2048, 2048, 0.5, |_, _| true).unwrap();
    assert_eq!(
        loops,
        [[[0.0, 0.0], [1024.0, 0.0], [1024.0, 1024.0], [0.0, 1024.0]].map(Vec2::from)]
    );
}

#[test]
fn bad_grids_are_refused() {
    for (side, tile_size) in [(usize::MAX, 1.0), (4, 0.0), (4, -1.0), (4, f32::NAN), (4, 1e8)] {
        assert!(outline::from_tiles(side, side, tile_size, |_, _| true).is_err());
    }
}

/// The pieces have the outline's area, and cover each point inside it once and no other.
fn assert_fills(ring: &[Vec2], reach: f32, random: &mut Random) -> usize {
    let pieces: Vec<_> = outline::decompose(ring).unwrap().iter().map(Geometry::from).collect();
    let total: f32 = pieces.iter().map(|piece| piece.mass_data(1.0).mass).sum();
    assert_near!(total / area(ring).abs(), 1.0, 1e-4, ring);
    for _ in 0..200 {
        let point = random.vector(reach);
        let covers = pieces.iter().filter(|piece| piece.contains_point(point)).count();
        assert_eq!(covers as i32, winding(ring, point).abs(), "{ring:?} {point}");
    }
    pieces.len()
}

#[test]
fn pieces_fill_a_star_that_runs_either_way() {
    let mut random = Random::new(70);
    for count in 3..120_u8 {
        let step = TAU / f32::from(count) * if count % 2 == 0 { 1.0 } else { -1.0 };
        let spoke =
            |index| random.range(0.5, 5.0) * Rot::from_angle(step * f32::from(index)).x_axis();
        let star: Vec<_> = (0..count).map(spoke).collect();
        assert!(assert_fills(&star, 5.0, &mut random) <= usize::from(count) - 2);
    }
}

#[test]
fn pieces_fill_outlines_with_many_corners_in_line() {
    let mut random = Random::new(71);
    for ring in (0..200).flat_map(|seed| random_loops(seed, 10).1) {
        let touches_itself = (1..ring.len()).any(|index| ring[..index].contains(&ring[index]));
        if touches_itself {
            assert!(outline::decompose(&ring).is_err());
        } else {
            assert_fills(&ring, 10.0, &mut random);
        }
    }
}

#[test]
fn convex_outline_is_split_only_if_it_has_too_many_corners() {
    let mut random = Random::new(72);
    let regular = |count: u8| -> Vec<_> {
        (0..=count)
            .map(|i| Rot::from_angle(TAU * f32::from(i % count) / f32::from(count)).x_axis())
            .collect()
    };
    assert_eq!(assert_fills(&regular(8), 1.0, &mut random), 1);
    assert_eq!(assert_fills(&regular(9), 1.0, &mut random), 2);
}

#[test]
fn outlines_that_cross_themselves_or_have_no_area_are_refused() {
    let outlines: [(&[[f32; 2]], &str); 5] = [
        (&[[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]], "meets itself"),
        (&[[0.0, 0.0], [2.0, 0.0], [5.0, 5.0], [2.0, 0.0], [0.0, 2.0]], "meets itself"),
        (&[[0.0, 0.0], [1.0, 1.0], [3.0, 3.0]], "no area"),
        (&[], "no area"),
        (&[[0.0, 0.0], [1.0, 0.0], [0.0, f32::NAN]], "NaN"),
    ];
    for (points, cause) in outlines {
        let points: Vec<Vec2> = points.iter().map(|&point| point.into()).collect();
        let message = outline::decompose(&points).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn points_that_nearly_repeat_are_welded_on_whichever_side_they_fall() {
    let notched = [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [1.0, 1.0], [0.0, 2.0]].map(Vec2::from);
    for (turn, miss) in (0..16).flat_map(|turn| [1.4e-6, 1e-4, 1e-3].map(|miss| (turn, miss))) {
        let miss = miss * Rot::from_angle(TAU * turn as f32 / 16.0).x_axis();
        for (index, repeated) in [(5, 0), (3, 2), (4, 3)] {
            let mut ring = notched.to_vec();
            ring.insert(index, notched[repeated] + miss);
            let pieces = outline::decompose(&ring).unwrap();
            assert_eq!(pieces.iter().map(|it| area(it.vertices())).sum::<f32>(), 3.0);
        }
    }
}
