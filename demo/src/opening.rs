use physics::Vec2;

use crate::game::Game;
use crate::order::Order;
use crate::team::Team;

/// Where an army's three companies end, in hundredths of it, from its left wing to its right.
/// Each strong wing meets a weak one, so the battle wheels and the boxes travel.
const COMPANY_ENDS: [usize; 3] = [48, 80, 100];

/// Orders both armies to charge through the boxes, and on to where the other stands.
pub fn open_battle(game: &mut Game) {
    for team in Team::ALL {
        let mut army = game.army(team);
        army.sort_by(|(_, a), (_, b)| (b.y * team.side()).total_cmp(&(a.y * team.side())));

        let mut start = 0;
        for end in COMPANY_ENDS.map(|share| army.len() * share / 100) {
            let (company, positions): (Vec<_>, Vec<Vec2>) =
                army[start..end].iter().copied().unzip();
            start = end;
            if let Some(&middle) = positions.get(positions.len() / 2) {
                let depth = positions.iter().map(|at| (at.x - game.center().x).abs()).sum::<f32>();
                let beyond = game.center().x - team.side() * 1.8 * depth / positions.len() as f32;
                game.order(&company, Order::Move(Vec2::new(beyond, middle.y)));
            }
        }
    }
}
