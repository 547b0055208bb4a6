use std::f32::consts::SQRT_2;

use physics::GroundFriction;

use crate::actors::UnitKind;
use crate::rules::SOLDIER_FORCE;

/// A box's ground friction is this much less than the force of the soldiers that it needs, in
/// soldiers. The surplus accelerates the box. It is less than the weakest unit's strength, so a
/// crew that is one unit short cannot move it.
const FRICTION_MARGIN: f32 = 0.4;

/// The extra clearance that a carried box keeps from walls, in metres. A weak crew swings wide at
/// bends.
const WALL_MARGIN: f32 = 1.0;

/// A box's mass for each soldier that it needs, in kg.
const MASS_PER_SOLDIER: f32 = 0.5;

/// The sizes of box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub enum Weight {
    /// Needs 3 soldiers.
    Light,
    /// Needs 6.
    Medium,
    /// Needs 10.
    Heavy,
    /// Needs 16.
    Huge,
}

impl Weight {
    pub(crate) const ALL: [Self; 4] = [Self::Light, Self::Medium, Self::Heavy, Self::Huge];

    /// The soldiers that it takes to move the box, which is also what it scores.
    pub fn soldiers(self) -> u32 {
        [3, 6, 10, 16][self as usize]
    }

    /// Half the side of the box, in metres.
    pub fn half_side(self) -> f32 {
        [0.8, 1.15, 1.55, 2.0][self as usize]
    }

    /// The distance from the box's centre to a carrier's, in metres. It clears the corners.
    pub(crate) fn ring_radius(self, carrier: UnitKind) -> f32 {
        SQRT_2 * self.half_side() + carrier.radius()
    }

    /// The radius of the box with a ring of soldiers round it, in metres.
    pub(crate) fn outer_radius(self) -> f32 {
        self.ring_radius(UnitKind::Soldier) + UnitKind::Soldier.radius()
    }

    /// The room that its route leaves on each side, in metres, from the best to the least.
    pub(crate) fn route_radii(self) -> [f32; 3] {
        [self.outer_radius() + WALL_MARGIN, self.outer_radius(), self.half_side()]
    }

    pub(super) fn density(self) -> f32 {
        MASS_PER_SOLDIER * self.soldiers() as f32 / (4.0 * self.half_side() * self.half_side())
    }

    pub(super) fn friction(self) -> GroundFriction {
        let force = (self.soldiers() as f32 - FRICTION_MARGIN) * SOLDIER_FORCE;
        // The torque's lever arm is the mean distance of a square's points from its centre, which
        // is 0.38 of its side.
        GroundFriction::new(force, force * 0.38 * 2.0 * self.half_side())
    }
}
