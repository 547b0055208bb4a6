//! Inserts and removes bodies, and moves them between the grid and the trees as they are edited.

use super::{BroadPhase, Disc};
use crate::collide::Sweep;
use crate::id::{BodyId, ShapeId};
use crate::model::{BodyFlags, Model};

impl BroadPhase {
    /// Inserts a body, as a disc if it qualifies. It must not be in the index already.
    pub fn insert_body(&mut self, body: BodyId, model: &mut Model) {
        let is_awake = model.bodies.motion[body].is(BodyFlags::AWAKE);
        if let Some((disc, radius)) = Disc::of(body, model) {
            disc.update_features(model);
            let motion = &mut model.bodies.motion[body];
            motion.flags.insert(BodyFlags::DISC);
            let tags = self.assign_tags(&model.shapes.info[disc.shape]);
            self.discs.tags.set(body, tags);
            self.discs.park(disc, radius, motion);
            if is_awake {
                self.discs.enter_grid(body, motion);
            }
        } else if is_awake {
            model.bodies.list_as_awake(body);
        }
        for shape in model.shapes.ring(model.bodies.poses[body].first_shape) {
            self.insert_shape(shape, model);
        }
    }

    /// Undoes [`Self::insert_body`]. The body's contacts stay, and the next step checks them.
    pub fn remove_body(&mut self, body: BodyId, Model { bodies, shapes, .. }: &mut Model) {
        let motion = &mut bodies.motion[body];
        if motion.is(BodyFlags::DISC) {
            self.discs.remove(motion);
            motion.flags.remove(BodyFlags::DISC | BodyFlags::DISC_FEATURES);
            // An edit that moved the centre of mass has set the origin already.
            let pose = &mut bodies.poses[body];
            if pose.local_center == glam::Vec2::ZERO {
                pose.transform.position = motion.center;
            }
        } else if motion.is(BodyFlags::AWAKE) {
            bodies.unlist_as_awake(body);
        }
        for shape in shapes.ring(bodies.poses[body].first_shape) {
            self.remove_shape(shape);
        }
    }

    /// Inserts a shape in its tree, unless its body is disabled. A disc's circle only has its tags updated.
    pub fn insert_shape(&mut self, shape: ShapeId, model: &Model) {
        let info = &model.shapes.info[shape];
        let motion = &model.bodies.motion[info.body];
        if !motion.is(BodyFlags::ENABLED) {
            return;
        }
        let tags = self.assign_tags(info);
        if info.is_sensor() {
            self.sensors.insert(shape, tags, model);
        } else if motion.is(BodyFlags::DISC) {
            self.discs.set_tags(info.body, motion, tags);
        } else {
            self.trees.insert(shape, tags, model);
        }
    }

    /// Follows a change to a shape's flags, which affects no contact.
    pub fn update_flags(&mut self, shape: ShapeId, model: &Model) {
        let info = &model.shapes.info[shape];
        self.trees.set_tags(shape, self.tags_of(info));
        if info.is_sensor() || model.bodies.motion[info.body].is(BodyFlags::DISC) {
            self.sensors.remove(shape);
            self.insert_shape(shape, model);
        }
    }

    /// Takes a shape out of its tree, if it is in one.
    pub fn remove_shape(&mut self, shape: ShapeId) {
        self.trees.remove(shape);
        self.sensors.remove(shape);
    }

    /// Within a step, moves an awake body to the end of a sweep. `start` is where it began the step.
    pub fn end_sweep(&mut self, body: BodyId, start: glam::Vec2, sweep: &Sweep, model: &mut Model) {
        let (motion, pose) = (&mut model.bodies.motion[body], &mut model.bodies.poses[body]);
        (motion.center, motion.remainder) = (sweep.end_center, glam::Vec2::ZERO);
        if motion.is(BodyFlags::DISC) {
            if motion.is(BodyFlags::SPINS) {
                pose.transform.rotation = sweep.end_rotation;
            }
            let distance = motion.center.distance(start);
            self.discs.grid.move_circle(motion.index as usize, motion.center, distance);
        } else {
            pose.transform.rotation = sweep.end_rotation;
            pose.transform.position = motion.center - sweep.end_rotation * pose.local_center;
            self.trees.follow_body(body, model);
        }
    }

    /// Inserts an edited body again if it has become a disc, has ceased to be one, or is one with a
    /// new circle. Returns whether it did.
    pub fn review_path(&mut self, body: BodyId, model: &mut Model) -> bool {
        let motion = &model.bodies.motion[body];
        let was = motion.is(BodyFlags::DISC).then(|| self.discs.get(motion));
        let has_changed = was != Disc::of(body, model);
        if has_changed {
            self.remove_body(body, model);
            self.insert_body(body, model);
        } else if let Some((disc, _)) = was {
            disc.update_features(model);
        }
        has_changed
    }
}
