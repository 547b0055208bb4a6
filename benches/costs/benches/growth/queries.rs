//! The cases that time queries.

use std::hint::black_box;

use physics::*;

use crate::Trial;
use crate::scenes::*;

/// A ray of `length` from each of `origins`, in directions that vary.
fn rays(world: World, origins: Vec<Vec2>, length: f32, filter: QueryFilter) -> Trial {
    let ways = (0..origins.len()).map(|index| length * Rot::from_angle(index as f32).x_axis());
    let rays: Vec<_> = origins.iter().copied().zip(ways).collect();
    Trial::new(world, move |world| {
        rays.iter().try_for_each(|&(origin, way)| {
            black_box(world.cast_ray_closest(origin, way, &filter)).map(drop)
        })
    })
}

pub fn rays_beside_a_fast_disc(has_fast_disc: bool) -> Result<Trial, Error> {
    Ok(rays(march(1.5, 0.05, has_fast_disc)?, square(10_000).collect(), 30.0, seeing(RED)))
}

/// Two armies side by side, and each unit with its place and the category of its enemies.
fn armies(count: u32, is_red: impl Fn(Vec2) -> bool) -> Result<(World, Vec<(Vec2, u64)>), Error> {
    let (mut world, mut units) = (empty_world()?, Vec::new());
    for place in square(count) {
        let (own, enemy) = if is_red(place) { (RED, BLUE) } else { (BLUE, RED) };
        add_unit(&mut world, place, Vec2::ZERO, own)?;
        units.push((place, enemy));
    }
    Ok((world, units))
}

/// Each unit looks for an enemy, and every 20th makes an edit: at once, or when all have looked.
fn aim_and_edit(
    is_at_once: bool,
    edit: impl Fn(&mut World, Vec2, u64) -> Result<(), Error> + 'static,
) -> Result<Trial, Error> {
    let (mut world, units) = armies(20_000, |place| place.x < 0.0)?;
    run(&mut world, 1)?;
    Ok(Trial::new(world, move |world| {
        for (index, &(place, enemy)) in units.iter().enumerate() {
            black_box(world.nearest(place, 10.0, &seeing(enemy), |_| true)?);
            if is_at_once && index % 20 == 0 {
                edit(world, place, enemy)?;
            }
        }
        let mut later = units.iter().step_by(20).filter(|_| !is_at_once);
        later.try_for_each(|&(place, enemy)| edit(world, place, enemy))
    }))
}

pub fn aim_and_shoot(is_at_once: bool) -> Result<Trial, Error> {
    aim_and_edit(is_at_once, |world, place, _| add_unit(world, place, Vec2::X, SHOT).map(drop))
}

/// The units that change sides join a third, so that both scenes find as many enemies.
pub fn aim_and_convert(is_at_once: bool) -> Result<Trial, Error> {
    aim_and_edit(is_at_once, |world, place, enemy| {
        let own = world.overlap_point(place, &seeing(!enemy))?.map(|it| it.id()).next();
        let neutral = Filter::default().category(SHOT);
        own.map_or(Ok(()), |own| world.shape_mut(own).map(|mut it| it.set_filter(neutral)))
    })
}

/// Half of the units are ringed by the others, and each looks for an enemy at any distance.
pub fn surrounded(is_large: bool, steps: u32) -> Result<Trial, Error> {
    let count = if is_large { 20_000 } else { 2_000 };
    let inner_area = 0.5 * count as f32 * 1.2 * 1.2;
    let (mut world, units) =
        armies(count, |place| std::f32::consts::PI * place.length_squared() < inner_area)?;
    run(&mut world, steps)?;
    Ok(Trial::new(world, move |world| {
        units.iter().try_for_each(|&(place, enemy)| {
            black_box(world.nearest(place, f32::INFINITY, &seeing(enemy), |_| true)).map(drop)
        })
    }))
}

/// One call ranks every unit by its distance.
pub fn rank_all(is_large: bool) -> Result<Trial, Error> {
    let (mut world, _) = armies(if is_large { 20_000 } else { 2_000 }, |_| true)?;
    run(&mut world, 1)?;
    Ok(Trial::new(world, |world| {
        let (all, found) = (seeing(RED), &mut Vec::new());
        world.k_nearest(Vec2::ZERO, f32::INFINITY, usize::MAX, &all, |_| true, found)
    }))
}

/// 400 short walls, perhaps with an army between them, and four discs that count as walls.
fn walled_field(is_crowded: bool, has_boulders: bool) -> Result<World, Error> {
    let mut world = empty_world()?;
    for place in square(400).map(|place| 7.0 * place + 0.6) {
        add_wall(&mut world, [place - Vec2::Y, place + Vec2::Y])?;
    }
    for place in square(4).filter(|_| has_boulders) {
        add_unit(&mut world, 100.0 * place + 0.3, Vec2::ZERO, WALL)?;
    }
    for place in square(20_000).filter(|_| is_crowded) {
        add_unit(&mut world, place, Vec2::ZERO, RED)?;
    }
    run(&mut world, 1)?;
    Ok(world)
}

pub fn wall_rays(is_crowded: bool, has_boulders: bool) -> Result<Trial, Error> {
    Ok(rays(walled_field(is_crowded, has_boulders)?, square(20_000).collect(), 30.0, seeing(WALL)))
}

