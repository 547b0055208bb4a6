//! A hash of a world's state, the same on every platform.

use glam::Vec2;
use slotmap::Key;

use super::World;
use crate::contact::{Contact, PairImpulse};
use crate::geometry::Geometry;
use crate::id::{BodyId, JointId, ShapeId};
use crate::math::Transform;
use crate::model::{BodyFlags, Model, Settings};

impl World {
    /// A hash of the settings, bodies, shapes, joints and contact impulses.
    ///
    /// Worlds that were given the same calls have the same hash, on any machine. Peers in lockstep
    /// compare it to notice that they have drifted apart. It leaves out names, user data, events
    /// and whatever cannot change a result, and it may differ between releases.
    #[doc(alias = "b2World_GetStateHash")]
    pub fn state_hash(&self) -> u64 {
        let (mut hasher, model, graph) = (Hasher(0), &self.model, &self.graph);
        hasher.settings(&model.settings);
        hasher.numbers([self.last_sub_step, self.islands.wait]);
        model.bodies.ids.keys().for_each(|body| hasher.body(body, model));
        model.shapes.ids.keys().for_each(|shape| hasher.shape(shape, model));
        model.hooks.installed().into_iter().for_each(|(_, is_set)| hasher.word(is_set.into()));
        for (chain, record) in &model.shapes.chains.records {
            hasher.id(chain);
            record.segments.iter().for_each(|&segment| hasher.id(segment));
        }
        for (&sensor, visitors) in &self.sensors.visitors {
            hasher.id(sensor);
            visitors.iter().for_each(|&visitor| hasher.id(visitor));
        }
        model.joints.ids.keys().for_each(|joint| hasher.joint(joint, model));

        model.bodies.ids.keys().for_each(|body| hasher.unit(body, model));
        model.push_rules.rows().iter().for_each(|row| hasher.numbers(row.0));

        // The order of these lists is the order of solving.
        model.bodies.awake.iter().for_each(|&body| hasher.id(body));
        model.joints.awake().iter().for_each(|&joint| hasher.id(joint));
        graph.discs.awake(&model.bodies).for_each(|disc| hasher.id(disc.body));
        graph
            .contacts
            .active
            .iter()
            .for_each(|&index| hasher.contact(&graph.contacts.records[index]));
        for ([a, b], impulse) in graph.disc_pairs.iter() {
            hasher.word(u64::from(a) << 32 | u64::from(b));
            hasher.impulse(impulse);
        }
        for island in self.islands.in_order(&model.bodies) {
            island.bodies.iter().for_each(|&body| hasher.id(body));
            island.joints.iter().for_each(|&joint| hasher.id(joint));
            island
                .contacts
                .iter()
                .for_each(|&index| hasher.contact(&graph.contacts.records[index]));
            island.impulses.iter().for_each(|&(_, impulse)| hasher.impulse(impulse));
        }
        hasher.0
    }
}

/// Mixes 64-bit words. Each round is a bijection of the state, so no single change cancels out.
struct Hasher(u64);

