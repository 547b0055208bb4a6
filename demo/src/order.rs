//! What a player can ask for.

use physics::Vec2;
use serde::Serialize;

/// A unit's number: its index in the [`Layout`](crate::Layout) that the game began with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct UnitId(pub u32);

/// A box's number: its index in the [`Layout`](crate::Layout) that the game began with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct CargoId(pub u32);

/// What a player can tell a group of units to do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum Order {
    /// Gather round the open place nearest to a point, in metres, and ignore enemies on the way.
    /// Where there is a bridge, the place is on it.
    Move(Vec2),
    /// The same, but fight every enemy that comes into sight.
    AttackMove(Vec2),
    /// Carry a box home. The strongest units near it take the slots in the ring round it, and the
    /// others escort them.
    Carry(CargoId),
    /// Hold position: no other unit can push these. They attack enemies in range.
    Hold,
    /// Stand, make way for allies, and attack enemies that come near.
    Stop,
    /// Chase one unit and attack it until it is dead, and ignore other enemies. Its allies ignore
    /// this order.
    Attack(UnitId),
    /// Get behind a box, and push it in a straight line to a point, in metres.
    Push(CargoId, Vec2),
}

impl Order {
    /// The greatest magnitude of a goal's coordinates, in metres. It is the edge of the physics
    /// world.
    pub const MAX_COORDINATE: f32 = 1e6;

    /// Whether a goal may have this coordinate. False for NaN.
    pub(crate) fn allows(coordinate: f32) -> bool {
        coordinate.abs() <= Self::MAX_COORDINATE
    }
}

/// An order, with the units that it was given to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct IssuedOrder {
    /// Sorted, without duplicates.
    pub units: Vec<UnitId>,
    pub order: Order,
    /// Whether it is queued after the units' earlier orders. If not, it replaces them.
    pub is_queued: bool,
}

impl IssuedOrder {
    pub fn new(units: impl Iterator<Item = UnitId>, order: Order, is_queued: bool) -> Self {
        let mut units: Vec<_> = units.collect();
        units.sort_unstable();
        units.dedup();
        Self { units, order, is_queued }
    }
}
