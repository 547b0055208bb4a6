//! Read-only access to a game.

use physics::{Levels, Vec2, World};
use throng_nav::OrderDef;

use super::Game;
use crate::actors::{Home, Pose, Unit, UnitKind};
use crate::grid::cell_at;
use crate::layout::Layout;
use crate::map::Map;
use crate::order::UnitId;
use crate::outcome::Outcome;
use crate::team::Team;

/// Reading the state.
impl Game {
    /// The [actors](crate::actors), to query. Each has a [`Pose`].
    pub fn entities(&self) -> &hecs::World {
        self.actors.entities()
    }

    /// The physics world.
    pub fn physics(&self) -> &World {
        self.actors.physics()
    }

    /// The terrain.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Where everything started.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The number of physics steps so far.
    pub fn ticks(&self) -> u64 {
        self.actors.steps()
    }

    /// How many actors are not idle.
    pub fn busy_actor_count(&self) -> usize {
        self.actors.busy_actors()
    }

    /// How many sets of flow fields there are: one for each active order that has a goal, and eight that
    /// lead boxes home (four sizes of box, for two teams).
    pub fn flow_field_count(&self) -> usize {
        self.shared.routes.navigator().order_count()
    }

    /// The living units of `team`, and where they are, in metres.
    pub fn army(&self, team: Team) -> Vec<(UnitId, Vec2)> {
        let mut units = self.entities().query::<(&Unit, &Pose)>();
        let members = units.iter().filter(|(unit, _)| unit.team() == team);
        members.map(|(unit, pose)| (unit.id(), pose.current().position)).collect()
    }

    /// The goals of the current and queued orders of `units`, in metres, once per order. Dead or
    /// unknown units are ignored.
    pub fn goals(&self, units: &[UnitId]) -> Vec<Vec2> {
        let living = self.entities().view::<&Unit>();
        let members =
            units.iter().filter_map(|id| living.get(self.units.get(id.0 as usize)?.entity()));
        let mut routes = Vec::new();
        for route in members.flat_map(Unit::routes) {
            if !routes.contains(&route) {
                routes.push(route);
            }
        }
        routes.into_iter().filter_map(|id| self.shared.routes.goal(id)).collect()
    }

    /// The metres that a lone unit walks between two points at ground level, or `None` if `from` is
    /// in a wall or a point is not finite. This plans the whole path. If the unit cannot
    /// get to `to`, the path ends at the nearest place.
    pub fn walking_distance(&self, kind: UnitKind, from: Vec2, to: Vec2) -> Option<f32> {
        if !from.is_finite() || !to.is_finite() || !self.ground.is_open(cell_at(from)) {
            return None;
        }
        let def =
            OrderDef::new(self.ground.nearest_room(to, kind.radius())?).goal_levels(Levels::GROUND);
        let path =
            self.shared.routes.navigator().find_path(&def, from, Levels::GROUND, kind.radius());
        Some(path.ok()?.length())
    }

    /// The weight that each team has brought home, in soldiers, in the order of [`Team::ALL`].
    pub fn scores(&self) -> [u32; 2] {
        let homes = self.entities().view::<&Home>();
        Team::ALL.map(|team| homes.get(self.homes[team as usize].entity()).map_or(0, Home::score))
    }

    /// The weight of all the boxes that the game began with, in soldiers.
    pub fn total_cargo(&self) -> u32 {
        self.layout.cargo.iter().map(|(weight, _)| weight.soldiers()).sum()
    }

    /// How the match ended, once it has. The game can be played on, but this no longer changes.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// A hash of the physics world, the units' health and the scores.
    pub fn state_hash(&self) -> u64 {
        let mut units = self.entities().query::<&Unit>();
        let numbers = units.iter().map(|unit| unit.health().to_bits()).chain(self.scores());
        // FNV-1a, a word at a time.
        let mix = |hash: u64, word| (hash ^ u64::from(word)).wrapping_mul(0x0100_0000_01b3);
        numbers.fold(self.physics().state_hash(), mix)
    }
}