/// Walls are on level 3, and perhaps an army of the same category is on level 5.
pub fn level_rays(is_crowded: bool) -> Result<Trial, Error> {
    let mut world = walled_field(is_crowded, true)?;
    let shapes: Vec<_> = world.shapes().map(|it| (it.id(), it.filter())).collect();
    for (id, filter) in shapes {
        let mut shape = world.shape_mut(id)?;
        shape.set_levels(Levels::from_bits(if filter.category == WALL { 1 << 3 } else { 1 << 5 }));
        shape.set_filter(filter.category(WALL));
    }
    run(&mut world, 1)?;
    Ok(rays(world, square(20_000).collect(), 30.0, seeing(WALL).levels(Levels::from_bits(1 << 3))))
}

pub fn masked_radius(is_crowded: bool) -> Result<Trial, Error> {
    Ok(Trial::new(walled_field(is_crowded, true)?, |world| {
        square(20_000).try_for_each(|place| {
            black_box(world.within_radius(place, 10.0, &seeing(WALL))?.count());
            Ok(())
        })
    }))
}

/// Rays that see only a few units, perhaps over ground that is strewn with walls.
pub fn unit_rays(has_walls: bool) -> Result<Trial, Error> {
    let mut world = empty_world()?;
    for place in square(400) {
        add_unit(&mut world, 7.0 * place, Vec2::ZERO, RED)?;
    }
    for place in square(20_000).filter(|_| has_walls) {
        add_wall(&mut world, [place, place + 0.5])?;
    }
    run(&mut world, 1)?;
    Ok(rays(world, square(20_000).collect(), 30.0, seeing(RED)))
}

fn turn(is_turned: bool) -> Rot {
    Rot::from_angle(if is_turned { std::f32::consts::FRAC_PI_4 } else { 0.0 })
}

/// 32 parallel walls of 379 m, and places between them.
fn long_walls(is_turned: bool) -> Result<(World, Vec<Vec2>), Error> {
    let (mut world, turn) = (empty_world()?, turn(is_turned));
    for y in (0..32).map(|index| 12.0 * (index as f32 - 15.5)) {
        add_wall(&mut world, [-189.5, 189.5].map(|x| turn * Vec2::new(x, y)))?;
    }
    run(&mut world, 1)?;
    Ok((world, square(10_000).map(|place| turn * (3.0 * place)).collect()))
}

pub fn rays_between_walls(is_turned: bool) -> Result<Trial, Error> {
    long_walls(is_turned).map(|(world, places)| rays(world, places, 10.0, seeing(WALL)))
}

pub fn nearest_between_walls(is_turned: bool) -> Result<Trial, Error> {
    let (world, places) = long_walls(is_turned)?;
    Ok(Trial::new(world, move |world| {
        let find = |&place| black_box(world.closest_point(place, 10.0, &seeing(WALL))).map(drop);
        places.iter().try_for_each(find)
    }))
}

/// A beam of 100 m is cast 1 m sideways, through a crowd.
pub fn long_cast(is_turned: bool) -> Result<Trial, Error> {
    let (mut world, _) = armies(20_000, |_| true)?;
    run(&mut world, 1)?;
    let (beam, rotation) = (Polygon::make_box(50.0, 0.1)?, turn(is_turned));
    let start = Transform { position: Vec2::ZERO, rotation };
    Ok(Trial::new(world, move |world| {
        world.cast_shape(beam, start, rotation * Vec2::Y, &seeing(RED), |_| CastControl::Continue)
    }))
}

/// One tower looks for an enemy in sight. A wall of 1 m segments hides them all.
pub fn tower(is_large: bool) -> Result<Trial, Error> {
    let (mut world, _) = armies(if is_large { 10_000 } else { 1_000 }, |_| true)?;
    for y in (-60..60).map(|y| y as f32) {
        add_wall(&mut world, [Vec2::new(-62.0, y), Vec2::new(-62.0, y + 1.0)])?;
    }
    let tower = world.create_body(&BodyDef::default().position([-63.5, 0.3]))?;
    run(&mut world, 1)?;
    let seekers = [Seeker::new(tower, f32::INFINITY, seeing(RED)).blockers(WALL)];
    Ok(Trial::new(world, move |world| world.find_targets(&seekers, &mut Vec::new())))
}

/// Two armies stand on either side of a wall of tiles, and every unit looks for an enemy.
pub fn siege(count: u32, range: f32, is_blocked: bool) -> Result<Trial, Error> {
    let (mut world, mut seekers) = (empty_world()?, Vec::new());
    for place in square(count) {
        let (shift, own, enemy) = if place.x > 0.0 { (1.0, RED, BLUE) } else { (-1.0, BLUE, RED) };
        let unit = add_unit(&mut world, place + shift * Vec2::X, Vec2::ZERO, own)?;
        let seeker = Seeker::new(unit, range, seeing(enemy));
        seekers.push(seeker.blockers(if is_blocked { WALL } else { 0 }));
    }
    for y in -70..70 {
        let tile = world.create_body(&BodyDef::default().position([0.0, y as f32]))?;
        world.create_shape(tile, &shape_of(WALL), Polygon::make_square(0.5)?)?;
    }
    run(&mut world, 1)?;
    Ok(Trial::new(world, move |world| world.find_targets(&seekers, &mut Vec::new())))
}
