//! Chains.

use physics::{ChainDef, Geometry, SurfaceMaterial, Vec2};

use crate::error::{Error, Result};
use crate::pointers::{Def, Out, to_int};
use crate::state::{ChainRecord, Form, ShapeRecord, World, mass};
use crate::types::*;

/// The engine's definition, and the start and material of each segment that is asked for.
fn engine_def(def: &b2ChainDef) -> Result<(ChainDef, Vec<(Vec2, b2SurfaceMaterial)>)> {
    let points = def.points.slice("points", def.count)?;
    let materials = def.materials.slice("materials", def.materialCount)?;
    let [first, inner @ .., last] = points else { return Err(too_few(def.count)) };
    if inner.len() < 2 {
        return Err(too_few(def.count));
    }
    if materials.len() != 1 && materials.len() != points.len() {
        return Err(Error::invalid("materialCount", materials.len(), "1, or the count of points"));
    }
    let (chain, starts) = if def.isLoop {
        (ChainDef::closed(points.iter().copied()), 0..points.len())
    } else {
        (ChainDef::open(inner.iter().copied()).ghosts(*first, *last), 1..points.len() - 2)
    };
    let material = |index: usize| materials[index % materials.len()];
    let each: Vec<SurfaceMaterial> = starts.clone().map(|it| material(it).into()).collect();
    let chain =
        chain.materials(each).filter(def.filter.into()).sensor_events(def.enableSensorEvents);
    let chain = chain.user_data(Form::ChainSegment(b2ChainSegment::default()).rank(false));
    Ok((chain, starts.map(|it| (points[it].into(), material(it))).collect()))
}

fn too_few(count: i32) -> Error {
    Error::invalid("count", count, "at least 4")
}

fn record(id: b2ChainId) -> Result<ChainRecord> {
    id.read(|world, chain| Ok(world.records.chains[chain.id()].clone()))
}

/// Changes the material of every segment, and the chain's record to match.
fn set_material(id: b2ChainId, change: impl Fn(&mut b2SurfaceMaterial)) -> Result {
    id.edit(|World { engine, records, .. }, key| {
        let segments = engine.chain(key)?.segments().to_vec();
        engine.keep_asleep(|engine| {
            segments.into_iter().try_for_each(|segment| {
                let mut material = records.shapes[segment].material;
                change(&mut material);
                let outcome = engine.shape_mut(segment)?.set_material(material.into());
                outcome.map(|()| records.shapes[segment].material = material)
            })
        })?;
        change(&mut records.chains[key].material);
        Ok(())
    })
}

functions!(
    /// Attaches a chain to a body, as one shape for each segment. Points in a row that are within
    /// about a millimetre count as one.
    fn b2CreateChain(bodyId: b2BodyId, def: Def<b2ChainDef>) -> b2ChainId {
        let def = def.get()?;
        let (chain, starts) = engine_def(def)?;
        let material = def.materials.slice("materials", def.materialCount)?[0];
        bodyId.edit(|world, body| {
            let World { engine, records, .. } = world;
            let key = engine.keep_asleep(|engine| {
                mass::edit_shapes((engine, records), body, false, |it, _| {
                    Ok(it.create_chain(body, &chain)?)
                })
            })?;
            records.chains.insert(key, ChainRecord { material });
            let (id, segments) =
                (world.chain_id(key), world.engine.chain(key)?.segments().to_vec());
            // The engine leaves out repeated points, so its segments are a subsequence of `starts`.
            let mut starts = starts.into_iter();
            for &segment in &segments {
                let Geometry::ChainSegment(link) = world.engine.shape(segment)?.geometry() else {
                    continue;
                };
                let start = starts.find(|it| it.0 == link.segment().points()[0]);
                let material = start.map_or(material, |it| it.1);
                let form =
                    Form::ChainSegment(b2ChainSegment { chainId: id.index1 - 1, ..(&link).into() });
                world.records.shapes.insert(
                    segment,
                    ShapeRecord { form, user_data: def.userData.into(), material },
                );
            }
            world.flag_for_filter(segments)?;
            Ok(id)
        })
    }

    /// Removes a chain with its segments, and wakes what they touched.
    fn b2DestroyChain(chainId: b2ChainId) {
        chainId.edit(|world, key| {
            let segments = world.engine.chain(key)?.segments().to_vec();
            segments.into_iter().try_for_each(|it| world.note_destruction(it))?;
            let World { engine, records, .. } = world;
            let body = engine.chain(key)?.body();
            mass::edit_shapes((engine, records), body, false, |engine, _| {
                Ok(engine.destroy_chain(key)?)
            })
        })
    }

    /// Returns whether the chain exists. Any id may be given. It reads the world that is now at the id's
    /// `world0`, so no other thread may be changing, stepping or destroying that world.
    fn b2Chain_IsValid(id: b2ChainId) -> bool {
        Ok(id.is_valid())
    }

    /// Returns the world that the chain is in.
    fn b2Chain_GetWorld(chainId: b2ChainId) -> b2WorldId {
        chainId.world()
    }

    /// Counts the chain's segments.
    fn b2Chain_GetSegmentCount(chainId: b2ChainId) -> i32 {
        chainId.read(|_, chain| Ok(to_int(chain.segments().len())))
    }

    /// Fills an array with the chain's segments, in order. Returns how many it stored.
    fn b2Chain_GetSegments(chainId: b2ChainId, segmentArray: Out<b2ShapeId>, capacity: i32) -> i32 {
        let room = segmentArray.with_capacity("segmentArray", capacity)?;
        chainId.read(|world, chain| {
            Ok(room.fill(chain.segments().iter().map(|&it| world.shape_id(it))))
        })
    }

    /// Sets the friction of every segment.
    fn b2Chain_SetFriction(chainId: b2ChainId, friction: f32) {
        set_material(chainId, |it| it.friction = friction)
    }

    /// Returns the friction of the chain's first material.
    fn b2Chain_GetFriction(chainId: b2ChainId) -> f32 {
        Ok(record(chainId)?.material.friction)
    }

    /// Sets the restitution of every segment.
    fn b2Chain_SetRestitution(chainId: b2ChainId, restitution: f32) {
        set_material(chainId, |it| it.restitution = restitution)
    }

    /// Returns the restitution of the chain's first material.
    fn b2Chain_GetRestitution(chainId: b2ChainId) -> f32 {
        Ok(record(chainId)?.material.restitution)
    }

    /// Sets the `userMaterialId` of every segment.
    fn b2Chain_SetMaterial(chainId: b2ChainId, material: i32) {
        set_material(chainId, |it| it.userMaterialId = material)
    }

    /// Returns the `userMaterialId` of the chain's first material.
    fn b2Chain_GetMaterial(chainId: b2ChainId) -> i32 {
        Ok(record(chainId)?.material.userMaterialId)
    }
);
