//! Making, stepping and tuning worlds.

use std::time::Duration;

use physics::{ExplosionDef, Levels, QueryFilter, WorldDef};

use crate::allocator;
use crate::error::{Error, Result};
use crate::pointers::{Def, Opaque, required, to_int};
use crate::state::{self, Callbacks, World, registry};
use crate::types::*;

/// The engine's greatest speed limit. Callers give `FLT_MAX` for none.
const MAX_SPEED: f32 = 1e9;

/// The engine's greatest threshold. Callers give `FLT_MAX` for one that is never passed.
pub(super) const MAX_THRESHOLD: f32 = 1e18;

fn engine_def(def: &b2WorldDef) -> WorldDef {
    WorldDef::default()
        .gravity(def.gravity)
        .length_scale(length_scale())
        .restitution_threshold(at_most(def.restitutionThreshold, MAX_THRESHOLD))
        .hit_event_threshold(at_most(def.hitEventThreshold, MAX_THRESHOLD))
        .contact_hertz(def.contactHertz)
        .contact_damping_ratio(def.contactDampingRatio)
        .contact_push_speed(at_most(def.maxContactPushSpeed, MAX_SPEED))
        .maximum_linear_speed(at_most(def.maximumLinearSpeed, MAX_SPEED))
        .enable_sleep(def.enableSleep)
        .enable_continuous(def.enableContinuous)
        .workers(def.workerCount.max(1) as usize)
        .user_data(def.userData.into())
}

fn set_callback(id: b2WorldId, change: impl FnOnce(&mut Callbacks)) -> Result {
    id.edit(|world| {
        let mut callbacks = world.callbacks;
        change(&mut callbacks);
        world.set_callbacks(callbacks)
    })
}

pub(crate) fn explode(id: b2WorldId, def: Option<&b2ExplosionDef>, levels: Levels) -> Result {
    let def = required("explosionDef", def)?;
    let filter = QueryFilter::default().mask(def.maskBits).ignore_masks(true);
    let blast = ExplosionDef::default()
        .position(def.position)
        .radius(def.radius)
        .falloff(def.falloff)
        .impulse_per_length(def.impulsePerLength)
        .filter(filter.levels(levels).sensors(true));
    id.edit(|world| Ok(world.engine.explode(&blast)?))
}

properties!(worldId: b2WorldId;
    "whether fast bodies are kept from passing through static and kinematic ones", flag: bool,
        b2World_IsContinuousEnabled = is_continuous_enabled,
        b2World_EnableContinuous = enable_continuous;
    "the acceleration of falling bodies", gravity: b2Vec2,
        b2World_GetGravity = gravity, b2World_SetGravity = set_gravity;
    "whether each step starts from the last one's impulses, as stacks need", flag: bool,
        b2World_IsWarmStartingEnabled = is_warm_starting_enabled,
        b2World_EnableWarmStarting = enable_warm_starting;
    "whether bodies at rest fall asleep", flag: bool, b2World_IsSleepingEnabled = is_sleep_enabled;
    "the approach speed below which nothing bounces", value: f32,
        b2World_GetRestitutionThreshold = restitution_threshold;
    "the approach speed below which no hit is reported", value: f32,
        b2World_GetHitEventThreshold = hit_event_threshold;
    "the speed that no body exceeds", value: f32,
        b2World_GetMaximumLinearSpeed = maximum_linear_speed;
    "the world's user data", userData: Opaque, b2World_GetUserData = user_data;
);

