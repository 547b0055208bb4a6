//! A filter joint only stops its two bodies from colliding.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "filter_joint",
    summary: "A joined pair does not collide",
    view: [[-6.0, -1.0], [6.0, 6.0]],
    parameters: &[],
    build: Build::Fixed(build),
};

fn build(world: &mut World) -> Result<Script, Error> {
    add_floor(world, 5.0)?;
    for (name, x, is_joined) in [("free", -2.5, false), ("joined", 2.5, true)] {
        let cargo = add(world, dynamic([x, 1.0]), rectangle(2.0, 2.0)?)?;
        let ball = add(world, dynamic([x, 5.0]).name(name), circle(0.6)?)?;
        if is_joined {
            world.create_joint(&JointDef::new(cargo, ball, JointKind::Filter))?;
        }
    }
    no_script()
}
