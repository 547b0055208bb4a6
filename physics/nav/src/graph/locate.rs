//! Finds the node that a unit follows.

use physics::glam::IVec2;
use physics::{Levels, Vec2};

use super::{Graph, Node, Pending, SIDES};
use crate::budget::Budget;
use crate::math::square_of;
use crate::terrain::Terrain;

/// How far beyond its own footprint a unit that is off the passable nodes looks for one, in nodes.
const RECOVERY_REACH: i32 = 6;

impl Graph {
    /// The node that a unit at `point`, in metres, follows. That is the one under it, or else a
    /// passable one that it can walk straight to, if one is near.
    #[inline]
    pub fn locate(
        &mut self,
        terrain: &Terrain,
        (point, levels): (Vec2, Levels),
        budget: &mut Budget,
    ) -> Result<Option<Node>, Pending> {
        let at = square_of(self.profile.to_node_space(terrain, point));
        if terrain.layers().len() == 1 {
            self.locate_on(terrain, point, at, 0..1, budget)
        } else {
            let mut layers = terrain.layers_under(terrain.tile_under(point), levels).peekable();
            // A body on none of the layers' levels counts as on the ground.
            let ground = layers.peek().is_none().then_some(0);
            self.locate_on(terrain, point, at, layers.chain(ground), budget)
        }
    }

    /// What [`Self::locate`] gives, if that is the first node that it tries and nothing needs building.
    #[inline]
    pub fn locate_at_once(
        &self,
        terrain: &Terrain,
        (point, levels): (Vec2, Levels),
    ) -> Option<Node> {
        let layer = match terrain.layers().len() {
            1 => 0,
            _ => terrain.layers_under(terrain.tile_under(point), levels).next()?,
        };
        self.built_node(terrain, layer, square_of(self.profile.to_node_space(terrain, point)))
    }

    #[inline]
    fn locate_on(
        &mut self,
        terrain: &Terrain,
        point: Vec2,
        at: IVec2,
        layers: impl Iterator<Item = usize> + Clone,
        budget: &mut Budget,
    ) -> Result<Option<Node>, Pending> {
        for layer in layers.clone() {
            let is_built =
                terrain.sector_of(layer, at).is_none_or(|it| self.entries[it].sector.is_some());
            if !is_built && budget.is_spent() {
                return Err(Pending);
            }
            if let Some(node) = self.node(terrain, layer, at, budget) {
                return Ok(Some(node));
            }
        }
        if budget.is_spent() {
            return Err(Pending);
        }
        Ok(self.nearest_node(terrain, point, layers, budget))
    }

    #[cold]
    fn nearest_node(
        &mut self,
        terrain: &Terrain,
        point: Vec2,
        layers: impl Iterator<Item = usize> + Clone,
        budget: &mut Budget,
    ) -> Option<Node> {
        let point = terrain.clamp(point);
        let (profile, mut nearest) = (self.profile, None::<(f32, Node)>);
        let start = square_of(profile.to_node_space(terrain, point));
        for reach in 1..=i32::from(profile.footprint) + RECOVERY_REACH {
            let edge = |side: IVec2| {
                (-reach..reach).map(move |it| start + reach * side + it * side.perp())
            };
            let ring = SIDES.into_iter().flat_map(edge).chain((reach == 1).then_some(start));
            for (at, layer) in ring.flat_map(|at| layers.clone().map(move |layer| (at, layer))) {
                let Some(node) = self.node(terrain, layer, at, budget) else { continue };
                let middle = profile.to_world(terrain, at.as_vec2() + 0.5);
                let distance = middle.distance_squared(point);
                if nearest.is_none_or(|(least, _)| distance < least)
                    && terrain.is_clear(layer, point, middle)
                {
                    nearest = Some((distance, node));
                }
            }
            budget.spend(2 * reach as usize);
            if nearest.is_some() {
                break;
            }
        }
        nearest.map(|(_, node)| node)
    }
}
