//! The character mover positions a character, and a kinematic body follows it to push dynamic bodies.

use physics::*;

use crate::samples::helpers::*;

pub const SAMPLE: Sample = Sample {
    name: "platformer",
    summary: "Arrows run and jump, with the character mover",
    view: [[-13.0, -2.0], [13.0, 8.0]],
    build,
};

const RUN_SPEED: f32 = 5.0;
const JUMP_SPEED: f32 = 7.0;
/// The cosine of the steepest slope that counts as ground.
const STEEPEST: f32 = 0.7;
/// The category of what the mover ignores: its own body, and the dynamic bodies.
const IGNORED: u64 = 2;

struct Character {
    capsule: Capsule,
    /// The position of the feet.
    position: Vec2,
    velocity: Vec2,
    planes: Vec<CollisionPlane>,
}

impl Character {
    fn advance(&mut self, world: &World, steer: Vec2) -> Result<(), Error> {
        self.velocity.x = RUN_SPEED * steer.x;
        if self.planes.iter().any(|plane| plane.normal().y > STEEPEST) {
            self.velocity.y = if steer.y > 0.0 { JUMP_SPEED } else { 0.0 };
        }
        self.velocity += TIME_STEP * world.gravity();
        let target = self.position + TIME_STEP * self.velocity;
        let solid = QueryFilter::default().mask(!IGNORED);

        // Each iteration collects the collision planes at the new position, and slides along them.
        for _ in 0..4 {
            let contacts = world.collide_mover(self.capsule, self.position, &solid)?;
            self.planes.clear();
            self.planes.extend(contacts.map(|contact| contact.plane));
            let wanted = target - self.position;
            let free = solve_planes(wanted, &mut self.planes, world.tolerance()).translation;
            self.position += free * world.cast_mover(self.capsule, self.position, free, &solid)?;
        }
        self.velocity = clip_vector(self.velocity, &self.planes);
        Ok(())
    }
}

fn build(world: &mut World) -> Result<Script, Error> {
    let level = world.create_body(&BodyDef::default())?;
    let right = [[12.0, 7.0], [12.0, 2.0], [6.0, 2.0], [6.0, 0.0], [1.0, 0.0], [1.0, 1.0]];
    let left = [[-3.0, 1.0], [-7.0, 0.0], [-12.0, 0.0], [-12.0, 7.0]];
    world.create_chain(level, &ChainDef::open(right.into_iter().chain(left)))?;
    add(world, fixed([-6.0, 3.0]), rectangle(3.0, 0.3)?)?;
    let ignored = ShapeDef::default().filter(Filter::default().category(IGNORED));
    for x in [-2.0, -1.0, 0.0] {
        add_with(world, dynamic([x, 1.25]), &ignored, circle(0.25)?)?;
    }

    let (capsule, position) = (Capsule::new([0.0, 0.4], [0.0, 1.2], 0.4)?, Vec2::new(-11.0, 0.0));
    let body = BodyDef::new(BodyType::Kinematic).position(position).name("hero");
    let body = add_with(world, body, &ignored, capsule)?;
    let mut character = Character { capsule, position, velocity: Vec2::ZERO, planes: Vec::new() };

    let mut heading = 1.0;
    Ok(Box::new(move |world, context| {
        let x = character.position.x;
        let autopilot =
            Vec2::new(patrol_heading(&mut heading, x, 11.0), f32::from((0.5..6.0).contains(&x)));
        character.advance(world, context.input.steer.unwrap_or(autopilot))?;
        world.body_mut(body)?.set_target_transform(character.position, 0.0, TIME_STEP)
    }))
}
