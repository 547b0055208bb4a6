//! Shorthands for the crowd samples.

use fastrand::Rng;
use physics::*;

pub(super) use crate::samples::helpers::*;

pub const BLUE: u8 = 0;
pub const RED: u8 = 1;

pub const SPEED: Parameter = Parameter::new("Speed, m/s", 4.0, [1.0, 8.0], 0.5);

/// `count` units in ranks of `files`. The first rank's middle is at `front`, and all face `forward`.
pub fn add_ranks(
    world: &mut World,
    team: u8,
    count: usize,
    files: usize,
    front: impl Into<Vec2>,
    forward: Vec2,
) -> Result<Vec<BodyId>, Error> {
    let (front, mut rng) = (front.into(), Rng::with_seed(count as u64));
    let add = |index: usize| {
        let (rank, file) = ((index / files) as f32, (index % files) as f32);
        // Without a little disorder, files meet exactly head-on.
        let across = file - 0.5 * (files - 1) as f32 + 0.08 * (rng.f32() - 0.5);
        let position = front + 1.15 * (across * forward.perp() - rank * forward);
        let unit = add_unit(world, position, team, Stance::Moving)?;
        world.body_mut(unit)?.set_transform(position, libm::atan2f(forward.y, forward.x))?;
        Ok(unit)
    };
    (0..count).map(add).collect()
}

pub fn team_of(body: BodyRef) -> Option<u8> {
    body.push_class().team().map(|(team, _)| team)
}

/// The bodies that have a drive, including any that the user has spawned.
pub fn all_units(world: &World) -> Vec<BodyId> {
    world.bodies().filter(|body| body.drive().is_some()).map(|body| body.id()).collect()
}

/// How many of `units` are at a position that passes `test`.
pub fn count_where(world: &World, units: &[BodyId], test: impl Fn(Vec2) -> bool) -> usize {
    units.iter().filter(|&&unit| world.body(unit).is_ok_and(|it| test(it.position()))).count()
}
