//! Capsules on hinges with limits. A motor with a target speed of zero acts as joint friction.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "ragdoll",
    summary: "A ragdoll tumbles down the stairs",
    view: [[-5.5, -0.7], [5.5, 6.0]],
    parameters: &[FRICTION],
    build: Build::Fixed(build),
};

const FRICTION: Parameter = Parameter::new("Friction, N·m", 0.03, [0.0, 1.0], 0.01);

/// A parent's index, the heights of the joint and of the bone's other end, a radius and the limits.
type Bone = (usize, [f32; 2], f32, [f32; 2]);

/// The hips are body 0.
const BONES: [Bone; 10] = [
    (0, [1.1, 1.4], 0.14, [-0.6, 0.3]),   // chest
    (1, [1.66, 1.72], 0.13, [-0.6, 0.5]), // head
    (0, [0.9, 0.5], 0.09, [-0.4, 1.6]),   // thigh
    (3, [0.5, 0.08], 0.07, [-2.2, 0.0]),  // shin
    (0, [0.9, 0.5], 0.09, [-0.4, 1.6]),
    (5, [0.5, 0.08], 0.07, [-2.2, 0.0]),
    (1, [1.42, 1.12], 0.06, [-0.8, 2.8]), // upper arm
    (7, [1.12, 0.8], 0.05, [0.0, 2.4]),   // forearm
    (1, [1.42, 1.12], 0.06, [-0.8, 2.8]),
    (9, [1.12, 0.8], 0.05, [0.0, 2.4]),
];

fn build(world: &mut World) -> Result<Script, Error> {
    add_floor(world, 4.8)?;
    for step in 1..=7 {
        let (width, top) = (4.8 - 0.55 * step as f32, 0.45 * step as f32);
        add(world, fixed([0.5 * width - 4.8, top - 0.225]), rectangle(width, 0.45)?)?;
    }

    let feet = Vec2::new(-4.0, 3.2);
    // Shapes of one negative group never collide with each other.
    let flesh = ShapeDef::default().friction(0.2).filter(Filter::default().group(-1));
    let add_bone = |world: &mut World, [from, to]: [f32; 2], radius| {
        let shove = dynamic(feet).linear_velocity([0.3 + 0.8 * from, 0.0]);
        add_with(world, shove, &flesh, Capsule::new([0.0, from], [0.0, to], radius)?)
    };
    let mut bodies = vec![add_bone(world, [0.92, 1.05], 0.13)?];
    // Unequal friction, so that the two sides do not move as one.
    let torque = |friction: f32, index: usize| friction * index as f32 / BONES.len() as f32;
    let mut hinges = Vec::new();
    for (index, (parent, ends, radius, [lower, upper])) in BONES.into_iter().enumerate() {
        bodies.push(add_bone(world, ends, radius)?);
        let hinge = RevoluteJoint::default().limits(lower, upper);
        let hinge = hinge.motor(0.0, torque(FRICTION.default, index));
        let hinge = JointDef::new(bodies[parent], bodies[index + 1], hinge);
        hinges.push(world.create_joint(&hinge.world_anchor(feet + ends[0] * Vec2::Y))?);
    }

    let start = Start::of(world);
    Ok(Box::new(move |world, context| {
        let Some(friction) = context.new_value(FRICTION) else { return Ok(()) };
        for (index, &hinge) in hinges.iter().enumerate() {
            world.joint_mut(hinge)?.revolute()?.set_max_motor_torque(torque(friction, index))?;
        }
        start.restore(world)
    }))
}
