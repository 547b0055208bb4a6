//! The same joint makes a rod, a spring and a rope.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "distance_joint",
    summary: "A rod, a spring and a rope",
    view: [[-9.0, 0.0], [9.0, 8.0]],
    parameters: &[],
    build: Build::Fixed(build),
};

fn build(world: &mut World) -> Result<Script, Error> {
    let ceiling = add(world, fixed([0.0, 7.2]), rectangle(16.0, 0.4)?)?;
    let rod = DistanceJoint::rod(4.0);
    for (name, kind, x, offset) in [
        ("rod", rod, -5.0, Vec2::new(-2.4, -3.2)),
        ("spring", rod.spring(0.6, 0.1), 0.0, Vec2::new(0.0, -2.5)),
        ("rope", DistanceJoint::rope(4.0), 5.0, Vec2::new(2.0, -1.0)),
    ] {
        let hook = Vec2::new(x, 7.0);
        let bob = add(world, dynamic(hook + offset).name(name), circle(0.6)?)?;
        world
            .create_joint(&JointDef::new(ceiling, bob, kind).world_anchors(hook, hook + offset))?;
    }
    no_script()
}
