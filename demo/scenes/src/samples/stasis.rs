//! A body is made static. The impulses of its hit events are summed, and applied once it is dynamic.

use std::f32::consts::{FRAC_PI_4, PI};

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "stasis",
    summary: "A block is frozen, struck, then launched by all the blows",
    view: [[-11.0, -1.0], [11.0, 10.0]],
    parameters: &[SHOT_MASS],
    build: Build::Fixed(build),
};

const SHOT_MASS: Parameter = Parameter::new("Shot's mass, kg", 0.4, [0.1, 0.5], 0.05);

// In ticks of 1/60 s.
const FREEZE: u32 = 40;
const SHOTS: [u32; 4] = [60, 85, 110, 135];
const THAW: u32 = 190;

const SHOT_VELOCITY: Vec2 = Vec2::new(12.0, 12.0);

fn build(world: &mut World) -> Result<Script, Error> {
    add_floor(world, 10.0)?;
    let boulder = world.create_body(&dynamic([-5.0, 6.0]).angle(FRAC_PI_4).name("block"))?;
    let shape =
        world.create_shape(boulder, &ShapeDef::default().hit_events(true), rectangle(2.0, 2.0)?)?;

    let (start, mut first_tick) = (Start::of(world), 0);
    let (mut stored, mut shots) = (Vec2::ZERO, Vec::new());
    Ok(Box::new(move |world, context| {
        let (mass, ticks) = (context.value(SHOT_MASS), context.standard_ticks());
        if context.new_value(SHOT_MASS).is_some() {
            shots.drain(..).try_for_each(|shot| world.destroy_body(shot))?;
            world.body_mut(boulder)?.set_type(BodyType::Dynamic)?;
            start.restore(world)?;
            (first_tick, stored) = (ticks.start, Vec2::ZERO);
        }
        let center = world.body(boulder)?.position();
        let ticks = ticks.start - first_tick..ticks.end - first_tick;
        if SHOTS.iter().any(|shot| ticks.contains(shot)) {
            let shot = dynamic(center - 0.2 * SHOT_VELOCITY).linear_velocity(SHOT_VELOCITY);
            let lead = ShapeDef::default().density(mass / (PI * 0.2 * 0.2));
            shots.push(add_with(world, shot, &lead, circle(0.2)?)?);
        }
        if (FREEZE..THAW).contains(&ticks.start) {
            for hit in world.contact_events().hit() {
                let inward = if hit.shape_b == shape { hit.normal } else { -hit.normal };
                stored += mass * hit.approach_speed * inward;
            }
            context
                .marks
                .extend([Mark::Ring(center, 1.7), Mark::Line(center, center + 0.2 * stored)]);
        }
        let mut boulder = world.body_mut(boulder)?;
        if ticks.contains(&FREEZE) {
            boulder.set_type(BodyType::Static)?;
        }
        if ticks.contains(&THAW) {
            boulder.set_type(BodyType::Dynamic)?;
            boulder.apply_linear_impulse_to_center(stored)?;
        }
        Ok(())
    }))
}
