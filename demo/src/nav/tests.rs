use physics::Vec2;

use super::{CELLS_PER_TICK, FlowField, GroupProfile, Location, NavGrid, Navigator, Progress};
use crate::grid::{Cell, cell_at, cells_between, center_of};
use crate::map::{Map, Terrain};

const GOAL: Vec2 = Vec2::new(5.5, 5.5);

fn draw_map(width: i32, height: i32, is_wall: impl Fn(i32, i32) -> bool) -> Map {
    let size = Cell::new(width, height);
    let terrain = |at: Cell| if is_wall(at.x, at.y) { Terrain::Rock } else { Terrain::Ground };
    Map::from_rows(size, &cells_between(Cell::ZERO, size - 1).map(terrain).collect::<Vec<_>>())
}

fn finished_field(nav_grid: &NavGrid, goal: Vec2, radius: f32) -> FlowField {
    let mut field =
        FlowField::new(nav_grid, Location::on_ground(goal), GroupProfile::of([radius])).unwrap();
    field.grow(nav_grid, usize::MAX);
    field
}

/// A map with a wall down the middle. The wall has a gap of 1 m level with the goal, and optionally
/// one of 5 m far from it.
fn divided_grid(has_wide_gap: bool) -> NavGrid {
    let is_gap = |y| y == 5 || has_wide_gap && (30..35).contains(&y);
    NavGrid::new(&draw_map(40, 40, |x, y| x == 20 && !is_gap(y)))
}

/// Follows the field to the goal, and returns the row in which the path crosses the middle.
fn crossing_row(nav_grid: &NavGrid, field: &FlowField, mut at: Vec2) -> i32 {
    let mut row = None;
    for _ in 0..2000 {
        if at.distance(field.goal()) < 1.0 {
            return row.unwrap();
        }
        at += 0.1 * field.sample(cell_at(at)).unwrap().heading;
        assert!(nav_grid.is_open(cell_at(at)), "led into a wall at {at}");
        row = row.or((cell_at(at).x == 20).then_some(cell_at(at).y));
    }
    panic!("still at {at}");
}

#[test]
fn in_the_open_a_field_points_straight_at_its_goal() {
    let nav_grid = NavGrid::new(&draw_map(80, 60, |_, _| false));
    let field = finished_field(&nav_grid, GOAL, 0.5);
    for point in nav_grid.open_cells().map(center_of).filter(|point| point.distance(GOAL) > 20.0) {
        let (direction, distance) = (GOAL - point).normalize_and_length();
        let sample = field.sample(cell_at(point)).unwrap();
        assert!((sample.cost / distance - 1.0).abs() < 0.05, "{sample:?} at {point}");
        assert!(sample.heading.dot(direction) > 0.98, "{sample:?} at {point}");
    }
}

#[test]
fn a_wide_unit_goes_round_a_gap_that_a_small_one_takes() {
    let (nav_grid, start) = (divided_grid(true), Vec2::new(35.5, 5.5));
    assert_eq!(crossing_row(&nav_grid, &finished_field(&nav_grid, GOAL, 0.4), start), 5);
    let row = crossing_row(&nav_grid, &finished_field(&nav_grid, GOAL, 0.95), start);
    assert!((31..34).contains(&row), "crossed in row {row}");
}

#[test]
fn a_narrow_gap_is_used_when_there_is_no_other_way() {
    let nav_grid = divided_grid(false);
    let field = finished_field(&nav_grid, GOAL, 0.95);
    assert!(nav_grid.open_cells().all(|cell| field.sample(cell).is_some()));
    assert_eq!(crossing_row(&nav_grid, &field, Vec2::new(35.5, 25.5)), 5);
}

#[test]
fn slicing_the_work_does_not_change_the_field() {
    let nav_grid = divided_grid(true);
    let whole = finished_field(&nav_grid, GOAL, 0.95);
    let mut sliced =
        FlowField::new(&nav_grid, Location::on_ground(GOAL), GroupProfile::of([0.95])).unwrap();
    while !sliced.is_complete() {
        sliced.grow(&nav_grid, 7);
    }
    for point in nav_grid.open_cells().map(center_of) {
        assert_eq!(sliced.sample(cell_at(point)), whole.sample(cell_at(point)));
    }
}

#[test]
fn a_far_unit_sets_off_at_once_and_gets_its_field_in_slices() {
    // The way to the goal starts by leading away from it, round the end of a long wall.
    let map = draw_map(300, 300, |x, y| x == 150 && y < 290);
    let mut navigator = Navigator::new(NavGrid::new(&map));
    let id = navigator.plan(Location::on_ground(GOAL), GroupProfile::of([0.5])).unwrap();
    navigator.route_mut(id).unwrap().join();

    let (mut progress, at) = (Progress::START, Vec2::new(160.5, 5.5));
    let ticks_walking_straight = (0..100).position(|_| {
        let steering =
            navigator.steer(id, &mut progress, Location::on_ground(at), Vec2::ZERO).unwrap();
        navigator.update();
        steering.heading.y > 0.9
    });
    let least = 150 * 300 / CELLS_PER_TICK;
    assert!(ticks_walking_straight.unwrap() > least);
}

#[test]
fn any_goal_is_moved_to_connected_ground() {
    // The last five columns are an island.
    let nav_grid = NavGrid::new(&draw_map(30, 20, |x, _| x == 24));
    for goal in [[24.5, 9.0], [28.0, 9.0], [-1e30, 1e30], [f32::NAN, f32::INFINITY]] {
        let goal = finished_field(&nav_grid, goal.into(), 0.95).goal();
        assert!(goal.x < 24.0 && nav_grid.clearance(cell_at(goal)) >= 2, "{goal}");
    }
}

#[test]
fn a_bridge_joins_two_banks_for_units_but_not_for_cargo() {
    let mut map = draw_map(60, 12, |x, _| (25..35).contains(&x));
    map.add_bridge(Cell::new(15, 3), Cell::new(30, 5)).unwrap();
    let (nav_grid, far_bank) = (NavGrid::new(&map), Cell::new(55, 5));
    let cost = finished_field(&nav_grid, GOAL, 0.5).sample(far_bank).unwrap().cost;
    assert!((cost - 50.0).abs() < 0.01, "{cost} m");

    let mut field =
        FlowField::new(&nav_grid, Location::on_ground(GOAL), GroupProfile::cargo(1.0)).unwrap();
    field.grow(&nav_grid, usize::MAX);
    assert_eq!(field.sample(far_bank), None);
}
