//! Casts and overlaps.

use std::ops::Deref;

use glam::Vec2;

use super::{ShapeRef, ShapeView, World};
use crate::error::{Error, Result, check};
use crate::geometry::{CastControl, Geometry};
use crate::id::ShapeId;
use crate::math::{Aabb, Transform};
use crate::model::BodyFlags;
use crate::query::{Query, QueryFilter, RayHit, ShapeHit};

/// Casts and overlaps.
///
/// Each sees the shapes of enabled bodies where they are now, with no need for a step. None
/// allocates, and any number of threads may ask at once. Where no order is promised, it is still
/// the same on every platform.
///
/// # Errors
/// Each refuses a number that is not finite or is beyond 10¹⁸.
impl World {
    /// The first shape that the ray from `origin` to `origin + translation` enters. Of two that are
    /// equally near, the lesser id.
    ///
    /// A ray ignores a shape that it starts in or on, so a unit can look out from its own centre.
    /// Static polygons that abut are one wall: no ray slips between them, and one that starts in
    /// that wall ignores the faces inside it.
    ///
    /// ```
    /// # use physics::*;
    /// # let mut world = World::new(&WorldDef::default())?;
    /// let tower = world.create_body(&BodyDef::default().position([5.0, 0.0]))?;
    /// world.create_shape(tower, &ShapeDef::default(), Polygon::make_square(1.0)?)?;
    ///
    /// let hit = world.cast_ray_closest([0.0, 0.0], [8.0, 0.0], &QueryFilter::default())?;
    /// assert_eq!(hit.map(|hit| (hit.body, hit.fraction)), Some((tower, 0.5)));
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "b2World_CastRayClosest")]
    pub fn cast_ray_closest(
        &self,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
        filter: &QueryFilter,
    ) -> Result<Option<RayHit>> {
        let mut closest = None;
        let keep = keep_closest(&mut closest, |hit: &RayHit| (hit.fraction, hit.shape));
        self.cast_ray(origin, translation, filter, keep)?;
        Ok(closest)
    }

    /// Replaces the contents of `hits` with every shape that a ray enters, nearest first and then
    /// by id.
    pub fn cast_ray_all(
        &self,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
        filter: &QueryFilter,
        hits: &mut Vec<RayHit>,
    ) -> Result<()> {
        let (origin, translation) = check_ray(origin.into(), translation.into())?;
        hits.clear();
        self.query(filter).cast_ray(origin, translation, |hit| {
            hits.push(hit);
            CastControl::Continue
        });
        hits.sort_unstable_by(|a, b| a.fraction.total_cmp(&b.fraction).then(a.shape.cmp(&b.shape)));
        Ok(())
    }

    /// Calls `on_hit` for the shapes that a ray enters, in no promised order. Its answer decides
    /// how far the ray goes on.
    #[doc(alias = "b2World_CastRay", alias = "b2IsValidRay")]
    pub fn cast_ray(
        &self,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
        filter: &QueryFilter,
        on_hit: impl FnMut(RayHit) -> CastControl,
    ) -> Result<()> {
        let (origin, translation) = check_ray(origin.into(), translation.into())?;
        self.query(filter).cast_ray(origin, translation, on_hit);
        Ok(())
    }

    /// The first shape that `geometry` touches as it moves from `transform` along `translation`. Of
    /// two that are equally near, the lesser id. See [`Self::cast_shape`].
    pub fn cast_shape_closest(
        &self,
        geometry: impl Into<Geometry>,
        transform: Transform,
        translation: impl Into<Vec2>,
        filter: &QueryFilter,
    ) -> Result<Option<ShapeHit>> {
        let mut closest = None;
        let keep = keep_closest(&mut closest, |hit: &ShapeHit| (hit.fraction, hit.shape));
        self.cast_shape(geometry, transform, translation, filter, keep)?;
        Ok(closest)
    }

    /// Calls `on_hit` for the shapes that `geometry` touches as it moves from `transform` along
    /// `translation`, in no promised order. Its answer decides how far the cast goes on.
    ///
    /// A shape that is touched at the start is hit only by a cast that presses into it, unless the
    /// [overlap](ShapeHit::initial_overlap) is deeper than a slop. A shape that slides over tiles
    /// or along a chain does not catch on their seams. A half-plane cannot be cast.
    #[doc(alias = "b2World_CastShape")]
    pub fn cast_shape(
        &self,
        geometry: impl Into<Geometry>,
        transform: Transform,
        translation: impl Into<Vec2>,
        filter: &QueryFilter,
        on_hit: impl FnMut(ShapeHit) -> CastControl,
    ) -> Result<()> {
        let (geometry, start) = (geometry.into(), check_transform(transform)?);
        let translation = check::vector("translation", translation)?;
        if let Geometry::HalfPlane(_) = geometry {
            return Err(Error::invalid("geometry", "a half-plane", "bounded, to be cast"));
        }
        self.query(filter).cast_shape(&geometry, start, translation, on_hit);
        Ok(())
    }

    /// The shapes that contain a point. Segments contain none.
    pub fn overlap_point<P: Into<Vec2>>(
        &self,
        point: P,
        filter: &QueryFilter,
    ) -> Result<impl Iterator<Item = ShapeRef<'_>> + use<'_, P>> {
        let found = self.query(filter).overlap_point(check::vector("point", point)?);
        Ok(found.map(move |id| ShapeView { world: self, id }))
    }

    /// The shapes that share a point with a box: the shapes themselves, not their bounding boxes.
    /// A box whose `min` is beyond its `max` is refused.
    #[doc(alias = "b2World_OverlapAABB")]
    pub fn overlap_aabb(
        &self,
        aabb: Aabb,
        filter: &QueryFilter,
    ) -> Result<impl Iterator<Item = ShapeRef<'_>> + use<'_>> {
        let (min, max) =
            (check::vector("aabb.min", aabb.min)?, check::vector("aabb.max", aabb.max)?);
        if min.cmpgt(max).any() {
            return Err(Error::invalid("aabb.min", min, format_args!("at most `aabb.max`, {max}")));
        }
        Ok(self.query(filter).overlap_aabb(aabb).map(move |id| ShapeView { world: self, id }))
    }

    /// The shapes that share a point with `geometry`, placed at `transform`.
    #[doc(alias = "b2World_OverlapShape")]
    pub fn overlap_shape<G: Into<Geometry>>(
        &self,
        geometry: G,
        transform: Transform,
        filter: &QueryFilter,
    ) -> Result<impl Iterator<Item = ShapeRef<'_>> + use<'_, G>> {
        let found = self.query(filter).overlap_shape(geometry.into(), check_transform(transform)?);
        Ok(found.map(move |id| ShapeView { world: self, id }))
    }

    /// The least box around the shapes of the enabled bodies, half-planes apart, or
    /// [`Aabb::EMPTY`]. It looks at every shape.
    #[doc(alias = "b2World_GetBounds")]
    pub fn bounds(&self) -> Aabb {
        let is_enabled = |body| self.model.bodies.motion[body].is(BodyFlags::ENABLED);
        self.shapes()
            .filter(|it| {
                is_enabled(it.body()) && !matches!(it.stored_geometry(), Geometry::HalfPlane(_))
            })
            .fold(Aabb::EMPTY, |bounds, shape| bounds.union(shape.aabb()))
    }

    /// Builds the index of the static shapes anew, which can speed up queries and steps after a
    /// map is loaded. It changes nothing that is simulated.
    #[doc(alias = "b2World_RebuildStaticTree")]
    pub fn rebuild_static_tree(&mut self) {
        self.graph.broad_phase.trees.fixed.rebuild_all();
    }

    #[inline]
    pub(super) fn query(&self, filter: &QueryFilter) -> Query<'_> {
        Query { model: &self.model, broad_phase: &self.graph.broad_phase, filter: *filter }
    }
}

