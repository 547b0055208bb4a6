//! Reading and changing a shape.

use std::ops::Deref;

use glam::Vec2;

use super::World;
use crate::error::Result;
use crate::geometry::{Geometry, MassData};
use crate::id::{BodyId, ChainId, ShapeId};
use crate::math::{Aabb, Transform};
use crate::model::{
    Filter, Levels, Model, Shape, ShapeFlags, Shapes, SurfaceMaterial, check_mount, checked_mass,
};

/// A shape of a borrowed world: a [`ShapeRef`] or a [`ShapeMut`]. Both have the getters.
#[derive(Clone, Copy)]
pub struct ShapeView<W> {
    pub(super) world: W,
    pub(super) id: ShapeId,
}

/// A view for reading a shape, from [`World::shape`].
pub type ShapeRef<'w> = ShapeView<&'w World>;

/// A view for reading and changing a shape, from [`World::shape_mut`].
pub type ShapeMut<'w> = ShapeView<&'w mut World>;

impl<W: Deref<Target = World>> ShapeView<W> {
    #[inline]
    pub(super) fn info(&self) -> &Shape {
        &self.world.model.shapes.info[self.id]
    }

    /// The shape's id.
    pub fn id(&self) -> ShapeId {
        self.id
    }

    /// The body that the shape is attached to.
    #[doc(alias = "b2Shape_GetBody")]
    pub fn body(&self) -> BodyId {
        self.info().body
    }

    /// The chain that the shape is a segment of.
    #[doc(alias = "b2Shape_GetParentChain")]
    pub fn parent_chain(&self) -> Option<ChainId> {
        self.world.model.shapes.chains.parent(self.id)
    }

    /// The pose of the body, which places the geometry in the world.
    pub fn transform(&self) -> Transform {
        self.world.model.bodies.transform(self.body())
    }

    /// The user data: any number of yours.
    #[doc(alias = "b2Shape_GetUserData")]
    pub fn user_data(&self) -> u64 {
        self.info().user_data
    }

    /// The mass per area, in kg/m².
    #[doc(alias = "b2Shape_GetDensity")]
    pub fn density(&self) -> f32 {
        self.info().density
    }

    /// The surface's friction, restitution and other properties.
    #[doc(alias = "b2Shape_GetSurfaceMaterial", alias = "b2Shape_GetUserMaterial")]
    pub fn material(&self) -> SurfaceMaterial {
        self.info().material
    }

    /// The material's friction.
    #[doc(alias = "b2Shape_GetFriction")]
    pub fn friction(&self) -> f32 {
        self.material().friction
    }

    /// The material's restitution.
    #[doc(alias = "b2Shape_GetRestitution")]
    pub fn restitution(&self) -> f32 {
        self.material().restitution
    }

    /// Which shapes this one collides with.
    #[doc(alias = "b2Shape_GetFilter")]
    pub fn filter(&self) -> Filter {
        self.info().filter
    }

    /// The height levels that the shape lies on.
    pub fn levels(&self) -> Levels {
        self.info().levels
    }

    /// Whether the shape asks for begin and end events.
    #[doc(alias = "b2Shape_AreContactEventsEnabled")]
    pub fn are_contact_events_enabled(&self) -> bool {
        self.info().flags.contains(ShapeFlags::CONTACT_EVENTS)
    }

    /// Whether the shape asks for hit events.
    #[doc(alias = "b2Shape_AreHitEventsEnabled")]
    pub fn are_hit_events_enabled(&self) -> bool {
        self.info().flags.contains(ShapeFlags::HIT_EVENTS)
    }

    /// Whether the shape's pairs are passed to the custom filter.
    pub fn is_custom_filter_enabled(&self) -> bool {
        self.info().flags.contains(ShapeFlags::CUSTOM_FILTER)
    }

    /// Whether the shape's contacts are passed to the pre-solve hook.
    #[doc(alias = "b2Shape_ArePreSolveEventsEnabled")]
    pub fn is_pre_solve_enabled(&self) -> bool {
        self.info().flags.contains(ShapeFlags::PRE_SOLVE)
    }

    /// The geometry, in the body's frame.
    #[inline]
    #[doc(alias = "b2Shape_GetType", alias = "b2Shape_GetCircle", alias = "b2Shape_GetPolygon")]
    #[doc(alias = "b2Shape_GetCapsule", alias = "b2Shape_GetSegment")]
    #[doc(alias = "b2Shape_GetChainSegment")]
    pub fn geometry(&self) -> Geometry {
        *self.stored_geometry()
    }

    #[inline]
    pub(super) fn stored_geometry(&self) -> &Geometry {
        &self.world.model.shapes.geometry[self.id]
    }

    /// The least box around the shape, in the world.
    #[doc(alias = "b2Shape_GetAABB")]
    pub fn aabb(&self) -> Aabb {
        self.world.model.shape_aabb(self.id)
    }

    /// What the shape adds to a dynamic body's mass.
    #[doc(alias = "b2Shape_ComputeMassData")]
    pub fn mass_data(&self) -> MassData {
        self.world.model.shapes.mass_data(self.id)
    }

    /// Whether a point in the world lies in the shape.
    #[doc(alias = "b2Shape_TestPoint")]
    pub fn contains_point(&self, point: impl Into<Vec2>) -> bool {
        self.stored_geometry().contains_point(self.transform().local_point(point))
    }

    /// The shape's point that is nearest to a point in the world: that point, if it is inside.
    #[doc(alias = "b2Shape_GetClosestPoint")]
    pub fn closest_point(&self, point: impl Into<Vec2>) -> Vec2 {
        let transform = self.transform();
        transform.world_point(self.stored_geometry().closest_point(transform.local_point(point)))
    }
}

