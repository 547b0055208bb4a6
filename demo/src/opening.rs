use physics::Vec2;

use crate::game::Game;
use crate::order::Order;
use crate::team::Team;

// Goals are given for blue, from the centre, in widths of the battle. Red's are half a turn away.

/// Each company's share of the army, in hundredths from the left wing, and its first goal. All
/// bear left: armies that meet squarely only jam, while these wheel round each other.
const COMPANIES: [(usize, usize, Vec2); 3] = [
    (0, 35, Vec2::new(0.62, -0.42)),
    (35, 72, Vec2::new(0.55, -0.2)),
    (72, 100, Vec2::new(0.5, -0.02)),
];

/// The rest of the lap, which ends at home.
const LAP: [Vec2; 2] = [Vec2::new(0.3, 0.45), Vec2::new(-0.62, 0.1)];

/// Orders both armies to charge through the boxes, round the gate, and back.
pub fn open_battle(game: &mut Game) {
    for team in Team::ALL {
        let mut army = game.army(team);
        let forward = -team.side();
        army.sort_by(|(_, a), (_, b)| (a.y * forward).total_cmp(&(b.y * forward)));
        let army: Vec<_> = army.into_iter().map(|(unit, _)| unit).collect();

        let (center, width) = (game.center(), 20.0 + 1.15 * (army.len() as f32).sqrt());
        let place = |goal| center + goal * forward * width;
        for (from, to, goal) in COMPANIES {
            let company = &army[army.len() * from / 100..army.len() * to / 100];
            game.order(company, Order::Move(place(goal)));
        }
        for goal in LAP {
            game.order(&army, Order::QueueMove(place(goal)));
        }
    }
}
