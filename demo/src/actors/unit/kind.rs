use physics::{Avoidance, Drive, Vec2};

use super::Steering;
use crate::rules::SOLDIER_FORCE;

/// The deceleration that units plan their stops with, in m/s²: a little under half of what their
/// drives can achieve.
const BRAKING: f32 = 5.0;

/// The types of unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub enum UnitKind {
    /// Small and quick. It shoots darts.
    Scout,
    /// The bulk of an army. It strikes what is in front of it.
    Soldier,
    /// Slow to turn, and as strong as five soldiers. It lobs shells.
    Brute,
}

/// The settings of a unit's drive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(super) enum Gait {
    /// With all of the engine's avoidance.
    Walking,
    /// On an attack-move. It goes round obstacles but forms no lanes, or two armies would pass each other.
    Charging,
    /// No avoidance, as others make way for it. It pulls whichever way it faces, or the box would stall at
    /// every bend.
    Carrying,
}

/// The parameters of one type of unit.
pub(super) struct Stats {
    /// In metres.
    radius: f32,
    /// In kg/m².
    pub density: f32,
    /// In soldiers.
    strength: f32,
    /// In m/s.
    pub speed: f32,
    /// In rad/s.
    turn_rate: f32,
    /// It walks only while it faces within this many radians of its direction of travel.
    move_angle: f32,
    pub health: u8,
    /// How far from its centre it notices an enemy's edge, in metres.
    pub sight: f32,
    /// How far from its centre it can attack one, in metres.
    pub range: f32,
    /// The time between attacks, in the updates of a busy unit.
    pub cooldown: u8,
}

impl UnitKind {
    #[rustfmt::skip]
    pub(super) fn stats(self) -> &'static Stats {
        match self {
            Self::Scout => &Stats {
                radius: 0.38, density: 1.0, strength: 0.5, speed: 5.0, turn_rate: 16.0,
                move_angle: 2.0, health: 40, sight: 6.0, range: 6.0, cooldown: 18,
            },
            Self::Soldier => &Stats {
                radius: 0.5, density: 1.0, strength: 1.0, speed: 4.0, turn_rate: 9.0,
                move_angle: 1.4, health: 80, sight: 5.0, range: 0.9, cooldown: 12,
            },
            Self::Brute => &Stats {
                radius: 0.95, density: 1.5, strength: 5.0, speed: 3.5, turn_rate: 3.0,
                move_angle: 0.9, health: 250, sight: 11.0, range: 11.0, cooldown: 75,
            },
        }
    }

    /// The radius of its body, which is also its hurtbox, in metres.
    #[inline]
    pub fn radius(self) -> f32 {
        self.stats().radius
    }

    /// How hard it pushes and carries, in soldiers.
    pub fn strength(self) -> f32 {
        self.stats().strength
    }

    pub(super) fn drive(self, gait: Gait) -> Drive {
        let stats = self.stats();
        let drive = Drive::new(stats.strength * SOLDIER_FORCE).turn_rate(stats.turn_rate);
        match gait {
            Gait::Walking => drive.move_angle(stats.move_angle).avoidance(Avoidance::default()),
            Gait::Charging => {
                drive.move_angle(stats.move_angle).avoidance(Avoidance::default().look_ahead(0.0))
            }
            Gait::Carrying => drive,
        }
    }

    /// The velocity along `steering`: full speed, limited to √(2·a·d) so that braking at a =
    /// [`BRAKING`] stops the unit within the remaining distance d.
    #[inline]
    pub(super) fn velocity_for(self, steering: Steering) -> Vec2 {
        steering.heading * (2.0 * BRAKING * steering.distance).sqrt().clamp(0.0, self.stats().speed)
    }
}