impl<W: Deref<Target = World>> ShapeView<W> {
    /// Where a ray in the world enters this shape, unless it starts in or on it.
    ///
    /// # Errors
    /// A number is not finite or is beyond 10¹⁸.
    #[doc(alias = "b2Shape_RayCast")]
    pub fn cast_ray(
        &self,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
    ) -> Result<Option<RayHit>> {
        let (origin, translation) = check_ray(origin.into(), translation.into())?;
        Ok(self.world.query(&QueryFilter::default()).ray_hit(self.id, origin, translation))
    }
}

/// A response to hits that leaves in `closest` the one with the least fraction and id.
fn keep_closest<H>(
    closest: &mut Option<H>,
    rank: impl Fn(&H) -> (f32, ShapeId),
) -> impl FnMut(H) -> CastControl {
    move |hit| {
        if closest.as_ref().is_none_or(|closest| rank(&hit) < rank(closest)) {
            *closest = Some(hit);
        }
        CastControl::Clip
    }
}

fn check_ray(origin: Vec2, translation: Vec2) -> Result<(Vec2, Vec2)> {
    Ok((check::vector("origin", origin)?, check::vector("translation", translation)?))
}

fn check_transform(transform: Transform) -> Result<Transform> {
    check::vector("transform.position", transform.position)?;
    check::vector("transform.rotation", transform.rotation.x_axis())?;
    Ok(transform)
}
