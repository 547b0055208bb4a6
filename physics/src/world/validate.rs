//! The rules that hold between any two calls, whatever the calls were.

use glam::Vec2;

use super::World;
use crate::broad_phase::Disc;
use crate::contact::ShapePair;
use crate::error::{Error, Result};
use crate::id::{BodyId, JointId};
use crate::math::Aabb;
use crate::model::invariants::{FAR, are_finite, are_within, ensure};
use crate::model::{
    Activity, BodyDef, BodyFlags as F, BodyType, Joint, Model, Motor, Moving, Settings, Standing,
    Steering,
};
use crate::sleep::Island;
use crate::storage::{NONE, VisitedSet};

impl World {
    /// Checks that the world's numbers are finite and that its stores agree with each other. No
    /// sequence of calls should break that, so this is for tests and for reporting a fault. It takes
    /// about as long as a step.
    ///
    /// # Errors
    /// [`Error::Inconsistent`] names the first rule that is broken.
    pub fn validate(&self) -> Result<()> {
        if self.is_stepping {
            return Err(Error::Interrupted);
        }
        self.validate_numbers()?;
        self.model.bodies.ids.keys().try_for_each(|body| self.validate_indexing(body))?;
        self.validate_groups()?;
        self.validate_owed_events()?;
        self.islands
            .in_order(&self.model.bodies)
            .try_for_each(|it| self.validate_island_touches(it))
    }

    /// The part that needs only the model.
    pub(super) fn validate_numbers(&self) -> Result<()> {
        let model = &self.model;
        model.bodies.ids.keys().try_for_each(|body| validate_body(body, model))?;
        model.joints.ids.keys().try_for_each(|joint| validate_joint(&model.joints.records[joint]))
    }

    fn validate_indexing(&self, body: BodyId) -> Result<()> {
        let Self { model, graph, .. } = self;
        let motion = &model.bodies.motion[body];
        let is_awake = motion.is(F::AWAKE);
        ensure(!is_awake || motion.can_move(), "an awake body can move")?;
        ensure(is_awake || !motion.is(F::SLEEP_CANDIDATE), "a sleep candidate is awake")?;
        ensure(motion.is_asleep() || motion.island == NONE, "only a sleeper has an island")?;
        ensure(
            motion.is(F::HAS_HEADING_CONTROL) || !motion.is(F::NEEDS_HEADING_UPDATE),
            "only a body with heading control aims",
        )?;

        let disc = motion.is(F::DISC).then(|| graph.broad_phase.discs.get(motion));
        ensure(disc == Disc::of(body, model), "a body is on the path that suits it")?;
        if let Some((disc, _)) = disc.filter(|_| motion.is(F::HAS_FRICTION | F::HAS_RESTITUTION)) {
            let material = &model.shapes.info[disc.shape].material;
            let is_current =
                model.bodies.surfaces[body] == [material.friction, material.restitution];
            ensure(is_current, "a disc has its shape's surface")?;
        }
        let is_listed = match disc {
            Some(_) => motion.is(F::IN_GRID | F::ENTERING_GRID),
            None => model.bodies.awake.get(motion.index as usize) == Some(&body),
        };
        ensure(!is_awake || is_listed, "an awake body is listed as such")?;

        model.shapes.ring(model.bodies.poses[body].first_shape).try_for_each(|shape| {
            let is_sensor = model.shapes.info[shape].is_sensor();
            let leaf = graph.broad_phase.trees.saved_leaf(shape).map(|leaf| leaf.0);
            let fat = if is_sensor { graph.broad_phase.sensors.bounds_of(shape) } else { leaf };
            let is_indexed = motion.is(F::ENABLED) && (is_sensor || disc.is_none());
            ensure(fat.is_some() == is_indexed, "the trees hold the shapes of enabled bodies")?;
            let fits = |fat: Aabb| {
                are_within(100.0 * FAR, [fat.min, fat.max]) && fat.contains(model.shape_aabb(shape))
            };
            ensure(fat.is_none_or(fits), "a shape lies within its leaf")
        })
    }

