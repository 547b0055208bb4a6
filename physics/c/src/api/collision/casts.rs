//! Distances, casts and times of impact between single shapes.

use physics::{CastHit, Geometry, Impact, Sweep, Transform, Vec2, collide};

use crate::error::{Error, Result, finite, non_negative};
use crate::pointers::required;
use crate::types::*;

/// The greatest `maxFraction` of a ray that is valid.
const MAX_FRACTION: f32 = 1e5;

fn output(point: Vec2, normal: Vec2, fraction: f32) -> b2CastOutput {
    b2CastOutput { normal: normal.into(), point: point.into(), fraction, iterations: 0, hit: true }
}

impl b2RayCastInput {
    /// The origin and the translation.
    pub fn checked(&self) -> Result<[Vec2; 2]> {
        if !(0.0..MAX_FRACTION).contains(&self.maxFraction) {
            return Err(Error::invalid("maxFraction", self.maxFraction, "from 0 to 100000"));
        }
        Ok([self.origin.checked("origin")?, self.translation.checked("translation")?])
    }
}

/// Casts a ray at a shape that lies at `pose`.
pub(crate) fn cast_ray(
    input: Option<&b2RayCastInput>,
    geometry: &Geometry,
    pose: Transform,
) -> Result<b2CastOutput> {
    let input = required("input", input)?;
    let [origin, translation] = input.checked()?;
    let (start, way) = (pose.local_point(origin), pose.rotation.inverse() * translation);
    if geometry.contains_point(start) {
        return Ok(output(origin, Vec2::ZERO, 0.0));
    }
    let in_world =
        |it: CastHit| output(pose.world_point(it.point), pose.rotation * it.normal, it.fraction);
    Ok(geometry.cast_ray(start, way, input.maxFraction).map(in_world).unwrap_or_default())
}

fn cast_ray_at(
    input: Option<&b2RayCastInput>,
    shape: Option<&impl ToGeometry>,
) -> Result<b2CastOutput> {
    cast_ray(input, &required("shape", shape)?.to_geometry()?, Transform::IDENTITY)
}

/// How far apart Box2D's casts stop two shapes' cores, given the sum of their radii: rounded shapes
/// end a slop deep, and sharp ones a slop apart.
pub(crate) fn cast_radius(radius: f32) -> Result<f32> {
    let slop = tolerance().slop();
    Ok(at_least(non_negative("radius", radius)? - slop, slop))
}

fn cast_pair(input: &b2ShapeCastPairInput) -> Result<b2CastOutput> {
    let b2ShapeCastPairInput { proxyA: a, proxyB: b, .. } = input;
    let (at_a, at_b) =
        (input.transformA.checked("transformA")?, input.transformB.checked("transformB")?);
    let (core_a, slop) = (a.with_radius(0.0)?, tolerance().slop());
    let mut reach =
        cast_radius(non_negative("radius", a.radius)? + non_negative("radius", b.radius)?)?;
    let (way, limit) = (
        input.translationB.checked("translation")?,
        non_negative("maxFraction", input.maxFraction)?,
    );

    let gap = collide::distance(&core_a, at_a, &b.with_radius(0.0)?, at_b);
    if gap.distance < reach + 0.25 * slop {
        if !(input.canEncroach && gap.distance > 2.0 * slop) {
            let apart = if gap.distance > 0.0 { a.radius - b.radius } else { 0.0 };
            return Ok(output(
                gap.point_a.midpoint(gap.point_b) + 0.5 * apart * gap.normal,
                Vec2::ZERO,
                0.0,
            ));
        }
        reach = gap.distance - slop;
    }
    let hit =
        collide::cast_shape(&b.with_radius(reach)?, at_b, way, &core_a, at_a, limit, tolerance());
    Ok(hit
        .map(|it| output(it.point + a.radius * it.normal, it.normal, it.fraction))
        .unwrap_or_default())
}

