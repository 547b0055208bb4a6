//! Which units the player has in hand.

use hecs::Entity;
use physics::{Aabb, Vec2};
use throng_demo::actor::{Address, Pose};
use throng_demo::actors::Unit;
use throng_demo::{Game, Team};

#[derive(Clone, Default)]
pub struct Selection {
    units: Vec<Address<Unit>>,
    /// The same units by entity id, because drawing asks about each one.
    members: Vec<Option<Entity>>,
}

impl Selection {
    pub fn units(&self) -> &[Address<Unit>] {
        &self.units
    }

    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.members.get(entity.id() as usize) == Some(&Some(entity))
    }

    pub fn extend(&mut self, units: impl IntoIterator<Item = Address<Unit>>) {
        for unit in units {
            let index = unit.entity().id() as usize;
            self.members.resize(self.members.len().max(index + 1), None);
            if self.members[index].replace(unit.entity()) != Some(unit.entity()) {
                self.units.push(unit);
            }
        }
    }
}

/// The blue units in `area`, or the red ones if it has no blue.
pub fn units_in(game: &Game, area: Aabb) -> Vec<Address<Unit>> {
    let of_team = |team| {
        let inside = game.army(team).into_iter().filter(|&(_, at)| area.contains_point(at));
        inside.map(|(unit, _)| unit).collect::<Vec<_>>()
    };
    Team::ALL.into_iter().map(of_team).find(|units| !units.is_empty()).unwrap_or_default()
}

/// The unit nearest to `point`, if its edge is within `reach` metres.
pub fn unit_at(game: &Game, point: Vec2, reach: f32) -> Option<Address<Unit>> {
    let mut units = game.stage().entities().query::<(Entity, &Unit, &Pose)>();
    let gaps = units.iter().map(|(entity, unit, pose)| {
        (entity, pose.current().position.distance(point) - unit.kind().radius())
    });
    let nearest = gaps.filter(|&(_, gap)| gap <= reach).min_by(|a, b| a.1.total_cmp(&b.1));
    nearest.map(|(entity, _)| Address::new(entity))
}
