//! Creating and destroying, and the bookkeeping that makes every edit take effect at once.

use super::World;
use crate::error::Result;
use crate::geometry::Geometry;
use crate::id::{BodyId, ShapeId};
use crate::model::{BodyDef, BodyFlags, Model, ShapeDef};

impl World {
    /// Adds a body. It has no mass and touches nothing until it is given shapes.
    ///
    /// # Errors
    /// A number in `def` is out of range.
    #[doc(alias = "b2CreateBody")]
    pub fn create_body(&mut self, def: &BodyDef) -> Result<BodyId> {
        def.validate(&self.model.settings)?;
        let body = self.model.bodies.insert(def, &self.model.settings);
        self.model.set_drive(body, def.drive);
        self.model.set_ground_friction(body, def.ground_friction);
        self.index(body);
        if !def.awake && def.linear_velocity == glam::Vec2::ZERO && def.angular_velocity == 0.0 {
            self.islands.request_sleep(body, &mut self.model);
        }
        Ok(body)
    }

    /// Removes a body with its shapes and joints, and wakes what it touched.
    ///
    /// # Errors
    /// The id is stale.
    #[doc(alias = "b2DestroyBody")]
    pub fn destroy_body(&mut self, id: BodyId) -> Result<()> {
        self.model.bodies.check(id)?;
        self.remove_joints_of(id);
        self.unindex(id);
        while let Some(shape) = self.model.bodies.poses[id].first_shape {
            self.forget_shape(shape);
        }
        self.model.set_drive(id, None);
        self.model.bodies.ids.remove(id);
        Ok(())
    }

    /// Attaches a shape to a body, in the body's frame, and updates the body's mass.
    ///
    /// # Errors
    /// The id is stale, a number in `def` is out of range, or the geometry is a half-plane and the
    /// body is not static.
    #[doc(alias = "b2CreateCircleShape", alias = "b2CreatePolygonShape")]
    #[doc(alias = "b2CreateCapsuleShape", alias = "b2CreateSegmentShape")]
    #[doc(alias = "b2CreateChainSegmentShape")]
    pub fn create_shape(
        &mut self,
        body: BodyId,
        def: &ShapeDef,
        geometry: impl Into<Geometry>,
    ) -> Result<ShapeId> {
        self.add_shape(body, def, geometry.into())
    }

    fn add_shape(&mut self, body: BodyId, def: &ShapeDef, geometry: Geometry) -> Result<ShapeId> {
        let Model { bodies, shapes, .. } = &mut self.model;
        bodies.check(body)?;
        def.validate(&geometry, bodies.motion[body].body_type())?;

        let shape = shapes.insert(body, &mut bodies.poses[body].first_shape, def, geometry);
        if def.sensor {
            self.reindex_sensor(shape);
        } else {
            self.attach_shapes(body, &[shape]);
        }
        Ok(shape)
    }

    /// Brings solid shapes that have just joined a body's ring into play.
    pub(super) fn attach_shapes(&mut self, body: BodyId, shapes: &[ShapeId]) {
        // A body that was made asleep stays so while it is being given its shapes.
        let is_sleep_candidate = self.model.bodies.motion[body].is(BodyFlags::SLEEP_CANDIDATE);
        if !is_sleep_candidate {
            self.wake(body);
        }
        shapes.iter().for_each(|&it| self.model.bodies.count_mass(it, true, &self.model.shapes));
        self.update_mass(body);
        for &shape in shapes {
            self.reindex(shape);
            if is_sleep_candidate {
                self.islands.add_to_candidate(shape, &self.model);
            } else {
                self.wake_around(shape);
            }
        }
    }

    /// Removes a shape, updates its body's mass, and wakes what it touched.
    ///
    /// # Errors
    /// The id is stale, or the shape is a segment of a chain.
    #[doc(alias = "b2DestroyShape")]
    pub fn destroy_shape(&mut self, id: ShapeId) -> Result<()> {
        let body = self.model.shapes.info[self.model.shapes.check(id)?].body;
        self.model.shapes.chains.check_unchained(id)?;
        if self.model.shapes.info[id].is_sensor() {
            self.forget_shape(id);
            self.model.bodies.update_extents(body, &self.model.shapes);
        } else {
            self.detach_shapes(body, &[id]);
        }
        Ok(())
    }

    /// Destroys solid shapes of one body.
    pub(super) fn detach_shapes(&mut self, body: BodyId, shapes: &[ShapeId]) {
        self.wake(body);
        for &shape in shapes {
            self.wake_around(shape);
            self.mark_edited(shape);
            self.forget_shape(shape);
        }
        self.update_mass(body);
        self.graph.broad_phase.review_path(body, &mut self.model);
    }

    /// Runs edits, and then [puts back to sleep](super::BodyView::set_awake) the bodies that they woke,
    /// even those that are left with no support. Those bodies lose any velocity that they were given.
    ///
    /// ```
    /// # use physics::{BodyDef, BodyType, World, WorldDef};
    /// # let mut world = World::new(&WorldDef::default())?;
    /// let sleeper = world.create_body(&BodyDef::new(BodyType::Dynamic).awake(false))?;
    /// world.keep_asleep(|world| world.set_gravity([0.0, -5.0]))?;
    /// assert!(!world.body(sleeper)?.is_awake());
    /// # Ok::<(), physics::Error>(())
    /// ```
    pub fn keep_asleep<T>(&mut self, edits: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.islands.woken.replace(Vec::new());
        let output = edits(self);
        for body in std::mem::replace(&mut self.islands.woken, outer).into_iter().flatten() {
            if self.model.bodies.ids.contains_key(body) {
                self.islands.request_sleep(body, &mut self.model);
            }
        }
        output
    }

