//! Shortest paths to one goal from every tile of a map.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use physics::Vec2;

use crate::tiles::{Tile, TileMap};

/// The offset of each neighbour of a tile, and the cost of stepping to it. 7 / 5 approximates √2.
const STEPS: [(Tile, u32); 8] = [
    ([1, 0], 5),
    ([0, 1], 5),
    ([-1, 0], 5),
    ([0, -1], 5),
    ([1, 1], 7),
    ([-1, 1], 7),
    ([-1, -1], 7),
    ([1, -1], 7),
];

/// A map of 1 m tiles, with the direction of the shortest path to a goal in each.
///
/// Paths keep no clearance from walls, so the units that follow them slide along walls and corners.
#[derive(Clone, Debug, PartialEq)]
pub struct FlowField {
    map: TileMap,
    /// By tile index. Zero in rock and at the goal.
    directions: Vec<Vec2>,
    /// The cost of the path to the goal, by tile index. `u32::MAX` where there is none.
    costs: Vec<u32>,
}

impl FlowField {
    /// Runs Dijkstra's algorithm from `goal`. A diagonal step needs floor on both of its sides.
    pub(crate) fn new(map: TileMap, goal: Tile) -> Self {
        let count = (map.side() * map.side()) as usize;
        let (mut directions, mut costs) = (vec![Vec2::ZERO; count], vec![u32::MAX; count]);
        let index = |tile| map.index(tile).expect("floor is on the map");
        costs[index(goal)] = 0;
        let mut frontier = BinaryHeap::from([Reverse((0, goal))]);
        while let Some(Reverse((cost, [x, y]))) = frontier.pop() {
            if cost > costs[index([x, y])] {
                continue;
            }
            for ([dx, dy], step_cost) in STEPS {
                let next = [x + dx, y + dy];
                let is_open = [next, [x + dx, y], [x, y + dy]].iter().all(|&it| map.is_floor(it));
                if is_open && cost + step_cost < costs[index(next)] {
                    costs[index(next)] = cost + step_cost;
                    directions[index(next)] = Vec2::new(-dx as f32, -dy as f32).normalize();
                    frontier.push(Reverse((cost + step_cost, next)));
                }
            }
        }
        Self { map, directions, costs }
    }

    /// The unit vector to follow at `point`. It is zero in the goal's tile and inside walls.
    #[inline]
    pub fn direction(&self, point: Vec2) -> Vec2 {
        self.map.index_at(point).map_or(Vec2::ZERO, |index| self.directions[index])
    }

    /// The cost of the path from `point` to the goal, at 5 a metre, if there is a path.
    pub(crate) fn cost(&self, point: Vec2) -> Option<u32> {
        Some(self.costs[self.map.index_at(point)?]).filter(|&cost| cost != u32::MAX)
    }

    pub(crate) fn map(&self) -> &TileMap {
        &self.map
    }
}
