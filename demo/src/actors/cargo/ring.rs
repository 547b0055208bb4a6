//! The slots round a box in which carriers stand.

use std::f32::consts::TAU;

use physics::{JointId, Rot, Vec2};

use super::Weight;
use crate::actor::Address;
use crate::actors::{Unit, UnitKind};
use crate::team::Team;

/// The minimum arc length of a slot, in metres: a soldier's diameter and a small gap.
const SLOT_LENGTH: f32 = 1.06;

/// A unit that has been assigned a position in the ring.
#[derive(Debug)]
pub(super) struct Carrier {
    pub unit: Address<Unit>,
    pub team: Team,
    pub kind: UnitKind,
    /// A bit mask of the slots that it occupies: two for a brute, and one otherwise.
    slots: u32,
    /// The joint that attaches it to the box, once it has reached its slot.
    pub attachment: Option<JointId>,
}

/// The circle of slots round one box, which both teams share.
#[derive(Debug, Default)]
pub(super) struct Ring {
    pub carriers: Vec<Carrier>,
}

impl Ring {
    /// Assigns a unit the free slot that is nearest to `from`, and returns its position, or `None`
    /// if the ring is full. Both points are in the box's frame.
    pub fn assign_slot(
        &mut self,
        weight: Weight,
        (unit, team, kind): (Address<Unit>, Team, UnitKind),
        from: Vec2,
    ) -> Option<Vec2> {
        let count = (TAU * weight.ring_radius(UnitKind::Soldier) / SLOT_LENGTH) as u32;
        let width = if kind == UnitKind::Brute { 2 } else { 1 };
        let taken = self.carriers.iter().fold(0, |taken, carrier| taken | carrier.slots);
        let candidates = (0..count).map(|first| {
            let slots = (first..first + width).fold(0, |slots, slot| slots | 1 << (slot % count));
            let angle = TAU * (first as f32 + 0.5 * width as f32) / count as f32;
            (slots, Rot::from_angle(angle).x_axis() * weight.ring_radius(kind))
        });
        let free = candidates.filter(|(slots, _)| slots & taken == 0);
        let (slots, position) = free.max_by(|a, b| a.1.dot(from).total_cmp(&b.1.dot(from)))?;
        self.carriers.push(Carrier { unit, team, kind, slots, attachment: None });
        Some(position)
    }

    pub fn find(&self, unit: Address<Unit>) -> Option<usize> {
        self.carriers.iter().position(|carrier| carrier.unit == unit)
    }

    /// The carriers of `team` that are attached to the box.
    pub fn crew(&self, team: Team) -> impl Iterator<Item = &Carrier> {
        self.carriers
            .iter()
            .filter(move |carrier| carrier.team == team && carrier.attachment.is_some())
    }
}
