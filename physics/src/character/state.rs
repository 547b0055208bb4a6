//! What a character carries from one move to the next.

use glam::Vec2;

use crate::error::{Error, Result, check};
use crate::id::{BodyId, ShapeId};

/// A capsule that is no body, and that [`World::move_character`](crate::World::move_character) moves.
///
/// It is yours to keep, and is not in the world's snapshots or hash. Copy it for rollback, and use
/// [`Self::to_bytes`] to save or hash it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Character {
    /// Where its capsule's origin is. Set it to teleport. To respawn, make a [new](Self::new) character,
    /// which has no `inherited_velocity` either.
    pub position: Vec2,
    /// The velocity that it tries to move at, in m/s, on top of that of its ground or its
    /// `inherited_velocity`. Set it to walk or jump, and add gravity to it. A move takes out what was
    /// blocked.
    pub velocity: Vec2,
    /// In the air, the velocity across `up` that it has from the ground that it left, so that a jump on a
    /// train lands where it began, or from sliding down a steep slope. It ends on landing, and a wall
    /// slows it to its own speed. Set it to zero to end it sooner.
    pub inherited_velocity: Vec2,
    pub(super) ground: Option<Ground>,
    pub(super) pushing: Option<Pushed>,
    pub(super) is_crushed: bool,
}

/// The body that a character pushed in its last move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pushed {
    pub body: BodyId,
    /// That of the pushed point across `up`, before the push.
    pub velocity: Vec2,
    /// What the push would add to it in a step, if nothing resisted.
    pub free_change: Vec2,
}

/// What a [`Character`] stands on, as of its last move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The shape.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// The shape's user data.
    pub user_data: u64,
    /// The point that bears the character.
    pub point: Vec2,
    /// The unit normal of the surface there. On the edge of a step, that of the step's top.
    pub normal: Vec2,
    /// The velocity of the surface there, in m/s.
    pub velocity: Vec2,
    /// `point` in the body's frame, which tells the next move how far the ground has carried it.
    pub(super) local_point: Vec2,
}

/// The first byte of a saved character.
const FORMAT: u8 = 1;

/// How many words of 8 bytes a saved [`Ground`] has.
const GROUND_WORDS: usize = 7;

impl Character {
    /// A character at rest, which finds its ground in its first move.
    pub fn new(position: impl Into<Vec2>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    /// What it stands on, if it is on the ground.
    pub fn ground(&self) -> Option<Ground> {
        self.ground
    }

    /// Whether it stands on something no steeper than its [limit](crate::CharacterDef::max_slope).
    pub fn is_on_ground(&self) -> bool {
        self.ground.is_some()
    }

    /// Whether its last move left it over 2 cm deep in something, for lack of room: between a lift and a
    /// ceiling, say. What crushes it goes on through it, so end its life or stop the lift.
    pub fn is_crushed(&self) -> bool {
        self.is_crushed
    }

    /// All of its state, the same on every platform.
    pub fn to_bytes(&self) -> Vec<u8> {
        let bits = |Vec2 { x, y }| u64::from(x.to_bits()) | u64::from(y.to_bits()) << 32;
        let ground = self.ground.iter().flat_map(|it| {
            let vectors = [it.point, it.normal, it.velocity, it.local_point].map(bits);
            [it.shape.to_bits(), it.body.to_bits(), it.user_data].into_iter().chain(vectors)
        });
        let words = [self.position, self.velocity, self.inherited_velocity].map(bits);
        let pushing = self
            .pushing
            .iter()
            .flat_map(|it| [it.body.to_bits(), bits(it.velocity), bits(it.free_change)]);
        let words = words.into_iter().chain(ground).chain(pushing);
        [FORMAT, self.is_crushed.into()]
            .into_iter()
            .chain(words.flat_map(u64::to_le_bytes))
            .collect()
    }

    /// The character that [`Self::to_bytes`] gave `bytes` for.
    ///
    /// # Errors
    /// They have another form, or hold a number that is not finite.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let malformed = || Error::invalid("bytes", "of another form", "from `Character::to_bytes`");
        let &[FORMAT, crushed @ (0 | 1), ref rest @ ..] = bytes else { return Err(malformed()) };
        let ([position, velocity, inherited, rest @ ..], []) = rest.as_chunks::<8>() else {
            return Err(malformed());
        };
        let word = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes);
        let vector = |bytes| {
            check::vector(
                "bytes",
                [0, 32].map(|shift| f32::from_bits((word(bytes) >> shift) as u32)),
            )
        };
        let (ground, pushing) = rest.split_at_checked(GROUND_WORDS).unwrap_or((&[], rest));
        let pushing = match pushing {
            [] => None,
            [body, velocity, free_change] => Some(Pushed {
                body: BodyId::from_bits(word(body)).ok_or_else(malformed)?,
                velocity: vector(velocity)?,
                free_change: vector(free_change)?,
            }),
            _ => return Err(malformed()),
        };
        let ground = match ground {
            [] => None,
            [shape, body, user_data, point, normal, velocity, local_point] => Some(Ground {
                shape: ShapeId::from_bits(word(shape)).ok_or_else(malformed)?,
                body: BodyId::from_bits(word(body)).ok_or_else(malformed)?,
                user_data: word(user_data),
                point: vector(point)?,
                normal: vector(normal)?,
                velocity: vector(velocity)?,
                local_point: vector(local_point)?,
            }),
            _ => return Err(malformed()),
        };
        Ok(Self {
            position: vector(position)?,
            velocity: vector(velocity)?,
            inherited_velocity: vector(inherited)?,
            ground,
            pushing,
            is_crushed: crushed == 1,
        })
    }
}
