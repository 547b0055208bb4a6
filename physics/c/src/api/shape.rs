//! Shapes' settings, contacts and overlaps.

use physics::{Aabb, ShapeId, ShapeRef};

use crate::error::Result;
use crate::pointers::{Opaque, Out, to_int};
use crate::state::{World, mass};
use crate::types::*;

/// Box2D's box for a shape, which reaches as far as the shape has contacts.
pub(super) fn padded_aabb(world: &World, shape: ShapeRef) -> Aabb {
    shape.aabb().expanded(world.engine.tolerance().speculative_distance())
}

fn material(id: b2ShapeId) -> Result<b2SurfaceMaterial> {
    id.read(|world, shape| Ok(world.records.shapes[shape.id()].material))
}

fn set_material(id: b2ShapeId, change: impl FnOnce(&mut b2SurfaceMaterial)) -> Result {
    let mut material = material(id)?;
    change(&mut material);
    id.set(|mut shape| shape.set_material(material.into()))?;
    id.write(|world, key| {
        // A write copies the records that are shared with a checkpoint.
        if world.records.shapes[key].material != material {
            world.records.shapes[key].material = material;
        }
        Ok(())
    })
}

pub(super) fn enable_hit_events(world: &mut World, key: ShapeId, enable: bool) -> Result {
    world.records.lists_points |= enable;
    world.engine.keep_asleep(|engine| {
        engine.shape_mut(key)?.enable_hit_events(enable);
        Ok(())
    })
}

properties!(shapeId: b2ShapeId;
    "whether the shape is a sensor", value: bool, b2Shape_IsSensor = is_sensor;
    "the mass per area", value: f32, b2Shape_GetDensity = density;
    "which shapes this one collides with", value: b2Filter, b2Shape_GetFilter = filter;
    "whether the shape takes part in sensor events, as sensor or as visitor", flag: bool,
        b2Shape_AreSensorEventsEnabled = are_sensor_events_enabled,
        b2Shape_EnableSensorEvents = enable_sensor_events;
    "whether the shape's contacts are passed to the pre-solve callback", flag: bool,
        b2Shape_ArePreSolveEventsEnabled = is_pre_solve_enabled,
        b2Shape_EnablePreSolveEvents = enable_pre_solve;
    "whether the shape reports its hits", flag: bool,
        b2Shape_AreHitEventsEnabled = are_hit_events_enabled;
);

