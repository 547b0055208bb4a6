//! The places that a route leads to: its goals, or the nearest that units can get to them.

use physics::Vec2;
use physics::glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{Planner, Query};
use crate::graph::RegionId;
use crate::math::{min, square_of};
use crate::terrain::{SECTOR_TILES, SIDE, offset_in_sector};
use crate::wire;

/// Every node that is at most this much farther from a goal than the nearest one stands in for it
/// too. A unit then stops at whichever side of a building it comes to. In nodes.
const TIE_DISTANCE: f32 = 0.25;

/// How far from a goal that is not passable the first search for a target looks, in nodes.
const REACHES: [i32; 3] = [SIDE / 4, SIDE, 4 * SIDE];

/// A passable node that a route ends at.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Target {
    pub region: RegionId,
    /// The point of that node's square that is nearest to the goal, in node space.
    #[serde(with = "wire::point")]
    pub point: Vec2,
    /// Whether a unit here is at the goal, and not just as near as it can get.
    pub is_goal: bool,
    /// Whether the goal is on solid ground, and this node is at the edge of that ground.
    pub is_at_edge: bool,
}

impl Target {
    pub fn node(&self) -> IVec2 {
        square_of(self.point)
    }
}

impl Planner<'_> {
    /// The passable nodes nearest to a goal, in metres, in the regions that `accept` passes. There
    /// are none if no such node is within a few sectors.
    pub(super) fn targets_near(
        &mut self,
        goal: Vec2,
        query: &Query<'_>,
        accept: impl Fn(RegionId) -> bool,
    ) -> Vec<Target> {
        let (terrain, profile) = (self.terrain, self.graph.profile);
        let is_open = |layer| !terrain.tile_at(layer, terrain.tile_under(goal)).is_solid;
        let layers = (0..terrain.layers().len())
            .filter(|&it| terrain.layers()[it].intersects(query.goal_levels));
        let layer = layers.clone().rfind(|&it| is_open(it)).or(layers.min()).unwrap_or(0);
        let point = profile.to_node_space(terrain, goal);
        let node = self.graph.node(terrain, layer, square_of(point), self.budget);
        if let Some(node) = node.filter(|node| accept(node.region)) {
            return vec![Target { region: node.region, point, is_goal: true, is_at_edge: false }];
        }

        let point = self.onto_the_grid(goal);
        for reach in REACHES {
            let (at, mut regions) = (point.as_ivec2(), Vec::new());
            for sector in terrain.sectors_between(layer, at - reach, at + reach) {
                self.graph.build_regions(terrain, sector, self.budget);
                regions.extend(self.graph.regions_in(sector).filter(|&it| accept(it)));
            }
            let mut targets = self.nearest_targets(&regions, &[goal]);
            if targets.first().is_some_and(|it| it.point.distance(point) < reach as f32) {
                for target in &mut targets {
                    let middle = profile.to_world(terrain, target.node().as_vec2() + 0.5);
                    if is_open(layer) {
                        // The goal is reached once the unit covers it, or nearly so.
                        target.is_goal = target.point.distance(point)
                            <= f32::from(profile.footprint)
                            && terrain.is_clear(layer, middle, goal);
                    } else {
                        target.is_at_edge = self.is_at_edge(layer, middle, goal);
                        target.is_goal = target.is_at_edge && query.accepts_edges;
                    }
                }
                return targets;
            }
        }
        Vec::new()
    }

    /// Whether a unit at `point` stands next to the solid ground that `goal` is on. Both are in metres.
    fn is_at_edge(&self, layer: usize, point: Vec2, goal: Vec2) -> bool {
        let terrain = self.terrain;
        // This is past the corner of its footprint, which is 0.71 of its width from the middle.
        let reach = (0.75 * f32::from(self.graph.profile.footprint) + 0.5) * terrain.tile_size();
        let ahead = terrain.tile_under(point.move_towards(goal, reach));
        terrain.clamp(goal) == goal
            && terrain.tile_at(layer, ahead).is_solid
            && terrain.is_clear(layer, goal, point)
    }

    /// The nodes of `regions` that are nearest to any of `goals` in a straight line.
    pub(super) fn nearest_targets(&mut self, regions: &[RegionId], goals: &[Vec2]) -> Vec<Target> {
        let goals: Vec<_> = goals.iter().map(|&goal| self.onto_the_grid(goal)).collect();
        let (terrain, graph) = (self.terrain, &*self.graph);
        let pairs = || regions.iter().flat_map(|&id| goals.iter().map(move |&goal| (id, goal)));
        let pairs = || pairs().filter_map(|(id, goal)| Some((id, goal, graph.region(id)?.center)));
        self.budget.spend(regions.len() * goals.len() / 2);

        // No node is farther from its region's centre than the diagonal of a sector.
        let diagonal = std::f32::consts::SQRT_2 * SIDE as f32;
        let mut least = pairs()
            .map(|(_, goal, center)| goal.distance(center) + diagonal)
            .fold(f32::INFINITY, min);
        let mut found = Vec::new();
        for (region, goal, _) in pairs() {
            let origin = terrain.place_of(region.sector()).1;
            let nearest_in_sector = goal.clamp(origin.as_vec2(), (origin + SIDE).as_vec2());
            if nearest_in_sector.distance(goal) > least + TIE_DISTANCE {
                continue;
            }
            self.budget.spend(SECTOR_TILES / 8);
            let sector = graph.sector(region.sector());
            for node in (0..SECTOR_TILES).filter(|&it| sector.region_of(it) == Some(region.index()))
            {
                let middle = (origin + offset_in_sector(node)).as_vec2() + 0.5;
                let distance = middle.distance(goal);
                least = min(least, distance);
                if distance <= least + TIE_DISTANCE {
                    // Just short of the square's edge, so that the point is still in this node.
                    let point = goal.clamp(middle - 0.49, middle + 0.49);
                    found.push((
                        distance,
                        Target { region, point, is_goal: false, is_at_edge: false },
                    ));
                }
            }
        }
        found.into_iter().filter(|it| it.0 <= least + TIE_DISTANCE).map(|it| it.1).collect()
    }

    /// The nearest point of the grid, in node space.
    fn onto_the_grid(&self, point: Vec2) -> Vec2 {
        self.graph.profile.to_node_space(self.terrain, self.terrain.clamp(point))
    }
}
