//! Rays and shapes that move in a straight line.

use glam::Vec2;

use super::Query;
use super::seams::SeamlessRay;
use crate::collide;
use crate::geometry::{CastControl, CastHit, Geometry};
use crate::id::{BodyId, ShapeId};
use crate::math::{Aabb, Transform};
use crate::spatial::{Band, BandedAabb, SweptBounds};

/// Where a ray enters a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "b2RayResult")]
pub struct RayHit {
    /// The shape that was hit.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// The shape's user data.
    pub user_data: u64,
    /// The point on its surface.
    pub point: Vec2,
    /// Its outward unit normal there.
    pub normal: Vec2,
    /// The share of the translation that was covered, from 0 to 1.
    pub fraction: f32,
}

/// Where a cast shape first touches another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShapeHit {
    /// The shape that was hit.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// The shape's user data.
    pub user_data: u64,
    /// The point on it that is touched.
    pub point: Vec2,
    /// Its outward unit normal there.
    pub normal: Vec2,
    /// The share of the translation that was covered, from 0 to 1.
    pub fraction: f32,
    /// Whether the cast began more than a slop deep in the shape. The fraction is then zero, and
    /// the normal is the shortest way out.
    pub initial_overlap: bool,
}

impl Query<'_> {
    /// Where a ray enters one shape, whatever the filter.
    #[inline]
    pub fn ray_hit(&self, shape: ShapeId, origin: Vec2, translation: Vec2) -> Option<RayHit> {
        let (geometry, at) = self.placed(shape);
        let local_translation = at.rotation.inverse() * translation;
        let hit = geometry.cast_ray(at.local_point(origin), local_translation, 1.0)?;
        Some(self.to_ray_hit(shape, hit))
    }

    /// Takes a hit from a shape's frame to the world.
    #[inline]
    fn to_ray_hit(
        self,
        shape: ShapeId,
        CastHit { point, normal, fraction, .. }: CastHit,
    ) -> RayHit {
        let (info, (_, at)) = (&self.model.shapes.info[shape], self.placed(shape));
        let (point, normal) = (at.world_point(point), at.rotation * normal);
        RayHit { shape, body: info.body, user_data: info.user_data, point, normal, fraction }
    }

    pub fn cast_ray(
        &self,
        origin: Vec2,
        translation: Vec2,
        mut on_hit: impl FnMut(RayHit) -> CastControl,
    ) {
        let mut ray = SeamlessRay::new(*self, origin, translation);
        let swept = SweptBounds { origin, translation, half_extent: Vec2::ZERO };
        self.cast(swept, None, |shape, limit| {
            let hit = self.to_ray_hit(shape, ray.enter(shape)?);
            (hit.fraction <= limit).then(|| (hit.fraction, on_hit(hit)))
        });
    }

    pub fn cast_shape(
        &self,
        moving: &Geometry,
        start: Transform,
        translation: Vec2,
        mut on_hit: impl FnMut(ShapeHit) -> CastControl,
    ) {
        let (aabb, tolerance) = (moving.aabb(start), self.model.settings.tolerance);
        let swept =
            SweptBounds { origin: aabb.center(), translation, half_extent: 0.5 * aabb.size() };
        let band = Band::of(moving, start, aabb, self.model.settings.length_scale);
        self.cast(swept, band, |shape, limit| {
            let (target, at) = self.placed(shape);
            let segment = self.unchained(target);
            let target = segment.as_ref().unwrap_or(target);
            let hit =
                collide::cast_shape(moving, start, translation, target, at, limit, tolerance)?;
            let CastHit { point, normal, fraction, initial_overlap } =
                self.smoothed_hit(shape, hit, (moving, start), translation)?;
            let info = &self.model.shapes.info[shape];
            let (body, user_data) = (info.body, info.user_data);
            let hit = ShapeHit { shape, body, user_data, point, normal, fraction, initial_overlap };
            Some((fraction, on_hit(hit)))
        });
    }

    /// Gives `try_hit` the shapes that a moving box may meet, each with the greatest fraction that counts.
    /// `band` is that of the shape in the box, if it is long and at a slant.
    fn cast(
        &self,
        mut swept: SweptBounds,
        band: Option<Band>,
        mut try_hit: impl FnMut(ShapeId, f32) -> Option<(f32, CastControl)>,
    ) {
        // A shape cast counts a gap of up to one slop as touching.
        let slop = self.model.settings.tolerance.slop();
        // The box of a huge shape, as a centre and a half extent, has lost more than that to rounding.
        swept.half_extent += slop + 4.0 * f32::EPSILON * swept.half_extent;
        let mut visit = |shape, limit: &mut f32| {
            if *limit >= 0.0
                && self.accepts(shape)
                && let Some((fraction, control)) = try_hit(shape, *limit)
            {
                *limit = control.apply(fraction, *limit);
            }
        };
        // Over a short way, such a shape covers far less than its box does even at the start.
        let SweptBounds { origin, translation, half_extent } = swept;
        match band.filter(|_| translation.length() < half_extent.min_element()) {
            Some(band) => {
                let Aabb { min, max } = Aabb::new(origin, origin + translation);
                let aabb = Aabb { min: min - half_extent, max: max + half_extent };
                let region =
                    BandedAabb { aabb, band: Some(band.swept(translation).expanded(slop)) };
                let mut limit = 1.0;
                let near = self.broad_phase.shapes_near(self.selection(), region);
                near.for_each(|shape| visit(shape, &mut limit));
            }
            None => self.broad_phase.cast(self.selection(), &swept, visit),
        }
    }
}
