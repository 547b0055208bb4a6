//! Making and reading many bodies at once.

use glam::Vec2;

use super::World;
use crate::error::Result;
use crate::geometry::Geometry;
use crate::id::BodyId;
use crate::math::Transform;
use crate::model::{BodyDef, ShapeDef};

/// Where a body is and how it moves, from [`World::poses`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyPose {
    /// The body.
    pub body: BodyId,
    /// The body's user data.
    pub user_data: u64,
    /// The body's origin and rotation.
    pub transform: Transform,
    /// The velocity of its centre of mass, in m/s.
    pub linear_velocity: Vec2,
}

impl World {
    /// Adds bodies of one shape each, and returns their ids in order. The world is then just as
    /// [`Self::create_body`] and [`Self::create_shape`] would have left it.
    ///
    /// # Errors
    /// Either of those would refuse an item. The error gives its index, and no body is made.
    pub fn create_bodies<G: Into<Geometry> + Copy>(
        &mut self,
        items: &[(BodyDef, ShapeDef, G)],
    ) -> Result<Vec<BodyId>> {
        for (index, (body, shape, geometry)) in items.iter().enumerate() {
            body.validate(&self.model.settings)
                .and_then(|()| shape.validate(&(*geometry).into(), body.body_type))
                .map_err(|error| error.located(format_args!("in item {index}")))?;
        }
        let mut bodies = Vec::with_capacity(items.len());
        for (body, shape, geometry) in items {
            let body = self.create_body(body)?;
            self.create_shape(body, shape, *geometry)?;
            bodies.push(body);
        }
        Ok(bodies)
    }

    /// The pose of every body in the order of their ids, read straight through memory.
    /// [`Self::moved_bodies`] leaves out those that have not moved.
    #[inline]
    pub fn poses(&self) -> impl ExactSizeIterator<Item = BodyPose> {
        let bodies = &self.model.bodies;
        bodies.ids.keys().map(|body| BodyPose {
            body,
            user_data: bodies.info[body].user_data,
            transform: bodies.transform(body),
            linear_velocity: bodies.motion[body].velocity,
        })
    }
}
