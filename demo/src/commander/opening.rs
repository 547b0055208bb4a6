//! The first orders: the left wing over its bridge, the right wing under the other, and the centre
//! at the gate. The enemy does the same, so each bridge has one team on it and one beneath.

use physics::{Aabb, Vec2};

use crate::game::Game;
use crate::order::Order;
use crate::team::Team;

/// Where the left wing, the two halves of the centre, and the right wing end, in hundredths of the
/// army.
const COMPANIES: [usize; 5] = [0, 20, 52, 84, 100];

pub(super) fn charge(game: &mut Game, team: Team) {
    let forward = -team.side();
    let mut army = game.army(team);
    army.sort_by(|(_, a), (_, b)| (a.y * forward).total_cmp(&(b.y * forward)));
    let army: Vec<_> = army.into_iter().map(|(unit, _)| unit).collect();

    let [blue_home, red_home] = game.layout().homes;
    let center = game.layout().gate.map_or(blue_home.midpoint(red_home), |(pivot, _)| pivot);
    // Places are given for blue, in widths of the battle. Red's are half a turn away.
    let width = 20.0 + 1.15 * (army.len() as f32).sqrt();
    let place = |x, y| center + Vec2::new(x, y) * forward * width;
    let bridge_on = |hand: f32| {
        let mut bridges = game.map().bridges().iter().map(|bridge| bridge.bounds());
        bridges.find(|bounds| (bounds.center() - center).y * forward * hand > 0.0)
    };
    let past = |bridge: Aabb, x, y| bridge.center() + Vec2::new(x, y) * forward * bridge.size();

    let over = |bridge| vec![past(bridge, 0.3, 0.0), past(bridge, 1.3, 0.0), place(0.4, 0.0)];
    let under = |bridge| vec![past(bridge, 0.0, -0.7), past(bridge, 0.0, 1.4), place(0.4, 0.4)];
    let plans = [
        bridge_on(-1.0).map_or(vec![place(0.4, -0.35)], over),
        vec![place(0.4, -0.12)],
        vec![place(0.4, 0.08)],
        bridge_on(1.0).map_or(vec![place(0.4, 0.3)], under),
    ];
    for (shares, waypoints) in COMPANIES.windows(2).zip(plans) {
        let company = &army[army.len() * shares[0] / 100..army.len() * shares[1] / 100];
        for waypoint in waypoints {
            game.queue(company, Order::AttackMove(waypoint));
        }
    }
}
