//! Aerodynamic drag and lift on a shape.

use glam::Vec2;

use super::{BodyView, ShapeView, World};
use crate::error::{Result, check};
use crate::geometry::{CollisionForm, Convex};
use crate::math::{clamp, max};
use crate::model::Settings;

/// The density of air at sea level, in a layer a metre deep: kg/m².
const AIR_DENSITY: f32 = 1.225;

/// The greatest coefficient of drag or lift.
const MAX_COEFFICIENT: f32 = 1e6;

impl ShapeView<&mut World> {
    /// Applies the force of a wind, in m/s, throughout the next step. It wakes the body.
    ///
    /// The air flows at the wind's velocity less that of the shape's centroid, and has a pressure
    /// of ½ρv², where ρ is 1.225 kg/m². Along the flow the force is that pressure times `drag` and
    /// the width that the shape shows. Across it, each flat side that faces the flow is pushed
    /// inward with the pressure times `lift`, its length and sin α cos α, α being its angle of
    /// attack.
    ///
    /// # Errors
    /// The wind is not within ±10⁹, or a coefficient is not from 0 to 10⁶.
    #[doc(alias = "b2Shape_ApplyWind")]
    pub fn apply_wind(&mut self, wind: impl Into<Vec2>, drag: f32, lift: f32) -> Result<()> {
        let wind = check::vector_within("wind", wind, Settings::MAX_SPEED)?;
        let drag = check::range("drag", drag, 0.0, MAX_COEFFICIENT)?;
        let lift = check::range("lift", lift, 0.0, MAX_COEFFICIENT)?;

        let (id, geometry, scale) = (self.body(), self.geometry(), self.world.length_scale());
        let mut body = BodyView { world: &mut *self.world, id };
        let flow = body.local_vector(wind - body.local_point_velocity(geometry.centroid()));
        let (CollisionForm::Bounded(convex), Some(along)) = (geometry.form(), flow.try_normalize())
        else {
            return Ok(());
        };
        let (mut force, mut torque) = (Vec2::ZERO, 0.0);
        let drag = (drag * geometry.projected_width(along) * along, drag_center(convex, along));
        for (part, point) in lifts(convex, along, lift).chain([drag]) {
            force += part;
            torque += (point - body.local_center()).perp_dot(part);
        }

        let pressure = 0.5 * AIR_DENSITY / (scale * scale) * flow.length_squared();
        let scaled = |value: f32| clamp(pressure * value, -check::HUGE, check::HUGE);
        body.apply_force_to_center(body.world_vector(force).map(scaled))?;
        body.apply_torque(scaled(torque))
    }
}

/// Where drag acts: a point on the line, parallel to the flow, through the middle of the shape's
/// projected width.
fn drag_center(convex: Convex, along: Vec2) -> Vec2 {
    let across = along.perp();
    0.5 * (convex.support_distance(across) - convex.support_distance(-across)) * across
}

/// The lift on each side per unit of pressure, and where it acts.
fn lifts(convex: Convex, along: Vec2, lift: f32) -> impl Iterator<Item = (Vec2, Vec2)> {
    convex.normals.iter().enumerate().map(move |(index, &normal)| {
        let [a, b] = convex.edge(index);
        let projected_length = a.distance(b) * max(-normal.dot(along), 0.0);
        let force = lift * projected_length * -normal.reject_from_normalized(along);
        (force, a.midpoint(b) + convex.radius * normal)
    })
}