impl Hasher {
    fn word(&mut self, word: u64) {
        let mixed = (self.0 ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = mixed ^ mixed >> 32;
    }

    fn id(&mut self, id: impl Key) {
        self.word(id.data().as_ffi());
    }

    fn numbers(&mut self, numbers: impl IntoIterator<Item = f32>) {
        numbers.into_iter().for_each(|number| self.word(number.to_bits().into()));
    }

    fn vectors(&mut self, vectors: impl IntoIterator<Item = Vec2>) {
        for Vec2 { x, y } in vectors {
            self.word(u64::from(x.to_bits()) << 32 | u64::from(y.to_bits()));
        }
    }

    fn transform(&mut self, transform: Transform) {
        self.vectors([transform.position, transform.rotation.x_axis()]);
    }

    fn impulse(&mut self, impulse: PairImpulse) {
        self.numbers([impulse.normal, impulse.tangent]);
    }

    fn settings(&mut self, settings: &Settings) {
        let tuning = settings.contact_tuning;
        self.vectors([settings.gravity]);
        self.numbers([tuning.hertz, tuning.damping_ratio, tuning.push_speed]);
        self.numbers([settings.length_scale, settings.maximum_linear_speed]);
        self.numbers([settings.restitution_threshold, settings.hit_event_threshold]);
        self.numbers([settings.contact_recycle_distance]);
        self.word(settings.enable_continuous.into());
        for switch in
            [settings.enable_sleep, settings.enable_disc_path, settings.enable_warm_starting]
        {
            self.word(switch.into());
        }
    }

    fn body(&mut self, id: BodyId, Model { bodies, .. }: &Model) {
        let (motion, frame, info) = (&bodies.motion[id], &bodies.frame[id], &bodies.info[id]);
        self.id(id);
        self.word((motion.flags - BodyFlags::JOINING).bits().into());
        self.transform(bodies.transform(id));
        self.vectors([
            motion.center,
            motion.remainder,
            motion.velocity,
            motion.force,
            frame.local_center,
        ]);
        self.numbers([info.mass, motion.linear_damping, motion.gravity_scale]);
        self.numbers([motion.sleep_threshold, motion.rest_time, info.safety_factor]);
        self.numbers([
            info.rotational_inertia,
            frame.angular_velocity,
            frame.torque,
            frame.angular_damping,
        ]);
    }

    fn unit(&mut self, id: BodyId, Model { bodies, drives, .. }: &Model) {
        self.word(bodies.classes[id].0.into());
        for (flag, motors) in
            [(BodyFlags::DRIVEN, &drives.motors), (BodyFlags::GROUNDED, &drives.frictions)]
        {
            if bodies.motion[id].is(flag) {
                let motor = &motors[id];
                self.vectors([motor.target, motor.impulse]);
                self.numbers([motor.max_force, motor.max_torque, motor.spin_impulse]);
            }
        }
        if bodies.motion[id].is(BodyFlags::DRIVEN) {
            let helm = &drives.helms[id];
            self.vectors(helm.facing);
            self.numbers([helm.drive.turn_rate.unwrap_or(-1.0), helm.min_alignment]);
        }
    }

    fn shape(&mut self, id: ShapeId, Model { shapes, .. }: &Model) {
        let (shape, geometry) = (&shapes.info[id], &shapes.geometry[id]);
        let (filter, material) = (shape.filter, shape.material);
        self.id(id);
        self.id(shape.body);
        self.word(shape.levels.bits().into());
        for word in [filter.category, filter.mask, filter.group as u64, shape.flags.bits().into()] {
            self.word(word);
        }
        self.numbers([shape.density, material.friction, material.restitution]);
        self.numbers([
            material.rolling_resistance,
            material.tangent_speed,
            geometry.form().radius(),
        ]);
        self.word(geometry.shape_type() as u64);
        match geometry {
            Geometry::Circle(circle) => self.vectors([circle.center()]),
            Geometry::Capsule(capsule) => self.vectors(capsule.centers()),
            Geometry::Segment(segment) => self.vectors(segment.points()),
            Geometry::ChainSegment(link) => {
                self.vectors(link.segment().points().into_iter().chain(link.ghosts()))
            }
            Geometry::Polygon(polygon) => self.vectors(polygon.vertices().iter().copied()),
            Geometry::HalfPlane(plane) => {
                self.numbers([plane.normal().x, plane.normal().y, plane.offset()])
            }
        }
    }

    fn joint(&mut self, id: JointId, Model { joints, .. }: &Model) {
        let joint = &joints.records[id];
        self.id(id);
        joint.bodies.into_iter().for_each(|body| self.id(body));
        joint.frames.into_iter().for_each(|frame| self.transform(frame));
        joint.layout.rows.into_iter().for_each(|rows| self.word(rows.bits().into()));
        self.word((joint.layout.joint_type as u64) << 1 | u64::from(joint.collide_connected));
        self.numbers(joint.numbers());
    }

    fn contact(&mut self, contact: &Contact) {
        contact.shapes.into_iter().for_each(|shape| self.id(shape));
        self.numbers([contact.rolling_impulse, contact.memo.allowance]);
        self.numbers(contact.block_impulses);
        if contact.memo.allowance > 0.0 {
            self.transform(contact.memo.pose);
        }
        for point in contact.points() {
            self.word(point.id.into());
            self.numbers([point.separation, point.normal_impulse, point.tangent_impulse]);
        }
    }
}
