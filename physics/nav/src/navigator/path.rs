//! A whole path at once, for a game to measure or draw.

use physics::{Levels, Vec2};

use super::Navigator;
use crate::budget::Budget;
use crate::error::Result;
use crate::graph::Pending;
use crate::math::min;
use crate::order::{Lifetime, Order, OrderDef, Pathfinder, Walker};
use crate::terrain::SECTOR_TILES;

/// The distance between the points of a path, in tiles.
const STEP: f32 = 0.4;

/// The way that a lone unit would take, from [`Navigator::find_path`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// From the start to the end, in metres. There is a point wherever the direction changes.
    pub points: Vec<Vec2>,
    /// Whether it ends at a goal, and not just as near to one as the terrain allows.
    pub reaches_goal: bool,
}

impl Path {
    /// In metres.
    pub fn length(&self) -> f32 {
        self.points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }
}

impl Navigator {
    /// The way that a lone unit of `radius`, at `from` and on `levels`, would take under an order.
    ///
    /// This does all the planning at once, outside the work rate, and keeps none of it. So it changes
    /// nothing, and a game's interface may call it in lockstep.
    ///
    /// # Errors
    /// The definition is invalid, the point is not finite, or the radius is negative or over 50 tiles.
    pub fn find_path(
        &self,
        def: &OrderDef,
        from: impl Into<Vec2>,
        levels: Levels,
        radius: f32,
    ) -> Result<Path> {
        let terrain = self.terrain();
        def.validate(terrain)?;
        let mut walker = self.walker(from.into(), levels, def.radius.unwrap_or(radius))?;
        let mut pathfinder = Pathfinder::new(terrain.clone(), self.pathfinder.graphs.clone());
        let (mut order, budget) =
            ([Order::new(0, def.clone(), Lifetime::Held)], &mut Budget::unlimited());
        let mut path = Path { points: vec![walker.point], reaches_goal: false };

        let (step, mut last_direction) = (STEP * terrain.tile_size(), Vec2::ZERO);
        let inside = terrain.clamp(walker.point);
        path.points.extend((inside != walker.point).then_some(inside));
        walker.point = inside;

        // A path passes each node at most once, in a few steps.
        for _ in 0..8 * (terrain.sector_count() * SECTOR_TILES) as u64 {
            let course = match pathfinder.course(&mut order[0], walker, budget) {
                Ok(Some((course, _))) => course,
                Ok(None) => break,
                Err(Pending) => {
                    pathfinder.serve(&mut order, budget);
                    continue;
                }
            };
            let left = course.distance - def.range.unwrap_or(0.0);
            if left > 0.0 {
                let point = walker.point + min(step, left) * course.direction;
                walker =
                    Walker { point, levels: terrain.levels_at(point, walker.levels), ..walker };
                if course.direction.distance_squared(last_direction) < 1e-8 {
                    path.points.truncate(1.max(path.points.len() - 1));
                }
                path.points.push(point);
                last_direction = course.direction;
            }
            if left <= step {
                path.reaches_goal = course.reaches_goal;
                break;
            }
        }
        Ok(path)
    }
}