    /// Each joint in force and each contact is with the awake bodies, or in one island.
    fn validate_groups(&self) -> Result<()> {
        let Self { model, graph, islands, .. } = self;
        let Model { bodies, joints, .. } = model;
        let lengths = [self.last_step, self.last_sub_step];
        ensure(lengths.iter().all(|it| (0.0..=10.0).contains(it)), "a step lasts at most 10 s")?;
        ensure((0.0..=1.0).contains(&islands.wait), "the next search for islands is near")?;

        let mut joints_seen = VisitedSet::of(&joints.ids);
        let mut validate_joints = |list: &[JointId], island: u32| {
            let is_here = |body: &BodyId| {
                let motion = &bodies.motion[*body];
                !motion.can_move()
                    || motion.island == island && motion.is(F::AWAKE) == (island == NONE)
            };
            let belongs =
                |joint: &Joint| joint.is_active(bodies) && joint.bodies.iter().all(is_here);
            let are_right =
                list.iter().all(|&id| joints_seen.insert(id) && belongs(&joints.records[id]));
            ensure(are_right, "a joint is listed once, with its bodies")
        };

        validate_joints(joints.awake(), NONE)?;
        graph.validate_awake(model)?;
        let manifolds = &graph.contacts.manifolds;
        let (mut record_count, mut disc_count) = (manifolds.active.len(), 0);
        for island in islands.in_order(bodies) {
            let index = bodies.motion[island.bodies[0]].island;
            validate_joints(&island.joints, index)?;
            graph.validate_asleep(&island.contacts, index, model)?;
            record_count += island.contacts.manifolds.len();
            disc_count += island.contacts.disc_shapes.len();
        }
        let counts = (manifolds.records.len(), graph.contacts.disc_shapes.asleep_count);
        ensure((record_count, disc_count) == counts, "every contact is listed")?;
        let in_force = joints.ids.keys().filter(|&id| joints.records[id].is_active(bodies));
        ensure(in_force.count() == joints_seen.count(), "every joint in force is listed")?;
        let sleepers = bodies.ids.keys().filter(|&body| bodies.motion[body].is_asleep());
        ensure(sleepers.count() == islands.sleeper_count(), "the sleepers are counted")
    }

    /// A pair filed in another body's island would stay there while its own bodies moved.
    fn validate_island_touches(&self, island: &Island) -> Result<()> {
        let model = &self.model;
        let index = model.bodies.motion[island.bodies[0]].island;
        let is_here = |&shape: &_| model.is_in_island(model.shapes.info[shape].body, index);
        let are_own = island.touches.iter().all(|pair| pair.iter().any(is_here));
        ensure(are_own, "an island holds the contacts of its own bodies")
    }

    fn validate_owed_events(&self) -> Result<()> {
        let Self { model, graph, islands, sensors, .. } = self;
        let is_live = |shape| model.shapes.ids.contains_key(shape);
        let mut destroyed: Vec<_> = graph.destroyed.entries.iter().map(|entry| entry.0).collect();
        destroyed.sort_unstable();
        ensure(!destroyed.iter().any(|&shape| is_live(shape)), "a destroyed shape is gone")?;

        let asleep = islands.in_order(&model.bodies).flat_map(|island| &island.touches);
        let mut touches: Vec<ShapePair> = asleep.copied().collect();
        ensure(touches.iter().flatten().all(|&it| is_live(it)), "sleepers touch live shapes")?;
        touches.extend(&graph.touches.reported);
        touches.sort_unstable();
        for pairs in [&touches, &sensors.overlaps.pairs().collect()] {
            ensure(pairs.is_sorted_by(|a, b| a < b), "a pair is owed one end event")?;
            let is_known = |&shape| is_live(shape) || destroyed.binary_search(&shape).is_ok();
            ensure(pairs.iter().flatten().all(is_known), "an end event can name its shapes")?;
        }
        ensure(touches.iter().all(|[a, b]| a < b), "a pair is in order")
    }
}

