//! Making bodies, and their settings, mass and parts.

use std::ffi::c_char;

use physics::{Aabb, BodyDef, BodyId, BodyType, ShapeId, Transform, Vec2};

use super::shape::{enable_hit_events, padded_aabb};
use super::world::MAX_THRESHOLD;
use crate::error::{Result, non_negative};
use crate::pointers::{Def, Opaque, Out, Text, to_int};
use crate::state::{BodyRecord, World, mass};
use crate::types::*;

/// Callers give a damping of `FLT_MAX` to stop a body dead.
fn saturated(damping: f32) -> f32 {
    at_most(damping, MAX_THRESHOLD)
}

/// The engine's definition, with no rotation.
pub(crate) fn engine_def(def: &b2BodyDef) -> Result<BodyDef> {
    // Box2D keeps a velocity only for a body that is being simulated.
    let is_awake = def.isAwake || !def.enableSleep;
    let share = f32::from(is_awake && def.isEnabled);
    Ok(BodyDef::new(def.r#type.checked()?)
        .position(def.position)
        .linear_velocity(share * Vec2::from(def.linearVelocity))
        .angular_velocity(share * def.angularVelocity)
        .linear_damping(saturated(def.linearDamping))
        .angular_damping(saturated(def.angularDamping))
        .gravity_scale(def.gravityScale)
        .sleep_threshold(def.sleepThreshold.clamp(0.0, MAX_THRESHOLD))
        .user_data(def.userData.into())
        .enable_sleep(def.enableSleep)
        .awake(is_awake)
        .fixed_rotation(def.fixedRotation)
        .bullet(def.isBullet)
        .enabled(def.isEnabled)
        .allow_fast_rotation(def.allowFastRotation))
}

/// Turns and names a body that the engine has just made from `def`, whose rotation is valid.
pub(crate) fn adopt(world: &mut World, key: BodyId, def: &b2BodyDef) -> Result<b2BodyId> {
    let mut record = BodyRecord::default();
    record.set_name(def.name.get());
    world.records.bodies.insert(key, record);
    let pose =
        Transform { position: def.position.into(), rotation: def.rotation.checked("rotation")? };
    if pose.rotation != physics::Rot::IDENTITY {
        world.engine.keep_asleep(|engine| engine.body_mut(key)?.set_pose(pose))?;
    }
    Ok(world.body_id(key))
}

fn set_enabled(id: b2BodyId, enabled: bool) -> Result {
    id.edit(|world, key| {
        let mut body = world.engine.body_mut(key)?;
        body.set_enabled(enabled);
        if !enabled {
            body.set_linear_velocity(Vec2::ZERO)?;
            body.set_angular_velocity(0.0)?;
            world.restart_contacts_of(key)?;
        }
        Ok(())
    })
}

fn for_each_shape(
    world: &mut World,
    body: BodyId,
    mut change: impl FnMut(&mut World, ShapeId) -> Result,
) -> Result {
    let shapes: Few<_> = world.engine.body(body)?.shapes().map(|it| it.id()).collect();
    shapes.into_iter().try_for_each(|shape| change(world, shape))
}

properties!(bodyId: b2BodyId;
    "what moves the body", value: b2BodyType, b2Body_GetType = body_type;
    "the body's user data", userData: Opaque, b2Body_GetUserData = user_data;
    "the centre of mass, in the body's frame", value: b2Vec2,
        b2Body_GetLocalCenterOfMass = local_center;
    "the centre of mass, in the world", value: b2Vec2, b2Body_GetWorldCenterOfMass = world_center;
    "the rate at which velocity decays, per second", linearDamping: f32,
        b2Body_GetLinearDamping = linear_damping;
    "the rate at which spin decays, per second", angularDamping: f32,
        b2Body_GetAngularDamping = angular_damping;
    "the factor on the world's gravity", gravityScale: f32,
        b2Body_GetGravityScale = gravity_scale, b2Body_SetGravityScale = set_gravity_scale;
    "whether the body is being simulated", value: bool, b2Body_IsAwake = is_awake;
    "whether the body may fall asleep", enableSleep: bool,
        b2Body_IsSleepEnabled = is_sleep_enabled, b2Body_EnableSleep = enable_sleep;
    "the speed below which the body is at rest", value: f32,
        b2Body_GetSleepThreshold = sleep_threshold;
    "whether the body takes part in the world", value: bool, b2Body_IsEnabled = is_enabled;
    "whether the body is swept against dynamic bodies too", flag: bool,
        b2Body_IsBullet = is_bullet, b2Body_SetBullet = set_bullet;
);

functions!(
    /// Adds a body. It has no mass and touches nothing until it is given shapes.
    fn b2CreateBody(worldId: b2WorldId, def: Def<b2BodyDef>) -> b2BodyId {
        let def = def.get()?;
        def.rotation.checked("rotation")?;
        worldId.edit(|world| {
            let key = world.engine.create_body(&engine_def(def)?)?;
            adopt(world, key, def)
        })
    }

    /// Removes a body with its shapes and joints, and wakes what it touched.
    fn b2DestroyBody(bodyId: b2BodyId) {
        bodyId.edit(|world, key| {
            for_each_shape(world, key, World::note_destruction)?;
            Ok(world.engine.destroy_body(key)?)
        })
    }

    /// Returns whether the body exists. Any id may be given. It reads the world that is now at the id's
    /// `world0`, so no other thread may be changing, stepping or destroying that world.
    fn b2Body_IsValid(id: b2BodyId) -> bool {
        Ok(id.is_valid())
    }

    /// Returns the world that the body is in.
    fn b2Body_GetWorld(bodyId: b2BodyId) -> b2WorldId {
        bodyId.world()
    }

    /// Changes what moves the body, takes its mass from its shapes again, and ends its contacts.
    fn b2Body_SetType(bodyId: b2BodyId, r#type: b2BodyType) {
        let body_type = r#type.checked()?;
        bodyId.edit(|world, key| {
            if world.engine.body(key)?.body_type() == body_type {
                return Ok(());
            }
            world.engine.body_mut(key)?.set_type(body_type)?;
            world.restart_contacts_of(key)?;
            mass::correct(&mut world.engine, &mut world.records, key)
        })
    }

    /// Copies the first 31 bytes of a name for debugging. Null clears it.
    fn b2Body_SetName(bodyId: b2BodyId, name: Text) {
        bodyId.write(|world, key| {
            world.records.bodies[key].set_name(name.get());
            Ok(())
        })
    }

    /// Returns the body's name, which may be empty. It lasts until the name is set or restored, or
    /// the body is destroyed.
    fn b2Body_GetName(bodyId: b2BodyId) -> *const c_char {
        bodyId.read(|world, body| Ok(world.records.bodies[body.id()].name().as_ptr()))
    }

    /// Sets the body's user data.
    fn b2Body_SetUserData(bodyId: b2BodyId, userData: Opaque) {
        bodyId.write(|world, key| {
            world.engine.body_mut(key)?.set_user_data(userData.into());
            Ok(())
        })
    }

    /// Returns the body's mass. A dynamic body of no mass is unmoved by forces and contacts.
    fn b2Body_GetMass(bodyId: b2BodyId) -> f32 {
        bodyId.read(|world, body| Ok(world.mass_data(body).mass))
    }

    /// Returns the rotational inertia about the centre of mass. It is zero with fixed rotation.
    fn b2Body_GetRotationalInertia(bodyId: b2BodyId) -> f32 {
        bodyId.read(|world, body| Ok(world.mass_data(body).rotationalInertia))
    }

    /// Returns the mass, its centre and the inertia about that.
    fn b2Body_GetMassData(bodyId: b2BodyId) -> b2MassData {
        bodyId.read(|world, body| Ok(world.mass_data(body)))
    }

    /// Overrides the mass, until it is next taken from the shapes. Only a dynamic body's has an
    /// effect.
    fn b2Body_SetMassData(bodyId: b2BodyId, massData: b2MassData) {
        non_negative("mass", massData.mass)?;
        non_negative("rotationalInertia", massData.rotationalInertia)?;
        massData.center.checked("center")?;
        bodyId.edit(|World { engine, records, .. }, key| {
            if engine.body(key)?.body_type() == BodyType::Dynamic {
                engine
                    .keep_asleep(|engine| engine.body_mut(key)?.set_mass_data(massData.into()))?;
            }
            records.bodies[key].given_mass = Some(massData);
            Ok(())
        })
    }

    /// Takes the mass from the shapes, sensors included.
    fn b2Body_ApplyMassFromShapes(bodyId: b2BodyId) {
        bodyId.edit(|World { engine, records, .. }, key| {
            engine.keep_asleep(|engine| mass::update(engine, records, key))
        })
    }

    /// Wakes the body, or puts it to sleep, with all that it touches or is joined to.
    fn b2Body_SetAwake(bodyId: b2BodyId, awake: bool) {
        if bodyId.get::<_, bool>(|body| body.is_awake())? == awake {
            return bodyId.write(|_, _| Ok(()));
        }
        bodyId.edit(|world, key| {
            let bodies = if awake { [key].into() } else { world.awake_island(key)? };
            for body in bodies {
                world.engine.body_mut(body)?.set_awake(awake);
            }
            Ok(())
        })
    }

    /// Sets the rate at which velocity decays, per second.
    fn b2Body_SetLinearDamping(bodyId: b2BodyId, linearDamping: f32) {
        bodyId.set(|mut body| body.set_linear_damping(saturated(linearDamping)))
    }

    /// Sets the rate at which spin decays, per second.
    fn b2Body_SetAngularDamping(bodyId: b2BodyId, angularDamping: f32) {
        bodyId.set(|mut body| body.set_angular_damping(saturated(angularDamping)))
    }

    /// Sets the speed below which the body is at rest.
    fn b2Body_SetSleepThreshold(bodyId: b2BodyId, sleepThreshold: f32) {
        bodyId.set(|mut body| body.set_sleep_threshold(sleepThreshold.clamp(0.0, MAX_THRESHOLD)))
    }

    /// Stops the body and takes it out of the world, where it then touches nothing.
    fn b2Body_Disable(bodyId: b2BodyId) {
        set_enabled(bodyId, false)
    }

    /// Puts a disabled body back in the world.
    fn b2Body_Enable(bodyId: b2BodyId) {
        set_enabled(bodyId, true)
    }

    /// Stops the body from turning, or lets it. A change takes its mass from its shapes again.
    fn b2Body_SetFixedRotation(bodyId: b2BodyId, flag: bool) {
        bodyId.edit(|World { engine, records, .. }, key| {
            let locks = engine.body(key)?.motion_locks();
            if locks.angular == flag {
                return Ok(());
            }
            engine.keep_asleep(|engine| {
                engine.body_mut(key)?.set_motion_locks(locks.angular(flag));
                mass::update(engine, records, key)
            })
        })
    }

    /// Returns whether the body is kept from turning.
    fn b2Body_IsFixedRotation(bodyId: b2BodyId) -> bool {
        bodyId.get(|body| body.motion_locks().angular)
    }

    /// Turns contact events on or off for all of the body's shapes.
    fn b2Body_EnableContactEvents(bodyId: b2BodyId, flag: bool) {
        bodyId.edit(|world, key| {
            for_each_shape(world, key, |it, shape| it.enable_contact_events(shape, flag))
        })
    }

    /// Turns hit events on or off for all of the body's shapes.
    fn b2Body_EnableHitEvents(bodyId: b2BodyId, flag: bool) {
        bodyId.edit(|world, key| {
            for_each_shape(world, key, |it, shape| enable_hit_events(it, shape, flag))
        })
    }

    /// Counts the body's shapes.
    fn b2Body_GetShapeCount(bodyId: b2BodyId) -> i32 {
        bodyId.get(|body| to_int(body.shapes().count()))
    }

    /// Fills an array with the body's shapes, newest first. Returns how many it stored.
    fn b2Body_GetShapes(bodyId: b2BodyId, shapeArray: Out<b2ShapeId>, capacity: i32) -> i32 {
        let room = shapeArray.with_capacity("shapeArray", capacity)?;
        bodyId.read(|world, body| {
            let ids: Few<_> = body.shapes().map(|it| world.shape_id(it.id())).collect();
            Ok(room.fill(ids.into_iter().rev()))
        })
    }

    /// Counts the body's joints.
    fn b2Body_GetJointCount(bodyId: b2BodyId) -> i32 {
        bodyId.get(|body| to_int(body.joints().len()))
    }

    /// Fills an array with the body's joints. Returns how many it stored.
    fn b2Body_GetJoints(bodyId: b2BodyId, jointArray: Out<b2JointId>, capacity: i32) -> i32 {
        let room = jointArray.with_capacity("jointArray", capacity)?;
        bodyId.read(|world, body| {
            let ids: Few<_> = body.joints().map(|it| world.joint_id(it.id())).collect();
            Ok(room.fill(ids.into_iter().rev()))
        })
    }

    /// Returns the capacity that `b2Body_GetContactData` needs.
    fn b2Body_GetContactCapacity(bodyId: b2BodyId) -> i32 {
        bodyId
            .read(|world, body| Ok(to_int(body.shapes().map(|it| world.partners(it).len()).sum())))
    }

    /// Fills an array with the body's contacts. Returns how many it stored.
    fn b2Body_GetContactData(
        bodyId: b2BodyId,
        contactData: Out<b2ContactData>,
        capacity: i32,
    ) -> i32 {
        let room = contactData.with_capacity("contactData", capacity)?;
        bodyId.read(|world, body| Ok(room.fill(body.shapes().flat_map(|it| world.contacts(it)))))
    }

    /// Returns the box around the `b2Shape_GetAABB` of its shapes, or its origin if it has none.
    fn b2Body_ComputeAABB(bodyId: b2BodyId) -> b2AABB {
        bodyId.read(|world, body| {
            let aabb = body.shapes().map(|it| padded_aabb(world, it)).reduce(Aabb::union);
            Ok(aabb.unwrap_or(Aabb::around(body.position(), 0.0)).into())
        })
    }
);
