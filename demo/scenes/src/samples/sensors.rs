//! One sensor acts on what it overlaps, and another on what has just entered it.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "sensors",
    summary: "Balls sink through a sensor and vanish in another",
    view: [[-8.0, -1.0], [8.0, 11.0]],
    parameters: &[DRAG],
    build: Build::Fixed(build),
};

/// The drag inside the upper sensor. The default gives a terminal speed of 2 m/s.
const DRAG: Parameter = Parameter::new("Drag, 1/s", 5.0, [0.0, 10.0], 0.5);

fn build(world: &mut World) -> Result<Script, Error> {
    add_floor(world, 7.0)?;
    let visible = ShapeDef::default().sensor_events(true);
    let mut add_sensor = |body, geometry| {
        let body = world.create_body(&body)?;
        world.create_shape(body, &visible.clone().sensor(true), geometry)
    };
    let syrup = add_sensor(fixed([-2.0, 5.0]).name("syrup"), rectangle(8.0, 4.0)?)?;
    let drain = add_sensor(fixed([0.0, 0.5]).name("drain"), rectangle(14.0, 1.0)?)?;

    Ok(Box::new(move |world, context| {
        for tick in context.standard_ticks().filter(|tick| tick % 10 == 0) {
            let x = (tick / 10 * 4 % 11) as f32 - 5.0;
            add_with(world, dynamic([x, 10.0]), &visible, circle(0.3)?)?;
        }
        for visitor in world.shape(syrup)?.sensor_overlaps().collect::<Vec<_>>() {
            let mut ball = world.body_mut(world.shape(visitor)?.body())?;
            let drag = context.value(DRAG) * ball.mass();
            ball.apply_force_to_center(-drag * ball.linear_velocity())?;
            context.marks.push(Mark::Ring(ball.position(), 0.45));
        }
        for event in world.sensor_events().begin().to_vec() {
            if event.sensor == drain {
                world.destroy_body(world.shape(event.visitor)?.body())?;
            }
        }
        Ok(())
    }))
}
