//! What this engine remembers beyond the description, and needs for the very same future.
//!
//! Other releases skip it, so it can follow the engine: raise the number in [`ENGINE`] with every
//! change here. Trees and cells are built anew, as their layout decides nothing.

use super::wire::{Reader, Sink, Wire, invalid, records};
use super::{World, avoidance};
use crate::contact::{Contact, ManifoldCache, SavedContacts};
use crate::error::{Result, check};
use crate::math::Aabb;
use crate::model::{BodyFlags, Mix, SweptContact};
use crate::sleep::Sample;

/// Names the release and the layout of its cache.
pub(super) const ENGINE: &str = concat!(env!("CARGO_PKG_VERSION"), "/7");

const BODY_FLAGS: [BodyFlags; 3] =
    [BodyFlags::EDITED, BodyFlags::NEEDS_HEADING_UPDATE, BodyFlags::SLIPS];

records! {
    Aabb: min, max;
    Mix: friction, restitution, rolling_arm, tangent_speed;
    ManifoldCache: pose, allowance, reach, normal, anchors, separations;
}

pub(super) fn write(world: &World, out: &mut impl Sink) {
    let World { model, graph, islands, .. } = world;
    for body in model.bodies.ids.keys() {
        out.flags(model.bodies.motion[body].flags, BODY_FLAGS);
        avoidance::write_body(body, model, out);
    }
    for shape in model.shapes.ids.keys() {
        graph.broad_phase.trees.saved_leaf(shape).into_iter().for_each(|leaf| out.put(leaf));
    }
    write_common(world, out);
    write_contacts(world, &graph.contacts.manifolds.active, out);
    for island in islands.in_order(&model.bodies) {
        write_contacts(world, &island.contacts.manifolds, out);
    }
    // These decide no motion, but contact data shows them until the next step.
    let is_sound = |it: &&SweptContact| {
        let sum = (it.point + it.normal).element_sum() + it.normal_impulse + it.tangent_impulse;
        (sum + it.approach_speed).is_finite()
            && it.shapes.iter().all(|&shape| model.shapes.ids.contains_key(shape))
    };
    out.list(world.events.swept_contacts.iter().filter(is_sound), |out, it| {
        it.shapes.into_iter().for_each(|shape| out.id(shape));
        out.put((
            [it.point, it.normal],
            [it.approach_speed, it.normal_impulse, it.tangent_impulse],
        ));
    });
}

/// What belongs to no one body, shape or contact.
pub(super) fn write_common(world: &World, out: &mut impl Sink) {
    let World { model, graph, islands, .. } = world;
    out.put(islands.wait);
    avoidance::write(&world.avoidance, out);
    out.put(graph.broad_phase.discs.grid.live_count() as u32);
    let joining =
        graph.broad_phase.discs.entering.iter().filter(|&&it| model.bodies.ids.contains_key(it));
    out.list(joining.copied(), Sink::id);
    out.list(model.shapes.edited(), Sink::id);
    out.put((world.last_contact_hertz, islands.creep.elapsed));
    let samples = islands.creep.samples.iter().filter(|it| model.bodies.ids.contains_key(it.body));
    out.list(samples, |out, it| {
        out.id(it.body);
        out.put((it.velocity.to_array(), it.acceleration.map(<[f32; 3]>::from)));
    });
}

/// The manifolds of one group, given the indices of their records.
pub(super) fn write_contacts(world: &World, indices: &[u32], out: &mut impl Sink) {
    let records = indices.iter().map(|&index| &world.graph.contacts.manifolds.records[index]);
    records.filter(|it| it.is_live(&world.model)).for_each(|it| write_contact(it, out));
}

