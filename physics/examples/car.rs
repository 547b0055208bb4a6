//! A car on sprung wheels drives over a hill, then brakes.

use physics::{
    BodyDef, BodyId, BodyType, ChainDef, Circle, Error, JointDef, JointId, Polygon, ShapeDef, Vec2,
    WheelJoint, World, WorldDef,
};

const WHEEL_RADIUS: f32 = 0.4;

struct Car {
    chassis: BodyId,
    axles: Vec<JointId>,
}

impl Car {
    /// `position` is the point of the ground under its middle.
    fn new(world: &mut World, position: Vec2) -> Result<Self, Error> {
        let dynamic = BodyDef::new(BodyType::Dynamic);
        let chassis = world.create_body(&dynamic.clone().position(position + Vec2::Y))?;
        world.create_shape(chassis, &ShapeDef::default(), Polygon::make_box(1.5, 0.3)?)?;

        let mut axles = Vec::new();
        for x in [-1.0, 1.0] {
            let hub = position + Vec2::new(x, WHEEL_RADIUS);
            let wheel =
                world.create_body(&dynamic.clone().position(hub).allow_fast_rotation(true))?;
            let tyre = ShapeDef::default().friction(1.5);
            world.create_shape(wheel, &tyre, Circle::new(Vec2::ZERO, WHEEL_RADIUS)?)?;

            let axle = WheelJoint::default().spring(5.0, 0.7).limits(-0.25, 0.25).motor(0.0, 3.0);
            let axle = JointDef::new(chassis, wheel, axle).world_anchor(hub).world_axis(Vec2::Y);
            axles.push(world.create_joint(&axle)?);
        }
        Ok(Self { chassis, axles })
    }

    /// Sets the motors' target speed, in m/s. At zero they act as brakes.
    fn drive(&self, world: &mut World, speed: f32) -> Result<(), Error> {
        // A wheel that rolls to the right turns clockwise.
        let spin = -speed / WHEEL_RADIUS;
        self.axles
            .iter()
            .try_for_each(|&axle| world.joint_mut(axle)?.wheel()?.set_motor_speed(spin))
    }
}

fn main() -> Result<(), Error> {
    let mut world = World::new(&WorldDef::default())?;
    let ground = world.create_body(&BodyDef::default())?;
    // A chain is solid on its left, so a road runs from right to left.
    let road = [[60.0, 0.0], [28.0, 0.0], [20.0, 2.0], [16.0, 2.0], [8.0, 0.0], [-5.0, 0.0]];
    world.create_chain(ground, &ChainDef::open(road))?;

    let car = Car::new(&mut world, Vec2::ZERO)?;
    for second in 1..=10 {
        car.drive(&mut world, if second <= 8 { 5.0 } else { 0.0 })?;
        for _ in 0..60 {
            world.step(1.0 / 60.0, 4)?;
        }
        let (chassis, rear) = (world.body(car.chassis)?, world.joint(car.axles[0])?);
        let (position, speed) = (chassis.position(), chassis.linear_velocity().length());
        let load = rear.constraint_force().length();
        println!("{second:2} s: at {position:5.2}, {speed:.2} m/s, {load:4.1} N on the rear axle");
    }
    Ok(())
}
