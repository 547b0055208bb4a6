//! Hinges: free in a bridge, limited in a see-saw, and driven in a mill.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "revolute_joint",
    summary: "A bridge, a see-saw with limits and a mill",
    view: [[-11.0, -1.0], [11.0, 9.0]],
    parameters: &[SPEED],
    build: Build::Fixed(build),
};

const SPEED: Parameter = Parameter::new("Mill's speed, rad/s", 1.0, [-6.0, 6.0], 0.5);

fn build(world: &mut World) -> Result<Script, Error> {
    let floor = add_floor(world, 10.0)?;
    let hinge = RevoluteJoint::default();

    let (mut last, mut end) = (floor, Vec2::new(-9.5, 4.0));
    for plank in 0..10 {
        let along = Rot::from_angle(0.12 * (plank as f32 - 4.5));
        let def = dynamic(end + 0.4 * along.x_axis()).angle(along.angle());
        let next = add_with(world, def, &ShapeDef::default().density(4.0), rectangle(0.8, 0.2)?)?;
        world.create_joint(&JointDef::new(last, next, hinge).world_anchor(end))?;
        (last, end) = (next, end + 0.8 * along.x_axis());
    }
    world.create_joint(&JointDef::new(last, floor, hinge).world_anchor(end))?;
    add(world, dynamic([-6.5, 6.0]), rectangle(1.0, 1.0)?)?;

    let mut pivots = Vec::new();
    for (name, pivot, kind) in [
        ("see-saw", [1.5, 1.5], hinge.limits(-0.3, 0.3)),
        ("mill", [7.0, 4.0], hinge.motor(SPEED.default, 100.0)),
    ] {
        let beam = add(world, dynamic(pivot).name(name), rectangle(4.5, 0.3)?)?;
        pivots.push(world.create_joint(&JointDef::new(floor, beam, kind).world_anchor(pivot))?);
    }
    add(world, dynamic([0.0, 3.0]), rectangle(0.8, 0.8)?)?;
    Ok(Box::new(move |world, context| {
        world.joint_mut(pivots[1])?.revolute()?.set_motor_speed(context.value(SPEED))
    }))
}