pub(super) fn read(world: &mut World, awake: &SavedContacts, input: &mut Reader) -> Result<()> {
    let contacts: Vec<_> = records(world, &awake.manifolds).collect();
    let World { model, graph, islands, events, .. } = world;
    for body in model.bodies.ids.clone().keys() {
        let flags = input.flags(BODY_FLAGS)?;
        let own = &mut model.bodies.motion[body].flags;
        own.remove(BodyFlags::NEEDS_HEADING_UPDATE);
        own.insert(flags - BodyFlags::EDITED);
        avoidance::read_body(input, body, model)?;
        if flags.contains(BodyFlags::EDITED) {
            model.bodies.mark_edited(body);
        }
    }

    let mut leaves = Vec::new();
    for shape in model.shapes.ids.keys() {
        if graph.broad_phase.trees.saved_leaf(shape).is_some() {
            leaves.push((shape, input.get()?, input.get()?));
        }
    }
    graph.broad_phase.trees.restore_leaves(&leaves);

    islands.wait = input.get()?;
    avoidance::read(input, &mut world.avoidance)?;
    let in_grid = input.get::<u32>()? as usize;
    if in_grid > graph.broad_phase.discs.entering.len() {
        return Err(invalid("the grid has more discs than are awake"));
    }
    graph.broad_phase.discs.restore(
        in_grid,
        &input.list(|input| input.id(&model.bodies.ids))?,
        model,
    );

    for shape in input.list(|input| input.id(&model.shapes.ids))? {
        model.shapes.mark_edited(shape);
    }
    let hertz: Option<f32> = input.get()?;
    if hertz.is_some_and(|hertz| !(0.0..=model.settings.contact_tuning.hertz).contains(&hertz)) {
        return Err(invalid("contacts are stiffer than their tuning allows"));
    }
    world.last_contact_hertz = hertz;
    islands.creep.elapsed = check::non_negative("the age of the samples", input.get()?)?;
    islands.creep.samples = input.list(|input| {
        let body = input.id(&model.bodies.ids)?;
        let (velocity, acceleration): ([f32; 3], Option<[f32; 3]>) = input.get()?;
        Ok(Sample { body, velocity: velocity.into(), acceleration: acceleration.map(Into::into) })
    })?;
    for index in contacts {
        read_contact(input, &mut graph.contacts.manifolds.records[index])?;
    }
    events.swept_contacts = input.list(|input| {
        let shapes = [input.id(&model.shapes.ids)?, input.id(&model.shapes.ids)?];
        let ([point, normal], [approach_speed, normal_impulse, tangent_impulse]) = input.get()?;
        Ok(SweptContact { shapes, point, normal, approach_speed, normal_impulse, tangent_impulse })
    })?;
    events.index_swept_contacts();
    Ok(())
}

/// For a snapshot whose cache cannot be used: has the next step check every contact, as after an edit.
pub(super) fn start_afresh(World { model, .. }: &mut World) {
    model.bodies.ids.clone().keys().for_each(|body| model.bodies.mark_edited(body));
}

/// The contact records of the description, in its order.
fn records<'a>(world: &'a World, awake: &'a [u32]) -> impl Iterator<Item = u32> {
    let World { model, graph, islands, .. } = world;
    let asleep = islands.in_order(&model.bodies).flat_map(|island| &island.contacts.manifolds);
    let all = awake.iter().chain(asleep).copied();
    all.filter(|&index| graph.contacts.manifolds.records[index].is_live(model))
}

fn write_contact(contact: &Contact, out: &mut impl Sink) {
    out.put((contact.needs_check, contact.mix));
    out.put((contact.normal, contact.immovable_impulses));
    contact.points().iter().for_each(|point| out.put((point.anchors, point.separation)));
    // The entries of points that the manifold lacks are stale, and must not reach the hash.
    let (mut cached, count) = (contact.cached, contact.points().len());
    cached.anchors[count..].fill(Default::default());
    cached.separations[count..].fill(0.0);
    out.put((cached.allowance != 0.0).then_some(cached));
}

fn read_contact(input: &mut Reader, contact: &mut Contact) -> Result<()> {
    (contact.needs_check, contact.mix) = input.get()?;
    (contact.normal, contact.immovable_impulses) = input.get()?;
    for point in &mut contact.points[..contact.point_count.into()] {
        (point.anchors, point.separation) = input.get()?;
    }
    contact.cached = input.get::<Option<_>>()?.unwrap_or_default();
    Ok(())
}
