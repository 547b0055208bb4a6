//! Saving, rolling back and comparing worlds.
//!
//! A snapshot is [`MAGIC`], a format byte, the engine's snapshot and the records in postcard's
//! encoding, and a little-endian CRC-32 of all that.

use physics::JointId;

use crate::error::{Error, Result};
use crate::pointers::{In, required};
use crate::state::{Callbacks, Records, World, registry};
use crate::types::b2WorldId;

const MAGIC: &[u8] = b"THRONG-C";
const FORMAT: u8 = 1;

/// A world's state, to go back to. C sees only pointers to it.
pub(crate) struct thCheckpoint {
    /// The engine's hooks are bound to this world.
    world: b2WorldId,
    engine: physics::World,
    records: Records,
    /// Never called. They only tell which hooks the engine has.
    callbacks: Callbacks,
}

structs!(
    /// The bytes of a saved world. Free them with `thDestroySnapshot`.
    struct thSnapshot {
        data: *mut u8,
        size: i32,
    }
);

fn encode(world: &World) -> Result<Vec<u8>> {
    let header = [MAGIC, &[FORMAT]].concat();
    let mut bytes = postcard::to_extend(&(world.engine.snapshot(), &world.records), header)
        .map_err(Error::new)?;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// The engine's snapshot, and the records.
fn decode(bytes: &[u8]) -> Result<(&[u8], Records)> {
    let Some([format, ..]) = bytes.strip_prefix(MAGIC) else {
        return Err(Error::new("the bytes are not from thWorld_CreateSnapshot"));
    };
    if *format != FORMAT {
        return Err(Error::new(format_args!(
            "the snapshot is in format {format}, which needs a later release"
        )));
    }
    let checked =
        bytes.split_last_chunk().filter(|(rest, sum)| crc32fast::hash(rest).to_le_bytes() == **sum);
    let body = checked.and_then(|(rest, _)| rest.get(MAGIC.len() + 1..));
    let body = body.ok_or_else(|| Error::new("the snapshot is damaged or cut short"))?;
    match postcard::take_from_bytes(body) {
        Ok((parts, [])) => Ok(parts),
        Ok(_) => Err(Error::new("the snapshot is invalid: it goes on after its end")),
        Err(cause) => Err(Error::new(format_args!("the snapshot is invalid: {cause}"))),
    }
}

/// Whether the engine accepts the goals of the motor and mouse joints. It would refuse every step otherwise.
fn can_aim_servos(engine: &physics::World, records: &mut Records) -> bool {
    records.servos.is_empty() || records.aim_servos(&mut engine.clone(), 1.0).is_ok()
}

/// Adds to the engine's hash the goals of motor and mouse joints, which reach it only in a step.
fn hash(world: &World) -> Result<u64> {
    let keys = world.records.servos.iter().filter_map(|&bits| JointId::from_bits(bits));
    let live = keys.filter(|&key| world.engine.joint(key).is_ok());
    let goals: Vec<_> = live.map(|key| world.records.joints[key]).collect();
    let bytes = postcard::to_allocvec(&goals).map_err(Error::new)?;
    Ok(world.engine.state_hash() ^ u64::from(crc32fast::hash(&bytes)))
}

functions!(
    /// Returns a hash of all that decides the world's future. Worlds that were given the same calls
    /// have the same hash, on any machine and with any number of workers. It leaves out names and
    /// user data, and may differ between releases.
    fn thWorld_GetStateHash(worldId: b2WorldId) -> u64 {
        worldId.read(hash)
    }

    /// Saves the world as portable bytes, which this and every later release can open. They hold
    /// user data as numbers, and leave out the callbacks, the worker count and the last step's
    /// events.
    fn thWorld_CreateSnapshot(worldId: b2WorldId) -> thSnapshot {
        let bytes = worldId.read(encode)?.into_boxed_slice();
        let size =
            i32::try_from(bytes.len()).map_err(|_| Error::new("the snapshot would exceed 2 GB"))?;
        Ok(thSnapshot { data: Box::into_raw(bytes).cast(), size })
    }

    /// Frees a snapshot, and zeroes its struct. One that is zeroed already is left alone.
    fn thDestroySnapshot(snapshot: Option<&mut thSnapshot>) {
        let thSnapshot { data, size } = std::mem::take(required("snapshot", snapshot)?);
        if !data.is_null() {
            // SAFETY: the caller promises that it is as `thWorld_CreateSnapshot` made it.
            drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(data, size as usize)) });
        }
        Ok(())
    }

    /// Replaces all that is in a world with a snapshot of any world, and returns whether it could.
    /// The world keeps its callbacks, which must be the original's for the future to be. The
    /// original's ids are valid in it, once their `world0` is this world's `index1 - 1`. Ids from
    /// before the call may name other bodies.
    fn thWorld_RestoreSnapshot(worldId: b2WorldId, data: In<u8>, size: i32) -> bool {
        let (bytes, mut records) = decode(data.slice("data", size)?)?;
        // Opening it calls the friction and restitution callbacks, which may read the world.
        let engine = registry::lend(worldId.write(|world| Ok(world.index()))?, |world| {
            let mut engine =
                physics::World::new(&physics::WorldDef::default().workers(world.engine.workers()))?;
            engine.set_hooks(world.engine.hooks().clone());
            engine.restore(bytes)?;
            Ok(engine)
        })?;
        if !records.cover(&engine) || !can_aim_servos(&engine, &mut records) {
            return Err(Error::new("the snapshot is invalid: its two parts disagree"));
        }
        worldId.write(|world| {
            (world.engine, world.records) = (engine, records);
            world.forget_events();
            world.flag_for_filter(world.engine.shapes().map(|it| it.id()).collect())?;
            Ok(true)
        })
    }

    /// Saves the world in memory, to roll back to. This is many times faster than a snapshot.
    fn thWorld_CreateCheckpoint(worldId: b2WorldId) -> Option<Box<thCheckpoint>> {
        worldId.read(|world| {
            let (engine, records) = (world.engine.clone(), world.records.clone());
            Ok(Some(Box::new(thCheckpoint {
                world: world.id,
                engine,
                records,
                callbacks: world.callbacks,
            })))
        })
    }

    /// Saves the world over an earlier checkpoint. Only what has changed since then is copied.
    fn thWorld_SaveCheckpoint(worldId: b2WorldId, checkpoint: Option<&mut thCheckpoint>) -> bool {
        let saved = required("checkpoint", checkpoint)?;
        worldId.read(|world| {
            saved.engine.clone_from(&world.engine);
            (saved.world, saved.records, saved.callbacks) =
                (world.id, world.records.clone(), world.callbacks);
            Ok(true)
        })
    }

    /// Rolls a world back to a checkpoint of its own, with its ids. It then has no events. It keeps its
    /// worker count, and its callbacks with their contexts, which must answer as they did for the
    /// future to be the same.
    fn thWorld_RestoreCheckpoint(worldId: b2WorldId, checkpoint: Option<&thCheckpoint>) -> bool {
        let saved = required("checkpoint", checkpoint)?;
        worldId.write(|world| {
            if saved.world != world.id {
                return Err(Error::new("the checkpoint is of another world: use a snapshot"));
            }
            let workers = world.engine.workers();
            world.engine.clone_from(&saved.engine);
            world.engine.set_workers(workers)?;
            world.records = saved.records.clone();
            world.forget_events();
            if !world.callbacks.has_hooks_of(&saved.callbacks) {
                world.install_hooks()?;
            }
            Ok(true)
        })
    }

    /// Frees a checkpoint, unless it is null. It may outlive its world, whose idle worker
    /// threads then last until it is freed.
    fn thDestroyCheckpoint(checkpoint: Option<Box<thCheckpoint>>) {
        drop(checkpoint);
        Ok(())
    }
);
