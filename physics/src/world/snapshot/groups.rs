//! Format 1 of what steps have found: who sleeps with whom, what presses on what, and which pairs
//! are owed an end event.
//!
//! Bodies come in groups, each with its joints and contacts: first all the awake ones, then each
//! sleeping island. A body that can move and is in no group sleeps alone. The format allows a list
//! any order, and this engine writes the one in which it solves.

use super::wire::{Reader, Sink, invalid};
use super::{World, contacts};
use crate::contact::{ContactGraph, ContactKind, PerKind, SavedContacts, ShapePair};
use crate::error::Result;
use crate::id::{BodyId, ShapeId};
use crate::model::{BodyFlags, Model};
use crate::sensor::Overlaps;
use crate::sleep::{Island, Islands};
use crate::storage::{Ids, VisitedSet, id_of, slot, version};

pub(super) fn write(world: &World, out: &mut impl Sink) {
    let destroyed = destroyed_shapes(world);
    write_awake(world, &destroyed, out);
    out.list(world.islands.in_order(&world.model.bodies), |out, island| {
        write_island(world, island, &destroyed, out);
    });
}

/// The shapes destroyed since the last step, in order, with their user data.
pub(super) fn destroyed_shapes(world: &World) -> Vec<(ShapeId, u64)> {
    let mut destroyed = world.graph.destroyed.entries.clone();
    destroyed.sort_unstable();
    destroyed
}

/// All that comes before the sleeping islands.
pub(super) fn write_awake(world: &World, destroyed: &[(ShapeId, u64)], out: &mut impl Sink) {
    let World { model, graph, sensors, .. } = world;
    out.put([world.last_sub_step, world.last_step]);
    out.list(destroyed, |out, &(shape, user_data)| {
        out.put([slot(shape), version(shape)]);
        out.label(user_data);
    });
    let names = ShapeNames { ids: &model.shapes.ids, destroyed };
    names.write_pairs(sensors.overlaps.pairs(), out);

    let discs = graph.broad_phase.discs.awake(&model.bodies).map(|disc| disc.body);
    out.list(model.bodies.awake.iter().copied().chain(discs), Sink::id);
    out.list(model.joints.awake().iter().copied(), Sink::id);
    let (PerKind { manifolds, disc_shapes, disc_pairs }, context) =
        (&graph.contacts, graph.context(model));
    let awake = PerKind {
        manifolds: manifolds.save(context),
        disc_shapes: disc_shapes.save(context),
        disc_pairs: disc_pairs.save(context),
    };
    contacts::write(awake, manifolds, model, out);
    names.write_pairs(graph.touches.reported.iter().copied(), out);
}

pub(super) fn write_island(
    World { model, graph, .. }: &World,
    island: &Island,
    destroyed: &[(ShapeId, u64)],
    out: &mut impl Sink,
) {
    out.list(island.bodies.iter().copied(), Sink::id);
    out.list(island.joints.iter().copied(), Sink::id);
    let asleep = PerKind {
        manifolds: island.contacts.manifolds.iter().copied(),
        disc_shapes: island.contacts.disc_shapes.iter().copied(),
        disc_pairs: island.contacts.disc_pairs.iter().copied(),
    };
    contacts::write(asleep, &graph.contacts.manifolds, model, out);
    ShapeNames { ids: &model.shapes.ids, destroyed }
        .write_pairs(island.touches.iter().copied(), out);
}

/// Also enters every body in the indexes. Returns the awake contacts, which cannot be put back
/// before the discs have their indices in the grid.
pub(super) fn read(world: &mut World, input: &mut Reader) -> Result<SavedContacts> {
    let World { model, graph, islands, sensors, last_step, last_sub_step, .. } = world;
    (*last_sub_step, *last_step) = (input.get()?, input.since(2)?);
    let destroyed = input.list(|input| {
        let [slot, version] = input.get()?;
        Ok((id_of(slot, version), input.get()?))
    })?;
    let names = ShapeNames { ids: &model.shapes.ids, destroyed: &destroyed };
    let slot_count = model.shapes.ids.parts()[0].len();
    sensors.overlaps = Overlaps::from_pairs(&names.read_pairs(input)?, slot_count)
        .ok_or_else(|| invalid("the sensors' overlaps are out of order"))?;

    let mut visited = VisitedSet::of(&model.bodies.ids);
    let mut read_group = |input: &mut Reader| {
        let bodies = input.list(|input| input.id(&model.bodies.ids))?;
        if !bodies.iter().all(|&body| model.bodies.motion[body].can_move() && visited.insert(body))
        {
            return Err(invalid("a group has a body that cannot move, or that is in another"));
        }
        Ok(Island {
            bodies,
            joints: input.list(|input| input.id(&model.joints.ids))?,
            contacts: contacts::read(input, model, &mut graph.contacts.manifolds)?,
            touches: names.read_pairs(input)?,
        })
    };
    let (awake, asleep) = (read_group(input)?, input.list(read_group)?);
    if asleep.iter().any(|island| island.bodies.is_empty()) {
        return Err(invalid("an island is empty"));
    }

    insert_bodies(&awake.bodies, model, graph);
    awake.joints.into_iter().for_each(|joint| model.joints.set_awake(joint, true));
    graph.touches.reported = awake.touches;
    graph.contacts.disc_shapes.asleep_count =
        asleep.iter().map(|it| it.contacts.disc_shapes.len()).sum();
    *islands = Islands::restored(asleep, &mut model.bodies);
    graph.destroyed.entries = destroyed;
    Ok(awake.contacts)
}

fn insert_bodies(awake: &[BodyId], model: &mut Model, graph: &mut ContactGraph) {
    for &body in awake {
        model.bodies.motion[body].flags.insert(BodyFlags::AWAKE);
        graph.broad_phase.insert_body(body, model);
    }
    for body in model.bodies.ids.clone().keys() {
        if !model.bodies.motion[body].is(BodyFlags::AWAKE) {
            graph.broad_phase.insert_body(body, model);
        }
    }
}

/// Names a live shape by twice its slot, and one that was destroyed since the last step by one more
/// than twice its index in `destroyed`.
struct ShapeNames<'a> {
    ids: &'a Ids<ShapeId>,
    destroyed: &'a [(ShapeId, u64)],
}

impl ShapeNames<'_> {
    fn write_pairs(&self, pairs: impl Iterator<Item = ShapePair>, out: &mut impl Sink) {
        let name = |shape| match self.ids.contains_key(shape) {
            true => 2 * u64::from(slot(shape)),
            false => 2 * self.destroyed.partition_point(|entry| entry.0 < shape) as u64 + 1,
        };
        out.list(pairs, |out, pair| out.put(pair.map(name)));
    }

    fn read_pairs(&self, input: &mut Reader) -> Result<Vec<ShapePair>> {
        let shape = |name: u32| match name % 2 {
            0 => self.ids.at(name / 2),
            _ => self.destroyed.get(name as usize / 2).map(|entry| entry.0),
        };
        input.list(|input| {
            let [a, b] = input.get::<[u32; 2]>()?.map(shape);
            a.zip(b).map(Into::into).ok_or_else(|| invalid("a pair names no shape"))
        })
    }
}
