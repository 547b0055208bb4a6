//! Continuous collision stops any fast body at a static one, and a bullet at a moving one too.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "bullets",
    summary: "At 200 m/s, only a bullet hits a thin moving plank",
    view: [[-9.0, -5.0], [9.0, 5.0]],
    parameters: &[SPEED],
    build: Build::Fixed(build),
};

const SPEED: Parameter = Parameter::new("Speed, m/s", 200.0, [10.0, 400.0], 10.0);

fn build(world: &mut World) -> Result<Script, Error> {
    let room = add_room(world, Vec2::new(8.0, 4.0))?;
    add(world, fixed([6.0, 0.0]), rectangle(0.1, 8.0)?)?;
    let lanes = [("bullet", true, 1.0), ("ordinary body", false, -2.8)];
    for (name, _, y) in lanes {
        add_label(world, [-6.5, y + 0.5], name)?;
        let plank = dynamic([1.0, y + 0.5]).angular_damping(2.0);
        let plank =
            add_with(world, plank, &ShapeDef::default().density(8.0), rectangle(0.1, 3.0)?)?;
        let hinge = JointDef::new(room, plank, RevoluteJoint::default());
        world.create_joint(&hinge.world_anchor([1.0, y + 2.0]))?;
    }

    let mut shots = Vec::new();
    Ok(Box::new(move |world, context| {
        if context.every(2.0) {
            shots.drain(..).try_for_each(|(shot, _)| world.destroy_body(shot))?;
            for (_, is_bullet, y) in lanes {
                let muzzle = Vec2::new(-7.5, y);
                let shot = dynamic(muzzle).bullet(is_bullet);
                let shot = shot.linear_velocity(context.value(SPEED) * Vec2::X);
                shots.push((add(world, shot.gravity_scale(0.0), circle(0.12)?)?, muzzle));
            }
        }
        for &(shot, muzzle) in &shots {
            context.marks.push(Mark::Line(muzzle, world.body(shot)?.position()));
        }
        Ok(())
    }))
}
