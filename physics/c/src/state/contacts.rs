//! Contacts as Box2D reports them: in its order of shapes, with its manifolds.
//!
//! Those are from the start of the last step, which the engine's solved points give. A contact that
//! has none, as it slept or the engine was not listing them, is described as it is now.

use std::sync::atomic::Ordering::Relaxed;

use physics::{Manifold, ShapeId, ShapeRef, SolvedPoint, Vec2, collide};

use super::World;
use crate::error::Result;
use crate::types::{Few, b2ContactData, b2Manifold, b2ManifoldPoint};

/// Puts two shapes, each with its [rank](super::Form::rank), in Box2D's order.
pub(crate) fn in_box2d_order(a: (ShapeId, u64), b: (ShapeId, u64)) -> [ShapeId; 2] {
    if (b.1, a.0) < (a.1, b.0) { [a.0, b.0] } else { [b.0, a.0] }
}

/// A manifold with no impulses, whose anchors start at `origins`.
pub(crate) fn to_manifold(manifold: &Manifold, origins: [Vec2; 2]) -> b2Manifold {
    let points = manifold.points().iter();
    from_points(manifold.normal, points.map(|it| to_point(it.point, it.separation, it.id, origins)))
}

fn to_point(point: Vec2, separation: f32, id: u16, origins: [Vec2; 2]) -> b2ManifoldPoint {
    let [anchorA, anchorB] = origins.map(|origin| (point - origin).into());
    b2ManifoldPoint { point: point.into(), anchorA, anchorB, separation, id, ..Default::default() }
}

fn from_points(normal: Vec2, points: impl IntoIterator<Item = b2ManifoldPoint>) -> b2Manifold {
    let mut manifold = b2Manifold { normal: normal.into(), ..b2Manifold::default() };
    for (place, point) in manifold.points.iter_mut().zip(points) {
        *place = point;
        manifold.pointCount += 1;
    }
    manifold
}

/// The manifold of one pair's solved points, with `a` as its first shape. The engine lists them last first.
fn from_solved(points: &[SolvedPoint], a: ShapeId) -> Option<b2Manifold> {
    let side = usize::from(points.first()?.shapes[0] != a);
    let convert = |it: &SolvedPoint| b2ManifoldPoint {
        point: it.point.into(),
        anchorA: it.anchors[side].into(),
        anchorB: it.anchors[1 - side].into(),
        separation: it.separation,
        totalNormalImpulse: it.total_normal_impulse,
        normalVelocity: -it.approach_speed,
        id: it.id,
        persisted: it.persisted,
        ..Default::default()
    };
    Some(from_points([points[0].normal, -points[0].normal][side], points.iter().rev().map(convert)))
}

impl World {
    /// Where two shapes met in the last step, before it was solved.
    pub(super) fn initial_manifold(&self, pair: [ShapeId; 2]) -> Result<b2Manifold> {
        let [a, b] = [self.engine.shape(pair[0])?, self.engine.shape(pair[1])?];
        // The ground may have thousands of points, so search those of the shape with fewer.
        let fewest = a.solved_points().zip(b.solved_points()).count();
        let shape = if a.solved_points().nth(fewest).is_none() { a } else { b };
        let points: Few<_> =
            shape.solved_points().filter(|it| pair.contains(&it.shapes[1])).collect();
        let mut manifold = from_solved(&points, pair[0]).map_or_else(|| self.manifold(pair), Ok)?;
        for point in &mut manifold.points {
            (point.totalNormalImpulse, point.normalVelocity, point.persisted) = (0.0, 0.0, false);
        }
        Ok(manifold)
    }

    /// Where two shapes meet now, as a contact at rest. If they have parted, that is between them.
    fn manifold(&self, pair: [ShapeId; 2]) -> Result<b2Manifold> {
        let engine = &self.engine;
        let [a, b] = [engine.shape(pair[0])?, engine.shape(pair[1])?];
        let centers =
            [engine.body(a.body())?.world_center(), engine.body(b.body())?.world_center()];
        let ([form_a, form_b], [at_a, at_b]) =
            ([a, b].map(|it| it.geometry()), [a, b].map(|it| it.transform()));
        let found = collide::manifold(&form_a, at_a, &form_b, at_b, engine.tolerance());
        let mut manifold = to_manifold(&found, centers);
        if found.is_empty() {
            let gap = collide::distance(&form_a, at_a, &form_b, at_b);
            let point = to_point(gap.point_a.midpoint(gap.point_b), gap.distance, 0, centers);
            manifold = from_points(gap.normal, [point]);
        }
        manifold.points[..manifold.pointCount as usize]
            .iter_mut()
            .for_each(|it| it.persisted = true);
        Ok(manifold)
    }

    /// The shapes with which a shape has a contact, in order.
    pub fn partners(&self, shape: ShapeRef) -> Few<ShapeId> {
        if !self.reads_contacts.load(Relaxed) {
            self.reads_contacts.store(true, Relaxed);
        }
        let solved = shape.solved_points().map(|it| it.shapes[1]);
        let mut others: Few<_> = solved.chain(shape.contacts().map(|it| it.other_shape)).collect();
        others.sort_unstable();
        others.dedup();
        others.retain(|other| !self.is_contact_destroyed([shape.id(), *other]));
        others
    }

    /// The contacts of a shape.
    pub fn contacts<'w>(&'w self, shape: ShapeRef<'w>) -> impl Iterator<Item = b2ContactData> {
        let mut points: Few<_> = shape.solved_points().collect();
        points.sort_by_key(|it| it.shapes[1]);
        self.partners(shape).into_iter().filter_map(move |other| {
            let rank = self.engine.shape(other).ok()?.user_data();
            let pair @ [a, b] = in_box2d_order((shape.id(), shape.user_data()), (other, rank));
            let start = points.partition_point(|it| it.shapes[1] < other);
            let end = points.partition_point(|it| it.shapes[1] <= other);
            let solved = from_solved(&points[start..end], a);
            let mut manifold = solved.or_else(|| self.manifold(pair).ok())?;
            self.add_impulses(&mut manifold, pair).ok()?;
            Some(b2ContactData { shapeIdA: self.shape_id(a), shapeIdB: self.shape_id(b), manifold })
        })
    }

    /// Gives a manifold the impulses of the last sub-step, if its shapes touch still. A point with no
    /// total gets that of a steady load.
    pub(super) fn add_impulses(&self, manifold: &mut b2Manifold, [a, b]: [ShapeId; 2]) -> Result {
        let Some(data) = self.engine.contact_between(a, b)? else { return Ok(()) };
        manifold.rollingImpulse = data.rolling_impulse;
        let [first, second] = manifold.points.map(|it| Vec2::from(it.point));
        // The bodies have moved since, so two points are matched by their order along the surface.
        let middle = match data.points() {
            [one, other] => one.point.midpoint(other.point),
            _ => first.midpoint(second),
        };
        for found in data.points() {
            let is_second = (found.point - middle).dot(second - first) > 0.0;
            let point = &mut manifold.points[usize::from(manifold.pointCount == 2 && is_second)];
            point.normalImpulse += found.normal_impulse;
            point.tangentImpulse += found.tangent_impulse;
        }
        for point in manifold.points.iter_mut().filter(|it| it.totalNormalImpulse == 0.0) {
            point.totalNormalImpulse = 2.0 * self.records.sub_steps as f32 * point.normalImpulse;
        }
        Ok(())
    }
}
