//! A scene's shapes, built in Box2D.

use std::ffi::c_int;

use boxdd_sys::ffi;
use physics::Vec2;
use throng_scenes::{Outline, Shape};

use super::convert::to_c;

/// # Safety
///
/// The body must be valid, and nothing else may be using its world.
pub unsafe fn create(body: ffi::b2BodyId, shape: &Shape) {
    // SAFETY: the call has no arguments and reads no state.
    let mut def = unsafe { ffi::b2DefaultShapeDef() };
    def.density = shape.density;
    def.material.friction = shape.friction;
    def.material.restitution = shape.restitution;
    def.filter.categoryBits = shape.filter.category;
    def.filter.maskBits = shape.filter.mask;
    def.filter.groupIndex = shape.filter.group;
    def.enableHitEvents = shape.hit_events;
    def.enableContactEvents = shape.contact_events;
    // SAFETY: the body is valid, every pointer outlives its call, and points come with their count.
    unsafe {
        match shape.outline {
            Outline::Circle { radius } => {
                let circle = ffi::b2Circle { center: to_c(Vec2::ZERO), radius };
                ffi::b2CreateCircleShape(body, &def, &circle);
            }
            Outline::Capsule { centers: [a, b], radius } => {
                let capsule = ffi::b2Capsule { center1: to_c(a), center2: to_c(b), radius };
                ffi::b2CreateCapsuleShape(body, &def, &capsule);
            }
            Outline::Rectangle { center, half_extent: Vec2 { x, y } } => {
                let polygon =
                    ffi::b2MakeOffsetBox(x, y, to_c(center), ffi::b2Rot { c: 1.0, s: 0.0 });
                ffi::b2CreatePolygonShape(body, &def, &polygon);
            }
            Outline::Polygon(ref corners) => {
                ffi::b2CreatePolygonShape(body, &def, &polygon(corners, 0.0));
            }
            Outline::RoundedPolygon { ref corners, radius } => {
                ffi::b2CreatePolygonShape(body, &def, &polygon(corners, radius));
            }
            Outline::Segment(a, b) => {
                let segment = ffi::b2Segment { point1: to_c(a), point2: to_c(b) };
                ffi::b2CreateSegmentShape(body, &def, &segment);
            }
            Outline::Loop(ref points) => {
                assert!(points.len() >= 4, "Box2D makes no loop of {points:?}");
                let points: Vec<_> = points.iter().copied().map(to_c).collect();
                let mut chain = ffi::b2DefaultChainDef();
                (chain.points, chain.count) = (points.as_ptr(), points.len() as c_int);
                (chain.materials, chain.materialCount) = (&raw const def.material, 1);
                (chain.filter, chain.isLoop) = (def.filter, true);
                ffi::b2CreateChain(body, &chain);
            }
        }
    }
}

fn polygon(corners: &[Vec2], radius: f32) -> ffi::b2Polygon {
    let points: Vec<_> = corners.iter().copied().map(to_c).collect();
    // SAFETY: the points come with their count, and the hull is checked before use.
    unsafe {
        let hull = ffi::b2ComputeHull(points.as_ptr(), points.len() as c_int);
        assert!(hull.count >= 3, "Box2D finds no hull for {corners:?}");
        ffi::b2MakePolygon(&hull, radius)
    }
}
