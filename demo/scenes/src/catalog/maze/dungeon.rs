//! Generates a dungeon: a grid of rooms of several shapes, joined by corridors.

use fastrand::Rng;

use crate::tiles::{Tile, TileMap, rectangle, square};

/// The side of the square block that holds one room, in tiles.
const BLOCK: i32 = 44;
/// How far a room's centre may be from its block's on each axis, in tiles.
const MAX_OFFSET: i32 = 5;

/// A map of `rooms_per_side` squared rooms whose floor is connected, and a floor tile in a room
/// near its middle.
pub fn generate(rooms_per_side: usize, rng: &mut Rng) -> (TileMap, Tile) {
    let side = rooms_per_side as i32;
    let mut map = TileMap::solid(side * BLOCK);
    let centers: Vec<Tile> = square([0, 0], side)
        .map(|block| block.map(|it| it * BLOCK + BLOCK / 2 + rng.i32(-MAX_OFFSET..=MAX_OFFSET)))
        .collect();
    for &center in &centers {
        match rng.u32(0..3) {
            0 => carve_hall(&mut map, center, rng),
            1 => carve_octagon(&mut map, center, rng),
            _ => carve_cave(&mut map, center, rng),
        }
    }
    for [a, b] in connections(rooms_per_side, rng) {
        carve_corridor(&mut map, centers[a], centers[b], rng);
    }
    // Corridors end at the rooms' centres, so those are floor even in a hall with pillars.
    (map, centers[rooms_per_side / 2 * (rooms_per_side + 1)])
}

/// A rectangle with a grid of 2 m pillars, 5 m from each other and from the walls.
fn carve_hall(map: &mut TileMap, [x, y]: Tile, rng: &mut Rng) {
    const AISLE: i32 = 5;
    const PITCH: i32 = AISLE + 2;
    let size = [(); 2].map(|()| AISLE + PITCH * rng.i32(2..=3));
    let tiles = rectangle([0, 0], size).filter(|tile| tile.iter().any(|it| it % PITCH < AISLE));
    map.carve(tiles.map(|[column, row]| [x - size[0] / 2 + column, y - size[1] / 2 + row]));
}

/// A rectangle with its corners cut off at 45°.
fn carve_octagon(map: &mut TileMap, [x, y]: Tile, rng: &mut Rng) {
    let [half_width, half_height] = [(); 2].map(|()| rng.i32(9..=14));
    let limit = half_width + half_height - rng.i32(3..=7);
    let tiles = rectangle([-half_width, -half_height], [2 * half_width + 1, 2 * half_height + 1]);
    let tiles = tiles.filter(|[dx, dy]| dx.abs() + dy.abs() <= limit);
    map.carve(tiles.map(|[dx, dy]| [x + dx, y + dy]));
}

/// A union of circles, each of which overlaps the one at the centre.
fn carve_cave(map: &mut TileMap, center: Tile, rng: &mut Rng) {
    let mut carve_circle = |[x, y]: Tile, radius: i32| {
        let tiles = square([-radius, -radius], 2 * radius + 1);
        let tiles = tiles.filter(|[dx, dy]| dx * dx + dy * dy <= radius * (radius + 1));
        map.carve(tiles.map(|[dx, dy]| [x + dx, y + dy]));
    };
    carve_circle(center, 9);
    for _ in 0..8 {
        carve_circle(center.map(|it| it + rng.i32(-8..=8)), rng.i32(5..=7));
    }
}

/// The pairs of neighbouring rooms to join: a random spanning tree by Kruskal's algorithm, and a
/// quarter of the other pairs, which make cycles.
fn connections(side: usize, rng: &mut Rng) -> Vec<[usize; 2]> {
    let count = side * side;
    let across = (0..count).filter(|room| room % side + 1 < side).map(|room| [room, room + 1]);
    let up = (0..count - side).map(|room| [room, room + side]);
    // Sorted by random keys, as `Rng::shuffle` draws `usize`s, which differ between platforms.
    let mut pairs: Vec<_> = across.chain(up).map(|pair| (rng.u32(..), pair)).collect();
    pairs.sort_unstable();

    let mut components: Vec<_> = (0..count).collect();
    let pairs = pairs.into_iter().map(|(_, pair)| pair).filter(|pair| {
        let [a, b] = pair.map(|room| components[room]);
        components.iter_mut().filter(|it| **it == b).for_each(|it| *it = a);
        a != b || rng.u32(0..4) == 0
    });
    pairs.collect()
}

/// A corridor 4 to 10 m wide. It either follows the axes, with two right-angled bends, or slants,
/// with one bend and stepped walls.
fn carve_corridor(map: &mut TileMap, from: Tile, to: Tile, rng: &mut Rng) {
    let along = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
    let mut middle = [0, 1].map(|axis| (from[axis] + to[axis]) / 2);
    let (path, brush) = if rng.u32(0..3) == 0 {
        let [first, second] = [from, to].map(|mut bend| {
            bend[along] = middle[along];
            bend
        });
        (vec![from, first, second, to], rng.i32(4..=10))
    } else {
        middle[1 - along] += rng.i32(5..=11) * if rng.u32(0..2) == 0 { 1 } else { -1 };
        // At 45°, a square brush of side `s` clears a width of (s − 1) · √2.
        (vec![from, middle, to], rng.i32(4..=8))
    };
    for leg in path.windows(2) {
        let delta = [0, 1].map(|axis| leg[1][axis] - leg[0][axis]);
        let steps = delta[0].abs().max(delta[1].abs()).max(1);
        for step in 0..=steps {
            let corner = [0, 1].map(|axis| leg[0][axis] + delta[axis] * step / steps - brush / 2);
            map.carve(square(corner, brush));
        }
    }
}
