//! The store of shapes.

use super::{Chains, Filter, Levels, Model, ShapeDef, SurfaceMaterial};
use crate::error::{Error, Result, check};
use crate::geometry::{Geometry, MassData};
use crate::id::{BodyId, ShapeId};
use crate::math::Aabb;
use crate::spatial::BandedAabb;
use crate::storage::{Column, Ids, fieldwise_clone};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct ShapeFlags: u16 {
        const CONTACT_EVENTS = 1 << 0;
        const HIT_EVENTS = 1 << 1;
        const SENSOR = 1 << 2;
        const SENSOR_EVENTS = 1 << 3;
        const CUSTOM_FILTER = 1 << 4;
        const PRE_SOLVE = 1 << 5;
        const SEES_SENSORS = 1 << 6;
        /// A static body's shape that was made or edited since the last step. Any other body is
        /// [marked](super::BodyFlags::EDITED) as a whole, since its mass may have changed too.
        const EDITED = 1 << 7;
    }
}

/// A shape, apart from its geometry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub body: BodyId,
    pub filter: Filter,
    pub levels: Levels,
    pub material: SurfaceMaterial,
    pub density: f32,
    pub flags: ShapeFlags,
    pub user_data: u64,
    /// The body's shapes form a ring, in the order of their creation.
    next: ShapeId,
    previous: ShapeId,
}

