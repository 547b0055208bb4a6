//! Box2D's structs, enums and callbacks, and their conversions to and from the engine's types.

pub(crate) mod base;
pub(crate) mod collision;
pub(crate) mod colors;
pub(crate) mod definitions;
pub(crate) mod draw;
pub(crate) mod geometry;
pub(crate) mod ids;
pub(crate) mod joints;
pub(crate) mod math;
pub(crate) mod results;

pub(crate) use base::*;
pub(crate) use collision::*;
pub(crate) use colors::*;
pub(crate) use definitions::*;
pub(crate) use draw::*;
pub(crate) use geometry::*;
pub(crate) use ids::*;
pub(crate) use joints::*;
pub(crate) use math::*;
pub(crate) use results::*;

/// Makes structs with an `internalValue` usable through [`crate::pointers::Def`].
macro_rules! checked_definitions {
    ($($name:ident from $default:ident),* $(,)?) => {$(
        impl crate::pointers::Definition for $name {
            const DEFAULT_FUNCTION: &'static str = stringify!($default);
            const COOKIE_OFFSET: usize = std::mem::offset_of!($name, internalValue);
        }
    )*};
}
pub(crate) use checked_definitions;

/// A list that is usually short enough to need no allocation.
pub(crate) type Few<T> = smallvec::SmallVec<[T; 32]>;
