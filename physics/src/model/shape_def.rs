use super::definition::definition;
use super::{Filter, Levels, SurfaceMaterial};

definition! {
    /// How to make a shape, apart from its geometry. The defaults are Box2D's.
    #[doc(alias = "b2ShapeDef", alias = "b2DefaultShapeDef")]
    pub struct ShapeDef {
        /// The mass per area, by default 1 kg/m².
        density: f32 = 1.0,
        /// How the surface grips and bounces.
        material: SurfaceMaterial = SurfaceMaterial::default(),
        /// Which shapes this one collides with.
        filter: Filter = Filter::default(),
        /// The height levels that the shape lies on, by default the ground.
        levels: Levels = Levels::GROUND,
        /// Reports when this shape begins and ends touching any other. Off by default.
        contact_events: bool = false,
        /// Reports when this shape hits any other at speed. Off by default.
        hit_events: bool = false,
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
}
