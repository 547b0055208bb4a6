//! The slots round a box in which carriers stand.

use std::f32::consts::TAU;

use physics::{Rot, Vec2};
use serde::Serialize;
use throng_actors::Address;

use super::Weight;
use crate::actors::{Unit, UnitKind};
use crate::team::Team;

/// The minimum arc length of a slot, in metres: a soldier's diameter and a small gap.
const SLOT_LENGTH: f32 = 1.06;

/// A team's carriers fill no more free slots once they have this many times the strength that the box needs.
pub(super) const AMPLE_STRENGTH: f32 = 2.0;

/// A unit that has been assigned a position in the ring.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Carrier {
    pub unit: Address<Unit>,
    pub team: Team,
    pub kind: UnitKind,
    /// A bit mask of the slots that it occupies: two for a brute, and one otherwise.
    slots: u32,
    /// Whether it has reached its slot, and is joined to the box.
    pub is_attached: bool,
}

/// A position in the ring that a unit could take.
pub(super) struct Place {
    /// In the box's frame.
    pub position: Vec2,
    slots: u32,
    /// The strength of the carriers that would have to leave.
    displaced: f32,
}

/// The circle of slots round one box, which both teams share.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Ring {
    pub weight: Weight,
    pub carriers: Vec<Carrier>,
}

impl Ring {
    /// The places that are open to a unit: those that are free, or held by weaker allies. An ample crew
    /// only exchanges weak carriers for stronger ones, and not if that would halt the box.
    pub fn places(&self, team: Team, kind: UnitKind) -> impl Iterator<Item = Place> {
        let count = (TAU * self.weight.ring_radius(UnitKind::Soldier) / SLOT_LENGTH) as u32;
        let width = if kind == UnitKind::Brute { 2 } else { 1 };
        let needed = self.weight.soldiers() as f32;
        let is_ample = self.strength(team) >= AMPLE_STRENGTH * needed;
        let spare = self.crew_strength(team) - needed;
        let is_open = move |displaced: f32| {
            !is_ample || displaced > 0.0 && !(0.0..displaced).contains(&spare)
        };
        (0..count).filter_map(move |first| {
            let slots = (first..first + width).fold(0, |slots, slot| slots | 1 << (slot % count));
            let mut displaced = 0.0;
            for holder in self.carriers.iter().filter(|it| it.slots & slots != 0) {
                (holder.team == team && holder.kind.strength() < kind.strength()).then_some(())?;
                displaced += holder.kind.strength();
            }
            let angle = TAU * (first as f32 + 0.5 * width as f32) / count as f32;
            let position = Rot::from_angle(angle).x_axis() * self.weight.ring_radius(kind);
            is_open(displaced).then_some(Place { position, slots, displaced })
        })
    }

    /// The open place that displaces the least strength, and of those the nearest to `from`, which is in
    /// the box's frame.
    pub fn best_place(&self, team: Team, kind: UnitKind, from: Vec2) -> Option<Place> {
        self.places(team, kind).min_by(|a, b| {
            let nearness = |place: &Place| place.position.dot(from);
            a.displaced.total_cmp(&b.displaced).then(nearness(b).total_cmp(&nearness(a)))
        })
    }

    /// Gives a unit a place, and returns the carriers that lose theirs.
    pub fn assign(
        &mut self,
        place: &Place,
        (unit, team, kind): (Address<Unit>, Team, UnitKind),
    ) -> Vec<Address<Unit>> {
        let evicted = self.carriers.extract_if(.., |holder| holder.slots & place.slots != 0);
        let evicted = evicted.map(|carrier| carrier.unit).collect();
        self.carriers.push(Carrier { unit, team, kind, slots: place.slots, is_attached: false });
        evicted
    }

    pub fn find(&mut self, unit: Address<Unit>) -> Option<&mut Carrier> {
        self.carriers.iter_mut().find(|carrier| carrier.unit == unit)
    }

    /// The strength of the carriers of `team`, attached or not.
    pub fn strength(&self, team: Team) -> f32 {
        let carriers = self.carriers.iter().filter(|it| it.team == team);
        carriers.fold(0.0, |sum, carrier| sum + carrier.kind.strength())
    }

    /// The strength of those that are attached.
    pub fn crew_strength(&self, team: Team) -> f32 {
        self.crew(team).fold(0.0, |sum, carrier| sum + carrier.kind.strength())
    }

    /// The carriers of `team` that are attached to the box.
    pub fn crew(&self, team: Team) -> impl Iterator<Item = &Carrier> {
        self.carriers.iter().filter(move |carrier| carrier.team == team && carrier.is_attached)
    }
}
