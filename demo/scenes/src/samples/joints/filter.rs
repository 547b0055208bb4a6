//! A filter joint only stops its two bodies from colliding.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "filter_joint",
    summary: "A joined pair does not collide",
    view: [[-6.0, -1.0], [6.0, 6.0]],
    parameters: &[JOINED],
    build: Build::Fixed(build),
};

const JOINED: Parameter = Parameter::new("Joined pairs", 1.0, [0.0, 2.0], 1.0);

fn build(world: &mut World) -> Result<Script, Error> {
    add_floor(world, 5.0)?;
    let mut filters = Vec::new();
    for x in [-2.5, 2.5] {
        let cargo = add(world, dynamic([x, 1.0]), rectangle(2.0, 2.0)?)?;
        let ball = add(world, dynamic([x, 5.0]), circle(0.6)?)?;
        filters.push((ball, JointDef::new(cargo, ball, JointKind::Filter)));
    }

    let (start, mut joints) = (Start::of(world), Vec::new());
    Ok(Box::new(move |world, context| {
        if context.tick > 0 && context.new_value(JOINED).is_none() {
            return Ok(());
        }
        joints.drain(..).try_for_each(|joint| world.destroy_joint(joint))?;
        for (index, (ball, filter)) in filters.iter().rev().enumerate() {
            let is_joined = index < context.value(JOINED) as usize;
            world.body_mut(*ball)?.set_name(if is_joined { "joined" } else { "free" });
            if is_joined {
                joints.push(world.create_joint(filter)?);
            }
        }
        start.restore(world)
    }))
}
