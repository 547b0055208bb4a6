//! Explosions.

use glam::Vec2;

use super::{BodyView, World};
use crate::error::{Result, check};
use crate::math::{clamp, min};
use crate::model::{BodyFlags, definition};
use crate::query::{Neighbor, QueryFilter};

definition! {
    /// A blast, for [`World::explode`].
    #[derive(Copy)]
    #[doc(alias = "b2ExplosionDef", alias = "b2DefaultExplosionDef")]
    pub struct ExplosionDef {
        /// The centre, in the world.
        position: Vec2 as impl Into<Vec2> = Vec2::ZERO,
        /// How far the blast keeps its full strength, in metres.
        radius: f32 = 0.0,
        /// How much farther it takes to fade to nothing, in metres.
        falloff: f32 = 0.0,
        /// The impulse in N·s for each metre of width that a shape shows to the blast. A negative
        /// one pulls.
        impulse_per_length: f32 = 0.0,
        /// The shapes that feel it, and the levels that it happens on.
        filter: QueryFilter = QueryFilter::default(),
    }
}

impl World {
    /// Strikes each shape of a dynamic body that is in range, at its point nearest to the blast,
    /// and wakes it. Shapes do not shield each other.
    ///
    /// # Errors
    /// A number is not finite or is beyond 10¹⁸, or a distance is negative.
    #[doc(alias = "b2World_Explode")]
    pub fn explode(&mut self, def: &ExplosionDef) -> Result<()> {
        let position = check::vector("position", def.position)?;
        let radius = check::non_negative("radius", def.radius)?;
        let reach = radius + check::non_negative("falloff", def.falloff)?;
        check::finite("impulse_per_length", def.impulse_per_length)?;

        let is_dynamic = |it: &Neighbor| self.model.bodies.motion[it.body].is(BodyFlags::DYNAMIC);
        let in_range = self.query(&def.filter).within_radius(position, reach);
        let mut struck: Vec<_> = in_range.filter(is_dynamic).collect();
        // Sort by id, so that the order of the impulses does not depend on the layout of the grid
        // and the trees.
        struck.sort_unstable_by_key(|it| it.shape);

        for Neighbor { shape, body, point, distance, .. } in struck {
            let geometry = &self.model.shapes.geometry[shape];
            let at = self.model.bodies.transform(body);
            // If the blast's centre is inside the shape, push toward the shape's centroid.
            let toward = if distance > 0.0 { point } else { at.world_point(geometry.centroid()) };
            let direction = (toward - position).normalize_or(Vec2::X);
            let width = geometry.projected_width(at.rotation.inverse() * direction);
            let strength = min((reach - distance) / def.falloff, 1.0);
            let size = clamp(def.impulse_per_length * strength * width, -check::HUGE, check::HUGE);

            let lever = point - self.model.bodies.motion[body].center;
            let moment = clamp(size * lever.perp_dot(direction), -check::HUGE, check::HUGE);
            let mut body = BodyView { world: &mut *self, id: body };
            body.apply_linear_impulse_to_center(size * direction)?;
            body.apply_angular_impulse(moment)?;
        }
        Ok(())
    }
}
