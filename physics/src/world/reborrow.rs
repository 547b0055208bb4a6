//! The getters whose results borrow.
//!
//! From a read-only view, such a result borrows the world and may outlive the view, as in
//! `world.bodies().flat_map(|body| body.shapes())`. From a mutable view it must borrow the view
//! itself. The signatures differ, so the mutable views get their own copy of each getter here.

use std::ops::Deref;

use super::{BodyView, ChainView, ContactData, JointRef, ShapeRef, ShapeView, World};
use crate::id::ShapeId;

macro_rules! reborrowed {
    ($($view:ident as $reader:literal { $($getter:ident -> $result:ty;)* })*) => {$(
        impl<W: Deref<Target = World>> $view<W> {
            #[inline]
            pub(super) fn reborrow(&self) -> $view<&World> {
                $view { world: &self.world, id: self.id }
            }
        }

        impl $view<&mut World> {
            $(
                #[doc = concat!("As for a [`", $reader, "`](crate::", $reader, ").")]
                pub fn $getter(&self) -> $result {
                    self.reborrow().$getter()
                }
            )*
        }
    )*};
}

reborrowed! {
    BodyView as "BodyRef" {
        name -> &str;
        shapes -> impl Iterator<Item = ShapeRef<'_>>;
        joints -> impl ExactSizeIterator<Item = JointRef<'_>>;
        contacts -> impl Iterator<Item = ContactData>;
    }
    ShapeView as "ShapeRef" {
        contacts -> impl Iterator<Item = ContactData>;
        sensor_overlaps -> impl Iterator<Item = ShapeId>;
    }
    ChainView as "ChainRef" {
        segments -> &[ShapeId];
    }
}
