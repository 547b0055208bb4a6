//! The computer player's first orders, which split its army into five groups from left to right.
//! The first goes round the ridge and under the left bridge, and the second over that bridge. The
//! two in the centre head for the gate. The last goes under the right bridge, along the lane that
//! the enemy's first group takes.

use physics::{Aabb, Vec2};

use crate::error::Error;
use crate::game::Game;
use crate::order::Order;
use crate::team::Team;

/// The boundaries between the groups, in per cent of the army, counted from its left.
const GROUP_BOUNDARIES: [usize; 6] = [0, 9, 24, 55, 86, 100];

pub(super) fn charge(game: &mut Game, team: Team) -> Result<(), Error> {
    let homes = game.layout().homes;
    let forward = (homes[team.enemy() as usize] - homes[team as usize]).normalize_or(Vec2::X);
    let mut army = game.army(team);
    army.sort_by(|(_, a), (_, b)| forward.perp_dot(*a).total_cmp(&forward.perp_dot(*b)));
    let army: Vec<_> = army.into_iter().map(|(unit, _)| unit).collect();

    let boxes = game.layout().cargo.iter().map(|(_, pose)| pose.position);
    let boxes = (boxes.len() > 0).then(|| boxes.clone().sum::<Vec2>() / boxes.len() as f32);
    let center =
        game.layout().gate.map(|(pivot, _)| pivot).or(boxes).unwrap_or(homes[0].midpoint(homes[1]));
    // Waypoints are given from the centre, in units of `width`, with x pointing at the enemy's home.
    let width = 20.0 + 1.15 * (army.len() as f32).sqrt();
    let place = |x, y| center + forward.rotate(Vec2::new(x, y)) * width;
    let bridge_on = |side: f32| {
        let mut bridges = game.map().bridges().iter().map(|bridge| bridge.bounds());
        bridges.find(|bounds| forward.perp_dot(bounds.center() - center) * side > 0.0)
    };
    let past =
        |bridge: Aabb, x, y| bridge.center() + forward.rotate(Vec2::new(x, y)) * bridge.size();

    let over = |bridge| vec![past(bridge, 0.3, 0.0), past(bridge, 1.3, 0.0), place(0.4, 0.0)];
    let round = |bridge| vec![past(bridge, 0.0, -1.5), past(bridge, 0.0, 1.5), place(0.4, -0.2)];
    let under = |bridge| vec![past(bridge, 0.0, -0.7), past(bridge, 0.0, 1.4), place(0.4, 0.4)];
    let plans = [
        bridge_on(-1.0).map_or(vec![place(0.4, -0.45)], round),
        bridge_on(-1.0).map_or(vec![place(0.4, -0.35)], over),
        vec![place(0.4, -0.12)],
        vec![place(0.4, 0.08)],
        bridge_on(1.0).map_or(vec![place(0.4, 0.3)], under),
    ];
    for (percents, waypoints) in GROUP_BOUNDARIES.windows(2).zip(plans) {
        let group = &army[army.len() * percents[0] / 100..army.len() * percents[1] / 100];
        for waypoint in waypoints {
            game.queue(group, Order::AttackMove(waypoint))?;
        }
    }
    Ok(())
}
