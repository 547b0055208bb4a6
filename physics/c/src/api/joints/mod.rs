//! What all joints have. Each kind has a module of its own.

#[macro_use]
mod motor_settings;

pub(crate) mod distance;
pub(crate) mod motor;
pub(crate) mod mouse;
pub(crate) mod prismatic;
pub(crate) mod revolute;
pub(crate) mod weld;
pub(crate) mod wheel;

use physics::{JointDef, JointKind, JointType};

use crate::error::{Error, Result};
use crate::pointers::{Def, Opaque, Out};
use crate::state::{JointRecord, Servo};
use crate::types::*;

/// What every definition has.
struct Common {
    bodies: [b2BodyId; 2],
    collide_connected: bool,
    user_data: Opaque,
}

/// The [`Common`] part of a definition.
macro_rules! common {
    ($def:ident) => {
        super::Common {
            bodies: [$def.bodyIdA, $def.bodyIdB],
            collide_connected: $def.collideConnected,
            user_data: $def.userData,
        }
    };
}
use common;

fn create(
    id: b2WorldId,
    common: Common,
    kind: impl Into<JointKind>,
    record: JointRecord,
) -> Result<b2JointId> {
    id.edit(|world| {
        let [a, b] = [world.body_key(common.bodies[0])?, world.body_key(common.bodies[1])?];
        let [frame_a, frame_b] = record.frames(world.engine.body(a)?.transform())?;
        let def = JointDef::new(a, b, kind)
            .local_frame_a(frame_a)
            .local_frame_b(frame_b)
            .collide_connected(common.collide_connected)
            .user_data(common.user_data.into());
        // A joint wakes a sleeper only by joining it to a body that is awake.
        let key = if world.engine.body(a)?.is_awake() || world.engine.body(b)?.is_awake() {
            let key = world.engine.create_joint(&def)?;
            world.engine.joint_mut(key)?.wake_bodies();
            key
        } else {
            world.engine.keep_asleep(|engine| engine.create_joint(&def))?
        };
        world.records.joints.insert(key, record);
        world.records.servos.extend(record.servo.map(|_| key.to_bits()));
        Ok(world.joint_id(key))
    })
}

fn record(id: b2JointId) -> Result<JointRecord> {
    id.read(|world, joint| Ok(world.records.joints[joint.id()]))
}

fn change_record(id: b2JointId, change: impl FnOnce(&mut JointRecord) -> Result) -> Result {
    id.edit(|world, key| {
        let mut record = world.records.joints[key];
        change(&mut record)?;
        world.set_joint_record(key, record)
    })
}

/// Two limits in order, and within ±`most`. Callers give `FLT_MAX` for none.
fn limits(a: f32, b: f32, most: f32) -> (f32, f32) {
    let [a, b] = [a, b].map(|it| it.clamp(-most, most));
    if a > b { (b, a) } else { (a, b) }
}

/// The engine's greatest length or translation.
const MAX_LENGTH: f32 = 1e11;

fn joint_type(id: b2JointId) -> Result<b2JointType> {
    id.read(|world, joint| {
        Ok(match (joint.joint_type(), world.records.joints[joint.id()].servo) {
            (_, Some(Servo::Motor(_))) => b2_motorJoint,
            (_, Some(Servo::Mouse { .. })) => b2_mouseJoint,
            (JointType::Distance, _) => b2_distanceJoint,
            (JointType::Prismatic, _) => b2_prismaticJoint,
            (JointType::Revolute, _) => b2_revoluteJoint,
            (JointType::Weld, _) => b2_weldJoint,
            (JointType::Wheel, _) => b2_wheelJoint,
            _ => b2_filterJoint,
        })
    })
}

properties!(jointId: b2JointId;
    "whether the joint's bodies collide with each other", value: bool,
        b2Joint_GetCollideConnected = collide_connected;
    "the joint's user data", value: Opaque, b2Joint_GetUserData = user_data;
    "the force on the second body in the last sub-step", value: b2Vec2,
        b2Joint_GetConstraintForce = constraint_force;
    "the torque on the second body in the last sub-step", value: f32,
        b2Joint_GetConstraintTorque = constraint_torque;
    "how far the anchors are from where the joint allows them", value: f32,
        b2Joint_GetLinearSeparation = linear_separation;
    "how far the second body is turned past what the joint allows", value: f32,
        b2Joint_GetAngularSeparation = angular_separation;
);

