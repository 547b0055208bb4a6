//! The description of what users make: the settings, the tables of ids, and a record for each live id.
//!
//! What is read is put to the same checks as the definitions that users give.

use slotmap::Key;

use super::drives;
use super::wire::{Reader, Sink, invalid};
use crate::error::Result;
use crate::geometry::Geometry;
use crate::id::{BodyId, ChainId, JointId, ShapeId};
use crate::math::Transform;
use crate::model::*;
use crate::storage::{Ids, PagedVec, VisitedSet};

const BODY_FLAGS: [BodyFlags; 9] = [
    BodyFlags::ENABLED,
    BodyFlags::CAN_SLEEP,
    BodyFlags::RECYCLES_CONTACTS,
    BodyFlags::LOCK_ANGLE,
    BodyFlags::LOCK_X,
    BodyFlags::LOCK_Y,
    BodyFlags::BULLET,
    BodyFlags::FAST_ROTATION,
    BodyFlags::SLEEP_CANDIDATE,
];

const SHAPE_FLAGS: [ShapeFlags; 7] = [
    ShapeFlags::SENSOR,
    ShapeFlags::CONTACT_EVENTS,
    ShapeFlags::HIT_EVENTS,
    ShapeFlags::SENSOR_EVENTS,
    ShapeFlags::CUSTOM_FILTER,
    ShapeFlags::PRE_SOLVE,
    ShapeFlags::SEES_SENSORS,
];

pub(super) fn write(model: &Model, out: &mut impl Sink) {
    let Model { settings: _, hooks: _, bodies, shapes, joints, drives: _, push_rules: _ } = model;
    write_settings(model, out);
    for words in id_tables(model).into_iter().flatten() {
        out.list(words.iter().copied(), Sink::put);
    }
    for body in bodies.ids.keys() {
        write_body(body, bodies, out);
        drives::write(body, model, out);
        let ring = shapes.ring(bodies.poses[body].first_shape);
        out.list(ring, |out, shape| write_shape(shape, model, out));
    }
    shapes.chains.ids.keys().for_each(|chain| write_chain(&shapes.chains.records[chain], out));
    joints.ids.keys().for_each(|joint| write_joint(&joints.records[joint], out));
    for body in jointed(bodies) {
        out.list(joints.of_body(body), |out, &joint| out.id(joint));
    }
}

/// `host` has the settings that a snapshot does not.
pub(super) fn read(input: &mut Reader, host: WorldDef, hooks: Hooks) -> Result<Model> {
    let settings = read_settings(input, host)?;
    let mut model = Model { hooks, push_rules: read_rules(input)?, ..Model::new(settings) };
    model.bodies.ids = read_ids(input)?;
    model.shapes.ids = read_ids(input)?;
    model.shapes.chains.ids = read_ids(input)?;
    model.joints.ids = read_ids(input)?;

    let mut shapes_read = VisitedSet::of(&model.shapes.ids);
    for body in model.bodies.ids.clone().keys() {
        read_body(input, body, &mut model)?;
        drives::read(input, body, &mut model)?;
        input.list(|input| read_shape(input, body, &mut shapes_read, &mut model))?;
        model.bodies.measure_extents(body, &model.shapes);
    }
    if shapes_read.count() != model.shapes.ids.len() {
        return Err(invalid("a shape has no body"));
    }
    for chain in model.shapes.chains.ids.clone().keys() {
        read_chain(input, chain, &mut model.shapes)?;
    }
    for joint in model.joints.ids.clone().keys() {
        read_joint(input, joint, &mut model)?;
    }
    for body in jointed(&model.bodies) {
        let joints = input.list(|input| input.id(&model.joints.ids))?;
        let mut sorted = joints.clone();
        sorted.sort_unstable();
        if sorted != model.joints.of_body(body) {
            return Err(invalid("a body lists other joints than its own"));
        }
        model.joints.reorder(body, joints);
    }
    Ok(model)
}

fn jointed(bodies: &Bodies) -> impl Iterator<Item = BodyId> {
    bodies.ids.keys().filter(|&body| bodies.motion[body].is(BodyFlags::JOINTED))
}

pub(super) fn id_tables(Model { bodies, shapes, joints, .. }: &Model) -> [[&PagedVec<u32>; 2]; 4] {
    [bodies.ids.parts(), shapes.ids.parts(), shapes.chains.ids.parts(), joints.ids.parts()]
}

