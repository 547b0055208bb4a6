//! A character runs over slopes and steps, pushes balls, jumps through a one-way ledge and rides a lift.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "platformer",
    summary: "Arrows run, jump and drop through the ledge, with the character controller",
    view: [[-13.0, -2.0], [13.0, 8.0]],
    parameters: &[RUN_SPEED, JUMP_SPEED],
    build: Build::Fixed(build),
};

const RUN_SPEED: Parameter = Parameter::new("Run, m/s", 5.0, [1.0, 15.0], 0.5);
const JUMP_SPEED: Parameter = Parameter::new("Jump, m/s", 7.0, [2.0, 10.0], 0.5);
/// The category of the platforms that can be jumped through.
const ONE_WAY: u64 = 2;

fn build(world: &mut World) -> Result<Script, Error> {
    let level = world.create_body(&BodyDef::default())?;
    let right = [[12.0, 7.0], [12.0, 2.0], [6.0, 2.0], [6.0, 0.0], [3.0, 0.0]];
    let stairs = (0..4).flat_map(|step| {
        let (x, y) = (2.5 - 0.5 * step as f32, 0.25 * step as f32);
        [[x, y], [x, y + 0.25]]
    });
    let left = [[-3.0, 1.0], [-7.0, 0.0], [-12.0, 0.0], [-12.0, 7.0]];
    world.create_chain(level, &ChainDef::open(right.into_iter().chain(stairs).chain(left)))?;
    for x in [-2.0, -1.0, 0.0] {
        add(world, dynamic([x, 1.25]), circle(0.25)?)?;
    }
    let one_way = ShapeDef::default().filter(Filter::default().category(ONE_WAY));
    add_with(world, fixed([-6.0, 2.2]), &one_way, rectangle(3.0, 0.2)?)?;
    let lift = BodyDef::new(BodyType::Kinematic).position([0.0, 4.2]);
    let lift = add_with(world, lift, &one_way, rectangle(2.5, 0.2)?)?;

    let mut hero = Character::new([-11.0, 0.0]);
    let capsule = Capsule::new([0.0, 0.4], [0.0, 1.2], 0.4)?;
    let body = BodyDef::new(BodyType::Kinematic).position(hero.position).name("hero");
    let body = add(world, body, capsule)?;
    let def = CharacterDef::default().capsule(capsule).one_way(ONE_WAY).body(body);

    let (mut heading, mut lift_heading) = (1.0, 1.0);
    Ok(Box::new(move |world, context| {
        let lift_speed =
            2.0 * patrol_heading(&mut lift_heading, world.body(lift)?.position().x, 4.0);
        world.body_mut(lift)?.set_linear_velocity([lift_speed, 0.0])?;

        let x = hero.position.x;
        let autopilot =
            Vec2::new(patrol_heading(&mut heading, x, 11.0), f32::from((2.5..6.0).contains(&x)));
        let steer = context.input.steer.unwrap_or(autopilot);
        hero.velocity.x = context.value(RUN_SPEED) * steer.x;
        if hero.is_on_ground() && steer.y > 0.0 {
            hero.velocity.y = context.value(JUMP_SPEED);
        }
        hero.velocity += context.dt * world.gravity();
        let solid = QueryFilter::default().mask(if steer.y < 0.0 { !ONE_WAY } else { u64::MAX });
        world.move_character(&mut hero, &def.filter(solid), context.dt)
    }))
}