/// Casts a shape at the one of these points and radius.
fn cast_shape_at(
    input: Option<&b2ShapeCastInput>,
    points: &[b2Vec2],
    radius: f32,
) -> Result<b2CastOutput> {
    let (input, at_origin) = (required("input", input)?, Transform::IDENTITY.into());
    let mut target = b2ShapeProxy { count: points.len() as i32, radius, ..Default::default() };
    target.points[..points.len()].copy_from_slice(points);
    cast_pair(&b2ShapeCastPairInput {
        proxyA: target,
        proxyB: input.proxy,
        transformA: at_origin,
        transformB: at_origin,
        translationB: input.translation,
        maxFraction: input.maxFraction,
        canEncroach: input.canEncroach,
    })
}

impl b2Sweep {
    fn checked(&self) -> Result<Sweep> {
        let mut sweep = Sweep::stationary(Transform::IDENTITY);
        sweep.local_center = self.localCenter.checked("localCenter")?;
        (sweep.start_center, sweep.end_center) = (self.c1.checked("c1")?, self.c2.checked("c2")?);
        (sweep.start_rotation, sweep.end_rotation) =
            (self.q1.checked("q1")?, self.q2.checked("q2")?);
        Ok(sweep)
    }
}

functions!(
    /// Returns whether a ray is finite, with a `maxFraction` from 0 to 100,000.
    fn b2IsValidRay(input: Option<&b2RayCastInput>) -> bool {
        Ok(required("input", input)?.checked().is_ok())
    }

    /// Returns where a ray enters a circle.
    fn b2RayCastCircle(input: Option<&b2RayCastInput>, shape: Option<&b2Circle>) -> b2CastOutput {
        cast_ray_at(input, shape)
    }

    /// Returns where a ray enters a capsule.
    fn b2RayCastCapsule(input: Option<&b2RayCastInput>, shape: Option<&b2Capsule>) -> b2CastOutput {
        cast_ray_at(input, shape)
    }

    /// Returns where a ray crosses a segment. If `oneSided` is set, it must come from the right.
    fn b2RayCastSegment(
        input: Option<&b2RayCastInput>,
        shape: Option<&b2Segment>,
        oneSided: bool,
    ) -> b2CastOutput {
        let segment = *required("shape", shape)?;
        let front =
            b2ChainSegment { ghost1: segment.point1, segment, ghost2: segment.point2, chainId: 0 };
        if oneSided { cast_ray_at(input, Some(&front)) } else { cast_ray_at(input, shape) }
    }

    /// Returns where a ray enters a polygon.
    fn b2RayCastPolygon(input: Option<&b2RayCastInput>, shape: Option<&b2Polygon>) -> b2CastOutput {
        cast_ray_at(input, shape)
    }

    /// Returns where a moving shape meets a circle.
    fn b2ShapeCastCircle(
        input: Option<&b2ShapeCastInput>,
        shape: Option<&b2Circle>,
    ) -> b2CastOutput {
        let circle = required("shape", shape)?;
        cast_shape_at(input, &[circle.center], circle.radius)
    }

    /// Returns where a moving shape meets a capsule.
    fn b2ShapeCastCapsule(
        input: Option<&b2ShapeCastInput>,
        shape: Option<&b2Capsule>,
    ) -> b2CastOutput {
        let capsule = required("shape", shape)?;
        cast_shape_at(input, &[capsule.center1, capsule.center2], capsule.radius)
    }

    /// Returns where a moving shape meets a segment.
    fn b2ShapeCastSegment(
        input: Option<&b2ShapeCastInput>,
        shape: Option<&b2Segment>,
    ) -> b2CastOutput {
        let segment = required("shape", shape)?;
        cast_shape_at(input, &[segment.point1, segment.point2], 0.0)
    }

    /// Returns where a moving shape meets a polygon.
    fn b2ShapeCastPolygon(
        input: Option<&b2ShapeCastInput>,
        shape: Option<&b2Polygon>,
    ) -> b2CastOutput {
        let polygon = required("shape", shape)?;
        cast_shape_at(input, &polygon.vertices[..polygon.corners()?.len()], polygon.radius)
    }

    /// Returns where moving shape B meets shape A. Rounded shapes end 5 mm deep in each other, and
    /// sharp ones 5 mm apart.
    fn b2ShapeCast(input: Option<&b2ShapeCastPairInput>) -> b2CastOutput {
        cast_pair(required("input", input)?)
    }

    /// Returns the closest points of the segments from `p1` to `q1` and from `p2` to `q2`.
    fn b2SegmentDistance(
        p1: b2Vec2,
        q1: b2Vec2,
        p2: b2Vec2,
        q2: b2Vec2,
    ) -> b2SegmentDistanceResult {
        let found = collide::segment_distance(
            [p1.checked("p1")?, q1.checked("q1")?],
            [p2.checked("p2")?, q2.checked("q2")?],
        );
        Ok(b2SegmentDistanceResult {
            closest1: found.point_a.into(),
            closest2: found.point_b.into(),
            fraction1: found.fraction_a,
            fraction2: found.fraction_b,
            distanceSquared: found.distance_squared,
        })
    }

    /// Returns the closest points of two shapes. The cache and the simplexes are not used, and may
    /// be null.
    fn b2ShapeDistance(
        input: Option<&b2DistanceInput>,
        _cache: *mut b2SimplexCache,
        _simplexes: *mut b2Simplex,
        _simplexCapacity: i32,
    ) -> b2DistanceOutput {
        let b2DistanceInput { proxyA: a, proxyB: b, transformA, transformB, useRadii } =
            required("input", input)?;
        let (at_a, at_b) = (transformA.checked("transformA")?, transformB.checked("transformB")?);
        let gap = collide::distance(&a.with_radius(0.0)?, at_a, &b.with_radius(0.0)?, at_b);
        let normal = if gap.distance > 0.0 { gap.normal } else { Vec2::ZERO };
        let radius =
            |it: &b2ShapeProxy| if *useRadii { non_negative("radius", it.radius) } else { Ok(0.0) };
        let (radius_a, radius_b) = (radius(a)?, radius(b)?);
        Ok(b2DistanceOutput {
            pointA: (gap.point_a + radius_a * normal).into(),
            pointB: (gap.point_b - radius_b * normal).into(),
            normal: normal.into(),
            distance: at_least(gap.distance - radius_a - radius_b, 0.0),
            ..Default::default()
        })
    }

    /// Returns a body's pose, a fraction `time` of the way through its sweep.
    fn b2GetSweepTransform(sweep: Option<&b2Sweep>, time: f32) -> b2Transform {
        let (sweep, time) = (required("sweep", sweep)?.checked()?, finite("time", time)?);
        let rotation = sweep.start_rotation.lerp(sweep.end_rotation, time);
        let position =
            sweep.start_center.lerp(sweep.end_center, time) - rotation * sweep.local_center;
        Ok(Transform { position, rotation }.into())
    }

    /// Returns when two shapes that move and turn first touch.
    fn b2TimeOfImpact(input: Option<&b2TOIInput>) -> b2TOIOutput {
        let b2TOIInput { proxyA: a, proxyB: b, sweepA, sweepB, maxFraction } =
            required("input", input)?;
        let (sweep_a, sweep_b, limit) =
            (sweepA.checked()?, sweepB.checked()?, non_negative("maxFraction", *maxFraction)?);
        let [start_a, start_b] = [&sweep_a, &sweep_b].map(|it| it.transform(0.0));
        if collide::overlap(&a.with_radius(0.0)?, start_a, &b.with_radius(0.0)?, start_b) {
            return Ok(b2TOIOutput { state: b2_toiStateOverlapped, fraction: 0.0 });
        }
        let (form_a, form_b) = (a.to_geometry()?, b.to_geometry()?);
        let (state, fraction) =
            match collide::time_of_impact(&form_a, &sweep_a, &form_b, &sweep_b, limit, tolerance())
            {
                Impact::Hit { fraction, .. } => (b2_toiStateHit, fraction),
                Impact::Overlapped => (b2_toiStateHit, 0.0),
                _ => (b2_toiStateSeparated, limit),
            };
        Ok(b2TOIOutput { state, fraction })
    }
);