    #[inline]
    pub(super) fn wake(&mut self, body: BodyId) {
        self.islands.wake(body, &mut self.model, &mut self.graph);
    }

    /// Runs a change to a body's pose, type or locks, with the body out of every index.
    pub(super) fn edit_body(&mut self, body: BodyId, change: impl FnOnce(&mut Model)) {
        self.unindex(body);
        let center = self.model.bodies.motion[body].center;
        change(&mut self.model);
        if self.model.bodies.motion[body].center != center {
            self.model.reset_steering(body);
        }
        self.index(body);
        self.wake_around_body(body);
        self.review_joints_of(body);
    }

    /// Has each body that can move choose between the disc path and the general path again, and find
    /// the pairs that it has refused so far.
    pub(super) fn reinsert_movable_bodies(&mut self) {
        let bodies = &self.model.bodies;
        let movable: Vec<_> =
            bodies.ids.keys().filter(|&id| bodies.motion[id].can_move()).collect();
        for body in movable {
            self.edit_body(body, |_| ());
        }
    }

    /// Runs a change to a body's mass. Its shapes stay where they are, and so in their trees.
    pub(super) fn edit_mass(&mut self, body: BodyId, change: impl FnOnce(&mut Model)) {
        self.wake(body);
        let center = self.model.bodies.motion[body].center;
        change(&mut self.model);
        if self.model.bodies.motion[body].center != center {
            self.model.reset_steering(body);
        }
        self.model.bodies.motion[body].request_heading_update();
        self.model.bodies.mark_edited(body);
        self.graph.broad_phase.review_path(body, &mut self.model);
    }

    /// Runs a change to a shape, and wakes what it touches before and after.
    pub(super) fn edit_shape(&mut self, shape: ShapeId, change: impl FnOnce(&mut Self)) {
        if self.model.shapes.info[shape].is_sensor() {
            change(self);
            return self.reindex_sensor(shape);
        }
        self.wake(self.model.shapes.info[shape].body);
        self.wake_around(shape);
        change(self);
        self.reindex(shape);
        self.wake_around(shape);
    }

    pub(super) fn update_mass(&mut self, body: BodyId) {
        self.model.bodies.take_mass_from_shapes(body, &self.model.shapes);
    }

    /// Wakes a body and what it touches, and takes it out of the indexes.
    fn unindex(&mut self, body: BodyId) {
        self.wake(body);
        self.wake_around_body(body);
        self.graph.broad_phase.remove_body(body, &mut self.model);
        self.model.bodies.mark_edited(body);
    }

    /// Enters a body in the indexes, awake if it can move.
    fn index(&mut self, body: BodyId) {
        let motion = &mut self.model.bodies.motion[body];
        motion.flags.set(BodyFlags::AWAKE, motion.can_move());
        motion.request_heading_update();
        self.graph.broad_phase.insert_body(body, &mut self.model);
    }

    fn reindex(&mut self, shape: ShapeId) {
        let body = self.model.shapes.info[shape].body;
        self.mark_edited(shape);
        self.graph.broad_phase.trees.remove(shape);
        if !self.graph.broad_phase.review_path(body, &mut self.model) {
            self.graph.broad_phase.insert_shape(shape, &self.model);
        }
        self.mark_edited(shape);
    }

    /// Has the next step check the contacts of a solid shape, where it now is in the index.
    ///
    /// A static body may be a whole map, so only the shape and the bodies near it are marked.
    fn mark_edited(&mut self, shape: ShapeId) {
        let (Model { settings, bodies, shapes, .. }, trees) =
            (&mut self.model, &self.graph.broad_phase.trees);
        let body = shapes.info[shape].body;
        if bodies.motion[body].can_move() || bodies.motion[body].is(BodyFlags::EDITED) {
            return bodies.mark_edited(body);
        }
        shapes.mark_edited(shape);
        // A manifold is recycled without a look at its shapes. Their padded boxes overlapped when it was
        // computed, and the moving one has since lost at most two margins and the recycling distance on
        // each axis.
        let reach = 2.0 * settings.max_aabb_margin() + settings.contact_recycle_distance;
        for near in trees.moving.query_banded(trees.fat_bounds(shape).expanded(reach)) {
            bodies.mark_edited(shapes.info[near].body);
        }
    }

    /// A sensor changes no mass, path or contact, so nothing wakes.
    fn reindex_sensor(&mut self, sensor: ShapeId) {
        let Model { bodies, shapes, .. } = &mut self.model;
        bodies.update_extents(shapes.info[sensor].body, shapes);
        self.graph.broad_phase.remove_shape(sensor);
        self.graph.broad_phase.insert_shape(sensor, &self.model);
    }

    fn forget_shape(&mut self, shape: ShapeId) {
        self.graph.broad_phase.remove_shape(shape);
        let Model { bodies, shapes, .. } = &mut self.model;
        bodies.count_mass(shape, false, shapes);
        let info = &shapes.info[shape];
        self.graph.destroyed.entries.push((shape, info.user_data));
        shapes.remove(shape, &mut bodies.poses[info.body].first_shape);
    }

    fn wake_around(&mut self, shape: ShapeId) {
        self.islands.wake_around(shape, &mut self.model, &mut self.graph);
    }

    pub(super) fn wake_around_body(&mut self, body: BodyId) {
        let first = self.model.bodies.poses[body].first_shape;
        let mut next = first;
        while let Some(shape) = next {
            self.wake_around(shape);
            next = self.model.shapes.after(shape, first);
        }
    }
}
