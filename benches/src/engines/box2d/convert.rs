//! Our maths types as Box2D's, and back.

use boxdd_sys::ffi;
use physics::{Transform, Vec2};

pub fn to_c(Vec2 { x, y }: Vec2) -> ffi::b2Vec2 {
    ffi::b2Vec2 { x, y }
}

pub fn from_c(ffi::b2Vec2 { x, y }: ffi::b2Vec2) -> Vec2 {
    Vec2 { x, y }
}

pub fn transform_to_c(Transform { position, rotation }: Transform) -> ffi::b2Transform {
    let [c, s] = rotation.x_axis().into();
    ffi::b2Transform { p: to_c(position), q: ffi::b2Rot { c, s } }
}