fn read_ids<K: Key>(input: &mut Reader) -> Result<Ids<K>> {
    Ids::from_parts(input.list(Reader::get)?, input.list(Reader::get)?)
        .ok_or_else(|| invalid("a table of ids disagrees with its list of vacant slots"))
}

/// With the push rules.
pub(super) fn write_settings(Model { settings: it, push_rules, .. }: &Model, out: &mut impl Sink) {
    out.put((it.gravity, it.length_scale));
    out.put([it.enable_sleep, it.enable_continuous, it.enable_disc_path]);
    out.put([it.restitution_threshold, it.hit_event_threshold, it.maximum_linear_speed]);
    let ContactTuning { hertz, damping_ratio, push_speed } = it.contact_tuning;
    out.put([hertz, damping_ratio, push_speed]);
    out.label(it.user_data);
    out.put((it.enable_warm_starting, it.contact_recycle_distance));
    write_rules(push_rules, out);
}

fn read_settings(input: &mut Reader, host: WorldDef) -> Result<Settings> {
    let def = WorldDef {
        gravity: input.get()?,
        length_scale: input.get()?,
        enable_sleep: input.get()?,
        enable_continuous: input.get()?,
        enable_disc_path: input.get()?,
        restitution_threshold: Some(input.get()?),
        hit_event_threshold: Some(input.get()?),
        maximum_linear_speed: Some(input.get()?),
        contact_hertz: input.get()?,
        contact_damping_ratio: input.get()?,
        contact_push_speed: Some(input.get()?),
        user_data: input.get()?,
        ..host
    };
    let (enable_warm_starting, distance) = input.get()?;
    let settings = Settings::new(&def)?;
    let contact_recycle_distance = settings.check_recycle_distance(distance)?;
    Ok(Settings { enable_warm_starting, contact_recycle_distance, ..settings })
}

fn write_rules(rules: &PushRules, out: &mut impl Sink) {
    let span = rules.span();
    out.put(span);
    span.classes().for_each(|a| span.classes().for_each(|b| out.put(rules.get(a, b))));
}

fn read_rules(input: &mut Reader) -> Result<PushRules> {
    let span: ClassSpan = input.get()?;
    let rules = (0..span.classes().len().pow(2)).map(|_| input.get());
    PushRules::from_table(span, &rules.collect::<Result<Vec<_>>>()?)
}

#[inline]
fn write_body(id: BodyId, bodies: &Bodies, out: &mut impl Sink) {
    let (motion, frame, info) = (&bodies.motion[id], &bodies.poses[id], &bodies.info[id]);
    out.put(motion.body_type());
    out.put([motion.linear_damping, frame.angular_damping, motion.gravity_scale]);
    out.put([motion.sleep_threshold, info.safety_factor]);
    out.put(bodies.classes[id]);
    out.text(info.name());
    out.label(info.user_data);

    out.flags(motion.flags, BODY_FLAGS);
    out.put(([info.mass, info.rotational_inertia], frame.local_center));
    out.put([motion.center, motion.remainder, motion.velocity, motion.force]);
    out.put([frame.angular_velocity, frame.torque, motion.rest_time]);
    let Transform { position, rotation } = bodies.transform(id);
    let bits = |point: glam::Vec2| point.to_array().map(f32::to_bits);
    out.put(((bits(position) != bits(motion.center)).then_some(position), rotation));
}

fn read_body(
    input: &mut Reader,
    id: BodyId,
    Model { settings, bodies, .. }: &mut Model,
) -> Result<()> {
    let def = BodyDef {
        body_type: input.get()?,
        linear_damping: input.get()?,
        angular_damping: input.get()?,
        gravity_scale: input.get()?,
        sleep_threshold: Some(input.get()?),
        safety_factor: input.get()?,
        push_class: input.get()?,
        name: input.text()?.into(),
        user_data: input.get()?,
        ..BodyDef::default()
    };
    def.validate(settings)?;
    bodies.fill(id, &def, settings);

    let (motion, frame, info) =
        (&mut bodies.motion[id], &mut bodies.poses[id], &mut bodies.info[id]);
    motion.flags = input.flags(BODY_FLAGS)?;
    motion.set_body_type(def.body_type);
    ([info.mass, info.rotational_inertia], frame.local_center) = input.get()?;
    [motion.center, motion.remainder, motion.velocity, motion.force] = input.get()?;
    [frame.angular_velocity, frame.torque, motion.rest_time] = input.get()?;
    let (origin, rotation) = input.get::<(Option<_>, _)>()?;
    frame.transform = Transform { position: origin.unwrap_or(motion.center), rotation };
    bodies.invert_mass(id);
    Ok(())
}

