//! A pogo joint floats a dynamic character above whatever a ray finds under it.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "pogo_joint",
    summary: "Arrows float a body up and down stairs",
    view: [[-9.0, -1.0], [9.0, 6.0]],
    parameters: &[SPEED],
    build: Build::Fixed(build),
};

const SPEED: Parameter = Parameter::new("Speed, m/s", 2.5, [0.5, 8.0], 0.5);
/// The height of the character's centre above the ground.
const HEIGHT: f32 = 1.4;

fn build(world: &mut World) -> Result<Script, Error> {
    let floor = add_floor(world, 8.0)?;
    for step in 0..5 {
        let center = [0.0, 0.15 + 0.3 * step as f32];
        let slab = Polygon::make_offset_box(5.0 - step as f32, 0.15, center, 0.0)?;
        world.create_shape(floor, &ShapeDef::default(), slab)?;
    }

    let walker = dynamic([-7.0, HEIGHT]).fixed_rotation(true).name("walker");
    let capsule = Capsule::new([0.0, -0.3], [0.0, 0.3], 0.4)?;
    let walker = add_with(world, walker, &ShapeDef::default().friction(0.0), capsule)?;
    let spring = PogoJoint::default().rest_length(HEIGHT).hertz(3.0).damping_ratio(1.0);
    let spring = world.create_joint(&JointDef::new(floor, walker, spring))?;
    let legs = MoverJoint::default().max_velocity_force([20.0, 0.0]);
    let legs = world.create_joint(&JointDef::new(floor, walker, legs))?;

    let mut heading = 1.0;
    Ok(Box::new(move |world, context| {
        let center = world.body(walker)?.position();
        // The ray starts inside the character's shape, and so does not hit that shape.
        let hit = world.cast_ray_closest(center, [0.0, -100.0], &QueryFilter::default())?;
        let foot = hit.map_or(center - 100.0 * Vec2::Y, |hit| hit.point);
        world.joint_mut(spring)?.set_local_frame_a(Transform::from_position(foot))?;

        let heading = context
            .input
            .steer
            .map_or(patrol_heading(&mut heading, center.x, 7.0), |steer| steer.x);
        world.joint_mut(legs)?.mover()?.set_linear_velocity([context.value(SPEED) * heading, 0.0])
    }))
}
