//! Avoidance among walls, enemies, sleepers and mixed units. `benches/movement` tests how soon plain
//! crowds arrive.

mod settings;
mod standing;
mod streams;
mod targets;

use physics::*;

use crate::support::*;

const SPEED: f32 = 4.0;

fn battlefield(disc_path: bool) -> World {
    let mut world = World::new(&weightless().enable_disc_path(disc_path)).unwrap();
    world.set_push_rules(PushRules::for_teams(2));
    world
}

/// A soldier with avoidance.
fn walker(position: impl Into<Vec2>, team: u8, stance: Stance) -> BodyDef {
    let drive = Drive::new(10.0).avoidance(Avoidance::default());
    unit(position).drive(drive).push_class(PushClass::of_team(team, stance))
}

/// The places of a block that faces along `heading`, with the middle of its first rank at `front`.
fn formation(count: u16, files: u16, front: [f32; 2], heading: Vec2, pitch: f32) -> Vec<Vec2> {
    let place = |index| {
        Vec2::new(-f32::from(index / files), f32::from(index % files) - 0.5 * f32::from(files - 1))
    };
    (0..count).map(|index| Vec2::from(front) + pitch * heading.rotate(place(index))).collect()
}

/// A block of walkers that want to go along `heading`.
fn add_column(
    world: &mut World,
    [count, files]: [u16; 2],
    front: [f32; 2],
    heading: Vec2,
    team: u8,
) -> Vec<BodyId> {
    let add =
        |place| world.add_soldier(walker(place, team, Stance::Moving), (SPEED * heading).into());
    formation(count, files, front, heading, 1.15).into_iter().map(add).collect()
}

/// Two walls along x, this far apart.
fn add_corridor(world: &mut World, width: f32) {
    for side in [-0.5, 0.5] {
        world.add(&fixed([0.0, side * (width + 1.0)]), &smooth(), block(600.0, 1.0));
    }
}

/// Runs until `is_done` holds for every one of `units`, and returns the seconds that took, or infinity
/// after two minutes.
fn time_until(world: &mut World, units: &[BodyId], is_done: impl Fn(BodyRef) -> bool) -> f32 {
    let ticks = (0..7200_u16).find(|_| {
        world.run(1);
        units.iter().all(|&it| is_done(world.body(it).unwrap()))
    });
    ticks.map_or(f32::INFINITY, |it| f32::from(it) * DT)
}

/// Whether a unit is `distance` past the origin, in the direction that it wants to go.
fn is_past(distance: f32) -> impl Fn(BodyRef) -> bool {
    move |it| it.position().dot(it.target_velocity().normalize()) > distance
}