fn validate_body(id: BodyId, Model { bodies, drives, .. }: &Model) -> Result<()> {
    let (motion, frame, info) = (&bodies.motion[id], &bodies.poses[id], &bodies.info[id]);
    let at = bodies.transform(id);
    let points = [motion.center, at.position, frame.local_center];
    ensure(
        are_within(FAR, points) && are_within(1e-6 * FAR, [motion.remainder]),
        "a body is somewhere",
    )?;
    ensure(at.rotation.x_axis().is_normalized(), "a rotation has length 1")?;
    let noise = 1e-5 * points.iter().map(|point| point.abs().element_sum()).sum::<f32>() + 1e-12;
    let offset = at.world_point(frame.local_center) - motion.center;
    ensure(are_within(noise, [offset]), "a body's origin and centre agree")?;

    let amounts = [info.mass, info.rotational_inertia, motion.rest_time];
    ensure(
        amounts.iter().all(|it| (0.0..=f32::MAX).contains(it)),
        "masses and times are positive",
    )?;
    ensure(
        motion.is(F::DYNAMIC) || info.mass == 0.0 && info.rotational_inertia == 0.0,
        "only a dynamic body has mass",
    )?;
    let is_finite =
        motion.velocity.is_finite() && motion.force.is_finite() && frame.torque.is_finite();
    ensure(is_finite, "velocities and forces are finite")?;
    let is_static = motion.body_type() == BodyType::Static;
    let spin_limit = if is_static || motion.is(F::LOCK_ANGLE) { 0.0 } else { BodyDef::MAX_SPIN };
    let velocity = if is_static { Vec2::ZERO } else { motion.unlocked(motion.velocity) };
    let is_allowed = motion.velocity == velocity && frame.angular_velocity.abs() <= spin_limit;
    ensure(is_allowed, "a body moves only as its type and locks allow")?;

    for (flag, impulses) in
        [(F::DRIVEN, &drives.impulses), (F::HAS_GROUND_FRICTION, &drives.friction_impulses)]
    {
        let impulse = impulses.get(id).filter(|_| motion.is(flag));
        let is_finite = impulse.is_none_or(|it| it.linear.is_finite() && it.spin.is_finite());
        ensure(is_finite, "impulses are finite")?;
    }
    ensure(motion.is(F::AVOIDS) || !motion.is(F::SLIPS), "only avoidance makes a body slip")?;
    if motion.is(F::AVOIDS) {
        validate_steering(&drives.steering[id], &drives.motors[id])?;
    }
    Ok(())
}

fn validate_steering(steering: &Steering, motor: &Motor) -> Result<()> {
    let is_speed = |speed| (0.0..8.0 * Settings::MAX_SPEED).contains(&speed);
    let is_time = |time| (0.0..=f32::MAX).contains(&time);
    let is_sound = match steering.activity {
        Activity::Moving(Moving {
            bend,
            last_heading,
            side: _,
            clear_time,
            stall_time,
            jam_time,
        }) => {
            are_within(2.0, [bend, last_heading])
                && [clear_time, stall_time, jam_time].into_iter().all(is_time)
        }
        Activity::Standing(Standing { home, traffic_speed, patience }) => {
            are_within(FAR, [home.unwrap_or_default()])
                && is_speed(traffic_speed)
                && is_time(patience)
        }
    };
    let is_motor_sound = are_within(8.0 * Settings::MAX_SPEED, [motor.target])
        && is_speed(motor.speed_limit)
        && (0.0..=steering.max_force).contains(&motor.max_force);
    ensure(is_sound && is_motor_sound, "avoidance remembers values in their ranges")
}

fn validate_joint(joint: &Joint) -> Result<()> {
    ensure(are_within(FAR, joint.frames.map(|it| it.position)), "an anchor is somewhere")?;
    let impulses = joint.drive_impulses.into_iter().flatten().chain(joint.lock_impulses);
    let readings = [joint.linear_impulse.x, joint.linear_impulse.y, joint.inverse_h];
    let is_followed = |angle: f32| angle.is_finite() && joint.layout.has_angle_limit();
    ensure(joint.last_angle.is_none_or(is_followed), "only a hinge with limits has a last angle")?;
    ensure(are_finite(impulses.chain(readings)), "impulses are finite")
}