impl Shape {
    #[inline]
    pub fn is_sensor(&self) -> bool {
        self.flags.contains(ShapeFlags::SENSOR)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Shapes {
    pub ids: Ids<ShapeId>,
    pub info: Column<ShapeId, Shape>,
    pub geometry: Column<ShapeId, Geometry>,
    pub chains: Chains,
    /// Every flag that a shape has ever had. A step skips the passes for the others.
    pub flags_in_use: ShapeFlags,
    /// The shapes that were given [`ShapeFlags::EDITED`]. Some may have been destroyed since.
    edited: Vec<ShapeId>,
}

fieldwise_clone!(Shapes: ids, info, geometry, chains, flags_in_use, edited);

impl Shapes {
    #[inline]
    pub fn check(&self, id: ShapeId) -> Result<ShapeId> {
        if self.ids.contains_key(id) { Ok(id) } else { Err(Error::StaleShape(id)) }
    }

    /// Adds a shape to the end of the ring that starts at `first`.
    pub fn insert(
        &mut self,
        body: BodyId,
        first: &mut Option<ShapeId>,
        def: &ShapeDef,
        geometry: Geometry,
    ) -> ShapeId {
        let id = self.ids.issue();
        self.fill(id, body, first, def, geometry);
        id
    }

    /// As [`Self::insert`], for an id that has been issued.
    pub fn fill(
        &mut self,
        id: ShapeId,
        body: BodyId,
        first: &mut Option<ShapeId>,
        def: &ShapeDef,
        geometry: Geometry,
    ) {
        let mut flags = ShapeFlags::empty();
        flags.set(ShapeFlags::CONTACT_EVENTS, def.contact_events);
        flags.set(ShapeFlags::HIT_EVENTS, def.hit_events);
        flags.set(ShapeFlags::SENSOR, def.sensor);
        flags.set(ShapeFlags::SENSOR_EVENTS, def.sensor_events);
        flags.set(ShapeFlags::CUSTOM_FILTER, def.custom_filter);
        flags.set(ShapeFlags::PRE_SOLVE, def.pre_solve);
        flags.set(ShapeFlags::SEES_SENSORS, def.sees_sensors);
        self.flags_in_use |= flags;
        let (next, previous) = first.map_or((id, id), |first| (first, self.info[first].previous));
        let ShapeDef { filter, levels, material, density, user_data, .. } = *def;
        let shape =
            Shape { body, filter, levels, material, density, flags, user_data, next, previous };
        self.info.set(id, shape);
        self.geometry.set(id, geometry);
        self.info[previous].next = id;
        self.info[next].previous = id;
        *first = Some(next);
    }

    /// Takes a shape out of the ring that starts at `first`.
    pub fn remove(&mut self, id: ShapeId, first: &mut Option<ShapeId>) {
        let Shape { next, previous, .. } = self.info[id];
        self.info[previous].next = next;
        self.info[next].previous = previous;
        if *first == Some(id) {
            *first = (next != id).then_some(next);
        }
        self.chains.forget(id);
        self.ids.remove(id);
    }

    /// The shapes of the ring that starts at `first`.
    #[inline]
    pub fn ring(&self, first: Option<ShapeId>) -> impl Iterator<Item = ShapeId> + Clone {
        std::iter::successors(first, move |&id| self.after(id, first))
    }

    /// The shapes of a ring that are not sensors.
    #[inline]
    pub fn solids(&self, first: Option<ShapeId>) -> impl Iterator<Item = ShapeId> + Clone {
        self.ring(first).filter(|&id| !self.info[id].is_sensor())
    }

    /// The shape after `id`, unless the ring has come round to `first`.
    #[inline]
    pub fn after(&self, id: ShapeId, first: Option<ShapeId>) -> Option<ShapeId> {
        Some(self.info[id].next).filter(|&next| Some(next) != first)
    }

    pub fn set_flag(&mut self, id: ShapeId, flag: ShapeFlags, on: bool) {
        self.info[id].flags.set(flag, on);
        self.flags_in_use |= self.info[id].flags & flag;
    }

    pub fn mark_edited(&mut self, id: ShapeId) {
        if !self.info[id].flags.contains(ShapeFlags::EDITED) {
            self.info[id].flags.insert(ShapeFlags::EDITED);
            self.edited.push(id);
        }
    }

    /// Whether any static body's shape has been edited or destroyed since the last step.
    #[inline]
    pub fn has_edits(&self) -> bool {
        !self.edited.is_empty()
    }

    /// Whether a shape is a static body's that has been edited since the last step, or is destroyed.
    #[inline]
    pub fn is_edited(&self, id: ShapeId) -> bool {
        self.has_edits()
            && (!self.ids.contains_key(id) || self.info[id].flags.contains(ShapeFlags::EDITED))
    }

    /// The live shapes that have [`ShapeFlags::EDITED`].
    pub fn edited(&self) -> impl Iterator<Item = ShapeId> + Clone {
        self.edited.iter().copied().filter(|&id| self.ids.contains_key(id))
    }

    pub fn clear_edited(&mut self) {
        for id in self.edited.drain(..).filter(|&id| self.ids.contains_key(id)) {
            self.info[id].flags.remove(ShapeFlags::EDITED);
        }
    }

    pub fn mass_data(&self, id: ShapeId) -> MassData {
        let shape = &self.info[id];
        self.geometry[id].mass_data(if shape.is_sensor() { 0.0 } else { shape.density })
    }
}

impl Model {
    /// The least box around a shape, in the world.
    #[inline]
    pub fn shape_aabb(&self, id: ShapeId) -> Aabb {
        self.shapes.geometry[id].aabb(self.bodies.transform(self.shapes.info[id].body))
    }

    /// That box, with a band if the shape is long and at a slant.
    #[inline]
    pub fn shape_bounds(&self, id: ShapeId) -> BandedAabb {
        let pose = self.bodies.transform(self.shapes.info[id].body);
        BandedAabb::of(&self.shapes.geometry[id], pose, self.settings.length_scale)
    }
}

/// Accepts a density that gives `geometry` a mass that the solver can divide by, or none.
pub(crate) fn checked_mass(geometry: &Geometry, density: f32) -> Result<()> {
    let data = geometry.mass_data(check::non_negative("density", density)?);
    let usable = 1.0 / check::HUGE..=check::HUGE;
    if data.mass == 0.0 || usable.contains(&data.mass) && data.rotational_inertia.is_finite() {
        return Ok(());
    }
    let allowed = format_args!("0, or such that the shape's mass is within {usable:?}");
    Err(Error::invalid("density", format_args!("{density:?}"), allowed))
}
