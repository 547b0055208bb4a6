//! The selected units, and picking with the pointer.

use physics::{Aabb, Vec2};
use throng_demo::actors::{Cargo, Pose, Unit};
use throng_demo::{CargoId, Game, Team, UnitId};

#[derive(Clone, Default)]
pub struct Selection {
    units: Vec<UnitId>,
    /// Whether each unit is selected, indexed by id. Drawing looks up every unit.
    members: Vec<bool>,
}

impl Selection {
    /// The selected units, including any that have died since.
    pub fn units(&self) -> &[UnitId] {
        &self.units
    }

    #[inline]
    pub fn contains(&self, unit: UnitId) -> bool {
        self.members.get(unit.0 as usize) == Some(&true)
    }

    pub fn has_living(&self, game: &Game) -> bool {
        game.entities().query::<&Unit>().iter().any(|unit| self.contains(unit.id()))
    }

    pub fn extend(&mut self, units: impl IntoIterator<Item = UnitId>) {
        for unit in units {
            let index = unit.0 as usize;
            self.members.resize(self.members.len().max(index + 1), false);
            if !std::mem::replace(&mut self.members[index], true) {
                self.units.push(unit);
            }
        }
    }
}

/// The units in `area` of the first of `teams` that has any there.
pub fn units_in(game: &Game, teams: &[Team], area: Aabb) -> Vec<UnitId> {
    let of_team = |&team| {
        let inside = game.army(team).into_iter().filter(|&(_, at)| area.contains_point(at));
        inside.map(|(unit, _)| unit).collect::<Vec<_>>()
    };
    teams.iter().map(of_team).find(|units| !units.is_empty()).unwrap_or_default()
}

/// The unit of `teams` that is nearest to `point`, if its edge is within `reach` metres.
pub fn unit_at(game: &Game, teams: &[Team], point: Vec2, reach: f32) -> Option<UnitId> {
    let mut units = game.entities().query::<(&Unit, &Pose)>();
    let gaps = units.iter().filter(|(unit, _)| teams.contains(&unit.team())).map(|(unit, pose)| {
        (unit.id(), pose.current().position.distance(point) - unit.kind().radius())
    });
    gaps.filter(|&(_, gap)| gap <= reach).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
}

/// The units in `area` that have the team and the kind of `example`.
pub fn units_like(game: &Game, example: UnitId, area: Aabb) -> Vec<UnitId> {
    let mut units = game.entities().query::<(&Unit, &Pose)>();
    let units: Vec<_> = units.iter().collect();
    let sort = |unit: &Unit| (unit.team(), unit.kind());
    let wanted = units.iter().find(|(unit, _)| unit.id() == example).map(|(unit, _)| sort(unit));
    let in_area = units.iter().filter(|(_, pose)| area.contains_point(pose.current().position));
    in_area.filter(|(unit, _)| Some(sort(unit)) == wanted).map(|(unit, _)| unit.id()).collect()
}

/// Like [`unit_at`], for the enemies of the selected units.
pub fn enemy_at(game: &Game, selection: &Selection, point: Vec2, reach: f32) -> Option<UnitId> {
    let (team, ..) = game.layout().units.get(selection.units().first()?.0 as usize)?;
    unit_at(game, &[team.enemy()], point, reach)
}

pub fn cargo_at(game: &Game, point: Vec2) -> Option<CargoId> {
    let mut boxes = game.entities().query::<(&Cargo, &Pose)>();
    let found = boxes.iter().find(|(cargo, pose)| {
        pose.current().local_point(point).abs().max_element() <= cargo.weight().half_side()
    });
    found.map(|(cargo, _)| cargo.id())
}
