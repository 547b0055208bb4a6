//! Welds are rigid or sprung, and any joint can break.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "weld_joint",
    summary: "A rigid beam, a soft one and one that breaks",
    view: [[-9.0, -1.0], [9.0, 9.0]],
    parameters: &[HERTZ],
    build: Build::Fixed(build),
};

const HERTZ: Parameter = Parameter::new("Soft welds, Hz", 12.0, [3.0, 30.0], 1.0);

fn build(world: &mut World) -> Result<Script, Error> {
    add_floor(world, 8.0)?;
    let rigid = WeldJoint::default();
    let soft = rigid.angular_hertz(HERTZ.default).angular_damping_ratio(0.5);
    let mut springs = Vec::new();
    for (name, x, weld, strength) in [
        ("rigid", -7.0, rigid, f32::INFINITY),
        ("soft", -2.0, soft, f32::INFINITY),
        ("brittle", 3.0, rigid, 150.0),
    ] {
        let mut last = add(world, fixed([x - 0.3, 2.2]), rectangle(0.6, 4.4)?)?;
        add_label(world, [x + 0.4, 4.8], name)?;
        for seam in [x, x + 1.0, x + 2.0] {
            let next = add(world, dynamic([seam + 0.5, 4.0]), rectangle(1.0, 0.4)?)?;
            let def = JointDef::new(last, next, weld).world_anchor([seam, 4.0]);
            let joint = world.create_joint(&def.torque_threshold(strength))?;
            springs.extend((weld == soft).then_some(joint));
            last = next;
        }
        add(world, dynamic([x + 2.4, 8.0]), circle(0.5)?)?;
    }
    Ok(Box::new(move |world, context| {
        for &spring in &springs {
            world.joint_mut(spring)?.weld()?.set_angular_hertz(context.value(HERTZ))?;
        }
        world.joint_events().to_vec().iter().try_for_each(|event| world.destroy_joint(event.joint))
    }))
}
