//! Calls on many bodies at once. Each checks all of its items first, so a refusal changes nothing.

use physics::{Seeker, Vec2};

use super::check_reserved;
use super::queries::{neighbor, thNeighbor, thQueryFilter};
use crate::api::{body, shape_geometry};
use crate::error::Result;
use crate::pointers::{Def, In, Out, required};
use crate::state::{Form, mass};
use crate::types::*;

structs!(
    /// Where a body is, and how it moves.
    struct thPose {
        transform: b2Transform,
        linearVelocity: b2Vec2,
        angularVelocity: f32,
        reserved: [u32; 1],
    }

    /// A body that looks for a target from its position.
    struct thSeeker {
        bodyId: b2BodyId,
        /// How far off a target's surface may be.
        range: f32,
        /// Which shapes are targets.
        filter: thQueryFilter,
        /// The categories of the solid shapes that block its sight, or 0.
        blockerBits: u64,
        reserved: [u32; 4],
    }
);

functions!(
    /// Adds `count` bodies of one circle each, alike but for their positions, and stores their ids.
    fn thWorld_CreateCircles(
        worldId: b2WorldId,
        bodyDef: Def<b2BodyDef>,
        shapeDef: Def<b2ShapeDef>,
        circle: Option<&b2Circle>,
        positions: In<b2Vec2>,
        bodyIds: Out<b2BodyId>,
        count: i32,
    ) -> bool {
        let (body_def, shape_def, form) =
            (bodyDef.get()?, shapeDef.get()?, Form::Circle(*required("circle", circle)?));
        let (positions, room) =
            (positions.slice("positions", count)?, bodyIds.with_capacity("bodyIds", count)?);
        body_def.rotation.checked("rotation")?;
        worldId.edit(|world| {
            let (body, shape) =
                (body::engine_def(body_def)?, shape_geometry::engine_def(shape_def, &form, world));
            let geometry = form.to_geometry()?;
            let item = |&at: &b2Vec2| (body.clone().position(at), shape.clone(), geometry);
            let keys =
                world.engine.create_bodies(&positions.iter().map(item).collect::<Vec<_>>())?;
            let mut ids = Vec::with_capacity(keys.len());
            for (key, &position) in keys.into_iter().zip(positions) {
                ids.push(body::adopt(world, key, &b2BodyDef { position, ..*body_def })?);
                for shape in world.engine.body(key)?.shapes() {
                    shape_geometry::adopt(
                        &mut world.records,
                        (key, shape.id()),
                        shape_def,
                        form.clone(),
                    );
                }
                mass::correct(&mut world.engine, &mut world.records, key)?;
            }
            room.fill(ids);
            Ok(true)
        })
    }

    /// Fills an array with the world's bodies, in the order of their indices. Returns how many it
    /// stored. `b2World_GetCounters` counts them.
    fn thWorld_GetBodies(worldId: b2WorldId, bodyIds: Out<b2BodyId>, capacity: i32) -> i32 {
        let room = bodyIds.with_capacity("bodyIds", capacity)?;
        worldId.read(|world| Ok(room.fill(world.engine.bodies().map(|it| world.body_id(it.id())))))
    }

    /// Stores the pose of each of `count` bodies.
    fn thWorld_GetPoses(
        worldId: b2WorldId,
        bodyIds: In<b2BodyId>,
        poses: Out<thPose>,
        count: i32,
    ) -> bool {
        let (ids, room) = (bodyIds.slice("bodyIds", count)?, poses.with_capacity("poses", count)?);
        worldId.read(|world| {
            ids.iter().try_for_each(|&id| world.body_key(id).map(drop))?;
            let bodies =
                ids.iter().filter_map(|&id| world.engine.body(world.body_key(id).ok()?).ok());
            room.fill(bodies.map(|it| thPose {
                transform: it.transform().into(),
                linearVelocity: it.linear_velocity().into(),
                angularVelocity: it.angular_velocity(),
                reserved: [0],
            }));
            Ok(true)
        })
    }

    /// Sets the target velocity of each of `count` bodies, which must have drives.
    fn thWorld_SetTargetVelocities(
        worldId: b2WorldId,
        bodyIds: In<b2BodyId>,
        velocities: In<b2Vec2>,
        count: i32,
    ) -> bool {
        let (ids, velocities) =
            (bodyIds.slice("bodyIds", count)?, velocities.slice("velocities", count)?);
        worldId.write(|world| {
            let (mut targets, mut are_awake) = (Vec::with_capacity(ids.len()), true);
            for (&id, &velocity) in ids.iter().zip(velocities) {
                let key = world.body_key(id)?;
                are_awake &= world.engine.body(key)?.is_awake();
                targets.push((key, Vec2::from(velocity)));
            }
            if !are_awake {
                world.capture_events();
            }
            world.engine.set_target_velocities(&targets)?;
            Ok(true)
        })
    }

    /// Stores the nearest shape that each of `count` seekers can see, apart from its own body's.
    /// The world's workers share the search, so no other thread may use the world meanwhile.
    fn thWorld_FindTargets(
        worldId: b2WorldId,
        seekers: In<thSeeker>,
        targets: Out<thNeighbor>,
        count: i32,
    ) -> bool {
        let (seekers, room) =
            (seekers.slice("seekers", count)?, targets.with_capacity("targets", count)?);
        worldId.write(|world| {
            let convert = |it: &thSeeker| {
                check_reserved("seekers", &it.reserved)?;
                Ok(Seeker::new(world.body_key(it.bodyId)?, it.range, it.filter.checked()?)
                    .blockers(it.blockerBits))
            };
            let (seekers, mut found) =
                (seekers.iter().map(convert).collect::<Result<Vec<_>>>()?, Vec::new());
            world.engine.find_targets(&seekers, &mut found)?;
            room.fill(
                found.into_iter().map(|it| it.map(|it| neighbor(world, it)).unwrap_or_default()),
            );
            Ok(true)
        })
    }
);
