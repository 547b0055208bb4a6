//! The same joint makes a rod, a spring and a rope.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "distance_joint",
    summary: "A rod, a spring and a rope",
    view: [[-9.0, 0.0], [9.0, 8.0]],
    parameters: &[HERTZ],
    build: Build::Fixed(build),
};

const HERTZ: Parameter = Parameter::new("Spring, Hz", 0.6, [0.4, 5.0], 0.1);

fn build(world: &mut World) -> Result<Script, Error> {
    let ceiling = add(world, fixed([0.0, 7.2]), rectangle(16.0, 0.4)?)?;
    let rod = DistanceJoint::rod(4.0);
    let mut joints = Vec::new();
    for (name, kind, x, offset) in [
        ("rod", rod, -5.0, Vec2::new(-2.4, -3.2)),
        ("spring", rod.spring(HERTZ.default, 0.1), 0.0, Vec2::new(0.0, -2.5)),
        ("rope", DistanceJoint::rope(4.0), 5.0, Vec2::new(2.0, -1.0)),
    ] {
        let hook = Vec2::new(x, 7.0);
        let bob = add(world, dynamic(hook + offset).name(name), circle(0.6)?)?;
        let joint = JointDef::new(ceiling, bob, kind).world_anchors(hook, hook + offset);
        joints.push(world.create_joint(&joint)?);
    }
    Ok(Box::new(move |world, context| {
        world.joint_mut(joints[1])?.distance()?.set_spring_hertz(context.value(HERTZ))
    }))
}
