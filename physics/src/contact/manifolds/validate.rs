//! The invariants of a contact record, which hold between any two calls to the world.

use glam::Vec2;

use super::{Contact, ContactPoint};
use crate::collide;
use crate::error::Result;
use crate::model::invariants::{FAR, are_finite, are_within, ensure};
use crate::model::{BodyFlags as F, Model, SurfaceMaterial};
use crate::storage::NONE;

impl Contact {
    pub(super) fn validate(&self, island: u32, model: &Model) -> Result<()> {
        let Model { bodies, shapes, .. } = model;
        let is_own = island == NONE || self.bodies.iter().any(|&it| model.is_in_island(it, island));
        ensure(is_own, "an island holds the contacts of its own bodies")?;
        if !self.is_live(model) {
            return Ok(());
        }
        ensure(self.shapes[0] < self.shapes[1], "a pair is in order")?;
        let impulses = self.points().iter().flat_map(|it| [it.normal_impulse, it.tangent_impulse]);
        let others = self.immovable_impulses.into_iter().chain([self.rolling_impulse]);
        ensure(are_finite(impulses.chain(others)), "impulses are finite")?;

        let (mix, cached) = (&self.mix, &self.cached);
        let surface =
            SurfaceMaterial::default().friction(mix.friction).restitution(mix.restitution);
        let is_valid = surface.validate().is_ok() && mix.rolling_arm >= 0.0;
        ensure(
            is_valid && are_finite([mix.rolling_arm, mix.tangent_speed]),
            "a surface is in range",
        )?;
        // Recycling turns the cached manifold into the current one, whose bounds are therefore wider.
        let cached_points = cached.anchors.into_iter().flatten().chain([cached.pose.position]);
        let is_cache_valid = are_within(10.0 * FAR, cached_points)
            && are_within(2.0, [cached.normal])
            && are_within(
                10.0 * FAR,
                [cached.separations.into(), Vec2::new(cached.allowance, cached.reach)],
            );
        let is_near =
            |it: &ContactPoint| are_within(100.0 * FAR, it.anchors) && it.separation.is_finite();
        let is_valid = self.points().iter().all(is_near) && are_within(4.0, [self.normal]);
        ensure(is_valid && is_cache_valid, "a manifold is finite")?;

        // A contact that slept or was edited may be out of date, as the next step checks it before
        // use. The custom filter is not checked here, as it is a hook.
        let [a, b] = self.bodies.map(|body| bodies.motion[body].flags);
        let is_up_to_date = island == NONE
            && !self.needs_check
            && !(a | b).contains(F::EDITED)
            && !self.shapes.iter().any(|&it| shapes.is_edited(it));
        let [type_a, type_b] = self.shapes.map(|shape| shapes.geometry[shape].shape_type());
        let [shape_a, shape_b] = self.shapes.map(|shape| &shapes.info[shape]);
        let is_possible = (a | b).contains(F::DYNAMIC | F::AWAKE)
            && (a & b).contains(F::ENABLED)
            && !(a | b).contains(F::DISC)
            && collide::can_collide(type_a, type_b)
            && shape_a.may_touch(shape_b);
        ensure(!is_up_to_date || is_possible, "a contact is between shapes that collide")
    }
}