functions!(
    /// Makes a world. There may be 128 at once, and each may step on a thread of its own.
    fn b2CreateWorld(def: Def<b2WorldDef>) -> b2WorldId {
        let def = def.get()?;
        let engine = physics::World::new(&engine_def(def))?;
        let id = registry::insert(|id| World::new(id, engine))?;
        set_callback(id, |it| {
            (it.friction, it.restitution) = (def.frictionCallback, def.restitutionCallback)
        })?;
        Ok(id)
    }

    /// Destroys a world and all that is in it.
    fn b2DestroyWorld(worldId: b2WorldId) {
        registry::remove(worldId)
    }

    /// Returns whether the world exists. Any id may be given, from any thread and at any time.
    fn b2World_IsValid(id: b2WorldId) -> bool {
        Ok(registry::contains(id))
    }

    /// Advances the world by `timeStep` seconds, solved in `subStepCount` parts. The usual values
    /// are 1/60 and 4. A step of no time moves nothing, and its only events are the ends that
    /// edits have caused.
    fn b2World_Step(worldId: b2WorldId, timeStep: f32, subStepCount: i32) {
        state::step(worldId, timeStep, subStepCount)
    }

    /// Returns the bodies that the last step moved.
    fn b2World_GetBodyEvents(worldId: b2WorldId) -> b2BodyEvents {
        worldId.read(|world| Ok(world.body_events()))
    }

    /// Returns the last step's sensor events, with those caused by the edits before it.
    fn b2World_GetSensorEvents(worldId: b2WorldId) -> b2SensorEvents {
        worldId.read(|world| Ok(world.sensor_events()))
    }

    /// Returns the last step's contact events, with those caused by the edits before it.
    fn b2World_GetContactEvents(worldId: b2WorldId) -> b2ContactEvents {
        worldId.read(|world| Ok(world.contact_events()))
    }

    /// Lets bodies at rest fall asleep, or wakes them all for good.
    fn b2World_EnableSleeping(worldId: b2WorldId, flag: bool) {
        worldId.set(|engine| engine.enable_sleep(flag))
    }

    /// Sets the approach speed below which nothing bounces.
    fn b2World_SetRestitutionThreshold(worldId: b2WorldId, value: f32) {
        worldId.set(|engine| engine.set_restitution_threshold(value.clamp(0.0, MAX_THRESHOLD)))
    }

    /// Sets the approach speed below which no hit is reported.
    fn b2World_SetHitEventThreshold(worldId: b2WorldId, value: f32) {
        worldId.set(|engine| engine.set_hit_event_threshold(value.clamp(0.0, MAX_THRESHOLD)))
    }

    /// Sets the speed that no body exceeds.
    fn b2World_SetMaximumLinearSpeed(worldId: b2WorldId, maximumLinearSpeed: f32) {
        worldId
            .set(|engine| engine.set_maximum_linear_speed(at_most(maximumLinearSpeed, MAX_SPEED)))
    }

    /// Sets the frequency and damping ratio of the springs that remove overlap, and the greatest
    /// speed at which they do.
    fn b2World_SetContactTuning(worldId: b2WorldId, hertz: f32, dampingRatio: f32, pushSpeed: f32) {
        worldId.set(|engine| {
            let [hertz, ratio] = [hertz, dampingRatio].map(|it| it.clamp(0.0, 1e6));
            let tuning = engine.contact_tuning().hertz(hertz).damping_ratio(ratio);
            engine.set_contact_tuning(tuning.push_speed(pushSpeed.clamp(0.0, MAX_SPEED)))
        })
    }

    /// Sets the function that decides which pairs of shapes may collide, or with null removes it.
    fn b2World_SetCustomFilterCallback(
        worldId: b2WorldId,
        fcn: b2CustomFilterFcn,
        context: Opaque,
    ) {
        set_callback(worldId, |it| it.filter = (fcn, context))
    }

    /// Sets the function that decides which contacts act, or with null removes it.
    fn b2World_SetPreSolveCallback(worldId: b2WorldId, fcn: b2PreSolveFcn, context: Opaque) {
        set_callback(worldId, |it| it.pre_solve = (fcn, context))
    }

    /// Sets the function that mixes friction. Null gives the geometric mean.
    fn b2World_SetFrictionCallback(worldId: b2WorldId, callback: b2FrictionCallback) {
        set_callback(worldId, |it| it.friction = callback)
    }

    /// Sets the function that mixes restitution. Null gives the greater.
    fn b2World_SetRestitutionCallback(worldId: b2WorldId, callback: b2RestitutionCallback) {
        set_callback(worldId, |it| it.restitution = callback)
    }

    /// Strikes and wakes the dynamic bodies in range of a blast.
    fn b2World_Explode(worldId: b2WorldId, explosionDef: Option<&b2ExplosionDef>) {
        explode(worldId, explosionDef, Levels::ALL)
    }

    /// Counts the bodies that are awake.
    fn b2World_GetAwakeBodyCount(worldId: b2WorldId) -> i32 {
        worldId.try_get(|engine| {
            // The engine's own count includes those that have been put to sleep since the last
            // step.
            let is_awake = |body| engine.body(body).is_ok_and(|it| it.is_awake());
            Ok(to_int(engine.moved_bodies().filter(|it| is_awake(it.body)).count()))
        })
    }

    /// Returns how long the last step took.
    fn b2World_GetProfile(worldId: b2WorldId) -> b2Profile {
        let profile: physics::Profile = worldId.try_get(|engine| Ok(engine.profile()))?;
        let milliseconds = |time: Duration| 1e3 * time.as_secs_f32();
        Ok(b2Profile {
            step: milliseconds(profile.step),
            pairs: milliseconds(profile.broad_phase),
            collide: milliseconds(profile.narrow_phase),
            solve: milliseconds(profile.solve + profile.continuous + profile.sleep),
            solveConstraints: milliseconds(profile.solve),
            bullets: milliseconds(profile.continuous),
            sleepIslands: milliseconds(profile.sleep),
            sensors: milliseconds(profile.sensors),
            ..Default::default()
        })
    }

    /// Returns how much the world holds.
    fn b2World_GetCounters(worldId: b2WorldId) -> b2Counters {
        let counters: physics::Counters = worldId.try_get(|engine| Ok(engine.counters()))?;
        Ok(b2Counters {
            bodyCount: to_int(counters.bodies),
            shapeCount: to_int(counters.shapes),
            contactCount: to_int(counters.contacts + counters.disc_pairs),
            jointCount: to_int(counters.joints),
            byteCount: to_int(allocator::byte_count()),
            ..Default::default()
        })
    }

    /// Sets the world's user data.
    fn b2World_SetUserData(worldId: b2WorldId, userData: Opaque) {
        worldId.write(|world| {
            world.engine.set_user_data(userData.into());
            Ok(())
        })
    }

    /// Writes the world's counts, and the bytes that the library holds, to `box2d_memory.txt`.
    fn b2World_DumpMemoryStats(worldId: b2WorldId) {
        const PATH: &str = "box2d_memory.txt";
        let counters: physics::Counters = worldId.try_get(|engine| Ok(engine.counters()))?;
        let text = format!("bytes in all worlds: {}\n{counters:#?}\n", allocator::byte_count());
        std::fs::write(PATH, text)
            .map_err(|it| Error::new(format_args!("cannot write {PATH}: {it}")))
    }

    /// Builds the index of the static shapes anew, which can speed up queries after a map is
    /// loaded.
    fn b2World_RebuildStaticTree(worldId: b2WorldId) {
        worldId.set(|engine| engine.rebuild_static_tree())
    }

    /// Accepts true. Speculative contacts cannot be turned off, so false is refused.
    fn b2World_EnableSpeculative(worldId: b2WorldId, flag: bool) {
        worldId.write(|_| Ok(()))?;
        if flag { Ok(()) } else { Err(Error::new("speculative contacts cannot be turned off")) }
    }
);