functions!(
    /// Makes a joint that only keeps two bodies from colliding.
    fn b2CreateFilterJoint(worldId: b2WorldId, def: Def<b2FilterJointDef>) -> b2JointId {
        let def = def.get()?;
        let common = Common {
            bodies: [def.bodyIdA, def.bodyIdB],
            collide_connected: false,
            user_data: def.userData,
        };
        create(worldId, common, JointKind::Filter, JointRecord::default())
    }

    /// Removes a joint, and wakes its bodies.
    fn b2DestroyJoint(jointId: b2JointId) {
        jointId.edit(|world, key| Ok(world.engine.destroy_joint(key)?))
    }

    /// Returns whether the joint exists. Any id may be given. It reads the world that is now at the id's
    /// `world0`, so no other thread may be changing, stepping or destroying that world.
    fn b2Joint_IsValid(id: b2JointId) -> bool {
        Ok(id.is_valid())
    }

    /// Returns which kind of joint it is.
    fn b2Joint_GetType(jointId: b2JointId) -> b2JointType {
        joint_type(jointId)
    }

    /// Returns the first body.
    fn b2Joint_GetBodyA(jointId: b2JointId) -> b2BodyId {
        jointId.read(|world, joint| Ok(world.body_id(joint.body_a())))
    }

    /// Returns the second body.
    fn b2Joint_GetBodyB(jointId: b2JointId) -> b2BodyId {
        jointId.read(|world, joint| Ok(world.body_id(joint.body_b())))
    }

    /// Returns the world that the joint is in.
    fn b2Joint_GetWorld(jointId: b2JointId) -> b2WorldId {
        jointId.world()
    }

    /// Sets the anchor in the first body's frame.
    fn b2Joint_SetLocalAnchorA(jointId: b2JointId, localAnchor: b2Vec2) {
        change_record(jointId, |it| {
            localAnchor.checked("localAnchor").map(|_| it.anchors[0] = localAnchor)
        })
    }

    /// Returns the anchor in the first body's frame.
    fn b2Joint_GetLocalAnchorA(jointId: b2JointId) -> b2Vec2 {
        Ok(record(jointId)?.anchors[0])
    }

    /// Sets the anchor in the second body's frame.
    fn b2Joint_SetLocalAnchorB(jointId: b2JointId, localAnchor: b2Vec2) {
        change_record(jointId, |it| {
            localAnchor.checked("localAnchor").map(|_| it.anchors[1] = localAnchor)
        })
    }

    /// Returns the anchor in the second body's frame.
    fn b2Joint_GetLocalAnchorB(jointId: b2JointId) -> b2Vec2 {
        Ok(record(jointId)?.anchors[1])
    }

    /// Returns the reference angle of a revolute, prismatic or weld joint, and 0 for any other.
    fn b2Joint_GetReferenceAngle(jointId: b2JointId) -> f32 {
        Ok(record(jointId)?.reference_angle)
    }

    /// Sets the reference angle of a revolute, prismatic or weld joint. Any other ignores it.
    fn b2Joint_SetReferenceAngle(jointId: b2JointId, angleInRadians: f32) {
        let angle = crate::error::finite("angleInRadians", angleInRadians)?;
        let has_angle =
            matches!(joint_type(jointId)?, b2_revoluteJoint | b2_prismaticJoint | b2_weldJoint);
        change_record(jointId, |it| {
            it.reference_angle = if has_angle { angle } else { 0.0 };
            Ok(())
        })
    }

    /// Sets the direction of a prismatic or wheel joint, in the first body's frame. Any other
    /// ignores it.
    fn b2Joint_SetLocalAxisA(jointId: b2JointId, localAxis: b2Vec2) {
        let axis = unit_axis(localAxis)?;
        change_record(jointId, |it| {
            it.axis = it.axis.map(|_| axis);
            Ok(())
        })
    }

    /// Returns the direction of a prismatic or wheel joint, and zeros for any other.
    fn b2Joint_GetLocalAxisA(jointId: b2JointId) -> b2Vec2 {
        Ok(record(jointId)?.axis.unwrap_or_default())
    }

    /// Lets the joint's bodies collide with each other, or not.
    fn b2Joint_SetCollideConnected(jointId: b2JointId, shouldCollide: bool) {
        jointId.set(|mut joint| joint.set_collide_connected(shouldCollide))
    }

    /// Sets the joint's user data.
    fn b2Joint_SetUserData(jointId: b2JointId, userData: Opaque) {
        jointId.write(|world, key| {
            world.engine.joint_mut(key)?.set_user_data(userData.into());
            Ok(())
        })
    }

    /// Wakes both bodies. No setter of a joint does.
    fn b2Joint_WakeBodies(jointId: b2JointId) {
        jointId.edit(|world, key| {
            world.engine.joint_mut(key)?.wake_bodies();
            Ok(())
        })
    }

    /// Stores the frequency and damping ratio of the joint's rigid parts.
    fn b2Joint_GetConstraintTuning(jointId: b2JointId, hertz: Out<f32>, dampingRatio: Out<f32>) {
        let rooms =
            (hertz.with_capacity("hertz", 1)?, dampingRatio.with_capacity("dampingRatio", 1)?);
        jointId.read(|_, joint| {
            rooms.0.fill([joint.constraint_hertz()]);
            rooms.1.fill([joint.constraint_damping_ratio()]);
            Ok(())
        })
    }

    /// Sets the frequency and damping ratio of the joint's rigid parts, by default 60 Hz and 2.
    fn b2Joint_SetConstraintTuning(jointId: b2JointId, hertz: f32, dampingRatio: f32) {
        jointId.set(|mut joint| joint.set_constraint_tuning(hertz, dampingRatio))
    }
);

fn unit_axis(axis: b2Vec2) -> Result<b2Vec2> {
    let axis = physics::Vec2::from(axis);
    let rotation = physics::Rot::from_x_axis(axis);
    Ok(rotation.ok_or_else(|| Error::invalid("the axis", axis, "a direction"))?.x_axis().into())
}
