//! A kinematic character, which has no rigid body, runs up a ramp, jumps a gap and stops at a wall.

use physics::{
    BodyDef, Capsule, ChainDef, CollisionPlane, Error, QueryFilter, Vec2, World, WorldDef,
    clip_vector, solve_planes,
};

const DT: f32 = 1.0 / 60.0;
const RUN_SPEED: f32 = 5.0;
const JUMP_SPEED: f32 = 6.0;
/// The cosine of the steepest slope that counts as ground.
const MIN_GROUND_NORMAL_Y: f32 = 0.7;

struct Character {
    capsule: Capsule,
    /// The position of the feet.
    position: Vec2,
    velocity: Vec2,
    planes: Vec<CollisionPlane>,
}

impl Character {
    fn is_grounded(&self) -> bool {
        self.planes.iter().any(|plane| plane.normal().y > MIN_GROUND_NORMAL_Y)
    }

    fn sees_ground_ahead(&self, world: &World) -> Result<bool, Error> {
        let ahead = self.position + Vec2::new(0.3, 1.0);
        Ok(world.cast_ray_closest(ahead, [0.0, -2.0], &QueryFilter::default())?.is_some())
    }

    fn advance(&mut self, world: &World) -> Result<(), Error> {
        self.velocity += DT * world.gravity();
        let (target, solid) = (self.position + DT * self.velocity, QueryFilter::default());

        // Each iteration slides along the surfaces that the previous one ran into.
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

fn main() -> Result<(), Error> {
    let mut world = World::new(&WorldDef::default())?;
    let level = world.create_body(&BodyDef::default())?;
    // A chain is solid on its left, so floors run from right to left.
    let ramp = [[12.0, 1.0], [8.0, 1.0], [4.0, 0.0], [-2.0, 0.0]];
    world.create_chain(level, &ChainDef::open(ramp))?;
    world.create_chain(level, &ChainDef::open([[22.0, 6.0], [22.0, 1.5], [15.0, 1.5]]))?;

    let mut hero = Character {
        capsule: Capsule::new([0.0, 0.3], [0.0, 1.5], 0.3)?,
        position: Vec2::ZERO,
        velocity: Vec2::ZERO,
        planes: Vec::new(),
    };
    for tick in 1..=300 {
        hero.velocity.x = RUN_SPEED;
        if hero.is_grounded() && !hero.sees_ground_ahead(&world)? {
            hero.velocity.y = JUMP_SPEED;
            println!("jumps from {:.2}", hero.position);
        }
        hero.advance(&world)?;
        if tick % 30 == 0 {
            let state = if hero.is_grounded() { "on the ground" } else { "in the air" };
            println!("{:.1} s: {state} at {:.2}", tick as f32 * DT, hero.position);
        }
    }
    Ok(())
}
