//! Rays, a shape cast and the nearest shapes, all from one point.

use std::f32::consts::TAU;

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "queries",
    summary: "Rays, a cast circle and neighbours, from the pointer",
    view: [[-11.0, -7.0], [11.0, 7.0]],
    parameters: &[RAYS],
    build: Build::Fixed(build),
};

const RAYS: Parameter = Parameter::new("Rays", 24.0, [0.0, 360.0], 1.0);
const RANGE: f32 = 30.0;

fn build(world: &mut World) -> Result<Script, Error> {
    world.set_gravity(Vec2::ZERO)?;
    add_room(world, Vec2::new(10.0, 6.0))?;
    let obstacles: [Geometry; 4] = [
        circle(0.9)?.into(),
        rectangle(2.0, 1.2)?.into(),
        Capsule::new([-0.7, 0.0], [0.7, 0.0], 0.5)?.into(),
        Polygon::from_points(&[Vec2::X, Vec2::Y, Vec2::splat(-0.7)])?.rounded(0.2)?.into(),
    ];
    for (index, geometry) in obstacles.into_iter().cycle().take(9).enumerate() {
        let angle = TAU * index as f32 / 9.0;
        let place = Rot::from_angle(angle) * Vec2::X * Vec2::new(7.0, 4.0);
        let body = dynamic(place).angle(angle).linear_damping(5.0).angular_damping(5.0);
        add(world, body, geometry)?;
    }

    let (anything, probe, mut nearest) = (QueryFilter::default(), circle(0.5)?, Vec::new());
    Ok(Box::new(move |world, context| {
        let direction = Rot::from_angle(0.5 * context.seconds()).x_axis();
        let eye = context.input.pointer.unwrap_or(direction.perp() * Vec2::new(3.0, 1.5));
        let rays = context.value(RAYS);
        for ray in 0..rays as u16 {
            let along = Rot::from_angle(TAU * f32::from(ray) / rays).x_axis();
            if let Some(hit) = world.cast_ray_closest(eye, RANGE * along, &anything)? {
                context.marks.extend([Mark::Line(eye, hit.point), Mark::Dot(hit.point)]);
            }
        }
        let start = Transform::from_position(eye);
        if let Some(hit) = world.cast_shape_closest(probe, start, RANGE * direction, &anything)? {
            context.marks.push(Mark::Ring(eye + hit.fraction * RANGE * direction, probe.radius()));
        }
        world.k_nearest(eye, RANGE, 3, &anything, |_| true, &mut nearest)?;
        context.marks.extend(nearest.iter().map(|neighbor| Mark::Ring(neighbor.point, 0.2)));
        Ok(())
    }))
}