/// Each change applies to existing contacts too, and wakes the sleepers that it could affect.
impl ShapeView<&mut World> {
    /// Replaces the geometry, and updates the body's mass.
    ///
    /// # Errors
    /// It is a half-plane and the body is not static, its mass is out of range, or the shape is a
    /// segment of a chain.
    #[doc(alias = "b2Shape_SetCircle", alias = "b2Shape_SetPolygon", alias = "b2Shape_SetCapsule")]
    #[doc(alias = "b2Shape_SetSegment", alias = "b2Shape_SetChainSegment")]
    pub fn set_geometry(&mut self, geometry: impl Into<Geometry>) -> Result<()> {
        let (id, body, geometry) = (self.id, self.body(), geometry.into());
        self.world.model.shapes.chains.check_unchained(id)?;
        check_mount(&geometry, self.world.model.bodies.motion[body].body_type())?;
        checked_mass(&geometry, self.density())?;
        self.edit_mass(|shapes| shapes.geometry[id] = geometry);
        Ok(())
    }

    /// Sets the mass per area, and updates the body's mass.
    ///
    /// # Errors
    /// It is negative, or gives a mass out of range.
    #[doc(alias = "b2Shape_SetDensity")]
    pub fn set_density(&mut self, density: f32) -> Result<()> {
        checked_mass(self.stored_geometry(), density)?;
        let id = self.id;
        self.edit_mass(|shapes| shapes.info[id].density = density);
        Ok(())
    }

    /// Sets the surface's friction, restitution and other properties.
    ///
    /// # Errors
    /// A number is out of range.
    #[doc(alias = "b2Shape_SetSurfaceMaterial", alias = "b2Shape_SetUserMaterial")]
    pub fn set_material(&mut self, material: SurfaceMaterial) -> Result<()> {
        material.validate()?;
        if material != self.material() {
            self.edit(|shape| shape.material = material);
        }
        Ok(())
    }

    /// Sets the material's friction.
    ///
    /// # Errors
    /// It is not from 0 to 10⁶.
    #[doc(alias = "b2Shape_SetFriction")]
    pub fn set_friction(&mut self, friction: f32) -> Result<()> {
        self.set_material(self.material().friction(friction))
    }

    /// Sets the material's restitution.
    ///
    /// # Errors
    /// It is not from 0 to 10.
    #[doc(alias = "b2Shape_SetRestitution")]
    pub fn set_restitution(&mut self, restitution: f32) -> Result<()> {
        self.set_material(self.material().restitution(restitution))
    }

    /// Sets which shapes this one collides with.
    #[doc(alias = "b2Shape_SetFilter")]
    pub fn set_filter(&mut self, filter: Filter) {
        if filter != self.filter() {
            self.edit(|shape| shape.filter = filter);
        }
    }

    /// Sets the height levels that the shape lies on.
    pub fn set_levels(&mut self, levels: Levels) {
        if levels != self.levels() {
            self.edit(|shape| shape.levels = levels);
        }
    }

    /// Turns begin and end events on or off. A pair that is touching then begins or ends.
    #[doc(alias = "b2Shape_EnableContactEvents")]
    pub fn enable_contact_events(&mut self, enable: bool) {
        self.set_flag(ShapeFlags::CONTACT_EVENTS, enable);
    }

    /// Turns hit events on or off.
    #[doc(alias = "b2Shape_EnableHitEvents")]
    pub fn enable_hit_events(&mut self, enable: bool) {
        self.set_flag(ShapeFlags::HIT_EVENTS, enable);
    }

    /// Passes the shape's pairs to the [custom filter](crate::Hooks::custom_filter), or not.
    pub fn enable_custom_filter(&mut self, enable: bool) {
        self.set_flag(ShapeFlags::CUSTOM_FILTER, enable);
    }

    /// Passes the shape's contacts to the [pre-solve hook](crate::Hooks::pre_solve), or not.
    #[doc(alias = "b2Shape_EnablePreSolveEvents")]
    pub fn enable_pre_solve(&mut self, enable: bool) {
        self.set_flag(ShapeFlags::PRE_SOLVE, enable);
    }

    /// Sets the user data.
    #[doc(alias = "b2Shape_SetUserData")]
    pub fn set_user_data(&mut self, user_data: u64) {
        self.world.model.shapes.info[self.id].user_data = user_data;
    }

    pub(super) fn set_flag(&mut self, flag: ShapeFlags, on: bool) {
        let id = self.id;
        if self.info().flags.contains(flag) != on {
            self.world.edit_shape(id, |world| world.model.shapes.set_flag(id, flag, on));
        }
    }

    fn edit_mass(&mut self, change: impl FnOnce(&mut Shapes)) {
        let (id, body, is_solid) = (self.id, self.body(), !self.is_sensor());
        self.world.edit_shape(id, |world| {
            let Model { bodies, shapes, .. } = &mut world.model;
            bodies.count_mass(id, false, shapes);
            change(shapes);
            bodies.count_mass(id, true, shapes);
            if is_solid {
                world.update_mass(body);
            }
        });
    }

    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Shape)) {
        let id = self.id;
        self.world.edit_shape(id, |world| change(&mut world.model.shapes.info[id]));
    }
}

impl<W: Deref<Target = World>> std::fmt::Debug for ShapeView<W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Shape")
            .field("id", &self.id)
            .field("body", &self.body())
            .field("geometry", self.stored_geometry())
            .finish_non_exhaustive()
    }
}
