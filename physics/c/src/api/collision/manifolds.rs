//! The contact points of pairs of shapes.

use physics::collide;

use crate::error::Result;
use crate::pointers::required;
use crate::state::to_manifold;
use crate::types::*;

fn collide(
    a: (Option<&impl ToGeometry>, b2Transform),
    b: (Option<&impl ToGeometry>, b2Transform),
) -> Result<b2Manifold> {
    let (form_a, at_a) = (required("shape A", a.0)?.to_geometry()?, a.1.checked("xfA")?);
    let (form_b, at_b) = (required("shape B", b.0)?.to_geometry()?, b.1.checked("xfB")?);
    let manifold = collide::manifold(&form_a, at_a, &form_b, at_b, tolerance());
    Ok(to_manifold(&manifold, [at_a.position, at_b.position]))
}

functions!(
    /// Returns the contact points of two circles.
    fn b2CollideCircles(
        circleA: Option<&b2Circle>,
        xfA: b2Transform,
        circleB: Option<&b2Circle>,
        xfB: b2Transform,
    ) -> b2Manifold {
        collide((circleA, xfA), (circleB, xfB))
    }

    /// Returns the contact points of a capsule and a circle.
    fn b2CollideCapsuleAndCircle(
        capsuleA: Option<&b2Capsule>,
        xfA: b2Transform,
        circleB: Option<&b2Circle>,
        xfB: b2Transform,
    ) -> b2Manifold {
        collide((capsuleA, xfA), (circleB, xfB))
    }

    /// Returns the contact points of a segment and a circle.
    fn b2CollideSegmentAndCircle(
        segmentA: Option<&b2Segment>,
        xfA: b2Transform,
        circleB: Option<&b2Circle>,
        xfB: b2Transform,
    ) -> b2Manifold {
        collide((segmentA, xfA), (circleB, xfB))
    }

    /// Returns the contact points of a polygon and a circle.
    fn b2CollidePolygonAndCircle(
        polygonA: Option<&b2Polygon>,
        xfA: b2Transform,
        circleB: Option<&b2Circle>,
        xfB: b2Transform,
    ) -> b2Manifold {
        collide((polygonA, xfA), (circleB, xfB))
    }

    /// Returns the contact points of two capsules.
    fn b2CollideCapsules(
        capsuleA: Option<&b2Capsule>,
        xfA: b2Transform,
        capsuleB: Option<&b2Capsule>,
        xfB: b2Transform,
    ) -> b2Manifold {
        collide((capsuleA, xfA), (capsuleB, xfB))
    }

    /// Returns the contact points of a segment and a capsule.
    fn b2CollideSegmentAndCapsule(
        segmentA: Option<&b2Segment>,
        xfA: b2Transform,
        capsuleB: Option<&b2Capsule>,
        xfB: b2Transform,
    ) -> b2Manifold {
        collide((segmentA, xfA), (capsuleB, xfB))
    }

    /// Returns the contact points of a polygon and a capsule.
    fn b2CollidePolygonAndCapsule(
        polygonA: Option<&b2Polygon>,
        xfA: b2Transform,
        capsuleB: Option<&b2Capsule>,
        xfB: b2Transform,
    ) -> b2Manifold {
        collide((polygonA, xfA), (capsuleB, xfB))
    }

    /// Returns the contact points of two polygons.
    fn b2CollidePolygons(
        polygonA: Option<&b2Polygon>,
        xfA: b2Transform,
        polygonB: Option<&b2Polygon>,
        xfB: b2Transform,
    ) -> b2Manifold {
        collide((polygonA, xfA), (polygonB, xfB))
    }

    /// Returns the contact points of a segment and a polygon.
    fn b2CollideSegmentAndPolygon(
        segmentA: Option<&b2Segment>,
        xfA: b2Transform,
        polygonB: Option<&b2Polygon>,
        xfB: b2Transform,
    ) -> b2Manifold {
        collide((segmentA, xfA), (polygonB, xfB))
    }

    /// Returns the contact points of a chain segment and a circle.
    fn b2CollideChainSegmentAndCircle(
        segmentA: Option<&b2ChainSegment>,
        xfA: b2Transform,
        circleB: Option<&b2Circle>,
        xfB: b2Transform,
    ) -> b2Manifold {
        collide((segmentA, xfA), (circleB, xfB))
    }

    /// Returns the contact points of a chain segment and a capsule. The cache is not used.
    fn b2CollideChainSegmentAndCapsule(
        segmentA: Option<&b2ChainSegment>,
        xfA: b2Transform,
        capsuleB: Option<&b2Capsule>,
        xfB: b2Transform,
        _cache: *mut b2SimplexCache,
    ) -> b2Manifold {
        collide((segmentA, xfA), (capsuleB, xfB))
    }

    /// Returns the contact points of a chain segment and a polygon. The cache is not used.
    fn b2CollideChainSegmentAndPolygon(
        segmentA: Option<&b2ChainSegment>,
        xfA: b2Transform,
        polygonB: Option<&b2Polygon>,
        xfB: b2Transform,
        _cache: *mut b2SimplexCache,
    ) -> b2Manifold {
        collide((segmentA, xfA), (polygonB, xfB))
    }
);