functions!(
    /// Returns whether the shape exists. Any id may be given. It reads the world that is now at the id's
    /// `world0`, so no other thread may be changing, stepping or destroying that world.
    fn b2Shape_IsValid(id: b2ShapeId) -> bool {
        Ok(id.is_valid())
    }

    /// Returns the body that the shape is attached to.
    fn b2Shape_GetBody(shapeId: b2ShapeId) -> b2BodyId {
        shapeId.read(|world, shape| Ok(world.body_id(shape.body())))
    }

    /// Returns the world that the shape is in.
    fn b2Shape_GetWorld(shapeId: b2ShapeId) -> b2WorldId {
        shapeId.world()
    }

    /// Returns the chain that the shape is a segment of, or the null id.
    fn b2Shape_GetParentChain(shapeId: b2ShapeId) -> b2ChainId {
        shapeId.read(|world, shape| {
            Ok(shape.parent_chain().map(|it| world.chain_id(it)).unwrap_or_default())
        })
    }

    /// Sets the shape's user data.
    fn b2Shape_SetUserData(shapeId: b2ShapeId, userData: Opaque) {
        shapeId.write(|world, key| {
            world.records.shapes[key].user_data = userData.into();
            Ok(())
        })
    }

    /// Returns the shape's user data.
    fn b2Shape_GetUserData(shapeId: b2ShapeId) -> Opaque {
        shapeId.read(|world, shape| Ok(world.records.shapes[shape.id()].user_data.into()))
    }

    /// Sets the mass per area. The body's mass follows only if `updateBodyMass` is set.
    fn b2Shape_SetDensity(shapeId: b2ShapeId, density: f32, updateBodyMass: bool) {
        shapeId.edit(|World { engine, records, .. }, key| {
            let shape = engine.shape(key)?;
            if shape.density() == density {
                return Ok(());
            }
            let body = shape.body();
            engine.keep_asleep(|engine| {
                mass::edit_shapes((engine, records), body, updateBodyMass, |engine, _| {
                    Ok(engine.shape_mut(key)?.set_density(density)?)
                })
            })
        })
    }

    /// Returns the shape's friction.
    fn b2Shape_GetFriction(shapeId: b2ShapeId) -> f32 {
        Ok(material(shapeId)?.friction)
    }

    /// Sets the shape's friction. More than a million acts as a million.
    fn b2Shape_SetFriction(shapeId: b2ShapeId, friction: f32) {
        set_material(shapeId, |it| it.friction = friction)
    }

    /// Returns the shape's restitution.
    fn b2Shape_GetRestitution(shapeId: b2ShapeId) -> f32 {
        Ok(material(shapeId)?.restitution)
    }

    /// Sets the shape's restitution. More than 10 acts as 10.
    fn b2Shape_SetRestitution(shapeId: b2ShapeId, restitution: f32) {
        set_material(shapeId, |it| it.restitution = restitution)
    }

    /// Returns whether the shape reports when it begins and ends touching.
    fn b2Shape_AreContactEventsEnabled(shapeId: b2ShapeId) -> bool {
        shapeId.read(|world, shape| Ok(world.has_contact_events(shape.id())))
    }

    /// Sets whether the shape reports when it begins and ends touching. A pair that is touching now
    /// gets an end only if it had a begin.
    fn b2Shape_EnableContactEvents(shapeId: b2ShapeId, flag: bool) {
        shapeId.edit(|world, key| world.enable_contact_events(key, flag))
    }

    /// Sets whether the shape reports its hits.
    fn b2Shape_EnableHitEvents(shapeId: b2ShapeId, flag: bool) {
        shapeId.edit(|world, key| enable_hit_events(world, key, flag))
    }

    /// Sets the number that the friction and restitution callbacks get for this shape.
    fn b2Shape_SetMaterial(shapeId: b2ShapeId, material: i32) {
        set_material(shapeId, |it| it.userMaterialId = material)
    }

    /// Returns the number that the friction and restitution callbacks get for this shape.
    fn b2Shape_GetMaterial(shapeId: b2ShapeId) -> i32 {
        Ok(material(shapeId)?.userMaterialId)
    }

    /// Sets the shape's surface. It applies to existing contacts too.
    fn b2Shape_SetSurfaceMaterial(shapeId: b2ShapeId, surfaceMaterial: b2SurfaceMaterial) {
        set_material(shapeId, |it| *it = surfaceMaterial)
    }

    /// Returns the shape's surface.
    fn b2Shape_GetSurfaceMaterial(shapeId: b2ShapeId) -> b2SurfaceMaterial {
        material(shapeId)
    }

    /// Sets which shapes this one collides with. A change wakes what it touches, and ends its contacts.
    /// Those that still touch begin again in the next step.
    fn b2Shape_SetFilter(shapeId: b2ShapeId, filter: b2Filter) {
        shapeId.edit(|world, key| {
            let mut shape = world.engine.shape_mut(key)?;
            if shape.filter() != filter.into() {
                shape.set_filter(filter.into());
                world.restart_contacts(key);
            }
            Ok(())
        })
    }

    /// Returns the capacity that `b2Shape_GetContactData` needs.
    fn b2Shape_GetContactCapacity(shapeId: b2ShapeId) -> i32 {
        shapeId.read(|world, shape| Ok(to_int(world.partners(shape).len())))
    }

    /// Fills an array with the shape's contacts, in which it may be A or B. Returns how many it
    /// stored.
    fn b2Shape_GetContactData(
        shapeId: b2ShapeId,
        contactData: Out<b2ContactData>,
        capacity: i32,
    ) -> i32 {
        let room = contactData.with_capacity("contactData", capacity)?;
        shapeId.read(|world, shape| Ok(room.fill(world.contacts(shape))))
    }

    /// Returns the capacity that `b2Shape_GetSensorOverlaps` needs.
    fn b2Shape_GetSensorCapacity(shapeId: b2ShapeId) -> i32 {
        shapeId.get(|shape| to_int(shape.sensor_overlaps().count()))
    }

    /// Fills an array with a sensor's visitors as of the last step, less those destroyed since.
    /// Returns how many it stored.
    fn b2Shape_GetSensorOverlaps(
        shapeId: b2ShapeId,
        overlaps: Out<b2ShapeId>,
        capacity: i32,
    ) -> i32 {
        let room = overlaps.with_capacity("overlaps", capacity)?;
        shapeId.read(|world, shape| {
            Ok(room.fill(shape.sensor_overlaps().map(|it| world.shape_id(it))))
        })
    }

    /// Returns the box around the shape, in the world, with 2 cm to spare on each side.
    fn b2Shape_GetAABB(shapeId: b2ShapeId) -> b2AABB {
        shapeId.read(|world, shape| Ok(padded_aabb(world, shape).into()))
    }

    /// Returns what the shape adds to a dynamic body's mass.
    fn b2Shape_GetMassData(shapeId: b2ShapeId) -> b2MassData {
        shapeId.read(|world, shape| {
            mass::about_origin(&world.records.shapes[shape.id()].form, shape.density())
        })
    }
);
