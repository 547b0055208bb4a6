//! Two groups swap ends while buildings go up in their way. A test and a benchmark play this.

use physics::{Aabb, BodyId, Levels, QueryFilter, Vec2};
use throng_nav::{OrderDef, Outcome, Path};

use crate::support::{Battle, SPEED};

/// Seconds between buildings, their side in tiles, and how far ahead of a group they go up, in metres.
const BUILDING_INTERVAL: f32 = 4.0;
const BUILDING_SIDE: usize = 5;
const BUILDING_LEAD: f32 = 15.0;

#[derive(Debug)]
pub struct Report {
    pub buildings: usize,
    pub arrived: usize,
    /// The time of the last stop, over that of a lone unit's walk before any building.
    pub time_ratio: Option<f32>,
    /// The seconds from then until all are asleep.
    pub sleep_time: Option<f32>,
    /// The longest walk from a unit to its goal at the end, in metres.
    pub farthest: f32,
}

fn path(battle: &Battle, from: Vec2, to: Vec2, radius: f32) -> Path {
    battle.navigator.find_path(&OrderDef::new(to), from, Levels::GROUND, radius).unwrap()
}

/// Plays on a terrain with tiles of a metre.
pub fn play(battle: &mut Battle, ends: [Vec2; 2], count: usize) -> Report {
    let free_walk = path(battle, ends[0], ends[1], 0.5).length() / SPEED;
    let groups = [0, 1].map(|side| (battle.army(ends[side], count), ends[1 - side]));
    groups.iter().for_each(|(units, goal)| battle.send(units, *goal));

    let (mut buildings, mut next_building) = (0, BUILDING_INTERVAL);
    let time = battle.play_until(4.0 * free_walk, |battle| {
        if battle.seconds() >= next_building {
            next_building += BUILDING_INTERVAL;
            buildings +=
                groups.iter().filter(|(units, goal)| build_ahead(battle, units, *goal)).count();
        }
        battle.stops.len() == 2 * count
    });
    let sleep_time = battle.play_until(30.0, |battle| battle.is_asleep());
    let walks =
        groups.iter().flat_map(|(units, goal)| units.iter().map(move |&unit| (unit, *goal)));
    let walks = walks.map(|(unit, goal)| path(battle, battle.position(unit), goal, 0.5).length());
    Report {
        buildings,
        arrived: battle.count(Outcome::Arrived),
        time_ratio: time.map(|time| time / free_walk),
        sleep_time,
        farthest: walks.max_by(f32::total_cmp).unwrap(),
    }
}

/// Builds across the path of one of the group's leaders, unless a unit stands there or no gap of 6 m
/// would be left. Returns whether it did.
fn build_ahead(battle: &mut Battle, units: &[BodyId], goal: Vec2) -> bool {
    let paths = units
        .iter()
        .step_by(units.len().div_ceil(20))
        .map(|&it| path(battle, battle.position(it), goal, 0.5));
    let leader = paths.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
    let (mut left, mut site) = (BUILDING_LEAD, leader.points[0]);
    for &point in &leader.points {
        let next = site.move_towards(point, left);
        (left, site) = (if next == point { left - site.distance(next) } else { 0.0 }, next);
    }
    let first = (site - 0.5 * BUILDING_SIDE as f32).as_uvec2();
    let bounds = Aabb::new(first.as_vec2(), first.as_vec2() + BUILDING_SIDE as f32);
    let [xs, ys] = first.to_array().map(|it| it as usize..it as usize + BUILDING_SIDE);
    let terrain = battle.navigator.terrain();
    let bodies =
        battle.world.within_radius(bounds.center(), BUILDING_SIDE as f32, &QueryFilter::default());
    let is_occupied =
        bodies.unwrap().any(|it| battle.world.body(it.body).unwrap().drive().is_some());
    if is_occupied
        || xs.end > terrain.width()
        || ys.end > terrain.height()
        || leader.length() < 4.0 * BUILDING_LEAD
    {
        return false;
    }
    let (navigator, before) = (battle.navigator.clone(), path(battle, leader.points[0], goal, 3.0));
    battle.set_solid(xs.clone(), ys.clone(), true);
    let after = path(battle, leader.points[0], goal, 3.0);
    battle.navigator = navigator;
    let is_passable = after.points.last().unwrap().distance(*before.points.last().unwrap()) < 3.0;
    is_passable.then(|| battle.build(xs, ys)).is_some()
}
