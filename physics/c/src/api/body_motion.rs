//! Where bodies are, how they move, and the forces on them.

use physics::{BodyId, BodyMut};

use crate::error::{Error, Result, finite};
use crate::state::World;
use crate::types::*;

/// Changes a body's motion. One that is asleep is woken first if `wake` is set, and is otherwise
/// left alone, as is a static or disabled one. `numbers` are checked even then.
#[inline(always)]
fn push<const N: usize>(
    id: b2BodyId,
    wake: impl FnOnce() -> bool,
    numbers: impl FnOnce() -> [(&'static str, f32); N],
    change: impl FnOnce(BodyMut) -> std::result::Result<(), physics::Error>,
) -> Result {
    id.write(
        #[inline(always)]
        |world, key| {
            // A change to the velocity of an awake body alters no event, so those can wait.
            let is_awake = world.engine.body(key)?.is_awake();
            if !is_awake && !prepare_to_wake(world, key, wake(), &numbers())? {
                return Ok(());
            }
            change(world.engine.body_mut(key)?)?;
            if !is_awake {
                // The engine does not wake a body for a force of zero.
                world.engine.body_mut(key)?.set_awake(true);
            }
            Ok(())
        },
    )
}

/// Returns whether a body that is not awake is to be changed.
#[cold]
#[inline(never)]
fn prepare_to_wake(
    world: &mut World,
    key: BodyId,
    wake: bool,
    numbers: &[(&str, f32)],
) -> Result<bool> {
    numbers.iter().try_for_each(|&(name, value)| finite(name, value).map(drop))?;
    let is_changed = wake && world.engine.body(key)?.is_enabled();
    if is_changed {
        world.capture_events();
    }
    Ok(is_changed)
}

/// A number that is finite if and only if the vector is.
fn size(vector: b2Vec2) -> f32 {
    0.5 * vector.x.abs() + 0.5 * vector.y.abs()
}

properties!(bodyId: b2BodyId;
    "where the body's origin is", value: b2Vec2, b2Body_GetPosition = position;
    "how the body is turned", value: b2Rot, b2Body_GetRotation = rotation;
    "the body's origin and rotation", value: b2Transform, b2Body_GetTransform = transform;
    "the velocity of the centre of mass", value: b2Vec2, b2Body_GetLinearVelocity = linear_velocity;
    "the spin, in radians per second", value: f32, b2Body_GetAngularVelocity = angular_velocity;
);

functions!(
    /// Moves the body at once, through whatever is in the way. It wakes nothing.
    fn b2Body_SetTransform(bodyId: b2BodyId, position: b2Vec2, rotation: b2Rot) {
        let pose = physics::Transform {
            position: position.into(),
            rotation: rotation.checked("rotation")?,
        };
        // A scene graph writes every pose back in every tick, and an edit would cost each sleeper a step.
        if bodyId.try_get(|body| Ok(body.transform() == pose))? {
            return bodyId.write(|_, _| Ok(()));
        }
        bodyId.set(|mut body| body.set_pose(pose))
    }

    /// Takes a point from the world to the body's frame.
    fn b2Body_GetLocalPoint(bodyId: b2BodyId, worldPoint: b2Vec2) -> b2Vec2 {
        bodyId.try_get(|body| Ok(body.local_point(worldPoint.checked("worldPoint")?)))
    }

    /// Takes a point from the body's frame to the world.
    fn b2Body_GetWorldPoint(bodyId: b2BodyId, localPoint: b2Vec2) -> b2Vec2 {
        bodyId.try_get(|body| Ok(body.world_point(localPoint.checked("localPoint")?)))
    }

    /// Takes a direction from the world to the body's frame.
    fn b2Body_GetLocalVector(bodyId: b2BodyId, worldVector: b2Vec2) -> b2Vec2 {
        bodyId.try_get(|body| Ok(body.local_vector(worldVector.checked("worldVector")?)))
    }

    /// Takes a direction from the body's frame to the world.
    fn b2Body_GetWorldVector(bodyId: b2BodyId, localVector: b2Vec2) -> b2Vec2 {
        bodyId.try_get(|body| Ok(body.world_vector(localVector.checked("localVector")?)))
    }

    /// Returns the velocity, in the world, of a point given in the body's frame.
    fn b2Body_GetLocalPointVelocity(bodyId: b2BodyId, localPoint: b2Vec2) -> b2Vec2 {
        bodyId.try_get(|body| Ok(body.local_point_velocity(localPoint.checked("localPoint")?)))
    }

    /// Returns the velocity of the body's point that is at `worldPoint`.
    fn b2Body_GetWorldPointVelocity(bodyId: b2BodyId, worldPoint: b2Vec2) -> b2Vec2 {
        bodyId.try_get(|body| Ok(body.world_point_velocity(worldPoint.checked("worldPoint")?)))
    }

    /// Sets the velocity of the centre of mass. It wakes the body, unless it is zero.
    fn b2Body_SetLinearVelocity(bodyId: b2BodyId, linearVelocity: b2Vec2) {
        let (velocity, numbers) = (linearVelocity, || [("linearVelocity", size(linearVelocity))]);
        // Given a `b2Vec2`, the engine's setter is an instance that only this calls, and is inlined.
        push(bodyId, || size(velocity) != 0.0, numbers, |mut it| it.set_linear_velocity(velocity))
    }

    /// Sets the spin, in radians per second. It wakes the body, unless it is zero.
    fn b2Body_SetAngularVelocity(bodyId: b2BodyId, angularVelocity: f32) {
        let (spin, numbers) = (angularVelocity, || [("angularVelocity", angularVelocity)]);
        push(bodyId, || spin != 0.0, numbers, |mut body| body.set_angular_velocity(spin))
    }

    /// Sets the velocities that bring the body to a pose in `timeStep` seconds, and wakes it. This
    /// is how to animate a kinematic body. Nothing is done if it would move below its sleep
    /// threshold.
    fn b2Body_SetTargetTransform(bodyId: b2BodyId, target: b2Transform, timeStep: f32) {
        let target = target.checked("target")?;
        if !(timeStep > 0.0 && timeStep.is_finite()) {
            return Err(Error::invalid("timeStep", timeStep, "finite and above 0"));
        }
        let is_slow: bool = bodyId.get(|body| {
            let shift = target.world_point(body.local_center()).distance(body.world_center());
            let turn = (body.rotation().inverse() * target.rotation).angle().abs();
            let spare = body.sleep_threshold() * timeStep - shift;
            let reach = |it: physics::ShapeRef| {
                let (aabb, center) =
                    (it.geometry().aabb(physics::Transform::IDENTITY), body.local_center());
                (aabb.max - center).max(center - aabb.min).length()
            };
            spare > 0.0 && body.shapes().all(|it| turn * reach(it) < spare)
        })?;
        if is_slow {
            return bodyId.write(|_, _| Ok(()));
        }
        let (position, angle) = (target.position, target.rotation.angle());
        push(
            bodyId,
            || true,
            || [],
            |mut body| body.set_target_transform(position, angle, timeStep),
        )
    }

    /// Applies a force at a point in the world, throughout the next step. A sleeping body ignores
    /// it unless `wake` is set.
    fn b2Body_ApplyForce(bodyId: b2BodyId, force: b2Vec2, point: b2Vec2, wake: bool) {
        let numbers = || [("force", size(force)), ("point", size(point))];
        push(bodyId, || wake, numbers, |mut body| body.apply_force(force, point))
    }

    /// Applies a force at the centre of mass, throughout the next step. A sleeping body ignores it
    /// unless `wake` is set.
    fn b2Body_ApplyForceToCenter(bodyId: b2BodyId, force: b2Vec2, wake: bool) {
        push(
            bodyId,
            || wake,
            || [("force", size(force))],
            |mut body| body.apply_force_to_center(force),
        )
    }

    /// Applies a torque throughout the next step. A sleeping body ignores it unless `wake` is set.
    fn b2Body_ApplyTorque(bodyId: b2BodyId, torque: f32, wake: bool) {
        push(bodyId, || wake, || [("torque", torque)], |mut body| body.apply_torque(torque))
    }

    /// Changes the momentum at once, at a point in the world. A sleeping body ignores it unless
    /// `wake` is set.
    fn b2Body_ApplyLinearImpulse(bodyId: b2BodyId, impulse: b2Vec2, point: b2Vec2, wake: bool) {
        let numbers = || [("impulse", size(impulse)), ("point", size(point))];
        push(bodyId, || wake, numbers, |mut body| body.apply_linear_impulse(impulse, point))
    }

    /// Changes the momentum at once, at the centre of mass. A sleeping body ignores it unless
    /// `wake` is set.
    fn b2Body_ApplyLinearImpulseToCenter(bodyId: b2BodyId, impulse: b2Vec2, wake: bool) {
        let numbers = || [("impulse", size(impulse))];
        push(bodyId, || wake, numbers, |mut body| body.apply_linear_impulse_to_center(impulse))
    }

    /// Changes the angular momentum at once. A sleeping body ignores it unless `wake` is set.
    fn b2Body_ApplyAngularImpulse(bodyId: b2BodyId, impulse: f32, wake: bool) {
        push(
            bodyId,
            || wake,
            || [("impulse", impulse)],
            |mut body| body.apply_angular_impulse(impulse),
        )
    }
);
