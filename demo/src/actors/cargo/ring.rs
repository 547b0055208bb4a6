//! The places round a box, and who has them.

use std::f32::consts::TAU;

use physics::{JointId, Rot, Vec2};

use super::Weight;
use crate::actor::Address;
use crate::actors::{Unit, UnitKind};
use crate::team::Team;

/// The least length of ring for each slot, in metres: a soldier and a little elbow room.
const SLOT_LENGTH: f32 = 1.06;

#[derive(Debug)]
pub(super) struct Carrier {
    pub unit: Address<Unit>,
    pub team: Team,
    pub kind: UnitKind,
    /// Its slots, a bit each.
    slots: u32,
    /// What holds it to the box, once it has got to its place.
    pub grip: Option<JointId>,
}

#[derive(Debug, Default)]
pub(super) struct Ring {
    pub carriers: Vec<Carrier>,
}

impl Ring {
    /// Gives a unit the free place that is nearest to `from`. Both are in the box's frame.
    pub fn admit(
        &mut self,
        weight: Weight,
        (unit, team, kind): (Address<Unit>, Team, UnitKind),
        from: Vec2,
    ) -> Option<Vec2> {
        let count = (TAU * weight.ring_radius(UnitKind::Soldier) / SLOT_LENGTH) as u32;
        let width = if kind == UnitKind::Brute { 2 } else { 1 };
        let taken = self.carriers.iter().fold(0, |taken, carrier| taken | carrier.slots);
        let places = (0..count).map(|first| {
            let slots = (first..first + width).fold(0, |slots, slot| slots | 1 << (slot % count));
            let angle = TAU * (first as f32 + 0.5 * width as f32) / count as f32;
            (slots, Rot::from_angle(angle).x_axis() * weight.ring_radius(kind))
        });
        let free = places.filter(|(slots, _)| slots & taken == 0);
        let (slots, place) = free.max_by(|a, b| a.1.dot(from).total_cmp(&b.1.dot(from)))?;
        self.carriers.push(Carrier { unit, team, kind, slots, grip: None });
        Some(place)
    }

    pub fn find(&self, unit: Address<Unit>) -> Option<usize> {
        self.carriers.iter().position(|carrier| carrier.unit == unit)
    }

    /// The carriers of `team` that have taken hold.
    pub fn crew(&self, team: Team) -> impl Iterator<Item = &Carrier> {
        self.carriers.iter().filter(move |carrier| carrier.team == team && carrier.grip.is_some())
    }
}
