//! Drives add their strengths through a crowd, and ground friction is a threshold. No code counts
//! the units to let the box move.

use physics::*;

use super::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "heavy_box",
    summary: "Units of 10 N join in one by one, until they overcome the box's ground friction",
    view: [[-16.0, -5.0], [16.0, 5.0]],
    parameters: &[NEEDED],
    build: Build::Crowd { build, units: 14, max_units: 30 },
};

const NEEDED: Parameter = Parameter::new("Units that it needs", 10.0, [1.0, 30.0], 1.0);
/// The seconds between one unit and the next.
const INTERVAL: f32 = 0.5;

fn build(world: &mut World, count: usize) -> Result<Script, Error> {
    add_room(world, Vec2::new(15.0, 1.8))?;
    let cargo = dynamic([0.0, 0.0]).fixed_rotation(true);
    let cargo = add_with(world, cargo, &ShapeDef::default().friction(0.0), rectangle(3.4, 3.4)?)?;
    let units = add_ranks(world, BLUE, count, 3, [-3.5, 0.0], Vec2::X)?;
    for &unit in &units {
        // Avoidance would otherwise lead them round the box.
        world.body_mut(unit)?.set_target_body(cargo)?;
    }
    let label = add_label(world, [0.0, 3.2], "")?;

    let (start, mut seconds) = (Start::of(world), 0.0);
    Ok(Box::new(move |world, context| {
        seconds += context.dt;
        if seconds > INTERVAL * count as f32 + 7.0 {
            start.restore(world)?;
            seconds = 0.0;
        }
        let walkers = ((seconds / INTERVAL) as usize + 1).min(count);
        world.steer(|unit| {
            let is_waiting = units[walkers..].contains(&unit.id());
            Some(if is_waiting { Vec2::ZERO } else { 3.0 * Vec2::X })
        })?;

        let friction = 10.0 * context.value(NEEDED) - 5.0;
        world.body_mut(cargo)?.set_ground_friction(GroundFriction::new(friction, 0.0))?;
        world.body_mut(cargo)?.set_name(&format!("{friction} N"));
        let pushers = count_pushers(world, cargo)?;
        world.body_mut(label)?.set_name(&format!("{pushers} × 10 N against {friction} N"));
        Ok(())
    }))
}

/// For the caption: the units that press on the box from behind, directly or through others.
fn count_pushers(world: &World, cargo: BodyId) -> Result<usize, Error> {
    let (mut pressed, mut next) = (vec![cargo], 0);
    while let Some(&body) = pressed.get(next) {
        for contact in world.body(body)?.contacts().filter(|it| it.force.x < 0.0) {
            let is_walking = world.body(contact.other_body)?.target_velocity() != Vec2::ZERO;
            if is_walking && !pressed.contains(&contact.other_body) {
                pressed.push(contact.other_body);
            }
        }
        next += 1;
    }
    Ok(pressed.len() - 1)
}
