//! The rules that hold between any two calls, whatever the calls were.

use glam::Vec2;

use super::World;
use crate::collide;
use crate::contact::{Contact, ContactPoint, Disc, PairImpulse, ShapePair};
use crate::error::{Error, Result};
use crate::id::{BodyId, JointId};
use crate::math::Aabb;
use crate::model::{BodyDef, BodyFlags as F, BodyType, Joint, Model, SurfaceMaterial};
use crate::sleep::Island;
use crate::storage::{NONE, VisitedSet};

/// Beyond any point of a body or a joint: ten times the largest world's bounds.
const FAR: f32 = 1e11;

fn ensure(holds: bool, rule: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Inconsistent(rule)) }
}

fn are_finite(numbers: impl IntoIterator<Item = f32>) -> bool {
    numbers.into_iter().all(f32::is_finite)
}

fn are_within(limit: f32, vectors: impl IntoIterator<Item = Vec2>) -> bool {
    vectors.into_iter().all(|it| it.x.abs() <= limit && it.y.abs() <= limit)
}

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
        self.model.bodies.ids.keys().try_for_each(|body| self.validate_place(body))?;
        self.validate_groups()?;
        self.validate_owed_events()?;
        self.islands.in_order(&self.model.bodies).try_for_each(|it| self.validate_island_links(it))
    }

    /// The part that needs only the model.
    pub(super) fn validate_numbers(&self) -> Result<()> {
        let model = &self.model;
        model.bodies.ids.keys().try_for_each(|body| validate_body(body, model))?;
        model.joints.ids.keys().try_for_each(|joint| validate_joint(&model.joints.records[joint]))
    }

    fn validate_place(&self, body: BodyId) -> Result<()> {
        let Self { model, graph, .. } = self;
        let motion = &model.bodies.motion[body];
        let is_awake = motion.is(F::AWAKE);
        ensure(!is_awake || motion.can_move(), "an awake body can move")?;
        ensure(is_awake || !motion.is(F::SLEEP_CANDIDATE), "a drowsy body is awake")?;
        ensure(motion.is_asleep() || motion.island == NONE, "only a sleeper has an island")?;
        ensure(motion.is(F::HAS_HEADING_CONTROL) || !motion.is(F::AIMING), "only a helm aims")?;

        let disc = motion.is(F::DISC).then(|| graph.discs.get(motion));
        ensure(disc == Disc::of(body, model), "a body is on the path that suits it")?;
        if let Some((disc, _)) = disc.filter(|_| motion.is(F::ROUGH | F::BOUNCY)) {
            let material = &model.shapes.info[disc.shape].material;
            let is_current =
                model.bodies.surfaces[body] == [material.friction, material.restitution];
            ensure(is_current, "a disc has its shape's surface")?;
        }
        let is_listed = match disc {
            Some(_) => motion.is(F::IN_GRID | F::JOINING),
            None => model.bodies.awake.get(motion.index as usize) == Some(&body),
        };
        ensure(!is_awake || is_listed, "an awake body is listed as such")?;

        model.shapes.ring(model.bodies.frame[body].first_shape).try_for_each(|shape| {
            let is_sensor = model.shapes.info[shape].is_sensor();
            let leaf = graph.broad_phase.saved_leaf(shape).map(|leaf| leaf.0);
            let fat = if is_sensor { graph.sensors.fat_aabb(shape) } else { leaf };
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
        ensure((0.0..=10.0).contains(&self.last_sub_step), "a sub-step is no longer than a step")?;
        ensure((0.0..=1.0).contains(&islands.wait), "the next search for islands is near")?;

        let mut joints_seen = VisitedSet::of(&joints.ids);
        let mut validate_joints = |list: &[JointId], island: u32| {
            let is_here = |body: &BodyId| {
                let motion = &bodies.motion[*body];
                !motion.can_move()
                    || motion.island == island && motion.is(F::AWAKE) == (island == NONE)
            };
            let belongs =
                |joint: &Joint| joint.is_in_force(bodies) && joint.bodies.iter().all(is_here);
            let are_right =
                list.iter().all(|&id| joints_seen.insert(id) && belongs(&joints.records[id]));
            ensure(are_right, "a joint is listed once, with its bodies")
        };
        let validate_impulse =
            |it: PairImpulse| ensure(are_finite([it.normal, it.tangent]), "impulses are finite");

        validate_joints(joints.awake(), NONE)?;
        for &index in &graph.contacts.active {
            validate_contact(&graph.contacts.records[index], true, model)?;
        }
        graph
            .disc_pairs
            .saved(&graph.discs.grid, model)
            .try_for_each(|it| validate_impulse(it.1))?;
        let mut contact_count = graph.contacts.active.len();
        for island in islands.in_order(bodies) {
            validate_joints(&island.joints, bodies.motion[island.bodies[0]].island)?;
            for &index in &island.contacts {
                validate_contact(&graph.contacts.records[index], false, model)?;
            }
            island.impulses.iter().try_for_each(|it| validate_impulse(it.1))?;
            contact_count += island.contacts.len();
        }
        ensure(contact_count == graph.contacts.records.len(), "every contact is listed")?;
        let in_force = joints.ids.keys().filter(|&id| joints.records[id].is_in_force(bodies));
        ensure(in_force.count() == joints_seen.count(), "every joint in force is listed")?;
        let sleepers = bodies.ids.keys().filter(|&body| bodies.motion[body].is_asleep());
        ensure(sleepers.count() == islands.sleeper_count(), "the sleepers are counted")
    }

    /// A link filed with strangers would sleep on while its own bodies moved.
    fn validate_island_links(&self, island: &Island) -> Result<()> {
        let Model { bodies, shapes, .. } = &self.model;
        let index = bodies.motion[island.bodies[0]].island;
        let is_here =
            |&body: &_| bodies.ids.contains_key(body) && bodies.motion[body].island == index;
        let contacts = island.contacts.iter().map(|&it| self.graph.contacts.records[it].bodies);
        let touches = island.touches.iter().map(|pair| pair.map(|shape| shapes.info[shape].body));
        let are_own = contacts.chain(touches).all(|pair| pair.iter().any(is_here))
            && island.impulses.iter().all(|(discs, _)| discs.iter().all(is_here));
        ensure(are_own, "an island holds the links of its own bodies")
    }

    fn validate_owed_events(&self) -> Result<()> {
        let Self { model, graph, islands, sensors, .. } = self;
        let is_live = |shape| model.shapes.ids.contains_key(shape);
        let mut destroyed: Vec<_> = graph.touches.destroyed.iter().map(|entry| entry.0).collect();
        destroyed.sort_unstable();
        ensure(!destroyed.iter().any(|&shape| is_live(shape)), "a destroyed shape is gone")?;

        let asleep = islands.in_order(&model.bodies).flat_map(|island| &island.touches);
        let mut touches: Vec<ShapePair> = asleep.copied().collect();
        ensure(touches.iter().flatten().all(|&it| is_live(it)), "sleepers touch live shapes")?;
        touches.extend(&graph.touches.reported);
        touches.sort_unstable();
        for pairs in [&touches, &sensors.overlaps] {
            ensure(pairs.is_sorted_by(|a, b| a < b), "a pair is owed one end event")?;
            let is_known = |&shape| is_live(shape) || destroyed.binary_search(&shape).is_ok();
            ensure(pairs.iter().flatten().all(is_known), "an end event can name its shapes")?;
        }
        ensure(touches.iter().all(|[a, b]| a < b), "a pair is in order")
    }
}

fn validate_body(id: BodyId, Model { bodies, drives, .. }: &Model) -> Result<()> {
    let (motion, frame, info) = (&bodies.motion[id], &bodies.frame[id], &bodies.info[id]);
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

    for (flag, motors) in [(F::DRIVEN, &drives.motors), (F::GROUNDED, &drives.frictions)] {
        let motor = motors.get(id).filter(|_| motion.is(flag));
        let is_finite =
            motor.is_none_or(|it| it.impulse.is_finite() && it.spin_impulse.is_finite());
        ensure(is_finite, "impulses are finite")?;
    }
    Ok(())
}

fn validate_joint(joint: &Joint) -> Result<()> {
    ensure(are_within(FAR, joint.frames.map(|it| it.position)), "an anchor is somewhere")?;
    let impulses = joint.drive_impulses.into_iter().flatten().chain(joint.lock_impulses);
    let readings = [joint.linear_impulse.x, joint.linear_impulse.y, joint.inverse_h];
    ensure(are_finite(impulses.chain(readings)), "impulses are finite")
}

fn validate_contact(contact: &Contact, is_active: bool, model: &Model) -> Result<()> {
    let Model { bodies, shapes, .. } = model;
    if !contact.shapes.iter().all(|&shape| shapes.ids.contains_key(shape)) {
        return Ok(());
    }
    ensure(contact.shapes[0] < contact.shapes[1], "a pair is in order")?;
    let impulses = contact.points().iter().flat_map(|it| [it.normal_impulse, it.tangent_impulse]);
    let others = contact.block_impulses.into_iter().chain([contact.rolling_impulse]);
    ensure(are_finite(impulses.chain(others)), "impulses are finite")?;

    let (mix, memo) = (&contact.mix, &contact.memo);
    let surface = SurfaceMaterial::default().friction(mix.friction).restitution(mix.restitution);
    let is_sound = surface.validate().is_ok() && mix.rolling_arm >= 0.0;
    ensure(is_sound && are_finite([mix.rolling_arm, mix.tangent_speed]), "a surface is in range")?;
    // Recycling turns what the memo has into the manifold, whose bounds are therefore wider.
    let remembered = memo.anchors.into_iter().flatten().chain([memo.pose.position]);
    let is_memo_sound = are_within(10.0 * FAR, remembered)
        && are_within(2.0, [memo.normal])
        && are_within(10.0 * FAR, [memo.separations.into(), Vec2::new(memo.allowance, memo.reach)]);
    let is_near =
        |it: &ContactPoint| are_within(100.0 * FAR, it.anchors) && it.separation.is_finite();
    let is_sound = contact.points().iter().all(is_near) && are_within(4.0, [contact.normal]);
    ensure(is_sound && is_memo_sound, "a manifold is finite")?;

    // A step judges the others before it uses them. Filters are left out, as they call hooks.
    let [a, b] = contact.bodies.map(|body| bodies.motion[body].flags);
    let is_trusted = is_active && !contact.needs_check && !(a | b).contains(F::EDITED);
    let [type_a, type_b] = contact.shapes.map(|shape| shapes.geometry[shape].shape_type());
    let [shape_a, shape_b] = contact.shapes.map(|shape| &shapes.info[shape]);
    let is_possible = (a | b).contains(F::DYNAMIC | F::AWAKE)
        && a & b & (F::ENABLED | F::DISC) == F::ENABLED
        && collide::can_collide(type_a, type_b)
        && shape_a.may_touch(shape_b);
    ensure(!is_trusted || is_possible, "a contact is between shapes that collide")
}
