use super::definition::definition;
use super::{BodyType, Filter, Levels, SurfaceMaterial, checked_mass};
use crate::error::{Error, Result};
use crate::geometry::Geometry;

definition! {
    /// How to make a shape, apart from its geometry. The defaults are Box2D's.
    #[doc(alias = "b2ShapeDef", alias = "b2DefaultShapeDef")]
    pub struct ShapeDef {
        /// The mass per area, by default 1 kg/m².
        density: f32 = 1.0,
        /// The surface's friction, restitution and other properties.
        material: SurfaceMaterial = SurfaceMaterial::default(),
        /// Which shapes this one collides with.
        filter: Filter = Filter::default(),
        /// The height levels that the shape lies on, by default the ground.
        levels: Levels = Levels::GROUND,
        /// Reports when this shape begins and ends touching any other. Off by default.
        contact_events: bool = false,
        /// Reports when this shape hits any other at speed. Off by default.
        hit_events: bool = false,
        /// Makes the shape a sensor, permanently: it has no mass and no contacts, and reports the
        /// solid shapes that overlap it. Both it and they need `sensor_events`.
        sensor: bool = false,
        /// Lets this shape take part in sensor events, as sensor or as visitor. Off by default.
        sensor_events: bool = false,
        /// Has a sensor report other sensors too, where they overlap it at the end of a step. Off by
        /// default.
        sees_sensors: bool = false,
        /// Passes this shape's pairs to the [custom filter](super::Hooks::custom_filter).
        custom_filter: bool = false,
        /// Passes this shape's contacts to the [pre-solve hook](super::Hooks::pre_solve), and keeps
        /// its body off the disc path.
        pre_solve: bool = false,
        /// Any number of yours, such as an entity. Events carry it.
        user_data: u64 = 0,
    }
}

impl ShapeDef {
    /// Sets the material's [friction](SurfaceMaterial::friction), by default 0.6.
    #[must_use]
    pub fn friction(mut self, friction: f32) -> Self {
        self.material.friction = friction;
        self
    }

    /// Sets the material's [restitution](SurfaceMaterial::restitution), by default 0.
    #[must_use]
    pub fn restitution(mut self, restitution: f32) -> Self {
        self.material.restitution = restitution;
        self
    }

    /// Tells whether a body of the given type could have this shape, and makes nothing. It is for a
    /// caller that must make several shapes, or none.
    ///
    /// # Errors
    /// Those of [`World::create_shape`](crate::World::create_shape), apart from a stale id.
    pub fn validate(&self, geometry: &Geometry, body_type: BodyType) -> Result<()> {
        check_mount(geometry, body_type)?;
        checked_mass(geometry, self.density)?;
        self.material.validate()
    }
}

/// Refuses a half-plane on a body that can move: it has no mass and no bounds.
pub(crate) fn check_mount(geometry: &Geometry, body_type: BodyType) -> Result<()> {
    if matches!(geometry, Geometry::HalfPlane(_)) && body_type != BodyType::Static {
        let allowed = "Static, for a body with a half-plane";
        return Err(Error::invalid("body_type", format_args!("{body_type:?}"), allowed));
    }
    Ok(())
}
