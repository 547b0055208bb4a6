use physics::{Drive, Vec2};

use crate::nav::Step;
use crate::rules::SOLDIER_FORCE;

/// The deceleration that units plan their stops with, in m/s²: half of what they are able to.
const BRAKING: f32 = 5.0;

/// The types of unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnitKind {
    /// Small and quick. It shoots darts.
    Scout,
    /// The bulk of an army. It strikes what is in front of it.
    Soldier,
    /// Slow to turn, and as strong as five soldiers. It lobs shells.
    Brute,
}

/// The numbers that make a type of unit.
pub(super) struct Traits {
    /// In metres.
    radius: f32,
    /// In kg/m².
    pub density: f32,
    /// In soldiers.
    strength: f32,
    /// In m/s.
    speed: f32,
    /// In rad/s.
    turn_rate: f32,
    /// It walks only while it faces within this many radians of its course.
    move_angle: f32,
    pub health: u8,
    /// How far from its centre it notices an enemy's edge, in metres.
    pub sight: f32,
    /// How far from its centre it can attack one, in metres.
    pub range: f32,
    /// The time between attacks, in the unit's turns.
    pub reload: u8,
}

impl UnitKind {
    #[rustfmt::skip]
    pub(super) fn traits(self) -> &'static Traits {
        match self {
            Self::Scout => &Traits {
                radius: 0.38, density: 1.0, strength: 0.5, speed: 5.0, turn_rate: 16.0,
                move_angle: 2.0, health: 40, sight: 6.0, range: 6.0, reload: 18,
            },
            Self::Soldier => &Traits {
                radius: 0.5, density: 1.0, strength: 1.0, speed: 4.0, turn_rate: 9.0,
                move_angle: 1.4, health: 80, sight: 5.0, range: 0.9, reload: 12,
            },
            Self::Brute => &Traits {
                radius: 0.95, density: 1.5, strength: 5.0, speed: 3.5, turn_rate: 3.0,
                move_angle: 0.9, health: 250, sight: 11.0, range: 11.0, reload: 75,
            },
        }
    }

    /// The radius of its body, which is also its hurtbox, in metres.
    #[inline]
    pub fn radius(self) -> f32 {
        self.traits().radius
    }

    /// How hard it pushes and carries, in soldiers.
    pub fn strength(self) -> f32 {
        self.traits().strength
    }

    /// Its drive, at a share of its strength. A carrier pulls whichever way it faces, or every bend
    /// would stall its load.
    pub(super) fn drive(self, effort: f32, is_carrying: bool) -> Drive {
        let traits = self.traits();
        let drive =
            Drive::new(effort * traits.strength * SOLDIER_FORCE).turn_rate(traits.turn_rate);
        if is_carrying { drive } else { drive.move_angle(traits.move_angle) }
    }

    /// The velocity for a step: full speed, unless it is time to brake.
    #[inline]
    pub(super) fn pace(self, step: Step) -> Vec2 {
        step.heading * (2.0 * BRAKING * step.distance).sqrt().clamp(0.0, self.traits().speed)
    }
}
