//! How the engine's types, and floats, are written in a snapshot. Each module is for serde's `with`
//! attribute, and reading refuses a value that would make later arithmetic overflow.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::check;

macro_rules! adapter {
    ($(#[$doc:meta])* $name:ident: $type:ty as $stored:ty, $write:expr, $read:expr) => {
        $(#[$doc])*
        pub(crate) mod $name {
            use super::*;

            pub fn serialize<S: Serializer>(value: &$type, out: S) -> Result<S::Ok, S::Error> {
                let write: fn(&$type) -> $stored = $write;
                write(value).serialize(out)
            }

            pub fn deserialize<'a, D: Deserializer<'a>>(input: D) -> Result<$type, D::Error> {
                let read: fn($stored) -> Option<$type> = $read;
                read(Deserialize::deserialize(input)?).ok_or_else(|| D::Error::custom("out of range"))
            }
        }
    };
}

fn to_point(pair: [f32; 2]) -> Option<physics::Vec2> {
    check::point("point", pair.into()).ok()
}

adapter! {
    /// A length, time or cost: finite, and not negative.
    amount: f32 as f32, |value| *value, |value| Some(value).filter(|it| it.is_finite() && it.is_sign_positive())
}
adapter!(point: physics::Vec2 as [f32; 2], |point| point.to_array(), to_point);
adapter! {
    points: Vec<physics::Vec2> as Vec<[f32; 2]>,
    |points| points.iter().map(|point| point.to_array()).collect(),
    |pairs| pairs.into_iter().map(to_point).collect()
}
adapter!(levels: physics::Levels as u32, |it| it.bits(), |bits| Some(physics::Levels::from_bits(bits)));
adapter!(body: physics::BodyId as u64, |it| it.to_bits(), physics::BodyId::from_bits);