#[inline]
pub(super) fn write_shape(id: ShapeId, Model { shapes, hooks, .. }: &Model, out: &mut impl Sink) {
    let shape = &shapes.info[id];
    out.id(id);
    out.flags(shape.flags, SHAPE_FLAGS);
    out.put((shape.density, shape.material));
    out.put((shape.filter, shape.levels));
    if hooks.see_shapes() {
        out.put(shape.user_data)
    } else {
        out.label(shape.user_data)
    }
    out.put(shapes.geometry[id]);
}

fn read_shape(
    input: &mut Reader,
    body: BodyId,
    visited: &mut VisitedSet,
    Model { bodies, shapes, .. }: &mut Model,
) -> Result<()> {
    let id = input.id(&shapes.ids)?;
    if !visited.insert(id) {
        return Err(invalid("a shape is listed twice"));
    }
    let flags = input.flags(SHAPE_FLAGS)?;
    let def = ShapeDef {
        density: input.get()?,
        material: input.get()?,
        filter: input.get()?,
        levels: input.get()?,
        user_data: input.get()?,
        ..ShapeDef::default()
    };
    let geometry = input.get()?;
    def.validate(&geometry, bodies.motion[body].body_type())?;
    shapes.fill(id, body, &mut bodies.poses[body].first_shape, &def, geometry);
    shapes.set_flag(id, flags, true);
    Ok(())
}

pub(super) fn write_chain(chain: &Chain, out: &mut impl Sink) {
    out.list(&*chain.segments, |out, &segment| out.id(segment));
    out.put(chain.looped);
}

fn read_chain(input: &mut Reader, id: ChainId, shapes: &mut Shapes) -> Result<()> {
    let segments = input.list(|input| input.id(&shapes.ids))?;
    let body = shapes.info[*segments.first().ok_or_else(|| invalid("a chain is empty"))?].body;
    // Segments are made one after another, so they lie in that order in their body's ring.
    let is_in_order =
        shapes.ring(Some(segments[0])).take(segments.len()).eq(segments.iter().copied());
    let is_link = |&segment: &ShapeId| {
        matches!(shapes.geometry[segment], Geometry::ChainSegment(_))
            && !shapes.info[segment].is_sensor()
            && shapes.chains.parent(segment).is_none()
    };
    if !is_in_order || !segments.iter().all(is_link) {
        return Err(invalid("a chain has a shape that cannot be its segment"));
    }
    shapes.chains.fill(id, Chain { body, segments: segments.into(), looped: input.get()? });
    Ok(())
}

pub(super) fn write_joint(joint: &Joint, out: &mut impl Sink) {
    joint.bodies.into_iter().for_each(|body| out.id(body));
    out.put((joint.kind, joint.collide_connected));
    out.put([joint.thresholds, joint.tuning]);
    out.label(joint.user_data);
    out.put(joint.frames);
    out.put((joint.lock_impulses, joint.drive_impulses));
    out.put((joint.linear_impulse, joint.inverse_h));
    out.put(joint.last_angle);
}

fn read_joint(
    input: &mut Reader,
    id: JointId,
    Model { settings, bodies, joints, .. }: &mut Model,
) -> Result<()> {
    let def = JointDef {
        body_a: input.id(&bodies.ids)?,
        body_b: input.id(&bodies.ids)?,
        kind: input.get()?,
        collide_connected: input.get()?,
        force_threshold: input.get()?,
        torque_threshold: input.get()?,
        constraint_hertz: input.get()?,
        constraint_damping_ratio: input.get()?,
        user_data: input.get()?,
        ..JointDef::default()
    };
    def.validate(bodies, settings)?;
    let mut joint = Joint::new(&def, input.get()?);
    (joint.lock_impulses, joint.drive_impulses) = input.get()?;
    (joint.linear_impulse, joint.inverse_h) = input.get()?;
    joint.last_angle = input.since(2)?;
    joints.fill(id, joint, bodies);
    Ok(())
}
