use physics::{Transform, Vec2};
use throng_demo::actors::{Cargo, Duty, Pose, Unit, UnitKind, Weight};
use throng_demo::map::Map;
use throng_demo::{Commander, Game, Layout, Team, UnitId};

/// A map whose cells are the symbols that `symbol` gives for each column and row.
pub fn draw_map(width: i32, height: i32, symbol: impl Fn(i32, i32) -> char) -> Map {
    let mut text = format!("type octile\nheight {height}\nwidth {width}\nmap\n");
    for y in 0..height {
        text.extend((0..width).map(|x| symbol(x, y)).chain(['\n']));
    }
    Map::from_bytes(text.as_bytes()).unwrap()
}

pub fn plain(width: i32, height: i32) -> Map {
    draw_map(width, height, |_, _| '.')
}

pub type UnitSpec = (Team, UnitKind, Vec2);

/// `count` soldiers in rows of `columns`, 1.1 m apart.
pub fn block(team: Team, count: u32, columns: u32, corner: [f32; 2]) -> Vec<UnitSpec> {
    let offset = |i| 1.1 * Vec2::new((i % columns) as f32, (i / columns) as f32);
    (0..count).map(|i| (team, UnitKind::Soldier, Vec2::from(corner) + offset(i))).collect()
}

/// A game with these units and boxes, and the homes in the map's upper corners.
pub fn scene(map: Map, units: &[UnitSpec], cargo: &[(Weight, [f32; 2])]) -> Game {
    let mut layout = Layout::new([Vec2::splat(8.0), Vec2::new(map.size().x as f32 - 8.0, 8.0)]);
    layout.units = units.into();
    layout.cargo = cargo.iter().map(|&(weight, at)| (weight, Transform::new(at, 0.0))).collect();
    Game::with_layout(map, layout).unwrap()
}

pub fn play(game: &mut Game, ticks: u32) {
    command(game, &mut [], ticks);
}

pub fn command(game: &mut Game, commanders: &mut [Commander], ticks: u32) {
    for _ in 0..ticks {
        commanders.iter_mut().for_each(|commander| commander.play(game).unwrap());
        game.update().unwrap();
        game.step_physics().unwrap();
    }
}

#[track_caller]
pub fn play_until(game: &mut Game, most_ticks: u32, mut is_done: impl FnMut(&Game) -> bool) {
    let ended = (0..most_ticks).any(|_| {
        play(game, 1);
        is_done(game)
    });
    assert!(ended, "still waiting after {most_ticks} ticks");
}

/// Plays until every order is carried out or given up.
#[track_caller]
pub fn play_out_orders(game: &mut Game, most_ticks: u32) {
    play_until(game, most_ticks, |game| {
        game.entities().query::<&Unit>().iter().all(|unit| unit.duty() == Duty::Idle)
    });
}

pub fn units(game: &Game, team: Team) -> Vec<UnitId> {
    game.army(team).into_iter().map(|(unit, _)| unit).collect()
}

pub fn positions(game: &Game, team: Team) -> Vec<Vec2> {
    game.army(team).into_iter().map(|(_, position)| position).collect()
}

/// Something about a unit that is alive.
pub fn inspect<T>(game: &Game, id: u32, read: impl Fn(&Unit, Transform) -> T) -> T {
    let mut units = game.entities().query::<(&Unit, &Pose)>();
    let (unit, pose) = units.iter().find(|(unit, _)| unit.id() == UnitId(id)).unwrap();
    read(unit, pose.current())
}

pub fn position(game: &Game, id: u32) -> Vec2 {
    inspect(game, id, |_, pose| pose.position)
}

pub fn health(game: &Game, id: u32) -> f32 {
    inspect(game, id, |unit, _| unit.health())
}

/// The only box: where it is, and the strength of blue's crew.
pub fn only_box(game: &Game) -> (Vec2, f32) {
    let mut boxes = game.entities().query::<(&Cargo, &Pose)>();
    let (cargo, pose) = boxes.iter().next().unwrap();
    (pose.current().position, cargo.crew_strength(Team::Blue))
}

/// Gives an edited replay the checksum that the manual describes.
pub fn reseal(replay: &str) -> String {
    let body = &replay[..replay.rfind("end ").unwrap()];
    let words: String = body.split_whitespace().flat_map(|word| [word, " "]).collect();
    format!("{body}end {:08x}\n", crc32fast::hash(words.as_bytes()))
}
