//! A valley with an arena in the middle. North and south of that, a lane runs between two ridges,
//! and a bridge crosses all three.

use physics::Vec2;

use super::Map;
use super::Terrain::{self, Ground, Rock, Swamp, Trees, Water};
use crate::grid::{Cell, Grid, center_of};

/// The size for 10,000 units, in metres. The features are laid out at this size.
const SIZE: Vec2 = Vec2::new(272.0, 152.0);

/// The distance from the middle of a lane to the crest of each ridge.
const RIDGE_OFFSET: f32 = 12.5;

/// How far the bridges are from the middle of the map, and half their width.
const BRIDGE_OFFSET: f32 = 42.0;
const BRIDGE_HALF_WIDTH: f32 = 6.0;

/// Ellipses, as centre and semi-axes from the middle of the map; the first to cover a cell wins.
/// Each is repeated, rotated by 180° about the middle, so that neither side is favoured.
const FEATURES: [(Terrain, [f32; 2], [f32; 2]); 13] = [
    (Rock, [-RIDGE_OFFSET, -41.0], [4.5, 14.0]),
    (Rock, [RIDGE_OFFSET, -52.0], [4.5, 25.0]),
    (Rock, [-104.0, -22.0], [4.0, 3.5]),
    (Rock, [-40.0, 22.0], [3.5, 3.0]),
    (Water, [36.0, -72.0], [24.0, 12.0]),
    (Water, [-104.0, 47.0], [17.0, 10.0]),
    (Trees, [-120.0, -60.0], [28.0, 19.0]),
    (Trees, [-66.0, -70.0], [26.0, 10.0]),
    (Trees, [-58.0, 68.0], [20.0, 10.0]),
    (Trees, [-130.0, 22.0], [11.0, 20.0]),
    (Trees, [-58.0, -24.0], [6.0, 4.5]),
    (Swamp, [30.0, -70.0], [40.0, 17.0]),
    (Swamp, [-100.0, 45.0], [26.0, 16.0]),
];

impl Map {
    /// The built-in map, at a size that suits `units`.
    pub fn builtin(units: u32) -> Self {
        let scale = (units as f32 / 10_000.0).sqrt().clamp(0.5, Self::MAX_SIDE as f32 / SIZE.x);
        let middle = (0.5 * SIZE * scale).as_ivec2();
        let half_deck = Vec2::new(RIDGE_OFFSET * scale + 6.0, BRIDGE_HALF_WIDTH * scale).as_ivec2();
        let offset = (BRIDGE_OFFSET * scale) as i32;

        let terrain = Grid::from_fn(2 * middle, |cell| {
            let point = center_of(cell - middle);
            let is_in_line = (point.y.abs() - offset as f32).abs() < half_deck.y as f32;
            let is_approach =
                (half_deck.x as f32..2.0 * half_deck.x as f32).contains(&point.x.abs());
            if is_in_line && is_approach { Ground } else { terrain_at(point / scale) }
        });
        let mut map = Self { terrain, bridges: Vec::new() };
        for y in [-offset, offset] {
            let corner = middle + Cell::new(0, y) - half_deck;
            map.add_bridge(corner, 2 * half_deck).expect("the bridges fit at every scale");
        }
        map
    }
}

fn terrain_at(point: Vec2) -> Terrain {
    let point = warp(point);
    let toward_rim = (point / (0.5 * SIZE - 4.0)).map(|x| (x * x) * (x * x));
    if toward_rim.length_squared() > 1.0 {
        return Rock;
    }
    let covers = |center: [f32; 2], semi_axes: [f32; 2]| {
        let offsets = [point, -point].map(|p| (p - Vec2::from(center)) / Vec2::from(semi_axes));
        offsets.iter().any(|offset| offset.length_squared() < 1.0)
    };
    let feature = FEATURES.iter().find(|&&(_, center, semi_axes)| covers(center, semi_axes));
    feature.map_or(Ground, |&(terrain, ..)| terrain)
}

/// Distorts the coordinates so that the ellipses look natural. Sine is an odd function, so the map
/// keeps its 180° symmetry.
fn warp(point: Vec2) -> Vec2 {
    let waves = |along: f32, across: f32| {
        1.8 * libm::sinf(0.13 * along + 0.05 * across)
            + 0.8 * libm::sinf(0.37 * along - 0.2 * across)
    };
    point + Vec2::new(waves(point.y, point.x), waves(point.x, point.y))
}
