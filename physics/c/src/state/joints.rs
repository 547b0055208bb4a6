//! What Box2D's joints have and the engine's do not: axes and reference angles in place of frames,
//! and the motor and mouse joints of 3.1.

use std::f32::consts::TAU;

use physics::{JointId, JointType, Rot, Transform, Vec2};
use serde::{Deserialize, Serialize};

use super::{Records, World};
use crate::error::{Error, Result, finite, non_negative};
use crate::types::{at_most, b2Vec2};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct JointRecord {
    /// In the frames of the two bodies.
    pub anchors: [b2Vec2; 2],
    /// The direction of sliding in the first body's frame, if the joint has one.
    pub axis: Option<b2Vec2>,
    pub reference_angle: f32,
    /// A hinge's spring measures this between the bodies, and the engine's between the frames.
    pub target_angle: f32,
    pub draw_size: f32,
    pub servo: Option<Servo>,
    /// That of a distance, prismatic, revolute or wheel joint.
    pub motor: Motor,
}

/// A motor's speed and its greatest force or torque, as they were given.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Motor {
    pub speed: f32,
    pub strength: f32,
}

impl Motor {
    /// What the engine's motor gets. With a negative strength, Box2D's pushes against its speed without
    /// end, which programs use as a reverse gear.
    fn for_engine(self, max_speed: f32) -> Result<[f32; 2]> {
        let speed = finite("motorSpeed", self.speed)?.clamp(-max_speed, max_speed);
        let strength = finite("the motor's strength", at_most(self.strength, f32::MAX))?;
        let reverse = if speed > 0.0 { -max_speed } else { max_speed };
        Ok(if strength < 0.0 { [reverse, -strength] } else { [speed, strength] })
    }

    pub fn linear(self) -> Result<[f32; 2]> {
        self.for_engine(1e9)
    }

    pub fn angular(self) -> Result<[f32; 2]> {
        self.for_engine(1e6)
    }
}

/// A joint whose goal is given along the world's axes. Each is one of the engine's motor joints,
/// which is set up again before every step.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Servo {
    Motor(MotorGoal),
    Mouse { target: b2Vec2 },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct MotorGoal {
    pub linear_offset: b2Vec2,
    pub angular_offset: f32,
    pub max_force: f32,
    pub max_torque: f32,
    pub correction_factor: f32,
}

impl JointRecord {
    /// The engine's two local frames, while the first body is at `pose_a`.
    pub fn frames(&self, pose_a: Transform) -> Result<[Transform; 2]> {
        let (mut on_a, on_b) = (self.anchors[0].into(), self.anchors[1].into());
        let mut angle = finite("referenceAngle", self.reference_angle)?;
        match self.servo {
            Some(Servo::Motor(goal)) => {
                on_a += pose_a.rotation.inverse() * goal.linear_offset.checked("linearOffset")?;
                angle = finite("angularOffset", goal.angular_offset)?;
            }
            Some(Servo::Mouse { target }) => on_a = pose_a.local_point(target.checked("target")?),
            None => {}
        }
        let axis = self.axis.map_or(Vec2::X, Vec2::from);
        let rotation = Rot::from_x_axis(axis);
        let rotation = rotation.ok_or_else(|| Error::invalid("localAxisA", axis, "a direction"))?;
        Ok([
            Transform { position: on_a, rotation },
            Transform { position: on_b, rotation: rotation * Rot::from_angle(-angle) },
        ])
    }
}

impl MotorGoal {
    pub fn validate(&self) -> Result {
        non_negative("maxForce", self.max_force)?;
        non_negative("maxTorque", self.max_torque)?;
        finite("correctionFactor", self.correction_factor).map(drop)
    }

    /// The frequency and damping ratio of the spring that acts as this joint in sub-steps of `h`
    /// seconds. `None` if the joint only brakes.
    ///
    /// A soft constraint of angular frequency ω and damping ratio ζ aims for a speed of
    /// ω / (2ζ + hω) times its error, and is rigid about that speed if hω is large. The joint aims
    /// for the correction factor over h times its error. So 2ζ = hω (1 / factor − 1).
    fn spring(&self, h: f32) -> Option<[f32; 2]> {
        /// hω. The constraint then gives way by less than one part in its square.
        const STIFFNESS: f32 = 100.0;
        let ratio = 0.5 * STIFFNESS * (1.0 / self.correction_factor - 1.0);
        (0.0..=1e6).contains(&ratio).then(|| [(STIFFNESS / (TAU * h)).clamp(0.0, 1e6), ratio])
    }
}

impl World {
    /// Replaces a joint's record, and moves its frames to match.
    pub fn set_joint_record(&mut self, key: JointId, record: JointRecord) -> Result {
        self.engine.keep_asleep(|engine| place_frames(engine, key, &record))?;
        self.records.joints[key] = record;
        Ok(())
    }
}

impl Records {
    /// Sets the motor and mouse joints up for sub-steps of `h` seconds.
    pub fn aim_servos(&mut self, engine: &mut physics::World, h: f32) -> Result {
        let is_live = |bits| JointId::from_bits(bits).is_some_and(|key| engine.joint(key).is_ok());
        self.servos.retain(|&bits| is_live(bits));
        engine.keep_asleep(|engine| {
            for key in self.servos.iter().filter_map(|&bits| JointId::from_bits(bits)) {
                let record = &self.joints[key];
                place_frames(engine, key, record)?;
                let Some(Servo::Motor(goal)) = record.servo else { continue };
                let (mut joint, spring) = (engine.joint_mut(key)?.motor()?, goal.spring(h));
                let ([hertz, ratio], strength) =
                    (spring.unwrap_or_default(), [goal.max_force, goal.max_torque]);
                let [pull, brake] =
                    if spring.is_some() { [strength, [0.0; 2]] } else { [[0.0; 2], strength] };
                joint.set_linear_hertz(hertz)?;
                joint.set_angular_hertz(hertz)?;
                joint.set_linear_damping_ratio(ratio)?;
                joint.set_angular_damping_ratio(ratio)?;
                joint.set_max_spring_force(pull[0])?;
                joint.set_max_spring_torque(pull[1])?;
                joint.set_max_velocity_force(brake[0])?;
                joint.set_max_velocity_torque(brake[1])?;
            }
            Ok(())
        })
    }
}

fn place_frames(engine: &mut physics::World, key: JointId, record: &JointRecord) -> Result {
    let [a, b] = record.frames(engine.body(engine.joint(key)?.body_a())?.transform())?;
    // A call changes one setting, so a refusal leaves all as they were.
    let mut joint = engine.joint_mut(key)?;
    joint.set_local_frame_a(a)?;
    joint.set_local_frame_b(b)?;
    if joint.joint_type() == JointType::Revolute {
        joint.revolute()?.set_target_angle(record.target_angle - record.reference_angle)?;
    }
    Ok(())
}
