//! Read-only access to a game.

use physics::{Levels, Vec2, World};
use throng_nav::OrderDef;

use super::Game;
use crate::actors::{Pose, Unit, UnitKind};
use crate::grid::cell_at;
use crate::layout::Layout;
use crate::map::Map;
use crate::order::UnitId;
use crate::outcome::{Ending, Outcome};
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
        self.actors.ticks()
    }

    /// How many actors are not idle: those that will act within a second.
    pub fn busy_actor_count(&self) -> usize {
        self.actors.busy_count()
    }

    /// How many sets of flow fields there are: one for each active order that has a goal, and eight that
    /// lead boxes home (four sizes of box, for two teams).
    pub fn flow_field_count(&self) -> usize {
        self.navigator().order_count()
    }

    /// The living units of `team`, in the order of their ids, and where they are, in metres.
    pub fn army(&self, team: Team) -> Vec<(UnitId, Vec2)> {
        let living = self.entities().view::<(&Unit, &Pose)>();
        let units = self.actors.shared().units.iter().filter_map(|it| living.get(it.entity()));
        let members = units.filter(|(unit, _)| unit.team() == team);
        members.map(|(unit, pose)| (unit.id(), pose.current().position)).collect()
    }

    /// Calls `visit` with each of `units` that the game had and that is alive.
    pub(super) fn for_each_living(&self, units: &[UnitId], mut visit: impl FnMut(&Unit, &Pose)) {
        let (living, all) = (self.entities().view::<(&Unit, &Pose)>(), &self.actors.shared().units);
        let members = units.iter().filter_map(|id| living.get(all.get(id.0 as usize)?.entity()));
        members.for_each(|(unit, pose)| visit(unit, pose));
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
        let path = self.navigator().find_path(&def, from, Levels::GROUND, kind.radius());
        Some(path.ok()?.length())
    }

    /// The weight that each team has brought home, in soldiers, in the order of [`Team::ALL`].
    pub fn scores(&self) -> [u32; 2] {
        self.actors.shared().scores
    }

    /// The weight of all the boxes that the game began with, in soldiers.
    pub fn total_cargo(&self) -> u32 {
        self.layout.cargo.iter().map(|(weight, _)| weight.soldiers()).sum()
    }

    /// How the match ended, once it has. The game can be played on, but this no longer changes.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome.map(|(outcome, _)| outcome)
    }

    /// Why the match ended, once it has.
    pub fn ending(&self) -> Option<Ending> {
        self.outcome.map(|(_, ending)| ending)
    }

    /// A hash of the actors, their messages, the navigator and the physics world.
    pub fn state_hash(&self) -> u64 {
        self.actors.state_hash().expect("the game's state has only plain data")
    }
}
