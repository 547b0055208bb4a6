//! The mass, bounds and insides of single shapes.

use std::sync::Arc;

use crate::error::Result;
use crate::pointers::required;
use crate::state::{Form, mass};
use crate::types::*;

fn aabb(shape: Option<&impl ToGeometry>, transform: b2Transform) -> Result<b2AABB> {
    Ok(required("shape", shape)?.to_geometry()?.aabb(transform.checked("transform")?).into())
}

fn contains(shape: Option<&impl ToGeometry>, point: b2Vec2) -> Result<bool> {
    Ok(required("shape", shape)?.to_geometry()?.contains_point(point.checked("point")?))
}

functions!(
    /// Returns a circle's mass, with its inertia about the origin.
    fn b2ComputeCircleMass(shape: Option<&b2Circle>, density: f32) -> b2MassData {
        mass::about_origin(&Form::Circle(*required("shape", shape)?), density)
    }

    /// Returns a capsule's mass, with its inertia about the origin.
    fn b2ComputeCapsuleMass(shape: Option<&b2Capsule>, density: f32) -> b2MassData {
        mass::about_origin(&Form::Capsule(*required("shape", shape)?), density)
    }

    /// Returns a polygon's mass, with its inertia about the origin. A rounded one's is an estimate.
    fn b2ComputePolygonMass(shape: Option<&b2Polygon>, density: f32) -> b2MassData {
        mass::about_origin(&Form::Polygon(Arc::new(*required("shape", shape)?)), density)
    }

    /// Returns the least box around a placed circle.
    fn b2ComputeCircleAABB(shape: Option<&b2Circle>, transform: b2Transform) -> b2AABB {
        aabb(shape, transform)
    }

    /// Returns the least box around a placed capsule.
    fn b2ComputeCapsuleAABB(shape: Option<&b2Capsule>, transform: b2Transform) -> b2AABB {
        aabb(shape, transform)
    }

    /// Returns the least box around a placed polygon.
    fn b2ComputePolygonAABB(shape: Option<&b2Polygon>, transform: b2Transform) -> b2AABB {
        aabb(shape, transform)
    }

    /// Returns the least box around a placed segment.
    fn b2ComputeSegmentAABB(shape: Option<&b2Segment>, transform: b2Transform) -> b2AABB {
        aabb(shape, transform)
    }

    /// Returns whether a point lies in a circle.
    fn b2PointInCircle(point: b2Vec2, shape: Option<&b2Circle>) -> bool {
        contains(shape, point)
    }

    /// Returns whether a point lies in a capsule.
    fn b2PointInCapsule(point: b2Vec2, shape: Option<&b2Capsule>) -> bool {
        contains(shape, point)
    }

    /// Returns whether a point lies in a polygon.
    fn b2PointInPolygon(point: b2Vec2, shape: Option<&b2Polygon>) -> bool {
        contains(shape, point)
    }
);
