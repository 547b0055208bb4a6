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
    let forward = -team.side();
    let mut army = game.army(team);
    army.sort_by(|(_, a), (_, b)| (a.y * forward).total_cmp(&(b.y * forward)));
    let army: Vec<_> = army.into_iter().map(|(unit, _)| unit).collect();

    let [blue_home, red_home] = game.layout().homes;
    let center = game.layout().gate.map_or(blue_home.midpoint(red_home), |(pivot, _)| pivot);
    // Waypoints are given for blue, relative to the centre and in units of `width`. For red,
    // `forward` rotates them by 180°.
    let width = 20.0 + 1.15 * (army.len() as f32).sqrt();
    let place = |x, y| center + Vec2::new(x, y) * forward * width;
    let bridge_on = |side: f32| {
        let mut bridges = game.map().bridges().iter().map(|bridge| bridge.bounds());
        bridges.find(|bounds| (bounds.center() - center).y * forward * side > 0.0)
    };
    let past = |bridge: Aabb, x, y| bridge.center() + Vec2::new(x, y) * forward * bridge.size();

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
