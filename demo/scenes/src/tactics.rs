//! Turns a plain crowd scene into one that uses every crowd feature.

use physics::{
    BodyId, BodyType, Drive, Error, GroundFriction, PushClass, PushRules, Stance, World,
};

use crate::control::{ACCELERATION, Unit};

/// Units get drives with the same acceleration as plain steering, and one of two teams by the sign
/// of their starting x. The other dynamic bodies get ground friction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tactics {
    /// A unit's turn rate, in rad/s.
    pub turn_rate: f32,
    /// The ground friction of every dynamic body that is not a unit.
    pub ground_friction: GroundFriction,
}

impl Tactics {
    pub(crate) fn apply(
        &self,
        world: &mut World,
        bodies: &[BodyId],
        units: &[Unit],
    ) -> Result<(), Error> {
        world.set_push_rules(PushRules::for_teams(2));
        for unit in units {
            let mut body = world.body_mut(bodies[unit.body])?;
            body.set_drive(Drive::new(ACCELERATION * body.mass()).turn_rate(self.turn_rate))?;
            body.set_push_class(PushClass::of_team(
                u8::from(body.position().x > 0.0),
                Stance::Moving,
            ));
        }
        for &id in bodies {
            let mut body = world.body_mut(id)?;
            if body.body_type() == BodyType::Dynamic && body.drive().is_none() {
                body.set_ground_friction(self.ground_friction)?;
            }
        }
        Ok(())
    }
}
