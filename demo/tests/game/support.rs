use physics::Vec2;
use throng_demo::actor::Address;
use throng_demo::actors::Unit;
use throng_demo::map::{self, Map};
use throng_demo::{Game, Team};

/// A map whose cells are the symbols that `symbol` gives for each column and row.
pub fn draw_map(width: i32, height: i32, symbol: impl Fn(i32, i32) -> char) -> Map {
    let mut text = format!("type octile\nheight {height}\nwidth {width}\nmap\n");
    for y in 0..height {
        text.extend((0..width).map(|x| symbol(x, y)).chain(['\n']));
    }
    map::parse(&text).unwrap()
}

pub fn play(game: &mut Game, ticks: u32) {
    for _ in 0..ticks {
        game.update().unwrap();
        game.step_physics().unwrap();
    }
}

/// Plays until every order is carried out or given up.
pub fn play_out_orders(game: &mut Game, most_ticks: u32) {
    for _ in 0..most_ticks {
        play(game, 1);
        if game.navigator().routes().count() == 0 {
            return;
        }
    }
    panic!("units are still marching after {most_ticks} ticks");
}

pub fn units(game: &Game, team: Team) -> Vec<Address<Unit>> {
    game.army(team).into_iter().map(|(unit, _)| unit).collect()
}

pub fn positions(game: &Game, team: Team) -> Vec<Vec2> {
    game.army(team).into_iter().map(|(_, position)| position).collect()
}
